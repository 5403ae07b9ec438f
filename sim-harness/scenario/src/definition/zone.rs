//! The named areas of a scenario.

use affect_core::{KeyPath, Problems};
use affect_runtime::ById;
use pathfind::Cell;

use super::area::{Area, Site};
use super::condition::Condition;
use super::forms::CellsSpec;
use super::ids::ConditionId;
use super::scope::Scope;
use super::script::Emitter;
use super::spec::{Role, ZoneSpec};
use super::tiling::Tiling;

#[derive(Clone, Debug)]
pub struct Zone {
    pub area: Area,
    pub(crate) emits: Option<Emitter>,
}

/// Stands in for cells that are faulty, so that compiling can go on.
pub(crate) const NOWHERE: Area = Area::Rectangle {
    min: Cell::new(0, 0),
    max: Cell::new(0, 0),
};

impl Zone {
    pub(crate) fn compile(
        spec: &ZoneSpec,
        site: Option<&Site>,
        tiling: Option<Tiling>,
        scope: &Scope,
        named: &ById<ConditionId, Condition>,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Self {
        let area = match &spec.area {
            Some(CellsSpec::One(cell)) => {
                site.and_then(|site| site.cell(*cell, &path.key("area"), problems))
            }
            Some(CellsSpec::Shape(shape)) => {
                site.and_then(|site| site.shape(shape, &path.key("area"), problems))
            }
            Some(CellsSpec::Zone(_)) => problems.check(
                &path.key("area"),
                Err("an area is `[x, y]`, `{ from, to }` or `{ mark }`"),
            ),
            None => problems.check(path, Err("a zone needs an `area`")),
        };
        let path = path.key("emits");
        let emits = spec
            .emits
            .as_ref()
            .map(|emits| Emitter::compile(emits, scope, named, &path, problems));
        if emits
            .as_ref()
            .is_some_and(|emits| emits.outcome.touches(Role::Source))
        {
            problems.add(
                &path.key("effects"),
                "a zone has no `self`; say `on = \"target\"`",
            );
        }
        Self {
            area: area.map_or(NOWHERE, |area| area.repeated(tiling)),
            emits,
        }
    }
}
