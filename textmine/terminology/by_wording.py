"""Proposals that follow from how a term is worded: spellings, abbreviations, rewordings and narrower terms.

Their scores are fixed by the kind of evidence, in the order of how far it can be trusted. They are not fitted.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import permutations
from os.path import commonprefix

from textmine.languages.language import Language
from textmine.search.examples import find_examples
from textmine.search.queries import Query
from textmine.terminology.label_keys import Words, key_of
from textmine.terminology.matching import Matching, Proposal, Term

_IN_OTHER_PHRASES = 0.55  # a B lymphocyte is a B cell, but a cultured lymphocyte is not just any cultured cell
_AS_MODIFIER = 0.6  # alike modifiers often name sister concepts: cells in vitro and in vivo
_IN_PASSING = 0.5  # French unemployment and higher tariffs are no kinds, but Jurkat cells and higher education are
_CHANCE_INITIALS = 0.3
_LEAST_TERM_SCORE = 0.1  # below it are chance phrases, such as "lowest unemployment"


def spellings(matching: Matching) -> Iterator[Proposal]:
    """The other spellings of the terms that are labels."""
    for term, owners in matching.known_terms:
        for concept, label in owners.items():
            for text in term.spellings:
                if concept in matching.owners(text):
                    is_chance = len(label) <= 3 and _letters(label) != _letters(text)  # hr is not H.R.
                    score = 0.3 if is_chance else 0.95
                    yield Proposal(concept, text, "variant", score, f"a spelling of '{label}'", term.pos)
                else:
                    yield _short_or_long(matching, concept, label, text, 0.85)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def abbreviations(matching: Matching) -> Iterator[Proposal]:
    """What the corpus defines in brackets, also where the short form has other meanings there."""
    definitions = matching.definitions
    totals = definitions.groupby("short")["count"].transform("sum")
    for short, long, share in zip(
        definitions["short"], definitions["long"], definitions["count"] / totals, strict=True
    ):
        for known, new in ((long, short), (short, long)):
            for concept, label in matching.owners(known).items():
                yield _short_or_long(matching, concept, label, new, 0.5 + 0.4 * share)


def _short_or_long(matching: Matching, concept: int, label: str, text: str, score: float) -> Proposal:
    if len(text) < len(label):
        return Proposal(concept, text, "abbreviation", score, f"short for '{label}' in the corpus")
    # If the concept has a long name already, the corpus may mean something else by the same letters.
    is_doubtful = any(len(other) > 2 * len(label) for other in matching.labels[concept])
    return Proposal(
        concept, text, "synonym", score / 2 if is_doubtful else score, f"'{label}' stands for it in the corpus"
    )


def initialisms(matching: Matching) -> Iterator[Proposal]:
    """Words in capitals that the corpus never defines, and that are the initials of a label: GNP."""
    language = matching.wording.language
    skipped = {*language.prepositions, *language.conjunctions, *language.articles}
    labels_of: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for concept, labels in enumerate(matching.labels):
        for label in labels:
            words = matching.wording.words(label)
            for counted in (words, [word for word in words if word not in skipped]):
                labels_of["".join(word[0] for word in counted).upper()].setdefault(concept, label)
    defined = set(matching.definitions["short"])
    fitting = [
        (term.text, len(short), concept, label)
        for term in matching.unknown_terms
        if len(short := term.text.replace(".", "").removesuffix("s")) > 1 and short not in defined
        for concept, label in labels_of.get(short, {}).items()
        if len(short) > 2 or label.istitle()
    ]
    # Letters also fit by chance, so a document should have both. Of several concepts, at most one is meant.
    queries = [Query((text, label)) for text, _, _, label in fitting]
    passages = find_examples(matching.reselected(unit="document"), queries, limit=1)
    together = {place for place, found in enumerate(passages) if found}
    rivals = Counter(text for text, *_ in fitting)
    likely = Counter(fitting[place][0] for place in together)
    for place, (text, letters, concept, label) in enumerate(fitting):
        score = {2: 0.6, 3: 0.7}.get(letters, 0.8) / (likely[text] if place in together else 2 * rivals[text])
        if score > _CHANCE_INITIALS:
            yield Proposal(concept, text, "abbreviation", score, f"the initials of '{label}'")


def substitutions(matching: Matching, alike: dict[str, dict[str, float]]) -> Iterator[Proposal]:
    """Terms that are a label but for one word, which the terminology or the corpus treats as the same.

    If one concept has both B cell and B lymphocyte, T lymphocyte may be the T cell. `alike` has the corpus's pairs.
    """
    swaps = _trusted_swaps(matching)

    def replacements(words: Words, place: int) -> Iterator[tuple[str, float, str]]:
        for other, (trust, preceding) in swaps.get(words[place], {}).items():
            # Words that are labels by themselves, such as pact and treaty, swap anywhere.
            is_usual = not place or not preceding.isdisjoint(words[place - 1 : place + 1])
            yield other, 0.9 * trust * (1 if is_usual else _IN_OTHER_PHRASES), "as in other entries"
        is_head = place == len(words) - 1 and set(words).isdisjoint(matching.wording.language.prepositions)
        for other, score in alike.get(words[place], {}).items():
            # That both phrases exist is evidence too.
            yield other, score**0.5 * (0.85 if is_head else _AS_MODIFIER), "which are used alike"

    for term in matching.unknown_terms:
        words = matching.wording.words(term.text)
        for place, word in enumerate(words if len(words) > 1 and "'s " not in term.text else ()):
            for other, score, reason in replacements(words, place):
                for concept, label in matching.owners_of_key(_swapped(words, place, other)).items():
                    # The American nation is not the United Nations, nor is alpha B the acronym AB.
                    if len(matching.wording.words(label)) > 1 and not (term.is_name and label.istitle()):
                        evidence = f"'{label}' with '{word}' for '{other}', {reason}"
                        yield from _all_spellings(concept, term, "synonym", score, evidence)


def _trusted_swaps(matching: Matching) -> dict[str, dict[str, tuple[float, set[str]]]]:
    """For two words: the share of concepts that swapping them keeps, and the words that stand before them there."""
    labels = [list(dict.fromkeys(map(matching.wording.words, texts))) for texts in matching.labels]
    kept: defaultdict[str, Counter[str]] = defaultdict(Counter)
    preceding: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for wordings in labels:
        swaps = set()
        for one, another in permutations(wordings, 2):
            places = [place for place, pair in enumerate(zip(one, another, strict=False)) if pair[0] != pair[1]]
            if len(one) == len(another) and len(places) == 1:
                swaps.add(swap := (one[places[0]], another[places[0]]))
                preceding[swap].add(one[places[0] - 1])
        for word, other in sorted(swaps):
            kept[word][other] += 1
    changed = Counter(
        (word, other)
        for concept, wordings in enumerate(labels)
        for words in wordings
        for place, word in enumerate(words)
        for other in kept.get(word, ())
        if (owners := matching.owners_of_key(_swapped(words, place, other))) and concept not in owners
    )
    return {
        word: {other: (n / (n + changed[word, other] + 1), preceding[word, other]) for other, n in others.items()}
        for word, others in kept.items()
    }


def _swapped(words: Words, place: int, word: str) -> str:
    return key_of((*words[:place], word, *words[place + 1 :]))


def reorderings(matching: Matching) -> Iterator[Proposal]:
    """The price of oil is the oil price, and a cell of the thymus is a thymic cell."""
    language = matching.wording.language
    turned: defaultdict[tuple[Words, bool], list[tuple[int, str, str]]] = defaultdict(list)
    for concept, labels in enumerate(matching.labels if language.genitive else []):
        for label in labels:
            words = matching.wording.words(label)
            for outline, modifier in _outlines(words, language):
                turned[outline, language.genitive in words].append((concept, label, modifier))
    for term in matching.unknown_terms if turned else []:
        words = matching.wording.words(term.text)
        for outline, modifier in _outlines(words, language):
            for concept, label, other in turned.get((outline, language.genitive not in words), ()):
                if len(commonprefix([modifier, other])) >= min(len(modifier), len(other)) - 2:  # noqa: RUF071
                    score = 0.75 if modifier == other else 0.6
                    yield from _all_spellings(concept, term, "variant", score, f"'{label}' in another order")


def _outlines(words: Words, language: Language) -> Iterator[tuple[Words, str]]:
    """Each way to read a phrase as modifier and head: its words in that order, the modifier cut to a stem."""
    if language.genitive in words:
        cut = words.index(language.genitive)
        readings = [(tuple(word for word in words[cut + 1 :] if word not in language.articles), words[:cut])]
    else:
        readings = [(words[:cut], words[cut:]) for cut in range(1, len(words))]
    for modifier, head in readings:
        if modifier and head:
            yield (*modifier[:-1], modifier[-1][:4], "|", *head), modifier[-1]


def _all_spellings(concept: int, term: Term, relation: str, score: float, evidence: str) -> Iterator[Proposal]:
    for text in term.spellings:
        is_short = text.isupper() and " " not in text and len(term.spellings) > 1
        yield Proposal(concept, text, "abbreviation" if is_short else relation, score, evidence, term.pos)


def narrower_terms(matching: Matching) -> Iterator[Proposal]:
    """Terms whose head is a label, each under the longest such label. The score rests on that of the term."""
    language = matching.wording.language
    for term in matching.terms:
        score = term.score * (_IN_PASSING if _starts_in_passing(term.text, matching) else 1)
        is_term = term.pos in ("NOUN", "X") and score >= _LEAST_TERM_SCORE
        for head in _heads(term.text, language) if is_term else ():
            if owners := matching.owners(head):
                for concept, label in owners.items():
                    yield Proposal(concept, term.text, "narrower", score, f"its head is '{label}'", term.pos)
                break


def _starts_in_passing(text: str, matching: Matching) -> bool:
    """With a name or a comparison, in a language where those show."""
    first = text.split()[0]
    endings = matching.wording.language.comparative_endings
    is_compared = first.endswith(endings) and not matching.wording.is_base_form(first)
    return bool(endings) and (is_compared or (len(first) > 1 and first[0].isupper()))


def _heads(text: str, language: Language) -> Iterator[str]:
    """The shorter phrases that a phrase may be a kind of, longest first."""
    words = text.lower().split()
    if language.head_first:
        yield from (" ".join(words[:size]) for size in range(len(words) - 1, 0, -1))
        return
    if words[0].partition("-")[0] in language.not_a_kind:
        return
    links = (*language.prepositions, *language.conjunctions)
    end = next((place for place, word in enumerate(words) if word in links), len(words))
    for start in range(end):
        if start:
            yield " ".join(words[start:])
        if end < len(words) and words[end] not in language.conjunctions:
            yield " ".join(words[start:end])
    if language.closed_compounds:
        yield from (words[-1][start:] for start in range(3, len(words[-1]) - 3))
