//! Telling of a battle.

mod epilogue;
pub(crate) mod lines;
mod story;
mod temper;
pub(crate) mod tournament;

use affect_core::ActorId;

use crate::trace::describe::Describer;
use crate::worlds::battle::{Battle, FactionId, FighterId, FlagId, Order, Spot};
pub(crate) use epilogue::epilogue;
pub(crate) use story::{Story, intent_words, order_words};

/// What things in a battle are called.
impl Battle<'_> {
    fn faction_name(&self, faction: FactionId) -> &str {
        self.plan.factions[faction].name.as_str()
    }

    fn mood_name(&self, who: FighterId, mood: usize) -> &str {
        self.troop(who).moods()[mood].name().as_str()
    }

    fn flag_name(&self, flag: FlagId) -> &str {
        let field = &self.plan.field;
        field.objects[field.flags[flag].0].name.as_str()
    }

    /// The place, flag or enemy that an order is about.
    fn object_of(&self, order: Order) -> String {
        match order {
            Order::FireAt(foe) | Order::AttackTo(foe) => self.name(foe),
            Order::AreaFire(spot) | Order::DefendPosition(spot) | Order::TakePosition(spot) => {
                match spot {
                    Spot::Place(place) => self.plan.field.places[place].name.to_string(),
                    Spot::Flag(flag) => self.flag_name(flag).to_owned(),
                }
            }
        }
    }

    pub(crate) fn describing<T>(
        &self,
        who: FighterId,
        describe: impl FnOnce(&Describer<'_>) -> T,
    ) -> T {
        let name_of = |actor: ActorId| {
            self.fighter(actor)
                .map_or_else(|| "someone".to_owned(), |other| self.name(other))
        };
        describe(&Describer {
            profile: self.troop(who).archetype.profile(),
            leaves: &[],
            me: self.character(who).actor().id(),
            name_of: &name_of,
        })
    }
}
