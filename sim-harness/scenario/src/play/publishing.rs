//! Working out, ahead of the turns, what characters ask about each other's minds.

use std::sync::atomic::{AtomicU32, Ordering};

use affect_core::ActorId;
use affect_runtime::{Class, EntityId};
use hashbrown::HashMap;

use super::state::{Play, State};
use super::view::View;
use super::viewpoint::Viewpoint;
use crate::definition::condition::{Condition, Measure};
use crate::definition::scene::Scene;

/// The counts with a `where`, each worked out by the first who asks. They hold while the world stands still.
#[derive(Debug, Default)]
pub(crate) struct Counts(Vec<AtomicU32>);

const UNKNOWN: u32 = u32::MAX;

impl Counts {
    pub(crate) fn new(scene: &Scene) -> Self {
        Self(
            scene
                .published
                .counts
                .iter()
                .map(|_| UNKNOWN.into())
                .collect(),
        )
    }

    pub(crate) fn forget(&self) {
        self.0
            .iter()
            .for_each(|count| count.store(UNKNOWN, Ordering::Relaxed));
    }

    /// Threads that count at once all come to the same number.
    pub(crate) fn get_or(&self, position: Option<usize>, count: impl FnOnce() -> usize) -> f64 {
        let known = position.map(|position| &self.0[position]);
        let count = known
            .map(|known| known.load(Ordering::Relaxed))
            .filter(|&count| count != UNKNOWN)
            .unwrap_or_else(|| count() as u32);
        known.inspect(|known| known.store(count, Ordering::Relaxed));
        count.into()
    }
}

impl Play<'_> {
    pub(crate) fn publish(&mut self) {
        let (scene, measures) = (self.scene, &self.scene.published.personal);
        if measures.is_empty() {
            return;
        }
        let State {
            population,
            grid,
            attributes,
            teams,
            counts,
            chunks,
            ..
        } = &mut *self.state;
        counts.forget();
        population.take_turns(self.log, chunks.iter_mut(), |thinker, turn, chunk| {
            let view = View {
                scene,
                roster: turn.roster,
                grid,
                attributes,
                teams,
                counts,
            };
            let outlook = thinker.character.outlook(view.now());
            let own = Viewpoint::own(&view, turn.me, &outlook, &turn.state.perception);
            for (position, measure) in measures.iter().enumerate() {
                // A save may be JSON, which has no endless distance.
                let number = own.published_number(measure).min(f64::MAX);
                if attributes[turn.me].published.get(position) != Some(&number) {
                    chunk.published.push((turn.me, position, number));
                }
            }
        });
        for &busy in population.busy_chunks() {
            for (who, position, number) in chunks[busy].published.drain(..) {
                attributes[who].published.resize(measures.len(), 0.0);
                attributes[who].published[position] = number;
            }
        }
        // Going through everyone's bonds is dear, and a reputation changes slowly.
        if population.ticks().is_multiple_of(population.longest_turn()) {
            for (position, measure) in measures.iter().enumerate() {
                if let Condition::Measured(Measure::Reputation(among), ..) = measure {
                    self.state
                        .publish_reputations(*among, position, measures.len());
                }
            }
        }
    }
}

impl State {
    /// As [`Population::reputation`](affect_runtime::Population::reputation), for everyone at once.
    fn publish_reputations(&mut self, among: Class, position: usize, measures: usize) {
        let (population, now, sums) = (&self.population, self.population.now(), &mut self.earned);
        let judge = |who: EntityId| {
            population.agents[who].as_ref().filter(|_| {
                population
                    .roster
                    .includes(among, population.roster.entities[who].kind)
            })
        };
        let mut judges = 0.0_f32;
        sums.clear();
        for agent in population.roster.members(among).filter_map(judge) {
            let outlook = agent.character.outlook(now);
            judges += 1.0;
            outlook
                .profile()
                .earned(outlook.mind(), now)
                .for_each(|(id, earned)| *sums.entry(id).or_default() += earned);
        }
        for who in population.roster.members(Class::Anyone) {
            let (sum, others) = (
                sums.get(&population.roster.id(who)),
                judges - f32::from(judge(who).is_some()),
            );
            self.attributes[who].published.resize(measures, 0.0);
            self.attributes[who].published[position] = (sum.unwrap_or(&0.0) / others.max(1.0))
                .clamp(-1.0, 1.0)
                .into();
        }
    }
}

/// Working memory: what each has earned in all.
pub(crate) type Earned = HashMap<ActorId, f32>;
