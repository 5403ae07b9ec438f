//! `experiment` and `merge`.

use serde_json::json;

use crate::{Folder, assert_holds, matching};

const SMALL: &str = r#"
learners = ["annealed-sarsa", "werewolf-de", "idle"]
opponents = ["smart", "hard"]
episodes = [200, 500]
repeats = 3
duels = 50
curve = { points = 4, duels = 10 }
custom.idle = { learning_rate = 0 }
"#;

const FILES: [&str; 5] = [
    "results.json",
    "runs.csv",
    "wins.csv",
    "curves.csv",
    "curves.svg",
];

fn small() -> Folder {
    Folder::with(&[("small.toml", SMALL)])
}

#[test]
fn merged_shards_are_byte_for_byte_the_whole_on_any_number_of_threads() {
    let folder = small();
    let whole = folder.run("experiment small.toml --threads 3").ok();
    let files = FILES.map(|name| folder.read(&format!("small-results/{name}")));
    // With 19, the last shard has no run.
    for count in [4, 19] {
        std::fs::remove_dir_all(folder.path("small-results")).unwrap();
        for number in (1..=count).rev() {
            folder
                .run(&format!(
                    "experiment small.toml --threads 1 --shard {number}/{count}"
                ))
                .ok();
        }
        assert_eq!(folder.run("merge small-results").ok(), whole);
        assert_eq!(
            FILES.map(|name| folder.read(&format!("small-results/{name}"))),
            files
        );
    }
}

#[test]
fn merge_names_every_missing_doubled_foreign_and_damaged_shard() {
    let folder = small();
    for shard in ["1/5", "2/5", "3/5", "4/5 --seed 2", "1/2"] {
        folder
            .run(&format!("experiment small.toml --out s --shard {shard}"))
            .ok();
    }
    folder.edit("small.toml", "learning_rate = 0", "learning_rate = 0.1");
    folder.run("experiment small.toml --out s --shard 5/5").ok();
    folder.write("copy.json", folder.read("s/shard-1-of-5.json"));
    folder.write("cut.json", &folder.read("s/shard-2-of-5.json")[..100]);
    folder.edit("s/shard-3-of-5.json", r#""won":"#, r#""won":99"#);

    let complaints = folder.run("merge s copy.json cut.json").refused();
    for part in [
        "shard 1/5 is doubled",
        "shard 3/5 is missing",
        "shard-3-of-5.json: this shard is damaged",
        "shard-4-of-5.json` is foreign",
        "in its seed",
        "a learner's settings",
        "the number of shards",
        "cut.json: this cannot be read as a shard",
    ] {
        assert_holds(&complaints, part);
    }
    assert!(!complaints.contains("2/5") && !folder.path("s/results.json").exists());
    assert_holds(&folder.run("check copy.json").ok(), "ok (shard)");
    assert_holds(
        &folder.run("experiment small.toml --shard 0/4").refused(),
        "K from 1 to N",
    );
}

#[test]
fn the_standings_follow_from_the_runs() {
    let folder = small();
    let lines = folder.json("experiment small.toml");
    let standing = |learner| matching(&lines, &json!({ "learner": learner, "episodes": 500 }))[0];

    let runs = folder.read("small-results/runs.csv");
    let rows = runs.lines().map(|row| row.split(',').collect::<Vec<_>>());
    let wins: Vec<f64> = rows
        .filter(|row| row[0] == "werewolf-de" && row[3] == "500")
        .map(|row| row[4].parse().unwrap())
        .collect();
    let means = [0, 1, 2].map(|repeat| (wins[repeat] + wins[3 + repeat]) / 100.0);
    let mean = means.iter().sum::<f64>() / 3.0;
    let error = (means
        .iter()
        .map(|one| (one - mean) * (one - mean))
        .sum::<f64>()
        / 2.0
        / 3.0)
        .sqrt();
    let found = standing("werewolf-de");
    assert!((found["win_ratio"].as_f64().unwrap() - mean).abs() < 1e-6);
    assert!((found["interval"][1].as_f64().unwrap() - (mean + 4.302_653 * error)).abs() < 1e-5);

    // A learner that cannot learn loses to the control against both opponents: one chance in four.
    assert_eq!(
        [&standing("idle")["rank"], &standing("idle")["wilcoxon"]],
        [3.0, 0.25]
    );
    assert!(standing("annealed-sarsa")["holm"].is_null());
}

#[test]
fn a_score_does_not_depend_on_what_else_the_experiment_holds() {
    let other = "learners = ['werewolf-de', 'annealed-sarsa']\nopponents = ['hard']\nepisodes = [200]\nrepeats = 2\nduels = 50";
    let folder = Folder::with(&[("small.toml", SMALL), ("other.toml", other)]);
    let [all, some] = ["small", "other"].map(|name| {
        folder.run(&format!("experiment {name}.toml")).ok();
        folder.read(&format!("{name}-results/runs.csv"))
    });
    assert_eq!(some.lines().count(), 5);
    some.lines().for_each(|row| assert_holds(&all, row));
}

#[test]
fn the_default_learner_leaves_under_half_as_many_duels_unwon_as_werewolf_de() {
    let folder = Folder::with(&[(
        "e.toml",
        "learners = ['annealed-sarsa', 'werewolf-de']\nepisodes = [6000]\nrepeats = 1\ncurve.points = 1",
    )]);
    let lines = folder.json("experiment e.toml");
    let [ours, thesis] = [0, 1].map(|line| 1.0 - lines[line]["win_ratio"].as_f64().unwrap());
    assert!(ours < thesis / 2.0, "{ours}, {thesis}");
}

#[test]
fn every_fault_of_an_experiment_is_named_by_line_before_anything_runs() {
    let text = "learners = ['wolf', 'sarza', 'WOLF', 'werewolf-de']\nopponents = ['lost.toml']\nepisodes = [100, 50]\nrepeets = 0\ncustom.spare = { discount = 2 }";
    let folder = Folder::with(&[("e.toml", text)]);
    let complaints = folder.run("experiment e.toml").refused();
    for part in [
        "e.toml:1: unknown learner `sarza`; did you mean `sarsa`?",
        "e.toml:1: `wolf` is there twice",
        "e.toml:1: `werewolf-de`: evolution: one generation takes 200 episodes",
        "e.toml:2: cannot read `lost.toml`",
        "e.toml:3: `episodes`: each must be above the last",
        "e.toml:4: unknown key `repeets`",
        "e.toml:4: `repeats`: 0 is out of range; use a number from 1 to",
        "e.toml:5: `discount`: must be from 0 to 1",
        "e.toml:5: `spare` is not listed",
    ] {
        assert_holds(&complaints, part);
    }
    assert_eq!(folder.run("check e.toml").refused(), complaints);
    assert!(!folder.path("e-results").exists());
}

#[test]
fn the_built_in_experiments_are_sound() {
    for (name, runs) in [
        ("thesis", 6 * 12 * 25),
        ("annealing", 3 * 12 * 25),
        ("quick", 8 * 12 * 3),
    ] {
        // The shard just beyond the last run is empty, so this loads everything and trains nothing.
        let shard = format!("{0}/{0}", runs + 1);
        assert_eq!(
            Folder::new().json(&format!("experiment {name} --shard {shard}"))[0]["runs"],
            0
        );
    }
}

#[test]
fn users_names_stay_text_in_svg_and_csv() {
    let text = "title = \"<script>&\\u0001\"\nlearners = ['=a,\"<b>']\nopponents = ['hard']\nepisodes = [1]\nrepeats = 1\nduels = 1\n[custom.'=a,\"<b>']";
    let folder = Folder::with(&[("e.toml", text)]);
    folder.run("experiment e.toml").ok();
    let svg = folder.read("e-results/curves.svg");
    let picture = roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<_> = picture
        .descendants()
        .filter_map(|node| node.text())
        .collect();
    assert!(texts.contains(&"<script>& ") && texts.contains(&"=a,\"<b>"));
    assert_holds(
        &folder.read("e-results/runs.csv"),
        "\"'=a,\"\"<b>\",hard,1,1,",
    );
}
