//! The built-in `tavern` and `rout`, digests, and the mistakes that towns are prone to.

use crate::{Folder, assert_holds};

fn verdicts(folder: &Folder, arguments: &str) -> Vec<u64> {
    let lines = folder.json(&format!("sweep {arguments}")).into_iter();
    lines
        .filter(|line| line["kind"] == "expect")
        .map(|line| line["count"].as_u64().unwrap())
        .collect()
}

#[test]
fn tavern_and_rout_meet_their_expectations_on_fifty_seeds_with_nothing_decreed() {
    let folder = Folder::new();
    assert_eq!(verdicts(&folder, "tavern --seeds 50"), [50; 4]);
    assert_eq!(verdicts(&folder, "rout --seeds 50"), [50; 3]);
    let [tavern, rout] = [
        include_str!("../../scenarios/tavern/scenario.toml"),
        include_str!("../../scenarios/rout/scenario.toml"),
    ];
    assert!(
        !tavern.contains("timeline")
            && !rout.split_once("[[timeline]]").unwrap().1.contains("needs")
    );
    assert!(!tavern.contains("feel =") && !rout.contains("feel ="));
}

#[test]
fn without_the_witness_the_gossip_the_leader_or_contagion_it_ends_otherwise() {
    let folder = Folder::new();
    // The lie is believed and Tom is jealous, but Finn's name is not ruined and Marta is never repaid.
    assert_eq!(
        verdicts(&folder, "tavern --seeds 3 --set characters.Wren.count=0"),
        [3, 3, 0, 0]
    );
    assert_eq!(
        verdicts(&folder, "tavern --seeds 3 --set characters.Agnes.count=0"),
        [3, 3, 0, 0]
    );
    assert_eq!(
        verdicts(&folder, "rout --seeds 9 --set characters.Sergeant.count=0"),
        [9, 9, 0]
    );
    assert_eq!(
        verdicts(
            &folder,
            "rout --seeds 9 --set characters.Private.profile.contagion.catches.fear=0"
        )[1],
        0
    );
}

#[test]
fn fear_takes_the_squad_man_by_man() {
    let lines = Folder::new().json("run rout --ticks 50").into_iter();
    let mut ticks = Vec::from_iter(
        lines
            .filter(|line| line["mood"] == "afraid" && line["kind"] == "mood")
            .map(|line| line["tick"].as_u64()),
    );
    assert!(ticks.len() >= 7);
    ticks.dedup();
    assert!(ticks.len() >= 6);
}

#[test]
fn the_story_of_tavern_is_short_and_so_are_its_files() {
    let folder = Folder::new();
    assert!(folder.run("run tavern").ok().lines().count() < 120);
    let files =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/tavern")).unwrap();
    let lines = files.map(|file| {
        std::fs::read_to_string(file.unwrap().path())
            .unwrap()
            .lines()
            .count()
    });
    assert!((100..200).contains(&lines.sum::<usize>()));
    assert_holds(
        &folder.run("run tavern --set story=full --ticks 20").ok(),
        "Day 1, 06:00  Marta heads for work.",
    );
    assert_holds(
        &folder.run("run ambush --set story=digest").ok(),
        "Archer turns AFRAID.",
    );
}

#[test]
fn a_dislike_is_explained_back_through_each_teller_to_the_deed() {
    let folder = Folder::new();
    folder
        .run("run tavern -q --ticks 2400 --trace t.jsonl")
        .ok();
    for source in ["tavern", "t.jsonl"] {
        let why = folder
            .run_with(&[
                "explain",
                source,
                "--who",
                "rose",
                "--about",
                "finn",
                "--at",
                "Day 2, 21:30",
            ])
            .ok();
        for part in [
            "(Day 2, 21:30), Rose dislikes Finn",
            "over \"steal\" by Finn on Marta",
            "Rose heard that from Agnes at Day 2",
            "Agnes heard that from Wren at Day 2, 09:0",
            "Wren knew it at first hand.",
        ] {
            assert_holds(&why, part);
        }
    }
    assert_holds(
        &folder
            .run("explain t.jsonl --who marta --about victor")
            .ok(),
        "Finn made it up.",
    );
    assert_holds(
        &folder
            .run("explain t.jsonl --who marta --about viktor")
            .refused(),
        "Victor",
    );
    assert_holds(
        &folder
            .run("explain ambush --who archer --at 18:00")
            .refused(),
        "no calendar",
    );
}

#[test]
fn a_character_who_can_do_nothing_is_said_to_once() {
    let scene = "map.rows = '.#.'\ncharacters.wolf = { start = [0, 0], brain.root = { action = 'go_to', args.target = [2, 0] } }";
    let story = Folder::with(&[("s.toml", scene)]).run("run s.toml").stdout;
    assert_eq!(
        story
            .matches("wolf can do nothing: \"go to\" found no way to get in place.")
            .count(),
        1,
        "{story}"
    );
}

#[test]
fn the_end_shows_every_drawn_stat() {
    let scene = "map.rows = '.'\nticks = 1\nstats.coins = {}\ncharacters.f = { count = 8, start = [0, 0], stats.coins = [2, 3] }";
    let story = Folder::with(&[("s.toml", scene)]).run("run s.toml").ok();
    assert_eq!(story.matches(", coins ").count(), 8);
    assert_holds(&story, "coins 2");
}

#[test]
fn after_a_resume_the_digest_says_since_when_it_counts() {
    let folder = Folder::new();
    folder.run("run tavern -q --ticks 3600 --save s").ok();
    assert_holds(
        &folder.run("run --resume s").ok(),
        "Who has come to like or dislike whom since Day 3, 17:59:",
    );
}

#[test]
fn check_knows_the_likely_mistakes_of_a_town() {
    let base = "map.rows = '...'\nstats.coins = { min = 0, max = 5 }\nevents.theft.action = 'steal'\nthings.chest.start = [2, 0]
        [characters.ann]\nstart = [0, 0]\nprofile.extends = 'stock:person'\nbrain.root.action = 'rob'\n";
    let rob = "[actions.rob]\ntarget = 'chest'\nevent = 'theft'\n";
    let warnings = |own: &str, action: &str| {
        Folder::with(&[("s.toml", &format!("{base}{own}\n{rob}{action}"))])
            .run("check s.toml")
            .stderr
    };
    assert_eq!(warnings("", ""), "");
    for (own, action, warning) in [
        (
            "ties.spouse = { among = 'ann', mutual = true }",
            "",
            "there are 0 to choose from",
        ),
        (
            "ties.beloved = 'chest'\nprofile.rules.a = { target = 'belovd', feel.joy = 1 }",
            "",
            "did you mean `beloved`?",
        ),
        (
            "profile.contagion = { catches.fear = 0.5, within = 20 }",
            "",
            "its `sight` is shorter",
        ),
        ("[things.clue]\ncount = 0", "", "nothing spawns one"),
        (
            "",
            "where = { stat = 'coins', above = 5 }",
            "this never holds, so `rob` always fails",
        ),
        (
            "",
            "effects = [{ stat = 'coins', add = -1, on = 'target' }, { stat = 'coins', add = 1 }]",
            "`{ take = \"coins\", up_to = 1 }` moves only what is there",
        ),
        (
            "",
            "effects.remove = 'target'\nevidence = 'target'",
            "nobody will see it",
        ),
        ("", "evidence = 'chest'", "this spawns another `chest`"),
        (
            "names = ['chest']",
            "",
            "someone else is called `chest` too",
        ),
        ("[calendar]\nday = 3", "", "a tick is longer than an hour"),
        (
            "[characters.bob]\nstart = [1, 0]\nbrain.root.action = 'woo'\n[things.ring]\nstart = [1, 0]\nties.owner = 'ann'\n[actions.woo]\ntarget = 'owner'",
            "",
            "`bob` has no tie `owner`, so its action `woo` always fails",
        ),
        (
            "",
            "most = { distance = 'self' }",
            "who would measure itself",
        ),
        ("", "concerns = 'ann'", "they never find out"),
        (
            "[events.affair]\naction = 'betray'\nsecret = true",
            "miss.event = 'affair'",
            "no effect has anyone `tell`",
        ),
    ] {
        assert_holds(&warnings(own, action), warning);
    }
}

#[test]
fn fear_and_rumour_die_out_in_a_month_and_what_is_kept_of_them_shrinks() {
    let folder = Folder::with(&[("s.toml", include_str!("market_town.toml"))]);
    assert_eq!(folder.run("check s.toml").stderr, "");
    folder
        .run("run s.toml -q --characters 60 --ticks 240 --save early")
        .ok();
    assert_holds(
        &folder.run("run s.toml -q --characters 60 --save late").ok(),
        "Expectations: 4 met.",
    );
    let [early, late] = ["early", "late"].map(|name| folder.path(name).metadata().unwrap().len());
    assert!(late <= early, "{early} {late}");
}

#[test]
fn a_town_with_every_key_in_use_resumes_to_the_same_digest_on_any_threads() {
    let folder = Folder::with(&[("s.toml", include_str!("market_town.toml"))]);
    let digest = |arguments: &str| {
        folder
            .json(&format!("run {arguments} --ticks 60"))
            .pop()
            .unwrap()["digest"]
            .clone()
    };
    let unbroken = digest("s.toml -q --characters 300 --threads 1");
    assert!(unbroken.is_string());
    assert_eq!(
        digest("s.toml --characters 300 --threads 2 --verbose"),
        unbroken
    );
    for ticks in [1, 8, 9, 10, 11, 13, 30] {
        folder
            .run(&format!(
                "run s.toml -q --characters 300 --ticks {ticks} --save {ticks}.save"
            ))
            .ok();
        assert_eq!(
            digest(&format!("-q --resume {ticks}.save --threads 2")),
            unbroken,
            "{ticks}"
        );
    }
}
