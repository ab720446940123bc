#!/usr/bin/env python3
"""Fit models/weights/links.toml on SemCor's uses of each induced sense and on jargon.toml, or types.toml on a build's sure links.

A third of the words are left out.
"""

import argparse
import random
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import gold
import numpy as np
import pyarrow.parquet as pq
from network import Floats, Network, Places, Rows, fit, fit_chances, mean_of, read_rows

LINKS_HEADER = """# Written by models/fit/links.py. The log-odds that a sense means a synset, against its meaning none of its word's.
# src/wordnet/choice.rs says what the figures are.
"""
TYPES_HEADER = """# Written by models/fit/links.py. The log-odds that a sense is of a type.
# src/wordnet/typing.rs says what the figures are.
"""
NETWORKS, UNITS, DECAY, STEPS = 4, 16, 2e-3, 6000
TYPE_UNITS, TYPE_DECAY = 4, 3e-4
# The share of the synsets that are left out, to show what a sense looks like whose synset is missing.
MISSING = 0.06
# WordNet's counts and order of senses come from SemCor, and would give its answers away. So each half of SemCor is
# fitted with the counts and order of the other.
HALVES = ("a-h", "j-r")
# The uses of a word that is made a homonym, and the share of those words that lose their true synset.
LEAST_USES, LOST = 50, 0.15
# Nouns count this much more than other words: their senses are the ones that are told apart well.
NOUN_WEIGHT = 3
# A type is fitted against links that are at least this likely.
SURE_LINK = 0.6
# The figures that a build without uses lacks, and a language with no counts, order of senses or general frequencies.
OF_USES = ("has_topic", "uses", "focus.", "topic.", "at_home.", "kin", "hypernyms.")
OF_COUNTS = ("tagged", "word_tagged", "keyness", "at_home.")
# A labelled word of a field counts as so many labelled uses.
JARGON_USES = 10_000
# Each set counts once for each of these, by its weight. A minor sense's uses are often mixed, and its topic then misleads.
LACKING = {(): 1.0, ("topic.",): 1.0, OF_COUNTS: 0.5, OF_USES: 0.2, OF_USES + OF_COUNTS: 0.2}


def recount(folder: Path, wordnet: gold.WordNet, counts: Counter[tuple[str, str]], seed: int) -> None:
    """Changes a copy of WordNet to have these counts of words and synsets, their order, and fewer synsets."""
    rng = random.Random(seed)
    tagged = ((key, counts[key.split("%")[0], synset]) for key, synset in wordnet.by_key.items())
    (folder / "cntlist.rev").write_text("".join(f"{key} 1 {count}\n" for key, count in tagged if count))
    for name, letter in (("noun", "n"), ("verb", "v"), ("adj", "a"), ("adv", "r")):
        data, index, entries = folder / f"data.{name}", folder / f"index.{name}", []
        data.write_text("".join(line for line in data.read_text().splitlines(True) if rng.random() >= MISSING))
        for cells in (line.split() for line in index.read_text().splitlines() if not line.startswith(" ")):
            first = -int(cells[2])
            # Ties fall by chance, as the old order would give away what the other half has.
            ranked = sorted((-counts[cells[0], f"{it}-{letter}"], rng.random(), it) for it in cells[first:])
            entries.append(" ".join(cells[:first] + [offset for _, _, offset in ranked]) + "\n")
        index.write_text("".join(entries))


def add_homonyms(folder: Path, words: set[str]) -> dict[str, str]:
    """Changes a copy of WordNet so that these nouns of one synset get a second, unrelated one. Some lose their own.

    Gives each word's true synset.
    """
    rng, truths, entries = random.Random(0), {}, []
    lines = (folder / "data.noun").read_text().splitlines()
    synsets = {cells[0]: cells for cells in (line.split(" ") for line in lines if not line.startswith(" "))}
    by_case = [[offset for offset, cells in synsets.items() if cells[4][0].isupper() == case] for case in (False, True)]
    for cells in (line.split() for line in (folder / "index.noun").read_text().splitlines() if not line.startswith(" ")):
        lemma, own = cells[0], synsets[cells[-1]]
        if cells[2] == "1" and lemma.replace("_", " ") in words:
            place = [it.lower() for it in own].index(lemma, 4)
            other = rng.choice(by_case[own[place][0].isupper()])
            end = 4 + 2 * int(synsets[other][3], 16)
            synsets[other][end:end], synsets[other][3] = [own[place], "0"], f"{end // 2 - 1:02x}"
            own[place] += "_hidden" * (rng.random() < LOST)
            truths[lemma.replace("_", " ")] = f"{cells[-1]}-n"
            cells[2], cells[-1:] = "2", rng.sample([cells[-1], other], 2)
        entries.append(" ".join(cells) + "\n")
    (folder / "index.noun").write_text("".join(entries))
    (folder / "data.noun").write_text("".join(" ".join(cells) + "\n" for cells in synsets.values()))
    return truths


def homonyms(args: argparse.Namespace) -> tuple[Rows, gold.Meanings]:
    """SemCor has few plain homonyms, and few senses that WordNet lacks. These are made ones, whose answers are known."""
    is_main = [("pos", "in", ["NOUN", "PROPN"]), ("share", ">", 0.5), ("size", ">=", 10)]
    senses = pq.read_table(args.build / "sense_summary", filters=is_main).to_pydict()
    counted = pq.read_table(args.build / "words", filters=[is_main[0], ("count", ">=", LEAST_USES)]).to_pydict()
    frequent = set(zip(counted["word"], counted["pos"]))
    with tempfile.TemporaryDirectory() as name:
        copy = shutil.copytree(args.wordnet, Path(name) / "wordnet")
        truths = add_homonyms(copy, set(counted["word"]))
        rows = read_rows(args.sensemill, "links", sorted(truths), {"lexicon": args.build, "wordnet": copy})
    named = zip(senses["sense"], senses["word"], senses["pos"])
    return rows, {sense: Counter([truths[word]]) for sense, word, pos in named if word in truths and (word, pos) in frequent}


def jargon(args: argparse.Namespace, build: Path, labels: dict[str, str]) -> tuple[Rows, gold.Meanings]:
    """The main senses of a field's frequent words, which often mean what WordNet lacks or ranks last."""
    meanings = {}
    for pos, listed in labels.items():
        numbers = {word: fitting.split("/") for word, fitting in (label.split(":") for label in listed.split())}
        lines = (args.wordnet / f"index.{pos}").read_text().splitlines()
        entries = (line.split() for line in lines if not line.startswith(" "))
        synsets = {cells[0]: ["none", *cells[-int(cells[2]) :]] for cells in entries}
        is_main = [("pos", "=", pos.upper()), ("share", ">", 0.5), ("word", "in", list(numbers))]
        senses = pq.read_table(build / "sense_summary", filters=is_main).to_pydict()
        for sense, word in zip(senses["sense"], senses["word"]):
            meant = [f"{synsets[word][int(number)]}-{pos[0]}" for number in numbers[word]]
            meanings[sense] = Counter(dict.fromkeys(meant, JARGON_USES // len(meant)))
    words = sorted({sense.split("#")[0] for sense in meanings})
    return read_rows(args.sensemill, "links", words, {"lexicon": build}), meanings


def choices(rows: Rows, meanings: gold.Meanings) -> tuple[list[Places], Floats, Floats]:
    """The rows of each sense that is fitted on. For each row, its share of the sense's uses, and the sense's weight."""
    senses, (shares, weights) = [], np.zeros((2, len(rows.senses)), np.float32)
    for sense, places in groupby(range(len(rows.senses)), rows.senses.__getitem__):
        own, uses = np.array(list(places)), meanings.get(sense, Counter())
        if uses and not gold.is_held_out(rows.words[own[0]]):
            shares[own], weights[own] = [uses[rows.claims[at]] / uses.total() for at in own], uses.total() ** 0.25
            weights[own] *= NOUN_WEIGHT if sense.rsplit("#", 2)[1] in ("NOUN", "PROPN") else 1
            senses.append(own)
    return senses, shares, weights


def fit_choices(figures: Floats, senses: list[Places], shares: Floats, weights: Floats) -> Network:
    owners = np.zeros(len(figures), np.intp)
    for number, own in enumerate(senses):
        owners[own] = number

    def gradient(log_odds: Floats, rows: Places) -> Floats:
        odds, groups = np.exp(np.minimum(log_odds, 30)), np.unique(owners[rows], return_inverse=True)[1]
        chances = odds / (1 + np.bincount(groups, odds)[groups])
        return np.asarray((chances - shares[rows]) * weights[rows] / (groups.max() + 1), np.float32)

    order = np.random.default_rng(0).permutation(len(senses))
    batches = [np.concatenate([senses[at] for at in part]) for part in np.array_split(order, len(senses) // 256)]
    return mean_of([fit(figures, batches, gradient, UNITS, DECAY, STEPS, seed) for seed in range(NETWORKS)])


def halves(args: argparse.Namespace, wordnet: gold.WordNet) -> Iterator[tuple[Rows, gold.Meanings]]:
    both = [gold.meanings(args.sensemill, args.build, args.semcor, wordnet, genres) for genres in HALVES]
    for seed, (own, other) in enumerate([both, both[::-1]]):
        counts = Counter[tuple[str, str]]()
        for sense, meant in other.items():
            counts.update({(sense.split("#")[0], synset): count for synset, count in meant.items()})
        with tempfile.TemporaryDirectory() as name:
            copy = shutil.copytree(args.wordnet, Path(name) / "wordnet")
            recount(copy, wordnet, counts, seed)
            words = sorted({sense.split("#")[0] for sense in own})
            yield read_rows(args.sensemill, "links", words, {"lexicon": args.build, "wordnet": copy}), own


def fit_links(fitted_on: list[tuple[Rows, gold.Meanings]]) -> Network:
    figures: list[Floats] = []
    senses, shares, weights = [], [], []
    for rows, meanings in fitted_on:
        own, own_shares, own_weights = choices(rows, meanings)
        for lacking, weight in LACKING.items():
            senses += [places + sum(map(len, figures)) for places in own]
            figures.append(without(rows, lacking))
            shares.append(own_shares)
            weights.append(own_weights * weight)
    return fit_choices(np.concatenate(figures), senses, np.concatenate(shares), np.concatenate(weights))


def without(rows: Rows, lacking: tuple[str, ...]) -> Floats:
    figures = rows.figures * np.array([not name.startswith(lacking) for name in rows.names], np.float32)
    if "tagged" in lacking:
        synsets = 2 ** figures[:, rows.names.index("synsets")]
        figures[:, rows.names.index("tagged_share")] = 1 / synsets
        figures[:, rows.names.index("rank")] = np.log2((synsets + 1) / 2)
        figures[:, rows.names.index("is_first")] = synsets == 1
    return figures


def fit_types(rows: Rows, build: Path, wordnet: gold.WordNet) -> Network:
    sure = pq.read_table(build / "wordnet_links", filters=[("score", ">=", SURE_LINK)]).to_pydict()
    links = dict(zip(sure["sense"], sure["synset"]))
    truths = [sense in links and kind in wordnet.above(links[sense]) for sense, kind in zip(rows.senses, rows.claims)]
    fitted = [sense in links and not gold.is_held_out(word) for word, sense in zip(rows.words, rows.senses)]
    return fit_chances(rows.figures, np.array(truths, np.float32), np.array(fitted, np.float32), TYPE_UNITS, TYPE_DECAY, STEPS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", choices=["links", "types"])
    parser.add_argument("build", type=Path, help="a lexicon of much English text, linked to WordNet")
    parser.add_argument("--fields", type=Path, help="for links: a folder with a linked build of each field of jargon.toml")
    parser.add_argument("--semcor", type=Path, required=True, help="SemCor 3.0, as a tar file")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--sensemill", default="sensemill")
    args = parser.parse_args()
    wordnet = gold.WordNet(args.wordnet)
    if args.claims == "links":
        fitted_on = [*halves(args, wordnet), homonyms(args)]
        fitted_on += [jargon(args, *field) for field in gold.labelled("jargon.toml", args.fields)]
        print(LINKS_HEADER + fit_links(fitted_on).as_toml(fitted_on[0][0].names), end="")
    else:
        words = sorted({key.split("%")[0].replace("_", " ") for key in wordnet.by_key})
        rows = read_rows(args.sensemill, "types", words, {"lexicon": args.build})
        print(TYPES_HEADER + fit_types(rows, args.build, wordnet).as_toml(rows.names), end="")


if __name__ == "__main__":
    main()
