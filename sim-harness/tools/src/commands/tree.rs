//! The `tree` command.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use affect_character::BrainSpec;
use affect_core::{EmotionView, GameTime, KeyPath, Levels, Problems, Tag, Vocabulary};
use affect_load::{Content, Diagnostics, lint_brain};
use affect_trace::prose::rounded;
use behavior_tree::{Call, Host, LeafKind, Record, Status, Tree, TreeSpec};
use clap::Args;
use hashbrown::HashMap;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use super::arguments::{Degree, Named, levels};
use crate::io::failure::{Exit, Failure};
use crate::io::files::{self, Disk};
use crate::io::output::{self, Output};
use crate::recognise::common::brain_called;
use crate::recognise::unless_mistaken;

#[derive(Debug, Args)]
pub(crate) struct TryTree {
    /// A tree: TOML, JSON or BehaviorTree.CPP XML
    file: PathBuf,
    /// A leaf's results call by call (Success, Failure, Running), the last repeating; other leaves succeed
    #[arg(long = "leaf", value_name = "NAME=RRS")]
    leaves: Vec<Named<Script>>,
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
}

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

/// The tree in a file, and the emotions that it may name. Its warnings are printed.
fn load(path: &Path) -> Result<(Tree, Vocabulary), Diagnostics> {
    let compile = |spec: TreeSpec| {
        let tree = Tree::compile(&spec, &Vocabulary::default())?;
        let vocabulary = Vocabulary::default().with(spec.emotions.clone())?;
        let mut warnings = Problems::new();
        lint_brain(
            &BrainSpec::Tree(spec.into()),
            None,
            &Vocabulary::default(),
            &KeyPath::root(),
            &mut warnings,
        );
        Ok((tree, vocabulary, warnings))
    };
    let ((tree, vocabulary, warnings), document) =
        affect_load::spec(path, &files::read(path)?, &Disk, Content::Tree, compile)
            .map_err(|faults| unless_mistaken(brain_called("tree"), path, faults))?;
    output::warn(&document.located(&warnings));
    Ok((tree, vocabulary))
}

impl TryTree {
    fn vet_scripts(&self, tree: &Tree) -> Result<(), Failure> {
        for Named(name, Script(script)) in &self.leaves {
            let uses = || tree.leaves().iter().filter(|leaf| leaf.name() == name);
            if uses().next().is_none() {
                let known = tree.leaves().iter().map(|leaf| leaf.name().as_str());
                return Err(Failure::unknown("leaf", name.as_str(), known));
            } else if script.contains(&Status::Running)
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
        let (tree, vocabulary) = load(&self.file)?;
        self.vet_scripts(&tree)?;
        let scripts = self
            .leaves
            .iter()
            .map(|Named(name, script)| (name.tag(), &script.0[..]))
            .collect();
        let mut host = Scripted {
            scripts,
            feelings: levels(&self.feel, &vocabulary)?,
            calls: Vec::new(),
        };
        let (mut state, mut blackboard) = (tree.new_state(), tree.new_blackboard());
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let (mut now, mut record) = (GameTime::START, Record::new());
        for tick in 0..self.ticks {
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
            files::write_drawing(path, "digraph", &tree.to_dot(&record))?;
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

    fn halt(&mut self, call: Call<'_>) {
        self.calls.push(format!("halt:{}", call.leaf().name()));
    }

    fn feelings(&self) -> &dyn EmotionView {
        &self.feelings
    }
}
