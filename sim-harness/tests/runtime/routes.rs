//! Routes and costs on levels with floors, doors and meshes.

use sim_harness::affect_core::{ActorId, Emotion, Valence};
use sim_harness::runtime::{OpenSpace, Simulation};
use sim_harness::trace::Trace;

use crate::{at, scenario, until};

const ANN: ActorId = ActorId(0);

#[test]
fn in_a_games_own_level_the_floor_above_is_not_dreaded_and_on_the_map_it_is() {
    let scene = scenario(
        "map.rows = '.........'\ncharacters.Ann = { start = [2, 0], routes.emotion_maps.maps.fear = -1 }",
    );
    for (has_own_level, is_dreaded_above) in [(true, false), (false, true)] {
        let mut game = Simulation::new(&scene, 1);
        if has_own_level {
            game.set_space(OpenSpace);
        }
        game.member_mut(ANN)
            .unwrap()
            .feel(Emotion::FEAR, Valence::new(1.0).unwrap())
            .unwrap();
        until(&mut game, 3.0);
        let (here, felt) = (at(2.0, 0.0), game.felt_places(ANN).unwrap());
        assert!(
            felt.len() == 1 && felt[0].place == here && felt[0].multiplier > 5.0,
            "{felt:?}"
        );
        assert_eq!(game.cost(ANN, here).unwrap(), felt[0].multiplier);
        assert_eq!(
            game.cost(ANN, here.with_z(3.0).unwrap()).unwrap() > 1.0,
            is_dreaded_above
        );
    }
}

#[test]
fn a_gate_makes_only_those_plan_again_whom_it_concerns() {
    let scene = scenario(
        "map.rows = \"\"\"\n...........\n.#########.\n...........\n###########\n...........\n\"\"\"
        zones.door.area = [8, 0]
        characters.Ann = { start = [0, 0], brain.root = { action = 'go_to', args.target = [10, 0] } }
        characters.Bo = { start = [0, 4], brain.root = { action = 'go_to', args.target = [10, 4] } }",
    );
    let mut game = Simulation::new(&scene, 1);
    game.trace_all(Trace::new());
    for (second, is_solid, steps) in [(0.5, true, 16), (1.0, false, 9)] {
        until(&mut game, second);
        game.set_gate("door", is_solid).unwrap();
        let ahead = |game: &Simulation, who| game.member(ActorId(who)).unwrap().ahead().count();
        assert!(ahead(&game, 0) == 0 && ahead(&game, 1) > 5);
        until(&mut game, second + 0.5);
        assert_eq!(ahead(&game, 0) + 1, steps);
    }
}

#[cfg(feature = "navmesh")]
mod mesh {
    use std::path::Path;
    use std::time::Duration;

    use sim_harness::affect_core::{Place, Vocabulary};
    use sim_harness::appraisal::{EventBuilder, Profile, ProfileSpec};
    use sim_harness::runtime::{Kind, NavMesh, Output, Population};
    use sim_harness::{Archetype, load};

    use super::{ANN, at};

    /// Two ledges that do not touch, the second wound the other way round.
    fn ledges() -> (Vec<Place>, [[usize; 4]; 2]) {
        let corners = [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]];
        let ledge = |west: f32, z: f32| corners.map(|[x, y]| at(west + x, y).with_z(z).unwrap());
        (
            [ledge(0.0, 0.0), ledge(6.0, 3.0)].concat(),
            [[0, 1, 2, 3], [7, 6, 5, 4]],
        )
    }

    fn climber(has_ladder: bool) -> Population {
        let ((vertices, polygons), words) = (ledges(), Vocabulary::default());
        let mut mesh = NavMesh::new(&vertices, polygons).unwrap();
        if has_ladder {
            mesh.link(at(3.0, 1.0), at(7.0, 1.0).with_z(3.0).unwrap())
                .unwrap();
        }
        let tree = b"root.sequence = [{ action = 'go_to', args.target = [9, 1, 0, 3] }, { action = 'cheer' }]";
        let brain = load::brain(
            Path::new("b.toml"),
            tree,
            &|_: &Path| Ok(Vec::new()),
            &words,
        )
        .unwrap();
        let archetype = Archetype::new(
            Profile::compile(&ProfileSpec::default(), &words).unwrap(),
            brain,
        )
        .unwrap();
        let mut town = Population::new(mesh, EventBuilder::default(), 1);
        town.define("Ann", Kind::character(&archetype).with_speed(1.0).unwrap());
        town.spawn(ANN, "Ann", at(1.0, 1.0)).unwrap();
        town
    }

    /// Where she is then, and whether she has begun to cheer.
    fn after(town: &mut Population, seconds: f32) -> (Place, bool) {
        let mut output = Output::default();
        town.step(Duration::from_secs_f32(seconds), &mut output);
        (
            town.member(ANN).unwrap().place(),
            !output.commands.is_empty(),
        )
    }

    #[test]
    fn she_climbs_a_ladder_at_her_speed_and_a_save_halfway_changes_nothing() {
        let (mut town, mut twin, goal) = (
            climber(true),
            climber(true),
            at(9.0, 1.0).with_z(3.0).unwrap(),
        );
        assert_eq!(
            town.route(ANN, goal).unwrap(),
            [at(3.0, 1.0), at(7.0, 1.0).with_z(3.0).unwrap(), goal]
        );
        let (halfway, _) = after(&mut town, 4.3);
        assert!(
            halfway.distance(at(4.92, 1.0).with_z(1.44).unwrap()) < Some(0.01),
            "{halfway}"
        );
        twin.restore(postcard::from_bytes(&postcard::to_stdvec(&town.save()).unwrap()).unwrap())
            .unwrap();
        let (end, cheers) = after(&mut town, 9.0);
        assert!(
            cheers && end.distance(goal) <= Some(0.25) && after(&mut twin, 9.0) == (end, cheers)
        );
        assert_eq!(after(&mut climber(false), 9.0), (at(1.0, 1.0), false));
    }

    #[test]
    fn a_faulty_mesh_or_link_is_refused() {
        let (vertices, polygons) = ledges();
        for (polygon, fault) in [
            (vec![0, 1, 99], "out-of-bounds"),
            (vec![0, 2, 1, 3], "concave"),
            (vec![], "at least 3"),
        ] {
            assert!(
                NavMesh::new(&vertices, [polygon])
                    .unwrap_err()
                    .to_string()
                    .contains(fault)
            );
        }
        let mut mesh = NavMesh::new(&vertices, polygons).unwrap();
        assert_eq!(
            mesh.link(at(1.0, 1.0), at(7.0, 1.0))
                .unwrap_err()
                .to_string(),
            "[7, 1] is not on the mesh"
        );
    }
}
