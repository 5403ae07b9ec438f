//! The likely mistakes that `check` and the other commands warn of, and the files that they must not mistake.

use crate::{Folder, assert_holds};

/// Sound, and small enough to spoil in one way at a time.
const SCENE: &str = r#"map.rows = ["A..#..", "...#.V"]
stats.coins = { min = 0, max = 5, start = 1 }
conditions.rich = { stat = "coins", above = 3 }
events.insult = { consequences = ["be_insulted"] }
timeline = [{ at = 1, target = "ann", event = "insult" }]
actions.earn = { effects = [{ stat = "coins", add = 1 }] }
[characters.ann]
start = { mark = "A" }
profile.consequences = { be_insulted = -0.8 }
profile.moods.calm = [[0, 0, 0]]
profile.moods.hurt = [[-0.6, 0.2, -0.3]]
brain.calm.root.selector = [
  { when = "rich", do = { action = "wait" } },
  { action = "earn" },
]
brain.hurt.root = { action = "wander" }
"#;

const WANDER: &str = r#"{ action = "wander" }"#;
const VAULT: &str = "[zones.vault]\narea = { mark = 'V' }\n";
const TO_VAULT: &str = "{ action = 'go_to', args = { target = 'vault' } }";

/// The warnings for the scene with these `edits`, and with `more` at its end.
#[track_caller]
fn warnings(edits: &[(&str, &str)], more: &str) -> Vec<String> {
    let here = Folder::with(&[("s.toml", &format!("{SCENE}{more}"))]);
    edits
        .iter()
        .for_each(|(old, new)| here.edit("s.toml", old, new));
    let ran = here.run("check s.toml");
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    ran.stderr
        .lines()
        .map(|line| line.replace("warning: s.toml:", ""))
        .collect()
}

#[track_caller]
fn assert_one(warnings: Vec<String>, start: &str) {
    assert!(
        warnings.len() == 1 && warnings[0].starts_with(start),
        "{warnings:#?}"
    );
}

#[track_caller]
fn assert_none(warnings: Vec<String>) {
    assert_eq!(warnings, [""; 0]);
}

#[test]
fn no_built_in_scenario_or_file_of_one_draws_a_warning() {
    assert_none(warnings(&[], ""));
    let here = Folder::new();
    for scenario in here.json("list") {
        let name = scenario["name"].as_str().unwrap();
        let written = here.json(&format!("new {name}-copy --from {name}"));
        let files = written[0]["files"]
            .as_array()
            .unwrap()
            .iter()
            .map(|file| file.as_str().unwrap());
        let files: Vec<_> = files.filter(|file| file.ends_with(".toml")).collect();
        let ran = here.run(&format!("check {name} {}", files.join(" ")));
        assert_eq!((ran.code, ran.stderr.as_str()), (0, ""), "{name}");
    }
}

#[test]
fn a_mood_that_cannot_come_or_has_no_brain_is_found() {
    let third = |point: &str| format!("profile.moods.numb = [{point}]\nbrain.numb.root.wait = 1");
    assert_one(
        warnings(&[], &third("[0, 0, 0]")),
        "17: the mood `numb` is never the nearest: `calm`",
    );
    assert_one(
        warnings(&[], &third("[0, 0.03, 0]")),
        "17: the mood `numb` never takes over from `calm`",
    );
    assert_none(warnings(&[], &third("[0, 0, 0], [0.5, 0, 0]")));
    assert_one(
        warnings(&[], "brain.unpleasant.root.wait = 1"),
        "17: the brain for `unpleasant` never runs",
    );
    assert_none(warnings(&[], "brain.any.root.wait = 1"));
    let unfeeling = warnings(&[("{ be_insulted = -0.8 }", "{}")], "");
    assert_holds(&unfeeling.concat(), "12: `ann` is always `calm`");

    let here = Folder::with(&[(
        "s.toml",
        &format!("{SCENE}profile.moods.glad = [[0.7, 0, 0]]"),
    )]);
    assert_holds(
        &here.run("check s.toml").refused(),
        "s.toml:12: the mood `glad` has no brain",
    );
}

#[test]
fn a_tag_that_nobody_emits_or_rates_is_found() {
    assert_one(
        warnings(
            &[(r#"["be_insulted"]"#, "['be_insulted', 'be_soaked']")],
            "",
        ),
        "4: no profile rates the consequence `be_soaked`",
    );
    assert_one(
        warnings(&[], "profile.actions.steal = -1"),
        "17: no event has the action `steal`, so this does nothing",
    );
    assert_one(
        warnings(
            &[],
            "profile.rules.r = { consequence = 'be_insultd', importance = 1 }",
        ),
        "17: no event has the consequence `be_insultd`; did you mean",
    );
    assert_one(
        warnings(&[(r#"event = "insult""#, "text = 'Hush.'")], ""),
        "4: nothing emits the event `insult`",
    );
    assert_one(
        warnings(
            &[("actions.earn", "actions.sing.duration = 1\nactions.earn")],
            "",
        ),
        "6: no brain takes the action `sing`",
    );
}

#[test]
fn what_is_merely_unused_is_told_only_by_check_and_only_in_the_scenarios_own_files() {
    let scene = format!("{SCENE}profile.extends = 'base.toml'");
    let idle = "actions.steal = -1";
    let here = Folder::with(&[
        ("s/scenario.toml", &scene),
        ("s/base.toml", idle),
        ("shared.toml", idle),
    ]);
    assert_holds(
        &here.run("check s").stderr,
        "base.toml:1: no event has the action `steal`",
    );
    assert_eq!(here.run("run s").stderr, "");
    here.edit("s/scenario.toml", "base.toml", "../shared.toml");
    assert_eq!(here.run("check s").stderr, "");
}

#[test]
fn a_branch_that_the_scenario_never_lets_run_is_found() {
    let never_rich = "13: `wait` never runs, because `rich` never holds";
    assert_one(warnings(&[("above = 3", "above = 5")], ""), never_rich);
    assert_one(warnings(&[("add = 1", "add = -1")], ""), never_rich);
    assert_one(
        warnings(&[("above = 3", "above = 3, below = 2")], ""),
        never_rich,
    );
    assert_none(warnings(&[("above = 3", "above = 2, below = 4")], ""));
    assert_none(warnings(&[("add = 1", "set = [0, 4]")], ""));
    assert_one(
        warnings(&[("above = 3", "at_least = 0")], ""),
        "14: `earn` never runs, because `when rich` comes before it and never fails",
    );
    let endless =
        "{ sequence = [{ action = 'follow', args = { target = 'anyone' } }, { action = 'earn' }] }";
    assert_one(
        warnings(&[(WANDER, endless)], ""),
        "16: `earn` never runs, because `follow(target = anyone)` comes before it and never succeeds",
    );
    assert_one(
        warnings(
            &[],
            "[[endings]]\nwho = 'ann'\nwhen = { stat = 'coins', above = 9 }",
        ),
        "19: `when`: this ending never comes",
    );
}

#[test]
fn a_place_behind_a_wall_is_found_unless_there_is_some_way_to_it() {
    assert_one(
        warnings(&[(WANDER, TO_VAULT)], VAULT),
        "16: `ann` can never reach `vault`",
    );
    assert_one(
        warnings(&[], VAULT),
        "18: no character can reach the zone `vault`",
    );
    let chest = "[things.vault]\nstart = { mark = 'V' }";
    assert_one(
        warnings(&[(WANDER, TO_VAULT)], chest),
        "16: `ann` can never reach `vault`",
    );

    assert_none(warnings(&[(WANDER, TO_VAULT), ("A..#", "A...")], VAULT));
    for (effect, area) in [("open", "[3, 0]"), ("move_to", "[4, 0]")] {
        let way = format!("add = 1 }}, {{ {effect} = 'way' }}");
        assert_none(warnings(
            &[(WANDER, TO_VAULT), ("add = 1 }", &way)],
            &format!("{VAULT}[zones.way]\narea = {area}"),
        ));
    }
    let from_afar = [(WANDER, TO_VAULT), ("'vault' }", "'vault', range = 3 }")];
    assert_one(
        warnings(&from_afar, VAULT),
        "16: `ann` can never reach `vault`",
    );
    let moat = (
        "stats.coins",
        "map.legend.'~' = { solid = true, opaque = false }\nstats.coins",
    );
    assert_none(warnings(
        &[from_afar[0], from_afar[1], moat, ("#.V", "~.V")],
        VAULT,
    ));
}

#[test]
fn a_blackboard_key_that_is_never_set_or_set_two_ways_is_found() {
    let reads = [(
        WANDER,
        "{ action = 'wait', args = { duration = '{pause}' } }",
    )];
    assert_one(
        warnings(&reads, ""),
        "16: the blackboard key `pause` is read, but nothing sets it; give it",
    );
    assert_holds(
        &warnings(&reads, "brain.calm.blackboard.paus = 1")[0],
        "did you mean `paus`?",
    );
    assert_none(warnings(&reads, "brain.calm.blackboard.pause = 1"));
    let both = "brain.calm.blackboard.pause = 1\nbrain.hurt.blackboard.pause = 2";
    assert_one(
        warnings(&reads, both),
        "18: `pause` starts with another value in `characters.ann.brain.calm`",
    );
    let recalled = "{ sequence = [{ condition = 'dislikes', args = { who = '{foe}' } }, { action = 'flee', args = { target = '{foe}' } }] }";
    assert_none(warnings(&[(WANDER, recalled)], ""));
}

#[test]
fn a_reservoir_that_goes_only_one_way_is_found() {
    let with = |settings: &str, more: &str| {
        warnings(
            &[],
            &format!("profile.stress.reservoirs.legs = {{ {settings} }}\n{more}"),
        )
    };
    let (drains, recovers) = (
        "17: the reservoir `legs` of `ann` never drains",
        "17: the reservoir `legs` of `ann` never recovers",
    );
    let load = "loads = { reservoir = 'legs', while = 'rich' }\n";
    assert_none(with("", load));
    assert_one(with("", ""), drains);
    assert_one(with("threshold = 1", load), drains);
    assert_one(
        with("weight = 0", load),
        "17: the reservoir `legs` never drains",
    );
    assert_one(
        with("recovery = 0", load),
        "17: the reservoir `legs` never recovers",
    );
    assert_one(with("", "loads.reservoir = 'legs'"), recovers);
    assert_one(with("recovers = 'resting'", load), recovers);
    assert_none(with(
        "recovers = 'resting'",
        &format!("{load}rests = '!rich'"),
    ));
    assert_one(with("recovers = 'refilled'", load), recovers);
    assert_none(with(
        "recovers = 'refilled'",
        &format!("{load}emits.effects.refill = 'legs'"),
    ));
}

#[test]
fn a_profile_or_a_tree_by_itself_is_warned_of_by_check_and_by_its_own_command() {
    let here = Folder::with(&[
        (
            "p.toml",
            "[signals.envelopes]\njoy.decay = 1\nhappiness.decay = 2",
        ),
        (
            "t.toml",
            "root.selector = [\n{ when = 'see', do = { value = 'foe' } },\n{ wait = 1 },\n{ action = 'flee' }]",
        ),
        ("e.jsonl", ""),
    ]);
    for line in ["check p.toml", "appraise p.toml e.jsonl --as me"] {
        assert_eq!(
            here.run(line).stderr,
            "warning: p.toml:3: `happiness` and `joy` are one emotion; keep one of them\n"
        );
    }
    for line in ["check t.toml", "tree t.toml"] {
        let told = here.run(line).stderr;
        assert_holds(&told, "t.toml:2: the blackboard key `foe` is read");
        assert_holds(&told, "t.toml:4: `flee` never runs");
    }
    assert_holds(
        &here.run("tree t.toml --leaf see=SR").stderr,
        "`see` is a condition, which fails when it answers `R`",
    );
    assert!(
        !here
            .run("tree t.toml --leaf flee=R")
            .stderr
            .contains("is a condition")
    );
}

#[test]
fn path_tells_a_scenarios_warnings_and_appraise_a_profiles_stress() {
    let here = Folder::with(&[
        ("s.toml", &SCENE.replace("above = 3", "above = 5")),
        (
            "p.toml",
            "stress = { experience = 'expert', stressors.bang = 0.6 }",
        ),
        ("e.jsonl", "{\"action\":\"bang\"}\n{\"at\":2}"),
    ]);
    assert_holds(
        &here.run("path s.toml --who ann --from 0,0 --to 1,1").stderr,
        "warning: s.toml:13:",
    );
    let lines = here.json("appraise p.toml e.jsonl --as me");
    let stress = |line: usize, key: &str| lines[line]["stress"][key].as_f64().unwrap();
    assert_eq!((stress(0, "pool_target"), stress(0, "level")), (0.6, 0.1));
    assert!(stress(1, "level") > 0.5);
    assert_holds(
        &here.run("appraise p.toml e.jsonl --as me").ok(),
        "stress 0.10: events 0.10",
    );
}

#[test]
fn a_learner_extends_a_preset_and_is_told_only_of_its_own_idle_settings() {
    let here = Folder::with(&[
        ("same.toml", "extends = 'wolf'"),
        (
            "idle.toml",
            "extends = 'werewolf-de'\nalgorithm = 'phc'\nlosing_step = 0.5\nevolution.selection = 0.3",
        ),
        ("heir.toml", "extends = 'idle.toml'\nalgorithm = 'sarsa'"),
        ("typo.toml", "extends = 'wolff'"),
        (
            "e.toml",
            "learners = ['mine']\ncustom.mine = { extends = 'sarsa', policy_step = 0.5 }",
        ),
    ]);
    for learner in ["wolf", "same.toml"] {
        here.run(&format!(
            "train --learner {learner} --against random --episodes 50 --out {learner}.json"
        ))
        .ok();
    }
    assert_eq!(here.read("wolf.json"), here.read("same.toml.json"));
    let told = here
        .run("check same.toml idle.toml heir.toml e.toml")
        .stderr;
    assert_eq!(told.lines().count(), 3, "{told}");
    for part in [
        "idle.toml:3: `losing_step` does nothing",
        "idle.toml:4: `selection` does nothing",
        "e.toml:2: `policy_step` does nothing",
    ] {
        assert_holds(&told, part);
    }
    assert_holds(
        &here.run("check typo.toml").refused(),
        "did you mean `wolf`?",
    );
}

#[test]
fn set_changes_the_files_that_a_named_file_names() {
    let scene = "map.rows = ['.']\ncharacters.a = { start = [0, 0], profile = 'in/p.toml', brain = 'in/b.toml' }";
    let here = Folder::with(&[
        ("s.toml", scene),
        (
            "in/p.toml",
            "extends = 'old.toml'\npersonality.openness = 0.1",
        ),
        ("in/old.toml", "moods.old = [[0, 0, 0]]"),
        ("in/b.toml", "any.root.action = 'wait'"),
        ("new.toml", "moods.new = [[0, 0, 0]]"),
        ("roam.toml", "root.action = 'wander'"),
    ]);
    let told = here.run("run s.toml --json --ticks 1 --set characters.a.profile.extends=new.toml --set characters.a.brain.any=roam.toml").ok();
    assert_holds(&told, r#""mood":"new""#);
    assert_holds(&told, r#""action":"wander""#);
    assert_holds(
        &here
            .run("run s.toml --set characters.a.profile.extends=gone.toml")
            .refused(),
        "cannot read `gone.toml`",
    );
}

#[test]
fn a_file_given_to_the_wrong_command_gets_one_plain_error() {
    let here = Folder::with(&[
        ("p.toml", "personality.openness = 1\nactions.hit = -1"),
        ("s.toml", SCENE),
        ("e.jsonl", ""),
    ]);
    for (line, advice) in [
        ("run p.toml", "appraise"),
        ("tree s.toml", "run"),
        ("appraise s.toml e.jsonl --as me", "run"),
    ] {
        let told = here.run(line).refused();
        assert_eq!(told.lines().count(), 1, "{told}");
        assert_holds(&told, &format!("`sim-harness {advice}`"));
    }
    here.edit("s.toml", "map.rows", "moods = 1\ngoals = 2\nmap.rows");
    assert_holds(&here.run("run s.toml").refused(), "unknown key `moods`");
}

#[test]
fn check_knows_traces_results_checkpoints_and_fighters() {
    let fighter = "root.selector = [{ when = 'enemy_stunned', do = { action = 'hard' } }, { action = 'quik' }]";
    let here = Folder::with(&[
        (
            "e.toml",
            "learners = ['sarsa']\nopponents = ['random']\nepisodes = [5]\nrepeats = 1\nduels = 1\ncurve = { points = 1, duels = 1 }",
        ),
        ("f.toml", fighter),
        (
            "rules.toml",
            "opponent = { health = 9, energy = 9, rest = { time = 1, energy = 1 }, attacks.bite = { time = 1, energy = 1, chance = 1 } }",
        ),
        ("dog.toml", "root.action = 'bite'"),
        ("cut.checkpoint", "half"),
    ]);
    here.run("run stranger --trace t.jsonl").ok();
    assert_holds(&here.run("check t.jsonl").ok(), "ok (trace)");
    here.run("experiment e.toml --out o").ok();
    assert_holds(
        &here.run("check o/results.json").ok(),
        "ok (results of an experiment)",
    );
    here.write(
        "saved",
        [
            &b"\x01\xff"[..],
            &xxhash_rust::xxh3::xxh3_64(b"\x01\xff").to_le_bytes(),
        ]
        .concat(),
    );
    assert_holds(&here.run("check saved").ok(), "ok (checkpoint)");
    assert_holds(
        &here.run("check cut.checkpoint").refused(),
        "this checkpoint is damaged",
    );
    assert_holds(
        &here.run("check f.toml").refused(),
        "f.toml:1: unknown move `quik`; did you mean `quick`?",
    );
    assert_holds(&here.run("check dog.toml").ok(), "ok (tree)");
    assert_holds(
        &here.run("check dog.toml --rules rules.toml").ok(),
        "ok (fighter in a duel)",
    );
}

#[test]
fn check_points_to_hearing_and_to_senses_until_they_are_used() {
    let scream = "[[timeline]]\nat = 2\ntarget = 'ann'\nevent = 'scream'\n[events.scream]\nconsequences = ['be_insulted']\n";
    let scene = [
        (
            r#"timeline = [{ at = 1, target = "ann", event = "insult" }]"#,
            "",
        ),
        (r#"events.insult = { consequences = ["be_insulted"] }"#, ""),
    ];
    assert_one(
        warnings(&scene, scream),
        "21: `scream` reaches only those who see it",
    );
    assert!(warnings(&scene, &format!("{scream}heard_within = 9")).is_empty());

    let shot = "[[timeline]]\nat = 2\nsource = 'ann'\ntarget = 'ann'\nevent = 'shot'\n[events.shot]\naction = 'shoot'\nconsequences = ['be_insulted']\n";
    let walled = [
        scene[0],
        scene[1],
        (r#""...#.V"]"#, r#""...#.V", "...#.."]"#),
        (
            "profile.moods.calm",
            "profile.actions.shoot = -1\nprofile.moods.calm",
        ),
    ];
    assert_one(
        warnings(&walled, shot),
        "23: whoever sees the target of `shot` learns who did it",
    );
    assert!(warnings(&walled, &format!("senses = {{}}\n{shot}")).is_empty());
}

#[test]
fn text_from_word_processors_and_other_keyboards_is_told_its_cause() {
    let scenario = "map.rows = '..'\ncharacters.\"Zo\u{eb}\".start = [0, 0]\nactions.poke.target = 'Zoe\u{308}'";
    for (name, text, cause) in [
        ("p.json", "{“groups”: []}", "straight quotes"),
        (
            "p.json",
            r#"{"consequences": {"hit": 0.5, "hit": 1}}"#,
            "the key `hit` is given twice",
        ),
        ("p.toml", "consequences.hit = −0.5", "write a minus as `-`"),
        (
            "p.toml",
            "consequences.hit = .5",
            "a digit before its point",
        ),
        ("p.toml", "[objects]\nÉpée = 0.5", "goes in quotes"),
        ("p.toml", scenario, "accents as separate marks"),
        (
            "p.toml",
            "extends = 'e\u{301}te\u{301}.toml'",
            "accents as separate marks",
        ),
    ] {
        let here = Folder::with(&[(name, text), ("\u{e9}t\u{e9}.toml", "")]);
        assert_holds(&here.run(&format!("check {name}")).refused(), cause);
    }
    assert_holds(
        &Folder::new().run("run crowd --threads 256").refused(),
        "from 1 to 255 threads",
    );
}
