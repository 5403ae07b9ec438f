//! The first and last lines of a run, in any world.

use std::io::BufWriter;

use affect_load::Node;
use affect_scenario::{ScenarioInfo, Verdict};
use affect_trace::prose::counted;
use serde_json::json;
use xxhash_rust::xxh3::Xxh3;

use crate::io::failure::{Exit, Failure};
use crate::io::output::Output;

pub(crate) fn headings(info: &ScenarioInfo, output: &mut Output) -> Result<(), Failure> {
    for heading in [&info.title, &info.about].into_iter().flatten() {
        output.say_all(heading.trim().lines().chain([""]))?;
    }
    Ok(())
}

/// A hash of the whole `state` of a run.
pub(crate) fn digest(state: &impl serde::Serialize) -> Result<u128, Failure> {
    let hasher = postcard::to_io(state, BufWriter::new(Xxh3::new())).map_err(Failure::new)?;
    Ok(hasher.into_inner().map_err(Failure::new)?.digest128())
}

/// The last line.
pub(crate) fn sign(
    digest: u128,
    seed: u64,
    ticks: u64,
    ending: Option<String>,
    output: &mut Output,
) -> Result<(), Failure> {
    let digest = format!("{digest:032x}");
    output.say(format_args!(
        "seed {seed}, {}, digest {digest}",
        counted(ticks as usize, "tick")
    ))?;
    output.emit(|| json!({ "kind": "end", "seed": seed, "ticks": ticks, "ending": ending, "digest": digest }))
}

/// Tells how the `expect` lines of `document` have fared.
pub(crate) fn verdicts(
    document: &Node,
    verdicts: &[Verdict],
    output: &mut Output,
) -> Result<Exit, Failure> {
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
        Exit::Unmet
    } else {
        Exit::Success
    })
}
