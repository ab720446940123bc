"""Logistic regression over a table of evidence, and the files of weights that it gives."""

from collections.abc import Iterable
from pathlib import Path

import duckdb
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
# Features that vary less than this are not scaled up, so that a rare one is held near 0.
LEAST_SPREAD = 0.3


def read_evidence(table: Path, key: str) -> tuple[list[tuple[str, ...]], list[str], Floats]:
    """The items, by the columns in `key`; the features' names; and a row of values for each item."""
    rows = duckdb.read_parquet(f"{table}/*.parquet")
    names = [name for (name,) in rows.select("feature").distinct().order("feature").fetchall()]
    found = rows.aggregate(f"{key}, list(value ORDER BY feature)", key).order(key).fetchall()
    return [row[:-1] for row in found], names, np.array([row[-1] for row in found])


def fit(values: Floats, right: Floats, tries: Floats, penalty: float) -> Floats:
    """By Newton's method. A row stands for `tries` items, of which `right` are."""
    spread = np.maximum(values.std(axis=0), LEAST_SPREAD)
    scaled, weights = values / spread, np.zeros(values.shape[1])
    for _ in range(15):
        chance = 1 / (1 + np.exp(-scaled @ weights))
        curvature = (scaled.T * (tries * chance * (1 - chance))) @ scaled + penalty * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, scaled.T @ (tries * chance - right) + penalty * weights)
    fitted: Floats = weights / spread
    return fitted


def rewrite(path: Path, weights: Iterable[tuple[str, float]], section: str = "") -> None:
    """Puts new numbers in a file of weights, and keeps its comments and its order."""
    new, lines, current = dict(weights), [], ""
    for line in path.read_text().splitlines():
        name = line.partition(" = ")[0]
        current = line.strip("[]") if line.startswith("[") else current
        lines.append(f"{name} = {new[name]:.2f}" if current == section and name in new else line)
    path.write_text("\n".join(lines) + "\n")
