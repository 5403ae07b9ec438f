//! Tiled's JSON as the elements that its XML would have.

use std::borrow::Cow;
use std::fmt;

use affect_load::{Diagnostic, Source};
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::element::{Allowance, Element, check_points};

/// The keys that hold elements, and what XML calls each.
const HOLDERS: [(&str, &str); 18] = [
    ("layers", "layer"),
    ("tilesets", "tileset"),
    ("tileset", "tileset"),
    ("objects", "object"),
    ("object", "object"),
    ("objectgroup", "objectgroup"),
    ("tiles", "tile"),
    ("chunks", "chunk"),
    ("properties", "property"),
    ("terrains", "terrain"),
    ("tileoffset", "tileoffset"),
    ("wangsets", "wangset"),
    ("wangtiles", "wangtile"),
    ("colors", "wangcolor"),
    ("cornercolors", "wangcornercolor"),
    ("edgecolors", "wangedgecolor"),
    ("polygon", "polygon"),
    ("polyline", "polyline"),
];

/// `name` is what the file should hold, if it does not say.
pub(super) fn parse<'a>(
    source: &'a Source,
    name: &'static str,
    allowance: &mut Allowance,
) -> Result<Element<'a>, Diagnostic> {
    let (mut holder, mut reader) = (
        Element::new("", source, 0),
        serde_json::Deserializer::from_str(&source.text),
    );
    let read = Children {
        parent: &mut holder,
        name,
        depth: 0,
        is_listed: true,
        allowance,
    }
    .deserialize(&mut reader);
    read.and_then(|()| reader.end())
        .map_err(|error| match error.is_data() {
            true => source.fault(error.line(), &error),
            false => source.fault(error.line(), format_args!("not valid JSON: {error}")),
        })?;
    let mut top = holder
        .children
        .pop()
        .ok_or_else(|| source.fault(None, "it holds nothing"))?;
    top.name = top
        .get("type")
        .map_or(name.into(), |kind| kind.to_owned().into());
    Ok(top)
}

/// Reads an object, or a list of them, into `parent`.
struct Children<'p, 'a> {
    parent: &'p mut Element<'a>,
    name: &'static str,
    depth: usize,
    is_listed: bool,
    allowance: &'p mut Allowance,
}

impl<'a> DeserializeSeed<'a> for Children<'_, 'a> {
    type Value = ();

    fn deserialize<D: serde::Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Children<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tiled's `{}`", self.name)
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<(), A::Error> {
        let Self {
            parent,
            name,
            depth,
            allowance,
            ..
        } = self;
        while list
            .next_element_seed(Children {
                parent,
                name,
                depth,
                is_listed: true,
                allowance,
            })?
            .is_some()
        {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> Result<(), A::Error> {
        const OLD: &str =
            "tiles are described as before Tiled 1.2; open the file in Tiled and save it";
        let Self {
            parent,
            name,
            depth,
            is_listed,
            allowance,
        } = self;
        allowance.element(depth).map_err(A::Error::custom)?;
        let mut element = Element::new(name, parent.source, parent.offset);
        while let Some(key) = entries.next_key::<&RawValue>()? {
            if element.attributes.is_empty() && element.children.is_empty() {
                element.offset = key.get().as_ptr().addr() - parent.source.text.as_ptr().addr();
            }
            let key = text(key).map_err(A::Error::custom)?;
            if key == "tileproperties" || name == "tile" && !is_listed {
                return Err(A::Error::custom(OLD));
            }
            match HOLDERS.iter().find(|(holder, _)| *holder == key) {
                _ if name == "property" && !is_listed => drop(entries.next_value::<IgnoredAny>()?),
                Some((_, name @ ("polygon" | "polyline"))) => {
                    let list = entries.next_value::<&RawValue>()?.get();
                    check_points(list.matches('{').count()).map_err(A::Error::custom)?;
                    let points: Vec<Point<'_>> = serde_json::from_str(list)
                        .map_err(|_| A::Error::custom("each point needs `x` and `y`"))?;
                    let points = points.iter().fold(String::new(), |all, Point { x, y }| {
                        all + x.get() + "," + y.get() + " "
                    });
                    let mut shape = Element::new(*name, parent.source, element.offset);
                    allowance.element(depth).map_err(A::Error::custom)?;
                    shape.attributes.push(("points".into(), points.into()));
                    element.children.push(shape);
                }
                Some(&(_, name)) => entries.next_value_seed(Children {
                    parent: &mut element,
                    name,
                    depth: depth + 1,
                    is_listed: false,
                    allowance,
                })?,
                None if key == "data" => {
                    element.text = text(entries.next_value()?).map_err(A::Error::custom)?
                }
                None => {
                    allowance.attribute(&element).map_err(A::Error::custom)?;
                    element
                        .attributes
                        .push((key, text(entries.next_value()?).map_err(A::Error::custom)?));
                }
            }
        }
        if name == "layer" {
            element.name = element
                .get("type")
                .filter(|kind| *kind != "tilelayer")
                .map_or(name.into(), |kind| kind.to_owned().into());
        }
        parent.children.push(element);
        Ok(())
    }
}

#[derive(serde::Deserialize)]
struct Point<'a> {
    #[serde(borrow)]
    x: &'a RawValue,
    #[serde(borrow)]
    y: &'a RawValue,
}

/// As XML would write it: a string without its quotes, and a list without its brackets.
fn text(value: &RawValue) -> serde_json::Result<Cow<'_, str>> {
    Ok(match value.get() {
        "null" => "".into(),
        escaped if escaped.starts_with('"') && escaped.contains('\\') => {
            Cow::Owned(serde_json::from_str(escaped)?)
        }
        enclosed if enclosed.starts_with(['"', '[']) => enclosed[1..enclosed.len() - 1].into(),
        bare => bare.into(),
    })
}
