//! Playing a world aloud, as `run` and `play` both do.

use std::io::BufWriter;

use serde_json::json;
use xxhash_rust::xxh3::Xxh3;

use super::failure::{Ending, Failure};
use super::output::Output;
use super::scenario::Scenario;
use crate::load::document::Node;
use crate::report::spotlight::Spotlight;
use crate::report::story::{Length, Story};
use crate::report::{counted, epilogue, lines, rounded};
use crate::worlds::grid::{Log, PieceId, Verdict, World};

#[derive(Debug)]
pub(super) struct Teller {
    pub(super) log: Log,
    /// `None` when only the end is told.
    story: Option<Story>,
    spotlight: Option<Spotlight>,
}

impl Teller {
    pub(super) fn new(length: Option<Length>) -> Self {
        Self {
            log: if length.is_some() {
                Log::listening()
            } else {
                Log::default()
            },
            story: length.map(Story::new),
            spotlight: None,
        }
    }

    /// This teller, following `star` alone if there is one.
    pub(super) fn with_spotlight(mut self, star: Option<PieceId>) -> Self {
        if let Some((star, story)) = star.zip(self.story.as_mut()) {
            story.star = Some(star);
            (self.log, self.spotlight) = (Log::listening_to(star), Some(Spotlight::on(star)));
        }
        self
    }

    pub(super) fn open(scenario: &Scenario, output: &mut Output) -> Result<(), Failure> {
        headings([&scenario.title, &scenario.about], output)
    }

    pub(super) fn tick(
        &mut self,
        world: &mut World<'_>,
        output: &mut Output,
    ) -> Result<(), Failure> {
        world.tick(&mut self.log);
        self.tell(world, output)
    }

    /// Tells of the tick that was just played.
    pub(super) fn tell(&mut self, world: &World<'_>, output: &mut Output) -> Result<(), Failure> {
        let Some(story) = &mut self.story else {
            return Ok(());
        };
        let (records, census) = match &mut self.spotlight {
            Some(spotlight) => (spotlight.pick(self.log.drain()), spotlight.census(world)),
            None => (self.log.take_records(), None),
        };
        if output.is_json() {
            let lines = records
                .iter()
                .filter_map(|record| lines::line(record, world));
            let mut lines = lines.chain(census.map(|census| census.line(world)));
            return lines.try_for_each(|line| output.emit(|| line));
        }
        let lines = story.tell(
            records.into_iter(),
            census.map(|census| census.words()),
            world,
        );
        lines.iter().try_for_each(|line| output.say(line))
    }

    /// How everyone stands.
    pub(super) fn close(&self, world: &World<'_>, output: &mut Output) -> Result<(), Failure> {
        let seconds = rounded(world.ticks as f64 * world.stage.scene.tick.as_secs_f64());
        output.say(format_args!(
            "After {seconds} s{}:",
            world
                .ending_name()
                .map(|name| format!(" ({name})"))
                .unwrap_or_default()
        ))?;
        epilogue::epilogue(world)
            .iter()
            .try_for_each(|line| output.say(line))?;
        world
            .stage
            .pieces
            .ids()
            .filter(|&who| {
                self.story.is_some()
                    && self
                        .spotlight
                        .as_ref()
                        .is_none_or(|spotlight| spotlight.star == who)
            })
            .try_for_each(|who| output.emit(|| lines::standing(who, world)))
    }

    /// The last line, with the digest.
    pub(super) fn sign(world: &World<'_>, seed: u64, output: &mut Output) -> Result<(), Failure> {
        sign(
            &world.state_in_short().map_err(Failure::new)?,
            seed,
            world.ticks,
            world.ending_name(),
            output,
        )
    }
}

pub(super) fn headings(headings: [&Option<String>; 2], output: &mut Output) -> Result<(), Failure> {
    for heading in headings.into_iter().flatten() {
        output.say_all(heading.trim())?;
        output.say("")?;
    }
    Ok(())
}

/// The last line of a run in any world, with the digest of its whole `state`.
pub(super) fn sign(
    state: &impl serde::Serialize,
    seed: u64,
    ticks: u64,
    ending: Option<String>,
    output: &mut Output,
) -> Result<(), Failure> {
    let hasher = postcard::to_io(state, BufWriter::new(Xxh3::new())).map_err(Failure::new)?;
    let digest = format!(
        "{:032x}",
        hasher.into_inner().map_err(Failure::new)?.digest128()
    );
    output.say(format_args!(
        "seed {seed}, {}, digest {digest}",
        counted(ticks as usize, "tick")
    ))?;
    output.emit(|| json!({ "kind": "end", "seed": seed, "ticks": ticks, "ending": ending, "digest": digest }))
}

/// Tells how the `expect` lines of `document` have fared.
pub(super) fn verdicts(
    document: &Node,
    verdicts: &[Verdict],
    output: &mut Output,
) -> Result<Ending, Failure> {
    let written = document
        .get("expect")
        .into_iter()
        .flat_map(|list| list.children());
    let (mut met, mut skipped, mut unmet) = (0, 0, 0);
    for (expectation, verdict) in written.zip(verdicts) {
        let (count, result, at) = match verdict {
            Verdict::Met(at) => (&mut met, "met", Some(at.as_secs_f64())),
            Verdict::Unmet(at) => (&mut unmet, "unmet", Some(at.as_secs_f64())),
            Verdict::Open => (&mut skipped, "skipped", None),
        };
        *count += 1;
        if let Verdict::Unmet(at) = verdict {
            output.say(expectation.origin.fault(format_args!(
                "unmet at {} s: {expectation}",
                at.as_secs_f64()
            )))?;
        }
        output.emit(|| json!({ "kind": "expect", "expect": expectation.to_string(), "line": expectation.origin.line, "result": result, "at": at }))?;
    }
    if !verdicts.is_empty() {
        let others = [(unmet, "unmet"), (skipped, "not yet due")]
            .into_iter()
            .filter(|&(count, _)| count > 0);
        let others: Vec<_> = others
            .map(|(count, what)| format!(", {count} {what}"))
            .collect();
        output.say(format_args!("Expectations: {met} met{}.", others.concat()))?;
    }
    Ok(if unmet > 0 {
        Ending::Unmet
    } else {
        Ending::Success
    })
}
