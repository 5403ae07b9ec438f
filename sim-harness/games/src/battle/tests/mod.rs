//! Each rule, on battles so small that the right result can be worked out by hand.

mod combat;
mod command;
mod ground;
mod whole;

use std::path::Path;

use affect_load::{Diagnostics, Limit, Node, Source};
use affect_runtime::Id;
use affect_scenario::Site;
use affect_trace::Log;
use pathfind::{Cell, Topology};

use super::definition::{BattleDefinition, LoadedFiles};
use super::event::{BattleEvent, Blow};
use super::ids::FighterId;
use super::play::battle::Battle;
use super::spec::BattleSpec;
use super::time::Steps;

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
fn definition(changes: &str) -> BattleDefinition {
    plan_over(BASE, changes)
}

fn plan_over(base: &str, changes: &str) -> BattleDefinition {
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
    let level = affect_maps::map(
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
    BattleDefinition::compile(
        &spec,
        &LoadedFiles {
            site,
            repositories: Default::default(),
        },
    )
    .unwrap()
    .unwrap()
}

/// A whole battle's records. Its methods give times in steps.
struct Told(Vec<affect_trace::Record>);

fn fought(definition: &BattleDefinition, seed: u64) -> (Battle<'_>, Told) {
    let (mut battle, mut log) = (Battle::new(definition, seed), Log::listening(None));
    while battle.goes_on(None) {
        battle.tick(&mut log);
    }
    (battle, Told(log.take()))
}

fn told(changes: &str) -> Told {
    fought(&definition(changes), 1).1
}

fn fighter(position: usize) -> FighterId {
    FighterId::at(position)
}

impl Told {
    fn picked<T>(&self, pick: impl Fn(&BattleEvent) -> Option<T>) -> Vec<(u64, T)> {
        self.0
            .iter()
            .filter_map(|record| Some((Steps::from(record.at).0, pick(record.own()?)?)))
            .collect()
    }

    fn times(&self, is_wanted: impl Fn(&BattleEvent) -> bool) -> Vec<u64> {
        let picked = self.picked(|event| is_wanted(event).then_some(()));
        picked.into_iter().map(|(at, ())| at).collect()
    }

    /// When a mood changed.
    fn turns(&self) -> Vec<u64> {
        let turns = self
            .0
            .iter()
            .filter(|record| matches!(record.fact, affect_trace::Fact::Turned { .. }));
        turns.map(|record| Steps::from(record.at).0).collect()
    }

    /// Those by the fighter at this position.
    fn blows(&self, by: usize) -> Vec<(u64, Blow)> {
        self.picked(|record| match record {
            BattleEvent::Struck(blow) if blow.attacker == fighter(by) => Some(**blow),
            _ => None,
        })
    }

    fn steps(&self, by: usize) -> Vec<(u64, (i32, i32))> {
        self.picked(|record| match *record {
            BattleEvent::Moved { who, to, .. } if who == fighter(by) => Some(Cell::into(to)),
            _ => None,
        })
    }
}
