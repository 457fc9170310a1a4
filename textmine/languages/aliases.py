"""How each language says that a thing has another name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Aliases:
    """What stands between the two names: regular expressions over lower-case tokens with spaces between."""

    keywords: str  # every match holds one of these words
    sure: str
    doubtful: str = r"$^"  # also used for alternatives and explanations
    pointers: str = ""  # after these words, a noun only points back at a name: "this structure, also called ..."


_ASIDE = r"(?:[(,—–] |--? )"
_WHICH_IS = r"(?:(?:which |that )?(?:is|are|was|were|(?:can|may) (?:also )?be) )?"
_ALSO = (
    "(?:(?:also|sometimes|often|commonly|otherwise|alternatively|formerly|previously|originally|better|usually|"
    "more|now|widely|frequently|informally|traditionally|hereafter|hereinafter|henceforth|simply) )"
)
_CALLED = "(?:known as|called|referred to as|termed|named|spelled|spelt|abbreviated(?: as| to)?)(?: simply| just)?"

ENGLISH = Aliases(
    """
    known called referred termed named spelled spelt abbreviated aka a.k.a a.k.a. formerly hereafter hereinafter
    synonym synonymous alias another abbreviation acronym shorthand short stands or i.e. i.e
    """,
    sure="|".join(
        [
            f"{_ASIDE}?{_WHICH_IS}{_ALSO}+{_CALLED}",
            rf"\( {_WHICH_IS}(?:known as|referred to as|abbreviated(?: as| to)?)",
            rf"{_ASIDE}?(?:aka|a\.k\.a\.?)(?: [.:])?",
            f"{_ASIDE}(?:formerly|hereafter|hereinafter|short for|or (?:simply|just))",
            f"{_ASIDE}?(?:which )?(?:is|are) (?:just |simply |now )?(?:(?:an? (?:deprecated )?)?"
            "(?:synonym|alias|abbreviation|acronym|shorthand)|short|another (?:name|term|word)) (?:for|of)",
            "(?:is|are) synonymous with|stands for",
        ]
    ),
    doubtful=rf"{_ASIDE}{_WHICH_IS}{_CALLED}|(?:is|are) {_CALLED}|[(,] (?:or|i\.e\.?)(?: ,)?",
    pointers="this these that those such",
)
GERMAN = Aliases("auch", r"[(,] auch (?:bekannt als|genannt|:)")
DUTCH = Aliases("ook oftewel", r"[(,] (?:ook (?:wel|bekend als)|oftewel)")
FRENCH = Aliases(
    "aussi également parfois anciennement",
    r"(?:[(,] )?(?:(?:aussi|également|parfois) (?:appelé|nommé)e?s?|appelée?s? (?:aussi|également))|\( anciennement",
)
SPANISH = Aliases("también", r"(?:[(,] )?también (?:llamad[oa]s?|denominad[oa]s?|conocid[oa]s? como)")
ITALIAN = Aliases("anche", r"(?:[(,] )?(?:(?:dett|chiamat)[oaie] anche|not[oaie] anche come)")
