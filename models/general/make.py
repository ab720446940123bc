"""Prints a list of general frequencies from a `lexicon` build of general text.

Usage: make.py BUILD
"""

import math
import sys
from collections import defaultdict

import duckdb

LEAST_PER_MILLION = 0.3
STEPS_PER_DOUBLING = 3
WORDS_PER_LINE = 500

PARTS = r"""
SELECT part, sum(count)
FROM (SELECT unnest(regexp_extract_all(word, '[\pL\pN]+')) AS part, count FROM read_parquet(?))
GROUP BY part ORDER BY part
"""


def main() -> None:
    counts = duckdb.execute(PARTS, [f"{sys.argv[1]}/words/*.parquet"]).fetchall()
    least = LEAST_PER_MILLION * sum(count for _, count in counts) / 1e6
    bands: dict[int, list[str]] = defaultdict(list)
    for word, count in counts:
        if count >= least and word.isalpha():
            step = round(STEPS_PER_DOUBLING * math.log2(count))
            bands[round(2 ** (step / STEPS_PER_DOUBLING))].append(word)
    for count, words in sorted(bands.items(), reverse=True):
        for start in range(0, len(words), WORDS_PER_LINE):
            print(count, " ".join(words[start : start + WORDS_PER_LINE]), sep="\t")


if __name__ == "__main__":
    main()
