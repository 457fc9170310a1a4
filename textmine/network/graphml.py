"""GraphML, as Gephi, Cytoscape and networkx read it. A node's id is its word."""

import re
from pathlib import Path
from typing import IO
from xml.sax.saxutils import escape

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from textmine.formats.tables import cells

_TYPES = {"i": "long", "f": "double"}
_BATCH_ROWS = 65_536
# XML cannot hold some of these, and would turn the others into spaces.
_UNWRITABLE = re.compile("[\x00-\x1f\ufffe\uffff]")


def printable(word: str) -> str:
    r"""A word with its control characters spelled out.

    >>> print(printable("a\x01"))
    a\x01
    """
    return _UNWRITABLE.sub(lambda match: ascii(match[0])[1:-1], word)


def write_graphml(words: pd.DataFrame, edges: pd.DataFrame, directed: bool, path: Path) -> None:
    """Every column becomes an attribute. Missing values are left out."""
    known = pd.Index(words["word"])
    ids = pa.array([escape(printable(word), {'"': "&quot;"}) for word in known], pa.large_string())
    ends = [ids.take(known.get_indexer(edges[end])) for end in ("source", "target")]
    nodes = words.drop(columns="word").assign(label=pd.array(ids, dtype="str"))
    edges = edges.drop(columns=["source", "target"])
    with path.open("wb") as file:
        file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for owner, table in (("node", nodes), ("edge", edges)):
            for name, values in table.items():
                kind = _TYPES.get(values.dtype.kind, "string")
                file.write(f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'.encode())
        file.write(f'<graph edgedefault="{"" if directed else "un"}directed">\n'.encode())
        _write_elements(file, "node", {"id": ids}, nodes)
        _write_elements(file, "edge", {"source": ends[0], "target": ends[1]}, edges)
        file.write(b"</graph>\n</graphml>\n")


def _write_elements(file: IO[bytes], tag: str, attributes: dict[str, pa.Array], table: pd.DataFrame) -> None:
    for start in range(0, len(table), _BATCH_ROWS):
        rows = slice(start, start + _BATCH_ROWS)
        opening = [part for name, values in attributes.items() for part in (f' {name}="', values[rows], '"')]
        batch = pa.RecordBatch.from_pandas(table.iloc[rows], preserve_index=False)
        data = [
            cells.concatenate(f'<data key="{name}">', pc.cast(values, pa.large_string()), "</data>").fill_null("")
            for name, values in zip(table, batch.columns, strict=True)
        ]
        file.write(cells.text_bytes(cells.concatenate(f"<{tag}", *opening, ">", *data, f"</{tag}>\n")))
