//! Training the learned brains of a scenario, one after another.

use std::path::{Path, PathBuf};
use std::{io, iter};

use affect_core::{KeyPath, Name};
use affect_games::stream;
use affect_load::{Node, Resolver, Setting, untrained};
use affect_scenario::{Changes, Rehearsal, Scenario};
use affect_trace::prose::{listed, rounded};
use learn_werewolf::{Repository, Strategy, Trainer};
use rand::Rng;
use rayon::prelude::*;
use serde_json::json;

use crate::io::built_in::{Everywhere, PREFIX};
use crate::io::failure::{Exit, Failure};
use crate::io::output::{self, Output};
use crate::io::threads::pool;
use crate::world::learners;
use crate::world::training::{TrainOptions, Training, play_round};

/// How many episodes the finished strategies are scored on.
const EPISODES: u32 = 100;

/// The characters that share one learned brain.
struct Pupils {
    names: Vec<Name>,
    /// The file that the brain names.
    file: Option<PathBuf>,
    /// Where to write, without `--out`.
    out: PathBuf,
}

/// Finds no strategies, so that a scenario loads whatever has become of them.
struct Forgetful;

impl Resolver for Forgetful {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Everywhere.read(path)
    }

    fn has_strategies(&self, _: &Path) -> bool {
        false
    }
}

pub(crate) fn train(
    path: &Path,
    options: &TrainOptions,
    output: &mut Output,
) -> Result<Exit, Failure> {
    let scenario = load(path, &options.settings, &Forgetful)?;
    output::warn(&scenario.info.warnings);
    let all = pupils(&scenario)?;
    let mut due: Vec<&Pupils> = all.iter().collect();
    if let Some(who) = &options.who {
        scenario.learned_brain(who).map_err(Failure::new)?;
        due.retain(|pupils| pupils.names.contains(&Name::new(who)));
    }
    if due.is_empty() {
        return Err(Failure::new(
            "nobody in this scenario has a learned brain; `new DIR --from hunt` shows one",
        ));
    } else if due.len() > 1 && (options.out.is_some() || options.checkpoint.is_some()) {
        return Err(Failure::new(
            "there are several learned brains, and each has its own file; name one with `--who`",
        ));
    }
    for (position, pupils) in due.iter().enumerate() {
        // What is about to be replaced must not bear on the result, and what is missing cannot.
        let is_missing = |file: &&Path| Everywhere.read(file).is_err();
        let missing = all
            .iter()
            .filter_map(|other| other.file.as_deref())
            .filter(is_missing);
        let later = due[position..]
            .iter()
            .filter_map(|later| later.file.as_deref());
        let files = untrained(Everywhere, &Vec::from_iter(later.chain(missing)));
        train_one(&variants(path, options, &files)?, pupils, options, output)?;
    }
    Ok(Exit::Success)
}

fn load(path: &Path, settings: &[Setting], files: &dyn Resolver) -> Result<Scenario, Failure> {
    let changes = Changes {
        settings,
        map: None,
        files,
    };
    Ok(Scenario::load(affect_scenario::ScenarioFile::read(
        path, changes,
    )?)?)
}

/// The scenario with each `--against`, or else as it is.
fn variants(
    path: &Path,
    options: &TrainOptions,
    files: &dyn Resolver,
) -> Result<Vec<Scenario>, Failure> {
    if options.against.is_empty() {
        return Ok(vec![load(path, &options.settings, files)?]);
    }
    let variant = |written: &String| {
        let setting = Setting::by_flag("--against", written).map_err(|why| {
            Failure::new(format_args!(
                "`--against {written}`: {why}, such as characters.boar.brain=wary.toml"
            ))
        })?;
        let settings = options.settings.iter().cloned().chain(iter::once(setting));
        load(path, &Vec::from_iter(settings), files)
    };
    options.against.iter().map(variant).collect()
}

fn pupils(scenario: &Scenario) -> Result<Vec<Pupils>, Failure> {
    let mut all = Vec::<Pupils>::new();
    for (_, kind) in scenario.scene.kinds.iter() {
        let Some((brain, within, _)) = kind
            .archetype
            .as_ref()
            .and_then(|archetype| archetype.learned())
        else {
            continue;
        };
        let path = KeyPath::root()
            .key("characters")
            .key(&kind.name)
            .key("brain")
            .join(within);
        let (written, _) = scenario.info.document.nearest(&path);
        let named = written.get("strategies");
        let file = named.and_then(|named: &Node| Some(named.origin.beside(named.as_text()?)));
        let out =
            (file.clone()).unwrap_or_else(|| written.origin.beside(&format!("{}.json", kind.name)));
        // Inside the binary nothing can be written.
        let out = match (out.starts_with(PREFIX), out.file_name()) {
            (true, Some(name)) => name.into(),
            _ => out,
        };
        let Some(sharers) = all.iter_mut().find(|pupils| pupils.out == out) else {
            all.push(Pupils {
                names: vec![kind.name.clone()],
                file,
                out,
            });
            continue;
        };
        let first = &sharers.names[0];
        if !scenario
            .learned_brain(first.as_str())
            .is_ok_and(|other| other.has_task_of(brain))
        {
            let fault = format!(
                "`{}` and `{first}` learn different things into one file; give each its own `strategies`",
                kind.name
            );
            return Err(named.unwrap_or(written).origin.fault(fault).into());
        }
        sharers.names.push(kind.name.clone());
    }
    Ok(all)
}

fn train_one(
    scenarios: &[Scenario],
    pupils: &Pupils,
    options: &TrainOptions,
    output: &mut Output,
) -> Result<(), Failure> {
    let who = pupils.names[0].as_str();
    let brains = scenarios.iter().map(|scenario| scenario.learned_brain(who));
    let brains = brains
        .collect::<Result<Vec<_>, _>>()
        .map_err(Failure::new)?;
    let brain = brains[0];
    if !brains.iter().all(|other| other.has_task_of(brain)) {
        return Err(Failure::new(format_args!(
            "an `--against` changes what `{who}` is to learn; use `--set` for that"
        )));
    }
    let (own, episodes) = brain.training();
    let episodes = options.episodes.unwrap_or(episodes);
    let learner = learners::for_scenario(options, own, brain.space(), episodes, output)?;
    let out = options.out.as_ref().unwrap_or(&pupils.out);
    let contents = scenarios.iter().map(|scenario| {
        format!(
            "{} {:?}",
            scenario.info.document,
            scenario
                .scene
                .grid
                .cells()
                .map(|cell| scenario.scene.grid.ground(cell))
                .collect::<Vec<_>>()
        )
    });
    let contents = Vec::from_iter(contents.chain([format!(
        "{who} {episodes} {} {:?}",
        options.seed, learner.value
    )]));
    let checkpoint =
        options.checkpoint::<Repository>(out, "a repository of strategies", &contents)?;

    let rehearsal = |goal| Rehearsal {
        scenarios,
        brain,
        goal,
    };
    let seed = stream(options.seed, who).next_u64();
    let begin = || {
        brain
            .trainers(&learner.value, episodes, seed)
            .map_err(Failure::new)
    };
    let length = episodes.saturating_mul(brain.goals().len() as u64);
    let trainers = options.train(
        &checkpoint,
        length,
        begin,
        output,
        |trainers: &mut Vec<Trainer>| {
            let each = trainers.par_iter_mut().enumerate().with_max_len(1);
            each.try_for_each(|(goal, trainer)| {
                play_round(trainer, |trial| rehearsal(goal).run(trial))
            })
        },
    )?;
    let repository = Rehearsal::strategies(brain, &trainers).map_err(|error| {
        let _ = std::fs::remove_file(&checkpoint.path);
        Failure::new(error)
    })?;
    checkpoint.conclude(out, &repository)?;

    let (seed, random) = (
        stream(options.seed, "score").next_u64(),
        Strategy::random(brain.space()),
    );
    let score = |(goal, trainer): (usize, &Trainer)| {
        let by = |strategy| rehearsal(goal).score(strategy, EPISODES, seed);
        Ok([by(&trainer.strategy_with_values())?, by(&random)?])
    };
    let scores: Result<Vec<_>, affect_runtime::Error> =
        pool(options.threads)?.install(|| trainers.par_iter().enumerate().map(score).collect());
    let names = listed(&Vec::from_iter(pupils.names.iter().map(Name::to_string)));
    for ((goal, trainer), [learned, random]) in brain
        .goals()
        .zip(&trainers)
        .zip(scores.map_err(Failure::new)?)
    {
        let (met, states) = (
            trainer.strategy().known_states().count(),
            brain.space().states().len(),
        );
        output.say(format_args!(
            "{names}, {goal}: {} episodes, in {met} of {states} states. On {EPISODES} new ones the reward is {learned:.1}, against {random:.1} at random.",
            trainer.episodes()
        ))?;
        output.emit(|| json!({ "kind": "goal", "who": pupils.names, "goal": goal, "episodes": trainer.episodes(), "states_met": met, "reward": rounded(learned), "random": rounded(random) }))?;
    }
    let advice = match pupils.file {
        Some(_) => "",
        None => " Name that file as the brain's `strategies`.",
    };
    output.say(format_args!(
        "Wrote the strategies to `{}`.{advice}",
        out.display()
    ))?;
    output.emit(
        || json!({ "kind": "end", "episodes": trainers.episodes(), "file": out.to_string_lossy() }),
    )
}

impl Training for Vec<Trainer> {
    fn episodes(&self) -> u64 {
        self.iter().map(Trainer::episodes).sum()
    }

    fn is_finished(&self) -> bool {
        self.iter().all(Trainer::is_finished)
    }

    fn news(&self) -> String {
        let each = self
            .iter()
            .map(|trainer| format!("{:.1}", trainer.fitness().unwrap_or(0.0)));
        format!("rewards {}", Vec::from_iter(each).join(", "))
    }
}
