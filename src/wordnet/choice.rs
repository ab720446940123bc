//! The chance that a sense means each synset of its word, or none of them.

use std::ops::Range;

use rayon::prelude::*;
use sensemill_base::{Result, Scored};
use sensemill_text::Pos;

use super::topics::Kin;
use super::{Link, Pcz, Topics, Wordnet, profiles};
use crate::graph::Graph;
use crate::senses::SenseName;
use crate::uses::Sides;
use crate::vectors::{Fitted, Network, add_scaled, damped, figures, with_odds_times};

static WEIGHTS: Fitted<Network<LinkGrounds>> = Fitted::new(include_str!("../../models/weights/links.toml"));

/// The best relatives of a sense, which are sought among a synset's words.
const RELATIVES: usize = 30;
/// So many of them are compared with it by their first synsets.
const NEAREST: usize = 12;
/// Beyond these, uses in a million tokens and their ratio say no more.
const LEAST_FREQUENCY: f32 = 0.3;
const MOST_FREQUENCY: f32 = 2000.0;
const MOST_KEYNESS: f32 = 250.0;
/// Synsets with this share of their ancestors in common are near twins, as the pipe organ and the electric organ are.
const TWINS_LINEAGE: f32 = 0.7;
/// Of the chance of a synset and its twins together, this part counts against the threshold.
const TWINS_SHARE: f32 = 0.6;
/// A low chance is doubt among shades of one meaning for a word's main sense, but often another meaning for a minor one.
/// So a link is shown from the threshold's odds times this, less the sense's share.
const SHOWN_ODDS: f32 = 1.8;
/// A noun's is also shown if its relatives fit the synset's this well, as those of a homonym's rare sense do.
const TELLING_PROFILE: f32 = 0.07;
/// A sense that is likelier than this to mean none of its word's synsets gets no link.
const MOST_UNLINKED: f32 = 0.33;
/// The number of `Fit`s in `LinkGrounds`.
const FITS: usize = 10;

figures! {
    /// How well one kind of evidence fits a synset.
    pub struct Fit {
        own: f32,
        /// Less that of the sense's best synset, and less that of the word's senses on the whole for this synset.
        behind: f32,
        ahead: f32,
    }
}

figures! {
    pub struct LinkGrounds {
        /// Of the sense. Its share is of the word's uses under its tag.
        share: f32,
        senses: f32,
        synsets: f32,
        is_name: f32,
        is_verb: f32,
        is_modifier: f32,
        is_term: f32,
        /// A letter or two seldom mean in a field what they mean in a dictionary.
        is_short: f32,
        has_topic: f32,
        uses: f32,
        focus: Sides,
        /// Of its word, and how many times that in general text. A field's jargon seldom means what the resource expects.
        frequency: f32,
        keyness: f32,
        /// The synset's place among the word's, and its share of their tagged uses, as the resource gives them.
        rank: f32,
        is_first: f32,
        tagged_share: f32,
        tagged: f32,
        word_tagged: f32,
        /// Its profile against those of the sense's relatives.
        profile: Fit,
        /// Its gloss and examples against the sense's uses.
        topic: Fit,
        /// How much at home its gloss is in the corpus.
        at_home: Fit,
        /// The uses of the words around it against the sense's, and how much there is of those.
        kin_topic: Fit,
        kin_slot: Fit,
        kin: f32,
        /// The sense's relatives that are words of it, of the synsets one pointer away, and of its siblings.
        synonyms: Fit,
        neighbors: Fit,
        siblings: Fit,
        /// The ancestors that it shares with the first synsets of those relatives. A beaver is seldom its fur.
        lineage: Fit,
        /// The sense's hypernyms that lie above it, a near one counting most.
        hypernyms: Fit,
    }
}

/// Induced senses beside the synsets that they may mean.
pub struct Profiles<'a> {
    pcz: &'a Pcz,
    wordnet: &'a Wordnet,
    topics: &'a Topics,
    /// For each sense, its word's synsets with the cosines of their profiles.
    cosines: Graph,
    /// The word of each sense and of each label, among the resource's.
    sense_words: Vec<Option<u32>>,
    label_words: Vec<Option<u32>>,
    /// For each sense, the synset that the resource gives first for its word.
    first_synsets: Vec<Option<u32>>,
    marks_names: bool,
}

impl<'a> Profiles<'a> {
    pub fn new(pcz: &'a Pcz, wordnet: &'a Wordnet, topics: &'a Topics) -> Result<Self> {
        let first_synset =
            |name: SenseName| Some(wordnet.sense(wordnet.senses_in_case(name.word, name.pos).next()?).synset);
        Ok(Self {
            pcz,
            wordnet,
            topics,
            cosines: profiles::cosines(pcz, wordnet)?,
            sense_words: pcz.senses().map(|sense| wordnet.words.id(pcz.name(sense).word)).collect(),
            label_words: pcz.label_words.iter().map(|word| wordnet.words.id(word)).collect(),
            first_synsets: pcz.senses().map(|sense| first_synset(pcz.name(sense))).collect(),
            marks_names: wordnet.forms.iter().any(|form| form.starts_with(char::is_uppercase)),
        })
    }

    /// Each sense's likeliest synset, if it has at least this chance and the sense has anything in common with it.
    pub(super) fn link(&self, threshold: f32) -> Vec<Option<Link>> {
        self.of_each_sense(|sense, candidates| {
            let odds = |(synset, grounds): &(u32, LinkGrounds)| {
                Scored::new(*synset, WEIGHTS.log_odds(grounds).min(60.0).exp())
            };
            let odds: Vec<Scored> = candidates.iter().map(odds).collect();
            let best = odds.iter().copied().min_by(Scored::best_first)?;
            // That no synset is meant has the odds 1.
            let unlinked = (1.0 + odds.iter().map(|it| it.score).sum::<f32>()).recip();
            let (score, (_, own)) = (best.score * unlinked, candidates.iter().find(|it| it.0 == best.id)?);
            // A link is left to the word's other senses if their uses fit the gloss better by more than its chance.
            let is_of_another = own.topic.ahead < -score * (1.0 - own.share);
            let is_borne_out = (own.profile.own > 0.0 || own.topic.own > 0.0) && !is_of_another;
            // Doubt between near twins does little harm, unlike doubt whether any synset is meant.
            let twins = odds.iter().filter(|it| self.wordnet.shared_lineage(it.id, best.id) >= TWINS_LINEAGE);
            let with_twins = twins.map(|it| it.score).sum::<f32>() * unlinked;
            let chance = score.max(TWINS_SHARE * with_twins);
            let is_likely = chance >= threshold && unlinked <= MOST_UNLINKED;
            let is_shown = chance >= with_odds_times(threshold, SHOWN_ODDS - self.pcz.share(sense).unwrap_or(1.0))
                || self.pcz.name(sense).pos.is_nominal() && own.profile.own >= TELLING_PROFILE;
            (is_likely && is_borne_out).then_some(Link { synset: best.id, score, iteration: 1, is_shown })
        })
    }

    /// What `judge` makes of each sense and its possible synsets.
    pub fn of_each_sense<T: Send>(&self, judge: impl Fn(u32, &[(u32, LinkGrounds)]) -> T + Sync) -> Vec<T> {
        let (word, mut words) =
            (|sense| (self.pcz.name(sense).word, self.pcz.name(sense).pos), Vec::<Range<u32>>::new());
        for sense in self.pcz.senses() {
            match words.last_mut() {
                Some(last) if word(last.start) == word(sense) => last.end += 1,
                _ => words.push(sense..sense + 1),
            }
        }
        let of_word = |senses: Range<u32>| senses.clone().zip(self.candidates(senses)).map(|(id, it)| judge(id, &it));
        words.into_par_iter().flat_map_iter(of_word).collect()
    }

    /// For each of one word's senses.
    fn candidates(&self, senses: Range<u32>) -> Vec<Vec<(u32, LinkGrounds)>> {
        let (wordnet, name) = (self.wordnet, self.pcz.name(senses.start));
        let mut own: Vec<u32> = wordnet.senses_in_case(name.word, name.pos).collect();
        // A name is no common noun, if the resource tells the two apart. A common word may have a capital, if it always has.
        if own.is_empty() && !(name.pos == Pos::Propn && self.marks_names) {
            own.extend(wordnet.senses_of(name.word, name.pos));
        }
        let tagged: f32 = own.iter().map(|&id| wordnet.sense(id).count as f32).sum();
        let shares: Vec<f32> =
            senses.clone().map(|it| self.pcz.share(it).unwrap_or(1.0 / senses.len() as f32)).collect();
        let kin: Vec<Kin> = own.iter().map(|&id| self.topics.kin(id, wordnet)).collect();
        let of_sense =
            |sense| own.iter().zip(&kin).map(|(&id, kin)| self.fits(sense, wordnet.sense(id).synset, kin)).collect();
        let fits: Vec<Vec<[f32; FITS]>> = senses.clone().map(of_sense).collect();
        let mut means = vec![[0.0; FITS]; own.len()];
        for (fits, &share) in fits.iter().zip(&shares) {
            add_scaled(means.as_flattened_mut(), share, fits.as_flattened());
        }
        let (frequency, general) = self.pcz.frequencies.get(senses.start as usize).copied().unwrap_or_default();
        let grounds = |at: usize, place: usize| {
            let (sense, all, mean) =
                (wordnet.sense(own[place]), &fits[at], self.topics.of_sense(senses.start + at as u32));
            let [profile, topic, at_home, kin_topic, kin_slot, synonyms, neighbors, siblings, lineage, hypernyms] =
                std::array::from_fn(|kind| {
                    let (own, best) = (all[place][kind], all.iter().map(|it| it[kind]).fold(f32::MIN, f32::max));
                    Fit { own, behind: own - best, ahead: own - means[place][kind] }
                });
            let rank = if sense.rank == 0 { (own.len() - 1) as f32 / 2.0 } else { place as f32 };
            let grounds = LinkGrounds {
                share: shares[at],
                senses: damped(senses.len() as f32 - 1.0),
                synsets: damped(own.len() as f32 - 1.0),
                is_name: (name.pos == Pos::Propn).into(),
                is_verb: (name.pos == Pos::Verb).into(),
                is_modifier: matches!(name.pos, Pos::Adj | Pos::Adv).into(),
                is_term: name.word.contains(' ').into(),
                is_short: (name.word.chars().count() <= 2).into(),
                has_topic: mean.is_some().into(),
                uses: mean.map_or(0.0, |it| damped(it.uses.min(MOST_FREQUENCY) / 10.0)),
                focus: mean.map_or_else(Sides::default, |it| it.focus),
                frequency: damped(frequency.min(MOST_FREQUENCY) / 10.0),
                keyness: general
                    .map_or(0.0, |it| damped((frequency / it.max(LEAST_FREQUENCY)).min(MOST_KEYNESS) - 1.0)),
                rank: damped(rank),
                is_first: (rank == 0.0).into(),
                tagged_share: (sense.count as f32 + 1.0) / (tagged + own.len() as f32),
                tagged: damped(sense.count as f32),
                word_tagged: damped(tagged),
                profile,
                topic,
                at_home,
                kin_topic,
                kin_slot,
                kin: damped(kin[place].weight),
                synonyms,
                neighbors,
                siblings,
                lineage,
                hypernyms,
            };
            (sense.synset, grounds)
        };
        (0..senses.len()).map(|at| (0..own.len()).map(|place| grounds(at, place)).collect()).collect()
    }

    /// In the order of `LinkGrounds`.
    fn fits(&self, sense: u32, synset: u32, kin: &Kin) -> [f32; FITS] {
        let (pcz, wordnet) = (self.pcz, self.wordnet);
        let words_of = |synset: u32| wordnet.senses_in(synset).map(|id| wordnet.sense(id).word);
        let among_relatives = |words: &mut dyn Iterator<Item = u32>| {
            let words: Vec<u32> = words.filter(|&word| Some(word) != self.sense_words[sense as usize]).collect();
            let is_among = |it: &Scored| self.sense_words[it.id as usize].is_some_and(|word| words.contains(&word));
            let places = pcz.related.first(sense, RELATIVES).iter().enumerate().filter(|(_, it)| is_among(it));
            places.map(|(place, _)| 1.0 / (3.0 + place as f32)).sum::<f32>().sqrt()
        };
        let hops = |word: u32| wordnet.ancestors[synset][1..].iter().find(|it| words_of(it.id).any(|it| it == word));
        let above = pcz.labels_of(sense).filter_map(|(label, score)| {
            Some(score.min(1.0) / hops(self.label_words[label.word as usize]?)?.score.sqrt())
        });
        let around = |synset: u32| wordnet.neighbors.first(synset, RELATIVES).iter().map(|it| it.id);
        let shared_lineage = |relative: &Scored| {
            self.first_synsets[relative.id as usize].map_or(0.0, |other| wordnet.shared_lineage(synset, other))
        };
        let (mean, gloss) = (self.topics.of_sense(sense), self.topics.gloss(synset));
        let likeness = mean.map_or_else(Sides::default, |mean| kin.likeness(mean));
        [
            self.cosines[sense].iter().find(|it| it.id == synset).map_or(0.0, |it| it.score.sqrt()),
            mean.map_or(0.0, |mean| mean.topic.product(&gloss.topic)),
            gloss.keyness,
            likeness.topic,
            likeness.slot,
            among_relatives(&mut words_of(synset)),
            among_relatives(&mut around(synset).flat_map(words_of)),
            among_relatives(&mut wordnet.parents(synset).flat_map(around).flat_map(words_of)),
            pcz.related.first(sense, NEAREST).iter().map(shared_lineage).sum::<f32>() / NEAREST as f32,
            damped(above.sum()),
        ]
    }
}
