//! An explanation names the real cause, and `--why` and `--who` find what was meant.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;

use crate::{Folder, assert_holds};

fn explain(question: &str) -> String {
    Folder::new().run(&format!("explain {question}")).ok()
}

#[test]
fn a_word_is_found_in_moods_the_story_and_deaths_and_the_worlds_own_words_come_first() {
    for (question, headline) in [
        (
            "ambush --who archer --why afraid",
            "At tick 21 (10.5 s), Archer is afraid",
        ),
        (
            "ambush --who orc_1 --why kill",
            "At tick 43 (21.5 s), Orc 1 is calm",
        ),
        (
            "ambush --who archer --at 11.7",
            "At tick 23 (11.5 s), Archer is afraid, and stops shooting",
        ),
        (
            "ambush --who knight",
            "Knight has been gone since 21.5 s (tick 43). Orc 1 kills Knight! It last felt",
        ),
        // His combat tree chooses "run" at the first tick.
        (
            "skirmish --who red_soldier_2 --why run",
            "is broken, and runs for safety",
        ),
        ("skirmish --who red_captain --why kill", "kills Red Captain"),
    ] {
        assert_holds(explain(question).lines().next().unwrap(), headline);
    }
    assert_holds(
        &Folder::new().run("explain ambush --who orc").refused(),
        "did you mean `Orc 1`?",
    );
}

#[test]
fn a_failed_action_says_why() {
    let scene = "ticks = 12
        map.rows = '..#.'
        stats.coins = {}
        things.well.start = [3, 0]
        conditions.rich = { stat = 'coins', above = 5 }
        actions = { greet.target = 'anyone', buy.needs = 'rich', gamble.chance = 0, drink = { verb = 'go_to', target = 'well' } }
        characters.ann = { start = [0, 0], sight = 1, brain.root.selector = [{ action = 'ACTION' }, { action = 'wait', args.duration = 60 }] }";
    let answer = |action, tick| {
        let here = Folder::with(&[("s.toml", &scene.replace("ACTION", action))]);
        here.run(&format!("explain s.toml --who ann --tick {tick}"))
            .ok()
    };
    for (action, why) in [
        ("greet", "had no target"),
        ("buy", "lacked what it needs"),
        ("gamble", "failed by chance"),
        ("drink", "found no way to get in place"),
    ] {
        assert_holds(
            &answer(action, 10),
            &format!("\"{action}\" ranks higher, but {why}."),
        );
    }
    assert_holds(
        &answer("drink", 0),
        "1 step towards well, which it cannot reach",
    );
}

#[test]
fn a_networks_figures_add_up_and_show_what_feelings_did() {
    // 0.800 − 0.300 + 0.974 = 1.474, and sadness takes β from 1/2 to 2/3.
    let answer = explain("snack --who sam --why cookie");
    for part in [
        "was worth 0.983, over its threshold of 0.050 (activation 1.474 × 0.67 for changed inertia)",
        "gave it +0.800",
        "gave it -0.300",
        "adds +0.974",
        "its impatience from 0.05 to 0.067",
    ] {
        assert_holds(&answer, part);
    }
}

#[test]
fn a_stirred_feeling_and_a_floor_are_accounted_for() {
    let answer = explain("haunted --who wanda --tick 362");
    assert_holds(
        &answer,
        "stirred joy by 1.00.\n    Wanda has danced to the last tune.",
    );
    assert_holds(
        &answer,
        "27.2 more, or 8.8 once each cell is raised to the floor",
    );
    assert_holds(
        &explain("forager --who rabbit_1 --why bolt"),
        r#"because "fox in sight" held"#,
    );
}

#[test]
fn a_resumed_trace_does_not_deny_what_came_before() {
    let here = Folder::new();
    here.run("run ambush -q --ticks 28 --save s.save").ok();
    here.run("run -q --resume s.save --ticks 30 --trace t.jsonl")
        .ok();
    assert_holds(
        &here.run("explain t.jsonl --who archer --tick 29").ok(),
        "came before the trace began",
    );
}

/// All that a page holds as data, unpacked.
fn data_of(page: &str) -> String {
    let mut data = String::new();
    for element in page.split("<script type=\"text/plain\"").skip(1) {
        let packed = element.split(['>', '<']).nth(1).unwrap();
        let packed = BASE64_STANDARD.decode(packed).unwrap();
        GzDecoder::new(&packed[..])
            .read_to_string(&mut data)
            .unwrap();
    }
    data
}

#[test]
fn the_story_the_explanation_and_the_page_give_a_mood_the_same_causes() {
    // His fear came just before the pride, but pushed the other way.
    let rally = "ticks = 30
        map.rows = 'A'
        events = { volley.action = 'fire', speech.action = 'speak' }
        timeline = [{ at = 1, every = 1, until = 4, event = 'volley' }, { at = 6, every = 1, event = 'speech' }]
        [characters.Recruit]
        start.mark = 'A'
        profile.rules.volley = { action = 'fire', feel.fear = 0.6 }
        profile.rules.speech = { action = 'speak', feel = { pride = 0.8, relief = 0.7 } }
        profile.moods = { calm = [[0, 0, 0]], afraid = [[-0.5, 0.45, -0.4]], bold = [[0.45, 0.45, 0.3]] }";
    let here = Folder::with(&[("rally.toml", rally)]);
    for (scenario, who, tick, mood, causes) in [
        (
            "rally.toml",
            "Recruit",
            18,
            "BOLD",
            &[("pride", 4), ("relief", 4)][..],
        ),
        ("ambush", "Orc Boss", 20, "ANGRY", &[("anger", 3)]),
    ] {
        let story = here.run(&format!("run {scenario} --report page.html")).ok();
        let over = if scenario == "ambush" {
            " over \"be hurt\""
        } else {
            ""
        };
        let told = causes
            .iter()
            .map(|(emotion, count)| format!("{emotion}{over} ×{count}"));
        let told = Vec::from_iter(told).join(" and ");
        assert_holds(&story, &format!("{who} turns {mood}, from {told}."));

        let explanation = here
            .run_with(&[
                "explain",
                scenario,
                "--who",
                who,
                "--tick",
                &tick.to_string(),
            ])
            .ok();
        let pushes = Vec::from_iter(explanation.lines().filter(|line| line.contains("%: ")));
        assert_eq!(pushes.len(), causes.len(), "{explanation}");
        let page = data_of(&here.read("page.html"));
        for (push, (emotion, count)) in pushes.iter().zip(causes) {
            assert_holds(push, &format!("%: {emotion} "));
            assert_holds(push, &format!("{count} times"));
            assert_holds(&page, &serde_json::to_string(push.trim()).unwrap());
        }
    }
}
