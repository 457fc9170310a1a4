"""Slow, obvious versions of the definitions, in exact fractions. Nothing here imports textmine."""

from fractions import Fraction
from itertools import combinations
from math import comb, inf, log2, nan


def subsets(items, sizes):
    return [frozenset(chosen) for size in sizes for chosen in combinations(sorted(items), size)]


def count(transactions, items):
    return sum(set(items) <= set(transaction) for transaction in transactions)


def itemsets(transactions, min_count, kind="all", max_length=None):
    items = {item for transaction in transactions for item in transaction}
    counts = {one: count(transactions, one) for one in subsets(items, range(1, len(items) + 1))}
    frequent = {one: n for one, n in counts.items() if n >= min_count}

    def wanted(one, n):
        larger = [m for other, m in frequent.items() if other > one]
        return {"all": True, "closed": n not in larger, "maximal": not larger}[kind]

    return {one: n for one, n in frequent.items() if wanted(one, n) and len(one) <= (max_length or inf)}


def rules(transactions, min_count, min_confidence, max_length, max_consequent):
    return {
        (whole - right, right): n
        for whole, n in itemsets(transactions, min_count, max_length=max_length).items()
        for right in subsets(whole, range(1, min(max_consequent, len(whole) - 1) + 1))
        if confidence(transactions, whole - right, right) >= min_confidence
    }


def confidence(transactions, left, right):
    return Fraction(count(transactions, left | right), count(transactions, left))


def is_redundant(transactions, left, right):
    own = confidence(transactions, left, right)
    return any(confidence(transactions, smaller, right) >= own for smaller in subsets(left, range(1, len(left))))


def fisher_p(both, x, y, n):
    return Fraction(sum(comb(x, k) * comb(n - x, y - k) for k in range(both, min(x, y) + 1)), comb(n, y))


def rule_measures(transactions, left, right):
    n = len(transactions)
    both, x, y = (count(transactions, items) for items in (left | right, left, right))
    s, sx, sy = Fraction(both, n), Fraction(x, n), Fraction(y, n)
    c = s / sx
    zhang_scale = max(s * (1 - sx), sx * (sy - s))
    return {
        "support": s,
        "confidence": c,
        "lift": c / sy,
        "pmi": log2(c / sy),
        "conviction": (1 - sy) / (1 - c) if c < 1 else inf if sy < 1 else nan,
        "leverage": s - sx * sy,
        "jaccard": s / (sx + sy - s),
        "certainty": (c - sy) / (1 - sy) if sy < 1 else 0,
        "kulczynski": (s / sx + s / sy) / 2,
        "zhangs_metric": (s - sx * sy) / zhang_scale if zhang_scale else 0,
        "least_contradiction": Fraction(both - (x - both), y),
        "fisher_p": fisher_p(both, x, y, n),
    }


def synonymy(transactions, frequent, x, y):
    """SM1, SM2 and SM3, given the frequent termsets. None stands for 0/0."""
    of_x, of_y = ({termset - {word} for termset in frequent if word in termset and len(termset) > 1} for word in (x, y))
    shared = of_x & of_y
    predictions = [
        [confidence(transactions, context - {b} | {word}, {b}) for word in (x, y)]
        for context in shared
        for b in context
    ]
    sm2 = Fraction(len(shared), max(len(of_x), len(of_y))) if of_x or of_y else None
    sm3 = sum(map(min, predictions)) / sum(map(max, predictions)) if shared else None
    return len(shared), sm2, sm3


def join_phrases(sentence, labels):
    """Replace the longest phrase at each place, from the left."""
    joined = []
    while sentence:
        phrase = max((words for words in labels if tuple(sentence[: len(words)]) == words), key=len, default=None)
        joined.append(labels[phrase] if phrase else sentence[0])
        sentence = sentence[len(phrase) if phrase else 1 :]
    return joined
