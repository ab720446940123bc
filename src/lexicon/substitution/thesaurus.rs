//! Substitutes from a build's thesaurus: the target's neighbours, those of the sense that is meant first.

use std::sync::Arc;

use sensemill_base::{Map, Result};
use sensemill_text::Pos;

use crate::build::{Tables, WordColumns, read_counts, read_vocabulary};
use crate::counts::Vocabulary;
use crate::lexicon::wsd::{Answer, Disambiguator, Marked, WsdOptions};
use crate::substitute::{Entries, Estimate, Estimator, Kinship, Occurrence};
use crate::wordnet::Wordnet;

/// What being the best neighbour adds to a log-probability. The others get their share of it.
const BEST_NEIGHBOR: f32 = 4.0;
/// The chance that a neighbour fits though it is no member of the sense that seems meant.
const DOUBT: f32 = 0.02;

/// The thesaurus as P(s|T).
pub struct Neighbors(Arc<Tables>);

impl Neighbors {
    pub fn open(tables: Arc<Tables>) -> Result<Self> {
        tables.require("thesaurus").map(|()| Self(tables))
    }
}

impl Kinship for Neighbors {
    fn kin(&self, occurrence: &Occurrence) -> Result<Vec<(String, f32)>> {
        // An untagged thesaurus has written forms.
        for word in [&occurrence.lemma, &self.0.language()?.fold(occurrence.target())] {
            let rows = self.0.rows("thesaurus", word, &["pos", "neighbor", "score"])?;
            let own_tag = rows.text("pos").find(|&tag| tag == occurrence.pos.name());
            let Some(tag) = own_tag.or(rows.text("pos").next()) else { continue };
            let scored = || rows.matching("pos", tag, rows.text("neighbor").zip(rows.float32("score")));
            let best = scored().map(|(_, score)| score).fold(f32::MIN_POSITIVE, f32::max);
            return Ok(scored().map(|(word, score)| (word.to_owned(), BEST_NEIGHBOR * score / best)).collect());
        }
        Ok(Vec::new())
    }
}

pub struct ThesaurusEstimator {
    neighbors: Neighbors,
    senses: Disambiguator,
    words: Vocabulary,
    /// The spellings of `words`.
    entries: Entries,
    /// It knows a word's kin in all senses, so it only reorders the members of the one that is meant.
    wordnet: Option<Arc<Wordnet>>,
}

impl ThesaurusEstimator {
    pub fn open(tables: Arc<Tables>, wordnet: Option<Arc<Wordnet>>) -> Result<Self> {
        let words = read_vocabulary(&tables.table("thesaurus")?, &[WordColumns::NEIGHBOR])?;
        let counts = tables.optional_table("words")?.map(|table| read_counts(&table, &words, 0)).transpose()?;
        let count =
            |spelling| counts.iter().flat_map(|all| words.with_spelling(spelling).map(|id| all[id as usize])).sum();
        let counts: Vec<u64> = (0..words.spellings().len() as u32).map(count).collect();
        let mut rising = counts.clone();
        rising.sort_unstable();
        let more_frequent = |own: &u64| (rising.len() - rising.partition_point(|count| count <= own)) as u32;
        let entries = Entries {
            forms: words.spellings().iter().collect(),
            ranks: counts.iter().map(more_frequent).collect(),
            are_lemmas: (0..words.len() as u32).any(|id| words.pos(id) != Pos::X),
        };
        let neighbors = Neighbors(tables.clone());
        Ok(Self { neighbors, senses: Disambiguator::open(tables, &WsdOptions::default())?, words, entries, wordnet })
    }

    fn estimate_one(&self, occurrence: &Occurrence, answer: Option<Answer>) -> Result<Estimate> {
        let (spellings, mut odds) = (self.words.spellings(), vec![0.0; self.entries.forms.len()]);
        let kin = self.wordnet.as_ref().map(|wordnet| wordnet.kin(occurrence)).transpose()?;
        let kin: Map<String, f32> = kin.into_iter().flatten().collect();
        let boost = |word: &str| kin.get(word).copied().unwrap_or(0.0);
        let chosen = answer.as_ref().and_then(|answer| Some((answer.sense()?, answer)));
        for (word, nearness) in self.neighbors.kin(occurrence)? {
            let boost = if chosen.is_some() { boost(&word).min(0.0) } else { boost(&word) };
            spellings.id(&word).into_iter().for_each(|id| odds[id as usize] = DOUBT * (nearness + boost).exp());
        }
        if let Some((best, answer)) = chosen {
            // A rival's kin would outweigh the sense that is meant, so each sense counts by the square of its odds.
            let share = |confidence: f32| (confidence / answer.confidence().max(f32::MIN_POSITIVE)).powi(2);
            let rivals = answer.alternatives().into_iter().map(|(sense, confidence)| (sense, share(confidence)));
            for (sense, share) in rivals.chain([(best, 1.0)]) {
                let members = self.neighbors.0.rows("senses", &sense.name, &["member", "weight"])?;
                let heaviest = members.float32("weight").fold(f32::MIN_POSITIVE, f32::max);
                for (word, weight) in members.text("member").zip(members.float32("weight")) {
                    let factor = (BEST_NEIGHBOR * weight / heaviest + share * boost(word)).exp();
                    spellings.id(word).into_iter().for_each(|id| odds[id as usize] += share * factor);
                }
            }
        }
        let fit = odds.into_iter().map(f32::ln).collect();
        Ok(Estimate { fit, nearness: Vec::new() })
    }
}

impl Estimator for ThesaurusEstimator {
    fn entries(&self) -> &Entries {
        &self.entries
    }

    fn estimate(&self, occurrences: &[Occurrence]) -> Result<Vec<Estimate>> {
        let uses: Vec<_> =
            occurrences.iter().map(|it| Marked { word: &it.lemma, context: &it.text, span: it.span.clone() }).collect();
        let answers = occurrences.iter().zip(self.senses.marked(&uses)?);
        answers.map(|(occurrence, answer)| self.estimate_one(occurrence, answer)).collect()
    }
}
