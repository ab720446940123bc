use std::collections::{BTreeMap, BTreeSet};

use crate::support::Space;

/// Zipf-like tokens, some of which sort around the sentence markers or hold a feature's own punctuation.
fn token_lines(seed: u64) -> Vec<Vec<String>> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let token = |rng: &mut fastrand::Rng| match 400f64.powf(rng.f64()) as usize {
        rank @ 3..10 => ["<", "<t", "@", "C#", "я", "-1", "W1"][rank - 3].to_owned(),
        rank => format!("w{rank}"),
    };
    (0..4000).map(|_| (0..rng.usize(1..12)).map(|_| token(&mut rng)).collect()).collect()
}

fn features_at(line: &[String], at: usize, contexts: &str) -> Vec<String> {
    let left = at.checked_sub(1).map_or("<s>", |before| &line[before]);
    let right = line.get(at + 1).map_or("</s>", |after| after);
    match contexts {
        "neighbors" => vec![format!("-1 {left}"), format!("+1 {right}")],
        "trigram" => vec![format!("{left} @ {right}")],
        _ => (0..line.len())
            .filter(|&other| (1..=2).contains(&other.abs_diff(at)))
            .map(|other| format!("near {}", line[other]))
            .collect(),
    }
}

/// Each word's features with their counts, best first, by the published pruning.
fn naive_features(
    lines: &[Vec<String>],
    contexts: &str,
    max_words: usize,
    kept: usize,
) -> BTreeMap<String, Vec<(String, u64)>> {
    let mut pairs = BTreeMap::<(String, String), u64>::new();
    for line in lines {
        for at in 0..line.len() {
            for feature in features_at(line, at, contexts) {
                *pairs.entry((line[at].clone(), feature)).or_default() += 1;
            }
        }
    }
    let (mut words, mut features) = (BTreeMap::<&str, f64>::new(), BTreeMap::<&str, (f64, usize)>::new());
    for ((word, feature), &count) in &pairs {
        *words.entry(word).or_default() += count as f64;
        let (total, width) = features.entry(feature).or_default();
        (*total, *width) = (*total + count as f64, *width + usize::from(count >= 2));
    }
    let all: f64 = words.values().sum();
    let mut scored = BTreeMap::<String, Vec<(f64, String, u64)>>::new();
    for ((word, feature), &count) in &pairs {
        let (total, width) = features[feature.as_str()];
        let lmi = count as f64 * (count as f64 * all / (words[word.as_str()] * total)).log2();
        if count >= 2 && width <= max_words && lmi > 0.0 {
            scored.entry(word.clone()).or_default().push((lmi, feature.clone(), count));
        }
    }
    let best = |mut features: Vec<(f64, String, u64)>| {
        features.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        features.into_iter().take(kept).map(|(_, feature, count)| (feature, count)).collect()
    };
    scored.into_iter().map(|(word, features)| (word, best(features))).collect()
}

fn naive_thesaurus(features: &BTreeMap<String, Vec<(String, u64)>>, neighbors: usize) -> Vec<Vec<String>> {
    let sets: BTreeMap<&String, BTreeSet<&String>> =
        features.iter().map(|(word, features)| (word, features.iter().map(|(feature, _)| feature).collect())).collect();
    let mut rows = Vec::new();
    for (&word, own) in &sets {
        let mut others: Vec<_> =
            sets.iter().map(|(&other, theirs)| (other, own.intersection(theirs).count())).collect();
        others.retain(|&(other, shared)| other != word && shared >= 2);
        others.sort_by_key(|&(_, shared)| std::cmp::Reverse(shared));
        for (&(other, shared), rank) in others.iter().zip(1..=neighbors) {
            rows.push(vec![word.clone(), other.clone(), format!("{shared}.0"), rank.to_string()]);
        }
    }
    rows
}

#[test]
fn jobimtext_equals_a_naive_count_for_every_untagged_context() {
    let (space, lines) = (Space::new(), token_lines(1));
    space.write("tokens.txt", lines.iter().map(|line| line.join(" ") + "\n").collect::<String>());
    for contexts in ["neighbors", "trigram", "window"] {
        space.run(&format!(
            "run jobimtext thesaurus --corpus tokens.txt --out out --set sentences.tokenized=true --set sentences.shard_bytes=20000
             --set word_features.contexts={contexts} --set word_features.min_context_count=1 --set word_features.min_word_count=1
             --set word_features.max_words_per_feature=30 --set word_features.features_per_word=12 --set thesaurus.neighbors=7"
        ));
        let features = naive_features(&lines, contexts, 30, 12);
        let rows = features.iter().flat_map(|(word, kept)| {
            kept.iter().map(|(feature, count)| vec![word.clone(), feature.clone(), count.to_string()])
        });
        assert_eq!(space.rows("out/word_features", &["word", "feature", "count"]), rows.collect::<Vec<_>>());
        let expected = naive_thesaurus(&features, 7);
        assert!(expected.len() > 50);
        assert_eq!(space.rows("out/thesaurus", &["word", "neighbor", "score", "rank"]), expected);
    }
}

#[test]
fn words_too_rare_to_keep_still_count_in_the_totals() {
    let (space, mut lines) = (Space::new(), token_lines(2));
    lines.iter_mut().enumerate().for_each(|(number, line)| line.insert(number % line.len(), format!("once{number}")));
    space.write("tokens.txt", lines.iter().map(|line| line.join(" ") + "\n").collect::<String>());
    space.run("run jobimtext thesaurus --corpus tokens.txt --out out --set sentences.tokenized=true --set word_features.contexts=trigram");
    let expected = naive_thesaurus(&naive_features(&lines, "trigram", 1000, 1000), 200);
    assert_eq!(space.rows("out/thesaurus", &["word", "neighbor", "score", "rank"]), expected);
}

#[test]
fn words_are_lemmas_and_forms_are_as_written() {
    let space = Space::new();
    space.write("text.txt", "The dogs saw a dog. Dogs chased the other dogs.\n");
    space.run("run lexicon words --corpus text.txt --out out");
    let of_dog = |table, columns: &[&str]| {
        space.rows(table, columns).into_iter().filter(|row| row[0] == "dog").collect::<Vec<_>>()
    };
    assert_eq!(of_dog("out/words", &["word", "pos", "count"]), [["dog", "NOUN", "4"]]);
    assert_eq!(
        of_dog("out/forms", &["word", "form", "count"]),
        [["dog", "dogs", "2"], ["dog", "Dogs", "1"], ["dog", "dog", "1"]]
    );
}

#[test]
fn dependencies_collapse_prepositions_and_join_lists() {
    let space = Space::new();
    let tokens = [
        ("The", "DET", 2, "det"),
        ("otter", "NOUN", 3, "nsubj"),
        ("eat", "VERB", 0, "root"),
        ("eel", "NOUN", 3, "obj"),
        (",", "PUNCT", 6, "punct"),
        ("carp", "NOUN", 4, "conj"),
        ("and", "CCONJ", 8, "cc"),
        ("pike", "NOUN", 4, "conj"),
        ("in", "ADP", 10, "case"),
        ("river", "NOUN", 3, "obl"),
    ];
    let line =
        |(id, (word, pos, head, relation))| format!("{id}\t{word}\t{word}\t{pos}\t_\t_\t{head}\t{relation}\t_\t_\n");
    space.write("parsed.conllu", (1..).zip(tokens).map(line).collect::<String>());
    let features = |pipeline: &str| {
        let keep_all = "min_word_count=1 min_context_count=1 min_feature_count=1 min_pair_count=1 min_words_per_feature=1 min_significance=-9";
        let settings: String = keep_all.split(' ').map(|setting| format!(" --set word_features.{setting}")).collect();
        space.run(&format!("run {pipeline} word_features --corpus parsed.conllu --out {pipeline}{settings}"));
        space
            .rows(&format!("{pipeline}/word_features"), &["word", "feature"])
            .iter()
            .map(|row| row.join(": "))
            .collect::<BTreeSet<_>>()
    };
    let published = "carp: conj eel,carp: conj pike,eat: nsubj otter,eat: obj eel,eat: prep_in river,eel: -obj eat,eel: conj carp,\
                     eel: conj pike,otter: -nsubj eat,pike: conj carp,pike: conj eel,river: -prep_in eat";
    let shared =
        "carp: -obj eat,pike: -obj eat,eat: obj carp,eat: obj pike,eel: conj eel,carp: conj carp,pike: conj pike";
    assert_eq!(features("jobimtext"), published.split(',').map(String::from).collect());
    assert_eq!(features("lexicon"), published.split(',').chain(shared.split(',')).map(String::from).collect());
}

#[test]
fn dependencies_of_unparsed_text_are_refused() {
    let space = Space::new();
    space.write("tokens.txt", "a b c\n");
    let run = "run jobimtext --corpus tokens.txt --out out --set sentences.tokenized=true --set word_features.contexts=dependencies";
    space.fails(run, 2, &["not parsed", "neighbors"]);
}
