//! The `net` command.

use std::path::{Path, PathBuf};

use affect_core::{Name, Vocabulary};
use affect_load::{Content, Diagnostics};
use affect_trace::line::Case;
use affect_trace::prose::rounded;
use behavior_net::{Behavior, Network, NetworkSpec, Record, Scratch};
use clap::Args;
use serde_json::{Map, json};

use super::arguments::{Degree, Named, levels};
use crate::io::failure::{Exit, Failure};
use crate::io::files::{self, Disk};
use crate::io::output::{self, Output};
use crate::io::product::Product;
use crate::recognise::common::brain_called;
use crate::recognise::unless_mistaken;

const GRAPH: Product = Product {
    noun: "drawing of a network",
    opening: &[
        "digraph network {\n  rankdir=BT;\n  node [fontname=\"Helvetica\", style=filled, fillcolor",
    ],
};

#[derive(Debug, Args)]
pub(crate) struct TryNetwork {
    /// A network: TOML or JSON
    file: PathBuf,
    /// A state's truth throughout; the others are 0
    #[arg(long = "state", value_name = "NAME=TRUTH")]
    states: Vec<Named<Degree>>,
    /// An emotion's level throughout
    #[arg(long, value_name = "EMOTION=LEVEL")]
    feel: Vec<Named<Degree>>,
    /// How many cycles to run
    #[arg(long, value_name = "N", default_value_t = 10)]
    cycles: u64,
    /// Say why this behavior was selected in the last cycle, or why not
    #[arg(long, value_name = "BEHAVIOR")]
    why: Vec<String>,
    /// Draw the network as it stood in the last cycle
    #[arg(long)]
    draw: bool,
    /// Write the same for Graphviz
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
}

struct Loaded {
    network: Network,
    vocabulary: Vocabulary,
    warnings: Diagnostics,
}

fn load(path: &Path, bytes: &[u8]) -> Result<Loaded, Diagnostics> {
    let compile = |spec: NetworkSpec| {
        Ok((
            Network::compile(&spec, &Vocabulary::default())?,
            Vocabulary::default().with(spec.emotions)?,
        ))
    };
    let ((network, vocabulary), document) =
        affect_load::spec(path, bytes, &Disk, Content::Settings, compile)?;
    let mut warnings = Diagnostics::default();
    document.locate(&network.warnings(), &mut warnings);
    Ok(Loaded {
        network,
        vocabulary,
        warnings,
    })
}

impl TryNetwork {
    pub(crate) fn run(mut self, output: &mut Output) -> Result<Exit, Failure> {
        let Loaded {
            network,
            vocabulary,
            warnings,
        } = load(&self.file, &files::read(&self.file)?)
            .map_err(|faults| unless_mistaken(brain_called("network"), &self.file, faults))?;
        output::warn(&warnings);
        let mut truths = network.new_truths();
        for Named(name, degree) in self.states {
            match network.find_state(&name) {
                Some(state) => truths[state.index()] = degree.0,
                // A state that is named after an emotion reads that emotion.
                None if vocabulary.find(name.as_str()).is_some() => {
                    self.feel.push(Named(name, degree))
                }
                None => {
                    return Err(Failure::unknown(
                        "state",
                        name.as_str(),
                        network.states().iter().map(|state| state.name().as_str()),
                    ));
                }
            }
        }
        let feelings = levels(&self.feel, &vocabulary)?;
        let names = || {
            network
                .behaviors()
                .iter()
                .map(Behavior::name)
                .map(Name::as_str)
        };
        let find = |name: &String| {
            network
                .find_behavior(name.as_str())
                .map(Behavior::id)
                .ok_or_else(|| Failure::unknown("behavior", name, names()))
        };
        let asked = self.why.iter().map(find).collect::<Result<Vec<_>, _>>()?;

        let (mut state, mut scratch, mut record) =
            (network.new_state(), Scratch::new(), Record::new());
        for cycle in 0..self.cycles {
            if output.is_closed() && self.dot.is_none() {
                break;
            }
            let is_last = cycle + 1 == self.cycles;
            let decision = match is_last {
                true => network.cycle_observed(
                    &mut state,
                    &mut scratch,
                    &truths,
                    &feelings,
                    &mut record,
                ),
                false => network.cycle(&mut state, &mut scratch, &truths, &feelings),
            };
            let selected: Vec<_> = decision
                .selected()
                .iter()
                .map(|id| network.behaviors()[id.index()].name().as_str())
                .collect();
            let activations = || {
                names().zip(
                    network
                        .behaviors()
                        .iter()
                        .map(|behavior| state.activation(behavior.id())),
                )
            };
            let listing: Vec<_> = activations()
                .map(|(name, activation)| format!("{name} {activation:.3}"))
                .collect();
            let choice = if selected.is_empty() {
                String::new()
            } else {
                format!("  → {}", selected.join(", "))
            };
            output.say(format_args!("{cycle:>4}  {}{choice}", listing.join("  ")))?;
            output.emit(|| {
                let activation: Map<_, _> = activations()
                    .map(|(name, activation)| (name.to_owned(), rounded(activation).into()))
                    .collect();
                let mut line =
                    json!({ "cycle": cycle, "activation": activation, "selected": selected });
                if is_last && !asked.is_empty() {
                    line["why"] = asked
                        .iter()
                        .filter_map(|&id| record.explain(id))
                        .map(|why| json!(Case::from(&why)))
                        .collect();
                }
                line
            })?;
        }
        let drawing = self.draw.then(|| network.to_text(&record));
        for text in drawing.into_iter().chain(
            asked
                .iter()
                .filter_map(|&id| record.explain(id))
                .map(|why| why.to_string()),
        ) {
            output.say("")?;
            output.say_all(text.lines())?;
        }
        if let Some(path) = &self.dot {
            GRAPH.write(path, network.to_dot(&record))?;
        }
        Ok(Exit::Success)
    }
}
