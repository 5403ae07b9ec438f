//! Translates each BehaviorTree.CPP node into ours.

use std::collections::{BTreeMap, BTreeSet};

use affect_core::{Name, Table, Tag, nearest_spelling};
use roxmltree::Node;

use super::element::{Element, number, value};
use super::files::Source;
use super::location::{Errors, Origin};
use crate::custom::CustomNodes;
use crate::spec::{NodeSpec, Preset, TimeUnit, ValueSpec};
use crate::status::Status;

/// Models multiply: each use of a node gets all its defaults.
const MOST_DEFAULTS: usize = 1_000_000;

/// The tags that name a node by its `ID` and take no children.
const LEAF_TAGS: [&str; 4] = ["Action", "Condition", "SubTree", "SubTreePlus"];

/// Leaves that BehaviorTree.CPP has built in, and that no host could stand in for.
const UNSUPPORTED_LEAVES: [&str; 3] = ["Script", "ScriptCondition", "WasEntryUpdated"];

/// The parent nodes that can be read, for suggestions.
const PARENTS: [&str; 19] = [
    "Sequence",
    "ReactiveSequence",
    "SequenceWithMemory",
    "Fallback",
    "ReactiveFallback",
    "Parallel",
    "IfThenElse",
    "WhileDoElse",
    "Inverter",
    "ForceSuccess",
    "ForceFailure",
    "Repeat",
    "RetryUntilSuccessful",
    "KeepRunningUntilFailure",
    "Timeout",
    "Delay",
    "Cooldown",
    "EmotionalSelector",
    "Estimate",
];

/// What `<TreeNodesModel>` says of one node.
pub(super) struct Model<'a> {
    /// `Action`, `Condition`, `Control`, `Decorator` or `SubTree`.
    pub(super) category: &'a str,
    pub(super) defaults: Vec<(Name, ValueSpec)>,
}

pub(super) struct Translator<'a, 'e> {
    pub(super) trees: BTreeSet<&'a str>,
    pub(super) models: BTreeMap<&'a str, Model<'a>>,
    pub(super) custom: &'a CustomNodes,
    /// The trees that some node uses.
    pub(super) used: BTreeSet<Tag>,
    pub(super) current_tree: &'a str,
    pub(super) defaults_filled: usize,
    pub(super) errors: &'e mut Errors,
}

pub(super) fn elements<'a>(parent: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    parent.children().filter(Node::is_element)
}

impl<'a> Translator<'a, '_> {
    /// The top node of a `<BehaviorTree>`. Here and throughout, `None` means that an error was noted.
    pub(super) fn tree(
        &mut self,
        id: &'a str,
        xml: Node<'a, 'a>,
        source: &'a Source,
    ) -> Option<(NodeSpec, Origin)> {
        self.current_tree = id;
        let mut tops: Vec<_> = elements(xml).map(|top| self.node(top, source)).collect();
        match tops.len() {
            1 => tops.pop()?,
            count => self.errors.add(
                source.locate(xml),
                format_args!("the tree `{id}` needs one top node, not {count}"),
            ),
        }
    }

    fn node(&mut self, xml: Node<'a, 'a>, source: &'a Source) -> Option<(NodeSpec, Origin)> {
        let mut element = Element::new(xml, source);
        let mut category = self.models.get(element.id).map(|model| model.category);
        let tag = element.id;
        if LEAF_TAGS.contains(&tag) || matches!(tag, "Control" | "Decorator") {
            category = Some(tag);
            element.id = element.require("ID", "ID", self.errors)?;
        }
        let name = element
            .take("name", "name")
            .filter(|name| !name.trim().is_empty());
        let spec = match (category, elements(xml).next()) {
            (Some("SubTree" | "SubTreePlus"), None) => self.subtree(&mut element),
            (_, Some(_)) if LEAF_TAGS.contains(&tag) => self.unknown_parent(&mut element),
            (Some("Control" | "Decorator"), _) | (_, Some(_)) => self.parent(&mut element),
            (_, None) => self.leaf(&mut element, category),
        };
        if spec.is_none() {
            // With the node itself at fault, its ports are no news.
            element.take_ports();
        }
        let origin = element.finish(self.errors);
        let spec = spec?.edited(|keys| keys.name = name.map(Name::new).or(keys.name.take()));
        Some((spec, origin))
    }

    fn parent(&mut self, element: &mut Element<'a>) -> Option<NodeSpec> {
        let in_ms = |spec: NodeSpec| spec.edited(|keys| keys.unit = Some(TimeUnit::Milliseconds));
        Some(match element.id {
            id if self.custom.0.get(id).is_some() => {
                let args = self.args(element);
                NodeSpec::custom(id, self.list(element, "children")?)
                    .edited(|keys| keys.args = args)
            }
            "Sequence" => NodeSpec::sequence(self.list(element, "sequence")?),
            "ReactiveSequence" => {
                NodeSpec::reactive_sequence(self.list(element, "reactive_sequence")?)
            }
            "SequenceWithMemory" | "SequenceStar" => {
                NodeSpec::memory_sequence(self.list(element, "memory_sequence")?)
            }
            "Fallback" => NodeSpec::selector(self.list(element, "selector")?),
            "ReactiveFallback" => {
                NodeSpec::reactive_selector(self.list(element, "reactive_selector")?)
            }
            "Parallel" => self.parallel(element)?,
            "IfThenElse" => self.branch(element, ["if", "then", "else"], NodeSpec::if_then)?,
            "WhileDoElse" => self.branch(element, ["while", "do", "else"], NodeSpec::while_do)?,
            "Inverter" => self.only(element, "invert")?.invert(),
            "ForceSuccess" => self.only(element, "force_success")?.force_success(),
            "ForceFailure" => self.only(element, "force_failure")?.force_failure(),
            "KeepRunningUntilFailure" => self.only(element, "keep_running")?.keep_running(),
            "Repeat" => self.decorator(element, "num_cycles", "repeat", NodeSpec::repeat)?,
            // Format 3 first shipped with the second spelling.
            "RetryUntilSuccessful" | "RetryUntilSuccesful" => {
                self.decorator(element, "num_attempts", "retry", NodeSpec::retry)?
            }
            "Timeout" if element.xml.attribute("msec").and_then(number) == Some(0.0) => {
                // There, 0 turns the limit off.
                element.take("msec", "timeout");
                self.decorator_as_sequence(element)?
            }
            "Timeout" => in_ms(self.decorator(element, "msec", "timeout", NodeSpec::timeout)?),
            "Delay" => in_ms(self.decorator(element, "delay_msec", "delay", NodeSpec::delay)?),
            "Cooldown" => in_ms(self.decorator(element, "msec", "cooldown", NodeSpec::cooldown)?),
            "EmotionalSelector" => self.emotional_selector(element)?,
            "Estimate" => self.estimate(element)?,
            _ => return self.unknown_parent(element),
        })
    }

    fn leaf(&mut self, element: &mut Element<'a>, category: Option<&str>) -> Option<NodeSpec> {
        let errors = &mut *self.errors;
        let leaf = match (element.id, category) {
            ("AlwaysSuccess", _) => return Some(NodeSpec::always(Status::Success)),
            ("AlwaysFailure", _) => return Some(NodeSpec::always(Status::Failure)),
            ("Sleep", _) if element.xml.has_attribute("msec") => {
                let wait = NodeSpec::wait(element.port("msec", "wait", errors)?);
                return Some(wait.edited(|keys| keys.unit = Some(TimeUnit::Milliseconds)));
            }
            ("SetBlackboard", _) => {
                let (key, source) = (
                    element.require("output_key", "set", errors),
                    element.port("value", "set", errors),
                );
                return Some(NodeSpec::set(key?, source?));
            }
            ("UnsetBlackboard", _) => {
                return element.require("key", "unset", errors).map(NodeSpec::unset);
            }
            ("Feel", _) if element.xml.has_attribute("emotion") => return feel(element),
            (id, _) if UNSUPPORTED_LEAVES.contains(&id) => {
                return errors.add(
                    element.location(),
                    format_args!(
                        "`{id}` is not supported; use a condition or an action of the game's own"
                    ),
                );
            }
            (id, Some("Action")) => NodeSpec::action(id),
            (id, Some("Condition")) => NodeSpec::condition(id),
            (id, _) if PARENTS.contains(&id) || self.custom.0.get(id).is_some() => {
                return self.parent(element);
            }
            (id, _) if id != self.current_tree && self.trees.contains(id) => {
                return self.subtree(element);
            }
            (id, _) => NodeSpec::leaf(id),
        };
        let args = self.args(element);
        Some(leaf.edited(|keys| keys.args = args))
    }

    fn subtree(&mut self, element: &mut Element<'a>) -> Option<NodeSpec> {
        self.used.insert(Tag::new(element.id));
        let shares_keys = element.flag(
            &["_autoremap", "__autoremap", "__shared_blackboard"],
            "private",
            self.errors,
        );
        // Format 3 names the outer key without braces, except in `SubTreePlus`.
        let has_bare_keys = element.is_version_three() && !element.xml.has_tag_name("SubTreePlus");
        let mut ports = element.take_ports();
        for (_, port) in ports.iter_mut().filter(|_| has_bare_keys) {
            if let ValueSpec::Name(key) = port {
                *port = ValueSpec::Reference(key.clone());
            }
        }
        ports.retain(
            |(_, port)| !matches!(port, ValueSpec::Reference(key) if key.as_str().is_empty()),
        );
        let args = self.with_defaults(element, ports);
        Some(
            NodeSpec::subtree(element.id)
                .edited(|keys| (keys.args, keys.private) = (args, Some(!shares_keys))),
        )
    }

    fn parallel(&mut self, element: &mut Element<'a>) -> Option<NodeSpec> {
        let count = elements(element.xml).count() as f64;
        // The oldest form has one threshold, and fails only when that is out of reach.
        let default_failures = element.xml.has_attribute("threshold").then_some(count);
        // Negative thresholds count back from the number of children: −1 is all of them.
        let from_end = |threshold: f64| {
            if threshold < 0.0 {
                count + 1.0 + threshold
            } else {
                threshold
            }
        };
        let successes = element.number(
            &["success_count", "success_threshold", "threshold"],
            "successes",
            self.errors,
        );
        let failures = element.number(
            &["failure_count", "failure_threshold"],
            "failures",
            self.errors,
        );
        let spec = NodeSpec::parallel(self.list(element, "parallel")?);
        Some(spec.edited(|keys| {
            (keys.successes, keys.failures) = (
                successes.map(from_end),
                failures.map(from_end).or(default_failures),
            )
        }))
    }

    fn emotional_selector(&mut self, element: &mut Element<'a>) -> Option<NodeSpec> {
        let preset = match element.take("preset", "emotional").map(str::trim) {
            None | Some("" | "general") => Some(Preset::General),
            Some("fighter") => Some(Preset::Fighter),
            Some(other) => self.errors.add(
                element.location(),
                format_args!("unknown preset `{other}`; known: `general`, `fighter`"),
            ),
        };
        Some(
            NodeSpec::emotional_selector(self.list(element, "emotional_selector")?)
                .with_emotional(preset?),
        )
    }

    fn estimate(&mut self, element: &mut Element<'a>) -> Option<NodeSpec> {
        let [risk, plan] = ["risk", "plan"].map(|key| {
            element
                .number(&[key], key, self.errors)
                .map(|number| number as f32)
        });
        let [least, most] = ["min_seconds", "max_seconds"]
            .map(|attribute| element.number(&[attribute], "time", self.errors));
        let time = least.or(most).zip(most.or(least)).map(<[f64; 2]>::from);
        Some(
            self.decorator_as_sequence(element)?
                .edited(|keys| (keys.risk, keys.plan, keys.time) = (risk, plan, time)),
        )
    }

    fn unknown_parent(&mut self, element: &mut Element<'a>) -> Option<NodeSpec> {
        let id = element.id;
        let message = match element.xml.tag_name().name() {
            tag if LEAF_TAGS.contains(&tag) => {
                format!("the {tag} `{id}` cannot have children")
            }
            _ => match nearest_spelling(id, PARENTS)
                .filter(|nearest| nearest.len().abs_diff(id.len()) <= 2)
            {
                Some(nearest) => format!("unknown parent node `{id}`; did you mean `{nearest}`?"),
                None => format!(
                    "unknown parent node `{id}`; the game would have to add it as a custom node"
                ),
            },
        };
        self.errors.add::<()>(element.location(), message);
        self.children(element, |_| Vec::new());
        None
    }

    fn branch(
        &mut self,
        element: &mut Element<'a>,
        keys: [&str; 3],
        build: fn(NodeSpec, NodeSpec) -> NodeSpec,
    ) -> Option<NodeSpec> {
        let counted = self.count(element, 2..=3, "two or three children");
        let mut children = self
            .children(element, |position| vec![keys[position.min(2)].into()])
            .filter(|_| counted)?
            .into_iter();
        let spec = build(children.next()?, children.next()?);
        Some(spec.edited(|keys| keys.r#else = children.next()))
    }

    fn decorator(
        &mut self,
        element: &mut Element<'a>,
        port: &str,
        key: &str,
        build: fn(NodeSpec, ValueSpec) -> NodeSpec,
    ) -> Option<NodeSpec> {
        let setting = element.port(port, key, self.errors);
        Some(build(self.only(element, "do")?, setting?))
    }

    /// For a decorator that leaves its child's behavior as it is.
    fn decorator_as_sequence(&mut self, element: &mut Element<'a>) -> Option<NodeSpec> {
        let counted = self.count(element, 1..=1, "one child");
        self.children(element, |_| vec!["sequence".into(), "0".into()])
            .filter(|_| counted)
            .map(NodeSpec::sequence)
    }

    fn only(&mut self, element: &mut Element<'a>, key: &str) -> Option<NodeSpec> {
        let counted = self.count(element, 1..=1, "one child");
        self.children(element, |_| vec![key.into()])
            .filter(|_| counted)?
            .pop()
    }

    fn list(&mut self, element: &mut Element<'a>, key: &str) -> Option<Vec<NodeSpec>> {
        let counted = self.count(element, 1..=usize::MAX, "at least one child");
        self.children(element, |position| vec![key.into(), position.to_string()])
            .filter(|_| counted)
    }

    fn count(
        &mut self,
        element: &Element<'a>,
        allowed: std::ops::RangeInclusive<usize>,
        in_words: &str,
    ) -> bool {
        let count = elements(element.xml).count();
        if !allowed.contains(&count) {
            self.errors.add::<()>(
                element.location(),
                format_args!("`{}` needs {in_words}, not {count}", element.id),
            );
        }
        allowed.contains(&count)
    }

    /// Translates every child, even past an error. `steps` says where in the spec each one goes.
    fn children(
        &mut self,
        element: &mut Element<'a>,
        steps: impl Fn(usize) -> Vec<String>,
    ) -> Option<Vec<NodeSpec>> {
        let mut children = Vec::new();
        for (position, child) in elements(element.xml).enumerate() {
            children.push(self.node(child, element.source).map(|(spec, origin)| {
                element.origin.put(&steps(position), origin);
                spec
            }));
        }
        children.into_iter().collect()
    }

    fn args(&mut self, element: &mut Element<'a>) -> Option<Table<ValueSpec>> {
        let ports = element.take_ports();
        self.with_defaults(element, ports)
    }

    /// The arguments, if there are any once the model's defaults stand in for missing and empty ports.
    fn with_defaults(
        &mut self,
        element: &Element<'a>,
        mut ports: Vec<(Name, ValueSpec)>,
    ) -> Option<Table<ValueSpec>> {
        // Groot writes a port that was left alone as empty.
        ports
            .retain(|(_, port)| !matches!(port, ValueSpec::Name(text) if text.as_str().is_empty()));
        let given: BTreeSet<Tag> = ports.iter().map(|(name, _)| name.tag()).collect();
        let defaults = self
            .models
            .get(element.id)
            .map_or(&[][..], |model| &model.defaults);
        let had_room = self.defaults_filled <= MOST_DEFAULTS;
        self.defaults_filled += defaults.len();
        if self.defaults_filled <= MOST_DEFAULTS {
            ports.extend(
                defaults
                    .iter()
                    .filter(|(name, _)| !given.contains(&name.tag()))
                    .cloned(),
            );
        } else if had_room {
            return self.errors.add(
                element.location(),
                format_args!("the nodes have more than {MOST_DEFAULTS} ports in all"),
            );
        }
        (!ports.is_empty()).then(|| ports.into_iter().collect())
    }
}

fn feel(element: &mut Element<'_>) -> Option<NodeSpec> {
    let spec = NodeSpec::feel(element.take("emotion", "feel")?);
    let mut limit = |key| {
        element
            .take(key, key)
            .filter(|text| !text.is_empty())
            .map(|text| value(key, text))
    };
    Some(spec.edited(|keys| {
        (keys.above, keys.until_below) = (limit("above"), limit("until_below"));
        (keys.below, keys.until_above) = (limit("below"), limit("until_above"));
    }))
}
