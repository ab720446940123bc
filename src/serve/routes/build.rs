//! The build itself.

use schemars::JsonSchema;
use serde::Serialize;

use crate::serve::route::{Call, Parameter, Route};
use crate::{Overview, UnbuiltStage};

#[derive(Serialize, JsonSchema)]
struct Status {
    /// A request whose header `Sensemill-Edition` has another is refused with 409.
    edition: String,
    tables: Vec<String>,
    /// Those that the documents can be grouped by.
    fields: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct BuildReport {
    #[serde(flatten)]
    overview: Overview,
    unbuilt: Vec<UnbuiltStage>,
}

pub fn routes() -> Vec<Route> {
    let table = Parameter::text("table", "Its name.", "cooccurrences");
    vec![
        Route::new("/api/status", "Which build is served, and what it has", &[], |Call { lexicon, .. }| {
            let fields = if lexicon.has_table("documents") { lexicon.document_fields()? } else { Vec::new() };
            Ok(Status { edition: lexicon.edition(), tables: lexicon.table_names().map(String::from).collect(), fields })
        })
        .quick(),
        Route::new("/api/build", "The build's stages, times and distributions", &[], |Call { lexicon, .. }| {
            Ok(BuildReport { overview: lexicon.overview()?.clone(), unbuilt: lexicon.unbuilt_stages() })
        }),
        Route::new("/api/advice", "A command that makes a table", &[table], |call| {
            Ok(call.lexicon.how_to_build(call.given.text("table")))
        }),
    ]
}
