//! The public API answers as the commands do.

use sensemill::{Error, EvidenceLimits, Lexicon, Method, Passage, Pos, Query, Word, WsdOptions, cluster};
use serde_json::{Value, json};

use crate::support::{Space, TOY};

#[test]
fn a_word_is_looked_up_as_show_does() {
    let lexicon = Lexicon::open(TOY.path("out")).unwrap();
    let entry = lexicon.look_up("Python").unwrap().unwrap();
    assert!(entry.senses.iter().any(|sense| sense.hypernyms[0] == "reptile"));
    assert_eq!(serde_json::to_string_pretty(&entry).unwrap() + "\n", TOY.run("show Python --json --out out").stdout);
    assert!(lexicon.look_up("zyzzyva").unwrap().is_none());
}

#[test]
fn a_text_is_disambiguated_as_wsd_does() {
    let text = "The hunter trapped the venomous python.\nA zyzzyva installed the portable python.";
    let answers = Lexicon::open(TOY.path("out")).unwrap().disambiguator().unwrap().all_words(text).unwrap();
    let ours = answers.iter().map(|it| json!([it.span.start, it.line, it.sense().map(|sense| &sense.name)]));
    let printed = TOY.command("wsd --json --out out").arg(text).output().unwrap().stdout;
    let theirs = serde_json::Deserializer::from_slice(&printed).into_iter::<Value>().map(Result::unwrap);
    assert_eq!(
        ours.collect::<Vec<_>>(),
        theirs.map(|it| json!([it["start"], it["line"], it["sense"]])).collect::<Vec<_>>()
    );
    let pythons = answers.iter().filter(|it| it.text == "python").map(|it| &it.sense().unwrap().hypernyms[0]);
    assert_eq!(pythons.collect::<Vec<_>>(), ["reptile", "program"]);
}

#[test]
fn relations_come_with_scores_ids_and_limits() {
    let lexicon = Lexicon::open(TOY.path("out")).unwrap();
    let stored = TOY.rows("out/thesaurus", &["word", "pos", "neighbor", "score"]);
    let stored = stored.iter().filter(|row| row[..2] == ["reptile", "NOUN"]).take(3);
    let stored: Vec<(String, f32)> = stored.map(|row| (row[2].clone(), row[3].parse().unwrap())).collect();
    let found = lexicon.neighbors("Reptiles", 3).unwrap().into_iter().map(|it| (it.word, it.score));
    assert!(stored.len() == 3 && found.eq(stored));
    assert!(lexicon.neighbors(Word::lemma("reptile").tagged(Pos::Adv), 3).unwrap().is_empty());
    assert_eq!(lexicon.hypernyms("cobra", 1).unwrap()[0].word, "reptile");

    let (senses, summary) =
        (lexicon.senses("python", 4).unwrap(), TOY.rows("out/sense_summary", &["sense", "sense_id"]));
    assert!(senses.len() > 1 && senses.iter().all(|it| summary.contains(&vec![it.name.clone(), it.id.to_string()])));
    assert!(senses.iter().all(|it| it.size > 4 && it.members.len() == 4 && it.member_scores.len() == 4));
    let answer = lexicon.disambiguator().unwrap().one_word("The venomous python slept.", "python").unwrap().remove(0);
    let (chosen, described) = (answer.sense().unwrap(), senses.iter().find(|it| it.hypernyms[0] == "reptile").unwrap());
    assert_eq!((chosen.id, chosen.share), (described.id, described.share));

    let mut listed = TOY.rows("out/synonyms", &["word", "synonym", "shown"]).into_iter().filter(|row| row[2] == "1");
    assert!(listed.all(|row| lexicon.synonyms(Word::lemma(&row[0]), 99).unwrap().iter().any(|it| it.word == row[1])));
}

#[test]
fn similarity_evidence_and_substitutes_are_those_of_the_commands() {
    let lexicon = Lexicon::open(TOY.path("out")).unwrap();
    let as_printed = |text: serde_json::Result<String>| serde_json::from_str::<Value>(&text.unwrap()).unwrap();
    assert_eq!(
        TOY.json("similarity cobra viper --out out")["similarity"],
        lexicon.similarity("Cobra", "viper").unwrap()
    );
    let explanation = lexicon.explain("cobra", "reptile", EvidenceLimits::default()).unwrap();
    assert_eq!(as_printed(serde_json::to_string(&explanation)), TOY.json("why cobra reptile --out out"));
    let text = "Zoë trapped the venomous python.";
    let found = lexicon.substitutes(Query::new(text, "python"), 3).unwrap();
    assert_eq!((&text[found.bytes], found.start, found.substitutes.len()), ("python", 25, 3));
    assert!(found.substitutes.iter().all(|it| crate::toy_corpus::TOPICS[0].contexts().contains(&&*it.word)));
    assert!(lexicon.diff(&lexicon).unwrap().appeared.is_empty());
}

#[test]
fn errors_say_what_kind_they_are() {
    let lexicon = Lexicon::open(TOY.path("out")).unwrap();
    assert!(matches!(Lexicon::open(TOY.path("nowhere")), Err(Error::NoBuild { .. })));
    assert!(
        matches!(lexicon.senses("pyhton", 1), Err(Error::UnknownWord { suggestion: Some(it), .. }) if it == "python")
    );
    assert!(matches!(lexicon.substitutes(Query::new("No snake.", "python"), 1), Err(Error::NoTarget(_))));
    let by_vectors = WsdOptions { method: Some(Method::Cosine), ..WsdOptions::default() };
    assert!(
        matches!(lexicon.disambiguator_with(&by_vectors), Err(Error::NoTable { table, .. }) if table == "sense_vectors")
    );
}

#[test]
fn answers_point_into_each_passage_in_bytes_and_serialise_as_they_print() {
    let texts = ["“Zoë” fed the veno-\r\nmous python.\nThe ﬂute was loud.", "", "A zyzzyva bit the py\u{AD}thon."];
    let passages =
        texts.iter().zip(0..).map(|(&text, at)| Passage { document: Some(at.to_string().into()), ..text.into() });
    let disambiguator = Lexicon::open(TOY.path("out")).unwrap().disambiguator().unwrap();
    let answers = disambiguator.answer(&disambiguator.parse(passages.collect(), None).unwrap()).unwrap();
    for answer in &answers {
        let text = texts[answer.document.as_ref().unwrap().parse::<usize>().unwrap()];
        let by_characters: String = text.chars().take(answer.span.end).skip(answer.span.start).collect();
        assert_eq!([&text[answer.bytes.clone()], &by_characters], [&answer.text; 2]);
        assert_eq!(answer.line, text[..answer.bytes.start].matches('\n').count() + 1);
        assert!(answer.features.iter().all(|clue| text[..clue.bytes.end].chars().count() == clue.end));
        let mut printed = Vec::new();
        answer.write_json(&mut printed);
        assert_eq!(String::from_utf8(printed).unwrap(), serde_json::to_string(answer).unwrap());
    }
    let known = answers.iter().filter(|answer| answer.sense().is_some()).map(|answer| answer.word().0);
    let wanted = ["venomous", "python", "flute", "python"];
    assert_eq!(known.filter(|word| wanted.contains(word)).collect::<Vec<_>>(), wanted);
}

#[test]
fn a_small_cache_keeps_its_bound_and_changes_no_answer() {
    let (bound, text) = (20_000, crate::toy_corpus::text(3, 20));
    let [small, large] = [bound, usize::MAX].map(|bytes| Lexicon::open_with_cache(TOY.path("out"), bytes).unwrap());
    let ask = |lexicon: &Lexicon| {
        json!([lexicon.disambiguator().unwrap().all_words(&text).unwrap(), lexicon.entry("bass").unwrap()])
    };
    assert!(ask(&small) == ask(&large));
    assert!(small.cached_bytes() <= bound && large.cached_bytes() > 5 * bound);
}

#[test]
fn a_form_gives_its_likeliest_word_first_and_the_others_beside_it() {
    let space = Space::new();
    let lines = [
        (60, "The dogs chased the mice under the leaves, and the children ran."),
        (20, "She leaves early, and he went home."),
        (30, "Patients with AIDS need care."),
        (40, "The nurse bought two aids."),
    ];
    let numbered = lines
        .iter()
        .flat_map(|&(times, line)| (0..times).map(move |at| line.replace('.', &format!(" in {at} cases.\n"))));
    space.write("text.txt", numbered.collect::<String>());
    let name = |name: &str| format!("1\t{name}\t{name}\tPROPN\t_\t_\t0\troot\t_\t_\n\n");
    space.write("names.conllu", ["Dogs", "Mice", "Children", "Ran", "Went"].map(name).concat());
    space.run("run lexicon words --corpus text.txt names.conllu --out out");
    let lexicon = Lexicon::open(space.path("out")).unwrap();
    let pairs =
        [("dogs", "dog"), ("mice", "mouse"), ("Children", "child"), ("ran", "run"), ("went", "go"), ("aids", "aid")];
    for (form, word) in pairs.into_iter().chain([("AIDS", "aids"), ("chil\u{AD}dren", "child")]) {
        assert_eq!(lexicon.look_up(form).unwrap().unwrap().word, word);
        assert_eq!(space.json(&format!("show {form} --out out"))["word"], word);
    }
    assert_eq!(lexicon.entry(Word::lemma("dogs")).unwrap().uses[0].pos, "PROPN");
    assert_eq!(lexicon.lemmas(Word::from("leaves").tagged(Pos::Verb)).unwrap(), ["leave"]);
    let leaves = space.json("show leaves --out out");
    assert_eq!([&leaves["word"], &leaves["others"][0]["word"]], ["leaf", "leave"]);
    let printed = space.run("show leaves --out out").stdout;
    assert!(printed.starts_with("leaf: seen 60") && printed.contains("\nor leave: seen 20"), "{printed}");
}

#[test]
fn a_build_of_format_1_answers_by_any_form() {
    let (space, fixture) = (Space::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1.tar.gz"));
    assert!(
        std::process::Command::new("tar")
            .args(["-xzf", fixture])
            .current_dir(space.path(""))
            .status()
            .unwrap()
            .success()
    );
    let lexicon = Lexicon::open(space.path("out")).unwrap();
    assert_eq!([lexicon.entry("reptiles").unwrap().word, lexicon.entry("caught").unwrap().word], ["reptile", "catch"]);
    assert!(lexicon.senses("Cobras", 20).unwrap()[0].members.contains(&"lizard".into()));
    assert!(lexicon.disambiguator().unwrap().one_word("They fed the cobra.", "cobra").unwrap()[0].sense().is_some());
    assert_eq!(lexicon.language().unwrap(), Some("en"));
}

#[test]
fn a_graph_is_clustered_as_the_command_does() {
    let (space, mut rng) = (Space::new(), fastrand::Rng::with_seed(1));
    let edge = |_| {
        let group = rng.u32(..8) * 6;
        (format!("n{}", group + rng.u32(..8)), format!("n{}", group + rng.u32(..8)), rng.u8(1..9).into())
    };
    let edges: Vec<(String, String, f32)> = (0..150).map(edge).collect();
    space.write("graph.tsv", edges.iter().map(|(a, b, weight)| format!("{a}\t{b}\t{weight}\n")).collect::<String>());
    for (method, arguments) in [("cw", "cw"), ("mcl r=1.4", "mcl -r 1.4"), ("maxmax", "maxmax"), ("watset", "watset")] {
        let ours: Vec<String> = cluster(edges.clone(), method, 7).unwrap().iter().map(|it| it.join(", ")).collect();
        let printed = space.run(&format!("cluster {arguments} graph.tsv --seed 7")).stdout;
        assert_eq!(ours, printed.lines().map(|line| line.rsplit('\t').next().unwrap()).collect::<Vec<_>>());
        assert!(ours.len() > 2, "{method}");
    }
    let error = |weight, method| cluster([("a", "b", 1.0), ("b", "c", weight)], method, 0).unwrap_err().to_string();
    assert_eq!(error(-1.0, "cw"), "edge 2: the weight -1 is negative");
    assert!(error(1.0, "kmeans").contains("`kmeans` is none of"));
    assert!(cluster::<&str>([], "watset", 0).unwrap().is_empty());
}
