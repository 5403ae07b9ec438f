//! Silverman's concern trees, flattened to the weight of each leaf and the tags that touch it.

use std::time::Duration;

use affect_core::{
    GameTime, Intensity, KeyPath, Name, NumberOr, OneOrMany, OutOfRange, Problems, Table, Tag,
    seconds,
};
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::taxonomy::Taxonomy;
use crate::{Actor, Dictionaries, Dictionary, ProfileSpec, Whom};

/// Concerns by name, each a weight or a table that says more. The weights of siblings add up to 1 at most.
pub type ConcernTree = Table<NumberOr<ConcernSpec>>;

/// A branch or a leaf of a concern tree. A leaf may appear under several branches, and its weights then add up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ConcernSpec {
    /// Its share of its parent, from 0 to 1. The default is 1.
    pub weight: Option<f32>,
    /// What a branch consists of.
    pub parts: ConcernTree,
    /// The tags that meet a leaf. If it is given no tags at all, its own name does.
    pub succeeds: OneOrMany<Name>,
    /// The tags that thwart a leaf.
    pub fails: OneOrMany<Name>,
    /// What sort of goal a leaf is.
    pub kind: Option<GoalKind>,
    /// For a replenishment goal, the seconds in which it regains its whole weight after being met.
    pub every: Option<f64>,
}

/// The three sorts of goal in OCC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GoalKind {
    /// One that the character works towards.
    #[default]
    Active,
    /// One that it has no say in. It is felt, but does not count in the character's own plans.
    Interest,
    /// One that comes back, as hunger does.
    Replenishment,
}

/// Someone's three concern trees.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "unstable-schemas", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ConcernsSpec {
    /// What they want to befall them.
    pub goals: ConcernTree,
    /// How they think anyone should act.
    pub standards: ConcernTree,
    /// What they like to have around.
    pub preferences: ConcernTree,
}

/// A leaf, as one tag touches it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub(crate) concern: Tag,
    /// The leaf's weight (W), below 0 if the tag thwarts it.
    pub(crate) weight: f32,
    pub(crate) kind: GoalKind,
    /// Only a replenishment goal has one.
    pub(crate) every: Option<Duration>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tree(HashMap<Tag, Vec<Touch>>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Concerns {
    pub(crate) goals: Tree,
    pub(crate) standards: Tree,
    pub(crate) preferences: Tree,
}

/// A character's own concerns, and its models of others'.
#[derive(Clone, Debug)]
pub(crate) struct Cares {
    pub(crate) own: Concerns,
    models: Vec<(Whom, Concerns)>,
    pub(crate) is_empty: bool,
}

/// When each replenishment goal was last met.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fulfilments(Vec<(Tag, GameTime)>);

impl Fulfilments {
    /// How much of a goal's weight counts now.
    pub(crate) fn urgency(&self, goal: &Touch, now: GameTime) -> f32 {
        let last = self.0.iter().find(|(known, _)| *known == goal.concern);
        goal.every.zip(last).map_or(1.0, |(every, &(_, last))| {
            now.since(last).div_duration_f32(every).min(1.0)
        })
    }

    pub(crate) fn note(&mut self, goal: Tag, now: GameTime) {
        self.0.retain(|(known, _)| *known != goal);
        self.0.push((goal, now));
    }
}

impl Cares {
    pub(crate) fn compile(
        spec: &ProfileSpec,
        taxonomy: &Taxonomy,
        dictionaries: &mut Dictionaries,
        problems: &mut Problems,
    ) -> Self {
        let own = Concerns::compile(
            [&spec.goals, &spec.standards, &spec.preferences],
            &KeyPath::root(),
            taxonomy,
            dictionaries,
            problems,
        );
        let mut models = Vec::new();
        for (name, model, path) in spec
            .models
            .checked(&KeyPath::root().key("models"), problems)
        {
            let concerns = Concerns::compile(
                [&model.goals, &model.standards, &model.preferences],
                &path,
                taxonomy,
                dictionaries,
                problems,
            );
            models.push((Whom::written(name, dictionaries), concerns));
        }
        // A model of someone by name comes before those of their groups.
        models.sort_by_key(|(whom, _)| matches!(whom, Whom::Group(_)));
        let is_empty = models.is_empty()
            && [&own.goals, &own.standards, &own.preferences]
                .iter()
                .all(|tree| tree.0.is_empty());
        Self {
            own,
            models,
            is_empty,
        }
    }

    /// What the character takes the concerns of `other` to be.
    pub(crate) fn of(&self, other: &Actor) -> &Concerns {
        self.models
            .iter()
            .find(|(whom, _)| whom.includes(other))
            .map_or(&self.own, |(_, model)| model)
    }
}

impl Concerns {
    fn compile(
        [goals, standards, preferences]: [&ConcernTree; 3],
        path: &KeyPath,
        taxonomy: &Taxonomy,
        dictionaries: &mut Dictionaries,
        problems: &mut Problems,
    ) -> Self {
        let mut tree = |key: &str, spec, touched_by: &[Dictionary]| {
            let mut flattener = Flattener {
                leaves: Vec::new(),
                positions: HashMap::new(),
                holds_goals: key == "goals",
                problems,
            };
            flattener.descend(spec, 1.0, &path.key(key));
            let mut tree = flattener.finish(touched_by, dictionaries);
            taxonomy.inherit(&mut tree.0);
            tree
        };
        Self {
            goals: tree("goals", goals, &[Dictionary::Consequences]),
            standards: tree(
                "standards",
                standards,
                &[Dictionary::Actions, Dictionary::Consequences],
            ),
            preferences: tree("preferences", preferences, &[Dictionary::Objects]),
        }
    }
}

impl Tree {
    pub(crate) fn touched_by(&self, tag: Tag) -> &[Touch] {
        self.0.get(&tag).map_or(&[], Vec::as_slice)
    }

    /// The leaf of this name, as a tag that meets it would touch it.
    pub(crate) fn leaf(&self, concern: Tag) -> Option<Touch> {
        self.0
            .values()
            .flatten()
            .find(|touch| touch.concern == concern)
            .map(|&touch| Touch {
                weight: touch.weight.abs(),
                ..touch
            })
    }
}

struct Flattener<'a> {
    leaves: Vec<Leaf<'a>>,
    positions: HashMap<Tag, usize>,
    holds_goals: bool,
    problems: &'a mut Problems,
}

/// All appearances of one leaf together.
struct Leaf<'a> {
    name: &'a Name,
    touch: Touch,
    /// Each with 1 if it meets the leaf, and −1 if it thwarts it.
    tags: Vec<(&'a Name, f32)>,
}

impl<'a> Flattener<'a> {
    const DEEPEST: usize = 64;

    fn descend(&mut self, tree: &'a ConcernTree, share: f32, path: &KeyPath) {
        if path.steps().len() > Self::DEEPEST {
            return self
                .problems
                .add(path, "the limit is 32 levels of concerns");
        }
        let mut total = 0.0;
        for (name, concern, path) in tree.checked(path, self.problems) {
            let (weight, spec) = match concern {
                NumberOr::Number(weight) => {
                    (self.problems.check(&path, Intensity::new(*weight)), None)
                }
                NumberOr::Table(spec) => (
                    self.problems.check(
                        &path.key("weight"),
                        Intensity::new(spec.weight.unwrap_or(1.0)),
                    ),
                    Some(spec),
                ),
            };
            let weight = weight.unwrap_or_default().get();
            total += weight;
            match spec {
                Some(branch) if !branch.parts.is_empty() => {
                    if *branch
                        != (ConcernSpec {
                            weight: branch.weight,
                            parts: branch.parts.clone(),
                            ..ConcernSpec::default()
                        })
                    {
                        self.problems.add(
                            &path,
                            format_args!("`{name}` has `parts`, so tags and kinds belong on those"),
                        );
                    }
                    self.descend(&branch.parts, share * weight, &path.key("parts"));
                }
                _ => self.appearance(name, spec, share * weight, &path),
            }
        }
        if total > 1.001 {
            self.problems.add(path, format_args!("these weights add up to {total:.2}; each is a share of the whole, so keep the sum to 1"));
        }
    }

    fn appearance(
        &mut self,
        name: &'a Name,
        spec: Option<&'a ConcernSpec>,
        weight: f32,
        path: &KeyPath,
    ) {
        let position = *self
            .positions
            .entry(name.tag())
            .or_insert(self.leaves.len());
        if position == self.leaves.len() {
            self.leaves.push(Leaf {
                name,
                touch: Touch {
                    concern: name.tag(),
                    weight: 0.0,
                    kind: GoalKind::Active,
                    every: None,
                },
                tags: Vec::new(),
            });
        }
        let leaf = &mut self.leaves[position];
        leaf.touch.weight += weight;
        let Some(spec) = spec else { return };
        for (tags, sign) in [(&spec.succeeds, 1.0), (&spec.fails, -1.0)] {
            for tag in tags.as_slice() {
                match leaf.tags.iter().find(|(known, _)| *known == tag) {
                    Some(&(_, known)) if known != sign => self.problems.add(
                        path,
                        format_args!("`{tag}` both meets and thwarts `{name}`"),
                    ),
                    Some(_) => {}
                    None => leaf.tags.push((tag, sign)),
                }
            }
        }
        let kind = spec.kind.or(spec.every.map(|_| GoalKind::Replenishment));
        if kind.is_some() && !self.holds_goals {
            self.problems
                .add(path, "only goals have a `kind` or an `every`");
        } else if (kind == Some(GoalKind::Replenishment)) != spec.every.is_some() {
            self.problems.add(
                path,
                "a replenishment goal needs `every`, and no other kind has it",
            );
        } else if let Some(kind) = kind {
            let every = spec.every.and_then(|every| {
                self.problems.check(
                    &path.key("every"),
                    OutOfRange::check(every, 0.001..=1e9).and_then(seconds),
                )
            });
            (leaf.touch.kind, leaf.touch.every) = (kind, every);
        }
    }

    fn finish(self, touched_by: &[Dictionary], dictionaries: &mut Dictionaries) -> Tree {
        let mut tree = Tree::default();
        for Leaf {
            name,
            touch,
            mut tags,
        } in self.leaves
        {
            dictionaries.add(Dictionary::Concerns, name);
            if tags.is_empty() {
                tags.push((name, 1.0));
            }
            for (tag, sign) in tags {
                touched_by
                    .iter()
                    .for_each(|&dictionary| dictionaries.add(dictionary, tag));
                tree.0.entry(tag.tag()).or_default().push(Touch {
                    weight: touch.weight * sign,
                    ..touch
                });
            }
        }
        tree
    }
}
