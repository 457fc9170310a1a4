"""Hide the leaves of the Cell Ontology that a corpus uses, and count how often enrichment proposes their parent.

    python scripts/score_parents.py CL-ontology-v2025-07-30.json.zst genia.txt --format lines

The ontology is a file of the cellxgene-ontology-guide package. A hit is one of the leaf's direct parents. The peer,
the concept of the nearest label by the encoder, is given each leaf's name. So textmine is scored twice: given the name
too, and by what `enrich` lists, which must first find the name in the corpus.
"""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
from concept_names import plain

import textmine as tm
from textmine.corpus.selection import Selection
from textmine.encoder.model import load_encoder
from textmine.formats.tables.cells import join_items
from textmine.formats.terminologies.files import read_terminology
from textmine.options.terminology import EnrichOptions
from textmine.search.queries import count_matches, resolve
from textmine.terminology.equivalents import judge_labels
from textmine.terminology.hierarchy import Hierarchy
from textmine.terminology.labels import Labels

LONGEST_NAME = 4  # in words, as a corpus might have it
LEAST_COUNT, SHORTEST_NAME = 2, 7  # shorter names are mostly letters with another meaning in the corpus


def read_ontology(path: Path) -> pd.DataFrame:
    classes = json.loads(pa.input_stream(path, compression="zstd").read())
    rows = [
        (key, [one["label"], *one.get("synonyms", [])], [up for up, steps in one["ancestors"].items() if steps == 1])
        for key, one in classes.items()
        if not one["deprecated"]
    ]
    return pd.DataFrame(rows, columns=["id", "names", "parents"])


def parents_of(texts: list[str], labels: Labels, options: EnrichOptions) -> list[str | None]:
    judged = judge_labels(labels, labels.table, texts, load_encoder("auto", "en"), options)
    names, label_names = (np.array([judged.asked[text][0] for text in side]) for side in (texts, labels.table["text"]))
    parents = Hierarchy(labels).place(texts, judged.vectors, names, label_names)
    return [labels.concepts[found[0].place].id if found else None for found in parents]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ontology", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--format")
    parser.add_argument("--unused", action="store_true", help="Hide a third of the leaves that it does not use.")
    given = parser.parse_args()

    corpus, concepts = tm.load_corpus(given.corpus, format=given.format), read_ontology(given.ontology)
    leaves = concepts[~concepts["id"].isin(concepts["parents"].explode())].explode("names")
    leaves = leaves[leaves["names"].str.len() >= SHORTEST_NAME]
    selection = Selection(corpus, EnrichOptions(terminology=given.ontology))
    phrases = resolve(selection, leaves["names"])
    leaves["count"] = count_matches(selection, [phrases[name] for name in leaves["names"]])
    hidden = (
        leaves[leaves["count"] >= LEAST_COUNT].sort_values("count", kind="stable").drop_duplicates("id", keep="last")
    )
    if given.unused:
        short = leaves[~leaves["id"].isin(hidden["id"]) & (leaves["names"].str.count(" ") < LONGEST_NAME)]
        hidden = short.drop_duplicates("id")[::3]
    rest = concepts[~concepts["id"].isin(hidden["id"])]
    with TemporaryDirectory() as folder:
        columns = {
            "term": rest["names"].str[0],
            "synonyms": rest["names"].str[1:].map(join_items),
            "broader": rest["parents"].map(join_items),
        }
        rest[["id"]].assign(**columns).to_csv(glossary := Path(folder, "glossary.csv"), index=False)
        options = EnrichOptions(terminology=glossary, per_concept=100, relations=("narrower",))
        rows = tm.enrich_terminology(corpus, glossary, per_concept=100, relations="narrower").iloc[::-1]
        placed = parents_of(hidden["names"].tolist(), Labels(selection, read_terminology(glossary).concepts), options)
    proposed = dict(zip(rows["candidate"].map(plain), rows["concept_id"], strict=True))

    labels, encoder = rest.explode("names"), load_encoder("auto", "en")
    similarity = encoder.encode(hidden["names"].str.lower()) @ encoder.encode(labels["names"].str.lower()).T
    answers = {
        "textmine, given the name": placed,
        "textmine, as listed": [proposed.get(plain(name)) for name in hidden["names"]],
        "nearest label": labels["id"].to_numpy()[similarity.argmax(axis=1)].tolist(),
    }
    for name, found in answers.items():
        hits = sum(answer in parents for answer, parents in zip(found, hidden["parents"], strict=True))
        print(f"{name}: {hits} of {len(hidden)} hidden leaves get a direct parent; {found.count(None)} get none")


if __name__ == "__main__":
    main()
