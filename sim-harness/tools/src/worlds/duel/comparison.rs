//! An experiment's results as tables: for the terminal, in JSON and in CSV.

use affect_core::Name;
use affect_games::duel::experiment::{Design, Estimate, Results, Stage, Summary, WinRatios};
use affect_report::tables::{aligned, finished, inert};
use affect_trace::prose::{counted, rounded};
use serde_json::{Value, json};

pub(crate) fn text(design: &Design, summary: &Summary) -> Vec<String> {
    let mut lines = vec![
        design.title.clone(),
        format!(
            "{} × {} × {}, each scored on {}; seed {}",
            counted(design.learners.len(), "learner"),
            counted(design.opponents.len(), "opponent"),
            counted(design.repeats as usize, "repeat"),
            counted(design.duels as usize, "duel"),
            design.seed,
        ),
    ];
    for stage in &summary.stages {
        lines.extend([String::new(), format!("After {} episodes", stage.episodes)]);
        lines.extend(standings(design, stage));
        if let Some(friedman) = stage.friedman {
            lines.push(format!(
                "Friedman χ² {:.2}, p {:.2e}. Tests are against {}; Wilcoxon's together, p {:.2e}.",
                friedman.chi_squared, friedman.p, design.learners[0], stage.family_wise,
            ));
        }
    }
    if let Some(stage) = summary.stages.last() {
        lines.extend([
            String::new(),
            format!("Win ratios by opponent after {} episodes", stage.episodes),
        ]);
        lines.extend(by_opponent(design, stage));
    }
    lines
}

fn standings(design: &Design, stage: &Stage) -> Vec<String> {
    let mut order: Vec<_> = design.learners.iter().zip(&stage.standings).collect();
    order.sort_by(|(_, a), (_, b)| a.rank.total_cmp(&b.rank));
    let mut rows = vec![
        ["", "win ratio", "rank", "Holm", "Hochberg", "Wilcoxon"]
            .map(str::to_owned)
            .to_vec(),
    ];
    for (name, standing) in order {
        let Estimate { mean, margin } = standing.wins.overall;
        let margin = margin
            .map(|margin| format!(" ± {margin:.3}"))
            .unwrap_or_default();
        let mut row = vec![
            name.to_string(),
            format!("{mean:.3}{margin}"),
            format!("{:.2}", standing.rank),
        ];
        let tests = standing
            .against_control
            .iter()
            .flat_map(|tests| [tests.holm, tests.hochberg, tests.wilcoxon]);
        row.extend(tests.map(|p| format!("{p:.2e}")));
        rows.push(row);
    }
    aligned(&rows)
}

fn by_opponent(design: &Design, stage: &Stage) -> Vec<String> {
    let mut rows = vec![
        [String::new()]
            .into_iter()
            .chain(design.learners.iter().map(Name::to_string))
            .collect(),
    ];
    for (opponent, name) in design.opponents.iter().enumerate() {
        let ratios = stage
            .standings
            .iter()
            .map(|standing| format!("{:.3}", standing.wins.by_opponent[opponent].mean));
        rows.push([name.to_string()].into_iter().chain(ratios).collect());
    }
    aligned(&rows)
}

/// A line for each learner at each length of training, and one for that length's Friedman test.
pub(crate) fn lines(design: &Design, summary: &Summary) -> Vec<Value> {
    let mut lines = Vec::new();
    for stage in &summary.stages {
        for (learner, standing) in design.learners.iter().zip(&stage.standings) {
            let tests = standing.against_control;
            let against = design.opponents.iter().zip(&standing.wins.by_opponent).map(|(opponent, wins)| {
                json!({ "opponent": opponent, "win_ratio": rounded(wins.mean), "interval": interval(*wins) })
            });
            lines.push(json!({
                "kind": "standing",
                "episodes": stage.episodes,
                "learner": learner,
                "win_ratio": rounded(standing.wins.overall.mean),
                "interval": interval(standing.wins.overall),
                "rank": rounded(standing.rank),
                "holm": tests.map(|tests| significant(tests.holm)),
                "hochberg": tests.map(|tests| significant(tests.hochberg)),
                "wilcoxon": tests.map(|tests| significant(tests.wilcoxon)),
                "against": against.collect::<Vec<_>>(),
            }));
        }
        lines.extend(stage.friedman.map(|friedman| {
            json!({
                "kind": "friedman",
                "episodes": stage.episodes,
                "chi_squared": rounded(friedman.chi_squared),
                "p": significant(friedman.p),
                "control": design.learners[0],
                "wilcoxon_family_wise": significant(stage.family_wise),
            })
        }));
    }
    lines
}

pub(crate) fn document(design: &Design, summary: &Summary) -> Vec<u8> {
    format!(
        "{:#}\n",
        json!({ "format": 1, "design": design, "results": lines(design, summary) })
    )
    .into_bytes()
}

/// A row for each score of each run.
pub(crate) fn runs_csv(Results { design, runs }: &Results) -> csv::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record([
        "learner", "opponent", "repeat", "episodes", "won", "drawn", "lost", "reward",
    ])?;
    for (number, run) in runs.iter().enumerate() {
        let pairing = design.pairing(number);
        let (learner, opponent) = (
            inert(&design.learners[pairing.learner]),
            inert(&design.opponents[pairing.opponent]),
        );
        for (episodes, score) in design.episodes.iter().zip(&run.scores) {
            let tally = (score.won, score.drawn, score.lost, rounded(score.reward));
            table.serialize((&learner, &opponent, pairing.repeat + 1, episodes, tally))?;
        }
    }
    finished(table)
}

/// The win ratios at each length of training.
pub(crate) fn wins_csv(design: &Design, summary: &Summary) -> csv::Result<Vec<u8>> {
    ratios_csv(design, |learner| {
        summary
            .stages
            .iter()
            .map(move |stage| (stage.episodes, &stage.standings[learner].wins))
    })
}

pub(crate) fn curves_csv(design: &Design, summary: &Summary) -> csv::Result<Vec<u8>> {
    ratios_csv(design, |learner| {
        design.curve_marks().zip(&summary.curves[learner])
    })
}

/// The rows without an opponent are over all of them.
fn ratios_csv<'a, Series>(design: &Design, series: impl Fn(usize) -> Series) -> csv::Result<Vec<u8>>
where
    Series: Iterator<Item = (u64, &'a WinRatios)>,
{
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record([
        "learner",
        "opponent",
        "episodes",
        "win_ratio",
        "low",
        "high",
    ])?;
    for (learner, name) in design.learners.iter().enumerate() {
        for (episodes, ratios) in series(learner) {
            let each = design.opponents.iter().map(inert).zip(&ratios.by_opponent);
            for (opponent, &wins) in [(String::new(), &ratios.overall)].into_iter().chain(each) {
                let [low, high] = [0, 1].map(|end| interval(wins).map(|ends| ends[end]));
                table.serialize((
                    inert(name),
                    opponent,
                    episodes,
                    rounded(wins.mean),
                    low,
                    high,
                ))?;
            }
        }
    }
    finished(table)
}

fn interval(wins: Estimate) -> Option<[f64; 2]> {
    wins.bounds().map(|ends| ends.map(rounded))
}

/// To four digits, which no platform's `exp` disagrees on.
fn significant(p: f64) -> f64 {
    format!("{p:.3e}").parse().unwrap_or(p)
}
