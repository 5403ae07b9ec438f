//! Distance maps.

use pathfind::{DistanceMap, Search, Terrain};

use crate::maps::{at, drawn, field, open_cell, random_grids, wild_costs};
use crate::naive::{assert_close, dijkstra, step_cost};

#[test]
fn a_map_from_several_sources_is_zero_at_each_and_downhill_always_arrives() {
    let mut search = Search::new();
    for (grid, mut rng) in random_grids(60, 30) {
        let costs = wild_costs(&grid, &mut rng);
        let sources = [(); 3].map(|()| open_cell(&grid, &mut rng));
        let map = DistanceMap::towards(&mut search, &grid, &costs, &sources).unwrap();
        assert_eq!(sources.map(|source| map.value(source)), [Some(0.0); 3]);
        let truths = sources.map(|source| dijkstra(&grid, &costs, source));
        for cell in grid.cells() {
            let Some(least) = truths
                .iter()
                .filter_map(|truth| truth.get(&cell).copied())
                .reduce(f64::min)
            else {
                assert_eq!((map.value(cell), map.downhill(cell)), (None, None));
                continue;
            };
            let walk: Vec<_> = map.descend(cell).collect();
            assert!(sources.contains(walk.last().unwrap()));
            assert_close(map.value(cell).unwrap(), least);
            assert_close(
                walk.windows(2)
                    .map(|pair| step_cost(&grid, &costs, pair[0], pair[1]).unwrap())
                    .sum(),
                least,
            );
        }
    }
}

#[test]
fn the_bold_flee_past_a_threat_and_the_timid_into_a_dead_end() {
    let (grid, mut search) = (drawn(&[&".".repeat(40)]), Search::new());
    let mut refuge = |boldness| {
        DistanceMap::away_from(&mut search, &grid, &Terrain, &[at(5, 0)], boldness)
            .unwrap()
            .descend(at(3, 0))
            .last()
    };
    assert_eq!(
        [refuge(1.0), refuge(1.2)],
        [Some(at(0, 0)), Some(at(39, 0))]
    );
}

#[test]
fn without_an_open_source_no_cell_has_a_value() {
    let mut search = Search::new();
    let map = DistanceMap::towards(&mut search, &drawn(&["#."]), &Terrain, &[at(0, 0)]).unwrap();
    assert_eq!(
        [at(1, 0), at(-1, 0), at(0, i32::MAX)].map(|cell| map.value(cell)),
        [None; 3]
    );
    assert!(DistanceMap::towards(&mut search, &field(2, 2), &Terrain, &[at(2, 2)]).is_err());
}
