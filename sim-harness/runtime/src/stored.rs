//! Structs that exist only to be saved, and refusing saved state that its scenario could not have led to.

use serde::{Serialize, Serializer};
use smallvec::{Array, SmallVec};

use crate::ids::{ById, Id};

/// The part of a save that does not fit, such as `a fighter`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Misfit(pub &'static str);

pub fn ensure(fits: bool, part: &'static str) -> Result<(), Misfit> {
    fits.then_some(()).ok_or(Misfit(part))
}

/// Far from overflowing, and from what any run reaches.
pub const LARGEST_COUNT: u64 = 1 << 60;

/// Saves a list one item at a time, so that a crowd is never held twice.
#[derive(Debug)]
pub struct OneByOne<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for OneByOne<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// The form in which a `Live` value is saved.
pub trait Stored<Live> {
    fn save(live: &Live) -> Self;

    fn restore(self) -> Live;
}

/// Declares the saved form of a struct, so that no change to that struct can change a save unnoticed.
///
/// A field after `:` is saved as it is, and one after `=>` in its own [`Stored`] form. Saves hold the fields by name,
/// and later releases must read them: give a renamed one `#[serde(rename)]`, and a new one `#[serde(default)]`.
#[macro_export]
macro_rules! stored {
    ($($visibility:vis struct $saved:ident for $live:ident {
        $($(#[$attribute:meta])* $field:ident $how:tt $kind:ty,)*
    })*) => {$(
        #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
        $visibility struct $saved {
            $($(#[$attribute])* pub $field: $kind,)*
        }

        impl $crate::Stored<$live> for $saved {
            fn save(live: &$live) -> Self {
                Self { $($field: $crate::stored!(@save $how &live.$field),)* }
            }

            fn restore(self) -> $live {
                $live { $($field: $crate::stored!(@restore $how self.$field),)* }
            }
        }
    )*};
    (@save : $live:expr) => { Clone::clone($live) };
    (@save => $live:expr) => { $crate::Stored::save($live) };
    (@restore : $saved:expr) => { $saved };
    (@restore => $saved:expr) => { $crate::Stored::restore($saved) };
}

impl<Live, S: Stored<Live>> Stored<Option<Live>> for Option<S> {
    fn save(live: &Option<Live>) -> Self {
        live.as_ref().map(S::save)
    }

    fn restore(self) -> Option<Live> {
        self.map(S::restore)
    }
}

impl<Live, S: Stored<Live>, const N: usize> Stored<[Live; N]> for [S; N] {
    fn save(live: &[Live; N]) -> Self {
        live.each_ref().map(S::save)
    }

    fn restore(self) -> [Live; N] {
        self.map(S::restore)
    }
}

impl<I: Id, Live, S: Stored<Live>> Stored<ById<I, Live>> for Vec<S> {
    fn save(live: &ById<I, Live>) -> Self {
        live.as_slice().iter().map(S::save).collect()
    }

    fn restore(self) -> ById<I, Live> {
        self.into_iter().map(S::restore).collect()
    }
}

impl<A: Array, S: Stored<A::Item>> Stored<SmallVec<A>> for Vec<S> {
    fn save(live: &SmallVec<A>) -> Self {
        live.iter().map(S::save).collect()
    }

    fn restore(self) -> SmallVec<A> {
        self.into_iter().map(S::restore).collect()
    }
}
