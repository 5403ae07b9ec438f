//! Searching for values that meet a designer's wishes.

use serde_json::json;

use crate::{Folder, assert_holds, matching};

/// The well is 12 cells off, so it takes a speed of 2 to be there within 6 s.
const RACE: &str = "map.rows = '.............'
    ticks = 20
    zones.well.area = [12, 0]
    [characters.'Old Tom']
    start = [0, 0]
    speed = 1
    sight = 10
    count = 1
    brain.root.sequence = [{ action = 'go_to', args.target = 'well' }, { action = 'wait', args.duration = 99 }]";
const IN_TIME: &str = "--wish {who='old_tom',sometime={at='well'},by=5.5}";

#[test]
fn it_makes_the_least_change_that_meets_a_wish_and_touches_no_file() {
    let here = Folder::with(&[("s.toml", RACE)]);
    let vary = "--vary characters.old_tom.speed=0.5..8 --vary characters.old_tom.sight=1..20 --vary characters.old_tom.count=1..5";
    let lines = here.json(&format!("tune s.toml --seeds 1 {vary} {IN_TIME}"));
    let [change] = matching(&lines, &json!({ "kind": "set" }))[..] else {
        panic!("{lines:?}");
    };
    assert!(
        change["key"] == "characters.old_tom.speed" && change["was"] == 1.0,
        "{change}"
    );
    assert!(
        (2.0..2.3).contains(&change["value"].as_f64().unwrap()),
        "{change}"
    );
    assert_eq!(
        lines.last().unwrap(),
        &json!({ "kind": "end", "met": true, "before": 0, "after": 20, "runs": 20 })
    );
    assert_eq!(here.read("s.toml"), RACE);
    assert_eq!(here.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn a_share_of_time_is_a_wish_and_the_result_can_be_pasted_into_a_shell() {
    let here = Folder::with(&[("s.toml", RACE)]);
    let vary = "characters.\"Old Tom\".speed=1..12:1";
    let told = here.run_with(&[
        "tune",
        "s.toml",
        "--seeds",
        "1",
        "--vary",
        vary,
        "--wish",
        "Old Tom.wait=68..72%",
    ]);
    // At a speed of 4 he walks for 3 of the 10 s.
    assert!(
        told.ok()
            .ends_with("\n--set 'characters.\"Old Tom\".speed=4'\n")
    );
}

#[test]
fn it_says_when_the_wishes_cannot_be_met_or_already_are() {
    let here = Folder::with(&[("s.toml", RACE)]);
    let slow = here.run(&format!(
        "tune s.toml --seeds 1 --vary characters.old_tom.speed=0.5..1.5 {IN_TIME}"
    ));
    assert_eq!(slow.code, 1);
    assert_holds(&slow.stdout, "cannot be met within these ranges");
    let met = here.run(
        "tune s.toml --seeds 1 --vary characters.old_tom.speed=1..3 --wish old_tom.any=100..100%",
    );
    assert_holds(&met.refused(), "unknown mood or behavior of Old Tom `any`");
    let met = here.run("tune s.toml --seeds 1 --vary characters.old_tom.speed=1..3 --wish old_tom.go_to=90..100%").ok();
    assert!(
        met.contains("met as it is") && !met.contains("--set"),
        "{met}"
    );
}

#[test]
fn a_spoiled_ambush_is_restored_alike_on_any_number_of_threads() {
    let (fear, threshold) = (
        "characters.archer.profile.rules.a_threat.feel.fear",
        "characters.archer.profile.mood.threshold",
    );
    let line = format!(
        "tune ambush --set {fear}=0 --set {threshold}=4 --vary {fear}=0..1 --vary {threshold}=0.2..5 --set ticks=40 --seeds 30 --generations 3"
    );
    let [one, three] =
        [1, 3].map(|threads| Folder::new().json(&format!("{line} --threads {threads}")));
    assert_eq!(one, three);
    let end = one.last().unwrap();
    assert!(
        end["before"].as_u64() < Some(10) && end["after"].as_u64() >= Some(18),
        "{end}"
    );
}

#[test]
fn mistakes_are_refused_before_any_search() {
    let here = Folder::with(&[("s.toml", RACE)]);
    let speed = "--vary characters.old_tom.speed=1..3";
    for (more, fault) in [
        (speed.to_owned(), "there is nothing to wish for"),
        (format!("{speed} {speed} {IN_TIME}"), "is varied twice"),
        (
            format!("--vary characters.old_tom.sped=1..3 {IN_TIME}"),
            "did you mean `speed`?",
        ),
        (
            format!("--vary characters.old_tom.speed=-3..3 {IN_TIME}"),
            "out of range",
        ),
        (
            format!("--vary characters.old_tom.start=1..3 {IN_TIME}"),
            "changes only numbers",
        ),
        (
            format!("{speed} --wish old_tim.wait=1..2%"),
            "did you mean `Old Tom`?",
        ),
        (
            format!("{speed} --wish old_tom.wait=0.2..0.4"),
            "WHO.MOOD=20..40%",
        ),
        (
            format!("{speed} --wish old_tom.wait=20..140%"),
            "from 0 to 100%",
        ),
        (
            format!("{speed} --wish {{sometime='rain'}}"),
            "unknown condition `rain`",
        ),
    ] {
        assert_holds(&here.run(&format!("tune s.toml {more}")).refused(), fault);
    }
}
