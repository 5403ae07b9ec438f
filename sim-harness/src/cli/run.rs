//! The `run` command.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::battle::scenario::WorldKind;
use super::battle::{self, Telling};
use super::crowds::Crowding;
use super::failure::{Ending, Failure};
use super::output::{self, Output};
use super::scenario::{self, Changes, Scenario};
use super::settings::Setting;
use super::telling::Teller;
use super::tracing::{self, Records};
use crate::load::document::Node;
use crate::report::story::Length;
use crate::report::tracers::GridTracer;
use crate::worlds::grid::{Verdict, World};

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
    #[command(flatten)]
    records: Records,
    #[command(flatten)]
    crowding: Crowding,
    /// Tell every deed and feeling, repeated and faint ones too
    #[arg(long, short, conflicts_with = "quiet")]
    verbose: bool,
    /// Tell only how it ends
    #[arg(long, short)]
    quiet: bool,
}

impl Run {
    pub(super) fn run(mut self, output: &mut Output) -> Result<Ending, Failure> {
        self.settings = self.crowding.after(&self.settings);
        let path = scenario::locate(&self.scenario)?;
        let changes = Changes {
            settings: &self.settings,
            map: self.map.as_deref(),
        };
        let length = (!self.quiet).then_some(if self.verbose {
            Length::Whole
        } else {
            Length::Short
        });
        if WorldKind::at(&path) == WorldKind::Battle {
            if self.records.audience().is_some() {
                return Err(Failure::new(
                    "a battle leaves no trace or report; `--json` gives its every decision",
                ));
            }
            self.crowding.refuse_in_a_battle()?;
            return battle::run(
                &path,
                changes,
                Telling {
                    seed: self.seed,
                    ticks: self.ticks,
                    length,
                },
                output,
            );
        }
        let scenario = Scenario::load(&path, changes)?;
        output::warn(&scenario.warnings);
        let seed = self.seed.unwrap_or(scenario.scene.seed);
        let mut world = World::new(&scenario.scene, seed);
        world.extend_to(self.ticks.unwrap_or(0));
        let mut teller =
            Teller::new(length).with_spotlight(scenario.scene.spotlight.filter(|_| !self.verbose));
        let tracer = self
            .records
            .audience()
            .map(|audience| GridTracer::new(&world, audience, &mut teller.log));
        let mut tracer = tracer.transpose()?;
        let mut recording = self.records.open(tracing::header(&scenario, seed))?;
        if !self.quiet {
            Teller::open(&scenario, output)?;
        }
        let progress = output.progress(self.ticks.unwrap_or(scenario.scene.ticks), self.quiet);
        let mut meter = self.crowding.start(&world)?;
        while world.goes_on(self.ticks) {
            world.tick(&mut teller.log);
            if let Some(tracer) = &mut tracer {
                recording.add(tracer.lines(&world, &mut teller.log))?;
            }
            teller.tell(&world, output)?;
            progress.inc(1);
        }
        meter.stop();
        progress.finish_and_clear();
        if !self.quiet {
            output.say("")?;
        }
        teller.close(&world, output)?;
        let ending = verdicts(&scenario.document, &world.verdicts, output)?;
        recording.add(tracer.iter_mut().flat_map(|tracer| tracer.end(&world)))?;
        recording.finish(output)?;
        meter.tell(&world, output)?;
        Teller::sign(&world, seed, output).map(|()| ending)
    }
}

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
