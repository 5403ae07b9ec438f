//! The `run` command.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::failure::{Ending, Failure};
use super::output::{self, Output};
use super::scenario::{self, Changes, Scenario};
use super::settings::Setting;
use crate::report::story::{self, Length, Story};
use crate::report::{counted, lines};
use crate::worlds::grid::{Log, Verdict, World};

#[derive(Debug, Args)]
pub(super) struct Run {
    /// A scenario file, its folder, or the name of a built-in scenario
    scenario: PathBuf,
    /// The source of all chance [default: the scenario's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many ticks to run, from the scenario's start [default: the scenario's]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Play on this map instead; blocked starts move to the nearest open cell
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Change one value, as in characters.archer.profile.personality.neuroticism=0.8
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<Setting>,
    /// Tell every deed and feeling, repeated and faint ones too
    #[arg(long, short, conflicts_with = "quiet")]
    verbose: bool,
    /// Tell only how it ends
    #[arg(long, short)]
    quiet: bool,
}

impl Run {
    pub(super) fn run(self, output: &mut Output) -> Result<Ending, Failure> {
        let scenario = Scenario::load(
            &scenario::locate(&self.scenario)?,
            Changes {
                settings: &self.settings,
                map: self.map.as_deref(),
            },
        )?;
        scenario
            .warnings
            .iter()
            .for_each(|warning| output::complain("warning", warning));
        let seed = self.seed.unwrap_or(scenario.scene.seed);
        let mut world = World::new(&scenario.scene, seed);
        if !self.quiet {
            for heading in [&scenario.title, &scenario.about].into_iter().flatten() {
                output.say_all(heading.trim())?;
                output.say("")?;
            }
        }
        self.play(&mut world, output)?;

        let seconds = world.ticks as f64 * scenario.scene.tick.as_secs_f64();
        output.say(format_args!("After {} s:", crate::report::rounded(seconds)))?;
        story::epilogue(&world)
            .iter()
            .try_for_each(|line| output.say(line))?;
        if !self.quiet {
            world
                .stage
                .pieces
                .ids()
                .try_for_each(|who| output.emit(|| lines::standing(who, &world)))?;
        }
        let ending = verdicts(&scenario, &world, output)?;
        let state = postcard::to_stdvec(&world.state()).map_err(Failure::new)?;
        let digest = format!("{:032x}", xxhash_rust::xxh3::xxh3_128(&state));
        output.say(format_args!(
            "seed {seed}, {}, digest {digest}",
            counted(world.ticks as usize, "tick")
        ))?;
        output.emit(|| json!({ "kind": "end", "seed": seed, "ticks": world.ticks, "ending": world.ending, "digest": digest }))?;
        Ok(ending)
    }

    fn play(&self, world: &mut World<'_>, output: &mut Output) -> Result<(), Failure> {
        let ticks = self.ticks.unwrap_or(world.stage.scene.ticks);
        let mut log = if self.quiet {
            Log::default()
        } else {
            Log::listening()
        };
        let mut story = Story::new(if self.verbose {
            Length::Whole
        } else {
            Length::Short
        });
        let progress = output.progress(ticks, self.quiet);
        while world.goes_on(self.ticks) {
            world.tick(&mut log);
            if output.is_json() {
                log.drain()
                    .try_for_each(|record| output.emit(|| lines::line(&record, world)))?;
            } else if !self.quiet {
                story
                    .tell(log.drain(), world)
                    .iter()
                    .try_for_each(|line| output.say(line))?;
            }
            progress.inc(1);
        }
        progress.finish_and_clear();
        if self.quiet { Ok(()) } else { output.say("") }
    }
}

fn verdicts(
    scenario: &Scenario,
    world: &World<'_>,
    output: &mut Output,
) -> Result<Ending, Failure> {
    let written = scenario
        .document
        .get("expect")
        .into_iter()
        .flat_map(|list| list.children());
    let (mut met, mut skipped, mut unmet) = (0, 0, 0);
    for (expectation, verdict) in written.zip(&world.verdicts) {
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
    if !world.verdicts.is_empty() {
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
