//! Searches against the `pathfinding` and `grid_pathfinding` crates, and isovists against `symmetric-shadowcasting`.

mod graph;
mod jump_points;
mod levels;
mod peer;
mod tradeoffs;
mod walker;

use std::cell::LazyCell;
use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use levels::{Case, Level, QUERIES};
use pathfind::{Cell, CostMap, Costs, EmotionMapsSpec, Isovist, Landmarks, Query, Search, Terrain};
use peer::{LANDMARKS, Peer, UNIT};
use walker::{MAPS, Walker};

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let cases = levels::cases();
    race(&mut criterion, "path/weighted", &cases, weighted);
    race(&mut criterion, "path/emotion-maps", &cases, emotion_maps);
    race(&mut criterion, "path/landmarks", &cases, landmarks);
    race(&mut criterion, "path/uniform", &cases, uniform);
    jump_points::race(&mut criterion, &cases);
    race(&mut criterion, "path/isovist", &cases, isovist);
    graph::race(&mut criterion);
    tradeoffs::multiresolution(&mut criterion, &cases);
    tradeoffs::viewpoints(&mut criterion);
    criterion.final_summary();
}

/// Answers one query, and says how many nodes that took.
type Runner<'a> = Box<dyn Fn(&mut Scratch, (Cell, Cell)) -> (f64, u64) + 'a>;

#[derive(Default)]
struct Scratch {
    search: Search,
    view: Isovist,
    seen: Vec<bool>,
}

/// Times our runner and the peer's on each level, after checking that they agree.
fn race(
    criterion: &mut Criterion,
    name: &str,
    cases: &[Case],
    runners: fn(&Level) -> [Runner<'_>; 2],
) {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    group.throughput(Throughput::Elements(QUERIES as u64));
    let mut scratch = Scratch::default();
    for case in cases {
        let runners = LazyCell::new(|| {
            let runners = runners(case.level());
            compare(&runners, case, name);
            runners
        });
        for (side, label) in ["ours", "peer"].into_iter().enumerate() {
            group.bench_function(BenchmarkId::new(label, &case.name), |bencher| {
                let (runner, queries) = (&runners[side], &case.level().queries);
                bencher.iter(|| {
                    queries
                        .iter()
                        .map(|&query| runner(&mut scratch, black_box(query)).0)
                        .sum::<f64>()
                });
            });
        }
    }
    group.finish();
}

fn compare(runners: &[Runner<'_>; 2], case: &Case, name: &str) {
    let (mut scratch, mut work) = (Scratch::default(), [0, 0]);
    for &query in &case.level().queries {
        let [ours, peer] = runners.each_ref().map(|runner| runner(&mut scratch, query));
        assert!(
            (ours.0 - peer.0).abs() <= 1e-3 * peer.0,
            "{query:?}: {ours:?} against {peer:?}"
        );
        work = [work[0] + ours.1, work[1] + peer.1];
    }
    let [ours, peer] = work.map(|total| total / case.level().queries.len() as u64);
    if peer > 0 {
        eprintln!(
            "{name} on {}: {ours} expansions a query against the peer's {peer}",
            case.name
        );
    }
}

fn find(
    scratch: &mut Scratch,
    level: &Level,
    costs: &dyn Costs,
    (start, goal): (Cell, Cell),
) -> (f64, u64) {
    let route = scratch
        .search
        .find(&level.grid, costs, Query::new(start, goal))
        .expect("an open start");
    (route.cost(), route.expansions())
}

/// Our costs, and the peer's price of each cell and least price.
fn smooth_field(level: &Level) -> (CostMap, Vec<u32>, u32) {
    let costs = level.smooth_costs();
    let prices = level
        .grid
        .cells()
        .map(|cell| (costs.multiplier(cell) * UNIT) as u32)
        .collect();
    let least = (costs.least() * UNIT) as u32;
    (costs, prices, least)
}

fn weighted(level: &Level) -> [Runner<'_>; 2] {
    let ((costs, prices, least), peer) = (smooth_field(level), Peer::new(&level.grid));
    [
        Box::new(move |scratch, query| find(scratch, level, &costs, query)),
        Box::new(move |_, query| peer.find(query, least, |index| prices[index])),
    ]
}

fn landmarks(level: &Level) -> [Runner<'_>; 2] {
    let ((costs, prices, least), peer) = (smooth_field(level), Peer::new(&level.grid));
    let ours = Landmarks::new(&mut Search::new(), &level.grid, &costs, LANDMARKS)
        .expect("a count in range");
    let starts = level.queries.iter().map(|&(start, _)| start);
    let theirs = peer::Landmarks::new(&level.grid, &costs, starts);
    [
        Box::new(move |scratch, query| find(scratch, level, &ours, query)),
        Box::new(move |_, query| {
            peer.find_with_bound(query, least, |index| prices[index], theirs.bound(query.1))
        }),
    ]
}

fn uniform(level: &Level) -> [Runner<'_>; 2] {
    let peer = Peer::new(&level.grid);
    [
        Box::new(move |scratch, query| find(scratch, level, &Terrain, query)),
        Box::new(move |_, query| peer.find(query, UNIT as u32, |_| UNIT as u32)),
    ]
}

/// We make a blend for each query. The peer mixes dense copies of the three maps as it meets each cell.
fn emotion_maps(level: &Level) -> [Runner<'_>; 2] {
    let walker = Walker::after_walking(level);
    let blend = walker.blend(level);
    let maps: Vec<[f32; 3]> = level
        .grid
        .cells()
        .map(|cell| MAPS.map(|map| blend.emotion_map(map.1, cell)))
        .collect();
    let spec = EmotionMapsSpec::default();
    let gains = MAPS.map(|(.., weight, now)| {
        -spec.weight * weight * (1.0 - spec.congruence + spec.congruence * now) * UNIT
    });
    let (peer, least) = (Peer::new(&level.grid), blend.least() * UNIT);
    drop(blend);
    let theirs = move |_: &mut Scratch, query| {
        let price = |index: usize| {
            maps[index]
                .iter()
                .zip(gains)
                .fold(UNIT, |sum, (value, gain)| sum + value * gain)
                .max(least) as u32
        };
        peer.find(query, least as u32, price)
    };
    [
        Box::new(move |scratch, query| find(scratch, level, &walker.blend(level), query)),
        Box::new(theirs),
    ]
}

/// Both mark each cell in sight of a query's start, at any range, in a flat array.
fn isovist(level: &Level) -> [Runner<'_>; 2] {
    // The peer sees between walls that touch at a corner, so both get a level with none.
    let grid = level.with_thick_corners();
    let width = grid.width() as usize + 2;
    let index = move |x: isize, y: isize| (y + 1) as usize * width + (x + 1) as usize;
    let bordered = (-1..=grid.height() as i32)
        .flat_map(|y| (-1..=grid.width() as i32).map(move |x| Cell::new(x, y)));
    let opaque: Vec<bool> = bordered.map(|cell| grid.ground(cell).is_opaque()).collect();
    let (cells, walls) = (opaque.len(), opaque.clone());
    let ours = move |scratch: &mut Scratch, (from, _): (Cell, Cell)| {
        scratch.seen.resize(cells, false);
        let seen = &mut scratch.seen[..];
        scratch
            .view
            .cast(&grid, from, f32::INFINITY)
            .cells()
            .for_each(|cell| seen[index(cell.x as isize, cell.y as isize)] = true);
        (0.0, 0)
    };
    let peer = move |scratch: &mut Scratch, (from, _): (Cell, Cell)| {
        scratch.seen.resize(cells, false);
        let (origin, seen) = ((from.x as isize, from.y as isize), &mut scratch.seen[..]);
        symmetric_shadowcasting::compute_fov(
            origin,
            &mut |(x, y)| opaque[index(x, y)],
            &mut |(x, y)| seen[index(x, y)] = true,
        );
        (0.0, 0)
    };
    let runners: [Runner<'_>; 2] = [Box::new(ours), Box::new(peer)];
    for &query in &level.queries {
        // The peer also shows walls whose centres are hidden, so only floors are compared.
        let [ours, peer] = runners.each_ref().map(|runner| {
            let mut scratch = Scratch::default();
            runner(&mut scratch, query);
            Vec::from_iter(
                scratch
                    .seen
                    .iter()
                    .zip(&walls)
                    .map(|(seen, wall)| seen & !wall),
            )
        });
        assert!(ours == peer, "the views from {} differ", query.0);
    }
    runners
}
