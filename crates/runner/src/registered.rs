use std::path::Path;

use sensemill_base::Result;

use super::opened::{self, Opened};
use super::{Declared, Input, Job, Kind, Settings, Values, settings};

/// A kind with its types erased, as the registry holds it.
#[derive(Clone, Copy)]
pub struct Registered {
    pub name: &'static str,
    pub(super) version: u32,
    pub(super) inputs: fn(&Values) -> Result<Vec<Input>, String>,
    pub(super) outputs: &'static [&'static str],
    pub(super) seeded: bool,
    pub(super) imports: bool,
    pub(super) docs: &'static [(&'static str, &'static str)],
    /// Checks some settings and fills in the rest.
    pub(super) resolve: fn(&Values) -> Result<Values, String>,
    pub(super) declare: fn(&Values, &Path) -> Result<Option<Declared>, String>,
    pub(super) resident_memory: fn(&Values, &Job) -> Result<u64>,
    pub(super) open: fn(&Values, &Job) -> Result<Box<dyn Opened>>,
}

impl Registered {
    pub const fn of<K: Kind>() -> Self {
        Self {
            name: K::NAME,
            version: K::VERSION,
            inputs: |values| Ok([K::INPUTS, &K::more_inputs(&settings::typed(values)?)].concat()),
            outputs: K::OUTPUTS,
            seeded: K::SEEDED,
            imports: K::IMPORTS,
            docs: K::Settings::DOCS,
            resolve: settings::resolve::<K::Settings>,
            declare: |values, folder| K::declare(settings::typed(values)?, folder),
            resident_memory: opened::resident_memory::<K>,
            open: opened::open::<K>,
        }
    }
}
