//! The effects that reach into minds: telling, lying, blaming, forgetting, setting a relation and easing stress.

use affect_core::Intensity;
use affect_runtime::{Announcement, EntityId, Id, Population};
use affect_trace::Fact;

use super::activity::Participants;
use super::effects::Cause;
use super::state::Play;
use crate::definition::effect::Influence;
use crate::definition::ids::EventKindId;
use crate::definition::spec::Role;
use crate::definition::target::Target;

impl Play<'_> {
    /// The source tells the target that the one whom `about` means did an `event`. If that is made up, it was done to the liar.
    pub(crate) fn lie(
        &mut self,
        event: EventKindId,
        about: Target,
        parties: Participants,
    ) -> Option<()> {
        let (liar, hearer) = parties
            .source
            .zip(parties.playing(Role::Target))
            .filter(|&(liar, hearer)| liar != hearer && self.is_present(hearer))?;
        // Of several, it blames one who is not listening.
        let culprit = self.seeing(parties, |own| {
            own.nearest(about, &|other| other != hearer)
                .or_else(|| own.find(about))
        });
        let culprit = culprit?.entity().filter(|&culprit| culprit != liar)?;
        let story = self.state.population.make_up(
            liar,
            &Announcement::between(event.position(), Some(culprit), Some(liar)),
        )?;
        self.state.population.pass_on(liar, hearer, story, self.log);
        self.show(hearer);
        Some(())
    }

    /// `None` if nothing comes of it.
    pub(crate) fn influence(
        &mut self,
        influence: &Influence,
        who: EntityId,
        other: Option<EntityId>,
        cause: Cause<'_>,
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
                let (teller, population) = (other?.0, &mut self.state.population);
                let story = population.story_for(teller, who, query)?;
                population.pass_on(teller, who, story, self.log);
            }
            Influence::Expose(query) => {
                let (profile, mind) = agents[who].as_mut()?.character.inner_life();
                self.log
                    .observe(id, |notes| profile.expose(mind, query, now, notes));
            }
            Influence::Reset(cooldown) => {
                agents[who].as_mut()?.character.reset_cooldown(*cooldown);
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
            Influence::Relate(amount) | Influence::AddToRelation(amount) => {
                let (actor, (profile, mind)) =
                    (other?.1, agents[who].as_mut()?.character.inner_life());
                let from = profile.relation(mind, actor, now);
                match influence {
                    Influence::Relate(_) => mind.set_relation(actor.id(), *amount),
                    _ => profile.add_to_relation(mind, actor, *amount, now, &mut ()),
                }
                self.log.note(id, || Fact::Related {
                    other: actor.id(),
                    from,
                    to: profile.relation(mind, actor, now),
                    cause: Some(cause.words()),
                });
            }
        }
        self.show(who);
        Some(())
    }
}
