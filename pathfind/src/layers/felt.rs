//! The places that a character dreads or loves.

use affect_core::Place;

/// A place that a character dreads or loves, such as an engine's navigation can take as a cost volume.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FeltPlace {
    /// Where the feeling is strongest.
    pub place: Place,
    /// How far it reaches, on that floor.
    pub radius: f32,
    /// The multiplier there by emotion maps and memories alone. Above 1 it is dreaded, and below 1 loved.
    pub multiplier: f32,
}

/// The strongest of the `discs` first, without those that lie within a stronger one of their kind.
/// `added` gives what feelings add to the multiplier.
pub(super) fn felt_places(
    discs: impl Iterator<Item = (Place, f32)>,
    added: impl Fn(Place) -> f32,
    floor: f32,
) -> Vec<FeltPlace> {
    const FAINTEST: f32 = 0.05;
    let mut felt: Vec<_> = discs
        .map(|(place, radius)| (added(place), place, radius))
        .collect();
    felt.retain(|(added, ..)| added.abs() >= FAINTEST);
    felt.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
    let mut places: Vec<FeltPlace> = Vec::new();
    for (added, place, radius) in felt {
        let holds = |stronger: &FeltPlace| {
            let distance = stronger.place.distance_on_floor(place);
            (stronger.multiplier > 1.0) == (added > 0.0)
                && distance.is_some_and(|distance| distance <= stronger.radius)
        };
        if !places.iter().any(holds) {
            places.push(FeltPlace {
                place,
                radius,
                multiplier: (1.0 + added).max(floor),
            });
        }
    }
    places
}
