"""Time textmine beside its peers, check that the results agree, and print ratios and peak memory.

Install the peers first: pip install --group benchmark. Run nothing else meanwhile.
"""

import argparse
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Case, Data, measure, time_side


def all_cases() -> list[Case]:
    files = sorted((Path(__file__).parent / "benchmarks").glob("*_cases.py"))
    return [case for file in files for case in import_module(f"benchmarks.{file.stem}").CASES]


def compare(case: Case, scratch: Path) -> bool:
    """Print a row for each peer. Returns whether the results agree."""
    arguments = [sys.executable, *sys.argv, "--scratch", str(scratch), "--side", case.name]
    seconds, peak, result = measure([*arguments, "0"], scratch)
    all_agree = True
    for number, peer in enumerate(case.peers, 1):
        try:
            peer_seconds, peer_peak, peer_result = measure([*arguments, str(number)], scratch)
        except subprocess.CalledProcessError:
            print(f"| {case.name} | {seconds:.3g} s, {peak:,.0f} MB | {peer.name}: failed to run | | |", flush=True)
            all_agree = False
            continue
        agrees = case.agree is None or case.agree(result, peer_result)
        verdict = "not compared" if case.agree is None else "agree" if agrees else "DIFFER"
        ratio = peer_seconds / seconds
        print(
            f"| {case.name} | {seconds:.3g} s, {peak:,.0f} MB | {peer.name}: {peer_seconds:.3g} s, {peer_peak:,.0f} MB "
            f"| {ratio:.1f}× | {verdict} |",
            flush=True,
        )
        all_agree &= agrees
    return all_agree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reuters", type=Path, help="Reuters-21578 as JSON Lines, with the key text")
    parser.add_argument("--fimi", type=Path, help="folder with retail.dat and chess.dat")
    parser.add_argument("--acter", type=Path, help="folder with ACTER's corp and equi domains")
    parser.add_argument("--jate", type=Path, help="a Python that has jate installed")
    parser.add_argument("--model", default="en_core_web_sm", help="the spaCy pipeline for peers that need one")
    parser.add_argument("--only", default="", help="run the cases whose names hold this text")
    parser.add_argument("--scratch", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--side", nargs=2, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.side:
        case = next(case for case in all_cases() if case.name == given.side[0])
        data = Data(given.reuters, given.fimi, given.acter, given.jate, given.model, given.scratch)
        time_side([case.ours, *case.peers][int(given.side[1])], data)
        return
    chosen = [case for case in all_cases() if given.only.lower() in case.name.lower()]
    print("| Job | textmine | Peer | Ratio | Results |\n---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        runnable = [case for case in chosen if all(getattr(given, need) for need in case.needs)]
        verdicts = [compare(case, Path(scratch)) for case in runnable]
    for case in chosen:
        if case not in runnable:
            lacking = " and ".join(f"--{need}" for need in case.needs if not getattr(given, need))
            print(f"Not run, for lack of {lacking}: {case.name}")
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
