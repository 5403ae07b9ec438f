//! Telling kinds of brain apart by their keys.

use affect_character::BRAIN_FORMS;
use affect_core::nearest_spelling;

use crate::diagnostic::Diagnostic;
use crate::document::{Node, TOO_DEEP, Value};

/// The key of the entry that [`label_brain`] puts first. It is blank, so no mood has it.
const LABEL: &str = "";

/// The name of its kind, or `None` for a table from mood to brain.
fn kind_of(node: &Node) -> Option<&'static str> {
    // A misspelt `root` holds nodes, where a mood holds a brain or a path.
    let is_root = |(key, value): &(String, Node)| {
        nearest_spelling(key, ["root"]).is_some()
            && value.as_text().is_none()
            && value.get("root").is_none()
    };
    let mut forms = BRAIN_FORMS.iter().rev();
    let form = forms.find(|form| form.keys.iter().any(|key| node.get(key).is_some()));
    form.map(|form| form.name)
        .or_else(|| node.entries().iter().any(is_root).then_some("tree"))
}

pub(crate) fn is_mood_table(node: &Node) -> bool {
    kind_of(node).is_none()
}

/// Heads each brain with an entry that names its kind, since serde cannot look ahead at the keys.
pub(crate) fn label_brain(node: &mut Node) {
    let kind = kind_of(node).unwrap_or_else(|| {
        node.take("format");
        node.children_mut().for_each(label_brain);
        "by_mood"
    });
    node.get_mut("chooser").into_iter().for_each(label_brain);
    if let Value::Table(entries) = &mut node.value {
        entries.insert(
            0,
            (
                LABEL.to_owned(),
                node.origin.holding(Value::Text(kind.to_owned())),
            ),
        );
    }
}

/// Refuses a tree that is nested more than 32 deep in one file, or too large even to be read into a spec.
pub(crate) fn check_size(tree: &Node) -> Result<(), Diagnostic> {
    // Not every table is a node, and compiling counts those exactly.
    const MOST_TABLES: usize = 1 << 17;
    fn descend(node: &Node, levels_left: usize, tables: &mut usize) -> Result<(), Diagnostic> {
        let Value::Table(entries) = &node.value else {
            return node
                .children()
                .try_for_each(|child| descend(child, levels_left, tables));
        };
        let levels_left = levels_left
            .checked_sub(1)
            .ok_or_else(|| node.origin.fault(TOO_DEEP))?;
        *tables += 1;
        if *tables > MOST_TABLES {
            return Err(node.origin.fault("the limit is 65535 nodes in a tree"));
        }
        entries
            .iter()
            .filter(|(key, _)| !["args", "score"].contains(&key.as_str()))
            .try_for_each(|(_, child)| descend(child, levels_left, tables))
    }
    let mut tops = tree
        .get("root")
        .into_iter()
        .chain(tree.get("subtrees").into_iter().flat_map(Node::children));
    let mut tables = 0;
    tops.try_for_each(|top| descend(top, 32, &mut tables))
}
