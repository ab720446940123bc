//! `triples`: who does what to what, counted in the parsed corpus.

use std::sync::Mutex;

use rayon::prelude::*;
use sensemill_base::{Error, Interner, Map, Result};
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_text::{Pos, Relation, Sentence, Shard};

use crate::counts::{Collapser, Label};
use crate::stages::corpus;
use crate::vectors::Triple;

settings! {
    pub struct Stage {
        /// A triple seen fewer times is left out.
        min_count: u64 = 2 => 1..,
        /// Take pronouns as subjects and objects too, beside nouns and names.
        pronouns: bool = false,
    }
}

impl OneTask for Stage {
    const NAME: &str = "triples";
    const VERSION: u32 = 2;
    const INPUTS: &[Input] = &[corpus::SENTENCES, corpus::TOKEN_TYPES, corpus::DUPLICATES, corpus::TERMS];
    const OUTPUTS: &[&str] = &["triples"];

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let corpus = corpus::open(job)?;
        if !corpus.is_parsed()? {
            return Err(Error::Failed(
                "triples need dependencies: parse the corpus, or pass --input triples=FILE".into(),
            ));
        }
        job.expect_work(corpus.shard_count() as u64);
        let counted = Mutex::new((Interner::default(), Map::<Triple, u64>::default()));
        (0..corpus.shard_count()).into_par_iter().try_for_each(|index| {
            let shard = corpus.shard(index)?;
            let found = self.of_shard(&shard);
            let (words, counts) = &mut *counted.lock().expect("no holder panics");
            for triple in found {
                *counts.entry(triple.map(|token| words.intern(&shard.types.words[token]))).or_default() += 1;
            }
            job.advance(1)
        })?;
        let (words, counts) = counted.into_inner().expect("no holder panics");
        let mut rows: Vec<(Triple, u64)> = counts.into_iter().filter(|row| row.1 >= self.min_count).collect();
        rows.par_sort_unstable_by_key(|row| row.0.map(|word| &words[word]));
        part.rows("triples", &rows)
            .ids("verb", |row| row.0[0], |word| &words[word])
            .ids("subject", |row| row.0[1], |word| &words[word])
            .ids("object", |row| row.0[2], |word| &words[word])
            .int64("count", |row| row.1 as i64)
            .write()
    }
}

impl Stage {
    /// As token types. Each item of a list gives a triple of its own.
    fn of_shard(&self, shard: &Shard) -> Vec<Triple> {
        let (mut collapser, mut triples) = (Collapser::default(), Vec::new());
        let (mut subjects, mut objects) = (Vec::new(), Vec::new());
        for sentence in shard.sentences() {
            collapser.collapse(sentence, true, |verb, label, noun| match label {
                Label::Plain(Relation::Nsubj) if self.may_join(sentence, verb, noun) => subjects.push((verb, noun)),
                Label::Plain(Relation::Obj) if self.may_join(sentence, verb, noun) => objects.push((verb, noun)),
                _ => {}
            });
            for (verb, subject) in subjects.drain(..) {
                let own = objects.iter().filter(|object| object.0 == verb);
                triples.extend(own.map(|&(_, object)| [verb, subject, object].map(|at| sentence.tokens[at])));
            }
            objects.clear();
        }
        triples
    }

    fn may_join(&self, sentence: Sentence, verb: usize, noun: usize) -> bool {
        let pos = sentence.pos(noun);
        sentence.pos(verb) == Pos::Verb && (pos.is_nominal() || self.pronouns && pos == Pos::Pron)
    }
}
