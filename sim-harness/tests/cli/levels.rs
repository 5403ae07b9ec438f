//! Large units, layouts of hexagons, diagonal walls and patrols.

use serde_json::json;

use crate::{Folder, assert_holds, matching};

#[test]
fn a_thief_who_times_the_patrol_is_seen_less_than_one_who_avoids_exposed_ground() {
    let here = Folder::new();
    here.run("new h --from heist").ok();
    let play = |routes| {
        format!(
            "h --ticks 2400 --set characters.thief.brain=h/rivals/straight.toml --set characters.thief.routes=h/rivals/{routes}.toml"
        )
    };
    let [timed, exposed] = ["timing", "exposure"].map(|routes| {
        let lines = here.json(&format!(
            "sweep {} --seeds 50 --set expect=[{{who='thief',sometime={{seen_by='@guards'}}}}]",
            play(routes)
        ));
        matching(&lines, &json!({ "kind": "expect" }))[0]["count"]
            .as_u64()
            .unwrap()
    });
    assert!(timed < exposed, "{timed} {exposed}");

    let waiting = format!("{} --seed 3 --set expect=[]", play("timing"));
    assert_holds(
        &here.run(&format!("run {waiting}")).ok(),
        "Thief waits for Berta to pass.",
    );
    assert_holds(
        &here
            .run(&format!("explain {waiting} --who thief --at 101"))
            .ok(),
        "It waits for Berta to pass, who would see it",
    );
}

#[test]
fn neither_sight_nor_blows_pass_a_diagonal_wall() {
    let scene = "ticks = 4
        map.rows = \"\"\"\n.#\n#.\n\"\"\"
        stats.health.start = 1
        actions.hit = { verb = 'go_to', target = 'Bo', effects = { stat = 'health', add = -1, on = 'target' } }
        characters = { Al = { start = [0, 0], brain.root.action = 'hit' }, Bo.start = [1, 1] }
        expect = [{ who = 'Al', never = { sees = 'Bo' } }, { who = 'Bo', always = 'health' }]";
    assert_holds(
        &Folder::with(&[("s.toml", scene)]).run("run s.toml").ok(),
        "Expectations: 2 met.",
    );
}

#[test]
fn a_large_unit_takes_the_wide_gap_and_is_told_where_it_fits() {
    let here = Folder::with(&[("m.txt", ".......\n.......\n#.##..#\n.......\n.......\n")]);
    let length = |size| {
        here.json(&format!(
            "path m.txt --neighbours four --from 1,0 --to 1,3 --size {size}"
        ))[0]["length"]
            .clone()
    };
    assert_eq!([length(1), length(2)], [3.0, 9.0]);
    assert_holds(
        &here
            .run("path m.txt --from 1,1 --to 1,3 --size 2")
            .refused(),
        "does not fit at 1,1, but it does at 1,0",
    );
}

#[test]
fn each_layout_of_hexagons_has_its_own_neighbours() {
    let here = Folder::with(&[("m.txt", "...\n...\n...\n")]);
    for (shape, lengths) in [
        ("hex", [2.0, 1.0, 1.0]),
        ("hex_even_rows", [1.0, 2.0, 2.0]),
        ("hex_odd_columns", [2.0, 2.0, 1.0]),
        ("hex-even-columns", [1.0, 1.0, 2.0]),
    ] {
        let length = |to| {
            here.json(&format!(
                "path m.txt --neighbours {shape} --from 1,1 --to {to} --svg m.svg"
            ))[0]["length"]
                .clone()
        };
        assert_eq!(["0,0", "2,0", "2,2"].map(length), lengths, "{shape}");
    }
}
