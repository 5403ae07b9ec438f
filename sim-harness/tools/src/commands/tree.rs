//! The `tree` command.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use affect_character::BrainSpec;
use affect_core::{EmotionView, GameTime, KeyPath, Levels, Problems, Tag, Vocabulary};
use affect_load::{Content, Diagnostics, lint_brain};
use affect_trace::prose::rounded;
use behavior_tree::{Call, CustomNodes, Host, LeafKind, Record, Status, Tree, TreeSpec, xml};
use clap::Args;
use hashbrown::HashMap;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use super::arguments::{Degree, Named, levels};
use crate::io::failure::{Exit, Failure};
use crate::io::files::{self, Disk};
use crate::io::output::{self, Output};
use crate::io::product::Product;
use crate::recognise::common::brain_called;
use crate::recognise::unless_mistaken;

#[derive(Debug, Args)]
pub(crate) struct TryTree {
    /// A tree: TOML, JSON or BehaviorTree.CPP XML
    file: PathBuf,
    /// A leaf's results call by call (Success, Failure, Running), the last repeating; other leaves succeed
    #[arg(long = "leaf", value_name = "NAME=RRS")]
    leaves: Vec<Named<Script>>,
    /// The number that an expression reads for one of the game's measures [default: 1 while its leaf succeeds, else 0]
    #[arg(long = "measure", value_name = "NAME=NUMBER")]
    measures: Vec<Named<f64>>,
    /// An emotion's level throughout
    #[arg(long, value_name = "EMOTION=LEVEL")]
    feel: Vec<Named<Degree>>,
    /// How many ticks to run; a finished tree starts again
    #[arg(long, value_name = "N", default_value_t = 1)]
    ticks: u64,
    /// The time between ticks
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = step, allow_negative_numbers = true)]
    dt: Duration,
    /// The source of all chance
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Draw the tree after each tick, with statuses, weights and odds
    #[arg(long)]
    draw: bool,
    /// Write the tree as it stood in the last tick, for Graphviz
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
    /// Write the tree as BehaviorTree.CPP XML, for Groot, in place of running it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["leaves", "measures", "feel", "ticks", "dt", "seed", "draw", "dot"])]
    xml: Option<PathBuf>,
}

const GRAPH: Product = Product {
    noun: "drawing of a tree",
    opening: &["digraph tree {\n  ordering=out;\n  node [fontname=\"Helvetica\", style=filled];"],
};

/// An editor drops the comment when it saves, and the file is then the user's.
pub(super) const XML: Product = Product {
    noun: "XML file as Affect wrote it",
    opening: &["<?xml", "<!-- Written by Affect -->"],
};

fn step(written: &str) -> Result<Duration, &'static str> {
    written
        .parse()
        .ok()
        .and_then(|seconds| affect_core::seconds(seconds).ok())
        .ok_or("use seconds from 0 to 1000000000")
}

/// Never empty.
#[derive(Clone, Debug)]
struct Script(Vec<Status>);

const LETTERS: [(char, Status); 3] = [
    ('S', Status::Success),
    ('F', Status::Failure),
    ('R', Status::Running),
];

impl FromStr for Script {
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        let status = |letter: char| {
            LETTERS
                .into_iter()
                .find(|(known, _)| *known == letter.to_ascii_uppercase())
                .map(|(_, status)| status)
        };
        let script = written.chars().map(status).collect::<Option<Vec<_>>>();
        script
            .filter(|script| !script.is_empty())
            .map(Self)
            .ok_or("a script is made of the letters S, F and R")
    }
}

/// What `compile` makes of the tree in a file. The tree's warnings are printed.
fn load<T>(
    path: &Path,
    compile: impl Fn(&TreeSpec) -> Result<T, Problems>,
) -> Result<T, Diagnostics> {
    let compile = |spec: TreeSpec| {
        let (compiled, mut warnings) = (compile(&spec)?, Problems::new());
        lint_brain(
            &BrainSpec::Tree(spec.into()),
            None,
            &Vocabulary::default(),
            &KeyPath::root(),
            &mut warnings,
        );
        Ok((compiled, warnings))
    };
    let ((compiled, warnings), document) =
        affect_load::spec(path, &files::read(path)?, &Disk, Content::Tree, compile)
            .map_err(|faults| unless_mistaken(brain_called("tree"), path, faults))?;
    output::warn(&document.located(&warnings));
    Ok(compiled)
}

impl TryTree {
    fn vet_scripts(&self, tree: &Tree) -> Result<(), Failure> {
        let mut named = self
            .leaves
            .iter()
            .map(|leaf| &leaf.0)
            .chain(self.measures.iter().map(|measure| &measure.0));
        if let Some(name) = named.find(|name| tree.leaves().iter().all(|leaf| leaf.name() != *name))
        {
            let known = tree.leaves().iter().map(|leaf| leaf.name().as_str());
            return Err(Failure::unknown("leaf", name.as_str(), known));
        }
        for Named(name, Script(script)) in &self.leaves {
            let uses = || tree.leaves().iter().filter(|leaf| leaf.name() == name);
            if script.contains(&Status::Running)
                && uses().all(|leaf| leaf.kind() == LeafKind::Condition)
            {
                output::complain(
                    "warning",
                    format_args!(
                        "`{name}` is a condition, which fails when it answers `R`; script it with `S` and `F`"
                    ),
                );
            }
        }
        Ok(())
    }

    pub(crate) fn run(self, output: &mut Output) -> Result<Exit, Failure> {
        let built_in = Vocabulary::default();
        if let Some(path) = &self.xml {
            XML.write(
                path,
                load(&self.file, |spec| {
                    xml::write(spec, &built_in, &CustomNodes::new())
                })?,
            )?;
            output.say(format_args!("wrote {}", path.display()))?;
            output.emit(|| json!({ "file": path.to_string_lossy() }))?;
            return Ok(Exit::Success);
        }
        let (tree, vocabulary) = load(&self.file, |spec| {
            Ok((
                Tree::compile(spec, &built_in)?,
                built_in.clone().with(spec.emotions.clone())?,
            ))
        })?;
        self.vet_scripts(&tree)?;
        let scripts = self
            .leaves
            .iter()
            .map(|Named(name, script)| (name.tag(), &script.0[..]))
            .collect();
        let mut host = Scripted {
            scripts,
            measures: &self.measures,
            feelings: levels(&self.feel, &vocabulary)?,
            calls: Vec::new(),
        };
        let (mut state, mut blackboard) = (tree.new_state(), tree.new_blackboard());
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let (mut now, mut record) = (GameTime::START, Record::new());
        for tick in 0..self.ticks {
            if output.is_closed() && self.dot.is_none() {
                break;
            }
            record = Record::new();
            let status = tree.tick_observed(
                &mut state,
                &mut blackboard,
                now.into(),
                &mut host,
                &mut rng,
                &mut record,
            );
            let calls = std::mem::take(&mut host.calls);
            output.say(format!("{tick:>4}  {status:7}  {}", calls.join(" ")).trim_end())?;
            if self.draw {
                tree.to_text(&record)
                    .lines()
                    .try_for_each(|line| output.say(format_args!("      {line}")))?;
            }
            output.emit(|| {
                let mut line = json!({ "tick": tick, "status": status, "calls": calls });
                let options = options(&tree, &record);
                if !options.is_empty() {
                    line["options"] = options.into();
                }
                line
            })?;
            now = now + self.dt;
        }
        if let Some(path) = &self.dot {
            GRAPH.write(path, tree.to_dot(&record))?;
        }
        Ok(Exit::Success)
    }
}

/// What the selectors weighed in one tick.
fn options(tree: &Tree, record: &Record) -> Vec<Value> {
    let weighed = tree
        .nodes()
        .iter()
        .filter_map(|node| Some((node, record.weighing(node.id())?)));
    weighed.map(|(node, weighing)| json!({ "option": node.label(), "weight": rounded(weighing.weight), "odds": rounded(weighing.odds) })).collect()
}

struct Scripted<'a> {
    /// What is left of each.
    scripts: HashMap<Tag, &'a [Status]>,
    measures: &'a [Named<f64>],
    feelings: Levels,
    calls: Vec<String>,
}

impl Host for Scripted<'_> {
    fn tick(&mut self, call: Call<'_>) -> Status {
        let name = call.leaf().name();
        let status = self
            .scripts
            .get_mut(&name.tag())
            .map_or(Status::Success, |script| {
                let status = script[0];
                *script = &script[usize::from(script.len() > 1)..];
                status
            });
        self.calls.extend(
            LETTERS
                .iter()
                .filter(|(_, known)| *known == status)
                .map(|(letter, _)| format!("{name}:{letter}")),
        );
        status
    }

    fn measure(&mut self, call: Call<'_>) -> f64 {
        match self
            .measures
            .iter()
            .rfind(|Named(name, _)| name == call.leaf().name())
        {
            Some(Named(_, number)) => *number,
            None => u8::from(self.tick(call) == Status::Success).into(),
        }
    }

    fn halt(&mut self, call: Call<'_>) {
        self.calls.push(format!("halt:{}", call.leaf().name()));
    }

    fn feelings(&self) -> &dyn EmotionView {
        &self.feelings
    }
}
