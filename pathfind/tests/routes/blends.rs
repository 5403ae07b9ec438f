//! All layers together: specs, optimality, explanations, saves and allocation.

use std::time::Duration;

use pathfind::affect_core::{Emotion, Levels, Name, Table, Valence, Vocabulary};
use pathfind::{
    Blend, Costs, Grid, Ground, Impressions, Isovist, Layer, Query, Routing, Search, Sightings,
    Spot, Terrain, Waypoints,
};
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::maps::{Rng, any_cell, at, field, open_cell, random_grids, routing};
use crate::naive::{assert_close, assert_walkable, dijkstra};

const EVERYTHING: &str = "
    floor = 0.3
    emotion_maps = { weight = 3, maps = { fear = -1, joy = 0.5, sadness = -0.3 }, half_life = 9, bytes = 2048 }
    visited = { weight = -0.2, half_life = 20 }
    memories = { weight = 1 }
    probability = { weight = 2 }
    exposure = { follows = { fear = 5 } }
    sightings = { half_life = 15 }
    shared = { noise = { weight = 0.2 } }
";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Walker {
    mind: Impressions,
    team: Sightings,
    now: Duration,
}

impl Walker {
    fn live(&mut self, routing: &Routing, grid: &Grid, rng: &mut Rng, ticks: u32) {
        for _ in 0..ticks {
            self.now += Duration::from_millis(700);
            self.mind.update(
                routing,
                grid,
                any_cell(grid, rng),
                &random_levels(rng),
                self.now,
            );
            self.team.record(
                routing,
                grid,
                rng.random_bool(0.2).then(|| any_cell(grid, rng)),
                self.now,
            );
        }
        let spot = |_| {
            Spot::new(
                any_cell(grid, rng).place(grid.area()),
                Valence::clamped(rng.random_range(-1.0..1.0)),
                4.5,
            )
            .unwrap()
        };
        self.mind.set_memories((0..3).map(spot));
    }

    fn blend<'a>(&'a self, routing: &'a Routing, grid: &'a Grid, levels: &'a Levels) -> Blend<'a> {
        routing
            .blend(grid, levels, self.now)
            .with_impressions(&self.mind)
            .with_sightings(&self.team)
    }
}

fn random_levels(rng: &mut Rng) -> Levels {
    [Emotion::FEAR, Emotion::JOY, Emotion::DISTRESS]
        .into_iter()
        .fold(Levels::default(), |levels, emotion| {
            levels.with(emotion, rng.random())
        })
}

#[test]
fn blended_routes_are_the_cheapest_and_their_explanations_add_up() {
    let (routing, mut search) = (routing(EVERYTHING), Search::new());
    for (mut grid, mut rng) in random_grids(45, 40) {
        grid.set(at(0, 0), Ground::OPEN.with_multiplier(2.0).unwrap())
            .unwrap();
        let mut walker = Walker::default();
        walker.live(&routing, &grid, &mut rng, 40);
        let layers = Table::from([(
            "noise",
            Layer::from_fn(&grid, |_| rng.random_range(-1.0..1.0)),
        )]);
        let levels = random_levels(&mut rng);
        let blend = walker.blend(&routing, &grid, &levels).with_shared(&layers);
        assert!(
            grid.cells()
                .all(|cell| blend.multiplier(cell) >= blend.least() - 1e-6)
        );

        let route = search
            .find(
                &grid,
                &blend,
                Query::new(at(0, 0), open_cell(&grid, &mut rng)),
            )
            .unwrap();
        assert_walkable(&grid, &blend, at(0, 0), route);
        assert_close(
            route.cost(),
            dijkstra(&grid, &blend, at(0, 0))[route.cells().last().unwrap()],
        );
        let parts = blend.explain(route.cells());
        assert_eq!(parts.layers.len(), 6);
        assert_close(parts.length, route.length());
        assert_close(parts.total(), route.cost());
    }
}

#[test]
fn an_explanation_reads_as_a_sum() {
    let (grid, levels) = (field(5, 1), Levels::default());
    let layers = Table::from([("mud", Layer::from_fn(&grid, |cell| cell.x as f32 % 2.0))]);
    let routing = routing("shared.mud.weight = -0.5");
    let parts = routing
        .blend(&grid, &levels, Duration::ZERO)
        .with_shared(&layers)
        .explain(&Vec::from_iter(grid.cells()));
    assert_eq!(
        parts.to_string(),
        "length 4.00, mud -1.00, floor +0.60 = 3.60"
    );
}

#[test]
fn every_fault_in_a_spec_is_reported_with_its_path() {
    let spec = "
        emotions = ['hunger']
        floor = 0
        emotion_maps = { maps = { feer = -1, joy = 1, happiness = 1, hunger = nan }, radius = inf, bytes = 3 }
        sightings.half_life = -1
        shared.walls.follows.angre = 1
    ";
    let problems =
        Routing::compile(&toml::from_str(spec).unwrap(), &Vocabulary::default()).unwrap_err();
    let paths: Vec<String> = problems
        .iter()
        .map(|problem| problem.path().to_string())
        .collect();
    let expected = "floor emotion_maps.maps.feer emotion_maps.maps.happiness emotion_maps.maps.hunger \
        emotion_maps.radius emotion_maps.bytes sightings.half_life shared.walls.follows.angre";
    assert_eq!(paths.join(" "), expected);

    let missing = routing("shared.wals.weight = 1")
        .check_shared(&[Name::new("walls")])
        .unwrap_err();
    assert_eq!(
        missing.to_string(),
        "shared.wals: unknown layer `wals`; did you mean `walls`?"
    );
}

#[test]
fn saving_midway_changes_nothing() {
    fn shareable<T: Send + Sync + 'static>() {}
    shareable::<(Walker, Routing, Grid, Layer, Search)>();
    let routing = routing(EVERYTHING);
    for (grid, mut rng) in random_grids(12, 60) {
        let mut unbroken = Walker::default();
        unbroken.live(&routing, &grid, &mut rng, 50);
        let binary: Walker =
            postcard::from_bytes(&postcard::to_stdvec(&unbroken).unwrap()).unwrap();
        let text: Walker =
            serde_json::from_str(&serde_json::to_string(&unbroken).unwrap()).unwrap();
        let levels = random_levels(&mut rng);
        let [first, rest @ ..] = [unbroken, binary, text].map(|mut walker| {
            assert!(walker.mind.adapt(&routing).is_empty());
            walker.live(&routing, &grid, &mut rng.clone(), 50);
            let blend = walker.blend(&routing, &grid, &levels);
            (
                postcard::to_stdvec(&walker).unwrap(),
                Vec::from_iter(grid.cells().map(|cell| blend.multiplier(cell))),
            )
        });
        assert!(rest.iter().all(|resumed| *resumed == first));
    }
}

#[test]
fn a_damaged_save_is_refused_or_harmless() {
    let (routing, grid, mut rng) = (routing(EVERYTHING), field(9, 7), Rng::seed_from_u64(1));
    let mut walker = Walker::default();
    walker.live(&routing, &grid, &mut rng, 20);
    let (saved, mut search, mut refused) =
        (postcard::to_stdvec(&walker).unwrap(), Search::new(), 0);
    for (position, flip) in
        (0..saved.len()).flat_map(|position| [(position, 0x7f), (position, 0x41)])
    {
        let mut bytes = saved.clone();
        bytes[position] ^= flip;
        let Ok(mut walker) = postcard::from_bytes::<Walker>(&bytes) else {
            refused += 1;
            continue;
        };
        walker.live(&routing, &grid, &mut rng, 1);
        let levels = random_levels(&mut rng);
        let route = search
            .find(
                &grid,
                &walker.blend(&routing, &grid, &levels),
                Query::new(at(0, 0), at(8, 6)),
            )
            .unwrap();
        assert!(route.reached() && route.cost().is_finite());
    }
    assert!(refused > 20);
}

#[test]
fn maps_are_restored_by_name_under_an_edited_spec() {
    let (before, grid, levels) = (routing(EVERYTHING), field(16, 16), Levels::default());
    let mut walker = Walker::default();
    walker.live(&before, &grid, &mut Rng::seed_from_u64(2), 30);
    let joy = |walker: &Walker, routing| {
        let blend = walker.blend(routing, &grid, &levels);
        Vec::from_iter(
            grid.cells()
                .map(|cell| blend.emotion_map(Emotion::JOY, cell)),
        )
    };
    let (old_joy, after) = (
        joy(&walker, &before),
        routing("emotion_maps = { maps = { anger = 1, Happiness = 2 }, half_life = 9 }"),
    );
    let mut edited = walker.clone();
    let dropped = edited.mind.adapt(&after);
    assert_eq!(
        (dropped.emotion_maps.len(), dropped.visited, dropped.tiles),
        (2, true, 0)
    );
    assert!(old_joy.iter().any(|&joy| joy > 0.0) && joy(&edited, &after) == old_joy);

    let dropped = walker
        .mind
        .adapt(&routing(&EVERYTHING.replace("2048", "1024")));
    assert_eq!(dropped.tiles, 4 * 3 - 7);
}

#[test]
fn a_warm_tick_with_its_searches_allocates_nothing() {
    let (routing, grid, mut search) = (routing(EVERYTHING), field(90, 90), Search::new());
    let mut rng = Rng::seed_from_u64(3);
    let mut walker = Walker::default();
    walker.live(&routing, &grid, &mut rng, 100);
    let levels = random_levels(&mut rng);
    let (mut view, mut waypoints) = (Isovist::new(), Waypoints::new());
    let mut tick = || {
        view.cast(&grid, at(9, 9), 30.0);
        walker.now += Duration::from_millis(10);
        walker
            .mind
            .update(&routing, &grid, at(4, 4), &levels, walker.now);
        walker
            .team
            .record(&routing, &grid, [at(40, 40)], walker.now);
        for costs in [
            &walker.blend(&routing, &grid, &levels) as &dyn Costs,
            &Terrain,
        ] {
            let exact = Query::new(at(1, 2), at(88, 70));
            for query in [exact, exact.multiresolution(4)] {
                waypoints
                    .smooth(&grid, costs, search.find(&grid, costs, query).unwrap())
                    .unwrap();
            }
        }
    };
    (0..20).for_each(|_| tick());
    assert_eq!(allocation_counter::measure(tick).count_total, 0);
}

#[test]
fn three_maps_of_a_five_hundred_cell_walk_take_under_a_ten_thousandth_of_a_gigabyte() {
    let (grid, routing) = (
        field(512, 512),
        routing("emotion_maps.maps = { fear = -1, joy = 1, distress = -1 }"),
    );
    let levels = Levels::default()
        .with(Emotion::FEAR, 1.0)
        .with(Emotion::JOY, 1.0)
        .with(Emotion::DISTRESS, 1.0);
    for offset in 0..8 {
        let mut mind = Impressions::new();
        // Diagonals touch the most tiles.
        let walk = || {
            (0..=500).for_each(|step| {
                mind.update(
                    &routing,
                    &grid,
                    at(step + offset, step),
                    &levels,
                    Duration::from_secs(step as u64),
                )
            })
        };
        let bytes =
            allocation_counter::measure(walk).bytes_current as usize + size_of::<Impressions>();
        assert!(bytes < 100_000, "{bytes}");
    }
}
