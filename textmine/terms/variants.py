"""When two spellings are one term: each word is folded, and a phrase's key is a hash of its folded letters."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.annotation import Annotation
from textmine.corpus.arrays import matches

STRAY_SHARE = 0.1  # a word in capitals, or an acronym in lower case, this seldom is no word of its own
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_GERMAN_ENDINGS = ("n", "s", "en", "es", "e")

# The results are only compared, never shown, so a rule may overreach as long as it yields no other real word.
_BRITISH_TO_AMERICAN = {
    r"(\w{3}i|ly)s(e[drs]?|ers|ing|able|ation(?:s|al)?)\b": r"\1z\2",
    r"(\w[bdghilmnprtv])our(s|ed|ers?|ing|all?y?|abl[ey]|ites?|hoods?|ful|less)?\b": r"\1or\2",
    r"(\wt|fib|calib|euv)re(s?)\b": r"\1er\2",
    r"(def|off|lic|pret)ence": r"\1ense",
    r"ae(m|di|sth|co|tio|ol)|oe(soph|str|dem|tal|tus|a\b|uv)": r"e\1\2",
    r"(\w{2}[ae]l)l(ed|ing|ers?|ors?)\b": r"\1\2",
    r"(log)ue(s?)\b|(gram)me(s?)\b|(judg|\bag)e(ments?|ing)\b|(alumin)i(um)": r"\1\2\3\4\5\6\7\8",
    r"sulph": "sulf",
}


def is_english(annotation: Annotation) -> bool:
    """Text that does not state its language is taken for English."""
    return annotation.language in ("en", None)


def american_spelling(words: pa.Array) -> pa.Array:
    """One key for the British and the American spelling of lower-case words.

    >>> american_spelling(pa.array(["behaviour", "organisation", "haemoglobin", "four"])).to_pylist()
    ['behavior', 'organization', 'hemoglobin', 'four']
    """
    affected = matches(words, "|".join(_BRITISH_TO_AMERICAN))
    changed = words.filter(affected)
    for british, american in _BRITISH_TO_AMERICAN.items():
        changed = pc.replace_substring_regex(changed, british, american)
    return pc.replace_with_mask(words, pa.array(affected), changed)
