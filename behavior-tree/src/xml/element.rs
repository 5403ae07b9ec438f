//! One element as it is being translated: its attributes are taken one by one, so none is lost unseen.

use affect_core::Name;
use roxmltree::{Attribute, Node};

use super::files::{Source, Version};
use super::location::{Errors, Location, Origin};
use crate::spec::ValueSpec;

/// Attributes that editors add, which mean nothing to a running tree.
const REMARKS: [&str; 4] = ["_description", "_uid", "_fullpath", "_fullPath"];

pub(super) struct Element<'a> {
    /// Which node it is: the tag, or for `<Action ID="…">` and its like, the ID.
    pub(super) id: &'a str,
    pub(super) xml: Node<'a, 'a>,
    pub(super) source: &'a Source,
    pub(super) origin: Origin,
    untaken: Vec<Attribute<'a, 'a>>,
}

impl<'a> Element<'a> {
    pub(super) fn new(xml: Node<'a, 'a>, source: &'a Source) -> Self {
        let untaken = xml
            .attributes()
            .filter(|attribute| !REMARKS.contains(&attribute.name()))
            .collect();
        Self {
            id: xml.tag_name().name(),
            xml,
            source,
            origin: Origin::new(source.locate(xml)),
            untaken,
        }
    }

    pub(super) fn location(&self) -> Location {
        self.source.locate(self.xml)
    }

    pub(super) fn is_version_three(&self) -> bool {
        self.source.version == Version::Three
    }

    /// The text of an attribute, which goes under `key` in the spec.
    pub(super) fn take(&mut self, attribute: &str, key: &str) -> Option<&'a str> {
        let position = self
            .untaken
            .iter()
            .position(|known| known.name() == attribute)?;
        let attribute = self.untaken.remove(position);
        self.origin.put(&[key], Origin::new(self.locate(attribute)));
        Some(attribute.value())
    }

    pub(super) fn require(
        &mut self,
        attribute: &str,
        key: &str,
        errors: &mut Errors,
    ) -> Option<&'a str> {
        self.take(attribute, key).or_else(|| {
            errors.add(
                self.location(),
                format_args!("`{}` needs `{attribute}`", self.id),
            )
        })
    }

    /// An attribute that a node needs, as a number or a reference.
    pub(super) fn port(
        &mut self,
        attribute: &str,
        key: &str,
        errors: &mut Errors,
    ) -> Option<ValueSpec> {
        self.require(attribute, key, errors)
            .map(|text| value(attribute, text))
    }

    /// The first of `attributes` that is there, which must be a plain number.
    pub(super) fn number(
        &mut self,
        attributes: &[&str],
        key: &str,
        errors: &mut Errors,
    ) -> Option<f64> {
        let (attribute, text) = attributes
            .iter()
            .find_map(|attribute| Some((attribute, self.take(attribute, key)?)))?;
        number(text).or_else(|| {
            errors.add(
                self.location(),
                format_args!(
                    "`{attribute}` of `{}` must be a number, not `{text}`",
                    self.id
                ),
            )
        })
    }

    /// Whether any of `attributes` is true.
    pub(super) fn flag(&mut self, attributes: &[&str], key: &str, errors: &mut Errors) -> bool {
        let mut is_set = false;
        for attribute in attributes {
            match self
                .take(attribute, key)
                .map(|text| text.trim().to_lowercase())
                .as_deref()
            {
                Some("true" | "1") => is_set = true,
                Some("false" | "0") | None => {}
                Some(other) => {
                    errors.add::<()>(
                        self.location(),
                        format_args!("`{attribute}` must be true or false, not `{other}`"),
                    );
                }
            }
        }
        is_set
    }

    /// All the attributes left, as arguments, except those that BehaviorTree.CPP reserves.
    pub(super) fn take_ports(&mut self) -> Vec<(Name, ValueSpec)> {
        let (reserved, ports): (Vec<_>, Vec<_>) = self
            .untaken
            .drain(..)
            .partition(|attribute| attribute.name().starts_with('_'));
        self.untaken = reserved;
        let mut arguments = Vec::new();
        for port in ports {
            self.origin
                .put(&["args", port.name()], Origin::new(self.locate(port)));
            arguments.push((port.name().into(), value(port.name(), port.value())));
        }
        arguments
    }

    /// Notes each attribute that nothing took.
    pub(super) fn finish(self, errors: &mut Errors) -> Origin {
        for &attribute in &self.untaken {
            let (name, id) = (attribute.name(), self.id);
            let message = match name.starts_with('_') {
                true if attribute.value().trim().is_empty() => continue,
                true => format!(
                    "`{name}` on `{id:.80}` is not supported: scripts cannot be run; use a condition or an action"
                ),
                false => format!("`{id:.80}` has no port `{name}`"),
            };
            errors.add::<()>(self.locate(attribute), message);
        }
        self.origin
    }

    fn locate(&self, attribute: Attribute<'_, '_>) -> Location {
        self.source.at(attribute.range().start)
    }
}

/// What the text of a port means. XML has only text, so what looks like a number or a flag is one.
pub(super) fn value(port: &str, text: &str) -> ValueSpec {
    match text.trim() {
        "=" | "{=}" => ValueSpec::Reference(port.into()),
        "true" | "True" | "TRUE" => true.into(),
        "false" | "False" | "FALSE" => false.into(),
        _ => number(text).map_or_else(|| text.into(), ValueSpec::Number),
    }
}

/// Codes such as `007`, and whole numbers that an `f64` would round, are not numbers: they keep their digits.
pub(super) fn number(text: &str) -> Option<f64> {
    let text = text.trim();
    let digits = text.trim_start_matches(['+', '-']);
    let is_whole = digits.bytes().all(|byte| byte.is_ascii_digit());
    let is_code = is_whole && (digits.len() > 15 || digits.len() > 1 && digits.starts_with('0'));
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && !is_code)
}
