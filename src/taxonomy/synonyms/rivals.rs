//! A word cannot mean both a phrase and a kind of it: "hypotonia" and "severe hypotonia".

use sensemill_base::{Map, Set};

use super::{Kind, Pair};

/// Of two synonyms of one word, of which one is the other with a modifier, only the one that the text states more often stays
/// shown, or else the longer. Both stay if they are synonyms of each other.
pub fn settle_rivals(pairs: &mut [Pair]) {
    let mut synonyms = Map::<&str, Vec<(&str, usize)>>::default();
    for (at, pair) in pairs.iter().enumerate().filter(|it| it.1.kind == Kind::Synonym && it.1.expands != [false; 2]) {
        for side in 0..2 {
            synonyms.entry(&pair.words[side]).or_default().push((&pair.words[1 - side], at));
        }
    }
    let are_synonyms = |word: &str, other: &str| synonyms[word].iter().any(|it| it.0 == other);
    let mut beaten = Set::default();
    for own in synonyms.values() {
        for (&(long, ours), &(short, theirs)) in own.iter().flat_map(|long| own.iter().map(move |short| (long, short)))
        {
            if long.strip_suffix(short).is_some_and(|rest| rest.ends_with(' ')) && !are_synonyms(long, short) {
                beaten.insert(if pairs[ours].statements >= pairs[theirs].statements { theirs } else { ours });
            }
        }
    }
    beaten.into_iter().for_each(|at| pairs[at].expands = [false; 2]);
}

#[cfg(test)]
mod tests {
    use sensemill_text::Pos;

    use super::*;

    fn shown(stated: &[([&str; 2], u32)]) -> Vec<bool> {
        let pair = |&(words, statements): &([&str; 2], u32)| Pair {
            words: words.map(String::from),
            pos: Pos::Noun,
            kind: Kind::Synonym,
            score: 0.9,
            statements,
            expands: [true; 2],
            sentence: String::new(),
        };
        let mut pairs = Vec::from_iter(stated.iter().map(pair));
        settle_rivals(&mut pairs);
        pairs.iter().map(|pair| pair.expands[0]).collect()
    }

    #[test]
    fn of_a_phrase_and_its_kind_the_more_often_stated_stays() {
        assert_eq!(shown(&[(["fever", "pyrexia"], 3), (["high fever", "pyrexia"], 1)]), [true, false]);
        assert_eq!(shown(&[(["fever", "hyperpyrexia"], 1), (["high fever", "hyperpyrexia"], 3)]), [false, true]);
        let all_one = [(["flu", "grippe"], 3), (["common flu", "grippe"], 1), (["common flu", "flu"], 1)];
        assert_eq!(shown(&all_one), [true; 3]);
    }
}
