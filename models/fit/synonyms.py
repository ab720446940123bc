"""Fits models/weights/synonyms.toml to the lexical resources that some builds were given. Half the pairs are held out.

Usage: synonyms.py BUILD ...

Make each build with --input wordnet=PATH --set synonyms.keep_evidence=true --set synonyms.min_score=0.
"""

import sys
import zlib
from collections import defaultdict
from pathlib import Path

import duckdb
import numpy as np
from logistic import Floats, fit, read_evidence, rewrite

WEIGHTS = Path(__file__).parent.parent / "weights" / "synonyms.toml"
PENALTY = 3.0
# Each build weighs as much as this many pairs.
PAIRS = 3000


def examples(build: Path) -> tuple[list[str], Floats, Floats]:
    """The features' names, and the values and the verdict of each pair of words that the resource has both of."""
    synsets: dict[str, set[str]] = defaultdict(set)
    for word, synset in duckdb.read_parquet(f"{build}/wordnet_senses/*.parquet").select("word, synset").fetchall():
        synsets[word].add(synset)
    pairs, names, values = read_evidence(build / "synonym_evidence", "word, synonym, pos")
    judged = [
        row
        for row, (word, other, _) in enumerate(pairs)
        if word in synsets and other in synsets and zlib.crc32(f"{word} {other}".encode()) % 2 == 0
    ]
    verdicts = [bool(synsets[pairs[row][0]] & synsets[pairs[row][1]]) for row in judged]
    return names, values[judged], np.array(verdicts, float)


def main() -> None:
    sets = [examples(Path(build)) for build in sys.argv[1:]]
    tries = np.concatenate([np.full(len(right), PAIRS / len(right)) for _, _, right in sets])
    right = tries * np.concatenate([right for _, _, right in sets])
    weights = fit(np.vstack([values for _, values, _ in sets]), right, tries, PENALTY)
    rewrite(WEIGHTS, zip(sets[0][0], weights, strict=True))


if __name__ == "__main__":
    main()
