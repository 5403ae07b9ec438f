//! Expands subtrees where they are used, and keeps track of what their keys stand for.

use std::collections::BTreeMap;

use affect_core::{Name, Table, Tag};

use super::arguments::call_summary;
use super::faults::Faults;
use super::{Compiler, Lowered, Role, Site};
use crate::leaf::Argument;
use crate::outline::{NodeId, NodeKind};
use crate::program::{Op, Program};
use crate::spec::NodeSpec;
use crate::status::Status;
use crate::trail::Trail;

pub(super) struct Subtrees<'a> {
    definitions: Vec<Definition<'a>>,
    positions: BTreeMap<Tag, usize>,
    /// The uses being expanded, outermost first.
    scopes: Vec<Scope<'a>>,
    /// How often each prefix for private keys has been given out.
    prefixes: BTreeMap<Tag, usize>,
    is_checking_unused: bool,
}

struct Definition<'a> {
    name: &'a Name,
    top: &'a NodeSpec,
    trail: Trail,
    is_reached: bool,
}

/// One use of a subtree.
struct Scope<'a> {
    subtree: &'a Name,
    parameters: BTreeMap<Tag, Argument>,
    /// For a private use, what its own keys begin with.
    prefix: Option<String>,
    /// The same for the keys that start with `_`, which BehaviorTree.CPP never shares.
    underscored: Option<String>,
    /// The keys that were looked up through it.
    mentioned: BTreeMap<Tag, Name>,
}

impl Scope<'_> {
    fn prefix_of(&self, key: &Name) -> Option<&String> {
        self.prefix.as_ref().or(self
            .underscored
            .as_ref()
            .filter(|_| key.as_str().starts_with('_')))
    }
}

impl<'a> Subtrees<'a> {
    pub(super) fn new(table: &'a Table<NodeSpec>, trail: &Trail, faults: &mut Faults) -> Self {
        let each = faults.entries(trail, table).into_iter();
        let definitions: Vec<_> = each
            .map(|(name, top)| Definition {
                name,
                top,
                trail: trail.name(name),
                is_reached: false,
            })
            .collect();
        Self {
            positions: definitions
                .iter()
                .map(|definition| definition.name.tag())
                .zip(0..)
                .collect(),
            definitions,
            scopes: Vec::new(),
            prefixes: BTreeMap::new(),
            is_checking_unused: false,
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.scopes.len()
    }

    /// The nearest parameter of this name, or else the key on the blackboard.
    pub(super) fn resolve(&mut self, key: &Name) -> Argument {
        for scope in self.scopes.iter_mut().rev() {
            scope
                .mentioned
                .entry(key.tag())
                .or_insert_with(|| key.clone());
            if let Some(argument) = scope.parameters.get(&key.tag()) {
                return argument.clone();
            } else if let Some(prefix) = scope.prefix_of(key) {
                return Argument::Key(format!("{prefix}{key}").into());
            }
        }
        Argument::Key(key.clone())
    }

    /// Whether, within a subtree, `key` stands for something of the tree that uses it.
    pub(super) fn is_the_callers(&self, key: &Name) -> bool {
        let key = Name::new(
            key.as_str()
                .trim()
                .trim_start_matches('{')
                .trim_end_matches('}'),
        );
        let is_passed = |scope: &Scope<'_>| {
            scope.parameters.contains_key(&key.tag()) || scope.prefix_of(&key).is_none()
        };
        !key.as_str().starts_with('@') && self.scopes.last().is_some_and(is_passed)
    }

    /// `outer/name/`, then `outer/name#2/`: made of names, so that the keys survive edits elsewhere.
    fn new_prefix(&mut self, name: &Name) -> String {
        let outer = self
            .scopes
            .iter()
            .rev()
            .find_map(|scope| scope.prefix.as_deref());
        let stem = format!("{}{name}", outer.unwrap_or_default());
        let uses = self.prefixes.entry(Tag::new(&stem)).or_default();
        *uses += 1;
        if *uses == 1 {
            format!("{stem}/")
        } else {
            format!("{stem}#{uses}/")
        }
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn subtree(&mut self, site: &Site<'a>) -> Option<Lowered> {
        let (keys, trail) = (site.keys, site.trail.key("subtree"));
        let written = keys.subtree.as_ref()?;
        let args = self.arguments(&keys.args, &site.trail.key("args"));
        let Some(&position) = self.subtrees.positions.get(&written.tag()) else {
            let known = self
                .subtrees
                .definitions
                .iter()
                .map(|definition| definition.name.as_str());
            return self
                .faults
                .unknown(&trail, "subtree", written.as_str(), known);
        };
        let users = self.subtrees.scopes.iter().map(|scope| scope.subtree);
        let cycle: Vec<&str> = users
            .skip_while(|&user| user != written)
            .map(Name::as_str)
            .collect();
        if !cycle.is_empty() {
            return self.faults.add(
                &trail,
                format_args!(
                    "subtree `{written}` uses itself: {} → {written}",
                    cycle.join(" → ")
                ),
            );
        } else if self.subtrees.is_checking_unused && self.subtrees.definitions[position].is_reached
        {
            // It has been checked, and what is built now is thrown away.
            return None;
        }
        self.expand(site, position, &args?)
    }

    /// Finds the faults in subtrees that the root never reaches.
    pub(super) fn check_unused_subtrees(&mut self) {
        self.subtrees.is_checking_unused = true;
        for position in 0..self.subtrees.definitions.len() {
            let Definition {
                top,
                trail,
                is_reached: false,
                ..
            } = &self.subtrees.definitions[position]
            else {
                continue;
            };
            let user = Site {
                keys: &top.0,
                trail: trail.clone(),
                kind: NodeKind::Subtree,
                id: NodeId::ROOT,
                depth: 0,
                role: Role::Question,
            };
            self.program = Program::default();
            self.expand(&user, position, &Table::new());
        }
    }

    fn expand(
        &mut self,
        site: &Site<'a>,
        position: usize,
        args: &Table<Argument>,
    ) -> Option<Lowered> {
        let definition = &mut self.subtrees.definitions[position];
        definition.is_reached = true;
        let (name, top, trail) = (definition.name, definition.top, definition.trail.clone());
        let defaults = self
            .arguments(&top.0.params, &trail.key("params"))
            .unwrap_or_default();
        let parameters = defaults
            .iter()
            .chain(args.iter())
            .map(|(name, argument)| (name.tag(), argument.clone()))
            .collect();
        let prefix = (site.keys.private == Some(true)).then(|| {
            self.subtrees
                .new_prefix(site.keys.name.as_ref().unwrap_or(name))
        });
        let underscored = (self.is_btcpp && prefix.is_none())
            .then(|| self.subtrees.new_prefix(&format!("{name}.own").into()));
        self.faults.spend(
            prefix.iter().chain(&underscored).map(String::len).sum(),
            &trail,
        )?;
        defaults
            .names()
            .chain(args.names())
            .for_each(|name| self.bare_names.note_key(name));

        self.subtrees.scopes.push(Scope {
            subtree: name,
            parameters,
            prefix,
            underscored,
            mentioned: BTreeMap::new(),
        });
        let estimate = self.node(top, trail, Some(site), site.role);
        let mut mentioned = self.subtrees.scopes.pop()?.mentioned;
        let estimate = estimate?;

        // A use that states `private` may come from BehaviorTree.CPP, where spare ports are allowed.
        if site.keys.private.is_none() {
            mentioned.extend(defaults.names().map(|name| (name.tag(), name.clone())));
            for spare in args
                .names()
                .filter(|name| !mentioned.contains_key(&name.tag()))
            {
                let trail = site.trail.key("args").name(spare);
                self.faults.unknown::<()>(
                    &trail,
                    "parameter",
                    spare.as_str(),
                    mentioned.values().map(Name::as_str),
                );
            }
        }
        Lowered::new(
            Op::map([Status::Failure, Status::Success]),
            call_summary(name, args),
            estimate,
        )
    }
}
