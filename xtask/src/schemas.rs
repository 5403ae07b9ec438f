//! Rewriting the JSON Schemas, and trying them with a real validator.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::harness::{self, Build};

/// The spec types are private to the harness, so a test of its own makes their catalogue, from which it writes the schemas.
pub(crate) fn rewrite(shell: &Shell) -> Result<()> {
    let test = cmd!(
        shell,
        "cargo test --workspace --all-features --lib the_catalogue_is"
    );
    test.env("UPDATE_SCHEMAS", "1").run()?;
    let harness = harness::build(shell, Build::Test)?;
    Ok(cmd!(shell, "{harness} schemas docs/schemas").run()?)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::{Path, PathBuf};

    use boon::{Compiler, SchemaIndex, Schemas};
    use serde_json::{Value, json};

    use crate::layering::files_in;
    use crate::root;

    struct Validator {
        schemas: Schemas,
        names: Vec<(String, SchemaIndex)>,
    }

    impl Validator {
        /// Compiling also holds each schema to the standard's own.
        fn new() -> Self {
            let (mut schemas, mut compiler) = (Schemas::new(), Compiler::new());
            let compile = |path: PathBuf| {
                let name = path
                    .file_name()
                    .unwrap()
                    .to_str()
                    .unwrap()
                    .replace(".schema.json", "");
                let address = format!("affect:///{name}");
                compiler
                    .add_resource(
                        &address,
                        serde_json::from_slice(&fs::read(path).unwrap()).unwrap(),
                    )
                    .unwrap();
                (name, compiler.compile(&address, &mut schemas).unwrap())
            };
            let names = files_in(&root().join("docs/schemas"), "json")
                .unwrap()
                .into_iter()
                .map(compile)
                .collect();
            Self { schemas, names }
        }

        /// The schemas that `document` fits.
        fn fits(&self, document: &Value) -> Vec<&str> {
            let fitting = self
                .names
                .iter()
                .filter(|(_, schema)| self.schemas.validate(document, *schema).is_ok());
            fitting.map(|(name, _)| name.as_str()).collect()
        }
    }

    fn parse(text: &str) -> Value {
        toml::from_str(text).unwrap()
    }

    fn built_in() -> Vec<(PathBuf, Value)> {
        let files = files_in(&root().join("sim-harness"), "toml")
            .unwrap()
            .into_iter();
        let read = |path: &Path| parse(&fs::read_to_string(path).unwrap());
        files
            .filter(|path| !path.starts_with(root().join("sim-harness/engines")))
            .filter(|path| !path.ends_with("Cargo.toml") && !path.ends_with("situations.toml"))
            .map(|path| (path.clone(), read(&path)))
            .collect()
    }

    /// Where `document` has a table.
    fn tables(document: &Value, at: String, found: &mut Vec<String>) {
        for (key, inner) in document.as_object().into_iter().flatten() {
            tables(
                inner,
                format!("{at}/{}", key.replace('~', "~0").replace('/', "~1")),
                found,
            );
        }
        for (index, inner) in document.as_array().into_iter().flatten().enumerate() {
            tables(inner, format!("{at}/{index}"), found);
        }
        found.extend(document.is_object().then_some(at));
    }

    #[test]
    fn every_built_in_file_fits_a_schema_and_none_does_with_a_stray_entry_in_any_table() {
        let (validator, files) = (Validator::new(), built_in());
        assert!(files.len() > 50);
        for (path, document) in files {
            let fitting = validator.fits(&document);
            assert!(!fitting.is_empty(), "{}", path.display());
            let mut places = Vec::new();
            tables(&document, String::new(), &mut places);
            for place in places {
                let mut spoilt = document.clone();
                // Where any name may be declared, it is the value that fits nothing.
                spoilt.pointer_mut(&place).unwrap()["stray"] = json!([[[true]]]);
                assert_eq!(
                    validator.fits(&spoilt),
                    [""; 0],
                    "{} at {place}",
                    path.display()
                );
            }
        }
    }

    #[test]
    fn each_schema_takes_its_sort_of_file_and_refuses_a_typo() {
        let validator = Validator::new();
        let cases = [
            (
                "scenario",
                "characters.a = { profile = 'a.toml', routes = 'r.toml', start = [1, 2], sight = 3 }",
                "sight",
                "site",
            ),
            (
                "scenario",
                "characters.a.brain.calm.root = { action = 'wait' }",
                "action",
                "acton",
            ),
            (
                "scenario",
                "characters.a.brain = { root = { action = 'wait' } }",
                "action",
                "acton",
            ),
            (
                "scenario",
                "actions.hit = { verb = 'go_to', effects = { stat = 'hp', add = [1, 2] } }",
                "go_to",
                "goto_",
            ),
            (
                "profile",
                "extends = 'a.toml'\nmodels.b = 'b.toml'\npersonality.openness = 1",
                "openness",
                "opennes",
            ),
            (
                "profile",
                "format = 1\nmoods.calm = [[0, 0, 0]]",
                "0, 0, 0",
                "0, 0",
            ),
            (
                "tree",
                "root = { when = '!a', do = { cooldown = '{k}', do = { action = 'b' } } }",
                "cooldown",
                "cool",
            ),
            (
                "tree",
                "extends = 'a.toml'\nemotional.decisiveness = 0.9",
                "0.9",
                "'high'",
            ),
            (
                "network",
                "behaviors.a.effects = [{ state = 'b', delay = [1, 2] }]",
                "delay",
                "dealy",
            ),
            ("dilemma", "horizon = 2", "horizon", "horizn"),
            (
                "brains",
                "calm = 'a.toml'\nany.root = { wait = 1 }",
                "wait",
                "wiat",
            ),
            (
                "routes",
                "exposure = { weight = 1, follows.fear = 2 }",
                "follows",
                "folows",
            ),
            (
                "event",
                "target = { name = 'a' }\nconsequences = 'hit'",
                "name",
                "nam",
            ),
            (
                "learner",
                "extends = 'wolf'\nepsilon = { to = 0, shape = 'linear' }",
                "linear",
                "linea",
            ),
            (
                "duel-rules",
                "opponent = 'ogre.toml'\ntime_limit = 9",
                "9",
                "9.5",
            ),
            (
                "combatant",
                "extends = 'a.toml'\nattacks.hard.damage = 1",
                "damage",
                "damge",
            ),
            (
                "experiment",
                "learners = ['a']\ncustom.a.discount = 1",
                "discount",
                "discont",
            ),
            (
                "battle",
                "world = 'battle'\ntroops.a = 'a.toml'\nvictory.by = 'kills'",
                "kills",
                "kils",
            ),
            (
                "troop",
                "profile = 'a.toml'\nmelee.a.damage = [1, 2]",
                "damage",
                "damge",
            ),
            (
                "battle-mind",
                "trees.any = { combat = 'a.toml', defence.root.action = 'b' }",
                "combat",
                "fight",
            ),
            (
                "battle-learning",
                "features.combat.energy = [20, 50]",
                "[20, 50]",
                "'low'",
            ),
            (
                "tournament",
                "world = 'battle'\ncontenders = ['a', { mind = 'b', mood = 'c' }]",
                "mood",
                "mod",
            ),
        ];
        for (schema, text, right, wrong) in cases {
            let mut document = parse(text);
            document["$schema"] = "any.json".into();
            assert!(validator.fits(&document).contains(&schema), "{text}");
            assert!(
                !validator
                    .fits(&parse(&text.replace(right, wrong)))
                    .contains(&schema),
                "{text} with {wrong}"
            );
        }
    }
}
