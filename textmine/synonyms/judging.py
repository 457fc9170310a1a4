"""The first three stages in a row: candidates, their pairs with features, and the model's verdicts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from threadpoolctl import threadpool_limits

from textmine.corpus.arrays import text_column
from textmine.corpus.selection import Selection
from textmine.encoder.model import Encoder
from textmine.options.corpus import TAGS
from textmine.options.patterns import ThresholdOptions
from textmine.options.synonyms import RELATIONS
from textmine.synonyms.candidates import Candidates, choose_candidates
from textmine.synonyms.groups import synonym_groups
from textmine.synonyms.ranker import SHIPPED, SHORTLIST, Ranker
from textmine.synonyms.ranks import ranks_within
from textmine.synonyms.relations import judge
from textmine.synonyms.table import DEPTH, Description, PairTable, tabulate_pairs
from textmine.synonyms.verdicts import REASONS, JudgedPairs
from textmine.synonyms.wording import general_zipf

_KEPT_FEATURES = 40
_OWN_CLASS_LEAD = 0.1  # by which a pair across parts of speech must score higher, to stand for one within
_FORMS = [REASONS.index(reason) for reason in ("another ending", "hyphen or space", "same words")]


def judge_pairs(
    selection: Selection,
    options: ThresholdOptions,
    encoder: Encoder | None,
    queries: Sequence[str] = (),
    also: Sequence[tuple[str, str]] = (),
    depth: int = SHORTLIST,
    ranker: Path | None = None,
) -> JudgedPairs:
    """About `depth` partners of each candidate, and the pairs of `also`. A query is a candidate however rare it is."""
    return describe_and_judge(selection, options, encoder, queries, also, depth, ranker)[1]


def describe_and_judge(
    selection: Selection,
    options: ThresholdOptions,
    encoder: Encoder | None,
    queries: Sequence[str],
    also: Sequence[tuple[str, str]],
    depth: int,
    ranker: Path | None,
) -> tuple[Description, JudgedPairs]:
    model = Ranker.load(ranker or SHIPPED, "encoder" if encoder else "plain")
    with threadpool_limits(1, "blas"):  # threads share out whole searches, so their number cannot change a sum
        candidates = choose_candidates(
            selection, options, [*dict.fromkeys([*queries, *(one for pair in also for one in pair)])]
        )
        known, compared = Description.of(selection, candidates, encoder), _compared(candidates, also)
        table = tabulate_pairs(selection, known, [compared], max(DEPTH, depth // 2))
        return known, apply_ranker(selection, known, table, model, depth, table.pairs.find(*compared))


def _compared(candidates: Candidates, also: Sequence[tuple[str, str]]) -> tuple[np.ndarray, np.ndarray]:
    pairs = [(x, y) for one, other in also for x in candidates.asked[one] for y in candidates.asked[other]]
    x, y = np.array(pairs, np.int64).reshape(-1, 2).T
    return x, y


def _once_each(pairs: pd.DataFrame, candidates: Candidates) -> np.ndarray:
    """Two spellings make one pair, unless they pair as nouns and also, say, as verbs."""
    x, y, texts = pairs["x"].to_numpy(), pairs["y"].to_numpy(), pd.factorize(np.array(candidates.text, object))[0]
    groups = pd.factorize(np.minimum(texts[x], texts[y]) * len(texts) + np.maximum(texts[x], texts[y]))[0]
    is_alike = candidates.pos[x] == candidates.pos[y]
    is_best = ranks_within(groups, pairs["score"].to_numpy() + _OWN_CLASS_LEAD * is_alike) == 0
    return np.asarray(is_best | (is_alike & (np.bincount(groups, is_best & is_alike) > 0)[groups]))


def apply_ranker(
    selection: Selection, known: Description, table: PairTable, model: Ranker, depth: int, also: np.ndarray
) -> JudgedPairs:
    """Score a table, which may have been scored before. `also` has rows that must be judged, or -1."""
    candidates = known.candidates
    respelled = np.flatnonzero(known.spellings[table.pairs.x] == known.spellings[table.pairs.y])
    prediction = model.predict(table, depth, np.append(also[also >= 0], respelled), selection.compute.workers)
    verdicts = judge(selection, known, table, prediction)
    # Rounded, so that the last digits of a sum, which depend on the processor, do not show or set the order.
    pairs = pd.DataFrame(
        {
            "x": table.pairs.x[prediction.rows],
            "y": table.pairs.y[prediction.rows],
            "score": verdicts.score.astype(float).round(4),
            "relation": pd.Categorical.from_codes(verdicts.relation, RELATIONS),
            "confidence": verdicts.confidence.astype(float).round(4),
            "reason": pd.Categorical.from_codes(verdicts.reason, REASONS),
            "swap": table.swaps[prediction.rows],
            "is_form": np.isin(verdicts.reason, _FORMS),
            "shares_parts": prediction.features["shared_parts"] > 0,
        }
    )
    kept = _once_each(pairs, candidates) | np.isin(prediction.rows, also)
    pairs = pairs[kept].reset_index(drop=True)
    names = pd.DataFrame(
        {
            "text": text_column(candidates.column),
            "pos": text_column(pa.array(TAGS).take(candidates.pos)),
            "count": known.contexts.counts,
            "word": candidates.words,
            "is_name": known.contexts.share_of("name") + known.contexts.share_of("capitals") > 0.5,
            "general": general_zipf(known.parts),
            "spelling": known.spellings,
            "group": synonym_groups(pairs, len(candidates)),
        }
    )
    features = np.array(
        [prediction.features[name][kept] for name in model.second.most_used(_KEPT_FEATURES)], np.float16
    ).T
    vectors = known.encoded.brief.astype(np.float16) if known.encoded else None
    return JudgedPairs(names, pairs, features, vectors, candidates.asked, candidates.min_count)
