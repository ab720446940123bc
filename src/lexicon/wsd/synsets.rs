//! Running text, answered with the resource's own senses. A paragraph is the document that a word stands in.

use std::ops::Range;
use std::sync::{Arc, PoisonError, RwLock};

use sensemill_base::{Map, Result, Scored, Set};
use sensemill_text::Shard;

use super::model::{Choice, Model, SharedSense};
use super::tagger::Tagger;
use crate::build::senses::Sense;
use crate::disambiguate::{Target, Verdict};
use crate::wordnet::wsd::{Mention, Passage, Term, Word};

pub struct SynsetModel {
    tagger: Tagger,
    /// Describing a term's senses takes longer than choosing among them, so it is done once.
    described: RwLock<Map<Term, Arc<[SharedSense]>>>,
}

impl Model for SynsetModel {
    fn choose(&self, shard: &Shard, targets: &[Target]) -> Result<Vec<Option<Choice>>> {
        let Tagger { wordnet, ranker } = &self.tagger;
        let wanted: Set<(usize, usize)> = targets.iter().map(|target| (target.sentence, target.at)).collect();
        let mut lines: Vec<u32> = targets.iter().map(|target| shard.spans[target.sentence].line).collect();
        lines.dedup();
        let mut found: Map<(usize, usize), (Mention, Vec<Scored>)> = Map::default();
        for sentences in lines.into_iter().map(|line| sentences_of(shard, line)) {
            let passage = |index: usize| {
                let words = Word::all_of(shard.sentence(&shard.spans[index]));
                Passage { mentions: Mention::around(wordnet, &words, |at| wanted.contains(&(index, at))), words }
            };
            let document: Vec<Passage> = sentences.clone().map(passage).collect();
            let ranked = ranker.rank(wordnet, &document);
            for ((index, passage), ranked) in sentences.zip(document).zip(ranked) {
                for (mention, readings) in passage.mentions.into_iter().zip(ranked) {
                    found.extend(mention.span.clone().map(|at| ((index, at), (mention.clone(), readings.clone()))));
                }
            }
        }
        let choice =
            |target: &Target| found.get(&(target.sentence, target.at)).map(|(it, ranked)| self.choice(it, ranked));
        Ok(targets.iter().map(choice).collect())
    }
}

fn sentences_of(shard: &Shard, line: u32) -> Range<usize> {
    shard.spans.partition_point(|span| span.line < line)..shard.spans.partition_point(|span| span.line <= line)
}

impl SynsetModel {
    pub fn new(tagger: Tagger) -> Self {
        Self { tagger, described: RwLock::default() }
    }

    fn choice(&self, mention: &Mention, ranked: &[Scored]) -> Choice {
        let (Tagger { wordnet, ranker }, Term { word, pos }) = (&self.tagger, mention.term);
        let synsets: Vec<u32> = wordnet.senses_of_id(word, pos).map(|id| wordnet.sense(id).synset).collect();
        let place =
            |reading: &Scored| synsets.iter().position(|&synset| synset == reading.id).expect("it is the term's");
        let mut confidences = vec![0.0; synsets.len()];
        for (reading, confidence) in ranked.iter().zip(ranker.confidences(ranked)) {
            confidences[place(reading)] += confidence;
        }
        Choice {
            senses: self.senses(mention.term, &synsets),
            verdict: Verdict { best: place(&ranked[0]), confidences, reasons: Vec::new() },
            term: Some(mention.span.clone()),
        }
    }

    fn senses(&self, term: Term, synsets: &[u32]) -> Arc<[SharedSense]> {
        if let Some(senses) = self.described.read().unwrap_or_else(PoisonError::into_inner).get(&term) {
            return senses.clone();
        }
        let senses = synsets.iter().map(|&synset| self.sense(term, synset).into()).collect();
        self.described.write().unwrap_or_else(PoisonError::into_inner).entry(term).or_insert(senses).clone()
    }

    /// A sense goes by its key, or by its synset's name in a resource that has no keys.
    fn sense(&self, term: Term, synset: u32) -> Sense {
        let wordnet = &self.tagger.wordnet;
        let key = term.sense_in(wordnet, synset).map(|sense| &wordnet.keys[sense]).filter(|key| !key.is_empty());
        let sense = Sense::of_synset(wordnet, term.word, synset);
        Sense { name: key.map_or(sense.name, str::to_owned), sense_key: key.map(str::to_owned), ..sense }
    }
}
