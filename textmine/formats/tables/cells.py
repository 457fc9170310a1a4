"""Whole Arrow columns as the text of CSV cells or of JSON values, without a loop over rows."""

import json
import re
from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

ITEM_SEPARATOR = " | "
GROUP_SEPARATOR = " || "
# A spreadsheet would run these as formulas. Apostrophes in front count too, so that the guard can be undone.
_FORMULA = r"'*[=+\-@\t\r][\s\S]"
_GUARDED = re.compile(f"'{_FORMULA}")
_TEXT = pa.large_string()


def is_list(kind: pa.DataType) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind))


def is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind))


def concatenate(*parts: pa.Array | str, separator: str = "") -> pa.Array:
    texts = (pa.scalar(part, _TEXT) if isinstance(part, str) else part for part in (*parts, separator))
    return pc.binary_join_element_wise(*texts)


def text_bytes(texts: pa.Array) -> memoryview:
    """All the strings of an array end to end, as they lie in its buffer."""
    _, offsets, data = texts.buffers()
    bounds = memoryview(offsets).cast("B")[: 8 * (texts.offset + len(texts) + 1)].cast("q")
    return memoryview(data or b"")[bounds[texts.offset] : bounds[-1]]


def _holds_any(texts: pa.Array, characters: bytes) -> bool:
    """Most columns need no escaping, and one scan of the buffer shows that far sooner than a match per cell."""
    data = bytes(text_bytes(texts))
    return any(character in data for character in characters)


def _join_items(lists: pa.Array, render: Callable[[pa.Array], pa.Array], separator: str) -> pa.Array:
    if pa.types.is_fixed_size_list(lists.type):
        lists = lists.cast(pa.large_list(lists.type.value_type))
    offsets = lists.offsets.cast(pa.int64())
    first, last = offsets[0].as_py(), offsets[-1].as_py()
    items = render(lists.values.slice(first, last - first))
    rendered = pa.LargeListArray.from_arrays(pc.subtract(offsets, first), items, mask=lists.is_null())
    return pc.binary_join(rendered, pa.scalar(separator, _TEXT))


def readable(column: pa.Array) -> pa.Array:
    """A column as strings. Items of a list are joined by ' | ', and lists of lists by ' || '."""
    if not is_list(column.type):
        return column.cast(_TEXT).fill_null("")
    if is_list(column.type.value_type):
        return _join_items(column, readable, GROUP_SEPARATOR).fill_null("")
    return _join_items(column, _list_items, ITEM_SEPARATOR).fill_null("")


def _list_items(items: pa.Array) -> pa.Array:
    texts = readable(items)
    return pc.replace_substring_regex(texts, r"[\\|]", r"\\\0") if _holds_any(texts, b"\\|") else texts


def join_items(items: list[str]) -> str:
    return ITEM_SEPARATOR.join([item.replace("\\", "\\\\").replace("|", "\\|") for item in items])


def split_items(cell: str) -> list[str]:
    r"""The items of a list cell.

    >>> split_items(r"crude oil | a\|b")
    ['crude oil', 'a|b']
    """
    return [re.sub(r"\\([\\|])", r"\1", item) for item in cell.split(ITEM_SEPARATOR)] if cell else []


def delimited(column: pa.Array, delimiter: str) -> pa.Array:
    texts = readable(column)
    return texts if is_number(column.type) else quoted(guarded(texts), delimiter)


def guarded(texts: pa.Array) -> pa.Array:
    if not _holds_any(texts, b"=+-@\t\r"):
        return texts
    return pc.if_else(pc.match_substring_regex(texts, f"^{_FORMULA}"), concatenate("'", texts), texts)


def quoted(texts: pa.Array, delimiter: str) -> pa.Array:
    # Semicolons too: where they are the local delimiter, a spreadsheet would start a new cell at them.
    special = f'{delimiter};\t"\r\n'
    if _holds_any(texts, special.encode()):
        in_quotes = concatenate('"', pc.replace_substring(texts, '"', '""'), '"')
        texts = pc.if_else(pc.match_substring_regex(texts, f"[{special}]"), in_quotes, texts)
    return texts


def unguarded(cell: str) -> str:
    """A CSV cell without the apostrophe that kept it from being a formula.

    >>> unguarded("'=sum"), unguarded("'tis")
    ('=sum', "'tis")
    """
    return cell[1:] if _GUARDED.match(cell) else cell


def json_values(column: pa.Array) -> pa.Array:
    if is_list(column.type):
        return concatenate("[", _join_items(column, json_values, ", "), "]").fill_null("null")
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_finite(column), column, None)
    texts = column.cast(_TEXT)
    if not is_number(column.type):
        data = bytes(text_bytes(texts))
        # The last three are line ends to some readers of JSON Lines.
        for character in ("\\", '"', *map(chr, range(32)), "\x85", "\u2028", "\u2029"):
            if character.encode() in data:
                texts = pc.replace_substring(texts, character, json.dumps(character)[1:-1])
        texts = concatenate('"', texts, '"')
    return texts.fill_null("null")
