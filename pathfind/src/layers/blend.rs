//! The costs of one character at one moment.

use std::fmt;
use std::time::Duration;

use affect_core::{Emotion, EmotionView, GameTime, Table};
use smallvec::SmallVec;

use super::felt::{FeltPlace, felt_places};
use super::impressions::Impressions;
use super::routing::{Routing, Weight};
use super::shared::Layer;
use super::sightings::Sightings;
use super::spot::{Memories, Spot};
use super::terms::{Source, Term};
use super::tiles::Block;
use super::timing::{Forecast, Wait};
use super::watcher::Sight;
use crate::{Cell, Costs, Grid, Patch};

/// A [`Routing`] applied to what a character knows and feels now. Pass it to a search as its [`Costs`].
///
/// It only borrows the layers, and mixes them where the search goes, so make one for each search.
#[derive(Clone)]
pub struct Blend<'a> {
    routing: &'a Routing,
    pub(crate) grid: &'a Grid,
    feelings: &'a dyn EmotionView,
    now: GameTime,
    pub(super) terms: SmallVec<[Term<'a>; 8]>,
    /// Bounds on the multiplier, before the floor.
    range: [f32; 2],
    memories: Memories<'a>,
}

/// How to take a step of a covert route.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gait {
    /// The speed, as a multiple of that in hiding.
    pub speed: f32,
    /// Whether to keep low.
    pub crouch: bool,
}

impl Routing {
    /// Starts a blend for a character who feels so. Add its layers with the `with_` methods;
    /// one that is not given, or that the spec does not mention, plays no part.
    pub fn blend<'a>(
        &'a self,
        grid: &'a Grid,
        feelings: &'a dyn EmotionView,
        now: Duration,
    ) -> Blend<'a> {
        Blend {
            routing: self,
            grid,
            feelings,
            now: now.into(),
            terms: SmallVec::new(),
            range: [1.0; 2],
            memories: Memories::Lent(&[]),
        }
    }
}

impl<'a> Blend<'a> {
    /// Adds the layers `emotion_maps`, `visited` and `memories`.
    #[must_use]
    pub fn with_impressions(mut self, impressions: &'a Impressions) -> Self {
        self.memories = Memories::Lent(&impressions.memories);
        self.add_impressions(impressions);
        self
    }

    /// The same, with these `memories` in place of those that `impressions` hold.
    #[must_use]
    #[doc(hidden)]
    pub fn with_impressions_and(
        mut self,
        impressions: &'a Impressions,
        memories: impl Iterator<Item = Spot>,
    ) -> Self {
        if self.routing.memories.is_some() {
            self.memories = Memories::Given(memories.collect());
        }
        self.add_impressions(impressions);
        self
    }

    fn add_impressions(&mut self, impressions: &'a Impressions) {
        if let Some(maps) = &self.routing.emotion_maps {
            self.add(
                "emotion_maps",
                &maps.weight,
                Source::feelings(maps, impressions, self.grid, self.feelings, self.now),
            );
        }
        if let Some(visited) = &self.routing.visited {
            self.add(
                "visited",
                &visited.weight,
                Source::visits(visited, impressions, self.now),
            );
        }
        if let Some(weight) = &self.routing.memories {
            self.add("memories", weight, Source::Memories);
        }
    }

    /// Adds the layers `watchers`, `probability` and `exposure`, if anything was ever noted for them.
    #[must_use]
    pub fn with_sightings(mut self, sightings: &'a Sightings) -> Self {
        if let Some((settings, tracks)) = self.routing.watchers.as_ref().zip(sightings.tracks()) {
            self.add(
                "watchers",
                &settings.weight,
                Source::Watchers(Forecast::new(tracks, settings, self.now)),
            );
        }
        let Some(knowledge) = sightings.of(self.grid.area()) else {
            return self;
        };
        let freshness = knowledge.freshness(&self.routing.scouting, self.now);
        if let Some(weight) = &self.routing.probability {
            let scale = freshness / knowledge.peak_likelihood.max(1) as f32;
            self.add(
                "probability",
                weight,
                Source::Probability { knowledge, scale },
            );
        }
        if let Some(weight) = &self.routing.exposure {
            let scale = freshness / knowledge.peak_exposure.max(1) as f32;
            self.add("exposure", weight, Source::Exposure { knowledge, scale });
        }
        self
    }

    /// Adds those of the level's layers that the spec names under `shared`.
    #[must_use]
    pub fn with_shared(mut self, layers: &'a Table<Layer>) -> Self {
        for (name, weight) in &self.routing.shared {
            if let Some(layer) = layers.get(name) {
                self.add(name.as_str(), weight, Source::Shared(layer));
            }
        }
        self
    }

    /// Each layer's name with what it adds to the multiplier of `cell`, which is 1 plus their sum or else the floor.
    pub fn shares(&self, cell: Cell) -> impl Iterator<Item = (&'a str, f32)> {
        self.terms
            .iter()
            .map(move |term| (term.name, self.value(&term.source, cell) * term.weight))
    }

    /// The map of one emotion at `cell`, from 0 to 1, before it is weighted and mixed.
    pub fn emotion_map(&self, emotion: Emotion, cell: Cell) -> f32 {
        let terms = self.terms.iter().filter(|_| self.grid.contains(cell));
        terms
            .filter_map(|term| term.source.emotion_map(self.grid, emotion, cell))
            .next()
            .unwrap_or(0.0)
    }

    /// How visible `cell` is, from 0 to 1: by `watchers`, and by `exposure` or without that by general visibility.
    pub fn visibility(&self, cell: Cell) -> f32 {
        let counts = |source: &&Source<'_>| match source {
            Source::Exposure { .. } | Source::Watchers(_) => true,
            Source::Shared(layer) => layer.is_visibility && self.routing.exposure.is_none(),
            _ => false,
        };
        let sources = self.terms.iter().map(|term| &term.source).filter(counts);
        sources
            .map(|source| self.value(source, cell))
            .fold(0.0, f32::max)
            .min(1.0)
    }

    /// How to cross `cell`: the more [visible](Self::visibility) it is, the faster and lower.
    pub fn gait(&self, cell: Cell) -> Gait {
        let (visibility, gait) = (self.visibility(cell), &self.routing.gait);
        Gait {
            speed: 1.0 + (gait.hurry - 1.0) * visibility,
            crouch: visibility > gait.crouch_above,
        }
    }

    /// Whether to stand before walking through `cells` at `speed` cells a second, since a watcher would see less of it later.
    /// The first cell is its own. Ask again at each step.
    pub fn wait(&self, cells: impl IntoIterator<Item = Cell>, speed: f32) -> Option<Wait> {
        let forecast = self.terms.iter().find_map(|term| match term.source {
            Source::Watchers(forecast) => Some(forecast),
            _ => None,
        })?;
        forecast.wait(
            cells.into_iter().map(|cell| cell.place(self.grid.area())),
            speed,
            Sight::Grid(self.grid),
        )
    }

    /// The places in the grid's area that it dreads or loves now, the strongest first.
    pub fn felt_places(&self) -> Vec<FeltPlace> {
        let (area, mut discs) = (self.grid.area(), Vec::new());
        let felt = self
            .terms
            .iter()
            .filter(|term| matches!(term.source, Source::Feelings(..) | Source::Memories));
        for term in felt.clone() {
            match (&term.source, &self.routing.emotion_maps) {
                (Source::Feelings(stains, _), Some(maps)) => discs.extend(
                    stains
                        .summits(area)
                        .map(|cell| (cell.place(area), maps.staining.brush.radius())),
                ),
                _ => discs.extend(
                    self.memories
                        .spots()
                        .iter()
                        .filter(|spot| spot.area() == area)
                        .map(Spot::disc),
                ),
            }
        }
        let added = |place| {
            felt.clone()
                .map(|term| self.value(&term.source, Cell::at(place)) * term.weight)
                .sum()
        };
        felt_places(discs.into_iter(), added, self.routing.floor)
    }

    fn add(&mut self, name: &'a str, weight: &Weight, source: Source<'a>) {
        let weight = weight.given(self.feelings);
        let [a, b] = source
            .range(self.grid, self.memories.spots())
            .map(|end| end * weight);
        self.range = [self.range[0] + a.min(b), self.range[1] + a.max(b)];
        self.terms.push(Term {
            name,
            weight,
            source,
        });
    }

    fn value(&self, source: &Source<'_>, cell: Cell) -> f32 {
        if self.grid.contains(cell) {
            source.value(self.grid, self.memories.spots(), cell)
        } else {
            0.0
        }
    }

    /// The multipliers from `corner` on, before the floor.
    #[inline]
    pub(super) fn unfloored<const N: usize>(&self, corner: Cell) -> Block<f32, N> {
        let mut sums = [[1.0; N]; N];
        if self.grid.contains(corner) {
            self.terms.iter().for_each(|term| {
                term.source.add_to(
                    &mut sums,
                    corner,
                    self.grid,
                    self.memories.spots(),
                    term.weight,
                )
            });
        }
        sums
    }
}

impl Costs for Blend<'_> {
    fn multiplier(&self, cell: Cell) -> f32 {
        self.unfloored::<1>(cell)[0][0].max(self.routing.floor)
    }

    fn least(&self) -> f32 {
        self.range[0].max(self.routing.floor)
    }

    fn is_uniform(&self) -> bool {
        self.range[1] <= self.least()
    }

    fn excess(&self) -> f32 {
        self.routing.excess
    }

    fn fill(&self, patch: &mut Patch) {
        patch.values = self.unfloored(patch.corner);
        for value in patch.values.as_flattened_mut() {
            *value = value.max(self.routing.floor);
        }
    }
}

impl fmt::Debug for Blend<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(self.terms.iter().map(|term| (term.name, term.weight)))
            .finish()
    }
}
