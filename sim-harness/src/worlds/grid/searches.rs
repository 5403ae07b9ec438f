//! The budget of whole searches in a tick, and who gets them.
//!
//! Those who have waited longest come first, and among them the first declared. What they leave is
//! shared evenly between the lanes, whose characters take it in their order.

use super::ids::PieceId;
use super::lanes::Lanes;
use super::workload::Workload;

/// The tick since which a character has waited for a route. Tickets sort in the order of service.
pub(super) type Ticket = (u64, PieceId);

/// So that a small scene never waits.
const FEWEST: usize = 64;

/// The searches of a tick, for `characters` who each add their `share`.
pub(super) fn budget(characters: usize, share: f64) -> usize {
    FEWEST.max((characters as f64 * share).ceil() as usize)
}

/// How one tick's budget is handed out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ration {
    tick: u64,
    /// The first ticket that is not served, if any.
    cutoff: Option<Ticket>,
    /// For those with no ticket.
    spare: usize,
    lanes: usize,
}

impl Ration {
    /// Takes the tickets from the `lanes`, by way of `queue`.
    pub(super) fn new(
        budget: usize,
        tick: u64,
        lanes: &mut Lanes,
        queue: &mut Vec<Ticket>,
    ) -> Self {
        queue.clear();
        for lane in &mut lanes.0 {
            queue.append(&mut lane.tickets);
        }
        Self {
            tick,
            cutoff: (queue.len() > budget).then(|| *queue.select_nth_unstable(budget).1),
            spare: budget.saturating_sub(queue.len()),
            lanes: lanes.0.len(),
        }
    }

    /// What the lane at `position` may spend.
    pub(super) fn allowance(self, position: usize, workload: &mut Workload) -> Allowance<'_> {
        Allowance {
            spare: self.spare / self.lanes + usize::from(position < self.spare % self.lanes),
            ration: self,
            workload,
        }
    }
}

pub(super) struct Allowance<'a> {
    ration: Ration,
    spare: usize,
    workload: &'a mut Workload,
}

impl Allowance<'_> {
    /// Whether `who` may search now. If not, `waiting` says since when it has wanted to.
    pub(super) fn grants(&mut self, who: PieceId, waiting: &mut Option<u64>) -> bool {
        let Ration { tick, cutoff, .. } = self.ration;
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
    use super::super::ids::Id;
    use super::super::lanes::WIDTH;
    use super::*;

    #[test]
    fn no_tick_overspends_and_whoever_asked_first_is_served_first() {
        let (mut lanes, mut workload) = (Lanes::new(1000), Workload::default());
        let (mut waiting, mut served) = (vec![None; 1000], Vec::new());
        for tick in 0..30 {
            for (who, since) in (0..).map(PieceId::at).zip(&waiting) {
                lanes
                    .of(who)
                    .tickets
                    .extend(since.map(|since| (since, who)));
            }
            let (ration, before) = (
                Ration::new(70, tick, &mut lanes, &mut Vec::new()),
                served.len(),
            );
            for (lane, waiting) in waiting.chunks_mut(WIDTH).enumerate() {
                let mut allowance = ration.allowance(lane, &mut workload);
                for (who, waiting) in (lane * WIDTH..).zip(waiting) {
                    // The first half asks later than the second.
                    let asks_at = if who < 500 { 2 } else { 0 };
                    if (tick == asks_at || waiting.is_some())
                        && allowance.grants(PieceId::at(who), waiting)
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
        assert_eq!((workload.routes(), served.last()), (1000, Some(&(499, 14))));
    }
}
