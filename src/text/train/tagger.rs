//! Trains the tagger on its own guesses for the words before.

use super::Example;
use super::learner::{self, Learner, knob};
use crate::text::fine_tag::FineTag;
use crate::text::tagger::{LANES, tag};
use crate::text::weights::{Weights, best};

pub const EPOCHS: usize = 8;

pub fn train(mut examples: Vec<&Example>, epoch_done: &dyn Fn()) -> Weights<LANES> {
    let mut learner = Learner::new(knob("TB", 16.0) as u32);
    let (mut rng, mut tags) = (fastrand::Rng::with_seed(1), Vec::new());
    let mut gold: Vec<(&Example, Vec<FineTag>)> =
        examples.drain(..).map(|example| (example, example.tree.iter().map(FineTag::of).collect())).collect();
    for _ in 0..knob("TE", EPOCHS as f32) as usize {
        rng.shuffle(&mut gold);
        for (example, gold) in &gold {
            tag(&example.words, &mut tags, |at, context| {
                let scores = &learner.scores(example.form_features[at].iter().chain(context))[..FineTag::COUNT];
                learner.learn(scores, |tag| tag == gold[at].index());
                FineTag::at(learner::best(0..scores.len(), scores).expect("there are tags"))
            });
        }
        epoch_done();
    }
    learner.finish()
}

pub fn predict(weights: &Weights<LANES>, example: &Example) -> Vec<FineTag> {
    let mut tags = Vec::new();
    tag(&example.words, &mut tags, |at, context| {
        FineTag::at(best(&weights.add(context, weights.add(&example.form_features[at], [0; _])), FineTag::COUNT))
    });
    tags
}
