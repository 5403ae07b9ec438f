//! A battle as stories and traces see it. Fighters come first among its actors, then mobile objects, then flags.

use std::time::Duration;

use affect_core::{ActorId, Mood, Name, Place};
use affect_runtime::Id;
use affect_trace::line::{Map, Zone};
use affect_trace::{Being, Fact, World};
use appraisal::Dictionaries;
use pathfind::{Cell, Ground};

use super::ids::{FactionId, FighterId, FlagId, PropId};
use super::order::{Order, Spot};
use super::play::battle::Battle;
use super::state::Fighter;

/// In a battle an action fails only if it is not allowed.
const FAILURES: [(&str, &str); 15] = [
    ("advance", "has no enemy to go for"),
    ("retreat", "has no enemy to back from"),
    ("obey", "needs an order"),
    ("pursue", "needs a fleeing enemy in sight"),
    ("rally", "needs an ally in sight"),
    ("escape", "needs a way to an escape zone"),
    ("run", "needs more energy"),
    ("quick_attack", NO_ATTACK),
    ("soft_attack", NO_ATTACK),
    ("hard_attack", NO_ATTACK),
    ("dummy_attack", NO_ATTACK),
    ("soft_block", NO_BLOCK),
    ("block", NO_BLOCK),
    ("full_block", NO_BLOCK),
    ("dodge", "needs more energy"),
];

const NO_ATTACK: &str = "needs such an attack, and the energy for it";

const NO_BLOCK: &str = "needs a blow that it can block, and the energy for it";

impl Battle<'_> {
    pub fn faction_name(&self, faction: FactionId) -> &str {
        self.definition.factions[faction].name.as_str()
    }

    pub fn mood_name(&self, who: FighterId, mood: usize) -> &str {
        self.troop(who).moods()[mood].name().as_str()
    }

    pub fn flag_name(&self, flag: FlagId) -> &str {
        let field = &self.definition.field;
        field.objects[field.flags[flag].0].name.as_str()
    }

    /// The place, flag or enemy that an order is about.
    pub fn object_of(&self, order: Order) -> String {
        match order {
            Order::FireAt(foe) | Order::AttackTo(foe) => self.name(foe),
            Order::AreaFire(spot) | Order::DefendPosition(spot) | Order::TakePosition(spot) => {
                match spot {
                    Spot::Place(place) => self.definition.field.places[place].name.to_string(),
                    Spot::Flag(flag) => self.flag_name(flag).to_owned(),
                }
            }
        }
    }

    /// What the thing with this id is, and where, unless it is a flag that is safe.
    fn thing(&self, who: ActorId) -> Option<(&Name, Option<Cell>)> {
        let (field, board) = (&self.definition.field, &self.state.board);
        let position = usize::try_from(who.0)
            .ok()?
            .checked_sub(board.fighters.len())?;
        let (object, cell) = match position.checked_sub(field.props.len()) {
            None => (
                field.props[PropId::at(position)].0,
                Some(board.props[PropId::at(position)]),
            ),
            Some(flag) => (
                field.flags.as_slice().get(flag)?.0,
                board.flag_cell(FlagId::at(flag)),
            ),
        };
        Some((&field.objects[object].name, cell))
    }

    fn standing(&self, who: ActorId) -> Option<&Fighter> {
        Some(&self.state.board.fighters[self.fighter(who)?])
    }
}

impl World for Battle<'_> {
    fn last_tick(&self) -> (u64, Duration) {
        let tick = self.state.ticks.saturating_sub(1);
        (tick, self.definition.tick.times(tick).into())
    }

    fn now(&self) -> Duration {
        self.state.board.now.into()
    }

    fn actors(&self) -> Box<dyn Iterator<Item = ActorId> + '_> {
        let board = &self.state.board;
        let count = board.fighters.len() + board.props.len() + board.flags.len();
        Box::new((0..count as u64).map(ActorId))
    }

    fn name(&self, who: ActorId) -> String {
        match (self.fighter(who), self.thing(who)) {
            (Some(who), _) => self.name(who),
            (_, Some((thing, _))) => format!(
                "{thing} {}",
                who.0 + 1 - self.state.board.fighters.len() as u64
            ),
            _ => "someone".to_owned(),
        }
    }

    fn kind(&self, who: ActorId) -> Name {
        let fighter = self.fighter(who).map(|who| self.kind_name(who).into());
        fighter
            .or_else(|| Some(self.thing(who)?.0.clone()))
            .unwrap_or_default()
    }

    fn being(&self, who: ActorId) -> Being<'_> {
        self.fighter(who).map_or(Being::Thing, |who| {
            let faction = &self.definition.factions[self.state.board.fighters[who].faction];
            Being::Feeling(self.character(who), Some(&faction.name))
        })
    }

    fn is_present(&self, who: ActorId) -> bool {
        self.standing(who)
            .map_or_else(|| self.place(who).is_some(), Fighter::is_present)
    }

    fn mood(&self, who: ActorId) -> Option<&Mood> {
        self.troop(self.fighter(who)?)
            .moods()
            .get(self.standing(who)?.mood)
    }

    fn is_mood_imposed(&self, who: ActorId) -> bool {
        self.standing(who).is_some_and(|fighter| fighter.is_held)
    }

    fn place(&self, who: ActorId) -> Option<Place> {
        let cell = self
            .standing(who)
            .map(|fighter| fighter.cell)
            .or_else(|| self.thing(who)?.1)?;
        Some(cell.place(self.definition.field.grid.area()))
    }

    fn stats(&self, who: ActorId) -> Vec<(Name, f64)> {
        let stats = self
            .standing(who)
            .into_iter()
            .flat_map(|fighter| [("health", fighter.health), ("energy", fighter.energy)]);
        stats
            .map(|(stat, value)| (stat.into(), value.into()))
            .collect()
    }

    fn words(&self) -> Option<&Dictionaries> {
        Some(self.definition.events.dictionaries())
    }

    fn map(&self) -> Option<Map> {
        let field = &self.definition.field;
        let zones = field
            .places
            .iter()
            .map(|(_, place)| Zone::new(place.name.clone(), place.cells()));
        // Only routes take the ways out for solid.
        let ground = |cell| {
            if field.is_escape(cell) {
                Ground::OPEN
            } else {
                field.grid.ground(cell)
            }
        };
        Some(Map::drawn(&field.grid, ground, zones.collect()))
    }

    fn opening(&self, who: ActorId) -> Vec<Fact> {
        let failures = FAILURES.map(|(action, why)| Fact::Failed {
            action: action.into(),
            why,
        });
        self.standing(who).map_or_else(Vec::new, |fighter| {
            failures
                .into_iter()
                .chain([fighter.intent.began()])
                .collect()
        })
    }
}
