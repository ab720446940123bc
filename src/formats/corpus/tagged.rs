//! Builds a shard from sentences that come with their tags, and perhaps their parses.

use sensemill_base::Map;
use sensemill_text::{Language, Link, Pos, Relation, Shard, normal};

use super::options::Options;
use super::outline::{Extent, Outline};
use super::register::Fields;
use super::tally::{Fault, Tally};
use crate::formats::conllu::check_heads;
use crate::formats::foreign_tags::{self, Label, Node, universal_tag};

/// Heads are stored as 16-bit offsets, and reshaping a tree takes time that grows with its depth.
const MAX_PARSED_TOKENS: usize = 10_000;

/// A token's fields as the file has them; one that it lacks is empty.
#[derive(Clone, Copy, Default)]
pub struct Token<'a> {
    pub form: &'a str,
    pub lemma: &'a str,
    pub tag: &'a str,
    /// The head's position, from 0.
    pub head: Option<usize>,
    pub label: &'a str,
    pub glued_to_next: bool,
}

pub struct Tagged<'a> {
    shard: Shard,
    pub outline: Outline,
    /// Each sentence's offset in the extracted text, which has a sentence a line.
    starts: Vec<u32>,
    /// Whether a sentence would be its file's first, with no document marked above it.
    lacks_document: bool,
    language: &'static Language,
    /// The sentence so far.
    pub tokens: Vec<Token<'a>>,
    /// Why the sentence so far cannot be used, and at which line.
    fault: Option<(u32, String)>,
    first_line: u32,
    verbatim: bool,
    tree: Vec<Node>,
    /// Type ids by the fields as they were written, and then as they are stored.
    written: Map<(&'a str, &'a str, Pos), u32>,
    stored: Map<(&'a str, String, Pos), u32>,
}

impl<'a> Tagged<'a> {
    pub fn new(options: &Options, language: &'static Language) -> Self {
        let (shard, outline, starts, tokens, tree, written, stored) = Default::default();
        let (verbatim, lacks_document, fault, first_line) = (options.tokenized, false, None, 0);
        Self {
            shard,
            outline,
            starts,
            lacks_document,
            language,
            tokens,
            fault,
            first_line,
            verbatim,
            tree,
            written,
            stored,
        }
    }

    pub fn open_piece(&mut self, open_id: &str, opens_document: bool) {
        self.outline.open_piece(open_id);
        self.lacks_document = opens_document;
    }

    pub fn open_document(&mut self, line: Option<u32>, id: &str, fields: Fields) {
        self.outline.open_document(line, id, fields);
        self.lacks_document = false;
    }

    pub fn finish(mut self) -> (Shard, Vec<Extent>) {
        let extents = self.outline.finish(&mut self.shard, |_, sentence, _| self.starts[sentence]);
        (self.shard, extents)
    }

    /// A line that is no token makes its sentence malformed. What stands for its form is counted with that.
    pub fn push_malformed(&mut self, line: u32, form: &'a str, cause: String) {
        self.fault.get_or_insert((line, cause));
        self.tokens.push(Token { form, ..Token::default() });
    }

    pub fn push(&mut self, line: u32, token: Token<'a>) {
        if self.tokens.is_empty() {
            self.first_line = line;
        }
        if token.form.is_empty() {
            self.push_malformed(line, "", "the token is empty".into())
        } else {
            self.tokens.push(token)
        }
    }

    pub fn end_sentence(&mut self, tally: &mut Tally) -> Result<(), Fault> {
        match self.fault.take().or_else(|| self.check_tree().err().map(|cause| (self.first_line, cause))) {
            Some((line, cause)) => {
                let forms: Vec<&str> = self.tokens.iter().map(|token| token.form).collect();
                tally.reject(line, "malformed sentences", &forms.join(" "), &cause)?;
            }
            None if self.tokens.is_empty() => {}
            None => self.store(tally),
        }
        self.tokens.clear();
        Ok(())
    }

    fn check_tree(&self) -> Result<(), String> {
        if self.tokens.len() > MAX_PARSED_TOKENS && self.tokens.iter().any(|token| token.head.is_some()) {
            return Err(format!("the parsed sentence that starts here has more than {MAX_PARSED_TOKENS} tokens"));
        }
        check_heads(self.tokens.len(), |at| self.tokens[at].head)
    }

    fn store(&mut self, tally: &mut Tally) {
        self.tree.clear();
        for token in &self.tokens {
            let (pos, label) = (universal_tag(token.tag), Label::parse(token.label));
            tally.add("unknown tags, read as X", usize::from(pos.is_none() && !token.tag.is_empty()));
            tally.add("unknown relations, read as dep", usize::from(label.is_none() && !token.label.is_empty()));
            let label = label.unwrap_or(Label::Universal(Relation::Dep));
            self.tree.push(Node { pos: pos.unwrap_or(Pos::X), head: token.head, label });
        }
        foreign_tags::make_universal(&mut self.tree);
        for at in 0..self.tokens.len() {
            let (token, Node { mut pos, head, label }) = (self.tokens[at], self.tree[at]);
            if self.verbatim {
                let id = self.type_id(token.form, "", Pos::X);
                self.shard.tokens.push(id);
                continue;
            }
            if pos.name() != token.tag {
                pos = foreign_tags::refine_tag(pos, label.relation(), token.tag);
            }
            let id = self.type_id(token.form, token.lemma, pos);
            let head_offset = head.map_or(0, |head| (head as isize - at as isize) as i16);
            self.shard.tokens.push(id);
            self.shard.links.push(Link { head_offset, relation: label.relation(), space_after: !token.glued_to_next });
        }
        self.place_sentence();
    }

    fn place_sentence(&mut self) {
        if self.lacks_document {
            self.open_document(None, "", Fields::default());
        }
        self.starts.push(self.outline.offset());
        for (at, token) in self.tokens.iter().enumerate() {
            self.outline.advance(token.form);
            let space = if self.verbatim || !token.glued_to_next { " " } else { "" };
            self.outline.advance(if at + 1 == self.tokens.len() { "\n" } else { space });
        }
        self.shard.end_sentence(self.outline.shard_line(self.first_line));
        self.shard.spans.last_mut().expect("the sentence has tokens").document = self.outline.document();
    }

    fn type_id(&mut self, form: &'a str, lemma: &'a str, pos: Pos) -> u32 {
        *self.written.entry((form, lemma, pos)).or_insert_with(|| {
            let word = if lemma.is_empty() { form } else { lemma };
            let word = if self.verbatim { normal(word).into_owned() } else { self.language.fold(word) };
            let word = if word.is_empty() { form.to_owned() } else { word };
            *self
                .stored
                .entry((form, word, pos))
                .or_insert_with_key(|(_, word, _)| self.shard.types.push(form, word, pos))
        })
    }
}

/// The first `N` fields of a line, and how many the line has in all.
pub fn fields<const N: usize>(line: &str) -> ([&str; N], usize) {
    let (mut fields, mut count, mut start) = ([""; N], 0, 0);
    // Fields are a few bytes long, so a plain loop beats a search for each tab.
    for (at, _) in line.bytes().chain([b'\t']).enumerate().filter(|&(_, byte)| byte == b'\t') {
        if let Some(field) = fields.get_mut(count) {
            *field = &line[start..at];
        }
        (count, start) = (count + 1, at + 1);
    }
    (fields, count)
}
