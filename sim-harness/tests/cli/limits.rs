//! Small files that ask for much: each limit is refused by name, before the memory is spent.

use serde_json::json;

use crate::{Folder, assert_holds, matching};

fn tmx(side: u32, body: &str) -> String {
    format!(
        r#"<map version="1" orientation="orthogonal" width="{side}" height="{side}" tilewidth="8" tileheight="8">{body}</map>"#
    )
}

#[test]
fn a_tiled_map_cannot_overflow_or_exhaust_its_reader() {
    let chunk = r#"<layer name="a" width="1" height="1"><data encoding="csv"><chunk x="2147483647" y="0" width="1" height="1">0</chunk></data></layer>"#;
    let template = r#"<objectgroup><object template="t.tx"/></objectgroup>"#;
    let here = Folder::with(&[("t.tx", r#"<template><object template="t.tx"/></template>"#)]);
    for (map, cause) in [
        (
            tmx(
                8,
                r#"<layer name="a" width="4097" height="4096"><data encoding="csv"/></layer>"#,
            ),
            "the limit is 16777216 cells in all layers",
        ),
        (
            tmx(8, &"<a/>".repeat(1 << 19)),
            "the limit is 524288 objects",
        ),
        (
            tmx(
                8,
                r#"<objectgroup name="Walls"><object><polyline points="0,0 1e11,0"/></object></objectgroup>"#,
            ),
            "the objects are too many or too large",
        ),
        (
            tmx(8, &"<group>".repeat(64)),
            "the limit is 64 levels of groups",
        ),
        (
            tmx(8, chunk).replace("<map", "<map infinite='1'"),
            "the limit is 16777216 cells from the origin",
        ),
        (
            tmx(
                8,
                r#"<layer name="a" width="2" height="1"><data encoding="csv">0</data></layer>"#,
            ),
            "the layer has 1 tiles, but its size needs 2",
        ),
        (tmx(8, template), "a template cannot have a template"),
        (
            tmx(
                8192,
                r#"<objectgroup name="Walls"><object width="1e9" height="1e9"/></objectgroup>"#,
            ),
            "the objects are too many or too large",
        ),
    ] {
        here.write("m.tmx", map);
        assert_holds(&here.run("check m.tmx").refused(), cause);
    }
}

#[test]
fn an_object_too_large_to_mark_leaves_room_for_the_others() {
    let objects = r#"<objectgroup><object name="bounds" width="9000" height="9000"/><object name="door" x="20" y="4"/></objectgroup>"#;
    let scenario =
        "ticks = 1\nmap = { file = 'm.tmx', solid_layers = [] }\nthings.key.start.mark = 'door'";
    let ran = Folder::with(&[("m.tmx", &tmx(1025, objects)), ("s.toml", scenario)])
        .run("run s.toml --json");
    assert_holds(
        &ran.stderr,
        "`bounds` marks nothing: the limit is 1048576 marked cells",
    );
    let lines: Vec<_> = ran.ok().lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(
        matching(&lines, &json!({ "kind": "final" }))[0]["cell"],
        json!([2, 0])
    );
}

#[test]
fn each_limit_is_named() {
    let nodes = 140_000;
    let blank = format!("groups = []{}", " ".repeat(1 << 20));
    let users: String = (0..8)
        .map(|n| format!("characters.c{n} = {{ start = [0, 0], profile = 'blank.toml' }}\n"))
        .collect();
    let here = Folder::with(&[
        ("blank.toml", &blank),
        ("blank.xml", &format!("<root/>{}", " ".repeat(1 << 20))),
    ]);
    for (file, text, cause) in [
        (
            "s.toml",
            format!("map.rows = '.'\n{users}"),
            "s.toml:4: the limit is 3 MiB for a file and all that it names",
        ),
        (
            "s.toml",
            "map.rows = '.'\ncharacters.a = { start = [0, 0], count = 1000001 }".to_owned(),
            "the limit is a million characters",
        ),
        (
            "t.xml",
            format!("<root>{}</root>", "<include path='blank.xml'/>".repeat(8)),
            "the limit is 3 MiB for a file and all that it names",
        ),
        (
            "t.xml",
            format!("<root>{}</root>", "<a/>".repeat(nodes)),
            "more than 65535 nodes",
        ),
        (
            "t.json",
            json!({ "root": { "sequence": vec![json!({}); nodes] } }).to_string(),
            "the limit is 65535 nodes",
        ),
        (
            "e.jsonl",
            " ".repeat((2 << 20) + 1),
            "the limit for one line is 2 MiB",
        ),
        (
            "m.txt",
            ".\n".repeat(8193),
            "m.txt:8193: this is row 8193, and the limit is 8192 × 8192",
        ),
        ("m.txt", ".".repeat(8193), "the limit is 8192 × 8192"),
        (
            "m.txt",
            ("a".repeat(1025) + "\n").repeat(1024),
            "the limit is 1048576 marked cells",
        ),
    ] {
        here.write(file, text);
        assert_holds(&here.run(&format!("check {file}")).refused(), cause);
    }
}

#[test]
fn a_chain_of_files_may_be_32_long() {
    let here = Folder::with(&[("33.toml", "groups = []")]);
    (0..33).for_each(|n| here.write(&format!("{n}.toml"), format!("extends = '{}.toml'", n + 1)));
    here.run("check 1.toml").ok();
    assert_holds(
        &here.run("check 0.toml").refused(),
        "the limit is 32 files that each name the next",
    );
}

#[test]
fn costs_are_read_no_further_than_the_map_reaches() {
    let here = Folder::with(&[("m.txt", "..")]);
    for (costs, cause) in [
        (
            "1,1\n".repeat(1000),
            "c.csv:2: the map has 1 rows, and this is one more",
        ),
        (
            "1,".repeat(1000),
            "c.csv:1: this row has far too many values",
        ),
    ] {
        here.write("c.csv", costs);
        assert_holds(
            &here
                .run("path m.txt --costs c.csv --from 0,0 --to 1,0")
                .refused(),
            cause,
        );
    }
}
