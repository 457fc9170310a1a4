"""Cut text into tokens. The rules run once for each distinct stretch of text between spaces."""

from collections.abc import Sequence

import regex

from textmine.ingest.layout import mark_paragraphs
from textmine.ingest.notation import NOTE_MARK, OPTIONAL_PLURAL, ROUND_MARK, WEB_DOMAINS, bind_notation, plain_text
from textmine.ingest.segments import UNSPACED, Gap, Segments, recut, split_at_spaces
from textmine.ingest.sentences import mark_sentences
from textmine.languages.language import Language

_LONGEST_STRETCH = 400  # longer ones are cut, which bounds the time for a pattern and the size of a token
_PART = regex.compile(rf"(?s).{{1,{_LONGEST_STRETCH - 1}}}(?:[。，、]|$)|.{{1,{_LONGEST_STRETCH}}}")
_LETTER = rf"[\p{{L}}--[{UNSPACED}]]"
_START = rf"[{_LETTER}\p{{Nd}}]"
_INSIDE = rf"[{_START}\p{{M}}\u200c\u200d₀-₉--[\ufe0f\u20e3]]"
_RAISED = "[⁰¹²³⁴-⁹]"
_UNITS = r"(?i:[kcmnµμ]m|[kmµμn]g|[mµμd]l|[kmgt]b|[kmg]?hz|[km]w|kwh|lbs?|oz|ft|mph|kmh|ms|min|[ap]m)|[mg]"
# What holds the parts of one word together: T-cell, AT&T, O'Neil, pg_user, std::map, os.path, 1,500.5, 3/4, 9:30.
# A full stop does not where a space or the mark of a note was meant: end.Next, tests.2
_JOINER = r"""
    [-&'·] | _+ | :: | (?<=\d)[,:](?=\d) | /(?=\d) | (?<=\d)['′]-
    | (?<=\p{Hebrew})"(?=\p{Hebrew}(?!\w))
    | \. (?! (?<=[\p{Ll}\d]\.)\p{Lu}(?:\p{Ll}+|$)(?![\w(]) | (?<=\p{Ll}{4}\.)\d{1,3}(?:[,–-]\d{1,3})*$ )
"""
_WORD = rf"""
    (?: (?<![^(\[]) (?:[-+.](?=\d) | -(?=\p{{L}})) )?  # -5, .5, -v
    {_START}{_INSIDE}* (?: (?:{_JOINER}) {_START}{_INSIDE}* )*
    (?: (?<=\p{{L}}\d*) (?:\+\+? | (?<=\b[A-G])\#) (?![\w+/]) | (?<=\p{{L}})-(?=,?$) )?  # C++, CD4+, pre- and post-war
"""
# The first pattern that fits gives the token.
_TOKENS = [
    # Code: addresses, paths, formulas, assignments
    r"""(?:[a-z]{2,8}://|www\.) [^<>"'\[\]]* [\w/\#=] | [\w.+-]{1,64} @ \w[\w-]* (?:\.[\w-]+)+""",
    rf"""(?<![\w.-]) [a-z\d.-]{{1,64}} \.(?:{WEB_DOMAINS})/ [^<>"'\[\]]* [\w/\#=]""",
    r"(?<![\w/.)]) (?:~|\.\.?)? /[\w.-]+/ (?:[\w./*-]*[\w/*])? | (?:[A-Z]:)? \\[\w\\.]*\w",
    r"\$\$? (?=[^$]*[\\^=<>{_(+\xa0]) [^$]+ \$\$?(?!\d) | \\\(.+?\\\)",
    r"""-{0,2} \w[\w.-]* (?:[!<>]?=+|->) [\w"'$/.-] [^,;()\[\]]*? (?=[,;()\[\]]|[.:]?$)""",
    r":[a-z][a-z:]{1,20}: (?=`)",  # a role of reStructuredText
    # Names in code and in posts: @united, #fail, __init__, open(), --force, .gitignore
    r"(?<![\w\#]) [@\#](?=\w*\p{L})\w+ | __\w+__ | \p{L}+\(\) | (?<![^(\[`]) --\p{Ll}[\w-]*\w",
    r"""(?<=^[(\[]?["']) --?\p{Ll}[\w-]*""",  # an option in quotes
    rf"(?<![\w/]) {_LETTER}/{_LETTER} (?![\w/+\#'])",  # I/O, A/C, w/o
    r"""(?<![^(\["'`/*]) \.(?:\p{Ll}|\p{Lu}{2}) (?:[\w./-]*\w)?""",
    # Raised figures that belong to a word: m², 10⁻³, Ca²⁺, ¹⁴C. All others are the marks of notes.
    rf"(?:{_LETTER}{{1,2}}|\d+) ⁻?{_RAISED}(?:(?<=\d⁻?.){_RAISED})? [⁺⁻]? (?!{_RAISED}) | \p{{L}}{{1,2}}[⁺⁻]",
    rf"(?<![^(\[]) {_RAISED}+ \p{{Lu}}\p{{Ll}}? (?!\p{{L}})",
    rf"{NOTE_MARK} | {_RAISED}+ (?:[,˒⁻–-]{_RAISED}+)*",
    rf"(?<=\p{{Ll}}{{2}}[.,;]) {ROUND_MARK}$ | (?<=\p{{L}}{{2}}) {OPTIONAL_PLURAL}",
    # U.S., Ph.D., U.S.-based
    rf"(?:{_LETTER}\. | \p{{Lu}}\p{{Ll}}\.(?=\p{{Lu}}\.)){{2,}} (?:-{_INSIDE}+)* (?:'s)? (?!{_INSIDE})",
    # The number of $5M and 10mg; but 5G, 5g and 4K are words.
    rf"(?<=[$€£]) \d[\d.,]* (?=[KMB]\b) | (?![2-6]g\b) \d+(?:[.,]\d+)* (?=(?:{_UNITS})(?![\w-]))",
    _WORD,
    rf"[{UNSPACED}][{UNSPACED}\p{{M}}]*",
    # A clitic after a space or a bracket, signs of several characters, and one sign or emoji
    r"'(?i:s|d|m|t|ll|re|ve|em) (?![\w'-])",
    r"^[:;]-?(?:[(DPp]|\)+)$ | \.+ | -{2,} | ={2,} | [-=]> | [!<>:+]= | >+ | ~+ | \^+ | \#+ | \*+ | _+ | `+",
    r"'' | && | \|\| | \p{RI}{2} | . (?:[\p{M}\p{Emoji_Modifier}] | \u200d\p{So})*",
]
_TOKEN = regex.compile("|".join(_TOKENS), regex.VERBOSE | regex.DOTALL | regex.V1)


def tokenize(texts: Sequence[str], language: Language) -> Segments:
    """Cut texts into paragraphs, sentences and tokens. A hyphenated word stays whole, in any language."""
    lines = [bind_notation(mark_paragraphs(plain_text(text), language)) for text in texts]
    stretches = split_at_spaces(lines, Gap.PARAGRAPH)
    segments, _ = recut(stretches, [_tokens(language, stretch) for stretch in stretches.forms.to_pylist()])
    return mark_sentences(segments, language)


def _tokens(language: Language, stretch: str) -> list[str]:
    """The tokens of a stretch without spaces. Together they spell it."""
    if len(stretch) > _LONGEST_STRETCH:
        return [token for part in _PART.findall(stretch) for token in _tokens(language, part)]
    word = stretch[:-1] if stretch[-1] in ",.;:" else stretch
    if word.isascii() and word.isalpha():  # most are this simple
        return [*language.fused.get(word, (word,)), *stretch[len(word) :]]
    if stretch.endswith("'") and stretch.lower() in language.stop_words:  # l' état
        return [stretch]
    tokens = []
    for token in _TOKEN.findall(stretch):
        if token.startswith("--") and token[2:] in language.stop_words:  # a dash, and no option of a command
            tokens += ["--", token[2:]]
        else:
            tokens += language.tokens_of(token) if "'" in token or "-" in token else language.fused.get(token, (token,))
    return tokens
