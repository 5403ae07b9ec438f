//! Searches on a game's own graph, with links, and across the grids of several areas.

use pathfind::affect_core::{AreaId, Emotion, Levels, Place};
use pathfind::{
    Areas, Error, Expansions, Graph, GraphSearch, Ground, Impressions, Linked, Node, Outcome,
    PlaceCosts, Query, Search, Terrain,
};
use rand::{RngExt, SeedableRng};

use crate::maps::{Rng, any_cell, at, field, open_cell, random_grids, routing, seconds, spot};
use crate::naive::assert_close;

struct Waypoints(Vec<Place>, Vec<Vec<(Node, f32)>>);

impl Graph for Waypoints {
    fn node_count(&self) -> u32 {
        self.0.len() as u32
    }

    fn place(&self, node: Node) -> Place {
        self.0[node.0 as usize]
    }

    fn edges(&self, node: Node) -> impl Iterator<Item = (Node, f32)> {
        self.1[node.0 as usize].iter().copied()
    }
}

/// Dearer to the east. Being linear, its mean along an edge is that of the ends.
struct Slope;

impl PlaceCosts for Slope {
    fn multiplier_at(&self, place: Place) -> f32 {
        0.5 + place.x() / 20.0
    }

    fn least_multiplier(&self) -> f32 {
        0.5
    }
}

/// Edges go one way and join nodes that were made at about the same time. Some are shut, and in some graphs there are portals.
fn random_graph(rng: &mut Rng) -> Linked<Waypoints> {
    let count = [1, 8, 100, 1500][rng.random_range(0..4)];
    let place = |node| {
        spot(
            (node % 40) as f32 + rng.random::<f32>(),
            (node / 40) as f32,
            rng.random_range(0.0..3.0),
        )
    };
    let places: Vec<_> = (0..count).map(place).collect();
    let mut edge = |from: usize| {
        let to = (from + rng.random_range(0..90))
            .saturating_sub(45)
            .min(count - 1);
        let winding = [1.0, 1.0, rng.random_range(1.0..5.0), f32::INFINITY][rng.random_range(0..4)];
        (
            Node(to as u32),
            places[from].distance(places[to]).unwrap().max(1e-3) * winding,
        )
    };
    let edges = (0..count)
        .map(|from| (0..from % 11).map(|_| edge(from)).collect())
        .collect();
    let mut graph = Linked::new(Waypoints(places, edges));
    for _ in 0..[0, 0, 3, 70][rng.random_range(0..4)] {
        let [from, to] = [(); 2].map(|()| Node(rng.random_range(0..count as u32)));
        graph
            .link_one_way(from, to, rng.random_range(0..3) as f32)
            .unwrap();
    }
    graph
}

fn dijkstra(graph: &impl Graph, costs: &dyn PlaceCosts, start: Node) -> Vec<f64> {
    let mut done = vec![f64::INFINITY; graph.node_count() as usize];
    let mut open = std::collections::BTreeSet::from([(0_u64, start)]);
    while let Some((bits, node)) = open.pop_first() {
        if done[node.0 as usize].is_infinite() {
            done[node.0 as usize] = f64::from_bits(bits);
            let price = |node| f64::from(costs.multiplier_at(graph.place(node)));
            let edges = graph.edges(node).filter(|edge| edge.1.is_finite());
            open.extend(edges.map(|(next, length)| {
                (
                    (f64::from_bits(bits) + f64::from(length) * (price(node) + price(next)) / 2.0)
                        .to_bits(),
                    next,
                )
            }));
        }
    }
    done
}

#[test]
fn routes_cost_what_dijkstra_says_or_end_nearest_the_goal_paused_or_not() {
    let (mut search, mut arrivals) = (GraphSearch::new(), 0);
    for seed in 0..120 {
        let mut rng = Rng::seed_from_u64(seed);
        let (graph, costs) = (
            random_graph(&mut rng),
            [&Terrain as &dyn PlaceCosts, &Slope][seed as usize % 2],
        );
        let nodes: Vec<_> = (0..24)
            .map(|_| Node(rng.random_range(0..graph.node_count())))
            .collect();
        let truth = dijkstra(&graph, costs, nodes[0]);
        for goals in nodes[1..]
            .chunks(1)
            .take(6)
            .chain([&nodes[1..4], &nodes[1..]])
        {
            let (query, best) = (
                Query::nearest(nodes[0], goals),
                goals
                    .iter()
                    .map(|goal| truth[goal.0 as usize])
                    .fold(f64::INFINITY, f64::min),
            );
            let route = search.find(&graph, costs, query).unwrap().clone();
            let end = *route.nodes().last().unwrap();
            assert!(
                route.nodes()[0] == nodes[0]
                    && route
                        .nodes()
                        .windows(2)
                        .all(|pair| graph.edges(pair[0]).any(|edge| edge.0 == pair[1]))
            );
            assert_eq!(route.reached(), best.is_finite());
            assert_close(
                route.cost(),
                if route.reached() {
                    best
                } else {
                    truth[end.0 as usize]
                },
            );
            assert_close(route.explain(&graph, costs).total(), route.cost());
            if let (&[goal], false) = (goals, route.reached()) {
                let gap = |node: Node| graph.place(node).distance(graph.place(goal)).unwrap();
                assert!(
                    (0..)
                        .zip(&truth)
                        .all(|(node, cost)| cost.is_infinite() || gap(Node(node)) >= gap(end))
                );
                assert_eq!(
                    search
                        .find(&graph, costs, query.all_or_nothing())
                        .unwrap()
                        .nodes(),
                    [nodes[0]]
                );
            }
            assert!(
                search
                    .find(&graph, costs, query.with_excess(0.5))
                    .unwrap()
                    .cost()
                    <= best * 1.5001
            );

            let (mut paused, mut budget) = (
                search
                    .find(&graph, costs, query.with_budget(Expansions(0)))
                    .unwrap(),
                0,
            );
            while paused.outcome() == Outcome::Pending {
                (paused, budget) = (
                    search.resume(&graph, costs, Expansions(7)).unwrap(),
                    budget + 7,
                );
                assert!(paused.expansions() <= budget);
            }
            assert_eq!(*paused, route);
            arrivals += usize::from(route.reached());
        }
    }
    assert!(arrivals > 400, "{arrivals}");
}

#[test]
fn one_area_as_a_graph_costs_what_its_grid_does() {
    let (mut on_grid, mut on_graph) = (Search::new(), GraphSearch::new());
    for (mut grid, mut rng) in random_grids(36, 30) {
        grid.set(
            any_cell(&grid, &mut rng),
            Ground::OPEN.with_multiplier(0.3).unwrap(),
        )
        .unwrap();
        let [start, goal] = [(); 2].map(|()| open_cell(&grid, &mut rng));
        let areas = Areas::new([field(3, 3).with_area(AreaId(7)), grid.clone()]).unwrap();
        let [from, to] = [start, goal].map(|cell| areas.node(cell.place(AreaId(0))).unwrap());
        let expected = on_grid
            .find(&grid, &Terrain, Query::new(start, goal).all_or_nothing())
            .unwrap();
        assert_close(
            on_graph
                .find(&areas, &Terrain, Query::new(from, to).all_or_nothing())
                .unwrap()
                .cost(),
            expected.cost(),
        );
    }
}

#[test]
fn stairs_join_two_floors_and_fear_or_a_lock_sends_one_to_the_other_stairs() {
    let (cellar, hall) = (AreaId(1), AreaId(2));
    let mut house =
        Linked::new(Areas::new([cellar, hall].map(|area| field(20, 3).with_area(area))).unwrap());
    let [near, far, ends] = [5, 15, 0]
        .map(|x| [cellar, hall].map(|area| house.graph().node(at(x, 1).place(area)).unwrap()));
    house.link(near[0], near[1], 2.0).unwrap();
    house.link(far[0], far[1], 2.0).unwrap();
    let (mut search, query) = (GraphSearch::new(), Query::new(ends[0], ends[1]));
    assert_eq!(search.find(&house, &Terrain, query).unwrap().length(), 12.0);

    let (routing, afraid) = (
        routing("emotion_maps = { maps.fear = -1, radius = 0, weight = 100 }"),
        Levels::default().with(Emotion::FEAR, 1.0),
    );
    let (grids, mut mind) = (
        [cellar, hall].map(|area| house.graph().grid(area).unwrap()),
        Impressions::new(),
    );
    (0..3).for_each(|second| {
        mind.update(
            &routing,
            grids[1],
            at(5, 1),
            &afraid,
            seconds(second as f32),
        )
    });
    let costs = grids.map(|grid| {
        routing
            .blend(grid, &afraid, seconds(3.0))
            .with_impressions(&mind)
    });
    assert!(
        search
            .find(&house, &costs[..], query)
            .unwrap()
            .nodes()
            .contains(&far[0])
    );
    let short = search
        .find(&house, &Terrain, query)
        .unwrap()
        .explain(&house, &costs[..]);
    assert_eq!(
        short.to_string(),
        "length 12.00, emotion_maps +150.00 = 162.00"
    );
    drop(costs);

    house.unlink(near[1], near[0]);
    assert_eq!(search.find(&house, &Terrain, query).unwrap().length(), 32.0);
    house
        .graph_mut()
        .set(at(15, 1).place(hall), Ground::SOLID)
        .unwrap();
    assert!(!search.find(&house, &Terrain, query).unwrap().reached());
}

#[test]
fn dread_in_the_middle_of_a_long_edge_counts() {
    let places = vec![
        spot(0.0, 0.0, 0.0),
        spot(20.0, 0.0, 0.0),
        spot(10.0, 10.0, 0.0),
    ];
    let graph = Waypoints(
        places,
        vec![
            vec![(Node(1), 20.0), (Node(2), 15.0)],
            vec![],
            vec![(Node(1), 15.0)],
        ],
    );
    let (routing, afraid, mut mind) = (
        routing("emotion_maps.maps.fear = -1"),
        Levels::default().with(Emotion::FEAR, 1.0),
        Impressions::new(),
    );
    (0..3).for_each(|second| {
        mind.update_at(
            &routing,
            spot(10.0, 0.0, 0.0),
            &afraid,
            seconds(second as f32),
        )
    });
    let costs = routing
        .place_blend(&afraid, seconds(3.0))
        .with_impressions(&mind);
    assert_eq!(
        GraphSearch::new()
            .find(&graph, &costs, Query::new(Node(0), Node(1)))
            .unwrap()
            .length(),
        30.0
    );
}

#[test]
fn a_faulty_graph_is_an_error_and_a_warm_search_allocates_nothing() {
    let (mut search, query) = (GraphSearch::new(), Query::new(Node(0), Node(1)));
    for (edge, fault) in [
        ((Node(2), 1.0), "there is no node 2; the graph has 2"),
        ((Node(1), -1.0), "has the length -1"),
        ((Node(1), f32::NAN), "has the length NaN"),
    ] {
        let graph = Waypoints(vec![Place::default(); 2], vec![vec![edge], vec![]]);
        assert!(
            search
                .find(&graph, &Terrain, query)
                .unwrap_err()
                .to_string()
                .contains(fault)
        );
        assert_eq!(
            search.resume(&graph, &Terrain, Expansions(1)),
            Err(Error::NothingToResume)
        );
    }
    assert_eq!(
        Areas::new([field(1, 1), field(2, 2)]).unwrap_err(),
        Error::AreaTwice(AreaId(0))
    );
    let (areas, query) = (
        Areas::new([field(40, 40)]).unwrap(),
        Query::new(Node(0), Node(1599)),
    );
    search.find(&areas, &Slope, query).unwrap();
    assert_eq!(
        allocation_counter::measure(|| assert!(
            search.find(&areas, &Slope, query).unwrap().reached()
        ))
        .count_total,
        0
    );
}
