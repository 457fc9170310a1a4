import numpy as np
import pytest

from textmine.review.learning import ACCEPTED, REJECTED, Evidence, learned_worth

ROWS = 400


def evidence_with(**changes):
    """Pairs of distinct names, with a falling prior and features of no meaning."""
    chance = np.random.default_rng(0)
    vectors = chance.normal(size=(2 * ROWS, 64))
    plain = {
        "prior": np.linspace(0.9, 0.1, ROWS),
        "features": chance.normal(size=(ROWS, 10)),
        "sides": np.arange(2 * ROWS).reshape(-1, 2),
        "vectors": vectors / np.linalg.norm(vectors, axis=1, keepdims=True),
    }
    return Evidence(**plain | changes)


def verdicts_of(accepted=(), rejected=()):
    verdicts = np.zeros(ROWS, np.int8)
    verdicts[list(accepted)], verdicts[list(rejected)] = ACCEPTED, REJECTED
    return verdicts


def next_rows(evidence, verdicts, size=50):
    order = np.argsort(-learned_worth(evidence, verdicts), kind="stable")
    return order[verdicts[order] == 0][:size]


@pytest.mark.parametrize("kind", ["features", "vectors", "swaps"])
def test_it_learns_which_rows_the_reviewer_wants(kind):
    wanted = np.arange(ROWS) % 4 == 0
    plain = evidence_with()
    vectors = plain.vectors + np.repeat(wanted, 2)[:, None] * np.eye(64)[0]
    told = {
        "features": np.column_stack([plain.features, np.where(wanted, 1000, np.nan), 1000 * wanted]),
        "vectors": vectors / np.linalg.norm(vectors, axis=1, keepdims=True),
        "swaps": np.arange(ROWS) % 4,
    }
    verdicts = verdicts_of(np.flatnonzero(wanted[:60]), np.flatnonzero(~wanted[:60]))
    assert wanted[next_rows(plain, verdicts)].mean() < 0.4
    assert wanted[next_rows(evidence_with(**{kind: told[kind]}), verdicts)].mean() > 0.8


def test_without_decisions_the_worth_is_the_prior():
    evidence = evidence_with()
    assert learned_worth(evidence, verdicts_of()).tolist() == evidence.prior.tolist()


@pytest.mark.parametrize("verdicts", [verdicts_of([0, 2], [1]), verdicts_of(range(40)), verdicts_of(rejected=range(3))])
def test_few_or_one_sided_decisions_keep_the_best_rows_in_front(verdicts):
    assert np.mean(next_rows(evidence_with(), verdicts) < 150) >= 0.9


def test_accepted_pairs_raise_their_missing_link_and_a_rejection_lowers_one():
    sides = np.arange(2 * ROWS).reshape(-1, 2)
    sides[[0, 1, 2, 200, 201]] = [[0, 1], [1, 2], [2, 3], [0, 2], [0, 3]]
    worth = learned_worth(evidence_with(sides=sides), verdicts_of([0, 1], [2]))
    assert worth[200] > 0.75 and worth[201] < 0.3
    as_narrower = evidence_with(sides=sides, is_same=np.arange(ROWS) > 1)
    assert learned_worth(as_narrower, verdicts_of([0, 1], [2]))[200] < 0.7


def test_a_row_without_a_prior_gets_no_worth():
    prior = np.append(np.linspace(0.9, 0.1, ROWS - 1), np.nan)
    worth = learned_worth(evidence_with(prior=prior, vectors=None), verdicts_of([0], [1]))
    assert np.isnan(worth).tolist() == np.isnan(prior).tolist()


def test_a_minor_row_can_sink_but_not_rise():
    evidence = evidence_with(swaps=np.arange(ROWS) % 2, is_minor=np.arange(ROWS) >= 200)
    gain = learned_worth(evidence, verdicts_of(range(0, 40, 2), range(1, 40, 2))) - evidence.prior
    assert gain[100:200:2].mean() > 0.1 and gain[200:].max() < 1e-9 and gain[201::2].mean() < -0.1


def test_two_spellings_of_one_name_are_no_link_of_a_group():
    sides = np.arange(2 * ROWS).reshape(-1, 2)
    sides[300] = 600
    assert learned_worth(evidence_with(sides=sides), verdicts_of([0]))[300] < 0.4
