"""Results as HTML, for notebooks. Every text passes through `_cell` or `_marked`, which escape it."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sensemill.results import Concordance, Entry, SenseEntry, Sketch


def _cell(text: object, align: str = "left", tag: str = "td") -> str:
    return f'<{tag} style="text-align: {align}; vertical-align: top">{escape(str(text))}</{tag}>'


def _marked(before: str, word: str, after: str) -> str:
    return f'<td style="text-align: left">{escape(before)}<b>{escape(word)}</b>{escape(after)}</td>'


def _table(caption: str, rows: Iterable[Iterable[str]]) -> str:
    body = "".join(f"<tr>{''.join(cells)}</tr>" for cells in rows)
    # The classes keep MathJax from reading a text's dollar signs as formulas.
    title = f'<caption style="text-align: left; caption-side: top">{escape(caption)}</caption>'
    return f'<table class="tex2jax_ignore mathjax_ignore">{title}{body}</table>'


def _sense(sense: SenseEntry) -> list[str]:
    share = "" if sense.share is None else f"{sense.share:.0%}"
    examples = [_marked(it.text[: it.start], it.text[it.start : it.end], it.text[it.end :]) for it in sense.examples]
    words = [_cell(", ".join(words)) for words in (sense.members[:6], sense.hypernyms)]
    return [_cell(sense.name), _cell(share, "right"), *words, *(examples[:1] or [_cell("")])]


def entry(entry: Entry) -> str:
    counts = [f"{use.pos} {use.count:,}" if use.count else use.pos for use in entry.uses]
    caption = f"{entry.word}: {', '.join(counts)}"
    if not entry.senses:
        return _table(caption, ([_cell(use.pos), _cell(", ".join(use.neighbors))] for use in entry.uses))
    header = [_cell(name, tag="th") for name in ("sense", "share", "like", "is a", "example")]
    return _table(caption, [header, *map(_sense, entry.senses)])


def sketch(sketch: Sketch) -> str:
    rows = (
        [_cell(heading, tag="th"), _cell(", ".join(f"{it.word} ({it.count:,})" for it in own))]
        for heading, own in sketch.by_heading().items()
    )
    return _table(f"{sketch.sense or sketch.word}: {sketch.count:,} lines", rows)


def concordance(concordance: Concordance) -> str:
    rows = (
        [_cell(it.document), _cell(it.left[-60:], "right"), _marked("", it.match, it.right[:60]), _cell(it.sense or "")]
        for it in concordance.lines
    )
    return _table(f"{concordance.word}: {len(concordance.lines)} of {concordance.count:,} lines", rows)
