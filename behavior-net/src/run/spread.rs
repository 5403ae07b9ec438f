//! Spreads activation one step, for a whole block of goals at a time.

use std::array;

use super::situation::Situation;
use crate::model::Model;
use crate::sigmoid::{FAINTEST, Sigmoid};
use crate::state::NetworkState;
use crate::wiring::{Wire, Wiring};

#[derive(Clone, Debug, Default)]
pub(crate) struct Spreading {
    /// The rows that `wiring` describes, for one block.
    rows: Vec<f32>,
}

impl Spreading {
    pub(crate) fn spread(
        &mut self,
        model: &Model,
        wiring: &Wiring,
        situation: &Situation,
        state: &mut NetworkState,
    ) {
        let width = wiring.layout.width();
        self.rows.resize(wiring.rows * width, 0.0);
        let step = Step {
            wiring,
            situation,
            sigmoid: model.tuning.sigmoid,
        };
        let beta = situation.parameters.beta;
        state.totals.iter_mut().for_each(|total| *total *= beta);
        match width {
            4 => step.all_blocks::<4>(&mut self.rows, state),
            8 => step.all_blocks::<8>(&mut self.rows, state),
            12 => step.all_blocks::<12>(&mut self.rows, state),
            _ => step.all_blocks::<16>(&mut self.rows, state),
        }
        for total in &mut state.totals {
            *total = if total.abs() > FAINTEST { *total } else { 0.0 };
        }
    }
}

struct Step<'a> {
    wiring: &'a Wiring,
    situation: &'a Situation,
    sigmoid: Sigmoid,
}

impl Step<'_> {
    fn all_blocks<const WIDTH: usize>(&self, rows: &mut [f32], state: &mut NetworkState) {
        let (rows, _) = rows.as_chunks_mut::<WIDTH>();
        let (shares, _) = state.shares.as_chunks_mut::<WIDTH>();
        let blocks = shares.chunks_exact_mut(self.wiring.layout.behaviors);
        for (number, block) in blocks.enumerate() {
            self.fill_rows(rows, block, number * WIDTH);
            self.draw(rows, block, &mut state.totals);
        }
    }

    #[inline(never)]
    fn fill_rows<const WIDTH: usize>(
        &self,
        rows: &mut [[f32; WIDTH]],
        block: &[[f32; WIDTH]],
        first_goal: usize,
    ) {
        let wiring = self.wiring;
        let goals = first_goal..wiring.layout.goals.min(first_goal + WIDTH);
        rows[block.len()..wiring.first_pool].fill([0.0; WIDTH]);
        for (lane, goal) in goals.clone().enumerate() {
            for &row in wiring.wanted_rows.get(goal) {
                rows[row as usize][lane] = self.situation.importances[goal];
            }
        }

        let (passed, rest) = rows.split_at_mut(block.len());
        self.sigmoid
            .apply(block.as_flattened(), passed.as_flattened_mut());
        if let Sigmoid::Printed { .. } = self.sigmoid {
            // This curve would make something of the nothing in spare lanes.
            for row in &mut *passed {
                row[goals.len()..].fill(0.0);
            }
        }

        let pooled = &mut rest[wiring.first_pool - block.len()..];
        for (row, members) in pooled.iter_mut().zip(wiring.pools.iter()) {
            *row = members.iter().fold([0.0; WIDTH], |best, &member| {
                let other = &passed[member as usize];
                array::from_fn(|lane| higher(best[lane], other[lane]))
            });
        }
    }

    #[inline(never)]
    fn draw<const WIDTH: usize>(
        &self,
        rows: &[[f32; WIDTH]],
        block: &mut [[f32; WIDTH]],
        totals: &mut [f32],
    ) {
        let situation = self.situation;
        let (weights, truths) = (&situation.weights[..], &situation.truths[..]);
        let (gamma, delta) = (situation.parameters.gamma, situation.parameters.delta);
        let wires = self.wiring.wires.pairs();
        for ((shares, total), [helpful, harmful]) in block.iter_mut().zip(totals).zip(wires) {
            let help = strongest(helpful, rows, weights, truths);
            let harm = strongest(harmful, rows, weights, truths);
            *shares = array::from_fn(|lane| {
                let (help, harm) = (gamma * help[lane], -delta * harm[lane]);
                // Their sum has the sign of the larger.
                if help + harm < 0.0 { harm } else { help }
            });
            *total += sum(shares);
        }
    }
}

/// For each goal, the most that any of `wires` offers.
#[inline(always)]
fn strongest<const WIDTH: usize>(
    wires: &[Wire],
    rows: &[[f32; WIDTH]],
    weights: &[f32],
    truths: &[f32],
) -> [f32; WIDTH] {
    // A loop, because a fold is not inlined and then keeps `best` in memory.
    let mut best = [0.0; WIDTH];
    for wire in wires {
        let factor = weights[wire.effect as usize] * truths[wire.gate.index()];
        for (best, offer) in best.iter_mut().zip(&rows[wire.row as usize]) {
            *best = higher(*best, factor * offer);
        }
    }
    best
}

/// One instruction, unlike `f32::max`, which must look out for NaN.
#[inline(always)]
fn higher(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// In a fixed order that suits vector registers, so that every platform gets the same bits.
#[inline(always)]
fn sum<const WIDTH: usize>(lanes: &[f32; WIDTH]) -> f32 {
    let (quads, _) = lanes.as_chunks::<4>();
    let [a, b, c, d] = quads[1..].iter().fold(quads[0], |sums, quad| {
        array::from_fn(|lane| sums[lane] + quad[lane])
    });
    (a + c) + (b + d)
}
