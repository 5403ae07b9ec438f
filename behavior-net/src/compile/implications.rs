//! Orders the implications, and follows them to their ends.

use std::collections::BTreeSet;

use affect_core::{KeyPath, Name, OneOrMany, Problems, Table};

use super::states::{Role, States};
use crate::model::{Implication, Literal, State};

/// Steps from a state to one that it implies, however indirectly, summed over all states.
const MOST_STEPS: usize = 1 << 20;

pub(super) fn read(
    table: &Table<OneOrMany<Name>>,
    states: &mut States<'_>,
    problems: &mut Problems,
) -> Vec<Implication> {
    let mut implications = Vec::new();
    for (name, implied, path) in table.checked(&KeyPath::root().key("implications"), problems) {
        let premise = states.literal(name, &path, Role::Read, problems);
        for conclusion in states.list(implied, &path, Role::Conclude, problems) {
            implications.extend(premise.map(|premise| Implication {
                premise,
                conclusion,
            }));
        }
    }
    implications
}

/// The implications in the order to apply them, and each literal's consequences.
pub(super) fn settle(
    mut implications: Vec<Implication>,
    states: &[State],
    problems: &mut Problems,
) -> (Vec<Implication>, Vec<Vec<Literal>>) {
    let ranks = ranks(&implications, states, problems);
    // Denials come last, so they win.
    implications.sort_by_key(|implication| {
        let conclusion = implication.conclusion.literal;
        (ranks[conclusion.state()], conclusion.is_negated())
    });
    let consequences = consequences(&implications, states.len()).unwrap_or_else(|| {
        problems.add(
            &KeyPath::root().key("implications"),
            format_args!("following these from every state takes more than {MOST_STEPS} steps; shorten the chains"),
        );
        Vec::new()
    });
    (implications, consequences)
}

/// For each state, a number above those of its premises. Circles are noted.
fn ranks(implications: &[Implication], states: &[State], problems: &mut Problems) -> Vec<usize> {
    const UNSEEN: usize = 0;
    const OPEN: usize = usize::MAX;
    let mut reasons = vec![Vec::new(); states.len()];
    for implication in implications {
        reasons[implication.conclusion.literal.state()].push(implication);
    }
    let (mut ranks, mut settled) = (vec![UNSEEN; states.len()], 0);
    for start in 0..states.len() {
        if ranks[start] != UNSEEN {
            continue;
        }
        let mut trail = vec![start];
        while let Some(&state) = trail.last() {
            ranks[state] = OPEN;
            let Some(reason) = reasons[state].pop() else {
                settled += 1;
                ranks[state] = settled;
                trail.pop();
                continue;
            };
            let premise = reason.premise.state();
            match ranks[premise] {
                UNSEEN => trail.push(premise),
                OPEN => problems.add(
                    &reason.conclusion.path,
                    format_args!(
                        "implications lead from `{}` back to itself; they must run one way",
                        states[premise].name
                    ),
                ),
                _ => {}
            }
        }
    }
    ranks
}

fn consequences(implications: &[Implication], states: usize) -> Option<Vec<Vec<Literal>>> {
    let mut direct = vec![Vec::new(); 2 * states];
    for implication in implications {
        direct[implication.premise.index()].push(implication.conclusion.literal);
    }
    let mut steps_left = MOST_STEPS;
    let follow = |start: Literal| {
        let (mut found, mut seen) = (vec![start], BTreeSet::from([start]));
        let mut done = 0;
        while let Some(literal) = found.get(done) {
            let next = &direct[literal.index()];
            steps_left = steps_left.checked_sub(next.len())?;
            found.extend(next.iter().filter(|&&literal| seen.insert(literal)));
            done += 1;
        }
        Some(found)
    };
    Literal::all(states).map(follow).collect()
}
