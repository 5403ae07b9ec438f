//! A value that its clones share until one of them changes it.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::thread::LocalKey;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Writing through it first makes a copy, if anyone else holds the value.
///
/// The last holder leaves the room to the next value made on its thread, so that a steady game allocates nothing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shared<T: Recycled>(Arc<T>);

/// A type with a place for its spare room. A `static` cannot be generic, so each declares its own.
pub(crate) trait Recycled: Clone + Default + 'static {
    const SPARES: &'static LocalKey<Spares<Self>>;
}

/// Default values that nobody holds.
pub(crate) struct Spares<T>(RefCell<Vec<Arc<T>>>);

impl<T> Default for Spares<T> {
    fn default() -> Self {
        Self(RefCell::new(Vec::with_capacity(256)))
    }
}

impl<T: Recycled> Default for Shared<T> {
    fn default() -> Self {
        let spare = T::SPARES.try_with(|spares| spares.0.borrow_mut().pop());
        Self(spare.ok().flatten().unwrap_or_default())
    }
}

impl<T: Recycled> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        let mut shared = Self::default();
        *Arc::make_mut(&mut shared.0) = value;
        shared
    }
}

impl<T: Recycled> Deref for Shared<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Recycled> DerefMut for Shared<T> {
    fn deref_mut(&mut self) -> &mut T {
        if Arc::strong_count(&self.0) > 1 {
            *self = T::clone(self).into();
        }
        Arc::make_mut(&mut self.0)
    }
}

impl<T: Recycled> Drop for Shared<T> {
    fn drop(&mut self) {
        if Arc::strong_count(&self.0) == 1 {
            *Arc::make_mut(&mut self.0) = T::default();
            // A thread that is ending has no spares.
            _ = T::SPARES.try_with(|spares| {
                let mut spares = spares.0.borrow_mut();
                if spares.len() < spares.capacity() {
                    spares.push(Arc::clone(&self.0));
                }
            });
        }
    }
}

impl<T: Recycled + Serialize> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::serialize(self, serializer)
    }
}

impl<'de, T: Recycled + Deserialize<'de>> Deserialize<'de> for Shared<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::from)
    }
}
