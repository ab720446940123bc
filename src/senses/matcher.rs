use sensemill_base::Scored;

use super::Inventory;

/// Picks the sense of a word whose members have the greatest cosine with a weighted bag of words (Faralli et al. 2016).
pub struct SenseMatcher<'a> {
    inventory: &'a Inventory,
    /// How many of a sense's best members stand for it.
    members: usize,
    weights: Vec<f32>,
    context: Vec<u32>,
}

impl<'a> SenseMatcher<'a> {
    pub fn new(inventory: &'a Inventory, members: usize) -> Self {
        Self { inventory, members, weights: vec![0.0; inventory.words.len()], context: Vec::new() }
    }

    /// Replaces the bag. Its ids are those of `Inventory::words`.
    pub fn set_context(&mut self, bag: impl IntoIterator<Item = Scored>) {
        self.context.drain(..).for_each(|word| self.weights[word as usize] = 0.0);
        for word in bag {
            self.weights[word.id as usize] += word.score;
            self.context.push(word.id);
        }
    }

    /// The best of the senses of `words`, such as one spelling's noun and name. Even a single sense needs some overlap.
    pub fn best_sense(&self, words: impl IntoIterator<Item = u32>) -> Option<u32> {
        let mut senses = words.into_iter().flat_map(|word| self.inventory.senses_of(word)).copied().peekable();
        let first = senses.next()?;
        let members = |sense| self.inventory.members.first(sense, self.members).iter();
        if senses.peek().is_none() {
            return members(first).any(|member| self.weights[member.id as usize] > 0.0).then_some(first);
        }
        let scored = [first].into_iter().chain(senses).map(|sense| {
            let (dot, squares) = members(sense).fold((0.0, 0.0), |(dot, squares): (f32, f32), member| {
                (dot + member.score * self.weights[member.id as usize], squares + member.score * member.score)
            });
            Scored::new(sense, dot / squares.sqrt())
        });
        scored.filter(|sense| sense.score > 0.0).min_by(Scored::best_first).map(|sense| sense.id)
    }
}

#[cfg(test)]
mod tests {
    use sensemill_text::Pos;

    use super::*;
    use crate::counts::Vocabulary;
    use crate::graph::Graph;

    #[test]
    fn the_context_picks_a_sense_or_none() {
        let words: Vocabulary =
            ["cobra", "lizard", "perl", "python", "tulip"].into_iter().map(|word| (word, Pos::Noun)).collect();
        let names = ["cobra#NOUN#0", "python#NOUN#0", "python#NOUN#1"].into_iter().collect();
        let members = [(0, 1), (1, 0), (1, 1), (2, 2)].map(|(sense, member)| (sense, Scored::new(member, 1.0)));
        let inventory = Inventory::new(words, names, Graph::from_edges(3, members.into_iter()).unwrap()).unwrap();
        let mut matcher = SenseMatcher::new(&inventory, 10);
        // The cosines are 1/√2 for the snake and 0.8 for the language.
        matcher.set_context([Scored::new(1, 1.0), Scored::new(2, 0.8)]);
        assert_eq!((matcher.best_sense([3]), matcher.best_sense([0])), (Some(2), Some(0)));
        matcher.set_context([Scored::new(4, 1.0)]);
        assert_eq!((matcher.best_sense([3]), matcher.best_sense([0])), (None, None));
    }
}
