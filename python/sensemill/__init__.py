"""Turns a raw corpus into a thesaurus, word senses, hypernyms and terms, and applies them.

>>> lexicon = sensemill.build("texts/", out="build")
>>> lexicon.senses("bank")
"""

from collections.abc import Iterable

from sensemill import _native, _texts
from sensemill._native import Table
from sensemill.building import build
from sensemill.errors import (
    FileError,
    InternalError,
    NoBuildError,
    NoTableError,
    SensemillError,
    SensemillWarning,
    UnknownWordError,
    UsageError,
)
from sensemill.lexicon import Lexicon, Path

__version__ = _native.VERSION

__all__ = [
    "FileError",
    "InternalError",
    "Lexicon",
    "NoBuildError",
    "NoTableError",
    "SensemillError",
    "SensemillWarning",
    "Table",
    "UnknownWordError",
    "UsageError",
    "build",
    "cluster",
    "open",
    "parse",
]


def open(path: Path) -> Lexicon:
    """Opens a build's folder, or the file of `export lexicon`. Tables are read when they are first needed."""
    return Lexicon(path)


def parse(
    texts: _texts.Texts, *, ids: Iterable[object] | None = None, language: str = "en", threads: int | None = None
) -> Table:
    """A row for each token, with its lemma, tag and dependency: the columns of `sensemill parse --to FILE.parquet`."""
    return _native.parse(_texts.batch(texts, ids, threads), language)


def cluster(
    edges: Iterable[tuple[str, str] | tuple[str, str, float]], *, method: str = "cw", seed: int = 0
) -> list[list[str]]:
    """Clusters an undirected graph as `sensemill cluster` does, the largest cluster first.

    An edge is two nodes, and a weight unless that is 1. `method` is `cw`, `mcl`, `maxmax`, `components` or `watset`,
    with any parameters, as in `mcl r=1.4`.
    """
    return _native.cluster([(one, other, *(weight or [1.0])) for one, other, *weight in edges], method, seed)
