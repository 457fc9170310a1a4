"""A document's identity: when a newly read document is one that an index holds already.

A file is known by its path, and a row by its id or else by its place among the other rows. Across paths only
content tells, and it must be telling: two people may well both write "Great product."
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from textmine.formats.documents.document import Origin

UNKNOWN, NAMED = "unknown:/", "named:/"  # how a path starts in format 1, and for a Document that has a name
NUMBERED = "numbered"  # the table of the Documents that have none
_TELLING_WORDS, _WITH_AN_ID = 10, 4  # a text this long is not written twice by chance
_TIME = re.compile(r"\d:\d\d")
_MOST_FOLDERS = 10  # with the same file, among which the source of a moved one is sought
_BY_CHANCE = 0.1  # the share of their longer answers that two surveys may have in common
_SAMPLE = 100  # rows that are compared word by word
_RESEMBLANCE = 0.6  # the share of their words that a text and its edit have in common


class Entry(NamedTuple):
    origin: Origin
    digest: bytes  # of the text
    facts: frozenset[tuple[str, str]]  # the metadata, except for what only says where the file lay
    name: str


Texts = Callable[[int], str]


class Matching:
    """`earlier` has, for each new document, the number of the old one that it is a version of, or -1."""

    def __init__(self, old: Sequence[Entry], new: Sequence[Entry], old_text: Texts, new_text: Texts) -> None:
        self._old, self._new, self._old_text, self._new_text = old, new, old_text, new_text
        self.earlier, self._is_taken = [-1] * len(new), [False] * len(old)
        self._read_again = {entry.origin.path for entry in new} - {""}
        self._is_gone = cache(_is_gone)
        self._match_files()
        self._match_rows()
        unknown = [number for number, entry in enumerate(old) if entry.origin.path.startswith(UNKNOWN)]
        self._pair(unknown, range(len(new)), lambda one: one[1:])
        self._pair(unknown, range(len(new)), lambda one: (_file_name(one), one.digest, one.facts))

    def left_behind(self) -> list[int]:
        """The old documents that their file, read again, no longer has."""
        return [n for n, one in enumerate(self._old) if not self._is_taken[n] and one.origin.path in self._read_again]

    def _pair(
        self,
        old: Iterable[int],
        new: Iterable[int],
        key: Callable[[Entry], Hashable],
        accept: Callable[[int, int], bool] = lambda *_: True,
        places: tuple[Mapping[int, Hashable], Mapping[int, Hashable]] = ({}, {}),
    ) -> None:
        """Pair those that are still free and have equal keys and places, in their order. None is no key."""
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for number in old:
            if not self._is_taken[number] and (found := key(self._old[number])) is not None:
                waiting[found, places[0].get(number)].append(number)
        for number in new if waiting else ():
            queue = waiting.get((key(self._new[number]), places[1].get(number))) if self.earlier[number] < 0 else None
            if queue and accept(queue[0], number):
                self.earlier[number], self._is_taken[queue[0]] = queue[0], True
                queue.popleft()

    def _match_files(self) -> None:
        old, new = ([n for n, one in enumerate(side) if one.origin.row is None] for side in (self._old, self._new))
        self._pair(old, new, lambda one: one.origin)
        old = [n for n in old if not self._is_taken[n]]
        gone = [n for n in old if self._is_gone(self._old[n].origin.path)]
        unknown = [n for n in old if self._old[n].origin.path.startswith(UNKNOWN)]
        self._pair(gone + unknown, new, lambda one: (_file_name(one), one.digest))
        self._pair(gone, new, lambda one: one.digest)
        self._pair(old, new, lambda one: (_file_name(one), one.digest), self._is_telling)
        self._pair(unknown, new, lambda one: one.digest, self._is_telling)
        self._pair(unknown, new, _file_name, self._resemble)
        # Where most files show that a folder was moved or copied, the others are known by their names.
        folders = defaultdict(list)
        for number in old:
            folders[_file_name(self._old[number]), self._old[number].digest].append(_folder(self._old[number]))
        sizes = Counter(_folder(self._new[number]) for number in new)
        votes = Counter(
            (_folder(entry), folder)
            for entry in map(self._new.__getitem__, new)
            for folder in folders.get((_file_name(entry), entry.digest), [])[-_MOST_FOLDERS:]
        )
        source = {after: before for (after, before), n in votes.most_common()[::-1] if 2 * n > max(sizes[after], 2)}
        places = {n: _folder(self._old[n]) for n in old}, {n: source.get(_folder(self._new[n])) for n in new}
        self._pair(
            old,
            new,
            _file_name,
            lambda one, other: (
                self._is_gone(self._old[one].origin.path) or self._old[one].digest == self._new[other].digest
            ),
            places,
        )

    def _match_rows(self) -> None:
        old, new = _tables(self._old), _tables(self._new)
        same_path = {
            table: (old[table], rows)
            for table, rows in new.items()
            if table in old and table[0] and not self._is_other_table(old[table], rows)
        }
        free = [rows for table, rows in old.items() if table not in same_path]
        versions = [*same_path.values(), *self._versions(free, list(new.values()))]
        for key in (_content, lambda one: one.origin.id or None):
            for before, after in versions:
                self._pair(before, after, key)
        for before, after in versions:
            self._match_edited_rows(before, after)
        # Tables may also share only a few rows, as the exports of two overlapping weeks do.
        everywhere = [n for rows in free for n in rows], [n for rows in new.values() for n in rows]
        self._pair(*everywhere, lambda one: _content(one) if one.facts else None, self._is_telling)
        tables = [{n: place for place, rows in enumerate(side) for n in rows} for side in (free, new.values())]
        share_ids = cache(lambda one, other: self._share_ids(free[one], [*new.values()][other]))
        self._pair(
            *everywhere,
            lambda one: _wording(one) if one.origin.id else None,
            lambda one, other: self._is_telling(one, other, share_ids(tables[0][one], tables[1][other])),
        )

    def _is_other_table(self, before: list[int], after: list[int]) -> bool:
        """Whether a table without ids was saved over another, with which it shares only stock answers."""
        if self._old[before[0]].origin.id:
            return False
        once = _occurring_once(before, [self._old[n] for n in before]).values()
        own = [n for n in once if len(_words(self._old_text(n)[:1000])) >= _WITH_AN_ID]
        digests = {self._new[n].digest for n in after}
        if len(own) < 3 or sum(self._old[n].digest in digests for n in own) > _BY_CHANCE * min(len(own), len(after)):
            return False
        beside, sample = dict(zip(before, after, strict=False)), own[:_SAMPLE]
        return 2 * sum(n in beside and self._resemble(n, beside[n]) for n in sample) < len(sample)

    def _share_ids(self, before: list[int], after: list[int]) -> bool:
        """Whether an id means the same in two tables. It does not if each just numbers its rows."""
        old, new = (
            {side[n].origin.id: side[n].digest for n in rows}
            for side, rows in ((self._old, before), (self._new, after))
        )
        agree = [old[id] == new[id] for id in old.keys() & new.keys()]
        return 2 * sum(agree) > len(agree)

    def _versions(self, old: list[list[int]], new: list[list[int]]) -> list[tuple[list[int], list[int]]]:
        """The pairs of tables under different paths of which one is another export of the other."""
        tables_with = defaultdict(set)
        for table, rows in enumerate(old):
            for number in rows:
                tables_with[_wording(self._old[number])].add(table)
        found = []
        for rows in new:
            wordings = {_wording(self._new[number]) for number in rows if self.earlier[number] < 0}
            shared = Counter(table for wording in wordings for table in tables_with.get(wording, ()))
            for table, count in sorted(shared.items()):
                smaller = min(len(wordings), len({_wording(self._old[number]) for number in old[table]}))
                if 2 * count >= smaller and self._is_version(old[table], rows):
                    found.append((old[table], rows))
        return found

    def _is_version(self, before: list[int], after: list[int]) -> bool:
        old, new = [self._old[n] for n in before], [self._new[n] for n in after]
        size, first = min(len(old), len(new)), old[0]
        if any([*map(_content, old[end])] == [*map(_content, new[end])] for end in (slice(size), slice(-size, None))):
            is_marked = bool(first.origin.id) and len(first.facts) > 1
            is_renamed = len(old) == len(new) and (
                self._is_gone(first.origin.path) or _file_name(first) == _file_name(new[0])
            )
            if size > 1 or is_marked or is_renamed:
                return True
        # Rows that repeat within a table, such as "No comment", are no evidence.
        once = [_occurring_once(numbers, entries) for numbers, entries in ((before, old), (after, new))]
        shared = [(once[0][wording], once[1][wording]) for wording in once[0].keys() & once[1].keys()]
        telling = sum(self._is_telling(*pair) for pair in shared)
        equal = sum(self._old[one].facts == self._new[other].facts for one, other in shared)
        smaller = min(map(len, once))
        if len(shared) == 1 and not equal:  # one row, and that with other metadata, cannot speak for the rest
            return telling == smaller
        if 2 * telling >= max(smaller, 1):
            return True
        if 2 * len(shared) <= max(smaller, 2):
            return False
        if first.origin.id and len(shared) > 2:  # short texts meet the same id by chance once, but not so often
            return True
        # Stock answers are short, so rows weigh by their words.
        weights = [
            sum(len(_words(text(number))) for number in numbers)
            for text, numbers in (
                (self._old_text, sorted(one for one, _ in shared)),
                (self._old_text, once[0].values()),
                (self._new_text, once[1].values()),
            )
        ]
        return 2 * equal >= len(shared) and 2 * weights[0] >= min(weights[1:])

    def _match_edited_rows(self, before: list[int], after: list[int]) -> None:
        """A row without an id that stands where another stood, between the same rows, is its edit."""
        # Another table that was saved under the old name shares only its stock answers.
        texts = {self._old[n].digest for n in before}
        is_edit = 2 * len(texts & {self._new[n].digest for n in after}) > len(texts)
        own = set(before)
        for key in (lambda one: None if one.origin.id else one.digest, lambda one: None if one.origin.id else 0):
            places: tuple[dict[int, int], dict[int, int]] = ({}, {})
            last = -1
            for number in before:
                last = places[0][number] = number if self._is_taken[number] else last
            last = -1
            for number in after:
                last = places[1][number] = self.earlier[number] if self.earlier[number] in own else last
            self._pair(before, after, key, lambda *pair: is_edit or self._is_touched_up(*pair), places)

    def _is_touched_up(self, old: int, new: int) -> bool:
        """Whether a row is an edit even if its neighbours do not say so. Tickets from one form resemble each other."""
        one, other = self._old[old], self._new[new]
        return (one.facts == other.facts or one.digest == other.digest) and self._resemble(old, new)

    def _is_telling(self, old: int, new: int, trusts_id: bool = True) -> bool:
        """Whether two documents with the same text and id could not have them by chance."""
        entry = self._new[new]
        if len(entry.origin.id) > 5 or any(_TIME.search(value) for _, value in entry.facts & self._old[old].facts):
            return True
        needed = _WITH_AN_ID if entry.origin.id and trusts_id else _TELLING_WORDS
        return len(_words(self._new_text(new)[:1000])) >= needed

    def _resemble(self, old: int, new: int) -> bool:
        before, after = set(_words(self._old_text(old))), set(_words(self._new_text(new)))
        return len(before & after) >= max(_WITH_AN_ID, _RESEMBLANCE * len(before | after))


def _words(text: str) -> list[str]:
    return re.findall(
        r"[\u3040-\u9fff]{1,2}|[^\W\u3040-\u9fff]+", text.lower()
    )  # two characters of Chinese make a word


def _wording(entry: Entry) -> Hashable:
    return entry.origin.id, entry.digest


def _content(entry: Entry) -> Hashable:
    return entry.origin.id, entry.digest, entry.facts


def _file_name(entry: Entry) -> str:
    return entry.origin.path.rpartition("/")[2] or str(id(entry))  # a DataFrame shares its name with nothing


def _folder(entry: Entry) -> str:
    return entry.origin.path.rpartition("/")[0]


def _is_gone(path: str) -> bool:
    """A member of an archive is there as long as the archive is."""
    return Path(path).is_absolute() and not any(place.is_file() for place in (Path(path), *Path(path).parents))


def _tables(entries: Sequence[Entry]) -> dict[tuple[str, str, int], list[int]]:
    """The rows of each table. Those that have no path are told apart where their row numbers start again."""
    tables, restarts, last = defaultdict(list), 0, -1
    for number, (origin, *_) in enumerate(entries):
        if origin.row is not None:
            restarts, last = restarts + (origin.row <= last), origin.row
            tables[origin.path, origin.part, 0 if origin.path else restarts].append(number)
    return tables


def _occurring_once(numbers: list[int], entries: list[Entry]) -> dict[Hashable, int]:
    counts = Counter(entry.digest for entry in entries)
    return {_wording(entry): n for n, entry in zip(numbers, entries, strict=True) if counts[entry.digest] == 1}
