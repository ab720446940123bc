//! Substitutes from a build's thesaurus: the target's neighbours, those of the sense that is meant first.

use std::sync::Arc;

use sensemill_base::Result;
use sensemill_text::Pos;

use crate::build::{Tables, WordColumns, read_counts, read_vocabulary};
use crate::counts::Vocabulary;
use crate::lexicon::wsd::{Answer, Disambiguator, Marked, WsdOptions};
use crate::substitute::{Entries, Estimate, Estimator, Kinship, Occurrence};

/// What being the best neighbour adds to a log-probability. The others get their share of it.
const BEST_NEIGHBOR: f32 = 4.0;
/// The chance that a neighbour fits though it is no member of the sense that seems meant.
const DOUBT: f32 = 0.1;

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
}

impl ThesaurusEstimator {
    pub fn open(tables: Arc<Tables>) -> Result<Self> {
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
        Ok(Self { neighbors, senses: Disambiguator::open(tables, &WsdOptions::default())?, words, entries })
    }

    fn estimate_one(&self, occurrence: &Occurrence, answer: Option<Answer>) -> Result<Estimate> {
        let (spellings, mut belief) = (self.words.spellings(), vec![DOUBT; self.entries.forms.len()]);
        if let Some(answer) = &answer {
            let best = answer.sense().map(|sense| (sense, answer.confidence()));
            for (sense, confidence) in best.into_iter().chain(answer.alternatives()) {
                let members = self.neighbors.0.rows("senses", &sense.name, &["member"])?;
                members
                    .text("member")
                    .flat_map(|word| spellings.id(word))
                    .for_each(|id| belief[id as usize] += confidence);
            }
        }
        let mut fit = vec![f32::NEG_INFINITY; belief.len()];
        for (word, nearness) in self.neighbors.kin(occurrence)? {
            spellings.id(&word).into_iter().for_each(|id| fit[id as usize] = nearness + belief[id as usize].ln());
        }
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
