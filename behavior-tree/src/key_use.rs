//! Which nodes touch which keys of the blackboard.

use affect_core::Name;

use crate::leaf::Argument;
use crate::outline::NodeId;
use crate::program::{Items, Op, Program, Span};
use crate::script::Script;
use crate::threshold::Gauge;
use crate::utility::Reading;

/// One mention of a blackboard key by a node.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct KeyUse<'a> {
    /// The key, with the parameters of subtrees filled in.
    pub key: &'a Name,
    /// The node that mentions it.
    pub node: NodeId,
    /// What the node does with it.
    pub access: Access,
}

/// What a node does with a blackboard key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Access {
    /// It needs a value there.
    Reads,
    /// It puts a value there.
    Writes,
    /// It hands the key to the game, which may do either.
    Passes,
}

pub(crate) fn key_uses(program: &Program) -> Vec<KeyUse<'_>> {
    let mut uses = Vec::new();
    for (at, node) in program.nodes.iter().enumerate() {
        let passed = match &node.op {
            Op::Action { leaf } | Op::Condition { leaf, .. } => {
                Some(&program.leaves[usize::from(*leaf)].args)
            }
            Op::Custom(custom) => Some(&custom.args),
            _ => None,
        };
        let passed = passed
            .into_iter()
            .flat_map(|args| args.iter())
            .filter_map(|(_, argument)| key(argument));
        let mut written: Vec<_> = scripts(&node.op)
            .into_iter()
            .flat_map(Script::outputs)
            .collect();
        match &node.op {
            Op::Set(entries) => written.extend(entries.iter().map(|(key, _)| key)),
            Op::ForEach(each) => written.extend(&each.key),
            _ => {}
        }
        let all = (read_by(&node.op)
            .into_iter()
            .map(|key| (key, Access::Reads)))
        .chain(written.into_iter().map(|key| (key, Access::Writes)))
        .chain(passed.map(|key| (key, Access::Passes)));
        uses.extend(all.map(|(key, access)| KeyUse {
            key,
            node: NodeId::at(at),
            access,
        }));
    }
    uses
}

fn read_by(op: &Op) -> Vec<&Name> {
    let arguments: Vec<&Argument> = match op {
        Op::Wait(span) | Op::Timeout(span) | Op::Delay(span) | Op::Cooldown(span) => {
            return match &**span {
                Span::Key { key, .. } | Span::Limit(key) => vec![key],
                Span::Fixed(_) => Vec::new(),
            };
        }
        Op::Updated(key) | Op::OnUpdate(_, key) => return vec![key],
        Op::ForEach(each) => {
            return match &each.items {
                Items::Key(key) => vec![key],
                Items::Fixed(_) => Vec::new(),
            };
        }
        Op::Parallel(parallel) => vec![&parallel.successes, &parallel.failures],
        Op::Threshold(threshold) => {
            let bounds = threshold.above.iter().chain(&threshold.below);
            let limits = bounds.flat_map(|bound| [&bound.enter].into_iter().chain(&bound.leave));
            gauged(&threshold.gauge).into_iter().chain(limits).collect()
        }
        Op::Is(pair) => [&pair.0].into_iter().chain(&pair.1).collect(),
        Op::Chance(number)
        | Op::Loop {
            count: Some(number),
            ..
        } => vec![number],
        Op::Set(entries) => entries.iter().map(|(_, source)| source).collect(),
        _ => readings(op)
            .filter_map(|reading| match reading {
                Reading::Gauge(gauge) => gauged(gauge),
                Reading::Expression(_) => None,
            })
            .chain(scripts(op).into_iter().flat_map(Script::arguments))
            .collect(),
    };
    arguments.into_iter().filter_map(key).collect()
}

fn readings(op: &Op) -> impl Iterator<Item = &Reading> {
    let options = match op {
        Op::Utility(utility) => &utility.options[..],
        _ => &[],
    };
    options
        .iter()
        .flat_map(|option| &option.considerations)
        .map(|each| &each.reading)
}

fn scripts(op: &Op) -> Vec<&Script> {
    match op {
        Op::Test(script) | Op::Script(script) => vec![script],
        Op::Hooks(hooks) => hooks.iter().flatten().collect(),
        _ => readings(op)
            .filter_map(|reading| match reading {
                Reading::Expression(script) => Some(script),
                Reading::Gauge(_) => None,
            })
            .collect(),
    }
}

fn gauged(gauge: &Gauge) -> Option<&Argument> {
    match gauge {
        Gauge::Value(argument) => Some(argument),
        Gauge::Feeling(_) => None,
    }
}

fn key(argument: &Argument) -> Option<&Name> {
    match argument {
        Argument::Key(key) => Some(key),
        Argument::Fixed(_) => None,
    }
}
