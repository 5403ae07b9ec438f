//! Who is near a place, in a time that does not grow with the population or the level.
//!
//! The ground is cut into squares. Their rows are wound round a table of buckets, so that a level needs no bounds.
//! Each bucket is a list that is linked through the slots, so that a move allocates nothing.

use std::ops::{ControlFlow, Range};

use affect_core::Place;
use pathfind::Cell;

use crate::ids::{EntityId, Id, KindId};

/// A present entity, with all that most questions about a neighbourhood need of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marker {
    pub entity: EntityId,
    pub kind: KindId,
    pub place: Place,
}

/// The order within an answer means nothing, and is another after a restore.
#[derive(Debug, Default)]
pub(crate) struct SpatialIndex {
    /// A square's side is 2 to this power.
    shift: u32,
    layers: Vec<Layer>,
    nodes: Vec<Node>,
}

#[derive(Debug)]
struct Layer {
    /// A power of two, and at least one for each entity.
    buckets: Vec<Bucket>,
    /// How many buckets lie between a square and the one below it. It is odd, so that a column reaches all.
    row: usize,
    len: usize,
}

#[derive(Clone, Copy, Debug)]
struct Bucket {
    first: u32,
    len: u32,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    place: Place,
    cell: Cell,
    kind: KindId,
    /// [`NONE`] while it is not entered.
    layer: u32,
    next: u32,
    previous: u32,
}

const NONE: u32 = u32::MAX;

impl Layer {
    fn with_buckets(count: usize, len: usize) -> Self {
        Self {
            buckets: vec![
                Bucket {
                    first: NONE,
                    len: 0
                };
                count
            ],
            row: count.isqrt() | 1,
            len,
        }
    }

    #[inline]
    fn bucket(&self, place: Place, [x, y]: [i64; 2]) -> usize {
        let area = (place.area().0 as usize).wrapping_mul(0x9E37_79B1);
        (y as usize)
            .wrapping_mul(self.row)
            .wrapping_add(x as usize)
            .wrapping_add(area)
            & (self.buckets.len() - 1)
    }
}

impl SpatialIndex {
    /// Suits the squares to questions that reach about as far as `range`.
    pub(crate) fn suit(&mut self, range: f32) {
        let shift = (range as u32).max(2).ilog2();
        if std::mem::replace(&mut self.shift, shift) != shift {
            (0..self.layers.len()).for_each(|layer| self.rebuild(layer));
        }
    }

    pub(crate) fn layers(&self) -> usize {
        self.layers.len()
    }

    pub(crate) fn insert(
        &mut self,
        Marker {
            entity,
            kind,
            place,
        }: Marker,
        layer: usize,
    ) {
        let blank = Node {
            place,
            cell: Cell::at(place),
            kind,
            layer: NONE,
            next: NONE,
            previous: NONE,
        };
        self.nodes
            .resize(self.nodes.len().max(entity.position() + 1), blank);
        self.layers
            .resize_with(self.layers.len().max(layer + 1), || {
                Layer::with_buckets(1, 0)
            });
        self.nodes[entity.position()] = Node {
            layer: layer as u32,
            ..blank
        };
        self.layers[layer].len += 1;
        if self.layers[layer].len > self.layers[layer].buckets.len() {
            self.rebuild(layer);
        } else {
            self.link(entity.position());
        }
    }

    pub(crate) fn remove(&mut self, entity: EntityId) {
        self.unlink(entity.position());
        let layer = std::mem::replace(&mut self.nodes[entity.position()].layer, NONE);
        self.layers[layer as usize].len -= 1;
    }

    #[inline]
    pub(crate) fn put(&mut self, entity: EntityId, to: Place) {
        let (at, cell, old) = (
            entity.position(),
            Cell::at(to),
            self.nodes[entity.position()],
        );
        let is_elsewhere =
            (old.place.area(), self.square(old.cell, 0)) != (to.area(), self.square(cell, 0));
        if is_elsewhere {
            self.unlink(at);
        }
        (self.nodes[at].place, self.nodes[at].cell) = (to, cell);
        if is_elsewhere {
            self.link(at);
        }
    }

    /// How many are in the bucket of `place`, as a sign of how dense the crowd there is.
    #[inline]
    pub(crate) fn crowding(&self, layers: Range<usize>, place: Place) -> usize {
        let square = self.square(Cell::at(place), 0);
        let len = |layer: &Layer| layer.buckets[layer.bucket(place, square)].len as usize;
        self.layers[layers].iter().map(len).sum()
    }

    /// Visits all who are within `range` of `centre` along both axes, and some who are not, each with its cell.
    /// Those in the centre's own square come first, which ends most searches at once.
    #[inline]
    pub(crate) fn around(
        &self,
        layers: Range<usize>,
        centre: Place,
        range: f32,
        mut visit: impl FnMut(&Marker, Cell) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let range = range.min(4e9);
        let reach = range as i64 + i64::from((range as i64 as f32) < range);
        let [own, first, last] =
            [0, -reach, reach].map(|offset| self.square(Cell::at(centre), offset));
        let [columns, rows] = [0, 1].map(|axis| (last[axis] - first[axis] + 1) as u64);
        for layer in self.layers[layers].iter().filter(|layer| layer.len > 0) {
            let (size, corner) = (layer.buckets.len(), layer.bucket(centre, first));
            // Rows that would overlap are taken as one run, so that nobody is met twice.
            let length = (rows - 1) * layer.row as u64 + columns;
            let [columns, rows, own_column, own_row] =
                match columns <= layer.row as u64 && length <= size as u64 {
                    true => [
                        columns as i64,
                        rows as i64,
                        own[0] - first[0],
                        own[1] - first[1],
                    ]
                    .map(|count| count as usize),
                    false => [
                        length.min(size as u64) as usize,
                        1,
                        layer.bucket(centre, own).wrapping_sub(corner) & (size - 1),
                        0,
                    ],
                };
            for row in rotated(own_row, rows) {
                for column in rotated(own_column, columns) {
                    let mut at = layer.buckets[(corner + row * layer.row + column) & (size - 1)]
                        .first as usize;
                    while let Some(&Node {
                        place,
                        cell,
                        kind,
                        next,
                        ..
                    }) = self.nodes.get(at)
                    {
                        visit(
                            &Marker {
                                entity: EntityId::at(at),
                                kind,
                                place,
                            },
                            cell,
                        )?;
                        at = next as usize;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// The square that lies `offset` cells from `cell` along both axes.
    #[inline]
    fn square(&self, cell: Cell, offset: i64) -> [i64; 2] {
        [cell.x, cell.y].map(|at| (i64::from(at) + offset) >> self.shift)
    }

    fn bucket_of(&mut self, at: usize) -> &mut Bucket {
        let Node {
            place, cell, layer, ..
        } = self.nodes[at];
        let bucket = self.layers[layer as usize].bucket(place, self.square(cell, 0));
        &mut self.layers[layer as usize].buckets[bucket]
    }

    fn link(&mut self, at: usize) {
        let bucket = self.bucket_of(at);
        bucket.len += 1;
        let next = std::mem::replace(&mut bucket.first, at as u32);
        (self.nodes[at].previous, self.nodes[at].next) = (NONE, next);
        if let Some(next) = self.nodes.get_mut(next as usize) {
            next.previous = at as u32;
        }
    }

    fn unlink(&mut self, at: usize) {
        let Node { next, previous, .. } = self.nodes[at];
        let bucket = self.bucket_of(at);
        bucket.len -= 1;
        match previous {
            NONE => bucket.first = next,
            _ => self.nodes[previous as usize].next = next,
        }
        if let Some(next) = self.nodes.get_mut(next as usize) {
            next.previous = previous;
        }
    }

    fn rebuild(&mut self, layer: usize) {
        let len = self.layers[layer].len;
        self.layers[layer] = Layer::with_buckets(len.next_power_of_two(), len);
        for at in (0..self.nodes.len()).rev() {
            if self.nodes[at].layer as usize == layer {
                self.link(at);
            }
        }
    }
}

/// All numbers below `count`, starting from `first`.
#[inline]
fn rotated(first: usize, count: usize) -> impl Iterator<Item = usize> {
    (first..first + count).map(move |at| if at < count { at } else { at - count })
}

#[cfg(test)]
mod tests {
    use affect_core::AreaId;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn it_finds_once_whom_a_look_at_everyone_finds_while_they_come_and_go() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for (width, height, count) in [
            (1.0, 1.0, 3),
            (70.0, 33.0, 900),
            (900.0, 5.0, 60),
            (1e9, 1e9, 20),
        ] {
            let anywhere = |rng: &mut Xoshiro256PlusPlus| {
                let [x, y] = [width, height].map(|side: f32| rng.random_range(-side..side));
                Place::new(AreaId(rng.random_range(0..2)), x, y).unwrap()
            };
            let (mut index, mut all) = (SpatialIndex::default(), vec![None; count]);
            for _ in 0..3000 {
                let (at, place) = (rng.random_range(0..count), anywhere(&mut rng));
                let marker = Marker {
                    entity: EntityId::at(at),
                    kind: KindId::at(0),
                    place,
                };
                match (all[at].replace(marker), rng.random_range(0..100)) {
                    (None, _) => index.insert(marker, at % 2),
                    (_, 0..20) => index.remove(all[at].take().unwrap().entity),
                    _ => index.put(marker.entity, place),
                }
                if rng.random_ratio(1, 300) {
                    index.suit(rng.random_range(0.0..40.0));
                }
                let (centre, range) = (
                    anywhere(&mut rng),
                    [0.5, 7.0, 40.2, f32::INFINITY][rng.random_range(0..4)],
                );
                let is_near = |marker: &Marker| {
                    centre
                        .distance(marker.place)
                        .is_some_and(|distance| distance <= range)
                };
                let mut found = Vec::new();
                let _ = index.around(0..index.layers(), centre, range, |marker, _| {
                    found.extend(is_near(marker).then_some(*marker));
                    ControlFlow::Continue(())
                });
                found.sort_by_key(|marker| marker.entity);
                assert_eq!(
                    found,
                    Vec::from_iter(all.iter().flatten().copied().filter(is_near))
                );
            }
        }
    }
}
