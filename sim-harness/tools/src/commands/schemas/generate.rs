//! Makes the catalogue from the spec types, and holds the committed one to them.
//!
//! The types say what serde reads. The loaders first see to paths, `world` and `extends`, which are added here.

use std::path::Path;
use std::{env, fs};

use affect_character::BRAIN_FORMS;
use affect_games::battle::{BattleSpec, TournamentSpec};
use affect_games::duel::RulesSpec;
use affect_games::duel::experiment::ExperimentSpec;
use affect_scenario::ScenarioSpec;
use affect_trace::prose::rounded;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Map, Value, json};

use crate::io::events::EventLine;

/// What may start from another file, and what to call it: the doc comments of these types speak of Rust.
const EXTENDING: [(&str, &str); 8] = [
    (
        "ProfileSpec",
        "What a character values, and how it feels. Every rating runs from −1 to 1.",
    ),
    (
        "BrainTable",
        "A brain for each mood. A mood with no entry takes that of a more general one, up to `any`.",
    ),
    (
        "RoutingSpec",
        "Which layers a character's routes heed, and how much.",
    ),
    (
        "LearnerSpec",
        "How to learn. The default is SARSA with annealed rates.",
    ),
    ("CombatantSpec", "A fighter's reserves and moves."),
    ("TroopSpec", "A kind of fighter in a battle."),
    (
        "MindSpec",
        "How a faction's fighters decide: by learned strategies, or by trees.",
    ),
    (
        "LearningSpec",
        "What `train` learns for a battle: three strategies for each goal.",
    ),
];

/// Where the path of a file may stand for what it holds.
const PATHS: [&str; 14] = [
    "/CharacterSpec/properties/profile",
    "/CharacterSpec/properties/routes",
    "/ProfileSpec/properties/models/additionalProperties",
    "/RulesSpec/properties/challenger",
    "/RulesSpec/properties/opponent",
    "/ExperimentSpec/properties/custom/additionalProperties",
    "/BattleSpec/properties/troops/additionalProperties",
    "/BattleSpec/properties/minds/additionalProperties",
    "/BattleSpec/properties/learning",
    "/NestedSpec/properties/trees/additionalProperties",
    "/TroopSpec/properties/profile",
    "/MindSpec/properties/trees/additionalProperties/properties/movement",
    "/MindSpec/properties/trees/additionalProperties/properties/combat",
    "/MindSpec/properties/trees/additionalProperties/properties/defence",
];

#[test]
fn the_catalogue_is_that_of_the_spec_types() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/commands/schemas/catalogue.json");
    let text = format!("{:#}\n", catalogue());
    if fs::read_to_string(&path).unwrap().replace('\r', "") != text {
        assert!(
            env::var_os("UPDATE_SCHEMAS").is_some(),
            "catalogue.json is stale; run `cargo xtask schemas`"
        );
        fs::write(path, text).unwrap();
    }
}

fn catalogue() -> Value {
    let mut settings = SchemaSettings::draft07();
    settings
        .transforms
        .insert(0, Box::new(RecursiveTransform(for_editors)));
    let mut generator = settings.into_generator();
    generator.subschema_for::<ScenarioSpec>();

    generator.subschema_for::<EventLine>();
    generator.subschema_for::<RulesSpec>();
    generator.subschema_for::<ExperimentSpec>();
    generator.subschema_for::<BattleSpec>();
    generator.subschema_for::<TournamentSpec>();
    let mut all = Value::from(generator.take_definitions(true));
    add_brains(&mut all);
    for (name, world) in [
        ("ScenarioSpec", "grid"),
        ("BattleSpec", "battle"),
        ("TournamentSpec", "battle"),
    ] {
        all[name]["properties"]["world"] =
            json!({ "description": "Whose rules apply. The default is `grid`.", "const": world });
    }
    all["NodeSpec"]["description"] = "A node, or the name of a condition.".into();
    let brains = BRAIN_FORMS.iter().map(|form| (form.spec, form.about));
    for (name, description) in EXTENDING.into_iter().chain(brains) {
        all[name]["description"] = description.into();
        all[name]["properties"]["extends"] = json!({ "description": "The file to start from, or several, of which the last counts most. A profile may name a stock one, as in `stock:person`, and a learner a preset.", "type": ["string", "array"], "items": { "type": "string" } });
    }
    for pointer in PATHS {
        let slot = all
            .pointer_mut(pointer)
            .expect(pointer)
            .as_object_mut()
            .unwrap();
        let description = slot.shift_remove("description");
        *slot = Map::from_iter([("anyOf".to_owned(), json!([{ "type": "string" }, slot]))]);
        slot.extend(description.map(|text| ("description".to_owned(), text)));
    }
    all.as_object_mut().unwrap().sort_keys();
    all
}

/// The loader tells brains apart by their keys, so a table of moods may have none of those.
fn add_brains(all: &mut Value) {
    let link = |name: &str| json!({ "$ref": format!("#/definitions/{name}") });
    let telltales = Vec::from_iter(BRAIN_FORMS.iter().flat_map(|form| form.keys));
    all["BrainTable"] = json!({
        "type": "object",
        "properties": { "format": all["TreeSpec"]["properties"]["format"] },
        "propertyNames": { "not": { "enum": telltales } },
        "additionalProperties": link("BrainSpec"),
    });
    let kinds = BRAIN_FORMS
        .iter()
        .map(|form| form.spec)
        .chain(["BrainTable"])
        .map(link);
    all["BrainSpec"] =
        json!({ "anyOf": Vec::from_iter([json!({ "type": "string" })].into_iter().chain(kinds)) });
}

fn for_editors(schema: &mut schemars::Schema) {
    let Some(schema) = schema.as_object_mut() else {
        return;
    };
    without_null(schema);
    // Rust's names for numbers mean nothing to a validator.
    schema.shift_remove("format");
    // Any key may be inherited, so `check` is left to miss those. A lone key is an enum's choice.
    if schema
        .get("properties")
        .and_then(Value::as_object)
        .is_some_and(|keys| keys.len() > 1)
    {
        schema.shift_remove("required");
    }
    match schema.get_mut("default") {
        // Without the noise that widening an `f32` adds.
        Some(Value::Number(number)) if number.is_f64() => {
            schema["default"] = rounded(number.as_f64().unwrap()).into()
        }
        Some(Value::Null | Value::Object(_) | Value::Array(_)) => {
            drop(schema.shift_remove("default"))
        }
        _ => {}
    }
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = prose(text);
    }
}

/// TOML has no null, and offering it would double every choice.
fn without_null(schema: &mut Map<String, Value>) {
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|kind| kind != "null");
        if let [only] = &types[..] {
            schema["type"] = only.clone();
        }
    }
    if let Some(Value::Array(choices)) = schema.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
        if let [Value::Object(only)] = &choices[..] {
            let only = only.clone();
            schema.shift_remove("anyOf");
            for (key, value) in only {
                schema.entry(key).or_insert(value);
            }
        }
    }
}

/// A doc comment without its links, examples and line breaks.
fn prose(comment: &str) -> String {
    let mut text = comment
        .split("```")
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    while let Some(middle) = text.find("](") {
        let (start, end) = (
            text[..middle].rfind('[').unwrap(),
            middle + text[middle..].find(')').unwrap(),
        );
        text = [&text[..start], &text[start + 1..middle], &text[end + 1..]].concat();
    }
    text.replace("[`", "`").replace("`]", "`")
}
