#!/usr/bin/env python3
"""Fit models/weights/senses.toml on the uses that SemCor and TWSI have labelled, and on WordNet's words of one synset.

A third of the words are left out.
"""

import argparse
import gzip
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import gold
import numpy as np
import pyarrow.parquet as pq
from network import Floats, Network, Rows, fit_chances, read_rows

HEADER = """# Written by models/fit/senses.py. `same` gives the log-odds that two groups of an ambiguous word's uses are one sense, and
# `ambiguous` those that a word has several. src/uses/groups.rs and src/uses/grounding.rs say what the figures are.
"""
# Before anything is fitted, groups are joined by their mean likeness.
FIRST_SAME = "\n[same]\nbias = -10\noffsets = [9]\noutputs = [1]\ninputs = { of_centres = [1] }\n"
ALL_AMBIGUOUS = "\n[ambiguous]\nbias = 99\noffsets = []\noutputs = []\ninputs = {}\n"
JOINING_NOTHING = "join_above=1 min_ambiguity=0 max_senses=200 max_shared_members=10 max_kinship=1 min_size=1 members=1"
ROUNDS, STEPS = 2, 4000
LETTERS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
# WordNet's files do not sort adjectives and adverbs by meaning, so two of their synsets count as this much the same.
SAME_MODIFIER = 0.4
# TWSI has few uses, but its senses are those that readers tell apart.
TWSI_WEIGHT = 8
# A word is clearly ambiguous if two of its uses agree less often.
AGREEMENT = 0.7
# The labelled uses with which a group, and a word, count half.
HALF_GROUP, HALF_WORD = 3, 10
# A noun of one synset is taken from so many uses on. Of the rarer words of one synset, one in so many is.
FREQUENT, RARE_STEP = 300, 8

Word = tuple[str, str]
# A sentence, a word's span in it, the set that labelled it, and its class and sense there.
Use = tuple[str, int, int, str, tuple[str, str]]


@dataclass
class Labels:
    """One set's uses of one word."""

    centres: dict[str, int]
    # For each centre and each sense, the uses that fall into it.
    counts: Floats
    # For each two senses, how far they are the same.
    same: Floats
    weight: float

    def of(self, centres: str) -> Floats:
        return np.asarray(self.counts[[self.centres[it] for it in centres.split() if it in self.centres]].sum(0))

    def balanced(self, counts: Floats) -> Floats:
        """A word's commonest sense would drown the others."""
        return np.asarray(counts / np.sqrt((self.same == 1) @ self.counts.sum(0)), np.float32)

    def agreement(self, one: Floats, other: Floats) -> float:
        return float(one @ self.same @ other / one.sum() / other.sum())


def labelled_uses(args: argparse.Namespace, wordnet: gold.WordNet) -> Iterator[Use]:
    files = {synset: key.split("%")[1].split(":")[1] for key, synset in wordnet.by_key.items()}
    for text, uses in gold.sentences(args.semcor, wordnet, "a-r"):
        for start, end, synset in ((start, end, min(synsets)) for start, end, synsets in uses):
            yield text, start, end, "semcor", (synset[-1], files[synset] if synset[-1] in "nv" else synset)
    with gzip.open(args.twsi, "rt") as file:
        for cells in (line.split("\t") for line in list(file)[1:]):
            start, end = map(int, cells[3].split(","))
            yield cells[8].strip(), start, end, "twsi", ("n", cells[4])


def find_labels(sensemill: str, build: Path, uses: list[Use]) -> dict[Word, list[Labels]]:
    """In a build where no clusters of uses are joined, `wsd` tells which of them each labelled use falls into."""
    found = defaultdict[tuple[Word, str], list[tuple[str, dict[str, float]]]](list)
    with tempfile.TemporaryDirectory() as out:
        settings = [f"--set=senses.{it}" for it in JOINING_NOTHING.split()]
        command = [sensemill, "run", "lexicon", "senses", f"--input=lexicon={build}", "--out", out, *settings]
        subprocess.run(command, check=True, capture_output=True)
        centres = {it["sense"]: f"{it['pos']}#{it['centre']}" for it in pq.read_table(f"{out}/sense_centres").to_pylist()}
        for place, answer in gold.answers(sensemill, Path(out), [use[:3] for use in uses]):
            source, (letter, sense) = uses[place][3:]
            if LETTERS.get(answer["pos"]) == letter and not gold.is_held_out(answer["word"]):
                chances = {centres[it["sense"]]: it["confidence"] for it in [answer, *answer["alternatives"]]}
                found[(answer["word"], letter), source].append((sense, chances))
    labels = defaultdict[Word, list[Labels]](list)
    for (word, source), own in found.items():
        senses, names = sorted({sense for sense, _ in own}), sorted({name for _, it in own for name in it})
        counts = np.zeros((len(names), len(senses)), np.float32)
        for sense, chances in own:
            sharpened = np.array([chances.get(name, 0) for name in names]) ** 3 + 1e-200
            counts[:, senses.index(sense)] += sharpened / sharpened.sum()
        same = np.maximum(np.eye(len(senses), dtype=np.float32), SAME_MODIFIER * (word[1] in "ar"))
        if len(own) >= 4 and (source == "semcor" or len(senses) > 1):
            places = {name: at for at, name in enumerate(names)}
            labels[word].append(Labels(places, counts, same, TWSI_WEIGHT if source == "twsi" else 1))
    return labels


def plain_words(build: Path, wordnet: gold.WordNet) -> set[Word]:
    synsets = defaultdict[Word, int](int)
    for key, synset in wordnet.by_key.items():
        synsets[key.split("%")[0].replace("_", " "), synset[-1]] += 1
    counted = pq.read_table(build / "words", filters=[("count", ">=", 40), ("pos", "in", ["NOUN", "VERB", "ADJ", "ADV"])])
    plain = [it for it in counted.to_pylist() if synsets[it["word"], LETTERS[it["pos"]]] == 1]
    drawn = (it for at, it in enumerate(plain) if it["count"] >= FREQUENT and it["pos"] == "NOUN" or at % RARE_STEP == 0)
    return {(it["word"], LETTERS[it["pos"]]) for it in drawn if not gold.is_held_out(it["word"])}


def pair_truths(rows: Rows, labels: dict[Word, list[Labels]]) -> Iterator[tuple[Floats, float, float]]:
    """Only clearly ambiguous words are taken, and of their many pairs those that are near enough to be joined."""
    likeness = rows.figures[:, rows.names.index("pair.of_centres")]
    for at in range(len(rows.words)):
        halves = rows.claims[at].split(" = ")
        sizes = min(half.count("#") for half in halves)
        if not sizes or at % 8 and (sizes == 1 or likeness[at] < 0.3):
            continue
        for it in labels.get((rows.words[at], LETTERS.get(rows.senses[at], "")), []):
            whole, (one, other) = it.balanced(it.counts.sum(0)), map(it.of, halves)
            if min(one.sum(), other.sum()) >= 0.3 and it.agreement(whole, whole) < AGREEMENT:
                trust = np.prod([half.sum() / (half.sum() + HALF_GROUP) for half in (one, other)]) ** 0.5
                yield rows.figures[at], it.agreement(it.balanced(one), it.balanced(other)), it.weight * trust


def word_truths(rows: Rows, labels: dict[Word, list[Labels]], plain: set[Word]) -> Iterator[tuple[Floats, float, float]]:
    for at in (at for at, claim in enumerate(rows.claims) if not claim):
        word = rows.words[at], LETTERS.get(rows.senses[at], "")
        if word in plain:
            yield rows.figures[at], 0, 1
        for it in [] if word in plain else labels.get(word, []):
            whole = it.counts.sum(0)
            uses = whole.sum()
            differing = (1 - it.agreement(whole, whole)) * uses / (uses - 1)
            yield rows.figures[at], min(differing / (1 - AGREEMENT), 1), uses / (uses + HALF_WORD)


def fit_on(truths: list[tuple[Floats, float, float]], units: int, decay: float) -> Network:
    figures, chances, weights = (np.array(column, np.float32) for column in zip(*truths))
    return fit_chances(figures, chances, weights, units, decay, STEPS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", type=Path, nargs="+", help="lexicons of general English text, of several sizes")
    parser.add_argument("--field", type=Path, required=True, help="one of a field, whose frequent words are mostly plain")
    parser.add_argument("--semcor", type=Path, required=True, help="SemCor 3.0, as a tar file")
    parser.add_argument("--twsi", type=Path, required=True, help="TWSI 2.0's sense-balanced contexts, gzipped")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--sensemill", default="sensemill")
    args = parser.parse_args()
    wordnet = gold.WordNet(args.wordnet)
    uses = list(labelled_uses(args, wordnet))
    labels = {build: find_labels(args.sensemill, build, uses) for build in args.builds}

    def ask(build: Path, words: set[Word], same: str) -> Rows:
        return read_rows(args.sensemill, "senses", {it[0] for it in words}, {"lexicon": build}, same + ALL_AMBIGUOUS)

    same, pairs = FIRST_SAME, list[tuple[Floats, float, float]]()
    for _ in range(ROUNDS):
        for build, own in labels.items():
            rows = ask(build, {word for word, sets in own.items() if any(len(it.same) > 1 for it in sets)}, same)
            pairs += pair_truths(rows, own)
        same = "\n[same]\n" + fit_on(pairs, 16, 3e-3).as_toml([it.removeprefix("pair.") for it in rows.names], "same.")
    words = list[tuple[Floats, float, float]]()
    for build in [*args.builds, args.field]:
        plain, own = plain_words(build, wordnet), labels.get(build, {})
        words += word_truths(ask(build, plain | own.keys(), same), own, plain)
    print(HEADER + same + "\n[ambiguous]\n" + fit_on(words, 4, 1e-2).as_toml(rows.names, "ambiguous."), end="")


if __name__ == "__main__":
    main()
