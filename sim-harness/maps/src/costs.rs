//! A CSV file with one cost multiplier for each cell of a map.

use std::fmt::Display;
use std::path::Path;

use affect_load::Diagnostics;
use csv::{ReaderBuilder, StringRecord, Trim};
use pathfind::{CostMap, Grid};

use affect_load::{Limit, Source};

/// Loads a multiplier for each cell of `grid` from the `bytes` of the CSV file at `path`.
/// Fields may be split by commas, by semicolons or by tabs, and decimals may have a comma.
pub fn costs(path: &Path, bytes: &[u8], grid: &Grid) -> Result<CostMap, Diagnostics> {
    let source = Source::decode(path, bytes, Limit::Map)?;
    let (width, height) = (grid.width() as usize, grid.height() as usize);
    // Spreadsheets may announce their separator in a first line.
    let rows = || {
        source
            .lines()
            .skip_while(|(_, line)| line.trim_start_matches('"').starts_with("sep="))
    };
    let first = rows().next().map_or("", |(_, line)| line);
    let separator = [';', '\t']
        .into_iter()
        .find(|&separator| first.contains(separator));
    let separator = separator.unwrap_or(if width == 1 { ';' } else { ',' });

    let mut diagnostics = Diagnostics::default();
    let (mut multipliers, mut marks, mut count) = (Vec::new(), DecimalMarks::default(), 0);
    for (line, text) in rows() {
        // A spreadsheet pads its rows, and adds empty ones.
        let text =
            text.trim_end_matches(|letter: char| letter == separator || letter.is_whitespace());
        if text.is_empty() {
            continue;
        }
        let row = fields(text, separator, width).and_then(|fields| {
            let read = fields.iter().enumerate().map(|(x, field)| {
                marks.note(field, line);
                multiplier(x, field)
            });
            read.collect::<Result<Vec<_>, _>>()
        });
        if row.as_ref().is_ok_and(Vec::is_empty) {
            continue;
        }
        count += 1;
        multipliers.extend(
            diagnostics
                .check(row.map_err(|message| source.fault(line, message)))
                .into_iter()
                .flatten(),
        );
        if count > height && diagnostics.is_empty() {
            return Err(source
                .fault(
                    line,
                    format_args!("the map has {height} rows, and this is one more"),
                )
                .into());
        } else if diagnostics.are_enough() || count > height + Diagnostics::ENOUGH {
            break;
        }
    }
    if diagnostics.is_empty() && count != height {
        diagnostics.add(source.fault(
            None,
            format_args!("there are {count} rows, but the map has {height}"),
        ));
    }
    if let Some((line, field)) = marks.doubtful(separator) {
        diagnostics.add(source.fault(line, format_args!("`{field}` may mean thousands or decimals; save the numbers without a thousands separator, and with a decimal point")));
    }
    diagnostics.finish(Some(()))?;
    CostMap::new(grid, multipliers).map_err(|error| source.fault(None, error).into())
}

/// As many as the map is wide, or none.
fn fields(row: &str, separator: char, width: usize) -> Result<StringRecord, String> {
    let misfit = |length: &dyn Display| {
        format!(
            "this row has {length} values, but the map is {width} cells wide; there can be no titles or headings"
        )
    };
    // The reader keeps eight bytes for each field. Decimal commas may double the count.
    if row.matches(separator).nth(2 * width + 100).is_some() {
        return Err(misfit(&"far too many"));
    }
    let mut reader = ReaderBuilder::new();
    reader
        .has_headers(false)
        .delimiter(separator as u8)
        .trim(Trim::All);
    let record = reader.from_reader(row.as_bytes()).into_records().next();
    let mut record = record.and_then(Result::ok).unwrap_or_default();
    record.truncate(
        record.len()
            - record
                .iter()
                .rev()
                .take_while(|field| field.is_empty())
                .count(),
    );
    match record.len() {
        length if length == 0 || length == width => Ok(record),
        length => Err(misfit(&length)),
    }
}

fn multiplier(x: usize, field: &str) -> Result<f32, String> {
    let number = field.parse().or_else(|_| field.replace(',', ".").parse());
    let number = number.ok().filter(|number| (1e-6..=1e9).contains(number));
    number.ok_or_else(|| format!("`{field:.80}` in column {x} is not a multiplier; use a positive number from 0.000001 to 1000000000"))
}

/// What a file shows of its way of writing numbers, since `1,250` alone could mean two things.
#[derive(Default)]
struct DecimalMarks {
    comma: Mark,
    point: Mark,
}

#[derive(Default)]
struct Mark {
    is_decimal_somewhere: bool,
    /// The first number in which it could split thousands, with its line.
    doubt: Option<(usize, String)>,
}

impl DecimalMarks {
    fn note(&mut self, field: &str, line: usize) {
        let Some(at) = field.find([',', '.']) else {
            return;
        };
        let mark = if field[at..].starts_with(',') {
            &mut self.comma
        } else {
            &mut self.point
        };
        if (1..=3).contains(&at) && field.len() == at + 4 && !field.starts_with('0') {
            mark.doubt.get_or_insert_with(|| (line, field.to_owned()));
        } else {
            mark.is_decimal_somewhere = true;
        }
    }

    /// Semicolons speak for decimal commas, and any other separator for points.
    fn doubtful(self, separator: char) -> Option<(usize, String)> {
        let has_commas = match (
            self.comma.is_decimal_somewhere,
            self.point.is_decimal_somewhere,
        ) {
            (true, false) => true,
            (false, true) => false,
            _ => separator == ';',
        };
        if has_commas {
            self.point.doubt
        } else {
            self.comma.doubt
        }
    }
}
