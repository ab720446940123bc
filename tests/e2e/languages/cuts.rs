//! What a model learns of cutting words.

use sensemill_text::{Language, Model, Shard, annotate, annotate_untagged, byte_ranges};

use super::toy_treebank::treebank;
use crate::support::Space;

fn forms(shard: &Shard) -> String {
    let sentences = shard.sentences().map(|it| (0..it.len()).map(|at| it.form(at)).collect::<Vec<_>>().join(" "));
    sentences.collect::<Vec<_>>().join(" | ")
}

fn trained(space: &Space) -> Model {
    space.write("train.conllu", treebank(1, 200));
    space.run("train train.conllu --language xx --out xx.model");
    Model::from_bytes(&std::fs::read(space.path("xx.model")).unwrap()).unwrap()
}

#[test]
fn elisions_contractions_clitics_and_abbreviations_are_learned() {
    let space = Space::new();
    let model = trained(&space);
    space.write("test.conllu", treebank(2, 50));
    let scores = space.json("eval treebank --gold test.conllu --model xx.model");
    for measure in ["raw.sentences", "raw.words", "raw.upos", "raw.lemmas", "raw.las"] {
        assert!(scores[measure].as_f64().unwrap() > 0.98, "{scores}");
    }

    let text = "K’lomak rossotse zo pormase. Ko sol-rak mollot-mi zu hr. Bolma. Ko pak norrot zu Bolman.";
    let shard = annotate(&[text], Some(&model));
    let cut = "K’ lomak rossot se zo pormase . | Ko sol-rak mollot -mi zu hr. Bolma . | Ko pak norrot zu Bolman .";
    assert_eq!(forms(&shard), cut);
    let sentences: Vec<_> = shard.sentences().collect();
    assert_eq!([sentences[0].word(4), sentences[1].word(6), sentences[2].word(4)], ["zu", "bolma", "bolma"]);
    let spelled = |at: usize| {
        let words = model.spell_out(sentences[at]).into_iter();
        let show =
            words.map(|(token, it)| format!("{token}:{}={}>{}", it.written, it.form, it.head.map_or(0, |at| at + 1)));
        show.collect::<Vec<_>>().join(" ")
    };
    let first = "0:K’=K’>2 1:lomak=lomak>3 2:rossotse=rossot>0 3:=se>3 4:zo=zu>7 4:=ko>7 5:pormase=pormase>3 6:.=.>3";
    assert_eq!(spelled(0), first);
    assert!(spelled(1).contains("2:mollot-mi=mollot>0 3:=mi>3"), "{}", spelled(1));

    // What `parse` writes is a treebank with multiword tokens, whose text the same model cuts in the same way.
    space.write("text.txt", text);
    space.run("parse --corpus text.txt --input model=xx.model --to parsed.conllu");
    let parsed = std::fs::read_to_string(space.path("parsed.conllu")).unwrap();
    assert!(parsed.contains("\n5-6\tzo\t_\t_\t_\t_\t_\t_\t_\t_\n5\tzu\tzu\tADP\t_\t_\t7\tcase"), "{parsed}");
    assert_eq!(space.json("eval treebank --gold parsed.conllu --model xx.model")["raw.las"], 1.0);
}

#[test]
fn learned_cuts_lose_nothing_of_any_text() {
    let (model, mut rng) = (trained(&Space::new()), fastrand::Rng::with_seed(1));
    let parts: Vec<&str> =
        "K'|k’|'|-|mi|-mi|ot|se|zo|É|ß|猫|10|000|.|,|«|»|\u{301}|\u{AD}|[4]| | | |\n".split('|').collect();
    let mut paragraph = || (0..rng.usize(..30)).map(|_| parts[rng.usize(..parts.len())]).collect::<String>();
    let paragraphs: Vec<String> = (0..2000).map(|_| paragraph()).collect();
    let paragraphs: Vec<&str> = paragraphs.iter().map(String::as_str).collect();
    let letters = |text: &str| text.replace(|c: char| c.is_whitespace() || "-\u{AD}".contains(c), "");
    let shard = annotate(&paragraphs, Some(&model));
    let (ranges, mut read) = (byte_ranges(&shard, &paragraphs), vec![String::new(); paragraphs.len()]);
    for (span, sentence) in shard.spans.iter().zip(shard.sentences()) {
        for (at, range) in ranges[span.range()].iter().enumerate() {
            assert_eq!(letters(&paragraphs[span.line as usize][range.clone()]), letters(sentence.form(at)));
        }
        let words = model.spell_out(sentence);
        assert_eq!(words.iter().filter(|(_, word)| word.head.is_none()).count(), 1);
        read[span.line as usize].extend(words.iter().map(|(_, word)| &*word.written));
    }
    assert!(read.iter().zip(&paragraphs).all(|(read, paragraph)| letters(read) == letters(paragraph)));
}

#[test]
fn listed_elisions_are_cut_without_a_model() {
    let text = "L’eau d'aujourd'hui, cf. Annexe. Il dit : « Qu'importe. » Puis l'« acte » suit.";
    let cut = "L’ eau d' aujourd'hui , cf. Annexe . | Il dit : « Qu' importe . » | Puis l' « acte » suit .";
    assert_eq!(forms(&annotate_untagged(&[text], Language::of("fr"))), cut);
}

#[test]
fn a_treebank_whose_text_is_tokenised_gets_no_raw_scores() {
    let space = Space::new();
    space.write("raw.conllu", treebank(1, 5));
    space.write("spaced.conllu", treebank(1, 5).replace("SpaceAfter=No", "_"));
    assert!(space.json("eval treebank --gold raw.conllu")["raw.words"].is_number());
    assert!(space.json("eval treebank --gold spaced.conllu")["raw.words"].is_null());
}

#[test]
fn a_treebank_without_spaces_is_refused() {
    let space = Space::new();
    space.write(
        "zh.conllu",
        "1\t猫\t猫\tNOUN\t_\t_\t2\tnsubj\t_\tSpaceAfter=No\n2\t睡觉\t睡觉\tVERB\t_\t_\t0\troot\t_\t_\n",
    );
    space.fails("train zh.conllu --language zh --out zh.model", 1, &["zh.conllu", "tokenized=true"]);
}
