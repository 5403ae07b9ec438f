//! What a tileset says of its tiles: their names, their collision shapes, and how they are drawn.

use affect_load::Diagnostic;
use hashbrown::HashMap;

use super::element::Element;
use super::layout::{Affine, Orientation, Point};
use super::shape::Object;
use crate::level::MapSettings;

#[derive(Default)]
pub(super) struct Tileset {
    /// Those of which anything is said.
    tiles: HashMap<u32, Tile>,
    size: Point,
    offset: Point,
    /// The point of a tile object that is at its position, in shares of its size.
    anchor: Option<Point>,
    /// Whether layers draw its tiles at the size of a cell.
    pub(super) fits_cells: bool,
    /// Its classes and terrains.
    pub(super) names: Vec<String>,
}

#[derive(Default)]
pub(super) struct Tile {
    pub(super) class: Option<String>,
    /// By its class, a terrain or a property.
    pub(super) is_named_solid: bool,
    /// Its collision shapes, if those count.
    pub(super) shapes: Vec<Object>,
    size: Option<Point>,
}

impl Tileset {
    pub(super) fn read(set: &Element<'_>, settings: &MapSettings) -> Result<Self, Diagnostic> {
        let mut tileset = Self {
            size: set.pair(["tilewidth", "tileheight"])?,
            offset: set
                .all("tileoffset")
                .next()
                .map_or(Ok([0.0; 2]), |offset| offset.pair(["x", "y"]))?,
            anchor: set
                .get("objectalignment")
                .filter(|&word| word != "unspecified")
                .map(|word| {
                    [["left", "right"], ["top", "bottom"]].map(|ends| {
                        ends.iter()
                            .position(|end| word.contains(end))
                            .map_or(0.5, |end| end as f64)
                    })
                }),
            fits_cells: set.get("tilerendersize") == Some("grid"),
            ..Self::default()
        };
        let terrains = tileset.terrains(set.listed("terraintypes", "terrain"), settings);
        for element in set.all("tile") {
            let tile = tileset
                .tiles
                .entry(element.whole("id")?.unwrap_or(0))
                .or_default();
            let flags = element.listed("properties", "property").filter(|flag| {
                flag.get("value") == Some("true") && matches!(flag.get("type"), None | Some("bool"))
            });
            let corners = element
                .get("terrain")
                .unwrap_or_default()
                .split(',')
                .take(4)
                .filter_map(|corner| corner.trim().parse().ok());
            tile.is_named_solid = is_mostly_solid(corners, &terrains)
                || flags
                    .filter_map(|flag| flag.get("name"))
                    .chain(element.class())
                    .any(|name| settings.is_solid_name(name));
            tile.class = element.class().map(String::from);
            tileset.names.extend(tile.class.clone());
            let image = element
                .all("image")
                .next()
                .map_or(element.pair(["imagewidth", "imageheight"]), |image| {
                    image.pair(["width", "height"])
                })?;
            tile.size = [element.pair(["width", "height"])?, image]
                .into_iter()
                .find(|size| size[0] > 0.0);
            let shapes = element
                .all("objectgroup")
                .flat_map(|group| group.all("object"))
                .filter(|_| settings.guesses());
            tile.shapes = shapes
                .map(|shape| Object::read(shape, &Object::default()))
                .collect::<Result<_, _>>()?;
        }
        for wang_set in set.listed("wangsets", "wangset") {
            tileset.read_wang_set(wang_set, settings)?;
        }
        Ok(tileset)
    }

    /// Notes their names, and gives whether each blocks.
    fn terrains<'e>(
        &mut self,
        terrains: impl Iterator<Item = &'e Element<'e>>,
        settings: &MapSettings,
    ) -> Vec<bool> {
        let names = terrains.map(|terrain| terrain.get("name").unwrap_or_default());
        names
            .inspect(|&name| self.names.push(name.into()))
            .map(|name| settings.is_solid_name(name))
            .collect()
    }

    fn read_wang_set(
        &mut self,
        set: &Element<'_>,
        settings: &MapSettings,
    ) -> Result<(), Diagnostic> {
        // Before Tiled 1.5, corners had a list of colours apart from that of edges.
        let mut colours = self.terrains(
            set.all("wangcolor").chain(set.all("wangedgecolor")),
            settings,
        );
        let corners = self.terrains(set.all("wangcornercolor"), settings);
        let first_corner = if corners.is_empty() { 0 } else { colours.len() };
        colours.extend(corners);
        for tile in set.all("wangtile") {
            let written = tile.get("wangid").unwrap_or_default();
            let parts: Vec<usize> = match written.strip_prefix("0x") {
                Some(digits) => digits
                    .chars()
                    .rev()
                    .take(8)
                    .map(|digit| digit.to_digit(16).unwrap_or(0) as usize)
                    .collect(),
                None => written
                    .split(',')
                    .take(8)
                    .map(|part| part.trim().parse::<u8>().unwrap_or(0).into())
                    .collect(),
            };
            let parts = parts.iter().enumerate().filter_map(|(place, colour)| {
                Some(colour.checked_sub(1)? + place % 2 * first_corner)
            });
            if is_mostly_solid(parts, &colours) {
                self.tiles
                    .entry(tile.whole("tileid")?.unwrap_or(0))
                    .or_default()
                    .is_named_solid = true;
            }
        }
        Ok(())
    }

    pub(super) fn tile(&self, id: u32) -> Option<&Tile> {
        self.tiles.get(&id)
    }

    pub(super) fn size_of(&self, id: u32) -> Point {
        self.tile(id)
            .and_then(|tile| tile.size)
            .unwrap_or(self.size)
            .map(|pixels| pixels.max(1.0))
    }

    /// From the pixels of a tile's picture to where it is drawn at `size`, with its bottom left corner at the origin.
    pub(super) fn drawing(&self, id: u32, Flips(flips): Flips, size: Point) -> Affine {
        let own = self.size_of(id);
        let (mut unit, mut drawn) = (Affine::scale(own.map(f64::recip)), size);
        if flips & Flips::DIAGONAL != 0 {
            unit = unit.then(Affine {
                origin: [0.0; 2],
                across: [0.0, 1.0],
                down: [1.0, 0.0],
            });
            drawn.reverse();
        }
        let is_mirrored =
            [Flips::HORIZONTAL, Flips::VERTICAL].map(|flip| f64::from(flips & flip != 0));
        let mirror =
            Affine::scale(is_mirrored.map(|is| 1.0 - 2.0 * is)).then(Affine::shift(is_mirrored));
        let offset = [0, 1].map(|axis| self.offset[axis] * size[axis] / own[axis]);
        unit.then(mirror)
            .then(Affine::scale(drawn))
            .then(Affine::shift([offset[0], offset[1] - drawn[1]]))
    }

    /// From a tile object's position to its bottom left corner.
    pub(super) fn alignment(&self, [width, height]: Point, orientation: Orientation) -> Affine {
        let [x, y] = self.anchor.unwrap_or([
            if orientation == Orientation::Isometric {
                0.5
            } else {
                0.0
            },
            1.0,
        ]);
        Affine::shift([-x * width, (1.0 - y) * height])
    }
}

/// A tile belongs to a terrain that has at least half of its corners and edges.
fn is_mostly_solid(parts: impl Iterator<Item = usize> + Clone, terrains: &[bool]) -> bool {
    let has_half = |terrain| {
        2 * parts.clone().filter(|&part| part == terrain).count() >= parts.clone().count()
    };
    parts
        .clone()
        .any(|terrain| terrains.get(terrain) == Some(&true) && has_half(terrain))
}

/// The top bits of a global id.
#[derive(Clone, Copy)]
pub(super) struct Flips(u32);

impl Flips {
    const HORIZONTAL: u32 = 1 << 31;
    const VERTICAL: u32 = 1 << 30;
    const DIAGONAL: u32 = 1 << 29;

    /// The id without them, and them.
    pub(super) fn split(gid: u32) -> (u32, Self) {
        (gid & 0x0fff_ffff, Self(gid))
    }
}
