//! Selectors that weigh their options: random, weighted, emotional and utility.

use smallvec::SmallVec;

use super::{Entry, Run};
use crate::emotional::Temperament;
use crate::host::Host;
use crate::observer::{Factors, Observer, Weighing};
use crate::outline::NodeId;
use crate::program::{Draw, Lottery, MOST_OPTIONS};
use crate::status::Status;
use crate::utility::{Reading, Scoring, Utility};

/// Something for each option, on the stack. The functions that fill these are kept out of line,
/// so that little of it stays there while children are ticked.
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
        for &option in &self.rank_by_score(at, utility, running) {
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
        }
        Status::Failure
    }

    #[cold]
    pub(super) fn halt_challenged(&mut self) {
        if let Some(running) = self.challenged.take() {
            self.halt(running.into());
        }
    }

    /// The options worth trying, best first.
    #[inline(never)]
    fn rank_by_score(&mut self, at: usize, utility: &Utility, running: u16) -> PerOption<u16> {
        let score = |option: &Scoring| {
            option.score(|reading| match reading {
                Reading::Gauge(gauge) => gauge.read(self.host.feelings(), self.blackboard),
                Reading::Expression(script) => self.evaluate(option.node.into(), script)?.number(),
            })
        };
        let scores: PerOption<f32> = utility.options.iter().map(score).collect();
        let scored = || utility.options.iter().zip(scores.iter().copied());
        let mut standings: PerOption<(f32, u16)> = scored()
            .filter_map(
                |(option, score)| match (option.node == running, option.commits) {
                    (true, true) => Some((f32::INFINITY, option.node)),
                    (true, false) => Some((score + utility.margin, option.node)),
                    (false, _) => (score > 0.0).then_some((score, option.node)),
                },
            )
            .collect();
        let tie_break = |option: u16| (option != running, option);
        standings.sort_unstable_by(|a, b| {
            b.0.total_cmp(&a.0)
                .then(tie_break(a.1).cmp(&tie_break(b.1)))
        });
        if self.observer.is_listening() {
            for (option, score) in scored() {
                let is_best = standings.first().is_some_and(|best| best.1 == option.node);
                self.report_option(at, option.node, score, u8::from(is_best).into(), None);
            }
        }
        standings.iter().map(|&(_, option)| option).collect()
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
