use super::{assert_has, lines, shared};
use crate::support::Space;

const OBO: &str = r#"format-version: 1.2

[Term]
id: D:1
name: disease
def: "A \"disorder\" of the body." [PMID:1]

[Term]
id: D:2
name: myocardial infarction ! a comment
synonym: "cardiac infarct" EXACT []
synonym: "angina" RELATED []
is_a: D:1 {source="x"} ! disease

[Term]
id: D:3
name: vapours
is_obsolete: true

[Typedef]
id: part_of
name: part of
"#;

const TURTLE: &str = r#"@prefix s: <http://www.w3.org/2004/02/skos/core#> .
<D:0> a s:ConceptScheme ; s:prefLabel "Diseases"@en .
<D:1> a s:Concept ; s:prefLabel "disease"@en, "Krankheit"@de ; s:definition 'A "disorder" of the body.'@en-GB ; s:narrower <D:2> .
<D:2> s:altLabel "cardiac infarct"@en ; <http://www.w3.org/2008/05/skos-xl#prefLabel> _:name .
_:name <http://www.w3.org/2008/05/skos-xl#literalForm> "myocardial infarction"@en .
"#;

const RDF_XML: &str = r#"<?xml version="1.0"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://www.w3.org/2004/02/skos/core#">
<Concept rdf:about="D:2"><prefLabel>myocardial infarction</prefLabel><altLabel>cardiac infarct</altLabel>
<broader><Concept rdf:about="D:1"><prefLabel>disease</prefLabel><definition>A "disorder" of the body.</definition></Concept></broader>
</Concept></rdf:RDF>"#;

#[test]
fn obo_and_skos_give_the_same_resource() {
    let windows = format!("\u{feff}{}", OBO.replace('\n', "\r\n"));
    for (name, text) in [("a.obo", OBO), ("b.txt", &windows), ("a.ttl", TURTLE), ("a.rdf", RDF_XML)] {
        let space = Space::new();
        space.write(name, text);
        space.run(&format!(
            "run lexicon wordnet_synsets --input wordnet={name} --set wordnet_synsets.language=en --out out"
        ));
        let expected = ["D:1/disease/A \"disorder\" of the body.", "D:2/myocardial infarction, cardiac infarct/"];
        assert_eq!(lines(&space, "wordnet_synsets", &["synset", "lemmas", "gloss"]), expected, "{name}");
        assert_eq!(
            lines(&space, "wordnet_relations", &["synset", "relation", "target"]),
            ["D:2/hypernym/D:1"],
            "{name}"
        );
    }
}

#[test]
fn a_damaged_one_is_refused_with_its_line() {
    let owl = "<a:b> a <http://www.w3.org/2002/07/owl#Class> .";
    let damaged = [
        ("a.obo", OBO.replace("infarct\" EXACT", "infarct EXACT"), "a.obo, line 11"),
        ("a.ttl", TURTLE.replace("<D:2> .", "<D:2> ]"), "a.ttl, line 3"),
        ("a.rdf", RDF_XML.replace("</broader>", ""), "a.rdf"),
        ("owl.ttl", owl.into(), "no SKOS"),
    ];
    for (name, text, message) in damaged {
        let space = Space::new();
        space.write(name, text);
        space.fails(&format!("run lexicon wordnet_synsets --input wordnet={name} --out out"), 1, &[message]);
    }
}

#[test]
fn eval_scores_synonyms_against_an_ontology() {
    let space = Space::new();
    let more = "[Term]\nid: D:4\nname: tumor\nsynonym: \"tumour\" EXACT []\n[Term]\nid: D:5\nname: heart attack\n";
    space.write("a.obo", OBO.to_owned() + more);
    let scores = space.json(&format!("eval synonyms --gold a.obo {}", shared()));
    assert_eq!((&scores["precision"], &scores["right"]), (&0.5.into(), &1.into()));
}

#[test]
fn gaps_are_the_terms_synonyms_and_parents_that_it_lacks() {
    let space = Space::new();
    space.write("medicine.txt", super::text());
    space.write("a.obo", OBO.to_owned() + "[Term]\nid: D:4\nname: cancer\n");
    let pairs = "cancer,,disease,,0.9,kept\nmyocardial infarction,,disease,,0.9,kept\n";
    space.write("isa.csv", format!("hyponym,sense,hypernym,hypernym_sense,score,origin\n{pairs}"));
    let options = "--input wordnet=a.obo --input hypernyms=isa.csv --set wordnet_gaps.min_term_score=0.05";
    space.run(&format!("run lexicon wordnet_gaps --corpus medicine.txt {options} --out out"));
    let gaps = lines(&space, "wordnet_gaps", &["kind", "word", "lemma"]);
    assert_has(
        &gaps,
        &["term/crohn's disease/disease", "synonym/heart attack/myocardial infarction", "parent/cancer/disease"],
    );
    assert!(gaps.iter().all(|gap| !gap.contains("/myocardial infarction/")), "{gaps:?}");
}
