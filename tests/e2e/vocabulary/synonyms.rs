use super::{MEDICINE, assert_has, shared, text};
use crate::support::Space;

/// Each mapping of a Solr file, in lower case.
fn mappings(space: &Space, options: &str) -> Vec<String> {
    let file = space.run(&format!("export solr {options}")).stdout.to_lowercase();
    let rules = file.lines().filter_map(|rule| rule.split_once(" => "));
    rules
        .flat_map(|(from, to)| {
            from.split(", ").flat_map(move |from| to.split(", ").map(move |to| format!("{from}>{to}")))
        })
        .collect()
}

#[test]
fn the_default_export_has_what_the_text_attests_and_nothing_risky() {
    let found = mappings(&MEDICINE, "--out out");
    assert_has(
        &found,
        &[
            "tumor>tumour",
            "ecg>electrocardiogram",
            "heart attack>myocardial infarction",
            "primary lateral sclerosis>pls",
        ],
    );
    let is_risky =
        |it: &&String| it.contains("glycemia") || it.starts_with("pls>") || it.split('>').any(|word| word == "mg");
    assert_eq!(found.iter().find(is_risky), None);
}

#[test]
fn filters_choose_by_kind_and_score_and_narrower_terms_go_one_way() {
    let variants = mappings(&MEDICINE, "--out out --kind variant");
    assert!(variants.contains(&"tumor>tumour".into()) && variants.iter().all(|it| it.starts_with("tumo")));
    assert!(mappings(&MEDICINE, "--out out --min-score 1").is_empty());
    assert_has(&mappings(&MEDICINE, "--out out --doubtful"), &["pls>primary lateral sclerosis"]);
    MEDICINE.fails("export solr --out out --kind antonym", 2, &["antonym", "acronym"]);
    MEDICINE.fails("export skos --out out --top 5", 2, &["--top", "glossary"]);

    let space = Space::new();
    space.write("pairs.csv", "word,pos,synonym,kind,score\ncar,NOUN,auto,synonym,0.9\n");
    space.write("isa.csv", "hyponym,sense,hypernym,hypernym_sense,score,origin\ntaxi,,car,,0.9,kept\n");
    space.run("run lexicon synonyms hypernyms --input synonyms=pairs.csv --input hypernyms=isa.csv --out out");
    assert_eq!(mappings(&space, "--out out --narrower"), ["auto>auto", "auto>car", "car>car", "car>auto", "car>taxi"]);
}

#[test]
fn a_ticked_review_sheet_is_an_edits_file() {
    let space = Space::new();
    let sheet = space.run(&format!("export review {}", shared())).stdout;
    let row = sheet.lines().find(|row| row.starts_with(",mg,myasthenia gravis,acronym,")).expect(&sheet);
    assert!(row.ends_with("myasthenia gravis (MG) in both eyes.") && !sheet.contains(",tumor,tumour,"), "{sheet}");
    space.write("medicine.txt", text());
    space.write("review.csv", sheet.replace(row, &format!("X{row}")).replace(",partial least", "no,partial least"));
    space.run("run lexicon synonyms --corpus medicine.txt --input edits=review.csv --out out");
    assert_has(&mappings(&space, "--out out"), &["mg>myasthenia gravis", "myasthenia gravis>mg"]);
    let next = space.run("export review --out out").stdout;
    assert_eq!(next.lines().count(), sheet.lines().count() - 2, "{sheet}\n{next}");
    space.write("review.csv", sheet.replace(row, &format!("maybe{row}")));
    space.fails("run lexicon synonyms --out out", 1, &["review.csv, line", "`maybe` is no mark"]);
}
