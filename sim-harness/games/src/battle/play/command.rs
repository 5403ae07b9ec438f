//! Leaders and commanders: how an order reaches a fighter, and where it leads him.

use std::cmp::Reverse;

use pathfind::Cell;

use super::context::Play;
use crate::battle::event::BattleEvent;
use crate::battle::ids::{DirectiveId, FactionId, FighterId, ObjectId};
use crate::battle::order::{Mark, Order, Spot};
use crate::battle::state::Scheduled;
use crate::battle::{dice, hex};

/// The radius of an area that is fired on or defended.
pub(crate) const AREA: u32 = 3;
/// What a d20, the order's strength and his discipline must come to more than.
const RELUCTANCE: f64 = 25.0;

impl Play<'_, '_> {
    /// A leader gives one of his orders to all whom it is meant for, and who do not have it yet.
    pub(crate) fn command(&mut self, faction: FactionId, id: DirectiveId) {
        let directive = &self.definition.factions[faction].directives[id];
        for who in self.board.fighters.ids() {
            let me = &self.board.fighters[who];
            let is_meant = me.faction == faction
                && me.is_present()
                && directive.to.is_none_or(|troop| troop == me.troop);
            if !is_meant
                || !directive.order.suits(self.troop(who))
                || !directive.when.holds(self.view(who))
            {
                continue;
            }
            let order = self.particular(who, directive.order);
            if let Some(order) =
                order.filter(|&order| me.order != Some(order) && !self.is_void(who, order))
            {
                self.convey(who, order);
            }
        }
        let next = directive.every.map(|every| self.board.now + every);
        if let Some(next) = next.filter(|&next| directive.until.is_none_or(|until| next <= until)) {
            self.schedule(next, Scheduled::Command(faction, id));
        }
    }

    /// Through the nearest commander, whose voice fades with distance. With none, discipline alone counts.
    fn convey(&mut self, who: FighterId, order: Order) {
        let fighters = &self.board.fighters;
        let distance =
            |other: FighterId| hex::distance(fighters[who].cell, fighters[other].cell).max(1);
        let commander = self.board.factions[fighters[who].faction]
            .commanders
            .iter()
            .copied()
            .min_by_key(|&other| distance(other));
        let strength = commander.map_or(0.0, |commander| {
            f64::from(self.troop(commander).leadership) * self.definition.rules.order_factor
                / f64::from(distance(commander))
        });
        let roll = dice::d20(&mut self.queue.dice);
        let is_taken = f64::from(roll + self.troop(who).discipline) + strength > RELUCTANCE;
        if is_taken {
            self.board.fighters[who].order = Some(order);
        }
        self.note(|| BattleEvent::Ordered {
            who,
            order,
            commander,
            roll,
            strength,
            is_taken,
        });
    }

    /// The order about the very enemy or flag that is nearest to him. He keeps to an enemy until that one is gone.
    fn particular(&self, who: FighterId, order: Order<Spot<ObjectId>, Mark>) -> Option<Order> {
        let (fighters, me) = (&self.board.fighters, &self.board.fighters[who]);
        let spot = |spot| match spot {
            Spot::Place(place) => Some(Spot::Place(place)),
            Spot::Flag(kind) => (self.definition.field.flags.iter())
                .filter(|&(_, &(its, _))| its == kind)
                .map(|(flag, _)| Spot::Flag(flag))
                .filter_map(|spot| Some((spot, self.whereabouts(spot)?)))
                .min_by_key(|&(_, cell)| hex::beeline(me.cell, cell))
                .map(|(spot, _)| spot),
        };
        let foe = |mark| {
            let fits = |other: FighterId| match mark {
                Mark::Anyone => true,
                Mark::Commander => fighters[other].is_commander,
                Mark::Troop(troop) => fighters[other].troop == troop,
            };
            match me.order {
                Some(Order::FireAt(foe) | Order::AttackTo(foe))
                    if fighters[foe].is_present() && fits(foe) =>
                {
                    Some(foe)
                }
                // There are few of them, and they may be far off.
                _ if matches!(mark, Mark::Commander) => (self.board.factions.iter())
                    .filter(|&(faction, _)| faction != me.faction)
                    .flat_map(|(_, faction_state)| faction_state.commanders.iter().copied())
                    .min_by_key(|&other| {
                        (
                            hex::distance(me.cell, fighters[other].cell),
                            fighters[other].lot ^ me.lot,
                        )
                    }),
                _ => (self.armies)
                    .nearest_enemy(me.cell, me.faction, u32::MAX, |other| {
                        fits(other).then(|| fighters[other].lot ^ me.lot)
                    })
                    .map(|(foe, _)| foe),
            }
        };
        Some(match order {
            Order::AreaFire(site) => Order::AreaFire(spot(site)?),
            Order::DefendPosition(site) => Order::DefendPosition(spot(site)?),
            Order::TakePosition(site) => Order::TakePosition(spot(site)?),
            Order::FireAt(mark) => Order::FireAt(foe(mark)?),
            Order::AttackTo(mark) => Order::AttackTo(foe(mark)?),
        })
    }

    /// Ends an order that is fulfilled, or can no longer be.
    pub(crate) fn review_order(&mut self, who: FighterId) {
        if let Some(order) = self.board.fighters[who]
            .order
            .filter(|&order| self.is_void(who, order))
        {
            self.board.fighters[who].order = None;
            self.note(|| BattleEvent::Discharged { who, order });
        }
    }

    fn is_void(&self, who: FighterId, order: Order) -> bool {
        let me = &self.board.fighters[who];
        match order {
            Order::FireAt(foe) | Order::AttackTo(foe) => !self.board.fighters[foe].is_present(),
            Order::TakePosition(Spot::Place(place)) => {
                let place = &self.definition.field.places[place];
                let is_crowded_out =
                    hex::distance(me.cell, place.centre) <= 1 && !self.armies.is_free(place.centre);
                place.contains(me.cell) || is_crowded_out
            }
            Order::TakePosition(Spot::Flag(flag)) if me.flag == Some(flag) => true,
            Order::TakePosition(spot) | Order::AreaFire(spot) | Order::DefendPosition(spot) => {
                self.whereabouts(spot).is_none()
            }
        }
    }

    /// Where his order would have him walk, if anywhere.
    pub(crate) fn ordered_goal(&self, who: FighterId) -> Option<Cell> {
        let (view, fighters) = (self.view(who), &self.board.fighters);
        let (here, range) = (view.me.cell, view.troop().projectiles.range);
        let out_of_reach = |cell: Cell| Some(cell).filter(|&cell| !view.can_strike(cell));
        match view.me.order? {
            Order::FireAt(foe) => out_of_reach(fighters[foe].cell),
            Order::AttackTo(foe) => {
                Some(fighters[foe].cell).filter(|&cell| hex::distance(here, cell) > 1)
            }
            Order::AreaFire(spot) => self.whereabouts(spot).filter(|&centre| {
                hex::distance(here, centre) > range
                    || !self.definition.field.grid.sees(here, centre)
            }),
            // Whoever stands in his way is fought first.
            Order::TakePosition(_) if view.is_engaged() => None,
            Order::TakePosition(spot) => self
                .whereabouts(spot)
                .filter(|&cell| !self.is_beside_ally(who, cell)),
            Order::DefendPosition(spot) => {
                let centre = self.whereabouts(spot)?;
                let intruder =
                    (self.armies).nearest_enemy(centre, view.me.faction, AREA, |other| {
                        Some(fighters[other].lot ^ view.me.lot)
                    });
                match intruder {
                    // Whoever stands at the centre keeps it manned.
                    _ if here == centre => None,
                    Some(_) if view.is_engaged() => None,
                    Some((intruder, _)) => out_of_reach(fighters[intruder].cell),
                    None => Some(centre).filter(|_| !self.is_beside_ally(who, centre)),
                }
            }
        }
    }

    /// Whether he is as near to `cell` as he can get, because one of his own side is in it.
    fn is_beside_ally(&self, who: FighterId, cell: Cell) -> bool {
        let (fighters, me) = (&self.board.fighters, &self.board.fighters[who]);
        self.armies
            .beside(me.cell)
            .any(|other| fighters[other].cell == cell && fighters[other].faction == me.faction)
    }

    /// `None` for a flag that is safe.
    pub(crate) fn whereabouts(&self, spot: Spot) -> Option<Cell> {
        match spot {
            Spot::Place(place) => Some(self.definition.field.places[place].centre),
            Spot::Flag(flag) => self.board.flag_cell(flag),
        }
    }

    /// The leader names the ablest of those who are not running away.
    pub(crate) fn appoint(&mut self, faction: FactionId) {
        let fit = (self.board.fighters.iter()).filter(|(_, fighter)| {
            fighter.faction == faction && fighter.is_present() && !fighter.is_commander
        });
        let ablest = fit.min_by_key(|&(who, fighter)| {
            (
                fighter.is_fleeing(),
                Reverse(self.troop(who).leadership),
                fighter.lot,
            )
        });
        if let Some((who, _)) = ablest {
            self.board.fighters[who].is_commander = true;
            self.board.factions[faction].commanders.push(who);
            self.note(|| BattleEvent::Appointed { who });
        }
    }

    /// If he was a commander, the uncoordinated time begins.
    pub(crate) fn lose_commander(&mut self, who: FighterId) {
        let faction = self.board.fighters[who].faction;
        if !std::mem::take(&mut self.board.fighters[who].is_commander) {
            return;
        }
        self.note(|| BattleEvent::Bereft { faction });
        let faction_state = &mut self.board.factions[faction];
        faction_state.commanders.retain(|&other| other != who);
        if faction_state.successions < self.definition.factions[faction].successors {
            faction_state.successions += 1;
            self.schedule(
                self.board.now + self.definition.rules.succession,
                Scheduled::Appoint(faction),
            );
        }
    }
}
