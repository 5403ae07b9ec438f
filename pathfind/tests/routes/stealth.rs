//! Sightings, knowledge-based visibility and the layers of a level.

use std::time::Duration;

use pathfind::affect_core::{AreaId, Calm, Table, Valence};
use pathfind::{
    Cell, Costs, Grid, Ground, Layer, Query, Routing, Search, Sightings, Spot, Terrain,
};

use crate::maps::{at, drawn, field, open_cell, random_grids, routing};

const START: Duration = Duration::ZERO;

fn share(
    routing: &Routing,
    grid: &Grid,
    team: &Sightings,
    layer: &str,
    cell: Cell,
    now: Duration,
) -> f32 {
    routing
        .blend(grid, &Calm, now)
        .with_sightings(team)
        .shares(cell)
        .find(|share| share.0 == layer)
        .unwrap()
        .1
}

#[test]
fn exposure_is_the_sum_of_likely_views_with_linear_falloff() {
    let routing = routing(
        "probability.weight = 1\nexposure.weight = 1\nsightings = { threshold = 0.3, range = 9 }",
    );
    for (grid, mut rng) in random_grids(30, 24) {
        let enemies: Vec<Cell> = (0..12).map(|_| open_cell(&grid, &mut rng)).collect();
        let (mut one_by_one, mut at_once) = (Sightings::new(), Sightings::new());
        enemies
            .iter()
            .for_each(|&enemy| one_by_one.record(&routing, &grid, [enemy], START));
        at_once.record(&routing, &grid, enemies, START);
        assert!(one_by_one == at_once);

        let layer = |name, cell| share(&routing, &grid, &at_once, name, cell, START);
        let likely: Vec<_> = grid
            .cells()
            .map(|cell| (cell, layer("probability", cell)))
            .filter(|&(_, p)| p > 0.3)
            .collect();
        assert_eq!(at_once.viewpoints(grid.area()), likely.len());
        let naive = |cell| -> f32 {
            let views = likely.iter().filter(|&&(from, _)| grid.sees(from, cell));
            let ranged = views.map(|&(from, p)| (grid.topology().range(from, cell), p));
            ranged
                .filter(|&(range, _)| range <= 9.0)
                .map(|(range, p)| p * (1.0 - range / 10.0))
                .sum()
        };
        let peak = grid.cells().map(naive).fold(0.0, f32::max);
        assert!(
            grid.cells()
                .all(|cell| (layer("exposure", cell) - naive(cell) / peak).abs() < 2e-3)
        );
    }
}

#[test]
fn a_thief_keeps_out_of_the_watched_lane_and_hurries_where_he_cannot() {
    let grid = drawn(&[
        "...............",
        ".#############.",
        "...............",
        "...............",
    ]);
    let (routing, mut team) = (routing("exposure.weight = 10"), Sightings::new());
    team.record(&routing, &grid, (5..10).map(|x| at(x, 2)), START);
    let blend = routing.blend(&grid, &Calm, START).with_sightings(&team);
    let mut search = Search::new();
    let mut takes_the_back_way = |costs: &dyn Costs| {
        search
            .find(&grid, costs, Query::new(at(0, 2), at(14, 2)))
            .unwrap()
            .cells()
            .contains(&at(7, 0))
    };
    assert!(takes_the_back_way(&blend) && !takes_the_back_way(&Terrain));

    let [hidden, watched] = [at(7, 0), at(7, 2)].map(|cell| blend.gait(cell));
    assert_eq!((hidden.speed, hidden.crouch), (1.0, false));
    assert!(watched.speed > 1.99 && watched.crouch);
}

#[test]
fn sightings_fade_and_views_follow_a_closing_door() {
    let (mut grid, mut team) = (field(12, 1), Sightings::new());
    let routing =
        routing("exposure.weight = 1\nsightings = { radius = 0, falloff = 0, half_life = 10 }");
    let after = Duration::from_secs;
    team.record(&routing, &grid, [at(0, 0)], START);
    assert_eq!(
        [0, 20].map(|second| share(&routing, &grid, &team, "exposure", at(9, 0), after(second))),
        [1.0, 0.25]
    );

    grid.set(at(5, 0), Ground::SOLID).unwrap();
    team.record(&routing, &grid, [], after(20));
    assert_eq!(
        [4, 9].map(|x| share(&routing, &grid, &team, "exposure", at(x, 0), after(20))),
        [0.25, 0.0]
    );
    team.record(&routing, &grid, [at(-1, 0)], Duration::MAX);
    assert_eq!(team.viewpoints(grid.area()), 0);
}

#[test]
fn a_crossing_is_more_visible_than_a_corridor() {
    let grid = drawn(&[
        "####.####",
        "####.####",
        ".........",
        "####.####",
        "####.####",
    ]);
    let layers = Table::from([("openness", Layer::visibility(&grid, 20.0).unwrap())]);
    let routing = routing("shared.Openness.weight = 3");
    let blend = routing.blend(&grid, &Calm, START).with_shared(&layers);
    assert_eq!(
        (blend.multiplier(at(4, 2)), blend.gait(at(4, 2)).speed),
        (4.0, 2.0)
    );
    assert!(blend.visibility(at(0, 2)) < 0.8);
}

#[test]
fn distance_layers_go_round_walls_and_object_layers_add_up() {
    let grid = drawn(&[".#.#.", "...#."]);
    let distance = Layer::distance(&grid, &[at(0, 0)], 8.0).unwrap();
    assert_eq!([0, 2, 4].map(|x| distance.value(at(x, 0))), [0.0, 0.5, 1.0]);

    let spot =
        |x, appeal| Spot::new(at(x, 0).place(AreaId(0)), Valence::clamped(appeal), 1.0).unwrap();
    let objects = Layer::objects(&grid, [spot(0, -1.0), spot(2, 0.5), spot(i32::MAX, 1.0)]);
    assert_eq!(
        [0, 1, 2, 4].map(|x| objects.value(at(x, 0))),
        [1.0, 0.25, -0.5, 0.0]
    );
}
