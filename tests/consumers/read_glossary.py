"""Reads a glossary with the library that its users would, and prints its terms as JSON.

Usage: read_glossary.py FILE.xlsx|FILE.ttl|FILE.tbx
"""

import json
import sys
from xml.etree import ElementTree

import openpyxl  # type: ignore[import-untyped]
import rdflib
from rdflib.namespace import SKOS

TBX = {"": "urn:iso:std:iso:30042:ed-2"}


def terms(path: str) -> list[str]:
    if path.endswith(".xlsx"):
        _, *rows = openpyxl.load_workbook(path).worksheets[0].rows
        return [row[0].value for row in rows if row[0].data_type == "s"]
    if path.endswith(".ttl"):
        return [str(label) for label in rdflib.Graph().parse(path).objects(None, SKOS.prefLabel)]
    entries = ElementTree.parse(path).iterfind("text/body/conceptEntry", TBX)
    return [entry.findtext("langSec/termSec/term", "", TBX) for entry in entries]


if __name__ == "__main__":
    print(json.dumps(sorted(terms(sys.argv[1]))))
