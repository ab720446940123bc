#!/usr/bin/env python3
"""Fit models/weights/hypernyms.toml, a round at a time. A third of the hyponyms are left out."""

import argparse
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import gold
import numpy as np
import plain_text
import pyarrow.parquet as pq
from network import Floats, Network, Rows, fit_chances, logistic, mean_of, read_rows

HEADER = """# Written by models/fit/hypernyms.py. Each round is a network that gives the log-odds of a sense's hypernym.
# src/taxonomy/denoising/grounds.rs says what the figures are.

# The hypernyms that are judged, beside those that patterns found for the sense and a term's head.
[candidates]
# So many leaders of a vote, if they have this share of what patterns found: for the related senses; for the class, or for
# words that end alike; and for the sense's own hypernyms and its head.
related = { leaders = 16, least = 0.003 }
family = { leaders = 3, least = 0.01 }
above = { leaders = 3, least = 0.06 }
# The nearest neighbours that are more frequent than the word, and the best rows of `sense_hypernyms`.
neighbors = 3
labels = 6
# A hypernym is proposed by a vote or a label only if patterns found it for so many words, by their weights.
least_stated = 2.0

# What a shown hypernym gains on its score, in the order of showing: for its share of the sense's mentions, for being a
# neighbour of its neighbours, and for being a kind of another that is shown.
[nearness]
stated = 0.3
related = 0.2
below_another = 0.1
"""
ROUNDS, UNITS, DECAY, STEPS = 2, 32, 1.5e-5, 30_000
# A round is the mean of so many fits. Each alone favours a few hypernyms by chance, and gives them hundreds of hyponyms.
FITS = 4
# True of nearly everything, and so never right. The same as in `sensemill eval`.
VACUOUS = "entity abstraction object thing whole unit group matter part form type kind sort example one way item piece"
VACUOUS += " variety number set member portion something"
# What a build has whose pairs and senses were supplied.
WITHOUT_CORPUS = ("noisy_hypernyms", "senses", "pcz", "sense_hypernyms")
# The made-up corpora, and their part of the loss.
PLAIN_TEXTS, PLAIN_SHARE = 10, 0.06
MADE_UP_ROWS = 4000
INCIDENTAL = (
    "hypernym.",
    "found.shape.",
    "found.confidence",
    "found.patterns",
    "likeness.",
    "subject.uses",
    "subject.found",
    "subject.focus",
    "subject.predictable",
    "usage.",
    "corpus.agreement",
)
# What a sense's link is worth beside its tagged uses, in uses.
LINK_USES = 2
# The chance that a pair holds for a sense when it holds for the word, but not for the sense's link.
OF_ONLY_SENSE, OF_ONE_SENSE = 0.7, 0.2
# How much more a sense counts for each doubling of its tagged uses: those are the ones that users meet.
USE_WEIGHT = 1.5
# A model-labelled pair counts as so many that WordNet judges. A right pair of a field gets this chance: no gold set has
# them all, and a pair that is shown should be likelier to be true than not by far.
LABELLED_WEIGHT, CONFIRMED = 25, 0.55
# The part of the loss that the fields with such pairs have together.
FIELDS_SHARE = 0.22
# In a field, WordNet confirms only so many steps up. It takes half of all nouns for events or attributes, as no reader does.
FIELD_STEPS = 2

# From a word, its sense and a hypernym: whether the gold confirms the pair, its chance in that sense, and its weight.
Judge = Callable[[str, str, str], tuple[bool, float, float] | None]


@dataclass
class Source:
    inputs: dict[str, Path]
    judged: list[str]
    judge: Judge
    # Its part of the loss.
    share: float


def by_wordnet(wordnet: gold.WordNet, build: Path | None, meanings: gold.Meanings) -> Judge:
    links, senses = {}, Counter[str]()
    if build:
        table = pq.read_table(build / "wordnet_links").to_pydict()
        links = dict(zip(table["sense"], table["synset"]))
        table = pq.read_table(build / "sense_summary", filters=[("pos", "in", ["NOUN", "PROPN"])]).to_pydict()
        senses.update(table["word"])
    vacuous = set(VACUOUS.split())

    def judge(word: str, sense: str, hypernym: str) -> tuple[bool, float, float] | None:
        own, broader = wordnet.nouns.get(word), wordnet.nouns.get(hypernym)
        if not own or not broader:
            return None
        under = [synset for synset in own if hypernym not in vacuous and not wordnet.above(synset).isdisjoint(broader)]
        uses = meanings.get(sense, Counter())
        total = sum(uses[synset] for synset in own) if uses else 0
        weight = 1 + USE_WEIGHT * (1 + total).bit_length() - USE_WEIGHT
        if not under:
            return False, 0, weight
        is_only = senses[word] <= 1
        prior = 1 if links.get(sense) in under or is_only and under == own else OF_ONLY_SENSE if is_only else OF_ONE_SENSE
        return True, (sum(uses[synset] for synset in under) + LINK_USES * prior) / (total + LINK_USES), weight

    return judge


def by_ontologies(ontologies: gold.Ontologies) -> Judge:
    @cache
    def concepts(name: str) -> set[str]:
        return ontologies.concepts.get(gold.plain(name), set())

    def judge(word: str, _: str, hypernym: str) -> tuple[bool, float, float] | None:
        is_right = any(not ontologies.above(concept).isdisjoint(concepts(hypernym)) for concept in concepts(word))
        return (is_right, is_right, 1) if concepts(word) and concepts(hypernym) else None

    return judge


def by_labels(labels: dict[str, str], wordnet: gold.WordNet) -> tuple[Judge, set[str]]:
    """WordNet judges the pairs that have no label. Also gives the labelled words."""
    listed = ((pair.strip(), verdict == "right") for verdict, pairs in labels.items() for pair in pairs.split(",")[:-1])
    known = {tuple(pair.split(">")): is_right for pair, is_right in listed}

    def judge(word: str, _: str, hypernym: str) -> tuple[bool, float, float] | None:
        if (word, hypernym) in known:
            return known[word, hypernym], CONFIRMED * known[word, hypernym], LABELLED_WEIGHT
        own, broader = wordnet.nouns.get(word), wordnet.nouns.get(hypernym)
        if not own or not broader:
            return None
        is_right = not wordnet.within(own, FIELD_STEPS).isdisjoint(broader)
        return is_right, CONFIRMED * is_right, 1

    return judge, {word for pair in known for word in pair}


def field_sources(wordnet: gold.WordNet, folder: Path) -> Iterator[Source]:
    fields = list(gold.labelled("field_pairs.toml", folder))
    for build, labels in fields:
        judge, words = by_labels(labels, wordnet)
        judged = sorted({*words, *known_words(build, wordnet.nouns.__contains__)})
        yield Source({"lexicon": build}, judged, judge, FIELDS_SHARE / len(fields))


def known_words(build: Path, is_known: Callable[[str], bool]) -> list[str]:
    words = set(pq.read_table(build / "words", columns=["word"])["word"].to_pylist())
    words.update(pq.read_table(build / "noisy_hypernyms", columns=["hyponym"])["hyponym"].to_pylist())
    return sorted(filter(is_known, words))


def verdicts(rows: Rows, source: Source) -> Floats:
    """For each row the judge's three figures. The weight is 0 for a row that is not fitted on."""
    claims = zip(rows.words, rows.senses, rows.claims)
    found = np.array([source.judge(*claim) or (0, 0, 0) for claim in claims], np.float32)
    found[:, 2] *= [not gold.is_held_out(word) for word in rows.words]
    found[:, 2] *= source.share / found[:, 2].sum()
    return found


def calibrate(network: Network, rows: Rows, judged: Floats) -> None:
    """Rescales the log-odds, so that a pair's best score in any sense is the chance that the gold confirms the pair."""
    best: dict[tuple[str, str], tuple[float, float]] = {}
    all_odds = network.log_odds(rows.figures)
    for at in np.flatnonzero((judged[:, 2] > 0) & (all_odds > -2.5)):
        pair = rows.words[at], rows.claims[at]
        if not pair[0].endswith(f" {pair[1]}"):
            best[pair] = max(best.get(pair, (-99, 0)), (all_odds[at], judged[at, 0]))
    odds, truths = np.array(list(best.values())).T
    x, line = np.stack([odds, np.ones_like(odds)], 1), np.array([1.0, 0.0])
    for _ in range(10):
        chances = logistic(x @ line)
        line -= np.linalg.solve(x.T * (chances * (1 - chances)) @ x, x.T @ (chances - truths))
    network.outputs, network.bias = network.outputs * np.float32(line[0]), network.bias * line[0] + line[1]


def sources(wordnet: gold.WordNet, meanings: gold.Meanings, args: argparse.Namespace) -> list[Source]:
    """The first is the one that scores are calibrated on."""
    ontologies, nouns = gold.Ontologies(args.ontologies), sorted(wordnet.nouns)
    medicine, small = args.fields / "medicine", args.small[0]
    terms = known_words(medicine, lambda word: gold.plain(word) in ontologies.concepts)
    return [
        Source({"lexicon": args.general}, nouns, by_wordnet(wordnet, args.general, meanings), 0.55),
        Source({"lexicon": medicine}, terms, by_ontologies(ontologies), 0.16),
        *(Source({"lexicon": it}, nouns, by_wordnet(wordnet, it, {}), 0.14 / len(args.small)) for it in args.small),
        *field_sources(wordnet, args.fields),
        Source({"noisy_hypernyms": small / "noisy_hypernyms"}, nouns, by_wordnet(wordnet, None, {}), 0.03),
        Source({name: small / name for name in WITHOUT_CORPUS}, nouns, by_wordnet(wordnet, small, {}), 0.03),
    ]


def by_construction(truths: set[tuple[str, str]], build: Path | None) -> Judge:
    """A pair holds for a sense if it does for most of the sense's best members too."""
    members: dict[str, list[str]] = defaultdict(list)
    for row in pq.read_table(build / "senses").sort_by([("weight", "descending")]).to_pylist() if build else []:
        members[row["sense"]].append(row["member"])

    def judge(word: str, sense: str, hypernym: str) -> tuple[bool, float, float]:
        is_right, best = (word, hypernym) in truths, members[sense][:3]
        return is_right, 0.95 * (is_right and 2 * sum((it, hypernym) in truths for it in best) >= len(best)), 1

    return judge


def plain_sources(sensemill: str, wordnet: gold.WordNet, folder: Path) -> Iterator[Source]:
    for seed in range(PLAIN_TEXTS):
        build = folder / str(seed)
        truths = plain_text.build(sensemill, wordnet, build, seed)
        words, judge = sorted({word for pair in truths for word in pair}), by_construction(truths, build)
        supplied = (WITHOUT_CORPUS, (*WITHOUT_CORPUS, "classes", "class_labels"))
        for inputs in ({"lexicon": build}, *({name: build / name for name in names} for names in supplied)):
            yield Source(inputs, words, judge, PLAIN_SHARE / PLAIN_TEXTS / 6)
        truths = plain_text.write_list(build.with_suffix(".tsv"), seed)
        words, inputs = sorted({word for pair in truths for word in pair}), {"noisy_hypernyms": build.with_suffix(".tsv")}
        yield Source(inputs, words, by_construction(truths, None), PLAIN_SHARE / PLAIN_TEXTS / 6)
        build = folder / f"supplied-{seed}"
        truths = plain_text.build_supplied(sensemill, build, seed)
        words, judge = sorted({word for pair in truths for word in pair}), by_construction(truths, build)
        yield Source({name: build / name for name in WITHOUT_CORPUS}, words, judge, PLAIN_SHARE / PLAIN_TEXTS / 3)


def fit_round(rows: list[Rows], judged: list[Floats]) -> Network:
    """The rows of made-up sources are repeated, with noise in the figures that only reflect how they were made."""
    rng, figures, answers = np.random.default_rng(0), [], []
    noise = rows[0].figures[::20].std(0) * [2 * name.startswith(INCIDENTAL) for name in rows[0].names]
    for own, verdict in zip(rows, judged):
        copies = max(1, MADE_UP_ROWS // len(verdict))
        jitter = (noise + 0.03) * rng.normal(size=(copies * len(verdict), len(noise))) if copies > 1 else 0
        figures.append(np.asarray(np.tile(own.figures, (copies, 1)) + jitter, np.float32))
        answers.append(np.tile(verdict * [1, 1, 1 / copies], (copies, 1)))
    _, truths, shares = np.concatenate(answers, dtype=np.float32).T
    joined = np.concatenate(figures)
    return mean_of([fit_chances(joined, truths, shares, UNITS, DECAY, STEPS, seed) for seed in range(FITS)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("general", type=Path, help="a lexicon of much English text, linked to WordNet")
    parser.add_argument("small", type=Path, nargs="+", help="some of a few million tokens, also linked")
    parser.add_argument("--fields", type=Path, required=True, help="a folder with a linked build of each field of jargon.toml")
    parser.add_argument("--ontologies", type=Path, required=True, help="those of medicine, as a folder")
    parser.add_argument("--semcor", type=Path, required=True, help="SemCor 3.0, as a tar file")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--sensemill", default="sensemill")
    args = parser.parse_args()
    wordnet, weights = gold.WordNet(args.wordnet), HEADER
    fitted_on = sources(wordnet, gold.meanings(args.sensemill, args.general, args.semcor, wordnet), args)
    scratch = tempfile.TemporaryDirectory()
    fitted_on += plain_sources(args.sensemill, wordnet, Path(scratch.name))
    for number in range(1, ROUNDS + 1):
        rows = [read_rows(args.sensemill, "hypernyms", it.judged, it.inputs, weights) for it in fitted_on]
        judged = [verdicts(*pair) for pair in zip(rows, fitted_on)]
        network = fit_round(rows, judged)
        if number == ROUNDS:
            calibrate(network, rows[0], judged[0])
        weights += "\n[[rounds]]\n" + network.as_toml(rows[0].names, "rounds.")
    print(weights, end="")


if __name__ == "__main__":
    main()
