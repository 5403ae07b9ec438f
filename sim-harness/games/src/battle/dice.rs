//! Chance. It is drawn here so that no change in `rand` can alter a replay.

use rand::Rng;

pub(crate) type Dice = rand::rngs::Xoshiro256PlusPlus;

/// Whole numbers from the first to the second, all equally likely.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span(pub(crate) u32, pub(crate) u32);

impl Span {
    pub(crate) fn roll(self, dice: &mut impl Rng) -> u32 {
        self.0 + below((self.1 - self.0) as usize + 1, dice) as u32
    }

    pub(crate) fn mean(self) -> f64 {
        f64::from(self.0 + self.1) / 2.0
    }
}

/// From 0 up to, but not, `count`.
pub(crate) fn below(count: usize, dice: &mut impl Rng) -> usize {
    ((u128::from(dice.next_u64()) * count as u128) >> 64) as usize
}

pub(crate) fn d20(dice: &mut impl Rng) -> i32 {
    Span(1, 20).roll(dice) as i32
}

/// A d20 to which every 20 adds another.
pub(crate) fn open_ended(dice: &mut impl Rng) -> i32 {
    let mut total = 0;
    loop {
        let roll = d20(dice);
        total += roll;
        if roll < 20 {
            return total;
        }
    }
}

/// The item with the least key. Chance decides among equals, so that no direction and no side is favoured.
pub(crate) fn least<T, K: PartialOrd>(
    items: impl IntoIterator<Item = (T, K)>,
    dice: &mut impl Rng,
) -> Option<T> {
    let (mut best, mut equals) = (None, 0);
    for (item, key) in items {
        match &best {
            Some((_, least)) if key > *least => continue,
            Some((_, least)) if key == *least => equals += 1,
            _ => equals = 1,
        }
        if equals == 1 || below(equals, dice) == 0 {
            best = Some((item, key));
        }
    }
    best.map(|(item, _)| item)
}

pub(crate) fn any<T>(items: impl IntoIterator<Item = T>, dice: &mut impl Rng) -> Option<T> {
    least(items.into_iter().map(|item| (item, ())), dice)
}
