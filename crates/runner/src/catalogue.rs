use sensemill_base::Result;
use sensemill_table::Schema;

use super::registered::Registered;
use super::suggest::unknown;

/// All that the runner knows of the program that it serves.
pub struct Catalogue {
    pub kinds: &'static [Registered],
    pub schemas: &'static [Schema],
    /// Each built-in pipeline's name and TOML.
    pub pipelines: Vec<(&'static str, &'static str)>,
    /// The inputs that hold their owner's work, by the kinds' own names. A run drops one only when it is told to.
    pub curation: &'static [&'static str],
    /// The schemas whose rows have ids that pass from build to build: see `Input::PREVIOUS`.
    pub lasting: &'static [&'static str],
}

impl Catalogue {
    pub(super) fn kind(&self, name: &str) -> Result<&'static Registered> {
        let names = self.kinds.iter().map(|kind| kind.name);
        self.kinds.iter().find(|kind| kind.name == name).ok_or_else(|| unknown("kind of stage", name, names))
    }

    pub(super) fn schema(&self, name: &str) -> Option<&'static Schema> {
        self.schemas.iter().find(|schema| schema.name == name)
    }

    pub(super) fn pipeline(&self, name: &str) -> Option<&'static str> {
        self.pipelines.iter().find(|pipeline| pipeline.0 == name).map(|pipeline| pipeline.1)
    }
}
