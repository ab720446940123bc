//! `concordance`, `sketch`, `--by` and `changes`, against counts made from `export conllu`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use sensemill::{ConcordanceOptions, Lexicon, Pos, Selection, SketchOptions};
use serde_json::Value;

use super::treebank::{self, Sentence, Token};
use super::{POSTS, TEXTS, json_lines, slice};
use crate::support::Space;

static SENTENCES: LazyLock<Vec<Sentence>> =
    LazyLock::new(|| treebank::read(&POSTS.run("export conllu --out out").stdout));

fn uses(is_wanted: impl Fn(&Sentence, &Token) -> bool) -> Vec<(&'static Sentence, usize)> {
    let places = SENTENCES.iter().flat_map(|sentence| (0..sentence.tokens.len()).map(move |at| (sentence, at)));
    places.filter(|(sentence, at)| is_wanted(sentence, &sentence.tokens[*at])).collect()
}

fn lines(options: &str) -> Vec<Value> {
    json_lines(&POSTS.run(&format!("concordance {options} --json --out out")).stdout)
}

fn is_late(sentence: &Sentence) -> bool {
    sentence.document[1..].parse::<usize>().unwrap() % 2 == 1
}

#[test]
fn each_line_is_a_use_at_its_place_in_its_document() {
    for word in ["python", "cobra", "café", "be"] {
        let (found, expected) = (lines(&format!("{word} --limit 0")), uses(|_, token| token.lemma == word));
        assert!(found.len() == expected.len() && !found.is_empty(), "{word}");
        for (line, (sentence, at)) in found.iter().zip(expected) {
            let (token, place) =
                (&sentence.tokens[at], (line["start"].as_u64().unwrap(), line["end"].as_u64().unwrap()));
            assert_eq!((line["document"].as_str().unwrap(), place), (&*sentence.document, token.characters()));
            assert_eq!((line["match"].as_str().unwrap(), line["sense"].as_str()), (&*token.form, token.sense()));
            let written = slice(&TEXTS[&sentence.document], place.0, place.1);
            assert!([&*token.form, "py</b>thon", "caf&eacute;"].contains(&&*written), "{written}");
        }
    }
    let line = &lines("cobra --with scaly --where document=d7")[0];
    assert!(line["left"].as_str().unwrap().ends_with("the scaly ") && line["right"].as_str().unwrap().starts_with(' '));
    let printed = POSTS.run("concordance reptiles --count --out out").stdout;
    assert!(printed.starts_with("reptile: ") && printed.contains("repeated sentences are counted once"), "{printed}");
}

#[test]
fn a_sketch_has_true_counts_and_each_is_the_number_of_its_lines() {
    let (lexicon, mut compared_pairs) = (Lexicon::open(POSTS.path("out")).unwrap(), 0);
    let stored = POSTS.rows("out/sketches", &["word"]).concat();
    assert!(stored.contains(&"python".into()) && !stored.contains(&"cobra".into()));
    for (word, narrowed) in
        ["python", "farmer", "tame", "scaly", "cobra"].into_iter().flat_map(|it| [0, 1, 2, 3].map(|n| (it, n)))
    {
        let (mut selection, first) = (Selection::from(word), uses(|_, token| token.lemma == word)[0]);
        let (pos, sense) = (&first.0.tokens[first.1].pos, first.0.tokens[first.1].sense());
        match narrowed {
            1 => selection.pos = Pos::from_name(pos),
            2 => selection.sense = sense.map(String::from),
            3 => selection.conditions = vec![("source".into(), "late".into())],
            _ => {}
        }
        let is_wanted = |sentence: &Sentence, token: &Token| {
            token.lemma == word
                && [true, token.pos == *pos, sense.is_none() || token.sense() == sense, is_late(sentence)][narrowed]
        };
        let (own, mut expected) = (uses(is_wanted), BTreeMap::<_, u64>::new());
        own.iter()
            .flat_map(|(sentence, at)| sentence.collocates(*at))
            .for_each(|key| *expected.entry(key).or_default() += 1);
        expected.retain(|_, count| *count >= 2);

        let sketch = lexicon.sketch(&selection, &SketchOptions { limit: 50, min_count: 2 }).unwrap();
        let compared = sketch
            .collocates
            .iter()
            .filter(|it| ["amod", "obj", "prep_in"].contains(&it.relation.trim_start_matches('-')));
        let found: BTreeMap<_, _> = compared.map(|it| ((it.relation.clone(), it.word.clone()), it.count)).collect();
        assert_eq!((sketch.count, &found), (own.len() as u64, &expected), "{selection:?}");
        compared_pairs += found.len();
        for collocate in sketch.collocates.iter().step_by(7) {
            let total = uses(|_, token| token.lemma == collocate.word).len() + own.len();
            assert!((14.0 + (2.0 * collocate.count as f32 / total as f32).log2() - collocate.score).abs() < 1e-4);
            (selection.with, selection.relation) = (Some(collocate.word.clone()), Some(collocate.heading.clone()));
            assert_eq!(lexicon.concordance(&selection, &ConcordanceOptions::default()).unwrap().count, collocate.count);
        }
    }
    assert!(compared_pairs > 200, "{compared_pairs}");
}

#[test]
fn phrases_are_found_and_lines_are_paged_drawn_and_sorted() {
    let follows =
        |(sentence, at): &(&Sentence, usize)| sentence.tokens.get(at + 1).is_some_and(|next| next.form == "such");
    let expected = uses(|_, token| token.lemma == "reptile").into_iter().filter(follows).count();
    assert!(
        expected > 0
            && ["reptile such", "Reptiles SUCH as"].map(|it| lines(&format!("{it} --limit 0")).len()) == [expected; 2]
    );

    let all = lines("python --limit 0");
    assert_eq!(lines("python --offset 30 --limit 20"), all[30..50]);
    let drawn = lines("python --sample 40 --seed 3");
    assert!(drawn.len() == 40 && drawn.iter().is_sorted_by_key(|line| all.iter().position(|it| it == line).unwrap()));
    assert!(drawn == lines("python --limit 40 --seed 3") && drawn != lines("python --sample 40") && drawn != all[..40]);
    let next = |line: &Value| {
        line["right"].as_str().unwrap().split_whitespace().next().unwrap().replace("was", "be").replace("is", "be")
    };
    assert!(lines("python --sort right --limit 0").iter().map(next).is_sorted());
    assert_eq!(lines("python --sort example --limit 0").len(), all.len());
    let csv = POSTS.run("concordance python --relation -obj --with tame --csv --limit 1 --out out").stdout;
    assert!(csv.starts_with("document,start,end,left,match,right,pos,sense\nd") && csv.contains("tamed"), "{csv}");
}

#[test]
fn a_wrong_question_is_told_the_choices() {
    POSTS.fails("concordance pythom --out out", 1, &["did you mean `python`"]);
    POSTS.fails("concordance python --sense NOUN#9 --out out", 1, &["python#NOUN#0", "python#NOUN#1"]);
    POSTS.fails("concordance python --relation object --out out", 2, &["no relation `object`"]);
    POSTS.fails("sketch python --by genre --out out", 2, &["no field `genre`", "source"]);
    POSTS.fails("sketch python --where source=middle --out out", 1, &["early, late"]);
    POSTS.fails("changes --by source:month --out out", 2, &["no date"]);
}

#[test]
fn two_words_share_some_collocates_and_own_others() {
    let contrast = POSTS.json("sketch python cobra --out out");
    let side = |word: &str| {
        let mut collocates = contrast["collocates"].as_array().unwrap().iter();
        collocates.find(|it| it["word"] == word && it["relation"] == "amod").unwrap()["typical_of"].clone()
    };
    assert_eq!([side("portable"), side("venomous")], ["first", "both"]);
}

#[test]
fn a_word_is_broken_down_by_a_field_with_dates_in_bins() {
    let cells =
        |by: &Value, key: &str| Vec::from_iter(by["values"].as_array().unwrap().iter().map(|it| it[key].clone()));
    let by = &POSTS.json("show trombone --by source --out out")["by"];
    assert_eq!(cells(by, "value"), ["early", "late"]);
    assert_eq!(cells(by, "count"), [uses(|_, token| token.lemma == "trombone").len(), 0]);
    assert_eq!(cells(by, "tokens"), [false, true].map(|late| uses(|sentence, _| is_late(sentence) == late).len()));
    let by = &POSTS.json("sketch python --by date --out out")["by"];
    assert_eq!(cells(by, "value"), ["2019", "2020", "2021"]);
    assert_eq!(cells(by, "count")[1], lines("python --where date=2020 --limit 0").len());
    assert_eq!(cells(&POSTS.json("sketch python --by date:month --out out")["by"], "value").len(), 12);
}

#[test]
fn a_planted_sense_is_the_first_change_and_lots_give_none() {
    let changes = POSTS.json("changes --by source --out out");
    assert_eq!((&changes["words"][0]["word"], &changes["changed"]), (&"gecko".into(), &1.into()), "{changes}");
    let by_lot = POSTS.json("changes --by shelf --out out");
    assert!(by_lot["tested"].as_u64().unwrap() >= 4 && by_lot["changed"] == 0, "{by_lot}");
}

#[test]
fn why_quotes_from_the_index_and_names_the_document() {
    let why = POSTS.json("why cobra reptile --out out");
    let of_neighbours = POSTS.json("why cobra viper --out out");
    for quotes in [&why["hypernyms"][0]["sentences"], &of_neighbours["sentences"]].map(|it| it.as_array().unwrap()) {
        assert!(!quotes.is_empty());
        for quote in quotes {
            let document = quote["document"].as_str().unwrap();
            assert!(TEXTS[document].contains(quote["text"].as_str().unwrap()), "{quote}");
            assert_eq!(quote["line"], document[1..].parse::<u64>().unwrap() + 1);
        }
    }
}

#[test]
fn untagged_text_has_its_neighbours_and_repeats_count_if_they_are_kept() {
    let space = Space::new();
    space.write("a.txt", "der alte Turm\nder alte Turm\nein alter Turm steht\n");
    space.run("run lexicon index --corpus a.txt --set sentences.tokenized=true --set duplicates.drop=false --out out");
    let sketch = space.json("sketch Turm --out out");
    let found = ["relation", "word", "count"].map(|key| sketch["collocates"][0][key].to_string());
    assert_eq!((found.join(" ").as_str(), &sketch["repeats_counted"]), (r#""-1" "alte" 2"#, &true.into()));
}
