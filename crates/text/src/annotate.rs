//! Paragraphs to an annotated shard. Whatever depends only on a form is done once for each distinct form.

use std::ops::Range;

use rayon::prelude::*;
use sensemill_base::{Interner, Strings};

use super::fine_tag::FineTag;
use super::network::members;
use super::prepared::Prepared;
use super::splitter::sentence_len;
use super::tokenizer::Tokenizer;
use super::{Language, Link, Model, Pos, Shard, TokenTypes};

/// The text that one thread takes at a time.
const PIECE_BYTES: usize = 1 << 20;
/// Bounds the working memory for a huge paragraph.
const SENTENCES_AT_ONCE: usize = 2048;

/// Splits paragraphs into sentences and tokens, and with a model tags, lemmatises and parses them.
/// A span's `line` is its paragraph's index. A sentence's annotation depends on nothing outside its paragraph.
pub fn annotate(paragraphs: &[&str], model: Option<&Model>) -> Shard {
    annotate_in(paragraphs, model.map_or_else(Language::any, |model| Language::of(model.language())), model)
}

/// `annotate` without a model, for text whose language is known.
pub fn annotate_untagged(paragraphs: &[&str], language: &Language) -> Shard {
    annotate_in(paragraphs, language, None)
}

fn annotate_in(paragraphs: &[&str], language: &Language, model: Option<&Model>) -> Shard {
    let tokenizer = model.map_or_else(Tokenizer::of_any_language, Model::tokenizer);
    let mut pieces: Vec<Piece> =
        piece_ranges(paragraphs).into_par_iter().map(|lines| Piece::tokenize(paragraphs, lines, tokenizer)).collect();
    let mut forms = Interner::default();
    pieces.iter_mut().for_each(|piece| piece.share_forms(&mut forms));
    let forms = forms.into_strings();
    let types = match model {
        Some(model) => {
            let prepared = Prepared::new(model, &forms);
            pieces.par_iter_mut().with_max_len(1).for_each(|piece| piece.parse(&prepared));
            drop(prepared);
            tagged_types(&mut pieces, &forms, model)
        }
        None => untagged_types(&forms, language),
    };
    join(pieces, types)
}

/// Where each token lies in its paragraph, for a shard that `annotate` made of these paragraphs.
pub fn byte_ranges(shard: &Shard, paragraphs: &[&str]) -> Vec<Range<usize>> {
    let mut ranges = Vec::with_capacity(shard.tokens.len());
    for spans in shard.spans.chunk_by(|a, b| a.line == b.line) {
        let (text, mut end) = (paragraphs[spans[0].line as usize], 0);
        for &token in spans.iter().flat_map(|span| &shard.tokens[span.range()]) {
            let start = text.len() - text[end..].trim_start().len();
            end = start + shard.types.forms[token].len();
            ranges.push(start..end);
        }
    }
    ranges
}

fn piece_ranges(paragraphs: &[&str]) -> Vec<Range<usize>> {
    let (mut ranges, mut start, mut bytes) = (Vec::new(), 0, 0);
    for (at, paragraph) in paragraphs.iter().enumerate() {
        bytes += paragraph.len();
        if bytes >= PIECE_BYTES || at + 1 == paragraphs.len() {
            ranges.push(start..at + 1);
            (start, bytes) = (at + 1, 0);
        }
    }
    ranges
}

/// Some paragraphs on their way into the shard.
#[derive(Default)]
struct Piece {
    /// Its tokens index first `forms`, then the forms of all pieces, and at last the types.
    shard: Shard,
    forms: Strings,
    tags: Vec<FineTag>,
}

impl Piece {
    fn tokenize(paragraphs: &[&str], lines: Range<usize>, tokenizer: Tokenizer) -> Self {
        let (mut shard, mut forms, mut tokens) = (Shard::default(), Interner::default(), Vec::new());
        for line in lines {
            let text = paragraphs[line];
            tokenizer.tokenize(text, &mut tokens);
            let mut start = 0;
            while start < tokens.len() {
                let end = start + sentence_len(text, &tokens[start..], tokenizer.periods);
                shard.tokens.extend(tokens[start..end].iter().map(|token| forms.intern(&text[token.clone()])));
                let space_after = |at: usize| tokens.get(at + 1).is_none_or(|next| next.start > tokens[at].end);
                shard.links.extend((start..end).map(|at| Link { space_after: space_after(at), ..Link::UNPARSED }));
                shard.end_sentence(line as u32);
                start = end;
            }
        }
        Self { shard, forms: forms.into_strings(), tags: Vec::new() }
    }

    fn share_forms(&mut self, all_forms: &mut Interner) {
        let ids: Vec<u32> = std::mem::take(&mut self.forms).iter().map(|form| all_forms.intern(form)).collect();
        self.shard.tokens.iter_mut().for_each(|token| *token = ids[*token as usize]);
    }

    fn parse(&mut self, prepared: &Prepared) {
        let Shard { tokens, links, spans, .. } = &mut self.shard;
        let sentences: Vec<&[u32]> = spans.iter().map(|span| &tokens[span.range()]).collect();
        let mut links = links.iter_mut();
        self.tags.reserve_exact(tokens.len());
        for sentences in sentences.chunks(SENTENCES_AT_ONCE) {
            self.tags.extend(prepared.tag_and_parse(sentences, |at, head, relation| {
                let link = links.next().expect("each token has a link");
                (link.head_offset, link.relation) = (head.map_or(0, |head| head as i16 - at as i16), relation);
            }));
        }
    }
}

fn untagged_types(forms: &Strings, language: &Language) -> TokenTypes {
    let mut types = TokenTypes::default();
    for form in forms.iter() {
        let pos = match (form.contains(char::is_alphabetic), form.contains(char::is_numeric)) {
            (true, _) => Pos::X,
            (false, true) => Pos::Num,
            (false, false) => Pos::Punct,
        };
        types.push(form, &language.fold(form), pos);
    }
    types
}

/// Turns the pieces' forms into types, numbered as they first appear.
fn tagged_types(pieces: &mut [Piece], forms: &Strings, model: &Model) -> TokenTypes {
    // The distinct pairs of a form and a tag, sorted: a bit for each of a form's tags, and where its pairs start.
    let mut tag_sets = vec![0u32; forms.len()];
    for (&form, tag) in pieces.iter().flat_map(|piece| piece.shard.tokens.iter().zip(&piece.tags)) {
        tag_sets[form as usize] |= 1 << tag.index();
    }
    let (mut pairs, mut starts) = (Vec::new(), Vec::with_capacity(forms.len()));
    for (form, &tags) in (0u32..).zip(&tag_sets) {
        starts.push(pairs.len() as u32);
        pairs.extend(members(tags.into()).map(|tag| (form, FineTag::at(tag))));
    }
    let lemmas: Vec<String> =
        pairs.par_iter().with_min_len(256).map(|&(form, tag)| model.lemma(&forms[form], tag)).collect();

    let (mut types, mut ids) = (TokenTypes::default(), vec![None; pairs.len()]);
    for (token, tag) in pieces.iter_mut().flat_map(|piece| piece.shard.tokens.iter_mut().zip(&piece.tags)) {
        let (start, tags) = (starts[*token as usize] as usize, tag_sets[*token as usize]);
        let pair = start + (tags & ((1 << tag.index()) - 1)).count_ones() as usize;
        *token = ids[pair].unwrap_or_else(|| {
            let id = types.push(&forms[*token], &lemmas[pair], tag.pos());
            // "walked" is one type, as a past tense and as a participle.
            for other in start..start + tags.count_ones() as usize {
                if pairs[other].1.pos() == tag.pos() && lemmas[other] == lemmas[pair] {
                    ids[other] = Some(id);
                }
            }
            id
        });
    }
    types
}

fn join(pieces: Vec<Piece>, types: TokenTypes) -> Shard {
    let count = pieces.iter().map(|piece| piece.shard.tokens.len()).sum();
    let mut all =
        Shard { types, tokens: Vec::with_capacity(count), links: Vec::with_capacity(count), ..Shard::default() };
    for Piece { shard, .. } in pieces {
        all.links.extend(&shard.links);
        for span in &shard.spans {
            all.tokens.extend(&shard.tokens[span.range()]);
            all.end_sentence(span.line);
        }
    }
    all
}
