//! Feelings in scenarios: the recipes, the stock profiles, and cases that a writer would not believe if they went otherwise.

use std::path::Path;

use serde_json::json;

use crate::{Folder, assert_holds, matching};

fn played(scene: &str) -> Vec<serde_json::Value> {
    Folder::with(&[("s.toml", scene)]).json("run s.toml")
}

#[test]
fn each_recipe_is_clean_meets_its_expectations_and_holds_the_lines_that_the_manual_quotes() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let manual = std::fs::read_to_string(docs.join("recipes.md")).unwrap();
    let recipes = Vec::from_iter(manual.split("\n## ").skip(1));
    assert_eq!(
        recipes.len(),
        docs.join("recipes").read_dir().unwrap().count()
    );
    for recipe in recipes {
        let name = recipe
            .split("](")
            .nth(1)
            .unwrap()
            .split(')')
            .next()
            .unwrap();
        let scene = std::fs::read_to_string(docs.join(name)).unwrap();
        let here = Folder::with(&[("s.toml", &scene)]);
        assert_eq!(here.run("check s.toml").stderr, "", "{name}");
        assert!(matching(&here.json("run s.toml"), &json!({ "result": "met" })).len() >= 2);
        for quoted in recipe.split("```toml\n").skip(1) {
            assert_holds(&scene, quoted.split("```").next().unwrap());
        }
    }
}

#[test]
fn a_printed_stock_profile_is_the_same_as_the_one_that_is_named() {
    let blow =
        r#"{"at":1,"source":"Orc","action":"attack","target":"Me","consequences":["be_hurt"]}"#;
    let here = Folder::with(&[("blow.jsonl", blow)]);
    assert_holds(&here.run("stock").ok(), "stock:worrier");
    here.write("mine.toml", here.run("stock coward").ok());
    let [printed, named] = ["mine.toml", "stock:coward"]
        .map(|profile| here.json(&format!("appraise {profile} blow.jsonl --as Me")));
    assert_eq!(printed, named);
    assert_eq!(
        (&named[0]["mood"], &named[0]["expression"]["emotion"]),
        (&json!("afraid"), &json!("fear"))
    );
    assert_holds(
        &here.run("stock cowrad").refused(),
        "did you mean `stock:coward`?",
    );
}

#[test]
fn check_points_to_everyday_moods_and_with_them_a_widow_is_sad_and_the_rest_calm() {
    let scene = "ticks = 4
        map.rows = 'A'
        events.death.consequences = ['lose_husband']
        timeline = [{ at = 1, target = 'widow', event = 'death' }]
        [characters]
        widow = { start = [0, 0], profile = { MOODS consequences.lose_husband = -1 } }
        blank = { start = [0, 0], profile = { MOODS groups = [] } }
        worrier = { start = [0, 0], profile = { MOODS personality.neuroticism = 0.8 } }";
    let moods = |scene: &str| {
        Vec::from_iter(
            matching(&played(scene), &json!({ "kind": "final" }))
                .iter()
                .map(|line| line["mood"].clone()),
        )
    };
    let (old, new) = (
        scene.replace("MOODS", ""),
        scene.replace(
            "MOODS",
            "moods = ['calm', 'happy', 'sad', 'angry', 'afraid'],",
        ),
    );
    assert_eq!(moods(&old), ["bored", "exuberant", "hostile"]);
    assert_eq!(moods(&new), ["sad", "calm", "calm"]);
    let here = Folder::with(&[("old.toml", &old), ("new.toml", &new)]);
    assert_holds(
        &here.run("check old.toml").stderr,
        "for everyday ones, add `moods = [",
    );
    assert_eq!(here.run("check new.toml").stderr, "");
}

#[test]
fn allies_who_strike_their_common_foe_never_turn_on_each_other() {
    let lines = played(
        "map.rows = 'WW..B'
        characters.bandit.start.mark = 'B'
        actions.strike = { verb = 'go_to', target = 'foe', duration = 1, event = 'blow' }
        events.blow = { action = 'attack', consequences = ['bleed'] }
        [characters.warden]
        start.mark = 'W'
        count = 3
        brain.root.action = 'strike'
        profile = { actions.attack = -0.8, consequences.bleed = -0.5, relations.bandit = -0.3 }",
    );
    let blows = matching(&lines, &json!({ "kind": "event", "event": "blow" }));
    assert!(blows.len() > 100 && blows.iter().all(|blow| blow["target"] == "bandit"));
}

#[test]
fn a_thief_chats_about_his_open_deeds_and_not_his_secret_ones() {
    let scene = "ticks = 6
        map.rows = 'A#B'
        characters.thief = { start.mark = 'A', profile.extends = 'stock:person' }
        characters.widow = { start.mark = 'B', profile.extends = 'stock:person' }
        events.theft.action = 'steal'
        timeline = [
          { at = 0, source = 'thief', event = 'theft', covert = COVERT },
          { at = 1, source = 'thief', target = 'widow', effects = [{ tell = 'TOPIC' }] },
        ]";
    let hears = |covert, topic| {
        let lines = played(&scene.replace("COVERT", covert).replace("TOPIC", topic));
        !matching(&lines, &json!({ "kind": "felt", "who": "widow" })).is_empty()
    };
    assert_eq!(
        [
            hears("false", "anything"),
            hears("true", "anything"),
            hears("true", "steal")
        ],
        [true, false, true]
    );
}

#[test]
fn a_network_gives_up_on_what_keeps_failing_and_says_so() {
    let scene = "ticks = 40
        map.rows = 'A'
        stats.fire = { min = 0, max = 1 }
        actions.strike_flint = { duration = 1, chance = 0, effects = [{ stat = 'fire', set = 1 }] }
        actions.rub_sticks = { duration = 1, effects = [{ stat = 'fire', set = 1 }] }
        expect = [{ who = 'ann', finally = 'fire' }]
        [characters.ann]
        start.mark = 'A'
        brain.goals.warm = { wants = 'fire', relevance = '!fire' }
        brain.behaviors = { strike_flint.effects = 'fire', rub_sticks.effects = { state = 'fire', probability = 0.6 } }";
    let here = Folder::with(&[("s.toml", scene)]);
    assert_holds(
        &here.run("explain s.toml --who ann --why rub_sticks").ok(),
        "for having failed",
    );
    assert_eq!(
        here.run("run s.toml --set characters.ann.brain.params.after_failure=1")
            .code,
        1
    );
    for ticks in 1..8 {
        here.run(&format!("run s.toml --ticks {ticks} --save s.save"))
            .ok();
        assert_eq!(
            here.digest("run --resume s.save"),
            here.digest("run s.toml")
        );
    }
}

#[test]
fn success_confirms_a_state_that_nothing_answers_for() {
    let lines = played(
        "ticks = 200
        map.rows = 'A'
        stats.fed = { min = 0, max = 1 }
        actions.dine = { duration = 1, effects = [{ stat = 'fed', set = 1 }] }
        [characters.ann]
        start.mark = 'A'
        brain.goals.full = { wants = 'fed', relevance = '!fed' }
        brain.behaviors.dine.effects = ['fed', { state = 'content', benevolence = 0.8, delay = 2 }]",
    );
    let felt = matching(&lines, &json!({ "kind": "felt" }));
    let emotions = Vec::from_iter(felt.iter().map(|line| line["emotion"].clone()));
    assert!(
        !emotions.is_empty()
            && emotions
                .chunks(2)
                .all(|pair| pair == ["hope", "satisfaction"]),
        "{emotions:?}"
    );
}

#[test]
fn the_manuals_utility_fallback_takes_over_and_a_weaker_one_draws_a_warning() {
    let manual = include_str!("../../../docs/trees.md");
    let idle = manual
        .lines()
        .find(|line| line.contains("action = \"idle\", weight"))
        .unwrap();
    let scene = format!(
        "ticks = 20
        map.rows = 'A'
        stats.fright = {{ start = 1, min = 0, per_second = -0.5, feels = 'fear' }}
        actions = {{ cower.duration = 100, idle.duration = 100 }}
        expect = [{{ who = 'ann', finally.doing = 'idle' }}]
        [characters.ann]
        start.mark = 'A'
        brain.root = {{ margin = 0.15, utility_selector = [{{ action = 'cower', score = [{{ feel = 'fear' }}] }}, {idle}] }}"
    );
    let here = Folder::with(&[("s.toml", &scene)]);
    let ran = here.run("run s.toml");
    assert_eq!((ran.code, ran.stderr.as_str()), (0, ""));
    here.edit("s.toml", "weight = 0.2", "weight = 0.1");
    assert_holds(
        &here.run("check s.toml").stderr,
        "does not beat the `margin` of 0.15",
    );
}

#[test]
fn the_stock_reservoirs_tire_as_their_file_says() {
    let scene = "tick = 10
        ticks = 14
        map.rows = 'A'
        expect = [{ who = 'ann', finally = { feels = 'fatigue', above = 0.49, below = 0.51 } }]
        [characters.ann]
        start.mark = 'A'
        profile.extends = ['stock:person', 'stock:reservoirs']
        loads = [{ reservoir = 'exertion' }]";
    let ran = Folder::with(&[("s.toml", scene)]).run("run s.toml --set ticks=15");
    assert_eq!((ran.code, ran.stderr.as_str()), (0, ""), "{}", ran.stdout);
}
