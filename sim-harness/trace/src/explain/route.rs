//! Why a character goes the way that it does.

use super::moment::Moment;
use super::sentence::Sentence;
use crate::line::{Cost, Entry, RouteMemory, Waiting};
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
    const FLOOR: &str = "once each cell is raised to the floor, the least that it may cost";
    let more = match shortest.floor - taken.floor {
        change if change.abs() < 0.05 => format!("{saved:.1} more"),
        change if saved < 0.05 => format!("{:.1} more, {FLOOR}", saved + change),
        change => format!("{saved:.1} more, or {:.1} {FLOOR}", saved + change),
    };
    sentences.extend(
        [
            format!(
                "The runner-up, the shortest way, has {:.1} {} but would cost it {}.",
                shortest.length,
                route.unit(),
                sum(shortest)
            ),
            format!("That lost on {}{meaning}: {more}.", quoted(layer)),
        ]
        .map(Sentence::detail),
    );
    if *layer == *"memories" {
        sentences.push(Sentence::detail(remembered(moment, detour.memory.as_ref())));
    }
    Some(sentences)
}

fn remembered(moment: &Moment, memory: Option<&RouteMemory>) -> String {
    let Some(RouteMemory {
        event,
        from,
        place: [x, y],
        charge,
    }) = memory
    else {
        return "The trace does not say which memory counted most.".to_owned();
    };
    let (way, effect) = if *charge < 0.0 {
        ("it", "repels")
    } else {
        ("the way that it takes", "draws")
    };
    format!(
        "Along {way}, at {x},{y}, it remembers {event} from {}, which {effect} it by {:.2}.",
        moment.time(*from),
        charge.abs()
    )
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
