//! A behavior tree that is asked for one action at a time, and whose conditions read numbers.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use affect_character::tick_tree;
use affect_core::{Calm, EmotionView, Problems, Vocabulary};
use behavior_tree::{
    Argument, Blackboard, Call, Host, Leaf, LeafKind, Record, Status, Tree, TreeSpec, TreeState,
};
use learn_werewolf::Action;
use rand::Rng;

/// A tree whose leaves are bound to the actions and gauges of one kind of decision.
#[derive(Clone, Debug)]
pub(crate) struct ChoosingTree {
    pub tree: Arc<Tree>,
    bindings: Vec<Binding>,
    opening: Progress,
}

/// What a tree remembers from one choice to the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    pub(crate) state: TreeState,
    pub(crate) blackboard: Blackboard,
}

/// The world, as the one who must choose finds it.
pub(crate) trait Situation {
    fn time(&self) -> Duration;

    fn allows(&self, action: Action) -> bool;

    /// The gauge at this place in the list that the tree was compiled with.
    fn read(&self, gauge: usize) -> f64;

    fn feelings(&self) -> &dyn EmotionView {
        &Calm
    }
}

#[derive(Clone, Debug)]
enum Binding {
    Act(Action),
    Test(usize, RangeInclusive<f64>),
}

/// One tick's leaves.
struct Asker<'a, S> {
    bindings: &'a [Binding],
    situation: &'a S,
    chosen: Option<Action>,
}

impl ChoosingTree {
    /// Messages call an action by `noun`.
    pub(crate) fn compile(
        spec: &TreeSpec,
        noun: &str,
        actions: &[&str],
        gauges: &[&str],
    ) -> Result<Self, Problems> {
        let tree = Tree::compile(spec, &Vocabulary::default())?;
        let mut problems = Problems::new();
        let bindings = (tree.leaves().iter())
            .filter_map(|leaf| bind(leaf, noun, actions, gauges, &mut problems))
            .collect();
        let opening = Progress {
            state: tree.new_state(),
            blackboard: tree.new_blackboard(),
        };
        problems.finish(Self {
            tree: Arc::new(tree),
            bindings,
            opening,
        })
    }

    pub(crate) fn begin(&self, progress: &mut Progress) {
        progress.state.clone_from(&self.opening.state);
        progress.blackboard.clone_from(&self.opening.blackboard);
    }

    /// Ticks until the tree starts an action, which runs until the next choice and then succeeds.
    /// `hear` is given the record of each tick.
    pub(crate) fn choose(
        &self,
        Progress { state, blackboard }: &mut Progress,
        situation: &impl Situation,
        rng: &mut impl Rng,
        mut hear: Option<&mut impl FnMut(Record)>,
    ) -> Option<Action> {
        // One tick may go on ending the last action, and others on loops that end a tick with each round.
        const MOST_TICKS: usize = 4;
        let mut asker = Asker {
            bindings: &self.bindings,
            situation,
            chosen: None,
        };
        let (tree, now) = (&self.tree, situation.time());
        for _ in 0..MOST_TICKS {
            let was_running = state.is_running();
            let mut record = hear.is_some().then(Record::new);
            let status = tick_tree(
                tree,
                state,
                blackboard,
                now,
                &mut asker,
                rng,
                record.as_mut(),
            );
            if let Some((hear, record)) = hear.as_mut().zip(record) {
                hear(record);
            }
            if asker.chosen.is_some() || !was_running && status != Status::Running {
                break;
            }
        }
        asker.chosen
    }
}

impl<S: Situation> Host for Asker<'_, S> {
    fn tick(&mut self, call: Call<'_>) -> Status {
        match &self.bindings[call.index()] {
            Binding::Test(gauge, range) => range.contains(&self.situation.read(*gauge)).into(),
            Binding::Act(_) if !call.is_starting() => Status::Success,
            &Binding::Act(action) if self.chosen.is_none() && self.situation.allows(action) => {
                self.chosen = Some(action);
                Status::Running
            }
            Binding::Act(_) => Status::Failure,
        }
    }

    fn measure(&mut self, call: Call<'_>) -> f64 {
        match self.bindings[call.index()] {
            Binding::Test(gauge, _) => self.situation.read(gauge),
            Binding::Act(_) => 0.0,
        }
    }

    fn feelings(&self) -> &dyn EmotionView {
        self.situation.feelings()
    }
}

fn bind(
    leaf: &Leaf,
    noun: &str,
    actions: &[&str],
    gauges: &[&str],
    problems: &mut Problems,
) -> Option<Binding> {
    let name = leaf.name();
    let (kind, actions, gauges) = match leaf.kind() {
        LeafKind::Condition => ("condition", &[][..], gauges),
        LeafKind::Action => (noun, actions, &[][..]),
        _ => (noun, actions, gauges),
    };
    let among = |names: &[&str]| names.iter().position(|&known| *name == *known);
    if let Some(place) = among(actions) {
        if !leaf.args().is_empty() {
            problems.add(
                &leaf.path().key("args"),
                format_args!("the {noun} `{name}` takes no arguments"),
            );
        }
        return Some(Binding::Act(Action::new(place)));
    }
    let Some(gauge) = among(gauges) else {
        problems.unknown(
            &leaf.path(),
            kind,
            name.as_str(),
            actions.iter().chain(gauges).copied(),
        );
        return None;
    };
    Some(Binding::Test(gauge, limits(leaf, problems)))
}

fn limits(leaf: &Leaf, problems: &mut Problems) -> RangeInclusive<f64> {
    const LIMITS: [&str; 4] = ["above", "below", "at_least", "at_most"];
    let mut given = [None; 4];
    for (key, argument) in leaf.args().iter() {
        let path = leaf.path().key("args").key(key);
        let number = match argument {
            Argument::Fixed(value) => value.as_number(),
            _ => None,
        };
        match (LIMITS.into_iter().position(|limit| *key == *limit), number) {
            (Some(limit), Some(_)) => given[limit] = number,
            (Some(_), None) => problems.add(&path, "must be a number"),
            (None, _) => problems.unknown(&path, "argument", key.as_str(), LIMITS),
        }
    }
    passing(given)
}

/// The readings that pass `above`, `below`, `at_least` and `at_most`. Without any, those above 0.
pub(crate) fn passing(limits: [Option<f64>; 4]) -> RangeInclusive<f64> {
    let [above, below, at_least, at_most] = limits;
    let above = above.or(limits.iter().all(Option::is_none).then_some(0.0));
    let least = above.map(f64::next_up).into_iter().chain(at_least);
    let most = below.map(f64::next_down).into_iter().chain(at_most);
    least.fold(f64::NEG_INFINITY, f64::max)..=most.fold(f64::INFINITY, f64::min)
}
