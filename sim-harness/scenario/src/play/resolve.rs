//! Outcomes taking effect, and onlookers appraising their events.

use std::sync::Arc;

use affect_core::Valence;
use affect_runtime::{Aim, ById, EntityId, ZoneId};
use affect_trace::{Fact, Log, Telling};
use behavior_tree::Status;
use pathfind::Ground;

use super::agent::{Agent, Participants, PendingOutcome};
use super::chunks::Chunks;
use super::event_queue::EventQueue;
use super::failure::{FailureReason, ended};
use super::state::{SharedState, WorldState};
use crate::definition::outcome::{Effect, Outcome};
use crate::definition::spec::Verb;

/// The outcome that an effect is part of.
#[derive(Clone, Copy)]
struct Cause<'a> {
    /// Where the scenario has it.
    key: &'a str,
    sentence: Option<&'a Arc<str>>,
    /// The sentence for the outcome that led to it.
    earlier: Option<&'a Arc<str>>,
}

pub(crate) struct OutcomeResolver<'a, 's> {
    pub(crate) state: &'a mut WorldState<'s>,
    /// Things have none.
    pub(crate) agents: &'a mut ById<EntityId, Option<Agent>>,
    pub(crate) shared: &'a mut SharedState,
    pub(crate) chunks: &'a mut Chunks,
    pub(crate) queue: &'a mut EventQueue,
    pub(crate) log: &'a mut Log,
}

/// How the story tells of an outcome. By default it does so in the outcome's own words.
#[derive(Clone, Copy, Default)]
pub(crate) struct Words<'a> {
    /// In place of the outcome's own.
    text: Option<&'a Arc<str>>,
    /// The source says them aloud.
    is_spoken: bool,
    /// The sentence for what led to this outcome, if this has none.
    cause: Option<&'a Arc<str>>,
}

impl OutcomeResolver<'_, '_> {
    /// Lets an action that has begun or ended take effect.
    pub(crate) fn finish(&mut self, deed: PendingOutcome) {
        let scene = self.state.scene;
        let (who, id, action) = (deed.who, deed.action, &scene.actions[deed.action]);
        let parties = Participants {
            source: Some(who),
            target: deed.aim,
        };
        if deed.status == Status::Running {
            return self.resolve_if_there(&action.onset, parties);
        }

        if !self.is_all_there(parties) {
            // Someone else got there first.
            let tasks = self.agents[who]
                .iter_mut()
                .flat_map(|agent| &mut agent.activity.tasks);
            tasks
                .filter(|task| task.leaf == deed.leaf)
                .for_each(|task| task.result = Some(Status::Failure));
            FailureReason::NoTarget.note(who, id, scene, self.log);
            return self.log.note(who, || ended(id, Status::Failure, scene));
        }
        self.log.note(who, || ended(id, deed.status, scene));
        if deed.status == Status::Failure {
            FailureReason::Chance.note(who, id, scene, self.log);
            return self.resolve(&action.miss, parties, Words::default());
        }
        let count = &mut self.state.entities[who].did[id];
        *count = count.saturating_add(1);
        let words = Words {
            text: deed.text.as_ref(),
            is_spoken: action.verb == Verb::Say,
            cause: None,
        };
        self.resolve(&action.success, parties, words);
    }

    /// Lets `outcome` happen, and then whatever comes of the stats that it empties.
    fn resolve(&mut self, outcome: &Outcome, parties: Participants, words: Words<'_>) {
        let waiting = self.shared.emptied.len();
        let sentence = self.apply(outcome, parties, words);
        self.resolve_emptied(waiting, sentence.as_ref());
    }

    /// The same, unless one of the `parties` has left.
    pub(crate) fn resolve_if_there(&mut self, outcome: &Outcome, parties: Participants) {
        if self.is_all_there(parties) {
            self.resolve(outcome, parties, Words::default());
        }
    }

    fn is_all_there(&self, parties: Participants) -> bool {
        parties
            .source
            .into_iter()
            .chain(parties.target.and_then(Aim::entity))
            .all(|entity| self.state.entities[entity].is_present)
    }

    /// Stats that these outcomes empty in turn wait for the next tick, so no chain of them is endless.
    pub(crate) fn resolve_emptied(&mut self, first: usize, sentence: Option<&Arc<str>>) {
        let due = first..self.shared.emptied.len();
        for position in due.clone() {
            let (stat, owner, cause) = self.shared.emptied[position];
            if let (Some(outcome), true) = (
                &self.state.scene.stats[stat].when_empty,
                self.state.entities[owner].is_present,
            ) {
                self.apply(
                    outcome,
                    Participants {
                        source: cause,
                        target: Some(Aim::Entity(owner)),
                    },
                    Words {
                        cause: sentence,
                        ..Words::default()
                    },
                );
            }
        }
        self.shared.emptied.drain(due);
    }

    /// Lets a character's mood and stress show.
    pub(crate) fn show_mood(&mut self, who: EntityId) {
        if let Some(agent) = &self.agents[who] {
            self.state.entities[who].show_mood(who, agent, self.state.now, self.log);
            self.show_stress(who);
        }
    }

    /// Returns the sentence that tells of it, if anyone is listening.
    pub(crate) fn apply(
        &mut self,
        outcome: &Outcome,
        parties: Participants,
        words: Words<'_>,
    ) -> Option<Arc<str>> {
        let text = words.text.or(outcome.text.as_ref());
        let sentence = text.and_then(|text| self.tell(text, parties, words.is_spoken));
        for effect in &outcome.effects {
            let cause = Cause {
                key: &outcome.key,
                sentence: sentence.as_ref(),
                earlier: words.cause,
            };
            self.affect(effect, parties, cause);
        }
        if let Some(kind) = outcome.event {
            self.announce(kind, outcome, parties);
        }
        sentence
    }

    /// Notes a sentence of the story, and returns it as a narrator has it.
    pub(crate) fn tell(
        &mut self,
        template: &Arc<str>,
        Participants { source, target }: Participants,
        is_spoken: bool,
    ) -> Option<Arc<str>> {
        let telling = self.log.is_listening().then(|| Telling {
            text: self.state.phrase(template, source, target),
            template: Some(template.clone()),
            target: target.and_then(Aim::entity).map(Into::into),
            is_spoken,
        })?;
        let sentence = telling.sentence(|| Some(self.state.name(source?)));
        self.log
            .note_of(source.map(Into::into), || Fact::Told(telling));
        Some(sentence.into())
    }

    /// `None` if the one whom it would befall is not there.
    fn affect(&mut self, effect: &Effect, parties: Participants, cause: Cause<'_>) -> Option<()> {
        let present = |role| {
            parties
                .playing(role)
                .filter(|&entity| self.state.entities[entity].is_present)
        };
        match *effect {
            Effect::Add(role, stat, amount) | Effect::Set(role, stat, amount) => {
                let who = present(role)?;
                let base = if matches!(effect, Effect::Add(..)) {
                    self.state.entities[who].stats[stat]
                } else {
                    0.0
                };
                let value = base + amount.draw(&mut self.shared.rng);
                if self.state.scene.stats[stat].feels.is_some() {
                    self.deliver(who);
                }
                let entity = &mut self.state.entities[who];
                if entity.set_stat(stat, value, self.state.scene, self.agents[who].as_mut()) {
                    self.shared.emptied.push((stat, who, parties.source));
                }
                let to = entity.stats[stat];
                self.log.note(who, || Fact::Changed {
                    stat: self.state.scene.scope.stats[stat].clone(),
                    to,
                });
            }
            Effect::Feel(role, emotion, amount) => {
                let who = present(role)?;
                self.deliver(who);
                let amount = Valence::clamped(amount.draw(&mut self.shared.rng) as f32);
                self.agents[who]
                    .as_mut()?
                    .character
                    .feel(emotion, amount, self.state.now);
                let silent = || format!("That is an effect of `{}` in the scenario.", cause.key);
                self.log.note(who, || Fact::Stirred {
                    emotion,
                    amount,
                    cause: Some(cause.sentence.map_or_else(silent, Arc::to_string)),
                });
                self.show_mood(who);
            }
            Effect::MoveTo(role, zone) => {
                let who = present(role)?;
                let to = self.state.scene.zones[zone].area.pick(
                    self.state.entities[who].cell,
                    &mut self.shared.rng,
                    |cell| self.state.grid.is_open(cell),
                )?;
                self.place(who, to);
            }
            Effect::Remove(role) => {
                let who = present(role)?;
                self.state.remove(who);
                self.log.note(who, || Fact::Left {
                    how: cause.sentence.or(cause.earlier).cloned(),
                });
            }
            Effect::Mind(role, ref influence) => {
                self.influence(influence, present(role)?, parties.playing(role.other()))?
            }
            Effect::Block(zone) => self.rebuild(zone, Ground::SOLID),
            Effect::Open(zone) => self.rebuild(zone, Ground::OPEN),
        }
        Some(())
    }

    fn place(&mut self, who: EntityId, to: pathfind::Cell) {
        self.deliver(who);
        self.state.put(who, to);
        if let Some(agent) = &mut self.agents[who] {
            agent.activity.path.cell = to;
            agent.activity.path.stop();
            self.log.observe(who, |notes| {
                agent
                    .character
                    .move_on(&self.state.grid, to, self.state.now, notes)
            });
        }
        self.log.note(who, || Fact::Moved {
            to,
            is_crouching: false,
        });
    }

    fn rebuild(&mut self, zone: ZoneId, ground: Ground) {
        self.deliver_all();
        self.state.set_gate(zone, ground.is_solid());
        self.shared.gates.retain(|&(known, _)| known != zone);
        self.shared.gates.push((zone, ground.is_solid()));
        for who in self.state.entities.ids() {
            let cell = self.state.entities[who].cell;
            match (&mut self.agents[who], self.state.grid.nearest_open(cell)) {
                (Some(_), Some(outside))
                    if outside != cell && self.state.entities[who].is_present =>
                {
                    self.place(who, outside)
                }
                (Some(agent), _) => agent.activity.path.stop(),
                (None, _) => {}
            }
        }
    }
}
