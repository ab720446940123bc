//! CoNLL-U, the format of the Universal Dependencies treebanks.

mod writer;

use std::path::{Path, PathBuf};

use sensemill_base::{Error, Result};
use sensemill_text::{Pos, Relation, Tree, TreeWord};

pub use self::writer::{SenseMark, Sentences, Writer};
use super::input::Lines;

/// One line of a CoNLL-U file.
#[derive(Debug, PartialEq)]
enum Line<'a> {
    /// The end of a sentence.
    Blank,
    /// What follows the `#`, trimmed.
    Comment(&'a str),
    Word(Word<'a>),
    /// A written token, such as "don't", that the following words up to `last` spell out.
    Multiword {
        last: u32,
        form: &'a str,
        space_after: bool,
    },
    /// An elided word, which only the enhanced dependencies use.
    EmptyNode,
}

/// A field that is `_` is `None`.
#[derive(Debug, PartialEq)]
struct Word<'a> {
    /// From 1.
    id: u32,
    form: &'a str,
    lemma: Option<&'a str>,
    pos: Option<Pos>,
    features: Option<&'a str>,
    /// The head's id, or 0 for a root.
    head: Option<u32>,
    relation: Option<Relation>,
    space_after: bool,
}

fn parse_line(line: &str) -> Result<Line<'_>, String> {
    if let Some(comment) = line.strip_prefix('#') {
        return Ok(Line::Comment(comment.trim()));
    }
    if line.trim().is_empty() {
        return Ok(Line::Blank);
    }
    let mut fields = [""; 10];
    let mut count = 0;
    for field in line.split('\t') {
        if let Some(slot) = fields.get_mut(count) {
            *slot = field;
        }
        count += 1;
    }
    if count != fields.len() {
        return Err(format!("CoNLL-U has 10 fields separated by tabs, and this line has {count}"));
    }
    let [id, form, lemma, pos, _, features, head, relation, _, misc] = fields;
    let number = |name, text: &str| text.parse::<u32>().map_err(|_| format!("the {name} `{text}` is not a number"));
    let given = |field| (field != "_").then_some(field);
    let space_after = !misc.split('|').any(|item| item.trim_end() == "SpaceAfter=No");
    if form.is_empty() {
        return Err("the form is empty".into());
    }
    if let Some((_, last)) = id.split_once('-') {
        return Ok(Line::Multiword { last: number("id", last)?, form, space_after });
    }
    if id.contains('.') {
        return Ok(Line::EmptyNode);
    }
    let unknown = |name, text| format!("`{text}` is not a {name} of Universal Dependencies 2");
    Ok(Line::Word(Word {
        id: number("id", id)?,
        form,
        lemma: given(lemma).filter(|lemma| !lemma.is_empty()),
        pos: given(pos).map(|pos| Pos::from_name(pos).ok_or_else(|| unknown("tag", pos))).transpose()?,
        features: given(features),
        head: given(head).map(|head| number("head", head)).transpose()?,
        relation: given(relation)
            .map(|label| Relation::from_label(label).ok_or_else(|| unknown("relation", label)))
            .transpose()?,
        space_after,
    }))
}

/// Reads a treebank, in which every word has a tag, a head and a relation, one sentence at a time.
pub struct Reader {
    path: PathBuf,
    lines: Lines,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), lines: Lines::open(path)? })
    }

    pub fn next_tree(&mut self) -> Result<Option<Tree>> {
        let mut tree = Tree::new();
        let mut first_line = 0;
        let mut multiwords = Vec::new();
        while let Some((number, line)) = self.lines.next_line()? {
            let at_line = |cause| Error::bad_line(&self.path, number, cause);
            match parse_line(line).map_err(at_line)? {
                Line::Blank if !tree.is_empty() => break,
                Line::Multiword { last, form, space_after } => {
                    multiwords.push((tree.len()..last as usize, form.to_owned(), space_after))
                }
                Line::Word(word) => {
                    if tree.is_empty() {
                        first_line = number;
                    }
                    tree.push(tree_word(word, tree.len() + 1).map_err(at_line)?);
                }
                _ => {}
            }
        }
        for (words, form, space_after) in multiwords {
            spell(tree.get_mut(words).unwrap_or_default(), &form, space_after);
        }
        check_heads(tree.len(), |at| tree[at].head).map_err(|cause| Error::bad_line(&self.path, first_line, cause))?;
        Ok((!tree.is_empty()).then_some(tree))
    }
}

/// Every sentence of a treebank, which must have one.
pub fn read_trees(path: &Path) -> Result<Vec<Tree>> {
    let mut reader = Reader::open(path)?;
    let trees: Vec<Tree> = std::iter::from_fn(|| reader.next_tree().transpose()).collect::<Result<_>>()?;
    if trees.is_empty() { Err(Error::bad_file(path, "the treebank holds no sentence")) } else { Ok(trees) }
}

fn tree_word(word: Word, expected_id: usize) -> Result<TreeWord, String> {
    if word.id as usize != expected_id {
        return Err(format!("the id is {}, not {expected_id}; a blank line must end each sentence", word.id));
    }
    let (Some(pos), Some(head), Some(relation)) = (word.pos, word.head, word.relation) else {
        return Err("a treebank needs a tag, a head and a relation for every word".into());
    };
    Ok(TreeWord {
        form: word.form.to_owned(),
        lemma: word.lemma.map(str::to_lowercase),
        written: word.form.to_owned(),
        pos,
        features: word.features.unwrap_or_default().to_owned(),
        head: (head as usize).checked_sub(1),
        relation,
        space_after: word.space_after,
    })
}

/// Records how the words of a multiword token were written.
fn spell(words: &mut [TreeWord], token: &str, space_after: bool) {
    let is_split = words.iter().map(|word| &*word.form).collect::<String>() == token;
    let count = words.len();
    for (at, word) in words.iter_mut().enumerate() {
        word.space_after = space_after && at + 1 == count;
        if !is_split {
            word.written = if at == 0 { token } else { "" }.to_owned();
        }
    }
}

/// Every word must lead to a root.
pub fn check_heads(len: usize, head: impl Fn(usize) -> Option<usize>) -> Result<(), String> {
    let mut reached_from = vec![usize::MAX; len];
    for start in 0..len {
        let mut next = Some(start);
        while let Some(at) = next {
            match reached_from.get(at) {
                None => return Err(format!("the head {} is outside the sentence that starts here", at + 1)),
                Some(&from) if from == start => return Err("the sentence that starts here has a cycle".into()),
                Some(&from) if from < start => break,
                Some(_) => (reached_from[at], next) = (start, head(at)),
            }
        }
    }
    Ok(())
}
