//! The `path` command.

use std::path::{Path, PathBuf};

use clap::Args;
use pathfind::{Cell, Costs, Grid, Query, Route, Search, Terrain};
use serde_json::{Value, json};

use super::failure::{Ending, Failure};
use super::files::{self, Disk};
use super::output::Output;
use crate::load::map::moving_ai::{self, Trial};
use crate::load::source::{Limit, Source};
use crate::load::{self, Diagnostics, MapSettings};
use crate::report::{counted, rounded};

#[derive(Debug, Args)]
pub(super) struct FindPath {
    /// A map: Moving AI, or rows of text
    map: PathBuf,
    /// The column and row to start at
    #[arg(long, value_name = "X,Y", value_parser = cell, requires = "to", required_unless_present = "scen", allow_hyphen_values = true)]
    from: Option<Cell>,
    /// The column and row to reach
    #[arg(long, value_name = "X,Y", value_parser = cell, requires = "from", allow_hyphen_values = true)]
    to: Option<Cell>,
    /// A Moving AI file of queries
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    scen: Option<PathBuf>,
    /// A positive multiplier for each cell
    #[arg(long, value_name = "FILE.csv")]
    costs: Option<PathBuf>,
}

fn cell(written: &str) -> Result<Cell, &'static str> {
    let cell = written
        .split_once(',')
        .and_then(|(x, y)| Some(Cell::new(x.trim().parse().ok()?, y.trim().parse().ok()?)));
    cell.ok_or("write the column and the row as whole numbers, as in 3,4")
}

impl FindPath {
    pub(super) fn run(self, output: &mut Output) -> Result<Ending, Failure> {
        let grid = load::map(
            &self.map,
            &files::read(&self.map)?,
            &Disk,
            &MapSettings::default(),
        )?
        .grid;
        let map = self
            .costs
            .as_deref()
            .map(|path| load::costs(path, &files::read(path)?, &grid))
            .transpose()?;
        let costs: &dyn Costs = map.as_ref().map_or(&Terrain, |map| map);
        match (self.from.zip(self.to), &self.scen) {
            (Some((from, to)), _) => self.one(&grid, costs, from, to, output)?,
            (None, Some(path)) => self.many(&grid, costs, path, output)?,
            (None, None) => return Err(Failure::new("give `--from` and `--to`, or `--scen`")),
        }
        Ok(Ending::Success)
    }

    fn one(
        &self,
        grid: &Grid,
        costs: &dyn Costs,
        from: Cell,
        to: Cell,
        output: &mut Output,
    ) -> Result<(), Failure> {
        let mut search = Search::new();
        let route = search
            .find(grid, costs, Query::new(from, to))
            .map_err(Failure::new)?;
        output.say(words(from, to, route))?;
        output.say(
            route
                .cells()
                .iter()
                .map(|cell| format!("{},{}", cell.x, cell.y))
                .collect::<Vec<_>>()
                .join(" "),
        )?;
        output.emit(|| {
            let mut line = data(route);
            line["cells"] = json!(route.cells());
            line
        })
    }

    fn many(
        &self,
        grid: &Grid,
        costs: &dyn Costs,
        path: &Path,
        output: &mut Output,
    ) -> Result<(), Failure> {
        let source = Source::decode(path, &files::read(path)?, Limit::Map)?;
        let trials = moving_ai::trials(&source)?;
        let (mut search, mut faults) = (Search::new(), Diagnostics::default());
        // A search with no budget only checks its query, so no answer is printed from a faulty file.
        for trial in &trials {
            let query = Query::new(trial.from, trial.to)
                .all_or_nothing()
                .with_budget(pathfind::Expansions(0));
            faults.check(
                search
                    .find(grid, costs, query)
                    .map_err(|error| source.fault(trial.line, error)),
            );
        }
        faults.finish(Some(()))?;
        let mut matching = 0;
        for &Trial {
            line,
            from,
            to,
            optimal_length,
        } in &trials
        {
            let route = search
                .find(grid, costs, Query::new(from, to))
                .map_err(|error| source.fault(line, error))?;
            // Some files give two decimals.
            matching +=
                usize::from(route.reached() && (route.length() - optimal_length).abs() <= 0.01);
            output.say(words(from, to, route))?;
            output.emit(|| data(route))?;
        }
        output.say(format_args!(
            "{matching} of {} have the length that the file gives.",
            counted(trials.len(), "route")
        ))
    }
}

fn words(from: Cell, to: Cell, route: &Route) -> String {
    let shortfall = route
        .cells()
        .last()
        .filter(|_| !route.reached())
        .map(|nearest| format!("out of reach; nearest is {nearest}, at "))
        .unwrap_or_default();
    format!(
        "{from} to {to}: {shortfall}length {:.2}, cost {:.2}",
        route.length(),
        route.cost()
    )
}

fn data(route: &Route) -> Value {
    json!({ "reached": route.reached(), "length": rounded(route.length()), "cost": route.cost() })
}
