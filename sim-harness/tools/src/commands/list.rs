//! The `list` command.

use std::path::Path;

use serde_json::json;

use crate::io::built_in::{self, MAIN_FILE};
use crate::io::failure::{Exit, Failure};
use crate::io::output::Output;

pub(crate) fn list(output: &mut Output) -> Result<Exit, Failure> {
    let width = built_in::names()
        .iter()
        .map(|name| name.len())
        .max()
        .unwrap_or(0);
    for name in built_in::names() {
        let text = built_in::scenarios()
            .get_file(Path::new(name).join(MAIN_FILE))
            .and_then(|file| file.contents_utf8());
        let scenario: toml::Table = text.unwrap_or_default().parse().map_err(Failure::new)?;
        let [title, about] = ["title", "about"].map(|key| {
            scenario
                .get(key)
                .and_then(toml::Value::as_str)
                .unwrap_or_default()
                .trim()
        });
        output.say(format_args!("{name:width$}  {title}"))?;
        let world = scenario
            .get("world")
            .and_then(toml::Value::as_str)
            .unwrap_or("grid");
        output.emit(|| json!({ "name": name, "world": world, "title": title, "about": about }))?;
    }
    output.say("")?;
    output.say(
        "Play one with `sim-harness run NAME`, or copy it with `sim-harness new DIR --from NAME`.",
    )?;
    Ok(Exit::Success)
}
