"""Unite a corpus with newly read documents, or with another corpus, so that each document counts once."""

import pickle
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textmine.corpus.corpus import Corpus
from textmine.corpus.regrouping import HEADINGS, headings_of, regrouped
from textmine.corpus.shard import Shard
from textmine.errors import option
from textmine.formats.documents.document import Document, Origin, unique_names
from textmine.formats.documents.rows import ID_KEYS
from textmine.formats.tables.headers import column_key
from textmine.ingest.annotating import has_tokens
from textmine.ingest.identity import NUMBERED, UNKNOWN, Entry, Matching, Texts
from textmine.ingest.segments import digest_of, heading_of
from textmine.languages.typography import plain_spelling
from textmine.runtime.progress import log

Heading = dict[str, Any]  # a row of HEADINGS
_PLACE = ("file", "folder")


class Spool:
    """Documents in a temporary file: none can be placed until all are known, and they need not fit in memory."""

    def __init__(self, documents: Iterable[Document], file: IO[bytes]) -> None:
        self._file = file
        self._offsets: list[int] = []
        self.headings: list[Heading] = []
        for document in documents:
            self._offsets.append(file.tell())
            *values, origin = heading_of(document)
            self.headings.append(dict(zip(HEADINGS.names, [*values, origin and origin._asdict()], strict=True)))
            pickle.dump((document.text, document.kind), file)

    def __getitem__(self, number: int) -> Document:
        self._file.seek(self._offsets[number])
        text, kind = pickle.load(self._file)
        name, metadata, _, origin = self.headings[number].values()
        return Document(text, name, dict(metadata), kind, Origin(**origin))


def appended(
    corpus: Corpus, spool: Spool, annotate: Callable[[Iterable[Document]], list[Shard]], is_outdated: bool
) -> tuple[Iterator[Shard], Counter[str]]:
    """The shards that indexing the latest documents at once would give, and what became of the new ones.

    Only new texts are annotated, unless the corpus `is_outdated`: then its own are too, from the text that it holds.
    """
    old, new, old_text = headings_of(corpus.shards).to_pylist(), spool.headings, _texts_of(corpus)
    _bridge_format_1(old, new, old_text, spool.__getitem__)
    before, after = [*map(_entry, old)], [*map(_entry, new)]
    matching = Matching(before, after, old_text, lambda number: spool[number].text)
    counts = Counter(added=0, replaced=0, unchanged=0)
    for number, earlier in enumerate(matching.earlier):
        is_same = earlier >= 0 and before[earlier][1:3] == after[number][1:3]
        counts["added" if earlier < 0 else "unchanged" if is_same else "replaced"] += 1
        if earlier >= 0 and before[earlier].origin.path == after[number].origin.path:
            _keep_place(old[earlier], new[number])
    _warn(matching, old, new)

    # Documents are numbered here with the old ones first. `sources` says where each one's annotation is.
    order = _order(matching.earlier, after, len(old))
    if is_outdated:
        order = [n for n in order if n >= len(old) or has_tokens(Document(old_text(n)))]
    sources = {} if is_outdated else {number: number for number in range(len(old))}
    for number, earlier in enumerate(() if is_outdated else matching.earlier):
        if earlier >= 0 and before[earlier].digest == after[number].digest:
            sources[len(old) + number] = earlier
    fresh = [number for number in order if number not in sources]
    sources.update(zip(fresh, range(len(old), len(old) + len(fresh)), strict=True))
    # An index holds a paragraph a line.
    shards = annotate(
        Document(old_text(n).replace("\n", "\n\n")) if n < len(old) else spool[n - len(old)] for n in fresh
    )
    rows = np.array([sources[number] for number in order], np.int64)
    return regrouped([*corpus.shards, *shards], rows, _table(order, old + new)), counts


def united(first: Corpus, second: Corpus) -> tuple[list[Shard], int]:
    """The shards of both, with the second's version of the documents that they share; and the number of those."""
    shards = [*first.shards, *second.shards]
    table = headings_of(shards)
    one, other = table[: len(first)], table[len(first) :]
    overlaps = (pc.any(pc.is_in(other[name], one[name].combine_chunks())).as_py() for name in ("name", "digest"))
    if not table["origin"].null_count and not any(overlaps):
        return shards, 0
    old, new, texts = one.to_pylist(), other.to_pylist(), (_texts_of(first), _texts_of(second))
    before, after = [*map(_entry, old)], [*map(_entry, new)]
    if table["origin"].null_count:
        before, after = (
            [entry._replace(digest=_loose_digest(text(n))) for n, entry in enumerate(entries)]
            for entries, text in zip((before, after), texts, strict=True)
        )
    # Neither index is known to be the later one, so a text that differs is another document.
    pairs = enumerate(Matching(before, after, *texts).earlier)
    earlier = [match if match >= 0 and before[match].digest == after[n].digest else -1 for n, match in pairs]
    order = _order(earlier, after, len(old))
    return list(regrouped(shards, np.array(order), _table(order, old + new))), len(table) - len(order)


def _texts_of(corpus: Corpus) -> Texts:
    column = lru_cache(2)(lambda shard: corpus.shards[shard].table("documents", ["text"])["text"])

    def text(number: int) -> str:
        shard = int(np.searchsorted(corpus.first_documents, number, "right")) - 1
        return str(column(shard)[number - corpus.first_documents[shard]].as_py())

    return text


def _entry(heading: Heading) -> Entry:
    metadata, name = dict(heading["metadata"]), heading["name"]
    if heading["origin"]:
        origin = Origin(**heading["origin"])
    else:  # format 1 has only the name: that of the file, the file and the row, or an id
        file = str(metadata.get("file", name))
        place, _, row = name.rpartition(":")
        is_placed = place.startswith(file) and row.isdecimal()
        number = None if name == file else int(row) if is_placed else 0
        is_id = any(value == name and column_key(key) in ID_KEYS for key, value in metadata.items())
        origin = Origin(UNKNOWN + file, "", number, name if number is not None and is_id else "")
    return Entry(origin, heading["digest"], frozenset(pair for pair in metadata.items() if pair[0] not in _PLACE), name)


def _bridge_format_1(old: list[Heading], new: list[Heading], old_text: Texts, read: Callable[[int], Document]) -> None:
    """Format 1 has a digest of name and text together. Give its documents the digest of a new one with their text."""
    if all(heading["origin"] for heading in old):
        return
    digests = {}
    for number, heading in enumerate(new):
        text = read(number).text
        digests[_loose_digest(text)] = digests[digest_of(f"{heading['name'].rpartition('/')[2]}\0{text}")] = heading
    for number, heading in enumerate(old):
        if not heading["origin"] and (
            same := digests.get(heading["digest"]) or digests.get(_loose_digest(old_text(number)))
        ):
            heading["digest"] = same["digest"]


def _loose_digest(text: str) -> bytes:
    """The same for a text as it was read and as an index holds it."""
    return digest_of(re.sub(r"\s+", "", plain_spelling(text)))


def _keep_place(old: Heading, new: Heading) -> None:
    """A file that is now reached through its subfolder keeps the name that it has from the top."""
    before, after = dict(old["metadata"]), dict(new["metadata"])
    if "file" in after and before.get("file", "").endswith(f"/{after['file']}"):
        if new["name"].startswith(after["file"]):
            new["name"] = before["file"] + new["name"].removeprefix(after["file"])
        new["metadata"] = list((after | {key: before[key] for key in _PLACE if key in before}).items())


def _order(earlier: Sequence[int], new: Sequence[Entry], n_old: int) -> list[int]:
    """New versions fill the places of the old ones, in the order in which they were read.

    An added document goes before the next one that has a place. If none follows, it goes after the rest of its
    own file, or else to the end.
    """
    places = sorted(number for number in earlier if number >= 0)
    filled: dict[int, list[int]] = defaultdict(list)
    used, path = 0, None
    for number, match in enumerate(earlier):
        if match < 0 and used and new[number].origin.path == path:
            place = places[used - 1]
        else:
            place = places[used] if used < len(places) else n_old
        filled[place].append(n_old + number)
        if match >= 0:
            used, path = used + 1, new[number].origin.path or None
    return [one for place in range(n_old) for one in filled.get(place, [place])] + filled[n_old]


def _table(order: list[int], headings: list[Heading]) -> pa.Table:
    rows = [headings[number] for number in order]
    # A Document without a name is called by its number, which now runs on.
    names = [
        str(n) if row["origin"] and row["origin"]["part"] == NUMBERED else row["name"] for n, row in enumerate(rows, 1)
    ]
    unique = unique_names(Document("", name) for name in names)
    return pa.Table.from_pylist([row | {"name": one.name} for row, one in zip(rows, unique, strict=True)], HEADINGS)


def _warn(matching: Matching, old: list[Heading], new: list[Heading]) -> None:
    if left := matching.left_behind():
        log.warning(
            "%d indexed documents, such as %s, are no longer in their file, and stay in the index. "
            f"To drop them, index again without {option('append')}.",
            *(len(left), old[left[0]]["name"]),
        )
    replaced = set(matching.earlier)
    names = {heading["name"] for number, heading in enumerate(old) if number not in replaced} - {
        old[n]["name"] for n in left
    }
    added = (heading for heading, match in zip(new, matching.earlier, strict=True) if match < 0)
    if namesakes := [
        one["name"] for one in added if one["name"] in names and any(one["origin"][key] for key in ("path", "id"))
    ]:
        log.warning(
            "%d new documents, such as %s, have the name or id of an indexed one, but come from elsewhere and differ. "
            f"Both count. If they are edits, index again without {option('append')}.",
            *(len(namesakes), namesakes[0]),
        )
