//! Maps made with Tiled.

use std::io::{self, Cursor};
use std::path::Path;

use hashbrown::HashMap;
use pathfind::{Cell, Topology};
use tiled::{
    ChunkData, Layer, LayerType, Map, ObjectData, ObjectShape, Orientation, PropertyValue,
    StaggerAxis, StaggerIndex, TileLayer, Tileset,
};

use super::editor::{Cells, Draft};
use super::level::{Level, MapSettings};
use super::tiled_guard::Guard;
use crate::diagnostic::Diagnostic;
use crate::source::Resolver;
use crate::source::{Limit, Source, tidy};

pub(crate) fn level(
    source: &Source,
    resolver: &dyn Resolver,
    settings: &MapSettings,
) -> Result<Level, Diagnostic> {
    let map = read(source, resolver)?;
    let topology = match (map.orientation, map.stagger_axis, map.stagger_index) {
        (Orientation::Orthogonal | Orientation::Isometric, ..) => Topology::Eight,
        (Orientation::Hexagonal, StaggerAxis::Y, StaggerIndex::Odd) => Topology::Hex,
        _ => return Err(source.fault(None, "only orthogonal and isometric maps are read, and hexagonal ones with stagger axis Y and odd index")),
    };
    let mut layers = Vec::new();
    flatten(map.layers(), false, settings, &mut layers);
    let (origin, [width, height]) = extent(&map, &layers);
    let mut draft = Draft::new(width, height, source, settings)?;
    let terrains = map
        .tilesets()
        .iter()
        .flat_map(|set| &set.wang_sets)
        .flat_map(|set| &set.wang_colors)
        .map(|terrain| terrain.name.clone());
    let classes = map
        .tilesets()
        .iter()
        .flat_map(|set| set.tiles())
        .map(|(_, tile)| tile.user_type.clone());
    draft.tiles = terrains
        .chain(classes)
        .filter(|name| !name.is_empty())
        .collect();
    draft.tiles.sort_unstable();
    draft.tiles.dedup();

    let mut solid_tiles = HashMap::new();
    for (layer, is_solid_layer) in layers {
        draft.layers.push(layer.name.clone());
        match layer.layer_type() {
            LayerType::Tiles(tiles) => {
                for cell in written_cells(&tiles, origin, &draft) {
                    let Some(tile) = tiles.get_tile(cell.x + origin.x, cell.y + origin.y) else {
                        continue;
                    };
                    let is_solid_tile = || is_solid_tile(tile.get_tileset(), tile.id(), settings);
                    if is_solid_layer
                        || *solid_tiles
                            .entry((tile.tileset_index(), tile.id()))
                            .or_insert_with(is_solid_tile)
                    {
                        draft.block(cell);
                    }
                }
            }
            LayerType::Objects(objects) => {
                for object in objects.objects() {
                    let label = [&object.name, &object.user_type]
                        .into_iter()
                        .find(|label| !label.is_empty());
                    if is_solid_layer || label.is_some() {
                        place(
                            &object,
                            label.map(String::as_str),
                            is_solid_layer,
                            &map,
                            origin,
                            &mut draft,
                        )
                        .map_err(|message| source.fault(None, message))?;
                    }
                }
            }
            LayerType::Image(_) | LayerType::Group(_) => {}
        }
    }
    draft.finish(settings.neighbours.unwrap_or(topology), settings, source)
}

fn read(source: &Source, resolver: &dyn Resolver) -> Result<Map, Diagnostic> {
    const MOST_FILES: usize = 1000;
    // The crate keeps what it has read, so it asks again only by another route, or in a circle.
    const MOST_TIMES: usize = 16;
    let mut guard = Guard::default();
    guard.admit(source)?;
    let (mut own, mut opened) = (Some(source), Vec::new());
    let open = |path: &Path| -> io::Result<Cursor<Vec<u8>>> {
        if let Some(source) = own.take() {
            return Ok(Cursor::new(source.text.clone().into()));
        }
        let path = tidy(Path::new(&path.to_string_lossy().replace('\\', "/")));
        if opened.iter().filter(|&earlier| *earlier == path).count() == MOST_TIMES {
            return Err(io::Error::other(
                "tilesets and templates name each other in a circle",
            ));
        } else if opened.len() == MOST_FILES {
            return Err(io::Error::other(format!(
                "the limit is {MOST_FILES} tilesets and templates"
            )));
        }
        let named =
            Source::decode(&path, &resolver.read(&path)?, Limit::Map).map_err(io::Error::other)?;
        guard.admit(&named).map_err(io::Error::other)?;
        opened.push(path);
        Ok(Cursor::new(named.text.into()))
    };
    tiled::Loader::with_reader(Files(open))
        .load_tmx_map(&source.path)
        .map_err(|error| source.fault(None, error))
}

struct Files<F>(F);

impl<F: FnMut(&Path) -> io::Result<Cursor<Vec<u8>>>> tiled::ResourceReader for Files<F> {
    type Resource = Cursor<Vec<u8>>;
    type Error = io::Error;

    fn read_from(&mut self, path: &Path) -> io::Result<Self::Resource> {
        self.0(path)
    }
}

/// Every layer, with whether it or a group around it is solid.
fn flatten<'map>(
    layers: impl Iterator<Item = Layer<'map>>,
    in_solid_group: bool,
    settings: &MapSettings,
    flat: &mut Vec<(Layer<'map>, bool)>,
) {
    for layer in layers {
        let is_solid = in_solid_group || settings.is_solid_layer(&layer.name);
        flat.push((layer, is_solid));
        if let Some(group) = layer.as_group_layer() {
            flatten(group.layers(), is_solid, settings, flat);
        }
    }
}

/// The editor's cell that becomes [0, 0], and the size. An infinite map reaches as far as its chunks.
fn extent(map: &Map, layers: &[(Layer<'_>, bool)]) -> (Cell, [usize; 2]) {
    let chunks = layers
        .iter()
        .filter_map(|(layer, _)| match layer.as_tile_layer()? {
            TileLayer::Infinite(tiles) => Some(tiles.chunks().map(|(position, _)| position)),
            TileLayer::Finite(_) => None,
        });
    let bounds = chunks.flatten().fold(None, |bounds, (x, y)| {
        let [left, top, right, bottom]: [i32; 4] = bounds.unwrap_or([0, 0, x, y]);
        Some([left.min(x), top.min(y), right.max(x), bottom.max(y)])
    });
    let Some([left, top, right, bottom]) = bounds else {
        return (Cell::new(0, 0), [map.width as usize, map.height as usize]);
    };
    let side = ChunkData::WIDTH as i32;
    let size = [right.abs_diff(left), bottom.abs_diff(top)]
        .map(|chunks| (chunks as usize + 1).saturating_mul(side as usize));
    (
        Cell::new(left.saturating_mul(side), top.saturating_mul(side)),
        size,
    )
}

/// The cells of the level for which a layer has data.
fn written_cells(
    tiles: &TileLayer<'_>,
    origin: Cell,
    draft: &Draft,
) -> impl Iterator<Item = Cell> + use<> {
    let side = ChunkData::WIDTH as i32;
    let boxed = |x: i32, y: i32, width: i32, height: i32| {
        draft.cells(Cell::new(x, y), Cell::new(x + width - 1, y + height - 1))
    };
    let boxes: Vec<_> = match tiles {
        TileLayer::Finite(tiles) => vec![boxed(0, 0, tiles.width() as i32, tiles.height() as i32)],
        TileLayer::Infinite(tiles) => {
            let corners = tiles
                .chunks()
                .map(|((x, y), _)| (x * side - origin.x, y * side - origin.y));
            corners.map(|(x, y)| boxed(x, y, side, side)).collect()
        }
    };
    boxes.into_iter().flat_map(Cells::iter)
}

fn is_solid_tile(set: &Tileset, id: u32, settings: &MapSettings) -> bool {
    let tile = set.get_tile(id);
    // A tile belongs to a terrain that has at least half of its corners and edges.
    let terrains = set.wang_sets.iter().flat_map(|terrains| {
        let parts = terrains
            .wang_tiles
            .get(&id)
            .map_or([0; 8], |tile| tile.wang_id.0);
        let share = move |colour: usize| {
            parts
                .iter()
                .filter(|&&part| usize::from(part) == colour)
                .count()
        };
        let mostly = (1..)
            .zip(&terrains.wang_colors)
            .filter(move |&(colour, _)| share(colour) > 0 && share(colour) * 2 >= 8 - share(0));
        mostly.map(|(_, terrain)| terrain.name.as_str())
    });
    let flags = tile
        .iter()
        .flat_map(|tile| &tile.properties)
        .filter(|(_, value)| **value == PropertyValue::BoolValue(true));
    let names = terrains
        .chain(tile.iter().map(|tile| tile.user_type.as_str()))
        .chain(flags.map(|(name, _)| name.as_str()));
    let has_shape = tile
        .as_ref()
        .and_then(|tile| tile.collision.as_ref())
        .is_some_and(|shapes| !shapes.object_data().is_empty());
    settings.is_solid_tile(id, names) || settings.guesses() && has_shape
}

/// Paints the cells whose centres an object covers, or else the one that holds it.
fn place(
    object: &ObjectData,
    label: Option<&str>,
    is_solid: bool,
    map: &Map,
    origin: Cell,
    draft: &mut Draft,
) -> Result<(), String> {
    let (tile_width, tile_height) = (map.tile_width.max(1) as f32, map.tile_height.max(1) as f32);
    let (step_x, step_y, stagger) = match map.orientation {
        Orientation::Isometric => (tile_height, tile_height, 0.0),
        Orientation::Hexagonal => (
            tile_width,
            tile_height
                .midpoint(map.hex_side_length.unwrap_or(0) as f32)
                .max(1.0),
            0.5,
        ),
        _ => (tile_width, tile_height, 0.0),
    };
    // A tile object hangs from its lower left corner.
    let boxed = |width: f32, height: f32| {
        if object.tile_data().is_some() {
            (width, -height)
        } else {
            (width, height)
        }
    };
    let outline: Vec<(f32, f32)> = match object.shape {
        ObjectShape::Rect { width, height } | ObjectShape::Ellipse { width, height } => {
            let (width, height) = boxed(width, height);
            vec![(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)]
        }
        ObjectShape::Polygon { ref points } => points.clone(),
        _ => Vec::new(),
    };
    let covers = |x: f32, y: f32| match object.shape {
        ObjectShape::Ellipse { width, height } => {
            libm::hypotf(2.0 * x / width - 1.0, 2.0 * y / height - 1.0) <= 1.0
        }
        _ => {
            let edges = outline.iter().zip(outline.iter().cycle().skip(1));
            edges
                .filter(|&(&(ax, ay), &(bx, by))| {
                    (ay > y) != (by > y) && x < ax + (y - ay) / (by - ay) * (bx - ax)
                })
                .count()
                % 2
                == 1
        }
    };
    let (sin, cos) = libm::sincosf(object.rotation.to_radians());
    let cell_at = |dx: f32, dy: f32| {
        Cell::new(
            (((object.x + dx) / step_x).floor() - origin.x as f32) as i32,
            (((object.y + dy) / step_y).floor() - origin.y as f32) as i32,
        )
    };
    let corners = outline
        .iter()
        .map(|&(x, y)| (x * cos - y * sin, x * sin + y * cos));
    let [left, top, right, bottom] = corners
        .fold([0.0_f32; 4], |[left, top, right, bottom], (x, y)| {
            [left.min(x), top.min(y), right.max(x), bottom.max(y)]
        });
    // Staggered rows reach beyond their own step.
    let around = draft.cells(
        cell_at(left - step_x, top - tile_height),
        cell_at(right, bottom),
    );
    draft.spend(around.len().saturating_mul(outline.len()))?;
    let mut inside = around
        .iter()
        .filter(|cell| {
            let (column, row) = (cell.x + origin.x, cell.y + origin.y);
            let dx = (column as f32 + 0.5 + stagger * (row & 1) as f32) * step_x - object.x;
            let dy = row as f32 * step_y + tile_height / 2.0 - object.y;
            covers(dx * cos + dy * sin, dy * cos - dx * sin)
        })
        .peekable();
    if inside.peek().is_some() {
        draft.paint(inside, label, is_solid);
    } else {
        let own = draft.cells(cell_at(0.0, 0.0), cell_at(0.0, 0.0));
        draft.paint(own.iter(), label, is_solid);
    }
    Ok(())
}
