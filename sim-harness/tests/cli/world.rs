//! The rules of the grid world, each in a scene of a few lines. A tick is a second.

use serde_json::{Value, json};

use crate::{Folder, assert_holds, matching};

fn scene(text: &str) -> Folder {
    Folder::with(&[("s.toml", &format!("tick = 1\nticks = 20\n{text}"))])
}

fn play(text: &str) -> Vec<Value> {
    scene(text).json("run s.toml")
}

fn ticks(lines: &[Value], pattern: Value) -> Vec<u64> {
    matching(lines, &pattern)
        .iter()
        .map(|line| line["tick"].as_u64().unwrap())
        .collect()
}

fn last(lines: &[Value], who: &str) -> Value {
    matching(lines, &json!({ "kind": "final", "who": who }))[0].clone()
}

#[test]
fn walking_takes_length_over_speed_and_rough_ground_slows_it() {
    let arrival = |row: &str| {
        let lines = play(&format!(
            "map = {{ rows = '{row}', legend.'~'.cost = 3 }}
             zones.end.area = [6, 0]
             characters.ann = {{ start = [0, 0], speed = 0.5, brain.root = {{ action = 'go_to', args.target = 'end' }} }}"
        ));
        ticks(&lines, json!({ "kind": "moved", "to": [6, 0] }))
    };
    assert_eq!(
        (arrival("......."), arrival("...~...")),
        (vec![11], vec![15])
    );
}

#[test]
fn an_action_repeats_once_a_duration_until_its_needs_fail() {
    let lines = play(
        "map.rows = '.'
         stats.arrows.start = 3
         actions.shoot = { duration = 2, needs.stat = 'arrows', effects = [{ stat = 'arrows', add = -1 }] }
         characters.ann = { start = [0, 0], brain.root.action = 'shoot' }",
    );
    assert_eq!(ticks(&lines, json!({ "kind": "stat" })), [1, 3, 5]);
}

#[test]
fn chance_and_drawn_amounts_are_fair() {
    let lines = scene(
        "map.rows = '.'
         stats = { hits = {}, misses = {}, pips = {} }
         actions.roll = { chance = 0.25, effects = [{ stat = 'hits', add = 1 }, { stat = 'pips', add = [1, 6] }], miss.effects = [{ stat = 'misses', add = 1 }] }
         characters.ann = { start = [0, 0], brain.root.action = 'roll' }",
    )
    .json("run s.toml --ticks 4000");
    let [hits, misses, pips] =
        ["hits", "misses", "pips"].map(|stat| last(&lines, "ann")["stats"][stat].as_f64().unwrap());
    // Four standard errors.
    assert!(
        hits + misses == 4000.0
            && (hits - 1000.0).abs() < 110.0
            && (pips / hits - 3.5).abs() < 0.22
            && pips.fract() == 0.0
    );
}

#[test]
fn only_those_who_see_an_event_feel_it() {
    let lines = play(
        "map.rows = 'd#w.......a..f'
         events.song.consequences = [{ tag = 'music', for = 'onlooker' }]
         timeline = [{ at = 2, source = 'bard', event = 'song' }]
         [characters]
         bard.start = [3, 0]
         near = { start.mark = 'w', profile.consequences.music = 1 }
         walled = { start.mark = 'd', profile.consequences.music = 1 }
         keen = { start.mark = 'f', profile.consequences.music = 1, sight = 10 }
         dim = { start.mark = 'a', profile.consequences.music = 1, sight = 6.9 }",
    );
    let felt: Vec<_> = matching(&lines, &json!({ "kind": "felt", "tick": 2 }))
        .iter()
        .map(|line| line["who"].clone())
        .collect();
    assert_eq!(felt, ["near", "keen"]);
}

#[test]
fn one_who_flees_gets_out_of_sight_unless_cornered() {
    let flight = |rows: &str| {
        play(&format!(
            "map.rows = {rows}
             things.wolf.start.mark = 'w'
             characters.ann = {{ start.mark = 'a', brain.root.selector = [{{ action = 'flee', args.target = 'wolf' }}, {{ action = 'say', args.text = 'Back!' }}] }}"
        ))
    };
    let free = flight("['w.a...', '#####.', '#####.']");
    assert_eq!(
        (
            last(&free, "ann")["cell"][0].clone(),
            ticks(&free, json!({ "kind": "said" })).len()
        ),
        (json!(5), 0)
    );
    assert_eq!(ticks(&flight("'....wa'"), json!({ "kind": "said" }))[0], 0);
}

#[test]
fn a_faster_hunter_catches_a_fleeing_quarry_and_is_named_as_the_cause() {
    let lines = play(
        "map.rows = '........................................'
         stats.health = { start = 1, min = 0, when_empty = { effects.remove = 'target', text = '{self} got {target}' } }
         actions.bite = { verb = 'go_to', target = 'hare', duration = 2, effects = { stat = 'health', add = -5, on = 'target' } }
         characters.fox = { start = [0, 0], speed = 3, brain.root.action = 'bite' }
         characters.hare = { start = [4, 0], speed = 1, brain.root = { action = 'flee', args.target = 'fox' } }",
    );
    assert_eq!(ticks(&lines, json!({ "text": "fox got hare" })).len(), 1);
    assert_eq!(last(&lines, "hare")["present"], false);
}

#[test]
fn a_thing_can_be_taken_only_once() {
    let lines = play(
        "map.rows = '...'
         stats.apples = {}
         things.apple.start = [1, 0]
         actions.take = { verb = 'go_to', target = 'apple', effects = [{ stat = 'apples', add = 1 }, { remove = 'target' }] }
         characters.kid = { start = { from = [0, 0], to = [2, 0] }, count = 2, brain.root.action = 'take' }",
    );
    assert_eq!(
        ["kid 1", "kid 2"].map(|who| last(&lines, who)["stats"]["apples"].clone()),
        [1.0, 0.0]
    );
}

#[test]
fn a_gate_that_opens_lets_the_walker_through() {
    let lines = play(
        "map.rows = '..#..'
         zones = { gate.area = [2, 0], keep.area = [4, 0] }
         timeline = [{ at = 5, effects.open = 'gate' }]
         endings = [{ who = 'ann', when.at = 'keep', text = '{self} is in.' }]
         characters.ann = { start = [0, 0], speed = 1, brain.root = { action = 'go_to', args.target = 'keep' } }",
    );
    assert_eq!(ticks(&lines, json!({ "text": "ann is in." })), [7]);
    assert_eq!(lines.last().unwrap()["ticks"], 8);
}

#[test]
fn zones_and_things_emit_to_those_in_reach_and_a_stat_can_be_felt() {
    let lines = play(
        "emotions = ['hunger']
         map.rows = '..........'
         stats = { chills = {}, whiffs = {}, appetite = { per_second = 0.1, feels = 'hunger' } }
         zones.crypt = { area = [0, 0], emits = { every = 5, effects = { stat = 'chills', add = 1, on = 'target' } } }
         things.cheese = { start = [9, 0], emits = { every = 10, within = 3, effects = { stat = 'whiffs', add = 1, on = 'target' } } }
         characters.ann = { start = [0, 0], brain.root = { when = { feel = 'hunger', above = 0.55 }, do = { action = 'say', args.text = 'Food!' } } }
         characters.bob.start = [6, 0]",
    );
    let stats =
        |who| ["chills", "whiffs"].map(|stat| last(&lines, who)["stats"][stat].as_f64().unwrap());
    assert_eq!((stats("ann"), stats("bob")), ([4.0, 0.0], [0.0, 2.0]));
    assert_eq!(ticks(&lines, json!({ "kind": "said" }))[0], 6);
}

#[test]
fn expectations_are_met_unmet_or_not_yet_due() {
    let here = scene(
        "map.rows = '.'
         stats.age.per_second = 1
         characters.ann.start = [0, 0]
         expect = [
           { who = 'ann', sometime = { stat = 'age', at_least = 10 }, by = 10 },
           { who = 'ann', sometime = { stat = 'age', at_least = 10 }, by = 9 },
           { who = 'ann', always = { stat = 'age', above = 2 }, from = 3 },
           { who = 'ann', never = { stat = 'age', above = 15 } },
           { finally = { of = 'ann', stat = 'age', at_most = 19 } },
         ]",
    );
    let verdicts = |flags: &str| {
        let ran = here.run(&format!("run s.toml --json {flags}"));
        let lines: Vec<Value> = ran
            .stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        let results: Vec<_> = matching(&lines, &json!({ "kind": "expect" }))
            .iter()
            .map(|line| line["result"].as_str().unwrap())
            .collect();
        (ran.code, results.join(" "))
    };
    assert_eq!(verdicts(""), (1, "met unmet met unmet met".to_owned()));
    assert_eq!(
        verdicts("--ticks 5"),
        (0, "skipped skipped skipped skipped skipped".to_owned())
    );
    assert_holds(
        &here.run("run s.toml").stdout,
        "s.toml:8: unmet at 9 s: { who = \"ann\", sometime = { stat = \"age\", at_least = 10 }, by = 9 }",
    );
}

#[test]
fn scenes_that_make_no_sense_are_refused() {
    let cases = [
        (
            "conditions = { a = '!b', b.all = ['a'] }",
            "depends on itself",
        ),
        (
            "conditions.a = { relation = 'target', of = 'ann' }",
            "only they know",
        ),
        (
            "conditions.a = { sees = 'foe', at = 'ann' }",
            "cannot have both `sees` and `at`",
        ),
        ("expect = [{ always.mood = 'any' }]", "say who"),
        ("things.rock.start = [1, 0]", "no open cell"),
        ("things.rock.start = [2, 0]", "off the map"),
        (
            "things.Ann.start = [0, 0]",
            "also the name of `characters.ann`",
        ),
        (
            "things.sand = { start = [0, 0], count = 1000000 }",
            "a million",
        ),
        (
            "actions.talk.text = 'Hello {targte}'",
            "did you mean `target`?",
        ),
        (
            "characters.bob = { start = [0, 0], brain.root.action = 'go_to' }",
            "`go_to` needs a `target`",
        ),
    ];
    for (text, cause) in cases {
        assert_holds(
            &scene(&format!(
                "map.rows = '.#'\ncharacters.ann.start = [0, 0]\n{text}"
            ))
            .run("check s.toml")
            .refused(),
            cause,
        );
    }
}

#[test]
fn an_action_that_ends_its_own_guard_still_counts_as_finished() {
    let meals = |child: &str| {
        let lines = play(&format!(
            "map.rows = '.'
             stats.hungry.start = 1
             timeline = [{{ at = 4, every = 4, target = 'ann', effects = {{ stat = 'hungry', set = 1, on = 'target' }} }}]
             actions.eat.effects = {{ stat = 'hungry', set = 0 }}
             characters.ann = {{ start = [0, 0], brain.root = {{ when = 'hungry', do = {child} }} }}"
        ));
        ticks(
            &lines,
            json!({ "kind": "ended", "action": "eat", "result": "success" }),
        )
    };
    assert_eq!(meals("{ cooldown = 10, do.action = 'eat' }"), [0, 11]);
    assert_eq!(meals("{ keep_running.action = 'eat' }"), [0, 4, 8, 12, 16]);
    assert_eq!(
        meals("{ sequence = [{ action = 'eat' }, { action = 'eat' }] }"),
        [0, 4, 8, 12, 16]
    );
}

#[test]
fn expectations_fall_due_when_the_run_ends_however_long_it_is() {
    let here = scene(
        "map.rows = '.'\nexpect = [{ sometime = { clock = 'seconds', above = 30 }, by = 50 }]",
    );
    assert_eq!(
        ["", "--ticks 10", "--ticks 40"].map(|flags| here.run(&format!("run s.toml {flags}")).code),
        [1, 0, 0]
    );
    let here = scene("map.rows = '.'\nexpect = [{ never = { clock = 'seconds', above = 30 } }]");
    assert_eq!(
        ["", "--ticks 40"].map(|flags| here.run(&format!("run s.toml {flags}")).code),
        [0, 1]
    );
}

#[test]
fn stats_do_not_drift_two_can_feed_one_emotion_and_a_name_can_mean_oneself() {
    let ran = scene(
        "map.rows = '.'
         stats = { a = { per_second = 0.1, max = 0.3, feels = 'fear' }, b = { start = 0.25, feels = 'fear' }, c.per_second = 0.1 }
         characters.ann.start = [0, 0]
         expect = [{ who = 'ann', finally = { feels = 'fear', at_least = 0.55 } }, { who = 'ann', finally = { of = 'ann', stat = 'c', at_least = 0.3, at_most = 0.3 }, by = 3 }]",
    )
    .run("run s.toml");
    assert_holds(&ran.ok(), "2 met");
}

#[test]
fn opening_a_gate_restores_its_ground() {
    let arrival = |timeline: &str| {
        let lines = play(&format!(
            "map = {{ rows = '.~.', legend.'~'.cost = 5 }}
             zones = {{ mud.area = [1, 0], end.area = [2, 0] }}
             timeline = [{timeline}]
             characters.ann = {{ start = [0, 0], speed = 1, brain.root = {{ action = 'go_to', args.target = 'end' }} }}"
        ));
        ticks(&lines, json!({ "to": [2, 0] }))
    };
    assert_eq!(
        arrival("{ effects = [{ block = 'mud' }, { open = 'mud' }] }"),
        arrival("")
    );
}

#[test]
fn what_would_silently_do_nothing_draws_a_warning_or_an_error() {
    let here = scene(
        "map.rows = '.'\nstats.fatigue = {}\nevents.boom.consequences = ['jump']\ntimeline = [{ at = 20 }, { event = 'boom' }]",
    );
    let warnings = here.run("check s.toml").stderr;
    [
        "`fatigue` is also an emotion",
        "20 s never comes",
        "`jump` befalls the target, but there is none",
    ]
    .iter()
    .for_each(|part| assert_holds(&warnings, part));
    assert_holds(
        &here
            .run("run ambush --set actions.strik.chance=0")
            .refused(),
        "did you mean `strike`?",
    );
}
