//! The earlier tables from which a stage takes its lasting ids.

use sensemill_base::{Error, Result};

use super::Plan;
use super::wiring::Node;
use crate::manifest::Version;
use crate::{Build, Source};

pub struct Ancestor<'a> {
    pub build: &'a Build,
    pub table: &'a str,
    pub version: Version,
    /// Whether the request names its build, which is then not the one that the run replaces.
    pub is_given: bool,
}

impl Plan {
    /// Best first: those of a `previous` that is given, then the folder's own.
    pub fn ancestors<'a>(&'a self, node: &'a Node) -> Vec<Ancestor<'a>> {
        let Some(input) = node.reads(Source::Previous).next() else { return Vec::new() };
        let (table, schema) = &node.outputs[0];
        let given = self.given_previous(input).into_iter().flat_map(|it| [(it, table, true), (it, &schema.name, true)]);
        let places = given.chain(self.replaced.as_ref().map(|own| (own, table, false)));
        let found = places.flat_map(|(build, table, is_given)| {
            build.manifest().versions(table).map(move |version| Ancestor { build, table, version, is_given })
        });
        found.filter(|ancestor| ancestor.version.table.schema == schema.name).collect()
    }

    pub(super) fn given_previous(&self, input: &str) -> Option<&Build> {
        self.builds.get(input).filter(|given| self.replaced.as_ref().is_none_or(|own| own.folder() != given.folder()))
    }

    /// Whoever names a `previous` counts on its ids.
    pub(super) fn check_previous(&self, declared: &[Node]) -> Result<()> {
        let is_heir = |node: &Node| self.ancestors(node).iter().any(|ancestor| ancestor.is_given);
        let mut given =
            declared.iter().filter_map(|node| Some((node, self.given_previous(node.reads(Source::Previous).next()?)?)));
        match given.next() {
            Some((node, build)) if !declared.iter().any(is_heir) => {
                let cause = format!("it has no {}, so it has no ids to pass on as `previous`", node.outputs[0].1.name);
                Err(Error::bad_file(build.folder(), cause))
            }
            _ => Ok(()),
        }
    }
}
