//! Cost layers in scenarios, and the built-in scenarios that show them.

use serde_json::{Value, json};

use crate::{Folder, assert_holds, matching};

fn rows_walked(route: &Value) -> Vec<i64> {
    route["cells"]
        .as_array()
        .unwrap()
        .iter()
        .map(|cell| cell[1].as_i64().unwrap())
        .collect()
}

#[test]
fn the_thief_always_arrives_and_is_seen_at_most_half_as_often_as_on_the_shortest_route() {
    let seen = |settings: &str| {
        let each = (1..=20).map(|seed| {
            let lines = Folder::new().json(&format!("run stealth --seed {seed} {settings}"));
            assert_eq!(
                matching(&lines, &json!({ "text": "Thief reaches the vault." })).len(),
                1,
                "seed {seed}"
            );
            matching(&lines, &json!({ "kind": "final", "who": "Thief" }))[0]["stats"]["seen"]
                .as_f64()
                .unwrap()
        });
        each.sum::<f64>()
    };
    let (covert, shortest) = (
        seen(""),
        seen("--set characters.thief.routes.exposure.weight=0"),
    );
    assert!(
        shortest > 0.0 && covert <= shortest / 2.0,
        "{covert} against {shortest}"
    );
}

#[test]
fn the_thief_goes_by_what_she_saw_and_not_by_the_map() {
    let rows = |settings: &str| {
        rows_walked(
            matching(
                &Folder::new().json(&format!("run stealth {settings}")),
                &json!({ "kind": "route" }),
            )[0],
        )
    };
    assert!(rows("").contains(&16));
    assert!(
        rows("--set characters.thief.sight=0")
            .iter()
            .all(|&row| row == 8)
    );
    let southern = "--set zones.west_beat.area={from=[14,12],to=[22,12]} --set zones.east_beat.area={from=[23,12],to=[31,12]}";
    assert!(rows(southern).iter().all(|&row| row <= 8));
}

#[test]
fn one_walker_takes_the_road_when_afraid_and_the_orchard_when_happy() {
    let lines = Folder::new().json("run haunted");
    let homeward = matching(&lines, &json!({ "kind": "route", "target": "home" }));
    let [afraid, happy] = [homeward[1], homeward[2]];
    assert_eq!(afraid["cells"][0], happy["cells"][0]);
    assert!(rows_walked(afraid).contains(&11) && rows_walked(happy).contains(&2));
    let share = |route: &Value, of: &str| route[of]["layers"]["emotion_maps"].as_f64().unwrap();
    assert!(share(afraid, "shortest") > 10.0 && share(happy, "cost") < 0.0);
}

const FIELD: &str = "
    ticks = 1
    map.rows = ['.......', '.......', '.......', '.......', '.......']
    zones.north.area = { from = [0, 0], to = [6, 0] }
    things.rat.start = [3, 2]
    layers = { off_north = { distance = 'north', reach = 2 }, vermin = { objects.rat = -1, reach = 2 }, open = { visibility = 3 } }
    characters.scout = { start = [0, 4], watches = 'rat', team = 'pair' }
    characters.ann = { start = [0, 2], sight = 0 }
";

#[test]
fn each_kind_of_layer_bends_a_route_and_explains_its_share() {
    let here = Folder::with(&[("s.toml", FIELD)]);
    let route = |settings: &str| {
        here.json(&format!(
            "path s.toml --who ann --from 0,2 --to 6,2 {settings}"
        ))
        .remove(0)
    };
    assert_eq!(route("")["length"], 6.0);
    for (layer, settings) in [
        (
            "off_north",
            "--set characters.ann.routes.shared.off_north.weight=9",
        ),
        (
            "vermin",
            "--set characters.ann.routes.shared.vermin.weight=9",
        ),
        ("open", "--set characters.ann.routes.shared.open.weight=99"),
        (
            "probability",
            "--set characters.ann.routes.probability.weight=9 --set characters.ann.team=pair",
        ),
    ] {
        let route = route(settings);
        let number = |value: &Value| value.as_f64().unwrap();
        assert!(number(&route["length"]) > 6.0, "{route}");
        assert!(
            (number(&route["length"]) + number(&route["parts"]["layers"][layer])
                - number(&route["cost"]))
            .abs()
                < 1e-3,
            "{route}"
        );
    }
    assert_eq!(
        route("--set characters.ann.routes.probability.weight=9")["length"],
        6.0,
        "she is on no team"
    );
    assert_holds(
        &here
            .run("run s.toml --set characters.ann.routes.shared.vermn.weight=1")
            .refused(),
        "did you mean `vermin`?",
    );
}

#[test]
fn a_picture_has_a_panel_for_each_layer_and_keeps_names_as_text() {
    let here = Folder::with(&[(
        "s.toml",
        &FIELD
            .replace("vermin", "'<b>&'")
            .replace("sight = 0", "routes.shared.'<b>&'.weight = 9"),
    )]);
    here.run("path s.toml --who ann --from 0,2 --to 6,2 --svg p.svg")
        .ok();
    let svg = here.read("p.svg");
    let picture = roxmltree::Document::parse(&svg).unwrap();
    assert!(
        picture
            .descendants()
            .any(|node| node.text() == Some("Layer \"<b>&\""))
    );
    assert_eq!(
        picture
            .descendants()
            .filter(|node| node.has_tag_name("polyline"))
            .count(),
        4,
        "two routes in two panels"
    );
}
