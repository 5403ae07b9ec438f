//! Cones of sight, hearing, awareness and missing things.

use sim_harness::affect_core::{ActorId, Place};
use sim_harness::runtime::{Cue, Facing, Occurrence, Simulation};

use crate::{at, count, id, simulation, try_scenario, until};

fn field(senses: &str) -> Simulation {
    simulation(&format!(
        "tick = 0.1
        map.rows = {:?}
        characters.guard = {{ start = [10, 10], sight = 8, senses = {{ {senses} }} }}
        characters.thief.start = [0, 0]
        things.jewel.start = [0, 20]",
        vec![".".repeat(21); 21]
    ))
}

const GUARD: ActorId = ActorId(0);
const THIEF: ActorId = ActorId(1);
const JEWEL: ActorId = ActorId(2);

fn put(game: &mut Simulation, who: ActorId, place: Place) {
    game.member_mut(who).unwrap().set_place(place);
}

fn awareness(game: &Simulation) -> f32 {
    game.member(GUARD).unwrap().awareness(THIEF).get()
}

#[test]
fn a_cone_holds_what_the_angle_to_it_says() {
    for (facing, heading) in [("north", 0.0), ("east", 90.0), ("south_west", 225.0)] {
        for degrees in [0.0, 60.0, 90.0, 200.0, 360.0] {
            let game = field(&format!("facing = '{facing}', field_of_view = {degrees}"));
            for (x, y) in
                (0..21 * 21).map(|cell| (f64::from(cell % 21 - 10), f64::from(cell / 21 - 10)))
            {
                #[allow(clippy::disallowed_methods)]
                let off = ((x.atan2(-y).to_degrees() - heading + 540.0) % 360.0 - 180.0).abs();
                let expected =
                    (x, y) == (0.0, 0.0) || x * x + y * y <= 64.0 && off <= degrees / 2.0 + 1e-6;
                let place = at(x as f32 + 10.0, y as f32 + 10.0);
                assert_eq!(
                    game.member(GUARD).unwrap().sees(place),
                    expected,
                    "{facing} {degrees} {place}"
                );
            }
        }
    }
}

#[test]
fn awareness_builds_sooner_when_near_and_fades_afterwards() {
    let ticks_to_notice = |distance: f32| {
        let mut game = field("notice = 4");
        put(&mut game, THIEF, at(10.0 + distance, 10.0));
        let is_noticed = |tick: &u32| {
            count(&until(&mut game, f64::from(*tick) / 10.0 + 0.05), |cue| {
                matches!(cue, Cue::Noticed { .. })
            }) == 1
        };
        (0..99).find(is_noticed).map(|tick| tick + 1)
    };
    assert_eq!(
        [8.0, 4.0, 2.0, 0.0, 8.1].map(ticks_to_notice),
        [Some(40), Some(20), Some(10), Some(4), None]
    );

    let mut game = field("fade = 5");
    put(&mut game, THIEF, at(12.5, 10.25));
    assert_eq!(
        count(&until(&mut game, 3.0), |cue| matches!(
            cue,
            Cue::Noticed { .. }
        )),
        1
    );
    put(&mut game, THIEF, at(0.0, 0.0));
    until(&mut game, 5.0);
    assert!((awareness(&game) - 0.6).abs() < 1e-4);
    until(&mut game, 9.0);
    assert_eq!(awareness(&game), 0.0);
    assert_eq!(
        game.member(GUARD).unwrap().last_known(THIEF),
        Some(at(12.5, 10.25))
    );
}

#[test]
fn someone_on_the_floor_above_is_that_much_further_away() {
    let mut game = field("");
    put(&mut game, THIEF, at(10.0, 10.0).with_z(9.0).unwrap());
    until(&mut game, 1.0);
    assert_eq!(awareness(&game), 0.0);
    let balcony = at(11.0, 10.0).with_z(3.0).unwrap();
    put(&mut game, THIEF, balcony);
    until(&mut game, 2.0);
    assert_eq!(game.member(GUARD).unwrap().last_known(THIEF), Some(balcony));
}

#[test]
fn a_thing_is_missed_only_by_one_who_saw_it_and_looks_again() {
    let misses = |game: &Simulation| game.member(GUARD).unwrap().misses(JEWEL);
    let turn = |game: &mut Simulation, facing| {
        game.member_mut(GUARD).unwrap().set_facing(facing);
    };
    for is_despawned in [false, true] {
        let mut game = field("facing = 'east', field_of_view = 90");
        put(&mut game, JEWEL, at(14.0, 10.0));
        // More people pass than it can keep track of.
        for passer in 10..90 {
            game.spawn(ActorId(passer), "thief", at(12.0, 10.0))
                .unwrap();
        }
        until(&mut game, 1.0);
        turn(&mut game, Facing::WEST);
        match is_despawned {
            true => game.despawn(JEWEL).unwrap(),
            false => put(&mut game, JEWEL, at(0.0, 0.0)),
        }
        until(&mut game, 60.0);
        assert!(!misses(&game));
        turn(&mut game, Facing::EAST);
        assert_eq!(
            count(&until(&mut game, 62.0), |cue| matches!(
                cue,
                Cue::Missed { thing: JEWEL, .. }
            )),
            1
        );
        assert!(misses(&game));
        if !is_despawned {
            put(&mut game, JEWEL, at(15.0, 11.0));
            until(&mut game, 63.0);
            assert!(!misses(&game));
        }
    }
    let mut game = field("");
    game.despawn(JEWEL).unwrap();
    put(&mut game, GUARD, at(1.0, 20.0));
    until(&mut game, 1.0);
    assert!(!misses(&game));
}

#[test]
fn it_turns_as_it_walks_and_acts() {
    let mut game = simulation(
        "map.rows = ['.....', '.....']
        [characters.guard]
        start = [0, 0]
        senses.field_of_view = 90
        brain.root.sequence = [{ action = 'go_to', args.target = [4, 0] }, { action = 'wait', args = { target = [4, 1], duration = 9 } }]",
    );
    let mut facing = |second| {
        until(&mut game, second);
        game.member(GUARD).unwrap().facing()
    };
    assert_eq!(
        [0.0, 1.5, 3.0].map(&mut facing),
        [Facing::EAST, Facing::EAST, Facing::SOUTH]
    );
}

/// The wall is open at the bottom, or there is a window or nothing in its place.
fn scream(gap: char, range: u32) -> Simulation {
    let mut game = simulation(&format!(
        "map.legend.w = {{ solid = true, opaque = false }}
        map.rows = ['A#B', '.#.', '.#.', '.{gap}.']
        characters.listener = {{ start.mark = 'A', senses = {{}}, profile.rules.noise = {{ action = 'scream', importance = 0.5 }} }}
        characters.screamer.start.mark = 'B'
        events.scream = {{ action = 'scream', heard_within = {range} }}"
    ));
    game.emit(Occurrence::new("scream").by(ActorId(1))).unwrap();
    game
}

fn memories(game: &Simulation, who: ActorId) -> Vec<(Option<ActorId>, Option<Place>)> {
    let outlook = game.member(who).unwrap().outlook().unwrap();
    let events = outlook
        .profile()
        .memories(outlook.mind(), game.now())
        .map(|memory| memory.event());
    events
        .map(|event| (event.source().map(|doer| doer.id()), event.place()))
        .collect()
}

#[test]
fn a_sound_goes_round_a_wall_and_is_remembered_where_it_came_from() {
    // Two cells down, two diagonals through the gap and two cells up are 6.83.
    let heard = [('.', 7), ('w', 7), ('.', 6), ('#', 99)]
        .map(|(gap, range)| memories(&scream(gap, range), GUARD));
    let from_b = vec![(None, Some(at(2.0, 0.0)))];
    assert_eq!(heard, [from_b.clone(), from_b, vec![], vec![]]);

    let mut game = scream('.', 7);
    assert_eq!(
        (
            awareness(&game),
            game.member(GUARD).unwrap().last_known(THIEF)
        ),
        (0.25, Some(at(2.0, 0.0)))
    );
    (0..9).for_each(|_| game.emit(Occurrence::new("scream").by(THIEF)).unwrap());
    assert_eq!(awareness(&game), 0.75);
}

#[test]
fn with_senses_only_those_who_see_the_doer_learn_who_it_was() {
    let doers = |senses: [&str; 2]| {
        let mut game = simulation(&format!(
            "map.rows = ['W....V.', '#####.#', '#####K#']
            characters.witness = {{ start.mark = 'W', profile.actions.attack = -0.8 {} }}
            characters.victim = {{ start.mark = 'V', profile.actions.attack = -0.8, profile.consequences.be_hit = -0.8 {} }}
            characters.archer.start.mark = 'K'
            events.shot = {{ action = 'attack', consequences = ['be_hit'] }}",
            senses[0], senses[1]
        ));
        let (archer, victim) = (id(&game, "archer"), id(&game, "victim"));
        game.emit(Occurrence::new("shot").by(archer).to(victim))
            .unwrap();
        ["witness", "victim"].map(|kind| {
            memories(&game, id(&game, kind))
                .iter()
                .any(|(doer, _)| *doer == Some(archer))
        })
    };
    assert_eq!(doers(["", ""]), [true, true]);
    assert_eq!(doers([", senses = {}"; 2]), [false, true]);
    assert_eq!(doers(["", ", senses.field_of_view = 90"]), [true, false]);
}

#[test]
fn gravel_is_silent_under_one_who_creeps() {
    let crunches = |pace| {
        let mut game = simulation(&format!(
            "map.rows = '.........'
            zones.gravel = {{ area = {{ from = [3, 0], to = [6, 0] }}, emits = {{ needs = {{ speed = 'self', above = 0.8 }}, event = 'crunch' }} }}
            events.crunch = {{}}
            actions.cross = {{ verb = 'go_to', target = [8, 0], pace = {pace} }}
            characters.thief = {{ start = [0, 0], brain.root.action = 'cross' }}"
        ));
        let crunches = count(&until(&mut game, 30.0), |cue| {
            matches!(cue, Cue::Happened { .. })
        });
        assert_eq!(game.member(ActorId(0)).unwrap().place(), at(8.0, 0.0));
        crunches
    };
    assert_eq!([1.0, 0.3].map(crunches), [2, 0]);
}

#[test]
fn a_place_serves_wherever_a_target_does() {
    let network = "goals.there = { wants = 'arrived', importance = 1 }, behaviors.go = { action = 'go_to', args.target = [7, 0], effects = 'arrived' }";
    for brain in [
        "root = { action = 'go_to', args.target = [7, 0] }",
        "root.action = 'go'",
        network,
    ] {
        let mut game = simulation(&format!(
            "map.rows = '.........'
            actions.go = {{ verb = 'go_to', target = [7, 0] }}
            conditions.arrived.all = [{{ at = [7, 0] }}, {{ sees = [8, 0] }}, {{ reaches = [0, 0] }}, {{ distance = [0, 0], at_least = 7 }}]
            characters.guard = {{ start = [0, 0], brain = {{ {brain} }} }}
            endings = [{{ who = 'guard', when = 'arrived' }}]"
        ));
        until(&mut game, 30.0);
        assert!(game.ending().is_some(), "{brain}");
    }
}

#[test]
fn mistakes_in_senses_and_places_are_named() {
    for (line, fault) in [
        (
            "characters.b = { start = [0, 0], senses.facing = 'est' }",
            "unknown direction `est`; did you mean",
        ),
        (
            "characters.b = { start = [0, 0], senses.field_of_view = 400 }",
            "400",
        ),
        (
            "characters.b = { start = [0, 0], senses.heeds = 'guardd' }",
            "did you mean `guard`?",
        ),
        ("conditions.c.aware_of = 'guard'", "nobody here has any"),
        (
            "actions.x = { verb = 'go_to', target = 'last_known:gard' }",
            "did you mean `guard`?",
        ),
        (
            "actions.x = { verb = 'go_to', target = [9, 0] }",
            "[9, 0] is off the map, which is 3 × 1",
        ),
        (
            "actions.x = { verb = 'go_to', target = [1] }",
            "a place is [x, y]",
        ),
        ("stagger = 0", "1"),
    ] {
        let faults = try_scenario(&format!(
            "map.rows = '...'\ncharacters.guard.start = [0, 0]\n{line}"
        ))
        .unwrap_err();
        assert!(
            faults.starts_with("s.toml:3: ") && faults.contains(fault),
            "{faults}"
        );
    }
}
