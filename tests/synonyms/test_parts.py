import random

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import textmine as tm
from tests.conftest import SAMPLE
from tests.encoder.test_model import TABLE, make_model
from textmine.encoder.model import load_encoder
from textmine.errors import InputError
from textmine.options.synonyms import SynonymOptions
from textmine.synonyms import similarity
from textmine.synonyms.candidates import choose_candidates
from textmine.synonyms.forest import LEVELS, Forest
from textmine.synonyms.groups import synonym_groups
from textmine.synonyms.neighbours import nearest_by_cells, nearest_by_vectors
from textmine.synonyms.pairs import Pairs
from textmine.synonyms.ranker import SHIPPED, Ranker
from textmine.synonyms.repeats import distinct_sentences
from textmine.synonyms.spelling import Letters, compare_letters
from textmine.synonyms.table import Description, tabulate_pairs
from textmine.synonyms.vectors import family_vectors

ROWS = similarity.unit_rows(sparse.random_array((150, 40), density=0.5, rng=0, dtype=np.float32).tocsr())
COSINES = (ROWS @ ROWS.T).toarray()


def nearest(cosines, depth):
    return {(x, y) for x, row in enumerate(np.argsort(np.eye(len(cosines)) * 3 - cosines)) for y in row[:depth]}


def test_an_index_that_is_not_cut_short_finds_the_nearest():
    assert set(zip(*nearest_by_cells(ROWS, 3, 40, 150), strict=True)) == nearest(COSINES, 3)


def test_a_few_clusters_hold_nearly_all_of_the_nearest():
    vectors = similarity.unit_vectors(np.random.default_rng(0).normal(size=(2000, 6)).astype(np.float32))
    assert (
        len(set(zip(*nearest_by_vectors(vectors, 3, 4), strict=True)) & nearest(vectors @ vectors.T, 3)) > 0.95 * 6000
    )


def test_products_of_pairs_agree_with_the_matrix_product():
    x, y = np.random.default_rng(0).integers(150, size=(2, 500))
    np.testing.assert_allclose(similarity.pair_products(ROWS, ROWS, x, y), COSINES[x, y], atol=1e-5)
    np.testing.assert_allclose(
        similarity.vector_products(ROWS.toarray(), ROWS.toarray(), x, y), COSINES[x, y], atol=1e-5
    )


def test_a_pair_has_a_rank_on_the_list_of_each_of_its_words():
    pairs = Pairs.among([(np.array([1, 0, 2, 1, 1]), np.array([0, 2, 1, 1, 2]))], np.array([9, 5, 1]))
    assert (pairs.x.tolist(), pairs.y.tolist()) == ([0, 0, 1], [1, 2, 2])
    assert pairs.ranks(np.array([0.2, 0.9, 0.5])).reshape(2, -1).tolist() == [[1, 0, 0], [1, 0, 1]]
    assert pairs.find(np.array([2, 1]), np.array([1, 1])).tolist() == [2, -1]


def common_letters(one, other):
    row = [0] * (len(other) + 1)
    for letter in one:
        above, row = row, [0]
        for place, theirs in enumerate(other):
            row.append(above[place] + 1 if letter == theirs else max(above[place + 1], row[-1]))
    return row[-1]


def test_lost_letters_agree_with_the_table_of_common_subsequences():
    rng = random.Random(0)
    texts = ["".join(rng.choices("abcé软公", k=rng.randint(1, 60))) for _ in range(200)]
    lost = compare_letters(Letters.of(texts), np.arange(100), np.arange(100, 200))["lost"]
    assert lost.tolist() == [
        min(len(a), len(b)) - common_letters(a, b) for a, b in zip(texts, texts[100:], strict=False)
    ]


@pytest.mark.parametrize(
    ("short", "long", "initials", "unlettered", "skipped"),
    [
        ("wal", "write ahead log", 3, 0, 0),
        ("vlv", "valve", 1, 0, 0),
        ("brg", "bearing", 1, 0, 1),
        ("ab", "ba", -1, -1, -1),
    ],
)
def test_how_an_abbreviation_lies_in_its_long_form(short, long, initials, unlettered, skipped):
    found = compare_letters(Letters.of([short, long]), np.array([0]), np.array([1]))
    assert [found[name].item() for name in ("initials", "unlettered", "skipped")] == [initials, unlettered, skipped]


def test_a_forest_adds_up_the_leaves_that_a_plain_walk_reaches():
    rng, shape = np.random.default_rng(0), (5, 1 << LEVELS)
    thresholds, leaves = rng.normal(size=(2, *shape)).astype(np.float32)
    forest = Forest(np.array(["a", "b", "c"]), rng.integers(3, size=shape).astype(np.uint8), thresholds, leaves)
    values, expected = rng.normal(size=(3, 100)).astype(np.float32), np.zeros(100)
    for tree, pair in np.ndindex(5, 100):
        node = 1
        while node < shape[1]:
            node = 2 * node + (values[int(forest.features[tree, node]), pair] > thresholds[tree, node])
        expected[pair] += leaves[tree, node - shape[1]]
    np.testing.assert_allclose(forest.predict(dict(zip("abc", values, strict=True))), expected, atol=1e-5)


@pytest.mark.parametrize("kind", ["plain", "encoder"])
def test_the_features_fit_the_shipped_weights(kind, needs):
    """A feature that is renamed, dropped or put on another scale no longer meets the thresholds that were fitted."""
    encoder = needs(load_encoder("auto", "en"), "The default encoder") if kind == "encoder" else None
    selection = distinct_sentences(tm.load_corpus(sorted(SAMPLE.glob("199*.txt"))), SynonymOptions())
    table = tabulate_pairs(
        selection, Description.of(selection, choose_candidates(selection, SynonymOptions()), encoder)
    )
    ranker = Ranker.load(SHIPPED, kind)
    features, forest = ranker.predict(table).features, ranker.second
    assert len(features.keys() - set(forest.names)) < 0.1 * len(features)
    for name in forest.most_used(60):
        thresholds = forest.thresholds[(forest.names[forest.features] == name) & np.isfinite(forest.thresholds)]
        assert features[name].min() <= np.median(thresholds) <= features[name].max(), name


def test_a_file_that_is_no_ranker_is_refused(tokens, tmp_path):
    (tmp_path / "notes.npz").write_text("notes")
    for name in ("notes.npz", "missing.npz"):
        with pytest.raises(InputError, match=name):
            tm.find_synonyms(tokens("a b"), ranker=tmp_path / name)


@pytest.mark.parametrize(
    ("links", "groups"),
    [
        ([(0, 1, 0.9, "synonym"), (1, 2, 0.8, "synonym")], [{0, 1}, {2}]),
        ([(0, 1, 0.9, "synonym"), (1, 2, 0.8, "synonym"), (0, 2, 0.28, "related")], [{0, 1, 2}]),
        ([(0, 1, 0.9, "synonym"), (1, 2, 0.8, "synonym"), (0, 2, 0.28, "opposite")], [{0, 1}, {2}]),
        ([(0, 1, 0.9, "synonym"), (1, 2, 0.95, "variant")], [{0, 1, 2}]),
        ([(0, 1, 0.28, "related")], [{0}, {1}, {2}]),
    ],
)
def test_groups_do_not_chain(links, groups):
    found = synonym_groups(pd.DataFrame(links, columns=["x", "y", "score", "relation"]), 3)
    assert sorted((set(np.flatnonzero(found == group)) for group in set(found)), key=min) == groups


def test_a_words_vector_comes_from_the_encoders_table(tmp_path):
    vectors, pieces = family_vectors(load_encoder(make_model(tmp_path), "en"), [["heart"], ["horses"]])
    rows = similarity.unit_vectors(TABLE - TABLE.mean(axis=0))
    np.testing.assert_allclose(vectors, similarity.unit_vectors(np.array([rows[1], rows[3] + rows[4]])), atol=1e-6)
    assert pieces.tolist() == [1, 2]


def test_a_named_encoder_serves_english_and_other_text(tmp_path):
    texts = [f"The {thing} was {state}." for thing in ("heart", "horse") for state in ("weak", "strong", "old")]
    for language in ("en", "xx"):
        corpus = tm.load_corpus([*map(tm.Document, texts)], language=language)
        found, without = (
            tm.find_synonyms(corpus, encoder=one, for_="heart", among="horse") for one in (make_model(tmp_path), "none")
        )
        assert found.attrs["summary"]["encoder"].startswith(tmp_path.name)
        assert found["score"].item() != without["score"].item()
