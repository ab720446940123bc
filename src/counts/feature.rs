//! How a context of a word is spelled in every table and answer, and read back.

use sensemill_text::Relation;

pub const SENTENCE_START: &str = "<s>";
pub const SENTENCE_END: &str = "</s>";

/// Something about one use of a word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature<'a> {
    /// Another word, and what it is to this one: `amod red`.
    Word(Role<'a>, &'a str),
    /// The words before and after: `the @ of`.
    Trigram(&'a str, &'a str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role<'a> {
    /// It depends on this word: `amod`, `prep_of`.
    Dependent(Dependency<'a>),
    /// This word depends on it: `-amod`, `-prep_of`.
    Head(Dependency<'a>),
    Before,
    After,
    Near,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dependency<'a> {
    /// By its name in Universal Dependencies.
    Relation(&'a str),
    Preposition(&'a str),
}

const HEAD: &str = "-";
const PREPOSITION: &str = "prep_";
const GAP: &str = "@ ";

impl From<Relation> for Dependency<'_> {
    #[inline]
    fn from(relation: Relation) -> Self {
        Self::Relation(relation.name())
    }
}

impl<'a> Role<'a> {
    pub const POSITIONS: [Self; 3] = [Self::Before, Self::After, Self::Near];

    #[inline]
    fn pieces(self) -> [&'a str; 3] {
        let arc = |end, dependency| match dependency {
            Dependency::Relation(name) => [end, "", name],
            Dependency::Preposition(word) => [end, PREPOSITION, word],
        };
        match self {
            Self::Dependent(dependency) => arc("", dependency),
            Self::Head(dependency) => arc(HEAD, dependency),
            Self::Before => ["", "", "-1"],
            Self::After => ["", "", "+1"],
            Self::Near => ["", "", "near"],
        }
    }

    pub fn name(self) -> String {
        self.pieces().concat()
    }

    pub fn parse(name: &'a str) -> Self {
        let dependency =
            |name: &'a str| name.strip_prefix(PREPOSITION).map_or(Dependency::Relation(name), Dependency::Preposition);
        let arc =
            || name.strip_prefix(HEAD).map_or(Self::Dependent(dependency(name)), |rest| Self::Head(dependency(rest)));
        Self::POSITIONS.into_iter().find(|role| role.pieces()[2] == name).unwrap_or_else(arc)
    }

    /// The word of a spelled feature, if it has this role. It is quicker than `Feature::parse`.
    #[inline]
    pub fn word_in(self, feature: &str) -> Option<&str> {
        // Comparing with an empty string is a call too, and a very slow one on some processors.
        let mut pieces = self.pieces().into_iter().filter(|piece| !piece.is_empty());
        pieces.try_fold(feature, |rest, piece| rest.strip_prefix(piece))?.strip_prefix(' ')
    }
}

impl<'a> Feature<'a> {
    /// None for a feature of a supplied table that is spelled in some other way.
    pub fn parse(spelling: &'a str) -> Option<Self> {
        let (first, rest) = spelling.split_once(' ')?;
        Some(
            rest.strip_prefix(GAP)
                .map_or_else(|| Self::Word(Role::parse(first), rest), |after| Self::Trigram(first, after)),
        )
    }

    /// The `red` of `amod red`. A trigram has no one word.
    pub fn word_of(spelling: &'a str) -> Option<&'a str> {
        match Self::parse(spelling)? {
            Self::Word(_, word) => Some(word),
            Self::Trigram(..) => None,
        }
    }

    /// Appends its spelling.
    #[inline]
    pub fn spell(self, text: &mut String) {
        match self {
            Self::Word(role, word) => text.extend(role.pieces().into_iter().chain([" ", word])),
            Self::Trigram(before, after) => text.extend([before, " ", GAP, after]),
        }
    }

    pub fn spelling(self) -> String {
        let mut text = String::with_capacity(32);
        self.spell(&mut text);
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_feature_is_read_back_as_it_was_spelled() {
        let features = [
            ("amod red", Feature::Word(Role::Dependent(Relation::Amod.into()), "red")),
            ("-prep_of sea lion", Feature::Word(Role::Head(Dependency::Preposition("of")), "sea lion")),
            ("-1 the", Feature::Word(Role::Before, "the")),
            ("near @", Feature::Word(Role::Near, "@")),
            ("<s> @ of", Feature::Trigram(SENTENCE_START, "of")),
        ];
        for (spelling, feature) in features {
            assert_eq!((feature.spelling().as_str(), Feature::parse(spelling)), (spelling, Some(feature)));
        }
        let object = Role::Head(Relation::Obj.into());
        assert_eq!(["-obj eat", "obj eat", "-objx eat"].map(|it| object.word_in(it)), [Some("eat"), None, None]);
    }
}
