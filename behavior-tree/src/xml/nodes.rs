//! Tells what each BehaviorTree.CPP element is, and translates leaves and the uses of subtrees.

use std::collections::{BTreeMap, BTreeSet};

use affect_core::{Name, Table, Tag};
use roxmltree::Node;

use super::element::{Defaults, Element, value};
use super::files::Source;
use super::location::{Errors, Origin};
use super::parents::PARENTS;
use crate::custom::CustomNodes;
use crate::spec::{Keys, NodeSpec, TimeUnit, ValueSpec};
use crate::status::Status;

/// Models multiply: each use of a node gets all its defaults.
const MOST_DEFAULTS: usize = 1_000_000;

/// The tags that name a node by its `ID` and take no children.
pub(super) const LEAF_TAGS: [&str; 4] = ["Action", "Condition", "SubTree", "SubTreePlus"];

/// What `<TreeNodesModel>` says of one node.
pub(super) struct Model<'a> {
    /// `Action`, `Condition`, `Control`, `Decorator` or `SubTree`.
    pub(super) category: &'a str,
    pub(super) defaults: Defaults<'a>,
}

pub(super) struct Translator<'a, 'e> {
    pub(super) trees: BTreeSet<&'a str>,
    pub(super) models: BTreeMap<&'a str, Model<'a>>,
    pub(super) custom: &'a CustomNodes,
    /// The trees that some node uses.
    pub(super) used: BTreeSet<Tag>,
    pub(super) current_tree: &'a str,
    pub(super) defaults_filled: usize,
    /// Those that the files declare.
    pub(super) emotions: BTreeMap<Tag, Name>,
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

    pub(super) fn node(
        &mut self,
        xml: Node<'a, 'a>,
        source: &'a Source,
    ) -> Option<(NodeSpec, Origin)> {
        let mut element = Element::new(xml, source);
        let mut category = self.models.get(element.id).map(|model| model.category);
        let tag = element.id;
        if LEAF_TAGS.contains(&tag) || matches!(tag, "Control" | "Decorator") {
            category = Some(tag);
            element.id = element.require("ID", "ID", self.errors)?;
        }
        if let Some(model) = self.models.get(element.id) {
            element.defaults = model.defaults.clone();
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
        let Some(mut spec) = spec else {
            // With the node itself at fault, its ports and scripts are no news.
            element.take_ports();
            element.take_hooks(&mut Keys::default());
            element.finish(self.errors);
            return None;
        };
        element.take_hooks(&mut spec.0);
        spec.0.name = name.map(Name::new);
        let origin = element.finish(self.errors);
        Some((spec, origin))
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
            ("Script", _) => {
                return element
                    .require("code", "script", errors)
                    .map(NodeSpec::script);
            }
            ("ScriptCondition", _) => {
                return element.require("code", "test", errors).map(NodeSpec::test);
            }
            ("WasEntryUpdated", _) => {
                return element
                    .require("entry", "updated", errors)
                    .map(NodeSpec::updated);
            }
            ("Feel", _) if element.xml.has_attribute("emotion") => {
                let emotion = Name::new(element.require("emotion", "feel", errors)?);
                if element.flag("declare", "feel", errors) == Some(true) {
                    self.emotions.insert(emotion.tag(), emotion.clone());
                }
                return Some(with_limits(NodeSpec::feel(emotion), element));
            }
            ("AffectValue", _) => {
                let test = with_limits(
                    NodeSpec::value(element.require("key", "value", errors)?),
                    element,
                );
                return Some(test.edited(|keys| keys.is = element.optional_port("is", "is")));
            }
            ("AffectChance", _) => {
                return element.port("odds", "chance", errors).map(NodeSpec::chance);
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
        let flags = ["_autoremap", "__autoremap", "__shared_blackboard"]
            .map(|flag| element.flag(flag, "private", self.errors));
        let shares_keys = flags.contains(&Some(true));
        if shares_keys {
            // A port that is left out is then the caller's key.
            element.defaults = Defaults::default();
        }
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

    pub(super) fn args(&mut self, element: &mut Element<'a>) -> Option<Table<ValueSpec>> {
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
        let defaults = &element.defaults;
        let had_room = self.defaults_filled <= MOST_DEFAULTS;
        self.defaults_filled += defaults.len();
        if self.defaults_filled <= MOST_DEFAULTS {
            ports.extend(
                defaults
                    .iter()
                    .filter(|(name, _)| !given.contains(&Tag::new(name)))
                    .map(|&(name, text)| (name.into(), value(name, text))),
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

fn with_limits(test: NodeSpec, element: &mut Element<'_>) -> NodeSpec {
    let mut limit = |key| element.optional_port(key, key);
    test.edited(|keys| {
        (keys.above, keys.until_below) = (limit("above"), limit("until_below"));
        (keys.below, keys.until_above) = (limit("below"), limit("until_above"));
    })
}
