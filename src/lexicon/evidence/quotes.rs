//! Finds the sentences that show a relation, and their places in the corpus's files.

use std::collections::BTreeMap;

use sensemill_base::{Error, Result, keep_best};
use sensemill_text::{Sentence, Shard};

use super::results::{Quote, SharedFeature};
use crate::build::documents::Documents;
use crate::build::index::{Index, Line};
use crate::build::{Build, Corpus, Tables, shards};
use crate::counts::{Feature, Role};
use crate::lexicon::lines::{Search, Selection};

/// So many features are tried for each pair of sentences that is wanted.
const TRIES: usize = 4;

/// Where a pattern found a pair.
pub struct Mention {
    pub pattern: String,
    pub shard: i32,
    pub sentence: usize,
    pub weight: f32,
}

pub struct Quoter<'a> {
    build: &'a Build,
    source: Option<Source<'a>>,
}

enum Source<'a> {
    Indexed(&'a Tables),
    /// A build that has no index is read a whole shard at a time.
    Shards(Box<Corpus>),
}

impl<'a> Quoter<'a> {
    pub fn open(build: &'a Build, tables: &'a Tables) -> Result<Self> {
        if tables.has("index") {
            return Ok(Self { build, source: Some(Source::Indexed(tables)) });
        }
        let tables = build.optional_table("sentences")?.zip(build.optional_table("token_types")?);
        let open = |(sentences, types)| {
            let unique = Corpus::new(sentences, types).without(build.optional_table("duplicates")?)?;
            unique.merging(build.optional_table("multiwords")?, None).map(|corpus| Source::Shards(corpus.into()))
        };
        Ok(Self { build, source: tables.map(open).transpose()? })
    }

    /// Quotes a sentence for each pattern before a second one for any.
    pub fn quote_mentions(&self, mentions: &[Mention], limit: usize) -> Result<Vec<Quote>> {
        let Some(source) = &self.source else { return Ok(Vec::new()) };
        let shard_count = match source {
            Source::Indexed(tables) => tables.index()?.shard_count(),
            Source::Shards(corpus) => corpus.shard_count(),
        };
        let numbered = mentions.chunk_by(|a, b| a.pattern == b.pattern).flat_map(|same| same.iter().enumerate());
        let in_corpus = |mention: &Mention| usize::try_from(mention.shard).is_ok_and(|at| at < shard_count);
        let mut chosen: Vec<_> = numbered.filter(|(_, mention)| in_corpus(mention)).collect();
        keep_best(&mut chosen, limit, |(i, a), (j, b)| {
            i.cmp(j).then(b.weight.total_cmp(&a.weight)).then_with(|| a.pattern.cmp(&b.pattern))
        });
        chosen.sort_by_key(|(_, mention)| (mention.shard, mention.sentence));
        let mut examples = Vec::new();
        for same in chosen.chunk_by(|a, b| a.1.shard == b.1.shard) {
            let (number, mentions) = (same[0].1.shard as usize, same.iter().map(|(_, mention)| mention));
            match source {
                Source::Indexed(tables) => {
                    let (blocks, mut line) = (tables.index()?.blocks(number)?, Line::default());
                    for mention in mentions {
                        if blocks.read(mention.sentence as u32, &mut line)? {
                            examples.push(self.quote_line(tables, number, &line, &mention.pattern)?);
                        }
                    }
                }
                Source::Shards(corpus) => {
                    let shard = corpus.shard(number)?;
                    for mention in mentions.filter(|mention| mention.sentence < shard.spans.len()) {
                        examples.push(self.quote(number, &shard, mention.sentence, &mention.pattern)?);
                    }
                }
            }
        }
        Ok(examples)
    }

    /// For up to `limit` of `features`, a sentence in which each word has it. With no index, it reads at most `shards`.
    pub fn quote_features(
        &self,
        words: [&str; 2],
        features: &[SharedFeature],
        limit: usize,
        shards: usize,
    ) -> Result<Vec<Quote>> {
        let mut examples = match self.source.as_ref().filter(|_| limit > 0 && !features.is_empty()) {
            None => Vec::new(),
            Some(Source::Indexed(tables)) => self.search(tables, words, features, limit)?,
            Some(Source::Shards(corpus)) => self.scan(corpus, words, features, limit, shards)?,
        };
        examples.dedup_by(|a, b| a.text == b.text);
        Ok(examples)
    }

    fn search(
        &self,
        tables: &Tables,
        words: [&str; 2],
        features: &[SharedFeature],
        limit: usize,
    ) -> Result<Vec<Quote>> {
        let mut examples = Vec::new();
        for shared in features.iter().take(limit.saturating_mul(TRIES)) {
            let Some(Feature::Word(role, context)) = Feature::parse(&shared.feature) else { continue };
            let [first, second] = words.map(|word| self.first_line(tables, word, role, context));
            examples.extend(first?.zip(second?).into_iter().flat_map(<[Quote; 2]>::from));
            if examples.len() / 2 >= limit {
                break;
            }
        }
        Ok(examples)
    }

    fn first_line(&self, tables: &Tables, word: &str, role: Role, context: &str) -> Result<Option<Quote>> {
        let relation = (!Role::POSITIONS.contains(&role)).then(|| role.name());
        let search = match Search::new(tables, &Selection { with: Some(context.into()), relation, ..word.into() }) {
            // A supplied table may have words and relations that the corpus lacks.
            Err(Error::UnknownWord { .. } | Error::Usage(_)) => return Ok(None),
            search => search?,
        };
        let mut found = None;
        for shard in 0..search.index.shard_count() {
            let is_through = search.visit(shard, |hit| {
                found = Some(self.quote_line(tables, shard, hit.line, context)?);
                Ok(false)
            })?;
            if !is_through {
                break;
            }
        }
        Ok(found)
    }

    fn scan(
        &self,
        corpus: &Corpus,
        words: [&str; 2],
        features: &[SharedFeature],
        limit: usize,
        shards: usize,
    ) -> Result<Vec<Quote>> {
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
        Ok(complete.take(limit).flatten().flatten().collect())
    }

    fn quote_line(&self, tables: &Tables, shard: usize, line: &Line, shows: &str) -> Result<Quote> {
        let Index { dictionary, .. } = tables.index()?;
        let document = Documents(tables.table("documents")?).ids([line.document()])?[0].to_owned();
        Ok(Quote { document: Some(document), ..self.quote(shard, &line.spell(dictionary)?, 0, shows)? })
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
