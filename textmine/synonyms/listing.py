"""The last stage: from the judged pairs to a list, in order of worth and with its evidence."""

import hashlib
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import expit, logit

from textmine.corpus.arrays import offsets_of, text_column, text_lists
from textmine.corpus.cache import Arrays, cached
from textmine.corpus.corpus import Corpus
from textmine.corpus.selection import Selection
from textmine.corpus.storage import StoredShard
from textmine.encoder.model import encoder_in_use, load_encoder
from textmine.languages.folding import Fold, Folding
from textmine.options.synonyms import CONTRASTS, SynonymOptions
from textmine.review.learning import Evidence
from textmine.review.ranking import Ranking
from textmine.search.examples import example_texts
from textmine.synonyms.ranks import ranks_within
from textmine.synonyms.repeats import distinct_sentences
from textmine.synonyms.verdicts import SYNONYM_SCORE, JudgedPairs
from textmine.synonyms.worth import FORM, domain_of, shares_elsewhere, worth_of

_LEARNABLE_SCORE = 0.02  # decisions can raise a pair from this score on
_LINK_WORTH, _MOST_LINKED = 0.5, 12  # of a missing link; and the most accepted partners through which a name makes any
_LEAST_DEPTH = 10
_SAME = ("synonym", "variant", "abbreviation")


class SynonymList:
    """The ranked method's result. An index keeps the judged pairs, so another list of it costs little."""

    judged: JudgedPairs

    def __init__(self, corpus: Corpus, options: SynonymOptions) -> None:
        self.options, self.selection = options, Selection(corpus, options, by_pos=True)
        queries = [*dict.fromkeys([*options.for_, *options.among])]
        is_kept = not options.among and all(isinstance(shard, StoredShard) for shard in corpus.shards)
        self._load(corpus, [] if is_kept else queries)
        self.asked = dict(self.judged.asked) or {typed: self._rows_of(typed) for typed in queries}
        if is_kept and not all(map(len, self.asked.values())):  # too rare to be among the usual candidates
            self._load(corpus, queries)
            self.asked = dict(self.judged.asked)
        self.names, counts = self.judged.names, self.judged.names["count"].to_numpy()
        self.tokens = int(self._kept["tokens"])
        domain = domain_of(
            self.judged.pairs,
            counts / max(1, self.tokens),
            shares_elsewhere(self.names, self.selection, options.reference),
        )
        self.judged = replace(self.judged, pairs=self.judged.pairs.assign(domain=domain))
        self._is_present = (counts[self.judged.pairs["x"]] > 0) & (counts[self.judged.pairs["y"]] > 0)
        is_cut = options.min_score is None and not (options.for_ or options.relations)
        self.min_score = SYNONYM_SCORE if is_cut else options.min_score or 0

    def _load(self, corpus: Corpus, queries: list[str]) -> None:
        options = self.options
        ranker = options.ranker and options.ranker.is_file() and hashlib.sha256(options.ranker.read_bytes()).hexdigest()
        encoder = options.encoder, encoder_in_use(options.encoder, corpus.annotation.language)
        thresholds = options.min_count, options.min_support, options.max_length, options.max_patterns
        key = "synonyms", encoder, ranker, thresholds, max(_LEAST_DEPTH, options.per_word), queries, options.among
        self._kept = cached(self.selection, key, lambda: _judge_with_evidence(corpus, options, queries))
        self.judged = JudgedPairs.from_arrays(self._kept)

    def _rows_of(self, typed: str) -> np.ndarray:
        """The candidates that a word or phrase may mean, commonest first."""
        names = self.judged.names
        rows = np.flatnonzero(np.isin(names["word"], self.selection.find([typed])[typed]))
        if not len(rows):
            spellings = Folding(self.selection.corpus.annotation.traits).text
            for levels in (Fold.CASE | Fold.INFLECTION, Fold.CASE)[:: 1 if typed.split()[-1].islower() else -1]:
                rows = rows if len(rows) else np.flatnonzero(names["text"] == spellings(typed, levels))
        return rows[np.argsort(-names["count"].to_numpy()[rows], kind="stable")]

    def facts(self) -> dict[str, Any]:
        is_word = self.names["word"] >= 0
        return {
            "focus": self.options.focus,
            "words": int(is_word.sum()),
            "phrases": int((~is_word).sum()),
            "min_count": self.judged.min_count,
            "termset_count": int(self._kept["termset_count"]),
            "per_word": self.options.per_word,
            "min_score": self.min_score or None,
            "encoder": self._kept["encoder"][0].as_py(),
            **self.selection.facts(),
        }

    @cached_property
    def _rows(self) -> pd.DataFrame:
        """The pairs that the options ask for, whatever their score, best first."""
        options, pairs = self.options, self.judged.pairs
        if options.for_:
            return self._rows_for({typed: self.asked[typed] for typed in options.for_}, options)
        rows = np.flatnonzero(self._is_present)
        is_name = self.names["is_name"].to_numpy()
        pairs = self.judged.turned(rows, ((pairs["relation"] == "broader").to_numpy() & is_name[pairs["x"]])[rows])
        pairs = pairs[_among_best(pairs, options, both_sides=True)]
        worth = worth_of(pairs, self.names) if options.focus == "domain" else pairs["score"].to_numpy()
        if not {*_SAME, "related"}.intersection(options.shown_relations):
            worth = pairs["confidence"].to_numpy()
        return pairs.assign(worth=worth).take(np.argsort(-worth, kind="stable"))

    def _rows_for(self, asked: dict[str, np.ndarray], options: SynonymOptions) -> pd.DataFrame:
        """A word that was asked for is the term, as it was typed."""
        typed = pd.DataFrame([(text, row) for text, rows in asked.items() for row in rows], columns=["typed", "x"])
        pairs = self.judged.turned_to(typed["x"].to_numpy())
        pairs = pairs[self._is_present[pairs.index]]
        if options.among:
            pairs = pairs[[pair in self._compared for pair in zip(pairs["x"], pairs["y"], strict=True)]]
            pairs = pairs[pairs["relation"].isin(options.shown_relations) | (not options.relations)]
        else:
            pairs = pairs[_among_best(pairs, options, both_sides=False)]
        pairs = pairs.reset_index().merge(typed.astype({"x": pairs["x"].dtype}), on="x").set_index("index")
        return pairs.assign(worth=_merit(pairs, options)).sort_values("worth", ascending=False, kind="stable")

    @cached_property
    def _compared(self) -> set[tuple[int, int]]:
        """Each word of `for_` with each of `among`: in readings that agree in part of speech, or else the commonest."""
        pos, found = self.names["pos"].tolist(), []
        for term in self.options.for_:
            for other in self.options.among:
                readings = [(x, y) for x in self.asked[term].tolist() for y in self.asked[other].tolist() if x != y]
                found += ([(x, y) for x, y in readings if pos[x] == pos[y]] or readings)[:1]
        return set(found)

    @cached_property
    def _learnable(self) -> pd.DataFrame:
        return self._rows[self._rows["score"] >= _LEARNABLE_SCORE]

    def _ranking(self, frame: pd.DataFrame) -> Ranking:
        rows, vectors = self._learnable, self.judged.vectors
        if vectors is not None:  # an abbreviation is about the subject of its long form
            sides = rows.loc[rows["relation"] == "abbreviation", ["x", "y"]].to_numpy()[::-1]
            lengths, stands_for = self.names["text"].str.len().to_numpy()[sides], np.arange(len(vectors))
            short, long = np.take_along_axis(sides, lengths.argsort(axis=1), axis=1).T
            stands_for[short] = long
            vectors = vectors[stands_for[np.unique(self.names["spelling"], return_index=True)[1]]]
        evidence = Evidence(
            rows["worth"].to_numpy(),
            np.column_stack([self.judged.features[rows.index], rows["domain"], rows["is_form"]]),
            self.names["spelling"].to_numpy()[rows[["x", "y"]].to_numpy()],
            vectors,
            pd.factorize(rows["swap"])[0],
            is_minor=rows["is_form"].to_numpy(),
        )
        return Ranking(
            frame, evidence, self.selection.corpus.annotation.language, (rows["score"] < self.min_score).to_numpy()
        )

    @cached_property
    def ranking(self) -> Ranking:
        """The rows that decisions may move, those under the lowest score too."""
        return self._ranking(self._table(self._learnable))

    def frame(self, decisions: pd.DataFrame | None = None) -> tuple[pd.DataFrame, int]:
        """The list, and the number of rows that it leaves out for their low score."""
        rows, scores = self._rows, self._rows["score"].to_numpy().copy()
        if decisions is not None and len(decisions) and len(self._learnable):
            ranking, moved = self._ranking(self._heading(self._learnable)), scores >= _LEARNABLE_SCORE
            worth, verdicts = rows["worth"].to_numpy().copy(), ranking.verdicts(decisions)
            learned = ranking.worth(verdicts)
            if self.options.min_score is None:  # what the decisions raise far enough passes the default cut
                gain = logit(learned.clip(1e-4, 1 - 1e-4)) - logit(worth[moved].clip(1e-4, 1 - 1e-4))
                scores[moved] = np.where(verdicts > 0, 1, expit(logit(scores[moved]) + gain.clip(0)).round(4))
            worth[moved] = learned
            if not self.options.for_:
                links = self._missing_links(self._learnable[verdicts > 0])
                is_new = ~rows.index.isin(links.index)
                rows = pd.concat([rows[is_new], links])
                worth = np.append(worth[is_new], np.full(len(links), _LINK_WORTH))
                scores = np.append(scores[is_new], links["score"] if self.options.min_score else np.ones(len(links)))
            rows, scores = rows.take(order := np.argsort(-worth, kind="stable")), scores[order]
        return self._table(rows[scores >= self.min_score]), int(np.count_nonzero(scores < self.min_score))

    def _missing_links(self, accepted: pd.DataFrame) -> pd.DataFrame:
        """The pairs that two accepted ones imply, and that score too low for decisions to move them."""
        accepted = accepted[accepted["relation"].isin([*_SAME, "related"])]
        sides = pd.concat([accepted, self.judged.turned(accepted.index.to_numpy(), np.ones(len(accepted), bool))])
        sides = sides[sides.groupby("x")["x"].transform("size") <= _MOST_LINKED][["x", "y", "y_example"]]
        links = sides.merge(sides, on="x", suffixes=("", "2")).query("y < y2").drop_duplicates(["y", "y2"])
        links = links.drop(columns="x").set_axis(["x", "x_example", "y", "y_example"], axis=1)
        pairs, size = self.judged.pairs, len(self.names)
        keys = pd.Index(np.minimum(pairs["x"], pairs["y"]).astype(np.int64) * size + np.maximum(pairs["x"], pairs["y"]))
        links.index = pd.Index(keys.get_indexer(links["x"].astype(np.int64) * size + links["y"]))  # -1: never judged
        judged = pairs.reindex(links.index)
        links = judged.assign(
            **{name: links[name].to_numpy() for name in links}, relation="synonym", reason="joins accepted pairs"
        )
        links = links.fillna({"score": 0, "confidence": 0})
        text, known = self.names["text"].to_numpy(), self._learnable
        listed = {*map(frozenset, zip(text[known["x"]], text[known["y"]], strict=True))}
        is_new = [
            one != other and {one, other} not in listed
            for one, other in zip(text[links["x"]], text[links["y"]], strict=True)
        ]
        return links[np.array(is_new, bool) & ~judged["relation"].isin(CONTRASTS).to_numpy()]

    def lookup(self, word: str, top: int = 20) -> pd.DataFrame:
        """The partners of one candidate, in any relation and with any score."""
        options = self.options.model_copy(update={"per_word": top, "relations": ("all",), "among": ()})
        return self._table(self._rows_for({word: self._rows_of(word)}, options).head(top))

    def _heading(self, pairs: pd.DataFrame) -> pd.DataFrame:
        x, y, text = pairs["x"].to_numpy(), pairs["y"].to_numpy(), self.names["text"].array
        return pd.DataFrame(
            {
                "term": pairs["typed"].astype("str").array if "typed" in pairs else text.take(x),
                "synonym": text.take(y),
                "pos": self.names["pos"].array.take(np.where(self.names["word"].to_numpy()[x] >= 0, x, y)),
                "score": pairs["score"].to_numpy(),
                "relation": pairs["relation"].astype("str").array,
            }
        )

    def _table(self, pairs: pd.DataFrame) -> pd.DataFrame:
        x, y, counts, groups = (
            table[name].to_numpy()
            for table, name in ((pairs, "x"), (pairs, "y"), (self.names, "count"), (self.names, "group"))
        )
        contexts = np.where(pairs.index.to_numpy()[:, None] >= 0, self._kept["contexts"][pairs.index], -1)
        examples = example_texts(self.selection, np.append(pairs["x_example"], pairs["y_example"]))
        return self._heading(pairs).assign(
            sm1=pd.array(pairs["sm1"].to_numpy(), dtype="Int64"),
            **{name: pairs[name].to_numpy() for name in ("sm2", "sm3", "confidence", "domain")},
            reason=pairs["reason"].astype("str").array,
            term_count=counts[x],
            synonym_count=counts[y],
            group=pd.arrays.ArrowExtensionArray(
                self._groups.take(np.where(groups[x] == groups[y], groups[x], len(groups)))
            ),
            contexts=text_lists(self._kept["labels"].take(contexts[contexts >= 0]), (contexts >= 0).sum(axis=1)),
            term_example=text_column(examples[: len(x)]),
            synonym_example=text_column(examples[len(x) :]),
        )

    @cached_property
    def _groups(self) -> pa.ListArray:
        """The members of each group, commonest first; then an empty one."""
        members = (
            self.names[self.names["count"] > 0]
            .sort_values(["group", "count"], ascending=[True, False])
            .drop_duplicates(["group", "text"])
        )
        bounds = offsets_of(np.bincount(members["group"], minlength=len(self.names) + 1)).astype(np.int32)
        return pa.ListArray.from_arrays(bounds, pa.array(members["text"].tolist(), pa.string()))


def _merit(pairs: pd.DataFrame, options: SynonymOptions) -> np.ndarray:
    """What earns a place on one name's list."""
    is_plain = pairs["is_form"]
    if options.for_ and not options.among:  # every phrase that holds the word is a little like it
        is_plain = is_plain | ((pairs["reason"] == "a word more or less") & (pairs["score"] < SYNONYM_SCORE))
    return np.asarray(pairs["score"] * np.where(is_plain & (options.focus == "domain"), FORM, 1))


def _among_best(pairs: pd.DataFrame, options: SynonymOptions, both_sides: bool) -> np.ndarray:
    """Each name's likeliest synonyms; and for someone who names relations, the surest cases of those too."""

    def best(eligible: np.ndarray, merit: np.ndarray) -> np.ndarray:
        owners = pairs[["x", "y"] if both_sides else ["x"]].to_numpy().T
        ranks = ranks_within(owners.ravel(), np.tile(np.where(eligible, merit, -1), len(owners)))
        return np.asarray(eligible & (ranks.reshape(owners.shape).min(axis=0) < options.per_word))

    is_shown = pairs["relation"].isin(options.shown_relations).to_numpy()
    kept = best(is_shown & ~pairs["relation"].isin(CONTRASTS).to_numpy(), _merit(pairs, options))
    if options.relations:
        kept |= best(is_shown & ~pairs["relation"].isin([*_SAME, "related"]).to_numpy(), pairs["confidence"].to_numpy())
    return kept


def _judge_with_evidence(corpus: Corpus, options: SynonymOptions, queries: list[str]) -> Arrays:
    # Imported here, since a list from an index's cache needs no compiled code.
    from textmine.synonyms import evidence
    from textmine.synonyms.judging import describe_and_judge
    from textmine.synonyms.pairs import Pairs

    selection = distinct_sentences(corpus, options)
    encoder = load_encoder(options.encoder, corpus.annotation.language, selection.compute.workers)
    also = [(term, other) for term in options.for_ for other in options.among]
    depth = max(_LEAST_DEPTH, options.per_word)
    known, judged = describe_and_judge(selection, options, encoder, queries, also, depth, options.ranker)
    pairs = Pairs(judged.pairs["x"].to_numpy(), judged.pairs["y"].to_numpy(), len(judged.names))
    labels, contexts = evidence.shared_contexts(selection, known, pairs)
    measures, termset_count = evidence.termset_measures(
        Selection(corpus, options, by_pos=True), options, known.candidates.words, pairs
    )
    judged = replace(
        judged, pairs=judged.pairs.assign(**measures, **evidence.best_examples(known, pairs, contexts[:, 0]))
    )
    return judged.to_arrays() | {
        "labels": labels,
        "contexts": contexts,
        "termset_count": np.array(termset_count),
        "tokens": np.array(selection.type_counts.sum()),
        "encoder": pa.array([encoder.name if encoder else "none"]),
    }
