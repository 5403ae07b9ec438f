//! BehaviorTree.CPP XML, which `behavior-tree` reads, as the document of a tree.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use affect_core::KeyPath;
use behavior_tree::xml;

use super::document::{Node, Origin, Value};
use super::source::{Limit, Source, tidy};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::Diagnostics;

pub(crate) fn parse(
    source: &Source,
    custom: &behavior_tree::CustomNodes,
    mut fetch: impl FnMut(&Path, &str) -> Result<(PathBuf, Vec<u8>), String>,
) -> Result<Node, Diagnostics> {
    let include = |from: &str, written: &str| {
        let (path, bytes) = fetch(Path::new(from), written)?;
        let included =
            Source::decode(&path, &bytes, Limit::HandWritten).map_err(|fault| fault.to_string())?;
        Ok(xml::File::new(path.to_string_lossy(), included.text))
    };
    let file = xml::File::new(tidy(&source.path).to_string_lossy(), source.text.as_str());
    let read = xml::read_with(file, include, custom).map_err(|errors| {
        let mut diagnostics = Diagnostics::default();
        for error in errors.iter() {
            diagnostics.add(Diagnostic::new(
                Path::new(error.location().file()),
                error.location().line(),
                error.message(),
            ));
        }
        diagnostics
    })?;
    let value = toml::Value::try_from(read.spec()).map_err(|error| source.fault(None, error))?;
    Ok(located(value, &KeyPath::root(), &read, &source.path))
}

fn located(
    value: toml::Value,
    path: &KeyPath,
    read: &xml::Document,
    last_file: &Arc<Path>,
) -> Node {
    let location = read.locate(path);
    let file = if **last_file == *Path::new(location.file()) {
        last_file.clone()
    } else {
        Path::new(location.file()).into()
    };
    let value = match value {
        toml::Value::String(text) => Value::Text(text),
        toml::Value::Integer(whole) => Value::Whole(whole.into()),
        toml::Value::Float(number) => Value::Number(number),
        toml::Value::Boolean(flag) => Value::Flag(flag),
        toml::Value::Datetime(moment) => Value::Text(moment.to_string()),
        toml::Value::Array(items) => Value::List(
            items
                .into_iter()
                .enumerate()
                .map(|(index, item)| located(item, &path.index(index), read, &file))
                .collect(),
        ),
        toml::Value::Table(table) => {
            let entries = table.into_iter().map(|(key, item)| {
                let node = located(item, &path.key(&key), read, &file);
                (key, node)
            });
            Value::Table(entries.collect())
        }
    };
    Origin {
        file,
        line: Some(location.line()),
    }
    .holding(value)
}
