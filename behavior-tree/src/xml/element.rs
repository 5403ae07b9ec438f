//! One element as it is being translated: its attributes are taken one by one, so none is lost unseen.

use affect_core::{Name, nearest_spelling};
use roxmltree::{Attribute, Node};

use super::files::{Source, Version};
use super::location::{Errors, Location, Origin};
use crate::spec::{Ending, Keys, ValueSpec};
use crate::value::spelt_number;

/// Attributes that editors add, which mean nothing to a running tree.
const REMARKS: [&str; 4] = ["_description", "_uid", "_fullpath", "_fullPath"];

/// The attributes that hold scripts, with their keys in a spec.
pub(super) const HOOKS: [(&str, &str); 8] = [
    ("_failureIf", "failure_if"),
    ("_successIf", "success_if"),
    ("_skipIf", "skip_if"),
    ("_while", "only_while"),
    ("_onSuccess", "on_success"),
    ("_onFailure", "on_failure"),
    ("_post", "on_end"),
    ("_onHalted", "on_halt"),
];

pub(super) const ENDINGS: [(&str, Ending); 4] = [
    ("FAILURE", Ending::Failure),
    ("SUCCESS", Ending::Success),
    ("RUNNING", Ending::Running),
    ("SKIPPED", Ending::Skipped),
];

pub(super) struct Element<'a> {
    /// Which node it is: the tag, or for `<Action ID="…">` and its like, the ID.
    pub(super) id: &'a str,
    pub(super) xml: Node<'a, 'a>,
    pub(super) source: &'a Source,
    pub(super) origin: Origin,
    /// What `<TreeNodesModel>` gives its ports.
    pub(super) defaults: Defaults<'a>,
    untaken: Vec<Attribute<'a, 'a>>,
}

pub(super) type Defaults<'a> = std::rc::Rc<[(&'a str, &'a str)]>;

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
            defaults: Defaults::default(),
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

    /// The text of a port, or else the model's default. Groot writes a port that was left alone as empty.
    pub(super) fn optional(&mut self, attribute: &str, key: &str) -> Option<&'a str> {
        let written = self
            .take(attribute, key)
            .filter(|text| !text.trim().is_empty());
        written.or_else(|| Some(self.defaults.iter().find(|(port, _)| *port == attribute)?.1))
    }

    pub(super) fn optional_port(&mut self, attribute: &str, key: &str) -> Option<ValueSpec> {
        self.optional(attribute, key)
            .map(|text| value(attribute, text))
    }

    pub(super) fn require(
        &mut self,
        attribute: &str,
        key: &str,
        errors: &mut Errors,
    ) -> Option<&'a str> {
        self.optional(attribute, key)
            .or(self.xml.attribute(attribute))
            .or_else(|| {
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

    /// A port that must be a plain number, if it is there.
    pub(super) fn number(
        &mut self,
        attribute: &str,
        key: &str,
        errors: &mut Errors,
    ) -> Option<f64> {
        let text = self.optional(attribute, key)?;
        spelt_number(text).or_else(|| {
            errors.add(
                self.location(),
                format_args!(
                    "`{attribute}` of `{}` must be a number, not `{text}`",
                    self.id
                ),
            )
        })
    }

    pub(super) fn flag(&mut self, attribute: &str, key: &str, errors: &mut Errors) -> Option<bool> {
        match self
            .optional(attribute, key)?
            .trim()
            .to_lowercase()
            .as_str()
        {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            other => errors.add(
                self.location(),
                format_args!("`{attribute}` must be true or false, not `{other}`"),
            ),
        }
    }

    pub(super) fn ending(
        &mut self,
        attribute: &str,
        key: &str,
        errors: &mut Errors,
    ) -> Option<Ending> {
        let text = self.optional(attribute, key)?.trim();
        let known = ENDINGS
            .iter()
            .find(|(word, _)| word.eq_ignore_ascii_case(text));
        known.map(|&(_, ending)| ending).or_else(|| {
            errors.add(
                self.location(),
                format_args!(
                    "`{attribute}` must be FAILURE, SUCCESS, RUNNING or SKIPPED, not `{text}`"
                ),
            )
        })
    }

    pub(super) fn has_hooks(&self) -> bool {
        HOOKS.iter().any(|(attribute, _)| {
            self.xml
                .attribute(*attribute)
                .is_some_and(|script| !script.trim().is_empty())
        })
    }

    /// Moves its pre- and post-conditions into `keys`.
    pub(super) fn take_hooks(&mut self, keys: &mut Keys) {
        let slots = [
            &mut keys.failure_if,
            &mut keys.success_if,
            &mut keys.skip_if,
            &mut keys.only_while,
            &mut keys.on_success,
            &mut keys.on_failure,
            &mut keys.on_end,
            &mut keys.on_halt,
        ];
        for ((attribute, key), slot) in HOOKS.into_iter().zip(slots) {
            *slot = self.optional(attribute, key).map(Box::from).or(slot.take());
        }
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
                true => {
                    let nearest = nearest_spelling(name, HOOKS.map(|(attribute, _)| attribute));
                    let advice = nearest.map(|nearest| format!("; did you mean `{nearest}`?"));
                    format!(
                        "`{id:.80}` cannot have `{name}`{}",
                        advice.unwrap_or_default()
                    )
                }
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
        _ => spelt_number(text).map_or_else(|| text.into(), ValueSpec::Number),
    }
}
