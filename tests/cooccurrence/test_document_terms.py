from collections import Counter

import textmine as tm
from textmine.cooccurrence.document_terms import document_term_matrix


def test_rows_agree_with_counting_each_document():
    texts = ["b a a\nc", "a", "d d\nb", "a"]
    documents = [tm.Document(text, f"d{n}", {"n": n}, "tokens") for n, text in enumerate(texts)]
    corpus = tm.load_corpus(documents, shard_size=6)
    matrix, words, rows = document_term_matrix(corpus)
    assert matrix.toarray().tolist() == [[Counter(text.split())[word] for word in "abcd"] for text in texts]
    assert (words, rows.n.tolist(), matrix.indices.dtype) == (list("abcd"), list("0123"), "int32")
    matrix, words, rows = document_term_matrix(corpus, where="n>=2", words=["d", "new", "a"])
    assert (matrix.toarray().tolist(), rows.document.tolist()) == ([[2, 0, 0], [0, 0, 1]], ["d2", "d3"])
    assert document_term_matrix(corpus, max_words=1).words == ["a"]


def test_a_copied_document_keeps_its_row():
    corpus = tm.load_corpus(2 * [tm.Document("The old dam above the town gave way at night after days of rain.")])
    assert document_term_matrix(corpus, words=["dam"]).matrix.sum() == 2
    assert document_term_matrix(corpus, words=["dam"], boilerplate="once").matrix.toarray().tolist() == [[1], [0]]
