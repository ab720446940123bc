//! The entry points of the public API, over the same code that the commands call.

use std::path::Path;
use std::sync::Arc;

use sensemill_base::{Error, Result};

use crate::build::Build;
use crate::formats::graphs::EdgeList;
use crate::graph::{Method, Repeats, Watset};
use crate::lexicon::Lookups;
use crate::lexicon::entry::Entry;
use crate::lexicon::wsd::{Disambiguator, Options};

/// A finished build of any pipeline. Many threads can share one, and it keeps what it has read.
pub struct Lexicon {
    build: Arc<Build>,
    lookups: Lookups,
}

impl Lexicon {
    /// Opens the folder that `sensemill run` was given as `--out`. Tables are read when they are first needed.
    ///
    /// ```
    /// let error = sensemill::Lexicon::open("nowhere").err().unwrap();
    /// assert!(error.to_string().contains("holds no finished build"));
    /// ```
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let build = Arc::new(Build::open(folder.as_ref())?);
        Ok(Self { lookups: Lookups::of_build(build.clone()), build })
    }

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
        Entry::find(&self.lookups, word)
    }

    /// The model that `sensemill wsd` takes by default. Keep it for many texts, as it remembers each word that it meets.
    ///
    /// ```no_run
    /// let disambiguator = sensemill::Lexicon::open("build")?.disambiguator()?;
    /// for answer in disambiguator.all_words("Jaguar unveiled a new sports car.")? {
    ///     println!("{}: {:?}", answer.text, answer.sense().map(|sense| &sense.hypernyms));
    /// }
    /// # Ok::<(), sensemill::Error>(())
    /// ```
    pub fn disambiguator(&self) -> Result<Disambiguator> {
        Disambiguator::open(self.build.clone(), &Options::default())
    }
}

/// Clusters an undirected graph as `sensemill cluster` does: the largest cluster first, its members in byte order.
///
/// An edge is two nodes and a finite weight of 0 or more; of repeated edges the heaviest counts. `method` is `cw`, `mcl`,
/// `maxmax`, `components`, `singleton` or `together`, then any parameters, as in `mcl r=1.4`; or it is `watset`.
/// The clusters of `watset` and `maxmax` may overlap.
///
/// ```
/// let pairs = [("bank", "shore"), ("shore", "coast"), ("coast", "bank"), ("bank", "fund"), ("fund", "trust"), ("trust", "bank")];
/// let clusters = sensemill::cluster(pairs.map(|(one, other)| (one, other, 1.0)), "watset", 0)?;
/// assert_eq!(clusters, [["bank", "coast", "shore"], ["bank", "fund", "trust"]]);
/// # Ok::<(), sensemill::Error>(())
/// ```
pub fn cluster<Node: AsRef<str>>(
    edges: impl IntoIterator<Item = (Node, Node, f32)>,
    method: &str,
    seed: u64,
) -> Result<Vec<Vec<String>>> {
    let (names, graph) = EdgeList::of_edges(edges)?.into_graph(Repeats::Heaviest)?;
    let clusters = if method == "watset" {
        Watset { local: Watset::STEP, global: Watset::STEP, similarity: None, seed }.clusters(graph, &|_| Ok(()))?
    } else {
        method.parse::<Method>().map_err(Error::Usage)?.clusters(&graph, seed, &|_| Ok(()))?
    };
    Ok(clusters.iter().map(|members| members.iter().map(|&node| names[node].to_owned()).collect()).collect())
}
