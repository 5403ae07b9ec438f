//! Which memory a route owes most to.

use affect_character::Outlook;
use pathfind::Cell;

use crate::describe::summary;
use crate::line::{Route, RouteMemory};
use crate::names::Names;
use crate::prose::roughly;

/// The one that makes the shortest route dearest against the one taken, be it by repelling or by attracting.
pub(crate) fn decisive_memory(
    route: &Route,
    outlook: &Outlook<'_>,
    names: &Names,
) -> Option<RouteMemory> {
    let detour = route.detour.as_ref().filter(|detour| {
        detour
            .reason()
            .is_some_and(|(layer, _)| *layer == *"memories")
    })?;
    let (profile, now, area) = (
        outlook.profile(),
        outlook.now(),
        outlook.mind().place().map(|place| place.area()),
    );
    let memories = profile.memories(outlook.mind(), now).filter_map(|memory| {
        let place = memory
            .event()
            .place()
            .filter(|place| area.is_none_or(|area| area == place.area()))?;
        let (place, charge) = ([place.x(), place.y()], memory.charge(now).get());
        let [taken, shortest] = [&route.cells, &detour.shortest_cells]
            .map(|cells| exposure(cells, place, profile.memory_radius()));
        Some((memory, place, charge, charge * (taken - shortest)))
    });
    // The floor takes back most of what a good memory gives.
    let counts = |charge: f32| charge < 0.0 || detour.cost.floor < 0.05;
    let (memory, place, charge, _) = memories
        .filter(|&(.., saved)| saved > 0.0)
        .max_by(|a, b| counts(a.2).cmp(&counts(b.2)).then(a.3.total_cmp(&b.3)))?;
    Some(RouteMemory {
        event: summary(memory.event(), &names.words, |actor| names.name_of(actor)),
        from: roughly(memory.at().as_secs_f64()),
        place: place.map(roughly),
        charge: roughly(charge),
    })
}

/// The nearness of `place`, summed along the line through `cells`, which off a grid are far apart.
fn exposure(cells: &[Cell], place: [f32; 2], radius: f32) -> f32 {
    let length = |x: f32, y: f32| (x * x + y * y).sqrt();
    let along = |pair: &[Cell]| {
        let [[ax, ay], [bx, by]] = [pair[0], pair[1]].map(|cell| [cell.x as f32, cell.y as f32]);
        let (whole, steps) = (
            length(bx - ax, by - ay),
            length(bx - ax, by - ay).ceil().clamp(1.0, 1000.0),
        );
        let shares = (0..steps as u32).map(|step| (step as f32 + 0.5) / steps);
        let distances = shares.map(|share| {
            length(
                ax + share * (bx - ax) - place[0],
                ay + share * (by - ay) - place[1],
            )
        });
        distances
            .map(|distance| (1.0 - distance / radius.max(1.0)).max(0.0))
            .sum::<f32>()
            * whole
            / steps
    };
    cells.windows(2).map(along).sum()
}
