"""Turns the library's JSON into the dataclasses of `results`. A field's key is its name, or its `Annotated` text."""

import dataclasses
import functools
import typing
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

T = TypeVar("T")
Loader = Callable[[Any], Any]


def load(kind: type[T], record: Any) -> T:
    return typing.cast(T, _record_loader(typing.cast(Any, kind))(record))


def load_all(kind: type[T], records: list[Any]) -> list[T]:
    return list(map(_record_loader(typing.cast(Any, kind)), records))


@functools.cache
def _record_loader(kind: Any) -> Loader:
    keys: list[str] = []
    nested: list[tuple[int, Any, bool]] = []
    for place, (name, hint) in enumerate(typing.get_type_hints(kind, include_extras=True).items()):
        hint, key = typing.get_args(hint) if typing.get_origin(hint) is Annotated else (hint, name)
        keys.append(key)
        inner = next(iter(typing.get_args(hint)), None)
        if dataclasses.is_dataclass(inner):
            nested.append((place, inner, typing.get_origin(hint) is list))

    def with_nested(record: dict[str, Any]) -> Any:
        values = list(map(record.get, keys))
        for place, inner, is_list in nested:
            value = values[place]
            # JSON leaves some empty lists out.
            values[place] = load_all(inner, value or []) if is_list else value and load(inner, value)
        return kind(*values)

    return with_nested if nested else lambda record: kind(*map(record.get, keys))
