import numpy as np
import pytest
from scipy import sparse

import textmine as tm
from tests.encoder.test_model import TABLE, make_model
from textmine.corpus.shard import TAG
from textmine.encoder.model import load_encoder
from textmine.synonyms import similarity
from textmine.synonyms.groups import synonym_groups
from textmine.synonyms.pairs import Pairs
from textmine.synonyms.relations import RELATION, Verdicts
from textmine.synonyms.vectors import family_vectors

ROWS = similarity.unit_rows(sparse.random_array((150, 40), density=0.5, rng=0, dtype=np.float32).tocsr())
COSINES = (ROWS @ ROWS.T).toarray()


def test_neighbours_found_block_by_block_are_the_nearest(monkeypatch):
    monkeypatch.setattr(similarity, "_BLOCK_CELLS", 1)
    blocks = list(similarity.nearest_pairs(ROWS, None, 3, 2))
    nearest = np.argsort(np.eye(150) * 2 - COSINES, axis=1)[:, :3]
    assert len(blocks) > 1
    assert {pair for x, y in blocks for pair in zip(x, y, strict=True)} == {
        (x, y) for x in range(150) for y in nearest[x]
    }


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


@pytest.mark.parametrize(
    ("links", "groups"),
    [
        ([(0, 1, 0.9, "synonym"), (1, 2, 0.8, "synonym")], [{0, 1}, {2}]),
        ([(0, 1, 0.9, "synonym"), (1, 2, 0.8, "synonym"), (0, 2, 0.3, "related")], [{0, 1, 2}]),
        ([(0, 1, 0.9, "synonym"), (1, 2, 0.8, "synonym"), (0, 2, 0.3, "opposite")], [{0, 1}, {2}]),
        ([(0, 1, 0.9, "synonym"), (1, 2, 0.6, "variant")], [{0, 1, 2}]),
        ([(0, 1, 0.3, "related")], [{0}, {1}, {2}]),
    ],
)
def test_groups_do_not_chain(links, groups):
    x, y, score, relations = map(np.array, zip(*links, strict=True))
    found = synonym_groups(Verdicts(x, y, score, np.array([RELATION[name] for name in relations]), score), 3)
    assert sorted((set(np.flatnonzero(found == group)) for group in set(found)), key=min) == groups


def test_a_words_vector_comes_from_the_encoders_table(tmp_path):
    vectors = family_vectors(load_encoder(make_model(tmp_path), "en"), ["heart", "horses"], np.full(2, TAG["X"]))
    rows = similarity.unit_vectors(TABLE - TABLE.mean(axis=0))
    np.testing.assert_allclose(vectors, similarity.unit_vectors(np.array([rows[1], rows[3] + rows[4]])), atol=1e-6)


def test_a_named_encoder_serves_english_and_other_text(tmp_path, tokens):
    texts = [f"The {thing} was {state}." for thing in ("heart", "horse") for state in ("weak", "strong", "old")]
    for corpus in (tm.load_corpus([*map(tm.Document, texts)], language="en"), tokens(*texts)):
        found = tm.find_synonyms(corpus, encoder=make_model(tmp_path), for_="heart", among="horse")
        assert found.attrs["summary"]["encoder"].startswith(tmp_path.name)
        assert (
            found["score"].item() != tm.find_synonyms(corpus, encoder="none", for_="heart", among="horse")["score"][0]
        )
