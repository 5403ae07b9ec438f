//! The `experiment` command.

use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use affect_core::{Format, KeyPath, Name, Problems};
use clap::Args;
use learn_werewolf::{LearnerSpec, Space};
use rayon::prelude::*;
use serde_json::json;

use super::battle::scenario::WorldKind;
use super::battle::tournament;
use super::duel::learners::{self, WithPresets};
use super::duel::shelf::{self, Loaded, Mention, Shelf};
use super::failure::{Ending, Failure};
use super::files;
use super::output::Output;
use super::sort::read;
use crate::experiment::{self as lab, ExperimentSpec, Part, Results, Shard};
use crate::load::document::Node;
use crate::load::splice::{Content, Splicer};
use crate::load::{Diagnostic, Diagnostics};
use crate::report::curves::Curves;
use crate::report::{comparison, counted};
use crate::worlds::duel::{Rules, Side};

#[derive(Debug, Args)]
pub(super) struct Experiment {
    /// An experiment file, or a built-in one: quick, thesis or annealing for the duel; minds, goals or mirror for battles
    #[arg(default_value = "quick")]
    experiment: String,
    /// The folder for the results [default: NAME-results]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run only the K-th of N parts, and leave a file in DIR for `merge`
    #[arg(long, value_name = "K/N")]
    shard: Option<Part>,
    /// How many runs to make at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<u8>>,
    #[command(flatten)]
    changes: Changes,
}

/// What the command line changes in an experiment.
#[derive(Debug, Default, Args)]
pub(super) struct Changes {
    /// The source of all chance [default: the experiment's]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// How often to train each learner against each opponent, or how many battles to fight in each meeting [default: the experiment's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    pub(super) repeats: Option<u32>,
}

impl Experiment {
    pub(super) fn run(self, output: &mut Output) -> Result<Ending, Failure> {
        let mention = Mention::argument(&self.experiment);
        let (path, bytes) = match (
            mention.among(shelf::experiments()),
            mention.among(tournament::BUILT_IN),
        ) {
            (Some(name), _) => shelf::built_in(&format!("experiments/{name}"))?,
            (_, Some(name)) => (
                tournament::built_in(name),
                read(&tournament::built_in(name))?,
            ),
            _ => mention.file(
                "experiment",
                shelf::experiments().chain(tournament::BUILT_IN),
            )?,
        };
        let out = self
            .out
            .unwrap_or_else(|| format!("{}-results", shelf::stem(&path)).into());
        if WorldKind::of(&path, &bytes) == WorldKind::Battle {
            if self.shard.is_some() {
                return Err(Failure::new(
                    "a tournament of battles has no shards; give each part its own `--seed` and `--repeats`",
                ));
            }
            let tournament = tournament::load(&path, &bytes, &self.changes)?;
            prepare(&out)?;
            return tournament::hold(&tournament, &pool(self.threads)?, &out, output);
        }
        let experiment = load(&path, &bytes, &self.changes)?;
        // Found out now, and not after the work is done.
        prepare(&out)?;

        let numbers: Vec<usize> = self
            .shard
            .unwrap_or(Part::WHOLE)
            .runs(&experiment.design)
            .collect();
        let progress = output.progress(numbers.len() as u64, true);
        let runs = pool(self.threads)?.install(|| {
            // One at a time, since some runs take ten times as long as others.
            let runs = numbers
                .par_iter()
                .with_max_len(1)
                .map(|&number| experiment.run(number));
            runs.inspect(|_| progress.inc(1))
                .collect::<Result<Vec<_>, _>>()
        });
        progress.finish_and_clear();
        let (design, runs) = (experiment.design, runs.map_err(Failure::new)?);

        let Some(part) = self.shard else {
            return publish(&Results { design, runs }, &out, output);
        };
        let path = out.join(format!("shard-{}-of-{}.json", part.number, part.count));
        let shard = Shard {
            format: Format,
            shard: part,
            design,
            runs,
        };
        files::write(&path, &serde_json::to_vec(&shard).map_err(Failure::new)?)?;
        output.say(format_args!(
            "Wrote {} to `{}`.",
            counted(numbers.len(), "run"),
            path.display()
        ))?;
        output.emit(|| json!({ "kind": "shard", "shard": part, "runs": numbers.len(), "file": path.to_string_lossy() }))?;
        Ok(Ending::Success)
    }
}

pub(super) fn pool(threads: Option<NonZero<u8>>) -> Result<rayon::ThreadPool, Failure> {
    // To rayon, 0 means one for each core.
    let threads = threads.map_or(0, |threads| threads.get().into());
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(Failure::new)
}

/// Makes sure that files can be written in `folder`.
fn prepare(folder: &Path) -> Result<(), Failure> {
    (fs::create_dir_all(folder)
        .and_then(|()| tempfile::tempfile_in(folder))
        .map(drop))
    .map_err(|error| {
        Failure::new(format_args!(
            "cannot write in `{}`: {error}",
            folder.display()
        ))
    })
}

/// Writes the tables and curves, and then prints the standings.
pub(super) fn publish(
    results: &Results,
    folder: &Path,
    output: &mut Output,
) -> Result<Ending, Failure> {
    let (design, summary) = (&results.design, &results.summarise());
    let contents = [
        ("results.json", Ok(comparison::document(design, summary))),
        ("runs.csv", comparison::runs_csv(results)),
        ("wins.csv", comparison::wins_csv(design, summary)),
        ("curves.csv", comparison::curves_csv(design, summary)),
        (
            "curves.svg",
            Ok(Curves { design, summary }.to_string().into_bytes()),
        ),
    ];
    prepare(folder)?;
    for (name, bytes) in contents {
        files::write(&folder.join(name), &bytes.map_err(Failure::new)?)?;
    }
    comparison::text(design, summary)
        .iter()
        .try_for_each(|line| output.say(line))?;
    comparison::lines(design, summary)
        .into_iter()
        .try_for_each(|line| output.emit(|| line))?;
    output.say("")?;
    output.say(format_args!(
        "The tables and `curves.svg` are in `{}`.",
        folder.display()
    ))?;
    Ok(Ending::Success)
}

/// An experiment, with all that it names.
pub(super) fn load(
    path: &Path,
    bytes: &[u8],
    changes: &Changes,
) -> Result<lab::Experiment, Diagnostics> {
    let mut splicer = Splicer::new(&WithPresets(Shelf));
    let mut document = splicer.read(path, bytes, Content::Plain);
    learners::extend_custom(document.as_mut(), &mut splicer);
    let mut diagnostics = splicer.diagnostics;
    let experiment = document.and_then(|mut document| {
        let mut spec: ExperimentSpec = document.salvage(&mut diagnostics)?;
        spec.seed = changes.seed.unwrap_or(spec.seed);
        spec.repeats = changes.repeats.unwrap_or(spec.repeats);
        Gatherer {
            spec: &spec,
            document: &document,
            diagnostics: &mut diagnostics,
        }
        .experiment(path)
    });
    diagnostics.finish(experiment)
}

/// Fetches what an experiment names, and notes every fault on the way.
struct Gatherer<'a> {
    spec: &'a ExperimentSpec,
    document: &'a Node,
    diagnostics: &'a mut Diagnostics,
}

impl Gatherer<'_> {
    fn experiment(mut self, path: &Path) -> Option<lab::Experiment> {
        let rules = self.rules()?;
        let learners = self.learners(rules.value.space(Side::Challenger));
        let built_in = shelf::FIGHTERS.map(str::to_owned);
        let opponents = self.each(
            "opponents",
            self.spec.opponents.as_deref().unwrap_or(&built_in),
            |mention| shelf::mind(mention, &rules.value, Side::Opponent),
        );
        let mut design =
            self.spec
                .design(shelf::stem(path).as_str(), learners.names, opponents.names);
        // Results of two releases must not be mixed.
        design.fingerprint = shelf::fingerprint(
            [&env!("CARGO_PKG_VERSION").to_owned(), &rules.content]
                .into_iter()
                .chain(&learners.contents)
                .chain(&opponents.contents),
        );
        self.document.check(design.check(), self.diagnostics)?;
        Some(lab::Experiment {
            design,
            rules: rules.value,
            learners: learners.values,
            opponents: opponents.values,
        })
    }

    fn rules(&mut self) -> Option<Loaded<Rules>> {
        let Some((written, node)) = self.spec.rules.as_deref().zip(self.document.get("rules"))
        else {
            return self.diagnostics.check(shelf::rules(None));
        };
        let (path, bytes) = self.note(
            Mention {
                written,
                origin: Some(&node.origin),
            }
            .file("file", []),
        )?;
        self.diagnostics.check(shelf::rules_in(&path, &bytes))
    }

    fn learners(&mut self, space: &Space) -> Gathered<LearnerSpec> {
        let spec = self.spec;
        let shortest = spec.episodes.iter().copied().min().unwrap_or(u64::MAX);
        let mut problems = Problems::new();
        for (name, custom, path) in spec
            .custom
            .checked(&KeyPath::root().key("custom"), &mut problems)
        {
            problems.nested(&path, shelf::trainable(custom.clone(), space, shortest));
            learners::warn_of_custom(name, custom, self.document);
            if !spec.learners.iter().any(|listed| *name == **listed) {
                problems.add(&path, format_args!("`{name}` is not listed in `learners`"));
            }
        }
        self.document.locate(&problems, self.diagnostics);
        self.each("learners", &spec.learners, |mention| {
            match spec.custom.get(mention.written) {
                Some(custom) => Ok(shelf::named_learner(mention.written.into(), custom.clone())),
                None => shelf::learner(
                    mention,
                    spec.custom.names().map(Name::as_str),
                    space,
                    shortest,
                ),
            }
        })
    }

    fn each<T>(
        &mut self,
        key: &str,
        list: &[String],
        load: impl Fn(Mention<'_>) -> Result<Loaded<T>, Failure>,
    ) -> Gathered<T> {
        let document = self.document;
        let mut nodes = document.get(key).into_iter().flat_map(Node::children);
        let mut gathered = Gathered {
            names: Vec::new(),
            values: Vec::new(),
            contents: Vec::new(),
        };
        for written in list {
            let origin = Some(&nodes.next().unwrap_or(document).origin);
            let is_worth_loading = gathered.names.len() < lab::MOST_OF_A_KIND;
            match is_worth_loading
                .then(|| self.note(load(Mention { written, origin })))
                .flatten()
            {
                Some(Loaded {
                    name,
                    value,
                    content,
                }) => {
                    gathered.names.push(name);
                    gathered.values.push(value);
                    gathered.contents.push(content);
                }
                // Its name keeps the places of the others right, for further faults.
                None => gathered.names.push(written.as_str().into()),
            }
        }
        gathered
    }

    fn note<T>(&mut self, result: Result<T, Failure>) -> Option<T> {
        self.diagnostics
            .check(result.map_err(|failure| match failure {
                Failure::Files(diagnostics) => diagnostics,
                other => {
                    Diagnostic::new(&self.document.origin.file, None, other.lines().concat()).into()
                }
            }))
    }
}

struct Gathered<T> {
    names: Vec<Name>,
    values: Vec<T>,
    contents: Vec<String>,
}
