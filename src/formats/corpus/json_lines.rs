//! JSON Lines: an object a line.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::paragraphs::Paragraphs;
use super::{Fault, Options, Tally};

/// Values stay unparsed, so other fields cost little and may nest to any depth.
type Object<'a> = BTreeMap<Cow<'a, str>, &'a RawValue>;

pub fn read(text: &str, options: &Options, tally: &mut Tally) -> Result<Paragraphs, Fault> {
    let mut paragraphs = Paragraphs::default();
    for (json, line) in text.lines().zip(0..).filter(|(json, _)| !json.trim().is_empty()) {
        match record(json, options) {
            Ok((id, text)) => paragraphs.push_record(line, &id, &text, options, tally)?,
            Err(cause) => tally.reject(line, "malformed records", &cause)?,
        }
    }
    Ok(paragraphs)
}

fn record(json: &str, options: &Options) -> Result<(String, String), String> {
    let object: Object = serde_json::from_str(json)
        .map_err(|cause| format!("JSON Lines has one whole object on each line, but: {}", without_place(&cause)))?;
    let field = |name: &str, setting| {
        find(&object, name).ok_or_else(|| {
            let names = object.keys().map(Cow::as_ref).take(20).collect::<Vec<_>>().join(", ");
            format!("no field `{name}` among: {names}; name it with `--set sentences.{setting}=NAME`")
        })
    };
    let string = |name, value: &RawValue| match serde_json::from_str::<Option<String>>(value.get()) {
        Ok(text) => Ok(text.unwrap_or_default()),
        Err(cause) => Err(format!("the field `{name}` is not text: {}", without_place(&cause))),
    };
    let text = string(&options.column, field(&options.column, "column")?)?;
    if options.id_column.is_empty() {
        return Ok((String::new(), text));
    }
    let id = field(&options.id_column, "id_column")?;
    Ok((string(&options.id_column, id).unwrap_or_else(|_| id.get().to_owned()), text))
}

/// `meta.url` is a field of that name, or else the field `url` of the object `meta`.
fn find<'a>(object: &Object<'a>, name: &str) -> Option<&'a RawValue> {
    let in_any_case = || object.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value);
    object.get(name).or_else(in_any_case).copied().or_else(|| {
        let (outer, inner) = name.split_once('.')?;
        find(&serde_json::from_str(find(object, outer)?.get()).ok()?, inner)
    })
}

/// The parser counts lines within the one that it was given.
fn without_place(cause: &serde_json::Error) -> String {
    cause.to_string().replace(" at line 1 column ", " at column ")
}
