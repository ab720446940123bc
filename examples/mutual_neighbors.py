"""Writes the pairs of words that are among each other's nearest neighbours. Needs DuckDB."""

import sys

import duckdb

QUERY = """
SELECT one.word, one.pos, one.neighbor, greatest(one.rank, other.rank) AS rank
FROM near AS one JOIN near AS other
  ON (one.word, one.pos, one.neighbor, one.neighbor_pos) = (other.neighbor, other.neighbor_pos, other.word, other.pos)
ORDER BY ALL
"""


def main(thesaurus: str, result: str, nearest: int) -> None:
    near = duckdb.read_parquet(f"{thesaurus}/*.parquet").filter(f"rank <= {nearest}")
    pairs = near.query("near", QUERY)
    assert pairs is not None, "a SELECT has a result"
    pairs.write_parquet(result)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
