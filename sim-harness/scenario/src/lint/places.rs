//! Places that cannot be walked to, even with every gate open and every `move_to` taken.

use std::borrow::Cow;
use std::cell::Cell as Counter;

use affect_core::{KeyPath, Problems};
use affect_runtime::NEXT_TO;
use affect_runtime::ZoneId;
use hashbrown::HashSet;
use pathfind::{Cell, Grid, Ground};

use crate::definition::action::{Binding, Given};
use crate::definition::area::Area;
use crate::definition::effect::Effect;
use crate::definition::kind::Kind;
use crate::definition::scene::Scene;
use crate::definition::spec::{ScenarioSpec, Verb};
use crate::definition::target::Target;

/// In cells looked at. Once it is spent every place counts as reachable, so that no map makes loading slow.
const BUDGET: usize = 4_000_000;

pub(crate) struct Places<'a> {
    scene: &'a Scene,
    /// With every gate open.
    grid: Cow<'a, Grid>,
    gates: HashSet<ZoneId>,
    /// Where `move_to` may put anyone.
    arrivals: Vec<&'a Area>,
    spent: Counter<usize>,
}

impl<'a> Places<'a> {
    pub(crate) fn of(scene: &'a Scene) -> Self {
        let mut places = Self {
            scene,
            grid: Cow::Borrowed(&scene.grid),
            gates: HashSet::new(),
            arrivals: Vec::new(),
            spent: Counter::new(0),
        };
        for effect in scene.effects() {
            match *effect {
                Effect::MoveTo(_, zone) => places.arrivals.push(&scene.zones[zone].area),
                Effect::Block(zone) => drop(places.gates.insert(zone)),
                Effect::Open(zone) => places.open(zone),
                _ => {}
            }
        }
        places
    }

    /// Walks of this `kind` of character that can only fail. `brain` is where its brain is written.
    pub(crate) fn hopeless_walks(&self, kind: &Kind, brain: &KeyPath, warnings: &mut Problems) {
        if kind.members.is_empty() {
            return;
        }
        let (scene, regions) = (self.scene, self.regions([&kind.start]));
        let mut asked = HashSet::new();
        let leaves = kind
            .archetype
            .iter()
            .flat_map(|archetype| archetype.leaves());
        for (leaf, (target, range)) in leaves
            .zip(&kind.bindings)
            .filter_map(|(leaf, binding)| Some((leaf, self.walk(binding)?)))
        {
            let (name, goals) = match target {
                Target::Zone(zone) => (&scene.scope.zones[zone], vec![&scene.zones[zone].area]),
                Target::Kind(other)
                    if scene.kinds[other].members.is_empty() || scene.spawns(other) =>
                {
                    continue;
                }
                Target::Kind(other) => (
                    &scene.kinds[other].name,
                    [&[&scene.kinds[other].start], &self.arrivals[..]].concat(),
                ),
                _ => continue,
            };
            // Another character may wander anywhere on its own side.
            let is_mobile = matches!(target, Target::Kind(other) if !scene.kinds[other].bindings.is_empty() || scene.player == Some(other));
            if !asked.insert((name, range.to_bits()))
                || is_mobile && range > NEXT_TO
                || goals.iter().any(|goal| self.reaches(&regions, goal, range))
            {
                continue;
            }
            warnings.add(
                &brain.join(&leaf.path()),
                format_args!("`{}` can never reach `{name}` from where it starts, so `{}` fails; open a way in the map, or move one of them", kind.name, leaf.name()),
            );
        }
    }

    /// Zones that no character can enter, and that do not work from afar. Those that an action aims at are judged with it.
    pub(crate) fn cut_off_zones(&self, spec: &ScenarioSpec, unused: &mut Problems) {
        let scene = self.scene;
        let characters = scene
            .kinds
            .iter()
            .filter(|(_, kind)| kind.archetype.is_some());
        let regions = self.regions(characters.map(|(_, kind)| &kind.start));
        let aimed_at: HashSet<ZoneId> = (scene.kinds.iter().flat_map(|(_, kind)| &kind.bindings))
            .filter_map(|binding| match self.aim(binding)? {
                Target::Zone(zone) => Some(zone),
                _ => None,
            })
            .collect();
        for (id, zone) in scene.zones.iter().filter(|_| !regions.is_empty()) {
            let name = &scene.scope.zones[id];
            let is_layer = spec.layers.iter().any(|(_, layer)| {
                layer.distance.as_ref() == Some(name)
                    || layer
                        .objects
                        .as_ref()
                        .is_some_and(|objects| objects.get(name).is_some())
            });
            let range = zone
                .emits
                .as_ref()
                .and_then(|emits| emits.within)
                .unwrap_or(0.0);
            if !(is_layer
                || self.gates.contains(&id)
                || aimed_at.contains(&id)
                || self.reaches(&regions, &zone.area, range))
            {
                unused.add(
                    &KeyPath::root().key("zones").key(name).key("area"),
                    format_args!("no character can reach the zone `{name}`; open a way in the map, or move the zone"),
                );
            }
        }
    }

    fn open(&mut self, gate: ZoneId) {
        self.gates.insert(gate);
        for cell in self.scene.zones[gate].area.cells() {
            if !self.can_afford(1) {
                return;
            }
            if !self.grid.is_open(cell) {
                // The cell is on the map, which is all that could be wrong.
                let _ = self.grid.to_mut().set(cell, Ground::OPEN);
            }
        }
    }

    /// An action's target, unless that comes from the blackboard.
    fn aim(&self, binding: &Binding) -> Option<Target> {
        let Binding::Action(action, arguments) = binding else {
            return None;
        };
        match arguments.target {
            Some(Given::Fixed(target)) => Some(target),
            Some(Given::Key(_)) => None,
            None => self.scene.actions[*action].target,
        }
    }

    /// Where a leaf walks to, and how near it must come.
    fn walk(&self, binding: &Binding) -> Option<(Target, f32)> {
        let (Binding::Action(action, arguments), Some(target)) = (binding, self.aim(binding))
        else {
            return None;
        };
        let (action, is_zone) = (
            &self.scene.actions[*action],
            matches!(target, Target::Zone(_)),
        );
        let range = match arguments.range {
            Some(Given::Fixed(range)) => Some(range),
            Some(Given::Key(_)) => return None,
            None => action.range,
        };
        let range = match action.verb {
            Verb::Wander if is_zone => 0.0,
            Verb::GoTo => range.unwrap_or(if is_zone { 0.0 } else { NEXT_TO }),
            Verb::Follow => range.unwrap_or(2.0),
            _ => return None,
        };
        Some((target, range))
    }

    /// A cell of each region in which someone with these `starts` may be.
    fn regions<'b>(&self, starts: impl IntoIterator<Item = &'b Area>) -> Vec<Cell> {
        let mut regions: Vec<Cell> = Vec::new();
        let arrivals = self.arrivals.iter().flat_map(|area| area.cells());
        for cell in starts.into_iter().flat_map(Area::cells).chain(arrivals) {
            if !self.can_afford(1 + regions.len()) {
                break;
            }
            if self.grid.is_open(cell)
                && !regions
                    .iter()
                    .any(|&known| self.grid.connected(known, cell))
            {
                regions.push(cell);
            }
        }
        regions
    }

    /// Whether one of the `regions` comes within `range` of `goal`.
    fn reaches(&self, regions: &[Cell], goal: &Area, range: f32) -> bool {
        let grid = &*self.grid;
        let is_near = |target: Cell, cell: Cell| {
            !self.can_afford(1 + regions.len())
                || grid.topology().range(cell, target) <= range
                    && regions.iter().any(|&region| grid.connected(region, cell))
                    && grid.sees(cell, target)
        };
        // Rows of hexagons are nearer than their columns.
        goal.cells().any(|target| is_near(target, target))
            || goal.cells().any(|target| {
                Area::around(target, (range * 1.2).ceil(), grid)
                    .cells()
                    .any(|cell| is_near(target, cell))
            })
    }

    fn can_afford(&self, work: usize) -> bool {
        self.spent.set(self.spent.get().saturating_add(work));
        self.spent.get() <= BUDGET
    }
}
