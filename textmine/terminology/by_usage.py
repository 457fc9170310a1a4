"""Proposals that follow from how words are used: synonyms by their contexts, related terms by association rules."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from textmine.corpus.arrays import is_among
from textmine.corpus.stream import Stream
from textmine.corpus.transactions import item_sets
from textmine.measures.rules import confidence, fisher_p, lift
from textmine.options.export import EQUIVALENTS
from textmine.terminology.matching import Matching, Proposal

_WORTH_A_LOOK = 0.15
_NOUN_WEIGHT = 5
_RULE_TERMS = 2000  # the best terms, which rules may link to a concept
_LEAST_RULE_COUNT = 3
_LEAST_LIFT = 2
_LEAST_COSINE = 0.1
_HIGHEST_P = 0.001
_SPARE_RULES = 4  # times the rules that are listed: some will turn out to be known links, or rejected


def from_synonym_pairs(pairs: pd.DataFrame, matching: Matching) -> Iterator[Proposal]:
    """What `find_synonyms` lists for the labels, in the part of speech that each has in the terminology."""
    wording = matching.wording
    spelling = {wording.surface(text): text for term in reversed(matching.terms) for text in term.spellings}
    usual_tags = _usual_tags(pairs)
    pairs = pairs[["term", "synonym", "pos", "score", "relation", "confidence"]]
    pairs = pairs.assign(may_be_same=_may_mean_the_same(pairs))
    for row in pairs[pairs["may_be_same"] | pairs["relation"].isin(["narrower", "instance"])].itertuples():
        candidate = spelling.get(wording.surface(row.synonym), row.synonym)  # pairs are in lower case
        ours, theirs = set(wording.words(row.term)), set(wording.words(candidate))
        # A phrase shares contexts with its own words, yet deficit reduction is no deficit.
        is_nested = ours < theirs or theirs < ours
        if candidate.strip("-") != candidate or (is_nested and row.relation not in EQUIVALENTS):
            continue
        for concept in matching.concepts_of.get(row.term, ()):
            stated = {label.pos for label in matching.concepts[concept].labels} - {""}
            if row.pos not in {"X", *(stated or [usual_tags[row.term]])}:
                continue
            if row.may_be_same:
                relation = row.relation if row.relation in EQUIVALENTS else "synonym"
                yield Proposal(concept, candidate, relation, row.score, f"used like '{row.term}'", row.pos)
            else:
                evidence = f"used as a kind of '{row.term}'"
                yield Proposal(concept, candidate, "narrower", row.confidence, evidence, row.pos)


def alike_words(pairs: pd.DataFrame, matching: Matching) -> dict[str, dict[str, float]]:
    """For a word of the corpus, the words of labels that it may be a synonym of, with the score.

    Letters are left out, since type A is not type B, and so are derived words: central banking is no central bank.
    """
    alike: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for row in pairs[_may_mean_the_same(pairs)].itertuples():
        word, other = matching.wording.words(row.synonym), matching.wording.words(row.term)
        if len(word) == len(other) == 1:
            shorter, longer = sorted((*word, *other), key=len)
            if len(shorter) > 1 and not longer.startswith(shorter):
                alike[word[0]].setdefault(other[0], row.score)
    return alike


def _may_mean_the_same(pairs: pd.DataFrame) -> pd.Series:
    """The ranker calls a pair related when it is sure of no relation. Its score is still the chance of a synonym."""
    is_undecided = (pairs["relation"] == "related") & (pairs["score"] >= _WORTH_A_LOOK)
    return pairs["relation"].isin(EQUIVALENTS) | is_undecided


def _usual_tags(pairs: pd.DataFrame) -> dict[str, str]:
    """A label with no stated part of speech is a noun, unless the corpus mostly has it as something else."""
    weights = pairs["term_count"] * np.where(pairs["pos"] == "NOUN", _NOUN_WEIGHT, 1)
    heaviest_last = pairs.take(np.argsort(weights.to_numpy(), kind="stable"))
    return dict(zip(heaviest_last["term"], heaviest_last["pos"], strict=True))


def related_terms(matching: Matching, min_count: int, per_concept: int) -> Iterator[Proposal]:
    """Rules from a concept, under any of its labels, to a term or another concept. The score is their cosine."""
    terms = [term for term in matching.unknown_terms if term.pos in ("NOUN", "X")][:_RULE_TERMS]
    firsts = sorted({concepts[0] for concepts in matching.concepts_of.values()})
    texts = [*(matching.names[concept] for concept in firsts), *(term.text for term in terms)]
    item_of_concept = {concept: item for item, concept in enumerate(firsts)}
    items = {text: item for item, term in enumerate(terms, len(firsts)) for text in term.spellings}
    items = {text: item for text, item in items.items() if len(text) > 2 and text not in matching.wording.acronyms}
    sharing = defaultdict(set)
    for label, concepts in matching.concepts_of.items():
        items[label] = item_of_concept[concepts[0]]
        sharing[items[label]].update(concepts)

    rules = _rules(matching, items, len(texts), len(firsts), max(min_count, _LEAST_RULE_COUNT))
    units = f"{matching.selection.options.unit}s"
    for rule in rules.groupby("antecedent").head(_SPARE_RULES * per_concept).itertuples():
        evidence = f"together in {rule.both:,.0f} {units}; confidence {rule.confidence:.2f}, lift {rule.lift:.1f}"
        for concept in sorted(sharing[rule.antecedent]):
            yield Proposal(concept, texts[rule.consequent], "related", rule.cosine, evidence)


def _rules(matching: Matching, items: dict[str, int], n_items: int, n_concepts: int, min_count: int) -> pd.DataFrame:
    """The significant rules from one of the first `n_concepts` items to another item, best first."""
    lexicon = {text: f" {item}" for text, item in items.items()}  # no word of a corpus starts with a space
    joined = matching.reselected(lexicon=lexicon)
    is_item = is_among(joined.words.text, lexicon.values())
    item_of_word = np.full(len(is_item), -1, np.int32)
    item_of_word[is_item] = list(map(int, joined.words.text.filter(is_item).to_pylist()))
    total, counts, together = 0, np.zeros(n_items), sparse.csr_array((n_concepts, n_items))
    for n_units, part_counts, part_together in joined.map(_count_together, item_of_word, n_items, n_concepts):
        total, counts, together = total + n_units, counts + part_counts, together + part_together
    cells = together.tocoo()
    rules = pd.DataFrame({"antecedent": cells.row, "consequent": cells.col, "both": cells.data})
    rules = rules.assign(x=counts[cells.row], y=counts[cells.col])[(cells.row != cells.col) & (cells.data >= min_count)]
    both, x, y = rules[["both", "x", "y"]].to_numpy().T
    rules = rules.assign(
        confidence=confidence(both, x, y, total), lift=lift(both, x, y, total), cosine=both / np.sqrt(x * y)
    )
    rules = rules[(rules["lift"] >= _LEAST_LIFT) & (rules["cosine"] >= _LEAST_COSINE)]
    both, x, y = rules[["both", "x", "y"]].to_numpy().T
    rules = rules[fisher_p(both, x, y, total) <= _HIGHEST_P]
    return rules.sort_values(["cosine", "antecedent", "consequent"], ascending=[False, True, True])


def _count_together(
    stream: Stream, item_of_word: np.ndarray, n_items: int, n_concepts: int
) -> tuple[int, np.ndarray, sparse.csr_array]:
    rows = item_sets(stream.by_token(item_of_word[stream.part.word_ids]), stream.units, n_items)
    holds = sparse.csr_array((np.ones(len(rows.items)), rows.items, rows.offsets), shape=(len(rows), n_items))
    return len(rows), np.bincount(rows.items, minlength=n_items), (holds[:, :n_concepts].T @ holds).tocsr()
