//! WN-LMF 1.0 to 1.4. Ids are shared among all lexicons and extensions, in whichever file they are.

mod sense_ids;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use sensemill_base::{Error, Map, Result};
use sensemill_text::Pos;

use self::sense_ids::key_in_id;
use super::plain::squeeze;
use super::xml::{Element, Tag, for_each_tag};
use crate::formats::input::open_text;
use crate::wordnet::{Draft, SenseEntry, pos_of_letter};

struct Synset {
    id: String,
    /// Its concept in the interlingual index, or empty.
    ili: String,
    pos: Option<Pos>,
    gloss: String,
    lexicon: Rc<Lexicon>,
}

struct Sense {
    id: String,
    entry: String,
    synset: String,
    key: String,
    rank: u32,
    count: u32,
    lexicon: Rc<Lexicon>,
}

#[derive(Default)]
struct Lexicon {
    path: PathBuf,
    language: String,
}

/// The content of all files read so far.
#[derive(Default)]
pub(super) struct Lexicons {
    synsets: Vec<Synset>,
    senses: Vec<Sense>,
    /// Each entry's written form and part of speech.
    lemmas: Map<String, (String, Option<Pos>)>,
    /// The source, the relation and the target. Each end is a synset or a sense.
    relations: Vec<[String; 3]>,
}

/// Where in the document the reader is.
#[derive(Default)]
struct Place {
    lexicon: Option<Rc<Lexicon>>,
    entry: String,
    senses_in_entry: u32,
    /// The synset or sense that is open.
    owner: String,
}

impl Lexicons {
    pub fn read(&mut self, path: &Path) -> Result<()> {
        let mut place = Place::default();
        for_each_tag(path, open_text(path)?, |tag, text| match tag {
            Tag::Start(root) if root.is_root && root.name() != "LexicalResource" => {
                Err(format!("this is not WN-LMF: the root is `{}`, not `LexicalResource`", root.name()))
            }
            Tag::Start(element) => self.start(&element, &mut place, path),
            Tag::End(name) => self.end(name, text, &place),
        })
    }

    fn start(&mut self, element: &Element, place: &mut Place, path: &Path) -> Result<(), String> {
        let name = element.name();
        let (optional, required) = (|key| element.optional(key), |key| element.required(key));
        let pos = || Ok::<_, String>(optional("partOfSpeech")?.map(|letter| pos_of_letter(&letter).unwrap_or(Pos::X)));
        let lexicon = || place.lexicon.clone().ok_or_else(|| format!("`{name}` stands outside a `Lexicon`"));
        match name {
            "Lexicon" | "LexiconExtension" => {
                let language = optional("language")?.unwrap_or_default().to_lowercase();
                place.lexicon = Some(Rc::new(Lexicon { path: path.to_owned(), language }));
            }
            "LexicalEntry" | "ExternalLexicalEntry" => (place.entry, place.senses_in_entry) = (required("id")?, 0),
            "Lemma" => drop(self.lemmas.insert(place.entry.clone(), (required("writtenForm")?, pos()?))),
            "Sense" => {
                let (id, lexicon) = (required("id")?, lexicon()?);
                place.senses_in_entry += 1;
                let rank = optional("n")?.map_or(Ok(place.senses_in_entry), |n| number(&n))?;
                let form = self.lemmas.get(&place.entry).map_or("", |lemma| &lemma.0);
                let key = optional("dc:identifier")?.filter(|key| key.contains('%')).or_else(|| key_in_id(&id, form));
                let (entry, synset, key) = (place.entry.clone(), required("synset")?, key.unwrap_or_default());
                place.owner.clone_from(&id);
                self.senses.push(Sense { id, entry, synset, key, rank, count: 0, lexicon });
            }
            "Synset" => {
                // `in` proposes a new concept, and so is not one that two synsets share.
                let ili = optional("ili")?.filter(|ili| ili != "in").unwrap_or_default();
                let synset =
                    Synset { id: required("id")?, ili, pos: pos()?, gloss: String::new(), lexicon: lexicon()? };
                place.owner.clone_from(&synset.id);
                self.synsets.push(synset);
            }
            "ExternalSense" | "ExternalSynset" => place.owner = required("id")?,
            "SynsetRelation" | "SenseRelation" => {
                self.relations.push([place.owner.clone(), required("relType")?, required("target")?]);
            }
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, name: &str, text: &str, place: &Place) -> Result<(), String> {
        match (name, self.synsets.last_mut(), self.senses.last_mut()) {
            ("Definition", Some(synset), _) if synset.id == place.owner && synset.gloss.is_empty() => {
                synset.gloss = squeeze(text);
            }
            ("Count", _, Some(sense)) if sense.id == place.owner => {
                sense.count = sense.count.saturating_add(number(text)?);
            }
            _ => {}
        }
        Ok(())
    }

    /// With a `language`, other languages give their relations only, to the synsets that share their concepts.
    pub fn add_to(self, draft: &mut Draft, language: Option<&str>, notes: &mut Vec<String>) -> Result<()> {
        let languages: BTreeSet<&str> = self.senses.iter().map(|sense| sense.lexicon.language.as_str()).collect();
        let listed = languages.iter().copied().collect::<Vec<_>>().join(", ");
        let language = language.map(str::to_lowercase);
        match &language {
            Some(language) if !languages.is_empty() && !languages.contains(language.as_str()) => {
                return Err(Error::Failed(format!("the resource has no words in `{language}`, only in: {listed}")));
            }
            None if languages.len() > 1 => notes.push(format!(
                "the resource mixes languages ({listed}); choose the corpus's with --set wordnet_synsets.language=CODE"
            )),
            _ => {}
        }
        let is_chosen = |lexicon: &Lexicon| language.as_ref().is_none_or(|language| *language == lexicon.language);

        let mut concepts: Map<&str, &str> = Map::default();
        for synset in self.synsets.iter().filter(|synset| is_chosen(&synset.lexicon) && !synset.ili.is_empty()) {
            concepts.entry(&synset.ili).and_modify(|id| *id = synset.id.as_str().min(id)).or_insert(&synset.id);
        }
        let lemma_pos = |sense: &Sense| self.lemmas.get(&sense.entry)?.1;
        let pos_by_lemma: Map<&str, Pos> =
            self.senses.iter().filter_map(|sense| Some((sense.synset.as_str(), lemma_pos(sense)?))).collect();
        // The draft's synset for the id of each synset and sense.
        let mut nodes: Map<&str, u32> = Map::default();
        for synset in &self.synsets {
            let chosen = is_chosen(&synset.lexicon);
            let twin = concepts.get(synset.ili.as_str()).filter(|_| !chosen);
            let node = draft.mention(twin.map_or(&synset.id, |twin| twin));
            nodes.insert(&synset.id, node);
            if twin.is_none() {
                let pos = synset.pos.or_else(|| pos_by_lemma.get(synset.id.as_str()).copied()).unwrap_or(Pos::X);
                let gloss = if chosen { &synset.gloss } else { "" };
                draft.define(node, pos, gloss).map_err(|cause| Error::bad_file(&synset.lexicon.path, cause))?;
            }
        }
        let node = |nodes: &Map<&str, u32>, draft: &mut Draft, id: &str| {
            nodes.get(id).copied().unwrap_or_else(|| draft.mention(id))
        };
        let mut without_lemma = 0;
        for sense in &self.senses {
            let synset = node(&nodes, draft, &sense.synset);
            nodes.insert(&sense.id, synset);
            match self.lemmas.get(&sense.entry) {
                _ if !is_chosen(&sense.lexicon) => {}
                Some((form, _)) => {
                    draft.add_sense(synset, SenseEntry { form, key: &sense.key, rank: sense.rank, count: sense.count });
                }
                None => without_lemma += 1,
            }
        }
        for [source, relation, target] in &self.relations {
            let (source, target) = (node(&nodes, draft, source), node(&nodes, draft, target));
            draft.relate(source, relation, target);
        }
        if without_lemma > 0 {
            notes.push(format!("left out {without_lemma} senses that extend entries of a lexicon that was not given"));
        }
        Ok(())
    }
}

fn number(text: &str) -> Result<u32, String> {
    text.trim().parse().map_err(|_| format!("`{}` is not a whole number", text.trim()))
}
