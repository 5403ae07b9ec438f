//! Chooses behaviors: over their thresholds, strongest first, while resources last.

use super::refill;
use super::situation::Situation;
use crate::model::{Amount, BehaviorId, Model};
use crate::state::NetworkState;
use crate::wiring::Wiring;

#[derive(Clone, Debug, Default)]
pub(super) struct Selection {
    pub(super) selected: Vec<BehaviorId>,
    /// h by behavior.
    pub(super) values: Vec<f32>,
    /// By behavior, the highest threshold among its resources.
    pub(super) bars: Vec<f32>,
    /// By resource.
    booked: Vec<Amount>,
    /// Those over their bars, as numbers that sort by falling value and then by name.
    bids: Vec<u64>,
}

impl Selection {
    pub(super) fn select(
        &mut self,
        model: &Model,
        wiring: &Wiring,
        situation: &Situation,
        state: &NetworkState,
    ) {
        self.weigh(model, wiring, situation, state);

        self.bids.resize(self.values.len(), 0);
        let (bids, mut count) = (&mut self.bids[..], 0);
        for ((value, bar), &rank) in self.values.iter().zip(&self.bars).zip(&wiring.name_ranks) {
            // Positive floats sort as their bits do. Writing every bid spares an unpredictable branch.
            bids[count] = u64::from(!value.to_bits()) << 32 | u64::from(rank);
            count += usize::from(value > bar);
        }
        bids[..count].sort_unstable();

        self.selected.clear();
        self.selected.reserve(bids.len());
        refill(&mut self.booked, model.resources.len(), 0);
        for &bid in &bids[..count] {
            let id = wiring.by_name[bid as u32 as usize];
            let claims = &model.behaviors[id.index()].claims;
            let fits = claims.iter().all(|claim| {
                self.booked[claim.resource] + claim.amount
                    <= model.resources[claim.resource].capacity
            });
            if fits {
                self.selected.push(id);
                for claim in claims {
                    self.booked[claim.resource] += claim.amount;
                }
            }
        }
    }

    /// Resets the thresholds of the resources that were taken, and lowers the others.
    pub(super) fn move_thresholds(
        &self,
        model: &Model,
        situation: &Situation,
        state: &mut NetworkState,
    ) {
        let (tuning, fall) = (&model.tuning, situation.parameters.delta_theta);
        for (threshold, &booked) in state.thresholds.iter_mut().zip(&self.booked) {
            *threshold = if booked > 0 {
                tuning.theta
            } else {
                (*threshold - fall).clamp(tuning.theta_floor, tuning.theta)
            };
        }
    }

    fn weigh(
        &mut self,
        model: &Model,
        wiring: &Wiring,
        situation: &Situation,
        state: &NetworkState,
    ) {
        let deflation = model.tuning.deflation(&situation.parameters);
        let factors = situation.executabilities.iter().zip(&situation.leanings);
        let values = state.totals.iter().zip(factors);
        self.values.clear();
        self.values
            .extend(values.map(|(total, (executability, leaning))| {
                // Two negatives must not make a wish.
                total * executability * leaning.max(0.0) * deflation
            }));

        for standing in &state.standings.0 {
            self.values[standing.behavior.index()] *= standing.factor;
        }

        refill(&mut self.bars, self.values.len(), 0.0);
        let (bars, thresholds) = (&mut self.bars[..], &state.thresholds[..]);
        for &(behavior, resource) in &wiring.claims {
            let (bar, threshold) = (&mut bars[behavior as usize], thresholds[resource as usize]);
            *bar = if *bar > threshold { *bar } else { threshold };
        }
    }
}
