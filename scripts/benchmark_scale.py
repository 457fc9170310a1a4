"""Time whole commands on corpora of several sizes, and print seconds and peak memory, worker processes included.

The corpora need the metadata desk and date, which make_synthetic_corpus.py writes.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import run_watched

from textmine.options.catalog import ANALYSES

# What the commands cannot do without. All else is the default.
REQUIRED = {
    "enrich": {"terminology": str(Path(__file__).resolve().parents[1] / "data" / "policy_glossary.csv")},
    "kwic": {"for": "market"},
    "compare": {"by": "desk"},
    "trends": {"by": "date"},
}


def timed(*arguments: object) -> str:
    start = time.perf_counter()
    peak = run_watched([sys.executable, "-m", "textmine", *map(str, arguments), "--quiet"])
    return f"{time.perf_counter() - start:.1f} s, {peak / 1024:.1f} GB"


def job_of_everything(source: Path, config: Path) -> Path:
    lines = [f"inputs = {json.dumps(str(source.resolve()))}", f'output = "{config.stem}-results"']
    for command in ANALYSES:
        lines += [f"[{command}]", *(f"{key} = {json.dumps(value)}" for key, value in REQUIRED.get(command, {}).items())]
    config.write_text("\n".join(lines), "utf-8")
    return config


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--raw", action="store_true", help="give each command the files, not their index; add a job")
    given = parser.parse_args()
    corpora = given.corpora
    print(f"| Command | {' | '.join(corpus.stem for corpus in corpora)} |\n|---|{'---|' * len(corpora)}")
    with tempfile.TemporaryDirectory() as folder:
        indexes = [Path(folder, str(number)) for number in range(len(corpora))]
        cells = (timed("index", corpus, "-o", index) for corpus, index in zip(corpora, indexes, strict=True))
        print(f"| `index` | {' | '.join(cells)} |", flush=True)
        for command in ANALYSES:
            flags = [f"--{key}={value}" for key, value in REQUIRED.get(command, {}).items()]
            sources = corpora if given.raw else indexes
            cells = (timed(command, source, *flags, "-o", Path(folder, "result.parquet")) for source in sources)
            print(f"| `{command}` | {' | '.join(cells)} |", flush=True)
        if given.raw:
            configs = (
                job_of_everything(one, index.with_suffix(".toml")) for one, index in zip(corpora, indexes, strict=True)
            )
            print(f"| `run`, all of these and a report | {' | '.join(timed('run', config) for config in configs)} |")


if __name__ == "__main__":
    main()
