//! Backward induction over the chain, which ends in the payoff table of the present stage.

use std::ops::Range;

use affect_core::{Mood, Name};

use super::{Choice, Criterion, Dilemma, Payoff, PayoffCell, PayoffRow, PayoffTable, Requirement};
use crate::{CopingMode, Situation};

/// One decision and its reasons. It is also the working memory for making it: keep one, and use
/// it for any characters.
#[derive(Clone, Debug, Default)]
pub struct Deliberation {
    pub(crate) table: PayoffTable,
    pub(crate) stage: Option<Name>,
    pub(crate) style: Style,
    /// The chosen row, and its action.
    pub(crate) chosen: Option<(usize, usize)>,
    pub(crate) prospects: Prospects,
    /// For each state, its worth with one choice fewer to go, and with the present number.
    values: [Vec<Payoff>; 2],
}

/// For each outcome of a dilemma, its perceived odds and immediate utility.
pub(crate) type Prospects = Vec<(f32, Payoff)>;

/// What coping and mood make of a decision.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub(crate) mode: CopingMode,
    pub(crate) criterion: Criterion,
    pub(crate) horizon: u16,
    pub(crate) denies: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            mode: CopingMode::Vigilance,
            criterion: Criterion::Greedy,
            horizon: 1,
            denies: false,
        }
    }
}

impl Deliberation {
    /// The option that won, unless no stage held or no option was open.
    pub fn chosen(&self) -> Option<&PayoffRow> {
        self.table.rows.get(self.chosen?.0)
    }

    /// The position of its action among the [dilemma's](Dilemma::actions).
    pub fn action(&self) -> Option<usize> {
        self.chosen.map(|(_, action)| action)
    }

    /// Every open option, with its outcomes and its score.
    pub fn table(&self) -> &PayoffTable {
        &self.table
    }

    /// The stage that the character was in.
    pub fn stage(&self) -> Option<&Name> {
        self.stage.as_ref()
    }

    /// How it was coping.
    pub fn mode(&self) -> CopingMode {
        self.style.mode
    }

    /// What it chose by.
    pub fn criterion(&self) -> Criterion {
        self.style.criterion
    }

    /// Whether it disbelieved bad outcomes.
    pub fn is_in_denial(&self) -> bool {
        self.style.denies
    }

    /// Fills the table for `stage`, and chooses.
    pub(crate) fn solve(
        &mut self,
        dilemma: &Dilemma,
        stage: usize,
        situation: &Situation<'_>,
        mood: &Mood,
    ) {
        let Style {
            mode,
            criterion,
            horizon,
            ..
        } = self.style;
        let comes_to_mind = |choice: &Choice| {
            choice.moods.is_empty() || choice.moods.iter().any(|wanted| mood.is_a(&wanted.name))
        };
        for values in &mut self.values {
            values.clear();
            values.resize(dilemma.chain.states.len(), Payoff::default());
        }
        // What will be open later is not known, so it counts on all that its mood allows.
        for _ in 1..horizon {
            for state in 0..dilemma.chain.states.len() {
                self.fill(dilemma, state, comes_to_mind, |_| true);
                let best = self.table.choose(criterion);
                self.values[1][state] = best.map_or_else(Payoff::default, |best| {
                    self.table.worth(&self.table.rows[best], criterion)
                });
            }
            self.values.swap(0, 1);
        }

        let is_open = |choice: &Choice| situation.is_open(choice);
        let open = || {
            dilemma.choices[dilemma.stages[stage].choices.clone()]
                .iter()
                .filter(|choice| is_open(choice))
        };
        self.fill(
            dilemma,
            dilemma.chain.entries[stage],
            is_open,
            comes_to_mind,
        );
        let routine = open()
            .filter(|choice| comes_to_mind(choice))
            .position(|choice| Some(choice.action) == situation.habit)
            .unwrap_or(0);
        match (mode, dilemma.panic) {
            (CopingMode::Adherence, _) => self.narrow(routine..routine + 1),
            (CopingMode::Change, _) => self.narrow(routine..routine + 2),
            (CopingMode::Panic, Some((safe, [cower, run]))) => {
                let is_safe = Requirement::is_met(Some(safe), situation.truths);
                let urges = if is_safe { [cower, run] } else { [run, cower] };
                let Some(action) = urges
                    .into_iter()
                    .find(|urge| !situation.barred.contains(urge))
                else {
                    return;
                };
                self.narrow(0..0);
                self.table.add(dilemma.actions()[action].name.clone(), []);
                self.chosen = self.table.choose(criterion).map(|row| (row, action));
                return;
            }
            _ => {}
        }
        self.chosen = self
            .table
            .choose(criterion)
            .and_then(|row| Some((row, open().nth(row)?.action)));
    }

    /// Keeps in the running only these, counting among those that are.
    fn narrow(&mut self, kept: Range<usize>) {
        let considered = self.table.rows.iter_mut().filter(|row| row.is_considered);
        considered
            .enumerate()
            .for_each(|(position, row)| row.is_considered = kept.contains(&position));
    }

    fn fill(
        &mut self,
        dilemma: &Dilemma,
        state: usize,
        is_listed: impl Fn(&Choice) -> bool,
        is_considered: impl Fn(&Choice) -> bool,
    ) {
        let state = dilemma.chain.states[state];
        let choices = &dilemma.choices[dilemma.stages[state.stage].choices.clone()];
        self.table.clear();
        for choice in choices.iter().filter(|choice| is_listed(choice)) {
            let first = self.table.cells.len();
            for outcome in choice.outcomes.clone() {
                let (probability, utility) = self.prospects[outcome];
                let next =
                    dilemma.chain.links[state.first_link + outcome - choices[0].outcomes.start];
                let later = next.map_or_else(Payoff::default, |next| self.values[0][next]);
                let name = dilemma.outcomes[outcome].name.clone();
                self.table.cells.push(PayoffCell::new(
                    name,
                    probability,
                    utility.plus(dilemma.discount, later),
                ));
            }
            let cells = &mut self.table.cells[first..];
            if self.style.denies {
                disbelieve(cells);
            }
            cells
                .iter_mut()
                .for_each(|cell| cell.payoff.own -= choice.cost);
            self.table
                .close_row(choice.name.clone(), first, is_considered(choice));
        }
    }
}

/// Gives the odds of bad outcomes to the others. If all are bad, it believes that nothing will come of them.
fn disbelieve(cells: &mut [PayoffCell]) {
    let believed: f32 = cells
        .iter()
        .filter(|cell| cell.payoff.own >= 0.0)
        .map(|cell| cell.probability)
        .sum();
    for cell in cells {
        match (believed > 0.0, cell.payoff.own >= 0.0) {
            (true, true) => cell.probability /= believed,
            (true, false) => cell.probability = 0.0,
            (false, _) => cell.payoff.own = cell.payoff.own.max(0.0),
        }
    }
}
