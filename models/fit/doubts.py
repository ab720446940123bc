#!/usr/bin/env python3
"""Fit models/weights/hypernym_doubts.toml: which of the pairs that hypernyms.toml would show a reader would not grant."""

import argparse
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import gold
import logistic
import numpy as np
from network import Floats, Network, read_rows

HEADER = """# Written by models/fit/doubts.py. Its one unit takes log-odds from a hypernym that readers would often not grant, and
# never adds any. src/taxonomy/denoising/grounds.rs says what the figures are.

"""
ROUNDS = Path(__file__).parent.parent / "weights/hypernyms.toml"
# Pairs with lower log-odds are never shown, and their labels would only repeat that.
LEAST_ODDS = -1.0
PENALTY = 100.0
# A pair loses STRICTNESS times the log-odds by which its chance with a reader falls short of the bar. The bar is lower
# for each doubling of the corpus, whose pairs are then better confirmed by other means.
BAR, PER_DOUBLING, STRICTNESS = 2.6, 0.27, 2.0


@dataclass
class Labelled:
    """The labelled pairs of one field, each in the sense in which it scores best."""

    field: str
    names: list[str]
    figures: Floats
    odds: Floats
    is_right: Floats
    is_held_out: Floats


def read_labels(lists: dict[str, str]) -> Iterator[tuple[tuple[str, str], bool]]:
    for verdict, entries in lists.items():
        for hypernym, hyponyms in (entry.split(":") for entry in entries.split(";")[:-1]):
            yield from (((hyponym.strip(), hypernym.strip()), verdict == "right") for hyponym in hyponyms.split(","))


def read_field(sensemill: str, field: str, build: Path, labels: dict[tuple[str, str], bool]) -> Labelled:
    weights = ROUNDS.read_text()
    words = {word for pair in labels for word in pair}
    rows = read_rows(sensemill, "hypernyms", words, {"lexicon": build}, weights[: weights.rindex("[[rounds]]")])
    odds = Network.of_toml(tomllib.loads(weights)["rounds"][-1], rows.names).log_odds(rows.figures)
    best = {(rows.words[at], rows.claims[at]): at for at in np.argsort(odds) if odds[at] >= LEAST_ODDS}
    pairs = sorted(best.keys() & labels.keys())
    places = [best[pair] for pair in pairs]
    is_right, is_held_out = np.array([(labels[pair], gold.is_held_out(pair[0])) for pair in pairs], np.float32).T
    return Labelled(field, rows.names, rows.figures[places], odds[places], is_right, is_held_out)


def fit(fields: list[Labelled]) -> Network:
    """A linear model, since one that is more supple learns the fields' own errors. Small fields weigh more a pair."""
    names, figures = fields[0].names, np.concatenate([field.figures for field in fields])
    # The sizes of so few corpora would only tell them apart.
    is_used, mean = np.array([not name.startswith("corpus.") for name in names]), figures.mean(0)
    tries = np.concatenate([(1 - field.is_held_out) * (1000 / len(field.odds)) ** 0.5 for field in fields])
    values = np.column_stack([(figures - mean) * is_used, np.full(len(figures), 10.0)])
    right = tries * np.concatenate([field.is_right for field in fields])
    *slopes, constant = logistic.fit(values, right.astype(float), tries.astype(float), PENALTY)
    inputs = -np.array(slopes, np.float32)
    offset = BAR - 10 * constant - mean @ inputs
    inputs[names.index("corpus.size")] = -PER_DOUBLING
    return Network(inputs[:, None], np.array([offset], np.float32), np.array([-STRICTNESS], np.float32), 0)


def report(network: Network, field: Labelled, least: float) -> None:
    doubted = field.odds + network.log_odds(field.figures)
    before, after = (field.is_right[(odds >= least) & (field.is_held_out > 0)] for odds in (field.odds, doubted))
    counts = f"{(1 - before).sum():.0f} of {len(before)} are wrong, and then {(1 - after).sum():.0f} of {len(after)}"
    print(f"{field.field}: of the shown pairs of words that were not fitted on, {counts}", file=sys.stderr)


def read_fields(sensemill: str, general: Path, folder: Path) -> Iterator[Labelled]:
    for build, lists in gold.labelled("shown_pairs.toml", folder):
        yield read_field(sensemill, build.name, general if build.name == "general" else build, dict(read_labels(lists)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("general", type=Path, help="a lexicon of much English text")
    parser.add_argument("--fields", type=Path, required=True, help="a folder with a build of each field of shown_pairs.toml")
    parser.add_argument("--min-shown", type=float, default=0.35, help="for the report")
    parser.add_argument("--sensemill", default="sensemill")
    args = parser.parse_args()
    fields = list(read_fields(args.sensemill, args.general, args.fields))
    network = fit(fields)
    for field in fields:
        report(network, field, np.log(args.min_shown / (1 - args.min_shown)))
    print(HEADER + network.as_toml(fields[0].names), end="")


if __name__ == "__main__":
    main()
