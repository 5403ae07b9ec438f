//! Things from which those who were not there learn what has happened.

use affect_core::ActorId;
use affect_trace::{Fact, Log};
use appraisal::Event;
use serde::{Deserialize, Serialize};

use super::Population;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Evidence {
    /// They name no doer.
    pub(super) events: Vec<Event>,
    /// Those who have seen it, in order.
    pub(super) seen_by: Vec<ActorId>,
}

impl Population {
    /// Lets each who now sees a piece of evidence for the first time perceive what it shows. They must then be [shown](Self::next_unshown).
    #[doc(hidden)]
    pub fn discover(&mut self, log: &mut Log) {
        let (mut all, mut onlookers) = (
            std::mem::take(&mut self.evidence),
            std::mem::take(&mut self.queue.hearers.who),
        );
        for (&thing, evidence) in &mut all {
            let Some(slot) = self
                .roster
                .find(thing)
                .filter(|&slot| self.roster.entities[slot].is_present())
            else {
                continue;
            };
            onlookers.clear();
            self.find_onlookers(self.roster.entities[slot].place, &mut onlookers);
            onlookers.sort_unstable();
            for &who in &onlookers {
                let id = self.roster.id(who);
                let Err(position) = evidence.seen_by.binary_search(&id) else {
                    continue;
                };
                evidence.seen_by.insert(position, id);
                self.deliver(who);
                let Some(agent) = &mut self.agents[who] else {
                    continue;
                };
                let (profile, mind) = agent.character.inner_life();
                let Some(news) = evidence
                    .events
                    .iter()
                    .find(|event| !profile.has_counted(mind, event))
                else {
                    continue;
                };
                log.note(id, || Fact::Discovered {
                    evidence: thing,
                    event: Box::new(news.clone()),
                });
                for event in &evidence.events {
                    log.observe(id, |notes| {
                        profile.appraise(mind, event, self.roster.clock.now, notes)
                    });
                }
                self.unshown.push_back(who);
            }
        }
        (self.evidence, self.queue.hearers.who) = (all, onlookers);
    }
}
