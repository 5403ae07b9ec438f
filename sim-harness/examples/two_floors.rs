//! A porter who was hurt in a corridor takes the stairs round it, until the dread has faded.
//!
//! `cargo run --example two_floors --features navmesh`

use std::error::Error;
use std::path::Path;
use std::time::Duration;

use sim_harness::affect_core::{ActorId, AreaId, Place, Vocabulary};
use sim_harness::runtime::{Kind, NavMesh, Occurrence, Output, Population};
use sim_harness::trace::Trace;
use sim_harness::{Archetype, load};

const PORTER: ActorId = ActorId(1);
const BRUTE: ActorId = ActorId(2);

const PROFILE: &str = "extends = 'stock:person'
    memory.longest = 900";
const ERRANDS: &str = "root.sequence = [
    { action = 'go_to', args.target = [22, 1] }, { wait = 60 },
    { action = 'go_to', args.target = [2, 1] }, { wait = 60 } ]";
const ROUTES: &str = "emotion_maps = { maps = { fear = -1, distress = -1 }, half_life = 120 }
    memories.weight = 20";
const EVENTS: &str = "attack = { action = 'attack', consequences = ['be_hurt'] }";

fn at(x: f32, y: f32, z: f32) -> Result<Place, Box<dyn Error>> {
    Ok(Place::new(AreaId(0), x, y)?.with_z(z)?)
}

/// A corridor from west to east. Beside each end, stairs go up to a room that lies above its middle.
fn house() -> Result<NavMesh, Box<dyn Error>> {
    // Each polygon is 4 by 2: its north-west corner, and the heights of its west and east sides.
    let corridor = [0, 4, 8, 12, 16, 20].map(|x| [x, 0, 0, 0]);
    let west_stairs = [[0, 2, 0, 0], [4, 2, 0, 3], [8, 2, 3, 3]];
    let room = [[8, 0, 3, 3], [12, 0, 3, 3]];
    let east_stairs = [[12, -2, 3, 3], [16, -2, 3, 0], [20, -2, 0, 0]];
    let (mut vertices, mut polygons) = (Vec::new(), Vec::new());
    for [x, y, west, east] in [&corridor[..], &west_stairs, &room, &east_stairs].concat() {
        let mut polygon = Vec::new();
        for [x, y, z] in [
            [x, y, west],
            [x + 4, y, east],
            [x + 4, y + 2, east],
            [x, y + 2, west],
        ] {
            let corner = at(x as f32, y as f32, z as f32)?;
            if !vertices.contains(&corner) {
                vertices.push(corner);
            }
            polygon.extend(vertices.iter().position(|&known| known == corner));
        }
        polygons.push(polygon);
    }
    Ok(NavMesh::new(&vertices, polygons)?)
}

/// Plays until the porter crosses the middle of the house, and says where he does.
fn next_crossing(house: &mut Population) -> Result<Place, Box<dyn Error>> {
    let is_west = |house: &Population| house.member(PORTER).map(|porter| porter.place().x() < 12.0);
    let was_west = is_west(house)?;
    while is_west(house)? == was_west {
        house.step(house.next_tick(), &mut Output::default());
    }
    Ok(house.member(PORTER)?.place())
}

fn main() -> Result<(), Box<dyn Error>> {
    let (path, files) = (Path::new("porter.toml"), |_: &Path| Ok(Vec::new()));
    let words = Vocabulary::default();
    let profile = load::profile(path, PROFILE.as_bytes(), &files, &words)?;
    let brain = load::brain(path, ERRANDS.as_bytes(), &files, &words)?;
    let routing = load::routing(path, ROUTES.as_bytes(), &files, &words)?;
    let porter = Archetype::new(profile, brain)?.with_routing(routing);

    let mut house = Population::new(house()?, load::events(path, EVENTS.as_bytes(), &files)?, 1);
    house.define("Porter", Kind::character(&porter).with_speed(1.5)?);
    house.define("Brute", Kind::actor());
    house.spawn(PORTER, "Porter", at(2.0, 1.0, 0.0)?)?;
    house.trace_all(Trace::new());

    let corridor = next_crossing(&mut house)?;
    house.spawn(BRUTE, "Brute", corridor)?;
    house.emit(Occurrence::new("attack").by(BRUTE).to(PORTER))?;
    house.despawn(BRUTE)?;
    println!(
        "{:.0} s: the porter is attacked in the corridor.",
        house.now().as_secs_f32()
    );

    let room = next_crossing(&mut house)?;
    let [below, above] = [house.cost(PORTER, corridor)?, house.cost(PORTER, room)?];
    println!(
        "{:.0} s: he comes back {:.0} m above it. A step costs him {above:.1} here, and {below:.1} down there.\n",
        house.now().as_secs_f32(),
        room.z()
    );
    println!("{}", house.why(PORTER).ok_or("he is traced")?);
    assert!(room.distance(corridor.with_z(3.0)?) < Some(1.0) && above == 1.0 && below > 5.0);

    while next_crossing(&mut house)?.z() > 0.0 {
        assert!(house.now() < Duration::from_secs(3_600));
    }
    println!(
        "{:.0} s: the dread has faded, and he takes the corridor again. A step there costs him {:.1}.",
        house.now().as_secs_f32(),
        house.cost(PORTER, corridor)?
    );
    Ok(())
}
