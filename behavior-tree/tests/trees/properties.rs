//! What holds for every tree, tried on random ones.

use std::time::Duration;

use behavior_tree::affect_core::{Emotion, EmotionView, Levels, Vocabulary};
use behavior_tree::{
    Blackboard, Call, Host, LeafKind, NodeId, NodeSpec as Node, Observer, Record, ScoreSpec,
    Status, Tree, TreeSpec, TreeState,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::custom::race;
use crate::naive::{Heard, Leaves, Naive};
use crate::saving::restored;
use crate::stage::rng;

const TICKS: u32 = 40;

/// Parents whose behavior the naive interpreter knows.
fn plain_parents(child: BoxedStrategy<Node>) -> impl Strategy<Value = Node> {
    (0..12, vec(child, 1..4)).prop_map(|(kind, mut children)| match kind {
        0 => Node::sequence(children),
        1 => Node::selector(children),
        2 | 3 => Node::reactive_sequence(children),
        4 | 5 => Node::reactive_selector(children),
        6 => children.remove(0).when(Node::condition("q")),
        7 => children.remove(0).when(Node::selector([
            Node::condition("q").invert(),
            Node::condition("q"),
        ])),
        8 => children.remove(0).invert(),
        9 if children.len() > 1 => branch(Node::if_then, children),
        9 => children.remove(0).keep_running(),
        10 => children.remove(0).force_success(),
        _ => children.remove(0).force_failure(),
    })
}

fn other_parents(child: BoxedStrategy<Node>) -> impl Strategy<Value = Node> {
    (0..24, 0..4_u16, vec(child, 1..4)).prop_map(|(kind, number, mut children)| match kind {
        0 => Node::memory_sequence(children),
        1 => Node::memory_selector(children),
        2 => {
            let count = children.len() as u16;
            Node::parallel(children)
                .with_successes(number % count + 1)
                .with_failures(number / 2 % count + 1)
        }
        3 => Node::weighted_selector(
            children
                .into_iter()
                .zip(number..)
                .map(|(child, weight)| child.with_weight(weight.into())),
        ),
        4 => Node::emotional_selector(children),
        5 | 6 => Node::utility_selector(children.into_iter().zip(["fear", "anger", "joy"]).map(
            |(child, emotion)| {
                let option = child.with_score(ScoreSpec::feel(emotion));
                if number == 0 {
                    option.committed()
                } else {
                    option
                }
            },
        )),
        7 if children.len() > 1 => branch(Node::while_do, children),
        7 => children
            .remove(0)
            .when(Node::feel("fear").above(0.6).until_below(0.3)),
        8 => children.remove(0).repeat(i32::from(number) - 1),
        9 => children.remove(0).retry(i32::from(number) - 1),
        10 => children.remove(0).timeout(i32::from(number)),
        11 => children.remove(0).delay(i32::from(number)),
        12 => children.remove(0).cooldown(i32::from(number)),
        13 => children.remove(0).repeat("{count}"),
        14 => Node::async_sequence(children),
        15 => Node::async_selector(children),
        16 => children.remove(0).once(),
        17 if children.len() > 1 => Node::try_catch(children.remove(0), children.remove(0)),
        17 => children.remove(0).on_update("count"),
        18 => children.remove(0).for_each("1;3").with_item("count"),
        19 => children
            .remove(0)
            .skip_if("fear > 0.5")
            .on_end("count := 1"),
        20 => children
            .remove(0)
            .only_while("anger < 0.7")
            .on_halt("count := 3"),
        21 => children
            .remove(0)
            .failure_if("q == 1")
            .success_if("count > 2"),
        22 => Node::sequence([children.remove(0)]).wait_until("joy > 0.3"),
        _ => Node::custom("race", children),
    })
}

fn branch(build: fn(Node, Node) -> Node, mut children: Vec<Node>) -> Node {
    let node = build(children.remove(0), children.remove(0));
    children.into_iter().fold(node, Node::or_else)
}

fn plain_trees() -> impl Strategy<Value = TreeSpec> {
    let leaf = prop_oneof![3 => Just(Node::action("a")), 1 => Just(Node::condition("q"))];
    leaf.prop_recursive(6, 200, 2, plain_parents)
        .prop_map(TreeSpec::new)
}

fn trees() -> impl Strategy<Value = TreeSpec> {
    let built_in = [
        Node::condition("!q"),
        Node::wait("{count}"),
        Node::chance(0.5),
        Node::set("count", 2),
        Node::unset("count"),
        Node::test("fear + q > 0.6 || count == 2"),
        Node::script("count := fear > anger ? 1 : 2"),
    ];
    let leaf =
        prop_oneof![3 => Just(Node::action("a")), 1 => proptest::sample::select(built_in.to_vec())];
    leaf.prop_recursive(6, 200, 2, |child| {
        prop_oneof![plain_parents(child.clone()), other_parents(child)]
    })
    .prop_map(TreeSpec::new)
}

fn compile(spec: &TreeSpec) -> Tree {
    Tree::compile_with(spec, &Vocabulary::default(), &race()).unwrap()
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Event {
    Started(NodeId, Status),
    WentOn(NodeId, Status),
    Halted(NodeId),
}

/// A game in which leaves answer at random.
#[derive(Clone, Debug, PartialEq)]
struct Dice {
    rng: Xoshiro256PlusPlus,
    feelings: Levels,
    events: Vec<Event>,
}

impl Leaves for Dice {
    fn run(&mut self, node: NodeId, is_action: bool, is_starting: bool) -> Status {
        let status = match self.rng.random_range(0..if is_action { 4 } else { 2 }) {
            0 => Status::Failure,
            1 => Status::Success,
            _ => Status::Running,
        };
        self.events.push(if is_starting {
            Event::Started(node, status)
        } else {
            Event::WentOn(node, status)
        });
        status
    }

    fn stop(&mut self, node: NodeId) {
        self.events.push(Event::Halted(node));
    }
}

impl Host for Dice {
    fn tick(&mut self, call: Call<'_>) -> Status {
        self.run(
            call.leaf().node(),
            call.leaf().kind() == LeafKind::Action,
            call.is_starting(),
        )
    }

    fn halt(&mut self, call: Call<'_>) {
        self.stop(call.leaf().node());
    }

    fn feelings(&self) -> &dyn EmotionView {
        &self.feelings
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Game {
    state: TreeState,
    blackboard: Blackboard,
    dice: Dice,
    rng: Xoshiro256PlusPlus,
    now: Duration,
}

impl Game {
    fn new(tree: &Tree, seed: u64) -> Self {
        let dice = Dice {
            rng: rng(seed),
            feelings: Levels::default(),
            events: Vec::with_capacity(10_000),
        };
        Self {
            state: tree.new_state(),
            blackboard: tree.new_blackboard(),
            dice,
            rng: rng(!seed),
            now: Duration::ZERO,
        }
    }

    /// Mostly ticks. Now and then it halts from outside instead, and gives `None`.
    fn step(&mut self, tree: &Tree, observer: &mut impl Observer) -> Option<Status> {
        let Self {
            state,
            blackboard,
            dice,
            rng,
            now,
        } = self;
        *now += Duration::from_secs(1);
        for emotion in [Emotion::FEAR, Emotion::ANGER, Emotion::JOY] {
            dice.feelings =
                std::mem::take(&mut dice.feelings).with(emotion, rng.random_range(-0.2..1.0));
        }
        if rng.random_ratio(1, 10) {
            tree.halt_observed(state, blackboard, *now, dice, rng, observer);
            return None;
        }
        Some(tree.tick_observed(state, blackboard, *now, dice, rng, observer))
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, max_global_rejects: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_branch_that_is_called_dead_is_never_ticked(spec in trees(), seed: u64) {
        let tree = compile(&spec);
        let warnings = tree.warnings();
        let dead: Vec<_> = tree.nodes().iter().filter(|node| warnings.iter().any(|warning| *warning.path() == node.path())).collect();
        prop_assert!(warnings.iter().all(|warning| dead.iter().any(|node| *warning.path() == node.path())));
        let mut game = Game::new(&tree, seed);
        for _ in 0..TICKS {
            let mut record = Record::new();
            game.step(&tree, &mut record);
            prop_assert!(dead.iter().all(|node| record.status(node.id()).is_none()), "{}", warnings);
        }
    }

    #[test]
    fn every_started_action_finishes_or_is_halted_exactly_once(spec in trees(), seed: u64) {
        let tree = compile(&spec);
        let mut game = Game::new(&tree, seed);
        let mut is_running = vec![false; tree.nodes().len()];
        for _ in 0..TICKS {
            let status = game.step(&tree, &mut ());
            for event in game.dice.events.drain(..) {
                let (node, should_have_run, runs) = match event {
                    Event::Started(node, status) => (node, false, status == Status::Running),
                    Event::WentOn(node, status) => (node, true, status == Status::Running),
                    Event::Halted(node) => (node, true, false),
                };
                prop_assert_eq!(std::mem::replace(&mut is_running[node.index()], runs), should_have_run, "{:?}", event);
            }
            prop_assert_eq!(game.state.is_running(), status == Some(Status::Running));
            prop_assert!(game.state.is_running() || !is_running.contains(&true));
        }
    }

    #[test]
    fn saving_and_resuming_at_every_tick_changes_nothing(spec in trees(), seed: u64) {
        let tree = compile(&spec);
        let reloaded = compile(&serde_json::from_str(&serde_json::to_string(&spec).unwrap()).unwrap());
        let (mut unbroken, mut resumed) = (Game::new(&tree, seed), Game::new(&tree, seed));
        for _ in 0..TICKS {
            (resumed.state, resumed.blackboard) = (restored(&resumed.state), restored(&resumed.blackboard));
            prop_assert!(reloaded.fits(&resumed.state));
            prop_assert_eq!(unbroken.step(&tree, &mut ()), resumed.step(&reloaded, &mut ()));
        }
        prop_assert_eq!(unbroken, resumed);
    }

    #[cfg(feature = "xml")]
    #[test]
    fn a_tree_written_as_xml_and_read_back_behaves_the_same(spec in trees(), seed: u64) {
        use behavior_tree::xml;
        let text = match xml::write(&spec, &Vocabulary::default(), &race()) {
            Ok(text) => text,
            Err(problems) => {
                let is_known = |message: &str| ["`utility_selector`", "reads a key", "holds seconds", "`timeout` of 0", "`wait_until` beside"].iter().any(|known| message.contains(known));
                prop_assert!(problems.iter().all(|problem| is_known(problem.message())), "{}", problems);
                return Err(TestCaseError::reject("XML cannot hold it"));
            }
        };
        let document = xml::read_with(xml::File::new("t.xml", &text), |_, _| unreachable!(), &race()).unwrap();
        let [written, read] = [compile(&spec), document.compile(&Vocabulary::default()).unwrap()].map(|tree| {
            let mut game = Game::new(&tree, seed);
            let statuses: Vec<_> = (0..TICKS).map(|_| game.step(&tree, &mut ())).collect();
            // Nodes are numbered differently, but leaves are not.
            let leaf = |node| tree.leaves().iter().position(|leaf| leaf.node() == node);
            let events: Vec<_> = game.dice.events.iter().map(|event| match *event {
                Event::Started(node, status) => (leaf(node), "started", Some(status)),
                Event::WentOn(node, status) => (leaf(node), "went on", Some(status)),
                Event::Halted(node) => (leaf(node), "halted", None),
            }).collect();
            (statuses, events, game.blackboard)
        });
        prop_assert_eq!(written, read, "{}", text);
    }

    #[test]
    fn being_observed_changes_nothing(spec in trees(), seed: u64) {
        let tree = compile(&spec);
        let (mut alone, mut watched) = (Game::new(&tree, seed), Game::new(&tree, seed));
        for _ in 0..TICKS {
            prop_assert_eq!(alone.step(&tree, &mut ()), watched.step(&tree, &mut Heard::default()));
        }
        prop_assert_eq!(alone, watched);
    }

    #[test]
    fn fused_nodes_call_and_report_as_a_naive_interpreter_does(spec in plain_trees(), seed: u64) {
        let tree = compile(&spec);
        let mut game = Game::new(&tree, seed);
        let mut naive = Naive::new(&tree, game.dice.clone());
        for _ in 0..TICKS {
            let mut heard = Heard::default();
            match game.step(&tree, &mut heard) {
                Some(status) => prop_assert_eq!(status, naive.tick(NodeId::ROOT)),
                None => naive.halt(NodeId::ROOT),
            }
            prop_assert_eq!(heard, std::mem::take(&mut naive.heard));
        }
        prop_assert_eq!(game.dice.events, naive.leaves.events);
    }

    #[test]
    fn no_tick_allocates(spec in trees(), seed: u64) {
        // The count of a key's writes is made when it is first watched.
        prop_assume!(!serde_json::to_string(&spec).unwrap().contains("on_update"));
        let tree = compile(&spec);
        let mut game = Game::new(&tree, seed);
        // A debug build notes each name that it first meets.
        let mut rehearsal = Game::new(&tree, seed);
        (0..TICKS).for_each(|_| _ = rehearsal.step(&tree, &mut ()));
        let counted = allocation_counter::measure(|| (0..TICKS).for_each(|_| _ = game.step(&tree, &mut ())));
        prop_assert_eq!(counted.count_total, 0);
    }

    #[test]
    fn damaged_state_runs_on_and_can_be_saved_again(spec in trees(), seed: u64, damage in vec((any::<usize>(), prop_oneof![0..12_u16, Just(u16::MAX)]), 1..6)) {
        let tree = compile(&spec);
        let mut game = Game::new(&tree, seed);
        for (position, value) in damage {
            let mut json = serde_json::to_value(&game.state).unwrap();
            let cells = json["cells"].as_array_mut().unwrap();
            let position = position % cells.len();
            cells[position] = value.into();
            game.state = serde_json::from_value(json).unwrap();
            for _ in 0..5 {
                game.step(&tree, &mut Heard::default());
            }
            prop_assert!(tree.fits(&game.state));
        }
    }
}
