//! The `duel` command.

pub(super) mod learners;
pub(super) mod shelf;
pub(super) mod sorts;

use std::path::PathBuf;

use clap::Args;

use super::failure::{Ending, Failure};
use super::output::Output;
use super::tracing::Records;
use crate::experiment::stream;
use crate::report::duel::{self as report, Commentator};
use crate::report::tracers::trace_duel;
use crate::trace::line::Header;
use crate::worlds::duel::{Match, Side};
use shelf::Mention;

#[derive(Debug, Args)]
#[command(after_help = shelf::fighters_help())]
pub(super) struct Duel {
    /// A built-in fighter, a tree file, or a strategy from `train`
    #[arg(default_value = "smart")]
    challenger: String,
    /// Likewise; when both are free, he declares first
    #[arg(default_value = "all")]
    opponent: String,
    /// Other combatants, time limit or rewards [default: the thesis's]
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Fight so many duels and tell only the score
    #[arg(long, value_name = "N", conflicts_with = "record", value_parser = super::at_least_one::<u32>)]
    duels: Option<u32>,
    /// The source of all chance
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    records: Records,
}

impl Duel {
    pub(super) fn run(self, output: &mut Output) -> Result<Ending, Failure> {
        let rules = shelf::rules(self.rules.as_deref())?.value;
        let challenger = shelf::mind(
            Mention::argument(&self.challenger),
            &rules,
            Side::Challenger,
        )?;
        let opponent = shelf::mind(Mention::argument(&self.opponent), &rules, Side::Opponent)?;
        let names = [challenger.name.as_str(), opponent.name.as_str()];
        let mut meeting = Match::new(&rules, &challenger.value, &opponent.value);
        let mut rng = stream(self.seed, "duel");

        if let Some(duels) = self.duels {
            let score = meeting.score(duels, &mut rng);
            output.say(report::score_sentence(names, score))?;
            output.emit(|| report::score_line(names, score))?;
            return Ok(Ending::Success);
        }
        let commentator = Commentator::new(&rules, names);
        let traced = |audience| trace_duel(&mut meeting, &commentator, audience, &mut rng.clone());
        let lines = self.records.audience().map(traced).transpose()?;
        let [title, ..] = commentator.heading();
        let mut recording = self.records.open(Header {
            title: Some(title),
            seed: Some(self.seed),
            unit: Some("AP".to_owned()),
            ..Header::default()
        })?;
        recording.add(lines.into_iter().flatten())?;
        let page = recording.finish()?;
        commentator
            .heading()
            .into_iter()
            .try_for_each(|line| output.say(line))?;
        let mut told = Ok(());
        let (verdict, duel) = meeting.fight(&mut rng, |duel, side, event| {
            if told.is_ok() {
                told = (output.say(commentator.sentence(duel, side, event)))
                    .and_then(|()| output.emit(|| commentator.line(duel, side, event)));
            }
        });
        told?;
        output.say("")?;
        output.say(commentator.verdict(&duel, verdict))?;
        output.emit(|| report::end_line(&duel, verdict))?;
        page.map(|page| output.say(page)).transpose()?;

        Ok(Ending::Success)
    }
}
