//! A field's own vocabulary: terms, abbreviations, definitions, safe synonyms, a glossary and an ontology.

mod glossary;
mod ontologies;
mod synonyms;
mod terms;

use std::sync::LazyLock;

use crate::support::Space;
use crate::toy_corpus;

const PEOPLE: [&str; 8] = ["farmer", "teacher", "student", "sailor", "painter", "hunter", "driver", "lawyer"];
const DEFINITION: &str = "Breast cancer is a disease that starts in the cells of the breast.";

/// A little medicine, with something of each kind to find, among other text.
fn text() -> String {
    let mut text = format!("{DEFINITION}\nA stent is a tube that keeps an artery open.\n");
    text += "The nurse took an electrocardiogram (ECG) at noon. The surgeon read the electrocardiogram (ECG) later.\n\
        She has myasthenia gravis (MG) in both eyes. He has had myasthenia gravis (MG) for years.\n\
        The nerves fail in primary lateral sclerosis (PLS) of the spine. Her primary lateral sclerosis (PLS) numbed a nerve.\n\
        Nerve damage marks primary lateral sclerosis (PLS) in the spine.\n\
        We fitted the model by partial least squares (PLS) to the data. The regression used partial least squares (PLS) there.\n\
        A myocardial infarction, also known as a heart attack, killed the judge.\n\
        The baker survived a heart attack (myocardial infarction) in May.\n\
        The mayor had a myocardial infarction (heart attack) in June.\n";
    for (number, person) in PEOPLE.iter().enumerate() {
        text += &format!(
            "The {person} had breast cancer. Two breast cancers grew in the {person}. A {person} died of cancer of the breast.\n\
             The {person} got a stent. The tumour of the {person} shrank. The tumor of a {person} grew. The {person} took {number} mg daily.\n\
             The {person} had a heart attack. A myocardial infarction struck the {person}. The ECG of the {person} was flat.\n\
             The {person} had hypoglycemia at night. The {person} had hyperglycemia at night. The {person} feared hypoglycemia and hyperglycemia.\n\
             The {person} has Crohn's disease. We treated the Crohn's disease of a {person}.\n\
             For the {person}, these pages list useful support resources from many states and towns.\n"
        );
    }
    text + &toy_corpus::text(3, 600)
}

/// `medicine.txt` and its `lexicon` build in `out`, made once. Tests must not change either.
static MEDICINE: LazyLock<Space> = LazyLock::new(|| {
    let space = Space::new();
    space.write("medicine.txt", text());
    space.run("run lexicon --corpus medicine.txt --out out");
    space
});

fn lines(space: &Space, table: &str, columns: &[&str]) -> Vec<String> {
    space.rows(&format!("out/{table}"), columns).iter().map(|row| row.join("/")).collect()
}

#[track_caller]
fn assert_has(lines: &[String], wanted: &[&str]) {
    for line in wanted {
        assert!(lines.iter().any(|own| own == line), "no `{line}` in {lines:?}");
    }
}

/// The options of a command that reads the shared build.
fn shared() -> String {
    format!("--out {}", MEDICINE.path("out").display())
}
