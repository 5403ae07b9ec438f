//! Loading an experiment on learners, running it, and writing its results.

use std::path::Path;

use affect_core::{Format, KeyPath, Name, Problems};
use affect_games::MOST_OF_A_KIND;
use affect_games::duel::experiment::{Experiment, ExperimentSpec, Part, Results, Shard};
use affect_games::duel::{Rules, Side};
use affect_load::{Content, Diagnostic, Diagnostics, Limit, Node, Source, Splicer};
use affect_trace::prose::counted;
use learn_werewolf::{LearnerSpec, Space};
use rayon::prelude::*;
use serde_json::json;

use super::curves::Curves;
use super::{comparison, fighters};
use crate::io::built_in::Everywhere;
use crate::io::failure::{Exit, Failure};
use crate::io::files;
use crate::io::output::Output;
use crate::io::product::{Product, make_room_in};
use crate::io::threads::pool;
use crate::world::checkpoint::fingerprint;
use crate::world::experiment::ExperimentOptions;
use crate::world::learners::{self, WithPresets};
use crate::world::mention::{Loaded, Mention};

const PRODUCTS: [(&str, Product); 5] = [
    (
        "results.json",
        Product {
            noun: "result of duels",
            opening: &["{\n  \"format\": 1,\n  \"design\": {"],
        },
    ),
    (
        "runs.csv",
        Product {
            noun: "table of runs",
            opening: &["learner,opponent,repeat,episodes,"],
        },
    ),
    ("wins.csv", TABLE),
    ("curves.csv", TABLE),
    (
        "curves.svg",
        Product {
            noun: "drawing of curves",
            opening: &[
                "<svg xmlns",
                r##"" font-family="sans-serif" font-size="12" fill="#333">"##,
            ],
        },
    ),
];
const TABLE: Product = Product {
    noun: "table of win ratios",
    opening: &["learner,opponent,episodes,win_ratio,low,high"],
};
const SHARD: Product = Product {
    noun: "shard",
    opening: &[r#"{"format":1,"shard":"#],
};

pub(crate) fn run(
    path: &Path,
    bytes: &[u8],
    options: &ExperimentOptions,
    output: &mut Output,
) -> Result<Exit, Failure> {
    let experiment = load(path, bytes, options)?;
    let out = options.folder(
        path,
        if options.shard.is_some() {
            &[]
        } else {
            &PRODUCTS
        },
    )?;
    let numbers: Vec<usize> = options
        .shard
        .unwrap_or(Part::WHOLE)
        .runs(&experiment.design)
        .collect();
    let progress = output.progress(numbers.len() as u64, true);
    let runs = pool(options.threads)?.install(|| {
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

    let Some(part) = options.shard else {
        return publish(&Results { design, runs }, &out, output);
    };
    let path = out.join(format!("shard-{}-of-{}.json", part.number, part.count));
    let shard = Shard {
        format: Format,
        shard: part,
        design,
        runs,
    };
    SHARD.write(&path, serde_json::to_vec(&shard).map_err(Failure::new)?)?;
    output.say(format_args!(
        "Wrote {} to `{}`.",
        counted(numbers.len(), "run"),
        path.display()
    ))?;
    output.emit(|| json!({ "kind": "shard", "shard": part, "runs": numbers.len(), "file": path.to_string_lossy() }))?;
    Ok(Exit::Success)
}

/// Writes the tables and curves, and then prints the standings.
pub(crate) fn publish(
    results: &Results,
    folder: &Path,
    output: &mut Output,
) -> Result<Exit, Failure> {
    let (design, summary) = (&results.design, &results.summarise());
    let contents = [
        Ok(comparison::document(design, summary)),
        comparison::runs_csv(results),
        comparison::wins_csv(design, summary),
        comparison::curves_csv(design, summary),
        Ok(Curves { design, summary }.to_string().into_bytes()),
    ];
    make_room_in(folder, &PRODUCTS)?;
    for ((name, _), bytes) in PRODUCTS.iter().zip(contents) {
        files::write(&folder.join(name), &bytes.map_err(Failure::new)?)?;
    }
    output.say_all(comparison::text(design, summary))?;
    output.emit_all(comparison::lines(design, summary))?;
    output.say("")?;
    output.say(format_args!(
        "The tables and `curves.svg` are in `{}`.",
        folder.display()
    ))?;
    Ok(Exit::Success)
}

/// An experiment, with all that it names.
pub(crate) fn load(
    path: &Path,
    bytes: &[u8],
    changes: &ExperimentOptions,
) -> Result<Experiment, Diagnostics> {
    let mut splicer = Splicer::new(&WithPresets(Everywhere));
    let mut document = splicer.read(path, bytes, Content::Plain);
    if let Some(document) = &mut document {
        splicer.splice_each(document, "custom", Content::Settings);
    }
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
    fn experiment(mut self, path: &Path) -> Option<Experiment> {
        let rules = self.rules()?;
        let learners = self.learners(rules.value.space(Side::Challenger));
        let built_in = fighters::FIGHTERS.map(str::to_owned);
        let opponents = self.each(
            "opponents",
            self.spec.opponents.as_deref().unwrap_or(&built_in),
            |mention| fighters::mind(mention, &rules.value, Side::Opponent),
        );
        let mut design =
            self.spec
                .design(files::stem(path).as_str(), learners.names, opponents.names);
        // Results of two releases must not be mixed.
        design.fingerprint = fingerprint(
            [&env!("CARGO_PKG_VERSION").to_owned(), &rules.content]
                .into_iter()
                .chain(&learners.contents)
                .chain(&opponents.contents),
        );
        self.document.check(design.check(), self.diagnostics)?;
        Some(Experiment {
            design,
            rules: rules.value,
            learners: learners.values,
            opponents: opponents.values,
        })
    }

    fn rules(&mut self) -> Option<Loaded<Rules>> {
        let Some((written, node)) = self.spec.rules.as_deref().zip(self.document.get("rules"))
        else {
            return self.diagnostics.check(fighters::rules(None));
        };
        let (path, bytes) = self.note(
            Mention {
                written,
                origin: Some(&node.origin),
            }
            .file("file", []),
        )?;
        self.diagnostics.check(fighters::rules_in(&path, &bytes))
    }

    fn learners(&mut self, space: &Space) -> Gathered<LearnerSpec> {
        let spec = self.spec;
        let shortest = spec.episodes.iter().copied().min().unwrap_or(u64::MAX);
        let mut problems = Problems::new();
        for (name, custom, path) in spec
            .custom
            .checked(&KeyPath::root().key("custom"), &mut problems)
        {
            problems.nested(&path, learners::trainable(custom.clone(), space, shortest));
            learners::warn_of_custom(name, custom, self.document);
            if !spec.learners.iter().any(|listed| *name == **listed) {
                problems.add(&path, format_args!("`{name}` is not listed in `learners`"));
            }
        }
        self.document.locate(&problems, self.diagnostics);
        self.each("learners", &spec.learners, |mention| {
            match spec.custom.get(mention.written) {
                Some(custom) => Ok(learners::named_learner(
                    mention.written.into(),
                    custom.clone(),
                )),
                None => learners::learner(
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
            let is_worth_loading = gathered.names.len() < MOST_OF_A_KIND;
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

pub(crate) fn shard(path: &Path, bytes: &[u8]) -> Result<Shard, Diagnostic> {
    let source = Source::decode(path, bytes, Limit::Map)?;
    let shard: Shard = source.json().map_err(|fault| {
        source.fault(
            None,
            format_args!("this cannot be read as a shard: {}", fault.message()),
        )
    })?;
    if shard.is_sound() {
        Ok(shard)
    } else {
        Err(source.fault(
            None,
            "this shard is damaged: its runs are not those of its experiment",
        ))
    }
}
