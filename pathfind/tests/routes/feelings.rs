//! Emotion maps, the visited area and memories.

use std::ops::Range;
use std::time::Duration;

use pathfind::affect_core::{AreaId, Calm, Emotion, Levels, Valence};
use pathfind::{Cell, Costs, Grid, Ground, Impressions, Query, Routing, Search, Spot, Topology};

use crate::maps::{at, field, routing, walled};

const FEAR_AND_JOY: &str = "[emotion_maps]\nmaps = { fear = -1, joy = 0.5 }\nfilter = 'linear'\n";

fn feeling(emotion: Emotion) -> Levels {
    Levels::default().with(emotion, 1.0)
}

/// Stands in one cell through `seconds`, updating `rate` times a second.
fn stand(
    mind: &mut Impressions,
    routing: &Routing,
    grid: &Grid,
    cell: Cell,
    levels: &Levels,
    seconds: Range<u64>,
    rate: u32,
) {
    for tick in 0..=(seconds.end - seconds.start) as u32 * rate {
        mind.update(
            routing,
            grid,
            cell,
            levels,
            Duration::from_secs(seconds.start) + Duration::from_secs(tick.into()) / rate,
        );
    }
}

fn fear_at(mind: &Impressions, routing: &Routing, grid: &Grid, cell: Cell, second: u64) -> f32 {
    routing
        .blend(grid, &Calm, Duration::from_secs(second))
        .with_impressions(mind)
        .emotion_map(Emotion::FEAR, cell)
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 2e-3, "{found} is not {expected}");
}

#[test]
fn maps_are_mixed_by_present_feelings_as_in_equation_4_2() {
    let (grid, routing, mut mind) = (field(40, 20), routing(FEAR_AND_JOY), Impressions::new());
    stand(
        &mut mind,
        &routing,
        &grid,
        at(5, 5),
        &feeling(Emotion::FEAR),
        0..8,
        1,
    );
    stand(
        &mut mind,
        &routing,
        &grid,
        at(15, 5),
        &feeling(Emotion::FEAR).with(Emotion::JOY, 1.0),
        8..12,
        1,
    );
    stand(
        &mut mind,
        &routing,
        &grid,
        at(25, 5),
        &feeling(Emotion::JOY),
        12..20,
        1,
    );

    let now = Levels::default()
        .with(Emotion::FEAR, 0.66)
        .with(Emotion::JOY, 0.33);
    let blend = routing
        .blend(&grid, &now, Duration::from_secs(20))
        .with_impressions(&mind);
    let (fear, joy) = (-(0.2 + 0.8 * 0.66), 0.5 * (0.2 + 0.8 * 0.33));
    assert_near(blend.multiplier(at(5, 5)), 1.0 - 10.0 * fear);
    assert_near(
        blend.multiplier(at(15, 5)),
        1.0 - 10.0 * (0.5 * fear + 0.5 * joy),
    );
    assert_eq!((blend.multiplier(at(25, 5)), blend.least()), (0.8, 0.8));
    assert!((5..9).all(|x| blend.multiplier(at(x, 5)) > blend.multiplier(at(x + 1, 5))));
    for never_visited in [at(9, 5), at(8, 8), at(39, 19)] {
        assert_eq!(blend.multiplier(never_visited), 1.0);
    }
}

#[test]
fn a_walker_goes_one_way_when_afraid_and_the_other_when_happy() {
    let grid = walled(21, 12, |cell| {
        (1..20).contains(&cell.x) && (1..11).contains(&cell.y)
    });
    let (routing, mut mind) = (
        routing(&format!("{FEAR_AND_JOY}congruence = 1")),
        Impressions::new(),
    );
    stand(
        &mut mind,
        &routing,
        &grid,
        at(10, 0),
        &feeling(Emotion::FEAR).with(Emotion::JOY, 1.0),
        0..5,
        1,
    );
    let mut search = Search::new();
    let mut passes_the_place = |emotion| {
        let levels = feeling(emotion);
        let blend = routing
            .blend(&grid, &levels, Duration::from_secs(5))
            .with_impressions(&mind);
        search
            .find(&grid, &blend, Query::new(at(0, 5), at(20, 6)))
            .unwrap()
            .cells()
            .contains(&at(10, 0))
    };
    assert!(!passes_the_place(Emotion::FEAR) && passes_the_place(Emotion::JOY));
}

#[test]
fn empty_and_constant_maps_are_neutral() {
    let grid = walled(20, 3, |cell| cell.y != 1 || cell.x > 11);
    let (routing, mut mind) = (
        routing(&format!("{FEAR_AND_JOY}radius = 0")),
        Impressions::new(),
    );
    let afraid = feeling(Emotion::FEAR);
    let is_neutral = |mind: &Impressions| {
        let blend = routing
            .blend(&grid, &afraid, Duration::from_secs(12))
            .with_impressions(mind);
        blend.is_uniform() && grid.cells().all(|cell| blend.multiplier(cell) == 1.0)
    };
    for x in 0..12 {
        assert_eq!(is_neutral(&mind), x == 0);
        stand(
            &mut mind,
            &routing,
            &grid,
            at(x, 1),
            &afraid,
            x as u64..x as u64 + 1,
            1,
        );
    }
    assert!(is_neutral(&mind));
}

#[test]
fn paint_follows_time_and_not_calls_and_fades_by_its_half_life() {
    let (grid, routing) = (
        field(16, 16),
        routing(&format!("{FEAR_AND_JOY}imprint = 20\nhalf_life = 7")),
    );
    let laid_down = (1.0 - libm::exp2f(-30.0 / 7.0)) * 7.0 / std::f32::consts::LN_2 / 20.0;
    for rate in [1, 60] {
        let mut mind = Impressions::new();
        stand(
            &mut mind,
            &routing,
            &grid,
            at(7, 7),
            &feeling(Emotion::FEAR),
            0..30,
            rate,
        );
        assert_near(fear_at(&mind, &routing, &grid, at(7, 7), 30), laid_down);
        assert_near(
            fear_at(&mind, &routing, &grid, at(7, 7), 44),
            laid_down / 4.0,
        );
        stand(
            &mut mind,
            &routing,
            &grid,
            at(7, 7),
            &Levels::default(),
            30..44,
            rate,
        );
        assert_near(
            fear_at(&mind, &routing, &grid, at(7, 7), 44),
            laid_down / 4.0,
        );

        mind.update(
            &routing,
            &grid,
            at(7, 7),
            &feeling(Emotion::FEAR),
            Duration::MAX,
        );
        assert_eq!(
            mind.bytes(),
            0,
            "a jump paints nothing, and faded tiles are freed"
        );
    }
}

#[test]
fn doses_too_small_to_store_still_add_up() {
    let (grid, mut mind) = (field(8, 8), Impressions::new());
    let routing = routing(&format!("{FEAR_AND_JOY}radius = 0\nlongest_gap = 4000"));
    for second in [0, 4000] {
        mind.update(
            &routing,
            &grid,
            at(1, 1),
            &feeling(Emotion::FEAR),
            Duration::from_secs(second),
        );
    }
    stand(
        &mut mind,
        &routing,
        &grid,
        at(5, 5),
        &feeling(Emotion::FEAR),
        4000..4400,
        60,
    );
    assert_near(fear_at(&mind, &routing, &grid, at(5, 5), 4400), 0.1);
}

#[test]
fn a_small_budget_evicts_the_faintest_tiles_first() {
    let (grid, mut mind) = (field(200, 8), Impressions::new());
    let routing = routing(&format!("{FEAR_AND_JOY}radius = 1\nbytes = 1024"));
    let stays = [9, 2, 12, 1, 8, 3, 11, 10, 4, 7, 5, 6];
    let mut second = 0;
    for (tile, stay) in (0..).zip(stays) {
        stand(
            &mut mind,
            &routing,
            &grid,
            at(8 * tile + 4, 4),
            &feeling(Emotion::FEAR),
            second..second + stay,
            10,
        );
        second += stay;
    }
    let kept = (0..)
        .zip(stays)
        .filter(|&(tile, _)| fear_at(&mind, &routing, &grid, at(8 * tile + 4, 4), second) > 0.0);
    assert_eq!(
        kept.map(|(_, stay)| stay).collect::<Vec<_>>(),
        [9, 12, 8, 11, 10, 7, 6]
    );
    assert!(mind.bytes() <= 1024);
}

#[test]
fn each_area_has_maps_of_its_own() {
    let (routing, mut mind) = (routing(FEAR_AND_JOY), Impressions::new());
    let (hall, cellar) = (field(9, 9), field(9, 9).with_area(AreaId(7)));
    stand(
        &mut mind,
        &routing,
        &hall,
        at(1, 1),
        &feeling(Emotion::FEAR),
        0..2,
        1,
    );
    stand(
        &mut mind,
        &routing,
        &cellar,
        at(7, 7),
        &feeling(Emotion::FEAR),
        2..50,
        1,
    );
    let fears = |mind: &Impressions| {
        [&hall, &cellar].map(|grid| {
            [at(1, 1), at(7, 7)].map(|cell| fear_at(mind, &routing, grid, cell, 50).round())
        })
    };
    assert_eq!(fears(&mind), [[1.0, 0.0], [0.0, 1.0]]);
    mind.forget_area(AreaId(0));
    assert_eq!(fears(&mind), [[0.0, 0.0], [0.0, 1.0]]);
}

#[test]
fn paint_among_hexagons_spreads_in_rings() {
    let (grid, routing) = (
        Grid::from_fn(20, 20, Topology::Hex, |_| Ground::OPEN).unwrap(),
        routing(FEAR_AND_JOY),
    );
    for centre in [at(8, 7), at(7, 8)] {
        let mut mind = Impressions::new();
        stand(
            &mut mind,
            &routing,
            &grid,
            centre,
            &feeling(Emotion::FEAR),
            0..2,
            1,
        );
        for cell in grid.cells() {
            assert_eq!(
                fear_at(&mind, &routing, &grid, cell, 2) > 0.0,
                Topology::Hex.distance(centre, cell) <= 3.0
            );
        }
    }
}

#[test]
fn an_explorer_takes_a_new_way_and_a_creature_of_habit_the_old_one() {
    let (grid, query) = (field(30, 9), Query::new(at(0, 4), at(29, 4)));
    for (weight, old_row, keeps_to_it) in [(2.0, 4, false), (-0.5, 6, true)] {
        let (routing, mut mind) = (
            routing(&format!("floor = 0.5\nvisited = {{ weight = {weight} }}")),
            Impressions::new(),
        );
        (0..30).for_each(|x| {
            mind.update(
                &routing,
                &grid,
                at(x, old_row),
                &Calm,
                Duration::from_secs(x as u64),
            )
        });
        let blend = routing
            .blend(&grid, &Calm, Duration::from_secs(30))
            .with_impressions(&mind);
        assert_eq!(
            Search::new()
                .find(&grid, &blend, query)
                .unwrap()
                .cells()
                .contains(&at(15, old_row)),
            keeps_to_it
        );
    }
}

#[test]
fn bad_memories_raise_costs_and_good_ones_lower_them_but_never_to_zero() {
    let (grid, mut mind) = (field(30, 9), Impressions::new());
    let routing = routing("floor = 0.1\nmemories = { weight = 2, follows = { fear = 4 } }");
    let spot = |x, area, appeal| {
        Spot::new(at(x, 4).place(AreaId(area)), Valence::clamped(appeal), 3.0).unwrap()
    };
    mind.set_memories([spot(7, 0, -0.5), spot(20, 0, 1.0), spot(14, 1, -1.0)]);
    let uneasy = Levels::default().with(Emotion::FEAR, 0.5);
    let blend = routing
        .blend(&grid, &uneasy, Duration::ZERO)
        .with_impressions(&mind);
    assert_eq!(
        [7, 9, 11, 14, 20].map(|x| blend.multiplier(at(x, 4))),
        [3.0, 2.0, 1.0, 1.0, 0.1]
    );
}
