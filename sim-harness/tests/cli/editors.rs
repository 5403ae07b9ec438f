//! Levels from Tiled and LDtk.

use serde_json::json;

use crate::{Folder, assert_holds, matching};

const TILESET: &str = r#"<tileset name="t" tilewidth="8" tileheight="8" tilecount="3" columns="3">
<image source="t.png" width="24" height="8"/><tile id="1" class="Water"/></tileset>"#;

/// Three by three, with water in the middle, a tree above it and a crate below it.
const TMX: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="3" height="3" tilewidth="8" tileheight="8">
<tileset firstgid="1" source="sets/t.tsx"/>
<layer name="Ground" width="3" height="3"><data encoding="csv">1,1,1, 1,2,1, 1,1,1</data></layer>
<group name="Decor"><layer name="Trees" width="3" height="3"><data encoding="csv">0,3,0, 0,0,0, 0,0,0</data></layer></group>
<objectgroup name="Crates"><object id="1" x="8" y="16" width="8" height="8"/></objectgroup>
<objectgroup name="Spawns"><object id="2" name="door" x="20" y="4"><point/></object></objectgroup>
</map>"#;

/// The rows at which the middle column is solid.
fn solid_rows(here: &Folder, map_and_flags: &str) -> Vec<i32> {
    (0..3)
        .filter(|row| {
            here.json(&format!("path {map_and_flags} --from 0,0 --to 1,{row}"))[0]["reached"]
                == false
        })
        .collect()
}

#[test]
fn in_tiled_the_settings_or_else_the_names_say_what_blocks() {
    let here = Folder::with(&[("m.tmx", TMX), ("sets/t.tsx", TILESET)]);
    for (flags, rows) in [
        ("--solid-tiles water", &[1][..]),
        ("--solid-tiles 1,2", &[0, 1]),
        ("--solid-layers decor", &[0]),
        ("--solid-layers Trees,Crates", &[0, 2]),
    ] {
        assert_eq!(
            solid_rows(&here, &format!("m.tmx {flags}")),
            rows,
            "{flags}"
        );
    }
    assert_holds(
        &here.run("check m.tmx").stderr,
        "nothing on this map blocks",
    );
    assert_holds(
        &here
            .run("path m.tmx --from 0,0 --to 0,0 --solid-layers Tres")
            .refused(),
        "did you mean `Trees`?",
    );
    here.edit("m.tmx", "Crates", "Collisions");
    assert_eq!(solid_rows(&here, "m.tmx"), [2]);
}

#[test]
fn a_tiled_object_is_a_mark() {
    let scenario =
        "map = { file = 'm.tmx', solid_tiles = ['Water'] }\nthings.key.start.mark = 'door'";
    let lines = Folder::with(&[
        ("m.tmx", TMX),
        ("sets/t.tsx", TILESET),
        ("s.toml", scenario),
    ])
    .json("run s.toml");
    assert_eq!(
        matching(&lines, &json!({ "kind": "final" }))[0]["cell"],
        json!([2, 0])
    );
}

#[test]
fn a_damaged_tiled_map_is_refused_without_a_panic() {
    let cases = [
        (
            TMX.replace("1,2,1, ", ""),
            "m.tmx:4: the layer has 6 tiles, but its size needs 9",
        ),
        (
            TMX.replacen("width=\"3\"", "width=\"9000\"", 1),
            "the limit is 8192 × 8192",
        ),
        (TMX.replace("sets/t.tsx", "sets/u.tsx"), "u.tsx"),
        (TMX.replace("</map>", ""), "not valid XML"),
    ];
    for (map, cause) in cases {
        assert_holds(
            &Folder::with(&[("m.tmx", &map), ("sets/t.tsx", TILESET)])
                .run("check m.tmx")
                .refused(),
            cause,
        );
    }
}

#[test]
fn in_ldtk_int_grid_values_block_and_a_level_may_have_its_own_file() {
    let level = |name: &str, values: [u32; 9]| json!({ "identifier": name, "pxWid": 24, "pxHei": 24, "layerInstances": [{ "__identifier": "Terrain", "__cWid": 3, "__gridSize": 8, "intGridCsv": values }] });
    let project = json!({
        "defaultGridSize": 16,
        "defs": { "layers": [{ "identifier": "Terrain", "intGridValues": [{ "value": 1, "identifier": "walls" }, { "value": 2, "identifier": "mud" }] }] },
        "levels": [level("Yard", [0, 1, 0, 0, 2, 0, 0, 0, 0]), { "identifier": "Cellar", "pxWid": 24, "pxHei": 24, "layerInstances": null, "externalRelPath": "p/c.ldtkl" }],
    });
    let here = Folder::with(&[
        ("p.ldtk", &project.to_string()),
        (
            "p/c.ldtkl",
            &level("Cellar", [0, 0, 0, 0, 0, 0, 0, 1, 0]).to_string(),
        ),
    ]);
    for (flags, rows) in [
        ("", &[0][..]),
        ("--solid-tiles mud", &[1]),
        ("--solid-layers terrain", &[0, 1]),
        ("--level cellar", &[2]),
    ] {
        assert_eq!(
            solid_rows(&here, &format!("p.ldtk {flags}")),
            rows,
            "{flags}"
        );
    }
}
