//! `duel` and `train`.

use serde_json::{Value, json};

use crate::{Folder, assert_holds, matching};

const OGRE: &str = r#"
name = "Ogre"
health = 500
energy = 100
rest = { time = 20, energy = 60 }
attacks.club = { time = 25, energy = 40, chance = 0.6, damage = 90 }
"#;

fn won(folder: &Folder, line: &str) -> u64 {
    matching(&folder.json(line), &json!({ "kind": "score" }))[0]["won"]
        .as_u64()
        .unwrap()
}

fn moves_of_challenger(lines: &[Value]) -> Vec<&str> {
    let declared = matching(lines, &json!({ "kind": "declare", "who": "challenger" }));
    declared
        .iter()
        .map(|line| line["move"].as_str().unwrap())
        .collect()
}

#[test]
fn a_duel_is_told_to_its_end_and_its_blows_add_up() {
    let folder = Folder::new();
    let story = folder.run("duel --seed 3").ok();
    assert_holds(&story, " winds up ");
    assert_holds(story.lines().last().unwrap(), " wins after ");
    assert_eq!(story, folder.run("duel --seed 3").ok());
    assert_ne!(story, folder.run("duel --seed 4").ok());

    let lines = folder.json("duel --seed 3");
    for (who, victim) in [("challenger", 1), ("opponent", 0)] {
        let hits = matching(&lines, &json!({ "kind": "hit", "who": who }));
        let dealt: f64 = hits.iter().map(|hit| hit["damage"].as_f64().unwrap()).sum();
        assert_eq!(
            lines.last().unwrap()["health"][victim],
            (320.0 - dealt).max(0.0)
        );
    }
}

#[test]
fn every_opponent_outscores_a_random_fighter_and_fights_in_a_way_of_its_own() {
    let folder = Folder::new();
    let mut habits = Vec::new();
    for name in "smart offensive defensive all combo hard coward energy stun final timer".split(' ')
    {
        let score = &folder.json(&format!("duel random {name} --duels 300"))[0];
        assert!(score["lost"].as_u64().unwrap() > 270, "{score}");
        let habit = moves_of_challenger(&folder.json(&format!("duel {name} all"))).join(" ");
        assert!(!habits.contains(&habit), "{name}");
        habits.push(habit);
    }
}

#[test]
fn a_tree_s_sequence_spans_several_moves_and_skips_what_he_cannot_pay_for() {
    let tree = r#"root.sequence = [
        { action = "dummy" },
        { selector = [{ action = "dummy" }, { action = "Quick" }] },
        { condition = "energy", args = { at_least = 57.5, below = 58 } },
        { action = "long" },
    ]"#;
    let folder = Folder::with(&[
        ("mine.toml", tree),
        ("idle.toml", "root = { always = 'running' }"),
    ]);
    assert_eq!(
        moves_of_challenger(&folder.json("duel mine.toml idle.toml"))[..4],
        ["dummy", "quick", "long", "rest"]
    );
}

#[test]
fn combatants_are_data() {
    let folder = Folder::with(&[
        ("ogre.toml", OGRE),
        ("lair.toml", "opponent = 'ogre.toml'\ntime_limit = 25"),
    ]);
    let story = folder.run("duel hard smart --rules lair.toml").ok();
    assert_holds(&story, "500/100  Ogre (smart) winds up club.");
    assert_holds(&story, "Time is up after 25 AP");
    assert_holds(
        &folder.run("duel smart hard --rules lair.toml").refused(),
        "`hard` needs moves that this combatant lacks",
    );
    assert_holds(
        &folder
            .run("train --against self --rules lair.toml")
            .refused(),
        "self-play",
    );
}

#[test]
fn a_combatant_can_extend_another() {
    let runt = "extends = 'ogre.toml'\nhealth = 90";
    let folder = Folder::with(&[
        ("ogre.toml", OGRE),
        ("runt.toml", runt),
        ("lair.toml", "opponent = 'runt.toml'"),
    ]);
    assert_holds(
        &folder.run("duel hard smart --rules lair.toml").ok(),
        " 90/100  Ogre",
    );
    assert_holds(&folder.run("check runt.toml").ok(), "ok (combatant)");
}

#[test]
fn faults_in_the_duel_s_files_are_all_named_by_line() {
    let tree = "[root]\nselector = [\n{ action = 'hrad' },\n{ condition = 'helth' },\n{ condition = 'lead', args = { abov = 1 } },\n]";
    let folder = Folder::with(&[
        ("tree.toml", tree),
        (
            "ogre.toml",
            &OGRE.replace("0.6", "nan").replace("time = 20", "time = 0"),
        ),
        (
            "lair.toml",
            "opponent = 'ogre.toml'\ntime_bins = [5, 5]\ngoal.reward = { kills = 1 }",
        ),
        (
            "learner.toml",
            "format = 1\ndiscont = 0.5\nepsilon = { from = 2, to = 0 }",
        ),
    ]);
    let complaints = [
        "duel tree.toml",
        "check lair.toml",
        "check learner.toml",
        "duel smrat",
        "train --learner sarza",
    ]
    .map(|line| folder.run(line).refused())
    .concat();
    for part in [
        "tree.toml:3: unknown move `hrad`; did you mean `hard`?",
        "tree.toml:4: unknown condition `helth`; did you mean `health`?",
        "tree.toml:5: unknown argument `abov`; did you mean `above`?",
        "ogre.toml:5: `time`: 0 is out of range; use a number from 1 to",
        "ogre.toml:6: `chance`: NaN is out of range; use a number from 0 to 1",
        "lair.toml:2: `time_bins`",
        "lair.toml:3: unknown measure `kills`",
        "learner.toml:2: unknown key `discont`; did you mean `discount`?",
        "learner.toml:3: `from`: must be from 0 to 1, not 2",
        "unknown fighter `smrat`; did you mean `smart`?",
        "unknown learner `sarza`; did you mean `sarsa`?",
    ] {
        assert_holds(&complaints, part);
    }
}

#[test]
fn a_trained_strategy_beats_its_opponent_and_refuses_another_game() {
    let folder = Folder::with(&[("ogre.toml", OGRE), ("lair.toml", "opponent = 'ogre.toml'")]);
    assert!(won(&folder, "train --against all --episodes 5000") > 700);
    assert!(won(&folder, "duel strategy.json all --duels 1000") > 700);
    assert!(!folder.path("strategy.json.checkpoint").exists());
    assert_holds(&folder.run("check strategy.json").ok(), "ok (strategy)");
    assert_holds(
        &folder
            .run("duel strategy.json smart --rules lair.toml")
            .refused(),
        "learned for another game",
    );
}

#[test]
fn self_play_alone_teaches_him_to_beat_strangers() {
    let folder = Folder::new();
    folder.run("train --against self --episodes 5000").ok();
    assert!(won(&folder, "duel strategy.json offensive --duels 1000") > 600);
}

#[test]
fn another_goal_teaches_another_way_to_fight() {
    let folder = Folder::with(&[(
        "timid.toml",
        "time_limit = 200\ngoal.reward = { health = 1 }",
    )]);
    let enemy_health = |rules: &str| {
        folder
            .run(&format!("train --against hard --episodes 3000 {rules}"))
            .ok();
        let lines = folder.json("duel strategy.json hard --rules timid.toml");
        lines.last().unwrap()["health"][1].as_f64().unwrap()
    };
    assert!(enemy_health("--rules timid.toml") > enemy_health(""));
}

#[test]
fn a_killed_training_goes_on_to_the_same_strategy_on_any_number_of_threads() {
    const TRAIN: &str = "train --learner werewolf-de --against hard stun --episodes 20000";
    let folder = Folder::new();
    folder.kill_once_it_writes(TRAIN, "strategy.json.checkpoint");

    assert_holds(
        &folder.run(&format!("{TRAIN} --seed 2")).refused(),
        "of another training",
    );
    assert_holds(
        &folder.run(&format!("{TRAIN} --threads 3")).ok(),
        "Going on from episode",
    );
    folder
        .run(&format!("{TRAIN} --threads 1 --out whole.json"))
        .ok();
    assert_eq!(folder.read("strategy.json"), folder.read("whole.json"));
}

#[test]
fn a_file_that_is_no_checkpoint_is_left_alone() {
    let folder = Folder::with(&[("notes.txt", "Do not lose this.")]);
    assert_holds(
        &folder.run("train --checkpoint notes.txt").refused(),
        "not a checkpoint",
    );
    assert_eq!(folder.read("notes.txt"), "Do not lose this.");
    assert_holds(
        &folder
            .run("train --checkpoint ./a.json --out a.json")
            .refused(),
        "different files",
    );
    assert_holds(
        &folder.run("train --out nowhere/a.json").refused(),
        "no such folder",
    );
}

/// The results in `docs/duel.md` hold only while these do, on every platform.
#[test]
fn a_seed_gives_the_same_training_as_ever() {
    let scores = ["werewolf-de", "werewolf-eda", "annealed-sarsa"].map(|learner| {
        won(
            &Folder::new(),
            &format!("train --learner {learner} --against all --episodes 1000"),
        )
    });
    assert_eq!(scores, [223, 282, 742,]);
}

#[test]
fn training_replaces_a_strategy_and_no_other_file() {
    const TREE: &str = "root = { action = 'hard' }";
    let folder = Folder::with(&[("tree.toml", TREE)]);
    assert_holds(
        &folder
            .run("train --against tree.toml --out tree.toml")
            .refused(),
        "not a strategy",
    );
    assert_eq!(folder.read("tree.toml"), TREE);
    let strategies = [1, 2].map(|seed| {
        folder
            .run(&format!("train --episodes 20 --seed {seed}"))
            .ok();
        folder.read("strategy.json")
    });
    assert_ne!(strategies[0], strategies[1]);
}

#[test]
fn a_move_beyond_a_combatants_means_or_a_tree_beyond_his_moves_is_refused() {
    let ogre = |cost| {
        format!(
            "[opponent]\nhealth = 500\nenergy = 100\nrest = {{ time = 20, energy = 60 }}\nattacks.club = {{ time = 25, energy = {cost}, chance = 0.6 }}"
        )
    };
    let folder = Folder::with(&[("dear.toml", &ogre(400)), ("ogre.toml", &ogre(40))]);
    for (line, error) in [
        (
            "duel smart smart --rules dear.toml",
            "dear.toml:5: `club` can never be paid for",
        ),
        (
            "duel --rules ogre.toml",
            "`all` needs moves that this combatant lacks",
        ),
    ] {
        assert_holds(&folder.run(line).refused(), error);
    }
}
