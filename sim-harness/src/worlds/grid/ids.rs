//! The small ids that a scenario's names resolve to, and lists that they index.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use affect_core::{KeyPath, Name, Problems, Tag};
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

pub(crate) trait Id: Copy {
    /// What messages call the thing that it names.
    const NOUN: &'static str;

    fn at(position: usize) -> Self;
    fn position(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $noun:literal,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub(crate) struct $name(u32);

        impl Id for $name {
            const NOUN: &'static str = $noun;

            fn at(position: usize) -> Self {
                Self(position as u32)
            }

            fn position(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

pub(crate) use ids;

ids! {
    /// One character or thing on the map.
    PieceId "piece",
    /// One declaration of characters or things.
    KindId "character or thing",
    ZoneId "zone",
    StatId "stat",
    ConditionId "condition",
    ActionId "action",
    EventKindId "event",
    /// Those who pool their sightings.
    TeamId "team",
}

/// A list that only its own kind of id indexes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct ById<I, T>(Vec<T>, #[serde(skip)] PhantomData<I>);

impl<I: Id, T> ById<I, T> {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn has(&self, id: I) -> bool {
        id.position() < self.0.len()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = I> + Clone + use<I, T> {
        (0..self.0.len()).map(I::at)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (I, &T)> + Clone {
        self.ids().zip(&self.0)
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (I, &mut T)> {
        self.ids().zip(&mut self.0)
    }

    pub(crate) fn as_slice(&self) -> &[T] {
        &self.0
    }

    pub(crate) fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.0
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
pub(crate) struct Names<I> {
    names: ById<I, Name>,
    ids: HashMap<Tag, I>,
}

impl<I: Id> Names<I> {
    pub(crate) fn new<'a>(names: impl IntoIterator<Item = &'a Name>) -> Self {
        let names: ById<I, Name> = names.into_iter().cloned().collect();
        Self {
            ids: names.iter().map(|(id, name)| (name.tag(), id)).collect(),
            names,
        }
    }

    pub(crate) fn find(&self, name: &Name) -> Option<I> {
        self.ids.get(&name.tag()).copied()
    }

    /// The id of `name`, or `None` after noting the nearest spelling.
    pub(crate) fn resolve(
        &self,
        name: &Name,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Option<I> {
        let found = self.find(name);
        if found.is_none() {
            problems.unknown(path, I::NOUN, name.as_str(), self.spellings());
        }
        found
    }

    pub(crate) fn spellings(&self) -> impl Iterator<Item = &str> {
        self.names.0.iter().map(Name::as_str)
    }
}

impl<I: Id> Index<I> for Names<I> {
    type Output = Name;

    fn index(&self, id: I) -> &Name {
        &self.names[id]
    }
}
