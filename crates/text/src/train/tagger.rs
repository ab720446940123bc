//! Trains the tagger on its own guesses for the words before.

use super::example::Example;
use super::learner::Learner;
use crate::fine_tag::FineTag;
use crate::tagger::{History, Tagger, context_features, style};

pub const EPOCHS: usize = 12;

pub fn train(mut examples: Vec<&Example>, epoch_done: &dyn Fn()) -> Tagger {
    Tagger(Learner::new(FineTag::COUNT).run(&mut examples, EPOCHS, epoch_done, |learner, example, _| {
        let (mut history, style) = (History::default(), style(&example.words));
        for (at, word) in example.words.iter().enumerate() {
            let tag = word.sure_tag().unwrap_or_else(|| {
                let (context, history) = (context_features(&example.words, at, style), history.features(word));
                learner.look_at(example.form_features[at].iter().chain(&context).chain(&history));
                FineTag::at(learner.choose(0, word.choices.into(), 1 << example.tags[at].index()))
            });
            history.push(tag);
        }
    }))
}

pub fn predict(tagger: &Tagger, example: &Example) -> Vec<FineTag> {
    let sums: Vec<_> = example.form_features.iter().map(|features| tagger.form_sums(features)).collect();
    let mut tags = Vec::new();
    tagger.tag(&example.words, |at| &sums[at], &mut tags);
    tags
}
