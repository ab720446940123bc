use std::collections::BTreeSet;

use crate::support::{Space, TOY};
use crate::toy_corpus::TOPICS;

/// The sense, the hypernym and the origin of each shown pair.
fn shown(space: &Space) -> Vec<String> {
    let rows = space.rows("out/hypernyms", &["shown", "sense", "hypernym", "origin"]);
    rows.iter().filter(|row| row[0] == "1").map(|row| row[1..].join(" ")).collect()
}

fn pairs(space: &Space, table: &str) -> Vec<String> {
    space.rows(table, &["hyponym", "hypernym"]).iter().map(|row| row.join(">")).collect()
}

/// Two reptiles that are also programs, as senses, with a class and a few pairs. No pattern found the gecko.
fn small_tables() -> Space {
    let space = Space::new();
    let mut senses = String::from("sense\tword\tpos\tmember\tmember_pos\tweight\n");
    let (reptiles, programs) = (["cobra", "gecko", "python", "viper"], ["compiler", "editor", "python"]);
    for (group, python_number) in [(&reptiles[..], 0), (&programs[..], 1)] {
        for word in group {
            let number = if *word == "python" { python_number } else { 0 };
            for member in group.iter().filter(|member| *member != word) {
                senses += &format!("{word}#NOUN#{number}\t{word}\tNOUN\t{member}\tNOUN\t1\n");
            }
        }
    }
    space.write("senses.tsv", senses);
    let classes = "0 cobra#NOUN#0 cobra,0 gecko#NOUN#0 gecko,0 python#NOUN#0 python,0 viper#NOUN#0 viper";
    space.write("classes.tsv", format!("class sense word\n{}\n", classes.replace(',', "\n")).replace(' ', "\t"));
    let counts = "cobra reptile 10,viper reptile 20,python reptile 4,python program 6,compiler program 9,editor program 7,\
                  cobra weapon 1,reptile cobra 1,viper thing 30";
    space.write("pairs.tsv", format!("hyponym hypernym count\n{}\n", counts.replace(',', "\n")).replace(' ', "\t"));
    space
}

const SMALL: &str =
    "hypernyms --input senses=senses.tsv --input classes=classes.tsv --input noisy_hypernyms=pairs.tsv --out out";

#[test]
fn the_toy_corpus_gives_its_own_taxonomy() {
    let found = pairs(&TOY, "out/hypernyms");
    let topics = TOPICS.iter();
    let truth: Vec<String> = topics
        .flat_map(|topic| topic.members.split(' ').map(|member| format!("{member}>{}", topic.hypernym)))
        .collect();
    let right = found.iter().filter(|pair| truth.contains(pair)).count();
    assert!(truth.iter().filter(|pair| found.contains(pair)).count() * 10 >= truth.len() * 9, "{found:?}");
    assert!(right * 10 >= found.len() * 7, "{found:?}");
}

#[test]
fn each_sense_takes_only_the_hypernyms_that_fit_it() {
    let space = small_tables();
    space.run(&format!("run lexicon {SMALL}"));
    let labels = space.rows("out/sense_hypernyms", &["sense", "hypernym", "rank"]);
    for (sense, hypernym) in [("python#NOUN#0", "reptile"), ("python#NOUN#1", "program")] {
        assert!(labels.contains(&[sense, hypernym, "1"].map(String::from).to_vec()), "{labels:?}");
    }
    let denoised = shown(&space);
    let of = |word| denoised.iter().filter(|row| row.starts_with(word)).cloned().collect::<Vec<_>>();
    assert_eq!(of("python"), ["python#NOUN#0 reptile kept", "python#NOUN#1 program kept"]);
    let verdict = &space.json("why gecko reptile --out out")["hypernyms"][0]["verdicts"][0];
    assert_eq!((&verdict["outcome"], &verdict["sense"]), (&"added".into(), &"gecko#NOUN#0".into()));
    let similar: BTreeSet<_> = verdict["similar"].as_array().unwrap().iter().map(|it| it["word"].as_str()).collect();
    assert_eq!(similar, ["cobra", "python", "viper"].map(Some).into());
    assert!(space.run("why gecko reptile --out out").stdout.contains("similar words that have it: "));
}

#[test]
fn a_mention_goes_to_the_sense_that_its_sentence_has() {
    let entry = TOY.json("show python --out out");
    let found = TOY.rows("out/sense_pairs", &["sense", "hypernym", "count"]);
    for sense in entry["senses"].as_array().unwrap() {
        let topic = TOPICS.iter().find(|it| it.members.split(' ').any(|word| sense["members"][0] == word)).unwrap();
        let count = |is_own: bool| -> u32 {
            let rows = found.iter().filter(|row| sense["sense"] == row[0] && (row[1] == topic.hypernym) == is_own);
            rows.map(|row| row[2].parse::<u32>().unwrap()).sum()
        };
        assert!(count(true) > 10 * count(false), "{sense}");
        assert_eq!(sense["hypernyms"], serde_json::json!([topic.hypernym]));
    }
    let mentions = TOY.rows("out/hypernym_mentions", &["shard"]).iter().filter(|row| row[0] != "-1").count();
    assert_eq!(found.iter().map(|row| row[2].parse::<usize>().unwrap()).sum::<usize>(), mentions);
}

#[test]
fn show_wsd_and_why_give_the_pairs_that_the_table_shows_and_all_adds_the_rest() {
    let space = small_tables();
    space.write("pairs.tsv", std::fs::read_to_string(space.path("pairs.tsv")).unwrap() + "python\tweapon\t1\n");
    space.run(&format!("run lexicon {SMALL} --set hypernyms.min_score=0"));
    let table = space.rows("out/hypernyms", &["hyponym", "sense", "hypernym", "shown"]);
    let of_python = || table.iter().filter(|row| row[0] == "python");
    assert!(of_python().any(|row| row[3] == "0") && of_python().any(|row| row[3] == "1"), "{table:?}");
    let (entry, whole) = (space.json("show python --out out"), space.json("show python --all --out out"));
    for row in of_python() {
        let (sense, hypernym, is_shown) = (row[1].as_str(), row[2].as_str(), row[3] == "1");
        let card = entry["senses"].as_array().unwrap().iter().find(|it| it["sense"] == sense).unwrap();
        assert_eq!(card["hypernyms"].as_array().unwrap().contains(&hypernym.into()), is_shown);
        let lists = |entry: &serde_json::Value| {
            entry["hypernyms"].as_array().unwrap().iter().any(|it| it["of_sense"] == sense && it["word"] == hypernym)
        };
        assert_eq!((lists(&entry), lists(&whole)), (is_shown, true));
        let why = space.json(&format!("why python {hypernym} --out out"));
        let verdict = why["hypernyms"][0]["verdicts"].as_array().unwrap().iter().find(|it| it["sense"] == sense);
        assert_eq!(verdict.unwrap()["shown"], is_shown);
    }
    assert!(space.run("show python --all --out out").stdout.contains("perhaps"));
    assert!(!space.run("show python --out out").stdout.contains("perhaps"));

    let answer: serde_json::Value = {
        let output = TOY.command("wsd --json --word cobra --out out").arg("They fed the cobra.").output().unwrap();
        serde_json::from_slice(&output.stdout).unwrap()
    };
    assert_eq!(answer["hypernyms"], TOY.json("show cobra --out out")["senses"][0]["hypernyms"]);
}

#[test]
fn a_further_hypernym_needs_higher_odds_than_a_first() {
    let space = Space::new();
    space.write("pairs.csv", "hyponym,hypernym,count\noak,tree,40\noak,timber,20\nelm,tree,30\nteak,timber,9\n");
    let rows = |least: f32| {
        let settings = format!("--set hypernyms.min_score=0 --set hypernyms.min_shown={least}");
        space.run(&format!("run lexicon hypernyms --input noisy_hypernyms=pairs.csv {settings} --out out"));
        let rows = space.rows("out/hypernyms", &["hyponym", "score", "place"]);
        let of_oak = rows.iter().filter(|row| row[0] == "oak");
        Vec::from_iter(of_oak.map(|row| (row[1].parse::<f32>().unwrap(), row[2] != "0")))
    };
    let [(best, true), (second, true)] = rows(0.0)[..] else { panic!("{:?}", rows(0.0)) };
    assert_eq!(rows(second - 0.001), [(best, true), (second, false)]);
    let half_the_odds = second / (2.0 - second);
    assert_eq!(rows(half_the_odds), [(best, true), (second, true)]);
}

#[test]
fn shown_pairs_form_no_cycle() {
    let space = Space::new();
    space.write("pairs.csv", "hyponym,hypernym,count\nrock,stone,40\nstone,mineral,30\nmineral,rock,20\n");
    space.run("run lexicon hypernyms --input noisy_hypernyms=pairs.csv --set hypernyms.min_score=0 --set hypernyms.min_shown=0 --out out");
    // Three words without a cycle have an order, in which they have 0, 1 and 2 hypernyms at most.
    let kept = pairs(&space, "out/hypernyms");
    let counts = ["rock>", "stone>", "mineral>"].map(|word| kept.iter().filter(|pair| pair.starts_with(word)).count());
    assert!(counts.contains(&0) && kept.len() >= 2, "{kept:?}");
    assert!(space.rows("out/removed_hypernyms", &["reason"]).iter().any(|row| row[0].contains("cycle")));
}

#[test]
fn the_same_rows_come_on_one_thread() {
    let space = Space::new();
    let (toy, columns) = (TOY.path("toy.txt"), ["sense", "hypernym", "score", "place"]);
    space.run(&format!("run lexicon hypernyms --corpus {} --threads 1 --out out", toy.display()));
    assert_eq!(space.rows("out/hypernyms", &columns), TOY.rows("out/hypernyms", &columns));
}

#[test]
fn the_published_scores_match_a_count_by_hand() {
    let space = small_tables();
    space.run(&format!("run jobimtext {SMALL} --set sense_hypernyms.method=jobimtext --set hypernyms.method=classes --set sense_hypernyms.min_members=2 --set sense_hypernyms.min_weight=30"));
    // The gecko's three members have "reptile" 10 + 4 + 20 times; the viper's two have it 14 times, which is under 30 / 2.
    let labels = space.rows("out/sense_hypernyms", &["sense", "hypernym", "weight"]);
    let labels: Vec<String> = labels.iter().map(|row| row.join(" ")).collect();
    let expected = [
        "cobra#NOUN#0 reptile 48.0",
        "editor#NOUN#0 program 30.0",
        "gecko#NOUN#0 reptile 102.0",
        "python#NOUN#0 reptile 60.0",
        "python#NOUN#1 program 32.0",
    ];
    assert_eq!(labels, expected);
    // Three of the class's senses have the label, as do three of the five labelled senses.
    let score: f32 = space.rows("out/class_labels", &["score"])[0][0].parse().unwrap();
    assert!((score - 3.0 * (5.0f32 / 3.0).ln()).abs() < 1e-5);
    assert_eq!(pairs(&space, "out/hypernyms"), ["cobra>reptile", "gecko>reptile", "python>reptile", "viper>reptile"]);
    assert_eq!(pairs(&space, "out/removed_hypernyms").len(), 6);
}

#[test]
fn a_plain_list_is_denoised_with_nothing_else() {
    let space = Space::new();
    let list = "cobra snake 40,cobra sofa 1,cobra thing 9,snake cobra 2,snake reptile 30,snake animal 9,reptile animal 50,viper snake 8";
    space.write("pairs.tsv", format!("hyponym hypernym count\n{}\n", list.replace(',', "\n")).replace(' ', "\t"));
    space.run("run lexicon hypernyms --input noisy_hypernyms=pairs.tsv --out out");
    let removed = space.rows("out/removed_hypernyms", &["hyponym", "hypernym", "reason"]);
    let mut removed: Vec<String> = removed.iter().map(|row| row.join(": ")).collect();
    removed.sort();
    let expected = [
        "cobra: sofa: seldom found, and nothing confirms it",
        "cobra: thing: the hypernym is vacuous",
        "snake: cobra: the opposite pair is stronger",
    ];
    assert_eq!(removed, expected);
    let kept = space.rows("out/hypernyms", &["hyponym", "hypernym", "origin"]);
    assert!(kept.contains(&["viper", "animal", "added"].map(String::from).to_vec()), "{kept:?}");
    let verdict = &space.json("why cobra sofa --out out")["hypernyms"][0]["verdicts"][0];
    assert_eq!(verdict["outcome"], "removed");
}

#[test]
fn a_pair_that_its_own_spelling_speaks_against_is_not_shown() {
    let space = Space::new();
    let list = "non-smoker,smoker heavy_smoker,smoker heart_valve,heart heart_valve,valve mitral_valve,valve \
                angina_pectoris,pectoris hemophilia_b,hemophilia";
    let rows = String::from_iter(list.split(' ').map(|pair| pair.replace('_', " ") + ",30\n"));
    space.write("pairs.csv", format!("hyponym,hypernym,count\n{rows}"));
    let variants = "pectoris,pectoris,pectoris,40,0\nvalve,valve,valve,90,0\nvalve,valves,valve,40,1\n";
    space.write("variants.csv", format!("word,variant,lemma,count,whole\n{variants}"));
    space.run("run lexicon hypernyms --input noisy_hypernyms=pairs.csv --input term_variants=variants.csv --out out");
    let rows = space.rows("out/hypernyms", &["shown", "hyponym", "hypernym"]);
    let shown = Vec::from_iter(rows.iter().filter(|row| row[0] == "1").map(|row| row[1..].join(">")));
    assert_eq!(shown, ["heart valve>valve", "heavy smoker>smoker", "hemophilia b>hemophilia", "mitral valve>valve"]);
}

#[test]
fn a_group_is_not_one_of_its_members_and_a_spelling_is_no_hypernym() {
    let space = Space::new();
    let list = "nurse,person football_team,person team,nurse team,organization football_team,team colour,color \
                sd,standard_deviation sub-group,person";
    let rows = String::from_iter(list.split(' ').map(|pair| pair.replace('_', " ") + ",30\n"));
    space.write("pairs.csv", format!("hyponym,hypernym,count\n{rows}"));
    space.run("run lexicon hypernyms --input noisy_hypernyms=pairs.csv --out out");
    let removed = space.rows("out/removed_hypernyms", &["hyponym", "hypernym", "reason"]);
    let expected = [
        "colour: color: the two words are the same",
        "football team: person: a group is not one of its members",
        "sd: standard deviation: the two words are the same",
        "sub-group: person: a group is not one of its members",
        "team: nurse: a group is not one of its members",
    ];
    assert_eq!(Vec::from_iter(removed.iter().map(|row| row.join(": "))), expected);
    assert!(pairs(&space, "out/hypernyms").contains(&"team>organization".into()));
}

#[test]
fn a_user_s_patterns_join_the_built_in_ones_or_serve_a_new_language() {
    let space = Space::new();
    space.write("text.txt", "kissa kuuluu luokkaan eläin\nmetals such as tin\n");
    let file = "\u{feff}# Mine\r\n[[patterns]]\r\nname = \"luokka\"\r\ntemplate = \"X kuuluu luokkaan Y\"\r\n";
    space.write("mine.toml", file);
    let run = "run lexicon noisy_hypernyms --corpus text.txt --set sentences.tokenized=true --out out";
    space.run(&format!("{run} --input patterns=mine.toml"));
    assert_eq!(pairs(&space, "out/noisy_hypernyms"), ["kissa>eläin", "tin>metals"]);
    space.run(&format!("{run} --input patterns=mine.toml --set sentences.language=fi"));
    assert_eq!(pairs(&space, "out/noisy_hypernyms"), ["kissa>eläin"]);
    assert!(
        space
            .run(&format!("{run} --set noisy_hypernyms.built_in=false --drop patterns"))
            .stdout
            .contains("--input patterns=FILE")
    );
    for (mistake, cause) in [
        ("template = \"Y such as\"", "one X"),
        ("template = \"X:plurl is Y\"", "plurl"),
        ("template = \"X is\"", "hypernym"),
        ("template = \"X is Y\"\nweight = 3", "from 0 to 1"),
        ("templat = \"X is Y\"", "templat"),
    ] {
        space.write("bad.toml", format!("\n[[patterns]]\nname = \"bad\"\n{mistake}\n"));
        space.fails(&format!("{run} --input patterns=bad.toml"), 1, &["bad.toml, line", cause]);
    }
}

#[test]
fn why_quotes_the_lines_behind_a_hypernym_and_a_neighbour() {
    let text = std::fs::read_to_string(TOY.path("toy.txt")).unwrap();
    let assert_quoted = |examples: &serde_json::Value| {
        assert!(!examples.as_array().unwrap().is_empty());
        for example in examples.as_array().unwrap() {
            assert!(example["file"].as_str().unwrap().ends_with("toy.txt"));
            assert_eq!(text.lines().nth(example["line"].as_u64().unwrap() as usize - 1), example["text"].as_str());
        }
    };
    let hypernymy = &TOY.json("why Reptile cobra --out out")["hypernyms"][0];
    assert_eq!((&hypernymy["hyponym"], &hypernymy["verdicts"][0]["outcome"]), (&"cobra".into(), &"kept".into()));
    let by_pattern = hypernymy["patterns"].as_array().unwrap().iter().map(|pattern| pattern["count"].as_i64().unwrap());
    assert_eq!(by_pattern.sum::<i64>(), hypernymy["count"]);
    assert_quoted(&hypernymy["sentences"]);

    let report = TOY.json("why cobra viper --out out");
    assert!(report["neighbors"][0]["rank"].as_i64().unwrap() < 15 && report["shared_feature_count"].as_i64() > Some(5));
    assert_quoted(&report["sentences"]);
    assert!(TOY.run("why cobra viper --out out").stdout.contains("neither is a hypernym"));
    TOY.fails("why cobra unicorn --out out", 1, &["no word `unicorn`"]);
}

#[test]
fn synonyms_are_stated_or_spelled_alike_and_not_merely_near() {
    let space = Space::new();
    let mut thesaurus = String::from("word\tpos\tneighbor\tneighbor_pos\tscore\n");
    for (a, b) in [("puma", "cougar"), ("edible", "inedible"), ("e-mail", "email"), ("boy", "girl")] {
        thesaurus += &format!("{a}\tNOUN\t{b}\tNOUN\t0.5\n{b}\tNOUN\t{a}\tNOUN\t0.5\n");
    }
    space.write("thesaurus.tsv", thesaurus);
    let mut text = String::from("We saw the puma (or cougar) in the hills. Is the baby a boy or a girl?\n");
    for place in ["park", "school", "street", "garden", "house", "church"] {
        text += &format!(
            "The boys and girls played in the {place}. The National Football League (NFL) closed the {place}.\n"
        );
    }
    space.write("text.txt", text);
    space.run("run lexicon synonyms --corpus text.txt --input thesaurus=thesaurus.tsv --out out");
    let mut rows = space.rows("out/synonyms", &["word", "synonym", "kind", "shown"]);
    rows.retain_mut(|row| row.pop().unwrap() == "1");
    let expected = [
        "cougar: puma: synonym",
        "e-mail: email: variant",
        "email: e-mail: variant",
        "national football league: nfl: acronym",
        "nfl: national football league: acronym",
        "puma: cougar: synonym",
    ];
    assert_eq!(rows.iter().map(|row| row.join(": ")).collect::<Vec<_>>(), expected);
}
