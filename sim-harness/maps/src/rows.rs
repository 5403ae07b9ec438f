//! A map drawn as rows of text.

use std::collections::BTreeMap;

use affect_core::{KeyPath, Problems};
use pathfind::{Cell, Grid, Ground};

use crate::level::{Level, MOST_MARKS, MapSettings, check_size};

/// A fault, with the line of the text that it is on, from 0.
pub type RowFault = (Option<usize>, String);

/// What each symbol of the legend stands for.
pub fn legend(settings: &MapSettings) -> Result<BTreeMap<char, Ground>, Problems> {
    let mut problems = Problems::new();
    let mut legend = BTreeMap::from([('#', Ground::SOLID), ('.', Ground::OPEN)]);
    for (written, spec) in &settings.legend {
        let path = KeyPath::root().key("legend").key(written);
        let symbol = problems.check(
            &path,
            written
                .parse()
                .map_err(|_| format!("`{written}` is not one symbol")),
        );
        legend.extend(symbol.zip(problems.check(&path.key("cost"), spec.ground())));
    }
    problems.finish(legend)
}

pub fn level(
    text: &str,
    legend: &BTreeMap<char, Ground>,
    settings: &MapSettings,
) -> Result<Level, RowFault> {
    // Spaces at the end of a row are invisible, and indentation that all rows share is layout.
    let lines = || {
        text.lines()
            .map(str::trim_end)
            .enumerate()
            .filter(|(_, row)| !row.is_empty())
    };
    let (mut indent, mut height) = (usize::MAX, 0);
    for (line, row) in lines() {
        indent = indent.min(row.len() - row.trim_start_matches([' ', '\t']).len());
        height += 1;
        if height > Grid::MAX_SIDE as usize {
            return Err((
                Some(line),
                format!(
                    "this is row {height}, and the limit is {0} × {0} cells",
                    Grid::MAX_SIDE
                ),
            ));
        }
    }
    let rows = || lines().map(|(line, row)| (line, &row[indent..]));
    let width = rows().next().map_or(0, |(_, row)| row.chars().count());
    check_size(width, height, settings.longest_side).map_err(|message| (None, message))?;
    let mut marks = Vec::new();
    for (y, (line, row)) in rows().enumerate() {
        let length = row.chars().count();
        if length != width {
            return Err((
                Some(line),
                format!("row {y} has {length} cells, but row 0 has {width}"),
            ));
        }
        for (x, symbol) in row.chars().enumerate() {
            if symbol.is_alphanumeric() {
                if marks.len() == MOST_MARKS {
                    return Err((
                        Some(line),
                        format!(
                            "the limit is {MOST_MARKS} marked cells; letters and digits are marks, so draw terrain with other symbols"
                        ),
                    ));
                }
                marks.push((symbol, Cell::new(x as i32, y as i32)));
            } else if symbol == ' ' && !legend.contains_key(&symbol) {
                return Err((
                    Some(line),
                    format!("there is a space at [{x}, {y}]; write open cells as `.`"),
                ));
            } else if !legend.contains_key(&symbol) {
                return Err((
                    Some(line),
                    format!(
                        "unknown symbol `{symbol}` at [{x}, {y}]; add it to a scenario's `map.legend`, and use the map through that"
                    ),
                ));
            }
        }
    }
    let mut symbols = rows().flat_map(|(_, row)| row.chars());
    let ground = |_| {
        symbols
            .next()
            .and_then(|symbol| legend.get(&symbol).copied())
            .unwrap_or(Ground::OPEN)
    };
    let grid = Grid::from_fn(
        width as u32,
        height as u32,
        settings.neighbours.unwrap_or(pathfind::Topology::Eight),
        ground,
    );
    let marks = marks
        .into_iter()
        .map(|(symbol, cell)| (symbol.to_string(), cell))
        .collect();
    Ok(Level {
        grid: grid.map_err(|error| (None, error.to_string()))?,
        marks,
        warnings: Default::default(),
    })
}
