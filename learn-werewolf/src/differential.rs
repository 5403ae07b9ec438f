//! The steps of differential evolution (Storn and Price, 1997), for any list of numbers.

use rand::Rng;

use crate::chance;
use crate::spec::EvolutionSpec;

impl EvolutionSpec {
    /// The trial that challenges the member at `place`, by DE/rand/1/bin. There must be four members or more, of one length.
    #[doc(hidden)]
    pub fn trial_vector(&self, members: &[&[f64]], place: usize, rng: &mut dyn Rng) -> Vec<f64> {
        let donors = three_besides(place, members.len(), rng).map(|donor| members[donor]);
        let mut trial = members[place].to_vec();
        let forced = chance::below(trial.len(), rng);
        self.cross(&mut trial, donors, Some(forced), rng);
        trial
    }

    /// Entry by entry, `own` stays or becomes `base + F·(plus − minus)`. The `forced` entry always does.
    #[inline]
    pub(crate) fn cross(
        &self,
        own: &mut [f64],
        [base, plus, minus]: [&[f64]; 3],
        forced: Option<usize>,
        rng: &mut (impl Rng + ?Sized),
    ) {
        for (place, entry) in own.iter_mut().enumerate() {
            let is_crossed = (chance::uniform(rng) < self.crossover) | (forced == Some(place));
            let donated = base[place] + self.difference_weight * (plus[place] - minus[place]);
            *entry = std::hint::select_unpredictable(is_crossed, donated, *entry);
        }
    }
}

/// Three different places below `count`, none of which is `place`.
pub(crate) fn three_besides(
    place: usize,
    count: usize,
    rng: &mut (impl Rng + ?Sized),
) -> [usize; 3] {
    let mut taken = [place; 3];
    for next in 0..taken.len() {
        taken[next] = loop {
            // The slot being filled still holds `place`.
            let drawn = chance::below(count, rng);
            if !taken.contains(&drawn) {
                break drawn;
            }
        };
    }
    taken
}
