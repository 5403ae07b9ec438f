//! Stress and deliberation: `startle`, `checkpoint`, and scenarios that users write.

use serde_json::{Value, json};

use crate::{Folder, assert_holds, matching};

const SMUGGLER: &str = "--set characters.smuggler.profile";

/// The values of `key` in the lines that match `pattern`, without repeats in a row.
fn course<'a>(lines: &'a [Value], pattern: &Value, key: &str) -> Vec<&'a str> {
    let mut values: Vec<_> = matching(lines, pattern)
        .iter()
        .map(|line| line[key].as_str().unwrap())
        .collect();
    values.dedup();
    values
}

fn deeds<'a>(lines: &'a [Value], who: &str) -> Vec<&'a str> {
    course(lines, &json!({ "kind": "began", "who": who }), "action")
}

fn responses(lines: &[Value]) -> Vec<&str> {
    course(lines, &json!({ "kind": "response" }), "response")
}

fn play_startle(commands: &str, seed: u64) -> Vec<Value> {
    Folder::with(&[("moves.txt", commands)])
        .json(&format!("play startle --input moves.txt --seed {seed}"))
}

fn checkpoint(changes: &str) -> Vec<Value> {
    let ran = Folder::new().run(&format!("run checkpoint --json {changes}"));
    assert!(ran.code < 2, "{}", ran.stderr);
    ran.stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn at_the_gate(lines: &[Value]) -> &Value {
    matching(lines, &json!({ "kind": "deliberated", "stage": "gate" }))[0]
}

#[test]
fn both_scenarios_meet_their_expectations_on_every_seed() {
    for seed in 0..25 {
        for (scenario, ending) in [("startle", "won"), ("checkpoint", "ran away")] {
            let lines = Folder::new().json(&format!("run {scenario} --seed {seed}"));
            assert_eq!(lines.last().unwrap()["ending"], ending, "seed {seed}");
        }
    }
}

#[test]
fn a_surprise_only_annoys_the_calm_and_topples_the_stressed() {
    for seed in 0..5 {
        let calm = play_startle(&format!("{}wait 5", "boo\n".repeat(10)), seed);
        assert!(responses(&calm).contains(&"annoyed") && !responses(&calm).contains(&"freeze"));
        assert!(!deeds(&calm, "worker").contains(&"topple"));
        assert_eq!(
            play_startle("drop\nboo\nwait", seed).last().unwrap()["ending"],
            "won"
        );
    }
}

#[test]
fn the_worker_freezes_before_he_flees_and_fights_only_when_cornered() {
    let free = play_startle("drop\nwait 20", 1);
    assert_eq!(responses(&free), ["instinct", "freeze", "flight", "calm"]);
    assert!(
        deeds(&free, "worker").contains(&"take_cover") && !deeds(&free, "worker").contains(&"hurl")
    );
    let tick_of = |response| {
        matching(&free, &json!({ "response": response }))[0]["tick"]
            .as_u64()
            .unwrap()
    };
    let rooted = tick_of("instinct") + 1..tick_of("flight");
    let moves = matching(&free, &json!({ "kind": "moved", "who": "worker" }));
    assert!(
        rooted.end > rooted.start + 3
            && moves
                .iter()
                .all(|line| !rooted.contains(&line["tick"].as_u64().unwrap()))
    );

    let cornered = play_startle("bar\ndrop\nwait 20", 1);
    assert_eq!(
        responses(&cornered),
        ["instinct", "freeze", "fight", "calm"]
    );
    assert!(deeds(&cornered, "worker").contains(&"hurl"));
}

#[test]
fn instinct_shows_on_the_tick_of_the_stimulus() {
    let lines = Folder::new().json("run startle");
    let ticks = |pattern: Value| {
        matching(&lines, &pattern)
            .iter()
            .map(|line| line["tick"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(ticks(json!({ "kind": "event" })).len(), 4);
    assert_eq!(
        ticks(json!({ "kind": "event" })),
        ticks(json!({ "response": "instinct" }))
    );
    assert_eq!(
        ticks(json!({ "event": "crash" })),
        ticks(json!({ "text": "worker throws up his arms." }))
    );
}

#[test]
fn changing_only_the_weights_of_the_concern_trees_changes_the_plan() {
    let plan = |weights: &str| {
        let lines = checkpoint(&format!("--set conditions.called.at_least=160 {weights}"));
        ["smuggler", "guard"].map(|who| deeds(&lines, who).join(" "))
    };
    let [usual, lax] = plan("");
    assert_eq!(
        [&usual, &lax],
        ["hawk_turnips bribe stand enter", "stand wave_through stand"]
    );
    assert_holds(
        &plan(&format!("{SMUGGLER}.goals.freedom.weight=0"))[0],
        "hawk_turnips bribe",
    );
    let miserly = format!(
        "{SMUGGLER}.goals.freedom.weight=0 {SMUGGLER}.goals.wealth.parts.fortune.weight=0.2 {SMUGGLER}.goals.wealth.parts.purse.weight=0.8"
    );
    assert_holds(&plan(&miserly)[0], "hawk_turnips bluff");
    assert_holds(
        &plan(&format!("{SMUGGLER}.standards.honesty.weight=0.9"))[0],
        "ditch_brandy hawk_turnips declare",
    );
    assert_eq!(
        plan("--set characters.guard.profile.standards.duty.weight=0.9")[1],
        "stand search"
    );
}

#[test]
fn time_pressure_takes_a_novice_through_the_modes_and_performance_traces_the_inverted_u() {
    // He is never called, and the gate shuts later, so that each mode has time for whole actions.
    let carefree = format!("{SMUGGLER}.stress.events.start=0");
    let lines = checkpoint(&format!(
        "{carefree} --set conditions.called.at_least=9999 --set ticks=4200 --set characters.smuggler.deadline.takes=300 --set characters.smuggler.deadline.at=2000",
    ));
    let modes = ["adherence", "change", "vigilance", "near_panic", "panic"];
    for lines in [&lines, &checkpoint(&carefree)] {
        assert_eq!(course(lines, &json!({ "kind": "coping" }), "mode"), modes);
        assert_eq!(
            matching(
                lines,
                &json!({ "kind": "coping", "events": 0.0, "fatigue": 0.0 })
            )
            .len(),
            5
        );
    }
    let (mut began, mut took) = (None, Vec::new());
    for line in matching(&lines, &json!({ "who": "smuggler" })) {
        match line["kind"].as_str().unwrap() {
            "coping" => {
                began = None;
                took.push(Vec::new());
            }
            "began" => began = line["tick"].as_u64(),
            "ended" => took
                .last_mut()
                .unwrap()
                .extend(began.map(|began| line["tick"].as_u64().unwrap() + 1 - began)),
            _ => {}
        }
    }
    // At best, one tick to react and eight to work.
    took.iter_mut().for_each(Vec::dedup);
    assert_eq!(took, [[18], [14], [9], [14], [18]]);
}

#[test]
fn an_expert_still_chooses_well_where_the_novice_does_not() {
    let best = checkpoint("--set conditions.called.at_least=160");
    assert_eq!(
        [&at_the_gate(&best)["mode"], &at_the_gate(&best)["chosen"]],
        ["vigilance", "bribe"]
    );
    for (called, blunder) in [(188, "bluff"), (195, "bolt")] {
        let late = format!("--set conditions.called.at_least={called}");
        assert_eq!(at_the_gate(&checkpoint(&late))["chosen"], blunder);
        let expert = checkpoint(&format!("{late} {SMUGGLER}.stress.experience=expert"));
        assert_eq!(at_the_gate(&expert)["chosen"], "bribe");
        assert_eq!(at_the_gate(&expert)["mode"] == "near_panic", called == 195);
        assert_eq!(expert.last().unwrap()["ending"], "got through");
    }
}

const PORTER: &str = r#"
ticks = 4000
map.rows = "..."

[characters.porter]
start = [0, 0]
profile.stress.events.start = 0.5
brain.root = { action = "juggle" }

[actions.juggle]
chance = 0.8
"#;

#[test]
fn stress_spoils_actions_by_the_inverted_u() {
    let here = Folder::with(&[("scenario.toml", PORTER)]);
    for (stress, expected) in [(0.1, 0.4), (0.3, 0.3), (0.5, 0.2), (0.8, 0.3), (0.9, 0.4)] {
        let lines = here.json(&format!(
            "run . --set characters.porter.profile.stress.events.start={stress}"
        ));
        let missed = matching(&lines, &json!({ "result": "failure" })).len() as f64 / 4000.0;
        // Four standard errors.
        assert!((missed - expected).abs() < 0.03, "{missed} at {stress}");
    }
}

#[test]
fn reservoirs_drain_and_recover_as_a_scenario_says_at_any_tick() {
    let scenario = r#"
        map.rows = "..."
        conditions.night = { clock = "seconds", at_least = 20 }
        timeline = [{ at = 30, target = "porter", effects = [{ refill = "hunger", on = "target" }] }]
        expect = [
          { who = "porter", sometime = { feels = "fatigue", above = 0.499, below = 0.501 }, from = 20, by = 20 },
          { who = "porter", sometime = { feels = "fatigue", above = 0.124, below = 0.126 }, from = 30, by = 30 },
        ]
        [characters.porter]
        start = [0, 0]
        profile.stress.reservoirs = { sleep = { recovers = "resting", period = 10, recovery = 0.5, weight = 0.5 }, hunger = { recovers = "refilled", period = 20 } }
        loads = [{ reservoir = "sleep" }, { reservoir = "hunger", while = "!night" }]
        rests = "night"
    "#;
    let here = Folder::with(&[("scenario.toml", scenario)]);
    for (tick, ticks) in [(0.1, 400), (10.0, 4)] {
        assert_holds(
            &here
                .run(&format!("run . --set tick={tick} --set ticks={ticks}"))
                .ok(),
            "2 met",
        );
    }
}

#[test]
fn a_deliberating_brain_falls_back_on_its_next_best_option() {
    let scenario = r#"
        ticks = 1
        map.rows = "..."
        stats.key = {}
        actions = { unlock = { needs = "key", duration = 1 }, knock = { duration = 1 } }
        [characters.guest]
        start = [0, 0]
        profile.consequences = { be_inside = 0.8 }
        brain.stages.door.options = { wait = {}, unlock.outcomes.open.to.self = "be_inside", knock.outcomes = { open.to.self = "be_inside", shut = {} } }
    "#;
    let here = Folder::with(&[("scenario.toml", scenario)]);
    assert_eq!(deeds(&here.json("run ."), "guest"), ["knock"]);
    assert_eq!(
        deeds(&here.json("run . --set stats.key.start=1"), "guest"),
        ["unlock"]
    );
}

#[test]
fn slips_are_reported_with_their_lines() {
    let cases = [
        (
            "startle",
            "scenario.toml",
            "instincts.debris",
            "instincts.debri",
            "unknown stressor `debri`; did you mean `debris`?",
        ),
        (
            "startle",
            "scenario.toml",
            "response = \"flight\"",
            "response = \"flihgt\"",
            "did you mean `flight`?",
        ),
        (
            "startle",
            "scenario.toml",
            "reservoir = \"exertion\"",
            "reservoir = \"exersion\"",
            "did you mean `exertion`?",
        ),
        (
            "startle",
            "worker.toml",
            "intensity = 0.8",
            "intensity = 8",
            "8 is out of range",
        ),
        (
            "checkpoint",
            "smuggler-options.toml",
            "guard = \"be_paid\"",
            "gaurd = \"be_paid\"",
            "did you mean `guard`?",
        ),
        (
            "checkpoint",
            "smuggler-options.toml",
            "options.shell_peas",
            "options.shel_peas",
            "did you mean `shell_peas`?",
        ),
        (
            "checkpoint",
            "guard-options.toml",
            "when = \"bribed\"",
            "when = \"!bribd\"",
            "did you mean `bribed`?",
        ),
    ];
    for (scenario, file, old, new, message) in cases {
        let here = Folder::new();
        here.run(&format!("new . --from {scenario}")).ok();
        let line = here
            .read(file)
            .lines()
            .position(|line| line.contains(old))
            .unwrap()
            + 1;
        here.edit(file, old, new);
        let complaint = here.run("check .").refused();
        assert_holds(&complaint, &format!("{file}:{line}"));
        assert_holds(&complaint, message);
    }
}

mod in_a_game {
    use std::time::Duration;

    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;
    use sim_harness::affect_core::{ActorId, Emotion, EmotionView, Vocabulary};
    use sim_harness::appraisal::{Actor, Dilemma, Event, EventId, Profile, Response};
    use sim_harness::behavior_tree::Status;
    use sim_harness::{Archetype, Body, Call, Character, Dropped, Scratch};

    #[derive(Default)]
    struct Hands(Vec<String>);

    impl Body for Hands {
        fn act(&mut self, call: Call<'_>) -> Status {
            self.0
                .extend(call.is_starting().then(|| call.leaf().name().to_string()));
            Status::Running
        }

        fn check(&mut self, _: Call<'_>) -> bool {
            false
        }

        fn halt(&mut self, call: Call<'_>) {
            self.0.push(format!("halt {}", call.leaf().name()));
        }
    }

    fn sentry(stressor: &str) -> Archetype {
        let profile = toml::from_str(&format!("stress.stressors.{stressor} = 1")).unwrap();
        let options = "panic = { safe = 'hidden', cower = 'cower', run = 'run' }\nstages.post.options.watch = {}";
        let brain = Dilemma::compile(&toml::from_str(options).unwrap()).unwrap();
        Archetype::new(
            Profile::compile(&profile, &Vocabulary::default()).unwrap(),
            brain,
        )
        .unwrap()
    }

    #[test]
    fn a_character_panics_and_recovers_across_a_save_and_reports_what_an_edit_drops() {
        let (mut hands, mut scratch, mut rng) = (
            Hands::default(),
            Scratch::default(),
            Xoshiro256PlusPlus::seed_from_u64(1),
        );
        let (archetype, at) = (sentry("blast"), Duration::from_secs);
        let mut ada = Character::new(&archetype, Actor::new(ActorId(1)));
        ada.think(at(0), &mut hands, &mut rng, &mut scratch);
        ada.perceive(&Event::new(EventId(1)).with_object("blast"), at(1), &mut ());
        assert_eq!(ada.outlook(at(1)).response(), Response::Instinct);
        ada.think(at(3), &mut hands, &mut rng, &mut scratch);

        let saved = postcard::to_stdvec(&ada.save()).unwrap();
        let (mut restored, dropped) =
            Character::restore(&archetype, postcard::from_bytes(&saved).unwrap());
        assert_eq!((dropped, restored.save()), (vec![], ada.save()));
        for second in [4, 60] {
            restored.think(at(second), &mut hands, &mut rng, &mut scratch);
        }
        assert_eq!(hands.0, ["watch", "halt watch", "run", "halt run", "watch"]);

        let (edited, dropped) = Character::restore(&sentry("thunder"), ada.save());
        assert!(matches!(dropped[..], [Dropped::Stress { .. }]));
        assert_eq!(edited.felt(at(3)).level(Emotion::STRESS).get(), 0.5);
    }
}

#[test]
fn slips_that_would_change_a_plan_are_warned_of_at_their_lines() {
    let (profile, options) = ("cp/smuggler.toml", "cp/smuggler-options.toml");
    let slips = [
        (
            profile,
            "models.guard",
            "models.gaurd",
            "smuggler.toml:4: unknown character or group `gaurd`",
        ),
        (
            profile,
            "\"bribe\"]",
            "\"brbe\"]",
            "no profile rates `bribe`, but one rates `brbe`",
        ),
        (
            options,
            "bribe.outcomes.lax",
            "bribe.deed = \"brbie\"\nbribe.outcomes.lax",
            "options.toml:27: no profile rates the action `brbie`",
        ),
        (
            options,
            "be_arrested",
            "be_arested",
            "options.toml:28: no profile rates the consequence `be_arested`",
        ),
        (
            options,
            "when = \"admitted\"",
            "",
            "options.toml:12: this is never asked, since `town` comes first",
        ),
    ];
    for (file, old, new, warning) in slips {
        let here = Folder::new();
        here.run("new cp --from checkpoint").ok();
        here.edit(file, old, new);
        assert_holds(&here.run("check cp").stderr, warning);
    }
}

#[test]
fn a_player_sees_the_stress_of_those_who_have_any() {
    let here = Folder::with(&[("moves.txt", "look")]);
    assert_holds(
        &here.run("play startle --input moves.txt").ok(),
        "worker (calm, stress 0.",
    );
}
