//! The models that match a context's features with those of each sense.

use std::sync::Arc;

use bytes::Bytes;
use sensemill_base::{Error, Result};
use sensemill_text::Shard;

use super::catalog::{Catalog, Word};
use super::method::{FeatureKind, Inventory, Method, WsdOptions};
use super::model::{Choice, Model};
use super::pool::Pool;
use crate::build::Tables;
use crate::counts::Feature;
use crate::disambiguate::{Context, Draft, Pooler, Profile, Scoring, Target, feature_key, word_key};

pub struct Sparse {
    catalog: Catalog<Profile>,
    source: Source,
    scoring: Scoring,
    expand: bool,
}

/// Where profiles come from.
enum Source {
    /// `sense_profiles`, which holds what the mix pools from `word_features`.
    Stored,
    Pooled(Pool),
    Members,
    CluesAndMembers,
}

impl Sparse {
    pub fn open(tables: Arc<Tables>, method: Method, options: &WsdOptions) -> Result<Self> {
        let catalog = Catalog::open(tables.clone(), options.inventory)?;
        if options.expand {
            tables.require("feature_thesaurus")?;
        }
        let kinds = if options.features.is_empty() { &[FeatureKind::Dependencies] } else { &options.features[..] };
        let is_usual = kinds == [FeatureKind::Dependencies] && options.inventory == Inventory::Senses;
        let source = match method {
            Method::ClusterWords => Source::Members,
            Method::Clues => Source::CluesAndMembers,
            Method::Mix if is_usual && tables.has("sense_profiles") => Source::Stored,
            _ => Source::Pooled(Pool::read(&tables, method, kinds)?),
        };
        let scoring =
            if method == Method::Mix { Scoring::Bayes } else { Scoring::Overlap { back_off: options.back_off } };
        Ok(Self { catalog, source, scoring, expand: options.expand })
    }

    fn profile(&self, word: &Word<Profile>, pooler: &mut Pooler) -> Result<Profile> {
        let mut draft = Draft::new(word.senses.len());
        match &self.source {
            Source::Stored => return self.stored_profile(word),
            Source::Pooled(pool) => return pool.profile(word, &self.catalog, pooler),
            Source::Members => self.add_members(word, &mut draft)?,
            Source::CluesAndMembers => {
                self.add_members(word, &mut draft)?;
                self.add_clues(word, &mut draft)?;
            }
        }
        draft.normalize();
        Ok(draft.finish())
    }

    fn stored_profile(&self, word: &Word<Profile>) -> Result<Profile> {
        let rows = self.catalog.tables().rows("sense_profiles", &word.spelling, &["pos", "profile"])?;
        let bytes = rows.matching("pos", word.pos.name(), rows.bytes("profile")).next();
        // A copy lets the cache free the row group.
        let bytes = bytes.map(|shared| if self.catalog.holds_all() { shared } else { Bytes::copy_from_slice(&shared) });
        bytes.and_then(|bytes| Profile::from_bytes(bytes, word.senses.len())).ok_or_else(|| {
            Error::Failed(format!("`sense_profiles` does not fit the senses of `{}`; build it again", word.spelling))
        })
    }

    fn add_members(&self, word: &Word<Profile>, draft: &mut Draft) -> Result<()> {
        for (index, sense) in word.senses.iter().enumerate() {
            let members = self.catalog.members(sense)?;
            let best = members.first().map_or(1.0, |member| member.weight);
            members.iter().for_each(|member| draft.add_for(index, word_key(&member.word), member.weight / best));
        }
        Ok(())
    }

    /// A clue also counts for its word alone. The best weighs as much as the best member.
    fn add_clues(&self, word: &Word<Profile>, draft: &mut Draft) -> Result<()> {
        for (index, sense) in word.senses.iter().enumerate() {
            let rows = self.catalog.tables().rows("sense_clues", &sense.name, &["feature", "weight"])?;
            let best = rows.float32("weight").next().unwrap_or(1.0);
            for (feature, weight) in rows.text("feature").zip(rows.float32("weight")) {
                let keys = [feature_key(feature), word_key(Feature::word_of(feature).unwrap_or(feature))];
                keys.into_iter().for_each(|key| draft.add_for(index, key, weight / best));
            }
        }
        Ok(())
    }

    fn similar_features(&self, feature: &str) -> Result<Vec<(String, f32)>> {
        let rows = self.catalog.tables().rows("feature_thesaurus", feature, &["neighbor", "score"])?;
        Ok(rows.text("neighbor").map(String::from).zip(rows.float32("score")).collect())
    }
}

impl Model for Sparse {
    fn expect_long_text(&self) -> Result<()> {
        self.catalog.read_all()
    }

    fn choose(&self, shard: &Shard, targets: &[Target]) -> Result<Vec<Option<Choice>>> {
        let (mut context, mut pooler) = (Context::new(shard, targets), Pooler::default());
        self.catalog.choose(shard, targets, |word, target| {
            let learn = || self.profile(word, &mut pooler).map(|profile| (profile.size(), profile));
            let profile = self.catalog.learnt(word, learn)?;
            context.read(target);
            if self.expand {
                context.expand(|feature| self.similar_features(feature))?;
            }
            Ok(self.scoring.decide(&context, profile, &word.candidates))
        })
    }
}
