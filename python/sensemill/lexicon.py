"""A finished build, and the questions that it answers."""

from __future__ import annotations

import json
import os
import pathlib
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from sensemill import _native, _texts
from sensemill._records import load, load_all
from sensemill.results import Concordance, Entry, GlossaryEntry, Hypernym, Neighbor, Sense, Sketch, Substitute, Synonym

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

Path = str | os.PathLike[str]
Where = Mapping[str, object]


class Lexicon:
    """A build or an exported lexicon. It stays as it was opened, whatever later runs do, and threads can share it.

    A word may be given in any of its forms. One that the build lacks raises `UnknownWordError`, and a question whose
    table it lacks `NoTableError`. `pos` is a Universal POS tag, such as `NOUN`.
    """

    def __init__(self, path: Path) -> None:
        self.path = pathlib.Path(path).absolute()
        self._native = _native.Lexicon(self.path)

    def __reduce__(self) -> tuple[type[Lexicon], tuple[pathlib.Path]]:
        return Lexicon, (self.path,)

    def __repr__(self) -> str:
        return f"<Lexicon {self.path}: {len(self.tables)} tables>"

    def __contains__(self, word: str) -> bool:
        return bool(self._native.lemmas(word))

    @property
    def language(self) -> str | None:
        """The ISO 639 code of its corpus."""
        return self._native.language()

    @property
    def tables(self) -> list[str]:
        """The names of its tables."""
        return self._native.table_names()

    def table(self, name: str) -> _native.Table:
        """A whole table, for `polars.DataFrame`, `pandas.DataFrame.from_arrow`, `pyarrow.table` or DuckDB."""
        return self._native.table(name)

    def vectors(self, name: str = "vectors") -> NDArray[numpy.float32]:
        """The memory-mapped matrix of a table of vectors, with a row for each of `table(name)`. It needs NumPy."""
        import numpy

        matrix: NDArray[numpy.float32] = numpy.load(self._native.matrix(name), mmap_mode="r")
        return matrix

    def entry(self, word: str, *, pos: str | None = None) -> Entry:
        """What `sensemill show` says: the word's senses with their examples, and its neighbours."""
        return load(Entry, json.loads(self._native.entry(word, pos)))

    def senses(self, word: str, *, pos: str | None = None, limit: int = 12) -> list[Sense]:
        """The commonest first, each with up to `limit` members and hypernyms."""
        return load_all(Sense, json.loads(self._native.senses(word, pos, limit)))

    def neighbors(self, word: str, *, pos: str | None = None, limit: int = 10) -> list[Neighbor]:
        """The words with the most similar contexts, by default under the word's most frequent tag."""
        return load_all(Neighbor, json.loads(self._native.neighbors(word, pos, limit)))

    def hypernyms(self, word: str, *, limit: int = 10) -> list[Hypernym]:
        """The likely ones, for all of the word's senses. Its `entry` has the doubtful ones too."""
        return load_all(Hypernym, json.loads(self._native.hypernyms(word, limit)))

    def synonyms(self, word: str, *, pos: str | None = None, limit: int = 10) -> list[Synonym]:
        """Synonyms, other spellings and acronyms."""
        return load_all(Synonym, json.loads(self._native.synonyms(word, pos, limit)))

    def similarity(self, first: str, second: str) -> float:
        """By the best measure that the build has."""
        return self._native.similarity(first, second)

    def why(self, first: str, second: str) -> dict[str, Any]:
        """What `sensemill why --json` prints: the features, patterns and sentences behind two lemmas' relations."""
        evidence: dict[str, Any] = json.loads(self._native.why(first, second))
        return evidence

    def substitutes(
        self, text: str, word: str, *, nth: int = 1, model: str | None = None, limit: int = 10
    ) -> list[Substitute]:
        """What could stand for the `nth` use of a word in a text. `model` is as in `sensemill substitute`."""
        return load_all(Substitute, json.loads(self._native.substitutes(text, word, nth, model, limit)))

    def sketch(
        self,
        word: str,
        *,
        sense: str | None = None,
        pos: str | None = None,
        where: Where | None = None,
        limit: int = 10,
    ) -> Sketch:
        """Up to `limit` collocates in each grammatical relation. `where` maps a field of the documents to a value."""
        lines = _lines(word, pos, sense, None, None, where)
        return load(Sketch, json.loads(self._native.sketch(lines, json.dumps({"limit": limit}))))

    def concordance(
        self,
        word: str,
        *,
        sense: str | None = None,
        pos: str | None = None,
        collocate: str | None = None,
        relation: str | None = None,
        where: Where | None = None,
        order: Literal["corpus", "left", "right", "example"] = "corpus",
        sample: int | None = None,
        seed: int = 0,
        offset: int = 0,
        limit: int = 50,
    ) -> Concordance:
        """The lines of a word, term or phrase; with a `limit` of 0, all. `collocate` is the command's `--with`."""
        options = json.dumps({"order": order, "sample": sample, "seed": seed, "offset": offset, "limit": limit})
        lines = _lines(word, pos, sense, collocate, relation, where)
        return load(Concordance, json.loads(self._native.concordance(lines, options)))

    def glossary(self, *, top: int = 500, terms: Sequence[str] | None = None) -> list[GlossaryEntry]:
        """The field's best terms, or else those that are listed."""
        return load_all(GlossaryEntry, json.loads(self._native.glossary(top, terms)))

    def export(self, format: str, to: Path, **options: object) -> list[pathlib.Path]:
        """Does what `sensemill export` does, with its options as keywords, and gives the files that it wrote."""
        return self._native.export(format, json.dumps({**options, "to": to}, default=os.fspath))

    def tag(
        self,
        texts: _texts.Texts,
        *,
        ids: Iterable[object] | None = None,
        model: str | None = None,
        reasons: bool = False,
        threads: int | None = None,
    ) -> _native.Table:
        """A row for each word or term that gets a sense, with the columns of `sensemill wsd --to`.

        `document` is a text's id as a string, or with no `ids` its place from 0. A missing text has no rows.
        """
        return self._native.tag(_texts.batch(texts, ids, threads), model, reasons)

    def parse(
        self, texts: _texts.Texts, *, ids: Iterable[object] | None = None, threads: int | None = None
    ) -> _native.Table:
        """As `sensemill.parse`, with the model that read the build's corpus."""
        return self._native.parse(_texts.batch(texts, ids, threads))


def _lines(
    word: str, pos: str | None, sense: str | None, collocate: str | None, relation: str | None, where: Where | None
) -> _native.Lines:
    conditions = [
        (field, str(value))
        for field, given in (where or {}).items()
        for value in (given if isinstance(given, list | tuple | set) else [given])
    ]
    return {"word": word, "pos": pos, "sense": sense, "collocate": collocate, "relation": relation, "conditions": conditions}
