//! Builds a shard from sentences that come with their tags, and perhaps their parses.

use sensemill_base::Map;
use sensemill_text::{Link, Pos, Relation, Shard};

use super::{Fault, Options, Tally};
use crate::formats::conllu::check_heads;
use crate::formats::foreign_tags::{self, Label, Node, universal_tag};
use crate::formats::input::composed;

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

#[derive(Default)]
pub struct Tagged<'a> {
    pub shard: Shard,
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
    pub fn new(open_document: &str, options: &Options) -> Self {
        let mut tagged = Self { verbatim: options.tokenized, ..Self::default() };
        tagged.shard.documents.push(open_document);
        tagged
    }

    pub fn open_document(&mut self, id: &str, tally: &mut Tally) {
        tally.add(Tally::DOCUMENTS, 1);
        self.shard.documents.push(id);
    }

    pub fn push(&mut self, line: u32, token: Result<Token<'a>, String>) {
        if self.tokens.is_empty() {
            self.first_line = line;
        }
        match token {
            Ok(token) if !token.form.is_empty() => self.tokens.push(token),
            token => _ = self.fault.get_or_insert((line, token.err().unwrap_or_else(|| "the token is empty".into()))),
        }
    }

    pub fn end_sentence(&mut self, tally: &mut Tally) -> Result<(), Fault> {
        match self.fault.take().or_else(|| self.check_tree().err().map(|cause| (self.first_line, cause))) {
            Some((line, cause)) => tally.reject(line, "malformed sentences", &cause)?,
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
                pos = foreign_tags::refine_tag(pos, label.relation(), token.form);
            }
            let id = self.type_id(token.form, token.lemma, pos);
            let head_offset = head.map_or(0, |head| (head as isize - at as isize) as i16);
            self.shard.tokens.push(id);
            self.shard.links.push(Link { head_offset, relation: label.relation(), space_after: !token.glued_to_next });
        }
        self.shard.end_sentence(self.first_line);
    }

    fn type_id(&mut self, form: &'a str, lemma: &'a str, pos: Pos) -> u32 {
        *self.written.entry((form, lemma, pos)).or_insert_with(|| {
            let word = if lemma.is_empty() { form } else { lemma };
            let word = if self.verbatim { word.to_owned() } else { composed(word).to_lowercase() };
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
