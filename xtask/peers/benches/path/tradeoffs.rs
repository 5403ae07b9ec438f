//! Our rougher methods against our exact ones, with notes on what the speed costs.

use std::cell::LazyCell;
use std::time::Duration;

use affect_core::{Calm, Vocabulary};
use criterion::{BenchmarkId, Criterion, SamplingMode};
use pathfind::{Cell, Grid, Query, Routing, RoutingSpec, Search, Sightings, Terrain, WeightSpec};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::levels::{Case, walled};
use crate::walker::Walker;

/// Multi-resolution search against exact search, on the longest tenth of the queries and under emotion maps.
pub fn multiresolution(criterion: &mut Criterion, cases: &[Case]) {
    let mut group = criterion.benchmark_group("path/multiresolution");
    group.sampling_mode(SamplingMode::Flat);
    let mut search = Search::new();
    for case in cases {
        let route_costs = |search: &mut Search, walker: &Walker, label: &str| -> Vec<f64> {
            let cost = |&(start, goal)| {
                let exact = Query::new(start, goal);
                let query = if label == "ours" {
                    exact.multiresolution(4)
                } else {
                    exact
                };
                let route = search
                    .find(&case.level().grid, &walker.blend(case.level()), query)
                    .expect("an open start");
                assert!(route.reached());
                route.cost()
            };
            case.level().longest.iter().map(cost).collect()
        };
        let walker = LazyCell::new(|| {
            let walker = Walker::after_walking(case.level());
            let [rough, exact] =
                ["ours", "peer"].map(|label| route_costs(&mut Search::new(), &walker, label));
            let excess = rough
                .iter()
                .zip(&exact)
                .map(|(rough, exact)| 100.0 * (rough / exact - 1.0).max(0.0));
            let (mean, worst) = (
                excess.clone().sum::<f64>() / exact.len() as f64,
                excess.fold(0.0, f64::max),
            );
            eprintln!(
                "path/multiresolution on {}: excess cost {mean:.2}% on average, {worst:.2}% at worst",
                case.name
            );
            walker
        });
        for label in ["ours", "peer"] {
            group.bench_function(BenchmarkId::new(label, &case.name), |bencher| {
                let walker = &*walker;
                bencher.iter(|| route_costs(&mut search, walker, label));
            });
        }
    }
    group.finish();
}

/// Johansson's figure: the visibility map of 410 sightings on 64 × 64 cells from the likeliest 300, against a view from every cell.
pub fn viewpoints(criterion: &mut Criterion) {
    let scene = LazyCell::new(|| {
        let is_wall =
            |along: i32, across: i32| across % 16 == 15 && !(6..10).contains(&(along % 16));
        let grid = walled(64, 64, |cell| {
            is_wall(cell.x, cell.y) || is_wall(cell.y, cell.x)
        });
        let seen = patrol_sightings(&grid);
        let keeps_300 =
            |routing: &Routing| survey(routing, &grid, &seen).viewpoints(grid.area()) <= 300;
        let likeliest = (0..=200)
            .map(|step| scout(step as f32 / 200.0))
            .find(keeps_300)
            .expect("a threshold that keeps few");
        compare(&grid, &seen, &likeliest);
        // Cells of probability 0 are never cast from, so casting from all takes a sighting in each.
        let everywhere = grid.cells().collect();
        (grid, [(likeliest, seen), (scout(0.0), everywhere)])
    });
    let mut group = criterion.benchmark_group("path/viewpoints");
    group.sampling_mode(SamplingMode::Flat);
    for (side, label) in ["ours", "peer"].into_iter().enumerate() {
        group.bench_function(label, |bencher| {
            let (grid, (routing, seen)) = (&scene.0, &scene.1[side]);
            bencher.iter(|| survey(routing, grid, seen));
        });
    }
    group.finish();
}

/// Half at five posts and half on the beat between them, each up to two cells off.
fn patrol_sightings(grid: &Grid) -> Vec<Cell> {
    let (mut rng, mut search) = (Xoshiro256PlusPlus::seed_from_u64(1), Search::new());
    let open = |x, y| grid.nearest_open(Cell::new(x, y)).expect("an open cell");
    let posts = [(); 5].map(|()| open(rng.random_range(0..64), rng.random_range(0..64)));
    let leg = |ends: &[Cell]| {
        search
            .find(grid, &Terrain, Query::new(ends[0], ends[1]))
            .expect("an open start")
            .cells()
            .to_vec()
    };
    let beat: Vec<Cell> = posts.windows(2).flat_map(leg).collect();
    let sighting = |places: &[Cell]| {
        let place = places[rng.random_range(0..places.len())];
        open(
            place.x + rng.random_range(-2..=2),
            place.y + rng.random_range(-2..=2),
        )
    };
    [&posts[..], &beat]
        .into_iter()
        .cycle()
        .take(410)
        .map(sighting)
        .collect()
}

/// Unlimited sight without falloff, as in the paper's figure.
fn scout(threshold: f32) -> Routing {
    let mut spec = RoutingSpec::default();
    spec.exposure = Some(WeightSpec::new(1.0));
    (
        spec.sightings.threshold,
        spec.sightings.range,
        spec.sightings.falloff,
    ) = (threshold, 100.0, 0.0);
    Routing::compile(&spec, &Vocabulary::default()).expect("a sound spec")
}

fn survey(routing: &Routing, grid: &Grid, seen: &[Cell]) -> Sightings {
    let mut sightings = Sightings::new();
    sightings.record(routing, grid, seen.iter().copied(), Duration::ZERO);
    sightings
}

fn compare(grid: &Grid, seen: &[Cell], likeliest: &Routing) {
    let [(few, rough), (all, exact)] = [likeliest, &scout(0.0)].map(|routing| {
        let sightings = survey(routing, grid, seen);
        let blend = routing
            .blend(grid, &Calm, Duration::ZERO)
            .with_sightings(&sightings);
        let map: Vec<f32> = grid
            .cells()
            .filter(|&cell| grid.is_open(cell))
            .map(|cell| blend.visibility(cell))
            .collect();
        (sightings.viewpoints(grid.area()), map)
    });
    let gaps = rough
        .iter()
        .zip(&exact)
        .map(|(rough, exact)| (rough - exact).abs());
    let (mean, worst) = (
        gaps.clone().sum::<f32>() / exact.len() as f32,
        gaps.fold(0.0, f32::max),
    );
    eprintln!(
        "path/viewpoints: {few} of the {all} cells above probability 0 give a map within {mean:.3} on average, {worst:.3} at worst"
    );
}
