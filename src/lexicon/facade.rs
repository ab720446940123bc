//! `Lexicon`: each method hands its question to the module that answers it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use sensemill_base::{Error, Result};

use super::difference::Difference;
use super::doubts::{self, Doubt};
use super::engines::Engines;
use super::entry::groups::{self, BroadWord, Hyponyms, Hyponymy, Page};
use super::entry::network::EgoNetwork;
use super::entry::overview::Overview;
use super::entry::relations::{self, Hypernym, Neighbor, Synonym};
use super::entry::search::{self, Completion};
use super::entry::spelling::{Word, readings};
use super::entry::synsets::Synsets;
use super::entry::word::{Entry, senses_of};
use super::evidence::{Evidence, EvidenceLimits, Explanation, LinkCandidate, link_candidates};
use super::similarity::{Comparer, Comparison, Measure, Mention, NodeEngines, SimilarityOptions};
use super::substitution::{SubstituteOptions, Substituter, Substitutes, THESAURUS};
use super::table::Table;
use super::wsd::{Disambiguator, WsdOptions};
use crate::build::classes::ClassEntry;
use crate::build::projection::{HypernymModel, Predictions};
use crate::build::senses::{self, Detail, Sense};
use crate::build::substitutes::Estimation;
use crate::build::taxonomy::Taxonomy;
use crate::build::{Build, Cache, Lazy, Tables};
use crate::substitute::Query;

/// A finished build of any pipeline, which stays as it was opened whatever later runs do. Many threads can share one.
pub struct Lexicon {
    /// As it was given.
    folder: PathBuf,
    published: Option<SystemTime>,
    build: Arc<Build>,
    tables: Arc<Tables>,
    disambiguators: Engines<WsdOptions, Disambiguator>,
    substituters: Engines<SubstituteOptions, Arc<Substituter>>,
    node_similarities: NodeEngines,
    synsets: Lazy<Option<Synsets>>,
    projection: Lazy<HypernymModel>,
    overview: Lazy<Overview>,
    hyponymy: Lazy<Hyponymy>,
    doubts: Lazy<Vec<Doubt>>,
}

/// The build itself.
impl Lexicon {
    /// Opens the folder that `sensemill run` was given as `--out`. Tables are read when they are first needed.
    ///
    /// ```
    /// let error = sensemill::Lexicon::open("nowhere").unwrap_err();
    /// assert!(matches!(error, sensemill::Error::NoBuild { .. }));
    /// ```
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::open_with_cache(folder, Cache::DEFAULT_LIMIT)
    }

    /// The same, keeping at most so many bytes of the rows and senses that it has read, in place of 1 GiB.
    pub fn open_with_cache(folder: impl AsRef<Path>, bytes: usize) -> Result<Self> {
        let folder = folder.as_ref().to_owned();
        let (published, build) = (published(&folder), Arc::new(Build::open(&folder)?));
        let tables = Arc::new(Tables::of_build(build.clone(), bytes));
        let (disambiguators, substituters, node_similarities, synsets, projection, overview, hyponymy, doubts) =
            Default::default();
        Ok(Self {
            folder,
            published,
            build,
            tables,
            disambiguators,
            substituters,
            node_similarities,
            synsets,
            projection,
            overview,
            hyponymy,
            doubts,
        })
    }

    /// As it was given to `open`.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The build that the folder shows now, with a cache of the same size.
    pub fn reopen(&self) -> Result<Self> {
        Self::open_with_cache(&self.folder, self.tables.cache().limit())
    }

    /// Whether the folder still shows this build.
    pub fn is_current(&self) -> bool {
        published(&self.folder) == self.published
    }

    /// Differs from that of any other build that its folder has shown.
    pub fn edition(&self) -> String {
        let since = self.published.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        format!("{:x}", since.unwrap_or_default().as_nanos())
    }

    /// What the cache holds now.
    pub fn cached_bytes(&self) -> usize {
        self.tables.cache().bytes()
    }

    /// The ISO 639 code of its corpus, if it had one.
    pub fn language(&self) -> Result<Option<&str>> {
        Ok(Some(self.tables.language_code()?).filter(|code| !code.is_empty()))
    }

    /// Whether the build has a table of that name.
    pub fn has_table(&self, name: &str) -> bool {
        self.tables.has(name)
    }

    /// In byte order.
    pub fn table_names(&self) -> impl Iterator<Item = &str> {
        self.build.manifest().tables.keys().map(String::as_str)
    }

    /// A whole table, as Arrow.
    pub fn table(&self, name: &str) -> Result<Table> {
        self.tables.table(name).map(Table::new)
    }

    /// Its stages, and how its words, senses and classes are spread.
    pub fn overview(&self) -> Result<&Overview> {
        self.overview.get_or_make(|| Overview::read(&self.build, &self.tables))
    }

    /// What `sensemill diff` says: how a later build differs from this one.
    pub fn diff(&self, later: &Self) -> Result<Difference> {
        Difference::between(&self.build, &later.build)
    }

    /// What `sensemill sql` says. Every table is known by its name.
    #[cfg(feature = "sql")]
    pub fn sql(&self, query: &str) -> Result<super::sql::SqlRows> {
        super::sql::query(&self.build, query)
    }

    pub(crate) fn build(&self) -> &Build {
        &self.build
    }

    pub(crate) fn tables(&self) -> &Tables {
        &self.tables
    }
}

fn published(folder: &Path) -> Option<SystemTime> {
    folder.join("manifest.json").metadata().and_then(|file| file.modified()).ok()
}

impl fmt::Debug for Lexicon {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Lexicon").field("folder", &self.folder).finish_non_exhaustive()
    }
}

/// Words. One that the build lacks is an `Error::UnknownWord`, and a table that it lacks an `Error::NoTable`.
impl Lexicon {
    /// What `sensemill show` says of a word or term in any of its forms; `None` if the build does not have it.
    ///
    /// ```no_run
    /// let lexicon = sensemill::Lexicon::open("build")?;
    /// for sense in lexicon.look_up("pythons")?.iter().flat_map(|entry| &entry.senses) {
    ///     println!("{} is a {}", sense.sense, sense.hypernyms.join(" or "));
    /// }
    /// # Ok::<(), sensemill::Error>(())
    /// ```
    pub fn look_up(&self, word: &str) -> Result<Option<Entry>> {
        self.find_entry(word.into())
    }

    /// The same for a word that must be there.
    pub fn entry<'a>(&self, word: impl Into<Word<'a>>) -> Result<Entry> {
        let word = word.into();
        self.find_entry(word)?.map_or_else(|| self.unknown(word), Ok)
    }

    /// The lemmas that a form may stand for, the likeliest first.
    pub fn lemmas<'a>(&self, word: impl Into<Word<'a>>) -> Result<Vec<String>> {
        Ok(readings(&self.tables, word.into())?.into_iter().map(|reading| reading.lemma).collect())
    }

    /// A word's senses, the commonest first, each with up to `limit` members and hypernyms.
    pub fn senses<'a>(&self, word: impl Into<Word<'a>>, limit: usize) -> Result<Vec<Sense>> {
        if self.own_synsets()?.is_none() {
            return self.about("senses", word.into(), [limit; 2], senses_of);
        }
        let mut senses: Vec<Sense> = self.entry(word)?.senses.iter().map(|sense| Sense::clone(sense)).collect();
        senses.iter_mut().for_each(|sense| sense.truncate(limit, limit));
        Ok(senses)
    }

    /// The induced sense of a name such as `python#NOUN#0`, with up to `limit` members and hypernyms.
    pub fn sense(&self, name: &str, limit: usize) -> Result<Option<Sense>> {
        // The name may start the names of many words.
        if self.tables.rows("senses", name, &[])?.is_empty() {
            return Ok(None);
        }
        let detail = Detail { members: limit, hypernyms: limit, class_words: Some(limit) };
        Ok(senses::starting_with(&self.tables, name, detail)?.into_iter().find(|sense| sense.name == name))
    }

    /// The best in the thesaurus, under the word's most frequent tag unless it is `tagged`.
    pub fn neighbors<'a>(&self, word: impl Into<Word<'a>>, limit: usize) -> Result<Vec<Neighbor>> {
        self.about("thesaurus", word.into(), limit, relations::neighbors)
    }

    /// The best, under the word's most frequent tag unless it is `tagged`.
    pub fn synonyms<'a>(&self, word: impl Into<Word<'a>>, limit: usize) -> Result<Vec<Synonym>> {
        self.about("synonyms", word.into(), limit, relations::synonyms)
    }

    /// The best that are shown, for all of the word's senses. Its `entry` has the doubtful ones too.
    pub fn hypernyms<'a>(&self, word: impl Into<Word<'a>>, limit: usize) -> Result<Vec<Hypernym>> {
        self.about("hypernyms", word.into(), limit, relations::hypernyms)
    }

    /// The words below one in any of its forms that have `filter` in them, the best first.
    pub fn hyponyms(&self, word: &str, filter: &str, offset: usize, limit: usize) -> Result<Hyponyms> {
        let language = self.tables.language()?;
        // A hypernym may be a phrase that is no word of the build.
        let lemmas = [self.lemmas(word)?, vec![language.fold(word.trim())]].concat();
        Ok(self.hyponymy()?.page(&lemmas, &language.fold(filter.trim()), offset, limit))
    }

    /// What `sensemill hypernyms` says, in a build of `projection`: the best for any words that have a vector.
    pub fn predict_hypernyms(&self, words: &[&str], limit: usize) -> Result<Vec<Predictions>> {
        if !self.has_table("projection") {
            let folder = self.folder.display();
            let how = format!("make one with `sensemill run projection --input lexicon={folder} --out DIR`");
            return Err(Error::NoTable {
                table: "projection".into(),
                advice: format!("{folder} is not a `projection` build; {how}"),
            });
        }
        self.projection.get_or_make(|| HypernymModel::read(|name| self.tables.table(name)))?.describe(words, limit)
    }

    /// A lemma's best members, and which of them are related to each other.
    pub fn ego_network(&self, lemma: &str) -> Result<EgoNetwork> {
        EgoNetwork::read(&self.tables, &sensemill_text::normal(lemma))
    }

    /// The words with senses that start so: that very word, and then the most frequent.
    pub fn complete(&self, start: &str, limit: usize) -> Result<Vec<Completion>> {
        search::complete(&self.tables, start, limit)
    }

    /// What `sensemill why` says: the features, patterns and sentences behind two lemmas' relations.
    pub fn explain(&self, lemma: &str, other: &str, limits: EvidenceLimits) -> Result<Explanation> {
        Evidence::open(&self.build, &self.tables)?.explain([lemma, other], self.tables.language()?, limits)
    }

    /// The synsets that a sense could be linked to, each with the members and hypernyms that speak for it.
    pub fn link_candidates(&self, sense: &Sense) -> Result<Vec<LinkCandidate>> {
        link_candidates(&self.tables, sense)
    }

    fn own_synsets(&self) -> Result<Option<&Synsets>> {
        self.synsets.get_or_make(|| Synsets::read(&self.tables)).map(Option::as_ref)
    }

    fn find_entry(&self, word: Word) -> Result<Option<Entry>> {
        self.own_synsets()?.map_or_else(|| Entry::find(&self.tables, word), |synsets| Ok(synsets.entry(word)))
    }

    /// Asks a table about the likeliest lemma of a word.
    fn about<L, T>(
        &self,
        table: &str,
        word: Word,
        limit: L,
        ask: fn(&Tables, &str, Word, L) -> Result<T>,
    ) -> Result<T> {
        self.tables.require(table)?;
        let lemmas = self.lemmas(word)?;
        lemmas.first().map_or_else(|| self.unknown(word), |lemma| ask(&self.tables, lemma, word, limit))
    }

    fn unknown<T>(&self, word: Word) -> Result<T> {
        Err(Error::UnknownWord { word: word.text.to_owned(), suggestion: search::correct(&self.tables, word.text)? })
    }
}

/// Groups of words. Each is empty in a build that lacks its table.
impl Lexicon {
    /// The semantic classes that have a label with `filter` in it, the largest first.
    pub fn classes(&self, filter: &str, offset: usize, limit: usize) -> Result<Page<ClassEntry>> {
        groups::classes(&self.tables, filter, offset, limit)
    }

    /// The class of a number, with its `limit` most frequent words.
    pub fn class(&self, number: i32, limit: usize) -> Result<Option<ClassEntry>> {
        groups::class(&self.tables, number, limit)
    }

    /// The hypernyms with the most hyponyms.
    pub fn broadest_words(&self, limit: usize) -> Result<Page<BroadWord>> {
        Ok(self.hyponymy()?.broadest(limit))
    }

    pub(crate) fn hyponymy(&self) -> Result<&Hyponymy> {
        self.hyponymy.get_or_make(|| Hyponymy::read(&self.tables))
    }

    /// The hypernyms, synonyms, links and terms that most need a person's word, those of frequent words first.
    pub fn doubts(&self) -> Result<&[Doubt]> {
        self.doubts.get_or_make(|| doubts::read(&self.tables)).map(Vec::as_slice)
    }

    /// The tree of a `taxonomy` build.
    pub fn taxonomy(&self) -> Result<Taxonomy> {
        if self.has_table("taxonomy") { Taxonomy::read(&self.build) } else { Ok(Taxonomy::default()) }
    }
}

/// Engines. The last few of each kind are kept, so to ask for one again costs nothing.
impl Lexicon {
    /// The model that `sensemill wsd` takes by default.
    ///
    /// ```no_run
    /// let disambiguator = sensemill::Lexicon::open("build")?.disambiguator()?;
    /// for answer in disambiguator.all_words("Jaguar unveiled a new sports car.")? {
    ///     println!("{}: {:?}", answer.text, answer.sense().map(|sense| &sense.hypernyms));
    /// }
    /// # Ok::<(), sensemill::Error>(())
    /// ```
    pub fn disambiguator(&self) -> Result<Disambiguator> {
        self.disambiguator_with(&WsdOptions::default())
    }

    /// Any model of `sensemill wsd`.
    pub fn disambiguator_with(&self, options: &WsdOptions) -> Result<Disambiguator> {
        self.disambiguators.get(options, || Disambiguator::open(self.tables.clone(), options))
    }

    /// What could stand in a word's place, by the model that the build's senses came from or else by its thesaurus.
    pub fn substitutes(&self, query: Query, limit: usize) -> Result<Substitutes> {
        Ok(self.substituter(&SubstituteOptions::default())?.substitutes(vec![query], limit, &())?.remove(0))
    }

    /// Any model of `sensemill substitute`, for text in the build's language.
    pub fn substituter(&self, options: &SubstituteOptions) -> Result<Arc<Substituter>> {
        let model = options.model.as_deref().or(Estimation::model_of(&self.build)).unwrap_or(THESAURUS);
        let options = SubstituteOptions { model: Some(model.to_owned()), ..options.clone() };
        self.substituters.get(&options, || Substituter::with(Some(self.tables.clone()), options.clone()).map(Arc::new))
    }

    /// How similar two words, synsets or nodes are, by the best measure that the build has.
    pub fn similarity(&self, first: &str, second: &str) -> Result<f64> {
        self.compare(vec![first.into(), second.into()], &SimilarityOptions::default())?.between(0, 1)
    }

    /// Makes many items ready for all that `sensemill similarity` does.
    pub fn compare(&self, items: Vec<String>, options: &SimilarityOptions) -> Result<Comparison> {
        Comparison::new(items, options, Measure::best_for(&self.tables), |measure, mentions| {
            self.comparer(measure, mentions)
        })
    }

    pub(crate) fn comparer<'a>(
        &self,
        measure: Measure,
        mentions: impl Iterator<Item = Mention<'a>>,
    ) -> Result<Comparer> {
        Comparer::open(&self.tables, &self.node_similarities, measure, mentions)
    }
}
