"""What a lexicon answers. Each holds what its command prints with `--json`, and a list of them makes a data frame."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from sensemill import _notebook


@dataclass(slots=True)
class Neighbor:
    """A word that occurs in similar contexts."""

    word: str
    pos: str
    score: float


@dataclass(slots=True)
class Synonym:
    """A word that can stand for another. `kind` is synonym, variant or acronym."""

    word: str
    kind: str
    pos: str
    score: float
    shown: bool
    sentence: str | None


@dataclass(slots=True)
class Hypernym:
    """A broader word, in its `sense`, for the narrower word's sense `of_sense`. `score` is a probability."""

    word: str
    sense: str | None
    of_sense: str | None
    score: float
    shown: bool


@dataclass(slots=True)
class Substitute:
    """A word that could stand in another's place in a text. `relation` is WordNet's."""

    word: str
    probability: float
    relation: str | None


@dataclass(slots=True)
class Synset:
    """A synset of WordNet, or of the resource in its place. `score` is the probability of the link to it."""

    synset: str
    lemmas: str
    gloss: str
    score: float | None


@dataclass(slots=True)
class SemanticClass:
    """A class of senses. Its `id` lasts from build to build, and its `number` does not."""

    number: Annotated[int, "class"]
    id: Annotated[int, "class_id"]
    size: int
    labels: list[str]
    members: list[str]


@dataclass(slots=True, repr=False)
class Sense:
    """One sense of a word. Its `id` lasts from build to build, and its `name` may not."""

    name: Annotated[str, "sense"]
    id: Annotated[int, "sense_id"]
    word: str
    pos: str
    label: str
    share: float | None
    size: int
    members: list[str]
    member_scores: list[float]
    hypernyms: list[str]
    hypernym_scores: list[float]
    link: Synset | None
    sense_key: str | None
    semantic_class: Annotated[SemanticClass | None, "class"]

    def __repr__(self) -> str:
        share = "" if self.share is None else f" {self.share:.0%}"
        return f"<Sense {self.name}{share}: {', '.join(self.members[:5])}>"


@dataclass(slots=True)
class Example:
    """A sentence of the corpus, in which the word runs from `start` to `end`."""

    text: str
    start: int
    end: int


@dataclass(slots=True, repr=False)
class SenseEntry(Sense):
    """A sense with its evidence. `types` are what a sense with no link is likely a kind of."""

    clues: list[str]
    nearest: list[str]
    examples: list[Example]
    types: list[Synset]
    unlinked: str | None
    doubtful_link: Synset | None


@dataclass(slots=True)
class Use:
    """A word under one tag."""

    pos: str
    count: int | None
    neighbors: list[str]
    neighbor_scores: list[float]


@dataclass(slots=True, repr=False)
class Entry:
    """All that a build says of a word. `others` are less likely words of the same form: "leave" for "leaves"."""

    word: str
    uses: list[Use]
    senses: list[SenseEntry]
    hypernyms: list[Hypernym]
    synonyms: list[Synonym]
    others: list["Entry"]

    def __repr__(self) -> str:
        return "\n  ".join([f"<Entry {self.word}", *map(repr, self.senses)]) + ">"

    def _repr_html_(self) -> str:
        return _notebook.entry(self)


@dataclass(slots=True)
class Collocate:
    """A word in one grammatical relation, which `heading` puts in plain words. `score` is logDice."""

    relation: str
    heading: str
    word: str
    count: int
    score: float


@dataclass(slots=True, repr=False)
class Sketch:
    """The typical collocates of `count` lines."""

    word: str
    others: list[str]
    pos: str | None
    sense: str | None
    count: int
    repeats_counted: bool
    collocates: list[Collocate]

    def by_heading(self) -> dict[str, list[Collocate]]:
        """The collocates of each relation."""
        groups: dict[str, list[Collocate]] = {}
        for collocate in self.collocates:
            groups.setdefault(collocate.heading, []).append(collocate)
        return groups

    def __repr__(self) -> str:
        groups = (f"{heading}: {', '.join(it.word for it in own)}" for heading, own in self.by_heading().items())
        return "\n  ".join([f"<Sketch of {self.sense or self.word}, {self.count} lines", *groups]) + ">"

    def _repr_html_(self) -> str:
        return _notebook.sketch(self)


@dataclass(slots=True)
class Line:
    """One use of a word. `start` and `end` count the characters of its document."""

    document: str
    start: int
    end: int
    left: str
    match: str
    right: str
    pos: str
    sense: str | None


@dataclass(slots=True, repr=False)
class Concordance:
    """A page of `lines`, out of `count`. Iterating gives the lines."""

    word: str
    others: list[str]
    count: int
    repeats_counted: bool
    lines: list[Line]

    def __iter__(self) -> Iterator[Line]:
        return iter(self.lines)

    def __repr__(self) -> str:
        lines = (f"{line.left[-40:]:>40}[{line.match}]{line.right[:40]}" for line in self.lines)
        return "\n".join([f"<Concordance of {self.word}, {len(self.lines)} of {self.count} lines", *lines]) + ">"

    def _repr_html_(self) -> str:
        return _notebook.concordance(self)


@dataclass(slots=True)
class Definition:
    """A defining sentence, with its source."""

    sentence: str
    sense: str | None
    document: str | None
    file: str | None
    line: int | None


@dataclass(slots=True)
class GlossaryEntry:
    """A term as it is usually written, which the tables spell as `word`."""

    term: str
    word: str
    count: int
    rank: int | None
    score: float | None
    variants: list[str]
    abbreviations: list[str]
    stands_for: list[str]
    synonyms: list[str]
    definition: Definition | None
    example: str | None
    broader: list[str]
    narrower: list[str]
    related: list[str]
