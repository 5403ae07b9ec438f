//! Telling of each tick, as a story or as JSON Lines, in any world that notes only common facts.

use affect_core::ActorId;
use affect_report::digest::Digest;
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
    /// In place of the story, with the day that it is telling of.
    digest: Option<(Digest, Option<u64>)>,
    has_told_a_day: bool,
    spotlight: Option<Spotlight>,
}

impl Narrator {
    /// With a `spotlight` it follows that character alone, and counts the rest.
    pub(crate) fn new(length: Length, spotlight: Option<Spotlight>, world: &dyn World) -> Self {
        let star = spotlight.as_ref().map(|spotlight| spotlight.star);
        Self {
            story: Story::new(length, star, world),
            digest: None,
            has_told_a_day: false,
            spotlight,
        }
    }

    /// One that tells only the turning points.
    pub(crate) fn of_digest(spotlight: Option<Spotlight>, world: &dyn World) -> Self {
        let star = spotlight.as_ref().map(|spotlight| spotlight.star);
        Self {
            digest: Some((Digest::new(star, world), None)),
            ..Self::new(Length::Short, spotlight, world)
        }
    }

    /// Tells what a digest has kept for the end of the day.
    pub(crate) fn flush(&mut self, world: &dyn World, output: &mut Output) -> Result<(), Failure> {
        let Some((digest, day @ Some(_))) = &mut self.digest else {
            return Ok(());
        };
        let census = self.spotlight.as_mut().map(|spotlight| {
            format!(
                "By the end of day {}: {}",
                day.unwrap_or(1),
                spotlight.count(world).words()
            )
        });
        *day = None;
        let lines = Vec::from_iter(digest.take_lines(world).into_iter().chain(census));
        let gap = (!lines.is_empty() && std::mem::replace(&mut self.has_told_a_day, true))
            .then(String::new);
        output.say_all(gap.into_iter().chain(lines))
    }

    /// What a digest ends with.
    pub(crate) fn regards(&self, world: &dyn World) -> Vec<String> {
        self.digest
            .as_ref()
            .map(|(digest, _)| digest.regards(world))
            .unwrap_or_default()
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
        let today = world
            .calendar()
            .map_or(1, |calendar| calendar.date(world.now()).day());
        if self
            .digest
            .as_ref()
            .is_some_and(|(_, day)| day.is_some_and(|day| day != today))
        {
            self.flush(world, output)?;
        }
        if let Some((digest, day)) = self.digest.as_mut().filter(|_| !output.is_json()) {
            *day = Some(today);
            match &mut self.spotlight {
                Some(spotlight) => digest.read(&spotlight.pick(records), world),
                None => digest.read(&Vec::from_iter(records), world),
            }
            return Ok(());
        }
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
