import numpy as np
import pytest

import textmine as tm

FILLERS = [f"w{number}" for number in range(150)]


@pytest.fixture(scope="session")
def plant():
    """A corpus of random words. `extra(number, random)` gives a document's further lines and its metadata."""

    def make(extra, documents=240, seed=0, **options):
        random, made = np.random.default_rng(seed), []
        for number in range(documents):
            lines, metadata = extra(number, random)
            lines = [*(" ".join(random.choice(FILLERS, 8)) for _ in range(random.integers(1, 6))), *lines]
            made.append(tm.Document("\n".join(lines), f"d{number}", metadata, kind="tokens"))
        return tm.load_corpus(made, **options)

    return make
