//! Dense vectors: their arithmetic, training and nearest neighbours, and the senses that are made of them.

mod anti_edges;
mod centring;
mod fitted;
mod hogwild;
mod kernels;
mod kmeans;
mod network;
mod poincare;
mod pooling;
mod projection;
mod sampler;
mod search;
mod similarity;
mod word2vec;

pub use anti_edges::anti_edges;
pub use centring::centre;
pub use fitted::Fitted;
pub use hogwild::Hogwild;
pub use kernels::{add_scaled, cosine, dot, norm, normalize, products};
pub use kmeans::{kmeans, nearest_centroids};
pub(crate) use network::figures;
pub use network::{Figures, Network, damped, logistic, with_odds_times};
pub use poincare::{Poincare, poincare_distance, reconstruction};
pub use pooling::Pooling;
pub use projection::{Hyponym, Projection, ProjectionTrainer, Regularizer};
pub use sampler::Sampler;
pub use search::{Group, Index, Neighbors, Search, Triple, triple_graph};
use sensemill_base::Result;
pub use similarity::SenseSimilarity;
pub use word2vec::{Architecture, Features, SENTENCE_END, Word2Vec};

/// Is told of each piece of work that is done, and stops the work by failing.
pub type Advance<'a> = &'a (dyn Fn(u64) -> Result<()> + Sync);
