//! The effects that reach into minds: telling, blaming, forgetting, setting a relation and easing stress.

use affect_core::{Intensity, Tag, Valence};
use appraisal::Query;

use super::ids::PieceId;
use super::log::Witness;
use super::record::Record;
use super::resolve::Resolver;

#[derive(Clone, Debug)]
pub(super) enum Influence {
    /// The other tells it a memory of this kind that is news to it.
    Hear(Query),
    /// It learns that the other did a deed of this kind.
    Blame(Query),
    Forget(Query),
    /// Its relation with the other.
    Relate(Valence),
    /// One of its reservoirs.
    Refill(Tag),
    /// A lasting stressor.
    Relieve(Tag),
}

impl Resolver<'_, '_> {
    /// `None` if nothing comes of it.
    pub(super) fn influence(
        &mut self,
        influence: &Influence,
        who: PieceId,
        other: Option<PieceId>,
    ) -> Option<()> {
        let now = self.stage.now;
        other
            .into_iter()
            .chain([who])
            .for_each(|party| self.deliver(party));
        let other = other
            .filter(|&other| other != who)
            .map(|other| (other, &self.stage.pieces[other].actor));
        match influence {
            Influence::Hear(query) => {
                let (teller, actor) = other?;
                let [telling, hearing] = [teller, who].map(|piece| {
                    self.agents[piece]
                        .as_ref()
                        .map(|agent| agent.character.outlook(now))
                });
                let (telling, hearing) = (telling?, hearing?);
                let is_news = |memory: &_| {
                    query.matches(memory) && !hearing.profile().knows(hearing.mind(), memory)
                };
                let story = telling
                    .profile()
                    .first_to_mind(telling.mind(), now, is_news)?
                    .clone();
                let (profile, mind) = self.agents[who].as_mut()?.character.inner_life();
                let position = self.log.len();
                let is_believed = profile.hear(
                    mind,
                    actor,
                    &story,
                    now,
                    &mut Witness { who, log: self.log },
                );
                if self.log.is_listening() {
                    self.log.note_before(
                        position,
                        Record::Gossiped {
                            teller,
                            hearer: who,
                            event: Box::new(story.event().clone()),
                            is_believed,
                        },
                    );
                }
            }
            Influence::Blame(query) => {
                let (profile, mind) = self.agents[who].as_mut()?.character.inner_life();
                let unsolved = profile
                    .first_to_mind(mind, now, |memory| {
                        query.matches(memory) && memory.event().source().is_none()
                    })?
                    .event()
                    .id();
                profile.blame(
                    mind,
                    unsolved,
                    other?.1,
                    now,
                    &mut Witness { who, log: self.log },
                );
            }
            Influence::Forget(query) => drop(
                self.agents[who]
                    .as_mut()?
                    .character
                    .mind_mut()
                    .forget(|memory| query.matches(memory)),
            ),
            Influence::Refill(reservoir) => self.agents[who]
                .as_mut()?
                .character
                .strain(now)
                .refill(*reservoir, Intensity::FULL),
            Influence::Relieve(stressor) => self.agents[who]
                .as_mut()?
                .character
                .strain(now)
                .relieve(*stressor),
            Influence::Relate(to) => {
                let (actor, (profile, mind)) =
                    (other?.1, self.agents[who].as_mut()?.character.inner_life());
                let from = profile.relation(mind, actor, now);
                mind.set_relation(actor.id(), *to);
                self.log.note(|| Record::Related {
                    who,
                    other: actor.id(),
                    from,
                    to: *to,
                });
            }
        }
        self.show_mood(who);
        Some(())
    }
}
