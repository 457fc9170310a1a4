"""The inner loops of the sequence miner.

All sequences lie in one array of entries, by position and then by item, each behind a header entry. An entry's
`links` give the first entry at a later position, the first one beyond the gap limit, and the sequence's number.
A pattern is a list of steps: 2 × item + 1 begins an element, and 2 × item adds to the last one. Its occurrences
are the entries at which it can end, in order. The headers are the occurrences of the empty pattern.
With `first_only`, elements are single items and there is no gap limit, so a sequence's first occurrence is enough.
"""

import numpy as np

from textmine.runtime.jit import helper, kernel, uncounted

NEXT, REACH, SEQUENCE = 0, 1, 2
NO_GAP_LIMIT = 2**31
_UNWANTED = 2**31 - 1


@kernel
def link_entries(
    offsets: np.ndarray, items: np.ndarray, positions: np.ndarray, numbers: np.ndarray, size: int, max_gap: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The items, links and headers of `size` entries at most. Items get new `numbers`; -1 drops one."""
    kept, places = np.empty(size, np.int32), np.empty(size, np.int32)
    links = np.empty((3, size), np.int32)
    headers = np.empty(len(offsets) - 1, np.int32)
    end = 0
    for sequence in range(len(headers)):
        header = headers[sequence] = end
        kept[header] = 0
        end += 1
        for source in range(offsets[sequence], offsets[sequence + 1]):
            if numbers[items[source]] >= 0:
                kept[end], places[end] = numbers[items[source]], positions[source]
                end += 1
        links[NEXT, header], links[REACH, header], links[SEQUENCE, header] = header + 1, end, sequence
        following = reach = header + 1
        for entry in range(header + 1, end):
            while following < end and places[following] <= places[entry]:
                following += 1
            while reach < end and places[reach] - places[entry] - 1 <= max_gap:
                reach += 1
            links[NEXT, entry], links[REACH, entry], links[SEQUENCE, entry] = following, reach, sequence
    return kept[:end], links, headers


@helper
def _tally_ends(items: np.ndarray, links: np.ndarray, run: np.ndarray, tallies: np.ndarray, seen: np.ndarray) -> int:
    """Tally the steps after one pattern's first occurrences, and list them in `seen`. Returns how many there are."""
    n_seen = 0
    for mark in range(1, len(run) + 1):
        entry = run[mark - 1]
        for later in range(entry + 1, links[REACH, np.uint64(entry)]):
            seen[np.uint64(n_seen)] = step = np.uint64(2 * items[np.uint64(later)] + 1)
            last = tallies[step, 2]
            n_seen += last == 0
            tallies[step, 0] += last != mark
            tallies[step, 2] = mark
    return n_seen


@helper
def _tally_reaches(items: np.ndarray, links: np.ndarray, run: np.ndarray, tallies: np.ndarray, seen: np.ndarray) -> int:
    """The same for all its occurrences. Their reaches overlap, but no entry counts twice."""
    n_seen = scanned = 0
    for entry in run:
        following, reach, mark = links[NEXT, entry], links[REACH, entry], links[SEQUENCE, entry] + 1
        for begins in range(2):
            for later in range(max(following, scanned) if begins else entry + 1, reach if begins else following):
                seen[np.uint64(n_seen)] = step = np.uint64(2 * items[np.uint64(later)] + begins)
                last = tallies[step, 2]
                n_seen += last == 0
                tallies[step, 0] += last != mark
                tallies[step, 1] += 1
                tallies[step, 2] = mark
        scanned = reach
    return n_seen


@kernel
def count_steps(
    items: np.ndarray,
    links: np.ndarray,
    n_steps: int,
    bounds: np.ndarray,
    occurrences: np.ndarray,
    first_only: bool,
    min_count: int,
) -> np.ndarray:
    """A row for each frequent way to extend each pattern: the pattern, the step, its sequences, its occurrences."""
    items, links, occurrences = uncounted((items, links, occurrences))
    most = 0
    for pattern in range(len(bounds) - 1):
        ahead = 0
        for entry in occurrences[bounds[pattern] : bounds[pattern + 1]]:
            ahead += links[REACH, np.uint64(entry)] - entry
        most += min(n_steps, ahead // min_count)
    found = np.empty((most, 4), np.int32)
    tallies = np.zeros((n_steps, 4), np.int32)  # sequences, occurrences, and a mark above 0 for the last sequence
    seen = np.empty(n_steps + 1, np.int32)
    size = 0
    for pattern in range(len(bounds) - 1):
        run = occurrences[bounds[pattern] : bounds[pattern + 1]]
        if first_only:
            n_seen = _tally_ends(items, links, run, tallies, seen)
        else:
            n_seen = _tally_reaches(items, links, run, tallies, seen)
        for place in range(n_seen):
            step = np.uint64(seen[place])
            if tallies[step, 0] >= min_count:
                found[size, 0], found[size, 1] = pattern, step
                found[size, 2], found[size, 3] = tallies[step, 0], tallies[step, 0 if first_only else 1]
                size += 1
            tallies[step, 0] = tallies[step, 1] = tallies[step, 2] = 0
    return found[:size]


@helper
def _place_firsts(
    items: np.ndarray, links: np.ndarray, run: np.ndarray, start: int, cursors: np.ndarray, found: np.ndarray
) -> None:
    """Write each wanted step's first entry after each of one pattern's occurrences, which are numbered from `start`."""
    spare = found.shape[1] - 1  # an unwanted entry is written here, which is quicker than a branch
    for occurrence in range(start, start + len(run)):
        entry = run[np.uint64(occurrence - start)]
        for later in range(entry + 1, links[REACH, np.uint64(entry)]):
            step = np.uint64(2 * items[np.uint64(later)] + 1)
            cursor, last = cursors[step, 0], cursors[step, 1]
            wanted = last < occurrence
            place = np.uint64(cursor if wanted else spare)
            found[0, place], found[1, place] = later, occurrence
            cursors[step, 0], cursors[step, 1] = cursor + wanted, max(last, occurrence)


@helper
def _place_all(
    items: np.ndarray, links: np.ndarray, run: np.ndarray, start: int, cursors: np.ndarray, found: np.ndarray
) -> None:
    """The same for every entry in reach."""
    scanned = 0
    for occurrence, entry in enumerate(run, start):
        following, reach = links[NEXT, entry], links[REACH, entry]
        for begins in range(2):
            for later in range(max(following, scanned) if begins else entry + 1, reach if begins else following):
                step = np.uint64(2 * items[np.uint64(later)] + begins)
                if cursors[step, 1] != _UNWANTED:
                    place = np.uint64(cursors[step, 0])
                    found[0, place], found[1, place] = later, occurrence
                    cursors[step, 0] += 1
        scanned = reach


@kernel
def find_occurrences(
    items: np.ndarray,
    links: np.ndarray,
    n_steps: int,
    bounds: np.ndarray,
    occurrences: np.ndarray,
    first_only: bool,
    chosen: np.ndarray,
    offsets: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The occurrences of some rows of `count_steps`, at `offsets`; and for each, the occurrence that it extends."""
    items, links, occurrences = uncounted((items, links, occurrences))
    found = np.empty((2, offsets[-1] + 1), np.int32)
    cursors = np.full((n_steps, 2), _UNWANTED, np.int32)  # where a step's next entry goes, and the last one's origin
    row = 0
    while row < len(chosen):
        pattern, first_row = chosen[row, 0], row
        while row < len(chosen) and chosen[row, 0] == pattern:
            cursors[chosen[row, 1], 0], cursors[chosen[row, 1], 1] = offsets[row], -1
            row += 1
        run = occurrences[bounds[pattern] : bounds[pattern + 1]]
        if first_only:
            _place_firsts(items, links, run, bounds[pattern], cursors, found)
        else:
            _place_all(items, links, run, bounds[pattern], cursors, found)
        for done in range(first_row, row):
            cursors[chosen[done, 1], 1] = _UNWANTED
    return found[0, :-1], found[1, :-1]


@kernel
def always_between(
    items: np.ndarray, links: np.ndarray, n_steps: int, offsets: np.ndarray, lefts: np.ndarray, rights: np.ndarray
) -> np.ndarray:
    """For each run of pairs of entries: whether one item lies between every pair, in the same role.

    The roles are: in the left element, in the right element, or an element of its own.
    """
    always = np.zeros(len(offsets) - 1, np.bool_)
    last_pair = np.zeros(2 * n_steps, np.int64)  # counted from 1; advances only while an item misses no pair
    for run in range(len(always)):
        for pair in range(offsets[run], offsets[run + 1]):
            left, right = lefts[pair], rights[pair]
            alive, entry = False, right - 1
            while entry > left and links[REACH, entry] > right:
                role = 0 if entry < links[NEXT, left] else 1 if links[NEXT, entry] > right else 2
                key = 3 * items[entry] + role
                if pair == offsets[run] or last_pair[key] == pair:
                    last_pair[key], alive = pair + 1, True
                entry -= 1
            always[run] = alive
            if not alive:
                break
    return always
