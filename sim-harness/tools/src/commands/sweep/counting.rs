//! Counting what happens in one run, of any world.

use affect_core::{ActorId, Tag};
use affect_trace::{Log, World};
use hashbrown::HashMap;

use crate::world::kind::Run;
use crate::world::tally::{KindTally, Tally};

/// Plays `run` out, and counts it in a blank `tally`.
pub(crate) fn count(run: &mut dyn Run, mut tally: Tally) -> Tally {
    let kinds: HashMap<String, usize> = tally
        .kinds
        .iter()
        .map(|kind| kind.name.clone())
        .zip(0..)
        .collect();
    let mut rows = HashMap::new();
    let mut row_of = |who: ActorId, world: &dyn World| {
        let find = || kinds.get(world.kind(who).as_str()).copied();
        *rows.entry(who).or_insert_with(find)
    };
    let columns_of = |kind: &KindTally| {
        kind.behaviors
            .iter()
            .map(|behavior| Tag::new(&behavior.name))
            .zip(0..)
            .collect()
    };
    let columns: Vec<HashMap<Tag, usize>> = tally.kinds.iter().map(columns_of).collect();
    let mut log = Log::listening(None);
    while run.goes_on() {
        run.tick(&mut log);
        for (who, behavior) in log.take().iter().filter_map(|record| run.behavior(record)) {
            if let Some(row) = row_of(who, run.world())
                && let Some(&column) = columns[row].get(&Tag::new(behavior))
            {
                tally.kinds[row].behaviors[column].count += 1;
            }
        }
        let world = run.world();
        for who in world.actors().filter(|&who| world.is_present(who)) {
            if let Some((row, mood)) = row_of(who, world).zip(world.mood(who)) {
                tally.kinds[row].moods[mood.index()].count += 1;
            }
        }
    }
    for row in rows.into_values().flatten() {
        tally.kinds[row].lives += 1;
    }
    tally.close_run(run.verdicts(), run.ending().map(|(position, _)| position));
    tally
}
