"""Measures the chosen cells of a table, keeps them as it goes, and prints the table or writes it into its page."""

import argparse
import hashlib
import json
import re
import sys
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from commands import HERE, INPUTS, Failed, Missing, Needs, Workshop, remove

Row = dict[str, Any]
# A row's texts, by column.
Line = dict[str, str]
MARKED_TABLE = re.compile(r"(?<=<!-- table -->\n).*?(?=<!-- end of table -->)", re.DOTALL)
KEPT = " †"


@dataclass
class Cell:
    column: str
    size: str
    templates: list[str]
    # Takes the templates as commands, and a function that empties their scratch folder.
    measure: Callable[[list[str], Callable[[], None]], str]
    is_slow: bool


@dataclass
class Table:
    """Its rows are in `benches/NAME.toml`, and its page is `benches/results/NAME.md`."""

    name: str
    columns: list[str]
    # Those that tell one row from another, and those that hold measurements.
    key: list[str]
    measured: list[str]
    cells: Callable[[Row], Iterator[Cell]]
    # Completes a line from its row and its measurements.
    line: Callable[[Row, Line], Line]

    def rows(self) -> Iterator[Row]:
        """An entry with `each` stands for several rows, which differ in `{0}`, `{1}` and so on."""
        for group, entries in tomllib.loads((HERE / f"{self.name}.toml").read_text(encoding="utf-8")).items():
            for entry in entries:
                for parts in entry.pop("each", [[]]):
                    text = json.dumps(entry)
                    for number, part in enumerate([parts] if isinstance(parts, str) else parts):
                        text = text.replace(f"{{{number}}}", json.dumps(part)[1:-1])
                    yield {"group": group, **json.loads(text)}

    def name_of(self, row: Row) -> str:
        return ", ".join(row[column] for column in self.key)

    def markdown(self, rows: list[Row], texts: Callable[[str, str], str]) -> str:
        lines = [self.line(row, {column: texts(self.name_of(row), column) for column in self.measured}) for row in rows]
        cells = [self.columns, ["---"] * len(self.columns), *([line[name] for name in self.columns] for line in lines)]
        return "".join(f"| {' | '.join(line)} |\n" for line in cells)


class Results:
    """A file with a line for each measurement. The last one of a cell counts."""

    def __init__(self, path: Path) -> None:
        self.path = path
        records = map(json.loads, path.read_text().splitlines() if path.exists() else [])
        self.records: dict[tuple[str, str], Line] = {(record["row"], record["column"]): record for record in records}

    def get(self, row: str, column: str, field: str = "text") -> str:
        return self.records.get((row, column), {}).get(field, "")

    def add(self, **record: str) -> None:
        self.records[record["row"], record["column"]] = record
        with self.path.open("a") as file:
            file.write(json.dumps(record) + "\n")


def measure(table: Table, rows: list[Row], args: argparse.Namespace, results: Results) -> dict[tuple[str, str], str]:
    """Returns why each cell that it did not measure was left."""
    scratch, left = args.out / f"{table.name}-scratch", {}
    workshop = Workshop(dict(args.given), args.out, scratch)

    def empty_scratch() -> None:
        remove(scratch)
        scratch.mkdir()

    cells = [(table.name_of(row), cell) for row in rows for cell in table.cells(row) if cell.column in args.columns]
    for name, cell in sorted(cells, key=lambda it: args.columns.index(it[1].column)):
        place, needs = (name, cell.column), Needs()
        try:
            commands = [workshop.expand(template, cell.size, needs) for template in cell.templates]
            stamp = hashlib.sha256(repr([commands, *needs.values()]).encode()).hexdigest()
            if results.get(*place, "stamp") == stamp and not args.again:
                continue
            if cell.is_slow and not args.slow:
                raise Missing("--slow")
            workshop.make(needs)
            empty_scratch()
            results.add(row=name, column=cell.column, stamp=stamp, text=cell.measure(commands, empty_scratch))
            print(f"{name}, {cell.column}: {results.get(*place)}", file=sys.stderr)
        except Missing as missing:
            left[place] = f"needs {missing}"
        except Failed as failure:
            left[place] = "failed"
            print(f"{name}, {cell.column} failed: {failure}", file=sys.stderr)
    remove(scratch)
    return left


def write_page(table: Table, results: Results) -> None:
    path = HERE / "results" / f"{table.name}.md"
    page = path.read_text(encoding="utf-8")
    texts = [[text.strip() for text in line.split("|")[1:-1]] for line in MARKED_TABLE.findall(page)[0].splitlines()]
    lines = [dict(zip(texts[0], line, strict=True)) for line in texts[2:]]
    earlier = {table.name_of(line): line for line in lines}

    def text(row: str, column: str) -> str:
        kept = earlier.get(row, {}).get(column, "").removesuffix(KEPT)
        return results.get(row, column) or kept and kept + KEPT

    path.write_text(MARKED_TABLE.sub(lambda _: table.markdown(list(table.rows()), text), page), encoding="utf-8")


def name_and_value(argument: str) -> tuple[str, str]:
    name, value = argument.split("=", 1)
    if not any(name.split(":")[-1] in names for names in INPUTS.values()):
        raise argparse.ArgumentTypeError(f"benches/inputs.toml has no `{name}`")
    return name, value


def parse_arguments(table: Table) -> argparse.Namespace:
    groups = ", ".join(dict.fromkeys(row["group"] for row in table.rows()))
    names = "\n".join(f"  {name:18}{about}" for name, about in (INPUTS["paths"] | INPUTS["commands"]).items())
    parser = argparse.ArgumentParser(
        description=f"Prints the table of benches/results/{table.name}.md. @FILE stands for the arguments in a file, one a line.",
        epilog=f"groups:\n  {groups}\n\nnames:\n{names}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        fromfile_prefix_chars="@",
    )
    add = parser.add_argument
    add("given", nargs="*", type=name_and_value, metavar="[SIZE:]NAME=VALUE", help="also anything in inputs.toml")
    add("--out", type=Path, default=Path("out/bench"), help="the folder for builds and results")
    add("--only", type=lambda text: text.split(","), metavar="A,B", help="groups, or else parts of rows' names")
    add("--columns", type=lambda text: text.split(","), default=table.measured, metavar=",".join(table.measured))
    add("--slow", action="store_true", help="also measure the cells that take minutes")
    add("--again", action="store_true", help="measure again what is stored; builds stay until you delete them")
    add("--stored", action="store_true", help="measure nothing")
    add("--write", action="store_true", help="put all stored cells into the page, which keeps its other figures")
    args = parser.parse_intermixed_args()
    if unknown := set(args.columns) - set(table.measured):
        parser.error(f"no column is called {unknown.pop()}")
    return args


def choose(table: Table, wanted: str) -> list[Row]:
    rows = list(table.rows())
    chosen = [row for row in rows if row["group"] == wanted] or [row for row in rows if wanted in table.name_of(row)]
    return chosen or sys.exit(f"no group or row is called {wanted}")


def main(table: Table) -> None:
    args = parse_arguments(table)
    args.out = args.out.resolve()
    args.out.mkdir(parents=True, exist_ok=True)
    rows = [row for wanted in args.only or [""] for row in choose(table, wanted)]
    results = Results(args.out / f"{table.name}.jsonl")
    left = {} if args.stored else measure(table, rows, args, results)
    print(table.markdown(rows, lambda *place: results.get(*place) or left.get(place, "")), end="")
    if args.write:
        write_page(table, results)
    sys.exit(int("failed" in left.values()))
