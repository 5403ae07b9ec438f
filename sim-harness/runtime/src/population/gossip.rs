//! Characters telling each other stories, and the reputations that come of it.

use affect_core::{ActorId, Valence};
use affect_trace::{Fact, Log};
use appraisal::{EventId, Query, Story};

use super::Population;
use crate::error::Error;
use crate::ids::EntityId;
use crate::kind::Class;
use crate::occurrence::{Announcement, Occurrence};

impl Population {
    /// Has `teller` tell `hearer` the [story](appraisal::Profile::story_for) that comes to mind of those that match `query`,
    /// however far apart they are. Says whether there was one, and it was believed.
    pub fn tell(&mut self, teller: ActorId, hearer: ActorId, query: &Query) -> Result<bool, Error> {
        let [teller, hearer] = [self.mind(teller)?, self.mind(hearer)?];
        let story = self.story_for(teller, hearer, query);
        Ok(story.is_some_and(|story| {
            self.with_log(|population, log| population.tell_and_show(teller, hearer, story, log))
        }))
    }

    /// Has `teller`, who needs no mind, tell `hearer` the lie that the source of `occurrence` did it. If it remembers such
    /// a deed by another, the lie is about that one; otherwise all is made up. Says whether it was believed.
    pub fn lie(
        &mut self,
        teller: ActorId,
        hearer: ActorId,
        occurrence: Occurrence<'_>,
    ) -> Result<bool, Error> {
        let (teller, hearer, claim) = (
            self.roster.require(teller)?,
            self.mind(hearer)?,
            self.resolve(occurrence)?,
        );
        let story = self.make_up(teller, &claim).ok_or_else(|| {
            Error::Refused("a lie needs an event, and someone to blame for it".to_owned())
        })?;
        Ok(self.with_log(|population, log| population.tell_and_show(teller, hearer, story, log)))
    }

    /// The mean of what the deeds of `who` have earned with the others who are [`named`](Self::named) so. It goes through them all.
    pub fn reputation(&self, who: ActorId, among: &str) -> Result<Valence, Error> {
        let own = self.roster.require(who)?;
        let (mut sum, mut count) = (0.0, 0.0_f32);
        for agent in self
            .roster
            .members(Class::called(among))
            .filter(|&other| other != own)
            .filter_map(|other| self.agents[other].as_ref())
        {
            let outlook = agent.character.outlook(self.now());
            let earned = outlook
                .profile()
                .earned(outlook.mind(), self.now())
                .find(|&(id, _)| id == who);
            (sum, count) = (sum + earned.map_or(0.0, |(_, earned)| earned), count + 1.0);
        }
        Ok(Valence::clamped(sum / count.max(1.0)))
    }

    /// The slot of a character.
    #[doc(hidden)]
    pub fn mind(&self, id: ActorId) -> Result<EntityId, Error> {
        let who = self.roster.require(id)?;
        self.agents[who]
            .as_ref()
            .map(|_| who)
            .ok_or(Error::NoMind(id))
    }

    #[doc(hidden)]
    pub fn story_for(&self, teller: EntityId, hearer: EntityId, query: &Query) -> Option<Story> {
        let [telling, hearing] = [teller, hearer]
            .map(|who| Some(self.agents[who].as_ref()?.character.outlook(self.now())));
        let (telling, hearing) = (telling?, hearing?);
        telling.profile().story_for(
            telling.mind(),
            query,
            (hearing.profile(), hearing.mind()),
            self.now(),
        )
    }

    #[doc(hidden)]
    pub fn make_up(&mut self, teller: EntityId, claim: &Announcement<'_>) -> Option<Story> {
        let (culprit, now) = (
            self.roster.entities[claim.source?].actor.clone(),
            self.now(),
        );
        self.event_count += 1;
        let parts = self.compose(claim, EventId(self.event_count)).0;
        let made_up = self.queue.events[parts].first()?;
        let remembered = self.agents[teller].as_ref().and_then(|agent| {
            let outlook = agent.character.outlook(now);
            outlook
                .profile()
                .first_to_mind(outlook.mind(), now, |memory| {
                    let event = memory.event();
                    event.action() == made_up.action()
                        && event.consequences().eq(made_up.consequences())
                        && event.source().is_none_or(|doer| doer.id() != culprit.id())
                })
        });
        let (event, at) = remembered.map_or((made_up, now), |memory| (memory.event(), memory.at()));
        Some(Story::lie(event, &culprit, at))
    }

    /// Says whether it is believed. The hearer must then be [shown](Self::show).
    #[doc(hidden)]
    pub fn pass_on(
        &mut self,
        teller: EntityId,
        hearer: EntityId,
        story: Story,
        log: &mut Log,
    ) -> bool {
        let (teller, id, now, position) = (
            &self.roster.entities[teller].actor,
            self.roster.id(hearer),
            self.roster.clock.now,
            log.position(),
        );
        let Some((profile, mind)) = self.agents[hearer]
            .as_mut()
            .map(|agent| agent.character.inner_life())
        else {
            return false;
        };
        let is_believed = log.observe(id, |notes| profile.listen(mind, teller, &story, now, notes));
        if log.is_listening() {
            log.insert(
                position,
                teller.id(),
                [Fact::Gossiped {
                    hearer: id,
                    story: Box::new(story),
                    is_believed,
                }],
            );
        }
        is_believed
    }

    fn tell_and_show(
        &mut self,
        teller: EntityId,
        hearer: EntityId,
        story: Story,
        log: &mut Log,
    ) -> bool {
        let is_believed = self.pass_on(teller, hearer, story, log);
        self.show(hearer, log, &|_| false);
        is_believed
    }
}
