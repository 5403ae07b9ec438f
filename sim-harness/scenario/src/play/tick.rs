//! The order of things in a tick.

use affect_runtime::Aim;
use affect_trace::Log;

use super::agent::Participants;
use super::checker::ConditionChecker;
use super::world::GridWorld;
use crate::expectation::Verdict;

impl GridWorld<'_> {
    pub fn tick(&mut self, log: &mut Log) {
        self.state.now = self.time_of(self.ticks);
        log.now = self.state.now;
        self.scratch.threads.prepare();
        self.pass_time(log);
        self.follow_script(log);
        self.record_sightings();
        self.decide(log);
        self.move_all(log);
        self.finish_deeds(log);
        self.ticks += 1;
        self.judge(log);
    }

    /// Makes the whole run this long, if that is longer than the scenario. A shorter one is only cut short.
    pub fn extend_to(&mut self, ticks: u64) {
        let was_over = self.ticks > 0 && self.ticks == self.length && self.ending.is_none();
        self.length = self.length.max(ticks);
        if was_over && self.ticks < self.length {
            // What was settled only because the run was over is open again.
            let now = self.state.now;
            let last = self
                .verdicts
                .iter_mut()
                .filter(|verdict| [Verdict::Met(now), Verdict::Unmet(now)].contains(verdict));
            last.for_each(|verdict| *verdict = Verdict::Open);
            self.judge(&mut Log::default());
        }
    }

    fn finish_deeds(&mut self, log: &mut Log) {
        let mut resolver = self.resolver(log);
        for chunk in 0..resolver.chunks.0.len() {
            let mut deeds = std::mem::take(&mut resolver.chunks.0[chunk].deeds);
            deeds.drain(..).for_each(|deed| resolver.finish(deed));
            resolver.chunks.0[chunk].deeds = deeds;
        }
        resolver.deliver_all();
    }

    pub(crate) fn judge(&mut self, log: &mut Log) {
        let scene = self.state.scene;
        let checker = ConditionChecker {
            state: &self.state,
            agents: &self.agents,
        };
        let mut endings = scene.endings.iter().enumerate();
        let ending = endings.find_map(|(position, ending)| {
            Some((position, checker.first(&ending.question, true)?))
        });
        if let Some((position, who)) = ending {
            self.ending = Some(position);
            if let Some(text) = &scene.endings[position].text {
                let parties = Participants {
                    source: who,
                    target: who.map(Aim::Entity),
                };
                self.resolver(log).tell(text, parties, false);
            }
        }
        let checker = ConditionChecker {
            state: &self.state,
            agents: &self.agents,
        };
        for (verdict, expectation) in self
            .verdicts
            .iter_mut()
            .zip(&scene.expectations)
            .filter(|(verdict, _)| **verdict == Verdict::Open)
        {
            let is_last_tick = self.ending.is_some() || self.ticks == self.length;
            *verdict = checker.verdict(expectation, is_last_tick);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::load::{Changes, GridScenario, ScenarioFile};

    #[test]
    fn a_steady_tick_allocates_nothing() {
        const SHUTTLE: &str = "
            tick = 1
            population = 140
            map.rows = ['A....B#', '#######']
            zones = { a.area.mark = 'A', b = { area.mark = 'B', emits = { every = 2, event = 'hail' } } }
            events.hail = { consequences = ['be_hailed'] }
            actions.hail = { target = 'anyone', event = 'hail' }
            [characters.walker]
            count = 2
            start = 'a'
            profile = { consequences.be_hailed = 0.9, habituation.pleasant = 0, memory.capacity = 4 }
            routes.emotion_maps.maps.joy = 1
            brain.root.sequence = [
              { action = 'go_to', args.target = 'b' }, { action = 'hail' }, { action = 'go_to', args.target = 'a' },
            ]";
        let files = |_: &Path| Ok(SHUTTLE.into());
        let file = ScenarioFile::read(Path::new("shuttle.toml"), Changes::none(&files));
        let scenario = GridScenario::load(file.unwrap()).unwrap();
        let (mut world, mut log) = (GridWorld::new(&scenario.scene, 1), Log::default());
        (0..200).for_each(|_| world.tick(&mut log));
        let before = world.workload();
        let counted = allocation_counter::measure(|| (0..40).for_each(|_| world.tick(&mut log)));
        let after = world.workload();
        assert!(
            after.routes() > before.routes() + 1000 && after.appraisals > before.appraisals + 1000
        );
        assert_eq!(counted.count_total, 0);
    }
}
