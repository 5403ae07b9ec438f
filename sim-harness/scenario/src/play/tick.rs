//! The order of things in a tick.

use affect_runtime::{Aim, Cue, EntityId};
use behavior_tree::Status;

use super::activity::Participants;
use super::failure::{FailureReason, ended};
use super::state::Play;
use crate::expectation::{Mode, Verdict};

impl Play<'_> {
    pub(crate) fn tick(&mut self) {
        self.state.population.begin_tick(self.log);
        self.despawn_removed();
        if self.state.population.has_slots_to_free() {
            self.free_slots();
        }
        self.pass_time();
        self.follow_script();
        self.state.population.discover(self.log);
        self.show_all();
        self.publish();
        self.record_sightings();
        self.decide();
        self.finish_deeds();
        self.state.population.end_tick();
        self.end_if_due();
        self.judge();
        self.close_accounts();
    }

    /// Clears every reference to the despawned, so that newcomers can have their slots.
    fn free_slots(&mut self) {
        let state = &mut *self.state;
        for who in state.population.roster.entities.ids() {
            let roster = &state.population.roster;
            let is_gone = |other: &mut EntityId| !roster.entities[*other].exists();
            let is_lost = |aim: &mut Aim| aim.entity().as_mut().is_some_and(is_gone);
            let activity = &mut state.activities[who];
            state.attributes[who].attacker.take_if(is_gone);
            let is_void = activity
                .order
                .take_if(|order| order.aim.as_mut().is_some_and(is_lost))
                .is_some();
            let mut has_failed_order = is_void;
            activity.is_stuck |= is_void;
            for task in &mut activity.tasks {
                task.goal.take_if(is_lost);
                if task.order.aim.take_if(is_lost).is_some() && task.result.is_none() {
                    task.result = Some(Status::Failure);
                    has_failed_order |= task.leaf.is_none();
                    FailureReason::NoTarget.note(
                        roster.id(who),
                        task.order.action,
                        self.scene,
                        self.log,
                    );
                    self.log.note(roster.id(who), || {
                        ended(task.order.action, Status::Failure, self.scene)
                    });
                }
            }
            let failure = Cue::Obeyed {
                who: roster.id(who),
                has_succeeded: false,
            };
            state
                .population
                .cues
                .extend(has_failed_order.then_some(failure));
        }
        let exists = |who: EntityId| state.population.roster.entities[who].exists();
        state.emptied.retain_mut(|(_, owner, cause)| {
            cause.take_if(|cause| !exists(*cause));
            exists(*owner)
        });
        state.population.free_slots();
    }

    fn finish_deeds(&mut self) {
        self.state.counts.forget();
        // A deed may spawn someone, and so add a chunk.
        for rank in 0..self.state.population.busy_chunks().len() {
            let position = self.state.population.busy_chunks()[rank];
            let mut deeds = std::mem::take(&mut self.state.chunks[position].deeds);
            deeds.drain(..).for_each(|deed| self.finish(deed));
            self.state.chunks[position].deeds = deeds;
        }
        self.state.population.deliver_all();
    }

    fn end_if_due(&mut self) {
        let (scene, checker) = (self.scene, self.state.checker(self.scene));
        let mut endings = scene.endings.iter().enumerate();
        let Some((position, who)) = endings.find_map(|(position, ending)| {
            Some((position, checker.first_in_turn(&ending.question, true)?))
        }) else {
            return;
        };
        self.state.ending = Some(position);
        if let Some(text) = &scene.endings[position].text {
            self.tell(
                text,
                Participants {
                    source: who,
                    target: who.map(Aim::Entity),
                },
                false,
            );
        }
        for who in self.state.population.roster.entities.ids() {
            self.state.population.halt_commands(who, |_| true);
        }
    }

    /// Settles the expectations that can be settled after the latest tick.
    pub(crate) fn judge(&mut self) {
        let (scene, mut verdicts) = (self.scene, std::mem::take(&mut self.state.verdicts));
        let (state, checker) = (&*self.state, self.state.checker(scene));
        let is_last_tick = state.ending.is_some() || state.population.ticks() == state.length;
        for (verdict, expectation) in verdicts
            .iter_mut()
            .zip(&scene.expectations)
            .filter(|(verdict, _)| **verdict == Verdict::Open)
        {
            let anyone = |answer| match expectation.watch.mode {
                Mode::Finally => checker.first(&expectation.question, answer).is_some(),
                _ => checker
                    .first_in_turn(&expectation.question, answer)
                    .is_some(),
            };
            *verdict =
                expectation
                    .watch
                    .verdict(state.population.now(), scene.tick, is_last_tick, anyone);
        }
        self.state.verdicts = verdicts;
    }
}
