//! Maps made with Tiled, in XML or JSON. Everything is placed where Tiled draws it.

mod data;
mod element;
mod files;
mod json;
mod layout;
mod shape;
mod tileset;
mod xml;

use affect_load::{Diagnostic, Resolver, Source};
use pathfind::Cell;

use self::data::Chunk;
use self::element::Element;
use self::files::{Files, TileUse, Tilesets};
use self::layout::{Affine, Layout, Orientation, Point};
use self::shape::{Canvas, Object, Outline};
use super::editor::Draft;
use super::level::{Level, MapSettings};

/// A layer, with what the groups round it add.
struct Layer<'e> {
    element: &'e Element<'e>,
    is_solid: bool,
    offset: Point,
    has_parallax: bool,
    chunks: Vec<Chunk<'e>>,
}

struct Painter<'a> {
    canvas: Canvas<'a>,
    tilesets: Tilesets,
    files: Files<'a>,
    settings: &'a MapSettings,
}

pub(crate) fn level(
    source: &Source,
    resolver: &dyn Resolver,
    settings: &MapSettings,
) -> Result<Level, Diagnostic> {
    const MOST_LAYER_CELLS: u64 = 1 << 24;
    let mut files = Files::new(resolver, settings);
    let map = files.parse(source, "map")?;
    let (layout, size, mut layers) = (Layout::of(&map)?, data::size(&map)?, Vec::new());
    let top = Layer {
        element: &map,
        is_solid: false,
        offset: [0.0; 2],
        has_parallax: false,
        chunks: Vec::new(),
    };
    flatten(&top, map.is("infinite"), &layout, settings, &mut layers)?;
    let chunks = layers.iter().flat_map(|layer| &layer.chunks);
    if chunks
        .clone()
        .map(|chunk| (chunk.size[0] * chunk.size[1]) as u64)
        .sum::<u64>()
        > MOST_LAYER_CELLS
    {
        return Err(source.fault(
            None,
            format_args!("the limit is {MOST_LAYER_CELLS} cells in all layers of a Tiled map"),
        ));
    }
    let (origin, [width, height]) = extent(chunks)
        .filter(|_| map.is("infinite"))
        .unwrap_or((Cell::new(0, 0), size));
    let canvas = Canvas {
        draft: Draft::new(width, height, source, settings)?,
        layout: &layout,
        origin,
    };
    let mut painter = Painter {
        canvas,
        tilesets: files.tilesets(&map)?,
        files,
        settings,
    };
    for layer in &layers {
        let draft = &mut painter.canvas.draft;
        draft.begin_layer(
            layer.element.get("name").unwrap_or_default(),
            layer.has_parallax,
        );
        layer
            .chunks
            .iter()
            .try_for_each(|chunk| painter.tiles(chunk, layer))?;
        layer
            .element
            .all("object")
            .try_for_each(|object| painter.object(object, layer))?;
    }
    let mut draft = painter.canvas.draft;
    draft.tiles = painter.files.tile_names;
    draft.tiles.retain(|name| !name.is_empty());
    draft.tiles.sort_unstable();
    draft.tiles.dedup();
    draft.finish(
        settings.neighbours.unwrap_or(layout.topology()),
        settings,
        source,
    )
}

fn flatten<'e>(
    group: &Layer<'e>,
    is_infinite: bool,
    layout: &Layout,
    settings: &MapSettings,
    flat: &mut Vec<Layer<'e>>,
) -> Result<(), Diagnostic> {
    let is_layer = |child: &&Element<'_>| {
        matches!(
            &*child.name,
            "layer" | "objectgroup" | "imagelayer" | "group"
        )
    };
    for element in group.element.children.iter().filter(is_layer) {
        // Old versions could move a layer by whole cells.
        let [x, y] = element.pair(["x", "y"])?.map(|cells| cells as i32);
        let ([moved, home], own) = (
            [Cell::new(x, y), Cell::new(0, 0)].map(|cell| layout.centre(cell)),
            element.pair(["offsetx", "offsety"])?,
        );
        let parallax = [element.number("parallaxx")?, element.number("parallaxy")?];
        let mut layer = Layer {
            element,
            is_solid: group.is_solid
                || settings.is_solid_layer(element.get("name").unwrap_or_default()),
            offset: [0, 1].map(|axis| group.offset[axis] + own[axis] + moved[axis] - home[axis]),
            has_parallax: group.has_parallax
                || parallax.into_iter().flatten().any(|factor| factor != 1.0),
            chunks: Vec::new(),
        };
        let position = flat.len();
        match &*element.name {
            "layer" => layer.chunks = data::chunks(element, is_infinite)?,
            _ => flatten(&layer, is_infinite, layout, settings, flat)?,
        }
        flat.insert(position, layer);
    }
    Ok(())
}

/// For an infinite map, the editor's cell that becomes [0, 0], and the size: the blocks of 16 that its chunks touch.
fn extent<'e>(chunks: impl Iterator<Item = &'e Chunk<'e>> + Clone) -> Option<(Cell, [usize; 2])> {
    let span = |axis: usize| {
        let first = chunks.clone().map(|chunk| chunk.corner[axis]).min()?.min(0) & !15;
        let last = chunks
            .clone()
            .map(|chunk| chunk.corner[axis] + chunk.size[axis] as i32 - 1)
            .max()?
            | 15;
        Some((first, last.abs_diff(first) as usize + 1))
    };
    let ((x, width), (y, height)) = span(0).zip(span(1))?;
    Some((Cell::new(x, y), [width, height]))
}

impl Painter<'_> {
    fn tiles(&mut self, chunk: &Chunk<'_>, layer: &Layer<'_>) -> Result<(), Diagnostic> {
        let layout = self.canvas.layout;
        for (position, gid) in chunk
            .tiles()?
            .into_iter()
            .enumerate()
            .filter(|&(_, gid)| gid != 0)
        {
            let Some(tile) = self.tilesets.find(gid) else {
                self.canvas
                    .draft
                    .misplace("has tiles of no tileset, which are left out");
                continue;
            };
            let is_whole = layer.is_solid || self.is_named_solid(&tile);
            if !is_whole && shapes(&tile).is_empty() {
                continue;
            }
            let cell = Cell::new(
                chunk.corner[0] + (position % chunk.size[0]) as i32,
                chunk.corner[1] + (position / chunk.size[0]) as i32,
            );
            let (centre, size) = (
                Affine::shift(layer.offset).of(layout.centre(cell)),
                tile.set.size_of(tile.id),
            );
            // A tall isometric tile only seems to reach into the cells behind it.
            let overhangs = layout.orientation == Orientation::Orthogonal
                && !tile.set.fits_cells
                && (size[0] > layout.tile[0] || size[1] > layout.tile[1]);
            if is_whole || !overhangs {
                let cell = self.canvas.cell_at(centre);
                self.canvas.draft.block(cell);
            } else {
                let corner = Affine::shift([
                    centre[0] - layout.tile[0] / 2.0,
                    centre[1] + layout.tile[1] / 2.0,
                ]);
                let drawing = tile.set.drawing(tile.id, tile.flips, size).then(corner);
                self.collision_shapes(&tile, drawing)
                    .map_err(|message| layer.element.fault(message))?;
            }
        }
        Ok(())
    }

    fn object(&mut self, element: &Element<'_>, layer: &Layer<'_>) -> Result<(), Diagnostic> {
        let template = self.files.template(element)?;
        let mut object = Object::read(element, &template.object)?;
        let tile = element
            .whole("gid")?
            .map_or(template.tile.clone(), |gid| self.tilesets.find(gid));
        let (layout, fault) = (self.canvas.layout, |message| element.fault(message));
        if tile.is_some() {
            object.outline = Outline::Upright;
        }
        let mut placement = object
            .placement(layout.projection)
            .then(Affine::shift(layer.offset));
        let mut is_solid = layer.is_solid;
        if let Some(tile) = &tile {
            let own = tile.set.size_of(tile.id);
            let size = [0, 1].map(|axis| {
                if object.size[axis] > 0.0 {
                    object.size[axis]
                } else {
                    own[axis]
                }
            });
            let aligned = tile.set.alignment(size, layout.orientation).then(placement);
            is_solid |= self.is_named_solid(tile);
            if !is_solid {
                self.collision_shapes(
                    tile,
                    tile.set.drawing(tile.id, tile.flips, size).then(aligned),
                )
                .map_err(fault)?;
            }
            // Off the square grid, the corners of a picture lie on the centres of the cells round it.
            let inset = if layout.orientation == Orientation::Orthogonal {
                0.0
            } else {
                1e-3
            };
            let unflipped = tileset::Flips::split(0).1;
            let corner = tile
                .set
                .drawing(tile.id, unflipped, size)
                .origin
                .map(|along| along + inset);
            (placement, object.size) = (
                Affine::shift(corner).then(aligned),
                size.map(|pixels| pixels - 2.0 * inset),
            );
        }
        let inherited = tile
            .as_ref()
            .and_then(|tile| tile.set.tile(tile.id)?.class.as_deref());
        let label = object
            .name
            .as_deref()
            .or(object.class.as_deref())
            .or(inherited);
        if is_solid || label.is_some() {
            let cells = self.canvas.cells(&object, placement).map_err(fault)?;
            self.canvas.draft.paint(cells.into_iter(), label, is_solid);
        }
        Ok(())
    }

    fn collision_shapes(&mut self, tile: &TileUse, drawing: Affine) -> Result<(), String> {
        for shape in shapes(tile) {
            // Placing even a point is as slow as this many cells.
            self.canvas.draft.spend(16)?;
            let cells = self.canvas.cells(
                shape,
                shape.placement(Affine::shift([0.0; 2])).then(drawing),
            )?;
            self.canvas.draft.paint(cells.into_iter(), None, true);
        }
        Ok(())
    }

    fn is_named_solid(&self, tile: &TileUse) -> bool {
        self.settings.is_solid_id(tile.id)
            || tile
                .set
                .tile(tile.id)
                .is_some_and(|tile| tile.is_named_solid)
    }
}

fn shapes(tile: &TileUse) -> &[Object] {
    tile.set.tile(tile.id).map_or(&[], |tile| &tile.shapes)
}
