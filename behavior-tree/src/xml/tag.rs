//! An element to be written, and how it is printed.

use std::fmt;

pub(super) struct Tag {
    pub(super) name: String,
    pub(super) attributes: Vec<(String, String)>,
    pub(super) children: Vec<Tag>,
}

impl Tag {
    pub(super) fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            attributes: Vec::new(),
            children: Vec::new(),
        }
    }

    pub(super) fn with(self, attribute: &str, text: impl fmt::Display) -> Self {
        self.with_some(attribute, Some(text))
    }

    pub(super) fn with_some(mut self, attribute: &str, text: Option<impl fmt::Display>) -> Self {
        self.attributes
            .extend(text.map(|text| (attribute.into(), text.to_string())));
        self
    }

    pub(super) fn over(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// A whole file, with these at its top level.
    pub(super) fn root(children: impl IntoIterator<Item = Self>) -> Self {
        Self::new("root").with("BTCPP_format", 4).over(children)
    }

    fn print(&self, f: &mut fmt::Formatter<'_>, indent: usize) -> fmt::Result {
        write!(f, "{:indent$}<{}", "", self.name)?;
        for (attribute, text) in &self.attributes {
            write!(f, " {attribute}=\"")?;
            text.chars().try_for_each(|letter| match letter {
                '&' => f.write_str("&amp;"),
                '<' => f.write_str("&lt;"),
                '>' => f.write_str("&gt;"),
                '"' => f.write_str("&quot;"),
                '\t' | '\n' | '\r' => write!(f, "&#{};", u32::from(letter)),
                _ => write!(f, "{letter}"),
            })?;
            f.write_str("\"")?;
        }
        if self.children.is_empty() {
            return f.write_str("/>\n");
        }
        f.write_str(">\n")?;
        self.children
            .iter()
            .try_for_each(|child| child.print(f, indent + 2))?;
        writeln!(f, "{:indent$}</{}>", "", self.name)
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- Written by Affect -->\n")?;
        self.print(f, 0)
    }
}

/// Whether XML has a way to write this text.
pub(super) fn can_hold(text: &str) -> bool {
    text.chars()
        .all(|letter| matches!(letter, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..))
}

/// Whether it can name an element or a port.
pub(super) fn is_identifier(name: &str) -> bool {
    let is_letter = |letter: char| letter.is_alphabetic() && !matches!(letter, 'ª' | 'µ' | 'º');
    name.starts_with(is_letter)
        && name
            .chars()
            .all(|letter| is_letter(letter) || matches!(letter, '0'..='9' | '_' | '-' | '.'))
        && name != "xmlns"
}
