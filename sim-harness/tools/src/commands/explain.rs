//! The `explain` command.

use affect_core::{Calendar, Name};
use affect_report::inquiry::{Answer, Inquiry, Lead, NoAnswer, Question};
use affect_trace::Audience;
use clap::Args;
use serde_json::{Map, json};

use super::trace_source::TraceSource;
use crate::io::failure::{Exit, Failure};
use crate::io::output::{self, Output};

#[derive(Debug, Args)]
#[command(after_help = "Try `sim-harness explain ambush --who archer --why run`.")]
pub(crate) struct Explain {
    #[command(flatten)]
    source: TraceSource,
    /// The character, or a word of its name that no other has
    #[arg(long, value_name = "NAME")]
    who: Name,
    /// The moment [default: its last turning point]
    #[arg(long, value_name = "N")]
    tick: Option<u64>,
    /// The same as a time, such as the story gives: seconds, or a date such as "Day 2, 18:10"
    #[arg(long, value_name = "TIME", conflicts_with_all = ["tick", "why"], value_parser = time)]
    at: Option<Question>,
    /// Instead, the first time that it did or felt this, such as `run`, `afraid` or `detour`
    #[arg(long, value_name = "WORD", conflicts_with = "tick")]
    why: Option<String>,
    /// Instead, why it likes or dislikes this one: each deed, back through those who told of it
    #[arg(long, value_name = "NAME", conflicts_with = "why")]
    about: Option<Name>,
}

impl Explain {
    pub(crate) fn run(self, output: &mut Output) -> Result<Exit, Failure> {
        let (mut who, mut other) = (self.who.clone(), self.about.clone());
        let mut answer = self.ask(&who, other.as_ref())?;
        // A name that is put right is a whole one, so this ends.
        while let Err(NoAnswer::UnknownCharacter(unknown)) = &answer
            && let Some(meant) = unknown
                .meant()
                .filter(|&meant| !self.source.is_stream() && *meant != unknown.written)
        {
            if unknown.written == who {
                who = meant.clone()
            } else {
                other = Some(meant.clone())
            }
            answer = self.ask(&who, other.as_ref())?;
        }
        let Answer { explanation, leads } = answer.map_err(|blank| self.failure(blank))?;
        if self.tick.is_some_and(|tick| tick > explanation.tick) {
            output::complain(
                "warning",
                format_args!("the trace goes no further than tick {}", explanation.tick),
            );
        }
        output.say_all(explanation.to_string().lines())?;
        if leads.iter().any(|lead| lead.tick != explanation.tick) {
            output.say("")?;
            output.say("Moments to ask about with --tick")?;
            for Lead { tick, time, gist } in &leads {
                output.say(format_args!(
                    "  {tick:>6}  {time:>9}  {} {gist}",
                    explanation.who
                ))?;
            }
        }
        output.emit(|| {
            let sections = explanation.sections.iter();
            let sections: Map<_, _> = sections.map(|(topic, sentences)| (topic.name().to_owned(), json!(sentences))).collect();
            let leads: Vec<_> = leads.iter().map(|lead| json!({ "tick": lead.tick, "text": lead.gist })).collect();
            json!({
                "kind": "explanation", "who": explanation.who, "tick": explanation.tick, "headline": explanation.headline,
                "sections": sections, "moments": leads, "lines": explanation.sources,
            })
        })?;
        Ok(Exit::Success)
    }

    fn ask(&self, who: &Name, other: Option<&Name>) -> Result<Result<Answer, NoAnswer>, Failure> {
        let question = (self.tick.map(Question::At))
            .or(self.at.clone())
            .or(self.why.clone().map(Question::About))
            .unwrap_or(Question::Lately);
        let names = Vec::from_iter([who].into_iter().chain(&self.about).cloned());
        let audience = if self.about.is_some() {
            Audience::WithGossip(&names)
        } else {
            Audience::Named(&names)
        };
        let inquiry =
            |header| Inquiry::new(who.clone(), question, &header).about(other.cloned(), &header);
        Ok(self.source.show(audience, inquiry, Inquiry::add)?.answer())
    }

    fn failure(&self, blank: NoAnswer) -> Failure {
        let who = &self.who;
        match blank {
            NoAnswer::UnknownCharacter(unknown) => unknown.into(),
            NoAnswer::Over(last) => Failure::new(format_args!("the run ends at tick {last}")),
            NoAnswer::NoSuchDate => Failure::new(
                "that date is before the run, or the run has no calendar; give `--at` in seconds",
            ),
            NoAnswer::NotYet => Failure::new(format_args!(
                "the trace holds nothing of `{who}` until after that tick"
            )),
            NoAnswer::Never(known) => Failure::new(format_args!(
                "nothing that `{who}` does or feels is called `{}`; without `--why` you get its turning points, or try one of: {}",
                self.why.as_deref().unwrap_or_default(),
                Vec::from_iter(known).join(", ")
            )),
        }
    }
}

fn time(written: &str) -> Result<Question, &'static str> {
    if Calendar::default()
        .starting_at("00:00")
        .and_then(|calendar| calendar.time(written))
        .is_some()
    {
        return Ok(Question::On(written.to_owned()));
    }
    let time = written.trim_end_matches('s').trim().parse().ok();
    time.filter(|time: &f64| time.is_finite() && *time >= 0.0)
        .map(Question::When)
        .ok_or("use a time such as 17.5, or a date such as \"Day 2, 18:10\"")
}
