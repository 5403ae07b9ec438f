//! Everything in sight of one cell, by symmetric shadowcasting.

use super::line::Wedge;
use crate::{Cell, Grid};

/// The cells in sight of one cell. Keep it and cast again: once warm it allocates nothing.
///
/// ```
/// # use pathfind::{Cell, Grid, Ground, Isovist, Topology};
/// # let grid = Grid::from_fn(9, 9, Topology::Eight, |_| Ground::OPEN)?;
/// let mut view = Isovist::new();
/// assert_eq!(view.cast(&grid, Cell::new(4, 4), 1.5).len(), 9);
/// # Ok::<(), pathfind::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Isovist {
    runs: Vec<Run>,
    beams: Vec<Beam>,
}

/// Cells in a line.
#[derive(Clone, Copy, Debug)]
struct Run {
    first: Cell,
    step: (i32, i32),
    count: i32,
}

/// The light between two slopes, about to fall on the row at `depth`.
#[derive(Clone, Copy, Debug)]
struct Beam {
    depth: i32,
    low: Slope,
    high: Slope,
    /// The first and last column by which it left the row before.
    came_by: [i32; 2],
}

/// Columns per row, as a fraction with a positive denominator.
#[derive(Clone, Copy, Debug)]
struct Slope(i32, i32);

impl Isovist {
    /// An empty view.
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds the cells that `from` [sees](Grid::sees) within a [range](crate::Topology::range), which may be infinite.
    /// They include `from`, and opaque cells whose centres are in sight.
    pub fn cast(&mut self, grid: &Grid, from: Cell, range: f32) -> &Self {
        self.runs.clear();
        if !grid.contains(from) || range.is_nan() || range < 0.0 {
            return self;
        }
        self.runs.push(Run {
            first: from,
            step: (0, 0),
            count: 1,
        });
        let range = range.min(2.0 * Grid::MAX_SIDE as f32);
        if grid.topology().is_hex() {
            (0..6).for_each(|side| {
                self.cast_sextant(
                    grid,
                    Wedge::sextant(grid.topology(), from, side),
                    range as i32,
                )
            });
        } else {
            for outward in [(0, -1), (0, 1), (-1, 0), (1, 0)] {
                self.cast_quadrant(grid, from, outward, range);
            }
        }
        self
    }

    /// The cells in sight, each once.
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone {
        self.runs.iter().flat_map(|&Run { first, step, count }| {
            (0..count).map(move |at| first.offset(step.0 * at, step.1 * at))
        })
    }

    /// How many cells are in sight.
    pub fn len(&self) -> usize {
        self.runs.iter().map(|run| run.count as usize).sum()
    }

    /// Whether nothing is in sight, as from off the grid.
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    fn cast_quadrant(&mut self, grid: &Grid, from: Cell, outward: (i32, i32), range: f32) {
        let wedge = Wedge::quadrant(from, outward);
        let (width, height) = (grid.width() as i32, grid.height() as i32);
        let is_upright = outward.0 == 0;
        let (lines, line, centre, line_count, length) = if is_upright {
            (&grid.opaque.rows, from.y, from.x, height, width)
        } else {
            (&grid.opaque.columns, from.x, from.y, width, height)
        };
        let sign = outward.0 + outward.1;
        let deepest = (range as i32).min(if sign < 0 {
            line
        } else {
            line_count - 1 - line
        });
        let squared_range = greatest_square_within(range);
        let runs = &mut self.runs;
        let light = |depth: i32, low: i32, high: i32| {
            // The diagonals belong to the upright quadrants.
            let mut widest = depth - i32::from(!is_upright);
            if 2 * depth * depth > squared_range {
                widest = widest.min(f64::from(squared_range - depth * depth).sqrt() as i32);
            }
            let (low, high) = (low.max(-widest), high.min(widest));
            if low <= high {
                let step = (i32::from(is_upright), i32::from(!is_upright));
                runs.push(Run {
                    first: wedge.cell(depth, low),
                    step,
                    count: high - low + 1,
                });
            }
        };
        let find = |depth, from, last, opaque| {
            lines.find(line + sign * depth, centre + from, centre + last, opaque) - centre
        };
        sweep(
            &mut self.beams,
            Shape::Squares,
            deepest,
            [-centre, length - 1 - centre],
            find,
            light,
        );
    }

    fn cast_sextant(&mut self, grid: &Grid, wedge: Wedge, deepest: i32) {
        let runs = &mut self.runs;
        // A row's last cell is the first of the next sextant's.
        let light = |depth: i32, low: i32, high: i32| {
            let cells = (low..=high.min(depth - 1)).map(|across| wedge.cell(depth, across));
            runs.extend(cells.filter(|&cell| grid.contains(cell)).map(|first| Run {
                first,
                step: (0, 0),
                count: 1,
            }));
        };
        let find = |depth, from, last, opaque| {
            (from..=last)
                .find(|&across| grid.ground(wedge.cell(depth, across)).is_opaque() == opaque)
                .unwrap_or(last + 1)
        };
        sweep(
            &mut self.beams,
            Shape::Hexagons,
            deepest,
            [0, i32::MAX],
            find,
            light,
        );
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Squares,
    Hexagons,
}

/// Follows light outwards through a wedge, within `columns`.
///
/// `find` gives the first column in a span of a row that is opaque, or that is not, or else the one after the span.
/// `light` is told of each span of cells whose centres are lit.
#[inline(always)]
fn sweep(
    beams: &mut Vec<Beam>,
    shape: Shape,
    deepest: i32,
    columns: [i32; 2],
    find: impl Fn(i32, i32, i32, bool) -> i32,
    mut light: impl FnMut(i32, i32, i32),
) {
    beams.push(Beam {
        depth: 1,
        low: Slope(-i32::from(shape == Shape::Squares), 1),
        high: Slope(1, 1),
        came_by: [0; 2],
    });
    while let Some(Beam {
        depth,
        low,
        high,
        came_by,
    }) = beams.pop()
    {
        if depth > deepest {
            continue;
        }
        let (first_touched, first_lit) = low.first_columns(depth);
        let (last_touched, last_lit) = Slope(-high.0, high.1).first_columns(depth);
        let (last_touched, last_lit) = (-last_touched, -last_lit);
        // Two squares that touch at a corner let no light between them.
        let is_opaque = |depth, column| find(depth, column, column, true) == column;
        let is_sealed = |from: i32, to: i32| {
            shape == Shape::Squares && is_opaque(depth, from) && is_opaque(depth - 1, to)
        };
        let ([before, after], mut columns) = (came_by, columns);
        if first_touched < before && is_sealed(before, before - 1) {
            columns[0] = before;
        }
        if last_touched > after && is_sealed(after, after + 1) {
            columns[1] = after;
        }
        light(depth, first_lit.max(columns[0]), last_lit.min(columns[1]));
        let (mut from, last) = (first_touched.max(columns[0]), last_touched.min(columns[1]));
        while from <= last {
            let gap = find(depth, from, last, false);
            if gap > last {
                break;
            }
            from = find(depth, gap, last, true);
            let edge_before = |column: i32| Slope(2 * column - 1, 2 * depth);
            beams.push(Beam {
                depth: depth + 1,
                low: if gap == first_touched {
                    low
                } else {
                    edge_before(gap)
                },
                high: if from > last_touched {
                    high
                } else {
                    edge_before(from)
                },
                came_by: [gap, from - 1],
            });
        }
    }
}

impl Slope {
    /// In the row at `depth`, the first cell with any part above this slope, and the first whose centre is not below it.
    #[inline(always)]
    fn first_columns(self, depth: i32) -> (i32, i32) {
        let (whole, part) = (
            (self.0 * depth).div_euclid(self.1),
            (self.0 * depth).rem_euclid(self.1),
        );
        (
            whole + i32::from(2 * part >= self.1),
            whole + i32::from(part > 0),
        )
    }
}

/// The greatest whole number whose root is within `range`, rounding as [`Topology::range`](crate::Topology::range) does.
fn greatest_square_within(range: f32) -> i32 {
    let square = (f64::from(range) * f64::from(range)) as i32;
    square + i32::from(((square + 1) as f32).sqrt() <= range)
}
