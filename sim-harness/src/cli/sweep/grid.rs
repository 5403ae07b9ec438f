//! Counting what happens in the grid world.

use hashbrown::HashMap;

use super::tally::{Count, KindTally, Subject, Tally};
use crate::cli::scenario::Scenario;
use crate::worlds::grid::{Log, Record, World};

impl Subject for Scenario {
    fn blank(&self) -> Tally {
        let scene = &self.scene;
        let characters = scene
            .kinds
            .iter()
            .filter(|(_, kind)| kind.archetype.is_some());
        let kinds = characters.map(|(_, kind)| KindTally {
            name: kind.name.to_string(),
            members: kind.pieces().len() as u64,
            moods: kind
                .moods()
                .iter()
                .map(|mood| Count::none(mood.name()))
                .collect(),
            behaviors: kind
                .repertoire()
                .into_iter()
                .map(|action| Count::none(&scene.scope.actions[action]))
                .collect(),
        });
        let endings = scene.ending_names().map(Count::none).collect();
        Tally::blank(scene.tick, kinds.collect(), &self.document, endings)
    }

    fn play(&self, seed: u64, ticks: Option<u64>, tally: &mut Tally) {
        let characters = self
            .scene
            .kinds
            .iter()
            .filter(|(_, kind)| kind.archetype.is_some());
        let rows: HashMap<_, _> = characters
            .enumerate()
            .map(|(row, (id, kind))| (id, (row, kind.repertoire())))
            .collect();
        let (mut world, mut log) = (World::new(&self.scene, seed), Log::listening());
        world.extend_to(ticks.unwrap_or(0));
        while world.goes_on(ticks) {
            world.tick(&mut log);
            let pieces = &world.stage.pieces;
            for record in log.drain() {
                if let Record::Began { who, action, .. } = record
                    && let Some((row, repertoire)) = rows.get(&pieces[who].kind)
                    && let Ok(column) = repertoire.binary_search(&action)
                {
                    tally.kinds[*row].behaviors[column].count += 1;
                }
            }
            for (who, piece) in pieces.iter().filter(|(_, piece)| piece.is_present) {
                if let Some(((row, _), mood)) = rows.get(&piece.kind).zip(world.stage.mood(who)) {
                    tally.kinds[*row].moods[mood.index()].count += 1;
                }
            }
        }
        tally.close_run(&world.verdicts, world.ending);
    }
}
