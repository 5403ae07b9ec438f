//! The map and query files of Sturtevant's Moving AI benchmarks.

use affect_load::{Diagnostic, Diagnostics, Source};
use pathfind::{Cell, Grid, Ground, Topology};

use crate::level::{MapSettings, check_size};

const HEADER_KEYS: [&str; 3] = ["type", "height", "width"];

pub(crate) fn recognises(source: &Source) -> bool {
    let first_word = source.text.split_whitespace().next().unwrap_or_default();
    HEADER_KEYS
        .iter()
        .any(|key| first_word.eq_ignore_ascii_case(key))
}

pub(crate) fn grid(source: &Source, settings: &MapSettings) -> Result<Grid, Diagnostics> {
    let topology = settings.neighbours.unwrap_or(Topology::Eight);
    let mut lines = source.lines();
    let (width, height) = header(source, &mut lines)?;
    check_size(width, height, settings.longest_side)
        .map_err(|message| source.fault(None, message))?;
    let mut diagnostics = Diagnostics::default();
    let mut rows = Vec::with_capacity(height);
    for (number, row) in lines {
        let row = row.trim_start();
        if diagnostics.are_enough() {
            break;
        } else if rows.len() == height {
            diagnostics.add(source.fault(
                number,
                format_args!("the header says {height} rows, and this is one more"),
            ));
            break;
        } else if let Some(symbol) = row
            .chars()
            .find(|symbol| !matches!(symbol, '.' | 'G' | 'S' | '@' | 'O' | 'T' | 'W'))
        {
            diagnostics.add(source.fault(number, format_args!("unknown symbol `{symbol}`; `.`, `G` and `S` are open, `@`, `O`, `T` and `W` solid")));
        } else if row.len() != width {
            diagnostics.add(source.fault(
                number,
                format_args!(
                    "this row has {} cells, but the header says {width}",
                    row.len()
                ),
            ));
        }
        rows.push(row.as_bytes());
    }
    if diagnostics.is_empty() && rows.len() < height {
        diagnostics.add(source.fault(
            None,
            format_args!(
                "the header says {height} rows, but there are {}",
                rows.len()
            ),
        ));
    }
    diagnostics.finish(Some(()))?;
    let ground = |cell: Cell| match rows[cell.y as usize][cell.x as usize] {
        b'.' | b'G' | b'S' => Ground::OPEN,
        b'W' => Ground::SOLID.clear(),
        _ => Ground::SOLID,
    };
    Grid::from_fn(width as u32, height as u32, topology, ground)
        .map_err(|error| source.fault(None, error).into())
}

fn header<'a>(
    source: &Source,
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
) -> Result<(usize, usize), Diagnostic> {
    let (mut width, mut height) = (None, None);
    for (number, line) in lines {
        let mut words = line.split_whitespace();
        let key = words.next().unwrap_or_default().to_ascii_lowercase();
        let mut side = || {
            words
                .next()
                .and_then(|word| word.parse().ok())
                .ok_or_else(|| source.fault(number, format_args!("`{key}` needs a whole number")))
        };
        match key.as_str() {
            "type" => {}
            "width" => width = Some(side()?),
            "height" => height = Some(side()?),
            "map" => {
                return width.zip(height).ok_or_else(|| {
                    source.fault(number, "`width` and `height` must come before `map`")
                });
            }
            _ => return Err(source.fault(number, "expected `type`, `height`, `width` or `map`")),
        }
    }
    Err(source.fault(None, "the line `map` is missing"))
}

/// One line of a `.scen` file.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    pub line: usize,
    pub from: Cell,
    pub to: Cell,
    pub optimal_length: f64,
}

pub fn trials(source: &Source) -> Result<Vec<Trial>, Diagnostics> {
    let mut diagnostics = Diagnostics::default();
    let mut trials = Vec::new();
    for (line, text) in source.lines().skip_while(|(_, text)| {
        text.trim_start()
            .to_ascii_lowercase()
            .starts_with("version")
    }) {
        // Counted from the end, because the map's name may hold spaces.
        let words: Vec<&str> = text.split_whitespace().rev().take(9).collect();
        let trial = match words[..] {
            [length, to_y, to_x, from_y, from_x, _, _, _, _] => (|| {
                let cell = |x: &str, y: &str| Some(Cell::new(x.parse().ok()?, y.parse().ok()?));
                Some(Trial {
                    line,
                    from: cell(from_x, from_y)?,
                    to: cell(to_x, to_y)?,
                    optimal_length: length.replace(',', ".").parse().ok()?,
                })
            })(),
            _ => None,
        };
        let expected =
            "expected nine fields: bucket, map, width, height, start x and y, goal x and y, length";
        trials.extend(diagnostics.check(trial.ok_or_else(|| source.fault(line, expected))));
        if diagnostics.are_enough() {
            break;
        }
    }
    if trials.is_empty() && diagnostics.is_empty() {
        diagnostics.add(source.fault(None, "the file holds no queries"));
    }
    diagnostics.finish(Some(trials))
}
