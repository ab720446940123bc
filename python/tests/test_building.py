import sqlite3

import duckdb
import polars
import pytest

import sensemill


def rows(lexicon, table):
    return polars.DataFrame(lexicon.table(table))


def words_of(corpus, folder, **options):
    return rows(sensemill.build(corpus, out=folder, stages=["words"], **options), "words")


def test_the_command_and_the_function_build_equal_rows(frame, command, tmp_path):
    (tmp_path / "text.txt").write_text("\n\n".join(frame["body"]))
    command("run", "lexicon", "--corpus", tmp_path / "text.txt", "--out", tmp_path / "theirs")
    ours = sensemill.build(tmp_path / "text.txt", out=tmp_path / "ours")
    assert {"thesaurus", "senses", "hypernyms", "sense_tags"} <= set(ours.tables)
    for table in ours.tables:
        assert rows(ours, table).equals(polars.read_parquet(tmp_path / "theirs" / table / "*.parquet")), table


def test_every_kind_of_corpus_gives_the_same_words(frame, tmp_path):
    frame = frame.head(100)
    texts = frame["body"].to_list()
    for name, part in {"all": texts, "0": texts[:50], "1": texts[50:]}.items():
        (tmp_path / f"{name}.txt").write_text("\n\n".join(part))
    expected = words_of(tmp_path / "all.txt", tmp_path / "file")
    # Two files may be two shards, and a phrase recurs only within one. So only the verbs must be the same.
    of_two = words_of([str(tmp_path / "0.txt"), tmp_path / "1.txt"], tmp_path / "files")
    assert of_two.filter(pos="VERB").equals(expected.filter(pos="VERB"))
    assert expected.filter(polars.col("word") == "trout")["count"].sum() > 5
    tables = [frame, frame.to_pandas(), frame.to_arrow(), duckdb.sql("select * from frame")]
    for at, table in enumerate(tables):
        assert words_of(table, tmp_path / f"table{at}", text="body", id="key").equals(expected)
    database = sqlite3.connect(":memory:")
    cursor = (database.execute("select ?", [text]).fetchone()[0] for text in texts)
    iterables = [[None, *texts], cursor, frame["body"], frame.to_pandas()["body"], frame.to_arrow()["body"]]
    for at, iterable in enumerate(iterables):
        assert words_of(iterable, tmp_path / f"iterable{at}").equals(expected)


def test_other_columns_become_metadata(frame, lexicon):
    documents = rows(lexicon, "documents").select("document", "topic").head(len(frame))
    assert documents.rows() == frame.select("key", "topic").rows()


def test_spooled_texts_are_kept_for_the_next_run(frame, tmp_path, capsys):
    first = words_of(frame.head(100), tmp_path, text="body", progress=True)
    assert "; words" in capsys.readouterr().err
    assert words_of(None, tmp_path, progress=True).equals(first)
    assert "0 stages built" in capsys.readouterr().err


def test_a_failing_iterable_raises_its_own_exception_and_keeps_the_last_texts(frame, tmp_path):
    def failing():
        yield from ["A new text."] * 5000
        raise ZeroDivisionError

    first = words_of(frame["body"].head(100), tmp_path)
    with pytest.raises(ZeroDivisionError):
        sensemill.build(failing(), out=tmp_path)
    assert words_of(None, tmp_path).equals(first)


@pytest.mark.parametrize(
    ("corpus", "options", "error", "cause"),
    [
        ("nowhere/", {}, sensemill.FileError, "nowhere"),
        (3, {}, sensemill.UsageError, "not a int"),
        (["A text.", 3], {}, sensemill.UsageError, "text 1 is of the type int"),
        (["A text.", "\ud83d"], {}, sensemill.UsageError, "text 1 has a lone surrogate"),
        (["A text."], {"text": "body"}, sensemill.UsageError, "name columns"),
        (["A text."], {"settings": {"thesaurus.neighbours": 5}}, sensemill.UsageError, "neighbors"),
        (polars.DataFrame({"body": ["A text."]}), {}, sensemill.FileError, "no column `text` among: body"),
    ],
)
def test_a_wrong_request_names_its_cause(corpus, options, error, cause, tmp_path):
    with pytest.raises(error, match=cause):
        sensemill.build(corpus, out=tmp_path, **options)
