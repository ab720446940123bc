"""Saves one text in every corpus format, times the `sentences` stage on each, and prints a Markdown table.

The last column is the time that a format adds, as a share of a whole `lexicon` build of the plain text.
"""

import argparse
import bz2
import csv
import gzip
import html
import io
import json
import lzma
import re
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from versus import timed


def table(documents: list[str], delimiter: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("id", "text"), *enumerate(documents)])
    return text.getvalue()


def page(number: int, document: str) -> str:
    """About half of a real dump is markup."""
    note = "<ref>{{cite web|url=http://example.org/a|title=A title of some length}}</ref>{{sfn|a|b}}\n\n"
    markup = html.escape(document.replace(" the ", " [[article|the]] ").replace("\n", note))
    return f"<page>\n<title>T</title><ns>0</ns><id>{number}</id><revision><text>{markup}</text></revision>\n</page>\n"


def formats(text: str) -> Iterator[tuple[str, str | bytes]]:
    documents, paragraphs = text.strip().split("\n\n"), [line for line in text.splitlines() if line]
    sentences = [re.findall(r"\w+|\S", part) for line in paragraphs for part in re.split(r"(?<=\.) ", line)]
    yield "plain.txt", text
    yield "plain.txt.gz", gzip.compress(text.encode(), 6)
    yield "plain.txt.zst", pa.compress(text.encode(), "zstd", asbytes=True)
    yield "plain.txt.bz2", bz2.compress(text.encode())
    yield "plain.txt.xz", lzma.compress(text.encode(), preset=1)
    yield "wrapped.txt", "\n\n".join(textwrap.fill(line, break_on_hyphens=False) for line in paragraphs)
    yield "leipzig.txt", "".join(f"{number}\t{line}\n" for number, line in enumerate(paragraphs))
    yield "records.jsonl", "".join(json.dumps({"text": document}) + "\n" for document in documents)
    yield "records.csv", table(documents, ",")
    yield "records.tsv", table(documents, "\t")
    parquet = io.BytesIO()
    pq.write_table(pa.table({"text": documents}), parquet)
    yield "records.parquet", parquet.getvalue()
    yield "mediawiki.xml", "<mediawiki>\n" + "".join(map(page, range(len(documents)), documents)) + "</mediawiki>\n"
    word = "{0}\t{1}\t{1}\tNOUN\t_\t_\t{2}\tdep\t_\t_\n"
    yield "parsed.conllu", "\n".join("".join(word.format(at + 1, form, at) for at, form in enumerate(s)) for s in sentences)
    yield "tagged.vert", "".join("<s>\n" + "".join(f"{w}\tNN\t{w}\n" for w in s if w != "<") + "</s>\n" for s in sentences)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="English text, a paragraph a line, with blank lines between documents")
    parser.add_argument("--sensemill", default="target/release/sensemill")
    args = parser.parse_args()

    def seconds(corpus: Path, *stages: str) -> float:
        with tempfile.TemporaryDirectory() as out:
            run = [args.sensemill, "run", "lexicon", *stages, "--corpus", str(corpus), "--out", out]
            return timed([*run, "--progress", "none"])[0]

    whole, plain = seconds(args.text), seconds(args.text, "sentences")
    print(f"The whole build takes {whole:.1f} s.\n\n| file | `sentences` | added |\n|---|---|---|")
    for name, content in formats(args.text.read_text(encoding="utf-8")):
        with tempfile.TemporaryDirectory() as folder:
            corpus = Path(folder, name)
            corpus.write_bytes(content.encode() if isinstance(content, str) else content)
            taken = seconds(corpus, "sentences")
        print(f"| `{name}` | {taken:.2f} s | {(taken - plain) / whole:+.0%} |")


if __name__ == "__main__":
    main()
