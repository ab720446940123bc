//! `wsd`, the stages that apply it to the corpus, and `eval wsi`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Space, TOY};
use crate::toy_corpus;

const SNAKE: &str = "The hunter trapped the venomous python in the jungle.";
const PROGRAM: &str = "The student installed the portable python in the server.";

fn answers(space: &Space, options: &str, text: &str) -> Vec<Value> {
    let output = space.command(&format!("wsd --json {options}")).arg(text).output().unwrap();
    assert!(output.status.success(), "{options}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}

/// The topic of the toy corpus that an answer's first member belongs to.
fn topic(answer: &Value) -> &'static str {
    let member = answer["members"][0].as_str().unwrap();
    toy_corpus::TOPICS.iter().find(|topic| topic.contexts().contains(&member)).unwrap().hypernym
}

#[track_caller]
fn assert_tells_pythons_apart(space: &Space, options: &str) {
    let text = format!("{SNAKE} The cobra slept.\n{PROGRAM} The compiler ran.");
    let found = answers(space, &format!("--word python {options}"), &text);
    assert_eq!(found.iter().map(topic).collect::<Vec<_>>(), ["reptile", "program"], "{options}");
    assert!(found.iter().all(|answer| answer["features"][0]["weight"].as_f64() > Some(0.0)), "{options}");
}

/// A space whose runs can borrow the toy build's tables.
fn borrowing() -> (Space, String) {
    (Space::new(), format!("--input lexicon={}", TOY.path("out").display()))
}

#[test]
fn answers_explain_themselves_and_point_into_the_text() {
    let text = format!("“Héllo” 🐍,  zyzzyva.\r\n\r\n{SNAKE}");
    let (found, letters) = (answers(&TOY, "--out out", &text), text.chars().collect::<Vec<_>>());
    let at = |it: &Value| -> String {
        letters[it["start"].as_u64().unwrap() as usize..it["end"].as_u64().unwrap() as usize].iter().collect()
    };
    assert!(found.iter().all(|answer| answer["text"] == at(answer)));
    let of = |word: &str| found.iter().find(|answer| answer["word"] == word).unwrap();
    assert_eq!((&of("zyzzyva")["sense"], &of("zyzzyva")["confidence"]), (&Value::Null, &json!(0.0)));
    let python = of("python");
    assert_eq!((&python["hypernyms"][0], &python["line"]), (&json!("reptile"), &json!(3)));
    assert!(python["confidence"].as_f64() > Some(0.9) && python["alternatives"][0]["confidence"].as_f64() < Some(0.1));
    let venomous = python["features"].as_array().unwrap().iter().find(|clue| clue["feature"] == "near venomous");
    assert_eq!(at(venomous.unwrap()), "venomous");
    let printed = TOY.command("wsd --out out --word Python").arg(SNAKE).output().unwrap().stdout;
    assert!(
        ["python#NOUN#", "reptile", "because", "venomous"]
            .iter()
            .all(|it| str::from_utf8(&printed).unwrap().contains(it))
    );
    TOY.fails("wsd cobra --word python --out out", 1, &["`python` does not occur"]);
}

#[test]
fn the_words_of_a_term_get_their_own_answers_after_it() {
    let space = Space::new();
    space.write("toy.txt", toy_corpus::text(1, 3000) + &"They fed the jungle python again.\n".repeat(3));
    space.write("terms.txt", "jungle python\n");
    space.run("run lexicon sense_tags --corpus toy.txt --input terms=terms.txt --out out");
    let text = "A cobra slept.\nThé hunter trapped a jungle python in Orange County.";
    let found = answers(&space, "--out out", text);
    let inner = Vec::from_iter(found.iter().enumerate().filter(|(_, it)| !it["within"].is_null()));
    let described = |(_, it): &(usize, &Value)| json!([it["text"], it["start"], it["within"]]);
    assert_eq!(
        Vec::from_iter(inner.iter().map(described)),
        [json!(["jungle", 36, "jungle python"]), json!(["python", 43, "jungle python"])]
    );
    assert_eq!((&found[inner[0].0 - 1]["text"], topic(inner[1].1)), (&json!("jungle python"), "reptile"));
}

#[test]
fn a_stream_is_answered_line_by_line_as_a_file_is() {
    let space = Space::new();
    let options = format!("wsd --json --word python --out {}", TOY.path("out").display());
    let mut child = space.command(&options).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let mut streamed = String::new();
    for line in [SNAKE, PROGRAM] {
        writeln!(input, "{line}").unwrap();
        output.read_line(&mut streamed).unwrap();
    }
    drop(input);
    assert!(child.wait().unwrap().success());
    space.write("text.txt", format!("{SNAKE}\n{PROGRAM}"));
    assert_eq!(space.run(&format!("{options} --file text.txt")).stdout, streamed);
    space.write("bad.txt", b"fine\ncaf\xe9\n");
    space.fails(&format!("{options} --file bad.txt"), 1, &["bad.txt, line 2", "UTF-8"]);
}

#[test]
fn every_model_and_kind_of_feature_tells_the_senses_apart() {
    let (space, lender) = borrowing();
    space.run(&format!("run lexicon sense_profiles cooccurrences trigrams feature_thesaurus {lender} --out out"));
    let kinds = ["--features cooccurrences", "--features dependencies,trigrams", "--expand"];
    kinds.iter().for_each(|kind| assert_tells_pythons_apart(&space, &format!("--out out --model features {kind}")));
    for options in
        ["", "--model mix", "--model cluster-words", "--model context-words", "--model clues", "--inventory classes"]
    {
        assert_tells_pythons_apart(&TOY, &format!("--out out {options}"));
    }
    let sense =
        |space, options: &str, text| answers(space, &format!("--out out --word python {options}"), text).remove(0);
    // Without `sense_profiles` the same is pooled on the spot.
    assert_eq!(sense(&space, "--model mix", SNAKE)["features"], sense(&TOY, "--model mix", SNAKE)["features"]);
    assert_eq!(sense(&TOY, "--model features --no-backoff", "Oh, a python!")["sense"], Value::Null);
    assert_eq!(sense(&TOY, "--model features", "Oh, a python!")["confidence"], 0.0);
    TOY.fails("wsd python --out out --features trigrams", 1, &["sensemill run lexicon trigrams"]);
}

#[test]
fn sense_vectors_answer_in_an_untagged_language() {
    let space = Space::new();
    let mut vectors = String::from("замок 1 1 0.1\n");
    let topics = [("башня крепость дворец стена ров форт", "1 0"), ("ключ засов дверь щеколда сейф петля", "0 1")];
    for (words, direction) in topics {
        words.split(' ').zip(1..).for_each(|(word, tilt)| vectors += &format!("{word} {direction} 0.0{tilt}\n"));
    }
    space.write("vectors.txt", vectors);
    let members = |(number, (words, _)): (usize, (&str, &str))| -> String {
        words.split(' ').map(|member| format!("замок#X#{number}\tзамок\tX\t{member}\tX\t1\n")).collect()
    };
    let rows: String = topics.into_iter().enumerate().map(members).collect();
    space.write("senses.tsv", format!("sense\tword\tpos\tmember\tmember_pos\tweight\n{rows}"));
    space.run("run sensegram sense_vectors --input vectors=vectors.txt --input senses=senses.tsv --out out");
    let found = answers(&space, "--out out --word замок", "Замок и его башня.\nКлюч открыл замок.");
    let reasons: Vec<_> = found.iter().map(|it| json!([it["sense"], it["features"][0]["feature"]])).collect();
    assert_eq!(reasons, [json!(["замок#X#0", "near башня"]), json!(["замок#X#1", "near ключ"])]);
    space.fails("wsd замок --out out --model probability", 1, &["no context vectors"]);
}

#[test]
fn tags_are_counted_and_examples_follow_their_settings() {
    let (space, lender) = borrowing();
    space.run(&format!("run lexicon {lender} --out out"));
    let of_python = |table: &str, column| -> Vec<Vec<String>> {
        space.rows(table, &["sense", column]).into_iter().filter(|row| row[0].starts_with("python#NOUN")).collect()
    };
    let tagged: usize = of_python("out/sense_counts", "count").iter().map(|row| row[1].parse::<usize>().unwrap()).sum();
    assert_eq!(tagged, of_python("out/sense_tags", "confidence").len());
    assert!(
        of_python("out/sense_counts", "share").iter().all(|row| (0.35..0.65).contains(&row[1].parse::<f32>().unwrap()))
    );
    for sense in
        space.json("show python --out out")["senses"].as_array().unwrap().iter().filter(|it| it["pos"] == "NOUN")
    {
        let (example, own) =
            (&sense["examples"][0], toy_corpus::TOPICS.iter().find(|it| it.hypernym == topic(sense)).unwrap());
        let (text, start) = (example["text"].as_str().unwrap(), example["start"].as_u64().unwrap() as usize);
        assert!(
            text[start..].starts_with("python")
                && own.contexts().iter().filter(|word| text.contains(**word)).count() > 2
        );
    }
    space.run(&format!("run lexicon {lender} --set sense_examples.examples=1 --out out"));
    assert_eq!(of_python("out/sense_examples", "rank").len(), 2);
}

const HEADER: &str = "context_id\ttarget\ttarget_pos\ttarget_position\tgold_sense_ids\tpredict_sense_ids\tgolden_related\tpredict_related\tcontext\n";

#[test]
fn a_build_is_scored_on_each_published_layout() {
    let (space, uses) = (Space::new(), [(SNAKE, 0), (PROGRAM, 1), (SNAKE, 0), (PROGRAM, 1)]);
    let each = |line: &dyn Fn(usize, &str, usize, usize) -> String| -> String {
        uses.iter()
            .enumerate()
            .map(|(id, &(text, sense))| line(id, text, text.find("python").unwrap(), sense))
            .collect()
    };
    let related = ["cobra:3, viper:1", "compiler:2, text editor:1"];
    let rows = each(&|id, text, at, sense| {
        format!("{id}\tpython\tn\t{},0\t{sense}\t\t{}\t\t{text}\n", at + id, related[sense])
    });
    space.write("twsi/Dataset-TWSI.csv", HEADER.to_owned() + &rows);
    let rows = each(&|id, text, at, sense| format!("{id}\tpython\t{sense}\t\t{at}-0\t{text}\n"));
    space.write(
        "russe/train.csv",
        format!("context_id\tword\tgold_sense_id\tpredict_sense_id\tpositions\tcontext\n{rows}"),
    );
    let xml = each(&|id, text, at, _| format!("<instance id=\"python.n.{id}\" tokenStart=\"{at}\">{text}</instance>"));
    space.write("2013/contexts/xml-format/python.n.xml", format!("<instances>{xml}</instances>"));
    space
        .write("2013/keys/gold/all.key", each(&|id, _, _, sense| format!("python.n python.n.{id} python%{sense}/4\n")));
    let xml = each(&|id, text, _, _| {
        format!("<python.n.{id}>Hi &amp; <TargetSentence>{text}</TargetSentence></python.n.{id}>")
    });
    space.write("2010/test_data/nouns/python.n.xml", format!("<python.n.test>{xml}</python.n.test>"));
    space.write(
        "2010/evaluation/unsup_eval/keys/all.key",
        each(&|id, _, _, sense| format!("python.n python.n.{id} s{sense}\n")),
    );

    let checks = [("twsi", "f1", 0.5), ("russe", "ari", 0.0), ("2013", "fuzzy_bcubed", 0.5), ("2010", "paired_f", 0.5)];
    for (set, measure, baseline) in checks {
        let scores = space.json(&format!("eval wsi --gold {set} --out {} --save {set}.key", TOY.path("out").display()));
        assert_eq!(
            (&scores[measure], &scores[format!("one_sense.{measure}")]),
            (&json!(1.0), &json!(baseline)),
            "{set}"
        );
    }
    assert_eq!(space.json("eval wsi --gold 2010 --answers 2010.key")["average"], 1.0);
    space.fails("eval wsi --gold russe --answers 2010.key", 1, &["answers no instance"]);
    space.fails("eval wsi --gold . --answers 2010.key", 1, &["several sets"]);
}

#[test]
fn graded_answers_score_as_worked_by_hand() {
    let space = Space::new();
    space.write("gold.key", "w.n 1 a/4\nw.n 2 a/2 b/4 !! both\nw.n 3 b/4\n");
    space.write("answers.key", "w.n 1 x\nw.n 2 x\nw.n 3 y\nw.n 9 y\n");
    let scores = space.json("eval wsi --gold gold.key --answers answers.key");
    // Of the system's agreement the gold keeps (½ + ½ + 0) / 3, and of the gold's the system (1 + ½ + 0) / 3.
    assert!((scores["fuzzy_bcubed"].as_f64().unwrap() - 0.4).abs() < 1e-12);
    // With h = H(⅓, ⅔) = 0.9183 and log 3 = 1.5850, a and x share h, and b and y 2h − log 3, of log 3 + h.
    assert!((scores["fuzzy_nmi"].as_f64().unwrap() - 0.467_36).abs() < 1e-5, "{scores}");
    space.write("bad.key", "w.n 1 x\nw.n 2 x/much\n");
    space.fails("eval wsi --gold gold.key --answers bad.key", 1, &["bad.key, line 2", "x/much"]);
}

#[test]
fn a_long_text_gets_the_answers_of_its_parts() {
    let (space, short) = (Space::new(), toy_corpus::text(9, 300));
    // Spaces make a text long at little cost.
    let long = " ".repeat(1 << 20) + &short;
    space.write("short.txt", short);
    space.write("long.txt", &long);
    let printed =
        |options: &str| space.run(&format!("wsd --json {options} --out {}", TOY.path("out").display())).stdout;
    // The library searches word by word, and answers in one part.
    let mut expected = Vec::new();
    for answer in sensemill::Lexicon::open(TOY.path("out")).unwrap().disambiguator().unwrap().all_words(&long).unwrap()
    {
        answer.write_json(&mut expected);
        expected.push(b'\n');
    }
    let found = printed("--file long.txt");
    assert!(found.lines().count() > 1000 && found.as_bytes() == expected);
    let classes = |file: &str| -> Vec<Value> {
        let chosen = |it: Value| json!([it["class"], it["members"], it["confidence"], it["alternatives"]]);
        let lines = printed(&format!("--inventory classes --file {file}"));
        lines.lines().map(|line| chosen(serde_json::from_str(line).unwrap())).collect()
    };
    assert!(classes("long.txt") == classes("short.txt"));
    TOY.fails("wsd --file out --out out", 1, &["this is a folder", "--corpus"]);
}

#[test]
fn the_text_of_records_is_tagged_and_not_their_keys() {
    let space = Space::new();
    let record = |id, body| json!({ "python": "python", "id": id, "text": body }).to_string() + "\n";
    space.write("docs.jsonl", record("a", format!("Zoë ran. {SNAKE}")) + &record("b", PROGRAM.into()));
    space.write("docs.csv", format!("id,python,text\r\na,python,Zoë ran. {SNAKE}\r\nb,python,{PROGRAM}\r\n"));
    for file in ["--file docs.jsonl", "--file docs.csv", ""] {
        let out = TOY.path("out");
        let mut wsd = space
            .command(&format!("wsd --json --word python --set sentences.id_column=id {file} --out {}", out.display()));
        let printed = crate::exports::stdout_of(wsd.stdin(std::fs::File::open(space.path("docs.jsonl")).unwrap()));
        let found = printed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let found: Vec<_> = found.map(|it| json!([it["document"], it["start"], topic(&it)])).collect();
        assert_eq!(found, [json!(["a", 41, "reptile"]), json!(["b", 35, "program"])], "{file}");
    }
}

#[test]
fn a_file_is_read_with_the_settings_that_its_errors_name() {
    let (space, options) =
        (Space::new(), format!("wsd --word python --file docs.csv --out {}", TOY.path("out").display()));
    space.write("docs.csv", b"title,body\nPython,Zo\xeb fed the python.\n");
    let in_its_encoding = format!("{options} --set sentences.encoding=latin1");
    space.fails(&in_its_encoding, 1, &["docs.csv", "--set sentences.column=NAME"]);
    assert!(
        space.run(&format!("{in_its_encoding} --set sentences.column=body")).stdout.starts_with("2: python [12-18]")
    );
    space.fails(&format!("{options} --set senses.members=3"), 2, &["senses.members", "id_column"]);
}

#[test]
fn a_byte_order_mark_shifts_no_offset() {
    let (space, options) = (Space::new(), format!("wsd --json --out {}", TOY.path("out").display()));
    space.write("plain.txt", format!("{SNAKE}\n{PROGRAM}\n"));
    space.write("marked.txt", format!("\u{FEFF}{SNAKE}\n{PROGRAM}\n"));
    let piped = space.command(&options).stdin(std::fs::File::open(space.path("marked.txt")).unwrap()).output().unwrap();
    let [plain, marked] = ["plain", "marked"].map(|name| space.run(&format!("{options} --file {name}.txt")).stdout);
    assert!(plain.lines().count() > 5 && plain == marked && plain.as_bytes() == piped.stdout);
}

#[test]
fn a_pipe_keeps_its_build_through_a_rebuild_and_clean() {
    let space = Space::new();
    space.write("toy.txt", toy_corpus::text(1, 3000));
    space.run("run lexicon --corpus toy.txt --out out");
    let options = "wsd --json --word python --out out";
    let expected = space.command(options).arg(format!("No snake.\n{PROGRAM}")).output().unwrap().stdout;
    let mut child = space.command(options).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut ask = |line| -> Value {
        writeln!(input, "{line}").unwrap();
        serde_json::from_str(&output.next().unwrap().unwrap()).unwrap()
    };
    ask(SNAKE);
    let lexicon = sensemill::Lexicon::open(space.path("out")).unwrap();
    space.write("toy.txt", toy_corpus::text(2, 2000));
    space.run("run lexicon --corpus toy.txt --out out");
    space.run("clean --out out");
    let (later, expected) = (ask(PROGRAM), serde_json::from_slice::<Value>(&expected).unwrap());
    assert_eq!([&later["members"], &later["confidence"]], [&expected["members"], &expected["confidence"]]);
    // It has read no table yet.
    let senses = lexicon.senses("python", 8).unwrap();
    assert!(!lexicon.is_current() && senses.iter().any(|sense| json!(sense.members) == expected["members"]));
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_snapshot_answers_when_the_file_of_its_model_is_gone() {
    let space = Space::new();
    space.write("toy.txt", toy_corpus::text(1, 2000));
    space.write("mine.model", include_bytes!("../../models/en.model"));
    space.run("run lexicon senses --corpus toy.txt --input model=mine.model --out out");
    space.run("snapshot kept --out out");
    let before = answers(&space, "--out kept", SNAKE);
    space.write("mine.model", "trained again");
    assert!(before.iter().any(|answer| answer["word"] == "trap") && answers(&space, "--out kept", SNAKE) == before);
}
