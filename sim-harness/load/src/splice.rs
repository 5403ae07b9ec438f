//! Putting the files that a document names in the place of their names.

use std::path::{Path, PathBuf};

use crate::brain_form::{check_size, is_mood_table, label_brain};
use crate::diagnostic::Diagnostics;
use crate::document::{Node, Value};
use crate::source::{Limit, Resolver, Source, fetch, tidy};

/// What a file is expected to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Profile,
    /// A tree, a network, or a table from mood to brain.
    Brain,
    Tree,
    /// TOML or JSON that may extend another file of its kind.
    Settings,
    /// TOML or JSON whose reader sees to any files that it names.
    Plain,
}

#[allow(missing_debug_implementations)]
pub struct Splicer<'a> {
    resolver: &'a dyn Resolver,
    pub diagnostics: Diagnostics,
    /// The files being read, outermost first.
    open: Vec<PathBuf>,
    /// Many characters may name one file, and each gets its own copy. `None` once past the limit.
    bytes_left: Option<usize>,
}

impl<'a> Splicer<'a> {
    const DEEPEST: usize = 32;
    /// A file's names are found by parsing it, and this much of the densest TOML takes most of a second.
    const MOST_BYTES: usize = 3 << 20;

    pub fn new(resolver: &'a dyn Resolver) -> Self {
        Self {
            resolver,
            diagnostics: Diagnostics::default(),
            open: Vec::new(),
            bytes_left: Some(Self::MOST_BYTES),
        }
    }

    /// The document in a file, with all that it names spliced in.
    pub fn read(&mut self, path: &Path, bytes: &[u8], content: Content) -> Option<Node> {
        self.bytes_left = self.bytes_left.map(|left| left.saturating_sub(bytes.len()));
        self.parse(path, bytes, content)
    }

    fn parse(&mut self, path: &Path, bytes: &[u8], content: Content) -> Option<Node> {
        let source = self
            .diagnostics
            .check(Source::decode(path, bytes, Limit::HandWritten))?;
        // A failed export leaves one, and it would pass for a file that sets nothing.
        if source.text.trim().is_empty() {
            self.diagnostics
                .add(source.fault(None, "the file is empty"));
            return None;
        }
        let node = match content {
            #[cfg(feature = "xml")]
            Content::Profile if source.is_xml() => {
                crate::eep_xml::parse(&source, &mut self.diagnostics)?
            }
            #[cfg(feature = "xml")]
            Content::Brain | Content::Tree if source.is_xml() => {
                let tree = crate::tree_xml::parse(
                    &source,
                    &self.resolver.custom_nodes(),
                    |from, written| self.fetch(from, written),
                );
                return self.diagnostics.check(tree);
            }
            #[cfg(not(feature = "xml"))]
            _ if source.is_xml() => {
                return self.diagnostics.check(Err(source.needs_feature("XML")));
            }
            _ => self.diagnostics.check(Node::parse(&source))?,
        };
        self.open.push(tidy(path));
        let node = self.expand(node, content);
        self.open.pop();
        node
    }

    /// Expands the value under `key`, or takes it out if that fails.
    pub fn splice(&mut self, table: &mut Node, key: &str, content: Content) {
        let Some(slot) = table.get_mut(key) else {
            return;
        };
        let written = std::mem::replace(slot, slot.origin.holding(Value::Flag(false)));
        match self.expand(written, content) {
            Some(expanded) => *slot = expanded,
            None => {
                table.take(key);
                table.is_damaged = true;
            }
        }
    }

    /// Splices each value of the table under `key`.
    pub fn splice_each(&mut self, document: &mut Node, key: &str, content: Content) {
        if let Some(table) = document.get_mut(key) {
            let names: Vec<String> = table
                .entries()
                .iter()
                .map(|(name, _)| name.clone())
                .collect();
            names
                .iter()
                .for_each(|name| self.splice(table, name, content));
        }
    }

    /// Makes a brain ready to be read, once it has been spliced and changed. Only then is it known which strategies it has.
    pub fn finish_brain(&mut self, brain: &mut Node) {
        self.splice_strategies(brain);
        label_brain(brain);
    }

    fn splice_strategies(&mut self, brain: &mut Node) {
        if is_mood_table(brain) {
            return (brain.children_mut()).for_each(|each| self.splice_strategies(each));
        }
        let Some(named) = brain.get_mut("strategies") else {
            return;
        };
        let is_wanted =
            |written: &&str| self.resolver.has_strategies(&named.origin.beside(written));
        let Some(written) = named.as_text().filter(is_wanted) else {
            return;
        };
        let fetched = self.fetch(&named.origin.file, written).map_err(|message| {
            (named.origin).fault(format_args!("{message} (`train` writes strategies)"))
        });
        let fetched = self.diagnostics.check(fetched);
        if let Some(read) =
            fetched.and_then(|(path, bytes)| self.parse(&path, &bytes, Content::Plain))
        {
            // What does not fit is a fault of the brain, and the file has but one line.
            *named = Node {
                origin: named.origin.clone(),
                ..read
            };
        }
    }

    /// Puts the TOML or JSON file that `naming` names in its place, and leaves what that names to [`splice`](Self::splice).
    /// A file that cannot be read stays named, for `splice` to report.
    pub(crate) fn unfold(&self, naming: &mut Node) {
        let mut trial = Self::new(self.resolver);
        let written = naming.as_text();
        if let Some(document) =
            written.and_then(|written| trial.include(naming, written, Content::Plain))
        {
            *naming = document;
        }
    }

    fn expand(&mut self, mut node: Node, content: Content) -> Option<Node> {
        if let Value::Text(written) = &node.value {
            return self.include(&node, written, content);
        }
        let base = if content == Content::Plain {
            None
        } else {
            node.take("extends")
        };
        if content == Content::Brain && is_mood_table(&node) {
            // With `extends`, what stands here may be only a few settings of a tree or a network.
            let is_brain = |value: &Node| base.is_none() || value.as_text().is_some();
            let moods: Vec<String> = node
                .entries()
                .iter()
                .filter(|(_, value)| is_brain(value))
                .map(|(mood, _)| mood.clone())
                .collect();
            moods
                .iter()
                .for_each(|mood| self.splice(&mut node, mood, content));
        } else if content == Content::Brain && node.get("chooser").is_some() {
            self.splice(&mut node, "chooser", content);
            self.splice_each(&mut node, "trees", Content::Tree);
        } else if matches!(content, Content::Brain | Content::Tree) {
            self.diagnostics.check(check_size(&node))?;
        } else if let (Content::Profile, Some(models)) = (content, node.get_mut("models")) {
            models
                .children_mut()
                .for_each(|model| self.model_from_profile(model));
        }
        let bases = match &base {
            Some(Node {
                value: Value::List(bases),
                ..
            }) => bases,
            base => base.as_slice(),
        };
        // Each overrides those before it.
        for base in bases.iter().rev() {
            let written = base.as_text().ok_or_else(|| {
                base.origin
                    .fault("`extends` needs the path of a file, or a list of them")
            });
            let written = self.diagnostics.check(written)?;
            let mut base = self.include(base, written, content)?;
            if content == Content::Profile {
                open_mood_list(&mut base, &node);
            }
            node.inherit(base);
        }
        Some(node)
    }

    /// A model that names a profile is that profile's concern trees. Two profiles may model each other,
    /// so the other's own models are never read.
    fn model_from_profile(&mut self, model: &mut Node) {
        let Some(written) = model.as_text() else {
            return;
        };
        let open = std::mem::take(&mut self.open);
        let profile = self.include(model, written, Content::Settings);
        self.open = open;
        let mut entries = profile
            .map(|profile| profile.entries().to_vec())
            .unwrap_or_default();
        entries.retain(|(key, _)| ["goals", "standards", "preferences"].contains(&key.as_str()));
        model.value = Value::Table(entries);
    }

    fn include(&mut self, naming: &Node, written: &str, content: Content) -> Option<Node> {
        if self.diagnostics.are_enough() {
            return None;
        }
        let fetched = self.fetch(&naming.origin.file, written);
        let fetched =
            fetched.and_then(|(path, bytes)| self.check_chain(&path).map(|()| (path, bytes)));
        let (path, bytes) = self.diagnostics.check(fetched.map_err(|message| {
            let fault = naming.origin.fault(message);
            if self.bytes_left.is_some() {
                fault
            } else {
                fault.made_final()
            }
        }))?;
        self.parse(&path, &bytes, content)
    }

    fn fetch(&mut self, from: &Path, written: &str) -> Result<(PathBuf, Vec<u8>), String> {
        let excess = || {
            format!(
                "the limit is {} MiB for a file and all that it names, counting each use",
                Self::MOST_BYTES >> 20
            )
        };
        let left = self.bytes_left.ok_or_else(excess)?;
        let (path, bytes) = fetch(from, written, self.resolver)?;
        self.bytes_left = left.checked_sub(bytes.len().clamp(128, Limit::HandWritten.bytes()));
        self.bytes_left.map(|_| (path, bytes)).ok_or_else(excess)
    }

    fn check_chain(&self, next: &PathBuf) -> Result<(), String> {
        if let Some(first) = self.open.iter().position(|open| open == next) {
            let circle = self.open[first..].iter().chain([next]);
            let circle: Vec<_> = circle.map(|path| format!("`{}`", path.display())).collect();
            return Err(format!(
                "these files name each other in a circle: {}",
                circle.join(" → ")
            ));
        }
        if self.open.len() > Self::DEEPEST {
            return Err(format!(
                "the limit is {} files that each name the next",
                Self::DEEPEST
            ));
        }
        Ok(())
    }
}

/// A table that declares everyday moods adds them to the list of its `base`, where any other value would replace it.
fn open_mood_list(base: &mut Node, profile: &Node) {
    let is_table = |node: &Node| matches!(node.value, Value::Table(_));
    let adds_moods = profile
        .get("moods")
        .is_some_and(|moods| is_table(moods) && moods.children().any(is_table));
    if let Some(list) = base
        .get_mut("moods")
        .filter(|moods| adds_moods && matches!(moods.value, Value::List(_)))
    {
        let entries = |item: &Node| match item.as_text() {
            Some(name) => vec![(
                name.to_owned(),
                item.origin.holding(Value::Table(Vec::new())),
            )],
            None => item.entries().to_vec(),
        };
        list.value = Value::Table(list.children().flat_map(entries).collect());
    }
}
