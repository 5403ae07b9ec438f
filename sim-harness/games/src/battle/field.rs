//! The battlefield: its ground, the objects on it, and its places.

use std::sync::Arc;

use affect_core::{KeyPath, Name, Problems};
use affect_runtime::{ById, Id, Names};
use affect_scenario::{CellsSpec, Site};
use pathfind::{Cell, DistanceMap, Grid, Ground, Search, Terrain, Topology};

use super::hex;
use super::ids::{FlagId, ObjectId, PlaceId, PropId};
use super::rules::bonus;
use super::spec::{BattleSpec, ObjectKind, ObjectSpec};

/// A battle keeps a few words for each cell.
pub(crate) const LONGEST_SIDE: u32 = 1_024;

#[derive(Debug)]
pub struct Field {
    /// With its fixed objects. Escape zones are solid here, so that no route strays into one.
    pub grid: Arc<Grid>,
    tiles: Vec<Tile>,
    pub places: ById<PlaceId, Place>,
    pub(crate) place_names: Names<PlaceId>,
    pub objects: ById<ObjectId, Object>,
    /// Where the mobile objects and the flags start.
    pub props: ById<PropId, (ObjectId, Cell)>,
    pub flags: ById<FlagId, (ObjectId, Cell)>,
    escape: Option<DistanceMap>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Tile {
    cover: i16,
    is_escape: bool,
}

#[derive(Debug)]
pub struct Place {
    pub name: Name,
    /// Sorted, and never empty.
    cells: Vec<Cell>,
    /// The one nearest to their middle.
    pub(crate) centre: Cell,
}

#[derive(Debug)]
pub struct Object {
    pub name: Name,
    /// The factor on the time of a step into it, or of a step that pushes it.
    pub(crate) cost: f32,
    pub(crate) cover: i32,
}

impl Field {
    pub(crate) fn compile(spec: &BattleSpec, site: &Site, problems: &mut Problems) -> Option<Self> {
        let (root, map) = (KeyPath::root(), &site.grid);
        let (width, height) = (map.width(), map.height());
        let places = spec.places.checked(&root.key("places"), problems);
        let mut field = Self {
            grid: problems
                .check(
                    &root.key("map"),
                    Grid::from_fn(width, height, Topology::Hex, |cell| map.ground(cell)),
                )?
                .into(),
            tiles: vec![Tile::default(); (width * height) as usize],
            place_names: Names::new(places.iter().map(|&(name, ..)| name)),
            places: (places.iter())
                .map(|(name, cells, path)| Place::new(name, drawn(cells, site, path, problems)))
                .collect(),
            objects: ById::from_iter([]),
            props: ById::from_iter([]),
            flags: ById::from_iter([]),
            escape: None,
        };
        field.furnish(spec, site, problems);
        field.open_ways_out(spec, problems);
        Some(field)
    }

    /// The cells that `spec` means, whether or not they can be stood in.
    pub(crate) fn cells(
        &self,
        spec: &CellsSpec,
        site: &Site,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Vec<Cell> {
        match spec {
            CellsSpec::Zone(name) => (self.place_names.resolve(name, path, problems))
                .map_or_else(Vec::new, |place| self.places[place].cells.clone()),
            _ => drawn(spec, site, path, problems),
        }
    }

    /// The cell's place in a list of all, if it is on the map.
    pub(crate) fn index(&self, cell: Cell) -> Option<usize> {
        (self.grid.contains(cell))
            .then(|| cell.y as usize * self.grid.width() as usize + cell.x as usize)
    }

    pub(crate) fn size(&self) -> usize {
        self.tiles.len()
    }

    /// That of a fixed object.
    pub(crate) fn cover(&self, cell: Cell) -> i32 {
        self.index(cell)
            .map_or(0, |index| self.tiles[index].cover.into())
    }

    pub(crate) fn is_escape(&self, cell: Cell) -> bool {
        self.index(cell)
            .is_some_and(|index| self.tiles[index].is_escape)
    }

    /// The cost of the walk to the nearest escape zone, if there is one.
    pub(crate) fn escape_distance(&self, cell: Cell) -> Option<f64> {
        self.escape.as_ref()?.value(cell)
    }

    fn furnish(&mut self, spec: &BattleSpec, site: &Site, problems: &mut Problems) {
        let (mut objects, mut props, mut flags) = (Vec::new(), Vec::new(), Vec::new());
        for (name, spec, path) in spec
            .objects
            .checked(&KeyPath::root().key("objects"), problems)
        {
            let (id, object) = (
                ObjectId::at(objects.len()),
                Object::compile(name, spec, &path, problems),
            );
            let cells = match &spec.at {
                // Another map has scenery of its own, or none.
                Some(CellsSpec::Shape(shape))
                    if site.is_foreign
                        && shape.mark.as_ref().is_some_and(|mark| !site.has_mark(mark)) =>
                {
                    Vec::new()
                }
                Some(at) => self.cells(at, site, &path.key("at"), problems),
                None => Vec::new(),
            };
            for cell in cells {
                match spec.kind {
                    ObjectKind::Fixed => self.fix(spec, &object, cell),
                    ObjectKind::Mobile => props.push((id, cell)),
                    ObjectKind::Flag => flags.push((id, cell)),
                }
            }
            objects.push(object);
        }
        props.retain(|&(_, cell)| self.grid.is_open(cell));
        props.sort_by_key(|&(_, cell)| cell);
        props.dedup_by_key(|&mut (_, cell)| cell);
        self.objects = objects.into_iter().collect();
        for &(id, cell) in flags.iter().filter(|&&(_, cell)| !self.grid.is_open(cell)) {
            let path = KeyPath::root()
                .key("objects")
                .key(&self.objects[id].name)
                .key("at");
            problems.add(
                &path,
                format_args!("nobody can reach a flag at {cell}, which is solid"),
            );
        }
        (self.props, self.flags) = (props.into_iter().collect(), flags.into_iter().collect());
    }

    fn fix(&mut self, spec: &ObjectSpec, object: &Object, cell: Cell) {
        let old = self.grid.ground(cell);
        let ground = if spec.solid || old.is_solid() {
            Ground::SOLID.clear()
        } else {
            Ground::OPEN
        };
        let ground = if spec.opaque.unwrap_or(spec.solid) || old.is_opaque() {
            ground.opaque()
        } else {
            ground
        };
        let ground = ground
            .with_multiplier(old.multiplier() * object.cost)
            .unwrap_or(ground);
        if let Some(index) = self
            .index(cell)
            .filter(|_| Arc::make_mut(&mut self.grid).set(cell, ground).is_ok())
        {
            self.tiles[index].cover = self.tiles[index].cover.max(object.cover as i16);
        }
    }

    fn open_ways_out(&mut self, spec: &BattleSpec, problems: &mut Problems) {
        let places = (spec.escape.located(&KeyPath::root().key("escape")))
            .filter_map(|(name, path)| self.place_names.resolve(name, &path, problems));
        let mut exits: Vec<Cell> = places
            .flat_map(|place| self.places[place].cells.clone())
            .collect();
        exits.retain(|&cell| self.grid.is_open(cell));
        self.escape = DistanceMap::towards(&mut Search::new(), &self.grid, &Terrain, &exits).ok();
        for cell in exits {
            if let Some(index) = self.index(cell).filter(|_| {
                Arc::make_mut(&mut self.grid)
                    .set(cell, Ground::SOLID.clear())
                    .is_ok()
            }) {
                self.tiles[index].is_escape = true;
            }
        }
    }
}

/// Cells that are given by position or by mark.
fn drawn(spec: &CellsSpec, site: &Site, path: &KeyPath, problems: &mut Problems) -> Vec<Cell> {
    let area = match spec {
        CellsSpec::One(cell) => site.cell(*cell, path, problems),
        CellsSpec::Shape(shape) => site.shape(shape, path, problems),
        CellsSpec::Zone(_) => problems.check(
            path,
            Err("a place is `[x, y]`, `{ from, to }` or `{ mark }`"),
        ),
    };
    let mut cells: Vec<Cell> = area.iter().flat_map(|area| area.cells()).collect();
    cells.sort_unstable();
    cells.dedup();
    cells
}

impl Place {
    fn new(name: &Name, mut cells: Vec<Cell>) -> Self {
        if cells.is_empty() {
            cells.push(Cell::default());
        }
        let centre = hex::middle(&cells).unwrap_or_default();
        Self {
            name: name.clone(),
            cells,
            centre,
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.cells.iter().copied()
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        self.cells.binary_search(&cell).is_ok()
    }
}

impl Object {
    fn compile(name: &Name, spec: &ObjectSpec, path: &KeyPath, problems: &mut Problems) -> Self {
        if spec.at.is_none() {
            problems.add(path, format_args!("the object `{name}` needs `at`"));
        }
        let given = [("solid", spec.solid), ("opaque", spec.opaque.is_some())];
        for (key, _) in given
            .iter()
            .filter(|&&(_, is_given)| is_given && spec.kind != ObjectKind::Fixed)
        {
            problems.add(
                &path.key(key),
                format_args!("only a fixed object can be `{key}`"),
            );
        }
        let usual = if spec.kind == ObjectKind::Mobile {
            2.0
        } else {
            1.0
        };
        Self {
            name: name.clone(),
            cost: problems.within(&path.key("cost"), spec.cost.unwrap_or(usual), 0.1..=1_000.0),
            cover: bonus(spec.cover, &path.key("cover"), problems),
        }
    }
}
