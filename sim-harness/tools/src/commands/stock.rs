//! The `stock` command.

use affect_load::{STOCK, stock};
use clap::Args;
use serde_json::json;

use crate::io::failure::{Exit, Failure};
use crate::io::output::Output;

#[derive(Debug, Args)]
pub(crate) struct Stock {
    /// The one to print, such as `person` [default: list them]
    name: Option<String>,
}

impl Stock {
    pub(crate) fn run(self, output: &mut Output) -> Result<Exit, Failure> {
        if let Some(name) = self.name {
            let (name, text) = stock(&format!("stock:{}", name.trim_start_matches("stock:")))
                .map_err(Failure::new)?;
            text.lines().try_for_each(|line| output.say(line))?;
            output.emit(|| json!({ "name": name, "text": text }))?;
            return Ok(Exit::Success);
        }
        for (name, text) in STOCK {
            let opening = text
                .lines()
                .next()
                .unwrap_or_default()
                .trim_start_matches("# ");
            let about = opening
                .split_inclusive(". ")
                .next()
                .unwrap_or_default()
                .trim_end();
            output.say(format_args!("{name:16}  {about}"))?;
            output.emit(|| json!({ "name": name, "about": about }))?;
        }
        output.say("")?;
        output.say("Start a profile with `extends = \"stock:person\"`, or print one with `sim-harness stock NAME`.")?;
        Ok(Exit::Success)
    }
}
