//! Enemies in plain view, and timing their rounds.

use pathfind::affect_core::{ActorId, AreaId, Calm};
use pathfind::{Cell, Costs, Grid, Query, Routing, Search, Sightings, Watcher};

use crate::maps::{at, field, routing, seconds, spot};

const GUARD: ActorId = ActorId(9);

fn guard(x: f32, y: f32, facing: [f32; 2]) -> Watcher {
    Watcher::new(GUARD, spot(x, y, 0.0), 5.0)
        .unwrap()
        .with_field_of_view(facing, 90.0)
        .unwrap()
}

#[test]
fn an_enemy_in_view_outweighs_his_usual_post_and_is_passed_behind_his_back() {
    let (routing, grid, mut seen) = (
        routing("exposure.weight = 1\nsightings.range = 5\nwatchers = {}"),
        field(31, 9),
        Sightings::new(),
    );
    (0..50).for_each(|second| seen.record(&routing, &grid, [at(15, 8)], seconds(second as f32)));
    for (facing, side) in [(-1.0, 1), (1.0, -1)] {
        let mut seen = seen.clone();
        seen.track(guard(15.0, 4.0, [0.0, facing]), seconds(50.0));
        let costs = routing
            .blend(&grid, &Calm, seconds(50.0))
            .with_sightings(&seen);
        let route = Search::new()
            .find(&grid, &costs, Query::new(at(0, 4), at(30, 4)))
            .unwrap()
            .clone();
        assert!(
            route
                .cells()
                .iter()
                .any(|cell| cell.x == 15 && (cell.y - 4).signum() == side)
        );
        assert!(costs.multiplier(at(15, 4 - side)) > 50.0 && costs.gait(at(15, 4 - side)).crouch);
        assert!(
            routing
                .blend(&grid, &Calm, seconds(60.0))
                .with_sightings(&seen)
                .multiplier(at(15, 4 - side))
                < 3.0
        );
    }
}

/// He walks from x = 0 to 20 and back along row 10, at 2 cells a second.
fn patrol(time: f32) -> (f32, f32) {
    let along = time * 2.0 % 40.0;
    if along < 20.0 {
        (along, 1.0)
    } else {
        (40.0 - along, -1.0)
    }
}

/// How often a thief is in his cone if she crosses at x = 3 from `start` on, having watched him until `watched`.
fn times_seen(routing: &Routing, grid: &Grid, watched: f32, start: f32) -> usize {
    let (mut seen, mut y, mut count) = (Sightings::new(), 0, 0);
    for time in (0..400).map(|tick| tick as f32 / 2.0) {
        let (x, heading) = patrol(time);
        if time <= watched {
            seen.track(guard(x, 10.0, [heading, 0.0]), seconds(time));
            seen = serde_json::from_str(&serde_json::to_string(&seen).unwrap()).unwrap();
        }
        let (dx, dy) = (3.0 - x, y as f32 - 10.0);
        count += usize::from(dx * dx + dy * dy <= 25.0 && dx * heading >= dy.abs());
        let (way, sees) = ((y..=20).map(|y| at(3, y)), |_, _| true);
        let wait = routing
            .blend(grid, &Calm, seconds(time))
            .with_sightings(&seen)
            .wait(way.clone(), 2.0);
        let off_grid = routing
            .place_blend(&Calm, seconds(time))
            .with_sightings(&seen, &sees)
            .wait(way.map(|cell: Cell| cell.place(AreaId(0))), 2.0);
        assert!(time < watched || time < start || wait.is_some() == off_grid.is_some());
        y += i32::from(time >= start && wait.is_none());
        if y == 20 {
            return count;
        }
    }
    panic!("she never crossed");
}

#[test]
fn she_who_has_seen_his_round_crosses_unseen_though_he_is_now_out_of_sight() {
    let (grid, patient, rash) = (
        field(21, 21),
        routing("watchers = {}"),
        routing("watchers.patience = 0"),
    );
    let total = |routing, watched| {
        (30..50)
            .map(|start| times_seen(routing, &grid, watched, start as f32))
            .sum::<usize>()
    };
    assert_eq!(total(&patient, 28.0), 0);
    let [unaware, hasty] = [total(&patient, 12.0), total(&rash, 28.0)];
    assert!(unaware == hasty && hasty > 10, "{unaware} {hasty}");
}

#[test]
fn nobody_waits_for_ever_for_a_sentry() {
    let (routing, grid, mut seen) = (
        routing("watchers.patience = 10"),
        field(9, 9),
        Sightings::new(),
    );
    let waits = |second: &u8| {
        let now = seconds((*second).into());
        seen.track(guard(8.0, 4.0, [-1.0, 0.0]), now);
        let wait = routing
            .blend(&grid, &Calm, now)
            .with_sightings(&seen)
            .wait((0..9).map(|y| at(5, y)), 2.0);
        wait.is_some_and(|wait| wait.watcher == GUARD)
    };
    assert_eq!((0..60).take_while(waits).count(), 11);
}
