//! Each rule, on battles so small that the right result can be worked out by hand.

mod combat;
mod command;
mod ground;
mod whole;

use std::path::Path;

use pathfind::{Cell, Topology};

use super::ids::{FighterId, Id};
use super::plan::{Plan, Supplies};
use super::record::{Blow, Log, Record};
use super::spec::BattleSpec;
use super::world::Battle;
use crate::load::document::Node;
use crate::load::source::{Limit, Source};
use crate::load::{self, Diagnostics};
use crate::worlds::grid::Site;

/// One `a` at `A`, whose mind is `west`, and one `b` at `B`, whose mind is `east`. Both stand, rest and do not defend.
const BASE: &str = r#"
tick = 0.1
ticks = 200
map.rows = "AB"
troops.a = { attack = 100, melee.fist = { damage = 1 } }
troops.b = {}
factions.west = { army.a = 1, deploy.mark = "A", mind = "west" }
factions.east = { army.b = 1, deploy.mark = "B", mind = "east" }
minds.west.trees.any = { movement.root.action = "stay", combat.root.action = "rest", defence.root.action = "no_defence" }
minds.east.trees.any = { movement.root.action = "stay", combat.root.action = "rest", defence.root.action = "no_defence" }
"#;

/// [`BASE`] with `changes` laid over it. `west.combat = "run"` is short for a tree of that one action.
fn plan(changes: &str) -> Plan {
    plan_over(BASE, changes)
}

fn plan_over(base: &str, changes: &str) -> Plan {
    let expanded = changes
        .lines()
        .map(str::trim)
        .map(|line| match line.split_once(" = ") {
            Some((key, action)) if key.starts_with("west.") || key.starts_with("east.") => {
                format!(
                    "minds.{}.trees.any.{}.root.action = {action}\n",
                    &key[..4],
                    &key[5..]
                )
            }
            _ => format!("{line}\n"),
        });
    let path = Path::new("test.toml");
    let parse = |text: &str| {
        Node::parse(&Source::decode(path, text.as_bytes(), Limit::HandWritten).unwrap()).unwrap()
    };
    let (mut document, mut faults) = (parse(&String::from_iter(expanded)), Diagnostics::default());
    document.inherit(parse(base));
    let spec = document.salvage(&mut faults);
    let mut spec: BattleSpec = faults.finish(spec).unwrap();
    spec.map.neighbours = Some(Topology::Hex);
    let rows = spec.map.rows.as_ref().unwrap().as_slice().join("\n");
    let level = load::map(
        path,
        rows.as_bytes(),
        &|_: &Path| Ok(Vec::new()),
        &spec.map.settings(),
    )
    .unwrap();
    let site = Some(Site {
        grid: level.grid,
        marks: level.marks,
        is_foreign: false,
    });
    Plan::compile(
        &spec,
        &Supplies {
            site,
            repositories: Default::default(),
        },
    )
    .unwrap()
    .unwrap()
}

/// A whole battle's records, each with its time in steps.
struct Told(Vec<(u64, Record)>);

fn fought(plan: &Plan, seed: u64) -> (Battle<'_>, Told) {
    let (mut battle, mut log) = (Battle::new(plan, seed), Log::listening());
    while battle.goes_on(None) {
        battle.tick(&mut log);
    }
    (
        battle,
        Told(log.drain().map(|(at, record)| (at.0, record)).collect()),
    )
}

fn told(changes: &str) -> Told {
    fought(&plan(changes), 1).1
}

fn fighter(position: usize) -> FighterId {
    FighterId::at(position)
}

impl Told {
    fn picked<T>(&self, pick: impl Fn(&Record) -> Option<T>) -> Vec<(u64, T)> {
        self.0
            .iter()
            .filter_map(|(at, record)| Some((*at, pick(record)?)))
            .collect()
    }

    fn times(&self, is_wanted: impl Fn(&Record) -> bool) -> Vec<u64> {
        self.0
            .iter()
            .filter(|(_, record)| is_wanted(record))
            .map(|&(at, _)| at)
            .collect()
    }

    /// Those by the fighter at this position.
    fn blows(&self, by: usize) -> Vec<(u64, Blow)> {
        self.picked(|record| match record {
            Record::Struck(blow) if blow.attacker == fighter(by) => Some(**blow),
            _ => None,
        })
    }

    fn steps(&self, by: usize) -> Vec<(u64, (i32, i32))> {
        self.picked(|record| match *record {
            Record::Moved { who, to, .. } if who == fighter(by) => Some(Cell::into(to)),
            _ => None,
        })
    }
}
