//! What a character knows of itself at one moment.

use std::time::Duration;

use affect_core::{Felt, Valence};
use appraisal::{Actor, CopingMode, Memory, Mind, Performance, Profile, Response, Stimulus};
use pathfind::{Blend, Grid, Impressions, PlaceBlend, Routing, Spot};

/// How one character sees things at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Outlook<'a> {
    profile: &'a Profile,
    routing: &'a Routing,
    mind: &'a Mind,
    impressions: &'a Impressions,
    felt: Felt<'a>,
    now: Duration,
}

impl<'a> Outlook<'a> {
    pub(crate) fn new(
        (profile, routing): (&'a Profile, &'a Routing),
        mind: &'a Mind,
        impressions: &'a Impressions,
        now: Duration,
    ) -> Self {
        Self {
            profile,
            routing,
            mind,
            impressions,
            felt: profile.read(mind, now),
            now,
        }
    }

    /// The game time.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// Who the character is.
    pub fn actor(&self) -> &'a Actor {
        self.mind.actor()
    }

    /// What it values. With its [mind](Self::mind), this finds memories and relations.
    pub fn profile(&self) -> &'a Profile {
        self.profile
    }

    /// What it expects, remembers and thinks of others.
    pub fn mind(&self) -> &'a Mind {
        self.mind
    }

    /// Its mood and emotion levels.
    pub fn felt(&self) -> &Felt<'a> {
        &self.felt
    }

    /// What each cell of `grid` costs to it now, for a [`Search`](pathfind::Search). The game may add
    /// [sightings](Blend::with_sightings) and [shared layers](Blend::with_shared).
    pub fn costs<'b>(&'b self, grid: &'b Grid) -> Blend<'b> {
        let blend = self.routing.blend(grid, &self.felt, self.now);
        blend.with_impressions_and(self.impressions, self.spots())
    }

    /// The same on a level without a grid: what any place costs to it, and which it dreads or loves.
    pub fn place_costs(&self) -> PlaceBlend<'_> {
        let blend = self.routing.place_blend(&self.felt, self.now);
        blend.with_impressions_and(self.impressions, self.spots())
    }

    fn spots(&self) -> impl Iterator<Item = Spot> {
        let spot = |memory: &Memory| {
            let place = memory.event().place()?;
            Spot::new(place, memory.charge(self.now), self.profile.memory_radius()).ok()
        };
        self.profile.memories(self.mind, self.now).filter_map(spot)
    }

    /// How much it likes `other`, less how much it dislikes them.
    pub fn relation(&self, other: &Actor) -> Valence {
        self.profile.relation(self.mind, other, self.now)
    }

    /// The same, but 0 where deeds have moved it too little to notice. Above 0 `other` is a friend, and below 0 a foe.
    pub fn standing(&self, other: &Actor) -> Valence {
        self.profile.standing(self.mind, other, self.now)
    }

    /// Where it is in responding to a stressor.
    pub fn response(&self) -> Response {
        self.profile().response(self.mind(), self.now())
    }

    /// What it is responding to, unless it is calm.
    pub fn stimulus(&self) -> Option<Stimulus> {
        self.profile().stimulus(self.mind(), self.now())
    }

    /// How it copes.
    pub fn coping(&self) -> CopingMode {
        self.profile().coping(self.felt())
    }

    /// The factors that the game should put on the reaction time, error rate and duration of its actions.
    pub fn performance(&self) -> Performance {
        self.profile().performance(self.felt())
    }
}
