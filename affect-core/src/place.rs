//! Who and where, in the host game's terms.

use std::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::OutOfRange;

/// Someone in the game. The host chooses the number; an ECS entity's bits will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ActorId(#[serde(with = "crate::wide")] pub u64);

/// A level, floor or room with coordinates of its own. The host chooses the number.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
pub struct AreaId(pub u32);

/// A position in an area: `x` and `y` along the ground, and the height `z`.
/// On a grid the unit is a cell, and whole numbers are cell centres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    area: AreaId,
    x: f32,
    y: f32,
    z: f32,
}

#[inline]
fn coordinate(written: f32) -> Result<f32, OutOfRange> {
    OutOfRange::check(written, -1e9..=1e9)
}

impl Place {
    /// The place at (`x`, `y`) in `area`, at height 0, if both lie within ±10⁹.
    #[inline]
    pub fn new(area: AreaId, x: f32, y: f32) -> Result<Self, OutOfRange> {
        Ok(Self {
            area,
            x: coordinate(x)?,
            y: coordinate(y)?,
            z: 0.0,
        })
    }

    /// The place at whole coordinates, which are kept within ±10⁹.
    #[doc(hidden)]
    #[inline]
    pub fn whole(area: AreaId, x: i32, y: i32) -> Self {
        let bounded = |coordinate: i32| coordinate.clamp(-1_000_000_000, 1_000_000_000) as f32;
        Self {
            area,
            x: bounded(x),
            y: bounded(y),
            z: 0.0,
        }
    }

    /// This place at the height `z`, if that lies within ±10⁹.
    #[inline]
    pub fn with_z(self, z: f32) -> Result<Self, OutOfRange> {
        coordinate(z).map(|z| Self { z, ..self })
    }

    /// The place that a file means by these numbers.
    #[doc(hidden)]
    pub fn from_written(numbers: &[f64]) -> Result<Self, String> {
        let (area, z) = (
            *numbers.get(2).unwrap_or(&0.0),
            *numbers.get(3).unwrap_or(&0.0),
        );
        if !(2..=4).contains(&numbers.len()) || area != f64::from(area as u32) {
            return Err("a place is [x, y], [x, y, area] or [x, y, area, z], with a whole number for the area".to_owned());
        }
        Self::new(AreaId(area as u32), numbers[0] as f32, numbers[1] as f32)
            .and_then(|place| place.with_z(z as f32))
            .map_err(|error| error.to_string())
    }

    /// The area that the coordinates belong to.
    #[inline]
    pub fn area(self) -> AreaId {
        self.area
    }

    /// The first coordinate: on a grid, the column. East is more.
    #[inline]
    pub fn x(self) -> f32 {
        self.x
    }

    /// The second coordinate: on a grid, the row. South is more.
    #[inline]
    pub fn y(self) -> f32 {
        self.y
    }

    /// The height.
    #[inline]
    pub fn z(self) -> f32 {
        self.z
    }

    /// The straight distance to `other`, or `None` if that is in another area.
    #[inline]
    pub fn distance(self, other: Self) -> Option<f32> {
        let (dx, dy, dz) = (self.x - other.x, self.y - other.y, self.z - other.z);
        (self.area == other.area).then(|| (dx * dx + dy * dy + dz * dz).sqrt())
    }

    /// The distance along the ground to `other`, or `None` if that is in another area or on another floor: 2 or more above or below.
    #[inline]
    #[doc(hidden)]
    pub fn distance_on_floor(self, other: Self) -> Option<f32> {
        let (dx, dy) = (self.x - other.x, self.y - other.y);
        (self.area == other.area && (self.z - other.z).abs() < 2.0)
            .then(|| (dx * dx + dy * dy).sqrt())
    }

    /// Where a straight walk of `length` towards `goal` ends. It stops at the goal, and goes nowhere if that is in another area.
    #[must_use]
    pub fn towards(self, goal: Self, length: f32) -> Self {
        match self.distance(goal) {
            Some(distance) if length >= distance => goal,
            Some(distance) if length > 0.0 => {
                let along = |from: f32, to: f32| from + (to - from) * (length / distance);
                Self {
                    area: self.area,
                    x: along(self.x, goal.x),
                    y: along(self.y, goal.y),
                    z: along(self.z, goal.z),
                }
            }
            _ => self,
        }
    }
}

/// As a file would have it.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            area: AreaId(area),
            x,
            y,
            z,
        } = *self;
        match area {
            _ if z != 0.0 => write!(f, "[{x}, {y}, {area}, {z}]"),
            0 => write!(f, "[{x}, {y}]"),
            _ => write!(f, "[{x}, {y}, {area}]"),
        }
    }
}

impl TryFrom<(AreaId, f32, f32)> for Place {
    type Error = OutOfRange;

    fn try_from((area, x, y): (AreaId, f32, f32)) -> Result<Self, OutOfRange> {
        Self::new(area, x, y)
    }
}

/// Leaves out the height.
impl From<Place> for (AreaId, f32, f32) {
    fn from(place: Place) -> Self {
        (place.area, place.x, place.y)
    }
}

/// A place at height 0 is stored as `[area, x, y]`. Formats such as `postcard` do not say where a tuple ends,
/// so any other is `[area, HAS_HEIGHT, x, y, z]`. No coordinate can be this.
const HAS_HEIGHT: f32 = -4_294_967_296.0;

impl Serialize for Place {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.z == 0.0 {
            (self.area, self.x, self.y).serialize(serializer)
        } else {
            (self.area, HAS_HEIGHT, self.x, self.y, self.z).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Place {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_tuple(5, StoredPlace)
    }
}

struct StoredPlace;

impl<'de> Visitor<'de> for StoredPlace {
    type Value = Place;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an area and its coordinates")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Place, A::Error> {
        let short = || A::Error::custom("a place is cut short");
        let area = parts.next_element()?.ok_or_else(short)?;
        let mut next = || parts.next_element::<f32>()?.ok_or_else(short);
        let [x, y, z] = match next()? {
            HAS_HEIGHT => [next()?, next()?, next()?],
            x => [x, next()?, 0.0],
        };
        Place::new(area, x, y)
            .and_then(|place| place.with_z(z))
            .map_err(A::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(x: f32, y: f32, z: f32) -> Place {
        Place::new(AreaId(7), x, y).unwrap().with_z(z).unwrap()
    }

    #[test]
    fn height_counts_in_distances_and_walks() {
        assert_eq!(at(0.0, 0.0, 0.0).distance(at(2.0, 3.0, 6.0)), Some(7.0));
        assert_eq!(
            at(0.0, 0.0, 0.0).towards(at(2.0, 3.0, 6.0), 3.5),
            at(1.0, 1.5, 3.0)
        );
        assert_eq!(
            at(0.0, 0.0, 0.0).towards(at(2.0, 3.0, 6.0), 9.0),
            at(2.0, 3.0, 6.0)
        );
        assert!(at(0.0, 0.0, 0.0).with_z(f32::NAN).is_err());
    }

    #[test]
    fn places_with_and_without_height_share_a_save_and_flat_ones_keep_their_form() {
        let places = vec![at(1.0, 2.0, 3.0), at(4.0, 5.0, 0.0), at(-1e9, 0.5, -8.0)];
        let (bytes, text) = (
            postcard::to_stdvec(&places).unwrap(),
            serde_json::to_string(&places).unwrap(),
        );
        assert_eq!(postcard::from_bytes::<Vec<Place>>(&bytes).unwrap(), places);
        assert_eq!(serde_json::from_str::<Vec<Place>>(&text).unwrap(), places);
        assert!(text.contains("[7,4.0,5.0]"));
        assert_eq!(
            postcard::to_stdvec(&places[1]),
            postcard::to_stdvec(&(7_u32, 4.0_f32, 5.0_f32))
        );
    }
}
