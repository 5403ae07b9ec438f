//! From what each world notes to the lines of a trace.

mod battle;
mod duel;
mod grid;

use affect_core::Name;

pub(crate) use battle::BattleTracer;
pub(crate) use duel::trace_duel;
pub(crate) use grid::GridTracer;

const MOST_THINGS: usize = 200;

/// Which characters to trace.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Audience<'a> {
    Everyone,
    /// No more than so many, spread evenly over all.
    Sample(usize),
    /// Each is one character, or all of a kind.
    Named(&'a [Name]),
}

/// `written` is nobody's name. `known` are the first that are.
#[derive(Clone, Debug)]
pub(crate) struct Stranger {
    pub(crate) written: Name,
    pub(crate) known: Vec<Name>,
}

impl Stranger {
    pub(crate) const ENOUGH: usize = 100;
}

impl Audience<'_> {
    /// Those of `all` that are meant. Each comes with its own name and that of its kind.
    pub(crate) fn among<T: Copy>(self, all: &[(T, [Name; 2])]) -> Result<Vec<T>, Stranger> {
        let (step, wanted) = match self {
            Self::Everyone => (1, &[][..]),
            Self::Sample(most) => (all.len().div_ceil(most).max(1), &[][..]),
            Self::Named(wanted) => (1, wanted),
        };
        if let Some(written) = wanted
            .iter()
            .find(|name| all.iter().all(|(_, names)| !names.contains(name)))
        {
            let known = all
                .iter()
                .take(Stranger::ENOUGH)
                .map(|(_, [name, _])| name.clone());
            return Err(Stranger {
                written: written.clone(),
                known: known.collect(),
            });
        }
        // One who is alone of its kind is likely to be the hero.
        let is_sampled =
            |position: usize, [own, kind]: &[Name; 2]| position.is_multiple_of(step) || own == kind;
        let meant = all
            .iter()
            .enumerate()
            .filter(|(position, (_, names))| match wanted {
                [] => is_sampled(*position, names),
                _ => names.iter().any(|name| wanted.contains(name)),
            });
        Ok(meant.map(|(_, (id, _))| *id).collect())
    }
}
