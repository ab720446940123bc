#!/usr/bin/env python3
"""Fit models/weights/confidence.toml on the ambiguous nouns and verbs of SemCor and TWSI. A third of the words are left out."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import gold
import logistic
import numpy as np
from network import read_rows
from senses import LETTERS, labelled_uses

WEIGHTS = Path(__file__).parent.parent / "weights/confidence.toml"
# As in src/uses/confidence.rs.
LEAST_DOUBT = 0.003
# A labelled sense needs so many uses, and a word with HALF_WORD of them counts half.
LEAST_USES, HALF_WORD = 4, 30
# TWSI's senses are those that readers tell apart.
TWSI_WEIGHT = 2
PENALTY = 0.001
# The fit gives a word's rare meanings as much weight as its common one, and the labels are finer than a reader's. This
# line takes its log-odds to those at which the mean confidence is the share of right answers.
SLOPE, INTERCEPT = 2.0, 0.6


@dataclass
class Answer:
    label: str
    sense: str
    margin: float
    weight: float


def read_answers(args: argparse.Namespace) -> Iterator[list[Answer]]:
    """Those of each word that has several labels and several induced senses."""
    uses, words = list(labelled_uses(args, gold.WordNet(args.wordnet))), defaultdict(list)
    for place, answer in gold.answers(args.sensemill, args.build, [use[:3] for use in uses]):
        source, (letter, label) = uses[place][3:]
        total = sum(it["confidence"] for it in [answer, *answer["alternatives"]])
        if LETTERS.get(answer["pos"]) == letter and letter in "nv" and answer["alternatives"] and total:
            posterior = answer["confidence"] / total
            margin = np.log((posterior + LEAST_DOUBT) / (1 + LEAST_DOUBT - posterior))
            weight = TWSI_WEIGHT if source == "twsi" else 1
            words[answer["word"], letter, source].append(Answer(label, answer["sense"], margin, weight))
    for (word, *_), answers in words.items():
        labels = {label for label, count in Counter(it.label for it in answers).items() if count >= LEAST_USES}
        if len(labels) > 1 and not gold.is_held_out(word):
            yield [it for it in answers if it.label in labels]


def judged(answers: list[Answer]) -> Iterator[tuple[Answer, bool, float]]:
    """Each with whether it is right, and its weight. One half of them tells which label a sense stands for in the other."""
    sizes, trust = Counter(it.label for it in answers), len(answers) / (len(answers) + HALF_WORD)
    for voters, others in (answers[::2], answers[1::2]), (answers[1::2], answers[::2]):
        votes = defaultdict[str, dict[str, float]](lambda: dict.fromkeys(sizes, 0.0))
        for it in voters:
            votes[it.sense][it.label] += sizes[it.label] ** -0.5
        meant = {sense: max(own, key=own.__getitem__) for sense, own in votes.items()}
        for it in others:
            yield it, meant.get(it.sense) == it.label, trust * it.weight / sizes[it.label] / len(sizes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a lexicon of much English text")
    parser.add_argument("--semcor", type=Path, required=True, help="SemCor 3.0, as a tar file")
    parser.add_argument("--twsi", type=Path, required=True, help="TWSI 2.0's sense-balanced contexts, gzipped")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--sensemill", default="sensemill")
    args = parser.parse_args()
    uses = [use for answers in read_answers(args) for use in judged(answers)]
    rows = read_rows(args.sensemill, "confidence", {it.sense.rsplit("#", 2)[0] for it, *_ in uses}, {"lexicon": args.build})
    of_sense = dict(zip(rows.senses, rows.figures))
    uses = [use for use in uses if use[0].sense in of_sense]
    values = np.array([[1, it.margin, *of_sense[it.sense]] for it, *_ in uses])
    is_right, tries = np.array([use[1:] for use in uses], float).T
    weights = SLOPE * logistic.fit(values, is_right * tries, tries, PENALTY)
    weights[0] += INTERCEPT
    logistic.rewrite(WEIGHTS, zip(["bias", "margin", *rows.names], weights))


if __name__ == "__main__":
    main()
