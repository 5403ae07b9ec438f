//! The committed strategies, and how the cost of a battle's event grows with the armies.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::harness::{self, Build};

const SKIRMISH: &str = "sim-harness/scenarios/skirmish";

/// How an army of each size stands, always with one fighter to twelve cells.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Layout {
    /// Both sides are strewn over a square map.
    Mixed,
    /// Two lines face each other as in `skirmish`, and grow longer.
    Lines,
    /// Each side has one end of a square map, so that most enemies are far off.
    Masses,
}

/// Trains `skirmish` and `hunt` from nothing, and writes their strategies where the binary takes them from.
pub(crate) fn strategies(shell: &Shell) -> Result<()> {
    let harness = harness::build(shell, Build::Release)?;
    cmd!(shell, "{harness} train {SKIRMISH}").run()?;
    Ok(cmd!(shell, "{harness} train sim-harness/scenarios/hunt").run()?)
}

/// The nanoseconds that an event takes on one thread, set-up included: the median of three tournaments.
pub(crate) fn event_cost(
    shell: &Shell,
    harness: &Path,
    layout: Layout,
    fighters: u32,
) -> Result<f64> {
    // About as many events at any size.
    let battles = 12_000 / fighters;
    let folder = shell.create_temp_dir()?;
    let (folder, skirmish) = (folder.path(), shell.current_dir().join(SKIRMISH));
    cmd!(shell, "{harness} new {folder} --from skirmish")
        .quiet()
        .ignore_stdout()
        .run()?;
    shell.write_file(
        folder.join("scenario.toml"),
        scenario(
            &shell.read_file(skirmish.join("scenario.toml"))?,
            layout,
            fighters,
        )?,
    )?;
    let tournament = folder.join("scale.toml");
    shell.write_file(&tournament, "world = 'battle'\nscenario = 'scenario.toml'\ncontenders = ['learned']\nopponents = ['thesis']")?;
    let (battles, mut costs) = (battles.to_string(), Vec::new());
    for _ in 0..3 {
        let began = Instant::now();
        let line = cmd!(shell, "{harness} experiment {tournament} --repeats {battles} --threads 1 --out {folder} --json").quiet().read()?;
        let events = serde_json::from_str::<serde_json::Value>(&line)?["events"]
            .as_f64()
            .context("no count of events")?;
        costs.push(began.elapsed().as_nanos() as f64 / events);
    }
    costs.sort_by(f64::total_cmp);
    Ok(costs[1])
}

/// The troops, minds and events of `skirmish` on a plain field, with an escape zone along one edge.
fn scenario(skirmish: &str, layout: Layout, fighters: u32) -> Result<String> {
    let cells = 12 * fighters;
    let width = if let Layout::Lines = layout {
        24
    } else {
        cells.isqrt()
    };
    let (right, bottom) = (width - 1, cells / width - 1);
    let depth = if let Layout::Mixed = layout {
        right
    } else {
        width / 4
    };
    let between = |from, to| Some(&skirmish[skirmish.find(from)?..skirmish.find(to)?]);
    let (troops, rest) = between("[troops]", "[factions")
        .zip(between("[minds", "[[expect]]"))
        .context("`skirmish` is laid out anew")?;
    let army = format!(
        "army = {{ Soldier = {}, Archer = {} }}",
        fighters * 4 / 10,
        fighters / 10
    );
    let rows = vec![".".repeat(width as usize); bottom as usize + 1];
    Ok(format!(
        "world = 'battle'
        learning = 'learning.toml'
        map.rows = {rows:?}
        escape = 'north'
        places.north = {{ from = [0, 0], to = [{right}, 0] }}
        factions.Blue = {{ {army}, deploy = {{ from = [0, 1], to = [{depth}, {bottom}] }} }}
        factions.Red = {{ {army}, deploy = {{ from = [{}, 1], to = [{right}, {bottom}] }} }}
        {troops}{rest}",
        right - depth
    ))
}
