//! The rules that a build was made with.

use sensemill_base::Result;
use sensemill_table::Table;

use super::read_texts;
use crate::curation::{Action, Rule, Rules, Subject};

/// Those of some tables of the stage `edits`.
pub fn read_rules(tables: impl IntoIterator<Item = Table>) -> Result<Rules> {
    let mut rules = Vec::new();
    for table in tables {
        let rule = |[subject, action, object]: [String; 3]| {
            Some(Rule { subject: Subject::parse(&subject), action: Action::from_name(&action)?, object })
        };
        rules.extend(read_texts(&table, ["subject", "action", "object"])?.into_iter().filter_map(rule));
    }
    Ok(Rules::new(rules))
}
