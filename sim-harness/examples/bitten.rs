//! A postman is bitten at one gate. His distress passes, but the memory keeps him off that side of the street.

use std::error::Error;
use std::time::Duration;

use sim_harness::affect_core::{ActorId, Vocabulary};
use sim_harness::appraisal::{Actor, Event, EventId, Profile, ProfileSpec, Subject};
use sim_harness::pathfind::{
    Cell, Grid, Ground, Query, Routing, RoutingSpec, Search, Topology, WeightSpec,
};
use sim_harness::{Archetype, Brain, Character};

fn main() -> Result<(), Box<dyn Error>> {
    let words = Vocabulary::default();
    let (mut values, mut routes) = (ProfileSpec::default(), RoutingSpec::default());
    values.consequences.insert("be_bitten", -0.9);
    routes.memories = Some(WeightSpec::new(10.0));
    let postman = Archetype::new(Profile::compile(&values, &words)?, Brain::None)?
        .with_routing(Routing::compile(&routes, &words)?);

    let street = Grid::from_fn(21, 5, Topology::Eight, |_| Ground::OPEN)?;
    let (start, gate, end) = (Cell::new(0, 0), Cell::new(10, 0), Cell::new(20, 0));
    let (mut pat, mut search) = (
        Character::new(&postman, Actor::new(ActorId(1))),
        Search::new(),
    );

    for (day, now) in (1..=2).zip([0, 86_400].map(Duration::from_secs)) {
        pat.move_on(&street, start, now, &mut ());
        let route = search.find(
            &street,
            &pat.outlook(now).costs(&street),
            Query::new(start, end),
        )?;
        let passes_gate = route.cells().contains(&gate);
        let way = if passes_gate { "past" } else { "wide of" };
        println!("Day {day}: {way} the gate, in {:.1} paces.", route.length());

        if passes_gate {
            let bite = Event::new(EventId(day))
                .with_target(pat.actor())
                .with_consequence("be_bitten", Subject::Target)
                .with_place(gate.place(street.area()));
            pat.perceive(&bite, now + Duration::from_secs(10), &mut ());
        }
    }
    Ok(())
}
