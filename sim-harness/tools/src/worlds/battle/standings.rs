//! A tournament's results, as tables and as data.

use affect_games::battle::{Measure, Meeting, Results, Tournament};
use affect_report::tables::{aligned, finished, inert};
use affect_trace::prose::{counted, rounded};
use serde_json::{Value, json};

use super::lines::measures;

type Figure = fn(&Results) -> Option<f64>;

/// Each with its heading and its key.
const FIGURES: [(&str, &str, Figure); 6] = [
    ("Dealt", "damage_dealt_a_minute", |results| {
        results.per_minute(Measure::DamageDealt, Measure::Seconds)
    }),
    ("Taken", "damage_taken_a_minute_of_fighting", |results| {
        results.per_minute(Measure::DamageTaken, Measure::SecondsFighting)
    }),
    ("Energy", "energy_spent_a_minute", |results| {
        results.per_minute(Measure::EnergySpent, Measure::Seconds)
    }),
    ("Died %", "percent_died", |results| {
        Some(100.0 * results.per_fighter(Measure::Died)?)
    }),
    ("Escaped %", "percent_escaped", |results| {
        Some(100.0 * results.per_fighter(Measure::Escaped)?)
    }),
    (
        "after s",
        "seconds_to_escape",
        Results::mean_seconds_to_escape,
    ),
];

const FOOTNOTE: [&str; 2] = [
    "For one of the contender's fighters: Dealt and Energy are points a minute on the field, and Taken points a minute of fighting.",
    "The last column is the mean of the seconds that an escape took.",
];

pub(crate) fn text(tournament: &Tournament, results: &[(Meeting, Results)]) -> Vec<String> {
    let mut lines = vec![
        tournament.title.clone(),
        format!(
            "{} for each row, on seeds from {}.",
            counted(tournament.battles as usize, "battle"),
            tournament.seed
        ),
    ];
    for on_map in results.chunk_by(|a, b| a.0.map == b.0.map) {
        let map = format!("Map: {}", tournament.maps[on_map[0].0.map].0);
        let headings = [&map, "Won", "Drawn", "Lost", "Win ratio", "95% interval"]
            .into_iter()
            .chain(FIGURES.map(|figure| figure.0));
        let mut rows = vec![headings.map(str::to_owned).collect()];
        for (meeting, results) in on_map {
            let ([_, contender, opponent], [low, high]) =
                (names(tournament, *meeting), results.interval());
            let mut row = vec![format!("{contender} v {opponent}")];
            row.extend([results.won, results.drawn, results.lost].map(|count| count.to_string()));
            row.extend([
                format!("{:.3}", results.win_ratio()),
                format!("{low:.3} to {high:.3}"),
            ]);
            row.extend(FIGURES.map(|(.., figure)| {
                figure(results).map_or_else(|| "-".to_owned(), |value| format!("{value:.1}"))
            }));
            rows.push(row);
        }
        lines.push(String::new());
        lines.extend(aligned(&rows));
    }
    lines.push(String::new());
    lines.extend(FOOTNOTE.map(str::to_owned));
    lines
}

pub(crate) fn line(tournament: &Tournament, meeting: Meeting, results: &Results) -> Value {
    let [map, contender, opponent] = names(tournament, meeting);
    let mut line = json!({
        "kind": "meeting", "map": map, "contender": contender, "opponent": opponent,
        "won": results.won, "drawn": results.drawn, "lost": results.lost,
        "win_ratio": rounded(results.win_ratio()), "interval": results.interval().map(rounded),
        "events": results.events, "fighters": results.fighters, "sums": measures(results.tally),
    });
    for (_, key, figure) in FIGURES {
        line[key] = figure(results).map(rounded).into();
    }
    line
}

pub(crate) fn csv(tournament: &Tournament, results: &[(Meeting, Results)]) -> csv::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    let keys = [
        "map",
        "contender",
        "opponent",
        "won",
        "drawn",
        "lost",
        "win_ratio",
        "low",
        "high",
    ];
    table.write_record(keys.into_iter().chain(FIGURES.map(|figure| figure.1)))?;
    for (meeting, results) in results {
        let [low, high] = results.interval();
        let numbers = [
            results.won.into(),
            results.drawn.into(),
            results.lost.into(),
            results.win_ratio(),
            low,
            high,
        ];
        let numbers = numbers
            .map(Some)
            .into_iter()
            .chain(FIGURES.map(|(.., figure)| figure(results)));
        let numbers = numbers.map(|number| {
            number
                .map(|number| rounded(number).to_string())
                .unwrap_or_default()
        });
        table.write_record(
            names(tournament, *meeting)
                .map(|name| inert(&name.into()))
                .into_iter()
                .chain(numbers),
        )?;
    }
    finished(table)
}

fn names(tournament: &Tournament, meeting: Meeting) -> [&str; 3] {
    [
        tournament.maps[meeting.map].0.as_str(),
        &tournament.contenders[meeting.contender].name,
        &tournament.opponents[meeting.opponent].name,
    ]
}
