//! The JSON Schemas of the files that people write, and the `schemas` command.
//!
//! `catalogue.json` holds each definition once. `cargo xtask schemas` makes it from the spec types,
//! so that a user's build needs no `schemars`.

#[cfg(all(test, feature = "unstable-schemas"))]
mod generate;

use std::path::PathBuf;

use behavior_tree::LeafKind;
use behavior_tree::xml::Palette;
use clap::Args;
use serde_json::{Map, Value, json};

use crate::io::built_in::{self, locate};
use crate::io::failure::{Exit, Failure};
use crate::io::files;
use crate::io::output::Output;
use crate::io::product::Product;
use crate::recognise;
use crate::world::file_kind::Schema;

#[derive(Debug, Args)]
pub(crate) struct WriteSchemas {
    /// The folder to write; older schemas in it are replaced
    dir: PathBuf,
    /// Add this scenario's actions and conditions to the palette for Groot
    #[arg(long, value_name = "SCENARIO")]
    scenario: Option<PathBuf>,
}

const SCHEMA: Product = Product {
    noun: "schema of Affect's",
    opening: &["{", r#""title": "Affect "#],
};

fn all() -> impl Iterator<Item = Schema> {
    recognise::all().filter_map(|kind| kind.schema)
}

impl WriteSchemas {
    pub(crate) fn run(self, output: &mut Output) -> Result<Exit, Failure> {
        let catalogue = Catalogue::built_in()?;
        let palette = self.palette()?;
        files::make_folder(&self.dir)?;
        for schema in all() {
            let path = self.dir.join(schema.file_name());
            SCHEMA.write(&path, catalogue.text(schema))?;
            output.say(format_args!("wrote {}", path.display()))?;
            output.emit(|| json!({ "schema": schema.name, "file": path.to_string_lossy() }))?;
        }
        let path = self.dir.join("palette.xml");
        super::tree::XML.write(&path, palette.to_string())?;
        output.say(format_args!("wrote {}, for Groot", path.display()))?;
        Ok(Exit::Success)
    }

    fn palette(&self) -> Result<Palette, Failure> {
        let mut palette = Palette::default();
        if let Some(written) = &self.scenario {
            let scenario = recognise::load_grid(&locate(written)?, built_in::changes(&[], None))?;
            let scope = &scenario.scene.scope;
            for action in scope.actions.spellings() {
                palette.add_leaf(
                    LeafKind::Action,
                    action,
                    ["target", "range", "duration", "text"],
                );
            }
            for condition in scope.conditions.spellings() {
                palette.add_leaf(LeafKind::Condition, condition, []);
            }
        }
        Ok(palette)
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
