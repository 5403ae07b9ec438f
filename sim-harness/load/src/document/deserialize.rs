//! A document to a spec, finding every fault of shape on the way.

use affect_core::Tag;
use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{
    DeserializeOwned, DeserializeSeed, Error, Expected, MapAccess, SeqAccess, Unexpected, Visitor,
};
use serde::{Deserializer, forward_to_deserialize_any};

use super::error::ShapeError;
use super::node::{Node, Value, with_key};
use crate::diagnostic::Diagnostics;

impl Node {
    /// The spec that this document holds, less any faulty parts, which are noted.
    ///
    /// serde stops at the first fault. So each is mended or cut out, and reading starts again;
    /// compiling what is left then finds the rest.
    pub fn salvage<T: DeserializeOwned>(&mut self, diagnostics: &mut Diagnostics) -> Option<T> {
        // A newer file has keys that we cannot know, and one message says it all.
        if let Some(format) = self.get("format")
            && let Err(error) =
                <affect_core::Format<1> as serde::Deserialize>::deserialize(Reader(format))
        {
            diagnostics.add(
                format
                    .origin
                    .fault(with_key(Some(&"format".to_owned()), &error.message)),
            );
            return None;
        }
        while !diagnostics.are_enough() {
            match T::deserialize(Reader(self)) {
                Ok(spec) => return Some(spec),
                Err(error) => self.mend(error, None, diagnostics)?,
            }
        }
        None
    }

    /// Notes `error` and takes its cause out of the document. `None` if that is this whole node.
    fn mend(
        &mut self,
        mut error: ShapeError,
        key: Option<&String>,
        diagnostics: &mut Diagnostics,
    ) -> Option<()> {
        let Some(position) = error.trail.pop() else {
            if !self.is_damaged {
                diagnostics.add(self.origin.fault(with_key(key, &error.message)));
            }
            return None;
        };
        let meant = error
            .meant
            .filter(|&meant| error.trail.is_empty() && self.get(meant).is_none());
        let own_key = self.entries().get(position).map(|(key, _)| key.clone());
        let mended =
            self.children_mut()
                .nth(position)?
                .mend(error, own_key.as_ref().or(key), diagnostics);
        match (mended, meant, &mut self.value) {
            (Some(()), ..) => {}
            (None, Some(meant), Value::Table(entries)) => {
                meant.clone_into(&mut entries[position].0)
            }
            (None, ..) => {
                self.remove(position);
                self.is_damaged = true;
            }
        }
        Some(())
    }
}

#[derive(Clone, Copy)]
struct Reader<'a>(&'a Node);

impl Reader<'_> {
    fn mismatch(self, expected: &dyn Expected) -> ShapeError {
        let found = match &self.0.value {
            Value::Flag(flag) => Unexpected::Bool(*flag),
            Value::Whole(whole) => {
                i64::try_from(*whole).map_or(Unexpected::Float(*whole as f64), Unexpected::Signed)
            }
            Value::Number(number) => Unexpected::Float(*number),
            Value::Text(text) => Unexpected::Str(text),
            Value::List(_) => Unexpected::Seq,
            Value::Table(_) => Unexpected::Map,
        };
        Error::invalid_type(found, expected)
    }
}

macro_rules! whole_numbers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ShapeError> {
            match self.0.value {
                // JSON writers and spreadsheets turn 3 into 3.0.
                Value::Number(number) if number.fract() == 0.0 && number.abs() < 9e15 => visitor.visit_i64(number as i64),
                _ => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = ShapeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ShapeError> {
        match &self.0.value {
            Value::Flag(flag) => visitor.visit_bool(*flag),
            Value::Whole(whole) => match (i64::try_from(*whole), u64::try_from(*whole)) {
                (Ok(signed), _) => visitor.visit_i64(signed),
                (_, Ok(unsigned)) => visitor.visit_u64(unsigned),
                _ => visitor.visit_f64(*whole as f64),
            },
            Value::Number(number) => visitor.visit_f64(*number),
            Value::Text(text) => visitor.visit_str(text),
            Value::Table(entries) => visitor.visit_map(Entries { entries, next: 0 }),
            Value::List(items) => {
                let mut list = Items { items, next: 0 };
                let value = visitor.visit_seq(&mut list)?;
                if list.next < items.len() {
                    return Err(Error::invalid_length(
                        items.len(),
                        &format!("a list of {}", list.next).as_str(),
                    ));
                }
                Ok(value)
            }
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ShapeError> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, ShapeError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, ShapeError> {
        self.deserialize_map(visitor)
    }

    /// Not by way of `deserialize_any`, which would compile a reader of lists for every struct.
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ShapeError> {
        match &self.0.value {
            Value::Table(entries) => visitor.visit_map(Entries { entries, next: 0 }),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        choices: &[&str],
        visitor: V,
    ) -> Result<V::Value, ShapeError> {
        match &self.0.value {
            Value::Text(written) => {
                let choice = choices
                    .iter()
                    .find(|choice| Tag::new(choice) == Tag::new(written));
                visitor.visit_enum(StrDeserializer::new(
                    choice.map_or(written, |choice| choice),
                ))
            }
            Value::Table(entries) if entries.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(Entries { entries, next: 0 }))
            }
            _ => Err(Error::custom(format_args!(
                "expected exactly one of \"{}\"",
                choices.join("\", \"")
            ))),
        }
    }

    whole_numbers!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);

    forward_to_deserialize_any! {
        bool f32 f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct identifier ignored_any
    }
}

struct Items<'a> {
    items: &'a [Node],
    next: usize,
}

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = ShapeError;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, ShapeError> {
        let Some(item) = self.items.get(self.next) else {
            return Ok(None);
        };
        self.next += 1;
        seed.deserialize(Reader(item))
            .map(Some)
            .map_err(|error| error.within(self.next - 1))
    }
}

struct Entries<'a> {
    entries: &'a [(String, Node)],
    next: usize,
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = ShapeError;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, ShapeError> {
        let Some((key, _)) = self.entries.get(self.next) else {
            return Ok(None);
        };
        seed.deserialize(StrDeserializer::<ShapeError>::new(key))
            .map(Some)
            .map_err(|error| error.within(self.next))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(
        &mut self,
        seed: V,
    ) -> Result<V::Value, ShapeError> {
        let (_, value) = self
            .entries
            .get(self.next)
            .ok_or_else(|| ShapeError::custom("a value is missing"))?;
        self.next += 1;
        seed.deserialize(Reader(value))
            .map_err(|error| error.within(self.next - 1))
    }
}
