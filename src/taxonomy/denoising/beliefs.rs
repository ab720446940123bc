//! What one round believes of every subject, summed up for the next: by hypernym, by class and by ending.

use rayon::prelude::*;
use sensemill_base::{Interner, Result, Scored, keep_best};

use super::subjects::{Subject, Subjects};
use crate::graph::{Graph, RowsBuilder};
use crate::taxonomy::{Ballot, Shape};
use crate::vectors::{damped, figures};

/// A subject passes on so many of its hypernyms, and none with a lower chance.
const HELD: usize = 8;
const LEAST_CHANCE: f32 = 0.02;
/// The last letters by which words are taken to be formed alike, as "arthritis" and "bursitis" are.
const ENDINGS: [usize; 2] = [3, 5];
/// In tokens. No larger one was fitted on.
const LARGEST_CORPUS: f32 = 9e7;
/// A poll starts with so many voters who disagree, so a few statements are not trusted.
const ASSUMED_POLLED: u64 = 20;
/// So many of them would agree in most corpora.
const USUALLY_AGREEING: u64 = 8;

figures! {
    /// What kind of hypernym a word makes, whatever its hyponym. A role such as "factor" differs from a kind in most.
    pub struct Standing {
        uses: f32,
        name_share: f32,
        is_term: f32,
        /// The weight of its mentions, and that for each of its uses.
        found: f32,
        rate: f32,
        /// The share that it has of its hyponyms' evidence.
        purity: f32,
        shape: Shape,
        /// Its believed hyponyms, the mean belief in them, and those that are hypernyms themselves.
        breadth: f32,
        sureness: f32,
        subkinds: f32,
        /// Its share of all that is believed. In a small corpus one word can draw everything to it.
        reach: f32,
        /// How far the senses that are like its hyponyms are its hyponyms too.
        coherence: f32,
        /// The belief in its own best hypernym, and in all of them.
        best_parent: f32,
        parents: f32,
        /// The share of its largest sense.
        main_sense: f32,
    }
}

figures! {
    /// How far the corpus's statements can be trusted at all. A manual's "x is an option" defines nothing.
    pub struct Climate {
        size: f32,
        /// How often a subject's likeliest hypernym is also one of its related senses'.
        agreement: f32,
    }
}

/// Subjects that are alike in one way.
pub struct Families {
    of_subject: Vec<Option<u32>>,
    sizes: Vec<f32>,
    /// For each family, the sums of its members' beliefs.
    sums: Graph,
}

pub struct Beliefs {
    /// For each subject, its likeliest hypernyms.
    pub held: Graph,
    /// The same for each hypernym, over its senses.
    pub parents: Graph,
    pub standings: Vec<Standing>,
    pub climate: Climate,
    /// The same for a term's head. That rests on no statement, so it loses nothing where there are few to compare.
    pub climate_of_heads: Climate,
    /// By class, and by each of `ENDINGS`.
    pub families: [Families; 3],
}

impl Beliefs {
    /// Before any round, a hypernym is believed by its share of what patterns found.
    pub fn of_findings(subjects: &Subjects) -> Result<Self> {
        let shares = |id: u32| {
            let (findings, word) = (subjects.findings(id), subjects.get(id).as_hypernym);
            let total = 1.0 + findings.iter().map(|it| it.weight).sum::<f32>();
            let opposite = |hypernym| subjects.sources.pairs.between(hypernym, word?).map(|pair| pair.weight);
            let kept = |weight: f32, hypernym| weight * weight / (weight + opposite(hypernym).unwrap_or(0.0)).max(1e-9);
            findings.iter().map(|it| Scored::new(it.hypernym, kept(it.weight, it.hypernym) / total)).collect()
        };
        Self::new(subjects, (0..subjects.len() as u32).into_par_iter().map(shares).map(Self::strongest).collect())
    }

    pub fn strongest(mut chances: Vec<Scored>) -> Vec<Scored> {
        chances.retain(|it| it.score >= LEAST_CHANCE);
        keep_best(&mut chances, HELD, Scored::best_first);
        chances.shrink_to_fit();
        chances
    }

    pub fn new(subjects: &Subjects, chances: Vec<Vec<Scored>>) -> Result<Self> {
        let mut rows = RowsBuilder::default();
        chances.into_iter().for_each(|row| rows.push(row));
        let held = rows.finish()?;
        let parents = sum_over(&subjects.meanings, &held, subjects)?;
        let ending = |letters| Families::new(subjects, &held, |it| ending_of(subjects.word(it), it, letters));
        let class = |it: &Subject| Some(subjects.sources.classes[it.sense? as usize]?.to_string());
        let ((standings, by_class), (short, long)) = rayon::join(
            || (standings(subjects, &held, &parents), Families::new(subjects, &held, class)),
            || (ending(ENDINGS[0]), ending(ENDINGS[1])),
        );
        let [climate, climate_of_heads] = climates(subjects, &held);
        Ok(Self { climate, climate_of_heads, held, parents, standings, families: [by_class?, short?, long?] })
    }
}

/// A term ends in its last word, or if mirrored in its first, and a word in its last letters if it has some more.
fn ending_of(word: &str, subject: &Subject, letters: usize) -> Option<String> {
    let ending = match word.rfind(' ').filter(|_| letters == ENDINGS[1]) {
        _ if subject.is_mirrored => word.split_inclusive(' ').next()?,
        Some(space) => &word[space..],
        None => &word[word.char_indices().skip(2).collect::<Vec<_>>().into_iter().nth_back(letters - 1)?.0..],
    };
    Some([if subject.is_name { "+" } else { "-" }, ending].concat())
}

/// For each row of `members`, the best of their weighted beliefs.
fn sum_over(members: &Graph, held: &Graph, subjects: &Subjects) -> Result<Graph> {
    let (mut ballot, mut rows) = (Ballot::new(subjects.hypernyms().len()), RowsBuilder::default());
    for row in members.nodes() {
        ballot.clear();
        ballot.spread(&members[row], held, 1.0);
        rows.push(ballot.best(HELD));
    }
    rows.finish()
}

impl Families {
    fn new(subjects: &Subjects, held: &Graph, key: impl Fn(&Subject) -> Option<String>) -> Result<Self> {
        let mut keys = Interner::default();
        let of_subject: Vec<_> = subjects.all.all().iter().map(|it| Some(keys.intern(&key(it)?))).collect();
        let members = of_subject.iter().zip(0..).filter(|&(_, id)| !held[id].is_empty());
        let members = members.filter_map(|(&family, id)| Some((family?, Scored::new(id, subjects.get(id).share))));
        let members = Graph::from_edges(keys.len(), members)?;
        let sizes = members.nodes().map(|family| members[family].iter().map(|it| it.score).sum()).collect();
        Ok(Self { of_subject, sizes, sums: sum_over(&members, held, subjects)? })
    }

    /// The mean beliefs of the subject's family, without its own, which are `held`.
    pub fn votes<'a>(&'a self, id: u32, share: f32, held: &'a [Scored]) -> impl Iterator<Item = Scored> + 'a {
        self.of_subject[id as usize].into_iter().flat_map(move |family| {
            let others = self.sizes[family as usize] + 2.0 - share;
            let mean = move |sum: &Scored| Scored::new(sum.id, (sum.score - share * chance_in(held, sum.id)) / others);
            self.sums[family].iter().map(mean).filter(|vote| vote.score > 1e-4)
        })
    }
}

#[inline]
pub fn chance_in(beliefs: &[Scored], hypernym: u32) -> f32 {
    beliefs.iter().find(|it| it.id == hypernym).map_or(0.0, |it| it.score)
}

fn climates(subjects: &Subjects, held: &Graph) -> [Climate; 2] {
    let (mut agreeing, mut polled) = (0u64, ASSUMED_POLLED);
    for (id, best) in held.nodes().filter_map(|id| Some((id, held[id].first()?))) {
        for theirs in subjects.related.first(id, HELD).iter().map(|it| &held[it.id]).filter(|it| !it.is_empty()) {
            (agreeing, polled) = (agreeing + u64::from(chance_in(theirs, best.id) > 0.0), polled + 1);
        }
    }
    let size = damped((subjects.sources.tokens as f32).min(LARGEST_CORPUS) / 1e6);
    // With no senses nobody can be polled, and the networks know that.
    let assumed = if subjects.sources.senses.is_empty() { 0 } else { USUALLY_AGREEING };
    [agreeing, agreeing + assumed].map(|agreeing| Climate { size, agreement: (agreeing as f32 / polled as f32).sqrt() })
}

/// What a hypernym's figures are means of.
#[derive(Clone, Copy, Default)]
struct Sums {
    weight: f32,
    purity: f32,
    shape: [f32; Shape::FIGURES],
    beliefs: f32,
    squares: f32,
    polled: f32,
    votes: f32,
    subkinds: f32,
}

fn standings(subjects: &Subjects, held: &Graph, parents: &Graph) -> Vec<Standing> {
    let hypernyms = subjects.hypernyms();
    let (mut sums, mut votes) = (vec![Sums::default(); hypernyms.len()], Ballot::new(hypernyms.len()));
    for id in held.nodes() {
        let total = 1.0 + subjects.findings(id).iter().map(|it| it.weight).sum::<f32>();
        for finding in subjects.findings(id) {
            let (sums, weight) = (&mut sums[finding.hypernym as usize], finding.weight.min(1.0));
            (sums.weight, sums.purity) = (sums.weight + weight, sums.purity + weight * finding.weight / total);
            let shape = Shape::of_bytes(finding.shape).figures();
            sums.shape.iter_mut().zip(shape).for_each(|(sum, share)| *sum += weight * share);
        }
        let voters = subjects.related.first(id, HELD);
        votes.clear();
        voters.iter().for_each(|voter| votes.add(held[voter.id].iter().copied(), 1.0 / HELD as f32));
        for &Scored { id: hypernym, score } in &held[id] {
            let sums = &mut sums[hypernym as usize];
            (sums.beliefs, sums.squares) = (sums.beliefs + score, sums.squares + score * score);
            sums.polled += score * f32::from(!voters.is_empty());
            sums.votes += score * votes.get(hypernym);
        }
    }
    for (kind, parent) in parents.edges() {
        sums[parent.id as usize].subkinds += parent.score * sums[kind as usize].beliefs.min(3.0);
    }
    let believed = sums.iter().map(|it| it.beliefs).sum::<f32>() + 50.0;
    let standing = |(id, sums): (u32, Sums)| {
        let [common, names] = subjects.sources.hypernym_counts[id as usize];
        let mean = |sum: f32| sum / (sums.weight + 1.0);
        Standing {
            uses: damped(common),
            name_share: names / (common + names + 1.0),
            is_term: hypernyms[id].contains(' ').into(),
            found: damped(sums.weight),
            rate: if common > 0.0 { damped(1000.0 * sums.weight / (common + 20.0)) } else { 0.0 },
            purity: mean(sums.purity),
            shape: bytemuck::cast(sums.shape.map(mean)),
            breadth: damped(sums.beliefs),
            sureness: sums.squares / (sums.beliefs + 0.5),
            subkinds: damped(sums.subkinds),
            reach: (sums.beliefs / believed).sqrt(),
            coherence: (sums.votes / (sums.polled + 0.5)).sqrt(),
            best_parent: parents[id].first().map_or(0.0, |best| best.score),
            parents: damped(parents[id].iter().map(|parent| parent.score).sum()),
            main_sense: subjects.meanings[id].first().map_or(0.0, |main| main.score),
        }
    };
    (0..).zip(sums).map(standing).collect()
}
