//! Telling of each tick, as a story or as JSON Lines, in any world that notes only common facts.

use affect_core::ActorId;
use affect_report::json_lines;
use affect_report::length::Length;
use affect_report::spotlight::Spotlight;
use affect_report::story::Story;
use affect_trace::{Record, World};

use crate::io::failure::Failure;
use crate::io::output::Output;

#[derive(Debug)]
pub(crate) struct Narrator {
    story: Story,
    spotlight: Option<Spotlight>,
}

impl Narrator {
    /// With a `star` it follows that character alone, and counts the rest.
    pub(crate) fn new(length: Length, star: Option<ActorId>, world: &dyn World) -> Self {
        Self {
            story: Story::new(length, star, world),
            spotlight: star.map(Spotlight::on),
        }
    }

    pub(crate) fn star(&self) -> Option<ActorId> {
        self.spotlight.as_ref().map(|spotlight| spotlight.star)
    }

    /// Tells of the tick that was just played, of which these are the `records`.
    pub(crate) fn tell(
        &mut self,
        records: &[Record],
        world: &dyn World,
        output: &mut Output,
    ) -> Result<(), Failure> {
        let records = records.iter().filter(|record| !record.fact.is_detail());
        let (records, census) = match &mut self.spotlight {
            Some(spotlight) => (spotlight.pick(records), spotlight.census(world)),
            None => (records.collect(), None),
        };
        if output.is_json() {
            let lines = records
                .iter()
                .flat_map(|record| json_lines::lines(record, world));
            let lines = lines
                .map(|line| json_lines::stamped(world, line))
                .chain(census.map(|census| census.line(world)));
            return output.emit_all(lines);
        }
        let lines = self
            .story
            .tell(&records, census.map(|census| census.words()), world);
        output.say_all(lines)
    }
}
