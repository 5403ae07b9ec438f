//! A map with its cost layers and routes, as SVG: one panel for the whole cost, and one for each layer.

use std::fmt::Write;

use pathfind::{Cell, Grid};

/// What one layer adds to the cost of each cell. Below 0 it attracts.
#[allow(missing_debug_implementations)]
pub struct Panel<'a> {
    pub title: String,
    pub added: Box<dyn Fn(Cell) -> f32 + 'a>,
}

#[allow(missing_debug_implementations)]
pub struct Picture<'a> {
    pub grid: &'a Grid,
    pub caption: String,
    pub panels: Vec<Panel<'a>>,
    pub routes: Vec<Vec<Cell>>,
    /// Drawn dashed, for comparison.
    pub shortest: Option<Vec<Cell>>,
}

/// Orange against blue, which colour-blind readers can tell apart.
const DEARER: &str = "#d95f02";
const CHEAPER: &str = "#1f78b4";
const INK: &str = "#2b2d33";
const SHADES: f32 = 12.0;
const WIDTH: f32 = 800.0;
const MARGIN: f32 = 16.0;
const HEADING: f32 = 30.0;

impl Picture<'_> {
    pub fn to_svg(&self) -> String {
        let (columns, rows) = (self.grid.width() as f32, self.grid.height() as f32);
        let (column_width, row_height) = self.pitch();
        let scale = (WIDTH / (columns * column_width + 0.5))
            .min(WIDTH / (rows * row_height))
            .min(32.0);
        let panel_height = HEADING + rows * row_height * scale + MARGIN;
        let (width, height) = (
            WIDTH + 2.0 * MARGIN,
            HEADING + MARGIN + panel_height * self.panels.len() as f32,
        );
        let mut svg = format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}" font-family="sans-serif" font-size="14" fill="{INK}">
<rect width="100%" height="100%" fill="#fff"/>
<text x="{MARGIN}" y="26" font-weight="bold">{}</text>
"##,
            escaped(&self.caption)
        );
        let walls = self.runs(|cell| self.grid.ground(cell).is_solid());
        for (position, panel) in self.panels.iter().enumerate() {
            let top = HEADING + 8.0 + panel_height * position as f32;
            let added = |cell| {
                if self.grid.is_open(cell) {
                    (panel.added)(cell)
                } else {
                    0.0
                }
            };
            let (least, most) = self
                .grid
                .cells()
                .map(added)
                .fold((0.0_f32, 0.0_f32), |(least, most), value| {
                    (least.min(value), most.max(value))
                });
            let key = |is_shown: bool, colour, text: String| {
                if is_shown {
                    format!(r#"<tspan dx="16" fill="{colour}">■ {text}</tspan>"#)
                } else {
                    String::new()
                }
            };
            let legend = key(most > 0.0, DEARER, format!("dearer, up to +{most:.2}"))
                + &key(least < 0.0, CHEAPER, format!("cheaper, down to {least:.2}"));
            let _ = writeln!(
                svg,
                r#"<text x="{MARGIN}" y="{:.0}">{}{legend}</text>"#,
                top + 20.0,
                escaped(&panel.title)
            );
            let _ = writeln!(
                svg,
                r#"<g transform="translate({MARGIN} {:.1}) scale({} {})" shape-rendering="crispEdges">"#,
                top + HEADING,
                scale * column_width,
                scale * row_height
            );
            let _ = writeln!(
                svg,
                r##"<rect width="{columns}" height="{rows}" fill="#f4f2ee"/>"##
            );
            // Roots, so that a faint layer still shows beside a strong one.
            let shade = |value: f32| {
                ((value / if value < 0.0 { least } else { most }).sqrt() * SHADES)
                    .round()
                    .copysign(value) as i8
            };
            let shades: Vec<i8> = self.grid.cells().map(added).map(shade).collect();
            for level in
                (-SHADES as i8..=SHADES as i8).filter(|level| *level != 0 && shades.contains(level))
            {
                let cells = self.runs(|cell| {
                    shades[cell.y as usize * columns as usize + cell.x as usize] == level
                });
                let colour = if level > 0 { DEARER } else { CHEAPER };
                let _ = writeln!(
                    svg,
                    r#"<path fill="{colour}" fill-opacity="{:.2}" d="{cells}"/>"#,
                    f32::from(level.abs()) / SHADES * 0.9
                );
            }
            let _ = writeln!(svg, r##"<path fill="#6b6f78" d="{walls}"/></g>"##);
            self.draw_routes(&mut svg, top + HEADING, scale);
        }
        svg + "</svg>\n"
    }

    /// How far apart columns and rows lie.
    fn pitch(&self) -> (f32, f32) {
        let [a, b] = [0, 2].map(|at| self.grid.topology().centre(Cell::new(at, at)));
        ((b.0 - a.0) / 2.0, (b.1 - a.1) / 2.0)
    }

    /// Path data that covers the chosen cells, a level run of a row at a time.
    fn runs(&self, is_chosen: impl Fn(Cell) -> bool) -> String {
        let (mut data, pitch) = (String::new(), self.pitch());
        let corner = |cell| {
            let (x, y) = self.grid.topology().centre(cell);
            [x / pitch.0, y / pitch.1].map(|at| (2.0 * at).round() / 2.0)
        };
        let mut cells = self
            .grid
            .cells()
            .filter(|&cell| is_chosen(cell))
            .map(corner)
            .peekable();
        while let Some([x, y]) = cells.next() {
            let mut length = 1.0;
            while cells.next_if_eq(&[x + length, y]).is_some() {
                length += 1.0;
            }
            let _ = write!(data, "M{x} {y}h{length}v1h-{length}z");
        }
        data
    }

    fn draw_routes(&self, svg: &mut String, top: f32, scale: f32) {
        let (column_width, row_height) = self.pitch();
        let point = |&cell: &Cell| {
            let (x, y) = self.grid.topology().centre(cell);
            (
                MARGIN + (x + column_width / 2.0) * scale,
                top + (y + row_height / 2.0) * scale,
            )
        };
        let points = |cells: &[Cell]| {
            cells
                .iter()
                .map(point)
                .map(|(x, y)| format!("{x:.1},{y:.1}"))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let thickness = if self.routes.len() > 1 { 1.0 } else { 3.0 };
        let _ = writeln!(
            svg,
            r#"<g fill="none" stroke="{INK}" stroke-linejoin="round" stroke-linecap="round">"#
        );
        if let Some(cells) = &self.shortest {
            let _ = writeln!(
                svg,
                r#"<polyline stroke-width="1.5" stroke-dasharray="2 5" points="{}"/>"#,
                points(cells)
            );
        }
        for cells in &self.routes {
            let _ = writeln!(
                svg,
                r#"<polyline stroke-width="{thickness}" points="{}"/>"#,
                points(cells)
            );
            for (end, fill) in [(cells.first(), "#fff"), (cells.last(), INK)] {
                let Some((x, y)) = end.map(point) else {
                    continue;
                };
                let _ = writeln!(
                    svg,
                    r#"<circle cx="{x:.1}" cy="{y:.1}" r="{}" fill="{fill}" stroke-width="1.5"/>"#,
                    thickness * 2.0
                );
            }
        }
        svg.push_str("</g>\n");
    }
}

/// `text` as XML character data.
pub fn escaped(text: &str) -> String {
    let is_forbidden =
        |letter: char| letter.is_control() || matches!(letter, '\u{FFFE}' | '\u{FFFF}');
    text.replace(is_forbidden, " ")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
