//! An answer as JSON. There may be millions, and most of each describes its sense, so that part is encoded only once.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use sensemill_text::Pos;
use serde::{Serialize, Serializer};

use super::answer::{Answer, Clue};
use crate::build::senses::{Sense, Synset};
use crate::terms::expansion::Expansion;

#[derive(Serialize, JsonSchema)]
struct Whole<'a> {
    start: usize,
    end: usize,
    line: usize,
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    document: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    within: Option<&'a str>,
    #[serde(flatten)]
    description: Description<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expansion: Option<&'a Expansion>,
    confidence: f32,
    features: &'a [Clue],
    alternatives: Vec<Alternative<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Alternative<'a> {
    sense: &'a str,
    confidence: f32,
}

#[derive(Serialize, JsonSchema)]
struct Description<'a> {
    word: &'a str,
    #[schemars(with = "String")]
    pos: Pos,
    sense: Option<&'a str>,
    sense_id: Option<i64>,
    hypernyms: &'a [String],
    hypernym_scores: &'a [f32],
    members: &'a [String],
    link: Option<&'a Synset>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sense_key: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    class: Option<i32>,
}

impl<'a> Description<'a> {
    fn of(answer: &'a Answer) -> Self {
        let ((word, pos), sense) = (answer.word(), answer.sense());
        let list = |pick: fn(&Sense) -> &[String]| sense.map_or(&[][..], pick);
        Self {
            word,
            pos,
            sense: sense.map(|it| &*it.name),
            sense_id: sense.map(|it| it.id),
            hypernyms: list(|it| &it.hypernyms),
            hypernym_scores: sense.map_or(&[], |it| &it.hypernym_scores),
            members: list(|it| &it.members),
            link: sense.and_then(|it| it.link.as_ref()),
            sense_key: sense.and_then(|it| it.sense_key.as_deref()),
            class: sense.and_then(|it| Some(it.class.as_ref()?.class)),
        }
    }

    /// Appends its fields, each after a comma.
    fn put(&self, out: &mut Vec<u8>) {
        let start = out.len();
        put(out, "", self);
        out[start] = b',';
        out.pop();
    }

    fn encode(&self) -> Box<[u8]> {
        let mut fields = Vec::with_capacity(512);
        self.put(&mut fields);
        fields.into()
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let others = self.alternatives().into_iter();
        let whole = Whole {
            start: self.span.start,
            end: self.span.end,
            line: self.line,
            text: &self.text,
            document: self.document.as_deref(),
            within: self.within.as_deref(),
            description: Description::of(self),
            expansion: self.expansion.as_ref(),
            confidence: self.confidence(),
            features: &self.features,
            alternatives: others.map(|(sense, confidence)| Alternative { sense: &sense.name, confidence }).collect(),
        };
        whole.serialize(serializer)
    }
}

impl JsonSchema for Answer {
    fn schema_name() -> Cow<'static, str> {
        "Answer".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Whole::json_schema(generator)
    }
}

impl Answer {
    /// Appends one object, with no line end in it: what `serde_json` would write, but sooner.
    pub fn write_json(&self, out: &mut Vec<u8>) {
        put(out, "{\"start\":", &self.span.start);
        put(out, ",\"end\":", &self.span.end);
        put(out, ",\"line\":", &self.line);
        put(out, ",\"text\":", &self.text);
        self.document.as_deref().into_iter().for_each(|document| put(out, ",\"document\":", &document));
        self.within.iter().for_each(|term| put(out, ",\"within\":", term));
        match self.choice() {
            Some(choice) => out.extend_from_slice(choice.sense().json.get_or_init(|| Description::of(self).encode())),
            None => Description::of(self).put(out),
        }
        self.expansion.iter().for_each(|expansion| put(out, ",\"expansion\":", expansion));
        put(out, ",\"confidence\":", &self.confidence());
        put_objects(out, ",\"features\":", &self.features, |out, clue| {
            put(out, "{\"feature\":", &clue.feature);
            put(out, ",\"weight\":", &clue.weight);
            put(out, ",\"start\":", &clue.start);
            put(out, ",\"end\":", &clue.end);
        });
        put_objects(out, ",\"alternatives\":", &self.alternatives(), |out, (sense, confidence)| {
            put(out, "{\"sense\":", &sense.name);
            put(out, ",\"confidence\":", confidence);
        });
        out.push(b'}');
    }
}

#[inline]
fn put(out: &mut Vec<u8>, key: &str, value: &impl Serialize) {
    out.extend_from_slice(key.as_bytes());
    serde_json::to_writer(out, value).expect("a vector takes any number or string");
}

/// `put_fields` opens an item's object, and leaves it open.
fn put_objects<T>(out: &mut Vec<u8>, key: &str, items: &[T], put_fields: impl Fn(&mut Vec<u8>, &T)) {
    out.extend_from_slice(key.as_bytes());
    out.push(b'[');
    for (at, item) in items.iter().enumerate() {
        out.extend((at > 0).then_some(b','));
        put_fields(out, item);
        out.push(b'}');
    }
    out.push(b']');
}
