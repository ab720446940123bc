//! The OpenAPI description, made from the routes so that the two cannot differ.

use serde_json::{Map, Value, json};

use super::request::{Parameter, Route};
use super::routes::ROUTES;

pub fn describe() -> Value {
    let paths: Map<_, _> = ROUTES.iter().map(|route| (route.path.to_owned(), operations(route))).collect();
    let info = json!({ "title": "sensemill", "version": env!("CARGO_PKG_VERSION"), "description": "Reads one build of a lexicon." });
    json!({ "openapi": "3.1.0", "info": info, "paths": paths })
}

fn operations(route: &Route) -> Value {
    let body = |description: &str, schema| json!({ "description": description, "content": { "application/json": { "schema": schema } } });
    let error = json!({ "type": "object", "properties": { "error": { "type": "string" } }, "required": ["error"] });
    let responses = json!({ "200": body(route.gives, json!({ "type": "object" })), "default": body("Why there is no answer.", error) });
    let in_query = |it: &Parameter| json!({ "name": it.name, "in": "query", "description": it.meaning, "required": it.required, "schema": schema(it) });
    let parameters: Vec<_> = route.parameters.iter().map(in_query).collect();
    let mut operations =
        json!({ "get": { "summary": route.summary, "parameters": parameters, "responses": responses } });
    if route.takes_post {
        let properties: Map<_, _> =
            route.parameters.iter().map(|it| (it.name.to_owned(), json!({ "type": "string" }))).collect();
        let required: Vec<_> = route.parameters.iter().filter(|it| it.required).map(|it| it.name).collect();
        let request =
            body("The same arguments.", json!({ "type": "object", "properties": properties, "required": required }));
        operations["post"] = json!({ "summary": route.summary, "requestBody": request, "responses": responses });
    }
    operations
}

fn schema(parameter: &Parameter) -> Value {
    let kind = if parameter.is_number { "integer" } else { "string" };
    json!({ "type": kind, "examples": [serde_json::from_str(parameter.example).unwrap_or_else(|_| Value::from(parameter.example))] })
}
