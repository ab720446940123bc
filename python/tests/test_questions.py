"""Each answer is held against the command's."""

import dataclasses
import typing

import polars
import pytest

import sensemill


def assert_holds(result, record):
    """The result has each key of the command's JSON, with the same value."""
    if isinstance(record, list):
        assert len(result) == len(record)
        for pair in zip(result, record):
            assert_holds(*pair)
    elif dataclasses.is_dataclass(result):
        hints = typing.get_type_hints(type(result), include_extras=True)
        names = {getattr(hint, "__metadata__", [name])[0]: name for name, hint in hints.items()}
        for key, value in record.items():
            assert_holds(getattr(result, names[key]), value)
    else:
        assert result == record


def test_an_entry_is_that_of_show(lexicon, printed):
    entry = lexicon.entry("bass")
    assert_holds(entry, printed("show", "bass")[0])
    senses = lexicon.senses("bass", pos="noun")
    assert [sense.name for sense in senses] == ["bass#NOUN#0", "bass#NOUN#1"]
    assert sorted(("trout" in it.members, "guitar" in it.members) for it in senses) == [(False, True), (True, False)]
    assert senses[0].id == entry.senses[0].id and "bass#NOUN#1" in repr(entry)


def test_relations_are_the_tables_rows(lexicon):
    own = polars.DataFrame(lexicon.table("thesaurus")).filter(word="guitar", pos="NOUN").head(5)
    neighbors = polars.DataFrame(lexicon.neighbors("guitars", limit=5))
    assert neighbors["word"].to_list() == own["neighbor"].to_list()
    assert neighbors["score"].to_list() == pytest.approx(own["score"].to_list())
    assert lexicon.hypernyms("guitar")[0].word == "instrument"
    assert lexicon.synonyms("guitar") == []
    assert lexicon.similarity("guitar", "piano") > lexicon.similarity("guitar", "plum")


def test_evidence_and_substitutes_are_the_commands(lexicon, printed):
    assert lexicon.why("guitar", "instrument") == printed("why", "guitar", "instrument")[0]
    text = "The student tuned the mellow bass in the studio."
    theirs = printed("substitute", text, "--word", "bass", "--model", "thesaurus")[0]["substitutes"]
    # The command takes its relations from the system's WordNet, if there is one.
    ours = lexicon.substitutes(text, "bass", limit=len(theirs))
    assert [(it.word, it.probability) for it in ours] == [(it["word"], it["probability"]) for it in theirs]


def test_sketches_and_lines_are_the_commands(lexicon, printed):
    sketch = lexicon.sketch("bass", where={"topic": "fish"})
    assert_holds(sketch, printed("sketch", "bass", "--where", "topic=fish", "--limit", 10)[0])
    best = sketch.collocates[0]
    lines = lexicon.concordance("bass", collocate=best.word, relation=best.relation, where={"topic": ["fish"]}, limit=0)
    assert lines.count == len(lines.lines) == best.count
    page = lexicon.concordance("bass", sense="bass#NOUN#1", limit=7)
    assert_holds(list(page), printed("concordance", "bass", "--sense", "bass#NOUN#1", "--limit", 7))


def test_the_glossary_is_that_of_the_export(lexicon, tmp_path):
    [file] = lexicon.export("glossary", tmp_path / "glossary.csv", top=5)
    assert [entry.term for entry in lexicon.glossary(top=5)] == polars.read_csv(file)["term"].to_list()
    [guitar] = lexicon.glossary(terms=["guitars"])
    assert guitar.word == "guitar" and guitar.broader == ["instrument"]


def test_an_exported_lexicon_opens(lexicon, tmp_path):
    exported = sensemill.open(*lexicon.export("lexicon", tmp_path / "own.lexicon"))
    assert exported.senses("bass")[0].members == lexicon.senses("bass")[0].members
    with pytest.raises(sensemill.NoTableError):
        exported.concordance("bass")


def test_a_notebook_gets_text_as_text(tmp_path):
    texts = [f"The {name} wrote <script>alert({at})</script> to the editor." for at, name in enumerate(["cook"] * 9)]
    lexicon = sensemill.build(polars.DataFrame({"text": texts, "id": ["<b>" + it for it in texts]}), out=tmp_path, id="id")
    page = lexicon.concordance("editor")._repr_html_()
    assert "&lt;b&gt;The cook" in page and "<script" not in page and "<b>editor</b>" in page


def test_entries_and_sketches_draw_themselves(lexicon):
    assert "<b>bass</b>" in lexicon.entry("bass")._repr_html_()
    sketch = lexicon.sketch("guitar")
    assert f"{sketch.collocates[0].word} ({sketch.collocates[0].count})" in sketch._repr_html_()


def test_a_graph_is_clustered():
    pairs = [("bank", "shore"), ("shore", "coast"), ("coast", "bank"), ("bank", "fund"), ("fund", "trust")]
    clusters = sensemill.cluster([*pairs, ("trust", "bank", 1)], method="watset")
    assert clusters == [["bank", "coast", "shore"], ["bank", "fund", "trust"]]


@pytest.mark.parametrize(
    ("ask", "error", "cause"),
    [
        (lambda it: it.senses("guitarr"), sensemill.UnknownWordError, "did you mean `guitar`"),
        (lambda it: it.senses("bass", pos="nown"), sensemill.UsageError, "no Universal POS tag"),
        (lambda it: it.senses(None), TypeError, "str"),
        (lambda it: it.senses("\ud83d"), UnicodeEncodeError, "surrogate"),
        (lambda it: it.table("vectors"), sensemill.NoTableError, "vectors"),
        (lambda it: it.concordance("bass", order="best"), sensemill.UsageError, "`left`"),
        (lambda it: it.export("solr", "x", kind=1), sensemill.UsageError, "no option `kind`"),
        (lambda it: it.substitutes("No fish here.", "bass"), sensemill.UsageError, "bass"),
        (lambda _: sensemill.open("nowhere"), sensemill.NoBuildError, "no finished build"),
        (lambda _: sensemill.cluster([("a", "b", -1)]), sensemill.SensemillError, "weight"),
    ],
)
def test_a_wrong_question_names_its_cause(lexicon, ask, error, cause):
    with pytest.raises(error, match=cause):
        ask(lexicon)
    assert "bass" in lexicon and "guitarr" not in lexicon
