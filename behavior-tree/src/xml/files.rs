//! Gathers a file and those that it includes, and parses them safely.

use std::sync::Arc;

use roxmltree::{Document, Node};

use super::location::{Errors, Location};
use crate::compile::MOST_DEPTH;

const MOST_INCLUDES: usize = 1024;
const MOST_INCLUDE_DEPTH: usize = 32;
/// In all files. Not every element is a node, and compiling counts those exactly.
const MOST_ELEMENTS: usize = 1 << 17;
pub(super) const MOST_PORTS: usize = 256;

/// The text of an XML file, and the name that errors and includes know it by.
#[derive(Clone, Debug)]
pub struct File {
    name: Arc<str>,
    text: String,
}

impl File {
    /// The file called `name` that holds `text`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into().into(),
            text: text.into(),
        }
    }
}

/// The versions of the format, which differ in how subtrees are given their ports.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Version {
    Three,
    Four,
}

pub(super) struct Source {
    file: File,
    /// The length of any byte order mark and blank lines before the XML.
    lead: usize,
    line_starts: Vec<usize>,
    pub(super) version: Version,
}

type Resolver<'a> = dyn FnMut(&str, &str) -> Result<File, String> + 'a;

/// Every well-formed file once, beginning with `file`.
pub(super) fn gather(file: File, resolve: &mut Resolver<'_>, errors: &mut Errors) -> Vec<Source> {
    let mut gathering = Gathering {
        resolve,
        errors,
        sources: Vec::new(),
        seen: Vec::new(),
        includers: Vec::new(),
        includes: 0,
        elements: 0,
    };
    gathering.add(file, Version::Three);
    gathering.sources
}

struct Gathering<'a, 'r> {
    resolve: &'a mut Resolver<'r>,
    errors: &'a mut Errors,
    sources: Vec<Source>,
    seen: Vec<Arc<str>>,
    /// The files being read, outermost first.
    includers: Vec<Arc<str>>,
    includes: usize,
    elements: usize,
}

impl Gathering<'_, '_> {
    fn add(&mut self, file: File, version_of_includer: Version) -> Option<()> {
        let name = file.name.clone();
        self.seen.push(name.clone());
        let line_starts = file
            .text
            .match_indices('\n')
            .map(|(at, _)| at + 1)
            .collect();
        let lead = file.text.len() - file.text.trim_start_matches('\u{feff}').trim_start().len();
        let mut source = Source {
            file,
            lead,
            line_starts,
            version: version_of_includer,
        };
        if let Err((offset, excess)) = check_size(source.xml(), &mut self.elements) {
            return self.errors.add(source.at(offset), excess);
        }
        let document = source.parse(self.errors)?;
        let root = document.root_element();
        if !root.has_tag_name("root") {
            let message = format!(
                "a BehaviorTree.CPP file begins with `<root>`, not `<{}>`",
                root.tag_name().name()
            );
            return self.errors.add(source.locate(root), message);
        }
        let version = match root.attribute("BTCPP_format").map(str::trim) {
            None => version_of_includer,
            Some("3") => Version::Three,
            Some("4") => Version::Four,
            Some(other) => {
                return self.errors.add(
                    source.locate(root),
                    format_args!("`BTCPP_format` is `{other}`; only 3 and 4 can be read"),
                );
            }
        };
        let includes = root
            .children()
            .filter(|child| child.has_tag_name("include"));
        let includes: Vec<_> = includes
            .filter_map(|include| {
                match (include.attribute("path"), include.has_attribute("ros_pkg")) {
                    (_, true) => self.errors.add(
                        source.locate(include),
                        "`ros_pkg` is not supported; give a `path` from this file",
                    ),
                    (None, _) => self
                        .errors
                        .add(source.locate(include), "`include` needs a `path`"),
                    (Some(path), _) => Some((path.to_owned(), source.locate(include))),
                }
            })
            .collect();
        source.version = version;
        self.sources.push(source);

        self.includers.push(name);
        for (path, location) in includes {
            self.include(&path, location, version);
        }
        self.includers.pop().map(drop)
    }

    fn include(&mut self, path: &str, location: Location, version: Version) -> Option<()> {
        self.includes += 1;
        if self.includes > MOST_INCLUDES || self.includers.len() > MOST_INCLUDE_DEPTH {
            let limits =
                format_args!("there can be {MOST_INCLUDES} includes, {MOST_INCLUDE_DEPTH} deep");
            return self.errors.add(
                location,
                format_args!("cannot include `{path}`: {limits}; does a file include itself?"),
            );
        }
        let file = match (self.resolve)(location.file(), path) {
            Ok(file) => file,
            Err(reason) => {
                return self
                    .errors
                    .add(location, format_args!("cannot include `{path}`: {reason}"));
            }
        };
        if let Some(first) = self.includers.iter().position(|name| *name == file.name) {
            let cycle = self.includers[first..].join(" → ");
            return self.errors.add(
                location,
                format_args!("`{0}` includes itself: {cycle} → {0}", file.name),
            );
        }
        if self.seen.contains(&file.name) {
            Some(())
        } else {
            self.add(file, version)
        }
    }
}

impl Source {
    pub(super) fn parse(&self, errors: &mut Errors) -> Option<Document<'_>> {
        use roxmltree::Error::*;
        Document::parse(self.xml()).map_or_else(
            |error| {
                let line = match error {
                    UnexpectedEndOfStream | UnclosedRootNode => {
                        self.at(self.xml().trim_end().len()).line
                    }
                    _ => self.at(0).line + error.pos().row as usize - 1,
                };
                let advice = match error {
                    MalformedEntityReference(_) | UnknownEntityReference(..) => {
                        "; write `&` as `&amp;`, and so `&&` as `&amp;&amp;`"
                    }
                    InvalidAttributeValue(_) | InvalidChar(_, b'<', _) => {
                        "; write `<` in an attribute as `&lt;`"
                    }
                    InvalidComment(_) => "; a comment cannot hold `--`, so rule it with `=`",
                    _ => "",
                };
                errors.add(
                    Location {
                        file: self.file.name.clone(),
                        line,
                    },
                    format_args!("this is not well-formed XML: {error}{advice}"),
                )
            },
            Some,
        )
    }

    pub(super) fn locate(&self, node: Node<'_, '_>) -> Location {
        self.at(node.range().start)
    }

    /// The line of an offset into the XML.
    pub(super) fn at(&self, offset: usize) -> Location {
        let offset = offset + self.lead;
        Location {
            file: self.file.name.clone(),
            line: 1 + self.line_starts.partition_point(|&start| start <= offset),
        }
    }

    /// The text from its first tag on: blank lines before `<?xml` are not XML, but people write them.
    fn xml(&self) -> &str {
        &self.file.text[self.lead..]
    }
}

/// Refuses what would overflow the stack, stall the parser or exhaust memory, giving the offset of the tag at fault.
fn check_size(text: &str, elements: &mut usize) -> Result<(), (usize, String)> {
    // `<root>` and `<BehaviorTree>` stand above the nodes.
    let most_depth = usize::from(MOST_DEPTH) + 2;
    let (mut depth, mut at) = (0_usize, 0);
    while let Some(start) = text[at..].find('<').map(|found| at + found) {
        let tag = &text[start..];
        let opaque = [
            ("<!--", "-->"),
            ("<![CDATA[", "]]>"),
            ("<?", "?>"),
            ("</", ">"),
        ];
        let (length, attributes) = match opaque
            .into_iter()
            .find(|(opening, _)| tag.starts_with(opening))
        {
            Some((opening, closing)) => {
                depth = depth.saturating_sub((opening == "</").into());
                (
                    tag[opening.len()..]
                        .find(closing)
                        .map_or(tag.len(), |found| opening.len() + found),
                    0,
                )
            }
            None => {
                let (length, attributes) = scan_opening_tag(tag);
                if depth == most_depth {
                    return Err((
                        start,
                        format!("the tree is more than {MOST_DEPTH} nodes deep"),
                    ));
                }
                *elements += 1;
                if *elements > MOST_ELEMENTS {
                    return Err((start, format!("the tree has more than {} nodes", u16::MAX)));
                }
                depth += usize::from(!tag[..length].ends_with('/'));
                (length, attributes)
            }
        };
        if attributes > MOST_PORTS {
            return Err((
                start,
                format!("a node can have at most {MOST_PORTS} attributes"),
            ));
        }
        at = start + length;
    }
    Ok(())
}

/// Where the tag's closing `>` is, and how many attributes come before it.
fn scan_opening_tag(tag: &str) -> (usize, usize) {
    let (mut quote, mut attributes) = (None, 0);
    for (at, byte) in tag.bytes().enumerate() {
        match (quote, byte) {
            (None, b'>') => return (at, attributes),
            (None, b'"' | b'\'') => (quote, attributes) = (Some(byte), attributes + 1),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
    }
    (tag.len(), attributes)
}
