//! Levels made with LDtk.

use pathfind::{Cell, Topology};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::editor::{Draft, find};
use super::level::{Level, MapSettings};
use crate::diagnostic::Diagnostic;
use crate::source::Resolver;
use crate::source::{Limit, Source, fetch};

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
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LayerDefinition {
    identifier: String,
    #[serde(default)]
    int_grid_values: Vec<IntGridValue>,
}

#[derive(Deserialize)]
struct IntGridValue {
    value: u32,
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
    #[serde(default)]
    int_grid_csv: Vec<u32>,
    #[serde(default)]
    grid_tiles: Vec<Tile>,
    #[serde(default)]
    auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
struct Tile {
    px: [f64; 2],
}

#[derive(Deserialize)]
struct Entity {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__pivot")]
    pivot: [f64; 2],
    px: [f64; 2],
    width: f64,
    height: f64,
}

pub(crate) fn level(
    source: &Source,
    resolver: &dyn Resolver,
    settings: &MapSettings,
) -> Result<Level, Diagnostic> {
    if source.text.contains("\"tiledversion\"") {
        return Err(source.fault(None, "Tiled's JSON is not read; save the map as `.tmx`"));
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
    let int_grids = layers.iter().filter(|layer| !layer.int_grid_csv.is_empty());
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
    for layer in &layers {
        let values = project
            .defs
            .layers
            .iter()
            .filter(|definition| definition.identifier == layer.name);
        let values: Vec<_> = values
            .flat_map(|definition| &definition.int_grid_values)
            .collect();
        draft.layers.push(layer.name.clone());
        draft
            .tiles
            .extend(values.iter().filter_map(|value| value.identifier.clone()));
        paint(layer, &values, f64::from(size), settings, &mut draft)
            .map_err(|message| source.fault(None, message))?;
    }
    draft.finish(
        settings.neighbours.unwrap_or(Topology::Eight),
        settings,
        source,
    )
}

fn paint(
    layer: &Layer,
    values: &[&IntGridValue],
    size: f64,
    settings: &MapSettings,
    draft: &mut Draft,
) -> Result<(), String> {
    // The cells whose centres a box of pixels covers, or else the one that holds its own centre.
    let covered = |draft: &mut Draft, [x, y]: [f64; 2], [width, height]: [f64; 2]| {
        let span = |start: f64, length: f64| match (
            (start / size - 0.5).ceil(),
            ((start + length) / size - 0.5).ceil() - 1.0,
        ) {
            (first, last) if first <= last => (first as i32, last as i32),
            _ => (
                ((start + length / 2.0) / size).floor() as i32,
                ((start + length / 2.0) / size).floor() as i32,
            ),
        };
        let ((left, right), (top, bottom)) = (span(x, width), span(y, height));
        let cells = draft.cells(Cell::new(left, top), Cell::new(right, bottom));
        draft.spend(cells.len()).map(|()| cells.iter())
    };
    let is_solid_layer = settings.is_solid_layer(&layer.name);
    let solid_values: Vec<u32> = values
        .iter()
        .filter(|value| {
            settings.is_solid_tile(value.value, value.identifier.as_deref().into_iter())
        })
        .map(|value| value.value)
        .collect();
    let (step, columns) = (f64::from(layer.cell_size), layer.columns.max(1));
    let cells = (0_u32..)
        .zip(&layer.int_grid_csv)
        .filter(|&(_, value)| *value != 0 && (is_solid_layer || solid_values.contains(value)));
    let corners = cells.map(|(position, _)| {
        [position % columns, position / columns].map(|count| f64::from(count) * step)
    });
    // The tiles of an IntGrid layer only dress its values, and often lie beside them.
    let tiles = layer
        .grid_tiles
        .iter()
        .chain(&layer.auto_layer_tiles)
        .filter(|_| is_solid_layer && layer.int_grid_csv.is_empty());
    for corner in corners.chain(tiles.map(|tile| tile.px)) {
        covered(draft, corner, [step; 2])?.for_each(|cell| draft.block(cell));
    }
    for Entity {
        name,
        pivot,
        px,
        width,
        height,
    } in &layer.entity_instances
    {
        let corner = [px[0] - pivot[0] * width, px[1] - pivot[1] * height];
        let cells = covered(draft, corner, [*width, *height])?;
        draft.paint(cells, Some(name), is_solid_layer);
    }
    Ok(())
}

fn parse<T: DeserializeOwned>(source: &Source) -> Result<T, Diagnostic> {
    serde_json::from_str(&source.text)
        .map_err(|error| source.fault(error.line(), format_args!("not an LDtk file: {error}")))
}
