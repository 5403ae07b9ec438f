//! The profile XML of Peña's thesis, as the document of a profile with the thesis preset.

use affect_core::{KeyPath, Problems};

use super::document::{Node, Origin, Value};
use super::source::{LineStarts, Source};
use crate::diagnostic::Diagnostics;

type Element<'a> = roxmltree::Node<'a, 'a>;

/// Each list of ratings: its element, which is also our key, its items' element, and their attribute.
const RATINGS: [[&str; 3]; 4] = [
    ["consequences", "consequence", "desirability"],
    ["actions", "action", "praiseworthiness"],
    ["objects", "object", "appealing"],
    ["relations", "relation", "friendship"],
];

const TRAITS: [&str; 5] = [
    "openness",
    "conscientiousness",
    "extraversion",
    "agreeableness",
    "neuroticism",
];

/// The document, less any faulty parts, which are noted.
pub(crate) fn parse(source: &Source, diagnostics: &mut Diagnostics) -> Option<Node> {
    // A declaration must come first, but blank lines before it change nothing.
    let text = source.text.trim_start();
    let lines = LineStarts::of(&source.text);
    let skipped = source.text.len() - text.len();
    let xml = roxmltree::Document::parse(text).map_err(|error| {
        source.fault(
            lines.line(skipped) + error.pos().row as usize - 1,
            format_args!("not valid XML: {error}"),
        )
    });
    let xml = diagnostics.check(xml)?;
    let mut reader = Reader {
        source,
        lines,
        skipped,
        diagnostics,
    };
    let root = *reader.children(xml.root(), &["profile"]).first()?;
    let origin = reader.origin(root);
    let mut entries = vec![(
        "preset".to_owned(),
        origin.holding(Value::Text("thesis".to_owned())),
    )];
    let sections: Vec<&str> = RATINGS
        .iter()
        .map(|[list, ..]| *list)
        .chain(["personality", "moodMap"])
        .collect();
    for section in reader.children(root, &sections) {
        let name = section.tag_name().name();
        let (key, table) = match RATINGS.iter().find(|[list, ..]| *list == name) {
            Some(&[list, item, attribute]) => (list, reader.ratings(section, item, attribute)),
            None if name == "personality" => (name, reader.personality(section)),
            None => ("moods", reader.moods(section)),
        };
        entries.push((
            key.to_owned(),
            reader.origin(section).holding(Value::Table(table)),
        ));
    }
    Some(origin.holding(Value::Table(entries)))
}

struct Reader<'a> {
    source: &'a Source,
    lines: LineStarts,
    skipped: usize,
    diagnostics: &'a mut Diagnostics,
}

impl Reader<'_> {
    fn ratings(&mut self, list: Element<'_>, item: &str, attribute: &str) -> Vec<(String, Node)> {
        let items = self.children(list, &[item]).into_iter();
        let rated = items.filter_map(|item| {
            let [tag, rating] = self.attributes(item, ["tag", attribute])?;
            Some((tag.to_owned(), self.number(item, rating)))
        });
        rated.collect()
    }

    fn personality(&mut self, element: Element<'_>) -> Vec<(String, Node)> {
        self.refuse_other_attributes(element, &TRAITS);
        TRAITS
            .iter()
            .filter_map(|&name| {
                Some((
                    name.to_owned(),
                    self.number(element, attribute(element, name)?),
                ))
            })
            .collect()
    }

    fn moods(&mut self, map: Element<'_>) -> Vec<(String, Node)> {
        let moods = self
            .children(map, &["mood"])
            .into_iter()
            .filter_map(|mood| {
                let points = self
                    .children(mood, &["location"])
                    .into_iter()
                    .filter_map(|point| {
                        let coordinates =
                            self.attributes(point, ["pleasure", "arousal", "dominance"])?;
                        Some(
                            self.origin(point).holding(Value::List(
                                coordinates
                                    .map(|written| self.number(point, written))
                                    .into(),
                            )),
                        )
                    });
                let points = Value::List(points.collect());
                let [tag] = self.attributes(mood, ["tag"])?;
                Some((tag.to_owned(), self.origin(mood).holding(points)))
            });
        moods.collect()
    }

    /// What is no number stays text, for the profile's reader to refuse.
    fn number(&self, element: Element<'_>, written: &str) -> Node {
        let number = written.trim().replace(',', ".").parse();
        self.origin(element)
            .holding(number.map_or_else(|_| Value::Text(written.to_owned()), Value::Number))
    }

    fn children<'x>(&mut self, parent: Element<'x>, known: &[&str]) -> Vec<Element<'x>> {
        let (found, unknown): (Vec<_>, Vec<_>) = parent
            .children()
            .filter(Element::is_element)
            .partition(|child| known.contains(&child.tag_name().name()));
        for element in unknown {
            self.unknown(element, "element", element.tag_name().name(), known);
        }
        found
    }

    fn attributes<'x, const COUNT: usize>(
        &mut self,
        element: Element<'x>,
        names: [&str; COUNT],
    ) -> Option<[&'x str; COUNT]> {
        let is_explained = self.refuse_other_attributes(element, &names);
        let missing = names.iter().find(|name| attribute(element, name).is_none());
        if let (Some(missing), false) = (missing, is_explained) {
            self.diagnostics.add(
                self.origin(element)
                    .fault(format_args!("the attribute `{missing}` is missing")),
            );
        }
        missing
            .is_none()
            .then(|| names.map(|name| attribute(element, name).unwrap_or_default()))
    }

    /// Whether there were any.
    fn refuse_other_attributes(&mut self, element: Element<'_>, known: &[&str]) -> bool {
        let others = element
            .attributes()
            .filter(|attribute| !known.contains(&attribute.name()));
        others
            .map(|other| self.unknown(element, "attribute", other.name(), known))
            .count()
            > 0
    }

    fn unknown(&mut self, element: Element<'_>, kind: &str, written: &str, known: &[&str]) {
        if self.diagnostics.are_enough() {
            return;
        }
        let mut problems = Problems::new();
        problems.unknown(&KeyPath::root(), kind, written, known.iter().copied());
        self.diagnostics.add(self.origin(element).fault(problems));
    }

    fn origin(&self, element: Element<'_>) -> Origin {
        Origin::new(
            self.source,
            self.lines.line(self.skipped + element.range().start),
        )
    }
}

/// With or without the `eep:` prefix.
fn attribute<'x>(element: Element<'x>, name: &str) -> Option<&'x str> {
    element
        .attributes()
        .find(|attribute| attribute.name() == name)
        .map(|attribute| attribute.value())
}
