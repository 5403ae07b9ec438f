//! A table with a row of numbers for each state, laid out so that a row's best is found without branches.

use serde::{Deserialize, Serialize};

use crate::action::Actions;

const LANES: usize = 4;

/// For each mask of four actions, 0 where one is allowed and −∞ where it is not.
const BARS: [[f64; LANES]; 1 << LANES] = {
    let mut bars = [[0.0; LANES]; 1 << LANES];
    let mut entry = 0;
    while entry < LANES << LANES {
        let (mask, lane) = (entry / LANES, entry % LANES);
        if mask >> lane & 1 == 0 {
            bars[mask][lane] = f64::NEG_INFINITY;
        }
        entry += 1;
    }
    bars
};

/// Rows are padded to whole blocks. The padding is −∞, and no mask that reaches here has a bit for it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Rows {
    blocks: Vec<[f64; LANES]>,
    blocks_per_row: usize,
    actions: usize,
    /// The mask that allows every action.
    all: u64,
}

/// The rows end to end, without their padding.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct SavedRows(Vec<f64>);

impl Rows {
    pub(crate) fn filled(states: usize, actions: usize, value: f64) -> Self {
        let blocks_per_row = actions.div_ceil(LANES);
        let mut row = vec![[f64::NEG_INFINITY; LANES]; blocks_per_row];
        row.as_flattened_mut()[..actions].fill(value);
        Self {
            blocks: row.repeat(states),
            blocks_per_row,
            actions,
            all: Actions::first(actions).0,
        }
    }

    pub(crate) fn states(&self) -> usize {
        self.blocks
            .len()
            .checked_div(self.blocks_per_row)
            .unwrap_or(0)
    }

    #[inline]
    pub(crate) fn row(&self, state: usize) -> &[f64] {
        &self.blocks.as_flattened()[state * self.blocks_per_row * LANES..][..self.actions]
    }

    #[inline]
    pub(crate) fn row_mut(&mut self, state: usize) -> &mut [f64] {
        &mut self.blocks.as_flattened_mut()[state * self.blocks_per_row * LANES..][..self.actions]
    }

    #[inline]
    pub(crate) fn entry_mut(&mut self, state: usize, action: usize) -> &mut f64 {
        &mut self.blocks.as_flattened_mut()[state * self.blocks_per_row * LANES + action]
    }

    /// The greatest entry among those `allowed`.
    #[inline]
    pub(crate) fn greatest(&self, state: usize, allowed: Actions) -> f64 {
        // Unlike `f64::max`, this is one instruction. No entry is NaN.
        let greater = |a: f64, b: f64| if a > b { a } else { b };
        let mut best = [f64::NEG_INFINITY; LANES];
        if allowed.0 == self.all {
            for block in self.blocks(state) {
                best = std::array::from_fn(|lane| greater(best[lane], block[lane]));
            }
        } else {
            let mut mask = allowed.0;
            for block in self.blocks(state) {
                let bars = &BARS[mask as usize % BARS.len()];
                best = std::array::from_fn(|lane| greater(best[lane], block[lane] + bars[lane]));
                mask >>= LANES;
            }
        }
        // Either way, −0 comes out as 0.
        greater(greater(best[0], best[2]), greater(best[1], best[3])) + 0.0
    }

    /// The `allowed` actions that tie for the greatest entry.
    #[inline]
    pub(crate) fn best(&self, state: usize, allowed: Actions) -> Actions {
        let greatest = self.greatest(state, allowed);
        let ties = self.blocks(state).iter().rev().fold(0, |ties, block| {
            let lanes = (0..LANES).map(|lane| u64::from(block[lane] == greatest) << lane);
            ties << LANES | lanes.sum::<u64>()
        });
        allowed.among(Actions(ties))
    }

    /// Becomes a copy of a table of the same shape, without allocating.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.blocks.copy_from_slice(&other.blocks);
    }

    pub(crate) fn save(&self) -> SavedRows {
        SavedRows(
            (0..self.states())
                .flat_map(|state| self.row(state))
                .copied()
                .collect(),
        )
    }

    /// Takes the saved entries, if they are as many as its own and every row is sound.
    pub(crate) fn restore(
        &mut self,
        saved: &SavedRows,
        is_sound: fn(&[f64]) -> bool,
    ) -> Option<()> {
        let rows = saved.0.chunks(self.actions.max(1));
        (saved.0.len() == self.states() * self.actions && rows.clone().all(is_sound)).then(|| {
            for (state, row) in rows.enumerate() {
                self.row_mut(state).copy_from_slice(row);
            }
        })
    }

    #[inline]
    fn blocks(&self, state: usize) -> &[[f64; LANES]] {
        &self.blocks[state * self.blocks_per_row..][..self.blocks_per_row]
    }
}
