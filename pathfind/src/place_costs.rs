//! Where the cost of a place comes from, on a level that is not one grid.

use affect_core::{Name, Place};

use crate::costs::confine;
use crate::grid::MULTIPLIERS;
use crate::{Blend, Cell, Costs, Explanation, Terrain};

/// A multiplier for each place. A straight walk costs its length times the mean of those along it.
///
/// A [`PlaceBlend`](crate::PlaceBlend) is one. So is [`Terrain`], which is 1 everywhere, and a slice with a [`Blend`] for each area.
pub trait PlaceCosts {
    /// One below the [least](Self::least_multiplier), or NaN, counts as that; one above 10⁹ as 10⁹.
    fn multiplier_at(&self, place: Place) -> f32;

    /// A number that no multiplier is below, from 10⁻⁶ up. The closer it is, the less a search explores.
    fn least_multiplier(&self) -> f32;

    /// How far apart the samples along a walk may lie; by default 1. No walk gets more than 65. If infinite, only its ends count.
    fn spacing(&self) -> f32 {
        1.0
    }

    /// The excess cost allowed to queries that [state none](crate::Query::with_excess).
    fn allowed_excess(&self) -> f32 {
        0.0
    }

    /// Tells `visit` each layer's name and what it adds to the multiplier at `place`.
    fn shares_at(&self, place: Place, visit: &mut dyn FnMut(&str, f32)) {
        visit("costs", self.multiplier_at(place) - 1.0);
    }

    /// Takes apart the cost of walking straight from each of `places` to the next. A step to another area costs nothing.
    fn explain_walk(&self, places: &[Place]) -> Explanation {
        let leg = |pair: &[Place]| (pair[0], pair[1], pair[0].distance(pair[1]).unwrap_or(0.0));
        explain(self, places.windows(2).map(leg))
    }
}

pub(crate) fn least_of(costs: &(impl PlaceCosts + ?Sized)) -> f32 {
    confine(costs.least_multiplier(), *MULTIPLIERS.start())
}

/// The places at which a walk is sampled between its ends. There are none in a portal, which is shorter than the straight line.
#[inline]
pub(crate) fn between(
    from: Place,
    to: Place,
    length: f32,
    spacing: f32,
) -> impl ExactSizeIterator<Item = Place> {
    let straight = from
        .distance(to)
        .filter(|straight| length >= 0.99 * straight)
        .unwrap_or(0.0);
    let parts = ((straight / spacing + 0.999) as u32).clamp(1, 64);
    (1..parts).map(move |part| from.towards(to, straight * part as f32 / parts as f32))
}

/// Each leg is its ends and its length.
pub(crate) fn explain(
    costs: &(impl PlaceCosts + ?Sized),
    legs: impl Iterator<Item = (Place, Place, f32)>,
) -> Explanation {
    let (mut parts, least) = (Explanation::default(), least_of(costs));
    for (from, to, length) in legs {
        let inner = between(from, to, length, costs.spacing());
        let part = f64::from(length) / (inner.len() + 1) as f64;
        parts.length += f64::from(length);
        for (place, weight) in inner
            .map(|place| (place, part))
            .chain([(from, part / 2.0), (to, part / 2.0)])
        {
            let mut unfloored = 1.0;
            costs.shares_at(place, &mut |name, share| {
                let known = parts
                    .layers
                    .iter()
                    .position(|(known, _)| known.as_str() == name);
                let at = known.unwrap_or_else(|| {
                    parts.layers.push((Name::new(name), 0.0));
                    parts.layers.len() - 1
                });
                parts.layers[at].1 += weight * f64::from(share);
                unfloored += share;
            });
            parts.floor +=
                weight * f64::from(confine(costs.multiplier_at(place), least) - unfloored);
        }
    }
    parts
}

impl PlaceCosts for Terrain {
    #[inline]
    fn multiplier_at(&self, _: Place) -> f32 {
        1.0
    }

    #[inline]
    fn least_multiplier(&self) -> f32 {
        1.0
    }

    #[inline]
    fn spacing(&self) -> f32 {
        f32::INFINITY
    }

    fn shares_at(&self, _: Place, _: &mut dyn FnMut(&str, f32)) {}
}

/// Each blend speaks for the area of its grid.
impl PlaceCosts for [Blend<'_>] {
    fn multiplier_at(&self, place: Place) -> f32 {
        let blend = self.iter().find(|blend| blend.grid.area() == place.area());
        blend.map_or(1.0, |blend| blend.multiplier(Cell::at(place)))
    }

    fn least_multiplier(&self) -> f32 {
        self.iter().map(Blend::least).fold(1.0, f32::min)
    }

    fn spacing(&self) -> f32 {
        f32::INFINITY
    }

    fn allowed_excess(&self) -> f32 {
        self.first().map_or(0.0, Blend::excess)
    }

    fn shares_at(&self, place: Place, visit: &mut dyn FnMut(&str, f32)) {
        let blend = self.iter().find(|blend| blend.grid.area() == place.area());
        blend
            .into_iter()
            .flat_map(|blend| blend.shares(Cell::at(place)))
            .for_each(|(name, share)| visit(name, share));
    }
}
