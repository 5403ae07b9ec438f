//! Who is near a cell, in a time that does not grow with the population or the map.

use pathfind::{Cell, Grid};

use crate::ids::{EntityId, Id, KindId};

/// A present entity, with all that most questions about a neighbourhood need of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marker {
    pub entity: EntityId,
    pub kind: KindId,
    pub cell: Cell,
}

/// The present entities, sorted into square buckets. The order within an answer means nothing.
#[derive(Debug)]
pub struct SpatialIndex {
    /// A bucket's side is 2 to this power: the least that leaves about one bucket for each entity.
    shift: u32,
    columns: usize,
    /// The cell in the map's bottom right corner.
    last: Cell,
    /// Bucket by bucket and row by row, so that a neighbourhood is a few short runs.
    sorted: Vec<Marker>,
    /// Where each bucket starts in `sorted`, and then where the last one ends.
    starts: Vec<u32>,
    /// Those who were put somewhere since the last sorting.
    strays: Vec<Marker>,
}

/// Where the marker of one who has gone lies until the next sorting: out of every range.
const AWAY: Cell = Cell::new(-1 << 24, -1 << 24);

impl SpatialIndex {
    pub fn new(grid: &Grid, entities: usize) -> Self {
        let buckets = |shift: u32| {
            [grid.width(), grid.height()].map(|side| side.div_ceil(1 << shift) as usize)
        };
        let fits = |&shift: &u32| buckets(shift).iter().product::<usize>() <= 2 * entities.max(2);
        let shift = (2..16).find(fits).unwrap_or(16);
        let [columns, rows] = buckets(shift);
        Self {
            shift,
            columns,
            last: Cell::new(grid.width() as i32 - 1, grid.height() as i32 - 1),
            sorted: Vec::with_capacity(entities),
            starts: vec![0; columns * rows + 1],
            strays: Vec::new(),
        }
    }

    /// Starts afresh, with these.
    pub fn sort(&mut self, markers: impl Iterator<Item = Marker> + Clone) {
        self.strays.clear();
        self.starts.fill(0);
        markers.clone().for_each(|marker| {
            let bucket = self.bucket(marker.cell);
            self.starts[bucket] += 1;
        });
        // Each first says where its bucket ends, and comes down as that is filled.
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        let blank = Marker {
            entity: EntityId::at(0),
            kind: KindId::at(0),
            cell: AWAY,
        };
        self.sorted.resize(end as usize, blank);
        markers.for_each(|marker| {
            let bucket = self.bucket(marker.cell);
            self.starts[bucket] -= 1;
            self.sorted[self.starts[bucket] as usize] = marker;
        });
    }

    pub fn remove(&mut self, marker: Marker) {
        let bucket = self.bucket(marker.cell);
        let run = self.starts[bucket] as usize..self.starts[bucket + 1] as usize;
        match self.sorted[run].iter_mut().find(|known| **known == marker) {
            Some(known) => known.cell = AWAY,
            None => self.strays.retain(|known| *known != marker),
        }
    }

    pub fn add(&mut self, marker: Marker) {
        self.strays.push(marker);
    }

    /// Every question looks through the strays, so beyond the root of all it pays to sort again.
    pub fn is_untidy(&self) -> bool {
        self.strays.len() * self.strays.len() > self.sorted.len()
    }

    /// All who are within `reach` columns and rows of `centre`, and some who are not.
    #[inline]
    pub fn around(&self, centre: Cell, reach: i32) -> impl Iterator<Item = &Marker> {
        let span = |at: i32, last: i32| {
            [at - reach, at + reach].map(|end| (end.clamp(0, last) >> self.shift) as usize)
        };
        let ([left, right], [top, bottom]) =
            (span(centre.x, self.last.x), span(centre.y, self.last.y));
        let runs = (top..bottom + 1).flat_map(move |row| {
            let start = |column: usize| self.starts[row * self.columns + column] as usize;
            &self.sorted[start(left)..start(right + 1)]
        });
        runs.chain(&self.strays)
    }

    #[inline]
    fn bucket(&self, cell: Cell) -> usize {
        (cell.y >> self.shift) as usize * self.columns + (cell.x >> self.shift) as usize
    }
}

#[cfg(test)]
mod tests {
    use pathfind::{Ground, Topology};
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn it_finds_whom_a_look_at_everyone_finds_while_they_come_and_go() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for (width, height, count) in [(1, 1, 3), (70, 33, 400), (900, 5, 20)] {
            let grid = Grid::from_fn(width, height, Topology::Eight, |_| Ground::OPEN).unwrap();
            let mut draw = |below: u32| rng.random_range(0..below) as i32;
            let mut all: Vec<_> = (0..count)
                .map(|position| Marker {
                    entity: EntityId::at(position),
                    kind: KindId::at(0),
                    cell: Cell::new(draw(width), draw(height)),
                })
                .collect();
            let mut index = SpatialIndex::new(&grid, count);
            index.sort(all.iter().copied());
            for _ in 0..300 {
                let moved = &mut all[draw(count as u32) as usize];
                index.remove(*moved);
                moved.cell = Cell::new(draw(width), draw(height));
                index.add(*moved);
                if index.is_untidy() {
                    index.sort(all.iter().copied());
                }
                let (centre, reach) = (Cell::new(draw(width), draw(height)), draw(40));
                let is_near = |marker: &&Marker| {
                    (marker.cell.x - centre.x)
                        .abs()
                        .max((marker.cell.y - centre.y).abs())
                        <= reach
                };
                let mut found: Vec<_> = index.around(centre, reach).filter(is_near).collect();
                found.sort_by_key(|marker| marker.entity);
                assert_eq!(found, all.iter().filter(is_near).collect::<Vec<_>>());
            }
        }
    }
}
