//! Files as people save them, and mistakes as people make them.

use crate::{Folder, assert_holds};

fn my_scene() -> Folder {
    let here = Folder::new();
    here.run("new s --from ambush").ok();
    here
}

/// The ways in which an editor may save one text.
pub(crate) fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{FEFF}{text}");
    vec![
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        text.replace('\n', "  \n\n").into_bytes(),
        format!("\n{}", text.trim_end()).into_bytes(),
    ]
}

#[test]
fn how_a_file_was_saved_changes_nothing() {
    let here = my_scene();
    let digest = here.digest("run s -q");
    for file in [
        "s/scenario.toml",
        "s/profiles/human.toml",
        "s/trees/rage.toml",
    ] {
        for form in saved_forms(&here.read(file)) {
            here.write(file, form);
            assert_eq!(here.digest("run s -q"), digest, "{file}");
        }
    }
}

#[test]
fn json_has_the_same_shape_as_toml() {
    let here = my_scene();
    let as_json =
        serde_json::to_string_pretty(&here.read("s/scenario.toml").parse::<toml::Table>().unwrap())
            .unwrap();
    here.write("s/scenario.json", as_json);
    assert_eq!(
        here.digest("run s/scenario.json -q"),
        here.digest("run s -q")
    );
}

#[test]
fn all_misspellings_are_found_in_one_pass_each_once_with_file_line_and_suggestion() {
    let here = my_scene();
    let slips = [
        (
            "profiles/archer.toml",
            "fear = 0.8",
            "faer = 0.8",
            "unknown emotion `faer`; did you mean `fear`?",
        ),
        (
            "profiles/knight.toml",
            "extraversion",
            "extravresion",
            "unknown key `extravresion`; did you mean `extraversion`?",
        ),
        (
            "scenario.toml",
            "stats = { health = 45",
            "stats = { helth = 45",
            "unknown stat `helth`; did you mean `health`?",
        ),
        (
            "scenario.toml",
            "target = \"entrance\"",
            "target = \"entrence\"",
            "unknown target `entrence`; did you mean `entrance`?",
        ),
        (
            "scenario.toml",
            "chance = 0.55",
            "chance = \"high\"",
            "`chance`: expected a number, found the text \"high\"",
        ),
        (
            "scenario.toml",
            "event = \"escape\"",
            "event = \"escap\"",
            "unknown event `escap`; did you mean `escape`?",
        ),
        (
            "trees/guard.toml",
            "\"strike\"",
            "\"strik\"",
            "unknown action `strik`; did you mean `strike`?",
        ),
        (
            "trees/rage.toml",
            "foe_in_sight",
            "foe_in_sihgt",
            "unknown condition `foe_in_sihgt`; did you mean `foe_in_sight`?",
        ),
    ];
    let mut expected = Vec::new();
    for (file, old, new, message) in slips {
        let file = format!("s/{file}");
        here.edit(&file, old, new);
        let line = here
            .read(&file)
            .lines()
            .position(|line| line.contains(new))
            .unwrap()
            + 1;
        expected.push(format!("error: {file}:{line}: {message}"));
    }
    expected.sort();
    let complaint = here.run("run s").refused();
    let mut found: Vec<_> = complaint.lines().collect();
    found.sort_unstable();
    assert_eq!(found, expected);
}

#[test]
fn a_faulty_profile_does_not_hide_the_faults_of_its_tree() {
    let here = my_scene();
    here.edit(
        "s/profiles/fighter.toml",
        "kill_enemy = 0.5",
        "kill_enemy = nan",
    );
    here.edit("s/trees/run.toml", "\"escape\"", "\"escap\"");
    let complaint = here.run("check s").refused();
    assert_holds(
        &complaint,
        "fighter.toml:7: `kill_enemy`: NaN is out of range",
    );
    assert_holds(&complaint, "run.toml:5: unknown action `escap`");
}

#[test]
fn every_mood_needs_a_brain_and_a_general_mood_serves() {
    let here = my_scene();
    here.edit(
        "s/scenario.toml",
        "afraid = \"trees/run.toml\"",
        "afriad = \"trees/run.toml\"",
    );
    assert_holds(
        &here.run("check s").refused(),
        "unknown mood `afriad`; did you mean `afraid`?",
    );
    here.edit("s/scenario.toml", "afriad", "anxious");
    let story = |line| {
        here.run(line)
            .ok()
            .rsplit_once("digest")
            .unwrap()
            .0
            .to_owned()
    };
    assert_eq!(story("run s"), story("run ambush"));
    here.edit("s/scenario.toml", ", anxious = \"trees/run.toml\"", "");
    assert_holds(
        &here.run("check s").refused(),
        "the mood `afraid` has no brain",
    );
}

#[test]
fn likely_slips_in_tags_and_relations_are_warnings() {
    let here = my_scene();
    here.edit("s/profiles/archer.toml", "Knight = 0.6", "Knigth = 0.6");
    here.edit(
        "s/profiles/archer.toml",
        "rules.a_threat",
        "consequences.be_hrut = -0.9\nrules.a_threat",
    );
    here.edit("s/scenario.toml", "[\"be_attacked\"]", "[\"be_atacked\"]");
    let ran = here.run("check s");
    assert_eq!(ran.code, 0);
    assert_holds(
        &ran.stderr,
        "archer.toml:6: unknown character or group `Knigth`; did you mean `Knight`?",
    );
    assert_holds(
        &ran.stderr,
        "archer.toml:8: no event has the consequence `be_hrut`; did you mean `be_hurt`?",
    );
    assert_holds(
        &ran.stderr,
        "no profile rates the consequence `be_atacked`; did you mean `be_attacked`?",
    );
}

#[test]
fn faulty_files_are_refused_with_their_cause() {
    let deep = |levels: usize| {
        format!(
            "root = {}{{ action = 'a' }}{}",
            "{ sequence = [".repeat(levels - 1),
            "] }".repeat(levels - 1)
        )
    };
    let huge = format!("groups = []\n{}", "# padding\n".repeat(220_000));
    let cases: [(&[u8], &str); 13] = [
        (b"groups = []\n# caf\xe9", "f.toml:2: this is not UTF-8"),
        (
            b"format = 2\nnovelty = 1\ngroups = []",
            "f.toml:1: `format`: format 2 is newer",
        ),
        (
            b"extends = \"base\\trained.toml\"",
            "a backslash in double quotes starts an escape",
        ),
        (
            b"extends = \"base\\soldier.toml\"",
            "a backslash in double quotes starts an escape",
        ),
        (
            b"extends = \"Base/A.toml\"",
            "letter case matters, so did you mean `base/a.toml`?",
        ),
        (
            b"extends = \"base/a.toml\"",
            "base/a.toml:1: these files name each other in a circle",
        ),
        (
            b"[consequences]\nbe_hit = 1\nBeHit = 0",
            "f.toml:3: `BeHit` and `be_hit` are one name",
        ),
        (
            b"personality = [1, 2]",
            "`personality`: expected a table, found a list",
        ),
        (
            b"moods.calm = [[0, 0, 0, 0]]",
            "expected a list of 3, found a list of 4",
        ),
        (b"personality.openness = 0,5", "write decimals with a point"),
        (huge.as_bytes(), "larger than 2 MiB"),
        (&deep(33).into_bytes(), "the limit is 32 levels"),
        (&deep(5000).into_bytes(), "the limit is 32 levels"),
    ];
    let here = Folder::with(&[("base/a.toml", "extends = '../f.toml'")]);
    for (bytes, cause) in cases {
        here.write("f.toml", bytes);
        let complaint = here.run("check f.toml").refused();
        assert_holds(&complaint, cause);
        assert_eq!(complaint.lines().count(), 1, "{complaint}");
    }
    here.write("f.toml", deep(32));
    assert_eq!(here.run("check f.toml").ok(), "f.toml: ok (tree)\n");
}

#[test]
fn names_and_paths_may_be_in_any_script_and_never_steer_the_terminal() {
    let scenario = r#"
        ticks = 1
        map.rows = "."
        characters."Жанна д’Арк" = { start = [0, 0], brain = "мои деревья/話す.toml" }
    "#;
    let here = Folder::with(&[
        ("моя сцена.toml", scenario),
        (
            "мои деревья/話す.toml",
            "root = { action = 'SAY', args.text = \"\\u001b[2J{self}\" }",
        ),
    ]);
    assert_holds(
        &here.run_with(&["run", "моя сцена.toml"]).ok(),
        "Жанна д’Арк says, \"\\u{1b}[2JЖанна д’Арк\"",
    );
}

#[test]
fn the_whole_scenarios_in_the_manual_run() {
    let manual = include_str!("../../../docs/scenarios.md");
    let whole: Vec<_> = manual
        .split("```toml\n")
        .filter(|block| block.starts_with("title"))
        .map(|block| block.split("```").next().unwrap())
        .collect();
    assert!(!whole.is_empty());
    for scenario in whole {
        assert_holds(
            &Folder::with(&[("s.toml", scenario)]).run("run s.toml").ok(),
            "Expectations: 1 met.",
        );
    }
}

#[test]
fn no_table_or_drawing_replaces_a_file_of_another_kind() {
    let here = Folder::with(&[
        ("t.toml", "root.action = 'a'"),
        (
            "n.toml",
            "goals.g.wants = ['s']\nbehaviors.b.effects = [{ state = 's' }]",
        ),
        ("m.txt", "..."),
    ]);
    for (number, line) in [
        "sweep stranger --seeds 1 --ticks 2 --csv",
        "tree t.toml --ticks 1 --dot",
        "net n.toml --cycles 1 --dot",
        "path m.txt --from 0,0 --to 2,0 --svg",
    ]
    .into_iter()
    .enumerate()
    {
        assert_holds(
            &here.run(&format!("{line} t.toml")).refused(),
            "choose another name",
        );
        assert_eq!(here.read("t.toml"), "root.action = 'a'");
        assert_holds(
            &here.run(&format!("{line} no/folder")).refused(),
            "there is no such folder",
        );
        // Its own older output may go.
        for _ in 0..2 {
            here.run(&format!("{line} out{number}")).ok();
        }
    }
    assert_holds(
        &here.run("run stranger --trace -").refused(),
        "goes to a file",
    );
}
