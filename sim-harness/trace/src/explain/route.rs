//! Why a character goes the way that it does.

use pathfind::Cell;

use super::moment::Moment;
use super::sentence::Sentence;
use crate::line::{Cost, Entry, Waiting};
use crate::prose::{counted, quoted, spaced};

/// `None` if it has begun something else since its last route.
pub(crate) fn route(moment: &Moment) -> Option<Vec<Sentence>> {
    let (line, route) = moment.latest.find(|entry| match entry {
        Entry::Route(route) => Some(Some(route)),
        Entry::Began { .. } => Some(None),
        _ => None,
    })?;
    let (route, when) = (route?, moment.when(line));
    let target = match &route.target {
        None => "away".to_owned(),
        Some(target) if route.is_short => {
            format!("towards {}, which it cannot reach", spaced(target))
        }
        Some(target) => format!("to {}", spaced(target)),
    };
    let Some(detour) = &route.detour else {
        let steps = counted(route.cells.len().saturating_sub(1), "step");
        return Some(vec![Sentence::about(
            line,
            format!("At {when} it planned {steps} {target}, heeding only the terrain."),
        )]);
    };
    let (taken, shortest) = (&detour.cost, &detour.shortest);
    let opening = format!(
        "At {when} it planned a way of {:.1} {} {target}, which costs it {}.",
        taken.length,
        route.unit(),
        sum(taken)
    );
    let mut sentences = vec![Sentence::about(line, opening)];
    sentences.extend(route.waits.iter().map(|Waiting { watcher, seconds }| {
        Sentence::detail(format!("It waits for {watcher} to pass, who would see it if it went now. It expected a clearer way in {seconds} s."))
    }));
    let Some((layer, saved)) = detour
        .reason()
        .filter(|_| shortest.total - taken.total >= 0.05)
    else {
        sentences.push(Sentence::detail(
            "The shortest way would be no cheaper.".to_owned(),
        ));
        return Some(sentences);
    };
    let meaning = match layer.as_str() {
        "emotion_maps" => ", which is how it has felt in each place",
        "visited" => ", which is how well it knows each place",
        "memories" => ", which is what it remembers of each place",
        "probability" => ", which is how often it has seen enemies in each place",
        "exposure" => ", which is how well each place can be seen from where it has seen enemies",
        "watchers" => ", which is what enemies can see now or in a moment",
        _ => "",
    };
    let floor = match shortest.floor - taken.floor {
        change if change.abs() < 0.05 => String::new(),
        change => format!(
            ", or {:.1} once each cell is raised to the floor, the least that it may cost",
            saved + change
        ),
    };
    sentences.extend(
        [
            format!(
                "The runner-up, the shortest way, has {:.1} {} but would cost it {}.",
                shortest.length,
                route.unit(),
                sum(shortest)
            ),
            format!(
                "That lost on {}{meaning}: {saved:.1} more{floor}.",
                quoted(layer)
            ),
        ]
        .map(Sentence::detail),
    );
    if *layer == *"memories" {
        sentences.extend(haunt(moment, line.tick, &detour.shortest_cells).map(Sentence::detail));
    }
    Some(sentences)
}

/// The memory from before `tick` that weighs most on these cells, by its importance and nearness.
fn haunt(moment: &Moment, tick: u64, cells: &[Cell]) -> Option<String> {
    let memories = moment
        .latest
        .lines()
        .filter(|line| line.tick <= tick)
        .filter_map(|line| {
            let Entry::Memory(memory) = &line.entry else {
                return None;
            };
            let [x, y] = memory.place?;
            let apart = cells.iter().map(|cell| {
                (f64::from(cell.x) - x)
                    .abs()
                    .max((f64::from(cell.y) - y).abs())
            });
            Some((
                memory,
                [x, y],
                memory.importance / (1.0 + apart.reduce(f64::min)?),
            ))
        });
    let (memory, [x, y], _) = memories.max_by(|a, b| a.2.total_cmp(&b.2))?;
    Some(format!(
        "Along it, at {x},{y}, it remembers {} from {}, of importance {:.2}.",
        memory.event,
        moment.time(memory.from),
        memory.importance
    ))
}

/// Such as `58.0 (length 51.0, exposure +7.0)`.
fn sum(cost: &Cost) -> String {
    let layers = cost
        .layers
        .iter()
        .map(|(name, &added)| (name.as_str(), added));
    let parts = [("terrain", cost.terrain)]
        .into_iter()
        .chain(layers)
        .chain([("floor", cost.floor)]);
    let parts = parts.filter(|(_, added)| added.abs() >= 0.05);
    let parts: String = parts
        .map(|(name, added)| format!(", {} {added:+.1}", spaced(name)))
        .collect();
    if parts.is_empty() {
        format!("{:.1}", cost.total)
    } else {
        format!("{:.1} (length {:.1}{parts})", cost.total, cost.length)
    }
}
