import subprocess
import sys

import duckdb
import numpy
import pandas
import polars
import pyarrow
import pytest

import sensemill


def test_each_library_takes_a_table(lexicon):
    table = lexicon.table("thesaurus")
    stored = polars.read_parquet(lexicon.path / "thesaurus" / "*.parquet")
    assert polars.DataFrame(table).equals(stored) and len(table) == len(stored) > 100
    assert pyarrow.table(table).to_pydict() == table.to_dict() == stored.to_dict(as_series=False)
    assert pandas.DataFrame.from_arrow(table)["neighbor"].tolist() == stored["neighbor"].to_list()
    assert duckdb.sql('select * from "table"').pl().equals(stored)


def test_tags_cross_with_no_copy(lexicon):
    tags = lexicon.tag("The student tuned the bass.")
    first, second = (pyarrow.table(tags)["sense"].chunk(0).buffers()[2] for _ in range(2))
    assert first.address == second.address


def test_tags_and_tokens_are_the_commands(frame, lexicon, command, tmp_path):
    # Enough text for several pieces.
    frame = polars.concat([frame] * 4).with_columns(key=polars.int_range(polars.len()).cast(str) + "k")
    frame.write_parquet(tmp_path / "corpus.parquet")
    corpus = ["--corpus", tmp_path / "corpus.parquet", "--set", "sentences.column=body", "--set", "sentences.id_column=key"]
    command("wsd", *corpus, "--to", tmp_path / "tags.parquet", "--out", lexicon.path)
    command("parse", *corpus, "--to", tmp_path / "tokens.parquet")
    for threads in (None, 1):
        tags = lexicon.tag(frame["body"], ids=frame["key"], threads=threads)
        assert polars.DataFrame(tags).equals(polars.read_parquet(tmp_path / "tags.parquet"))
    tokens = sensemill.parse(frame["body"], ids=frame["key"])
    assert polars.DataFrame(tokens).equals(polars.read_parquet(tmp_path / "tokens.parquet"))


def test_offsets_slice_python_s_strings_and_a_missing_text_keeps_its_place(lexicon):
    texts = [None, "🎸 The ﬁne student\r\ntuned the guitar.", float("nan"), pandas.NA, "", "The sailor caught a sea trout."]
    tags = polars.DataFrame(lexicon.tag(texts))
    assert set(tags["document"]) == {"1", "5"} and {"guitar", "sea trout"} <= set(tags["text"])
    for document, start, end, text in tags.select("document", "start", "end", "text").rows():
        assert texts[int(document)][start:end] == text
    assert lexicon.tag([]).column_names == tags.columns and len(lexicon.parse([None])) == 0


@pytest.mark.parametrize(
    ("texts", "options", "cause"),
    [
        (["Fine.", "caf\udce9"], {}, "text 1 has a lone surrogate"),
        ([b"Bytes."], {}, "text 0 is of the type bytes"),
        (polars.DataFrame({"text": ["A frame."]}), {}, "such as one column"),
        (["One.", "Two."], {"ids": [1]}, "as many ids"),
        (["One."], {"model": "best"}, "no model `best`"),
    ],
)
def test_wrong_texts_are_refused(lexicon, texts, options, cause):
    with pytest.raises(sensemill.UsageError, match=cause):
        lexicon.tag(texts, **options)


def test_vectors_are_mapped(frame, tmp_path):
    lexicon = sensemill.build(frame, text="body", out=tmp_path, pipeline="sensegram", stages=["vectors"])
    matrix, words = lexicon.vectors(), lexicon.table("vectors").to_dict()["word"]
    assert isinstance(matrix, numpy.memmap) and len(matrix) == len(words)
    one, other = (matrix[words.index(word)] for word in ("guitar", "piano"))
    cosine = one @ other / numpy.linalg.norm(one) / numpy.linalg.norm(other)
    assert cosine == pytest.approx(lexicon.similarity("guitar", "piano"), abs=1e-4)


def test_importing_loads_no_other_package():
    script = "import sys, sensemill; print({'numpy', 'pandas', 'polars', 'pyarrow', 'spacy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
