//! Our jump-point search against that of `grid_pathfinding`, which is asked only for its waypoints.
//!
//! The peer always lets a diagonal step cut a corner, and we never do. So the lengths differ, and this prints by how much.

use std::cell::LazyCell;
use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use grid_pathfinding::PathingGrid;
use grid_util::grid::ValueGrid;
use grid_util::point::Point;
use pathfind::{Cell, Terrain};

use crate::levels::{Case, QUERIES};
use crate::{Scratch, find};

pub fn race(criterion: &mut Criterion, cases: &[Case]) {
    let mut group = criterion.benchmark_group("path/jump-points");
    group.sampling_mode(SamplingMode::Flat);
    group.throughput(Throughput::Elements(QUERIES as u64));
    let mut scratch = Scratch::default();
    for case in cases {
        group.bench_function(BenchmarkId::new("ours", &case.name), |bencher| {
            let level = case.level();
            bencher.iter(|| {
                for &query in &level.queries {
                    black_box(find(&mut scratch, level, &Terrain, black_box(query)));
                }
            });
        });
        let peer = LazyCell::new(|| checked_peer(case));
        group.bench_function(BenchmarkId::new("peer", &case.name), |bencher| {
            let (peer, level) = (&*peer, case.level());
            bencher.iter(|| {
                for &query in &level.queries {
                    black_box(waypoints(peer, black_box(query)));
                }
            });
        });
    }
    group.finish();
}

fn waypoints(peer: &PathingGrid, (start, goal): (Cell, Cell)) -> Vec<Point> {
    let [start, goal] = [start, goal].map(|cell| Point::new(cell.x, cell.y));
    peer.get_waypoints_single_goal(start, goal, false)
        .expect("a reachable goal")
}

fn checked_peer(case: &Case) -> PathingGrid {
    let (level, mut scratch) = (case.level(), Scratch::default());
    let grid = &level.grid;
    let mut peer = PathingGrid::new(grid.width() as usize, grid.height() as usize, false);
    for wall in grid.cells().filter(|&cell| !grid.is_open(cell)) {
        peer.set(wall.x, wall.y, true);
    }
    peer.initialize();
    peer.generate_components();

    let mut share = |query: (Cell, Cell)| {
        let points = waypoints(&peer, query);
        let cells = Vec::from_iter(points.iter().map(|point| Cell::new(point.x, point.y)));
        assert_eq!((cells[0], cells[cells.len() - 1]), query);
        let legs = cells
            .windows(2)
            .map(|leg| grid.topology().distance(leg[0], leg[1]));
        legs.sum::<f64>() / find(&mut scratch, level, &Terrain, query).0
    };
    let mut shares = Vec::from_iter(level.queries.iter().map(|&query| share(query)));
    shares.sort_by(f64::total_cmp);
    eprintln!(
        "path/jump-points on {}: the peer's routes are {:.3} to {:.3} times as long as ours, and {:.3} on average",
        case.name,
        shares[0],
        shares[QUERIES - 1],
        shares.iter().sum::<f64>() / QUERIES as f64
    );
    peer
}
