import subprocess
import sys

import pytest
import spacy

TEXTS = ["The student tuned the mellow bass in the studio.", "", "🐟 The sailor caught a sea trout and a bass in the lake."]


@pytest.fixture
def nlp(lexicon):
    nlp = spacy.blank("en")
    nlp.add_pipe("sensemill", config={"lexicon": str(lexicon.path)})
    return nlp


@pytest.mark.parametrize("processes", [1, 2])
def test_tokens_get_the_senses_of_tag_and_terms_get_spans(nlp, lexicon, processes):
    music, empty, fishing = nlp.pipe(TEXTS, batch_size=2, n_process=processes)
    tags = lexicon.tag(TEXTS).to_dict()
    expected = [sense for sense, text in zip(tags["sense"], tags["text"]) if text == "bass"]
    assert [token._.sense for doc in (music, fishing) for token in doc if token.text == "bass"] == expected
    assert len(set(expected)) == 2 and music[0]._.sense is None and not empty.spans["sensemill"]
    [term] = fishing.spans["sensemill"]
    assert (term.text, term.label_, term[0]._.sense) == ("sea trout", "sea trout#NOUN#0", "sea trout#NOUN#0")
    assert 0 < term._.sense_confidence <= 1


def test_a_saved_pipeline_loads_with_no_import_of_sensemill(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    script = "import sys, spacy; print(spacy.load(sys.argv[1])('The student tuned the guitar.')[4]._.sense)"
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True).strip() == "guitar#NOUN#0"
