//! Where the walls and marks of Tiled and LDtk levels end up. The positions are those at which the editors draw them.

use std::path::Path;

use serde_json::json;
use sim_harness::load::{self, Level, MapSettings, TileSpec};
use sim_harness::pathfind::{Cell, Topology};

const TILES: &str = r#"<tileset firstgid="1" tilewidth="16" tileheight="16">
<tile id="1" type="chest"/>
<tile id="2"><image width="16" height="48"/><objectgroup><object x="2" y="2" width="12" height="12"/></objectgroup></tile>
<wangsets><wangset name="Ground" tile="-1"/></wangsets></tileset>"#;

fn tmx(attributes: &str, body: &str) -> String {
    format!(
        "<map {attributes} width='5' height='3' tilewidth='16' tileheight='16'>{TILES}{body}</map>"
    )
}

fn load_with(map: &str, settings: &MapSettings, other: &str) -> Level {
    load::map(
        Path::new("m"),
        map.as_bytes(),
        &|_: &Path| Ok(other.into()),
        settings,
    )
    .unwrap()
}

fn level(map: &str) -> Level {
    load_with(map, &MapSettings::default(), "")
}

/// Its rows, with `#` for walls and a mark's first letter.
fn drawn(level: &Level) -> String {
    let symbol = |cell| match level.marks.iter().find(|(_, marked)| *marked == cell) {
        _ if !level.grid.is_open(cell) => '#',
        mark => mark.map_or('.', |(label, _)| label.chars().next().unwrap()),
    };
    let rows = (0..level.grid.height() as i32).map(|y| {
        String::from_iter((0..level.grid.width() as i32).map(|x| symbol(Cell::new(x, y))))
    });
    Vec::from_iter(rows).join(" ")
}

#[test]
fn every_shape_blocks_the_cells_that_it_runs_through() {
    for (object, rows) in [
        ("x='40'><polyline points='0,0 0,47'/>", "..#.. ..#.. ..#.."),
        (
            "x='32'><polyline points='0,0 0,32 32,32'/>",
            "..#.. ..#.. ..##.",
        ),
        ("><polyline points='0,0 48,48'/>", "#.... .#... ..#.."),
        (
            "x='32' width='16' height='48'><capsule/>",
            "..#.. ..#.. ..#..",
        ),
        ("x='33' width='2' height='48'>", "..#.. ..#.. ..#.."),
        (
            "x='33'><polygon points='0,0 2,0 2,48'/>",
            "..#.. ..#.. ..#..",
        ),
        (
            "x='48' width='48' height='16' rotation='90'>",
            "..#.. ..#.. ..#..",
        ),
        (
            "x='16' width='32' height='16'><text>hi</text>",
            ".##.. ..... .....",
        ),
        ("width='80' height='48'><ellipse/>", ".###. ##### .###."),
    ] {
        assert_eq!(
            drawn(&level(&tmx(
                "",
                &format!("<objectgroup name='Walls'><object {object}</object></objectgroup>")
            ))),
            rows,
            "{object}"
        );
    }
}

#[test]
fn a_tile_object_has_its_tiles_class_shapes_and_alignment() {
    let map = |object: &str| {
        tmx(
            "",
            &format!("<objectgroup><object {object}/></objectgroup>"),
        )
    };
    let chest = map("gid='2' x='32' y='16'");
    assert_eq!(drawn(&level(&chest)), "..c.. ..... .....");
    assert_eq!(
        drawn(&level(
            &chest.replace("<tileset", "<tileset objectalignment='topleft'")
        )),
        "..... ..c.. ....."
    );
    assert_eq!(
        drawn(&level(&chest.replace(
            "<tile id=\"1\"",
            "<tileoffset x='16' y='32'/><tile id='1'"
        ))),
        "..... ..... ...c."
    );
    let mut settings = MapSettings::default();
    settings.solid_tiles = Some(vec![TileSpec::Name("Chest".into())]);
    assert_eq!(
        drawn(&load_with(&chest, &settings, "")),
        "..#.. ..... ....."
    );
    assert_eq!(
        drawn(&level(&map("gid='3' x='32' y='48'"))),
        "..#.. ..... ....."
    );
    let upside_down = 3 | 1_u32 << 30;
    assert_eq!(
        drawn(&level(&map(&format!("gid='{upside_down}' x='32' y='48'")))),
        "..... ..... ..#.."
    );
    let template = r#"{"type":"template","object":{"name":"post","width":32,"height":16}}"#;
    assert_eq!(
        drawn(&load_with(
            &map("template='t.tj' x='16' y='16'"),
            &MapSettings::default(),
            template
        )),
        "..... .pp.. ....."
    );
}

#[test]
fn offsets_add_up_and_what_they_push_off_the_map_is_reported() {
    let layer = "<layer name='Walls' offsetx='16' width='5' height='3'><data encoding='csv'>1,0,0,0,0, 0,0,0,0,0, 0,0,0,0,1</data></layer>";
    let door = "<objectgroup name='Far' parallaxx='0.5'><object name='door' x='32' width='16' height='16'/></objectgroup>";
    let level = level(&tmx(
        "",
        &format!("<group offsetx='16' offsety='16'>{layer}{door}</group>"),
    ));
    assert_eq!(drawn(&level), "..... ..#d. .....");
    let warnings = level.warnings.to_string();
    assert!(
        warnings.contains("`Walls` has walls or marks that lie off the map")
            && warnings.contains("`Far` has parallax"),
        "{warnings}"
    );
}

#[test]
fn each_orientation_places_a_point_in_the_cell_that_is_drawn_there() {
    for (attributes, topology, rows) in [
        (
            "orientation='hexagonal' hexsidelength='8'",
            Topology::Hex,
            "..... .p... .....",
        ),
        (
            "orientation='hexagonal' hexsidelength='8' staggerindex='even'",
            Topology::HexEvenRows,
            "..... ..p.. .....",
        ),
        (
            "orientation='hexagonal' hexsidelength='8' staggeraxis='x'",
            Topology::HexOddColumns,
            "..... ..p.. .....",
        ),
        (
            "orientation='hexagonal' hexsidelength='8' staggeraxis='x' staggerindex='even'",
            Topology::HexEvenColumns,
            "..p.. ..... .....",
        ),
        (
            "orientation='staggered' staggeraxis='x'",
            Topology::HexOddColumns,
            "...p. ..... .....",
        ),
    ] {
        let level = level(&tmx(
            attributes,
            "<objectgroup><object name='p' x='33' y='19'><point/></object></objectgroup>",
        ));
        assert_eq!(
            (level.grid.topology(), drawn(&level).as_str()),
            (topology, rows),
            "{attributes}"
        );
    }
    let isometric = tmx(
        "orientation='isometric'",
        "<objectgroup><object gid='2' x='48' y='48' width='32' height='16'/></objectgroup>",
    );
    assert_eq!(
        drawn(&level(
            &isometric.replace("tilewidth='16'", "tilewidth='32'")
        )),
        "..... ..... ..c.."
    );
}

#[test]
fn every_encoding_gives_the_same_walls_in_xml_and_json() {
    let (zlib, zstd) = (
        "eJxjYIAARgZMQEgMAACcAAQ=",
        "KLUv/QRYdQAAIAAAAQADADdxADweABbni5a4",
    );
    let xml = [
        format!("<data encoding='base64' compression='zlib'>\n {zlib}\n</data>"),
        format!("<data encoding='base64' compression='zstd'>{zstd}</data>"),
        format!(
            "<data>{}</data>",
            "<tile/><tile gid='0'/><tile gid='1'></tile><tile/><tile/>".repeat(3)
        ),
    ];
    let xml = xml.map(|data| {
        tmx(
            "",
            &format!("<layer name='Walls' width='5' height='3'>{data}</layer>"),
        )
    });
    let json = [json!({ "data": ([0, 0, 1, 0, 0].repeat(3)) }), json!({ "data": zstd, "encoding": "base64", "compression": "zstd" })].map(|mut layer| {
        (layer["type"], layer["width"], layer["height"]) = (json!("tilelayer"), json!(5), json!(3));
        let layers = [json!({ "type": "group", "name": "Floor", "layers": [layer] })];
        json!({ "type": "map", "width": 5, "height": 3, "tilewidth": 16, "tileheight": 16, "tilesets": [{ "firstgid": 1, "source": "t.tsj" }], "layers": layers }).to_string()
    });
    let tileset = r#"{"type":"tileset","tiles":[{"id":0,"properties":[{"name":"collides","type":"bool","value":true}]}]}"#;
    for map in xml.iter().chain(&json) {
        assert_eq!(
            drawn(&load_with(map, &MapSettings::default(), tileset)),
            "..#.. ..#.. ..#..",
            "{map}"
        );
    }
}

#[test]
fn json_has_shapes_and_terrains_too() {
    let map = r#"{"type":"map","width":3,"height":2,"tilewidth":8,"tileheight":8,"infinite":false,
      "tilesets":[{"firstgid":1,"wangsets":[{"colors":[{"name":"Grass"},{"name":"Wall"}],"wangtiles":[{"tileid":0,"wangid":[0,2,0,2,0,1,0,1]},{"tileid":1,"wangid":[0,2,0,1,0,1,0,1]}]}]}],
      "layers":[{"type":"tilelayer","name":"Ground","width":3,"height":2,"data":[1,2,0,0,0,0]},
        {"type":"objectgroup","name":"Zo\u00eb","objects":[{"name":"lane","x":0,"y":12,"polyline":[{"x":0,"y":0},{"x":15,"y":0}]},{"type":"post","point":true,"x":20,"y":4}]}]}"#;
    assert_eq!(drawn(&level(map)), "#.p ll.");
}

#[test]
fn ldtk_heeds_offsets_groups_tags_and_its_old_int_grids() {
    let project = |layer: serde_json::Value| {
        let mut whole =
            json!({ "__identifier": "L", "__cWid": 3, "__gridSize": 8, "__tilesetDefUid": 7 });
        whole
            .as_object_mut()
            .unwrap()
            .extend(layer.as_object().unwrap().clone());
        let definition = json!({ "identifier": "L", "intGridValues": [{ "value": 1, "identifier": "brick", "groupUid": 4 }], "intGridValuesGroups": [{ "uid": 4, "identifier": "Walls" }] });
        let defs = json!({ "layers": [definition], "tilesets": [{ "uid": 7, "enumTags": [{ "enumValueId": "Solid", "tileIds": [5] }] }] });
        json!({ "defaultGridSize": 8, "defs": defs, "levels": [{ "identifier": "A", "pxWid": 24, "pxHei": 16, "layerInstances": [whole] }] }).to_string()
    };
    for (layer, rows) in [
        (
            json!({ "intGridCsv": [1, 0, 0, 0, 0, 0], "__pxTotalOffsetX": 16, "__pxTotalOffsetY": 8 }),
            "... ..#",
        ),
        (json!({ "intGrid": [{ "coordId": 4, "v": 0 }] }), "... .#."),
        (
            json!({ "gridTiles": [{ "px": [0, 0], "t": 4 }, { "px": [8, 0], "t": 5 }] }),
            ".#. ...",
        ),
        (
            json!({ "entityInstances": [{ "__identifier": "key", "__pivot": [0.5, 1], "px": [4, 8], "width": 8, "height": 8 }], "__pxTotalOffsetY": 8 }),
            "... k..",
        ),
    ] {
        assert_eq!(drawn(&level(&project(layer))), rows);
    }
}
