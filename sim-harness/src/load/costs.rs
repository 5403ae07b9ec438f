//! A CSV file with one cost multiplier for each cell of a map.

use std::path::Path;

use pathfind::{CostMap, Grid};

use super::Diagnostics;
use super::source::{Limit, Source};

/// Loads a multiplier for each cell of `grid` from the `bytes` of the CSV file at `path`.
/// Fields may be split by commas, by semicolons or by tabs; the last two allow decimal commas.
pub fn costs(path: &Path, bytes: &[u8], grid: &Grid) -> Result<CostMap, Diagnostics> {
    let source = Source::decode(path, bytes, Limit::Map)?;
    let (width, height) = (grid.width() as usize, grid.height() as usize);
    // Spreadsheets may announce their separator in a first line.
    let rows = || {
        source
            .lines()
            .skip_while(|(_, line)| line.starts_with("sep="))
    };
    let first = rows().next().map_or("", |(_, line)| line);
    let separator = [b';', b'\t']
        .into_iter()
        .find(|&separator| first.contains(char::from(separator)));
    let separator = separator.unwrap_or(if width == 1 { b';' } else { b',' });
    let mut reader = csv::ReaderBuilder::new();
    reader
        .has_headers(false)
        .delimiter(separator)
        .trim(csv::Trim::All);

    let mut diagnostics = Diagnostics::default();
    let mut multipliers = Vec::new();
    let mut count = 0;
    for (line, text) in rows() {
        let record = reader
            .from_reader(text.as_bytes())
            .into_records()
            .next()
            .and_then(Result::ok)
            .unwrap_or_default();
        let length = record.len()
            - record
                .iter()
                .rev()
                .take_while(|field| field.is_empty())
                .count();
        if length == 0 {
            continue;
        }
        count += 1;
        let row = if length == width {
            record
                .iter()
                .take(length)
                .enumerate()
                .map(|(x, field)| multiplier(x, field))
                .collect()
        } else {
            Err(format!(
                "this row has {length} values, but the map is {width} cells wide"
            ))
        };
        multipliers.extend(
            diagnostics
                .check::<Vec<f32>>(row.map_err(|message| source.fault(line, message)))
                .into_iter()
                .flatten(),
        );
        if diagnostics.are_enough() {
            break;
        }
    }
    if diagnostics.is_empty() && count != height {
        diagnostics.add(source.fault(
            None,
            format_args!("there are {count} rows, but the map has {height}"),
        ));
    }
    diagnostics.finish(Some(()))?;
    CostMap::new(grid, multipliers).map_err(|error| source.fault(None, error).into())
}

fn multiplier(x: usize, field: &str) -> Result<f32, String> {
    let number = field
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|number| (1e-6..=1e9).contains(number));
    number.ok_or_else(|| format!("`{field}` in column {x} is not a multiplier; use a positive number from 0.000001 to 1000000000"))
}
