//! Levels made with LDtk.

use affect_load::{Diagnostic, Limit, Resolver, Source, fetch};
use hashbrown::{HashMap, HashSet};
use pathfind::{Cell, Topology};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::editor::{Draft, find};
use crate::level::{Level, MapSettings};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Project {
    defs: Definitions,
    default_grid_size: u32,
    #[serde(default)]
    levels: Vec<LevelData>,
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Deserialize)]
struct Definitions {
    layers: Vec<LayerDefinition>,
    #[serde(default)]
    tilesets: Vec<Tileset>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tileset {
    uid: i64,
    #[serde(default)]
    enum_tags: Vec<TileTag>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TileTag {
    enum_value_id: String,
    tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LayerDefinition {
    identifier: String,
    #[serde(default)]
    int_grid_values: Vec<IntGridValue>,
    #[serde(default)]
    int_grid_values_groups: Vec<Group>,
    #[serde(default)]
    parallax_factor_x: f64,
    #[serde(default)]
    parallax_factor_y: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct IntGridValue {
    /// Before LDtk 0.8 it was the position in the list.
    value: Option<u32>,
    identifier: Option<String>,
    group_uid: Option<i64>,
}

#[derive(Deserialize)]
struct Group {
    uid: i64,
    identifier: Option<String>,
}

#[derive(Deserialize)]
struct World {
    levels: Vec<LevelData>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LevelData {
    identifier: String,
    px_wid: u32,
    px_hei: u32,
    external_rel_path: Option<String>,
    layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__cWid")]
    columns: u32,
    #[serde(rename = "__gridSize")]
    cell_size: u32,
    #[serde(rename = "__pxTotalOffsetX", default)]
    offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY", default)]
    offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    tileset: Option<i64>,
    #[serde(default)]
    int_grid_csv: Vec<u32>,
    /// Its form before LDtk 0.8.
    int_grid: Option<Vec<OldValue>>,
    #[serde(default)]
    grid_tiles: Vec<Tile>,
    #[serde(default)]
    auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OldValue {
    coord_id: u32,
    /// From 0.
    v: u32,
}

#[derive(Deserialize)]
struct Tile {
    px: [f64; 2],
    #[serde(rename = "t")]
    id: Option<u32>,
}

#[derive(Deserialize)]
struct Entity {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__pivot", default)]
    pivot: [f64; 2],
    px: [f64; 2],
    #[serde(default)]
    width: f64,
    #[serde(default)]
    height: f64,
}

pub(crate) fn level(
    source: &Source,
    resolver: &dyn Resolver,
    settings: &MapSettings,
) -> Result<Level, Diagnostic> {
    if source
        .path
        .extension()
        .is_some_and(|extension| extension == "ldtkl")
    {
        return Err(source.fault(
            None,
            "this is one level of an LDtk project; give the `.ldtk` file, and name the level",
        ));
    }
    let project: Project = parse(source)?;
    let mut levels: Vec<_> = project
        .levels
        .into_iter()
        .chain(project.worlds.into_iter().flat_map(|world| world.levels))
        .collect();
    let names: Vec<String> = levels
        .iter()
        .map(|level| level.identifier.clone())
        .collect();
    let mut level = match &settings.level {
        Some(name) => levels.swap_remove(find("level", name, &names, source)?),
        None => levels
            .into_iter()
            .next()
            .ok_or_else(|| source.fault(None, "the project has no level"))?,
    };
    if let (None, Some(written)) = (&level.layer_instances, &level.external_rel_path) {
        let (path, bytes) = fetch(&source.path, written, resolver)
            .map_err(|message| source.fault(None, message))?;
        level = parse(&Source::decode(&path, &bytes, Limit::Map)?)?;
    }

    let layers = level.layer_instances.unwrap_or_default();
    // Layers may differ in cell size. The finest IntGrid is the one that a game collides with.
    let int_grids = layers.iter().filter(|layer| layer.is_int_grid());
    let size = int_grids
        .map(|layer| layer.cell_size)
        .min()
        .unwrap_or(project.default_grid_size)
        .max(1);
    let mut draft = Draft::new(
        level.px_wid.div_ceil(size) as usize,
        level.px_hei.div_ceil(size) as usize,
        source,
        settings,
    )?;
    let (mut solid_values, mut solid_tiles) = (HashMap::new(), HashSet::new());
    for definition in &project.defs.layers {
        let has_parallax =
            definition.parallax_factor_x != 0.0 || definition.parallax_factor_y != 0.0;
        solid_values.insert(
            &definition.identifier,
            (
                definition.solid_values(settings, &mut draft.tiles),
                has_parallax,
            ),
        );
    }
    for set in &project.defs.tilesets {
        draft
            .tiles
            .extend(set.enum_tags.iter().map(|tag| tag.enum_value_id.clone()));
        let solid = set
            .enum_tags
            .iter()
            .filter(|tag| settings.is_solid_name(&tag.enum_value_id));
        solid_tiles.extend(
            solid
                .flat_map(|tag| &tag.tile_ids)
                .map(|&id| (Some(set.uid), Some(id))),
        );
    }
    for layer in &layers {
        let undefined = (HashSet::new(), false);
        let (values, has_parallax) = solid_values.get(&layer.name).unwrap_or(&undefined);
        draft.begin_layer(&layer.name, *has_parallax);
        let is_solid = settings.is_solid_layer(&layer.name);
        let values = layer
            .values()
            .filter(|(_, value)| is_solid || values.contains(value));
        let (step, columns) = (f64::from(layer.cell_size), layer.columns.max(1));
        let values = values.map(|(position, _)| {
            [position % columns, position / columns].map(|count| f64::from(count) * step)
        });
        // The tiles of an IntGrid layer only dress its values, and often lie beside them.
        let tiles = layer.grid_tiles.iter().chain(&layer.auto_layer_tiles);
        let tiles = tiles.filter(|tile| {
            !layer.is_int_grid() && (is_solid || solid_tiles.contains(&(layer.tileset, tile.id)))
        });
        let walls = values
            .chain(tiles.map(|tile| tile.px))
            .map(|corner| (corner, [step; 2], None, true));
        let entities = layer.entity_instances.iter().map(
            |Entity {
                 name,
                 pivot,
                 px,
                 width,
                 height,
             }| {
                (
                    [px[0] - pivot[0] * width, px[1] - pivot[1] * height],
                    [*width, *height],
                    Some(name.as_str()),
                    is_solid,
                )
            },
        );
        for ([x, y], extent, label, is_solid) in walls.chain(entities) {
            let [(left, right), (top, bottom)] = [
                (x + layer.offset_x, extent[0]),
                (y + layer.offset_y, extent[1]),
            ]
            .map(|(start, length)| span(start, length, size.into()));
            let cells = draft.cells(Cell::new(left, top), Cell::new(right, bottom));
            draft
                .spend(cells.len())
                .map_err(|message| source.fault(None, message))?;
            draft.paint(cells.iter(), label, is_solid);
        }
    }
    draft.finish(
        settings.neighbours.unwrap_or(Topology::Eight),
        settings,
        source,
    )
}

impl LayerDefinition {
    /// It adds to `names` all that its values go by.
    fn solid_values(&self, settings: &MapSettings, names: &mut Vec<String>) -> HashSet<u32> {
        let groups = self
            .int_grid_values_groups
            .iter()
            .filter_map(|group| Some((group.uid, group.identifier.as_ref()?)));
        let solid_groups: HashSet<_> = groups
            .clone()
            .filter(|(_, name)| settings.is_solid_name(name))
            .map(|(uid, _)| uid)
            .collect();
        names.extend(
            self.int_grid_values
                .iter()
                .filter_map(|value| value.identifier.as_ref())
                .chain(groups.map(|(_, name)| name))
                .cloned(),
        );
        let solid = (1..).zip(&self.int_grid_values).filter_map(
            |(
                position,
                IntGridValue {
                    value,
                    identifier,
                    group_uid,
                },
            )| {
                let is_named = identifier
                    .as_ref()
                    .is_some_and(|name| settings.is_solid_name(name))
                    || group_uid.is_some_and(|uid| solid_groups.contains(&uid));
                Some(value.unwrap_or(position))
                    .filter(|&value| is_named || settings.is_solid_id(value))
            },
        );
        solid.collect()
    }
}

impl Layer {
    fn is_int_grid(&self) -> bool {
        !self.int_grid_csv.is_empty() || self.int_grid.as_ref().is_some_and(|old| !old.is_empty())
    }

    /// The position and the value of each cell that has one.
    fn values(&self) -> impl Iterator<Item = (u32, u32)> {
        let old = self
            .int_grid
            .iter()
            .flatten()
            .filter(|_| self.int_grid_csv.is_empty());
        let current = (0..)
            .zip(self.int_grid_csv.iter().copied())
            .filter(|&(_, value)| value != 0);
        current.chain(old.map(|old| (old.coord_id, old.v.saturating_add(1))))
    }
}

/// The first and last of the cells whose centres so many pixels cover, or else the one that holds their middle.
fn span(start: f64, length: f64, cell_size: f64) -> (i32, i32) {
    let (first, last) = (
        (start / cell_size - 0.5).ceil(),
        ((start + length) / cell_size - 0.5).ceil() - 1.0,
    );
    let middle = ((start + length / 2.0) / cell_size).floor() as i32;
    if first <= last {
        (first as i32, last as i32)
    } else {
        (middle, middle)
    }
}

fn parse<T: DeserializeOwned>(source: &Source) -> Result<T, Diagnostic> {
    serde_json::from_str(&source.text)
        .map_err(|error| source.fault(error.line(), format_args!("not an LDtk file: {error}")))
}
