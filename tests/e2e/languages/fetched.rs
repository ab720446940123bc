//! `fetch language` against a loopback mirror, and the runs that find its model.

use std::sync::mpsc::{Receiver, channel};

use super::toy_treebank::treebank;
use crate::fetch::mock;
use crate::support::Space;

const FRENCH: &str = "La loutre vit au bord des rivières et des lacs, où elle chasse la nuit les poissons et les écrevisses. \
    Sa fourrure épaisse la protège du froid de l'eau pendant tout l'hiver. Comme beaucoup de berges ont été aménagées, elle est \
    devenue rare dans une grande partie du pays, mais elle revient lentement depuis quelques années.\n";
const RUN: &str = "run lexicon sentences --corpus fr.txt --out out";
const MODEL: &str = ".cache/sensemill/models/fr.model";

/// Serves `body` under every name. The receiver gets each path that is asked for.
fn mirror(body: String) -> (String, Receiver<String>) {
    let (sender, paths) = channel();
    let address = mock::serve(move |request| {
        sender.send(request.path().to_owned()).ok();
        mock::response("200 OK", &body)
    });
    (address, paths)
}

fn fetch(space: &Space, address: &str) -> (bool, String) {
    let output = space.command(&format!("fetch language fr --mirror {address}")).env("NO_PROXY", "*").output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn is_tagged(space: &Space) -> bool {
    space.rows("out/token_types", &["pos"]).iter().all(|row| row != &["X"])
}

#[test]
fn a_fetched_model_is_found_by_the_corpus_s_language_and_held_by_the_build() {
    let (space, (address, paths)) = (Space::new(), mirror(treebank(1, 30)));
    space.write("fr.txt", FRENCH.repeat(20));
    space.fails(RUN, 1, &["French", "sensemill fetch language fr"]);
    assert!(space.run(&format!("{RUN} --set sentences.language=fr")).stdout.contains("sensemill fetch language fr"));
    assert!(!is_tagged(&space));

    let (is_done, said) = fetch(&space, &address);
    assert!(is_done && said.contains("CC BY-SA 4.0") && said.contains("raw.words"), "{said}");
    let file = |part| format!("/UniversalDependencies/UD_French-GSD/r2.16/fr_gsd-ud-{part}.conllu");
    assert_eq!(Vec::from_iter(paths.try_iter()), [file("train"), file("test")]);
    assert!(space.run("fetch language").stdout.contains("CC BY-SA 4.0, fetched"));

    assert!(!space.run("parse --corpus fr.txt").stdout.contains("\tX\t"));
    space.run(RUN);
    assert!(is_tagged(&space));
    assert_eq!(space.rows("out/supplied_model", &["language"]), [["fr"]]);
    let held = space.rows("out/supplied_model", &["model"]);
    space.write("other.conllu", treebank(2, 30));
    space.run(&format!("train other.conllu --language fr --out {MODEL}"));
    space.run("run lexicon sentences --out out");
    assert!(space.rows("out/supplied_model", &["model"]) != held);

    space.run(&format!("{RUN} --set sentences.language=fr --drop model"));
    assert!(!is_tagged(&space));
    space.run(&format!("{RUN} --set sentences.language=fr"));
    assert!(is_tagged(&space));
    assert_eq!(paths.try_iter().count(), 0);
}

#[test]
fn a_cached_model_replaces_neither_the_user_s_own_nor_the_english_one() {
    let space = Space::new();
    space.write("fr.txt", FRENCH.repeat(20));
    space.write("en.txt", crate::toy_corpus::text(1, 50));
    assert!(fetch(&space, &mirror(treebank(1, 30)).0).0);
    std::fs::copy(space.path(MODEL), space.path("own.model")).unwrap();
    space.run(&format!("{RUN} --input model=own.model"));
    space.fails(RUN, 2, &["own.model", "--drop model"]);
    space.run("run lexicon sentences --corpus en.txt --out english");
    assert!(space.rows("english/supplied_model", &["language"]).is_empty());
}

#[test]
fn what_cannot_be_fetched_is_explained_and_leaves_no_model() {
    let (space, (address, paths)) = (Space::new(), mirror("<html>Sign in</html>".into()));
    let asked = |code| format!("fetch language {code} --mirror {address}");
    space.fails(&asked("xx"), 2, &["sensemill train", "fr, ga"]);
    space.fails(&asked("en"), 2, &["built in"]);
    space.fails(&asked("ja"), 2, &["MeCab", "tokenized=true"]);
    space.fails(&format!("fetch wordnet fr --mirror {address}"), 2, &["fetch language"]);
    assert_eq!(paths.try_iter().count(), 0);
    let (is_done, said) = fetch(&space, &address);
    assert!(!is_done && said.contains("fr_gsd-ud-train.conllu, line 1") && said.contains("remove it"), "{said}");
    assert!(!space.path(MODEL).exists());
}

#[test]
fn text_without_spaces_is_refused_until_it_comes_cut() {
    let space = Space::new();
    for (code, whole, cut) in [
        ("zh", "水獭生活在河边。", "水獭 生活 在 河边 。"),
        ("ja", "カワウソは川の近くに住んでいます。", "カワウソ は 川 の 近く に 住ん で います 。"),
        ("th", "นากอาศัยอยู่ริมแม่น้ำและจับปลาตอนกลางคืน", "นาก อาศัย อยู่ ริม แม่น้ำ"),
    ] {
        space.write("whole.txt", format!("{whole}\n").repeat(20));
        space.write("cut.txt", format!("{cut}\n").repeat(20));
        let (run, language) = ("run lexicon sentences --out out --corpus", format!("--set sentences.language={code}"));
        space.fails(&format!("{run} whole.txt"), 1, &["whole.txt", "sentences.tokenized=true"]);
        space.fails(&format!("{run} whole.txt {language}"), 1, &["whole.txt", "sentences.tokenized=true"]);
        space.fails("parse --corpus whole.txt", 1, &["sentences.tokenized=true"]);
        space.run(&format!("{run} cut.txt {language} --set sentences.tokenized=true"));
        assert_eq!(space.rows("out/token_types", &["form"]).concat().join(" "), cut);
    }
}
