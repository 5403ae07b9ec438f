//! The `explain` command.

use affect_core::Name;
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
    /// The same as a time, such as the story gives
    #[arg(long, value_name = "SECONDS", conflicts_with_all = ["tick", "why"], value_parser = time)]
    at: Option<f64>,
    /// Instead, the first time that it did or felt this, such as `run`, `afraid` or `detour`
    #[arg(long, value_name = "WORD", conflicts_with = "tick")]
    why: Option<String>,
}

impl Explain {
    pub(crate) fn run(self, output: &mut Output) -> Result<Exit, Failure> {
        let mut answer = self.ask(&self.who)?;
        if let Err(NoAnswer::UnknownCharacter(unknown)) = &answer
            && let Some(meant) = unknown.meant().filter(|_| !self.source.is_stream())
        {
            answer = self.ask(meant)?;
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

    fn ask(&self, who: &Name) -> Result<Result<Answer, NoAnswer>, Failure> {
        let question = (self.tick.map(Question::At))
            .or(self.at.map(Question::When))
            .or(self.why.clone().map(Question::About))
            .unwrap_or(Question::Lately);
        let audience = Audience::Named(std::slice::from_ref(who));
        let inquiry = |header| Inquiry::new(who.clone(), question, &header);
        Ok(self.source.show(audience, inquiry, Inquiry::add)?.answer())
    }

    fn failure(&self, blank: NoAnswer) -> Failure {
        let who = &self.who;
        match blank {
            NoAnswer::UnknownCharacter(unknown) => unknown.into(),
            NoAnswer::Over(last) => Failure::new(format_args!("the run ends at tick {last}")),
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

fn time(written: &str) -> Result<f64, &'static str> {
    let time = written.trim_end_matches('s').trim().parse().ok();
    time.filter(|time: &f64| time.is_finite() && *time >= 0.0)
        .ok_or("use a time such as 17.5")
}
