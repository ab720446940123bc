use super::{DEFINITION, MEDICINE, assert_has, lines, shared, text};
use crate::support::Space;

fn rank(space: &Space, word: &str) -> usize {
    let rows = space.rows("out/terminology", &["word", "rank"]);
    rows.iter().find(|row| row[0] == word).map_or(usize::MAX, |row| row[1].parse().unwrap())
}

#[test]
fn variants_are_folded_and_counted_as_a_search_of_the_text_counts_them() {
    let occurrences =
        |forms: &[&str]| forms.iter().map(|form| text().to_lowercase().matches(form).count()).sum::<usize>();
    let expected = [
        format!("breast cancer/{}", occurrences(&["breast cancer", "cancer of the breast"])),
        format!("Crohn's disease/{}", occurrences(&["crohn's disease"])),
    ];
    assert_has(&lines(&MEDICINE, "terminology", &["term", "count"]), &expected.each_ref().map(String::as_str));
    let variants = lines(&MEDICINE, "term_variants", &["word", "variant"]);
    assert_has(&variants, &["breast cancer/breast cancers", "breast cancer/cancer of the breast", "tumor/tumour"]);
    assert_has(&lines(&MEDICINE, "words", &["word"]), &["breast cancer", "cancer of the breast"]);
}

#[test]
fn boilerplate_makes_no_terms_and_a_reference_replaces_the_general_frequencies() {
    assert!(rank(&MEDICINE, "support resource") > 5 * rank(&MEDICINE, "heart attack"));
    let space = Space::new();
    space.write("medicine.txt", text());
    space.write("general.txt", (0..200).map(|number| format!("Stent {number} is a stent.\n")).collect::<String>());
    space.run("run lexicon words --corpus general.txt --out general");
    space.run("run lexicon terminology --corpus medicine.txt --input reference=general --out out");
    assert!(rank(&space, "stent") > 2 * rank(&MEDICINE, "stent"));
}

#[test]
fn what_is_seen_once_is_no_key_term() {
    let space = Space::new();
    space.write("medicine.txt", format!("{}\nThe nurse read XXOOXXOO on the QQZWV screen.\n", text()));
    space.run("run lexicon terminology --corpus medicine.txt --set sentences.language=en --out out");
    let once = rank(&space, "xxooxxoo").min(rank(&space, "qqzwv"));
    assert!(once < usize::MAX && once > rank(&space, "heart attack").max(rank(&space, "breast cancer")));
}

#[test]
fn the_rows_are_the_same_on_one_thread_and_in_many_shards() {
    let space = Space::new();
    space.write("medicine.txt", text().replace('\n', "\n\n"));
    let build = |out: &str, options: &str| {
        space.run(&format!("run lexicon terminology abbreviations --corpus medicine.txt --out {out} {options}"));
        let rows = |table, columns: &[&str]| space.rows(&format!("{out}/{table}"), columns);
        (rows("terminology", &["term", "count", "rank"]), rows("abbreviations", &["short", "long", "count"]))
    };
    let sharded = build("many", "--set sentences.shard_bytes=4096");
    assert_eq!(sharded, build("one", "--set sentences.shard_bytes=4096 --threads 1"));
    assert_eq!(sharded.1, build("whole", "").1);
}

#[test]
fn a_short_form_has_all_its_meanings_and_a_term_its_definition() {
    let expected = [
        "ECG/electrocardiogram/2",
        "MG/myasthenia gravis/2",
        "PLS/primary lateral sclerosis/3",
        "PLS/partial least squares/2",
    ];
    assert_eq!(lines(&MEDICINE, "abbreviations", &["short", "long", "count"]), expected);
    let definitions = MEDICINE.rows("out/definitions", &["word", "sentence", "sense"]);
    assert!(definitions.iter().any(|row| row[..2] == ["breast cancer", DEFINITION]));
    let senses = lines(&MEDICINE, "senses", &["sense"]);
    assert!(definitions.iter().all(|row| row[2].is_empty() || row[2].starts_with(&row[0]) && senses.contains(&row[2])));
}

#[test]
fn a_definition_scores_less_where_many_others_disagree() {
    let space = Space::new();
    let best = |kinds: &str| {
        let text = kinds.split(' ').map(|kind| format!("A volunteer is a {kind} who signs the form.\n\n"));
        space.write("text.txt", String::from_iter(text));
        space.run("run lexicon definitions --corpus text.txt --out out");
        space.rows("out/definitions", &["score"]).iter().map(|row| row[0].parse::<f32>().unwrap()).fold(0.0, f32::max)
    };
    let (few, many) = (best("nurse doctor"), best("nurse doctor child woman student teacher parent worker"));
    assert!(few > 0.9 && (many / few - 0.7).abs() < 0.01, "{few} {many}");
}

#[test]
fn eval_takes_as_many_variants_as_the_list_has() {
    let space = Space::new();
    let mut ranked = MEDICINE.rows("out/term_variants", &["word", "variant"]);
    ranked.sort_by_cached_key(|row| rank(&MEDICINE, &row[0]));
    // Of the four best variants, the list has the first and the third. Its third term comes later.
    let listed =
        [&ranked[0][1], &ranked[2][1], &ranked[20][1], "unicorn"].map(|term| term.to_uppercase() + "\tSpecific_Term\n");
    space.write("gold.tsv", listed.concat());
    let scores = space.json(&format!("eval terms --gold gold.tsv {}", shared()));
    assert_eq!([&scores["f1"], &scores["coverage"]], [0.5, 0.75]);
}

#[test]
fn wsd_expands_a_short_form_by_its_document_and_else_by_its_context() {
    let disambiguator = sensemill::Lexicon::open(MEDICINE.path("out")).unwrap().disambiguator().unwrap();
    let cases = [
        ("PLS harms a nerve in the spine.", "primary lateral sclerosis"),
        ("We fitted a regression model to the data by PLS.", "partial least squares"),
        ("She wrote a plain language summary (PLS).\nPLS harms a nerve in the spine.", "plain language summary"),
        ("He took 5 mg of it.", ""),
    ];
    for (text, expected) in cases {
        let expansion = disambiguator.all_words(text).unwrap().into_iter().rev().find_map(|answer| answer.expansion);
        assert_eq!(expansion.map(|it| it.long).unwrap_or_default(), expected);
    }
}

#[test]
fn a_short_form_that_one_of_many_documents_coins_is_not_expanded() {
    let space = Space::new();
    let coined = "We gave apple juice drink (AJD) first.\nThen more apple juice drink (AJD) came.";
    let shared = ["The heart rate variability (HRV) fell.", "We took the heart rate variability (HRV) twice."];
    let others = (0..40).map(|number| format!("The nurse saw patient {number} in the ward."));
    let documents = Vec::from_iter([coined].into_iter().chain(shared).map(String::from).chain(others));
    space.write("papers.txt", documents.join("\n\n"));
    space.run("run lexicon synonyms --corpus papers.txt --set sentences.language=en --out out");
    assert_eq!(lines(&space, "abbreviations", &["short", "count", "documents"]), ["AJD/2/1", "HRV/2/2"]);
    let shown = lines(&space, "synonyms", &["word", "shown"]);
    assert_has(&shown, &["ajd/0", "apple juice drink/1", "hrv/1"]);
}
