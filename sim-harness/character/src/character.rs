//! One whole character: what it feels, and the brain that its mood selects.

use std::time::Duration;

use affect_core::{ActorId, Emotion, Felt, Intensity, Place, Strain, Tag, Valence};
use appraisal::{Actor, Event, Expectation, Mind, Profile};
use behavior_tree::{Blackboard, Status};
use pathfind::{Cell, Grid, Impressions};
use rand::{Rng, RngExt};

use crate::archetype::Archetype;
use crate::body::Body;
use crate::brains::{BrainState, Scratch};
use crate::context::{Context, ProspectUpdate};
use crate::leaf::Leaf;
use crate::observer::Observer;
use crate::outlook::Outlook;
use crate::running::Running;

/// One character of a game. It owns its state and shares its [`Archetype`], so it fits in an ECS component.
///
/// The game tells it what it [perceives](Self::perceive) and lets it [think](Self::think), as often
/// or as rarely as it likes: feelings depend on the time, never on the number of ticks.
#[derive(Clone, Debug)]
pub struct Character {
    pub(crate) archetype: Archetype,
    pub(crate) mind: Mind,
    pub(crate) impressions: Impressions,
    pub(crate) blackboard: Blackboard,
    /// One for each of the archetype's brains, so that cooldowns outlast a change of mood.
    pub(crate) brains: Vec<BrainState>,
    /// The brain that thought last, and may have actions running.
    pub(crate) active: Option<usize>,
    pub(crate) running: Running,
}

impl Character {
    /// A character of this `archetype`, calm and at its resting mood. `actor` joins the profile's groups.
    pub fn new(archetype: &Archetype, actor: Actor) -> Self {
        let mut blackboard = Blackboard::new();
        let brains = archetype
            .deciders()
            .iter()
            .map(|decider| decider.brain.new_state(&mut blackboard))
            .collect();
        Self {
            archetype: archetype.clone(),
            mind: archetype.profile().new_state(actor),
            impressions: Impressions::new(),
            blackboard,
            brains,
            active: None,
            running: Running::default(),
        }
    }

    /// Gives it a personality of its own, from the ranges in its profile's `personalities`. Without any, nothing is drawn.
    pub fn draw_personality(&mut self, rng: &mut impl Rng) {
        self.archetype
            .profile()
            .draw_personality(&mut self.mind, || rng.random());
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

    /// Says where the character is, and leaves its emotion maps alone.
    /// The place may bring back memories, and expectations may have timed out, which `observer` is told of.
    pub fn move_to(
        &mut self,
        place: Place,
        now: Duration,
        observer: &mut impl appraisal::Observer,
    ) {
        self.archetype
            .profile()
            .move_to(&mut self.mind, place, now, observer);
    }

    /// Like [`move_to`](Self::move_to), for a cell of `grid`. What the character feels colours that place on its
    /// emotion maps. Call it every tick or step; after a long gap it paints nothing.
    pub fn move_on(
        &mut self,
        grid: &Grid,
        cell: Cell,
        now: Duration,
        observer: &mut impl appraisal::Observer,
    ) {
        self.move_to(cell.place(grid.area()), now, observer);
        self.paint(grid, cell, now);
    }

    /// Like [`move_on`](Self::move_on), on a level without a grid. [`Outlook::place_costs`] reads what it paints.
    pub fn move_through(
        &mut self,
        place: Place,
        now: Duration,
        observer: &mut impl appraisal::Observer,
    ) {
        self.move_to(place, now, observer);
        self.paint_at(place, now);
    }

    #[doc(hidden)]
    pub fn paint_at(&mut self, place: Place, now: Duration) {
        let felt = self.archetype.profile().read(&self.mind, now);
        self.impressions
            .update_at(self.archetype.routing(), place, &felt, now);
    }

    /// What [`move_on`](Self::move_on) adds to [`move_to`](Self::move_to). It gives the position of its mood, which it has had to work out.
    #[doc(hidden)]
    pub fn paint(&mut self, grid: &Grid, cell: Cell, now: Duration) -> usize {
        let felt = self.archetype.profile().read(&self.mind, now);
        self.impressions
            .update(self.archetype.routing(), grid, cell, &felt, now);
        felt.mood().index()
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
        self.archetype
            .profile()
            .update(&mut self.mind, now, observer);
        let outlook = self.archetype.outlook(&self.mind, &self.impressions, now);
        let due = self.archetype.decider_for(outlook.felt().mood());
        observer.thinking(&outlook);
        let mut prospects = std::mem::take(&mut scratch.prospects);
        let mut context = Context {
            outlook,
            leaves: &[],
            blackboard: &mut self.blackboard,
            body: &mut self.running.through(body),
            rng,
            observer,
            prospects: &mut prospects,
        };
        if let Some(old) = std::mem::replace(&mut self.active, due).filter(|&old| Some(old) != due)
        {
            let (brain, leaves) = self.archetype.brain(old);
            context.leaves = leaves;
            brain.halt(&mut self.brains[old], &mut context);
            context.body.clear();
        }
        let status = due.map_or(Status::Success, |due| {
            let (brain, leaves) = self.archetype.brain(due);
            context.leaves = leaves;
            brain.think(&mut self.brains[due], &mut context, scratch)
        });
        self.update_prospects(&mut prospects, now, observer);
        scratch.prospects = prospects;
        status
    }

    /// Halts whatever the character is doing, as for a cutscene. It starts afresh when it next thinks.
    pub fn halt(&mut self, now: Duration, body: &mut impl Body, rng: &mut impl Rng) {
        if let Some(active) = self.active.take() {
            let ((brain, leaves), mut prospects) = (self.archetype.brain(active), Vec::new());
            let outlook = self.archetype.outlook(&self.mind, &self.impressions, now);
            let mut context = Context {
                outlook,
                leaves,
                blackboard: &mut self.blackboard,
                body: &mut self.running.through(body),
                rng,
                observer: &mut (),
                prospects: &mut prospects,
            };
            brain.halt(&mut self.brains[active], &mut context);
            context.body.clear();
            self.update_prospects(&mut prospects, now, &mut ());
        }
    }

    /// Ends the wait of each cooldown with this `name` in its trees, and says whether there is one.
    pub fn reset_cooldown(&mut self, name: impl Into<Tag>) -> bool {
        let (name, brains) = (
            name.into(),
            self.archetype.deciders().iter().zip(&mut self.brains),
        );
        brains.fold(false, |any, (decider, state)| {
            any | decider.brain.reset_cooldown(state, name)
        })
    }

    /// When the first timer of its brain ends after `now`, or the first of its expectations times out.
    #[doc(hidden)]
    pub fn next_timer(&self, now: Duration) -> Option<Duration> {
        let of_brain = |active| {
            self.archetype
                .brain(active)
                .0
                .next_timer(&self.brains[active], now)
        };
        self.active
            .and_then(of_brain)
            .into_iter()
            .chain(self.next_deadline())
            .min()
    }

    /// When the first of its expectations times out.
    #[doc(hidden)]
    pub fn next_deadline(&self) -> Option<Duration> {
        self.mind
            .expectations()
            .iter()
            .map(Expectation::deadline)
            .min()
    }

    /// What it is doing: the actions that were left running when it last thought, in the order in which they began.
    pub fn doing(&self) -> impl Iterator<Item = &Leaf> {
        self.running
            .leaves()
            .map(|leaf| &self.archetype.leaves()[leaf])
    }

    /// Where the leaves of the brain that thought last begin among the archetype's. An edit to another brain moves them.
    #[doc(hidden)]
    pub fn first_active_leaf(&self) -> Option<usize> {
        Some(self.archetype.deciders()[self.active?].leaves.start)
    }

    /// Changes what strains it from `now` on: its deadline, the loads on its reservoirs, and its rest.
    /// Stressors come with the events that it [perceives](Self::perceive).
    pub fn strain(&mut self, now: Duration) -> Strain<'_> {
        self.archetype.profile().strain(&mut self.mind, now)
    }

    /// Says whether it has no way out, which turns its flight into a fight.
    pub fn set_cornered(&mut self, is_cornered: bool) {
        self.archetype
            .profile()
            .set_cornered(&mut self.mind, is_cornered);
    }

    /// Drops all that the character keeps about `actor`. Call this when an actor leaves the game for good.
    pub fn forget_actor(&mut self, actor: ActorId) {
        self.mind.forget_actor(actor);
        self.blackboard.forget_actor(actor);
    }

    /// Its mood and emotion levels at `now`. What has fallen due since it last perceived, moved or
    /// thought is not counted until it does.
    pub fn felt(&self, now: Duration) -> Felt<'_> {
        self.archetype.profile().read(&self.mind, now)
    }

    /// How it sees things at `now`, as its leaves are told.
    pub fn outlook(&self, now: Duration) -> Outlook<'_> {
        self.archetype.outlook(&self.mind, &self.impressions, now)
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

    /// Its profile and its mind together, for gossip, blame, implanted memories and all else that [`Profile`] does.
    pub fn inner_life(&mut self) -> (&Profile, &mut Mind) {
        (self.archetype.profile(), &mut self.mind)
    }

    /// The values that its brains share.
    pub fn blackboard(&self) -> &Blackboard {
        &self.blackboard
    }

    /// The same, to write to.
    pub fn blackboard_mut(&mut self) -> &mut Blackboard {
        &mut self.blackboard
    }

    fn update_prospects(
        &mut self,
        prospects: &mut Vec<ProspectUpdate>,
        now: Duration,
        observer: &mut impl appraisal::Observer,
    ) {
        let me = self.actor().id();
        let (profile, mind) = self.inner_life();
        for update in prospects.drain(..) {
            match update {
                ProspectUpdate::Made(prospect) => profile.expect(mind, &prospect, now, observer),
                ProspectUpdate::Ended(state, settlement) => {
                    profile.settle(mind, state, me, settlement, now, observer);
                }
            }
        }
    }
}
