//! Loading a tournament of battles, and holding it for `experiment`.

use std::path::Path;

use affect_core::Name;
use affect_games::MOST_OF_A_KIND;
use affect_games::battle::load::{BattleScenario, Strategies, claim};
use affect_games::battle::{BattleDefinition, Results, Tournament, TournamentSpec};
use affect_load::{Content, Diagnostics, Node, Splicer};
use rayon::prelude::*;
use serde_json::json;

use super::standings;
use crate::io::built_in::{self, Everywhere, scenario_named};
use crate::io::failure::{Exit, Failure};
use crate::io::files;
use crate::io::output::Output;
use crate::io::product::Product;
use crate::world::experiment::ExperimentOptions;

const OWN_MAP: &str = "own";

pub(crate) fn load(
    path: &Path,
    bytes: &[u8],
    changes: &ExperimentOptions,
) -> Result<Tournament, Diagnostics> {
    let mut splicer = Splicer::new(&Everywhere);
    let document = splicer.read(path, bytes, Content::Plain);
    let mut diagnostics = splicer.diagnostics;
    let tournament = document.and_then(|mut document| {
        diagnostics.check(claim(&mut document))?;
        let mut spec: TournamentSpec = document.salvage(&mut diagnostics)?;
        spec.seed = changes.seed.or(spec.seed);
        spec.battles = changes.repeats.or(spec.battles);
        let maps = maps(&spec, &document, &mut diagnostics)?;
        document.check(
            Tournament::compile(&spec, files::stem(path).as_str(), maps),
            &mut diagnostics,
        )
    });
    diagnostics.finish(tournament)
}

fn maps(
    spec: &TournamentSpec,
    document: &Node,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<(Name, BattleDefinition)>> {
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
        let map = (Name::new(OWN_MAP) != **written).then(|| node.origin.beside(written));
        if let Some(Err(fault)) = map.as_deref().map(built_in::read) {
            diagnostics.add(
                node.origin
                    .fault(format_args!("`{written}` {}", fault.message())),
            );
            return None;
        }
        let loaded = BattleScenario::load(
            &scenario,
            built_in::changes(&[], map.as_deref()),
            Strategies::All,
        );
        Some((
            files::stem(Path::new(written)),
            diagnostics.check(loaded)?.definition,
        ))
    };
    Vec::from_iter(written.iter().map(load))
        .into_iter()
        .collect()
}

/// Call it inside the pool that is to do the work.
pub(crate) fn fought(battles: u32, fight: impl Fn(u32) -> Results + Sync + Send) -> Results {
    // Summed in order, so that the number of threads cannot change a last digit.
    let all: Vec<Results> = (0..battles).into_par_iter().map(fight).collect();
    all.into_iter().sum()
}

pub(crate) const PRODUCTS: [(&str, Product); 2] = [
    (
        "results.json",
        Product {
            noun: "result of battles",
            opening: &["{\n  \"format\": 1,\n  \"title\": "],
        },
    ),
    (
        "meetings.csv",
        Product {
            noun: "table of meetings",
            opening: &["map,contender,opponent,won,"],
        },
    ),
];

pub(crate) fn hold(
    tournament: &Tournament,
    pool: &rayon::ThreadPool,
    folder: &Path,
    output: &mut Output,
) -> Result<Exit, Failure> {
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
        .map(|(meeting, results)| standings::line(tournament, *meeting, results))
        .collect();
    let document = json!({ "format": 1, "title": tournament.title, "battles": tournament.battles, "seed": tournament.seed, "meetings": lines });
    let table = standings::csv(tournament, &results).map_err(Failure::new)?;
    for ((name, product), bytes) in PRODUCTS
        .iter()
        .zip([format!("{document:#}\n").into_bytes(), table])
    {
        product.write(&folder.join(name), bytes)?;
    }
    output.say_all(standings::text(tournament, &results))?;
    output.emit_all(lines)?;
    output.say(format_args!("The tables are in `{}`.", folder.display()))?;
    Ok(Exit::Success)
}
