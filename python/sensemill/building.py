"""Builds a lexicon."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from sensemill import _native, _texts
from sensemill._progress import Progress, is_watched
from sensemill.errors import UsageError
from sensemill.lexicon import Lexicon, Path

Paths = Path | Sequence[Path]


class ArrowTable(Protocol):
    """Such as a data frame of Polars or pandas, a table of PyArrow or a result of DuckDB."""

    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object: ...


def build(
    corpus: Paths | ArrowTable | Iterable[str | None] | None = None,
    *,
    out: Path,
    text: str | None = None,
    id: str | None = None,
    language: str | None = None,
    pipeline: str = "lexicon",
    stages: Sequence[str] = (),
    inputs: Mapping[str, Paths] | None = None,
    drop: Sequence[str] = (),
    settings: Mapping[str, object] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    memory: int | None = None,
    progress: bool | None = None,
) -> Lexicon:
    """Does what `sensemill run` does, and opens the build. Only the stages that are out of date run.

    Args:
        corpus: A file, folder or glob, or a list of them; a data frame; or any iterable of texts. With no corpus and
            no `inputs`, those that `out` was last built from.
        out: The folder for the tables.
        text: The column or field that holds the text, if it is not `text`.
        id: The one that holds each document's id. Other columns become its metadata.
        language: An ISO 639 code, if the corpus is not in English.
        pipeline: A built-in one, or a TOML file.
        stages: Only these, and what they need.
        inputs: Such as `{"wordnet": "/usr/share/wordnet", "edits": "edits.tsv"}`.
        drop: Inputs of the last build to go without.
        settings: Such as `{"thesaurus.neighbors": 50}`. `sensemill init lexicon` lists them.
        seed: For the stages that make random choices.
        threads: By default one for each core.
        memory: The most bytes to allocate.
        progress: Whether to show it. By default it is shown in a terminal and in a notebook.
    """
    paths = {name: _listed(given) for name, given in (inputs or {}).items()}
    rows: object = None
    if _is_paths(corpus):
        paths["corpus"] = _listed(corpus)  # type: ignore[arg-type]
    elif hasattr(corpus, "__arrow_c_stream__") and not _is_column(corpus):
        rows = corpus
    elif not isinstance(corpus, Iterable | None):
        raise UsageError(f"a corpus is a path, a data frame or an iterable of texts, and not a {type(corpus).__name__}")
    elif corpus is not None:
        if text or id:
            raise UsageError("`text` and `id` name columns, which an iterable of texts does not have")
        rows = _texts.in_parts(corpus)  # type: ignore[arg-type]
    named = {"sentences.column": text, "sentences.id_column": id, "sentences.language": language}
    chosen = {**{key: value for key, value in named.items() if value is not None}, **(settings or {})}
    request: _native.Request = {
        "pipeline": pipeline,
        "out": out,
        "stages": list(stages),
        "inputs": paths,
        "drop": list(drop),
        "settings": {key: _typed(value) for key, value in chosen.items()},
        "seed": seed,
        "threads": threads,
        "memory": memory,
    }
    shown = Progress(is_watched() if progress is None else progress)
    shown.finish(_native.run(request, rows, shown))
    return Lexicon(out)


def _listed(paths: Paths) -> list[Path]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def _is_paths(corpus: object) -> bool:
    """A list of strings is taken for paths if its first names a file or a folder."""
    first = corpus[0] if isinstance(corpus, list | tuple) and corpus else None
    is_list = isinstance(first, os.PathLike) or (isinstance(first, str) and os.path.exists(first))
    return is_list or isinstance(corpus, str | os.PathLike)


def _is_column(corpus: object) -> bool:
    """A series, or an array of PyArrow."""
    return hasattr(corpus, "dtype") or hasattr(corpus, "null_count") and not hasattr(corpus, "columns")


def _typed(value: object) -> str:
    """As it is typed after `--set`."""
    return str(value).lower() if isinstance(value, bool) else str(value)
