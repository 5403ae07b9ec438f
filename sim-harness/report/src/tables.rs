//! Tables for the terminal and for spreadsheets.

use affect_core::Name;

/// The first column to the left, and the others to the right.
pub fn aligned(rows: &[Vec<String>]) -> Vec<String> {
    let width = |column: usize| {
        rows.iter()
            .filter_map(|row| Some(row.get(column)?.chars().count()))
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let cell = |(column, text): (usize, &String)| match widths[column] {
        width if column == 0 => format!("{text:<width$}"),
        width => format!("  {text:>width$}"),
    };
    rows.iter()
        .map(|row| row.iter().enumerate().map(cell).collect())
        .collect()
}

pub fn finished(table: csv::Writer<Vec<u8>>) -> csv::Result<Vec<u8>> {
    table
        .into_inner()
        .map_err(|error| error.into_error().into())
}

/// A name that no spreadsheet takes for a formula.
pub fn inert(name: &Name) -> String {
    let is_live = name.as_str().trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{name}", if is_live { "'" } else { "" })
}
