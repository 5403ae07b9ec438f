//! Outcomes taking effect, and onlookers appraising their events.

use std::sync::Arc;

use affect_core::Valence;
use appraisal::{Event, EventId};
use pathfind::Ground;
use rand::rngs::Xoshiro256PlusPlus;
use serde::Serialize;

use super::ids::{ById, EventKindId, PieceId, StatId, ZoneId};
use super::log::{Log, Witness};
use super::outcome::{Effect, Outcome};
use super::performer::Work;
use super::record::{Aim, Record, Voice};
use super::spec::Role;
use super::stage::Stage;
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
#[derive(Clone, Debug, Serialize)]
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
    fn playing(self, role: Role) -> Option<PieceId> {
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
    pub(super) onlookers: &'a mut Vec<PieceId>,
    pub(super) log: &'a mut Log,
}

impl Resolver<'_, '_> {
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

    /// Returns the value after the stat's bounds.
    pub(super) fn set_stat(
        &mut self,
        who: PieceId,
        id: StatId,
        value: f64,
        cause: Option<PieceId>,
    ) -> f64 {
        let stat = &self.stage.scene.stats[id];
        // Rounded, so that ten tenths make exactly one.
        let value = ((value * 1e9).round() / 1e9).clamp(stat.min, stat.max);
        let old = std::mem::replace(&mut self.stage.pieces[who].stats[id], value);
        if stat.when_empty.is_some() && old > stat.min && value <= stat.min {
            self.fate.emptied.push((id, who, cause));
        }
        if let (Some(emotion), Some(agent)) = (stat.feels, &mut self.agents[who]) {
            agent.character.mind_mut().feelings_mut().hold_for(
                self.stage.scene.scope.stats[id].tag(),
                emotion,
                affect_core::Intensity::clamped(value as f32),
            );
        }
        value
    }

    /// Lets a character's mood and stress show.
    pub(super) fn show_mood(&mut self, who: PieceId) {
        let Some(agent) = &self.agents[who] else {
            return;
        };
        let to = agent.character.felt(self.stage.now).mood().index();
        let from = std::mem::replace(&mut self.stage.pieces[who].mood, to);
        if from != to {
            self.log.note(|| Record::Turned { who, from, to });
        }
        self.show_stress(who);
    }

    pub(super) fn apply(
        &mut self,
        outcome: &Outcome,
        cast: Cast,
        text: Option<&Arc<str>>,
        voice: Voice,
    ) {
        if let Some(text) = text.or(outcome.text.as_ref()) {
            self.log.note(|| Record::Told {
                source: cast.source,
                target: cast.target,
                text: text.clone(),
                voice,
            });
        }
        for effect in &outcome.effects {
            self.affect(effect, cast);
        }
        if let Some(kind) = outcome.event {
            self.announce(kind, outcome, cast);
        }
    }

    /// `None` if the one whom it would befall is not there.
    fn affect(&mut self, effect: &Effect, cast: Cast) -> Option<()> {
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
                let to = self.set_stat(who, stat, value, cast.source);
                self.log.note(|| Record::Changed { who, stat, to });
            }
            Effect::Feel(role, emotion, amount) => {
                let who = present(role)?;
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
                });
                self.show_mood(who);
            }
            Effect::MoveTo(role, zone) => {
                let who = present(role)?;
                let to = self.stage.scene.zones[zone]
                    .area
                    .pick(&mut self.fate.rng, |cell| self.stage.grid.is_open(cell))?;
                self.place(who, to);
                self.stage.reindex();
            }
            Effect::Remove(role) => {
                let who = present(role)?;
                self.stage.pieces[who].is_present = false;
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
        self.stage.pieces[who].cell = to;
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
        let area = &self.stage.scene.zones[zone].area;
        for cell in area.cells() {
            let original = self.stage.scene.grid.ground(cell);
            let ground = if original.is_solid() == ground.is_solid() {
                original
            } else {
                ground
            };
            // A zone lies on the grid, so this cannot fail.
            let _ = self.stage.grid.to_mut().set(cell, ground);
        }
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
        self.stage.reindex();
    }

    fn announce(&mut self, kind: EventKindId, outcome: &Outcome, cast: Cast) {
        let (source, target) = (cast.playing(Role::Source), cast.playing(Role::Target));
        self.log.note(|| Record::Happened {
            event: kind,
            source,
            target,
        });
        if let (Some(target), true) = (
            target,
            source.is_some() && source != target && !outcome.is_covert,
        ) {
            self.stage.pieces[target].attacker = source;
        }
        let (stage, scene) = (&*self.stage, self.stage.scene);
        self.fate.events += 1;
        let mut base = Event::new(EventId(self.fate.events)).with_strength(outcome.strength);

        if let Some(target) = target {
            base = base.with_target(&stage.pieces[target].actor);
        }

        self.onlookers.clear();
        match target.or(source) {
            Some(centre) => {
                base = base.with_place(stage.pieces[centre].cell.place(stage.grid.area()))
            }
            None => self.onlookers.extend(stage.pieces.ids()),
        }
        for party in source.into_iter().chain(target) {
            let cell = stage.pieces[party].cell;
            let sees = |&other: &PieceId| {
                stage.in_view(stage.pieces[other].cell, cell, stage.kind(other).sight)
            };
            self.onlookers
                .extend(stage.near(cell, scene.longest_sight).filter(sees));
        }
        self.onlookers.retain(|&who| stage.pieces[who].is_present);
        self.onlookers.sort_unstable();
        self.onlookers.dedup();

        let knows_doer = |who: PieceId| {
            let sees = |doer: PieceId| {
                stage.in_view(
                    stage.pieces[who].cell,
                    stage.pieces[doer].cell,
                    stage.kind(who).sight,
                )
            };
            !outcome.is_covert
                || source == Some(who)
                || target != Some(who) && source.is_some_and(sees)
        };
        let signed = source.iter().fold(base.clone(), |base, &source| {
            base.with_source(&stage.pieces[source].actor)
        });
        for (base, is_signed) in [(&signed, true), (&base, false)]
            .into_iter()
            .take(1 + usize::from(outcome.is_covert))
        {
            for event in scene.events.build(scene.scope.events[kind].tag(), base) {
                for &who in self
                    .onlookers
                    .iter()
                    .filter(|&&who| knows_doer(who) == is_signed)
                {
                    if let Some(agent) = &mut self.agents[who] {
                        agent.character.perceive(
                            &event,
                            stage.now,
                            &mut Witness { who, log: self.log },
                        );
                    }
                }
            }
        }
        for position in 0..self.onlookers.len() {
            self.show_mood(self.onlookers[position]);
        }
    }
}
