//! `sensemill train`, on a made-up language whose grammar a model should learn completely.

use std::fmt::Write as _;
use std::io::Write as _;

use sensemill::Pos;
use sensemill_text::{Model, Relation, annotate};

use crate::support::Space;

/// Sentences of the form subject, object, verb. Plurals end in "-ak", adjectives in "-i" and verbs in "-ot".
/// Words are random, so another seed gives words that training has never seen.
fn treebank(seed: u64, sentences: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut text = String::new();
    for _ in 0..sentences {
        let stem = |rng: &mut fastrand::Rng| (0..5).map(|_| rng.char('l'..='s')).collect::<String>();
        let adjectives = [rng.usize(..3), rng.usize(..3)];
        let verb = adjectives[0] + adjectives[1] + 3;
        let mut words = Vec::new();
        for (count, relation) in adjectives.into_iter().zip(["nsubj", "obj"]) {
            let noun = words.len() + count + 1;
            words.extend((0..count).map(|_| (stem(&mut rng), "i", "ADJ", noun, "amod")));
            words.push((stem(&mut rng), "ak", "NOUN", verb, relation));
        }
        words.extend([(stem(&mut rng), "ot", "VERB", 0, "root"), (".".into(), "", "PUNCT", verb, "punct")]);
        for (id, (stem, ending, pos, head, relation)) in (1..).zip(words) {
            writeln!(text, "{id}\t{stem}{ending}\t{stem}\t{pos}\t_\t_\t{head}\t{relation}\t_\t_").unwrap();
        }
        text.push('\n');
    }
    text
}

/// A multiword token, an empty node and two crossing arcs.
const AWKWARD: &str = "# sent_id = 1\n\
    1-2\tzum\t_\t_\t_\t_\t_\t_\t_\t_\n\
    1\tzu\tzu\tADP\t_\t_\t3\tcase\t_\t_\n\
    2\tdem\t_\tDET\t_\t_\t4\tdet:poss\t_\t_\n\
    2.1\tist\t_\t_\t_\t_\t_\t_\t3:cop\t_\n\
    3\tHaus\tHaus\tNOUN\t_\t_\t0\troot\t_\t_\n\
    4\tHof\tHof\tNOUN\t_\t_\t3\tnmod\t_\tSpaceAfter=No\n\n";

#[test]
fn a_model_learns_a_new_language() {
    let space = Space::new();
    space.write("xx_toy-ud-train.conllu", treebank(1, 200) + AWKWARD);
    space.write("test.conllu", treebank(2, 50));
    let report = space.json("train xx_toy-ud-train.conllu --out xx.model");
    assert_eq!((report["language"].as_str(), report["sentences"].as_u64()), (Some("xx"), Some(201)));
    let scores = space.json("eval treebank --gold test.conllu --model xx.model");
    for measure in ["upos", "lemmas", "uas", "las"] {
        assert!(scores[measure].as_f64().unwrap() > 0.98, "{scores}");
    }

    let model = Model::from_bytes(&std::fs::read(space.path("xx.model")).unwrap()).unwrap();
    let shard = annotate(&["lomak rossi pormak sollot."], Some(&model));
    let sentence = shard.sentences().next().unwrap();
    let object = (sentence.word(2), sentence.pos(2), sentence.relation(2), sentence.head(2));
    assert_eq!(object, ("porm", Pos::Noun, Relation::Obj, Some(3)));
}

#[test]
fn the_model_is_the_same_however_the_treebank_was_saved_and_on_any_threads() {
    let space = Space::new();
    let (first, second) = (treebank(1, 20), treebank(2, 20));
    space.write("all.conllu", format!("{first}{second}"));
    space.write("first.conllu", format!("\u{FEFF}\r\n{}", first.trim_end().replace('\n', "\r\n")));
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(second.as_bytes()).unwrap();
    space.write("second.conllu.gz", packer.finish().unwrap());
    space.run("train first.conllu second.conllu.gz --language fi --out a.model");
    let mut alone = space.command("train all.conllu --language Finnish --out b.model");
    assert!(alone.env("RAYON_NUM_THREADS", "1").output().unwrap().status.success());
    assert!(std::fs::read(space.path("a.model")).unwrap() == std::fs::read(space.path("b.model")).unwrap());
}

#[test]
fn scores_are_shares_of_the_words() {
    let space = Space::new();
    // The second word's tag, the fourth's lemma and relation, and the last one's head are not what a parser says.
    space.write(
        "gold.conllu",
        "1\tThe\tthe\tDET\t_\t_\t2\tdet:predet\t_\t_\n\
         2\tdog\tdog\tINTJ\t_\t_\t3\tnsubj:pass\t_\t_\n\
         3\tate\teat\tVERB\t_\t_\t0\troot\t_\t_\n\
         4\tit\tthey\tPRON\t_\t_\t3\tvocative\t_\t_\n\
         5\t.\t.\tPUNCT\t_\t_\t1\tpunct\t_\t_\n",
    );
    let scores = space.json("eval treebank --gold gold.conllu");
    assert_eq!(["upos", "lemmas", "uas", "las"].map(|name| scores[name].as_f64().unwrap()), [0.8, 0.8, 0.8, 0.6]);
}

#[test]
fn a_bad_treebank_is_refused_with_its_line() {
    let space = Space::new();
    for (right, wrong, line, cause) in [
        ("\tADP\t", " ADP ", "line 3", "10 fields"),
        ("ADP", "APPR", "line 3", "`APPR` is not a tag"),
        ("case", "prep", "line 3", "`prep` is not a relation"),
        ("3\tcase", "_\tcase", "line 3", "needs a tag, a head"),
        ("3\tcase", "9\tcase", "line 3", "head 9 is outside"),
        ("0\troot", "4\troot", "line 3", "cycle"),
        ("4\tHof", "1\tHof", "line 7", "blank line"),
    ] {
        space.write("bad.conllu", AWKWARD.replace(right, wrong));
        space.fails("train bad.conllu --language de --out de.model", 1, &["bad.conllu", line, cause]);
    }
    space.write("empty.conllu", "# nothing\n");
    space.fails("train empty.conllu --out de.model", 1, &["empty.conllu", "no sentence"]);
    assert!(!space.path("de.model").exists());
}

#[test]
fn wrong_options_are_refused() {
    let space = Space::new();
    space.write("one.conllu", AWKWARD);
    space.fails("train one.conllu --out de.model", 2, &["--language"]);
    space.fails("train one.conllu --language 42 --out de.model", 2, &["ISO 639"]);
    space.fails("train one.conllu --language de --wordnet . --out de.model", 2, &["English only"]);
    space.fails("train one.conllu --language en --wordnet . --out de.model", 1, &["cntlist.rev"]);
    space.fails("train one.conllu --language de --out missing/de.model", 1, &["missing/de.model"]);
    space.fails("train one.conllu --language de --out one.conllu", 2, &["not a model"]);
    // One sentence is enough, and a model may replace a model.
    space.run("train one.conllu --language de --out de.model");
    space.run("train one.conllu --language de --out de.model");
}
