//! Compiling a scenario's characters and things into kinds.

use affect_character::Archetype;
use affect_core::{KeyPath, Name, NameOr, Problems, Table};
use affect_runtime::{ById, Gait, ZoneId};

use super::action::Action;
use super::area::{Area, Site};
use super::condition::Condition;
use super::declared::{Entry, group};
use super::forms::{AmountSpec, CellsSpec};
use super::ids::{ActionId, ConditionId, StatId};
use super::kind::{Kind, Stat};
use super::scope::Scope;
use super::script::Emitter;
use super::spec::{CharacterSpec, EmitSpec, ThingSpec, TieSpec};
use super::stress::StressSettings;
use super::ties::{self, Pool};
use super::tiling::{Layout, MOST_ENTITIES};
use super::zone::{NOWHERE, Zone};

/// Hands out entities to the kinds, in the order declared.
pub(crate) struct KindCompiler<'a> {
    pub(crate) scope: &'a Scope,
    pub(crate) site: Option<&'a Site>,
    pub(crate) zones: &'a ById<ZoneId, Zone>,
    pub(crate) stats: &'a ById<StatId, Stat>,
    pub(crate) conditions: &'a ById<ConditionId, Condition>,
    pub(crate) actions: &'a ById<ActionId, Action>,
    pub(crate) layout: &'a mut Layout,
    pub(crate) entities: usize,
    pub(crate) problems: &'a mut Problems,
}

impl KindCompiler<'_> {
    pub(crate) fn character(
        &mut self,
        (name, spec, path): &Entry<'_, CharacterSpec>,
        archetype: Result<Archetype, Option<Archetype>>,
    ) -> Kind {
        let groups = [&spec.profile.groups[..], &spec.groups].concat();
        let counts = self.layout.characters(spec.count());
        let plain = self.kind(
            name,
            &groups,
            (&spec.stats, &spec.ties),
            spec.start.as_ref(),
            counts,
            path,
        );
        let stress = StressSettings::compile(
            spec,
            archetype.as_ref().ok(),
            self.scope,
            self.conditions,
            path,
            self.problems,
        );
        let archetype = archetype.map_or_else(|stand_in| stand_in, Some);
        Kind {
            stress,
            archetype,
            emits: self.emitter(spec.emits.as_ref(), path),
            ..plain
        }
        .character(spec, self.scope, self.actions, path, self.problems)
    }

    pub(crate) fn thing(&mut self, (name, spec, path): &Entry<'_, ThingSpec>) -> Kind {
        let counts = self.layout.things(spec.count);
        let plain = self.kind(
            name,
            &spec.groups,
            (&spec.stats, &spec.ties),
            spec.start.as_ref(),
            counts,
            path,
        );
        Kind {
            emits: self.emitter(spec.emits.as_ref(), path),
            ..plain
        }
    }

    fn emitter(&mut self, spec: Option<&EmitSpec>, path: &KeyPath) -> Option<Emitter> {
        Some(Emitter::compile(
            spec?,
            self.scope,
            self.conditions,
            &path.key("emits"),
            self.problems,
        ))
    }

    /// What characters and things have in common.
    fn kind(
        &mut self,
        name: &Name,
        groups: &[Name],
        (stats, ties): (&Table<AmountSpec>, &Table<NameOr<TieSpec>>),
        start: Option<&CellsSpec>,
        [in_a_block, count]: [usize; 2],
        path: &KeyPath,
    ) -> Kind {
        let first = self.entities;
        self.entities += count;
        if first <= MOST_ENTITIES && self.entities > MOST_ENTITIES {
            self.problems.add(
                &path.key("count"),
                "the limit is a million characters and things in all",
            );
        }
        if start.is_none() && count > 0 {
            self.problems
                .add(path, format_args!("`{name}` needs a `start`"));
        }
        let ties = ties::compile(ties, self.scope, &path.key("ties"), self.problems);
        let home = ties.iter().find_map(|tie| match (start?, tie.among) {
            (CellsSpec::Zone(start), Pool::Cells(zone)) if start.tag() == tie.name => {
                Some((tie.name, CellsSpec::Zone(self.scope.zones[zone].clone())))
            }
            _ => None,
        });
        let start = home.as_ref().map(|(_, zone)| zone).or(start);
        let (stats, drawn) = Stat::starting(
            self.stats,
            stats,
            self.scope,
            &path.key("stats"),
            self.problems,
        );
        Kind {
            name: name.clone(),
            groups: groups.iter().map(group).collect(),
            stats,
            drawn,
            ties,
            names: Vec::new(),
            starts_at: home.as_ref().map(|&(tie, _)| tie),
            start: start
                .and_then(|start| self.start(start, &path.key("start")))
                .unwrap_or(NOWHERE),
            members: first..self.entities,
            in_a_block,
            sight: 0.0,
            senses: None,
            gait: Gait::default(),
            watches: None,
            team: None,
            archetype: None,
            bindings: Vec::new(),
            emits: None,
            can: None,
            stress: StressSettings::default(),
        }
    }

    fn start(&mut self, spec: &CellsSpec, path: &KeyPath) -> Option<Area> {
        let area = match spec {
            CellsSpec::Zone(name) => self.zones
                [self.scope.zones.resolve(name, path, self.problems)?]
            .area
            .clone(),
            CellsSpec::One(cell) => self
                .site?
                .cell(*cell, path, self.problems)?
                .repeated(self.layout.tiling),
            CellsSpec::Shape(shape) => self
                .site?
                .shape(shape, path, self.problems)?
                .repeated(self.layout.tiling),
        };
        // A faulty zone has been reported where it is declared.
        let is_stand_in = matches!(spec, CellsSpec::Zone(_)) && !self.problems.is_empty();
        if !is_stand_in && !area.has_open_cell(&self.site?.grid) {
            self.problems
                .add(path, "there is no open cell to start in here");
        }
        Some(area)
    }
}
