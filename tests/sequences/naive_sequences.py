"""Sequential patterns by enumeration. A sequence is a list of sets; a pattern is a tuple of sorted tuples."""

from collections import Counter
from itertools import combinations, pairwise, product


def subsets(element):
    return [chosen for size in range(len(element)) for chosen in combinations(sorted(element), size + 1)]


def patterns_in(sequence, max_gap=None):
    return {
        pattern
        for size in range(len(sequence))
        for places in combinations(range(len(sequence)), size + 1)
        if max_gap is None or all(after - before - 1 <= max_gap for before, after in pairwise(places))
        for pattern in product(*(subsets(sequence[place]) for place in places))
    }


def count_all(sequences, max_gap=None):
    return Counter(pattern for sequence in sequences for pattern in patterns_in(sequence, max_gap))


def length(pattern):
    return sum(map(len, pattern))


def is_within(pattern, longer):
    rest = iter(longer)
    return pattern != longer and all(any(set(element) <= set(other) for other in rest) for element in pattern)


def mine(sequences, min_count=1, max_gap=None, kind="all", max_length=None):
    frequent = {pattern: count for pattern, count in count_all(sequences, max_gap).items() if count >= min_count}
    return {
        pattern: count
        for pattern, count in frequent.items()
        if max_length is None or length(pattern) <= max_length
        if kind == "all"
        or not any((kind == "maximal" or n == count) and is_within(pattern, other) for other, n in frequent.items())
    }
