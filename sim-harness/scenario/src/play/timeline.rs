//! What happens by the clock: the timeline, and what zones and entities give off.

use affect_runtime::{Aim, Class, EntityId};

use super::activity::Participants;
use super::checker::ConditionChecker;
use super::state::Play;
use crate::definition::outcome::Outcome;
use crate::definition::script::{Emitter, TimelineEntry};

impl Play<'_> {
    pub(crate) fn follow_script(&mut self) {
        let (scene, now) = (self.scene, self.state.population.now());
        self.state.agenda.advance(scene, now + scene.tick);
        while let Some(position) = self.state.agenda.next_due() {
            self.play_entry(&scene.timeline[position]);
        }
        self.emit_from_zones();
        self.emit_from_entities();
        self.state.population.deliver_all();
    }

    /// `None` if its source has left.
    fn play_entry(&mut self, entry: &TimelineEntry) -> Option<()> {
        let (scene, condition) = (self.scene, &entry.targets.condition);
        let source = match entry.source {
            Some(kind) => Some(
                self.state
                    .population
                    .roster
                    .members(Class::Named(scene.kinds[kind].name.tag()))
                    .next()?,
            ),
            None => None,
        };
        if let Some(class) = entry.targets.who {
            self.resolve_for(class, &entry.outcome, &|checker, who, parties| {
                parties.extend(
                    checker
                        .holds(condition, Some(who))
                        .then(|| Participants::on(who, source)),
                );
            });
        } else {
            self.state.population.deliver_all();
            if self.state.checker(scene).holds(condition, None) {
                self.resolve_if_there(
                    &entry.outcome,
                    Participants {
                        source,
                        target: None,
                    },
                );
            }
        }
        Some(())
    }

    fn if_due<'e>(&self, emitter: &'e Option<Emitter>) -> Option<&'e Emitter> {
        emitter.as_ref().filter(|emits| {
            emits
                .schedule
                .is_due(self.state.population.now(), self.scene.tick)
        })
    }

    fn emit_from_zones(&mut self) {
        for (id, zone) in self.scene.zones.iter() {
            let Some(emits) = self.if_due(&zone.emits) else {
                continue;
            };
            self.resolve_for(Class::Anyone, &emits.outcome, &|checker, who, parties| {
                let (view, place) = (&checker.view, checker.view.place(who));
                let is_near = |within| {
                    view.roster
                        .is_in_view(place, view.place_of(Aim::Zone(id), place), within)
                };
                if (view.is_inside(place, id) || emits.within.is_some_and(is_near))
                    && checker.holds(&emits.needs, Some(who))
                {
                    parties.push(Participants::on(who, None));
                }
            });
        }
    }

    fn emit_from_entities(&mut self) {
        for (_, kind) in self.scene.kinds.iter() {
            let Some(emits) = self.if_due(&kind.emits) else {
                continue;
            };
            let range = emits.within.unwrap_or(self.scene.longest_sight);
            self.resolve_for(
                Class::Named(kind.name.tag()),
                &emits.outcome,
                &|checker, thing, parties| {
                    let (roster, place, first) = (
                        checker.view.roster,
                        checker.view.place(thing),
                        parties.len(),
                    );
                    roster.each_near(Some(Class::Anyone), place, range, |near, _| {
                        if near.entity != thing
                            && roster.sees(near, place)
                            && checker.holds(&emits.needs, Some(near.entity))
                        {
                            parties.push(Participants::on(near.entity, Some(thing)));
                        }
                    });
                    parties[first..]
                        .sort_unstable_by_key(|parties| parties.target.and_then(Aim::entity));
                },
            );
        }
    }

    /// Has `choose` add the parties for each of `class`, and only then lets `outcome` happen for each of those.
    fn resolve_for(&mut self, class: Class, outcome: &Outcome, choose: &Chooser<'_>) {
        self.state.population.deliver_all();
        let (mut chunks, checker) = (
            std::mem::take(&mut self.state.chunks),
            self.state.checker(self.scene),
        );
        let used = if checker.is_crowd(class) {
            checker.population.workers.for_each(
                chunks.iter_mut().enumerate(),
                |(position, chunk), _| {
                    checker
                        .members_in(position, class)
                        .for_each(|who| choose(&checker, who, &mut chunk.parties));
                },
            );
            chunks.len()
        } else {
            checker
                .view
                .roster
                .members(class)
                .for_each(|who| choose(&checker, who, &mut chunks[0].parties));
            1
        };
        for parties in chunks[..used]
            .iter_mut()
            .flat_map(|chunk| chunk.parties.drain(..))
        {
            self.resolve_if_there(outcome, parties);
        }
        self.state.chunks = chunks;
    }
}

type Chooser<'a> = dyn Fn(&ConditionChecker<'_>, EntityId, &mut Vec<Participants>) + Sync + 'a;
