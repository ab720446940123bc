//! Annotated shards as CoNLL-U.

use sensemill_base::Result;
use sensemill_text::{Model, Relation, Sentence, Shard, TreeWord};

use crate::formats::corpus::Places;
use crate::formats::output::{Sink, push_all, push_number};

/// The sense that starts at a token.
#[derive(Clone, Copy)]
pub struct SenseMark<'a> {
    pub name: &'a str,
    /// More than one for a term.
    pub words: usize,
    pub confidence: f32,
}

/// What is written of a shard. Each function takes a sentence's place in it, but `sense` a token's.
pub struct Sentences<'a> {
    /// It knows the words that a contraction stands for.
    pub model: Option<&'a Model>,
    pub shard: &'a Shard,
    pub places: &'a Places,
    pub document: &'a dyn Fn(usize) -> &'a str,
    pub id: &'a dyn Fn(usize) -> String,
    pub sense: &'a dyn Fn(usize) -> Option<SenseMark<'a>>,
}

/// A shard's lines, less the comment that opens its first document: the shard before may have opened that.
pub struct Spelled {
    documents: Option<[String; 2]>,
    bytes: Vec<u8>,
}

/// Takes the shards in order.
#[derive(Default)]
pub struct Writer {
    open_document: Option<String>,
}

impl Writer {
    pub fn put(&mut self, Spelled { documents, bytes }: Spelled, sink: &mut Sink) -> Result<()> {
        let Some([first, last]) = documents else { return Ok(()) };
        if self.open_document.replace(last).is_none_or(|open| open != first) {
            sink.put(new_document(&first))?;
        }
        sink.put(bytes)
    }
}

fn new_document(id: &str) -> String {
    format!("# newdoc id = {}\n", id.replace(char::is_control, " "))
}

impl Sentences<'_> {
    pub fn spell(&self) -> Spelled {
        let (mut out, documents) = (Vec::with_capacity(72 * self.shard.tokens.len()), &self.places.documents);
        for (number, span) in self.shard.spans.iter().enumerate() {
            if number > 0 && documents[number] != documents[number - 1] {
                out.extend(new_document((self.document)(number)).as_bytes());
            }
            let sentence = self.shard.sentence(span);
            push_all(
                &mut out,
                ["# sent_id = ", &(self.id)(number), "\n# text = ", &sentence.text(0..sentence.len()), "\n"],
            );
            let is_parsed = sentence.links.iter().any(|link| link.head_offset != 0 || link.relation == Relation::Root);
            if let Some(model) = self.model.filter(|model| is_parsed && model.has_contractions()) {
                self.push_words(&mut out, &model.spell_out(sentence), sentence, span.start as usize);
                out.push(b'\n');
                continue;
            }
            for (at, token) in span.range().enumerate() {
                push_number(&mut out, at + 1);
                push_all(
                    &mut out,
                    ["\t", sentence.form(at), "\t", sentence.word(at), "\t", sentence.pos(at).name(), "\t_\t_\t"],
                );
                if is_parsed {
                    push_number(&mut out, sentence.head(at).map_or(0, |head| head + 1));
                    push_all(&mut out, ["\t", sentence.relation(at).name(), "\t_\t"]);
                } else {
                    out.extend(b"_\t_\t_\t");
                }
                self.push_misc(&mut out, token, true, sentence.link(at).space_after);
            }
            out.push(b'\n');
        }
        let last = self.shard.spans.len().checked_sub(1);
        Spelled { documents: last.map(|last| [0, last].map(|it| (self.document)(it).to_owned())), bytes: out }
    }

    /// Words that are written as one follow a line for that multiword token. Each has the range of its own token.
    fn push_words(&self, out: &mut Vec<u8>, words: &[(usize, TreeWord)], sentence: Sentence, first_token: usize) {
        let mut id = 0;
        for written in words.chunk_by(|_, (_, next)| next.written.is_empty()) {
            let (token, is_multiword) = (&written[0].1.written, written.len() > 1);
            if is_multiword {
                let misc = if written[written.len() - 1].1.space_after { "_" } else { "SpaceAfter=No" };
                push_all(
                    out,
                    [&format!("{}-{}\t", id + 1, id + written.len()), token, "\t_\t_\t_\t_\t_\t_\t_\t", misc, "\n"],
                );
            }
            for (at, word) in written {
                id += 1;
                push_number(out, id);
                let (form, lemma) =
                    (if is_multiword { &word.form } else { token }, word.lemma.as_deref().unwrap_or("_"));
                push_all(out, ["\t", form, "\t", lemma, "\t", word.pos.name(), "\t_\t_\t"]);
                push_number(out, word.head.map_or(0, |head| head + 1));
                push_all(out, ["\t", word.relation.name(), "\t_\t"]);
                self.push_misc(out, first_token + at, word.pos == sentence.pos(*at), is_multiword || word.space_after);
            }
        }
    }

    fn push_misc(&self, out: &mut Vec<u8>, token: usize, is_main_word: bool, space_after: bool) {
        if let Some(SenseMark { name, words, confidence }) = (self.sense)(token).filter(|_| is_main_word) {
            out.extend(b"Sense=");
            // These are the escapes of `SpacesAfter`.
            let escaped = name.contains(['|', '\\']).then(|| name.replace('\\', "\\\\").replace('|', "\\p"));
            push_all(out, [escaped.as_deref().unwrap_or(name), "|SenseConfidence="]);
            push_number(out, confidence);
            if words > 1 {
                out.extend(b"|SenseWords=");
                push_number(out, words);
            }
            out.push(b'|');
        }
        push_all(out, [if space_after { "" } else { "SpaceAfter=No|" }, "TokenRange="]);
        push_number(out, self.places.characters[token].start);
        out.push(b':');
        push_number(out, self.places.characters[token].end);
        out.push(b'\n');
    }
}
