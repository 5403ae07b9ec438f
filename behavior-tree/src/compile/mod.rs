//! Checks a spec, expands its subtrees and lays it out as a [`Program`].

mod arguments;
mod bare_names;
mod faults;
mod fingerprint;
mod leaves;
mod link;
mod parents;
mod scripts;
mod selectors;
mod shape;
mod subtrees;

use std::collections::BTreeSet;

use affect_core::{KeyPath, Name, Problems, Tag, Vocabulary};

pub(crate) use self::bare_names::BareNames;
use self::faults::Faults;
use self::fingerprint::{Fingerprint, Identity};
pub(crate) use self::leaves::fixed;
use self::subtrees::Subtrees;
use crate::custom::CustomNodes;
use crate::emotional::Temperament;
use crate::estimate::Estimate;
use crate::outline::{NodeId, NodeInfo, NodeKind};
use crate::program::{Node, Op, Program};
use crate::spec::{Keys, NodeSpec, Preset, TreeSpec};
use crate::trail::Trail;
use crate::value::Value;

pub(crate) const MOST_DEPTH: u16 = 256;
const MOST_NODES: usize = u16::MAX as usize;
const LONGEST_SUMMARY: usize = 200;

#[derive(Clone, Debug)]
pub(crate) struct Compiled {
    pub(crate) program: Program,
    pub(crate) identity: Identity,
    pub(crate) initial_values: Vec<(Name, Value)>,
    /// Every blackboard key that the tree names.
    pub(crate) keys: BTreeSet<Tag>,
}

pub(crate) fn compile(
    spec: &TreeSpec,
    vocabulary: &Vocabulary,
    custom: &CustomNodes,
) -> Result<(Compiled, BareNames), Problems> {
    let (compiled, names) = attempt(spec, vocabulary, custom, BareNames::default());
    match names.corrected() {
        Some(names) => Ok((attempt(spec, vocabulary, custom, names.clone()).0?, names)),
        None => Ok((compiled?, names)),
    }
}

fn attempt(
    spec: &TreeSpec,
    vocabulary: &Vocabulary,
    custom: &CustomNodes,
    bare_names: BareNames,
) -> (Result<Compiled, Problems>, BareNames) {
    let top = Trail::default();
    let mut faults = Faults::default();
    let mut vocabulary = vocabulary.clone();
    faults.under(&top.key("emotions"), |problems| {
        vocabulary.declare(&spec.emotions, &KeyPath::root(), problems)
    });
    let mut compiler = Compiler {
        subtrees: Subtrees::new(&spec.subtrees, &top.key("subtrees"), &mut faults),
        vocabulary,
        custom,
        bare_names,
        is_btcpp: spec.btcpp,
        temperament: selectors::preset(Preset::default()),
        program: Program::default(),
        keys: BTreeSet::new(),
        fingerprint: Fingerprint::default(),
        shape: Fingerprint::default(),
        faults,
    };
    compiler.temperament = compiler.temperament(spec.emotional.as_ref(), &top.key("emotional"));
    let initial_values = compiler.initial_values(&spec.blackboard, &top.key("blackboard"));
    compiler.node(&spec.root, top.key("root"), None, Role::Behavior);

    // A name may hold a number, as `door 2` does.
    for leaf in &compiler.program.leaves {
        compiler.shape.text(leaf.name().as_str());
    }
    let mut compiled = Compiled {
        program: std::mem::take(&mut compiler.program),
        identity: Identity::new(&compiler.shape, &compiler.fingerprint),
        keys: std::mem::take(&mut compiler.keys),
        initial_values,
    };
    compiler.check_unused_subtrees();
    if compiled.program.leaves.len() > MOST_NODES {
        compiler.faults.add::<()>(&top.key("root"), format_args!("the tree asks the game more than {MOST_NODES} things once its subtrees are expanded"));
    }
    let checked = compiler
        .faults
        .finish()
        .map(|()| link::link(&mut compiled.program));
    (checked.map(|()| compiled), compiler.bare_names)
}

struct Compiler<'a> {
    vocabulary: Vocabulary,
    custom: &'a CustomNodes,
    subtrees: Subtrees<'a>,
    bare_names: BareNames,
    is_btcpp: bool,
    /// What an emotional selector uses unless it says otherwise.
    temperament: Temperament,
    program: Program,
    keys: BTreeSet<Tag>,
    fingerprint: Fingerprint,
    /// Of all but the numbers.
    shape: Fingerprint,
    faults: Faults,
}

/// A written node, as one use of it is being compiled.
struct Site<'a> {
    keys: &'a Keys,
    trail: Trail,
    kind: NodeKind,
    id: NodeId,
    depth: u16,
    role: Role,
}

/// What a node is for, which decides what may be written there.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Role {
    Behavior,
    /// Under `if` or `while`, where a bare name is a condition.
    Question,
    /// Under `when`, where also nothing may run or have effects.
    Condition,
}

/// A sound node, not yet linked.
struct Lowered {
    op: Op,
    summary: String,
    estimate: Estimate,
}

impl Lowered {
    fn new(op: Op, summary: impl ToString, estimate: Estimate) -> Option<Self> {
        Some(Self {
            op,
            summary: summary.to_string(),
            estimate,
        })
    }
}

impl<'a> Compiler<'a> {
    /// Adds a node and all below it. Here and throughout, `None` means that a fault was noted.
    fn node(
        &mut self,
        spec: &'a NodeSpec,
        trail: Trail,
        parent: Option<&Site<'a>>,
        role: Role,
    ) -> Option<Estimate> {
        self.faults.spend(1, &trail)?;
        let kind = shape::check(
            &spec.0,
            &trail,
            parent.map(|parent| parent.kind),
            role,
            &mut self.faults,
        )?;
        if !spec.0.has_hooks() {
            return self.place_node(spec, kind, trail, parent, role);
        }
        let site = self.reserve(&spec.0, NodeKind::Hooks, trail, parent, role)?;
        let lowered = self.hooks(&site, spec, kind);
        self.fill(&site, lowered)
    }

    fn place_node(
        &mut self,
        spec: &'a NodeSpec,
        kind: NodeKind,
        trail: Trail,
        parent: Option<&Site<'a>>,
        role: Role,
    ) -> Option<Estimate> {
        let site = self.reserve(&spec.0, kind, trail, parent, role)?;
        let lowered = self.lower(&site);
        self.fill(&site, lowered)
    }

    /// Takes the node's place in the preorder, before its children take theirs.
    fn reserve(
        &mut self,
        keys: &'a Keys,
        kind: NodeKind,
        trail: Trail,
        parent: Option<&Site<'a>>,
        role: Role,
    ) -> Option<Site<'a>> {
        let at = self.program.nodes.len();
        let depth = parent.map_or(0, |parent| parent.depth + 1);
        if at == MOST_NODES {
            self.faults.give_up(
                &trail,
                format_args!(
                    "the tree has more than {MOST_NODES} nodes once its subtrees are expanded"
                ),
            );
        } else if depth == MOST_DEPTH {
            self.faults.give_up(
                &trail,
                format_args!(
                    "the tree is more than {MOST_DEPTH} nodes deep once its subtrees are expanded"
                ),
            );
        }
        self.faults.spend(1, &trail)?;
        let site = Site {
            keys,
            trail,
            kind,
            id: NodeId::at(at),
            depth,
            role,
        };
        self.program.nodes.push(Node {
            op: Op::Fused,
            next: [0; 2],
            cell: 0,
            end: 0,
        });
        self.program.outline.push(NodeInfo {
            id: site.id,
            parent: parent.map(|parent| parent.id),
            depth: site.depth,
            kind: site.kind,
            name: keys.name.clone().filter(|_| kind != NodeKind::Hooks),
            summary: Box::default(),
            estimate: Estimate::default(),
            trail: site.trail.clone(),
        });
        Some(site)
    }

    fn child(
        &mut self,
        site: &Site<'a>,
        key: &'static str,
        spec: &'a Option<NodeSpec>,
        role: Role,
    ) -> Option<Estimate> {
        self.node(spec.as_ref()?, site.trail.key(key), Some(site), role)
    }

    fn children(
        &mut self,
        site: &Site<'a>,
        key: &'static str,
        specs: &'a Option<Vec<NodeSpec>>,
    ) -> Option<Vec<Estimate>> {
        let (specs, trail) = (specs.as_ref()?, site.trail.key(key));
        if specs.is_empty() {
            return self
                .faults
                .add(&trail, format_args!("`{key}` needs at least one child"));
        }
        self.faults.spend(specs.len(), &trail)?;
        let each = specs.iter().enumerate();
        all(each.map(|(index, spec)| self.node(spec, trail.index(index), Some(site), site.role)))
    }

    /// The numbers of the children that were just added under `site`.
    fn child_numbers(&mut self, site: &Site<'a>) -> Box<[u16]> {
        self.program.nodes[site.id.index()].end = self.program.nodes.len() as u16;
        self.program
            .children(site.id.index())
            .map(|child| child as u16)
            .collect()
    }

    fn lower(&mut self, site: &Site<'a>) -> Option<Lowered> {
        use NodeKind::*;
        let keys = site.keys;
        match site.kind {
            Action | Condition | Leaf => self.leaf(site),
            Feel | Value => self.test(site),
            Chance => self.chance(site),
            Always => self.always(site),
            Set => self.set(site),
            Unset => self.unset(site),
            Sequence => self.sequence(site, &keys.sequence),
            ReactiveSequence => self.sequence(site, &keys.reactive_sequence),
            MemorySequence => self.sequence(site, &keys.memory_sequence),
            Selector => self.selector(site, &keys.selector),
            ReactiveSelector => self.selector(site, &keys.reactive_selector),
            MemorySelector => self.selector(site, &keys.memory_selector),
            RandomSelector => self.weighted_selector(site, &keys.random_selector),
            WeightedSelector => self.weighted_selector(site, &keys.weighted_selector),
            EmotionalSelector => self.emotional_selector(site),
            UtilitySelector => self.utility_selector(site),
            Parallel => self.parallel(site),
            Guard => self.guard(site),
            If => self.branch(site, &keys.r#if, ("then", &keys.then)),
            While => self.branch(site, &keys.r#while, ("do", &keys.r#do)),
            Invert => self.wrapper(site, &keys.invert),
            ForceSuccess => self.wrapper(site, &keys.force_success),
            ForceFailure => self.wrapper(site, &keys.force_failure),
            KeepRunning => self.wrapper(site, &keys.keep_running),
            Repeat => self.repeat(site, &keys.repeat),
            Retry => self.repeat(site, &keys.retry),
            Wait => self.timer(site, &keys.wait),
            Timeout => self.timer(site, &keys.timeout),
            Delay => self.timer(site, &keys.delay),
            Cooldown => self.timer(site, &keys.cooldown),
            Subtree => self.subtree(site),
            Custom => self.custom(site),
            Test => self.expression(site),
            Script => self.statements(site),
            Updated => self.updated(site),
            AsyncSequence => self.sequence(site, &keys.async_sequence),
            AsyncSelector => self.selector(site, &keys.async_selector),
            Once => self.once(site),
            Try => self.try_catch(site),
            ForEach => self.for_each(site),
            OnUpdate => self.on_update(site),
            Hooks => None,
        }
    }

    fn fill(&mut self, site: &Site<'a>, lowered: Option<Lowered>) -> Option<Estimate> {
        let rolled_up = lowered.as_ref().map(|lowered| lowered.estimate);
        let estimate = self.stated_estimate(site, rolled_up.unwrap_or_default());
        let (Lowered { op, summary, .. }, estimate) = (lowered?, estimate?);
        self.faults.spend(summary.len(), &site.trail)?;

        let end = self.program.nodes.len() as u16;
        self.fingerprint.text(site.kind.keyword());
        self.fingerprint.text(&summary);
        self.shape.text(site.kind.keyword());
        self.shape.words(&summary);
        self.shape.numbers([end]);
        let [least, most] = estimate.time;
        self.fingerprint
            .numbers([f32::from(end), estimate.risk, least, most, estimate.plan]);

        let node = &mut self.program.nodes[site.id.index()];
        (node.op, node.end) = (op, end);
        let info = &mut self.program.outline[site.id.index()];
        info.estimate = estimate;
        info.summary = match summary.char_indices().nth(LONGEST_SUMMARY) {
            Some((cut, _)) => format!("{}…", &summary[..cut]).into(),
            None => summary.into(),
        };
        Some(estimate)
    }

    /// The designer's `risk`, `time` and `plan`, or what rolled up where they are left out.
    fn stated_estimate(&mut self, site: &Site<'a>, rolled_up: Estimate) -> Option<Estimate> {
        let (keys, trail) = (site.keys, &site.trail);
        let risk = self
            .faults
            .optional(trail, "risk", keys.risk, 0.0..=1.0, rolled_up.risk);
        let plan = self
            .faults
            .optional(trail, "plan", keys.plan, 0.0..=1e6, rolled_up.plan);
        let time = match keys.time {
            None => rolled_up.time,
            Some(bounds) => {
                let trail = trail.key("time");
                let [least, most] = [0, 1].map(|end| {
                    self.faults
                        .within(&trail.index(end), bounds[end], 0.0..=1e9)
                });
                if least? > most? {
                    return self.faults.add(&trail, "the shorter time comes first");
                }
                bounds.map(|seconds| seconds as f32)
            }
        };
        Some(Estimate {
            risk: risk?,
            time,
            plan: plan?,
        })
    }
}

/// Every result, or `None` if any is. Unlike `collect`, it goes on past a fault to find the others.
fn all<T>(results: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}
