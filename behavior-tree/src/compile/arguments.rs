//! Turns written values into checked ones, and references into parameters or blackboard keys.

use std::ops::RangeInclusive;

use affect_core::{Name, Place, Table};

use super::{Compiler, all};
use crate::leaf::Argument;
use crate::spec::ValueSpec;
use crate::trail::Trail;
use crate::value::{NotFinite, Value};

impl Compiler<'_> {
    pub(super) fn initial_values(
        &mut self,
        table: &Table<ValueSpec>,
        trail: &Trail,
    ) -> Vec<(Name, Value)> {
        let mut values = Vec::new();
        for (key, spec) in self.faults.entries(trail, table) {
            let trail = trail.name(key);
            let value = match self.argument(spec, &trail) {
                Some(Argument::Fixed(value)) => Some(value),
                Some(Argument::Key(_)) => self
                    .faults
                    .add(&trail, "an initial value cannot refer to another key"),
                None => None,
            };
            values.extend(self.writable_key(key, &trail).zip(value));
        }
        // In the blackboard's own order, so that filling one only ever appends.
        values.sort_by_key(|(key, _)| key.tag());
        values
    }

    pub(super) fn arguments(
        &mut self,
        table: &Option<Table<ValueSpec>>,
        trail: &Trail,
    ) -> Option<Table<Argument>> {
        let Some(table) = table else {
            return Some(Table::new());
        };
        let each = self.faults.entries(trail, table).into_iter();
        let arguments =
            all(each
                .map(|(name, spec)| Some((name.clone(), self.argument(spec, &trail.name(name))?))));
        arguments.map(Table::from_iter)
    }

    pub(super) fn argument(&mut self, spec: &ValueSpec, trail: &Trail) -> Option<Argument> {
        let value = match spec {
            ValueSpec::Reference(key) => return self.reference(key, trail),
            ValueSpec::Number(number) => {
                Value::number(*number).or_else(|| self.faults.add(trail, NotFinite(*number)))?
            }
            ValueSpec::Flag(flag) => Value::Flag(*flag),
            ValueSpec::Name(name) => {
                self.faults.spend(name.as_str().len(), trail)?;
                Value::Name(name.clone())
            }
            ValueSpec::Place(coordinates) => Value::Place(self.place(coordinates, trail)?),
        };
        Some(Argument::Fixed(value))
    }

    /// An argument that must be a number in `range`, or a key.
    pub(super) fn number(
        &mut self,
        spec: &ValueSpec,
        trail: &Trail,
        range: RangeInclusive<f64>,
    ) -> Option<Argument> {
        let argument = self.argument(spec, trail)?;
        if let Argument::Fixed(value) = &argument {
            let Some(number) = value.as_number() else {
                return self.faults.add(
                    trail,
                    format_args!(
                        r#"`{value}` is not a number; write one, or a "{{key}}" of the blackboard"#
                    ),
                );
            };
            self.faults.within(trail, number, range)?;
        }
        Some(argument)
    }

    /// What a key stands for here. It may be written with or without braces.
    pub(super) fn key(&mut self, key: &Name, trail: &Trail) -> Option<Argument> {
        match ValueSpec::from(key.as_str()) {
            ValueSpec::Reference(key) => self.reference(&key, trail),
            _ => self.reference(key, trail),
        }
    }

    pub(super) fn writable_key(&mut self, key: &Name, trail: &Trail) -> Option<Name> {
        match self.key(key, trail)? {
            Argument::Key(key) => Some(key),
            Argument::Fixed(value) => self.faults.add(
                trail,
                format_args!(r#"`{key}` cannot be written, because its subtree is given the fixed value `{value}`; give it a "{{key}}""#),
            ),
        }
    }

    fn reference(&mut self, key: &Name, trail: &Trail) -> Option<Argument> {
        let global = key.as_str().strip_prefix('@').map(Name::new);
        if global.as_ref().unwrap_or(key).is_blank() {
            return self.faults.add(trail, "a key cannot be blank");
        }
        self.bare_names.note_key(key);
        let argument = global.map_or_else(|| self.subtrees.resolve(key), Argument::Key);
        let length = match &argument {
            Argument::Key(key) => {
                self.keys.insert(key.tag());
                key.as_str().len()
            }
            Argument::Fixed(value) => value.as_name().map_or(0, |name| name.as_str().len()),
        };
        self.faults
            .spend(key.as_str().len() + length + self.subtrees.depth(), trail)?;
        Some(argument)
    }

    fn place(&mut self, coordinates: &[f64], trail: &Trail) -> Option<Place> {
        Place::from_written(coordinates).map_or_else(|error| self.faults.add(trail, error), Some)
    }
}

/// `name(key = value, …)`, or just the name.
pub(super) fn call_summary(name: impl std::fmt::Display, args: &Table<Argument>) -> String {
    let each: Vec<String> = args
        .iter()
        .map(|(key, value)| format!("{key} = {value}"))
        .collect();
    if each.is_empty() {
        name.to_string()
    } else {
        format!("{name}({})", each.join(", "))
    }
}
