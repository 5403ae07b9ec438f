//! The values of a document, and the way from a key path to a line.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use affect_core::{KeyPath, PathStep, Problems, Tag};

use crate::diagnostic::Diagnostic;
use crate::diagnostic::Diagnostics;
use crate::source::Source;
use crate::stock::is_stock;

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub origin: Origin,
    /// A faulty part was cut out and reported, so complaints about what is left would be echoes.
    pub is_damaged: bool,
}

#[derive(Clone, Debug)]
pub enum Value {
    Flag(bool),
    Whole(i128),
    Number(f64),
    Text(String),
    List(Vec<Node>),
    Table(Vec<(String, Node)>),
}

#[derive(Clone, Debug)]
pub struct Origin {
    pub file: Arc<Path>,
    pub line: Option<usize>,
}

impl Origin {
    pub fn new(source: &Source, line: impl Into<Option<usize>>) -> Self {
        Self {
            file: source.path.clone(),
            line: line.into(),
        }
    }

    /// The path `written`, as this file means it.
    pub fn beside(&self, written: &str) -> std::path::PathBuf {
        let folder = self.file.parent().unwrap_or(Path::new(""));
        crate::source::tidy(&folder.join(written.replace('\\', "/")))
    }

    pub fn holding(&self, value: Value) -> Node {
        Node {
            value,
            origin: self.clone(),
            is_damaged: false,
        }
    }

    pub fn fault(&self, message: impl fmt::Display) -> Diagnostic {
        Diagnostic::new(&self.file, self.line, message)
    }
}

/// Each costs a search through the tables, and some are echoes or repeats.
const MOST_LOCATED: usize = 5 * Diagnostics::ENOUGH;

pub(crate) const TOO_DEEP: &str =
    "nested too deeply: the limit is 32 levels of tree in one file, so move a part into a subtree";

impl Node {
    pub fn as_text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// A table's entries; none for any other value.
    pub fn entries(&self) -> &[(String, Node)] {
        match &self.value {
            Value::Table(entries) => entries,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries()
            .iter()
            .find(|(known, _)| known == key)
            .map(|(_, node)| node)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        let position = self.entries().iter().position(|(known, _)| known == key)?;
        self.children_mut().nth(position)
    }

    pub fn take(&mut self, key: &str) -> Option<Node> {
        let position = self.entries().iter().position(|(known, _)| known == key)?;
        self.remove(position)
    }

    /// A list's items or a table's values.
    pub fn children(&self) -> impl Iterator<Item = &Node> {
        let items: &[Node] = if let Value::List(items) = &self.value {
            items
        } else {
            &[]
        };
        items
            .iter()
            .chain(self.entries().iter().map(|(_, node)| node))
    }

    pub fn children_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        let (items, entries): (&mut [Node], &mut [(String, Node)]) = match &mut self.value {
            Value::List(items) => (items, &mut []),
            Value::Table(entries) => (&mut [], entries),
            _ => (&mut [], &mut []),
        };
        items
            .iter_mut()
            .chain(entries.iter_mut().map(|(_, node)| node))
    }

    pub(crate) fn remove(&mut self, position: usize) -> Option<Node> {
        match &mut self.value {
            Value::List(items) => Some(items.remove(position)),
            Value::Table(entries) => Some(entries.remove(position).1),
            _ => None,
        }
    }

    /// Lays this table over `base`: tables merge name by name, and any other value replaces the base's.
    pub fn inherit(&mut self, base: Node) {
        // Two nodes of a tree do not mix, and nor do two curves.
        self.lay_over(base, |key, own, old| match key {
            "root" | "curve" | "filter" => {}
            "subtrees" => own.lay_over(old, |_, _, _| {}),
            _ => own.inherit(old),
        });
    }

    /// Takes the entries that only `base` has, and has `combine` see to those that both have.
    fn lay_over(&mut self, base: Node, combine: fn(&str, &mut Node, Node)) {
        let (Value::Table(own), Value::Table(mut merged)) = (&mut self.value, base.value) else {
            return;
        };
        let mut inherited: hashbrown::HashMap<Tag, usize> = merged
            .iter()
            .enumerate()
            .map(|(position, (key, _))| (Tag::new(key), position))
            .collect();
        for (key, mut node) in own.drain(..) {
            // Each is overridden once, so two colliding names of this table's own stay to be reported.
            match inherited.remove(&Tag::new(&key)) {
                Some(position) => {
                    let old = std::mem::replace(
                        &mut merged[position].1,
                        node.origin.holding(Value::Flag(false)),
                    );
                    combine(&key, &mut node, old);
                    merged[position] = (key, node);
                }
                None => merged.push((key, node)),
            }
        }
        *own = merged;
    }

    /// Notes each of `problems`, found in a spec read from this document, at its file and line.
    pub fn locate(&self, problems: &Problems, diagnostics: &mut Diagnostics) {
        for problem in problems.iter().take(MOST_LOCATED) {
            let (node, is_exact) = self.nearest(problem.path());
            let is_container = matches!(node.value, Value::List(_) | Value::Table(_));
            if node.is_damaged && (is_container || !is_exact) {
                continue;
            }
            let last_key = problem
                .path()
                .steps()
                .iter()
                .rev()
                .find_map(|step| match step {
                    PathStep::Key(key) => Some(key),
                    PathStep::Index(_) => None,
                });
            diagnostics.add(node.origin.fault(with_key(last_key, problem.message())));
        }
    }

    /// `warnings` at their files and lines, but for those in a stock profile, which holds more than any one game uses.
    pub fn located(&self, warnings: &Problems) -> Diagnostics {
        let (mut own, mut diagnostics) = (Problems::new(), Diagnostics::default());
        for warning in warnings
            .iter()
            .filter(|warning| !is_stock(&self.nearest(warning.path()).0.origin.file))
            .take(MOST_LOCATED)
        {
            own.add(warning.path(), warning.message());
        }
        self.locate(&own, &mut diagnostics);
        diagnostics.tidied()
    }

    /// The value of `result`, or `None` after [locating](Self::locate) its problems.
    pub fn check<T>(
        &self,
        result: Result<T, Problems>,
        diagnostics: &mut Diagnostics,
    ) -> Option<T> {
        result
            .map_err(|problems| self.locate(&problems, diagnostics))
            .ok()
    }

    /// The node at `path`, or the last one on the way to it.
    pub fn nearest(&self, path: &KeyPath) -> (&Node, bool) {
        let mut node = self;
        for step in path.steps() {
            let next = match (step, &node.value) {
                (PathStep::Key(key), _) => node.get(key),
                (PathStep::Index(index), Value::List(items)) => items.get(*index),
                (PathStep::Index(_), _) => None,
            };
            match next {
                Some(next) => node = next,
                None => return (node, false),
            }
        }
        (node, true)
    }
}

/// A line may hold many values, so a message that quotes nothing is told which key it is about.
pub(crate) fn with_key(key: Option<&String>, message: &str) -> String {
    match key {
        Some(key) if !message.contains('`') => format!("`{key}`: {message}"),
        _ => message.to_owned(),
    }
}

/// As it would be written on one line of TOML.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |parts: Vec<String>| parts.join(", ");
        match &self.value {
            Value::Flag(flag) => flag.fmt(f),
            Value::Whole(whole) => whole.fmt(f),
            Value::Number(number) => number.fmt(f),
            Value::Text(text) => write!(f, "\"{text}\""),
            Value::List(items) => write!(
                f,
                "[{}]",
                joined(items.iter().map(Node::to_string).collect())
            ),
            Value::Table(entries) => write!(
                f,
                "{{ {} }}",
                joined(
                    entries
                        .iter()
                        .map(|(key, node)| format!("{key} = {node}"))
                        .collect()
                )
            ),
        }
    }
}
