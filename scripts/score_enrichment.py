"""Give enrichment a glossary that knows one name of each concept, and count the other names that it brings back.

    python scripts/score_enrichment.py craft.jsonl --ranker without-craft.npz

The gold lies beside the corpus, as concept_names.py describes. docs/quality.md explains the figures.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from concept_names import LEAST_MENTIONS, ConceptNames, are_one_word, plain

import textmine as tm
from textmine.options.export import EQUIVALENTS

FIRST_ROWS = 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--ranker", type=Path, help="A synonym model that was fitted without this set.")
    parser.add_argument("--encoder", default="auto")
    given = parser.parse_args()

    gold = ConceptNames(given.corpus)
    names = gold.table[gold.table["mentions"] >= LEAST_MENTIONS].sort_values("mentions", kind="stable")
    known = names.drop_duplicates("concept", keep="last")
    pairs = known.merge(names, on="concept")
    hidden = {pair for pair in zip(pairs["plain_x"], pairs["plain_y"], strict=True) if not are_one_word(*pair)}
    with TemporaryDirectory() as folder:
        known[["concept", "name"]].to_csv(glossary := Path(folder, "glossary.csv"), header=["id", "term"], index=False)
        found = tm.enrich_terminology(given.corpus, glossary, ranker=given.ranker, encoder=given.encoder)

    labels = found[found["relation"].isin(EQUIVALENTS)]
    proposed = list(zip(labels["concept"], labels["candidate"], strict=True))
    back = hidden & {(plain(concept), plain(candidate)) for concept, candidate in proposed}
    first = gold.finds(proposed[: (labels.index < FIRST_ROWS).sum()])
    print(f"{len(known):,} concepts, {len(hidden):,} hidden names, {len(labels):,} labels proposed")
    print(
        f"recall {len(back) / len(hidden):.3f}, right among the first {FIRST_ROWS} rows {len(first) / FIRST_ROWS:.3f}"
    )


if __name__ == "__main__":
    main()
