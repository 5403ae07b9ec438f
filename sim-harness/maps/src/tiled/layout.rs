//! Where Tiled draws each cell, in the pixels of its screen.

use affect_load::Diagnostic;
use pathfind::{Cell, Topology};

use super::element::Element;

pub(super) type Point = [f64; 2];

/// A point goes to `origin + x · across + y · down`.
#[derive(Clone, Copy)]
pub(super) struct Affine {
    pub(super) origin: Point,
    pub(super) across: Point,
    pub(super) down: Point,
}

impl Affine {
    pub(super) fn shift(origin: Point) -> Self {
        Self {
            origin,
            ..Self::scale([1.0; 2])
        }
    }

    pub(super) fn scale([x, y]: Point) -> Self {
        Self {
            origin: [0.0; 2],
            across: [x, 0.0],
            down: [0.0, y],
        }
    }

    /// Clockwise.
    pub(super) fn turn(degrees: f64) -> Self {
        let (sin, cos) = libm::sincos(degrees.to_radians());
        Self {
            origin: [0.0; 2],
            across: [cos, sin],
            down: [-sin, cos],
        }
    }

    pub(super) fn of(self, [x, y]: Point) -> Point {
        [0, 1].map(|axis| self.origin[axis] + x * self.across[axis] + y * self.down[axis])
    }

    pub(super) fn then(self, next: Self) -> Self {
        let linear = Self {
            origin: [0.0; 2],
            ..next
        };
        Self {
            origin: next.of(self.origin),
            across: linear.of(self.across),
            down: linear.of(self.down),
        }
    }

    pub(super) fn inverse(self) -> Self {
        let ([a, b], [c, d]) = (self.across, self.down);
        let area = a * d - b * c;
        let linear = Self {
            origin: [0.0; 2],
            across: [d / area, -b / area],
            down: [-c / area, a / area],
        };
        Self::shift(self.origin.map(|along| -along)).then(linear)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Orientation {
    Orthogonal,
    Isometric,
    /// Hexagons, or diamonds if `side` is 0. Rows follow each other along `axis`, and those of `parity` are shifted.
    Staggered {
        axis: usize,
        parity: i32,
        side: f64,
    },
}

pub(super) struct Layout {
    pub(super) orientation: Orientation,
    pub(super) tile: Point,
    /// From the units in which objects are placed.
    pub(super) projection: Affine,
    /// From columns and rows, before any is shifted, and back.
    lattice: [Affine; 2],
}

impl Layout {
    pub(super) fn of(map: &Element<'_>) -> Result<Self, Diagnostic> {
        let mut tile = map
            .pair(["tilewidth", "tileheight"])?
            .map(|pixels| pixels.max(1.0));
        let (mut projection, mut lattice) = (Affine::shift([0.0; 2]), Affine::scale(tile));
        let orientation = match map.get("orientation").unwrap_or("orthogonal") {
            "orthogonal" => Orientation::Orthogonal,
            "isometric" => {
                let [x, y] = tile.map(|pixels| pixels / 2.0);
                lattice = Affine { origin: [0.0; 2], across: [x, y], down: [-x, y] };
                projection = Affine::scale([1.0 / tile[1]; 2]).then(lattice);
                Orientation::Isometric
            }
            kind @ ("staggered" | "hexagonal") => {
                // Tiled draws these at even sizes.
                tile = tile.map(|pixels| 2.0 * (pixels / 2.0).floor().max(1.0));
                let axis = usize::from(map.get("staggeraxis") != Some("x"));
                let side = map.number("hexsidelength")?.filter(|_| kind == "hexagonal").unwrap_or(0.0).clamp(0.0, tile[axis]);
                let mut step = tile;
                step[axis] = side + ((tile[axis] - side) / 2.0).floor();
                lattice = Affine::scale(step);
                Orientation::Staggered { axis, parity: (map.get("staggerindex") != Some("even")).into(), side }
            }
            other => return Err(map.fault(format_args!("`{other:.40}` maps are not read, only orthogonal, isometric, staggered and hexagonal ones"))),
        };
        Ok(Self {
            orientation,
            tile,
            projection,
            lattice: [lattice, lattice.inverse()],
        })
    }

    pub(super) fn topology(&self) -> Topology {
        match self.orientation {
            Orientation::Staggered {
                axis: 1, parity: 1, ..
            } => Topology::Hex,
            Orientation::Staggered { axis: 1, .. } => Topology::HexEvenRows,
            Orientation::Staggered { parity: 1, .. } => Topology::HexOddColumns,
            Orientation::Staggered { .. } => Topology::HexEvenColumns,
            _ => Topology::Eight,
        }
    }

    pub(super) fn centre(&self, cell: Cell) -> Point {
        let place = [cell.x, cell.y];
        let Orientation::Staggered { axis, parity, .. } = self.orientation else {
            return self.lattice[0].of(place.map(|along| f64::from(along) + 0.5));
        };
        let corner = self.lattice[0].of(place.map(f64::from));
        [0, 1].map(|each| {
            corner[each]
                + self.tile[each]
                    * if each != axis && place[axis] & 1 == parity {
                        1.0
                    } else {
                        0.5
                    }
        })
    }

    /// A point on an edge belongs to the cell below it, or else to the right of it.
    pub(super) fn cell_at(&self, [x, y]: Point) -> Cell {
        let point = [x + 1e-5, y + 7e-5];
        let near = self.lattice[1]
            .of(point)
            .map(|along| along.floor().clamp(-1e9, 1e9) as i32);
        let Orientation::Staggered { axis, side, .. } = self.orientation else {
            return Cell::new(near[0], near[1]);
        };
        // By how much a cell would have to grow to hold the point.
        let growth = |cell: &Cell| {
            let centre = self.centre(*cell);
            let [along, across] =
                [axis, 1 - axis].map(|each| (point[each] - centre[each]).abs() / self.tile[each]);
            across.max(along + across * (1.0 - side / self.tile[axis]))
        };
        let candidates =
            [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, y]| Cell::new(near[0] - x, near[1] - y));
        candidates
            .into_iter()
            .min_by(|a, b| growth(a).total_cmp(&growth(b)))
            .unwrap_or_default()
    }
}
