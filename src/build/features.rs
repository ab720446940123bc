use std::sync::Mutex;

use sensemill_base::{Result, Strings};
use sensemill_table::{Batch, Table};

use super::graphs::with_weights;
use super::{WordColumns, read_graph};
use crate::counts::{Vocabulary, association, relation_weight};
use crate::graph::Graph;

/// `word_features` as a sparse matrix. Each word's features come in the table's order, the most significant first.
pub struct FeatureMatrix {
    pub cells: Graph,
    /// Every feature id is below this.
    pub features: usize,
}

impl FeatureMatrix {
    /// Reads the rows of `words`, with the weights that `weigh` makes of a batch of `columns`.
    fn read(
        table: &Table,
        words: &Vocabulary,
        columns: &[&str],
        weigh: impl Fn(&Batch) -> Vec<f32> + Sync,
    ) -> Result<Self> {
        let cells = read_graph(table, &[&["word", "pos", "feature_id"], columns].concat(), words.len(), |batch| {
            let weights = weigh(batch);
            let features = batch.int32("feature_id").iter().map(|&id| id as u32).collect();
            with_weights(WordColumns::WORD.ids(batch, words), features, &weights)
        })?;
        let features = cells.edges().map(|(_, cell)| cell.id as usize + 1).max().unwrap_or(0);
        Ok(Self { cells, features })
    }

    /// Every feature weighs 1.
    pub fn unweighted(table: &Table, words: &Vocabulary) -> Result<Self> {
        Self::read(table, words, &[], |batch| vec![1.0; batch.len()])
    }

    pub fn by_count(table: &Table, words: &Vocabulary) -> Result<Self> {
        Self::read(table, words, &["count"], |batch| batch.int64("count").iter().map(|&count| count as f32).collect())
    }

    /// With the weights of the cosine, raised to a power.
    pub fn by_association(table: &Table, words: &Vocabulary, power: i32) -> Result<Self> {
        Self::read(table, words, &["feature", "count", "pmi"], |batch| {
            let rows = batch.text("feature").iter().zip(batch.int64("count")).zip(batch.float32("pmi"));
            rows.map(|((feature, &count), &pmi)| {
                (association(count as f32, pmi) * relation_weight(feature)).powi(power)
            })
            .collect()
        })
    }

    /// Renumbers the features that are still in use by the byte order of their names, and returns those.
    pub fn name_features(&mut self, table: &Table) -> Result<Strings> {
        const UNUSED: u32 = u32::MAX;
        const UNNAMED: u32 = u32::MAX - 1;
        let mut places = vec![UNUSED; self.features];
        self.cells.edges().for_each(|(_, cell)| places[cell.id as usize] = UNNAMED);
        let found = Mutex::new((Strings::default(), places));
        table.scan(&["feature", "feature_id"], |batch| {
            let (names, places) = &mut *found.lock().expect("no holder panics");
            for (name, &id) in batch.text("feature").iter().zip(batch.int32("feature_id")) {
                if let Some(place @ &mut UNNAMED) = places.get_mut(id as usize) {
                    *place = names.push(name);
                }
            }
            Ok(())
        })?;
        let (names, places) = found.into_inner().expect("no holder panics");
        let (order, mut ranks) = (names.sorted_ids(), vec![0; names.len()]);
        order.iter().zip(0..).for_each(|(&place, rank)| ranks[place as usize] = rank);
        self.cells.retain_rows(|_, row| {
            row.iter_mut().for_each(|cell| cell.id = ranks[places[cell.id as usize] as usize]);
            row.len()
        });
        self.features = names.len();
        Ok(order.into_iter().map(|place| &names[place]).collect())
    }
}
