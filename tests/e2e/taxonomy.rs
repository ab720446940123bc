//! Projection learning, and taxonomies.

use crate::support::{Space, TOY};
use crate::toy_corpus::TOPICS;

/// Vectors in which each topic's members lie around one axis and its hypernym on another, and the pairs between them.
fn write_topics(space: &Space) {
    let (mut rng, mut vectors, mut pairs) = (fastrand::Rng::with_seed(1), String::new(), String::new());
    let mut line = |word: &str, own: usize| {
        let values = (0..12).map(|axis| (f32::from(axis == own) + (rng.f32() - 0.5) / 5.0).to_string());
        format!("{word} {}\n", values.collect::<Vec<_>>().join(" "))
    };
    for (axis, topic) in TOPICS.iter().enumerate() {
        vectors += &line(topic.hypernym, 6 + axis);
        for member in topic.members.split(' ').skip(1) {
            vectors += &line(member, axis);
            pairs += &format!("{member}\t{}\thyper\n{member}\tfarmer\trandom\n", topic.hypernym);
        }
    }
    space.write("toy.vec", vectors);
    space.write("pairs.tsv", pairs);
}

const PROJECTION: &str =
    "run projection --input vectors=toy.vec --out out --set projection.epochs=60 --set projection.rate=0.02";

#[test]
fn a_projection_names_the_hypernyms_of_words_that_it_never_saw() {
    let space = Space::new();
    write_topics(&space);
    for setting in ["regularizer=none", "regularizer=asymmetric", "reproject=true", "clusters=6"] {
        space.run(&format!("{PROJECTION} --input pairs=pairs.tsv --set pairs.held_out=0.3 --set projection.{setting}"));
        let scores = space.json("eval hypernymy --gold pairs.tsv --out out");
        assert_eq!([&scores["hit_at_1"], &scores["auc"], &scores["mrr"]], [1.0, 9.0, 1.0], "{setting}");
        assert!(scores["words"].as_u64() > Some(10) && scores["baseline.hit_at_1"].as_f64() < Some(0.3), "{scores}");
    }
    assert_eq!(
        space.run("hypernyms Cobra unheard --top 1 --out out").stdout,
        "cobra: reptile\nunheard has no vector\n"
    );
    assert!(
        space
            .rows("out/predicted_hypernyms", &["hyponym", "hypernym", "rank"])
            .contains(&["eel", "fish", "1"].map(String::from).to_vec())
    );
    space.run(&format!("{PROJECTION} --input pairs=pairs.tsv"));
    space.write("gold/pairs.tsv", "cobra\treptile\n");
    space.fails("eval hypernymy --gold gold --out out", 1, &["trained on every hyponym", "held_out"]);
}

#[test]
fn a_projection_learns_from_a_lexicon_and_is_scored_as_in_semeval() {
    let space = Space::new();
    write_topics(&space);
    space.run(&format!("{PROJECTION} --input lexicon={}", TOY.path("out").display()));
    space.write("test/data/1A.data.txt", "cobra\tConcept\nunheard of\tEntity\n");
    space.write("test/gold/1A.gold.txt", "reptile\nthing\tobject\n");
    space.write("answers.txt", "\nstuff\tobject\n");
    let score = |source| space.json(&format!("eval hypernymy --gold test/gold/1A.gold.txt {source}"));
    assert_eq!([&score("--out out")["map"], &score("--answers answers.txt")["mrr"]], [0.5, 0.25]);
}

#[test]
fn a_projection_takes_a_build_s_vectors_however_they_were_trained() {
    let space = Space::new();
    write_topics(&space);
    let text = TOY.path("toy.txt");
    let plain = "--set vectors.dependencies=0 --set vectors.epochs=1 --set vectors.dimensions=8";
    space.run(&format!("run sensegram vectors --corpus {} {plain} --out plain", text.display()));
    let report = space.json("run projection projection --input lexicon=plain --input pairs=pairs.tsv --out out");
    let built = report["stages"].as_array().unwrap().iter().filter(|stage| stage["state"] == "built");
    assert_eq!(built.map(|stage| &stage["name"]).collect::<Vec<_>>(), ["pairs", "projection"]);
}

fn edges(space: &Space) -> String {
    space
        .rows("out/taxonomy", &["term", "parent", "reason"])
        .iter()
        .map(|row| row.join(">"))
        .collect::<Vec<_>>()
        .join(", ")
}

#[test]
fn a_taxonomy_is_induced_from_a_lexicon_in_the_users_spelling() {
    let space = Space::new();
    space.write(
        "terms.csv",
        "\u{feff}Our terms\r\n\r\nWord\r\nReptiles\r\ncobra\r\n\r\nking cobra\r\ntrout\r\nfish\r\n\"salt, coarse\"\r\n",
    );
    let lexicon = TOY.path("out");
    space.run(&format!(
        "run taxonomy --input domain_terms=terms.csv --input lexicon={} --set taxonomy.root=life --out out",
        lexicon.display()
    ));
    assert_eq!(
        edges(&space),
        "Reptiles>life>root, cobra>Reptiles>pattern, fish>life>root, king cobra>cobra>compound, trout>fish>pattern"
    );
    assert_eq!(space.rows("out/unplaced_terms", &["term"]), [["salt, coarse"]]);
    assert!(!space.path("out/thesaurus").exists());
}

#[test]
fn with_no_draft_guesses_are_chained_only_when_forced() {
    let space = Space::new();
    space.write("terms.txt", "kidney\norgan\ninstrument\n");
    space.write("counts.tsv", "kidney\torgan\t4\norgan\tinstrument\t3\n");
    let run = "run taxonomy --input domain_terms=terms.txt --input evidence=counts.tsv --out out";
    space.run(run);
    assert_eq!(edges(&space), "kidney>organ>pattern");
    assert_eq!(space.rows("out/unplaced_terms", &["term"]), [["instrument"]]);
    space.run(&format!("{run} --set taxonomy.forced=true"));
    assert_eq!(edges(&space), "kidney>organ>pattern, organ>instrument>pattern");
}

#[test]
fn a_pair_that_denoising_removed_makes_no_edge() {
    let space = Space::new();
    space.write("terms.txt", "symptom\ncancer\n");
    space.write("noisy.tsv", "hyponym\thypernym\tcount\nsymptom\tcancer\t9\ncobra\treptile\t9\n");
    let run = "run taxonomy --input domain_terms=terms.txt --input noisy_hypernyms=noisy.tsv --out out";
    space.run(&format!("{run} --set hypernyms.min_score=1"));
    assert_eq!(space.rows("out/term_pairs", &["hyponym", "hypernym"]), [["symptom", "cancer"]]);
    assert_eq!(edges(&space), "");
}

#[test]
fn a_name_does_not_place_the_term_whose_plural_it_looks_like() {
    let space = Space::new();
    space.write("terms.txt", "giant\nYankees\nteam\n");
    let rows = ["giants", "yankees"].map(|name| format!("{name},{name}#PROPN#0,team,team#NOUN#0,0.9,kept\n"));
    space.write("isa.csv", format!("hyponym,sense,hypernym,hypernym_sense,score,origin\n{}", rows.concat()));
    space.run("run taxonomy --input domain_terms=terms.txt --input hypernyms=isa.csv --out out");
    assert_eq!(space.rows("out/taxonomy", &["term", "parent"]), [["Yankees", "team"]]);
}

#[test]
fn a_heading_gathers_the_loose_terms_whose_main_sense_is_shown_under_it() {
    let space = Space::new();
    space.write("terms.txt", "Kidneys\nliver\nheart\nspleen\nplant\naspirin\nasthma\ndisease\n");
    let rows = "asthma#NOUN#0,disease,1 asthma#NOUN#0,organ,1 kidney#NOUN#0,organ,1 liver#NOUN#0,organ,1 heart#NOUN#1,organ,1 \
                spleen#NOUN#0,organ,0 plant#NOUN#0,factory,0 plant#PROPN#0,organ,1 aspirin#NOUN#0,drug,1";
    let row = |row: &str| format!("{},{row},,0.9,kept\n", row.split('#').next().unwrap());
    let rows = String::from_iter(rows.split(' ').map(row));
    space.write("isa.csv", format!("hyponym,sense,hypernym,shown,hypernym_sense,score,origin\n{rows}"));
    let run = "run taxonomy --input domain_terms=terms.txt --input hypernyms=isa.csv --out out";
    space.run(run);
    assert_eq!(edges(&space), "asthma>disease>class");
    space.run(&format!("{run} --set taxonomy.headings=2 --set taxonomy.root=medicine"));
    assert_eq!(
        edges(&space),
        "Kidneys>organ>heading, asthma>disease>class, disease>medicine>root, liver>organ>heading, organ>medicine>root"
    );
    assert_eq!(space.rows("out/unplaced_terms", &["term"]).concat(), ["aspirin", "heart", "plant", "spleen"]);
}

fn refine(space: &Space, more: &str) {
    space.write(
        "draft.taxo",
        "1\tapple\tbread\n2\tbread\tfood\n3\tfood\tbread\n4\tfruit\tfood\n5\tplum\tfruit\n6\t5\" pie\tpie\n",
    );
    space.write("counts.tsv", "apples\tfruit\t40\nplum\tfruit\t9\npie\tbread\t30\nfruit\tapple\t2\n");
    space.run(&format!(
        "run taxonomy --input draft=draft.taxo --input evidence=counts.tsv --set taxonomy.root=food --out out {more}"
    ));
}

#[test]
fn a_draft_is_mended_and_its_changes_are_listed() {
    let space = Space::new();
    refine(&space, "");
    let mended = "5\" pie>pie>compound, apple>fruit>pattern, bread>food>draft, fruit>food>draft, pie>bread>pattern, plum>fruit>pattern";
    assert_eq!(edges(&space), mended);
    let changes: Vec<_> = space
        .rows("out/taxonomy_changes", &["term", "change", "parent", "reason"])
        .iter()
        .map(|row| row.join(" "))
        .collect();
    assert_eq!(
        changes,
        [
            "apple added fruit pattern",
            "apple removed bread replaced",
            "food removed bread cycle",
            "pie added bread pattern"
        ]
    );
    space.write("pins.csv", "term,parent\napple,pie\n");
    space.write("toy.vec", "apple 1 0\nplum 1 0.1\nbread 0 1\n");
    refine(&space, "--input pins=pins.csv --set taxonomy.embedding=word2vec --input vectors=toy.vec");
    assert_eq!(edges(&space), mended.replace("apple>fruit>pattern", "apple>pie>pinned"));
    space.fails("run taxonomy --out none --input evidence=counts.tsv", 2, &["domain_terms"]);
}

#[test]
fn exports_hold_every_edge() {
    let space = Space::new();
    refine(&space, "");
    space.run("export taxo --out out --to mended.taxo");
    let scores = space.json("eval taxonomy --gold mended.taxo --out out");
    assert_eq!([&scores["f1"], &scores["fowlkes_mallows"]], [1.0, 1.0]);
    assert_eq!(space.json("eval taxonomy --gold mended.taxo --answers draft.taxo")["precision"], 4.0 / 6.0);
    let (dot, skos) = (space.run("export graphviz --out out").stdout, space.run("export skos --out out").stdout);
    assert!(
        dot.contains("\"pie\" -> \"5\\\" pie\";") && dot.contains("\"fruit\" -> \"apple\" [style=dashed];"),
        "{dot}"
    );
    assert_eq!([skos.matches("skos:broader").count(), skos.matches("topConceptOf").count()], [6, 1]);
}

#[test]
fn every_term_of_a_users_hierarchy_gets_a_point_but_not_what_a_corpus_said_once() {
    let space = Space::new();
    let points = |pairs: &str, more: &str| {
        space.write("pairs.csv", pairs);
        space.run(&format!("run taxonomy poincare_vectors --input term_pairs=pairs.csv --out ball {more}"));
        sensemill_table::Table::open(&space.path("ball/poincare_vectors")).unwrap().rows()
    };
    let own = "hyponym,hypernym,count\noak,tree,1\nelm,tree,1\ntree,plant,3\n";
    assert_eq!(points(own, ""), 4);
    assert_eq!(points(own, "--set poincare_vectors.min_count=2"), 2);
    assert_eq!(points("hyponym,hypernym,count,denoised\noak,idea,1,0\ntree,plant,3,0.9\n", ""), 2);
}
