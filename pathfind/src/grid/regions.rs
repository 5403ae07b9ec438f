//! Which open cells can reach each other, kept current as cells open and close.

use super::moves::Moves;
use crate::Cell;
use crate::topology::step_towards;

/// A label per cell; two open cells share one exactly when a route joins them.
#[derive(Clone)]
pub(super) struct Regions {
    labels: Vec<Label>,
    extents: Vec<Extent>,
    unused: Vec<Label>,
}

type Label = u32;
const SOLID: Label = 0;

/// A region's size, and a box that holds it with perhaps some room to spare.
#[derive(Clone, Copy)]
struct Extent {
    cells: u32,
    low: [u16; 2],
    high: [u16; 2],
}

impl Extent {
    const EMPTY: Self = Self {
        cells: 0,
        low: [u16::MAX; 2],
        high: [0; 2],
    };
}

impl Regions {
    pub(super) fn new(count: usize, open: impl Iterator<Item = Cell>, moves: &Moves) -> Self {
        let mut regions = Self {
            labels: vec![SOLID; count],
            extents: vec![Extent::EMPTY],
            unused: Vec::new(),
        };
        let mut seeds = Vec::new();
        for cell in open {
            if regions.labels[moves.index(cell)] == SOLID {
                let label = regions.fresh();
                regions.flood(cell, label, moves, &mut seeds);
            }
        }
        regions
    }

    #[inline]
    pub(super) fn joins(&self, a: Cell, b: Cell, moves: &Moves) -> bool {
        let label = self.labels[moves.index(a)];
        label != SOLID && label == self.labels[moves.index(b)]
    }

    /// A small number that only the cells of one region share.
    pub(super) fn number(&self, cell: Cell, moves: &Moves) -> usize {
        self.labels[moves.index(cell)] as usize
    }

    /// Opposite corners of a box round the region of an open cell.
    pub(super) fn bounds(&self, cell: Cell, moves: &Moves) -> [Cell; 2] {
        let Extent { low, high, .. } = self.extents[self.labels[moves.index(cell)] as usize];
        [low, high].map(|[x, y]| Cell::new(x.into(), y.into()))
    }

    /// Joins a newly open cell, and the smaller regions that it touches, to the largest one.
    pub(super) fn open(&mut self, cell: Cell, moves: &Moves) {
        let touched = moves
            .neighbours(cell)
            .map(|next| self.labels[moves.index(next)]);
        let largest = touched.max_by_key(|&label| self.extents[label as usize].cells);
        let label = largest.unwrap_or_else(|| self.fresh());
        self.flood(cell, label, moves, &mut Vec::new());
    }

    /// Takes out a newly solid cell, and parts those of its former neighbours that only it joined.
    pub(super) fn close(
        &mut self,
        cell: Cell,
        neighbours: impl Iterator<Item = Cell> + Clone,
        moves: &Moves,
    ) {
        self.assign(cell, SOLID, moves);
        for (count, a) in neighbours.clone().enumerate() {
            for b in neighbours.clone().take(count) {
                if self.joins(a, b, moves) {
                    self.part_if_cut(a, b, moves);
                }
            }
        }
    }

    /// Floods from both cells in turn, until the floods meet or one runs dry,
    /// so that the work depends on the smaller side and not on the map.
    fn part_if_cut(&mut self, a: Cell, b: Cell, moves: &Moves) {
        let old = self.labels[moves.index(a)];
        let marks = [Label::MAX, Label::MAX - 1];
        let mut floods = [vec![a], vec![b]];
        self.labels[moves.index(a)] = marks[0];
        self.labels[moves.index(b)] = marks[1];
        let mut turn = 0;
        let cut_off = 'flooding: loop {
            let side = turn % 2;
            let Some(&cell) = floods[side].get(turn / 2) else {
                break Some(side);
            };
            for next in moves.neighbours(cell) {
                let label = &mut self.labels[moves.index(next)];
                if *label == old {
                    *label = marks[side];
                    floods[side].push(next);
                } else if *label != marks[side] {
                    break 'flooding None;
                }
            }
            turn += 1;
        };
        for &cell in floods.iter().flatten() {
            self.labels[moves.index(cell)] = old;
        }
        if let Some(side) = cut_off {
            let label = self.fresh();
            floods[side]
                .iter()
                .for_each(|&cell| self.assign(cell, label, moves));
        }
    }

    /// Gives `label` to all that can be reached from `from` and lacks it, a stretch of a row at a time.
    fn flood(&mut self, from: Cell, label: Label, moves: &Moves, seeds: &mut Vec<Cell>) {
        let lacks = |labels: &[Label], cell| labels[moves.index(cell)] != label;
        let leads = |labels: &[Label], cell: Cell, dx, dy| {
            moves.mask(cell) >> step_towards(dx, dy) & 1 == 1 && lacks(labels, cell.offset(dx, dy))
        };
        seeds.push(from);
        while let Some(mut cell) = seeds.pop() {
            if !lacks(&self.labels, cell) {
                continue;
            }
            while leads(&self.labels, cell, -1, 0) {
                cell.x -= 1;
            }
            let (first, mut seeded) = (cell, [false; 2]);
            loop {
                self.assign(cell, label, moves);
                for (seeded, dy) in seeded.iter_mut().zip([-1, 1]) {
                    let is_new = leads(&self.labels, cell, 0, dy);
                    if !std::mem::replace(seeded, is_new) && is_new {
                        seeds.push(cell.offset(0, dy));
                    }
                }
                if !leads(&self.labels, cell, 1, 0) {
                    break;
                }
                cell.x += 1;
            }
            // Hexagons also touch past the ends of the stretch.
            let beyond = moves.neighbours(first).chain(moves.neighbours(cell));
            seeds.extend(beyond.filter(|&next| {
                !(first.x..=cell.x).contains(&next.x) && lacks(&self.labels, next)
            }));
        }
    }

    #[inline]
    fn assign(&mut self, cell: Cell, label: Label, moves: &Moves) {
        let old = std::mem::replace(&mut self.labels[moves.index(cell)], label);
        if old != SOLID {
            self.extents[old as usize].cells -= 1;
            if self.extents[old as usize].cells == 0 {
                self.extents[old as usize] = Extent::EMPTY;
                self.unused.push(old);
            }
        }
        if label != SOLID {
            let (extent, x, y) = (
                &mut self.extents[label as usize],
                cell.x as u16,
                cell.y as u16,
            );
            extent.cells += 1;
            extent.low = [extent.low[0].min(x), extent.low[1].min(y)];
            extent.high = [extent.high[0].max(x), extent.high[1].max(y)];
        }
    }

    fn fresh(&mut self) -> Label {
        self.unused.pop().unwrap_or_else(|| {
            self.extents.push(Extent::EMPTY);
            self.extents.len() as Label - 1
        })
    }
}
