//! One value that is changed in a document before it is read, as by `--set`.

use std::path::Path;
use std::str::FromStr;

use affect_core::{Name, Problems};
use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::document::{Node, Origin, Value};
use crate::source::Source;
use crate::splice::Splicer;
use crate::stock::is_stock;

/// One `--set`: a dotted key and a TOML value.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Written", try_from = "Written")]
pub struct Setting {
    keys: Vec<String>,
    value: Node,
    written: Written,
}

/// A setting as it was given, which is how a save holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Written {
    key: String,
    value: String,
}

impl PartialEq for Setting {
    fn eq(&self, other: &Self) -> bool {
        self.written == other.written
    }
}

impl From<Setting> for Written {
    fn from(setting: Setting) -> Self {
        setting.written
    }
}

impl TryFrom<Written> for Setting {
    type Error = String;

    fn try_from(Written { key, value }: Written) -> Result<Self, String> {
        Self::new("--set", &key, &value)
    }
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let (key, value) = written.split_once('=').ok_or("write it as key=value")?;
        Self::new("--set", key, value)
    }
}

impl Setting {
    /// What another `flag` stands for, so that a fault in it is put down to that.
    pub fn by_flag(flag: &str, written: &str) -> Result<Self, String> {
        let mut setting: Self = written.parse()?;
        setting.value.origin.file = Path::new(flag).into();
        Ok(setting)
    }

    /// `flag` is what errors say that it came from.
    pub fn new(flag: &str, key: &str, value: &str) -> Result<Self, String> {
        let written = Written {
            key: key.trim().to_owned(),
            value: value.trim().to_owned(),
        };
        // A path in the value is relative to this "file", which is to say to the working directory.
        let label = format!("{flag} {}", key.trim().replace(['/', '\\'], " "));
        let origin = Origin {
            file: Path::new(&label).into(),
            line: None,
        };
        let parsed = Node::parse(&Source {
            path: origin.file.clone(),
            text: format!("value = {value}"),
        });
        let is_bare_word =
            !value.trim().is_empty() && !value.trim_start().starts_with(['[', '{', '"', '\'']);
        let mut value = match parsed.map(|mut table| table.take("value")) {
            Ok(Some(value)) => value,
            // The shell has probably eaten its quotes.
            _ if is_bare_word => origin.holding(Value::Text(value.trim().to_owned())),
            _ => return Err(format!("`{value}` is not a TOML value")),
        };
        forget_lines(&mut value);
        Ok(Self {
            keys: dotted(key).ok_or_else(|| format!("`{key}` is not a dotted key"))?,
            value,
            written,
        })
    }

    pub fn value(&self) -> &Node {
        &self.value
    }

    /// What `document` has under its key.
    pub fn find<'a>(&self, document: &'a Node) -> Option<&'a Node> {
        (self.keys.iter()).try_fold(document, |node, key| {
            node.children().nth(position(node, key)?)
        })
    }

    pub fn has_key_of(&self, other: &Self) -> bool {
        self.keys
            .iter()
            .map(|key| Name::new(key))
            .eq(other.keys.iter().map(|key| Name::new(key)))
    }

    /// If the value names a file, opens those that the key leads through, so that it is set before they are spliced.
    pub fn make_way(&self, document: &mut Node, splicer: &Splicer<'_>) {
        let is_path = |text: &str| {
            let extension = Path::new(text).extension().unwrap_or_default();
            is_stock(Path::new(text))
                || ["toml", "json", "xml"]
                    .iter()
                    .any(|known| extension.eq_ignore_ascii_case(known))
        };
        let extends = self.keys.last().is_some_and(|key| key == "extends");
        if !extends && !self.value.as_text().is_some_and(is_path) {
            return;
        }
        let mut node = document;
        for key in &self.keys {
            splicer.unfold(node);
            match position(node, key).and_then(|position| node.children_mut().nth(position)) {
                Some(inner) => node = inner,
                None => return,
            }
        }
    }

    /// Whether the key leads through the name of a file, which must be spliced in first.
    pub fn enters_a_file(&self, document: &Node) -> bool {
        let mut on_the_way = self.keys.iter().scan(Some(document), |node, key| {
            let here = (*node)?;
            *node = position(here, key).and_then(|position| here.children().nth(position));
            Some(here)
        });
        on_the_way.any(|node| node.as_text().is_some())
    }

    /// `declarations` are the tables of `document` whose keys are names.
    pub fn apply(&self, document: &mut Node, declarations: &[&str]) -> Result<(), Diagnostic> {
        let origin = &self.value.origin;
        // Changing a part of a declaration that does not exist would quietly make a new one.
        if let [table, name, _, ..] = &self.keys[..]
            && let Some(declared) = document
                .get(table)
                .filter(|_| declarations.contains(&table.as_str()))
            && position(declared, name).is_none()
        {
            return Err(origin.fault(Problems::of_unknown(
                "name",
                name,
                declared.entries().iter().map(|(name, _)| name.as_str()),
            )));
        }
        let mut node = document;
        for key in &self.keys {
            let position = match (position(node, key), &mut node.value) {
                (Some(position), _) => position,
                (None, Value::Table(entries)) => {
                    entries.push((key.clone(), origin.holding(Value::Table(Vec::new()))));
                    entries.len() - 1
                }
                (None, Value::List(items)) if key.parse() == Ok(items.len()) => {
                    items.push(origin.holding(Value::Table(Vec::new())));
                    items.len() - 1
                }
                (None, Value::List(items)) => {
                    return Err(origin.fault(format_args!(
                        "`{key}` is no position in this list of {}; the first is 0",
                        items.len()
                    )));
                }
                (None, _) => {
                    return Err(origin.fault(format_args!("there is no table to hold `{key}`")));
                }
            };
            node = node
                .children_mut()
                .nth(position)
                .ok_or_else(|| origin.fault("there is no such key"))?;
        }
        *node = self.value.clone();
        Ok(())
    }
}

fn position(node: &Node, key: &str) -> Option<usize> {
    match &node.value {
        Value::List(items) => key.parse().ok().filter(|&position| position < items.len()),
        _ => node
            .entries()
            .iter()
            .position(|(known, _)| Name::new(known) == *key),
    }
}

/// The parts of `a.b."c.d"` or `a[0].b`.
fn dotted(key: &str) -> Option<Vec<String>> {
    let (mut parts, mut quote) = (vec![String::new()], None);
    for letter in key.chars() {
        match (letter, quote) {
            ('"' | '\'', None) => quote = Some(letter),
            (_, Some(open)) if letter == open => quote = None,
            ('.' | '[', None) => parts.push(String::new()),
            (']', None) => {}
            _ => parts.last_mut()?.push(letter),
        }
    }
    let parts = parts
        .iter()
        .map(|part| Some(part.trim().to_owned()).filter(|part| !part.is_empty()));
    parts
        .collect::<Option<_>>()
        .filter(|parts: &Vec<_>| quote.is_none() && parts.len() <= 100)
}

fn forget_lines(node: &mut Node) {
    node.origin.line = None;
    node.children_mut().for_each(forget_lines);
}
