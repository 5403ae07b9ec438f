//! The `path` command.

use std::path::{Path, PathBuf};

use affect_core::Name;
use affect_load::{Diagnostics, Limit, Setting, Source};
use affect_maps::moving_ai::Trial;
use affect_maps::{MapSettings, TileSpec, moving_ai};
use affect_report::picture::{Panel, Picture};
use affect_scenario::Simulation;
use affect_trace::line::Cost;
use affect_trace::prose::{counted, rounded};
use clap::Args;
use pathfind::{Blend, Cell, Clearance, Costs, Grid, Query, Route, Search, Terrain, Topology};
use serde_json::{Value, json};

use crate::io::built_in::{self, locate};
use crate::io::failure::{Exit, Failure};
use crate::io::files::{self, Disk};
use crate::io::output::{self, Output};
use crate::io::product::Product;
use crate::recognise;

const DRAWING: Product = Product {
    noun: "drawing of routes",
    opening: &[
        r#"<svg xmlns="http://www.w3.org/2000/svg" width=""#,
        r##"" font-family="sans-serif" font-size="14" fill="#"##,
    ],
};

#[derive(Debug, Args)]
pub(crate) struct FindPath {
    /// A map (Moving AI, Tiled, LDtk or rows of text), or with --who a scenario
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
    /// Draw the map, the layers and the route
    #[arg(long, value_name = "FILE.svg")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    on_map: OnMap,
    #[command(flatten)]
    in_scenario: InScenario,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "On a map")]
#[group(multiple = true, conflicts_with = "who")]
struct OnMap {
    /// A positive multiplier for each cell
    #[arg(long, value_name = "FILE.csv")]
    costs: Option<PathBuf>,
    /// The shape of the cells: eight, four, hex, hex_even_rows, hex_odd_columns or hex_even_columns [default: the map's, or eight]
    #[arg(long, value_name = "SHAPE", value_parser = topology)]
    neighbours: Option<Topology>,
    /// Route a unit that is this many cells across
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=64))]
    size: Option<u32>,
    /// Tiled and LDtk: the layers on which anything blocks
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    solid_layers: Option<Vec<String>>,
    /// Tiled and LDtk: the tiles that block, by id, class, terrain or IntGrid value
    #[arg(long, value_name = "TILE,…", value_delimiter = ',')]
    solid_tiles: Option<Vec<String>>,
    /// LDtk: which level [default: the first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "In a scenario")]
struct InScenario {
    /// Route as this character would, by all that it has learned and feels
    #[arg(long, value_name = "NAME")]
    who: Option<String>,
    /// How many ticks to play first [default: all]
    #[arg(long, value_name = "N", requires = "who")]
    ticks: Option<u64>,
    /// The source of all chance [default: the scenario's]
    #[arg(long, value_name = "N", requires = "who")]
    seed: Option<u64>,
    /// Change one value of the scenario
    #[arg(long = "set", value_name = "KEY=VALUE", requires = "who")]
    settings: Vec<Setting>,
}

fn cell(written: &str) -> Result<Cell, &'static str> {
    let cell = written
        .split_once(',')
        .and_then(|(x, y)| Some(Cell::new(x.trim().parse().ok()?, y.trim().parse().ok()?)));
    cell.ok_or("write the column and the row as whole numbers, as in 3,4")
}

fn topology(written: &str) -> Result<Topology, &'static str> {
    serde_json::from_value(written.to_lowercase().replace('-', "_").into())
        .map_err(|_| "use eight, four, hex, hex_even_rows, hex_odd_columns or hex_even_columns")
}

/// Where routes are sought, and at what cost.
#[derive(Clone, Copy)]
struct Field<'a, 'b> {
    grid: &'a Grid,
    costs: &'a dyn Costs,
    /// The same costs, when they have layers to tell of.
    blend: Option<&'a Blend<'b>>,
}

impl FindPath {
    pub(crate) fn run(self, output: &mut Output) -> Result<Exit, Failure> {
        match &self.in_scenario.who {
            Some(who) => self.run_in_scenario(who, output),
            None => self.run_on_map(output),
        }
    }

    fn run_on_map(&self, output: &mut Output) -> Result<Exit, Failure> {
        let OnMap {
            costs,
            neighbours,
            size,
            solid_layers,
            solid_tiles,
            level,
        } = &self.on_map;
        let tile = |written: &String| {
            written
                .trim()
                .parse()
                .map_or_else(|_| TileSpec::Name(written.as_str().into()), TileSpec::Id)
        };
        let mut settings = MapSettings::default();
        settings.neighbours = *neighbours;
        settings.solid_layers = solid_layers
            .as_ref()
            .map(|names| names.iter().map(|name| Name::new(name)).collect());
        settings.solid_tiles = solid_tiles
            .as_ref()
            .map(|tiles| tiles.iter().map(tile).collect());
        settings.level = level.as_deref().map(Name::new);
        let level = affect_maps::map(&self.map, &files::read(&self.map)?, &Disk, &settings)?;
        output::warn(&level.warnings);
        let costs = costs
            .as_deref()
            .map(|path| affect_maps::costs(path, &files::read(path)?, &level.grid))
            .transpose()?;
        let clearance = size
            .map(|size| Clearance::new(&level.grid, size))
            .transpose()
            .map_err(Failure::new)?;
        let grid = clearance.as_ref().map_or(&level.grid, Clearance::grid);
        if let Some(from) = self
            .from
            .filter(|&from| level.grid.is_open(from) && !grid.is_open(from))
        {
            let nearest = grid
                .nearest_open(from)
                .map_or("nor anywhere else".to_owned(), |cell| {
                    format!("but it does at {cell}")
                });
            return Err(Failure::new(format!(
                "a unit of that size does not fit at {from}, {nearest}"
            )));
        }
        self.answer(
            Field {
                grid,
                costs: costs.as_ref().map_or(&Terrain, |costs| costs),
                blend: None,
            },
            output,
        )
    }

    fn run_in_scenario(&self, who: &str, output: &mut Output) -> Result<Exit, Failure> {
        let InScenario {
            ticks,
            seed,
            settings,
            ..
        } = &self.in_scenario;
        let scenario =
            recognise::load_grid(&locate(&self.map)?, built_in::changes(settings, None))?;
        output::warn(scenario.warnings());
        let mut world = Simulation::new(&scenario, seed.unwrap_or(scenario.seed()));
        let entity = world.character_named(who).map_err(|known| {
            Failure::unknown("character", who, known.iter().map(String::as_str))
        })?;
        let mut unheeded = Default::default();
        while crate::worlds::grid::goes_on(&world, *ticks) {
            world.step(world.next_tick(), &mut unheeded);
        }
        let answer = |blend: &Blend<'_>| {
            self.answer(
                Field {
                    grid: world.grid(),
                    costs: blend,
                    blend: Some(blend),
                },
                output,
            )
        };
        world.with_costs(entity, answer).map_err(Failure::new)?
    }

    fn answer(&self, field: Field<'_, '_>, output: &mut Output) -> Result<Exit, Failure> {
        let mut picture = Picture {
            grid: field.grid,
            caption: String::new(),
            panels: panels(field),
            routes: Vec::new(),
            shortest: None,
        };
        let exit = match (self.from.zip(self.to), &self.scen) {
            (Some((from, to)), _) => {
                one(field, from, to, &mut picture, output).map(|()| Exit::Success)?
            }
            (None, Some(path)) => many(
                field,
                path,
                self.svg.is_some().then_some(&mut picture),
                output,
            )?,
            (None, None) => return Err(Failure::new("give `--from` and `--to`, or `--scen`")),
        };
        self.svg
            .as_ref()
            .map_or(Ok(()), |path| DRAWING.write(path, picture.to_svg()))?;
        Ok(exit)
    }
}

fn one(
    field: Field<'_, '_>,
    from: Cell,
    to: Cell,
    picture: &mut Picture<'_>,
    output: &mut Output,
) -> Result<(), Failure> {
    let mut search = Search::new();
    let shortest = field.blend.map(|_| {
        search
            .find(field.grid, &Terrain, Query::new(from, to))
            .map(|route| route.cells().to_vec())
    });
    let shortest = shortest.transpose().map_err(Failure::new)?;
    let route = search
        .find(field.grid, field.costs, Query::new(from, to))
        .map_err(Failure::new)?;
    let explained = field
        .blend
        .zip(shortest.as_ref())
        .map(|(blend, shortest)| [route.cells(), shortest].map(|cells| blend.explain(cells)));
    output.say(words(from, to, route))?;
    if let Some([taken, shortest]) = &explained {
        output.say(format_args!("this route:   {taken}"))?;
        output.say(format_args!("the shortest: {shortest}"))?;
    }
    output.say(
        route
            .cells()
            .iter()
            .map(|cell| format!("{},{}", cell.x, cell.y))
            .collect::<Vec<_>>()
            .join(" "),
    )?;
    picture.shortest = shortest.filter(|shortest| shortest != route.cells());
    picture.caption = words(from, to, route)
        + if picture.shortest.is_some() {
            " (dotted: the shortest route)"
        } else {
            ""
        };
    picture.routes.push(route.cells().to_vec());
    output.emit(|| {
        let mut line = data(route);
        line["cells"] = json!(route.cells());
        if let Some([taken, shortest]) = &explained {
            (line["parts"], line["shortest"]) =
                (json!(Cost::from(taken)), json!(Cost::from(shortest)));
        }
        line
    })
}

fn many(
    field: Field<'_, '_>,
    path: &Path,
    mut picture: Option<&mut Picture<'_>>,
    output: &mut Output,
) -> Result<Exit, Failure> {
    const MOST_DRAWN: usize = 50;
    let source = Source::decode(path, &files::read(path)?, Limit::Map)?;
    let trials = moving_ai::trials(&source)?;
    let (mut search, mut matching, mut faulty) = (Search::new(), 0, 0);
    for (
        position,
        &Trial {
            line,
            from,
            to,
            optimal_length,
        },
    ) in trials.iter().enumerate()
    {
        let route = match search.find(field.grid, field.costs, Query::new(from, to)) {
            Ok(route) => route,
            Err(error) => {
                faulty += 1;
                if faulty <= Diagnostics::ENOUGH {
                    output::complain("error", source.fault(line, &error));
                }
                // A program counts on one line for each query.
                output.emit(|| json!({ "reached": false, "error": error.to_string() }))?;
                continue;
            }
        };
        // Some files give two decimals.
        matching += usize::from(route.reached() && (route.length() - optimal_length).abs() <= 0.01);
        output.say(words(from, to, route))?;
        output.emit(|| data(route))?;
        if let Some(picture) = picture
            .as_mut()
            .filter(|_| position % trials.len().div_ceil(MOST_DRAWN) == 0)
        {
            picture.routes.push(route.cells().to_vec());
            picture.caption = format!(
                "{} of {}",
                picture.routes.len(),
                counted(trials.len(), "route")
            );
        }
    }
    output.say(format_args!(
        "{matching} of {} have the length that the file gives.",
        counted(trials.len(), "route")
    ))?;
    if faulty == 0 {
        return Ok(Exit::Success);
    }
    output.say(format_args!("{faulty} could not be searched for."))?;
    Ok(Exit::Faulty)
}

fn panels<'a>(Field { grid, costs, blend }: Field<'a, '_>) -> Vec<Panel<'a>> {
    let whole = Panel {
        title: "Cost of a step".to_owned(),
        added: Box::new(move |cell| grid.ground(cell).multiplier() * costs.multiplier(cell) - 1.0),
    };
    let layers = blend.into_iter().flat_map(|blend| {
        blend
            .shares(Cell::default())
            .enumerate()
            .map(move |(position, (name, _))| Panel {
                title: format!("Layer \"{name}\""),
                added: Box::new(move |cell| {
                    blend
                        .shares(cell)
                        .nth(position)
                        .map_or(0.0, |(_, share)| share)
                }),
            })
    });
    std::iter::once(whole).chain(layers).collect()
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
