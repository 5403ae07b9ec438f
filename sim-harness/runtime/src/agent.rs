//! What only a character itself knows: its mind, and what it is in the middle of.

use std::time::Duration;

use affect_character::{Archetype, Character, Dropped, Outlook, SavedCharacter};
use affect_core::{ActorId, Place};
use appraisal::{CopingMode, Response, Stimulus};
use pathfind::Cell;
use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use crate::clock::Clock;
use crate::command::{self, Command, Issued};
use crate::path::{PathFollower, SavedPathFollower};
use crate::perception::Perception;
use crate::roster::Roster;
use crate::schedule::Turns;
use crate::stored::Stored;
use crate::walk::on_cell;
use crate::way::Way;

#[derive(Debug)]
pub struct Agent {
    pub character: Character,
    /// Its own, so that one character's luck does not shift with what another does.
    pub rng: Xoshiro256PlusPlus,
    pub state: AgentState,
}

/// The part that a body uses while the character thinks.
#[derive(Debug, Default)]
pub struct AgentState {
    pub path: PathFollower,
    pub(crate) way: Option<Box<Way>>,
    pub perception: Perception,
    pub commands: Vec<Issued>,
    pub(crate) stress: StressState,
    pub(crate) cued: Cued,
    /// Only under a focus or a budget.
    pub(crate) turns: Option<Turns>,
}

impl AgentState {
    /// Goes so much further along its route, unless it `must_stop`, and says where that is.
    pub(crate) fn walk_on(
        &mut self,
        roster: &Roster,
        from: Place,
        length: f32,
        must_stop: impl Fn(Place) -> bool,
    ) -> Place {
        if length <= 0.0 {
            return from;
        }
        self.perception.travelled += length;
        if let Some(way) = &mut self.way {
            let to = way.advance(from, length, must_stop).0;
            self.path.cell = Cell::at(to);
            return to;
        }
        if let Some(grid) = roster.grid() {
            // If the way is shut, its turn finds that out.
            let _ = self
                .path
                .walk(grid, length, |cell| must_stop(on_cell(from, cell)));
        }
        on_cell(from, self.path.cell)
    }
}

/// What was last seen of one character's stress.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct StressState {
    pub(crate) mode: Option<CopingMode>,
    pub(crate) response: Response,
    pub(crate) stimulus: Option<Stimulus>,
}

/// What the game was last told. It bears on nothing else, and is not saved.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cued {
    pub(crate) mood: usize,
    /// A bit for each watched level that it had reached.
    pub(crate) levels: u64,
}

impl StressState {
    pub(crate) fn of(outlook: &Outlook<'_>) -> Self {
        Self {
            mode: Some(outlook.coping()),
            response: outlook.response(),
            stimulus: outlook.stimulus(),
        }
    }
}

#[inline]
pub(crate) fn has_stress(character: &Character) -> bool {
    character
        .archetype()
        .profile()
        .temperament()
        .stress()
        .is_some()
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedAgent {
    pub character: SavedCharacter,
    #[serde(with = "crate::saved_rng")]
    pub rng: Xoshiro256PlusPlus,
    pub path: SavedPathFollower,
    pub way: Option<Box<Way>>,
    pub perception: Perception,
    /// Their leaves are [relative](relative_leaf).
    pub commands: Vec<Issued>,
    pub stress: SavedStressState,
    pub turns: Option<Turns>,
}

crate::stored! {
    pub struct SavedStressState for StressState {
        mode: Option<CopingMode>,
        response: Response,
        stimulus: Option<Stimulus>,
    }
}

/// A running `leaf` as it is saved: counted within its brain, so that an edit to another brain does not move it.
pub fn relative_leaf(leaf: Option<usize>, character: &Character) -> Option<usize> {
    leaf.map(|leaf| leaf.saturating_sub(character.first_active_leaf().unwrap_or(0)))
}

/// Turns that back, and says whether its brain still runs.
pub fn absolute_leaf(leaf: &mut Option<usize>, character: &Character) -> bool {
    leaf.as_mut().is_none_or(|leaf| {
        let first = character.first_active_leaf();
        *leaf = leaf.saturating_add(first.unwrap_or(0));
        first.is_some() && *leaf < character.archetype().leaves().len()
    })
}

impl Agent {
    /// Lets the stress show of one who has no instincts and whom no log hears. Returns its mood.
    pub(crate) fn show_unheard(&mut self, now: Duration) -> usize {
        let outlook = self.character.outlook(now);
        if has_stress(&self.character) {
            self.state.stress = StressState::of(&outlook);
        }
        outlook.felt().mood().index()
    }

    /// Whether, left to itself, it shows another than this `mood` or other stress at `time`.
    pub(crate) fn has_changed(&self, mood: usize, time: Duration) -> bool {
        let outlook = self.character.outlook(time);
        outlook.felt().mood().index() != mood
            || has_stress(&self.character) && StressState::of(&outlook) != self.state.stress
    }

    /// Whether one out of focus, who shows this `mood`, would be late for a change of it or for a deadline in its next turn.
    #[inline]
    pub(crate) fn would_be_late(&self, mood: usize, clock: &Clock) -> bool {
        let waiting = self
            .state
            .turns
            .filter(|turns| turns.is_far && turns.is_queued);
        let before = waiting.map(|turns| turns.next.saturating_sub(clock.stagger.into()));
        before
            .filter(|&tick| tick > clock.latest())
            .is_some_and(|tick| {
                let time = clock.time_of(tick);
                self.has_changed(mood, time)
                    || self
                        .character
                        .next_deadline()
                        .is_some_and(|deadline| deadline <= time)
            })
    }

    pub(crate) fn forget(&mut self, actor: ActorId) {
        self.character.forget_actor(actor);
        self.state.perception.forget(actor);
    }

    pub(crate) fn save(&self) -> SavedAgent {
        let relative = |issued: &Issued| Issued {
            leaf: relative_leaf(issued.leaf, &self.character),
            ..issued.clone()
        };
        SavedAgent {
            character: self.character.save(),
            rng: self.rng.clone(),
            path: Stored::save(&self.state.path),
            way: self.state.way.clone(),
            perception: self.state.perception.clone(),
            commands: self.state.commands.iter().map(relative).collect(),
            stress: Stored::save(&self.state.stress),
            turns: self.state.turns,
        }
    }
}

impl SavedAgent {
    /// `None` for a kind that has no mind any more. What cannot go on is halted.
    pub(crate) fn restore(
        mut self,
        archetype: Option<&Archetype>,
        halts: &mut Vec<Command>,
    ) -> Option<(Agent, Vec<Dropped>)> {
        let restored = archetype.map(|archetype| Character::restore(archetype, self.character));
        command::halt(&mut self.commands, halts, |issued| {
            restored
                .as_ref()
                .is_none_or(|(character, _)| !absolute_leaf(&mut issued.leaf, character))
        });
        let (character, dropped) = restored?;
        let state = AgentState {
            path: self.path.restore(),
            way: self.way,
            perception: self.perception,
            commands: self.commands,
            stress: self.stress.restore(),
            cued: Cued::default(),
            turns: self.turns,
        };
        Some((
            Agent {
                character,
                rng: self.rng,
                state,
            },
            dropped,
        ))
    }
}
