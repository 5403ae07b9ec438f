//! Effects changing the world.

use std::sync::Arc;

use affect_core::{KeyPath, Valence};
use affect_runtime::{Class, Cue, EntityId, ZoneId};
use affect_trace::Fact;
use pathfind::Cell;

use super::activity::Participants;
use super::state::Play;
use crate::definition::effect::{Amount, Effect};
use crate::definition::ids::StatId;
use crate::definition::scope::AMOUNT_LIMIT;

/// The outcome that an effect is part of.
#[derive(Clone, Copy)]
pub(crate) struct Cause<'a> {
    /// Where the scenario has it.
    pub(crate) path: &'a KeyPath,
    pub(crate) needs: Option<&'a str>,
    pub(crate) sentence: Option<&'a Arc<str>>,
    /// The sentence for the outcome that led to it.
    pub(crate) earlier: Option<&'a Arc<str>>,
}

impl Cause<'_> {
    /// A sentence on what did it.
    pub(crate) fn words(self) -> String {
        match (self.sentence, self.needs) {
            (Some(sentence), _) => sentence.to_string(),
            (None, Some(needs)) => format!(
                "That is because {needs}, by `{}` in the scenario.",
                self.path
            ),
            (None, None) => format!("That is an effect of `{}` in the scenario.", self.path),
        }
    }
}

impl Play<'_> {
    /// `None` if the one whom it would befall is not there.
    pub(crate) fn affect(
        &mut self,
        effect: &Effect,
        parties: Participants,
        cause: Cause<'_>,
    ) -> Option<()> {
        let present = |role| parties.playing(role).filter(|&who| self.is_present(who));
        match *effect {
            Effect::Add(role, stat, amount) | Effect::Set(role, stat, amount) => {
                let who = present(role)?;
                let base = if matches!(effect, Effect::Add(..)) {
                    self.current_stat(who, stat)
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

                self.log.note(population.roster.id(who), || Fact::Stirred {
                    emotion,
                    amount,
                    cause: Some(cause.words()),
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
                self.note_removal(self.id(who));
                self.log.note(self.id(who), || Fact::Left {
                    how: cause.sentence.or(cause.earlier).cloned(),
                });
            }
            Effect::Mind(role, ref influence) => self.influence(
                influence,
                present(role)?,
                parties.playing(role.other()),
                cause,
            )?,
            Effect::Lie(event, about) => self.lie(event, about, parties)?,
            Effect::Take(role, stat, most) => self.transfer(
                stat,
                most,
                [present(role.other())?, present(role)?],
                parties.source,
            ),
            Effect::Spawn(role, kind, zone) => {
                let state = &mut *self.state;
                let here = parties
                    .playing(role)
                    .map(|who| state.population.roster.entities[who].place);
                let place = match zone {
                    None => here?,
                    Some(zone) => {
                        let (area, is_open) = (&self.scene.zones[zone].area, |cell| {
                            state.grid.is_open(cell)
                        });
                        let near = here.and_then(|here| {
                            area.pick(Cell::at(here), &mut state.population.rng, is_open)
                        });
                        near.or_else(|| area.pick_in(0, &mut state.population.rng, is_open))?
                            .place(state.grid.area())
                    }
                };
                self.spawn(kind, place)?;
            }
            Effect::Block(zone) => self.set_gate(zone, true),
            Effect::Open(zone) => self.set_gate(zone, false),
        }
        Some(())
    }

    /// Moves up to `most` of a stat, as far as the giver has it and the taker has room. A stat with no `min` stops at 0.
    fn transfer(
        &mut self,
        stat: StatId,
        most: Option<Amount>,
        [from, to]: [EntityId; 2],
        cause: Option<EntityId>,
    ) {
        let (bounds, most) = (
            &self.scene.stats[stat],
            most.map_or(f64::INFINITY, |most| {
                most.draw(&mut self.state.population.rng)
            }),
        );
        let [had, has] = [from, to].map(|who| self.current_stat(who, stat));
        let floor = if bounds.min == -AMOUNT_LIMIT {
            0.0
        } else {
            bounds.min
        };
        let amount = most.min(had - floor).min(bounds.max - has);
        if amount > 0.0 && from != to {
            self.set_stat(from, stat, had - amount, cause);
            self.set_stat(to, stat, has + amount, cause);
        }
    }

    /// The stats of one out of focus are as of its last turn, so this first brings them up to date.
    fn current_stat(&mut self, who: EntityId, stat: StatId) -> f64 {
        let (scene, state) = (self.scene, &mut *self.state);
        let (kind, attributes) = (
            &scene.kinds[state.population.roster.entities[who].kind],
            &mut state.attributes[who],
        );
        let missed = match scene.stats[stat].per_second {
            0.0 => 0.0,
            _ => state.population.make_up_time(who).as_secs_f64(),
        };
        for (id, moving) in scene.stats.iter().filter(|_| missed > 0.0) {
            let value = attributes.stats(kind)[id] + moving.per_second * missed;
            if attributes.set_stat(id, value, kind, scene, None) {
                state.emptied.push((id, who, None));
            }
        }
        attributes.stats(kind)[stat]
    }

    pub(crate) fn set_stat(
        &mut self,
        who: EntityId,
        stat: StatId,
        value: f64,
        cause: Option<EntityId>,
    ) {
        self.current_stat(who, stat);
        let (scene, state) = (self.scene, &mut *self.state);
        if scene.stats[stat].runs_out() {
            state.population.wake(who);
        }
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
