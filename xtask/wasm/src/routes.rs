//! Searches of every kind on every topology, under emotion maps and sightings.

use std::time::Duration;

use sim_harness::affect_core::{Emotion, Levels, Table, Vocabulary};
use sim_harness::pathfind::{
    Cell, Costs, DistanceMap, Grid, Ground, Impressions, Landmarks, Layer, Query, Routing, Search,
    Sightings, Terrain, Topology, Waypoints,
};
use sim_harness::rand::RngExt;

use crate::{Dice, Digest, Outcome};

const SIDE: u32 = 48;
const ROUTING: &str = "
    emotion_maps = { maps = { fear = -1, joy = 0.5 }, half_life = 60, bytes = 4096 }
    visited = { half_life = 90 }
    exposure = { weight = 4, follows = { fear = 20 } }
    sightings.half_life = 30
    shared.openness = { weight = 1 }
";

pub fn run(digest: &mut Digest, dice: &mut Dice) -> Outcome {
    for topology in [Topology::Four, Topology::Eight, Topology::Hex] {
        let grid = Grid::from_fn(SIDE, SIDE, topology, |_| {
            if dice.random_bool(0.2) {
                Ground::SOLID
            } else {
                Ground::OPEN
            }
        })?;
        wander(&grid, digest, dice)?;
    }
    Ok(())
}

fn wander(grid: &Grid, digest: &mut Digest, dice: &mut Dice) -> Outcome {
    let routing = Routing::compile(&toml::from_str(ROUTING)?, &Vocabulary::default())?;
    let layers = Table::from([("openness", Layer::visibility(grid, 8.0)?)]);
    let (mut impressions, mut sightings, mut search) =
        (Impressions::new(), Sightings::new(), Search::new());
    let landmarks = Landmarks::new(&mut search, grid, &Terrain, 8)?;
    let open: Vec<Cell> = grid.cells().filter(|&cell| grid.is_open(cell)).collect();

    for now in (0..60).map(|tick| Duration::from_millis(900) * tick) {
        let [here, goal, enemy] = [(); 3].map(|()| open[dice.random_range(..open.len())]);
        let feelings = Levels::default()
            .with(Emotion::FEAR, dice.random())
            .with(Emotion::JOY, dice.random());
        impressions.update(&routing, grid, here, &feelings, now);
        sightings.record(&routing, grid, [enemy], now);
        digest.add((&impressions, &sightings))?;

        let blend = routing.blend(grid, &feelings, now);
        let blend = blend
            .with_impressions(&impressions)
            .with_sightings(&sightings)
            .with_shared(&layers);
        let exact = Query::new(here, goal);
        let searches: [(&dyn Costs, Query<'_>); 5] = [
            (&Terrain, exact),
            (&blend, exact),
            (&landmarks.under(&blend), exact),
            (&blend, exact.with_excess(0.2)),
            (&blend, exact.multiresolution(6)),
        ];
        for (costs, query) in searches {
            let route = search.find(grid, costs, query)?;
            digest.add((route.cells(), route.cost(), route.expansions()))?;
            digest.add(Waypoints::new().smooth(grid, costs, route)?.cost())?;
        }
        let escape = DistanceMap::away_from(&mut search, grid, &blend, &[enemy], 1.2)?;
        digest.add((escape.value(here), Vec::from_iter(escape.descend(here))))?;
    }
    Ok(())
}
