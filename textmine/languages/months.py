"""The names of the months, as dates spell them. A table's dates need not be in the language of its text."""

_NAMES = (
    "january janvier januar jänner januari enero gennaio janeiro",
    "february février fevrier februar februari febrero febbraio fevereiro",
    "march mars märz mrz maart mrt marzo março",
    "april avril abril aprile",
    "may mai mei mayo maggio maio maj",
    "june juin juni junio giugno junho",
    "july juillet juli julio luglio julho",
    "august août aout augustus augusti agosto",
    "september septembre septiembre settembre setembro",
    "october octobre oktober octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december décembre decembre dezember diciembre dicembre dezembro",
)


def month_number(word: str) -> int | None:
    """The month that a name stands for, or its first three letters or more.

    >>> [month_number(word) for word in ("Févr", "Dezember", "jui", "marketing")]
    [2, 12, None, None]
    """
    months = [number for number, names in enumerate(_NAMES, 1) if f" {word.lower()}" in f" {names}"]
    return months[0] if len(months) == 1 and len(word) >= 3 else None
