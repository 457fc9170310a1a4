"""What spelling and neighbours say about a token, with any annotator: identifiers, code, quoted English, acronyms."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.annotation import Annotation
from textmine.corpus.arrays import is_among, mask_of, matches
from textmine.corpus.shard import TAG, is_tag
from textmine.ingest.notation import WEB_DOMAINS
from textmine.ingest.segments import HAS_LETTER, HAS_LETTER_OR_DIGIT, IS_UNSPACED, Gap, Readings, Segments
from textmine.ingest.sentences import IS_MARK, Paragraphs
from textmine.languages import UNSTATED
from textmine.languages.language import Language

# pg_user, @united, #fail, open(), std::map, os.path, getValue, --force
_IDENTIFIER = r"^[@#.]\w|\w_|\pL\(\)$|\w::\w|\pL\pL\.\pL\pL|^\p{Ll}{2,}\p{Lu}\p{Ll}|^--?\pL"
_ADDRESS = rf"://|^www\.|\w@\w|\w\.({WEB_DOMAINS})/."
# Also paths, formulas, assignments and hashes.
_CODE = _ADDRESS + r"|^[~.]*/.|^\.\w+/|^:\w.*:$|\\.|^\$.+\$$|\w(=|[!<>]=|->).|^[\da-f]{32,}$|^[\w+]{60}"
_CODE_SIGNS = ("{", "}", "==", "!=", "+=", ":=", "&&", "||", ">>>")
_SHARED_SIGNS = ("=", "->", "=>")  # notes and tickets have these too: Settings -> Network -> Proxy
_WORDS_PER_CODE_SIGN = 3
_LEAST_FUNCTION_WORDS = 3  # that show a sentence's language
_CLOSED_CLASSES = ("ADP", "AUX", "CCONJ", "DET", "INTJ", "PART", "PRON", "SCONJ")
_NOUNS = ("NOUN", "PROPN")
_LONGEST_DEFINITION = 8  # words


def corrected(segments: Segments, readings: Readings, annotation: Annotation) -> Readings:
    """In a corpus without tags, the stop list does their work."""
    forms = readings.types["form"].combine_chunks()
    noun, symbol = (TAG[tag if annotation.tagged else "X"] for tag in ("PROPN", "SYM"))
    readings = _by_spelling(readings, forms, annotation.tagged)
    # Code that is set apart in markup never comes this far; this is the code in plain text.
    is_apart = _in_code(segments, forms, readings.tokens)
    if not annotation.traits.has_tagger:
        is_apart |= _untranslated(segments, forms, readings.tokens, annotation.traits)
    apart = np.flatnonzero(is_apart)
    apart = apart[matches(forms, HAS_LETTER)[readings.tokens[apart]]]
    readings = _with_acronyms(segments, readings, annotation, noun)
    return _without_unused(_changed(readings, apart, pos=symbol, stop=True, alternative=None))


def _by_spelling(readings: Readings, forms: pa.Array, tagged: bool) -> Readings:
    pos, stop = readings.types["pos"].to_numpy().astype(int), mask_of(readings.types["stop"])
    has_letter, is_word = matches(forms, HAS_LETTER), matches(forms, HAS_LETTER_OR_DIGIT)
    is_code = has_letter & matches(forms, _CODE)
    is_identifier = has_letter & matches(forms, _IDENTIFIER) & ~is_code
    is_plural = matches(forms, r"\p{Lu}\p{Lu}\d*s$") & ~is_identifier & ~is_code  # GPUs
    if tagged:  # "--" and "1.5" are never content words
        is_sign = matches(forms, r"^[\pS%&/@+#§]+$|^[:;]-?[()]+$") & (pos != TAG["PUNCT"])
        is_apt = is_among(forms, "&") & (pos == TAG["CCONJ"]) | is_among(forms, "'") & (pos == TAG["PART"])
        pos = np.select(
            [has_letter & (pos == TAG["PUNCT"]), has_letter | is_apt, is_word, is_sign],
            [TAG["X"], pos, TAG["NUM"], TAG["SYM"]],
            TAG["PUNCT"],
        )
        is_name = is_identifier | is_plural | matches(forms, r"^(\d[A-Z]|[2-6]g|\p{Lu}/\p{Lu})$")  # 5G, I/O
        pos[is_name & ~is_tag(pos, *_NOUNS)] = TAG["PROPN"]
        pos[is_code] = TAG["SYM"]
        pos[has_letter & matches(forms, _ADDRESS)] = TAG["PROPN"]  # as in the treebanks; but it is a stop word
    else:
        pos[:] = np.where(is_word, TAG["X"], TAG["PUNCT"])
        stop |= ~has_letter
    stop |= is_code
    pos[matches(forms, IS_MARK) | matches(forms, r"^[:;]-?[DPp]$")] = TAG["PUNCT"]

    lower, as_spelled = pc.utf8_lower(forms), pa.array(is_identifier | is_code)
    lemma = pc.if_else(as_spelled, lower, readings.types["lemma"])
    lemma = pc.if_else(pa.array(is_plural), pc.utf8_slice_codeunits(lower, 0, -1), lemma)
    alternative = pc.if_else(pc.or_(as_spelled, pa.array(is_plural)), None, readings.types["alternative"])
    return Readings.of(readings.tokens, form=forms, lemma=lemma, pos=pos, stop=stop, alternative=alternative)


def _in_code(segments: Segments, forms: pa.Array, tokens: np.ndarray) -> np.ndarray:
    """The tokens of paragraphs that are thick with the signs of a program, and do not end as a sentence does."""
    firsts = np.flatnonzero(segments.gaps >= Gap.PARAGRAPH)
    lasts = np.append(firsts[1:], len(tokens)) - 1
    is_word = matches(forms, HAS_LETTER)
    signs = (is_among(forms, _CODE_SIGNS) | matches(forms, r"\w->.|\(\)$"))[tokens]
    shared = (is_among(forms, _SHARED_SIGNS) | matches(forms, r"\w=."))[tokens]
    brackets = np.flatnonzero(is_among(forms, "(")[tokens] & (segments.gaps == Gap.NONE))
    signs[brackets] = is_word[tokens[brackets - 1]]  # a call
    signs[lasts] |= is_among(forms, ";")[tokens[lasts]]
    sure, in_signs, in_words = (
        np.add.reduceat(mask, firsts, dtype=np.int32) for mask in (signs, signs | shared, is_word[tokens])
    )
    is_code = (sure > 0) & (in_signs >= 2) & (_WORDS_PER_CODE_SIGN * in_signs >= in_words)
    is_code &= ~is_among(forms, ".!?")[tokens[lasts]]
    return np.repeat(is_code, lasts - firsts + 1)


def _untranslated(segments: Segments, forms: pa.Array, tokens: np.ndarray, language: Language) -> np.ndarray:
    """The tokens of English sentences in documents that also have sentences in the corpus's own language."""
    lower = pc.utf8_lower(forms)
    is_english, is_own = is_among(lower, UNSTATED.stop_words), is_among(lower, language.stop_words)
    is_own |= matches(forms, IS_UNSPACED) & language.unspaced
    is_own &= matches(forms, HAS_LETTER)
    firsts = np.flatnonzero(segments.gaps >= Gap.SENTENCE)
    english, own = (
        np.add.reduceat(mask[tokens], firsts, dtype=np.int32) for mask in (is_english & ~is_own, is_own & ~is_english)
    )
    document = np.cumsum(segments.gaps[firsts] == Gap.DOCUMENT)
    has_own = np.bincount(document, own >= np.maximum(_LEAST_FUNCTION_WORDS, english))[document] > 0
    found = has_own & (english >= _LEAST_FUNCTION_WORDS * np.maximum(own, 1))
    return np.repeat(found, np.diff(firsts, append=len(tokens)))


def _with_acronyms(segments: Segments, readings: Readings, annotation: Annotation, noun: int) -> Readings:
    """A word in capitals amid lower case may be an acronym, however it was read. corpus/alternatives.py decides."""
    types, tokens = readings.types, readings.tokens
    forms, pos = types["form"].combine_chunks(), types["pos"].to_numpy()
    places = np.flatnonzero(matches(forms, r"^\p{Lu}{2,6}$")[tokens])
    is_defined = _are_defined(segments, forms, tokens, places)
    firsts = np.flatnonzero(segments.gaps >= Gap.SENTENCE)
    in_lower_case = np.add.reduceat(matches(forms, r"\p{Ll}")[tokens], firsts, dtype=np.int32)
    stands_out = in_lower_case[np.searchsorted(firsts, places, "right") - 1] > 0

    is_function = is_tag(pos, *_CLOSED_CLASSES)[tokens[places]]
    has_article = is_among(pc.utf8_lower(forms), annotation.traits.articles) & matches(forms, r"\p{Ll}")
    is_noun = is_defined | is_function & has_article[tokens[places - 1]] & (segments.gaps[places] == Gap.SPACE)
    is_noun |= stands_out & _end_in_own_s(types, annotation)[tokens[places]]
    is_misread = mask_of(types["stop"]) | mask_of(pc.not_equal(types["lemma"], pc.utf8_lower(forms)))
    is_misread |= ~is_tag(pos, *_NOUNS) & annotation.tagged
    doubtful = places[stands_out & is_misread[tokens[places]] & ~is_noun]

    readings = _changed(readings, doubtful, alternative=forms)
    as_noun = {"lemma": pc.utf8_lower(forms), "pos": noun, "stop": False}
    readings = _changed(readings, places[is_noun & ~is_defined], **as_noun, alternative=None)
    return _changed(readings, places[is_defined], **as_noun, alternative=forms)


def _end_in_own_s(types: pa.Table, annotation: Annotation) -> np.ndarray:
    """The types in capitals that were read as plurals, although what is left is no word: LHS, but not DOGS."""
    forms, lemmas = (types[name].combine_chunks() for name in ("form", "lemma"))
    found = matches(forms, r"^\p{Lu}+S$") & is_tag(types["pos"].to_numpy(), *_NOUNS)
    found &= mask_of(pc.not_equal(lemmas, pc.utf8_lower(forms)))
    found[found] = [len(stem) < 3 or not annotation.traits.knows(stem) for stem in lemmas.filter(found).to_pylist()]
    return found


def _are_defined(segments: Segments, forms: pa.Array, tokens: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Which acronyms stand as in "odds ratio (OR)" or "OR (odds ratio)". Only their first letters are compared."""
    paragraphs = Paragraphs(segments, tokens, places)
    forms = pa.concat_arrays([forms, pa.array([""])])  # for the token -1
    initials = pc.utf8_lower(pc.utf8_slice_codeunits(forms, 0, 1)).dictionary_encode().indices.to_numpy()
    opens, closes, is_word = is_among(forms, "(["), is_among(forms, ")];,"), matches(forms, r"^\pL.*\p{Ll}")

    def at(offset: int) -> np.ndarray:
        return paragraphs.tokens_at(places + offset)

    def agrees(offset: int) -> np.ndarray:
        return is_word[at(offset)] & (initials[at(offset)] == initials[at(0)])

    letters = pc.utf8_length(forms).to_numpy()[at(0)]
    reaches = range(2, _LONGEST_DEFINITION + 2)
    precedes = np.any([agrees(-reach) & (reach <= letters + 3) for reach in reaches], axis=0)
    follows = opens[at(1)] & agrees(2) & (segments.gaps.take(places + 1, mode="clip") == Gap.SPACE)
    follows &= np.any([closes[at(reach + 1)] & (reach <= letters + 2) for reach in reaches], axis=0)
    return opens[at(-1)] & closes[at(1)] & precedes | follows


def _changed(readings: Readings, places: np.ndarray, **columns: pa.Array | int | None) -> Readings:
    """Give the tokens at some places types of their own. A column is one value, or has one for each old type."""
    used, rows = np.unique(readings.tokens[places], return_inverse=True)
    added = readings.types.take(used)
    for name, values in columns.items():
        field = added.field(name)
        column = (
            values.take(used) if isinstance(values, pa.Array) else pa.repeat(pa.scalar(values, field.type), len(used))
        )
        added = added.set_column(added.schema.get_field_index(name), field, column)
    readings.tokens[places] = len(readings.types) + rows
    return Readings(pa.concat_tables([readings.types, added]), readings.tokens)


def _without_unused(readings: Readings) -> Readings:
    used = np.bincount(readings.tokens, minlength=len(readings.types)) > 0
    return Readings(
        readings.types.filter(used).combine_chunks(), (np.cumsum(used, dtype=np.int32) - 1)[readings.tokens]
    )
