//! Layers over continuous places.

use pathfind::affect_core::{AreaId, Calm, Emotion, Levels, Place, Valence};
use pathfind::{Costs, Impressions, PlaceCosts, Routing, Sightings, Spot};
use rand::{RngExt, SeedableRng};

use crate::maps::{Rng, at, field, routing, seconds, spot};

fn feeling(emotion: Emotion) -> Levels {
    Levels::default().with(emotion, 1.0)
}

/// Three seconds there, from `start` on.
fn stay(mind: &mut Impressions, routing: &Routing, place: Place, emotion: Emotion, start: f32) {
    (0..=12).for_each(|tick| {
        mind.update_at(
            routing,
            place,
            &feeling(emotion),
            seconds(start + tick as f32 / 4.0),
        )
    });
}

#[test]
fn a_walk_from_cell_to_cell_paints_what_it_does_on_a_grid() {
    let routing = routing(
        "emotion_maps = { maps = { fear = -1, joy = 0.5 }, half_life = 40 }\nvisited = { weight = 2, radius = 2, imprint = 3 }\nmemories.weight = 3",
    );
    let (grid, mut rng, mut minds) = (
        field(40, 40),
        Rng::seed_from_u64(1),
        [Impressions::new(), Impressions::new()],
    );
    let (mut cell, mut feelings) = (at(20, 20), Levels::default());
    for tick in 0..200 {
        let [x, y] = [cell.x, cell.y].map(|along| (along + rng.random_range(-1..=1)).clamp(0, 39));
        cell = at(x, y);
        feelings = feeling(if tick % 60 < 30 {
            Emotion::FEAR
        } else {
            Emotion::JOY
        });
        minds[0].update(&routing, &grid, cell, &feelings, seconds(tick as f32 / 2.0));
        minds[1].update_at(
            &routing,
            cell.place(AreaId(0)),
            &feelings,
            seconds(tick as f32 / 2.0),
        );
    }
    minds.iter_mut().for_each(|mind| {
        mind.set_memories(Spot::new(
            spot(3.0, 4.0, 0.0),
            Valence::new(-0.5).unwrap(),
            5.0,
        ))
    });
    let cells = routing
        .blend(&grid, &feelings, seconds(110.0))
        .with_impressions(&minds[0]);
    let places = routing
        .place_blend(&feelings, seconds(110.0))
        .with_impressions(&minds[1]);
    for cell in grid.cells() {
        let (expected, found) = (
            cells.multiplier(cell),
            places.multiplier_at(cell.place(AreaId(0))),
        );
        // A peak is measured only where it is painted, and the grid's may lie between such places.
        assert!(
            (found - expected).abs() <= 0.05 * expected && found >= places.least_multiplier(),
            "{cell}: {found} for {expected}"
        );
    }
    assert!(grid.cells().any(|cell| cells.multiplier(cell) > 8.0));
}

#[test]
fn a_floor_above_and_another_area_are_other_places() {
    let (routing, mut mind, hurt) = (
        routing("emotion_maps.maps.fear = -1\nmemories.weight = 4"),
        Impressions::new(),
        spot(-500.3, 7.9, -12.0),
    );
    stay(&mut mind, &routing, hurt, Emotion::FEAR, 0.0);
    mind.set_memories(Spot::new(hurt, Valence::new(-1.0).unwrap(), 10.0));
    let afraid = feeling(Emotion::FEAR);
    let costs = routing
        .place_blend(&afraid, seconds(4.0))
        .with_impressions(&mind);
    let elsewhere = Place::new(AreaId(1), hurt.x(), hurt.y())
        .unwrap()
        .with_z(-12.0)
        .unwrap();
    let places = [
        hurt,
        hurt.with_z(-11.0).unwrap(),
        hurt.with_z(-9.5).unwrap(),
        elsewhere,
    ];
    assert_eq!(
        places.map(|place| costs.multiplier_at(place)),
        [15.0, 15.0, 1.0, 1.0]
    );
}

#[test]
fn it_names_the_places_that_it_dreads_and_loves_on_a_grid_and_off_it() {
    let (routing, grid, mut mind) = (
        routing("emotion_maps.maps = { fear = -1, joy = 0.5 }"),
        field(40, 40),
        Impressions::new(),
    );
    for (tick, (cell, emotion)) in [(at(8, 8), Emotion::FEAR), (at(30, 5), Emotion::JOY)]
        .into_iter()
        .flat_map(|stay| [stay; 8])
        .enumerate()
    {
        mind.update(
            &routing,
            &grid,
            cell,
            &feeling(emotion),
            seconds(tick as f32),
        );
        mind.update_at(
            &routing,
            cell.place(AreaId(0)),
            &feeling(emotion),
            seconds(tick as f32),
        );
    }
    let on_grid = routing
        .blend(&grid, &Calm, seconds(20.0))
        .with_impressions(&mind)
        .felt_places();
    for felt in [
        on_grid,
        routing
            .place_blend(&Calm, seconds(20.0))
            .with_impressions(&mind)
            .felt_places(),
    ] {
        let felt = Vec::from_iter(
            felt.iter()
                .map(|felt| format!("{} {} {:.1}", felt.place, felt.radius, felt.multiplier)),
        );
        assert_eq!(felt, ["[8, 8] 3 3.0", "[30, 5] 3 0.8"]);
    }
}

#[test]
fn a_long_life_keeps_to_its_budget_and_its_worst_place_and_is_saved_whole() {
    let (routing, mut mind) = (
        routing("emotion_maps = { maps.fear = -1, bytes = 2400 }"),
        Impressions::new(),
    );
    let (worst, afraid) = (spot(0.0, -9.0, 3.0), feeling(Emotion::FEAR));
    assert!(
        serde_json::to_string(&mind)
            .unwrap()
            .starts_with("{\"format\":1")
    );
    stay(&mut mind, &routing, worst, Emotion::FEAR, 0.0);
    let wander = |mind: &mut Impressions, ticks: std::ops::Range<u16>| {
        ticks.map(f32::from).for_each(|tick| {
            mind.update_at(
                &routing,
                spot(tick * 2.0, tick % 7.0, 0.0),
                &afraid,
                seconds(3.0 + tick / 4.0),
            )
        });
    };
    wander(&mut mind, 0..500);
    let mut twins: [Impressions; 2] = [
        postcard::from_bytes(&postcard::to_stdvec(&mind).unwrap()).unwrap(),
        serde_json::from_str(&serde_json::to_string(&mind).unwrap()).unwrap(),
    ];
    assert_eq!(
        allocation_counter::measure(|| wander(&mut mind, 500..900)).count_total,
        0
    );
    twins.iter_mut().for_each(|twin| wander(twin, 500..900));
    assert!(twins == [mind.clone(), mind.clone()] && mind.bytes() == 2400);

    assert_eq!(
        mind.adapt(&crate::maps::routing(
            "emotion_maps = { maps.fear = -1, bytes = 1200 }"
        ))
        .tiles,
        50
    );
    assert_eq!(
        routing
            .place_blend(&afraid, seconds(300.0))
            .with_impressions(&mind)
            .multiplier_at(worst),
        11.0
    );
    let damaged =
        serde_json::to_string(&mind)
            .unwrap()
            .replacen("\"channel\":0", "\"channel\":9", 1);
    assert!(
        serde_json::from_str::<Impressions>(&damaged)
            .unwrap_err()
            .to_string()
            .contains("damaged")
    );
    assert_eq!(
        mind.adapt(&Routing::default()).emotion_maps,
        [Emotion::FEAR]
    );
    assert_eq!(mind.bytes(), 0);
}

#[test]
fn ground_is_exposed_where_the_games_own_sight_reaches_from_an_enemys_post() {
    let (routing, mut gang) = (
        routing("exposure.weight = 10\nshared.mud.weight = 2\nsightings.half_life = 100"),
        Sightings::new(),
    );
    (0..4)
        .for_each(|second| gang.record_at(&routing, [spot(0.0, 0.0, 5.0)], seconds(second as f32)));
    let gang: Sightings = postcard::from_bytes(&postcard::to_stdvec(&gang).unwrap()).unwrap();
    let (sees, mud) = (
        |_, to: Place| to.x() >= 0.0,
        |place: Place| f32::from(place.y() > 20.0),
    );
    let cost = |place, now| {
        routing
            .place_blend(&Calm, seconds(now))
            .with_sightings(&gang, &sees)
            .with_shared("mud", &mud)
            .multiplier_at(place)
    };
    // From a tower he sees the ground 13 away, at 4/17 of his best.
    assert!((cost(spot(12.0, 0.0, 0.0), 4.0) - (1.0 + 40.0 / 17.0)).abs() < 1e-4);
    assert_eq!(
        [
            spot(0.0, 0.0, 5.0),
            spot(-1.0, 0.0, 5.0),
            spot(0.0, 21.0, 5.0)
        ]
        .map(|place| cost(place, 4.0)),
        [11.0, 1.0, 3.0]
    );
    assert!(cost(spot(0.0, 0.0, 5.0), 2000.0) < 1.01);
}
