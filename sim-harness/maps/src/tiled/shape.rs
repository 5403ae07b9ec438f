//! The shapes of objects, and which cells each takes.

use affect_load::Diagnostic;
use pathfind::Cell;

use super::element::{Element, check_points};
use super::layout::{Affine, Layout, Orientation, Point};
use crate::editor::Draft;

#[derive(Clone, Default)]
pub(super) enum Outline {
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    /// A box that is not projected, as text is.
    Upright,
    Polygon(std::rc::Rc<[Point]>),
    Polyline(std::rc::Rc<[Point]>),
}

/// An object as it is written. What it leaves out comes from its template.
#[derive(Clone, Default)]
pub(super) struct Object {
    pub(super) name: Option<String>,
    pub(super) class: Option<String>,
    pub(super) position: Point,
    pub(super) size: Point,
    pub(super) rotation: f64,
    pub(super) outline: Outline,
}

impl Object {
    pub(super) fn read(element: &Element<'_>, template: &Self) -> Result<Self, Diagnostic> {
        let text = |own: Option<&str>, inherited: &Option<String>| {
            own.or(inherited.as_deref())
                .map(|text| text.chars().take(300).collect())
        };
        let has = |shape| element.is(shape) || element.all(shape).next().is_some();
        let points = |shape| element.all(shape).next().map(points).transpose();
        let mut size = [
            element.number("width")?.unwrap_or(template.size[0]),
            element.number("height")?.unwrap_or(template.size[1]),
        ];
        let outline = match (points("polygon")?, points("polyline")?) {
            (Some(points), _) => Outline::Polygon(points),
            (_, Some(points)) => Outline::Polyline(points),
            _ if has("ellipse") => Outline::Ellipse,
            _ if has("capsule") => Outline::Capsule,
            _ if has("text") || element.get("text").is_some() => Outline::Upright,
            _ => template.outline.clone(),
        };
        if has("point") {
            size = [0.0; 2];
        }
        Ok(Self {
            name: text(element.get("name"), &template.name),
            class: text(element.class(), &template.class),
            position: element.pair(["x", "y"])?,
            rotation: element.number("rotation")?.unwrap_or(template.rotation),
            size,
            outline,
        })
    }

    /// From its own corner to the screen. It turns on the screen, after any projection.
    pub(super) fn placement(&self, projection: Affine) -> Affine {
        let own = if matches!(self.outline, Outline::Upright) {
            Affine::shift([0.0; 2])
        } else {
            projection
        };
        own.then(Affine::turn(self.rotation))
            .then(Affine::shift(projection.of(self.position)))
    }

    /// The corners of the box round it.
    fn bounds(&self) -> [Point; 2] {
        match &self.outline {
            Outline::Polygon(points) | Outline::Polyline(points) => bounds(points.iter().copied()),
            _ => bounds([[0.0; 2], self.size]),
        }
    }

    /// The line down the middle of its box, which in a square is a point.
    fn spine(&self) -> [Point; 2] {
        let [least, most] = self.bounds();
        let radius = (most[0] - least[0]).min(most[1] - least[1]) / 2.0;
        [
            least.map(|along| along + radius),
            most.map(|along| along - radius),
        ]
    }

    fn covers(&self, [x, y]: Point) -> bool {
        // So that rounding cannot move a point off the top or left edge, which count.
        let (point @ [x, y], [width, height]) = ([x + 1e-7, y + 1e-7], self.size);
        match &self.outline {
            Outline::Ellipse => libm::hypot(2.0 * x / width - 1.0, 2.0 * y / height - 1.0) <= 1.0,
            Outline::Capsule => {
                let [from, to] = self.spine();
                let [across, down] =
                    [0, 1].map(|axis| point[axis] - point[axis].max(from[axis]).min(to[axis]));
                libm::hypot(across, down) <= width.min(height) / 2.0
            }
            Outline::Rectangle | Outline::Upright => {
                (width.min(0.0)..width.max(0.0)).contains(&x)
                    && (height.min(0.0)..height.max(0.0)).contains(&y)
            }
            Outline::Polygon(points) => {
                let edges = points.iter().zip(points.iter().cycle().skip(1));
                edges
                    .filter(|([ax, ay], [bx, by])| {
                        (*ay > y) != (*by > y) && x < ax + (y - ay) / (by - ay) * (bx - ax)
                    })
                    .count()
                    % 2
                    == 1
            }
            Outline::Polyline(_) => false,
        }
    }
}

fn points(shape: &Element<'_>) -> Result<std::rc::Rc<[Point]>, Diagnostic> {
    let number = |text: &str| {
        text.parse()
            .ok()
            .filter(|number: &f64| number.abs() <= 1e12)
    };
    let point = |text: &str| {
        text.split_once(',')
            .and_then(|(x, y)| Some([number(x)?, number(y)?]))
            .ok_or_else(|| shape.fault(format_args!("`{text:.40}` is no point")))
    };
    let written = shape.get("points").unwrap_or("0,0");
    check_points(written.matches(',').count()).map_err(|message| shape.fault(message))?;
    written.split_whitespace().map(point).collect()
}

fn bounds(points: impl IntoIterator<Item = Point>) -> [Point; 2] {
    let widen = |[least, most]: [Point; 2], point: Point| {
        [
            [0, 1].map(|axis| least[axis].min(point[axis])),
            [0, 1].map(|axis| most[axis].max(point[axis])),
        ]
    };
    points
        .into_iter()
        .fold([[f64::MAX; 2], [f64::MIN; 2]], widen)
}

/// A level being painted, with the editor's cell that is its first.
pub(super) struct Canvas<'a> {
    pub(super) draft: Draft,
    pub(super) layout: &'a Layout,
    pub(super) origin: Cell,
}

impl Canvas<'_> {
    pub(super) fn cell_at(&self, point: Point) -> Cell {
        let cell = self.layout.cell_at(point);
        Cell::new(cell.x - self.origin.x, cell.y - self.origin.y)
    }

    fn centre(&self, cell: Cell) -> Point {
        self.layout
            .centre(Cell::new(cell.x + self.origin.x, cell.y + self.origin.y))
    }

    /// The level's cells whose centres it covers. A line, or a shape that could pass between centres, takes those that it runs through.
    pub(super) fn cells(
        &mut self,
        object: &Object,
        placement: Affine,
    ) -> Result<Vec<Cell>, String> {
        let (edges, [least, most]) = match &object.outline {
            Outline::Polygon(points) | Outline::Polyline(points) => (
                self.draft.spend(points.len()).map(|()| points.len())?,
                object.bounds(),
            ),
            _ => (4, object.bounds()),
        };
        let corners = [least, [most[0], least[1]], [least[0], most[1]], most]
            .map(|corner| placement.of(corner));
        let [first, last] = bounds(
            corners
                .map(|corner| self.cell_at(corner))
                .map(|cell| [cell.x.into(), cell.y.into()]),
        );
        // A shifted row reaches beyond the corners' cells.
        let margin = i32::from(matches!(
            self.layout.orientation,
            Orientation::Staggered { .. }
        ));
        let around = self.draft.cells(
            Cell::new(first[0] as i32 - margin, first[1] as i32 - margin),
            Cell::new(last[0] as i32 + margin, last[1] as i32 + margin),
        );
        if around.len() == 0 {
            return Ok(Vec::new());
        }
        let mut cells = Vec::new();
        if !matches!(object.outline, Outline::Polyline(_)) {
            self.draft
                .spend(around.len().saturating_mul(edges.max(4)))?;
            let back = placement.inverse();
            cells.extend(
                around
                    .iter()
                    .filter(|&cell| object.covers(back.of(self.centre(cell)))),
            );
        }
        let [width, height] = [1, 2].map(|corner| distance(corners[0], corners[corner]));
        let cell_size = self.layout.tile[0].min(self.layout.tile[1]);
        let line = match &object.outline {
            Outline::Polyline(points) => points.to_vec(),
            Outline::Polygon(points) if cells.is_empty() && width.max(height) > cell_size => {
                [&points[..], &points[..1]].concat()
            }
            Outline::Polygon(_) if !cells.is_empty() => Vec::new(),
            _ if cells.is_empty() || width.min(height) < cell_size / 2.0 => object.spine().to_vec(),
            _ => Vec::new(),
        };
        for (position, &from) in line.iter().enumerate().take(line.len().max(2) - 1) {
            let ends = [from, *line.get(position + 1).unwrap_or(&from)];
            self.trace(ends.map(|end| placement.of(end)), cell_size, &mut cells)?;
        }
        if !line.is_empty() {
            cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
            cells.dedup();
        }
        Ok(cells)
    }

    /// Adds a chain of cells along a line that nobody can step through.
    fn trace(
        &mut self,
        [from, to]: [Point; 2],
        cell_size: f64,
        cells: &mut Vec<Cell>,
    ) -> Result<(), String> {
        let steps = (8.0 * distance(from, to) / cell_size).ceil().max(1.0) as usize;
        self.draft.spend(steps.saturating_mul(8))?;
        let mut last = None;
        for step in 0..steps {
            let share = (step as f64 + 0.5) / steps as f64;
            let cell =
                self.cell_at([0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis])));
            let Some(before) = last
                .replace(cell)
                .map_or(Some(cell), |before| (before != cell).then_some(before))
            else {
                continue;
            };
            // Diamonds two rows apart touch at a corner, and so do the two beside them.
            let is_leap = (cell.x - before.x).abs().max((cell.y - before.y).abs()) == 2;
            let between =
                is_leap.then(|| Cell::new(cell.x.midpoint(before.x), cell.y.midpoint(before.y)));
            cells.extend(
                between
                    .into_iter()
                    .chain([cell])
                    .filter(|&cell| self.draft.has(cell)),
            );
        }
        Ok(())
    }
}

fn distance(a: Point, b: Point) -> f64 {
    libm::hypot(a[0] - b[0], a[1] - b[1])
}
