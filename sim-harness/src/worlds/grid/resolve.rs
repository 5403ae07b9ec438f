//! Outcomes taking effect, and onlookers appraising their events.

use std::sync::Arc;

use affect_core::Valence;
use behavior_tree::Status;
use pathfind::Ground;
use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use super::ids::{ById, PieceId, StatId, ZoneId};
use super::lanes::Lanes;
use super::log::{Log, Witness};
use super::mail::Mail;
use super::outcome::{Effect, Outcome};
use super::record::{Aim, Balk, Origin, Record, Voice};
use super::spec::{Role, Verb};
use super::stage::Stage;
use super::work::{Deed, Work};
use crate::Character;

/// What only a character itself knows.
#[derive(Clone, Debug)]
pub(super) struct Agent {
    pub(super) character: Character,
    pub(super) work: Work,
    /// Its own, so that one character's luck does not shift with what another does.
    pub(super) rng: Xoshiro256PlusPlus,
}

/// What is left over between ticks, besides the stage and the agents.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Fate {
    pub(super) rng: Xoshiro256PlusPlus,
    pub(super) events: u64,
    /// Stats that have run out and whose outcome is still to come, each with its owner and the cause.
    pub(super) emptied: Vec<(StatId, PieceId, Option<PieceId>)>,
    /// Zones in the order in which they were last blocked or opened, and whether they are solid.
    pub(super) gates: Vec<(ZoneId, bool)>,
}

/// Who takes part in an outcome.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cast {
    pub(super) source: Option<PieceId>,
    pub(super) target: Option<Aim>,
}

impl Cast {
    pub(super) fn playing(self, role: Role) -> Option<PieceId> {
        match role {
            Role::Source => self.source,
            Role::Target => self.target.and_then(Aim::piece),
        }
    }
}

pub(super) struct Resolver<'a, 's> {
    pub(super) stage: &'a mut Stage<'s>,
    /// Things have none.
    pub(super) agents: &'a mut ById<PieceId, Option<Agent>>,
    pub(super) fate: &'a mut Fate,
    pub(super) lanes: &'a mut Lanes,
    pub(super) mail: &'a mut Mail,
    pub(super) log: &'a mut Log,
}

impl Resolver<'_, '_> {
    /// Lets an action that has begun or ended take effect.
    pub(super) fn finish(&mut self, deed: Deed) {
        let (who, id, action) = (
            deed.who,
            deed.action,
            &self.stage.scene.actions[deed.action],
        );
        let cast = Cast {
            source: Some(who),
            target: deed.aim,
        };
        if deed.status == Status::Running {
            return self.resolve_if_there(&action.onset, cast);
        }
        let ended = |status| Record::Ended {
            who,
            action: id,
            status,
        };
        if !self.is_all_there(cast) {
            // Someone else got there first.
            let tasks = self.agents[who]
                .iter_mut()
                .flat_map(|agent| &mut agent.work.tasks);
            tasks
                .filter(|task| task.leaf == deed.leaf)
                .for_each(|task| task.result = Some(Status::Failure));
            self.log.balked(who, id, Balk::NoTarget);
            return self.log.note(|| ended(Status::Failure));
        }
        self.log.note(|| ended(deed.status));
        if deed.status == Status::Failure {
            self.log.balked(who, id, Balk::Chance);
            return self.resolve(&action.miss, cast, None, Voice::Narrator);
        }
        let count = &mut self.stage.pieces[who].did[id];
        *count = count.saturating_add(1);
        let voice = if action.verb == Verb::Say {
            Voice::Speaker
        } else {
            Voice::Narrator
        };
        self.resolve(&action.success, cast, deed.text.as_ref(), voice);
    }

    /// Lets `outcome` happen, and then whatever comes of the stats that it empties.
    pub(super) fn resolve(
        &mut self,
        outcome: &Outcome,
        cast: Cast,
        text: Option<&Arc<str>>,
        voice: Voice,
    ) {
        let waiting = self.fate.emptied.len();
        self.apply(outcome, cast, text, voice);
        self.resolve_emptied(waiting);
    }

    /// The same, unless one of the `cast` has left.
    pub(super) fn resolve_if_there(&mut self, outcome: &Outcome, cast: Cast) {
        if self.is_all_there(cast) {
            self.resolve(outcome, cast, None, Voice::Narrator);
        }
    }

    fn is_all_there(&self, cast: Cast) -> bool {
        cast.source
            .into_iter()
            .chain(cast.target.and_then(Aim::piece))
            .all(|piece| self.stage.pieces[piece].is_present)
    }

    /// Stats that these outcomes empty in turn wait for the next tick, so no chain of them is endless.
    pub(super) fn resolve_emptied(&mut self, first: usize) {
        let due = first..self.fate.emptied.len();
        for position in due.clone() {
            let (stat, owner, cause) = self.fate.emptied[position];
            if let (Some(outcome), true) = (
                &self.stage.scene.stats[stat].when_empty,
                self.stage.pieces[owner].is_present,
            ) {
                self.apply(
                    outcome,
                    Cast {
                        source: cause,
                        target: Some(Aim::Piece(owner)),
                    },
                    None,
                    Voice::Narrator,
                );
            }
        }
        self.fate.emptied.drain(due);
    }

    /// Lets a character's mood and stress show.
    pub(super) fn show_mood(&mut self, who: PieceId) {
        if let Some(agent) = &self.agents[who] {
            self.stage.pieces[who].show_mood(who, agent, self.stage.now, self.log);
            self.show_stress(who);
        }
    }

    pub(super) fn apply(
        &mut self,
        outcome: &Outcome,
        cast: Cast,
        text: Option<&Arc<str>>,
        voice: Voice,
    ) {
        let text = text.or(outcome.text.as_ref());
        if let Some(text) = text {
            self.log.note(|| Record::Told {
                source: cast.source,
                target: cast.target,
                text: text.clone(),
                voice,
            });
        }
        for effect in &outcome.effects {
            self.affect(effect, cast, || {
                text.map_or_else(|| Origin::Silent(outcome.key.clone()), |_| Origin::Told)
            });
        }
        if let Some(kind) = outcome.event {
            self.announce(kind, outcome, cast);
        }
    }

    /// `None` if the one whom it would befall is not there.
    fn affect(
        &mut self,
        effect: &Effect,
        cast: Cast,
        origin: impl FnOnce() -> Origin,
    ) -> Option<()> {
        let present = |role| {
            cast.playing(role)
                .filter(|&piece| self.stage.pieces[piece].is_present)
        };
        match *effect {
            Effect::Add(role, stat, amount) | Effect::Set(role, stat, amount) => {
                let who = present(role)?;
                let base = if matches!(effect, Effect::Add(..)) {
                    self.stage.pieces[who].stats[stat]
                } else {
                    0.0
                };
                let value = base + amount.draw(&mut self.fate.rng);
                if self.stage.scene.stats[stat].feels.is_some() {
                    self.deliver(who);
                }
                let piece = &mut self.stage.pieces[who];
                if piece.set_stat(stat, value, self.stage.scene, self.agents[who].as_mut()) {
                    self.fate.emptied.push((stat, who, cast.source));
                }
                let to = piece.stats[stat];
                self.log.note(|| Record::Changed { who, stat, to });
            }
            Effect::Feel(role, emotion, amount) => {
                let who = present(role)?;
                self.deliver(who);
                let amount = Valence::clamped(amount.draw(&mut self.fate.rng) as f32);
                self.agents[who]
                    .as_mut()?
                    .character
                    .feel(emotion, amount, self.stage.now);
                if let Some(notes) = self.log.notes(who) {
                    notes.stirred(emotion, amount);
                }
                self.log.note(|| Record::Stirred {
                    who,
                    emotion,
                    amount,
                    origin: origin(),
                });
                self.show_mood(who);
            }
            Effect::MoveTo(role, zone) => {
                let who = present(role)?;
                let to = self.stage.scene.zones[zone].area.pick(
                    self.stage.pieces[who].cell,
                    &mut self.fate.rng,
                    |cell| self.stage.grid.is_open(cell),
                )?;
                self.place(who, to);
            }
            Effect::Remove(role) => {
                let who = present(role)?;
                self.stage.remove(who);
                self.log.note(|| Record::Left { who });
            }
            Effect::Mind(role, ref influence) => {
                self.influence(influence, present(role)?, cast.playing(role.other()))?
            }
            Effect::Block(zone) => self.rebuild(zone, Ground::SOLID),
            Effect::Open(zone) => self.rebuild(zone, Ground::OPEN),
        }
        Some(())
    }

    fn place(&mut self, who: PieceId, to: pathfind::Cell) {
        self.deliver(who);
        self.stage.put(who, to);
        if let Some(agent) = &mut self.agents[who] {
            agent.work.legs.cell = to;
            agent.work.legs.stop();
            agent.character.move_on(
                &self.stage.grid,
                to,
                self.stage.now,
                &mut Witness { who, log: self.log },
            );
        }
        self.log.note(|| Record::Moved {
            who,
            to,
            is_crouching: false,
        });
    }

    fn rebuild(&mut self, zone: ZoneId, ground: Ground) {
        self.deliver_all();
        self.stage.set_gate(zone, ground.is_solid());
        self.fate.gates.retain(|&(known, _)| known != zone);
        self.fate.gates.push((zone, ground.is_solid()));
        for who in self.stage.pieces.ids() {
            let cell = self.stage.pieces[who].cell;
            match (&mut self.agents[who], self.stage.grid.nearest_open(cell)) {
                (Some(_), Some(outside))
                    if outside != cell && self.stage.pieces[who].is_present =>
                {
                    self.place(who, outside)
                }
                (Some(agent), _) => agent.work.legs.stop(),
                (None, _) => {}
            }
        }
    }
}
