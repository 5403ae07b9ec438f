//! For the lists that a mind keeps up to a capacity: how they grow, and which entry makes room.

/// Adds `item` to a list of at most `most`. Doubling would leave much of a crowd's memory unused.
pub(crate) fn push<T>(list: &mut Vec<T>, item: T, most: usize) {
    let length = list.len();
    if length == list.capacity() {
        // A last small step would leave a hole nearly as large as the list.
        let (step, room) = ((length / 2).max(2), most.saturating_sub(length));
        list.reserve_exact(if room < 2 * step { room } else { step });
    }
    list.push(item);
}

/// The position and `strength` of the first weakest of `items`.
///
/// `fading` gives each one's amount and how often that has halved, which must come to its strength.
/// Rough logarithms of those rule out nearly all, and spare them an exponential.
#[inline]
pub(crate) fn weakest<T>(
    items: &[T],
    fading: impl Fn(&T) -> (f32, f32),
    strength: impl Fn(&T) -> f32,
) -> Option<(usize, f32)> {
    const BATCH: usize = 32;
    /// Several times the error of [`rough_log2`].
    const DOUBT: f32 = 1e-3;
    /// Strengths below this may round to nothing, and so tie.
    const FAINTEST: f32 = -80.0;
    // Unlike `min`, this is one vector instruction.
    let lesser = |a: f32, b: f32| if a < b { a } else { b };

    let mut weakest = None;
    for (batch, first) in items.chunks(BATCH).zip((0..).step_by(BATCH)) {
        let (mut amounts, mut halvings) = ([1.0; BATCH], [f32::MIN; BATCH]);
        for (place, item) in batch.iter().enumerate() {
            (amounts[place], halvings[place]) = fading(item);
        }
        let mut logs = [0.0; BATCH];
        for place in 0..BATCH {
            logs[place] = rough_log2(amounts[place]) - halvings[place];
        }
        let mut lanes = [f32::MAX; 4];
        for four in logs.as_chunks::<4>().0 {
            lanes = std::array::from_fn(|lane| lesser(lanes[lane], four[lane]));
        }
        let bar = lanes.into_iter().fold(f32::MAX, lesser).max(FAINTEST) + DOUBT;
        let mut doubtful = 0_u32;
        for (place, log) in logs.into_iter().enumerate() {
            doubtful |= u32::from(log <= bar) << place;
        }
        while let Some(item) = batch.get(doubtful.trailing_zeros() as usize) {
            let strength = strength(item);
            if weakest.is_none_or(|(_, least)| strength < least) {
                weakest = Some((first + doubtful.trailing_zeros() as usize, strength));
            }
            doubtful &= doubtful - 1;
        }
    }
    weakest
}

/// Within 0.0002 of the logarithm of the size of `number`, and about −127 for nothing.
#[inline(always)]
fn rough_log2(number: f32) -> f32 {
    let bits = number.abs().to_bits();
    let exponent = (bits >> 23) as i32 - 127;
    let mantissa = f32::from_bits(bits & 0x7f_ffff | 1.0_f32.to_bits());
    // ln m = 2 artanh t.
    let t = (mantissa - 1.0) / (mantissa + 1.0);
    let artanh = t * (1.0 + t * t * (1.0 / 3.0 + t * t * 0.2));
    exponent as f32 + artanh * (2.0 * std::f32::consts::LOG2_E)
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_weakest_is_the_one_that_working_out_every_strength_finds() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let strength = |&(amount, halvings): &(f32, f32)| amount * libm::exp2f(-halvings);
        for round in 0..20_000 {
            // From near ties across a power of two, to nothing at all and strengths that underflow.
            let spread = [1e-7, 1e-4, 1e-2, 1.0][round % 4];
            let oldest = [0.0, 1e-4, 1.0, 30.0, 200.0][round % 5];
            let mut below = |most: f32| rng.random_range(-40..=40) as f32 / 40.0 * most;
            let items =
                Vec::from_iter((0..round % 71).map(|_| (1.0 + below(spread), below(oldest).abs())));
            let plain = items.iter().map(strength).enumerate();
            assert_eq!(
                weakest(&items, |&item| item, strength),
                plain.min_by(|a, b| a.1.total_cmp(&b.1))
            );
        }
    }
}
