//! The words that a word is joined to, by relation, and how typical each is of it.

use std::cmp::Reverse;

use sensemill_base::{Result, keep_best};
use sensemill_text::{Pos, Relation, Sentence};
use serde::{Deserialize, Serialize};

use super::{Collapser, Dependency, Label, Role};

/// Items of a list that are further apart are not tied, but for the first.
const LIST_REACH: usize = 8;

/// What another word is to a word, as a number: a `Role` whose preposition is known by its own number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Tie(pub u32);

impl Tie {
    pub const BEFORE: Self = Self(254);
    const AFTER: Self = Self(255);
    const FIRST_PREPOSITION: u32 = 128;

    /// The ties of an arc's dependent to its head, and of its head to its dependent.
    fn of_arc(number: u32) -> [Self; 2] {
        [Self(number << 1), Self(number << 1 | 1)]
    }

    pub fn role<'a>(self, spell: impl FnOnce(u32) -> Result<&'a str>) -> Result<Role<'a>> {
        let dependency = match self.0 >> 1 {
            _ if self == Self::BEFORE => return Ok(Role::Before),
            _ if self == Self::AFTER => return Ok(Role::After),
            number @ Self::FIRST_PREPOSITION.. => Dependency::Preposition(spell(number - Self::FIRST_PREPOSITION)?),
            number => Relation::ALL[number as usize].into(),
        };
        Ok(if self.0 & 1 == 0 { Role::Dependent(dependency) } else { Role::Head(dependency) })
    }

    /// None for a role that no word has.
    pub fn of_role(role: Role, number: impl FnOnce(&str) -> Result<Option<u32>>) -> Result<Option<Self>> {
        let (dependency, end) = match role {
            Role::Before => return Ok(Some(Self::BEFORE)),
            Role::After => return Ok(Some(Self::AFTER)),
            Role::Near => return Ok(None),
            Role::Dependent(dependency) => (dependency, 0),
            Role::Head(dependency) => (dependency, 1),
        };
        let number = match dependency {
            Dependency::Relation(name) => Relation::from_name(name).map(|relation| relation as u32),
            Dependency::Preposition(word) => number(word)?.map(|word| Self::FIRST_PREPOSITION + word),
        };
        Ok(number.map(|number| Self::of_arc(number)[end]))
    }

    /// Visits each token's place with each of its ties and the place of the other word. It reads only tags and links;
    /// `word` numbers the preposition at a place. In a sentence with no parse, a word is tied to the two beside it.
    pub fn for_each(
        sentence: Sentence,
        collapser: &mut Collapser,
        word: impl Fn(usize) -> u32,
        mut visit: impl FnMut(usize, Self, usize),
    ) {
        let mut visit = |at, tie, other| {
            if sentence.pos(at) != Pos::Punct && sentence.pos(other) != Pos::Punct {
                visit(at, tie, other);
            }
        };
        if sentence.links.iter().all(|link| link.head_offset == 0) {
            return (1..sentence.len()).for_each(|at| {
                visit(at, Self::BEFORE, at - 1);
                visit(at - 1, Self::AFTER, at);
            });
        }
        collapser.collapse(sentence, false, |head, label, dependent| {
            let [down, up] = match label {
                Label::Plain(relation) => Self::of_arc(relation as u32),
                Label::Preposition(at) => Self::of_arc(Self::FIRST_PREPOSITION + word(at)),
                // These reach into the lists within a list, which no reader of a sketch would expect.
                Label::Coordination => return,
            };
            visit(head, down, dependent);
            visit(dependent, up, head);
        });
        for (at, head) in (0..sentence.len()).filter_map(|at| Some((at, sentence.head(at)?))) {
            use Relation::*;
            let [down, up] = Self::of_arc(sentence.relation(at) as u32);
            match sentence.relation(at) {
                // A function word says little of its head, but its heads are all that there is to say of it.
                Aux | Case | Cc | Cop | Det | Mark => visit(at, up, head),
                Conj => {
                    let is_item =
                        |&other: &usize| sentence.relation(other) == Conj && sentence.head(other) == Some(head);
                    for item in (0..at).rev().filter(is_item).take(LIST_REACH).chain([head]) {
                        visit(at, down, item);
                        visit(item, down, at);
                    }
                }
                _ => {}
            }
        }
    }
}

/// How many of a word's uses have another word in one relation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joined {
    pub tie: Tie,
    pub word: u32,
    pub count: u64,
}

/// Rychlý (2008), "A lexicographer-friendly association score". It is 14 for two words that occur only together.
pub fn log_dice(together: u64, first: u64, second: u64) -> f32 {
    (14.0 + (2.0 * together as f64 / (first + second) as f64).log2()) as f32
}

/// The `limit` most typical of each relation, with their scores. The relation whose best have the most uses is first.
pub fn most_typical(
    mut joined: Vec<Joined>,
    uses: u64,
    frequency: impl Fn(u32) -> Result<u64>,
    limit: usize,
) -> Result<Vec<(Joined, f32)>> {
    joined.sort_unstable_by_key(|it| (it.tie, it.word));
    let mut relations = Vec::new();
    for same in joined.chunk_by(|a, b| a.tie == b.tie) {
        let scored = same.iter().map(|&it| Ok((it, log_dice(it.count, uses, frequency(it.word)?))));
        let mut scored = scored.collect::<Result<Vec<_>>>()?;
        keep_best(&mut scored, limit, |a, b| b.1.total_cmp(&a.1).then(a.0.word.cmp(&b.0.word)));
        relations.push(scored);
    }
    relations.sort_by_cached_key(|best| Reverse(best.iter().map(|it| it.0.count).sum::<u64>()));
    Ok(relations.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn log_dice_has_the_values_of_its_paper() {
        assert_eq!([log_dice(7, 7, 7), log_dice(1, 16_384, 16_384), log_dice(2, 16_384, 16_384)], [14.0, 0.0, 1.0]);
    }
}
