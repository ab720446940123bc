//! Word sense induction: how well a system's senses of each word agree with the gold ones, beside trivial systems'.
//!
//! A build gets the word's lemma and place from the set, but tags it itself, as it would in plain text. Where a
//! published offset misses the word, the nearest word that starts like it is taken.

mod fuzzy;
mod hard;
mod sample;
mod twsi;

use sensemill_base::{Error, Result};

use super::Scores;
use crate::build::senses::members;
use crate::formats::contexts::{Answers, Dataset, Instance, Labels, Task};
use crate::lexicon::Lexicon;
use crate::lexicon::wsd::{Answer, Marked, WsdOptions};

/// In a graded answer, a sense with less than this share of the best one's confidence is left out.
const LEAST_GRADE: f32 = 0.1;

/// A system's labels for the instances of one item.
type System<'a> = &'a dyn Fn(&[Instance]) -> Vec<Labels>;

/// The task's measures for the answers, then for the baselines. An instance that has no answer counts against them.
pub fn score(dataset: &Dataset, answers: &Answers) -> Scores {
    let given =
        |item: &[Instance]| item.iter().map(|it| answers.of(it).cloned().unwrap_or_default()).collect::<Vec<_>>();
    let answered = dataset.items().flat_map(given).filter(|labels| !labels.is_empty()).count();
    let used = dataset.items().map(|item| {
        let labels = given(item);
        labels.iter().filter_map(best).collect::<std::collections::BTreeSet<_>>().len() as f64
    });
    let counts = Scores::default()
        .count("words", dataset.items().count())
        .count("instances", dataset.instances.len())
        .count("answered", answered)
        .measure("senses_used", super::statistics::mean(used));
    let measures = match dataset.task {
        Task::SemEval2013 => with_baselines(&given, |system| fuzzy::score(dataset, system)),
        Task::SemEval2010 | Task::Russe => with_baselines(&given, |system| hard::score(dataset, system)),
        Task::Sample => with_baselines(&given, |system| sample::score(dataset, system)),
        Task::Twsi => twsi::score(dataset, &given, &answers.related),
    };
    measures.and(counts)
}

fn with_baselines(system: System, score: impl Fn(System) -> Scores) -> Scores {
    let labelled = |label: fn(usize) -> usize| {
        move |item: &[Instance]| (0..item.len()).map(|at| vec![(label(at).to_string(), 1.0)]).collect()
    };
    let mut scores = score(system);
    scores.add_all("one_sense", score(&labelled(|_| 0)));
    scores.add_all("one_per_instance", score(&labelled(|at| at)));
    scores
}

/// The first sense of the greatest weight.
fn best(labels: &Labels) -> Option<&str> {
    labels.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(sense, _)| sense.as_str())
}

/// What `sensemill wsd` says of each instance. Only its place and lemma are taken from the set; its tag is not.
pub fn answer(lexicon: &Lexicon, options: &WsdOptions, dataset: &Dataset, graded: bool) -> Result<Answers> {
    if let Some(bare) = dataset.instances.iter().find(|instance| instance.context.is_empty()) {
        return Err(no_context(&bare.id));
    }
    let uses: Vec<_> = dataset
        .instances
        .iter()
        .map(|it| Marked { word: &it.word, context: &it.context, span: it.span.clone() })
        .collect();
    let found = lexicon.disambiguator_with(options)?.marked(&uses)?;
    let mut answers = Answers::default();
    for (instance, answer) in dataset.instances.iter().zip(found) {
        let labels = answer.map(|answer| labels_of(&answer, dataset.task, graded)).unwrap_or_default();
        if let Some(sense) = best(&labels).filter(|_| dataset.task == Task::Twsi) {
            let members =
                members(lexicon.tables(), sense)?.into_iter().map(|it| (it.word.to_lowercase(), f64::from(it.weight)));
            answers
                .related
                .entry(instance.word.clone())
                .or_default()
                .entry(sense.to_owned())
                .or_insert_with(|| members.collect());
        }
        answers.labels.insert((instance.item.clone(), instance.id.clone()), labels);
    }
    Ok(answers)
}

pub(super) fn no_context(id: &str) -> Error {
    Error::Failed(format!("found no context for `{id}`: give --gold the whole set as it was published"))
}

fn labels_of(answer: &Answer, task: Task, graded: bool) -> Labels {
    let weight = if task == Task::Sample { answer.confidence() } else { 1.0 };
    let grades = answer.alternatives().into_iter().map(|(sense, confidence)| (sense, confidence / answer.confidence()));
    let others = grades.filter(|&(_, grade)| graded && grade >= LEAST_GRADE);
    answer
        .sense()
        .map(|sense| (sense, weight))
        .into_iter()
        .chain(others)
        .map(|(sense, grade)| (sense.name.clone(), grade.into()))
        .collect()
}
