//! A Tiled file as a tree of elements with the names of its XML form, whichever form it has.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use affect_load::{Diagnostic, Source};

const DEEPEST: usize = 64;

pub(super) fn check_points(count: usize) -> Result<(), String> {
    const MOST: usize = 1 << 20;
    if count > MOST {
        Err(format!("the limit is {MOST} points in a shape"))
    } else {
        Ok(())
    }
}

pub(super) struct Element<'a> {
    pub(super) name: Cow<'a, str>,
    pub(super) attributes: Vec<(Cow<'a, str>, Cow<'a, str>)>,
    pub(super) children: Vec<Self>,
    /// Only a layer's data has any.
    pub(super) text: Cow<'a, str>,
    pub(super) source: &'a Source,
    pub(super) offset: usize,
}

/// What a map and the files that it names may still use up.
pub(super) struct Allowance {
    elements: usize,
    attributes: usize,
}

impl Default for Allowance {
    fn default() -> Self {
        Self {
            elements: Self::ELEMENTS,
            attributes: Self::ATTRIBUTES,
        }
    }
}

impl Allowance {
    const ELEMENTS: usize = 1 << 19;
    const ATTRIBUTES: usize = 1 << 22;

    pub(super) fn element(&mut self, depth: usize) -> Result<(), String> {
        if depth >= DEEPEST {
            return Err(format!("the limit is {DEEPEST} levels of groups"));
        }
        self.elements = self
            .elements
            .checked_sub(1)
            .ok_or_else(|| format!("the limit is {} objects and other elements", Self::ELEMENTS))?;
        Ok(())
    }

    pub(super) fn attribute(&mut self, element: &Element<'_>) -> Result<(), String> {
        // They are looked through one by one.
        const MOST_IN_ONE: usize = 256;
        let left = self
            .attributes
            .checked_sub(1)
            .filter(|_| element.attributes.len() < MOST_IN_ONE);
        self.attributes = left.ok_or_else(|| {
            format!(
                "the limit is {MOST_IN_ONE} attributes on an element, and {} in all",
                Self::ATTRIBUTES
            )
        })?;
        Ok(())
    }
}

impl<'a> Element<'a> {
    pub(super) fn new(name: impl Into<Cow<'a, str>>, source: &'a Source, offset: usize) -> Self {
        Self {
            name: name.into(),
            attributes: Vec::new(),
            children: Vec::new(),
            text: Cow::default(),
            source,
            offset,
        }
    }

    /// `None` if it is missing or empty.
    pub(super) fn get(&self, attribute: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(name, _)| name == attribute);
        found
            .map(|(_, text)| &**text)
            .filter(|text| !text.is_empty())
    }

    pub(super) fn is(&self, attribute: &str) -> bool {
        matches!(self.get(attribute), Some("1" | "true"))
    }

    /// Tiled 1.9 alone wrote `class` for `type`.
    pub(super) fn class(&self) -> Option<&str> {
        self.get("type").or(self.get("class"))
    }

    pub(super) fn whole<N: FromStr>(&self, attribute: &str) -> Result<Option<N>, Diagnostic> {
        let parse = |text: &str| {
            text.trim()
                .parse()
                .map_err(|_| self.fault(format_args!("`{attribute}` cannot be `{text:.40}`")))
        };
        self.get(attribute).map(parse).transpose()
    }

    pub(super) fn number(&self, attribute: &str) -> Result<Option<f64>, Diagnostic> {
        match self.whole::<f64>(attribute)? {
            Some(number) if !(-1e12..=1e12).contains(&number) => {
                Err(self.fault(format_args!("`{attribute}` cannot be {number}")))
            }
            number => Ok(number),
        }
    }

    /// Two numbers, each of which is 0 if it is missing.
    pub(super) fn pair(&self, [x, y]: [&str; 2]) -> Result<[f64; 2], Diagnostic> {
        Ok([
            self.number(x)?.unwrap_or(0.0),
            self.number(y)?.unwrap_or(0.0),
        ])
    }

    pub(super) fn all<'e>(&'e self, name: &'e str) -> impl Iterator<Item = &'e Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// Those called `name` in a list, which only XML wraps in an element of its own.
    pub(super) fn listed<'e>(
        &'e self,
        list: &'e str,
        name: &'e str,
    ) -> impl Iterator<Item = &'e Self> {
        self.all(list)
            .chain([self])
            .flat_map(move |holder| holder.all(name))
    }

    pub(super) fn fault(&self, message: impl Display) -> Diagnostic {
        fault(self.source, self.offset, message)
    }
}

pub(super) fn fault(source: &Source, offset: usize, message: impl Display) -> Diagnostic {
    let before = source.text.bytes().take(offset);
    source.fault(1 + before.filter(|&byte| byte == b'\n').count(), message)
}
