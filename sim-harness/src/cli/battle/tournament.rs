//! Loading a tournament of battles, and holding it for `experiment`.

use std::path::{Path, PathBuf};

use affect_core::Name;
use rayon::prelude::*;
use serde_json::json;

use super::scenario::{BattleScenario, Strategies, WorldKind, beside};
use crate::cli::built_in::{self, Everywhere, MAIN_FILE, PREFIX};
use crate::cli::duel::shelf;
use crate::cli::failure::{Ending, Failure};
use crate::cli::output::Output;
use crate::cli::scenario::Changes;
use crate::cli::sort::read;
use crate::cli::{experiment, files};
use crate::experiment::MOST_OF_A_KIND;
use crate::experiment::tournament::{Results, Tournament, TournamentSpec};
use crate::load::document::Node;
use crate::load::splice::{Content, Splicer};
use crate::load::{Diagnostic, Diagnostics};
use crate::report::battle::tournament as report;
use crate::worlds::battle::Plan;

/// They lie beside the scenario that they are about, so that `new` copies them with it.
pub(in crate::cli) const BUILT_IN: [&str; 3] = ["minds", "goals", "mirror"];
const OWN_MAP: &str = "own";

pub(in crate::cli) fn built_in(name: &str) -> PathBuf {
    Path::new(PREFIX)
        .join("skirmish/tournaments")
        .join(name)
        .with_extension("toml")
}

pub(in crate::cli) fn load(
    path: &Path,
    bytes: &[u8],
    changes: &experiment::Changes,
) -> Result<Tournament, Diagnostics> {
    let mut splicer = Splicer::new(&Everywhere);
    let document = splicer.read(path, bytes, Content::Plain);
    let mut diagnostics = splicer.diagnostics;
    let tournament = document.and_then(|mut document| {
        diagnostics.check(WorldKind::Battle.claim(&mut document))?;
        let mut spec: TournamentSpec = document.salvage(&mut diagnostics)?;
        spec.seed = changes.seed.or(spec.seed);
        spec.battles = changes.repeats.or(spec.battles);
        let maps = maps(&spec, &document, &mut diagnostics)?;
        document.check(
            Tournament::compile(&spec, shelf::stem(path).as_str(), maps),
            &mut diagnostics,
        )
    });
    diagnostics.finish(tournament)
}

/// The scenario that a file names: a built-in one, a folder or a file.
pub(in crate::cli) fn scenario_named(node: &Node, written: &str) -> Result<PathBuf, Diagnostic> {
    let path = beside(node, written);
    if written.contains(['.', '/', '\\']) || path.exists() {
        return Ok(if path.is_dir() {
            path.join(MAIN_FILE)
        } else {
            path
        });
    }
    let unknown = || {
        node.origin.fault(
            Failure::unknown("scenario", written, built_in::names())
                .lines()
                .concat(),
        )
    };
    Ok(Path::new(PREFIX)
        .join(built_in::find(written).ok_or_else(unknown)?.path())
        .join(MAIN_FILE))
}

fn maps(
    spec: &TournamentSpec,
    document: &Node,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<(Name, Plan)>> {
    let named = document.get("scenario").zip(spec.scenario.as_deref());
    let named = named.ok_or_else(|| document.origin.fault("a tournament needs a `scenario`"));
    let scenario =
        diagnostics.check(named.and_then(|(node, written)| scenario_named(node, written)))?;
    let (node, own) = (
        document.get("maps").unwrap_or(document),
        [OWN_MAP.to_owned()],
    );
    let written = Some(spec.maps.as_slice())
        .filter(|maps| !maps.is_empty())
        .unwrap_or(&own);
    if written.len() > MOST_OF_A_KIND {
        diagnostics.add(
            node.origin
                .fault(format_args!("the limit is {MOST_OF_A_KIND} `maps`")),
        );
        return None;
    }
    let load = |written: &String| {
        let map = (Name::new(OWN_MAP) != **written).then(|| beside(node, written));
        if let Some(Err(fault)) = map.as_deref().map(read) {
            diagnostics.add(
                node.origin
                    .fault(format_args!("`{written}` {}", fault.message())),
            );
            return None;
        }
        let loaded = BattleScenario::load(
            &scenario,
            Changes {
                settings: &[],
                map: map.as_deref(),
                ..Changes::default()
            },
            Strategies::All,
        );
        Some((
            shelf::stem(Path::new(written)),
            diagnostics.check(loaded)?.plan,
        ))
    };
    Vec::from_iter(written.iter().map(load))
        .into_iter()
        .collect()
}

/// Call it inside the pool that is to do the work.
pub(in crate::cli) fn fought(
    battles: u32,
    fight: impl Fn(u32) -> Results + Sync + Send,
) -> Results {
    // Summed in order, so that the number of threads cannot change a last digit.
    let all: Vec<Results> = (0..battles).into_par_iter().map(fight).collect();
    all.into_iter().sum()
}

pub(in crate::cli) fn hold(
    tournament: &Tournament,
    pool: &rayon::ThreadPool,
    folder: &Path,
    output: &mut Output,
) -> Result<Ending, Failure> {
    let meetings = tournament.meetings();
    let progress = output.progress(meetings.len() as u64 * u64::from(tournament.battles), true);
    let meet = |meeting| {
        let fight = |number| {
            progress.inc(1);
            tournament.fight(meeting, number)
        };
        (meeting, pool.install(|| fought(tournament.battles, fight)))
    };
    let results: Vec<_> = meetings.into_iter().map(meet).collect();
    progress.finish_and_clear();

    let lines: Vec<_> = results
        .iter()
        .map(|(meeting, results)| report::line(tournament, *meeting, results))
        .collect();
    let document = json!({ "format": 1, "title": tournament.title, "battles": tournament.battles, "seed": tournament.seed, "meetings": lines });
    files::write(
        &folder.join("results.json"),
        format!("{document:#}\n").as_bytes(),
    )?;
    files::write(
        &folder.join("meetings.csv"),
        &report::csv(tournament, &results).map_err(Failure::new)?,
    )?;
    report::text(tournament, &results)
        .iter()
        .try_for_each(|line| output.say(line))?;
    lines
        .into_iter()
        .try_for_each(|line| output.emit(|| line))?;
    output.say(format_args!("The tables are in `{}`.", folder.display()))?;
    Ok(Ending::Success)
}
