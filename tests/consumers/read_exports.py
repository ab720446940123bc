"""Reads an export with the library that its users would, and prints what it found as JSON.

Usage: read_exports.py wn-lmf|skos FILE
"""

import json
import sys
import tempfile

import rdflib
import wn
from rdflib.namespace import SKOS


def read_lmf(path: str) -> list[list[str]]:
    """Each word with each of its hypernyms."""
    with tempfile.TemporaryDirectory() as folder:
        wn.config.data_directory = folder  # type: ignore[attr-defined]
        wn.add(path, progress_handler=None)
        synsets = wn.Wordnet("sensemill").synsets()
        return [[s.lemmas()[0], h.lemmas()[0]] for s in synsets for h in s.hypernyms()]


def read_skos(path: str) -> list[list[str]]:
    graph = rdflib.Graph().parse(path, format="turtle")
    pairs = graph.subject_objects(SKOS.broader)
    return [[str(graph.value(node, SKOS.prefLabel)) for node in pair] for pair in pairs]


if __name__ == "__main__":
    read = {"wn-lmf": read_lmf, "skos": read_skos}[sys.argv[1]]
    print(json.dumps(sorted(read(sys.argv[2]))))
