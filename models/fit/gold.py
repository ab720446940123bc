"""What claims are judged by: WordNet, SemCor's uses of each induced sense, and a field's ontologies."""

import json
import re
import subprocess
import tarfile
import tempfile
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

import xxhash
import zstandard

# For each induced sense, how often each synset was meant where `wsd` chose it.
Meanings = dict[str, Counter[str]]
Use = tuple[int, int, set[str]]


def is_held_out(word: str) -> bool:
    """As in `sensemill eval`, which reports on these words. Nothing is fitted on them."""
    return bool(xxhash.xxh3_64_intdigest(word.encode()) % 3 == 0)


def labelled(file: str, folder: Path) -> Iterator[tuple[Path, dict[str, str]]]:
    """For each field in one of the files of labels here, its build within the folder, and its labels."""
    for field, labels in tomllib.loads((Path(__file__).parent / file).read_text()).items():
        yield folder / field, labels


def opened(path: Path) -> IO[bytes]:
    return zstandard.open(path, "rb") if path.suffix == ".zst" else path.open("rb")  # type: ignore[no-any-return,unused-ignore]


class Hierarchy:
    def __init__(self) -> None:
        self.parents: dict[str, list[str]] = {}
        self.ancestors: dict[str, frozenset[str]] = {}

    def above(self, concept: str) -> frozenset[str]:
        if concept not in self.ancestors:
            parents = self.parents.get(concept, [])
            self.ancestors[concept] = frozenset(parents).union(*map(self.above, parents))
        return self.ancestors[concept]

    def within(self, concepts: list[str], steps: int) -> set[str]:
        """Their ancestors that are at most so many steps up."""
        parents = [parent for concept in concepts for parent in self.parents.get(concept, [])] if steps else []
        return {*parents, *self.within(parents, steps - 1)} if parents else set()


class WordNet(Hierarchy):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.by_key: dict[str, str] = {}
        self.nouns: dict[str, list[str]] = defaultdict(list)
        for key, offset, _, _ in map(str.split, (folder / "index.sense").read_text().splitlines()):
            lemma, rest = key.split("%")
            self.by_key[key] = f"{offset}-{' nvara'[int(rest[0])]}"
            if rest[0] == "1":
                self.nouns[lemma.replace("_", " ")].append(self.by_key[key])
        for name in ("noun", "verb"):
            for line in (folder / f"data.{name}").read_text().splitlines():
                cells = line.split(" | ")[0].split()
                above = [f"{b}-{name[0]}" for a, b in pairwise(cells) if a in ("@", "@i")]
                self.parents[f"{cells[0]}-{name[0]}"] = above


def sentences(semcor: Path, wordnet: WordNet, genres: str) -> Iterator[tuple[str, list[Use]]]:
    """Each with the spans and synsets of its tagged single words. A genre is a letter of the Brown Corpus."""
    with tarfile.open(fileobj=opened(semcor), mode="r|*") as archive:
        for member in archive:
            file = archive.extractfile(member) if re.search(f"/tagfiles/br-[{genres}]", member.name) else None
            for sentence in file.read().decode().split("<s ")[1:] if file else []:
                text, uses = "", []
                for attributes, form in re.findall(r"<(?:wf|punc)([^>]*)>([^<]*)", sentence):
                    tag = dict(re.findall(r"(\w+)=(\S+)", attributes))
                    keys = [f"{tag.get('lemma')}%{sense}" for sense in tag.get("lexsn", "").split(";")]
                    synsets = {wordnet.by_key[key] for key in keys if key in wordnet.by_key}
                    if synsets and form.isalpha() and "pn" not in tag:
                        uses.append((len(text), len(text) + len(form), synsets))
                    text += form.replace("_", " ") + " "
                yield text.strip(), uses


def answers(sensemill: str, build: Path, spans: list[tuple[str, int, int]]) -> Iterator[tuple[int, dict[str, Any]]]:
    """What `wsd` says of words in their sentences, where it gives a sense, each with its place in `spans`."""
    starts, places, at = dict[str, int](), defaultdict[tuple[int, int], list[int]](list), 0
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as file:
        for place, (text, start, end) in enumerate(spans):
            if text not in starts:
                starts[text] = at
                at += file.write(f"{text}\n\n")
            places[starts[text] + start, starts[text] + end].append(place)
        file.flush()
        command = [sensemill, "wsd", "--json", "--out", str(build), "--file", file.name]
        for answer in map(json.loads, subprocess.run(command, capture_output=True, check=True).stdout.splitlines()):
            yield from ((place, answer) for place in places.get((answer["start"], answer["end"]), []) if answer["sense"])


def meanings(sensemill: str, build: Path, semcor: Path, wordnet: WordNet, genres: str = "a-r") -> Meanings:
    uses = [(text, *use) for text, own in sentences(semcor, wordnet, genres) for use in own]
    found = defaultdict[str, Counter[str]](Counter)
    for place, answer in answers(sensemill, build, [use[:3] for use in uses]):
        found[answer["sense"]].update(uses[place][3])
    return dict(found)


def plain(name: str) -> str:
    """Without case, hyphens and plural endings."""
    words = name.lower().replace("'s", "").replace("-", " ").split()
    return " ".join(re.sub(r"(?<=\w\w[^isu])s$", "", re.sub("ies$", "y", word)) for word in words)


class Ontologies(Hierarchy):
    """A folder of OBO files and tables of MeSH's tree numbers, joined by their names."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.concepts: dict[str, set[str]] = defaultdict(set)
        for path in sorted(folder.iterdir()):
            text = opened(path).read().decode()
            for concept, names, parents in (self.obo if ".obo" in path.suffixes else self.mesh)(text):
                self.parents[concept] = parents
                for name in names:
                    self.concepts[plain(name)].add(concept)

    @staticmethod
    def obo(text: str) -> Iterator[tuple[str, list[str], list[str]]]:
        for term in text.split("[Term]\n")[1:]:
            if "is_obsolete: true" not in term:
                names = ["".join(name) for name in re.findall(r'^name: (.*)|^synonym: "(.*)" EXACT', term, re.MULTILINE)]
                yield term.split()[1], names, re.findall(r"^is_a: (\S+)", term, re.MULTILINE)

    @staticmethod
    def mesh(text: str) -> Iterator[tuple[str, list[str], list[str]]]:
        for _, name, number in (line.split("\t") for line in text.splitlines()[1:]):
            yield number, [name, " ".join(name.split(", ")[::-1])], [number.rpartition(".")[0]]
