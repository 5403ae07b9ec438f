//! The `duel` command.

use std::path::PathBuf;

use affect_games::duel::{Match, Side};
use affect_games::stream;
use affect_trace::line::Header;
use affect_trace::{Log, Tracer};
use clap::Args;

use super::recording::RecordOptions;
use crate::io::failure::{Exit, Failure};
use crate::io::numbers::at_least_one;
use crate::io::output::Output;
use crate::world::mention::Mention;
use crate::worlds::duel::commentary::{self, Commentator};
use crate::worlds::duel::fighters;
use crate::worlds::duel::trace::{self, ObservedDuel};

#[derive(Debug, Args)]
#[command(after_help = fighters::fighters_help())]
pub(crate) struct Duel {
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
    #[arg(long, value_name = "N", conflicts_with = "record", value_parser = at_least_one::<u32>)]
    duels: Option<u32>,
    /// The source of all chance
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    records: RecordOptions,
}

impl Duel {
    pub(crate) fn run(self, output: &mut Output) -> Result<Exit, Failure> {
        let rules = fighters::rules(self.rules.as_deref())?.value;
        let challenger = fighters::mind(
            Mention::argument(&self.challenger),
            &rules,
            Side::Challenger,
        )?;
        let opponent = fighters::mind(Mention::argument(&self.opponent), &rules, Side::Opponent)?;
        let names = [challenger.name.as_str(), opponent.name.as_str()];
        let mut meeting = Match::new(&rules, &challenger.value, &opponent.value);
        let mut rng = stream(self.seed, "duel");

        if let Some(duels) = self.duels {
            let score = meeting.score(duels, &mut rng);
            output.say(commentary::score_sentence(names, score))?;
            output.emit(|| commentary::score_line(names, score))?;
            return Ok(Exit::Success);
        }
        let commentator = Commentator::new(&rules, names);
        let opening = meeting.opening();
        let follow = |audience| Tracer::new(&ObservedDuel::new(&opening, &commentator), audience);
        let (mut tracer, log) = self.records.audience().map(follow).transpose()?.unzip();
        let [title, ..] = commentator.heading();
        let mut recording = self.records.open(Header {
            title: Some(title),
            seed: Some(self.seed),
            unit: Some("AP".to_owned()),
            ..Header::default()
        })?;
        // Whoever pipes the story into `head` still wants the files.
        let mut told = output.say_all(commentator.heading());
        let mut recorded = Ok(());
        let (verdict, duel) = meeting.fight_logged(
            &mut rng,
            log.unwrap_or_else(|| Log::listening(None)),
            |duel, records| {
                for (side, event) in records.iter().filter_map(trace::event) {
                    if told.is_ok() {
                        told = (output.say(commentator.sentence(duel, side, event)))
                            .and_then(|()| output.emit(|| commentator.line(duel, side, event)));
                    }
                }
                if let (Some(tracer), Ok(())) = (&mut tracer, &recorded) {
                    let world = ObservedDuel::new(duel, &commentator);
                    let records = records.into_iter().map(|record| world.for_trace(record));
                    recorded = recording.add(&tracer.lines(&world, records.collect()));
                }
            },
        );
        recorded?;
        if let Some(tracer) = &mut tracer {
            let ending = commentator.verdict(&duel, verdict);
            recording.add(&tracer.end(&ObservedDuel::new(&duel, &commentator), Some(ending)))?;
        }
        let page = recording.finish()?;
        told?;
        output.say("")?;
        output.say(commentator.verdict(&duel, verdict))?;
        output.emit(|| commentary::end_line(&duel, verdict))?;
        output.say_all(page)?;

        Ok(Exit::Success)
    }
}
