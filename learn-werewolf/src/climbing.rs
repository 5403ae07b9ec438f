//! The steps of policy hill climbing, after Bowling and Veloso (2002).

use crate::action::Actions;
use crate::knowledge::Knowledge;

impl Knowledge {
    /// Moves up to `step` of probability from the other `allowed` actions to the best.
    /// None gives more than it has, so the policy stays a distribution.
    #[inline]
    pub(crate) fn climb(&mut self, state: usize, allowed: Actions, step: f64) {
        let best = self.values.best(state, allowed);
        let others = allowed.except(best);
        if others.is_empty() {
            return;
        }
        let policy = self.policy.row_mut(state);
        let due = step / others.len() as f64;
        let mut gathered = 0.0;
        for action in others.indices() {
            let given = if policy[action] < due {
                policy[action]
            } else {
                due
            };
            policy[action] -= given;
            gathered += given;
        }
        let share = gathered / best.len() as f64;
        for action in best.indices() {
            policy[action] += share;
        }
    }

    /// Counts the present policy into the average of all visits.
    #[inline]
    pub(crate) fn note_visit(&mut self, state: usize) {
        let visits = &mut self.visits[state];
        *visits = visits.saturating_add(1);
        let weight = 1.0 / *visits as f64;
        for (mean, odds) in self
            .average
            .row_mut(state)
            .iter_mut()
            .zip(self.policy.row(state))
        {
            *mean += weight * (odds - *mean);
        }
    }

    /// Whether the policy expects more of the `allowed` actions than the average policy does.
    #[inline]
    pub(crate) fn is_winning(&self, state: usize, allowed: Actions) -> bool {
        let (values, policy, average) = (
            self.values.row(state),
            self.policy.row(state),
            self.average.row(state),
        );
        let (mut now, mut mass_now, mut usual, mut mass_usual) = (0.0, 0.0, 0.0, 0.0);
        for action in allowed.indices() {
            now += policy[action] * values[action];
            mass_now += policy[action];
            usual += average[action] * values[action];
            mass_usual += average[action];
        }
        now * mass_usual > usual * mass_now
    }
}
