//! SKOS in Turtle: a concept for each sense, and a collection for each semantic class.

use std::collections::BTreeMap;

use sensemill_base::Result;

use super::Sink;
use super::concepts::{Concept, Concepts};
use crate::build::Build;

pub(super) const PREFIX: &str = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .";

pub fn write(build: &Build, base: &str, sink: &mut Sink) -> Result<()> {
    let Concepts { by_name, forms, language } = Concepts::read(build)?;
    let mut classes: BTreeMap<i64, Vec<i64>> = BTreeMap::new();
    writeln!(sink, "{PREFIX}\n@prefix : <{base}> .\n")?;
    writeln!(sink, ":scheme a skos:ConceptScheme .")?;
    for (name, Concept { id, word, pos, label, broader, narrower, synset, class }) in &by_name {
        write!(sink, "\n:sense-{id} a skos:Concept ;\n  skos:inScheme :scheme ;\n  skos:notation {}", literal(name))?;
        for (index, form) in forms.of(word, pos).into_iter().enumerate() {
            let kind = if index == 0 { "prefLabel" } else { "altLabel" };
            write!(sink, " ;\n  skos:{kind} {}@{language}", literal(form))?;
        }
        write!(sink, " ;\n  skos:scopeNote {}@{language}", literal(label))?;
        broader.iter().try_for_each(|other| write!(sink, " ;\n  skos:broader :sense-{other}"))?;
        narrower.iter().try_for_each(|other| write!(sink, " ;\n  skos:narrower :sense-{other}"))?;
        synset
            .iter()
            .try_for_each(|id| write!(sink, " ;\n  skos:closeMatch <{base}synset-{}>", percent_encoded(id)))?;
        writeln!(sink, " .")?;
        class.iter().for_each(|&class| classes.entry(class).or_default().push(*id));
    }
    for (class, members) in classes {
        write!(sink, "\n:class-{class} a skos:Collection")?;
        members.iter().try_for_each(|member| write!(sink, " ;\n  skos:member :sense-{member}"))?;
        writeln!(sink, " .")?;
    }
    Ok(())
}

/// A JSON string is a Turtle string too.
pub(super) fn literal(text: &str) -> serde_json::Value {
    text.into()
}

pub(super) fn percent_encoded(text: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
    text.bytes().map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect()
}
