//! The cost layers that a scenario offers to all who walk in it.

use affect_core::{KeyPath, Name, Problems, Table, Valence};
use pathfind::{Cell, Grid, Layer, Spot};

use super::area::Area;
use super::scope;
use super::spec::LayerSpec;
use crate::keys::exactly_one;

/// Finds the cells of the zone, or the starting cells of the things, that a layer names.
pub(crate) type Locate<'a> = dyn Fn(&Name, &KeyPath, &mut Problems) -> Option<&'a Area> + 'a;

/// `grid` is `None` if the map is faulty.
pub(crate) fn compile(
    specs: &Table<LayerSpec>,
    grid: Option<&Grid>,
    locate: &Locate<'_>,
    problems: &mut Problems,
) -> Table<Layer> {
    let checked = specs
        .checked(&KeyPath::root().key("layers"), problems)
        .into_iter();
    checked
        .filter_map(|(name, spec, path)| {
            Some((name.clone(), layer(spec, grid, locate, &path, problems)?))
        })
        .collect()
}

fn layer(
    spec: &LayerSpec,
    grid: Option<&Grid>,
    locate: &Locate<'_>,
    path: &KeyPath,
    problems: &mut Problems,
) -> Option<Layer> {
    let keys = [
        ("distance", spec.distance.is_some()),
        ("objects", spec.objects.is_some()),
        ("visibility", spec.visibility.is_some()),
    ];
    exactly_one(&keys, "a layer", path, problems);
    if let Some(range) = spec.visibility {
        if spec.reach.is_some() {
            problems.add(
                &path.key("reach"),
                "`reach` goes with `distance` or `objects`",
            );
        }
        return problems.check(&path.key("visibility"), Layer::visibility(grid?, range));
    }
    let reach_path = path.key("reach");
    let reach = problems.check(&reach_path, scope::distance(spec.reach.unwrap_or(5.0)))?;
    if let Some(name) = &spec.distance {
        let sources: Vec<Cell> = locate(name, &path.key("distance"), problems)?
            .cells()
            .collect();
        return problems.check(&reach_path, Layer::distance(grid?, &sources, reach));
    }
    let mut spots = Vec::new();
    for (name, &appeal, path) in spec
        .objects
        .as_ref()?
        .checked(&path.key("objects"), problems)
    {
        let (Some(area), Some(appeal), Some(grid)) = (
            locate(name, &path, problems),
            problems.check(&path, Valence::new(appeal)),
            grid,
        ) else {
            continue;
        };
        let each = area
            .cells()
            .map(|cell| Spot::new(cell.place(grid.area()), appeal, reach));
        spots.extend(problems.check(&reach_path, each.collect::<Result<Vec<_>, _>>())?);
    }
    Some(Layer::objects(grid?, spots))
}
