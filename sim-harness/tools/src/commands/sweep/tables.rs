//! A sweep's figures as a table, as JSON Lines and as CSV.

use std::path::Path;

use affect_load::Node;
use affect_report::tables::{aligned, finished, inert};
use affect_trace::prose::{counted, rounded};
use hashbrown::HashMap;
use serde_json::{Map, Value, json};

use super::axes::{Axis, Combination};
use crate::io::text_lines::first_line;
use crate::world::tally::{Figure, Measure, Tally};

/// Those of the CSV, after the keys that are varied.
const HEADINGS: [&str; 9] = [
    "kind", "who", "name", "runs", "count", "total", "share", "mean", "skipped",
];

/// How many combinations stand side by side.
const COLUMNS: usize = 6;
const LONGEST_LABEL: usize = 72;

#[derive(Debug)]
pub(crate) struct Sheet<'a> {
    pub(crate) axes: &'a [Axis],
    pub(crate) columns: Vec<(Combination, Tally)>,
}

/// The rows under one heading. Combinations may differ in their characters, moods and actions, so a cell may be missing.
struct Section<'a> {
    heading: (Measure, Option<&'a str>),
    rows: Vec<(String, Vec<String>)>,
}

impl Sheet<'_> {
    pub(crate) fn text(&self) -> Vec<String> {
        let seeds = counted(
            self.columns
                .first()
                .map_or(0, |(_, tally)| tally.runs as usize),
            "seed",
        );
        let mut lines = vec![match self.axes {
            [] => format!("Over {seeds}:"),
            _ => format!(
                "Over {seeds} for each of {}:",
                counted(self.columns.len(), "combination")
            ),
        }];
        for block in self.columns.chunks(COLUMNS) {
            lines.push(String::new());
            lines.extend(
                aligned(&self.rows(block))
                    .iter()
                    .map(|line| line.trim_end().to_owned()),
            );
        }
        lines
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = Value> {
        let figures = self.figures().map(|(combination, runs, figure)| {
            let keys = self.axes.iter().map(|axis| axis.key.clone());
            let values: Map<_, _> = keys.zip(combination.values(self.axes).map(|value| data(value.setting.value()))).collect();
            let mut line = json!({
                "kind": figure.measure.name(), "values": values, "runs": runs, "who": figure.who, "name": figure.name,
                "count": figure.count, "total": figure.total, "share": figure.share().map(rounded), "mean": figure.mean.map(rounded),
            });
            if let Some(expected) = figure.expected {
                (line["skipped"], line["line"]) = (expected.skipped.into(), expected.line.into());
            }
            line
        });
        let runs: u64 = self.columns.iter().map(|(_, tally)| tally.runs).sum();
        figures.chain([json!({ "kind": "end", "combinations": self.columns.len(), "runs": runs })])
    }

    pub(crate) fn csv(&self) -> csv::Result<Vec<u8>> {
        let mut table = csv::Writer::from_writer(Vec::new());
        let text = |text: &str| inert(&text.into());
        table.write_record(
            self.axes
                .iter()
                .map(|axis| text(&axis.key))
                .chain(HEADINGS.map(str::to_owned)),
        )?;
        for (combination, runs, figure) in self.figures() {
            let values =
                combination
                    .values(self.axes)
                    .map(|value| match data(value.setting.value()) {
                        Value::Number(number) => number.to_string(),
                        Value::String(written) => text(&written),
                        _ => text(&value.written),
                    });
            let words = [
                figure.measure.name(),
                figure.who.unwrap_or_default(),
                figure.name,
            ]
            .map(text);
            let counts = [runs, figure.count, figure.total].map(|count| count.to_string());
            let skipped = figure.expected.map(|expected| expected.skipped as f64);
            let numbers = [figure.share(), figure.mean, skipped].map(|number| {
                number
                    .map(|number| rounded(number).to_string())
                    .unwrap_or_default()
            });
            table.write_record(values.chain(words).chain(counts).chain(numbers))?;
        }
        finished(table)
    }

    fn figures(&self) -> impl Iterator<Item = (&Combination, u64, Figure<'_>)> {
        self.columns.iter().flat_map(|(combination, tally)| {
            tally
                .figures()
                .into_iter()
                .map(move |figure| (combination, tally.runs, figure))
        })
    }

    fn rows(&self, block: &[(Combination, Tally)]) -> Vec<Vec<String>> {
        let row = |label: String, cells: Vec<String>| [vec![label], cells].concat();
        let bare = |label: String| row(label, vec![String::new(); block.len()]);
        let mut rows = Vec::new();
        for (position, axis) in self.axes.iter().enumerate() {
            let values = block
                .iter()
                .filter_map(|(combination, _)| combination.values(self.axes).nth(position));
            rows.push(row(
                axis.key.clone(),
                values.map(|value| value.written.clone()).collect(),
            ));
        }
        let mut last_who = None;
        for Section {
            heading: (measure, who),
            rows: figures,
        } in sections(block)
        {
            if !rows.is_empty() && (who.is_none() || who != last_who) {
                rows.push(bare(String::new()));
            }
            last_who = who;
            rows.push(bare(match (measure, who.unwrap_or_default()) {
                (Measure::Mood, who) => format!("{who}: time in each mood"),
                (Measure::Behavior, who) => {
                    format!("{who}: starts of each behavior, per character and run")
                }
                (Measure::Expect, _) => "Runs that met each expectation".to_owned(),
                (Measure::Ending, _) => "Runs that came to each ending".to_owned(),
            }));
            rows.extend(
                figures
                    .into_iter()
                    .map(|(name, cells)| row(format!("  {}", shortened(&name)), cells)),
            );
        }
        rows
    }
}

fn sections(block: &[(Combination, Tally)]) -> Vec<Section<'_>> {
    let (mut sections, mut places) = (Vec::<Section<'_>>::new(), HashMap::new());
    for (column, (_, tally)) in block.iter().enumerate() {
        // Two expectations or endings may read alike.
        let mut namesakes = HashMap::<_, usize>::new();
        for figure in tally.figures() {
            let heading = (figure.measure, figure.who);
            let repeat = *namesakes
                .entry((heading, figure.name))
                .and_modify(|seen| *seen += 1)
                .or_default();
            let &mut (section, row) =
                places
                    .entry((heading, figure.name, repeat))
                    .or_insert_with(|| {
                        let section = sections
                            .iter()
                            .rposition(|known| known.heading == heading)
                            .unwrap_or_else(|| {
                                sections.push(Section {
                                    heading,
                                    rows: Vec::new(),
                                });
                                sections.len() - 1
                            });
                        let line = figure
                            .expected
                            .and_then(|expected| expected.line)
                            .map(|line| format!("line {line}: "));
                        let rows = &mut sections[section].rows;
                        rows.push((
                            line.unwrap_or_default() + figure.name,
                            vec![String::new(); block.len()],
                        ));
                        (section, rows.len() - 1)
                    });
            sections[section].rows[row].1[column] = cell(&figure);
        }
    }
    sections
}

/// What never happened reads as a dash, so that it stands apart from what is merely rare.
fn cell(figure: &Figure<'_>) -> String {
    let percent = figure.share().unwrap_or(0.0) * 100.0;
    // Neither "all" nor "none" is claimed by rounding.
    let percent = if (1..figure.total).contains(&figure.count) {
        percent.clamp(0.1, 99.9)
    } else {
        percent
    };
    match (
        figure.measure,
        figure.expected.map_or(0, |expected| expected.skipped),
    ) {
        (_, skipped) if skipped > 0 && skipped == figure.total => "not due".to_owned(),
        (_, skipped @ 1..) => format!("{percent:.1}% ({skipped} not due)"),
        (Measure::Mood | Measure::Behavior | Measure::Ending, _) if figure.count == 0 => {
            "-".to_owned()
        }
        (Measure::Behavior, _) => format!("{:.2}", figure.mean.unwrap_or(0.0).max(0.01)),
        _ => format!("{percent:.1}%"),
    }
}

fn shortened(label: &str) -> String {
    match label.char_indices().nth(LONGEST_LABEL) {
        Some((cut, _)) => format!("{}…", &label[..cut]),
        None => label.to_owned(),
    }
}

fn data(node: &Node) -> Value {
    match &node.value {
        affect_load::Value::Flag(flag) => (*flag).into(),
        affect_load::Value::Whole(whole) => {
            i64::try_from(*whole).map_or((*whole as f64).into(), Value::from)
        }
        affect_load::Value::Number(number) => (*number).into(),
        affect_load::Value::Text(text) => text.as_str().into(),
        affect_load::Value::List(items) => items.iter().map(data).collect(),
        affect_load::Value::Table(entries) => entries
            .iter()
            .map(|(key, node)| (key, data(node)))
            .collect(),
    }
}

/// Whether the file is headed as a sweep's table is, also after a spreadsheet has saved it.
pub(crate) fn is_csv(path: &Path) -> bool {
    first_line(path).is_some_and(|first| HEADINGS.iter().all(|column| first.contains(column)))
}
