//! A game that plays the harness's files, through the public API alone.

use std::path::Path;

use sim_harness::load;
use sim_harness::runtime::{Output, Simulation};

use crate::Folder;

#[test]
fn a_game_reaches_the_digest_of_run_on_one_thread_and_on_two() {
    let (folder, files, mut played) = (Folder::new(), |path: &Path| std::fs::read(path), 0);
    for listed in folder.json("list") {
        let name = listed["name"].as_str().unwrap();
        let path =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("scenarios/{name}/scenario.toml"));
        let bytes = files(&path).unwrap();
        if String::from_utf8_lossy(&bytes).contains("world = \"battle\"") {
            continue;
        }
        let scenario = load::scenario(&path, &bytes, &files).unwrap();
        let digest = folder.digest(&format!("run {name} -q"));
        for has_helper in [false, true] {
            let (mut game, mut output) = (
                Simulation::new(&scenario, scenario.seed()),
                Output::default(),
            );
            if has_helper {
                game.set_executor(|job: &(dyn Fn() + Sync)| {
                    std::thread::scope(|scope| {
                        scope.spawn(job);
                        job();
                    });
                });
            }
            while !game.is_over() {
                game.step(game.next_tick(), &mut output);
            }
            assert_eq!(format!("{:032x}", game.digest()), digest, "{name}");
        }
        played += 1;
    }
    assert!(played >= 14);
}

#[test]
fn heist_meets_its_expectations_on_fifty_seeds_with_no_timeline() {
    assert!(!include_str!("../../scenarios/heist/scenario.toml").contains("timeline"));
    let folder = Folder::new();
    for seed in 1..=50 {
        crate::assert_holds(
            &folder.run(&format!("run heist -q --seed {seed}")).ok(),
            "Expectations: 7 met.",
        );
    }
}
