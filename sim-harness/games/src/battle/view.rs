//! The battle as one fighter finds it, and the numbers that trees, features and conditions read from it.

use std::sync::LazyLock;

use affect_core::{KeyPath, Name, Problems, Tag};
use affect_runtime::ById;
use pathfind::Cell;

use super::choice::Intent;
use super::field::Field;
use super::hex;
use super::ids::{FighterId, TroopId};
use super::order::Order;
use super::rules::Rules;
use super::state::{Board, Fighter, Task};
use super::troop::{Attack, Repertoire, Troop};

#[derive(Clone, Copy, Debug)]
pub(crate) struct View<'a> {
    pub(crate) field: &'a Field,
    pub(crate) rules: &'a Rules,
    pub(crate) troops: &'a ById<TroopId, Troop>,
    pub(crate) board: &'a Board,
    pub(crate) who: FighterId,
    pub(crate) me: &'a Fighter,
    /// The attack that he must defend against.
    pub(crate) threat: Option<&'a Attack>,
}

/// One of [`GAUGES`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gauge(pub(crate) usize);

type Reader = fn(View<'_>) -> f64;

const GAUGES: [(&str, Reader); 24] = [
    ("health", |view| view.health_of(view.me)),
    ("energy", |view| {
        100.0 * f64::from(view.me.energy) / f64::from(view.troop().energy)
    }),
    ("penalty", |view| view.me.penalty.into()),
    ("last_taken", |view| view.me.last_taken.into()),
    ("last_dealt", |view| view.me.last_dealt.into()),
    ("time_left", |view| (view.me.due - view.board.now).seconds()),
    ("running", |view| (view.me.task == Task::Run).into()),
    ("moving", |view| (view.me.intent != Intent::Stay).into()),
    ("allies", |view| view.me.surroundings.allies.into()),
    ("enemies", |view| view.me.surroundings.enemies.into()),
    ("lead", |view| {
        f64::from(view.me.surroundings.allies + 1) - f64::from(view.me.surroundings.enemies)
    }),
    ("enemy_distance", |view| {
        view.foe().map_or(f64::INFINITY, |foe| {
            hex::distance(view.me.cell, foe.cell).into()
        })
    }),
    ("enemy_health", |view| {
        view.foe().map_or(0.0, |foe| view.health_of(foe))
    }),
    ("enemy_fleeing", |view| view.quarry().is_some().into()),
    ("in_reach", |view| {
        view.foe()
            .is_some_and(|foe| view.can_strike(foe.cell))
            .into()
    }),
    ("escape_distance", |view| {
        view.field
            .escape_distance(view.me.cell)
            .unwrap_or(f64::INFINITY)
    }),
    ("cover", |view| view.field.cover(view.me.cell).into()),
    ("shooter", |view| {
        (!view.troop().projectiles.is_empty()).into()
    }),
    ("ordered", |view| view.me.order.is_some().into()),
    ("commander", |view| view.me.is_commander.into()),
    ("carrying", |view| view.me.flag.is_some().into()),
    ("threat", |view| {
        view.threat.map_or(0.0, |attack| attack.damage.mean())
    }),
    ("can_block", |view| view.can_block().into()),
    ("clock", |view| view.board.now.seconds()),
];

impl Gauge {
    pub(crate) fn names() -> [&'static str; GAUGES.len()] {
        GAUGES.map(|(name, _)| name)
    }

    pub(crate) fn named(name: &Name, path: &KeyPath, problems: &mut Problems) -> Option<Self> {
        let found = Self::find(name.tag());
        if found.is_none() {
            problems.unknown(path, "reading", name.as_str(), Self::names());
        }
        found
    }

    pub(crate) fn find(name: Tag) -> Option<Self> {
        static TAGS: LazyLock<[Tag; GAUGES.len()]> = LazyLock::new(|| Gauge::names().map(Tag::new));
        TAGS.iter().position(|&known| known == name).map(Self)
    }

    pub(crate) fn name(self) -> &'static str {
        GAUGES[self.0].0
    }

    pub(crate) fn read(self, view: View<'_>) -> f64 {
        GAUGES[self.0].1(view)
    }
}

impl<'a> View<'a> {
    pub(crate) fn troop(self) -> &'a Troop {
        &self.troops[self.me.troop]
    }

    /// The nearest enemy.
    pub(crate) fn foe(self) -> Option<&'a Fighter> {
        self.present(self.me.foe)
    }

    pub(crate) fn friend(self) -> Option<&'a Fighter> {
        self.present(self.me.surroundings.friend)
    }

    pub(crate) fn quarry(self) -> Option<&'a Fighter> {
        self.present(self.me.surroundings.quarry)
    }

    pub(crate) fn is_engaged(self) -> bool {
        self.foe()
            .is_some_and(|foe| hex::distance(self.me.cell, foe.cell) <= 1)
    }

    /// The attacks that he would declare from now: a shooter's blade only when an enemy is on him, or by order.
    pub(crate) fn repertoire(self) -> &'a Repertoire {
        let Troop {
            melee, projectiles, ..
        } = self.troop();
        let is_close = || self.is_engaged() || matches!(self.me.heeded(), Some(Order::AttackTo(_)));
        if projectiles.is_empty() || !melee.is_empty() && is_close() {
            melee
        } else {
            projectiles
        }
    }

    /// Whether one of his attacks reaches `cell` from where he stands.
    pub(crate) fn can_strike(self, cell: Cell) -> bool {
        let distance = hex::distance(self.me.cell, cell);
        distance <= 1
            || distance <= self.troop().projectiles.range
                && self.field.grid.sees(self.me.cell, cell)
    }

    /// Nobody blocks a projectile, or while he runs or takes aim.
    pub(crate) fn can_block(self) -> bool {
        let is_busy = match self.me.task {
            Task::Rest => false,
            Task::Run => true,
            Task::Attack(attack) => self.troop().attacks[attack].range.is_some(),
        };
        !is_busy && self.threat.is_none_or(|attack| attack.range.is_none())
    }

    fn present(self, who: Option<FighterId>) -> Option<&'a Fighter> {
        Some(&self.board.fighters[who?]).filter(|fighter| fighter.is_present())
    }

    fn health_of(self, fighter: &Fighter) -> f64 {
        100.0 * f64::from(fighter.health) / f64::from(self.troops[fighter.troop].health)
    }
}
