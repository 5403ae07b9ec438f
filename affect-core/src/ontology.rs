//! The tree of moods, from specific tags through the octants and the axes up to `any`.

use crate::{Name, Pad, Table};

/// One of the eight corners of the mood space, by the signs of pleasure, arousal and dominance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Octant {
    /// +P +A +D
    Exuberant,
    /// +P +A −D
    Dependent,
    /// +P −A +D
    Relaxed,
    /// +P −A −D
    Docile,
    /// −P +A +D
    Hostile,
    /// −P +A −D
    Anxious,
    /// −P −A +D
    Disdainful,
    /// −P −A −D
    Bored,
}

const ROOT: &str = "any";

/// The name of each axis's positive and negative half.
const HALVES: [[&str; 2]; 3] = [
    ["pleasant", "unpleasant"],
    ["aroused", "unaroused"],
    ["dominant", "submissive"],
];

/// The specific moods that Peña's appendix B.2 places.
const PLACED: [(&str, Octant); 2] = [("afraid", Octant::Anxious), ("angry", Octant::Hostile)];

impl Octant {
    /// In the order of their signs read as a binary number, with minus as 1.
    pub(crate) const ALL: [Self; 8] = [
        Self::Exuberant,
        Self::Dependent,
        Self::Relaxed,
        Self::Docile,
        Self::Hostile,
        Self::Anxious,
        Self::Disdainful,
        Self::Bored,
    ];

    /// The octant that `point` lies in. Zero counts as positive.
    pub fn of(point: Pad) -> Self {
        let coordinates: [f32; 3] = point.into();
        Self::ALL[coordinates.iter().fold(0, |bits, &coordinate| {
            bits * 2 + usize::from(coordinate < 0.0)
        })]
    }

    /// Its name as a mood tag.
    pub fn name(self) -> &'static str {
        [
            "exuberant",
            "dependent",
            "relaxed",
            "docile",
            "hostile",
            "anxious",
            "disdainful",
            "bored",
        ][self as usize]
    }

    pub(crate) fn centre(self) -> Pad {
        Pad::clamped(self.halves().map(|half| [0.5, -0.5][half]))
    }

    fn halves(self) -> [usize; 3] {
        [2, 1, 0].map(|bit| (self as usize >> bit) & 1)
    }
}

/// The tags that every mood map may fall back to.
pub(crate) fn general_tags<'a>() -> impl Iterator<Item = &'a str> {
    let placed = PLACED.into_iter().map(|(name, _)| name);
    let tags = placed
        .chain(Octant::ALL.map(Octant::name))
        .chain(HALVES.into_iter().flatten())
        .chain([ROOT]);
    tags.map(|tag| -> &'a str { tag })
}

/// `mood` and ever more general tags for it, or `None` if its parents run in a circle.
///
/// A mood with no parent that the ontology does not place belongs to the octant of its `point_of`.
pub(crate) fn lineage(
    mood: &Name,
    parents: &Table<Name>,
    point_of: impl Fn(&Name) -> Option<Pad>,
) -> Option<Vec<Name>> {
    let mut line = vec![mood.clone()];
    let mut top = mood;
    while let Some(parent) = parents.get(top) {
        if line.contains(parent) {
            return None;
        }
        line.push(parent.clone());
        top = parent;
    }
    let named = Octant::ALL
        .into_iter()
        .map(|octant| (octant.name(), octant))
        .chain(PLACED);
    let octant = named
        .into_iter()
        .find(|(name, _)| top == *name)
        .map(|(_, octant)| octant);
    let octant = octant.or_else(|| point_of(top).map(Octant::of));
    let above = octant.into_iter().flat_map(|octant| {
        let halves = HALVES
            .into_iter()
            .zip(octant.halves())
            .map(|(axis, half)| axis[half]);
        [octant.name()].into_iter().chain(halves)
    });
    for general in above.chain([ROOT]).map(Name::new) {
        if !line.contains(&general) {
            line.push(general);
        }
    }
    Some(line)
}
