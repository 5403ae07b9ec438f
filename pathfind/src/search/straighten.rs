//! Of equally cheap routes, taking the one that keeps nearest the straight line.
//!
//! Over ground of one price, steps cost the same in any order. So where a route takes only two kinds of step, they are mixed evenly.

use crate::{Cell, Grid};

type Step = (i32, i32);

pub(super) fn straighten(grid: &Grid, cells: &mut [Cell], mut price: impl FnMut(Cell) -> f32) {
    let mut from = 0;
    while from + 2 < cells.len() {
        let (rate, first) = (price(cells[from]), step(grid, &cells[from..]));
        let (mut to, mut second) = (from, None);
        while to + 1 < cells.len() && price(cells[to + 1]) == rate {
            let next = step(grid, &cells[to..]);
            if next != first && next != *second.get_or_insert(next) {
                break;
            }
            to += 1;
        }
        if let Some(second) = second {
            mix(grid, &mut cells[from..=to], [first, second], &mut |cell| {
                price(cell) == rate
            });
        }
        from = to.max(from + 1);
    }
}

#[inline]
fn step(grid: &Grid, cells: &[Cell]) -> Step {
    let [from, to] = [cells[0], cells[1]].map(|cell| grid.topology().axial(cell));
    (to.0 - from.0, to.1 - from.1)
}

/// Redraws a stretch that has only these `steps`. If something is in the way, it tries each half.
fn mix(grid: &Grid, cells: &mut [Cell], steps: [Step; 2], is_alike: &mut impl FnMut(Cell) -> bool) {
    let (topology, count) = (grid.topology(), cells.len() as i32 - 1);
    let [start, end] = [cells[0], cells[count as usize]].map(|cell| topology.axial(cell));
    let cross = |a: Step, b: Step| a.0 * b.1 - a.1 * b.0;
    let whole = (end.0 - start.0, end.1 - start.1);
    let seconds = cross(steps[0], whole)
        .checked_div(cross(steps[0], steps[1]))
        .unwrap_or(0);
    if seconds == 0 || seconds == count {
        return;
    }
    let line = (0..count).scan((start, count), |(at, error), _| {
        *error += 2 * seconds;
        let is_second = *error >= 2 * count;
        *error -= 2 * count * i32::from(is_second);
        let step = steps[usize::from(is_second)];
        *at = (at.0 + step.0, at.1 + step.1);
        Some(topology.cell(*at))
    });
    let mut last = cells[0];
    if line
        .clone()
        .all(|cell| grid.moves.allows(std::mem::replace(&mut last, cell), cell) && is_alike(cell))
    {
        cells[1..]
            .iter_mut()
            .zip(line)
            .for_each(|(cell, new)| *cell = new);
    } else if count > 3 {
        let middle = count as usize / 2;
        mix(grid, &mut cells[..=middle], steps, is_alike);
        mix(grid, &mut cells[middle..], steps, is_alike);
    }
}
