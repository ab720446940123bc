use crate::support::{Space, TOY};
use crate::toy_corpus::TOPICS;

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
    let denoised = space.rows("out/hypernyms", &["sense", "hypernym", "origin"]);
    let of = |word| denoised.iter().filter(|row| row[0].starts_with(word)).map(|row| row.join(" ")).collect::<Vec<_>>();
    assert_eq!(of("python"), ["python#NOUN#0 reptile kept", "python#NOUN#1 program kept"]);
    assert!(of("gecko").contains(&"gecko#NOUN#0 reptile added".into()));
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
    let rows = space.rows("out/synonyms", &["word", "synonym", "kind"]);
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
