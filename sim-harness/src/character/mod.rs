//! One whole character: what it feels, and the brain that its mood selects.

mod archetype;
mod body;
mod brain;
mod leaf;
mod network;
mod observer;
mod outlook;
mod saved;
mod turn;

use std::time::Duration;

use affect_core::{ActorId, Emotion, Felt, Intensity, Place, Valence};
use appraisal::{Actor, Event, Mind};
use behavior_tree::{Blackboard, Status};
use pathfind::{Cell, Grid, Impressions};
use rand::Rng;

pub use archetype::Archetype;
pub use body::{Body, Call};
pub use brain::Brain;
use brain::BrainState;
pub use leaf::Leaf;
pub use network::{NetworkSettings, Scratch};
pub use observer::Observer;
pub use outlook::Outlook;
pub use saved::{Dropped, SavedCharacter};
use turn::Turn;

/// One character of a game. It owns its state and shares its [`Archetype`], so it fits in an ECS component.
///
/// The game tells it what it [perceives](Self::perceive) and lets it [think](Self::think), as often
/// or as rarely as it likes: feelings depend on the time, never on the number of ticks.
#[derive(Clone, Debug)]
pub struct Character {
    archetype: Archetype,
    mind: Mind,
    impressions: Impressions,
    blackboard: Blackboard,
    /// One for each of the archetype's brains, so that cooldowns outlast a change of mood.
    brains: Vec<BrainState>,
    /// The brain that thought last, and may have actions running.
    active: Option<usize>,
}

impl Character {
    /// A character of this `archetype`, calm and at its resting mood. `actor` joins the profile's groups.
    pub fn new(archetype: &Archetype, actor: Actor) -> Self {
        let mut blackboard = Blackboard::new();
        let brains = archetype
            .deciders()
            .iter()
            .map(|decider| decider.new_state(&mut blackboard))
            .collect();
        Self {
            archetype: archetype.clone(),
            mind: archetype.profile().new_state(actor),
            impressions: Impressions::new(),
            blackboard,
            brains,
            active: None,
        }
    }

    /// Judges an event that the character saw or heard of, and tells `observer` what it felt. `&mut ()` is no observer.
    pub fn perceive(
        &mut self,
        event: &Event,
        now: Duration,
        observer: &mut impl appraisal::Observer,
    ) {
        self.archetype
            .profile()
            .appraise(&mut self.mind, event, now, observer);
    }

    /// Raises an emotion with no event behind it. A negative amount lowers it and leaves the mood alone.
    pub fn feel(&mut self, emotion: Emotion, amount: Valence, now: Duration) {
        let (temperament, feelings) = (
            self.archetype.profile().temperament(),
            self.mind.feelings_mut(),
        );
        match Intensity::new(amount.get()) {
            Ok(intensity) => temperament.feel(feelings, [(emotion, intensity)], now),
            Err(_) => temperament.signal(feelings, emotion, amount, None, now),
        }
    }

    /// Says where the character is, in a game that does not route it on a [`Grid`].
    pub fn move_to(&mut self, place: Place, _now: Duration) {
        self.mind.move_to(place);
    }

    /// Says which cell of `grid` the character is in, and lets what it feels colour that place on its
    /// emotion maps. Call it every tick or step; after a long gap it paints nothing.
    pub fn move_on(&mut self, grid: &Grid, cell: Cell, now: Duration) {
        self.move_to(cell.place(grid.area()), now);
        let felt = self.archetype.profile().read(&self.mind, now);
        self.impressions
            .update(self.archetype.routing(), grid, cell, &felt, now);
    }

    /// Ticks the brain for the present mood, which acts through `body`. If the mood has changed to
    /// one with another brain, the old one's actions are halted first. Without a brain it succeeds at once.
    pub fn think(
        &mut self,
        now: Duration,
        body: &mut impl Body,
        rng: &mut impl Rng,
        scratch: &mut Scratch,
    ) -> Status {
        self.think_observed(now, body, rng, scratch, &mut ())
    }

    /// Like [`think`](Self::think), and tells `observer` why.
    pub fn think_observed(
        &mut self,
        now: Duration,
        body: &mut impl Body,
        rng: &mut impl Rng,
        scratch: &mut Scratch,
        observer: &mut impl Observer,
    ) -> Status {
        let outlook = Outlook::new(&self.archetype, &self.mind, &self.impressions, now);
        let due = self.archetype.decider_for(outlook.felt().mood());
        let mut turn = Turn {
            outlook,
            blackboard: &mut self.blackboard,
            body,
            rng,
            observer,
        };
        if let Some(old) = std::mem::replace(&mut self.active, due).filter(|&old| Some(old) != due)
        {
            self.archetype.deciders()[old].halt(&mut self.brains[old], &mut turn);
        }
        due.map_or(Status::Success, |due| {
            self.archetype.deciders()[due].think(&mut self.brains[due], &mut turn, scratch)
        })
    }

    /// Halts whatever the character is doing, as for a cutscene. It starts afresh when it next thinks.
    pub fn halt(&mut self, now: Duration, body: &mut impl Body, rng: &mut impl Rng) {
        if let Some(active) = self.active.take() {
            let outlook = Outlook::new(&self.archetype, &self.mind, &self.impressions, now);
            let mut turn = Turn {
                outlook,
                blackboard: &mut self.blackboard,
                body,
                rng,
                observer: &mut (),
            };
            self.archetype.deciders()[active].halt(&mut self.brains[active], &mut turn);
        }
    }

    /// Moves a live character to an `edited` archetype, as [`restore`](Self::restore) does for a saved one.
    /// If the running brain changed, its actions are halted through `body`, which is still bound to the old leaves.
    pub fn adopt(
        &mut self,
        edited: &Archetype,
        now: Duration,
        body: &mut impl Body,
        rng: &mut impl Rng,
    ) -> Vec<Dropped> {
        if self.active.is_some_and(|active| {
            !edited
                .deciders()
                .iter()
                .any(|decider| decider.fits(&self.brains[active]))
        }) {
            self.halt(now, body, rng);
        }
        let (adopted, dropped) = Self::restore(edited, self.save());
        *self = adopted;
        dropped
    }

    /// Drops all that the character keeps about `actor`. Call this when an actor leaves the game for good.
    pub fn forget_actor(&mut self, actor: ActorId) {
        self.mind.forget_actor(actor);
        self.blackboard.forget(actor);
    }

    /// Its mood and emotion levels at `now`.
    pub fn felt(&self, now: Duration) -> Felt<'_> {
        self.archetype.profile().read(&self.mind, now)
    }

    /// How it sees things at `now`, as its leaves are told.
    pub fn outlook(&self, now: Duration) -> Outlook<'_> {
        Outlook::new(&self.archetype, &self.mind, &self.impressions, now)
    }

    /// Who it is, as events should name it.
    pub fn actor(&self) -> &Actor {
        self.mind.actor()
    }

    /// What it shares with others of its kind.
    pub fn archetype(&self) -> &Archetype {
        &self.archetype
    }

    /// Its groups, relations and feelings, to change during play.
    pub fn mind_mut(&mut self) -> &mut Mind {
        &mut self.mind
    }

    /// The values that its brains share.
    pub fn blackboard(&self) -> &Blackboard {
        &self.blackboard
    }

    /// The same, to write to.
    pub fn blackboard_mut(&mut self) -> &mut Blackboard {
        &mut self.blackboard
    }
}
