"""Small made-up corpora and lists, whose true pairs are known.

Real corpora never agree with themselves as a short manual or a glossary does. Fitted on those alone, a network
answers at random where all the evidence says one thing.
"""

import random
import subprocess
from collections import Counter
from pathlib import Path

import gold

STATEMENTS = (
    "A {one} is a {adjective} {kind}.",
    "They {verb} {kind}s such as the {one} and the {other}.",
    "The {one} is a {adjective} {kind}.",
    "We {verb} the {one} and other {kind}s.",
)
OTHERS = (
    "They {verb} the {adjective} {one} near the {place}.",
    "We {verb} the {one} and the {other} at the {place}.",
    "The {one} in the {place} was {adjective}.",
)
# The lexicographer files that each slot takes its words from: animals, artefacts, foods and plants for nouns.
FILES = {"noun": ("1:05", "1:06", "1:13", "1:20"), "verb": ("2:35", "2:36"), "adjective": ("3:00",)}
# The share of the words that are in two classes, and of those whose class no sentence states.
HOMONYMS, UNSTATED = 0.1, 0.2


def build(sensemill: str, wordnet: gold.WordNet, folder: Path, seed: int) -> set[tuple[str, str]]:
    """Builds a lexicon of random words in random classes into the folder, and gives each word with its classes."""
    rng = random.Random(seed)
    keys = [key.split("%") for key in wordnet.by_key]
    words = {slot: sorted({w for w, key in keys if key.startswith(files) and is_plain(w)}) for slot, files in FILES.items()}
    nouns, classes, known = iter(rng.sample(words["noun"], 400)), [], list[str]()
    for _ in range(rng.randint(2, 9)):
        members = [
            rng.choice(known) if known and rng.random() < HOMONYMS else next(nouns) for _ in range(rng.randint(4, 16))
        ]
        slots = {slot: rng.sample(words[slot], 5) for slot in ("verb", "adjective")}
        classes.append(
            {"kind": [next(nouns)], "one": members, "other": members, "place": [next(nouns) for _ in range(5)], **slots}
        )
        known += members
    stated, templates = rng.uniform(0.03, 0.25), STATEMENTS[: rng.randint(1, 4)]
    lines, unstated = [], {word for word in known if rng.random() < UNSTATED}
    for _ in range(len(known) * rng.choice([30, 80, 250])):
        filled = {slot: rng.choice(choices) for slot, choices in rng.choice(classes).items()}
        is_stated = rng.random() < stated and unstated.isdisjoint([filled["one"], filled["other"]])
        lines.append(rng.choice(templates if is_stated else OTHERS).format(**filled) + "\n")
    text = folder.with_suffix(".txt")
    text.write_text("".join(lines))
    command = [sensemill, "run", "lexicon", "hypernyms", "--corpus", str(text), "--out", str(folder)]
    subprocess.run(
        [*command, "--set=sentences.check_language=false", "--set=duplicates.drop=false"], check=True, capture_output=True
    )
    return {(member, it["kind"][0]) for it in classes for member in it["one"]}


def write_list(path: Path, seed: int) -> set[tuple[str, str]]:
    """Writes the counted pairs of a small random tree, with some rare errors. Gives each word with its ancestors."""
    rng, counts = random.Random(seed), {}
    names = ["".join(rng.choices("abcdefgiklmnoprtu", k=6)) for _ in range(rng.choice([6, 10, 20, 50]))]
    ancestors: dict[str, list[str]] = {names[0]: []}
    for number, name in enumerate(names[1:], 1):
        parent = names[rng.randrange(number // 3, number // 2 + 1)]
        ancestors[name] = [parent, *ancestors[parent]][:3]
        counts[name, rng.choice(names[: number // 2 + 1])] = rng.randint(0, 1)
        counts[name, rng.choice(names)] = rng.choice([0, 1, 1, 2])
        counts[parent, name] = rng.choice([0, 0, 1, 2])
        counts[name, rng.choice(ancestors[name])] = rng.randint(0, 9)
        counts[name, parent] = rng.randint(5, 60)
    rows = (f"{low}\t{high}\t{count}\n" for (low, high), count in counts.items() if count and low != high)
    path.write_text("hyponym\thypernym\tcount\n" + "".join(rows))
    return {(name, ancestor) for name, above in ancestors.items() for ancestor in above}


def build_supplied(sensemill: str, folder: Path, seed: int) -> set[tuple[str, str]]:
    """Builds from a few small groups of senses and their counted pairs. Gives each word with its groups' hypernyms."""
    rng, numbers, counts = random.Random(seed), Counter[str](), dict[tuple[str, str], int]()
    names = iter(["".join(rng.choices("abcdefgiklmnoprtu", k=6)) for _ in range(100)])
    senses, truths = ["sense\tword\tpos\tmember\tmember_pos\tweight\n"], set[tuple[str, str]]()
    for _ in range(rng.randint(2, 6)):
        kind, shared = next(names), rng.sample(sorted(numbers), min(len(numbers), rng.randint(0, 1)))
        # Only a group of four or more has rows in `pcz`, which must have some.
        group = [*shared, *(next(names) for _ in range(rng.randint(2 if numbers else 4, 6)))]
        for word in group:
            senses += [f"{word}#NOUN#{numbers[word]}\t{word}\tNOUN\t{it}\tNOUN\t1\n" for it in group if it != word]
            counts[word, kind] = rng.randint(3, 25) * (rng.random() >= UNSTATED)
            counts[word, next(names)] = rng.choice([0, 0, 0, 1])
        numbers.update(group)
        truths.update((word, kind) for word in group)
    rows = [f"{low}\t{high}\t{count}\n" for (low, high), count in counts.items() if count]
    command = [sensemill, "run", "lexicon", "hypernyms", "--out", str(folder)]
    for table, lines in (("senses", senses), ("noisy_hypernyms", ["hyponym\thypernym\tcount\n", *rows])):
        file = folder.with_suffix(f".{table}.tsv")
        file.write_text("".join(lines))
        command.append(f"--input={table}={file}")
    subprocess.run(command, check=True, capture_output=True)
    return truths


def is_plain(word: str) -> bool:
    return word.isalpha() and 4 <= len(word) <= 6 and word[-1] not in "shxyz"
