//! What a designer wishes of a run, and how far one run falls short of it.

use std::str::FromStr;

use affect_core::{ActorId, Name};
use affect_load::{Diagnostic, Setting};
use affect_scenario::Verdict;
use affect_trace::Log;

use crate::commands::seeds::ends;
use crate::io::failure::Failure;
use crate::world::kind::{Run, RunOptions, Scenario};

/// One `--wish`.
#[derive(Clone, Debug)]
pub(crate) enum Wish {
    /// An `expect` line, as an inline table.
    Expect(String),
    Share(Share),
}

/// The share of their time that those called `who` are to spend in a mood or at a behavior.
#[derive(Clone, Debug)]
pub(crate) struct Share {
    pub(crate) written: String,
    who: Name,
    what: Name,
    least: f64,
    most: f64,
}

impl FromStr for Wish {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        const FORM: &str =
            "write it as WHO.MOOD=20..40% or WHO.BEHAVIOR=0..10%, or as an `expect` line in braces";
        let written = written.trim();
        if written.starts_with('{') {
            Setting::new("--wish", "expect", written)?;
            return Ok(Self::Expect(written.to_owned()));
        }
        let (subject, range) = written.split_once('=').ok_or(FORM)?;
        let (who, what) = subject.rsplit_once('.').ok_or(FORM)?;
        let (least, most) = ends(range.strip_suffix('%').ok_or(FORM)?).ok_or(FORM)?;
        let share = |text: &str| {
            let percent = text.trim().trim_end_matches('%').parse().ok();
            let percent = percent.filter(|percent: &f64| (0.0..=100.0).contains(percent));
            percent
                .map(|percent| percent / 100.0)
                .ok_or("a share runs from 0 to 100%")
        };
        let (least, most) = (share(least)?, share(most)?);
        if least > most {
            return Err("the second end must not be below the first".to_owned());
        }
        Ok(Self::Share(Share {
            written: written.to_owned(),
            who: who.trim().trim_matches('"').into(),
            what: what.trim().into(),
            least,
            most,
        }))
    }
}

impl Share {
    pub(crate) fn check(&self, scenario: &dyn Scenario) -> Result<(), Failure> {
        let kinds = scenario.blank_tally().kinds;
        let kind = kinds
            .iter()
            .find(|kind| self.who == *kind.name)
            .ok_or_else(|| {
                Failure::unknown(
                    "character",
                    self.who.as_str(),
                    kinds.iter().map(|kind| kind.name.as_str()),
                )
            })?;
        let behaviors = kind
            .behaviors
            .iter()
            .filter(|each| scenario.can_time(&each.name));
        let known = kind
            .moods
            .iter()
            .chain(behaviors)
            .map(|each| each.name.as_str());
        match known.clone().filter(|&known| self.what == *known).count() {
            0 => Err(Failure::unknown(
                &format!("mood or behavior of {}", kind.name),
                self.what.as_str(),
                known,
            )),
            1 => Ok(()),
            _ => Err(Failure::new(format_args!(
                "`{}` is both a mood and a behavior; rename one",
                self.what
            ))),
        }
    }

    /// For the tick that was just played: how many of them are at it, and how many are present.
    fn count(&self, run: &dyn Run) -> [usize; 2] {
        let world = run.world();
        let is_meant =
            |&who: &ActorId| world.is_present(who) && self.who == *world.kind(who).as_str();
        let is_at_it = |who| {
            world.mood(who).is_some_and(|mood| mood.is_a(&self.what))
                || run.is_doing(who, &self.what)
        };
        let meant = world.actors().filter(is_meant);
        meant.fold([0, 0], |[at_it, present], who| {
            [at_it + usize::from(is_at_it(who)), present + 1]
        })
    }
}

/// For each expectation and then each of `shares`, how far the run on `seed` falls short of it; 0 if it is met.
pub(crate) fn shortfalls(
    scenario: &dyn Scenario,
    shares: &[Share],
    seed: u64,
) -> Result<Vec<f64>, Diagnostic> {
    let mut run = scenario.start(RunOptions {
        seed,
        ..RunOptions::default()
    })?;
    let (mut counts, mut log) = (vec![[0, 0]; shares.len()], Log::default());
    while run.goes_on() {
        run.tick(&mut log);
        for (share, [at_it, present]) in shares.iter().zip(&mut counts) {
            let more = share.count(&*run);
            (*at_it, *present) = (*at_it + more[0], *present + more[1]);
        }
    }
    let expectations = run
        .verdicts()
        .iter()
        .map(|verdict| f64::from(!matches!(verdict, Verdict::Met(_))));
    let shares = shares.iter().zip(counts).map(|(share, [at_it, present])| {
        let found = at_it as f64 / present.max(1) as f64;
        let gap = (found - found.clamp(share.least, share.most)).abs();
        // The gap shows the search which way to go while no seed meets the wish.
        if gap > 0.0 { 1.0 + gap } else { 0.0 }
    });
    Ok(expectations.chain(shares).collect())
}
