//! Branches that can never run.
//!
//! Going up from the leaves, each node is given the results that it could ever have. Going down
//! again, a child is dead if the result that would lead to it is not among them.

use affect_core::Problems;

use crate::compile::fixed;
use crate::leaf::{Argument, Leaf};
use crate::outline::{NodeInfo, NodeKind};
use crate::program::{Lottery, Op, Program, Span};
use crate::status::Status::{self, Failure, Success};
use crate::threshold::{Bound, Gauge, Threshold};

/// Whether a node can fail, and whether it can succeed. In doubt, it can.
type Results = [bool; 2];

const EITHER: Results = [true; 2];
/// Beyond this many, further warnings are more noise than help.
const ENOUGH: usize = 100;

pub(crate) fn dead_branches(
    program: &Program,
    can_give: &dyn Fn(&Leaf, Status) -> bool,
) -> Problems {
    let mut survey = Survey {
        program,
        results: vec![EITHER; program.nodes.len()],
    };
    for at in (0..program.nodes.len()).rev() {
        survey.results[at] = survey.results_of(at, can_give);
    }
    let (mut live, mut dead, mut next) = (vec![0], Vec::new(), 0);
    while let Some(&parent) = live.get(next) {
        for (child, obstacle) in survey.fates(parent) {
            match obstacle {
                None => live.push(child),
                Some(why) => dead.push((&program.outline[child], why)),
            }
        }
        next += 1;
    }
    dead.sort_by_key(|(node, _)| node.id);
    dead.truncate(ENOUGH);
    let mut warnings = Problems::new();
    for (position, (node, why)) in dead.iter().enumerate() {
        // A subtree has a copy for each use, and one live copy is enough.
        let mut others = (live.iter().map(|&other| &program.outline[other]))
            .chain(dead[..position].iter().map(|&(other, _)| other));
        if !others.any(|other| other.kind == node.kind && other.trail == node.trail) {
            warnings.add(
                &node.path(),
                format_args!("`{}` never runs, because {why}", survey.label(node)),
            );
        }
    }
    survey.weak_fallbacks(&live, &mut warnings);
    warnings
}

struct Survey<'a> {
    program: &'a Program,
    results: Vec<Results>,
}

impl Survey<'_> {
    fn can(&self, node: usize, status: Status) -> bool {
        self.results[node][status as usize]
    }

    /// Its children's are known.
    fn results_of(&self, at: usize, can_give: &dyn Fn(&Leaf, Status) -> bool) -> Results {
        let program = self.program;
        let ask = |leaf: u16, status| can_give(&program.leaves[usize::from(leaf)], status);
        let child = || self.results[at + 1];
        match &program.nodes[at].op {
            // Being skipped lets both a sequence and a selector go on.
            Op::Map { can_skip: true, .. } => EITHER,
            &Op::Action { leaf } => [ask(leaf, Failure), ask(leaf, Success)],
            &Op::Condition { leaf, wanted } => [ask(leaf, opposite(wanted)), ask(leaf, wanted)],
            Op::Always(status) => [*status == Failure, *status == Success],
            Op::Chance(odds) => fixed(odds).map_or(EITHER, |odds| [odds < 1.0, odds > 0.0]),
            Op::Threshold(threshold) => [true, can_hold(threshold)],
            Op::Set(entries) => [
                entries
                    .iter()
                    .any(|(_, source)| matches!(source, Argument::Key(_))),
                true,
            ],
            Op::Unset(_) => [false, true],
            Op::Wait(span) => [!span.is_fixed(), true],
            Op::Delay(span) => [child()[0] || !span.is_fixed(), child()[1]],
            Op::Timeout(_) | Op::Cooldown(_) => [true, child()[1]],
            Op::KeepRunning => [child()[0], false],
            Op::Loop {
                goes_on,
                count: None,
                ..
            } => [Failure, Success].map(|status| status != *goes_on && self.can(at + 1, status)),
            Op::Loop {
                count: Some(count), ..
            } if fixed(count).is_some_and(|count| count > 0.0) => child(),
            Op::Drawn(_) | Op::Utility(_) => [
                true,
                program.children(at).any(|option| self.can(option, Success)),
            ],
            _ => self.results_by_kind(at),
        }
    }

    /// For the nodes whose operation is lost in fusing, or that behave like those.
    fn results_by_kind(&self, at: usize) -> Results {
        use NodeKind::*;
        let mut children = self.program.children(at).map(|child| self.results[child]);
        let kind = self.program.outline[at].kind;
        if let Some(goes_on) = goes_on(kind) {
            let mut results = [Failure, Success].map(|status| status == goes_on);
            let (on, off) = (goes_on as usize, opposite(goes_on) as usize);
            for child in children {
                results[off] |= results[on] && child[off];
                results[on] &= child[on];
            }
            return results;
        }
        let [fails, succeeds] = children.next().unwrap_or(EITHER);
        match kind {
            Subtree => [fails, succeeds],
            Invert => [succeeds, fails],
            ForceSuccess => [false, fails || succeeds],
            ForceFailure => [fails || succeeds, false],
            Guard | If | While => {
                let [then, otherwise] = [(); 2].map(|()| children.next().unwrap_or([true, false]));
                [0, 1].map(|result| succeeds && then[result] || fails && otherwise[result])
            }
            _ => EITHER,
        }
    }

    /// Each child that runs, and each that does not with the reason. Of a row of dead children, only the first.
    fn fates(&self, parent: usize) -> Vec<(usize, Option<String>)> {
        use NodeKind::*;
        let (program, kind) = (self.program, self.program.outline[parent].kind);
        let mut fates: Vec<_> = program
            .children(parent)
            .map(|child| (child, None))
            .collect();
        let name = |node: usize| self.label(&program.outline[node]);
        let mut bar =
            |position: usize, why: String| fates.get_mut(position).map(|fate| fate.1 = Some(why));
        if let Some(goes_on) = goes_on(kind) {
            let stop = program
                .children(parent)
                .enumerate()
                .find(|&(_, child)| !self.can(child, goes_on));
            if let Some((position, child)) = stop {
                let verb = if goes_on == Success {
                    "succeeds"
                } else {
                    "fails"
                };
                bar(
                    position + 1,
                    format!(
                        "`{}` comes before it and never {verb}; change their order, or remove one",
                        name(child)
                    ),
                );
                fates.truncate(position + 2);
            }
            return fates;
        }
        let weights: Vec<f32> = match &program.nodes[parent].op {
            Op::Utility(utility) => utility.options.iter().map(|option| option.weight).collect(),
            Op::Drawn(draw) => match &draw.by {
                Lottery::Weights(weights) => weights.to_vec(),
                Lottery::Feelings(_) => Vec::new(),
            },
            _ => Vec::new(),
        };
        for position in (0..weights.len()).filter(|&position| weights[position] == 0.0) {
            bar(
                position,
                "its `weight` is 0; raise it, or remove the option".to_owned(),
            );
        }
        if matches!(kind, Guard | If | While) {
            for (position, needed, how_often) in [(1, Success, "never"), (2, Failure, "always")] {
                if !self.can(parent + 1, needed) {
                    bar(
                        position,
                        format!(
                            "`{}` {how_often} holds; change that condition, or remove the branch",
                            name(parent + 1)
                        ),
                    );
                }
            }
        }
        let is_cut_off = match &program.nodes[parent].op {
            Op::Loop {
                count: Some(count), ..
            } => fixed(count) == Some(0.0),
            Op::Timeout(span) => matches!(**span, Span::Fixed(length) if length.is_zero()),
            _ => false,
        };
        if is_cut_off {
            bar(0, format!("its `{kind}` is 0; raise it"));
        }
        fates
    }

    /// Options of a fixed score that the margin keeps from ever taking over, even from one that has fallen to 0.
    fn weak_fallbacks(&self, live: &[usize], warnings: &mut Problems) {
        for &parent in live {
            let Op::Utility(utility) = &self.program.nodes[parent].op else {
                continue;
            };
            let can_fall = utility
                .options
                .iter()
                .any(|option| !option.considerations.is_empty() && !option.commits);
            let fixed = utility
                .options
                .iter()
                .filter(|option| option.considerations.is_empty() && option.weight > 0.0);
            let best = fixed.max_by(|a, b| a.weight.total_cmp(&b.weight));
            if let Some(fallback) = best.filter(|best| can_fall && best.weight <= utility.margin) {
                let node = &self.program.outline[usize::from(fallback.node)];
                let path = node.path();
                if warnings.iter().len() < ENOUGH
                    && warnings.iter().all(|earlier| *earlier.path() != path)
                {
                    warnings.add(&path, format_args!("`{}` never takes over from an option whose score has fallen to 0, because its weight of {} does not beat the `margin` of {}; raise the weight", self.label(node), fallback.weight, utility.margin));
                }
            }
        }
    }

    /// A bare `when` would not tell the guards of a selector apart.
    fn label(&self, node: &NodeInfo) -> String {
        match node.kind {
            NodeKind::Guard | NodeKind::If | NodeKind::While if node.name.is_none() => {
                format!(
                    "{} {}",
                    node.kind,
                    self.program.outline[node.id.index() + 1].label()
                )
            }
            _ => node.label().to_owned(),
        }
    }
}

/// The result on which a sequence or a selector moves to its next child.
fn goes_on(kind: NodeKind) -> Option<Status> {
    use NodeKind::*;
    match kind {
        Sequence | ReactiveSequence | MemorySequence | AsyncSequence => Some(Success),
        Selector | ReactiveSelector | MemorySelector | AsyncSelector => Some(Failure),
        _ => None,
    }
}

fn opposite(status: Status) -> Status {
    (status == Failure).into()
}

/// No feeling is above 1 or below 0.
fn can_hold(threshold: &Threshold) -> bool {
    let limit = |bound: &Option<Bound>| fixed(&bound.as_ref()?.enter);
    matches!(threshold.gauge, Gauge::Value(_))
        || limit(&threshold.above) != Some(1.0) && limit(&threshold.below) != Some(0.0)
}
