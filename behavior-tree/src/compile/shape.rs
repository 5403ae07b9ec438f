//! Which keys go together in a node, and where each kind of node may stand.

use super::Role;
use super::faults::Faults;
use crate::outline::NodeKind::{self, *};
use crate::spec::Keys;
use crate::trail::Trail;

/// The node's kind, after noting every key that is missing or out of place.
pub(super) fn check(
    keys: &Keys,
    trail: &Trail,
    parent: Option<NodeKind>,
    role: Role,
    faults: &mut Faults,
) -> Option<NodeKind> {
    let kinds = if keys.is_bare && keys.expression().is_some() {
        vec![Test]
    } else {
        keys.kinds()
    };
    let Some(&kind) = kinds
        .iter()
        .find(|&&kind| !needs(kind).is_empty())
        .or(kinds.first())
    else {
        return faults.add(trail, "this node does not say what it is; give it a key such as `action`, `sequence` or `when`");
    };
    for other in kinds.iter().filter(|&&other| other != kind) {
        let advice = match needs(kind) {
            [key] => format!("write `{key} = {{ {other} = … }}`"),
            _ => "make one a child of the other".into(),
        };
        faults.add::<()>(
            &trail.key(other.keyword()),
            format_args!("a node cannot be both `{kind}` and `{other}`; {advice}"),
        );
    }

    let others = keys.others();
    for key in needs(kind)
        .iter()
        .filter(|key| kinds.len() == 1 && !others.contains(key))
    {
        faults.add::<()>(
            trail,
            format_args!("`{kind}` needs `{key}`, the node that it runs"),
        );
    }
    for key in others {
        let home = match (key, parent) {
            ("name" | "risk" | "time" | "plan", _)
            | ("params", Some(Subtree))
            | ("weight", Some(WeightedSelector))
            | ("weight" | "score" | "commit", Some(UtilitySelector)) => continue,
            _ if keys.hooks().iter().any(|&(hook, _)| hook == key) => continue,
            _ if kinds
                .iter()
                .any(|&kind| needs(kind).contains(&key) || allows(kind).contains(&key)) =>
            {
                continue;
            }
            ("params", _) => "belongs on the top node of a subtree".into(),
            ("weight", _) => {
                "belongs on a child of a `weighted_selector` or a `utility_selector`".into()
            }
            ("score" | "commit", _) => "belongs on a child of a `utility_selector`".into(),
            _ => match [needs(kind), allows(kind)].concat().join("`, `") {
                takes if takes.is_empty() => format!("does not go with `{kind}`"),
                takes => format!("does not go with `{kind}`, which takes `{takes}`"),
            },
        };
        faults.add::<()>(&trail.key(key), format_args!("`{key}` {home}"));
    }

    match &keys.condition {
        Some(text) if kind == Test && role == Role::Behavior => {
            faults.add(trail, format_args!(r#"a bare expression can only follow `when`, `if` or `while`; write {{ test = "{text}" }} or {{ script = "{text}" }}"#))
        }
        Some(name) if keys.is_bare && role == Role::Behavior => faults.add(
            trail,
            format_args!(r#"a bare name can only follow `when`, `if` or `while`; write {{ action = "{name}" }} or {{ condition = "{name}" }}"#),
        ),
        _ if role == Role::Condition && !answers_at_once(kind) => {
            faults.add(trail, format_args!("`when` takes only conditions, and `{kind}` is not one; `while` takes any node"))
        }
        _ => Some(kind),
    }
}

fn needs(kind: NodeKind) -> &'static [&'static str] {
    match kind {
        Guard | While | Repeat | Retry | Timeout | Delay | Cooldown | ForEach | OnUpdate => &["do"],
        Try => &["catch"],
        If => &["then"],
        _ => &[],
    }
}

fn allows(kind: NodeKind) -> &'static [&'static str] {
    match kind {
        Action | Condition | Leaf => &["args"],
        Feel => &["above", "below", "until_below", "until_above"],
        Value => &["above", "below", "until_below", "until_above", "is"],
        Wait | Timeout | Delay | Cooldown => &["unit"],
        Parallel => &["successes", "failures", "waits_for_all"],
        Once => &["keeps_result"],
        Try => &["catch_on_halt"],
        ForEach => &["item", "otherwise"],
        OnUpdate => &["otherwise"],
        EmotionalSelector => &["emotional"],
        UtilitySelector => &["margin"],
        If | While => &["else"],
        Subtree => &["args", "private"],
        Custom => &["args", "children", "do"],
        _ => &[],
    }
}

/// Whether such a node finishes in the tick that it starts, given that its children do.
fn answers_at_once(kind: NodeKind) -> bool {
    matches!(
        kind,
        Condition
            | Leaf
            | Feel
            | Value
            | Test
            | Updated
            | Chance
            | Always
            | Sequence
            | ReactiveSequence
            | Selector
            | ReactiveSelector
            | If
            | Invert
            | ForceSuccess
            | ForceFailure
            | Subtree
    )
}
