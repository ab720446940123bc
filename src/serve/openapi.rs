//! The OpenAPI description, made from the routes and their types so that they cannot differ.

use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::refusal::Refusal;
use super::route::{Access, Body, Parameter, Route};
use super::routes::ROUTES;

pub fn describe() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|it| it.definitions_path = "/components/schemas".into());
    let mut schemas = settings.for_serialize().into_generator();
    let paths: Map<_, _> =
        ROUTES.iter().map(|route| (route.path.to_owned(), operations(route, &mut schemas))).collect();
    let info = json!({ "title": "sensemill", "version": env!("CARGO_PKG_VERSION"), "description": "Reads one build of a lexicon." });
    json!({ "openapi": "3.1.0", "info": info, "paths": paths, "components": { "schemas": schemas.take_definitions(true) } })
}

fn operations(route: &Route, schemas: &mut SchemaGenerator) -> Value {
    let responses = json!({
        "200": { "description": route.summary, "content": (route.content)(schemas) },
        "default": { "description": "Why there is no answer.", "content": Refusal::content(schemas) },
    });
    let mut operations = json!({});
    if route.access != Access::Write {
        let in_query = |it: &Parameter| json!({ "name": it.name, "in": "query", "description": it.meaning, "required": it.required, "schema": schema(it) });
        let parameters: Vec<_> = route.parameters.iter().map(in_query).collect();
        operations["get"] = json!({ "summary": route.summary, "parameters": parameters, "responses": responses });
    }
    if route.access != Access::Get {
        let property = |it: &Parameter| {
            (it.name.to_owned(), json!({ "type": "string", "description": it.meaning, "examples": [it.example] }))
        };
        let properties: Map<_, _> = route.parameters.iter().map(property).collect();
        let required: Vec<_> = route.parameters.iter().filter(|it| it.required).map(|it| it.name).collect();
        let body = json!({ "content": { "application/json": { "schema": { "type": "object", "properties": properties, "required": required } } } });
        operations["post"] = json!({ "summary": route.summary, "requestBody": body, "responses": responses });
    }
    operations
}

fn schema(parameter: &Parameter) -> Value {
    let kind = if parameter.is_number { "integer" } else { "string" };
    json!({ "type": kind, "examples": [serde_json::from_str(parameter.example).unwrap_or_else(|_| Value::from(parameter.example))] })
}
