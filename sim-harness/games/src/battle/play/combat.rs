//! Declared actions, and how an attack is resolved.

use pathfind::Cell;

use super::armies::Occupant;
use super::command::AREA;
use super::context::Play;
use crate::battle::choice::{CombatAction, Defence};
use crate::battle::dice::{self, Dice, Span};
use crate::battle::event::{BattleEvent, Blow, Hit};
use crate::battle::event_kind::EventKind;
use crate::battle::hex;
use crate::battle::ids::{AttackId, FighterId};
use crate::battle::order::Order;
use crate::battle::state::{Fate, Scheduled, Task};
use crate::battle::tally::Measure;
use crate::battle::time::Steps;
use crate::battle::troop::Attack;
use crate::battle::view::View;

/// The points of an attack's result that make a damage category, and those of wounds that cost a point of skill.
const BAND: u32 = 10;
const STUN: Span = Span(1, 10);
/// Time up to this between two blows counts as fighting.
const LULL: Steps = Steps(20);

impl Play<'_, '_> {
    /// His `Act` event: what he declared takes effect, and he declares anew.
    pub(crate) fn act(&mut self, who: FighterId) {
        let (now, energy) = (self.board.now, self.troop(who).energy);
        let me = &mut self.board.fighters[who];
        if me.due > now {
            let due = me.due;
            return self.schedule(due, Scheduled::Act(who));
        }
        match me.task {
            Task::Rest => me.energy = energy.min(me.energy + self.definition.rules.rest.energy),
            Task::Run => {}
            Task::Attack(attack) => self.attack(who, attack),
        }
        if self.board.result.is_none() {
            self.declare(who);
        }
    }

    fn declare(&mut self, who: FighterId) {
        self.find_foe(who);
        let deed = self.decide(who, None, |view, deed| match deed {
            CombatAction::Run => view.me.energy >= view.rules.run.energy,
            _ => affordable(view, deed).next().is_some(),
        });
        let (rules, view) = (
            &self.definition.rules,
            self.definition.view(self.board, who),
        );
        let (task, time) = match dice::any(affordable(view, deed), &mut self.queue.dice) {
            Some(attack) => (Task::Attack(attack), view.troop().attacks[attack].time),
            None if deed == CombatAction::Run => (Task::Run, rules.run.time),
            None => (Task::Rest, rules.rest.time),
        };
        let (me, due) = (&mut self.board.fighters[who], self.board.now + time);
        (me.task, me.due) = (task, due);
        if task == Task::Run {
            me.spend(rules.run.energy);
        }
        self.note(|| BattleEvent::Declared { who, task, due });
        self.schedule(due, Scheduled::Act(who));
    }

    fn attack(&mut self, attacker: FighterId, id: AttackId) {
        let attack = &self.troop(attacker).attacks[id];
        let Some(defender) = self.target(attacker, attack) else {
            return self.note(|| BattleEvent::Wasted {
                who: attacker,
                attack: id,
            });
        };
        self.board.fighters[attacker].spend(attack.energy);
        let defence = self.decide(defender, Some(attack), |view, defence: Defence| {
            view.me.energy >= view.rules.guard(defence).energy
                && (view.can_block() || !defence.is_block())
        });
        let blow = self.roll(attacker, id, defender, defence);
        self.suffer(&blow);
        self.note(|| BattleEvent::Struck(Box::new(blow)));
        let kind = match blow.hit {
            Some(Hit { health: 0, .. }) => EventKind::Kill,
            Some(Hit { wounds: 1.., .. }) => EventKind::Wound,
            Some(_) => EventKind::Hit,
            None if defence.is_block() => EventKind::Block,
            None => EventKind::Miss,
        };
        if kind == EventKind::Kill {
            self.board.factions[self.board.fighters[attacker].faction].kills += 1;
            self.board.fighters[attacker].tally.add(Measure::Kills, 1);
            self.board.fighters[defender].tally.add(Measure::Died, 1);
            self.remove(defender, Fate::Dead);
        }
        self.publish(kind, attacker, Some(defender));
        if kind == EventKind::Kill {
            self.count_survivors();
        }
    }

    /// The enemy that his order names, or else the nearest in reach, and of those the weakest.
    fn target(&self, who: FighterId, attack: &Attack) -> Option<FighterId> {
        let (fighters, grid) = (&self.board.fighters, &self.definition.field.grid);
        let (me, reach) = (&fighters[who], attack.range.unwrap_or(1));
        let rank = |other: FighterId| (fighters[other].health, fighters[other].lot ^ me.lot);
        let nearest = |is_wanted: &dyn Fn(FighterId) -> bool| {
            if reach == 1 {
                let enemies = self
                    .armies
                    .beside(me.cell)
                    .filter(|&other| fighters[other].faction != me.faction);
                return enemies
                    .filter(|&other| is_wanted(other))
                    .min_by_key(|&other| rank(other));
            }
            let seen = |other| {
                (is_wanted(other) && grid.sees(me.cell, fighters[other].cell)).then(|| rank(other))
            };
            self.armies
                .nearest_enemy(me.cell, me.faction, reach, seen)
                .map(|(other, _)| other)
        };
        let ordered = match me.heeded() {
            Some(Order::FireAt(foe) | Order::AttackTo(foe)) => nearest(&|other| other == foe),
            Some(Order::AreaFire(spot)) => (self.whereabouts(spot)).and_then(|centre| {
                nearest(&|other| hex::distance(fighters[other].cell, centre) <= AREA)
            }),
            _ => None,
        };
        ordered.or_else(|| nearest(&|_| true))
    }

    pub(crate) fn roll(
        &mut self,
        attacker: FighterId,
        id: AttackId,
        defender: FighterId,
        defence: Defence,
    ) -> Blow {
        let (striker, troop) = (self.troop(attacker), self.troop(defender));
        let (attack, [from, at]) = (
            &striker.attacks[id],
            [attacker, defender].map(|who| &self.board.fighters[who]),
        );
        let skill = if defence.is_block() {
            troop.block
        } else {
            troop.dodge
        };
        let cover = self.cover(at.cell, attack.range.map(|_| from.cell));
        let attack_bonus = striker.attack + attack.modifier - from.penalty;
        let defence_bonus =
            skill + self.definition.rules.guard(defence).modifier + cover - at.penalty;
        let dice = &mut self.queue.dice;
        let (attack_roll, defence_roll) = (dice::open_ended(dice), dice::open_ended(dice));
        let result =
            u32::try_from(attack_roll + attack_bonus - defence_roll - defence_bonus).unwrap_or(0);
        let hit = (result > 0).then(|| hit(attack, result / BAND, troop.armour, at.health, dice));
        Blow {
            attacker,
            defender,
            attack: id,
            defence,
            attack_roll,
            attack_bonus,
            defence_roll,
            defence_bonus,
            cover,
            hit,
        }
    }

    /// That of his own cell, or against a shot that of an object next to him on the way to the shooter.
    fn cover(&self, cell: Cell, shooter: Option<Cell>) -> i32 {
        let field = &self.definition.field;
        let cover = |cell| match self.armies.at(cell) {
            Some(Occupant::Prop(prop)) => field.objects[field.props[prop].0]
                .cover
                .max(field.cover(cell)),
            _ => field.cover(cell),
        };
        let is_between = |&next: &Cell| {
            shooter.is_some_and(|from| {
                next != from && hex::distance(next, from) < hex::distance(cell, from)
            })
        };
        hex::around(cell)
            .into_iter()
            .filter(is_between)
            .map(cover)
            .fold(field.cover(cell), i32::max)
    }

    /// What the blow and the defence against it cost the defender.
    fn suffer(&mut self, blow: &Blow) {
        let (guard, now) = (self.definition.rules.guard(blow.defence), self.board.now);
        let defender = &mut self.board.fighters[blow.defender];
        defender.spend(guard.energy);
        defender.delay(guard.delay + blow.hit.map_or(Steps::ZERO, |hit| hit.stun));
        let (wounds, health) = blow
            .hit
            .map_or((0, defender.health), |hit| (hit.wounds, hit.health));
        let lost = defender.health - health;
        (defender.health, defender.last_taken) = (health, wounds);
        defender.penalty += (lost.saturating_sub(BAND) / BAND) as i32;
        self.board.fighters[blow.attacker].last_dealt = wounds;
        for (who, measure) in [
            (blow.attacker, Measure::DamageDealt),
            (blow.defender, Measure::DamageTaken),
        ] {
            let fighter = &mut self.board.fighters[who];
            fighter.tally.add(measure, lost);
            fighter.tally.add(
                Measure::SecondsFighting,
                (now - fighter.last_blow).min(LULL).seconds(),
            );
            fighter.last_blow = now;
        }
    }
}

/// The attacks behind `deed` that he has the energy for.
fn affordable(view: View<'_>, deed: CombatAction) -> impl Iterator<Item = AttackId> {
    let attacks = view.repertoire().behind(deed).iter().copied();
    attacks.filter(move |&attack| view.troop().attacks[attack].energy <= view.me.energy)
}

fn hit(attack: &Attack, category: u32, armour: u32, health: u32, dice: &mut Dice) -> Hit {
    let damage = (0..category).fold(attack.damage.roll(dice), |damage, _| {
        damage.saturating_add(attack.extra.roll(dice))
    });
    let wounds = damage.saturating_sub(armour);
    let stun = if wounds > 0 { STUN.roll(dice) } else { 0 };
    Hit {
        category,
        damage,
        wounds,
        stun: Steps(stun.into()),
        health: health.saturating_sub(wounds),
    }
}
