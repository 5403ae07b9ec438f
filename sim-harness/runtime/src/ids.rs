//! The small ids that names resolve to, and lists that they index.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use affect_core::{KeyPath, Name, Problems, Tag};
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::error::Error;

pub trait Id: Copy {
    /// What messages call the thing that it names.
    const NOUN: &'static str;

    fn at(position: usize) -> Self;
    fn position(self) -> usize;
}

/// Declares each id with what messages call the thing that it names.
#[macro_export]
macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $noun:literal,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub struct $name(u32);

        impl $crate::Id for $name {
            const NOUN: &'static str = $noun;

            #[inline]
            fn at(position: usize) -> Self {
                Self(position as u32)
            }

            #[inline]
            fn position(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
/// The slot of one character or thing. Another may get it once that is despawned.
EntityId "entity",
/// One declaration of characters or things.
KindId "character or thing",
ZoneId "zone",
}

/// A list that only its own kind of id indexes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ById<I, T>(Vec<T>, #[serde(skip)] PhantomData<I>);

impl<I: Id, T> ById<I, T> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, id: I) -> bool {
        id.position() < self.0.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = I> + Clone + use<I, T> {
        (0..self.0.len()).map(I::at)
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> + Clone {
        self.ids().zip(&self.0)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (I, &mut T)> {
        self.ids().zip(&mut self.0)
    }

    /// Puts `item` at `id`, which is at most one past the end.
    pub fn put(&mut self, id: I, item: T) {
        match self.0.get_mut(id.position()) {
            Some(old) => *old = item,
            None => self.0.push(item),
        }
    }

    pub fn as_slice(&self) -> &[T] {
        &self.0
    }

    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<I, T> Default for ById<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> IntoIterator for ById<I, T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<I, T> FromIterator<T> for ById<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        Self(items.into_iter().collect(), PhantomData)
    }
}

impl<I: Id, T> Index<I> for ById<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.0[id.position()]
    }
}

impl<I: Id, T> IndexMut<I> for ById<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.position()]
    }
}

/// The declared names of one kind, in order.
#[derive(Debug)]
pub struct Names<I> {
    names: ById<I, Name>,
    ids: HashMap<Tag, I>,
}

impl<I: Id> Names<I> {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a Name>) -> Self {
        let names: ById<I, Name> = names.into_iter().cloned().collect();
        Self {
            ids: names.iter().map(|(id, name)| (name.tag(), id)).collect(),
            names,
        }
    }

    pub fn find(&self, name: &Name) -> Option<I> {
        self.ids.get(&name.tag()).copied()
    }

    /// The id of a name that a game gives.
    pub fn require(&self, name: &str) -> Result<I, Error> {
        let found = self.ids.get(&Tag::new(name)).copied();
        found.ok_or_else(|| Error::unknown(I::NOUN, name, self.spellings()))
    }

    pub fn as_slice(&self) -> &[Name] {
        self.names.as_slice()
    }

    /// The id of `name`, or `None` after noting the nearest spelling.
    pub fn resolve(&self, name: &Name, path: &KeyPath, problems: &mut Problems) -> Option<I> {
        let found = self.find(name);
        if found.is_none() {
            problems.unknown(path, I::NOUN, name.as_str(), self.spellings());
        }
        found
    }

    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        self.names.0.iter().map(Name::as_str)
    }
}

impl<I: Id> Index<I> for Names<I> {
    type Output = Name;

    fn index(&self, id: I) -> &Name {
        &self.names[id]
    }
}
