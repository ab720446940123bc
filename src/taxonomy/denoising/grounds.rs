//! All that speaks for or against one hypernym of one subject, as figures for a network.

use sensemill_base::Scored;

use super::beliefs::{Beliefs, Climate, Standing, chance_in};
use super::subjects::{Finding, Subjects};
use super::usage::{Usage, usage};
use crate::taxonomy::{Ballot, Pair, Shape, StoredLabel};
use crate::uses::Sides;
use crate::vectors::{damped, figures};

/// The related senses that count as near.
const NEAR: usize = 6;
/// So many of their hypernyms pass votes on to their own.
const LEADERS: usize = 8;

figures! {
    /// The same for all hypernyms of a subject.
    pub struct About {
        is_name: f32,
        is_term: f32,
        has_sense: f32,
        share: f32,
        senses: f32,
        uses: f32,
        /// The weight of all that patterns found of it.
        found: f32,
        related: f32,
        /// How far those are related among themselves.
        cohesion: f32,
        /// The standing of the word as a hypernym itself.
        breadth: f32,
        best_belief: f32,
        best_vote: f32,
        /// Of its uses, and how well its word is predicted in them.
        focus: Sides,
        predictable: f32,
        /// The pairs came without their sentences, or the build has no senses at all.
        no_mentions: f32,
        no_senses: f32,
    }
}

figures! {
    /// What the patterns found, in this sense and for the word in any.
    pub struct Found {
        weight: f32,
        count: f32,
        patterns: f32,
        share: f32,
        confidence: f32,
        shape: Shape,
        word_weight: f32,
        word_share: f32,
        /// This sense's part of the word's weight.
        part: f32,
        opposite: f32,
        /// Its share of what they found for the related senses.
        of_related: f32,
    }
}

figures! {
    /// What the round before believed. Votes are square roots, which set the many small ones apart.
    pub struct Votes {
        own: f32,
        other_senses: f32,
        near: f32,
        related: f32,
        /// The related senses that are sure of it count most.
        sure: f32,
        lead: f32,
        class: f32,
        short_ending: f32,
        long_ending: f32,
        /// It is a hypernym of the term's head, of the subject's hypernyms, or of those of its related senses.
        above_head: f32,
        above_own: f32,
        above_related: f32,
        /// It lies under those instead, as a sibling does; or under the subject itself.
        below_own: f32,
        below_related: f32,
        below_subject: f32,
    }
}

figures! {
    pub struct Likeness {
        /// Its place among the subject's related senses, among theirs, and the relatives that the two share.
        related: f32,
        related_to_near: f32,
        shared: f32,
        is_head: f32,
        /// It is a word of the term, or a part of the word; or the reverse.
        is_inside: f32,
        is_ending: f32,
        holds_subject: f32,
        /// It is the term's first word or words, as `git` is of "git log".
        is_modifier: f32,
        /// It ends the subject from within a word: in "unlink", and in a term such as "parathyroid hormone".
        cuts_word: f32,
        cuts_term: f32,
        /// How few letters come before it there.
        short_prefix: f32,
        /// It is another term with the same last word, as a sibling is.
        same_head: f32,
        /// The subject qualifies it in a term, and the vote of the related senses that do: "heart defect", "kidney defect".
        is_qualified: f32,
        qualified_by_related: f32,
        /// How much more frequent it is.
        commoner: f32,
    }
}

figures! {
    pub struct Grounds {
        corpus: Climate,
        subject: About,
        hypernym: Standing,
        found: Found,
        votes: Votes,
        likeness: Likeness,
        usage: Usage,
        label_weight: f32,
        label_support: f32,
        class_label: f32,
    }
}

/// Gathers the grounds of one subject after another.
pub struct Gatherer<'a> {
    subjects: &'a Subjects,
    beliefs: &'a Beliefs,
    ballots: [Ballot; 14],
    /// Over the subjects: those that are related to the present one.
    relatives: Ballot,
}

impl<'a> Gatherer<'a> {
    pub fn new(subjects: &'a Subjects, beliefs: &'a Beliefs) -> Self {
        let ballots = std::array::from_fn(|_| Ballot::new(subjects.hypernyms().len()));
        Self { subjects, beliefs, ballots, relatives: Ballot::new(subjects.len()) }
    }

    /// Visits each of the subject's `candidates`.
    pub fn gather(&mut self, id: u32, candidates: &[Scored], mut visit: impl FnMut(u32, &Grounds)) {
        let (subjects, beliefs) = (self.subjects, self.beliefs);
        let (subject, findings, mean) = (subjects.get(id), subjects.findings(id), subjects.mean(id));
        self.count_votes(id);
        let (about, word, pairs) = (self.about(id), subjects.word(subject), subjects.pairs(subject.word));
        let totals = [findings.iter().map(|it| it.weight).sum(), pairs.iter().map(|it| it.weight).sum()];
        let [
            near,
            related,
            sure,
            class,
            short,
            long,
            head,
            above,
            above_related,
            own,
            others,
            kin,
            near_kin,
            qualified,
        ] = &self.ballots;
        // "quality of life" is no life.
        let ends_in_head = subject.head.is_none_or(|head| word.ends_with(&subjects.hypernyms()[head]));
        for &Scored { id: hypernym, score: attested } in candidates {
            let (standing, spelling) = (beliefs.standings[hypernym as usize], &subjects.hypernyms()[hypernym]);
            let finding = findings.binary_search_by_key(&hypernym, |it| it.hypernym).ok().map(|at| &findings[at]);
            let opposite = subject.as_hypernym.and_then(|word| subjects.sources.pairs.between(hypernym, word));
            let (parents, vote) = (&beliefs.parents[hypernym], |ballot: &Ballot| ballot.get(hypernym).sqrt());
            let below = |ballot: &Ballot| parents.iter().map(|it| it.score * ballot.get(it.id)).sum::<f32>().sqrt();
            let main =
                subjects.meanings[hypernym].first().map_or(&[][..], |it| subjects.related.first(it.id, 2 * NEAR));
            let label = |labels: &[StoredLabel]| labels.iter().find(|it| it.hypernym == hypernym).copied();
            let (label, class_label) = (label(subjects.labels(subject)), label(subjects.class_labels(subject)));
            let before = word.strip_suffix(spelling).filter(|rest| rest.ends_with(char::is_alphabetic));
            let (is_head, ends_it) = (subject.head == Some(hypernym), word.ends_with(spelling));
            let starts_it = word.strip_prefix(spelling).is_some_and(|rest| rest.starts_with([' ', '-']));
            let (is_ending, is_modifier, same_head) = if subject.is_mirrored {
                let first_words = word.split_once(' ').zip(spelling.split_once(' ')).filter(|_| !starts_it);
                (starts_it || is_head, ends_it && !is_head, first_words.is_some_and(|(own, other)| own.0 == other.0))
            } else {
                let last_words = word.rsplit_once(' ').zip(spelling.rsplit_once(' ')).filter(|_| !ends_it);
                (ends_in_head && ends_it, starts_it, last_words.is_some_and(|(own, other)| own.1 == other.1))
            };
            let grounds = Grounds {
                corpus: if is_head { beliefs.climate_of_heads } else { beliefs.climate },
                subject: about,
                hypernym: standing,
                found: Found {
                    of_related: attested.sqrt(),
                    ..found(finding, Pair::find(pairs, hypernym), opposite, totals)
                },
                votes: Votes {
                    own: vote(own),
                    other_senses: vote(others),
                    near: vote(near),
                    related: vote(related),
                    sure: vote(sure),
                    lead: vote(related) / about.best_vote.max(0.05),
                    class: vote(class),
                    short_ending: vote(short),
                    long_ending: vote(long),
                    above_head: vote(head),
                    above_own: vote(above),
                    above_related: vote(above_related),
                    below_own: below(own),
                    below_related: below(related),
                    below_subject: subject.as_hypernym.map_or(0.0, |word| chance_in(parents, word).sqrt()),
                },
                likeness: Likeness {
                    related: vote(kin),
                    related_to_near: vote(near_kin),
                    shared: main.iter().map(|other| self.relatives.get(other.id)).sum::<f32>() / (2 * NEAR) as f32,
                    is_head: is_head.into(),
                    is_inside: holds(word, spelling).into(),
                    is_ending: is_ending.into(),
                    holds_subject: holds(spelling, word).into(),
                    is_modifier: is_modifier.into(),
                    cuts_word: before.is_some().into(),
                    cuts_term: (before.is_some() && word.contains(' ')).into(),
                    short_prefix: before.map_or(0.0, |rest| 1.0 / rest.len() as f32),
                    same_head: same_head.into(),
                    is_qualified: chance_in(&subjects.qualified[subject.word], hypernym),
                    qualified_by_related: vote(qualified),
                    commoner: (standing.uses - about.uses).clamp(-3.0, 3.0),
                },
                usage: mean.map_or_else(Usage::default, |own| usage(subjects, own, hypernym)),
                label_weight: label.map_or(0.0, |it| it.weight.clamp(0.0, 1.0).sqrt()),
                label_support: label.map_or(0.0, |it| it.support.clamp(0.0, 1.0).sqrt()),
                class_label: class_label.map_or(0.0, |it| it.support.clamp(0.0, 1.0)),
            };
            visit(hypernym, &grounds);
        }
    }

    fn count_votes(&mut self, id: u32) {
        let (subjects, Beliefs { held, parents, families, .. }) = (self.subjects, self.beliefs);
        self.ballots.iter_mut().chain([&mut self.relatives]).for_each(Ballot::clear);
        let [
            near,
            related,
            sure,
            class,
            short,
            long,
            head,
            above,
            above_related,
            own,
            others,
            kin,
            near_kin,
            qualified,
        ] = &mut self.ballots;
        let (subject, voters) = (subjects.get(id), &subjects.related[id]);
        let as_hypernym = |(place, it): (usize, &Scored)| {
            Some(Scored::new(subjects.get(it.id).as_hypernym?, 1.0 / (1.0 + place as f32 / 2.0)))
        };
        let (nearest, all) = (subjects.related.first(id, NEAR), Subjects::poll_size(voters));
        near.spread(nearest, held, 1.0 / Subjects::poll_size(nearest));
        related.spread(voters, held, 1.0 / all);
        for voter in voters {
            sure.add(held.first(voter.id, 3).iter().map(|it| Scored::new(it.id, it.score.powi(3))), voter.score / all);
            qualified.add(subjects.qualified[subjects.get(voter.id).word].iter().copied(), voter.score / all);
        }
        for (ballot, family) in [class, short, long].into_iter().zip(families) {
            ballot.add(family.votes(id, subject.share, &held[id]), 1.0);
        }
        subject.head.into_iter().for_each(|word| head.add(parents[word].iter().copied(), 1.0));
        own.add(held[id].iter().copied(), 1.0);
        above.spread(&held[id], parents, 1.0);
        let mut leaders = related.best(LEADERS);
        // A path back through the word would let each of its hypernyms confirm itself.
        leaders.retain(|leader| Some(leader.id) != subject.as_hypernym);
        above_related.spread(&leaders, parents, 1.0);
        for other in subjects.all.span(subject.word).map(|at| at as u32).filter(|&other| other != id) {
            others.add(held[other].iter().copied(), subjects.get(other).share);
        }
        kin.add(voters.iter().enumerate().filter_map(as_hypernym), 1.0);
        for voter in nearest {
            let theirs = subjects.related.first(voter.id, 3 * NEAR).iter().enumerate();
            near_kin.add(theirs.filter_map(as_hypernym), 1.0 / NEAR as f32);
        }
        self.relatives.add(voters.iter().map(|it| Scored::new(it.id, 1.0)).chain([Scored::new(id, 1.0)]), 1.0);
    }

    fn about(&self, id: u32) -> About {
        let (subjects, subject) = (self.subjects, self.subjects.get(id));
        let [_, related, ..] = &self.ballots;
        let theirs = subjects.related.first(id, NEAR).iter().flat_map(|near| subjects.related.first(near.id, NEAR));
        About {
            is_name: subject.is_name.into(),
            is_term: subjects.word(subject).contains(' ').into(),
            has_sense: subject.sense.is_some().into(),
            share: subject.share,
            senses: damped(subjects.all[subject.word].len() as f32 - 1.0),
            uses: damped(subjects.sources.word_counts[subject.word as usize].iter().sum()),
            found: damped(subjects.findings(id).iter().map(|it| it.weight).sum()),
            related: damped(subjects.related[id].len() as f32),
            cohesion: theirs.map(|it| self.relatives.get(it.id)).sum::<f32>() / (NEAR * NEAR) as f32,
            breadth: subject.as_hypernym.map_or(0.0, |word| self.beliefs.standings[word as usize].breadth),
            best_belief: self.beliefs.held[id].first().map_or(0.0, |best| best.score.sqrt()),
            best_vote: related.iter().map(|vote| vote.score).fold(0.0, f32::max).sqrt(),
            focus: subjects.mean(id).map_or_else(Sides::default, |mean| mean.focus),
            predictable: subjects.mean(id).map_or(0.0, |mean| damped(mean.admits(mean))),
            no_mentions: subjects.sources.findings.is_none().into(),
            no_senses: subjects.sources.senses.is_empty().into(),
        }
    }
}

fn holds(whole: &str, part: &str) -> bool {
    whole.len() > part.len() && part.len() > 2 && whole.contains(part)
}

/// `totals` are the weights of all the subject's findings, and of all its word's pairs.
fn found(finding: Option<&Finding>, pair: Option<&Pair>, opposite: Option<&Pair>, totals: [f32; 2]) -> Found {
    let Finding { count, patterns, weight, confidence, shape, .. } = finding.copied().unwrap_or_default();
    let [word_weight, opposite] = [pair, opposite].map(|pair| pair.map_or(0.0, |pair| pair.weight));
    // Beyond what the corpus that the weights were fitted on has, more mentions say no more.
    let grown = |weight: f32| damped((2.0 * weight).min(100.0));
    Found {
        weight: grown(weight),
        count: grown(count as f32),
        patterns: damped(patterns as f32),
        share: (weight / (totals[0] + 0.5)).sqrt(),
        confidence,
        shape: Shape::of_bytes(shape),
        word_weight: grown(word_weight),
        word_share: (word_weight / (totals[1] + 0.5)).sqrt(),
        part: weight / word_weight.max(weight).max(1e-9),
        opposite: grown(opposite),
        of_related: 0.0,
    }
}
