//! The open list: a priority queue that takes constant time when keys rise slowly.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const BUCKETS: usize = 4096;
/// A bucket width, in typical steps, so narrow that most buckets hold one entry and need no sorting.
pub(crate) const NARROW: f64 = 1.0 / 256.0;
const END: u32 = u32::MAX;

/// A ring of buckets for the keys just ahead, with one heap for the bucket being
/// emptied and another for keys beyond the ring. Equal keys come out in order of their items.
#[derive(Clone, Default)]
pub(crate) struct Queue {
    near: BinaryHeap<Reverse<Entry>>,
    far: BinaryHeap<Reverse<Entry>>,
    /// The entries of the bucket being emptied that need no order.
    loose: Vec<Entry>,
    ring: Box<Ring>,
    links: Vec<Link>,
    free: u32,
    current: i64,
    buckets_per_key: f64,
}

/// The bits of a key that is not negative, which sort as it does, and an item.
type Entry = (u64, u32);

#[derive(Clone)]
struct Ring {
    heads: [u32; BUCKETS],
    occupied: [u64; BUCKETS / 64],
    occupied_words: u64,
}

#[derive(Clone, Copy)]
struct Link {
    key: f64,
    item: u32,
    next: u32,
}

impl Queue {
    /// Empties the queue, and makes its buckets `width` wide.
    pub(crate) fn reset(&mut self, width: f64) {
        while let Some(slot) = self.ring.next_from(0) {
            self.ring.take(slot);
        }
        self.near.clear();
        self.far.clear();
        self.loose.clear();
        self.links.clear();
        (self.free, self.current, self.buckets_per_key) = (END, 0, 1.0 / width);
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, key: f64, item: u32) {
        let bucket = self.bucket(key);
        if (bucket - self.current).wrapping_sub(1) as u64 >= BUCKETS as u64 - 1 {
            let heap = if bucket <= self.current {
                &mut self.near
            } else {
                &mut self.far
            };
            return heap.push(Reverse((key.to_bits(), item)));
        }
        let slot = bucket as usize % BUCKETS;
        let link = Link {
            key,
            item,
            next: self.ring.heads[slot],
        };
        if let Some(free) = self.links.get_mut(self.free as usize) {
            self.ring.heads[slot] = std::mem::replace(&mut self.free, free.next);
            *free = link;
        } else {
            self.ring.heads[slot] = self.links.len() as u32;
            self.links.push(link);
        }
        self.ring.occupied[slot / 64] |= 1 << (slot % 64);
        self.ring.occupied_words |= 1 << (slot / 64);
    }

    /// The least key whose item is still `wanted`. An item once unwanted must stay so.
    /// Items that are `loose` come out after the rest of their bucket, unsorted.
    #[inline(always)]
    pub(crate) fn pop(
        &mut self,
        wanted: impl Fn(u32) -> bool,
        loose: impl Fn(u32) -> bool,
    ) -> Option<(f64, u32)> {
        loop {
            // Peeking first spares a call in the usual case, that the heap is empty.
            while let Some(&Reverse((key, item))) = self.near.peek() {
                self.near.pop();
                if wanted(item) {
                    return Some((f64::from_bits(key), item));
                }
            }
            while let Some((key, item)) = self.loose.pop() {
                if wanted(item) {
                    return Some((f64::from_bits(key), item));
                }
            }
            let from = self.current as usize % BUCKETS;
            let Some(slot) = self.ring.next_from(from) else {
                self.current = self.bucket(f64::from_bits(self.far.peek()?.0.0));
                self.admit_far();
                continue;
            };
            self.current += (slot.wrapping_sub(from) % BUCKETS) as i64;
            let mut at = self.ring.take(slot);
            if !self.far.is_empty() {
                self.admit_far();
            }
            while let Some(link) = self.links.get_mut(at as usize) {
                let Link { key, item, next } = *link;
                link.next = std::mem::replace(&mut self.free, at);
                at = next;
                if loose(item) {
                    // Whether it is wanted cannot be predicted, so this does not branch on it.
                    self.loose.push((key.to_bits(), item));
                    self.loose
                        .truncate(self.loose.len() - usize::from(!wanted(item)));
                } else if wanted(item) {
                    if next == END && self.near.is_empty() {
                        return Some((key, item));
                    }
                    self.near.push(Reverse((key.to_bits(), item)));
                }
            }
        }
    }

    /// Brings in the keys that the ring has come to cover.
    #[inline(never)]
    fn admit_far(&mut self) {
        while let Some(&Reverse((key, item))) = self.far.peek()
            && self.bucket(f64::from_bits(key)) - self.current < BUCKETS as i64
        {
            self.far.pop();
            self.push(f64::from_bits(key), item);
        }
    }

    #[inline]
    fn bucket(&self, key: f64) -> i64 {
        // Adding 2⁵² leaves the nearest whole number in the low bits. Beyond that the bits still
        // rise with the key, which is all that order needs.
        const SHIFT: f64 = (1_u64 << 52) as f64;
        ((key * self.buckets_per_key + SHIFT).to_bits() - SHIFT.to_bits()) as i64
    }
}

impl Ring {
    /// The first occupied slot, going round from `slot`.
    #[inline(always)]
    fn next_from(&self, slot: usize) -> Option<usize> {
        let (word, rest) = (slot / 64, self.occupied[slot / 64] >> (slot % 64));
        if rest != 0 {
            return Some((slot + rest.trailing_zeros() as usize) % BUCKETS);
        }
        let later = self.occupied_words.rotate_right(word as u32 + 1);
        let word = (word + 1 + later.trailing_zeros() as usize) % 64;
        (later != 0).then(|| (word * 64 + self.occupied[word].trailing_zeros() as usize) % BUCKETS)
    }

    #[inline(always)]
    fn take(&mut self, slot: usize) -> u32 {
        self.occupied[slot / 64] &= !(1 << (slot % 64));
        self.occupied_words &= !(u64::from(self.occupied[slot / 64] == 0) << (slot / 64));
        std::mem::replace(&mut self.heads[slot], END)
    }
}

impl Default for Ring {
    fn default() -> Self {
        Self {
            heads: [END; BUCKETS],
            occupied: [0; BUCKETS / 64],
            occupied_words: 0,
        }
    }
}
