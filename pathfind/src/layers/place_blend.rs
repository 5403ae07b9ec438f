//! The costs of one character at one moment, on a level without a grid.

use std::fmt;
use std::time::Duration;

use affect_core::{EmotionView, GameTime, Place};
use smallvec::SmallVec;

use super::felt::{FeltPlace, felt_places};
use super::impressions::Impressions;
use super::marks::{Mark, Marks};
use super::routing::{Routing, Scouting, Weight};
use super::sightings::Sightings;
use super::spot::{Memories, Spot};
use super::stain::Channel;
use super::stains::Staining;
use super::terms::span;
use super::timing::{Forecast, Wait};
use super::watcher::Sight;
use crate::PlaceCosts;

/// What a [`Blend`](crate::Blend) is for cells, for continuous places with heights.
/// Pass it to a [`GraphSearch`](crate::GraphSearch), or ask it on behalf of an engine's own navigation.
#[derive(Clone)]
pub struct PlaceBlend<'a> {
    routing: &'a Routing,
    feelings: &'a dyn EmotionView,
    now: GameTime,
    terms: SmallVec<[Term<'a>; 6]>,
    /// A bound on the multiplier, before the floor.
    least: f32,
    memories: Memories<'a>,
}

#[derive(Clone)]
struct Term<'a> {
    name: &'a str,
    weight: f32,
    source: Source<'a>,
}

/// A layer's values, which lie from −1 to 1.
#[derive(Clone)]
enum Source<'a> {
    /// With the aversion to each map.
    Feelings(Painted<'a>, SmallVec<[(Channel, f32); 4]>),
    Visits(Painted<'a>),
    Memories,
    Probability(&'a Marks, f32),
    Exposure(Views<'a>, f32),
    Watchers(Forecast<'a>, Sight<'a>),
    Shared(&'a dyn Fn(Place) -> f32),
}

#[derive(Clone, Copy)]
struct Painted<'a> {
    marks: &'a Marks,
    staining: &'a Staining,
    /// What a stored value is worth in imprints.
    worth: f32,
}

/// The views from where enemies have been seen.
#[derive(Clone, Copy)]
struct Views<'a> {
    marks: &'a Marks,
    scouting: &'a Scouting,
    sight: Sight<'a>,
    /// The strength that a mark must exceed for its view to count.
    threshold: f32,
}

impl Routing {
    /// As [`blend`](Self::blend), for a level without a grid.
    pub fn place_blend<'a>(
        &'a self,
        feelings: &'a dyn EmotionView,
        now: Duration,
    ) -> PlaceBlend<'a> {
        PlaceBlend {
            routing: self,
            feelings,
            now: now.into(),
            terms: SmallVec::new(),
            least: 1.0,
            memories: Memories::Lent(&[]),
        }
    }
}

impl<'a> PlaceBlend<'a> {
    /// Adds the layers `emotion_maps` and `visited`, as [painted off a grid](Impressions::update_at), and `memories`.
    #[must_use]
    pub fn with_impressions(self, impressions: &'a Impressions) -> Self {
        self.remembering(impressions, Memories::Lent(&impressions.memories))
    }

    /// The same, with these `memories` in place of those that `impressions` hold.
    #[must_use]
    #[doc(hidden)]
    pub fn with_impressions_and(
        self,
        impressions: &'a Impressions,
        memories: impl Iterator<Item = Spot>,
    ) -> Self {
        let heeded = memories
            .take_while(|_| self.routing.heeds_memories())
            .collect();
        self.remembering(impressions, Memories::Given(heeded))
    }

    fn remembering(mut self, impressions: &'a Impressions, memories: Memories<'a>) -> Self {
        let (routing, gridless, now) = (self.routing, impressions.gridless.as_deref(), self.now);
        let painted = |marks: &'a Marks, staining: &'a Staining| Painted {
            marks,
            staining,
            worth: marks.fade.remaining(staining.half_life, now) / staining.imprint,
        };
        if let Some((maps, gridless)) = routing.emotion_maps.as_ref().zip(gridless) {
            let mixed = maps.maps.iter().filter_map(|&map| {
                let channel = impressions
                    .channel(map.0)
                    .filter(|&channel| gridless.feelings.has(channel))?;
                Some((channel, maps.aversion(map, self.feelings)))
            });
            let mixed: SmallVec<_> = mixed.collect();
            let range = span(mixed.iter().map(|&(_, aversion)| aversion));
            self.add(
                "emotion_maps",
                &maps.weight,
                range,
                Source::Feelings(painted(&gridless.feelings, &maps.staining), mixed),
            );
        }
        if let Some((visited, gridless)) = routing.visited.as_ref().zip(gridless) {
            self.add(
                "visited",
                &visited.weight,
                [0.0, 1.0],
                Source::Visits(painted(&gridless.visits, &visited.staining)),
            );
        }
        if let Some(weight) = &routing.memories {
            self.add(
                "memories",
                weight,
                span(memories.spots().iter().map(Spot::aversion)),
                Source::Memories,
            );
        }
        Self { memories, ..self }
    }

    /// Adds the layers `watchers`, and `probability` and `exposure` as [recorded off a grid](Sightings::record_at).
    /// `sees` says whether nothing blocks the view between two places, which are within range of each other.
    #[must_use]
    pub fn with_sightings(
        mut self,
        sightings: &'a Sightings,
        sees: &'a dyn Fn(Place, Place) -> bool,
    ) -> Self {
        let (routing, sight) = (self.routing, Sight::Own(sees));
        if let Some((settings, tracks)) = routing.watchers.as_ref().zip(sightings.tracks()) {
            self.add(
                "watchers",
                &settings.weight,
                [0.0, 1.0],
                Source::Watchers(Forecast::new(tracks, settings, self.now), sight),
            );
        }
        let strongest = |marks: &'a Marks| {
            Some((
                marks,
                marks
                    .all()
                    .iter()
                    .max_by_key(|mark| mark.strength.to_bits())?,
            ))
        };
        let Some((
            marks,
            &Mark {
                place, strength, ..
            },
        )) = sightings.marks().and_then(strongest)
        else {
            return self;
        };
        let scouting = &routing.scouting;
        let freshness = (strength * marks.fade.remaining(scouting.half_life, self.now)).min(1.0);
        if let Some(weight) = &routing.probability {
            self.add(
                "probability",
                weight,
                [0.0, 1.0],
                Source::Probability(marks, freshness),
            );
        }
        if let Some(weight) = &routing.exposure {
            let views = Views {
                marks,
                scouting,
                sight,
                threshold: strength * scouting.threshold,
            };
            self.add(
                "exposure",
                weight,
                [0.0, 1.0],
                Source::Exposure(views, freshness / views.sum(place).max(strength)),
            );
        }
        self
    }

    /// Adds a layer of the game's own, with values from −1 to 1, if the spec names it under `shared`.
    #[must_use]
    pub fn with_shared(mut self, name: &str, layer: &'a dyn Fn(Place) -> f32) -> Self {
        if let Some((name, weight)) = self.routing.shared.iter().find(|(known, _)| known == name) {
            self.add(name.as_str(), weight, [-1.0, 1.0], Source::Shared(layer));
        }
        self
    }

    /// The places that it dreads or loves now, the strongest first.
    pub fn felt_places(&self) -> Vec<FeltPlace> {
        let mut discs = Vec::new();
        let felt = self
            .terms
            .iter()
            .filter(|term| matches!(term.source, Source::Feelings(..) | Source::Memories));
        for term in felt.clone() {
            match &term.source {
                Source::Feelings(
                    Painted {
                        marks, staining, ..
                    },
                    _,
                ) => discs.extend(
                    marks
                        .all()
                        .iter()
                        .map(|mark| (mark.place, staining.brush.radius())),
                ),
                _ => discs.extend(self.memories.spots().iter().map(Spot::disc)),
            }
        }
        let added = |place| felt.clone().map(|term| self.share(term, place)).sum();
        felt_places(discs.into_iter(), added, self.routing.floor)
    }

    /// As [`Blend::wait`](crate::Blend::wait), for a walk straight from each of `places` to the next.
    pub fn wait(&self, places: impl IntoIterator<Item = Place>, speed: f32) -> Option<Wait> {
        let (forecast, sight) = self.terms.iter().find_map(|term| match term.source {
            Source::Watchers(forecast, sight) => Some((forecast, sight)),
            _ => None,
        })?;
        forecast.wait(places.into_iter(), speed, sight)
    }

    fn add(&mut self, name: &'a str, weight: &Weight, [low, high]: [f32; 2], source: Source<'a>) {
        let weight = weight.given(self.feelings);
        self.least += (low.max(-1.0) * weight).min(high.min(1.0) * weight);
        self.terms.push(Term {
            name,
            weight,
            source,
        });
    }

    fn share(&self, term: &Term<'_>, place: Place) -> f32 {
        let value = match &term.source {
            Source::Feelings(painted, mixed) => {
                let map = |channel| {
                    painted.sum(place, channel)
                        / (painted.marks.peak(place.area(), channel) * painted.worth).max(1.0)
                };
                mixed
                    .iter()
                    .map(|&(channel, aversion)| map(channel).min(1.0) * aversion)
                    .sum()
            }
            Source::Visits(painted) => painted.sum(place, 0),
            Source::Memories => self
                .memories
                .spots()
                .iter()
                .map(|spot| spot.aversion_at(place))
                .sum(),
            Source::Probability(marks, freshness) => {
                let sum = marks.sum(&self.routing.scouting.brush, place, 0);
                freshness * sum / marks.peak(place.area(), 0).max(sum)
            }
            Source::Exposure(views, scale) => views.sum(place) * scale,
            Source::Watchers(forecast, sight) => forecast
                .watchers(*sight)
                .any(|watcher| watcher.sees(place, *sight))
                .into(),
            Source::Shared(layer) => layer(place),
        };
        affect_core::Valence::clamped(value).get() * term.weight
    }
}

impl Painted<'_> {
    fn sum(self, place: Place, channel: Channel) -> f32 {
        self.marks.sum(&self.staining.brush, place, channel) * self.worth
    }
}

impl Views<'_> {
    fn sum(self, place: Place) -> f32 {
        let Scouting { range, falloff, .. } = *self.scouting;
        let near = self
            .marks
            .around(place, range)
            .map(|at| &self.marks.all()[at]);
        let view = |mark: &Mark| {
            let distance = mark
                .place
                .distance(place)
                .filter(|&distance| distance <= range)?;
            let is_seen = mark.strength > self.threshold && self.sight.is_clear(mark.place, place);
            is_seen.then(|| mark.strength * (1.0 - falloff * distance / (range + 1.0)))
        };
        near.filter_map(view).sum()
    }
}

impl PlaceCosts for PlaceBlend<'_> {
    fn multiplier_at(&self, place: Place) -> f32 {
        let added: f32 = self.terms.iter().map(|term| self.share(term, place)).sum();
        (1.0 + added).max(self.routing.floor)
    }

    fn least_multiplier(&self) -> f32 {
        self.least.max(self.routing.floor)
    }

    fn spacing(&self) -> f32 {
        if self.terms.is_empty() {
            f32::INFINITY
        } else {
            1.0
        }
    }

    fn allowed_excess(&self) -> f32 {
        self.routing.excess
    }

    fn shares_at(&self, place: Place, visit: &mut dyn FnMut(&str, f32)) {
        self.terms
            .iter()
            .for_each(|term| visit(term.name, self.share(term, place)));
    }
}

impl fmt::Debug for PlaceBlend<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(self.terms.iter().map(|term| (term.name, term.weight)))
            .finish()
    }
}
