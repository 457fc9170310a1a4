import numpy as np
import pyarrow as pa

import textmine as tm
from textmine.corpus.cache import cached
from textmine.corpus.selection import Selection
from textmine.options.corpus import SelectionOptions


def test_an_entry_serves_only_its_own_text_and_options(tmp_path):
    index, calls = tmp_path / "index", []
    arrays = {"numbers": np.eye(2), "words": pa.array(["a"]), "table": pa.table({"x": [1]})}

    def is_computed(key="k", **options):
        calls.clear()
        found = cached(
            Selection(tm.load_corpus(index), SelectionOptions(**options)), key, lambda: calls.append(1) or arrays
        )
        assert (found["numbers"].tolist(), found["words"], found["table"]) == (
            [[1, 0], [0, 1]],
            *[*arrays.values()][1:],
        )
        return bool(calls)

    tm.index_corpus([tm.Document("a b", kind="tokens")], index)
    assert [is_computed(), is_computed(workers=1), is_computed("other"), is_computed(form="text")] == [1, 0, 1, 1]
    for words in ("a", "b"):
        (tmp_path / "stop.txt").write_text(words)
        assert is_computed(stopwords=tmp_path / "stop.txt")
    for path in (index / "cache").iterdir():
        path.write_bytes(path.read_bytes().replace(np.float64(1).tobytes(), np.float64(2).tobytes()))
    assert [is_computed(), is_computed()] == [1, 0]
    tm.index_corpus([tm.Document("c", "new", kind="tokens")], index, append=True)
    assert not any((index / "cache").iterdir()) and is_computed()
