//! The JSON Schemas of the files that people write, and the `schemas` command.
//!
//! `catalogue.json` holds each definition once. `cargo xtask schemas` makes it from the spec types,
//! so that a user's build needs no `schemars`.

#[cfg(all(test, feature = "unstable-schemas"))]
mod generate;

use std::path::PathBuf;

use clap::Args;
use serde_json::{Map, Value, json};

use crate::io::failure::{Exit, Failure};
use crate::io::files;
use crate::io::output::Output;
use crate::recognise;
use crate::world::file_kind::Schema;

#[derive(Debug, Args)]
pub(crate) struct WriteSchemas {
    /// The folder to write; older schemas in it are replaced
    dir: PathBuf,
}

fn all() -> impl Iterator<Item = Schema> {
    recognise::all().filter_map(|kind| kind.schema)
}

impl WriteSchemas {
    pub(crate) fn run(self, output: &mut Output) -> Result<Exit, Failure> {
        let catalogue = Catalogue::built_in()?;
        files::make_folder(&self.dir)?;
        for schema in all() {
            let path = self.dir.join(schema.file_name());
            files::write(&path, catalogue.text(schema).as_bytes())?;
            output.say(format_args!("wrote {}", path.display()))?;
            output.emit(|| json!({ "schema": schema.name, "file": path.to_string_lossy() }))?;
        }
        Ok(Exit::Success)
    }
}

/// Every definition, by name.
#[derive(Debug)]
pub(crate) struct Catalogue(Map<String, Value>);

impl Catalogue {
    pub(crate) fn built_in() -> Result<Self, Failure> {
        serde_json::from_str(include_str!("catalogue.json"))
            .map(Self)
            .map_err(Failure::new)
    }

    /// A schema that stands by itself, since editors differ in how they follow links between files.
    pub(crate) fn text(&self, schema: Schema) -> String {
        let top = &self.0[schema.top];
        let mut whole = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": format!("Affect {}", schema.name) });
        for (key, value) in top.as_object().into_iter().flatten() {
            whole[key] = value.clone();
        }
        whole["properties"]["$schema"] = json!({ "description": "For editors, in JSON: where this schema is.", "type": "string" });
        let mut needed = Map::new();
        self.gather(top, &mut needed);
        needed.sort_keys();
        whole["definitions"] = needed.into();
        format!("{whole:#}\n")
    }

    /// Adds the definitions that `schema` leads to.
    fn gather(&self, schema: &Value, needed: &mut Map<String, Value>) {
        let link = schema["$ref"]
            .as_str()
            .and_then(|link| link.strip_prefix("#/definitions/"));
        if let Some(name) = link.filter(|&name| !needed.contains_key(name)) {
            needed.insert(name.to_owned(), self.0[name].clone());
            self.gather(&self.0[name], needed);
        }
        let entries = schema.as_object().into_iter().flat_map(Map::values);
        entries
            .chain(schema.as_array().into_iter().flatten())
            .for_each(|part| self.gather(part, needed));
    }
}
