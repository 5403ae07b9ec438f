//! Ticks a crowd of castle guards through one tree, here and in `bonsai-bt`.
//!
//! Both engines call the same leaf code, and each benchmark first checks that they make the same
//! calls. Trees are all-memory or all-reactive, because bonsai's mixed ones behave differently.
//!
//! A bonsai tree that has ended must be reset, which clones it. That is left out of its time.

use std::hint::black_box;
use std::time::{Duration, Instant};

use affect_core::Vocabulary;
use behavior_tree::{Blackboard, Call, NodeSpec, Status, Tree, TreeSpec, TreeState};
use bonsai_bt::{ActionArgs, BT, Behavior, Event, UpdateArgs};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use self::Plan::{Act, Check, Selector, Sequence};

enum Plan {
    Sequence(&'static [Plan]),
    Selector(&'static [Plan]),
    /// A condition that holds this many times in 16.
    Check(&'static str, u8),
    /// An action that takes this many ticks.
    Act(&'static str, u8),
}

/// Thirty nodes.
#[rustfmt::skip]
const GUARD: Plan = Selector(&[
    Sequence(&[Check("badly_hurt", 1), Selector(&[
        Sequence(&[Check("has_potion", 8), Act("drink", 2)]),
        Act("flee", 5),
    ])]),
    Sequence(&[Check("sees_enemy", 3), Selector(&[
        Sequence(&[Check("enemy_close", 8), Act("strike", 2)]),
        Sequence(&[Check("has_arrows", 8), Act("aim", 2), Act("shoot", 1)]),
        Act("chase", 4),
    ])]),
    Sequence(&[Check("heard_noise", 2), Act("go_to_noise", 4), Act("search", 3)]),
    Sequence(&[Check("tired", 2), Act("sit_down", 1), Act("rest", 5)]),
    Sequence(&[Act("walk_to_post", 4), Act("look_around", 2)]),
]);

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Memory,
    Reactive,
    /// Reactive, with each leading condition written as a guard, as designers do.
    Guarded,
}

#[derive(Clone, Copy)]
struct Case {
    style: Style,
    /// How many times longer than written the actions run.
    slowness: u8,
    guards: u32,
}

/// A leaf, as small and cheap to clone as bonsai could wish.
#[derive(Clone, Copy)]
struct Leaf {
    id: u8,
    /// For an action its length in ticks; for a condition 0.
    ticks: u8,
    /// For a condition, its odds in 16.
    odds: u8,
}

/// All that the game knows of one guard.
#[derive(Clone, Debug, Default, PartialEq)]
struct Guard {
    /// Four random bits for each condition.
    facts: u64,
    doing: u8,
    ticks_left: u8,
    /// A hash of every leaf call, in order.
    calls: u32,
}

impl Guard {
    /// Each guard's facts change every 16 ticks, at a moment of its own.
    #[inline]
    fn sense(&mut self, number: usize, tick: u32) {
        let spell = (u64::from(tick) + number as u64) / 16;
        let mixed = (spell << 32 | number as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.facts = (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    }

    /// Whether the leaf succeeded, or `None` while it runs.
    #[inline]
    fn run(&mut self, leaf: Leaf) -> Option<bool> {
        self.calls = self.calls.wrapping_mul(33) ^ u32::from(leaf.id);
        if leaf.ticks == 0 {
            return Some((self.facts.rotate_left(4 * u32::from(leaf.id)) >> 60) < leaf.odds.into());
        }
        if self.doing != leaf.id || self.ticks_left == 0 {
            (self.doing, self.ticks_left) = (leaf.id, leaf.ticks);
        }
        self.ticks_left -= 1;
        (self.ticks_left == 0).then_some(true)
    }
}

/// `plan` for both engines. Leaves are numbered in the order written, as `Tree::leaves` numbers them.
fn build(plan: &Plan, case: Case, leaves: &mut Vec<Leaf>) -> (NodeSpec, Behavior<Leaf>) {
    let (node, ticks, odds) = match *plan {
        Check(name, odds) => (NodeSpec::condition(name), 0, odds),
        Act(name, ticks) => (NodeSpec::action(name), ticks * case.slowness, 0),
        Sequence(children) | Selector(children) => {
            let (mut ours, theirs): (Vec<_>, Vec<_>) = children
                .iter()
                .map(|child| build(child, case, leaves))
                .unzip();
            let (ours, theirs) = match (plan, case.style) {
                (Sequence([Check(..), ..]), Style::Guarded) => {
                    let condition = ours.remove(0);
                    let body = if ours.len() == 1 {
                        ours.remove(0)
                    } else {
                        NodeSpec::reactive_sequence(ours)
                    };
                    (body.when(condition), Behavior::Sequence(theirs))
                }
                (Sequence(_), Style::Memory) => {
                    (NodeSpec::sequence(ours), Behavior::Sequence(theirs))
                }
                (Sequence(_), _) => (
                    NodeSpec::reactive_sequence(ours),
                    Behavior::Sequence(theirs),
                ),
                (_, Style::Memory) => (NodeSpec::selector(ours), Behavior::Select(theirs)),
                _ => (NodeSpec::reactive_selector(ours), Behavior::Select(theirs)),
            };
            return (ours, theirs.memory(case.style == Style::Memory));
        }
    };
    let leaf = Leaf {
        id: leaves.len() as u8,
        ticks,
        odds,
    };
    leaves.push(leaf);
    (node, Behavior::Action(leaf))
}

struct Ours {
    tree: Tree,
    leaves: Vec<Leaf>,
    brains: Vec<(TreeState, Blackboard)>,
    guards: Vec<Guard>,
    rng: Xoshiro256PlusPlus,
    tick: u32,
}

impl Ours {
    fn new(case: Case) -> Self {
        let mut leaves = Vec::new();
        let spec = TreeSpec::new(build(&GUARD, case, &mut leaves).0);
        let tree = Tree::compile(&spec, &Vocabulary::default()).expect("the guard's tree is sound");
        assert!(case.style == Style::Guarded || tree.nodes().len() == 30);
        Self {
            brains: vec![(tree.new_state(), tree.new_blackboard()); case.guards as usize],
            guards: vec![Guard::default(); case.guards as usize],
            rng: Xoshiro256PlusPlus::seed_from_u64(1),
            tick: 0,
            leaves,
            tree,
        }
    }

    #[inline(never)]
    fn tick(&mut self) {
        self.tick += 1;
        let now = Duration::from_millis(100) * self.tick;
        let leaves = &self.leaves[..];
        for (number, ((state, blackboard), guard)) in
            self.brains.iter_mut().zip(&mut self.guards).enumerate()
        {
            guard.sense(number, self.tick);
            let mut host = |call: Call<'_>| {
                guard
                    .run(leaves[call.index()])
                    .map_or(Status::Running, Status::from)
            };
            self.tree
                .tick(state, blackboard, now, &mut host, &mut self.rng);
        }
    }
}

/// How many bonsai trees a crowd has.
#[derive(Clone, Copy)]
enum Trees {
    OneEach,
    /// Possible only because an all-reactive bonsai tree remembers nothing, and so can halt nothing.
    Shared,
}

struct Peer {
    trees: Vec<BT<Leaf, ()>>,
    guards: Vec<Guard>,
    /// The trees that ended in this tick.
    ended: Vec<usize>,
    tick: u32,
}

impl Peer {
    fn new(case: Case, trees: Trees) -> Self {
        let mut behavior = build(&GUARD, case, &mut Vec::new()).1;
        let count = match trees {
            Trees::OneEach => case.guards,
            Trees::Shared => {
                never_end(&mut behavior);
                1
            }
        };
        Self {
            trees: (0..count).map(|_| BT::new(behavior.clone(), ())).collect(),
            guards: vec![Guard::default(); case.guards as usize],
            ended: Vec::new(),
            tick: 0,
        }
    }

    /// Says how long it took before the resets.
    #[inline(never)]
    fn tick(&mut self) -> Duration {
        let start = Instant::now();
        self.tick += 1;
        let event: Event = UpdateArgs { dt: 0.1 }.into();
        let last = self.trees.len() - 1;
        for (number, guard) in self.guards.iter_mut().enumerate() {
            guard.sense(number, self.tick);
            let tree = &mut self.trees[number.min(last)];
            let mut host = |args: ActionArgs<Event, Leaf>, _: &mut ()| match guard.run(*args.action)
            {
                Some(true) => (bonsai_bt::Success, args.dt),
                Some(false) => (bonsai_bt::Failure, args.dt),
                None => bonsai_bt::RUNNING,
            };
            if !matches!(tree.tick(&event, &mut host), Some((bonsai_bt::Running, _))) {
                self.ended.push(number);
            }
        }
        let elapsed = start.elapsed();
        for number in self.ended.drain(..) {
            self.trees[number].reset_bt();
        }
        elapsed
    }
}

/// A shared tree cannot wait for its reset, so each branch ends in a wait, and it needs none.
fn never_end(tree: &mut Behavior<Leaf>) {
    let Behavior::MemorylessSelector(branches) = tree else {
        panic!("only a reactive tree can be shared");
    };
    for branch in branches {
        if let Behavior::MemorylessSequence(steps) = branch {
            steps.push(Behavior::WaitForever);
        }
    }
}

/// Both crowds, some way into the game, having made the same calls.
fn crowds(case: Case, trees: Trees) -> (Ours, Peer) {
    let (mut ours, mut peer) = (Ours::new(case), Peer::new(case, trees));
    for _ in 0..100 {
        ours.tick();
        peer.tick();
    }
    assert!(
        ours.guards == peer.guards,
        "the engines made different leaf calls"
    );
    (ours, peer)
}

fn compare(criterion: &mut Criterion, name: &str, case: Case, trees: Trees) {
    let mut group = criterion.benchmark_group(name);
    group
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1700))
        .sample_size(20)
        .throughput(Throughput::Elements(case.guards.into()));
    let mut built = None;
    group.bench_function("ours", |bencher| {
        let (ours, _) = built.get_or_insert_with(|| crowds(case, trees));
        bencher.iter(|| black_box(&mut *ours).tick());
    });
    group.bench_function("peer", |bencher| {
        let (_, peer) = built.get_or_insert_with(|| crowds(case, trees));
        bencher.iter_custom(|ticks| (0..ticks).map(|_| black_box(&mut *peer).tick()).sum());
    });
    group.finish();
}

fn trees(criterion: &mut Criterion) {
    for (guards, suffix) in [(10_000, ""), (100, "-100")] {
        for (name, style, slowness) in [
            ("memory", Style::Memory, 1),
            ("reactive", Style::Reactive, 1),
            ("guards", Style::Guarded, 1),
            ("long-actions", Style::Memory, 10),
        ] {
            let case = Case {
                style,
                slowness,
                guards,
            };
            compare(
                criterion,
                &format!("tree/{name}{suffix}"),
                case,
                Trees::OneEach,
            );
        }
    }
    let case = Case {
        style: Style::Reactive,
        slowness: 1,
        guards: 10_000,
    };
    compare(
        criterion,
        "tree/reactive-one-peer-tree",
        case,
        Trees::Shared,
    );
}

criterion_group!(benches, trees);
criterion_main!(benches);
