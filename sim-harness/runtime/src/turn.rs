//! One character's turn: what it may read and change while others take theirs on other threads.

use std::time::Duration;

use affect_character::{Body, Character, Scratch};
use affect_core::{ActorId, Name, Place};
use affect_trace::{Fact, Log, Notes};
use behavior_tree::Status;
use pathfind::Cell;
use rand::rngs::Xoshiro256PlusPlus;

use crate::agent::{AgentState, StressState, has_stress};
use crate::chunk::{Chunk, Move};
use crate::command::{self, Arguments, Command, CommandId, Issued};
use crate::ids::EntityId;
use crate::output::Cue;
use crate::path::RouteScratch;
use crate::roster::Roster;
use crate::schedule::{Turns, UnseenWalk};
use crate::walk::on_cell;

/// The part that thinks.
#[derive(Debug)]
pub struct Thinker<'a> {
    pub character: &'a mut Character,
    pub rng: &'a mut Xoshiro256PlusPlus,
    pub(crate) scratch: &'a mut Scratch,
}

impl Thinker<'_> {
    #[inline]
    pub fn think(&mut self, roster: &Roster, body: &mut impl Body, notes: &mut Notes) -> Status {
        self.character
            .think_observed(roster.clock.now, body, self.rng, self.scratch, notes)
    }
}

/// The part that acts. Others learn what came of it once all have had their turn.
#[derive(Debug)]
pub struct Turn<'a> {
    pub roster: &'a Roster,
    pub me: EntityId,
    pub id: ActorId,
    /// The time since its last turn, and at least that between two at full detail.
    pub elapsed: Duration,
    pub state: &'a mut AgentState,
    pub log: &'a mut Log,
    pub(crate) chunk: &'a mut Chunk,
    pub(crate) routes: &'a mut RouteScratch,
    pub(crate) seen: &'a mut Vec<(EntityId, f32)>,
    /// What it has turned to.
    pub(crate) focus: Option<Place>,
    /// Where it has walked to, off a grid.
    pub(crate) moved: Option<Place>,
}

impl Turn<'_> {
    /// Where it is, after the steps that it has taken in this turn.
    #[inline]
    pub fn place(&self) -> Place {
        self.moved
            .unwrap_or_else(|| on_cell(self.roster.entities[self.me].place, self.state.path.cell))
    }

    /// What has not been [made up](crate::Population::make_up_time) of the time that has elapsed.
    #[inline]
    pub fn new_time(&self) -> Duration {
        let clock = &self.roster.clock;
        let made_up = self
            .state
            .turns
            .map_or(Duration::ZERO, |turns| clock.span(turns.made_up));
        self.elapsed.min(clock.now).saturating_sub(made_up)
    }

    /// Has one who is out of focus take a turn again by `time`.
    #[inline]
    pub fn wake_by(&mut self, time: impl FnOnce() -> Duration) {
        if let Some(turns) = self.state.turns.as_mut().filter(|turns| turns.is_far) {
            turns.next = turns.next.min(self.roster.clock.tick_at(time()));
        }
    }

    /// Out of focus, it goes on at this `speed` until its next turn, which must come once it has gone some `length`.
    pub(crate) fn keep_walking(&mut self, speed: f32, length: impl FnOnce(&AgentState) -> f32) {
        let Some(turns) = self.state.turns.filter(|turns| turns.is_far) else {
            return;
        };
        let (now, length) = (self.roster.clock.now, length(self.state).max(0.0));
        self.state.turns = Some(Turns {
            walk: Some(UnseenWalk { speed, length }),
            ..turns
        });
        self.wake_by(|| {
            now.saturating_add(Duration::try_from_secs_f32(length / speed).unwrap_or_default())
        });
    }

    /// Turns one that has senses towards a place.
    #[inline]
    pub fn face(&mut self, place: impl FnOnce() -> Place) {
        if self.roster.kind(self.me).senses.is_some() {
            self.focus = Some(place());
        }
    }

    /// The walk, or else the start, that `leaf` has asked of the game.
    pub fn issued(&self, leaf: Option<usize>, is_walk: bool) -> Option<&Issued> {
        self.state
            .commands
            .iter()
            .find(|issued| (issued.leaf, issued.is_walk()) == (leaf, is_walk))
    }

    pub fn start(
        &mut self,
        leaf: Option<usize>,
        action: &Name,
        target: Option<ActorId>,
        place: Option<Place>,
        args: Arguments,
    ) {
        let (id, who, action) = (CommandId::UNSENT, self.id, action.clone());
        self.issue(
            leaf,
            Command::Start {
                id,
                who,
                action,
                target,
                place,
                args,
            },
        );
    }

    pub fn send(&mut self, leaf: Option<usize>, action: &Name, to: Place, speed: f32) {
        let (id, who, action) = (CommandId::UNSENT, self.id, action.clone());
        self.issue(
            leaf,
            Command::Walk {
                id,
                who,
                action,
                to,
                speed,
            },
        );
    }

    pub fn cue(&mut self, cue: Cue) {
        self.chunk.cues.push(cue);
    }

    /// It takes the place of the last of its sort from that leaf.
    fn issue(&mut self, leaf: Option<usize>, command: Command) {
        let new = Issued {
            leaf,
            command,
            result: None,
        };
        self.halt(|old| (old.leaf, old.is_walk()) == (leaf, new.is_walk()));
        self.state.commands.push(new);
        self.chunk.starters.insert(self.me);
    }

    #[inline]
    pub fn halt(&mut self, is_unwanted: impl Fn(&Issued) -> bool) {
        command::halt(&mut self.state.commands, &mut self.chunk.halts, |issued| {
            is_unwanted(issued)
        });
    }

    /// Has one with stress shown afterwards, if its mood or bearing does not show yet.
    pub fn check_stress(&mut self, character: &Character) {
        if !has_stress(character) {
            return;
        }
        let outlook = character.outlook(self.roster.clock.now);
        if outlook.felt().mood().index() != self.roster.entities[self.me].mood
            || StressState::of(&outlook) != self.state.stress
        {
            self.chunk.unshown.push(self.me);
        }
    }

    /// Tells the character where it is, and lets it look about. Says whether it is known to be in the mood that it shows.
    #[inline]
    pub(crate) fn open(&mut self, character: &mut Character) -> bool {
        let roster = self.roster;
        if !roster.contagious.is_empty() {
            self.catch_emotions(character);
        }
        let perception = &mut self.state.perception;
        let (place, now) = (roster.entities[self.me].place, roster.clock.now);
        // A tree that ends with a timer starts again in the very next turn.
        if let Some(turns) = self.state.turns.as_mut().filter(|turns| turns.idle > 0) {
            let timer = character.next_timer(now.saturating_sub(self.elapsed));
            if timer.is_some_and(|end| end <= now) {
                turns.idle = 0;
            }
        }
        self.log
            .observe(self.id, |notes| character.move_to(place, now, notes));
        let grid = roster.grid().filter(|grid| grid.area() == place.area());
        let mood = grid.map(|grid| character.paint(grid, self.state.path.cell, now));
        if grid.is_none() || roster.has_heights {
            character.paint_at(place, now);
        }
        let seconds = self.elapsed.as_secs_f32();
        perception.speed = std::mem::take(&mut perception.travelled) / seconds;
        if let Some(senses) = &roster.kind(self.me).senses
            && perception.look(
                self.me,
                senses,
                seconds,
                roster,
                self.seen,
                &mut self.chunk.cues,
            )
        {
            self.wake_by(|| now);
        }
        self.chunk
            .requests
            .extend(self.state.path.waiting.map(|since| (since, self.me)));
        mood == Some(roster.entities[self.me].mood)
    }

    /// For one without stress, whose mood is all that there is to show.
    #[inline]
    pub(crate) fn show_mood(&mut self, character: &Character) {
        let felt = character.felt(self.roster.clock.now);
        let (from, to) = (self.roster.entities[self.me].mood, felt.mood().index());
        if from != to {
            self.chunk.turned.push((self.me, to));
            self.log.note(self.id, || Fact::Turned {
                from,
                to,
                pad: Some(felt.pad()),
            });
        }
    }

    /// Leaves word of where it has walked and turned, and of its next timer.
    #[inline]
    pub(crate) fn close(&mut self, character: &Character) {
        let (roster, to) = (self.roster, self.place());
        self.wake_by(|| {
            character
                .next_timer(roster.clock.now)
                .unwrap_or(Duration::MAX)
        });
        let (entity, path) = (&roster.entities[self.me], &mut self.state.path);
        let facing = roster.kind(self.me).senses.as_ref().and_then(|_| {
            // Looking two cells ahead keeps a cone steady on a route that zigzags.
            let ahead = path.ahead().take(2).last().filter(|_| path.has_walked);
            let focus = self.focus.or(ahead.map(|cell: Cell| on_cell(to, cell)));
            focus
                .and_then(|focus| roster.bearing(to, focus))
                .or(roster.bearing(entity.place, to))
        });
        let facing = facing.unwrap_or(entity.facing);
        if (to, facing) != (entity.place, entity.facing) {
            self.chunk.moves.push(Move {
                who: self.me,
                to,
                facing,
                is_crouching: path.is_crouching,
            });
        }
        if let Some(since) = path.end_tick() {
            self.chunk
                .allowance
                .workload
                .note_unanswered(roster.clock.ticks.saturating_sub(since));
        }
    }
}
