//! Selectors that weigh their options: random, weighted, emotional and utility.

use smallvec::SmallVec;

use super::{Entry, Run};
use crate::emotional::Temperament;
use crate::host::Host;
use crate::observer::{Factors, Observer, Weighing};
use crate::outline::NodeId;
use crate::program::{Draw, Lottery, MOST_OPTIONS};
use crate::status::Status;
use crate::utility::Utility;

/// A number for each option, on the stack.
type PerOption<T> = SmallVec<[T; MOST_OPTIONS]>;

impl<H: Host + ?Sized, O: Observer + ?Sized> Run<'_, H, O> {
    /// Draws an order when it starts, and then is a plain selector in that order.
    #[inline(never)]
    pub(super) fn drawn(
        &mut self,
        at: usize,
        cell: usize,
        draw: &Draw,
        mut entry: Entry,
    ) -> Status {
        if entry == Entry::Start {
            self.cells[cell] = 0;
            match &draw.by {
                Lottery::Weights(weights) => {
                    self.draw_by_weight(at, cell + 1, &draw.options, weights)
                }
                Lottery::Feelings(temperament) => {
                    self.draw_by_rank(at, cell + 1, &draw.options, temperament)
                }
            }
        }
        while let Some(option) = self.current_option(cell, draw) {
            match self.tick(option, entry) {
                Status::Failure => self.cells[cell] += 1,
                status => return status,
            }
            entry = Entry::Start;
        }
        Status::Failure
    }

    pub(super) fn halt_drawn(&mut self, cell: usize, draw: &Draw) {
        if let Some(option) = self.current_option(cell, draw) {
            self.halt(option);
        }
    }

    /// Scores its options every tick and tries those above zero, best first, until one does not fail.
    /// The running option counts its margin extra and wins ties, or comes first if it commits.
    ///
    /// It is halted only when a challenger starts an action, runs or succeeds, so one whose own
    /// conditions fail disturbs nothing.
    #[inline(never)]
    pub(super) fn utility(&mut self, at: usize, cell: usize, utility: &Utility) -> Status {
        let mut running = std::mem::take(&mut self.cells[cell]);
        let feelings = self.host.feelings();
        let scores: PerOption<f32> = utility
            .options
            .iter()
            .map(|option| option.score(feelings, self.blackboard))
            .collect();
        let incumbent = utility
            .options
            .iter()
            .position(|option| option.node == running);
        let standing = |position: usize| match &utility.options[position] {
            _ if Some(position) != incumbent => (scores[position], false),
            option if option.commits => (f32::INFINITY, true),
            _ => (scores[position] + utility.margin, true),
        };
        let mut untried: PerOption<u16> = (0..scores.len())
            .filter(|&position| scores[position] > 0.0 || Some(position) == incumbent)
            .map(|position| position as u16)
            .collect();
        let mut take_best = || {
            let standing = |slot: usize| standing(untried[slot].into());
            let best = (0..untried.len()).reduce(|best, slot| {
                if standing(slot) > standing(best) {
                    slot
                } else {
                    best
                }
            })?;
            Some(utility.options[usize::from(untried.remove(best))].node)
        };

        let mut best = take_best();
        if self.observer.is_listening() {
            for (option, &score) in utility.options.iter().zip(&scores) {
                let odds = u8::from(Some(option.node) == best).into();
                self.report_option(at, option.node, score, odds, None);
            }
        }
        while let Some(option) = best {
            let status = if option == running || running == 0 {
                let entry = Entry::resume_if(std::mem::take(&mut running) != 0);
                self.tick(option.into(), entry)
            } else {
                self.challenge(option, &mut running)
            };
            if status == Status::Running {
                self.cells[cell] = option;
            }
            if status != Status::Failure {
                return status;
            }
            best = take_best();
        }
        Status::Failure
    }

    pub(super) fn halt_utility(&mut self, cell: usize) {
        match std::mem::take(&mut self.cells[cell]) {
            0 => {}
            running => self.halt(running.into()),
        }
    }

    #[cold]
    pub(super) fn halt_challenged(&mut self) {
        if let Some(running) = self.challenged.take() {
            self.halt(running.into());
        }
    }

    /// Starts `option` while another is `running`, which becomes 0 if it had to be halted.
    fn challenge(&mut self, option: u16, running: &mut u16) -> Status {
        self.challenged = Some(*running);
        let status = self.tick(option.into(), Entry::Start);
        if status != Status::Failure {
            self.halt_challenged();
        }
        *running = self.challenged.take().unwrap_or(0);
        status
    }

    fn current_option(&self, cell: usize, draw: &Draw) -> Option<usize> {
        let order = &self.cells[cell + 1..=cell + draw.options.len()];
        let option = *order.get(usize::from(self.cells[cell]))?;
        (option != 0).then_some(option.into())
    }

    /// Fills the cells from `order` on, each time in proportion to the weights left. Zero weights are left out.
    #[inline(never)]
    fn draw_by_weight(&mut self, at: usize, order: usize, options: &[u16], weights: &[f32]) {
        let mut left: PerOption<(u16, f32)> = options
            .iter()
            .copied()
            .zip(weights.iter().copied())
            .collect();
        let total = |left: &[(u16, f32)]| {
            left.iter()
                .map(|&(_, weight)| f64::from(weight))
                .sum::<f64>()
        };
        if self.observer.is_listening() {
            let total = total(&left).max(f64::MIN_POSITIVE);
            for &(option, weight) in &left {
                self.report_option(at, option, weight, (f64::from(weight) / total) as f32, None);
            }
        }
        left.retain(|&mut (_, weight)| weight > 0.0);
        for cell in order..order + options.len() {
            let mut pick = 0;
            if left.len() > 1 {
                let mut mark = self.uniform() * total(&left);
                while pick + 1 < left.len() && mark >= left[pick].1.into() {
                    mark -= f64::from(left[pick].1);
                    pick += 1;
                }
            }
            self.cells[cell] = if left.is_empty() {
                0
            } else {
                left.remove(pick).0
            };
        }
    }

    /// Fills the cells from `order` on. Of the options left, lightest first, each is taken with chance a.
    #[inline(never)]
    fn draw_by_rank(
        &mut self,
        at: usize,
        order: usize,
        options: &[u16],
        temperament: &Temperament,
    ) {
        let scales = temperament.scales(self.host.feelings());
        let outline = &self.program.outline;
        let factors = |option: u16| scales(outline[usize::from(option)].estimate);
        let mut left: PerOption<(u16, f32)> = options
            .iter()
            .map(|&option| (option, factors(option).total()))
            .collect();
        left.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        if self.observer.is_listening() {
            for &option in options {
                let rank = left
                    .iter()
                    .take_while(|&&(other, _)| other != option)
                    .count();
                let factors = factors(option);
                self.report_option(
                    at,
                    option,
                    factors.total(),
                    temperament.odds(rank, left.len()),
                    Some(factors),
                );
            }
        }
        for cell in order..order + options.len() {
            let mut rank = 0;
            while rank + 1 < left.len() && self.uniform() >= temperament.decisiveness.into() {
                rank += 1;
            }
            self.cells[cell] = left.remove(rank).0;
        }
    }

    fn report_option(
        &mut self,
        selector: usize,
        option: u16,
        weight: f32,
        odds: f32,
        factors: Option<Factors>,
    ) {
        let weighing = Weighing {
            node: NodeId(option),
            weight,
            odds,
            factors,
        };
        self.observer.weighed(NodeId::at(selector), weighing);
    }
}
