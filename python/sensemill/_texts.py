"""The ways in which texts may be given."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from sensemill import _native
from sensemill.errors import UsageError

Texts = str | Iterable[str | None]

_AT_ONCE = 2_000


def _checked(texts: Texts) -> Iterator[str]:
    """A missing text is an empty one, so that the others keep their places."""
    if hasattr(texts, "columns") or isinstance(texts, bytes | dict):
        raise UsageError(f"expected a text or an iterable of texts, such as one column, and not a {type(texts).__name__}")
    for place, given in enumerate([texts] if isinstance(texts, str) else texts):
        text = _value(given)
        if isinstance(text, str):
            yield text
        elif _is_missing(text):
            yield ""
        else:
            raise UsageError(f"text {place} is of the type {type(text).__name__}, and not str")


def _value(cell: Any) -> Any:
    """A PyArrow column gives scalars of its own."""
    return cell.as_py() if hasattr(cell, "as_py") else cell


def _is_missing(cell: object) -> bool:
    """pandas has two more ways to say None."""
    return cell is None or (isinstance(cell, float) and str(cell) == "nan") or type(cell).__name__ == "NAType"


def batch(texts: Texts, ids: Iterable[object] | None, threads: int | None) -> "_native.Texts":
    return {
        "texts": list(_checked(texts)),
        "ids": None if ids is None else [str(_value(id)) for id in ids],
        "threads": threads,
    }


def in_parts(texts: Texts) -> Iterator[list[str]]:
    """An iterable may be larger than memory."""
    checked = _checked(texts)
    while part := list(itertools.islice(checked, _AT_ONCE)):
        yield part
