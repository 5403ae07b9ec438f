//! The effects that reach into minds: telling, blaming, forgetting, setting a relation and easing stress.

use affect_core::Intensity;
use affect_runtime::{EntityId, Population};
use affect_trace::Fact;
use appraisal::{Event, Memory, Query};

use super::state::Play;
use crate::definition::outcome::Influence;

impl Play<'_> {
    /// `None` if nothing comes of it.
    pub(crate) fn influence(
        &mut self,
        influence: &Influence,
        who: EntityId,
        other: Option<EntityId>,
    ) -> Option<()> {
        other
            .into_iter()
            .chain([who])
            .for_each(|party| self.state.population.deliver(party));
        let Population { roster, agents, .. } = &mut self.state.population;
        let (id, now) = (roster.id(who), roster.clock.now);
        let other = other
            .filter(|&other| other != who)
            .map(|other| (other, &roster.entities[other].actor));
        match influence {
            Influence::Hear(query) => {
                let (teller, actor) = other?;
                let [telling, hearing] = [teller, who].map(|entity| {
                    agents[entity]
                        .as_ref()
                        .map(|agent| agent.character.outlook(now))
                });
                let (telling, hearing) = (telling?, hearing?);
                // Only being asked about that very kind of deed gets a confession.
                let is_small_talk = *query == Query::default();
                let is_withheld = |event: &Event| {
                    is_small_talk
                        && event.is_secret()
                        && event.source().is_some_and(|doer| doer.id() == actor.id())
                };
                let is_news = |memory: &Memory| {
                    query.matches(memory)
                        && !is_withheld(memory.event())
                        && !hearing.profile().knows(hearing.mind(), memory)
                };
                let story = telling
                    .profile()
                    .first_to_mind(telling.mind(), now, is_news)?
                    .clone();
                let (profile, mind) = agents[who].as_mut()?.character.inner_life();
                let position = self.log.position();
                let is_believed = self
                    .log
                    .observe(id, |notes| profile.hear(mind, actor, &story, now, notes));
                if self.log.is_listening() {
                    let gossip = Fact::Gossiped {
                        hearer: id,
                        event: Box::new(story.event().clone()),
                        is_believed,
                    };
                    self.log.insert(position, actor.id(), [gossip]);
                }
            }
            Influence::Blame(query) => {
                let (profile, mind) = agents[who].as_mut()?.character.inner_life();
                let unsolved = profile
                    .first_to_mind(mind, now, |memory| {
                        query.matches(memory) && memory.event().source().is_none()
                    })?
                    .event()
                    .id();
                let (_, doer) = other?;
                self.log
                    .observe(id, |notes| profile.blame(mind, unsolved, doer, now, notes));
            }
            Influence::Forget(query) => drop(
                agents[who]
                    .as_mut()?
                    .character
                    .mind_mut()
                    .forget(|memory| query.matches(memory)),
            ),
            Influence::Refill(reservoir) => agents[who]
                .as_mut()?
                .character
                .strain(now)
                .refill(*reservoir, Intensity::FULL),
            Influence::Relieve(stressor) => agents[who]
                .as_mut()?
                .character
                .strain(now)
                .relieve(*stressor),
            Influence::Relate(to) => {
                let (actor, (profile, mind)) =
                    (other?.1, agents[who].as_mut()?.character.inner_life());
                let from = profile.relation(mind, actor, now);
                mind.set_relation(actor.id(), *to);
                self.log.note(id, || Fact::Related {
                    other: actor.id(),
                    from,
                    to: *to,
                });
            }
        }
        self.show(who);
        Some(())
    }
}
