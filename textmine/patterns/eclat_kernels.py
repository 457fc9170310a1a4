"""The kernels of the depth-first miner.

The search is Eclat's (Zaki, "Scalable Algorithms for Association Mining", 2000): a set grows by intersecting bitmaps
of transactions. Items are ranks, and the search below each *root* item sees only that item's rows, so its bitmaps
are short. The root's *partners* are the later items that are frequent in those rows. Items before the root extend
nothing there, but may show that a set is not closed or maximal, as in LCM (Uno, Kiyomi and Arimura, 2004).

The search writes a log with a row (depth, item, count) for each step. A step cuts the current set back to `depth`
items and adds one, and a count above 0 makes the set a result.

Indices are unsigned where speed matters, because numba checks signed ones for wrapping round.
"""

from typing import Any, NamedTuple

import numpy as np

from textmine.runtime.jit import helper, kernel, uncounted

FINISHED, NEEDS_STACK, NEEDS_LOG = range(3)
STRIDE = 8  # items that are copied at once
KEPT_ITEMS = 1 << 17  # so many gathered items stay in the processor's cache
_SIGNATURES_READ = 8
_unsigned: Any = np.uint64


class RankedRows(NamedTuple):
    """The transactions, by row and by item. An occurrence is one item in one row."""

    row_offsets: np.ndarray  # where each row starts in `items`
    items: np.ndarray  # rising within each row
    item_offsets: np.ndarray  # where each item's occurrences start in the next three
    rows: np.ndarray  # by occurrence
    places: np.ndarray  # by occurrence: how many items come before it in its row
    signatures: np.ndarray  # by occurrence: a bit for each of those items, modulo 32


class Goal(NamedTuple):
    min_count: int
    max_length: int
    maximal: bool


class Root(NamedTuple):
    item: int
    first: int  # occurrence
    n_rows: int
    width: int  # words in a bitmap of its rows


class Stack(NamedTuple):
    """Entries: items that can extend a set, each with the count and the bitmap of the extended set."""

    items: np.ndarray
    counts: np.ndarray
    words: np.ndarray  # the bitmaps, one after the other


class Frames(NamedTuple):
    """The open runs of entries. The first holds the root alone, and the root's partners lie beneath it."""

    cursors: np.ndarray  # the next entry to visit
    ends: np.ndarray
    depths: np.ndarray  # the size of the set that the entries extend
    n_open: np.ndarray  # one number, which lets a search go on after it ran out of room


class Scan(NamedTuple):
    """Room for reading a root's rows."""

    tallies: np.ndarray  # by item: its count, on top of `floor`
    floor: np.ndarray  # one number, above every tally of earlier roots, so that tallies need no clearing
    bits: np.ndarray  # by item: the word of its bitmap that is being built
    block: np.ndarray  # the runs that `_gather` writes


class Earlier(NamedTuple):
    """Room for checking the items before a root. Few of their bitmaps are ever needed, so they are made on demand."""

    bitmaps: np.ndarray  # a cache, in slots of the root's width
    slot_keys: np.ndarray  # by slot: the root and the item that it serves
    bit_of_row: np.ndarray  # a row's place among the root's rows
    tried: np.ndarray  # by item: the number of the last check that tried it
    n_checks: np.ndarray  # one number


@kernel
def count_ranks(
    offsets: np.ndarray, items: np.ndarray, rank_of: np.ndarray, sizes: np.ndarray, tallies: np.ndarray
) -> None:
    """Write the number of frequent items in each of some rows, and add to the tally of each rank.

    `rank_of` gives the infrequent items the last rank.
    """
    for row in range(len(sizes)):
        size = 0
        for position in range(_unsigned(offsets[row]), _unsigned(offsets[row + 1])):
            rank = np.uint32(rank_of[np.uint32(items[position])])
            tallies[rank] += 1
            size += int(rank < len(tallies) - 1)
        sizes[row] = size


@kernel
def sort_rows(
    offsets: np.ndarray, items: np.ndarray, rank_of: np.ndarray, first_row: int, starts: np.ndarray, data: RankedRows
) -> None:
    """Enter the same rows into `data`, first by item and from there by row, which sorts them.

    `starts` says where their occurrences go, for each rank.
    """
    ends, spare = starts.copy(), len(starts) - 1
    for row in range(len(offsets) - 1):
        for position in range(_unsigned(offsets[row]), _unsigned(offsets[row + 1])):
            rank = np.uint32(rank_of[np.uint32(items[position])])
            data.rows[_unsigned(ends[rank])] = first_row + row
            ends[rank] += rank < spare
    filled, so_far = np.empty(len(offsets), np.int32), np.empty(len(offsets), np.uint32)
    for row in range(len(offsets)):
        filled[row] = so_far[row] = 0
    for item in range(spare):
        for occurrence in range(_unsigned(starts[item]), _unsigned(ends[item])):
            at = np.uint32(data.rows[occurrence] - first_row)
            data.places[occurrence] = filled[at]
            data.items[_unsigned(data.row_offsets[_unsigned(first_row + at)] + filled[at])] = item
            filled[at] += 1
            if len(data.signatures):
                data.signatures[occurrence] = so_far[at]
                so_far[at] |= _unsigned(1 << (item & 31))


@helper
def _popcount(word: np.uint64) -> np.int64:
    # LLVM recognises this sequence and emits the processor's own instruction.
    word -= (word >> _unsigned(1)) & _unsigned(0x5555555555555555)
    word = (word & _unsigned(0x3333333333333333)) + ((word >> _unsigned(2)) & _unsigned(0x3333333333333333))
    word = (word + (word >> _unsigned(4))) & _unsigned(0x0F0F0F0F0F0F0F0F)
    return np.int64((word * _unsigned(0x0101010101010101)) >> _unsigned(56))


@helper
def _next_bit(words: np.ndarray, start: int, index: int, bits: np.uint64) -> tuple[int, np.uint64, int]:
    """Step through the bitmap at `start`, from the `bits` that are left of word `index`. One more must be set.

    Returns the new index and bits, and the place of the bit that was taken.
    """
    while not bits:
        index += 1
        bits = words[_unsigned(start + index)]
    below = bits - _unsigned(1)
    return index, bits & below, 64 * index + _popcount(~bits & below)


@helper
def _intersect(words: np.ndarray, width: int, first: int, second: int, target: int) -> int:
    """Store the intersection of two entries' bitmaps in a third, and count it."""
    a, b, out = _unsigned(first * width), _unsigned(second * width), _unsigned(target * width)
    count = 0
    for index in range(_unsigned(width)):
        words[out + index] = both = words[a + index] & words[b + index]
        count += _popcount(both)
    return count


@helper
def _count_shared(words: np.ndarray, width: int, first: int, second: int) -> int:
    a, b = _unsigned(first * width), _unsigned(second * width)
    count = 0
    for index in range(_unsigned(width)):
        count += _popcount(words[a + index] & words[b + index])
    return count


@helper
def _lacks_at_most(words: np.ndarray, width: int, entry: int, others: np.ndarray, other: int, allowed: int) -> bool:
    """Whether a bitmap in `others` has all but `allowed` of an entry's rows."""
    for index in range(width):
        allowed -= _popcount(words[_unsigned(entry * width + index)] & ~others[_unsigned(other * width + index)])
        if allowed < 0:
            return False
    return True


@helper
def _gather(data: RankedRows, root: Root, whole: bool, index: int, block: np.ndarray, start: int) -> None:
    """Write a run at `start`, from the index-th 64 of the root's rows: its end, then 64 × item + the row's bit.

    Unless `whole`, items before the root are left out.
    Copying in strides of a fixed length, past a row's end, spares the processor a guess at where each row ends.
    """
    size, touched = _unsigned(start + 1), 0
    for bit in range(min(64, root.n_rows - 64 * index)):  # without branches, the rows are fetched all at once
        occurrence = _unsigned(root.first + 64 * index + bit)
        touched |= data.items[_unsigned(data.row_offsets[np.uint32(data.rows[occurrence])] + data.places[occurrence])]
    block[-1] = touched
    for bit in range(min(64, root.n_rows - 64 * index)):
        occurrence = _unsigned(root.first + 64 * index + bit)
        row = np.uint32(data.rows[occurrence])
        source = _unsigned(data.row_offsets[row] + (0 if whole else data.places[occurrence]))
        target, size = size, size + _unsigned(data.row_offsets[row + 1]) - source
        while target < size:
            for step in range(_unsigned(STRIDE)):
                block[target + step] = (data.items[source + step] << 6) | bit
            source, target = source + _unsigned(STRIDE), target + _unsigned(STRIDE)
    block[start] = size


@helper
def _list_partners(data: RankedRows, root: Root, goal: Goal, scan: Scan, stack: Stack) -> int:
    """Tally the items in the root's rows, and put its partners on the stack, rarest first. Returns their number."""
    floor, size, start = scan.floor[0], 0, np.int64(0)
    for index in range(root.width):
        _gather(data, root, goal.maximal, index, scan.block, start)
        for position in range(_unsigned(start + 1), _unsigned(scan.block[start])):
            item = np.uint32(scan.block[position] >> 6)
            scan.tallies[item] = tally = max(scan.tallies[item], floor) + 1
            if tally == floor + goal.min_count and item > root.item:
                stack.items[size] = item
                size += 1
        if start < KEPT_ITEMS:  # the first runs are kept for the bitmaps
            start = scan.block[start]
    scan.floor[0] += root.n_rows
    for entry in range(size):
        stack.counts[entry] = scan.tallies[stack.items[entry]] - floor
    gap = size
    while gap > 1:  # Shell's sort: numba's own sorts take seconds to compile
        gap = max(1, gap * 5 // 11)
        for entry in range(gap, size):
            moved, count, place = stack.items[entry], stack.counts[entry], entry
            while place >= gap and stack.counts[place - gap] > count:
                stack.items[place], stack.counts[place] = stack.items[place - gap], stack.counts[place - gap]
                place -= gap
            stack.items[place], stack.counts[place] = moved, count
    return size


@helper
def _fill_bitmaps(data: RankedRows, root: Root, goal: Goal, size: int, scan: Scan, stack: Stack) -> None:
    """Build the bitmaps of the first `size` entries, 64 rows at a time."""
    for entry in range(size):
        scan.bits[stack.items[entry]] = 0
    start = np.int64(0)
    for index in range(root.width):
        if start >= KEPT_ITEMS:
            _gather(data, root, goal.maximal, index, scan.block, start)
        for position in range(_unsigned(start + 1), _unsigned(scan.block[start])):
            packed = scan.block[position]
            scan.bits[np.uint32(packed >> 6)] |= _unsigned(1 << (packed & 63))
        if start < KEPT_ITEMS:
            start = scan.block[start]
        for entry in range(size):
            item = np.uint32(stack.items[entry])
            stack.words[_unsigned(entry * root.width + index)], scan.bits[item] = scan.bits[item], 0


@helper
def _fits_passed_entry(words: np.ndarray, width: int, entry: int, frames: Frames, frame: int, allowed: int) -> bool:
    """Whether an entry that the search has passed, in any open frame, has all but `allowed` of this one's rows."""
    last = width - 1
    while not words[entry * width + last]:
        last -= 1
    witness = words[entry * width + last]  # one word rules out nearly all
    for level in range(frame, 0, -1):
        for other in range(frames.ends[level - 1], frames.cursors[level] - 1):
            may = _popcount(witness & ~words[_unsigned(other * width + last)]) <= allowed
            if may and _lacks_at_most(words, width, entry, words, other, allowed):
                return True
    return False


@helper
def _cached_bitmap(data: RankedRows, root: Root, earlier: Earlier, item: int) -> int:
    """The slot that has the bitmap of an item before the root."""
    slot, key = item % (len(earlier.bitmaps) // root.width), (root.item << 32) + item
    if earlier.slot_keys[slot] != key:
        earlier.slot_keys[slot] = key
        for index in range(slot * root.width, (slot + 1) * root.width):
            earlier.bitmaps[index] = 0
        for occurrence in range(data.item_offsets[item], data.item_offsets[item + 1]):
            row = np.uint32(data.rows[occurrence])
            bit = min(earlier.bit_of_row[row], root.n_rows - 1)  # may be left from another root
            is_shared = data.rows[_unsigned(root.first + bit)] == row
            earlier.bitmaps[_unsigned(slot * root.width + (bit >> 6))] |= _unsigned(is_shared << (bit & 63))
    return slot


@helper
def _fits_earlier_item(
    data: RankedRows, root: Root, goal: Goal, stack: Stack, entry: int, allowed: int, scan: Scan, earlier: Earlier
) -> bool:
    """The same for the items before the root. One that fits is in one of the entry's first `allowed` + 1 rows."""
    start, signature = entry * root.width, ~_unsigned(0)
    index, bits = np.int64(0), stack.words[start]
    for _ in range(0 if allowed else min(stack.counts[entry], _SIGNATURES_READ)):
        index, bits, bit = _next_bit(stack.words, start, index, bits)
        signature &= data.signatures[_unsigned(root.first + bit)]
        if not signature:  # in sparse data, a few rows mostly have no earlier item in common
            return False
    least_tally = scan.floor[0] - root.n_rows + goal.min_count if goal.maximal else 0
    earlier.n_checks[0] += 1
    index, bits = np.int64(0), stack.words[start]
    for _ in range(allowed + 1):
        index, bits, bit = _next_bit(stack.words, start, index, bits)
        first = data.row_offsets[data.rows[root.first + bit]]
        for position in range(first + data.places[root.first + bit] - 1, first - 1, -1):  # the commonest first
            item = data.items[position]
            may = (signature & _unsigned(1 << (item & 31)) != 0) & (scan.tallies[item] >= least_tally)
            if may and earlier.tried[item] != earlier.n_checks[0]:
                earlier.tried[item] = earlier.n_checks[0]
                slot = _cached_bitmap(data, root, earlier, item)
                if _lacks_at_most(stack.words, root.width, entry, earlier.bitmaps, slot, allowed):
                    return True
    return False


@helper
def _log_step(log: np.ndarray, steps: int, depth: int, item: int) -> tuple[int, int]:
    log[steps, 0], log[steps, 1], log[steps, 2] = depth, item, 0
    return steps + 1, depth + 1


@helper
def _search_below(
    data: RankedRows,
    root: Root,
    goal: Goal,
    stack: Stack,
    frames: Frames,
    scan: Scan,
    earlier: Earlier | None,
    log: np.ndarray,
    steps: int,
) -> tuple[int, int]:
    """Visit the sets below a root, from where the open frames stand. Returns the log's length and any shortage."""
    words, width = stack.words, root.width
    room = min(len(stack.items), len(words) // width)
    frame, frames.n_open[0] = frames.n_open[0] - 1, 0
    while frame >= 0:
        entry, end, depth = frames.cursors[frame], frames.ends[frame], frames.depths[frame]
        if entry == end:
            frame -= 1
            continue
        first, last = (entry + 1, end) if frame else (0, entry)  # the entries that may extend this one
        if end + last - first >= room or steps + last - first >= len(log):
            frames.n_open[0] = frame + 1
            return steps, NEEDS_STACK if end + last - first >= room else NEEDS_LOG
        frames.cursors[frame] += 1
        count, top = stack.counts[entry], end
        if earlier is not None and (
            _fits_passed_entry(words, width, entry, frames, frame, np.int64(0))
            or _fits_earlier_item(data, root, goal, stack, entry, np.int64(0), scan, earlier)
        ):
            continue  # every set below belongs with that other item, and is found there
        steps, depth = _log_step(log, steps, depth, stack.items[entry])
        is_sparse = count < 8 * width  # then few extensions are frequent, and counting first saves stores
        for other in range(first, last if earlier is not None or depth < goal.max_length else first):
            if is_sparse and _count_shared(words, width, entry, other) < goal.min_count:
                continue
            both = _intersect(words, width, entry, other, top)
            if earlier is not None and both == count:
                steps, depth = _log_step(log, steps, depth, stack.items[other])
            elif both >= goal.min_count:
                stack.items[top], stack.counts[top] = stack.items[other], both
                top += 1
        if earlier is not None and goal.maximal:
            # If the set is frequent with all its extensions at once, nothing else below it is maximal.
            _intersect(words, width, entry, entry, top)
            for other in range(end, top):
                if count >= goal.min_count:
                    count = _intersect(words, width, top, other, top)
            if count >= goal.min_count:
                for other in range(end, top):
                    steps, depth = _log_step(log, steps, depth, stack.items[other])
                stack.counts[top], spare = count, count - goal.min_count
                if _fits_passed_entry(words, width, top, frames, frame, spare) or _fits_earlier_item(
                    data, root, goal, stack, top, spare, scan, earlier
                ):
                    count = 0
                top = end
        if count >= goal.min_count and depth <= goal.max_length:
            log[steps - 1, 2] = count
        if top > end and depth < goal.max_length:
            frame += 1
            frames.cursors[frame], frames.ends[frame], frames.depths[frame] = end, top, depth
    return steps, FINISHED


@kernel
def search(
    data: RankedRows,
    roots: np.ndarray,
    goal: Goal,
    stack: Stack,
    frames: Frames,
    scan: Scan,
    earlier: Earlier | None,
    log: np.ndarray,
) -> tuple[int, int, int]:
    """Log the sets below some roots: all that are frequent or, if `earlier` is given, the closed or maximal ones.

    Returns the number of roots finished, the log's length, and any shortage. The next call goes on from there.
    """
    data, stack, frames, scan, checks, log = uncounted((data, stack, frames, scan, earlier, log))
    steps: Any = np.int64(0)  # a literal would compile the search twice
    for done in range(len(roots)):
        item = roots[done]
        first, count = data.item_offsets[item], data.item_offsets[item + 1] - data.item_offsets[item]
        root = Root(item, first, count, (count + 63) // 64)
        if not frames.n_open[0]:
            size = _list_partners(data, root, goal, scan, stack)
            if (size + 1) * root.width > len(stack.words):
                return done, steps, NEEDS_STACK
            stack.items[size], stack.counts[size] = item, count
            _fill_bitmaps(data, root, goal, size + 1, scan, stack)
            frames.n_open[0], frames.cursors[0], frames.ends[0] = 1, size, size + 1
            if earlier is not None:
                for bit in range(count):
                    checks.bit_of_row[np.uint32(data.rows[first + bit])] = bit
        steps, shortage = _search_below(data, root, goal, stack, frames, scan, checks, log, steps)
        if shortage:
            return done, steps, shortage
    return len(roots), steps, FINISHED


@kernel
def measure_log(log: np.ndarray) -> tuple[int, int]:
    """The number of results in a log, and of their items."""
    patterns = items = 0
    for step in range(len(log)):
        patterns += log[step, 2] > 0
        items += (log[step, 2] > 0) * (log[step, 0] + 1)
    return patterns, items


@kernel
def replay_log(
    log: np.ndarray,
    item_of: np.ndarray,
    extra: np.ndarray,
    start: int,
    ends: np.ndarray,
    items: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Write each result, with the `extra` items, to `items` from `start` on, in rising order; and its end and count.

    `item_of` turns ranks back into items.
    """
    path, ordered = np.empty(len(item_of), np.int32), np.empty(len(item_of) + len(extra), np.int32)
    size, pattern = len(extra), 0
    for place in range(size):
        ordered[place] = extra[place]
    for step in range(len(log)):
        depth, item = log[step, 0], item_of[log[step, 1]]
        while size > depth + len(extra):
            size -= 1
            leaving = path[size - len(extra)]
            for place in range(size):
                ordered[place] = ordered[place + (ordered[place] >= leaving)]
        path[depth] = carried = item
        for place in range(size):  # an insertion without branches: the larger of each two moves on
            ordered[place], carried = min(ordered[place], carried), max(ordered[place], carried)
        ordered[size] = carried
        size += 1
        if log[step, 2]:
            for place in range(size):
                items[_unsigned(start + place)] = ordered[place]
            start += size
            ends[pattern], counts[pattern] = start, log[step, 2]
            pattern += 1
