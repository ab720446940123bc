//! Answers to a sense induction set, from clustering its own contexts by their substitutes.

use sensemill_base::Result;
use sensemill_text::Pos;

use crate::eval::wsi::no_context;
use crate::formats::contexts::{Answers, Dataset, Instance};
use crate::formats::substitutes::parse_pos;
use crate::lexicon::substitution::{SubstituteProgress, Substituter};
use crate::substitute::{BAG_SIZE, Induction, Occurrence};

pub fn induce(dataset: &Dataset, substituter: &Substituter, progress: &dyn SubstituteProgress) -> Result<Answers> {
    let occurrences = dataset.instances.iter().map(occurrence).collect::<Result<Vec<_>>>()?;
    let rankings = substituter.rank(&occurrences, BAG_SIZE, progress)?;
    let (mut bags, mut answers) = (rankings.iter().map(|ranking| &ranking.vocabulary[..]), Answers::default());
    for instances in dataset.items() {
        let senses = Induction::default().senses(&bags.by_ref().take(instances.len()).collect::<Vec<_>>());
        for (number, sense) in senses.into_iter().enumerate() {
            let name = format!("{}.{number}", instances[0].item);
            for Instance { item, id, .. } in sense.occurrences.iter().map(|it| &instances[it.id as usize]) {
                answers.labels.insert((item.clone(), id.clone()), vec![(name.clone(), 1.0)]);
            }
            let members = sense.members.into_iter().map(|(word, weight)| (word, weight.into()));
            answers.related.entry(instances[0].word.clone()).or_default().insert(name, members.collect());
        }
    }
    Ok(answers)
}

/// The sets that give no part of speech have only nouns.
fn occurrence(Instance { id, item, word, context, span, .. }: &Instance) -> Result<Occurrence> {
    if span.is_empty() {
        return Err(no_context(id));
    }
    let pos = item.rsplit_once('.').and_then(|(_, letter)| parse_pos(letter).ok()).unwrap_or(Pos::Noun);
    let (id, text, lemma) = (id.clone(), context.clone(), word.clone());
    Ok(Occurrence { id, text, span: span.clone(), lemma, pos, candidates: Vec::new() }.detokenized())
}
