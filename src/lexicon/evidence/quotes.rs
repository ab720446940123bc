//! Finds the sentences that show a relation, and their places in the corpus's files.

use std::collections::BTreeMap;

use sensemill_base::{Result, keep_best};
use sensemill_text::{Sentence, Shard};

use super::results::{Quote, SharedFeature};
use crate::build::{Build, Corpus, shards};
use crate::counts::Feature;

/// Where a pattern found a pair.
pub struct Mention {
    pub pattern: String,
    pub shard: i32,
    pub sentence: usize,
    pub weight: f32,
}

pub struct Quoter<'a> {
    build: &'a Build,
    corpus: Option<Corpus>,
}

impl<'a> Quoter<'a> {
    pub fn open(build: &'a Build) -> Result<Self> {
        let tables = build.optional_table("sentences")?.zip(build.optional_table("token_types")?);
        let open = |(sentences, types)| {
            let unique = Corpus::new(sentences, types).without(build.optional_table("duplicates")?)?;
            unique.merging(build.optional_table("multiwords")?)
        };
        Ok(Self { build, corpus: tables.map(open).transpose()? })
    }

    /// Quotes a sentence for each pattern before a second one for any, and reads only the shards that hold them.
    pub fn quote_mentions(&self, mentions: &[Mention], limit: usize) -> Result<Vec<Quote>> {
        let Some(corpus) = &self.corpus else { return Ok(Vec::new()) };
        let numbered = mentions.chunk_by(|a, b| a.pattern == b.pattern).flat_map(|same| same.iter().enumerate());
        let in_corpus = |mention: &Mention| usize::try_from(mention.shard).is_ok_and(|at| at < corpus.shard_count());
        let mut chosen: Vec<_> = numbered.filter(|(_, mention)| in_corpus(mention)).collect();
        keep_best(&mut chosen, limit, |(i, a), (j, b)| {
            i.cmp(j).then(b.weight.total_cmp(&a.weight)).then_with(|| a.pattern.cmp(&b.pattern))
        });
        chosen.sort_by_key(|(_, mention)| (mention.shard, mention.sentence));
        let mut examples = Vec::new();
        for same in chosen.chunk_by(|a, b| a.1.shard == b.1.shard) {
            let index = same[0].1.shard as usize;
            let shard = corpus.shard(index)?;
            for (_, mention) in same.iter().filter(|(_, mention)| mention.sentence < shard.spans.len()) {
                examples.push(self.quote(index, &shard, mention.sentence, &mention.pattern)?);
            }
        }
        Ok(examples)
    }

    /// For up to `limit` of `features`, a sentence in which each word has it. Reads at most `shards` shards.
    pub fn quote_features(
        &self,
        words: [&str; 2],
        features: &[SharedFeature],
        limit: usize,
        shards: usize,
    ) -> Result<Vec<Quote>> {
        let Some(corpus) = self.corpus.as_ref().filter(|_| limit > 0 && !features.is_empty()) else {
            return Ok(Vec::new());
        };
        let contexts: Vec<_> = features.iter().map(|shared| Feature::word_of(&shared.feature)).collect();
        let mut found = BTreeMap::<usize, [Option<Quote>; 2]>::new();
        for index in 0..corpus.shard_count().min(shards) {
            let shard = corpus.shard(index)?;
            let sides: Vec<_> =
                shard.types.words.iter().map(|word| words.iter().position(|&ours| ours == word)).collect();
            for (place, sentence) in shard.sentences().enumerate() {
                for (at, side) in (0..).zip(sentence.tokens).filter_map(|(at, &id)| Some((at, sides[id as usize]?))) {
                    let rank_of = |near| contexts.iter().position(|&context| context == Some(sentence.word(near)));
                    for rank in contexts_of(sentence, at).filter_map(rank_of) {
                        if let slot @ None = &mut found.entry(rank).or_default()[side] {
                            *slot = Some(self.quote(index, &shard, place, contexts[rank].unwrap_or_default())?);
                        }
                    }
                }
            }
            if found.values().filter(|pair| pair.iter().all(Option::is_some)).count() >= limit {
                break;
            }
        }
        let complete = found.into_values().filter(|pair| pair.iter().all(Option::is_some));
        let mut examples: Vec<Quote> = complete.take(limit).flatten().flatten().collect();
        examples.dedup_by(|a, b| a.text == b.text);
        Ok(examples)
    }

    fn quote(&self, index: usize, shard: &Shard, place: usize, shows: &str) -> Result<Quote> {
        let span = &shard.spans[place];
        let (sentence, document) = (shard.sentence(span), shard.document(span));
        let mut example = Quote {
            shows: shows.into(),
            text: sentence.text(0..sentence.len()),
            file: None,
            line: span.line.into(),
            document: (!document.is_empty()).then(|| document.into()),
        };
        if let Some((file, line)) = shards::origin(&self.build.table("shards")?, index, span.line)? {
            (example.file, example.line) = (self.build.input_path(&file), line as i64);
        }
        Ok(example)
    }
}

/// The token's head and dependents, or the tokens beside it in text that was not parsed.
fn contexts_of(sentence: Sentence, at: usize) -> impl Iterator<Item = usize> {
    let parsed = (0..sentence.len()).any(|token| sentence.head(token).is_some());
    (0..sentence.len()).filter(move |&other| match parsed {
        true => sentence.head(other) == Some(at) || sentence.head(at) == Some(other),
        false => other.abs_diff(at) == 1,
    })
}
