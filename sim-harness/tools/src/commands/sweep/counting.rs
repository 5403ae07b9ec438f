//! Counting what happens in one run, of any world.

use affect_core::Tag;
use affect_trace::Log;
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
    let row_of = |who| kinds.get(run.world().kind(who).as_str()).copied();
    let rows: Vec<Option<usize>> = run.world().actors().map(row_of).collect();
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
            if let Some(row) = rows[who.0 as usize]
                && let Some(&column) = columns[row].get(&Tag::new(behavior))
            {
                tally.kinds[row].behaviors[column].count += 1;
            }
        }
        let world = run.world();
        for (who, row) in world
            .actors()
            .zip(&rows)
            .filter(|&(who, _)| world.is_present(who))
        {
            if let Some((row, mood)) = row.zip(world.mood(who)) {
                tally.kinds[row].moods[mood.index()].count += 1;
            }
        }
    }
    tally.close_run(run.verdicts(), run.ending().map(|(position, _)| position));
    tally
}
