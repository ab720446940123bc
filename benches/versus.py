"""Times sensemill beside its peers on tokenized text, in one run, and prints a Markdown table.

The thesaurus peer is called as `PEER TOKENS OUT.parquet --features KIND` and timed as a whole process, as sensemill is.
The senses peer is called as `PEER THESAURUS_FOLDER`, and the last line that it prints starts with its own seconds.
"""

import argparse
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path


def timed(command: list[str]) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True)
    return time.perf_counter() - start, done.stdout


def compare(args: argparse.Namespace, contexts: str, folder: Path) -> dict[str, tuple[float, float]]:
    """Each job's seconds for sensemill and for the peer."""
    run = [args.sensemill, "run", "jobimtext", "--out", str(folder / "build"), "--progress", "none"]
    run += ["--corpus", args.tokens, "--set", "sentences.tokenized=true", "--set", f"word_features.contexts={contexts}"]
    peer = [*shlex.split(args.thesaurus_peer), args.tokens, str(folder / "peer.parquet"), "--features", contexts]
    times = {f"tokens to thesaurus, `{contexts}`": (timed([*run, "thesaurus"])[0], timed(peer)[0])}
    if contexts == "neighbors" and args.senses_peer:
        ours = timed([*run, "senses"])[0]
        said = timed([*shlex.split(args.senses_peer), str(folder / "build" / "thesaurus")])[1]
        times["senses of that thesaurus"] = (ours, float(said.splitlines()[-1].split()[0]))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tokens", help="a sentence a line, with tokens separated by spaces")
    parser.add_argument("--sensemill", default="target/release/sensemill")
    parser.add_argument("--thesaurus-peer", required=True, metavar="COMMAND")
    parser.add_argument("--senses-peer", metavar="COMMAND")
    parser.add_argument("--repeats", type=int, default=3, help="the median of these is reported")
    args = parser.parse_args()
    runs: dict[str, list[tuple[float, float]]] = {}
    for contexts in ["neighbors", "trigram"] * args.repeats:
        with tempfile.TemporaryDirectory() as folder:
            for job, seconds in compare(args, contexts, Path(folder)).items():
                runs.setdefault(job, []).append(seconds)
    print("| job | sensemill | peer | ratio |\n|---|---|---|---|")
    for job, pairs in runs.items():
        ours, theirs = (statistics.median(side) for side in zip(*pairs, strict=True))
        print(f"| {job} | {ours:.1f} s | {theirs:.1f} s | {theirs / ours:.1f}x |")


if __name__ == "__main__":
    main()
