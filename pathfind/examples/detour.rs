//! The same walk twice: straight past the well, and round it after a fright there.

use std::error::Error;
use std::time::Duration;

use pathfind::affect_core::{Emotion, Levels, Vocabulary};
use pathfind::{
    Cell, EmotionMapsSpec, Grid, Ground, Impressions, Query, Route, Routing, RoutingSpec, Search,
    Topology,
};

const WELL: Cell = Cell::new(12, 4);

fn main() -> Result<(), Box<dyn Error>> {
    let grid = Grid::from_fn(25, 9, Topology::Eight, |_| Ground::OPEN)?;
    let (mut spec, mut maps) = (RoutingSpec::default(), EmotionMapsSpec::default());
    maps.maps.insert("fear", -1.0);
    spec.emotion_maps = Some(maps);
    let routing = Routing::compile(&spec, &Vocabulary::default())?;

    let (mut impressions, mut search) = (Impressions::new(), Search::new());
    let walk = Query::new(Cell::new(0, 4), Cell::new(24, 4));
    let afraid = Levels::default().with(Emotion::FEAR, 1.0);

    let costs = routing.blend(&grid, &afraid, Duration::ZERO);
    let before = search.find(&grid, &costs, walk)?.clone();
    draw(&grid, &before);

    for now in (0..=3).map(Duration::from_secs) {
        impressions.update(&routing, &grid, WELL, &afraid, now);
    }
    let costs = routing.blend(&grid, &afraid, Duration::from_secs(60));
    let costs = costs.with_impressions(&impressions);
    let after = search.find(&grid, &costs, walk)?;
    draw(&grid, after);
    println!("The old way: {}", costs.explain(before.cells()));
    println!("The new way: {}", costs.explain(after.cells()));
    Ok(())
}

fn draw(grid: &Grid, route: &Route) {
    let sign = |cell| match cell {
        WELL => 'O',
        _ if route.cells().contains(&cell) => '*',
        _ => '.',
    };
    let signs: Vec<char> = grid.cells().map(sign).collect();
    for row in signs.chunks(grid.width() as usize) {
        println!("{}", String::from_iter(row));
    }
    println!();
}
