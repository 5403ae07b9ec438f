//! Learning curves as one SVG picture: all opponents together, and a small panel for each.

use std::fmt;

use affect_games::duel::experiment::{Design, Estimate, Summary, WinRatios};
use affect_report::picture::escaped;

const WIDTH: f64 = 960.0;
const COLUMNS: usize = 4;
const TOP: f64 = 90.0;
const LEFT: f64 = 56.0;
const MAIN_HEIGHT: f64 = 300.0;
const SMALL_HEIGHT: f64 = 120.0;
/// Room between panels for their titles and scales.
const GAP: f64 = 56.0;
const LEGEND_LINE: f64 = 22.0;
/// Okabe and Ito's colours, which stay apart for the colour-blind, with grey for their faint yellow.
const COLOURS: [&str; 8] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c8c8c",
];
const DASHES: [&str; 3] = ["none", "7 3", "2 3"];

#[derive(Debug)]
pub(crate) struct Curves<'a> {
    pub(crate) design: &'a Design,
    pub(crate) summary: &'a Summary,
}

#[derive(Clone, Copy)]
struct Panel {
    left: f64,
    top: f64,
    width: f64,
    height: f64,
    /// Into how many parts the scales are cut.
    parts: u32,
}

impl fmt::Display for Curves<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let design = self.design;
        let below_main =
            TOP + MAIN_HEIGHT.max(LEGEND_LINE * design.learners.len() as f64) + GAP + 16.0;
        let height = below_main
            + design.opponents.len().div_ceil(COLUMNS) as f64 * (SMALL_HEIGHT + GAP)
            - 16.0;
        let title = escaped(&design.title);
        writeln!(
            f,
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="#333">
<title>{title}</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="{LEFT}" y="32" font-size="19" font-weight="bold">{title}</text>
<text x="{LEFT}" y="52">Share of duels won with learning and exploration off, by episodes of training.{}</text>"##,
            if design.repeats > 1 {
                format!(" Bands are 95% intervals over {} repeats.", design.repeats)
            } else {
                String::new()
            },
        )?;
        let main = Panel {
            left: LEFT,
            top: TOP,
            width: 656.0,
            height: MAIN_HEIGHT,
            parts: 5,
        };
        self.bands(f, main)?;
        self.panel(f, main, "All opponents", |ratios| ratios.overall)?;
        self.legend(f, main.left + main.width + 32.0)?;
        let pitch = (WIDTH - LEFT + 16.0) / COLUMNS as f64;
        for (opponent, name) in design.opponents.iter().enumerate() {
            let panel = Panel {
                left: LEFT + (opponent % COLUMNS) as f64 * pitch,
                top: below_main + (opponent / COLUMNS) as f64 * (SMALL_HEIGHT + GAP),
                width: pitch - GAP + 6.0,
                height: SMALL_HEIGHT,
                parts: 2,
            };
            self.panel(f, panel, name.as_str(), |ratios| {
                ratios.by_opponent[opponent]
            })?;
        }
        writeln!(f, "</svg>")
    }
}

impl Curves<'_> {
    fn panel(
        &self,
        f: &mut fmt::Formatter<'_>,
        panel: Panel,
        title: &str,
        pick: impl Fn(&WinRatios) -> Estimate,
    ) -> fmt::Result {
        panel.frame(f, title, self.design.longest() as f64)?;
        // Backwards, so that the control is drawn on top.
        for (learner, curve) in self.summary.curves.iter().enumerate().rev() {
            let line = panel.points(
                self.shares()
                    .zip(curve.iter().map(|ratios| pick(ratios).mean)),
            );
            writeln!(f, r#"<polyline points="{line}" {}/>"#, stroke(learner))?;
        }
        Ok(())
    }

    /// Only the large panel has room for these.
    fn bands(&self, f: &mut fmt::Formatter<'_>, panel: Panel) -> fmt::Result {
        for (curve, colour) in self.summary.curves.iter().zip(COLOURS.iter().cycle()) {
            let edge = |end: usize| -> Vec<(f64, f64)> {
                let points = self.shares().zip(curve);
                points
                    .filter_map(|(share, ratios)| Some((share, ratios.overall.bounds()?[end])))
                    .collect()
            };
            let band = panel.points(edge(0).into_iter().chain(edge(1).into_iter().rev()));
            if !band.is_empty() {
                writeln!(
                    f,
                    r#"<polygon points="{band}" fill="{colour}" opacity="0.15"/>"#
                )?;
            }
        }
        Ok(())
    }

    /// How far through the training each point lies.
    fn shares(&self) -> impl Iterator<Item = f64> {
        (self.design.curve_marks()).map(|mark| mark as f64 / self.design.longest() as f64)
    }

    /// In the order in which the curves end.
    fn legend(&self, f: &mut fmt::Formatter<'_>, left: f64) -> fmt::Result {
        let end = |learner: usize| {
            self.summary.curves[learner]
                .last()
                .map_or(0.0, |ratios| ratios.overall.mean)
        };
        let mut order: Vec<usize> = (0..self.design.learners.len()).collect();
        order.sort_by(|&a, &b| end(b).total_cmp(&end(a)));
        for (place, learner) in order.into_iter().enumerate() {
            let y = TOP + 8.0 + LEGEND_LINE * place as f64;
            let name = escaped(self.design.learners[learner].as_str());
            writeln!(f, r#"<path d="M{left} {y}h26" {}/>"#, stroke(learner))?;
            writeln!(
                f,
                r#"<text x="{}" y="{}" font-size="13">{name}</text>"#,
                left + 34.0,
                y + 4.0
            )?;
        }
        Ok(())
    }
}

impl Panel {
    fn frame(self, f: &mut fmt::Formatter<'_>, title: &str, longest: f64) -> fmt::Result {
        let Self {
            left,
            top,
            width,
            height,
            parts,
        } = self;
        writeln!(
            f,
            r#"<text x="{left}" y="{}" font-size="13" font-weight="bold">{}</text>"#,
            top - 10.0,
            escaped(title)
        )?;
        for share in (0..=parts).map(|part| f64::from(part) / f64::from(parts)) {
            let (x, y) = self.place(share, share);
            writeln!(
                f,
                r##"<path d="M{left} {y:.1}h{width}M{x:.1} {top}v{height}" stroke="#e2e2e2"/>"##
            )?;
            writeln!(
                f,
                r#"<text x="{}" y="{:.1}" text-anchor="end">{share}</text>"#,
                left - 6.0,
                y + 4.0
            )?;
            let episodes = short((share * longest).round());
            writeln!(
                f,
                r#"<text x="{x:.1}" y="{}" text-anchor="middle">{episodes}</text>"#,
                top + height + 16.0
            )?;
        }
        Ok(())
    }

    fn points(self, shares: impl Iterator<Item = (f64, f64)>) -> String {
        let places = shares.map(|(across, up)| self.place(across, up));
        places
            .map(|(x, y)| format!("{x:.1},{y:.1}"))
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn place(self, across: f64, up: f64) -> (f64, f64) {
        (
            self.left + across * self.width,
            self.top + (1.0 - up) * self.height,
        )
    }
}

fn stroke(learner: usize) -> String {
    let (colour, dashes) = (
        COLOURS[learner % COLOURS.len()],
        DASHES[learner / COLOURS.len() % DASHES.len()],
    );
    format!(
        r#"fill="none" stroke="{colour}" stroke-width="1.8" stroke-dasharray="{dashes}" stroke-linejoin="round""#
    )
}

/// `500`, `2.5k` or `1M`.
fn short(episodes: f64) -> String {
    match episodes {
        1e6.. => format!("{}M", (episodes / 1e4).round() / 100.0),
        1e3.. => format!("{}k", (episodes / 10.0).round() / 100.0),
        _ => episodes.to_string(),
    }
}
