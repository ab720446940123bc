use std::hash::BuildHasher;
use std::ops::Index;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rayon::prelude::*;

/// Many strings in one allocation, addressed by their position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Strings {
    text: String,
    ends: Vec<usize>,
}

impl Strings {
    pub fn push(&mut self, string: &str) -> u32 {
        self.push_with(|text| text.push_str(string))
    }

    /// Adds the string that `append` appends.
    #[inline]
    pub fn push_with(&mut self, append: impl FnOnce(&mut String)) -> u32 {
        append(&mut self.text);
        self.ends.push(self.text.len());
        self.ends.len() as u32 - 1
    }

    pub fn append(&mut self, others: &Self) {
        self.ends.extend(others.ends.iter().map(|end| self.text.len() + end));
        self.text.push_str(&others.text);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len() as u32).map(|id| &self[id])
    }

    #[inline]
    fn span(&self, id: u32) -> std::ops::Range<usize> {
        id.checked_sub(1).map_or(0, |before| self.ends[before as usize])..self.ends[id as usize]
    }

    /// Unlike indexing, this reads none of the text.
    #[inline]
    fn bytes(&self, id: u32) -> &[u8] {
        &self.text.as_bytes()[self.span(id)]
    }

    /// Of sorted strings, those that start with `prefix`.
    pub fn starting_with(&self, prefix: &str) -> std::ops::Range<u32> {
        let first = |is_before: &dyn Fn(&str) -> bool| {
            let (mut low, mut high) = (0, self.len() as u32);
            while low < high {
                let middle = low.midpoint(high);
                (low, high) = if is_before(&self[middle]) { (middle + 1, high) } else { (low, middle) };
            }
            low
        };
        first(&|string| string < prefix)..first(&|string| string < prefix || string.starts_with(prefix))
    }

    /// The ids, in the byte order of their strings.
    pub fn sorted_ids(&self) -> Vec<u32> {
        // Most comparisons end at the first eight bytes, which then need no visit to the text.
        let prefix = |string: &str| {
            let mut bytes = [0; 8];
            bytes.iter_mut().zip(string.bytes()).for_each(|(slot, byte)| *slot = byte);
            u64::from_be_bytes(bytes)
        };
        let mut keyed: Vec<(u64, u32)> = self.iter().map(prefix).zip(0..).collect();
        keyed.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| (&self[a.1], a.1).cmp(&(&self[b.1], b.1))));
        keyed.into_iter().map(|(_, id)| id).collect()
    }
}

impl Index<u32> for Strings {
    type Output = str;

    #[inline]
    fn index(&self, id: u32) -> &str {
        &self.text[self.span(id)]
    }
}

impl<S: AsRef<str>> FromIterator<S> for Strings {
    fn from_iter<I: IntoIterator<Item = S>>(items: I) -> Self {
        let mut strings = Self::default();
        for item in items {
            strings.push(item.as_ref());
        }
        strings
    }
}

/// Distinct strings, numbered in the order of their first appearance.
#[derive(Clone, Debug, Default)]
pub struct Interner {
    strings: Strings,
    /// Each id with its string's hash, so that growing the table reads no text.
    ids: HashTable<(u32, u32)>,
    hasher: RandomState,
}

fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Interner {
    #[inline]
    pub fn intern(&mut self, string: &str) -> u32 {
        let hash = self.hasher.hash_one(string) as u32;
        let strings = &mut self.strings;
        let same = |&(id, other): &(u32, u32)| other == hash && &strings[id] == string;
        match self.ids.entry(widen(hash), same, |&(_, hash)| widen(hash)) {
            Entry::Occupied(known) => known.get().0,
            Entry::Vacant(slot) => slot.insert((strings.push(string), hash)).get().0,
        }
    }

    #[inline]
    pub fn id(&self, string: &str) -> Option<u32> {
        let hash = self.hasher.hash_one(string) as u32;
        self.ids.find(widen(hash), |&(id, other)| other == hash && &self.strings[id] == string).map(|&(id, _)| id)
    }

    /// `id` for many strings. Each step is a loop of its own, so that the cache misses of different strings overlap.
    pub fn ids(&self, strings: &Strings) -> Vec<Option<u32>> {
        let hashes: Vec<u32> = strings.iter().map(|string| self.hasher.hash_one(string) as u32).collect();
        let likely = |&hash: &u32| self.ids.find(widen(hash), |&(_, other)| other == hash).map(|&(id, _)| id);
        let likely: Vec<Option<u32>> = hashes.iter().map(likely).collect();
        let texts: Vec<&[u8]> = likely.iter().map(|id| id.map_or(&b" "[..], |id| self.strings.bytes(id))).collect();
        std::hint::black_box(texts.iter().fold(0, |sum, text| sum ^ text.first().unwrap_or(&0)));
        let checked = |((id, text), string): ((Option<u32>, &[u8]), &str)| {
            id.and_then(|id| if text == string.as_bytes() { Some(id) } else { self.id(string) })
        };
        likely.into_iter().zip(texts).zip(strings.iter()).map(checked).collect()
    }

    pub fn into_strings(self) -> Strings {
        self.strings
    }

    /// The same strings numbered in byte order, and each old id's new one.
    pub fn sorted(&self) -> (Self, Vec<u32>) {
        let mut sorted = Self::default();
        let mut new_ids = vec![0; self.len()];
        for id in self.sorted_ids() {
            new_ids[id as usize] = sorted.intern(&self[id]);
        }
        (sorted, new_ids)
    }
}

impl std::ops::Deref for Interner {
    type Target = Strings;

    fn deref(&self) -> &Strings {
        &self.strings
    }
}

impl<S: AsRef<str>> FromIterator<S> for Interner {
    fn from_iter<I: IntoIterator<Item = S>>(items: I) -> Self {
        let mut interner = Self::default();
        for item in items {
            interner.intern(item.as_ref());
        }
        interner
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorting_renumbers_in_byte_order() {
        let words: Interner = ["pear", "", "programming language", "Pear", "programming", "pear"].into_iter().collect();
        let (sorted, new_ids) = words.sorted();
        assert_eq!(sorted.iter().collect::<Vec<_>>(), ["", "Pear", "pear", "programming", "programming language"]);
        assert_eq!(new_ids, [2, 0, 4, 1, 3]);
        assert_eq!((sorted.id("pear"), sorted.id("plum")), (Some(2), None));
        assert_eq!(sorted.ids(&["plum", "pear", ""].into_iter().collect()), [None, Some(2), Some(0)]);
    }
}
