"""Gets the figures of a build's claims from sensemill, and fits a network of one hidden layer on them."""

import subprocess
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Places = NDArray[np.intp]
# From the log-odds of some rows, and those rows, to the loss's gradient.
Gradient = Callable[[Floats, Places], Floats]


@dataclass
class Rows:
    words: list[str]
    senses: list[str]
    claims: list[str]
    names: list[str]
    figures: Floats


def read_rows(sensemill: str, claims: str, judged: Iterable[str], inputs: dict[str, Path], weights: str = "") -> Rows:
    """Of the words in `judged`. A `wordnet` among the inputs takes the place of the build's own."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        stages = f'[stages.fitting_rows]\nclaims = "{claims}"\n'
        stages = ("[stages.wordnet_synsets]\n" if "wordnet" in inputs else "") + stages
        (folder / "pipeline.toml").write_text(f'description = "Rows to fit on"\n{stages}')
        (folder / "judged.tsv").write_text(
            "term\n" + "".join(f"{word}\n" for word in judged if not set(word) & set('",;\t'))
        )
        (folder / "weights.toml").write_text(weights or "# None.\n")
        given = {"judged": folder / "judged.tsv", "weights": folder / "weights.toml", **inputs}
        options = [f"--input={name}={path}" for name, path in given.items()]
        command = [sensemill, "run", str(folder / "pipeline.toml"), "--out", str(folder / "out"), *options]
        subprocess.run(command, check=True, capture_output=True)
        table = pq.read_table(folder / "out/fitting_rows", read_dictionary=["names"])
    names = table["names"][0].as_py().split()
    figures = np.frombuffer(b"".join(table["figures"].to_pylist()), np.float32).reshape(-1, len(names))
    return Rows(table["word"].to_pylist(), table["sense"].to_pylist(), table["claim"].to_pylist(), names, figures)


def logistic(odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(odds, -40, 40))), np.float32)


@dataclass
class Network:
    inputs: Floats
    offsets: Floats
    outputs: Floats
    bias: float

    @staticmethod
    def of_toml(table: dict[str, Any], names: list[str]) -> "Network":
        inputs = [table["inputs"].get(name, [0] * len(table["offsets"])) for name in names]
        arrays = [np.array(it, np.float32) for it in (inputs, table["offsets"], table["outputs"])]
        return Network(arrays[0], arrays[1], arrays[2], table["bias"])

    def log_odds(self, figures: Floats) -> Floats:
        return np.asarray(np.maximum(figures @ self.inputs + self.offsets, 0) @ self.outputs + self.bias, np.float32)

    def as_toml(self, names: list[str], table: str = "") -> str:
        def numbers(values: Floats) -> str:
            return "[" + ", ".join(f"{value:.4f}" for value in values) + "]"

        head = f"bias = {self.bias:.4f}\noffsets = {numbers(self.offsets)}\noutputs = {numbers(self.outputs)}\n"
        used = [f'"{name}" = {numbers(weights)}\n' for name, weights in zip(names, self.inputs) if weights.any()]
        return f"{head}\n[{table}inputs]\n" + "".join(used)


def mean_of(networks: list[Network]) -> Network:
    """One whose log-odds are the mean of theirs. It depends less on where a fit started."""
    inputs, offsets, outputs = (np.concatenate(it, -1) for it in zip(*((n.inputs, n.offsets, n.outputs) for n in networks)))
    return Network(inputs, offsets, outputs / len(networks), sum(it.bias for it in networks) / len(networks))


def fit(
    figures: Floats, batches: list[Places], gradient: Gradient, units: int, decay: float, steps: int, seed: int = 0
) -> Network:
    """By Adam, on standardised figures, whose scales then go into the weights. One that never varies gets none."""
    rng = np.random.default_rng(seed)
    mean, spread = figures.mean(0, dtype=np.float64).astype(np.float32), figures[:: 1 + len(figures) // 10**5].std(0)
    scale = np.where(spread > 1e-4, 1 / np.maximum(spread, 0.1), 0).astype(np.float32)
    first = rng.normal(0, 0.5 / len(mean) ** 0.5, (len(mean), units))
    weights = [np.asarray(it, np.float32) for it in (first, np.zeros(units), rng.normal(0, 0.2, units), np.zeros(1))]
    inputs, offsets, outputs, bias = weights
    means, squares = ([np.zeros_like(it) for it in weights] for _ in range(2))
    for step in range(1, steps + 1):
        batch = batches[step % len(batches)]
        x = (figures[batch] - mean) * scale
        hidden = np.maximum(x @ inputs + offsets, 0)
        error = gradient(hidden @ outputs + bias, batch)
        back = np.outer(error, outputs) * (hidden > 0)
        slopes = [x.T @ back + decay * inputs, back.sum(0), hidden.T @ error + decay * outputs, error.sum(keepdims=True)]
        rate = 0.01 * min(step / 100, 1 - step / steps)
        for weight, slope, moving, square in zip(weights, slopes, means, squares):
            moving += 0.1 * (slope - moving)
            square += 0.01 * (slope * slope - square)
            weight -= rate * moving / (np.sqrt(square) + 1e-7)
            weight[np.abs(weight) < 1e-12] = 0
    scaled = inputs * scale[:, None]
    return Network(scaled, offsets - mean @ scaled, outputs, float(bias[0]))


def fit_chances(
    figures: Floats, truths: Floats, weights: Floats, units: int, decay: float, steps: int, seed: int = 0
) -> Network:
    """For claims that are each right or wrong alone. Rows are drawn by their weights."""
    drawn = np.random.default_rng(seed).choice(len(truths), (steps, 512), p=weights.astype(float) / weights.sum(dtype=float))
    return fit(figures, list(drawn), lambda odds, rows: (logistic(odds) - truths[rows]) / len(rows), units, decay, steps, seed)
