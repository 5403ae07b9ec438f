//! Outcomes taking effect.

use std::sync::Arc;

use affect_core::{ActorId, Valence};
use affect_runtime::{Aim, Announcement, Class, Cue, EntityId, Id, ZoneId};
use affect_trace::{Fact, Telling};
use behavior_tree::Status;
use pathfind::Cell;

use super::activity::{Participants, PendingOutcome};
use super::failure::{FailureReason, ended};
use super::state::Play;
use crate::definition::ids::StatId;
use crate::definition::outcome::{Effect, Outcome};
use crate::definition::spec::{Role, Verb};

/// The outcome that an effect is part of.
#[derive(Clone, Copy)]
struct Cause<'a> {
    /// Where the scenario has it.
    key: &'a str,
    sentence: Option<&'a Arc<str>>,
    /// The sentence for the outcome that led to it.
    earlier: Option<&'a Arc<str>>,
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

impl Play<'_> {
    pub(crate) fn id(&self, who: EntityId) -> ActorId {
        self.state.population.roster.id(who)
    }

    fn is_present(&self, who: EntityId) -> bool {
        self.state.population.roster.entities[who].is_present()
    }

    /// Lets an action that has begun or ended take effect.
    pub(crate) fn finish(&mut self, deed: PendingOutcome) {
        let (scene, who, id) = (self.scene, self.id(deed.who), deed.action);
        let (action, parties) = (
            &scene.actions[id],
            Participants {
                source: Some(deed.who),
                target: deed.aim,
            },
        );
        if deed.status == Status::Running {
            return self.resolve_if_there(&action.onset, parties);
        }
        let is_possible = self.is_all_there(parties);
        if deed.leaf.is_none() {
            let has_succeeded = is_possible && deed.status == Status::Success;
            self.state
                .population
                .cues
                .push(Cue::Obeyed { who, has_succeeded });
        }
        if !is_possible {
            // Someone else got there first.
            let tasks = self.state.activities[deed.who].tasks.iter_mut();
            tasks
                .filter(|task| task.leaf == deed.leaf)
                .for_each(|task| task.result = Some(Status::Failure));
            FailureReason::NoTarget.note(who, id, scene, self.log);
            return self.log.note(who, || ended(id, Status::Failure, scene));
        }
        self.log.note(who, || ended(id, deed.status, scene));
        if deed.status == Status::Failure {
            let is_hosted = self.state.hosted.works(action, &scene.scope.actions[id]);
            if is_hosted {
                FailureReason::Game
            } else {
                FailureReason::Chance
            }
            .note(who, id, scene, self.log);
            return self.resolve(&action.miss, parties, Words::default());
        }
        self.state.attributes[deed.who].count(id);
        let words = Words {
            text: deed.text.as_ref(),
            is_spoken: action.verb == Verb::Say,
            cause: None,
        };
        self.resolve(&action.success, parties, words);
    }

    /// Lets `outcome` happen, and then whatever comes of the stats that it empties.
    fn resolve(&mut self, outcome: &Outcome, parties: Participants, words: Words<'_>) {
        let waiting = self.state.emptied.len();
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
            .chain(parties.playing(Role::Target))
            .all(|who| self.is_present(who))
    }

    /// Stats that these outcomes empty in turn wait for the next tick, so no chain of them is endless.
    pub(crate) fn resolve_emptied(&mut self, first: usize, sentence: Option<&Arc<str>>) {
        let due = first..self.state.emptied.len();
        for position in due.clone() {
            let (stat, owner, cause) = self.state.emptied[position];
            if let (Some(outcome), true) =
                (&self.scene.stats[stat].when_empty, self.is_present(owner))
            {
                self.apply(
                    outcome,
                    Participants::on(owner, cause),
                    Words {
                        cause: sentence,
                        ..Words::default()
                    },
                );
            }
        }
        self.state.emptied.drain(due);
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
            self.announce(&Announcement {
                strength: outcome.strength,
                is_covert: outcome.is_covert,
                ..Announcement::between(
                    kind.position(),
                    parties.source,
                    parties.playing(Role::Target),
                )
            });
        }
        sentence
    }

    /// Lets the parties, and all who see or hear it, perceive an event.
    pub(crate) fn announce(&mut self, event: &Announcement<'_>) {
        let view = self.state.view(self.scene);
        if let Some((source, target)) = event
            .source
            .zip(event.target)
            .filter(|(source, target)| source != target && !event.is_covert)
        {
            let is_seen = || {
                event.witnesses.is_some()
                    || view
                        .roster
                        .sees(&view.roster.marker(target), view.place(source))
            };
            if view.kind(target).senses.is_none() || is_seen() {
                self.state.attributes[target].attacker = Some(source);
            }
        }
        self.state.population.announce(event, self.log);
        self.show_all();
    }

    /// Notes a sentence of the story, and returns it as a narrator has it.
    pub(crate) fn tell(
        &mut self,
        template: &Arc<str>,
        Participants { source, target }: Participants,
        is_spoken: bool,
    ) -> Option<Arc<str>> {
        if let Some(speaker) = source.filter(|_| is_spoken) {
            let text = match template.contains('{') {
                true => self
                    .state
                    .view(self.scene)
                    .phrase(template, source, target)
                    .into(),
                false => template.clone(),
            };
            self.state.population.cues.push(Cue::Said {
                who: self.id(speaker),
                text,
            });
        }
        let view = self.state.view(self.scene);
        let telling = self.log.is_listening().then(|| Telling {
            text: view.phrase(template, source, target),
            template: Some(template.clone()),
            target: target
                .and_then(Aim::entity)
                .map(|target| view.roster.id(target)),
            is_spoken,
        })?;
        let sentence = telling.sentence(|| Some(view.roster.name(source?)));
        self.log
            .note_of(source.map(|source| view.roster.id(source)), || {
                Fact::Told(telling)
            });
        Some(sentence.into())
    }

    /// `None` if the one whom it would befall is not there.
    fn affect(&mut self, effect: &Effect, parties: Participants, cause: Cause<'_>) -> Option<()> {
        let present = |role| parties.playing(role).filter(|&who| self.is_present(who));
        match *effect {
            Effect::Add(role, stat, amount) | Effect::Set(role, stat, amount) => {
                let who = present(role)?;
                let base = if matches!(effect, Effect::Add(..)) {
                    self.state.view(self.scene).stats(who)[stat]
                } else {
                    0.0
                };
                let value = base + amount.draw(&mut self.state.population.rng);
                self.set_stat(who, stat, value, parties.source);
            }
            Effect::Feel(role, emotion, amount) => {
                let (who, population) = (present(role)?, &mut self.state.population);
                population.deliver(who);
                let (amount, now) = (
                    Valence::clamped(amount.draw(&mut population.rng) as f32),
                    population.now(),
                );
                population.agents[who]
                    .as_mut()?
                    .character
                    .feel(emotion, amount, now);
                let silent = || format!("That is an effect of `{}` in the scenario.", cause.key);
                self.log.note(population.roster.id(who), || Fact::Stirred {
                    emotion,
                    amount,
                    cause: Some(cause.sentence.map_or_else(silent, Arc::to_string)),
                });
                self.show(who);
            }
            Effect::MoveTo(role, zone) => {
                let (who, state) = (present(role)?, &mut *self.state);
                let from = Cell::at(state.population.roster.entities[who].place);
                let to =
                    self.scene.zones[zone]
                        .area
                        .pick(from, &mut state.population.rng, |cell| {
                            state.grid.is_open(cell)
                        })?;
                self.place(who, to);
            }
            Effect::Remove(role) => {
                let who = present(role)?;
                // It still feels what it saw before it left.
                self.state.population.deliver(who);
                self.state.population.withdraw(who);
                self.state
                    .population
                    .cues
                    .push(Cue::Left { who: self.id(who) });
                self.log.note(self.id(who), || Fact::Left {
                    how: cause.sentence.or(cause.earlier).cloned(),
                });
            }
            Effect::Mind(role, ref influence) => {
                self.influence(influence, present(role)?, parties.playing(role.other()))?
            }
            Effect::Block(zone) => self.set_gate(zone, true),
            Effect::Open(zone) => self.set_gate(zone, false),
        }
        Some(())
    }

    pub(crate) fn set_stat(
        &mut self,
        who: EntityId,
        stat: StatId,
        value: f64,
        cause: Option<EntityId>,
    ) {
        let (scene, state) = (self.scene, &mut *self.state);
        if scene.stats[stat].feels.is_some() {
            state.population.deliver(who);
        }
        let (kind, attributes) = (
            &scene.kinds[state.population.roster.entities[who].kind],
            &mut state.attributes[who],
        );
        let character = state.population.agents[who]
            .as_mut()
            .map(|agent| &mut agent.character);
        if attributes.set_stat(stat, value, kind, scene, character) {
            state.emptied.push((stat, who, cause));
        }
        self.log
            .note(state.population.roster.id(who), || Fact::Changed {
                stat: scene.scope.stats[stat].clone(),
                to: attributes.stats(kind)[stat],
            });
    }

    fn place(&mut self, who: EntityId, cell: Cell) {
        let (id, view) = (self.id(who), self.state.view(self.scene));
        let (to, now, population) = (
            view.locate(cell, view.place(who)),
            view.now(),
            &mut self.state.population,
        );
        population.deliver(who);
        population.put(who, to);
        population.cues.push(Cue::Placed { who: id, to });
        if let Some(agent) = &mut population.agents[who] {
            agent.state.path.stop();
            self.log
                .observe(id, |notes| agent.character.move_to(to, now, notes));
            agent.character.paint(&self.state.grid, cell, now);
        }
        self.log.note(id, || Fact::Moved {
            to: cell,
            is_crouching: false,
        });
    }

    pub(crate) fn set_gate(&mut self, zone: ZoneId, is_solid: bool) {
        self.state.population.deliver_all();
        self.state.set_gate(self.scene, zone, is_solid);
        self.state.population.cues.push(Cue::Gate {
            zone: self.scene.scope.zones[zone].clone(),
            is_solid,
        });
        let view = self.state.view(self.scene);
        let caught = view
            .roster
            .members(Class::Anyone)
            .filter(|&who| is_solid && view.is_inside(view.place(who), zone));
        let caught: Vec<_> = caught.collect();
        caught.into_iter().for_each(|who| self.step_aside(who));
    }

    /// Puts one who stands in a wall on the nearest open cell.
    pub(crate) fn step_aside(&mut self, who: EntityId) {
        let cell = Cell::at(self.state.population.roster.entities[who].place);
        if let Some(outside) = self
            .state
            .grid
            .nearest_open(cell)
            .filter(|&outside| outside != cell)
        {
            self.place(who, outside);
        }
    }
}
