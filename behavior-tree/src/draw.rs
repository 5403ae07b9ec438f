//! Drawings of a tree, as text and for Graphviz.

use crate::outline::{NodeId, NodeInfo, NodeKind};
use crate::record::Record;
use crate::status::Status;
use crate::tree::Tree;

impl Tree {
    /// The tree as indented text, a node to a line, with whatever `record` heard of each.
    /// An empty record gives the bare tree.
    pub fn to_text(&self, record: &Record) -> String {
        let mut text = String::new();
        let mut margins: Vec<&str> = Vec::new();
        for node in self.nodes() {
            if let Some(outer) = node.depth().checked_sub(1) {
                let is_last = self.is_last_child(node.id());
                margins.truncate(outer);
                text.extend(margins.iter().copied());
                text += if is_last { "└─ " } else { "├─ " };
                margins.push(if is_last { "   " } else { "│  " });
            }
            text += &caption(node);
            text.extend(remarks(node.id(), record).map(|remarks| format!("  [{remarks}]")));
            text.push('\n');
        }
        text
    }

    /// The tree in Graphviz's DOT language, with whatever `record` heard of each node.
    pub fn to_dot(&self, record: &Record) -> String {
        let mut dot = String::from(
            "digraph tree {\n  ordering=out;\n  node [fontname=\"Helvetica\", style=filled];\n",
        );
        for node in self.nodes() {
            let (id, number) = (node.id(), node.id().index());
            let mut label = caption(node)
                .replace('\\', "\\\\")
                .replace('"', "\\\"")
                .replace('&', "&amp;");
            label.extend(remarks(id, record).map(|remarks| format!("\\n{remarks}")));
            // Blue, orange and yellow stay apart for the colour-blind.
            let fill = match record.status(id) {
                Some(Status::Success) => "#a6d4f2",
                Some(Status::Failure) => "#f0b48a",
                Some(Status::Running) => "#f7ef8f",
                None if record.was_halted(id) => "#cccccc",
                None => "#ffffff",
            };
            let shape = match node.kind() {
                NodeKind::Condition
                | NodeKind::Feel
                | NodeKind::Value
                | NodeKind::Chance
                | NodeKind::Test
                | NodeKind::Updated => "ellipse",
                _ if self.children(id).next().is_none() => "box",
                _ => "octagon",
            };
            dot +=
                &format!("  n{number} [label=\"{label}\", shape={shape}, fillcolor=\"{fill}\"];\n");
            dot.extend(
                node.parent()
                    .map(|parent| format!("  n{} -> n{number};\n", parent.index())),
            );
        }
        dot + "}\n"
    }
}

/// A node's name and summary on one line, with nothing in it that could drive a terminal.
fn caption(node: &NodeInfo) -> String {
    let asks = if node.kind() == NodeKind::Condition {
        "?"
    } else {
        ""
    };
    let name = node
        .name()
        .map(|name| format!("{name}: "))
        .unwrap_or_default();
    let mut caption = String::new();
    for letter in format!("{name}{}{asks}", node.summary()).chars() {
        if letter.is_control() {
            caption.extend(letter.escape_default());
        } else {
            caption.push(letter);
        }
    }
    caption
}

fn remarks(node: NodeId, record: &Record) -> Option<String> {
    let remarks = [
        record.status(node).map(|status| status.to_string()),
        record.was_halted(node).then(|| "halted".into()),
        record.was_skipped(node).then(|| "skipped".into()),
        record.values(node).map(|values| {
            values.replace(
                |letter: char| letter.is_control() || "\"\\&".contains(letter),
                " ",
            )
        }),
        record
            .reading(node)
            .map(|reading| format!("read {reading:.2}")),
        record.weighing(node).map(|option| {
            format!(
                "weight {:.3}, odds {:.0}%",
                option.weight,
                100.0 * option.odds
            )
        }),
    ];
    remarks
        .into_iter()
        .flatten()
        .reduce(|all, next| format!("{all}, {next}"))
}
