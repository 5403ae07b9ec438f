//! Bad specs are refused, with every problem and its place.

use behavior_tree::affect_core::Vocabulary;
use behavior_tree::{NodeSpec as Node, Record, Tree, TreeSpec};

use crate::stage::{Stage, compile, spec};

fn problems(spec: &TreeSpec) -> Vec<String> {
    Tree::compile(spec, &Vocabulary::default())
        .unwrap_err()
        .iter()
        .map(ToString::to_string)
        .collect()
}

#[test]
fn each_fault_says_where_and_how_to_mend_it() {
    for (text, expected) in [
        ("{ name = 'x' }", "root: this node does not say what it is"),
        (
            "{ when = 'q', action = 'a' }",
            "root.action: a node cannot be both `when` and `action`; write `do = { action = … }`",
        ),
        ("{ cooldown = 5 }", "root: `cooldown` needs `do`"),
        (
            "{ if = 'q', then = { wait = 1 }, do = { wait = 1 } }",
            "root.do: `do` does not go with `if`, which takes `then`, `else`",
        ),
        (
            "{ when = 'q', do = 'flee' }",
            "root.do: a bare name can only follow `when`, `if` or `while`",
        ),
        (
            "{ when = { invert = { action = 'a' } }, do = { wait = 1 } }",
            "root.when.invert: `when` takes only conditions",
        ),
        (
            "{ when = { always = 'running' }, do = { wait = 1 } }",
            "root.when.always: a condition under `when` cannot be running",
        ),
        (
            "{ when = '!', do = { wait = 1 } }",
            "root.when: a name cannot be blank",
        ),
        (
            "{ action = '!a' }",
            "root.action: only a `condition` takes `!`",
        ),
        (
            "{ sequence = [] }",
            "root.sequence: `sequence` needs at least one child",
        ),
        (
            "{ selector = [{ wait = 1, weight = 2 }] }",
            "root.selector[0].weight: `weight` belongs on a child of",
        ),
        (
            "{ feel = 'angre', above = 0.5 }",
            "root.feel: unknown emotion `angre`; did you mean `anger`?",
        ),
        ("{ feel = 'fear' }", "root: `feel` needs `above` or `below`"),
        (
            "{ feel = 'fear', above = 60 }",
            "root.above: 60 is out of range",
        ),
        (
            "{ feel = 'fear', above = 0.3, until_below = 0.6 }",
            "root.until_below: `until_below` cannot be above 0.3",
        ),
        (
            "{ feel = 'fear', above = 0.3, until_above = 0.6 }",
            "root.until_above: `until_above` needs `below`",
        ),
        (
            "{ value = 'x', above = 2, below = 1 }",
            "root.below: nothing is both",
        ),
        ("{ wait = nan }", "root.wait: NaN is not a finite number"),
        ("{ wait = -1 }", "root.wait: -1 is out of range"),
        ("{ wait = '5s' }", "root.wait: `5s` is not a number"),
        (
            "{ repeat = 1.5, do = { wait = 1 } }",
            "root.repeat: 1.5 is not a whole number",
        ),
        (
            "{ parallel = [{ wait = 1 }], successes = 2 }",
            "root.successes: 2 is out of range; use a number from 1 to 1",
        ),
        (
            "{ action = 'a', risk = nan }",
            "root.risk: NaN is out of range",
        ),
        (
            "{ action = 'a', time = [3, 2] }",
            "root.time: the shorter time comes first",
        ),
        (
            "{ action = 'a', args = { x = '{}' } }",
            "root.args.x: a key cannot be blank",
        ),
        (
            "{ action = 'a', args = { at = [1] } }",
            "root.args.at: a place is [x, y]",
        ),
        (
            "{ action = 'a', args = { a_b = 1, AB = 2 } }",
            "root.args.AB: `AB` and `a_b` are one name",
        ),
        (
            "{ emotional_selector = [{ wait = 1 }], emotional.risk.up = ['jyo'] }",
            "root.emotional.risk.up[0]: unknown emotion `jyo`",
        ),
        (
            "{ utility_selector = [{ wait = 1, score = [{}] }] }",
            "root.utility_selector[0].score[0]: a score reads one of",
        ),
        (
            "{ utility_selector = [{ wait = 1, score = [{ value = 'x', range = [1, 1] }] }] }",
            "root.utility_selector[0].score[0].range: a range needs",
        ),
        (
            "emotional.decisiveness = 0.2\nroot.wait = 1",
            "emotional.decisiveness: 0.2 is out of range",
        ),
        (
            "emotions = ['fear']\nroot.wait = 1",
            "emotions[0]: `fear` is built in",
        ),
        (
            "blackboard.a = '{b}'\nroot.wait = 1",
            "blackboard.a: an initial value cannot refer to another key",
        ),
        (
            "root.subtree = 'flea'\nsubtrees.flee.wait = 1",
            "root.subtree: unknown subtree `flea`; did you mean `flee`?",
        ),
        (
            "root = { subtree = 'a', args.sped = 1 }\nsubtrees.a.wait = '{speed}'",
            "root.args.sped: unknown parameter `sped`; did you mean `speed`?",
        ),
        (
            "root = { subtree = 'a', args.x = 1 }\nsubtrees.a.set.x = 2",
            "subtrees.a.set.x: `x` cannot be written",
        ),
        (
            "root.subtree = 'a'\nsubtrees = { a.subtree = 'b', b.subtree = 'A' }",
            "subtrees.b.subtree: subtree `A` uses itself: a → b → A",
        ),
        (
            "root.wait = 1\nsubtrees.unused.subtree = 'unused'",
            "subtrees.unused.subtree: subtree `unused` uses itself",
        ),
    ] {
        let found = problems(&spec(text));
        assert!(
            found.len() == 1 && found[0].starts_with(expected),
            "{text}: {found:?}"
        );
    }
}

#[test]
fn all_faults_are_found_in_one_pass_and_each_is_given_once() {
    let text = "root = { timeout = -1, do = { sequence = [{ subtree = 'a' }, {}, { subtree = 'a' }, { action = '', risk = 2 }] } }
        subtrees = { a.chance = 2, unused.feel = 'fear' }";
    let found = problems(&spec(text));
    let places: Vec<_> = found
        .iter()
        .map(|problem| problem.split(':').next().unwrap())
        .collect();
    assert_eq!(
        places,
        [
            "root.timeout",
            "subtrees.a.chance",
            "root.do.sequence[1]",
            "root.do.sequence[3].action",
            "root.do.sequence[3].risk",
            "subtrees.unused"
        ]
    );
}

#[test]
fn an_unknown_key_is_refused_on_reading() {
    let error = toml::from_str::<TreeSpec>("root = { sequence = [{ acton = 'a' }] }").unwrap_err();
    assert!(error.message().starts_with("unknown field `acton`"));
}

#[test]
fn the_deepest_tree_runs_and_one_deeper_is_refused() {
    let nested = |depth| {
        TreeSpec::new(
            (1..depth).fold(Node::action("a"), |inner, level| match level % 2 {
                0 => Node::utility_selector([inner]),
                _ => Node::emotional_selector([inner]),
            }),
        )
    };
    let mut stage = Stage::of(compile(&nested(256)), "a=R");
    assert_eq!(stage.plays(&["a:R running"]).halt(), "halt:a");
    assert!(
        problems(&nested(257))[0]
            .ends_with("more than 256 nodes deep once its subtrees are expanded")
    );
}

#[test]
fn the_largest_tree_runs_and_one_larger_is_refused() {
    let wide = |nodes: usize| {
        TreeSpec::new(Node::selector(
            (2..nodes)
                .map(|_| Node::chance(0))
                .chain([Node::action("a")]),
        ))
    };
    let mut stage = Stage::of(compile(&wide(65_535)), "a=R");
    stage.plays(&["a:R running", "+a:R running"]);
    assert_eq!(stage.tree.to_text(&Record::new()).lines().count(), 65_535);
    assert!(problems(&wide(65_536))[0].contains("more than 65535 nodes"));
}

#[test]
fn subtrees_that_double_at_each_level_are_stopped_whatever_they_hold() {
    for bottom in [
        Node::action("a"),
        Node::action("a".repeat(100_000)),
        Node::feel("faer").above(2),
    ] {
        let mut spec = TreeSpec::new(Node::subtree("60")).with_subtree("0", bottom);
        for level in 1..=60 {
            let below = Node::subtree((level - 1).to_string());
            spec = spec.with_subtree(level.to_string(), Node::sequence([below.clone(), below]));
        }
        assert!(
            problems(&spec)
                .last()
                .unwrap()
                .contains("once its subtrees are expanded")
        );
    }
}
