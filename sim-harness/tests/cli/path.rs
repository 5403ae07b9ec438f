//! The `path` command.

use serde_json::json;

use crate::files::saved_forms;
use crate::{Folder, assert_holds};

const MAP: &str = "type octile\nheight 3\nwidth 5\nmap\n.@.T.\n...T.\n...T.\n";

#[test]
fn a_route_cuts_no_corner() {
    let line = &Folder::with(&[("m.map", MAP)]).json("path m.map --from 0,0 --to 2,0")[0];
    assert_eq!(
        *line,
        json!({ "reached": true, "length": 4.0, "cost": 4.0, "cells": [[0, 0], [0, 1], [1, 1], [2, 1], [2, 0]] })
    );
}

#[test]
fn a_goal_out_of_reach_is_no_error_but_a_bad_start_is() {
    let here = Folder::with(&[("m.map", MAP)]);
    for goal in ["4,1", "3,1"] {
        let line = &here.json(&format!("path m.map --from 0,1 --to {goal}"))[0];
        assert_eq!(
            (&line["reached"], &line["cells"]),
            (&json!(false), &json!([[0, 1], [1, 1], [2, 1]]))
        );
    }
    assert_holds(
        &here.run("path m.map --from 1,0 --to 0,0").refused(),
        "solid",
    );
    assert_holds(
        &here.run("path m.map --from 0,0 --to -1,0").refused(),
        "off the",
    );
}

#[test]
fn maps_and_queries_read_alike_however_they_were_saved() {
    let queries = "version 1.0\n0 my map.map 5 3 0 0 1 2 2.41\n0\tm.map\t5\t3\t4\t0\t4\t2\t2\n";
    let here = Folder::new();
    for (map, queries) in saved_forms(MAP).into_iter().zip(saved_forms(queries)) {
        here.write("m.map", map);
        here.write("m.scen", queries);
        assert_holds(
            &here.run("path m.map --scen m.scen").ok(),
            "2 of 2 routes have the length that the file gives.",
        );
    }
}

#[test]
fn a_step_costs_its_length_times_the_mean_of_its_cells_in_any_csv_dialect() {
    let here = Folder::with(&[("m.txt", "...\n...")]);
    for costs in [
        "1,9,1\n0.5,0.5,0.5",
        "1;9;1\r\n0,5;0,5;0,5\r\n;;\r\n",
        "1\t9\t1\n\n0,5\t0.5\t\"0,5\"\t",
        "sep=;\n1; 9; 1\n0,5; 0,5; 0,5",
    ] {
        here.write("c.csv", costs);
        let line = &here.json("path m.txt --from 0,0 --to 2,0 --costs c.csv")[0];
        assert_eq!(line["cells"], json!([[0, 0], [1, 1], [2, 0]]));
        assert!((line["cost"].as_f64().unwrap() - 1.5 * std::f64::consts::SQRT_2).abs() < 1e-6);
    }
    here.write("c.csv", "1,0,1\n1,1");
    let complaint = here
        .run("path m.txt --from 0,0 --to 2,0 --costs c.csv")
        .refused();
    assert_holds(&complaint, "c.csv:1: `0` in column 1 is not a multiplier");
    assert_holds(
        &complaint,
        "c.csv:2: this row has 2 values, but the map is 3 cells wide",
    );
}

#[test]
fn a_faulty_map_is_refused_at_its_line() {
    let cases = [
        (
            MAP.replace(".@.T.", ".@.T"),
            "m.map:5: this row has 4 cells",
        ),
        (MAP.replace('@', "?"), "m.map:5: unknown symbol `?`"),
        (
            MAP.replace("height 3", "height 4"),
            "the header says 4 rows, but there are 3",
        ),
        (
            MAP.replace("width 5", "width 99999999999"),
            "the limit is 8192 × 8192",
        ),
    ];
    for (map, cause) in cases {
        assert_holds(
            &Folder::with(&[("m.map", &map)])
                .run("check m.map")
                .refused(),
            cause,
        );
    }
}
