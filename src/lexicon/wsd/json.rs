//! An answer as JSON. There may be millions, and most of each describes its sense, so that part is encoded only once.

use sensemill_text::Pos;
use serde::Serialize;

use super::{Answer, Sense};
use crate::lexicon::entry::Synset;

#[derive(Serialize)]
struct Description<'a> {
    word: &'a str,
    pos: Pos,
    sense: Option<&'a str>,
    hypernyms: &'a [String],
    members: &'a [String],
    link: Option<&'a Synset>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sense_key: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    class: Option<i32>,
}

impl<'a> Description<'a> {
    fn of(sense: &'a Sense) -> Self {
        let Sense { name, word, pos, hypernyms, members, link, sense_key, class, .. } = sense;
        let (link, sense_key) = (link.as_ref(), sense_key.as_deref());
        Self { word, pos: *pos, sense: Some(name), hypernyms, members, link, sense_key, class: *class }
    }

    fn of_unknown((word, pos): (&'a str, Pos)) -> Self {
        Self { word, pos, sense: None, hypernyms: &[], members: &[], link: None, sense_key: None, class: None }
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

impl Answer {
    /// Appends one object, with no line end in it.
    pub fn write_json(&self, out: &mut Vec<u8>) {
        put(out, "{\"start\":", &self.span.start);
        put(out, ",\"end\":", &self.span.end);
        put(out, ",\"line\":", &self.line);
        put(out, ",\"text\":", &self.text);
        match self.sense() {
            Some(sense) => out.extend_from_slice(sense.json.get_or_init(|| Description::of(sense).encode())),
            None => Description::of_unknown(self.word()).put(out),
        }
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
