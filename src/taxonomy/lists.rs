use std::ops::{Index, Range};

use sensemill_base::Interner;

/// A list of items for each of some names, numbered in the order of their first appearance.
pub struct Lists<T> {
    pub names: Interner,
    ends: Vec<usize>,
    items: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { names: Interner::default(), ends: Vec::new(), items: Vec::new() }
    }
}

impl<T> Lists<T> {
    /// A name's items must come together: an item for an earlier name is refused.
    #[must_use]
    pub fn push(&mut self, name: &str, item: T) -> bool {
        let last = self.ends.len().checked_sub(1).map(|last| &self.names[last as u32]);
        if last != Some(name) {
            if self.names.intern(name) as usize != self.ends.len() {
                return false;
            }
            self.ends.push(0);
        }
        self.items.push(item);
        self.ends[self.names.len() - 1] = self.items.len();
        true
    }

    pub fn ids(&self) -> Range<u32> {
        0..self.ends.len() as u32
    }

    pub fn all(&self) -> &[T] {
        &self.items
    }

    /// Empty for a name that has no list.
    pub fn named(&self, name: &str) -> &[T] {
        self.of(self.names.id(name))
    }

    pub fn of(&self, id: Option<u32>) -> &[T] {
        id.map_or(&[], |id| &self[id])
    }

    pub fn list_mut(&mut self, id: u32) -> &mut [T] {
        let span = self.span(id);
        &mut self.items[span]
    }

    /// The places of a name's items among `all`.
    pub fn span(&self, id: u32) -> Range<usize> {
        id.checked_sub(1).map_or(0, |before| self.ends[before as usize])..self.ends[id as usize]
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, id: u32) -> &[T] {
        &self.items[self.span(id)]
    }
}
