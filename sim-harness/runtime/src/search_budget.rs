//! The budget of whole searches in a tick, and who gets them.
//!
//! Those who have waited longest come first, and among them the first declared. What they leave is
//! shared evenly between the chunks, whose characters take it in their order.

use crate::ids::EntityId;
use crate::workload::Workload;

/// The tick since which a character has waited for a route. Requests sort in the order of service.
pub(crate) type SearchRequest = (u64, EntityId);

/// So that a small scene never waits.
const FEWEST: usize = 64;

/// The searches of a tick, for `characters` who each add their `share`.
pub(crate) fn searches_a_tick(characters: usize, share: f64) -> usize {
    FEWEST.max((characters as f64 * share).ceil() as usize)
}

/// How one tick's budget is handed out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SearchBudget {
    tick: u64,
    /// The first request that is not served, if any.
    cutoff: Option<SearchRequest>,
    /// For those with no request.
    spare: usize,
    chunks: usize,
}

impl SearchBudget {
    /// For the requests in `queue`, which it reorders, and so many `chunks`.
    pub(crate) fn new(
        budget: usize,
        tick: u64,
        chunks: usize,
        queue: &mut [SearchRequest],
    ) -> Self {
        Self {
            tick,
            cutoff: (queue.len() > budget).then(|| *queue.select_nth_unstable(budget).1),
            spare: budget.saturating_sub(queue.len()),
            chunks,
        }
    }

    /// Says what the chunk at `position` may spend.
    pub(crate) fn renew(self, position: usize, allowance: &mut Allowance) {
        allowance.spare =
            self.spare / self.chunks + usize::from(position < self.spare % self.chunks);
        allowance.budget = self;
    }
}

/// One chunk's part of the budget, and the work that it has done.
#[derive(Debug, Default)]
pub(crate) struct Allowance {
    budget: SearchBudget,
    spare: usize,
    pub(crate) workload: Workload,
}

impl Allowance {
    /// Whether `who` may search now. If not, `waiting` says since when it has wanted to.
    pub(crate) fn grants(&mut self, who: EntityId, waiting: &mut Option<u64>) -> bool {
        let SearchBudget { tick, cutoff, .. } = self.budget;
        let since = *waiting.get_or_insert(tick);
        let is_granted = if since < tick {
            cutoff.is_none_or(|cutoff| (since, who) < cutoff)
        } else {
            let left = self.spare.checked_sub(1);
            self.spare = left.unwrap_or(0);
            left.is_some()
        };
        if is_granted {
            *waiting = None;
            self.workload.note_route(tick.saturating_sub(since));
        }
        is_granted
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{CHUNK, Id};

    #[test]
    fn no_tick_overspends_and_whoever_asked_first_is_served_first() {
        let mut allowance = Allowance::default();
        let (mut waiting, mut served) = (vec![None; 1000], Vec::new());
        for tick in 0..30 {
            let requests = (0..).map(EntityId::at).zip(&waiting);
            let mut queue: Vec<_> = requests
                .filter_map(|(who, since)| Some(((*since)?, who)))
                .collect();
            let (budget, before) = (SearchBudget::new(70, tick, 8, &mut queue), served.len());
            for (chunk, waiting) in waiting.chunks_mut(CHUNK).enumerate() {
                budget.renew(chunk, &mut allowance);
                for (who, waiting) in (chunk * CHUNK..).zip(waiting) {
                    // The first half asks later than the second.
                    let asks_at = if who < 500 { 2 } else { 0 };
                    if (tick == asks_at || waiting.is_some())
                        && allowance.grants(EntityId::at(who), waiting)
                    {
                        served.push((who, tick));
                    }
                }
            }
            assert!(served.len() - before <= 70);
        }
        served.retain(|&(_, tick)| tick > 0);
        served.sort_by_key(|&(who, _)| (who < 500, who));
        assert!(served.is_sorted_by_key(|&(_, tick)| tick));
        assert_eq!(
            (allowance.workload.routes(), served.last()),
            (1000, Some(&(499, 14)))
        );
    }
}
