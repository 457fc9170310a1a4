"""Hide some of a terminology's alternative labels, enrich it from a corpus, and count how many come back.

    python scripts/score_enrichment.py TERMINOLOGY CORPUS [--format lines] [--encoder none]

TERMINOLOGY is any file that `textmine enrich` reads, the folder of WordNet's database, or a CL-ontology-*.json.zst
file from the cellxgene-ontology-guide package. The alternative labels are dealt into two halves, and each half is
hidden in one run. docs/quality.md explains the figures.
"""

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow as pa

import textmine as tm
from textmine.formats.tables.cells import join_items
from textmine.formats.tables.results import write_table
from textmine.formats.terminologies.files import read_terminology
from textmine.options.export import EQUIVALENTS

Labels = dict[str, list[str]]  # by concept id, with the preferred one first
LEAST_COUNT = 2


def wordnet_labels(folder: Path) -> Labels:
    """Noun synsets, each with the words whose commonest sense it is."""

    def records(name: str) -> list[list[str]]:
        return [line.split() for line in (folder / name).read_text("utf-8").splitlines() if not line.startswith(" ")]

    first_sense = {fields[0]: fields[-int(fields[2])] for fields in records("index.noun")}
    labels = {}
    for offset, _, _, size, *rest in records("data.noun"):
        words = [word for word in rest[: 2 * int(size, 16) : 2] if first_sense[word.lower()] == offset]
        labels[offset] = [word.replace("_", " ") for word in words]
    return labels


def read_labels(path: Path) -> Labels:
    if path.is_dir():
        return wordnet_labels(path)
    if path.suffix == ".zst":
        classes = json.loads(pa.input_stream(path, compression="zstd").read())
        return {key: [one["label"], *one.get("synonyms", [])] for key, one in classes.items() if not one["deprecated"]}
    concepts = read_terminology(path).concepts
    return {concept.id: [label.text for label in concept.labels_in("en")] for concept in concepts}


def plain(text: str) -> str:
    """Case and a plural make no new label. This is kept apart from textmine's own matching on purpose."""
    return " ".join(re.sub(r"(?<=\w\w)(?<!s)s$", "", re.sub("ies$", "y", word)) for word in text.lower().split())


def count_labels(corpus: tm.Corpus, labels: Labels) -> Counter[str]:
    wanted = {plain(label) for group in labels.values() for label in group}
    forms = corpus.to_frame()["form"]
    words = forms.map({form: plain(form) for form in forms.unique()}).tolist()
    phrases = (" ".join(words[start : start + size]) for size in range(1, 7) for start in range(len(words) - size + 1))
    return Counter(phrase for phrase in phrases if phrase in wanted)


def run_half(corpus: tm.Corpus, labels: Labels, hidden: set[tuple[str, str]], encoder: str) -> pd.DataFrame:
    rows = [
        (key, preferred, join_items([label for label in others if (key, plain(label)) not in hidden]))
        for key, (preferred, *others) in labels.items()
    ]
    with TemporaryDirectory() as folder:
        write_table(
            pd.DataFrame(rows, columns=["id", "term", "synonyms"]).assign(pos="noun"), Path(folder, "glossary.csv")
        )
        found = tm.enrich_terminology(corpus, Path(folder, "glossary.csv"), encoder=encoder)
    found = found[(found["concept"] != "") & (found["candidate"] != "")]
    pairs = list(zip(found["concept_id"], map(plain, found["candidate"]), strict=True))
    return found.assign(pair=pairs, is_hidden=[pair in hidden for pair in pairs])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("terminology", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--format")
    parser.add_argument("--encoder", default="auto")
    parser.add_argument("--concepts", type=int, help="Keep this many of the concepts that the corpus uses, at random.")
    parser.add_argument("--proposals", type=Path, help="Also write every proposal here.")
    arguments = parser.parse_args()

    corpus = tm.load_corpus(arguments.corpus, format=arguments.format)
    labels = {key: group for key, group in read_labels(arguments.terminology).items() if group}
    counts = count_labels(corpus, labels)
    chance = random.Random(0)
    if arguments.concepts:
        used = sorted(key for key, group in labels.items() if counts[plain(group[0])] >= 5 and len(group) > 1)
        labels = {key: labels[key] for key in chance.sample(used, min(len(used), arguments.concepts))}
    halves: defaultdict[int, set[tuple[str, str]]] = defaultdict(set)
    for key, (preferred, *others) in labels.items():
        for label in sorted(set(map(plain, others)) - {plain(preferred)}):
            halves[chance.randrange(2)].add((key, label))
    found = pd.concat(run_half(corpus, labels, halves[half], arguments.encoder) for half in range(2))
    if arguments.proposals:
        write_table(found.drop(columns="pair"), arguments.proposals)

    findable = {pair for half in halves.values() for pair in half if counts[pair[1]] >= LEAST_COUNT}
    same = found[found["relation"].isin(EQUIVALENTS)]
    print(
        f"{len(labels):,} concepts; {sum(map(len, halves.values())):,} labels hidden; {len(findable):,} in the corpus"
    )
    for name, rows in {
        "under any relation": found,
        "as a synonym, variant or abbreviation": same,
        "the same, with a score of 0.5 or more": same[same["score"] >= 0.5],
    }.items():
        back = len(findable & set(rows["pair"][rows["is_hidden"]]))
        print(f"{name}: {back} back ({back / max(len(findable), 1):.0%}), among {len(rows) // 2:,} proposals a run")


if __name__ == "__main__":
    main()
