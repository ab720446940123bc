//! A map from strings that loads quickly and is saved in a fixed order.

use sensemill_base::Interner;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Keeps the order of insertion.
#[derive(Clone)]
pub struct StringMap<T> {
    keys: Interner,
    values: Vec<T>,
}

impl<T> StringMap<T> {
    pub fn get(&self, key: &str) -> Option<&T> {
        self.keys.id(key).map(|id| &self.values[id as usize])
    }

    pub fn get_or_insert(&mut self, key: &str, value: impl FnOnce() -> T) -> &mut T {
        let id = self.keys.intern(key) as usize;
        if id == self.values.len() {
            self.values.push(value());
        }
        &mut self.values[id]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &T)> {
        self.keys.iter().zip(&self.values)
    }
}

impl<T: Default> StringMap<T> {
    pub fn entry(&mut self, key: &str) -> &mut T {
        self.get_or_insert(key, T::default)
    }
}

impl<T> Default for StringMap<T> {
    fn default() -> Self {
        Self { keys: Interner::default(), values: Vec::new() }
    }
}

impl<S: AsRef<str>, T> FromIterator<(S, T)> for StringMap<T> {
    fn from_iter<I: IntoIterator<Item = (S, T)>>(items: I) -> Self {
        let mut map = Self::default();
        for (key, value) in items {
            map.get_or_insert(key.as_ref(), || value);
        }
        map
    }
}

// Keys and values are saved apart because they compress better so.
impl<T: Serialize> Serialize for StringMap<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.keys.iter().collect::<Vec<_>>(), &self.values).serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for StringMap<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (keys, values) = <(Vec<&str>, Vec<T>)>::deserialize(deserializer)?;
        Ok(keys.into_iter().zip(values).collect())
    }
}
