//! A plain reader of CoNLL-U, and counts made from it by the definitions of the manual.

use std::collections::{BTreeMap, BTreeSet};

pub struct Token {
    pub form: String,
    pub lemma: String,
    pub pos: String,
    /// From 1.
    pub head: usize,
    pub relation: String,
    pub misc: BTreeMap<String, String>,
}

pub struct Sentence {
    pub document: String,
    pub tokens: Vec<Token>,
}

pub fn read(text: &str) -> Vec<Sentence> {
    let mut document = "";
    let token = |line: &str| {
        let cells: Vec<&str> = line.split('\t').collect();
        assert_eq!(cells.len(), 10, "{line}");
        let misc = cells[9].split('|').map(|item| item.split_once('=').unwrap()).map(|(a, b)| (a.into(), b.into()));
        let [form, lemma, pos, relation] = [1, 2, 3, 7].map(|column| cells[column].to_owned());
        Token { form, lemma, pos, head: cells[6].replace('_', "0").parse().unwrap(), relation, misc: misc.collect() }
    };
    let mut sentences = Vec::new();
    for block in text.split_terminator("\n\n") {
        document = block.lines().find_map(|line| line.strip_prefix("# newdoc id = ")).unwrap_or(document);
        let tokens = block.lines().filter(|line| !line.starts_with('#')).map(token).collect();
        sentences.push(Sentence { document: document.to_owned(), tokens });
    }
    sentences
}

impl Token {
    pub fn characters(&self) -> (u64, u64) {
        let (start, end) = self.misc["TokenRange"].split_once(':').unwrap();
        (start.parse().unwrap(), end.parse().unwrap())
    }

    /// Its own, and not that of a term.
    pub fn sense(&self) -> Option<&str> {
        self.misc.get("Sense").filter(|_| !self.misc.contains_key("SenseWords")).map(String::as_str)
    }
}

impl Sentence {
    /// A token's collocates in the relations `amod`, `obj` and `prep_in`, in both directions.
    pub fn collocates(&self, at: usize) -> BTreeSet<(String, String)> {
        let mut found = BTreeSet::new();
        for (place, token) in self.tokens.iter().enumerate().filter(|(_, token)| token.head > 0) {
            let marker = self.tokens.iter().rfind(|it| it.head == place + 1 && it.relation == "case");
            let relation = match &*token.relation {
                "amod" => "amod",
                "obj" | "nsubj:pass" => "obj",
                "nmod" | "obl" if marker.is_some_and(|it| it.lemma == "in") => "prep_in",
                _ => continue,
            };
            found.extend((token.head == at + 1).then(|| (relation.to_owned(), token.lemma.clone())));
            found.extend((place == at).then(|| (format!("-{relation}"), self.tokens[token.head - 1].lemma.clone())));
        }
        found
    }
}
