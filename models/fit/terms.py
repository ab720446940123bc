"""Fits models/weights/terms.toml.

Usage: terms.py SENSEMILL ACTER CORPUS ONTOLOGY [CODE=MODEL ...]

The weights for a small corpus come from ACTER's sets on corruption and wind energy; heart failure is held out. English
gives those for a corpus with general frequencies, and with the other languages, each given with its model, those for
a corpus without. The weights for a large corpus come from the names that ONTOLOGY has of the phrases of CORPUS.
"""

import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import duckdb
import numpy as np
from logistic import Floats, fit, read_evidence, rewrite

WEIGHTS = Path(__file__).parent.parent / "weights" / "terms.toml"
DOMAINS = ("corp", "wind")
PENALTY = 40.0
# The log-odds by which an ontology's names fall short of a field's terms.
UNLISTED = 2.5

Examples = tuple[list[str], Floats, Floats, Floats]


def examples(sensemill: str, corpus: Path, options: list[str], gold: set[str] | None = None) -> Examples:
    """The features' names and values, and for each term how many of how many tries are right.

    Against a list each variant is a try. Without one, a term is right if the build's resource has any variant.
    """
    with tempfile.TemporaryDirectory() as out:
        settings = ["--set", "terminology.min_score=0", "--set", "terminology.keep_evidence=true", *options]
        tables = ["terminology"] if gold else ["terminology", "wordnet_synsets"]
        command = [sensemill, "run", "lexicon", *tables, "--corpus", str(corpus), "--out", out, *settings]
        subprocess.run(command, check=True, capture_output=True)
        terms, names, values = read_evidence(Path(out, "term_evidence"), "word")
        table = duckdb.read_parquet(f"{out}/term_variants/*.parquet")
        variants = dict(table.aggregate("word, list(lower(variant))", "word").fetchall())
        known = gold or {w for (w,) in duckdb.read_parquet(f"{out}/wordnet_senses/*.parquet").select("word").fetchall()}
    right = np.array([sum(variant in known for variant in variants[word]) for (word,) in terms], float)
    tries = np.array([len(variants[word]) for (word,) in terms], float)
    return (names, values, right, tries) if gold else (names, values, np.minimum(right, 1), np.ones(len(terms)))


def annotated(sensemill: str, folder: Path, options: list[str]) -> Examples:
    (listed,) = folder.glob("annotations/unique_annotation_lists/*_terms_nes.tsv")
    gold = {line.split("\t")[0] for line in listed.read_text().splitlines()}
    return examples(sensemill, folder / "texts", options, gold)


def refit(section: str, sets: list[Examples], offset: float = 0.0) -> None:
    """The file says which features a section has."""
    used = list(tomllib.loads(WEIGHTS.read_text())[section])
    values = np.vstack([one[1][:, [one[0].index(name) for name in used]] for one in sets])
    right, tries = np.concatenate([one[2] for one in sets]), np.concatenate([one[3] for one in sets])
    weights = fit(values, right, tries, PENALTY)
    weights[used.index("bias")] += offset
    rewrite(WEIGHTS, zip(used, weights, strict=True), section)


def main() -> None:
    sensemill, acter, corpus, ontology, *models = sys.argv[1:]
    options = {"en": list[str]()}
    for code, model in (pair.split("=", 1) for pair in models):
        options[code] = ["--set", f"sentences.language={code}", "--input", f"model={model}"]
    small = {
        code: [annotated(sensemill, Path(acter, code, domain, "annotated"), flags) for domain in DOMAINS]
        for code, flags in options.items()
    }
    refit("small", small["en"])
    refit("small_alone", [one for own in small.values() for one in own])
    large = [examples(sensemill, Path(corpus), ["--input", f"wordnet={ontology}"])]
    refit("large", large, UNLISTED)
    refit("large_alone", large, UNLISTED)


if __name__ == "__main__":
    main()
