//! Training a strategy for every goal of a battle, at every level of decision.

use std::path::{Path, PathBuf};

use affect_core::Name;
use affect_games::battle::{
    BattleDefinition, GoalTraining, Learned, Learning, Level, Mind, Results, Side, TrainingGoal,
    TrainingPlan,
};
use affect_games::stream;
use affect_trace::prose::{listed, rounded};
use learn_werewolf::Repository;
use rand::Rng;
use rayon::prelude::*;
use serde_json::json;

use super::scenario::{BattleScenario, Strategies, scenario_named};
use super::tournament::fought;
use crate::io::built_in::{self, PREFIX};
use crate::io::failure::{Exit, Failure};
use crate::io::output::{self, Output};
use crate::io::threads::pool;
use crate::world::learners;
use crate::world::mention::Mention;
use crate::world::training::{TrainOptions, Training, play_round};

/// How many battles the finished strategies are scored on.
const BATTLES: u32 = 200;

pub(crate) fn train(
    path: &Path,
    options: &TrainOptions,
    output: &mut Output,
) -> Result<Exit, Failure> {
    let (main, against) = battlefield(path, options)?;
    output::warn(&main.info.warnings);
    let learning = learning_of(&main)?;
    let learner = match &options.learner {
        Some(written) => {
            let episodes = options.episodes.unwrap_or(learning.episodes);
            learners::learner(
                Mention::argument(written),
                [].into_iter(),
                learning.space(Level::Combat),
                episodes,
            )?
            .value
        }
        None => learning.learner.clone(),
    };
    let goals = || {
        (learning.goals.iter()).filter(|training_goal| {
            learning
                .moods
                .iter()
                .any(|(_, goal)| *goal == training_goal.name)
        })
    };
    let grounds = goals()
        .map(|training_goal| ground(training_goal, &main, &against))
        .collect::<Result<Vec<_>, _>>()?;
    let mut plans = Vec::new();
    for (training_goal, ground) in goals().zip(&grounds) {
        let definition = &ground.as_ref().unwrap_or(&main).definition;
        let (against, episodes) = (
            mind(definition, &against)?,
            options.episodes.unwrap_or(learning.episodes),
        );
        plans.push(TrainingPlan {
            definition,
            against,
            learning,
            training_goal,
            learner: &learner,
            episodes,
            seed: options.seed,
        });
    }

    let out = options.out.clone().unwrap_or_else(|| usual_out(&main));
    let scenarios = [&main]
        .into_iter()
        .chain(grounds.iter().flatten())
        .map(BattleScenario::content);
    let contents: Vec<String> = scenarios
        .chain([format!(
            "{:?} {} {learner:?} {against}",
            options.episodes, options.seed
        )])
        .collect();
    let checkpoint =
        options.checkpoint::<Repository>(&out, "a repository of strategies", &contents)?;
    let begin = || {
        plans
            .iter()
            .map(TrainingPlan::begin)
            .collect::<Result<Vec<_>, _>>()
            .map_err(Failure::from)
    };
    let length = plans
        .iter()
        .map(TrainingPlan::length)
        .fold(0, u64::saturating_add);
    let trainings = options.train(
        &checkpoint,
        length,
        begin,
        output,
        |trainings: &mut Vec<GoalTraining>| {
            let all = plans.par_iter().zip(trainings).with_max_len(1);
            all.try_for_each(|(definition, training)| {
                definition.advance(training, |trainer, environment| {
                    play_round(trainer, |trial| environment.run(trial))
                })
            })
        },
    )?;

    let mut repository = Repository::new();
    learning
        .moods
        .iter()
        .for_each(|(mood, goal)| repository.assign(mood.as_str(), goal.as_str()));
    for (training_goal, training) in goals().zip(&trainings) {
        training
            .strategies
            .iter()
            .for_each(|strategy| repository.insert(training_goal.name.as_str(), strategy.clone()));
    }
    checkpoint.conclude(&out, &repository)?;

    goals()
        .zip(&trainings)
        .try_for_each(|(training_goal, training)| {
            tell(training_goal, training, learning, output)
        })?;
    score(options, &repository, &main, &against, output)?;
    output.say(format_args!(
        "Wrote {} strategies to `{}`.",
        repository.strategies().count(),
        out.display()
    ))?;
    output.emit(|| json!({ "kind": "end", "episodes": trainings.episodes(), "file": out.to_string_lossy() }))?;
    Ok(Exit::Success)
}

/// The scenario, and the name of the mind to train against. Only that mind's strategies need exist.
fn battlefield(path: &Path, options: &TrainOptions) -> Result<(BattleScenario, Name), Failure> {
    let load = |mind| {
        BattleScenario::load(
            path,
            built_in::changes(&options.settings, None),
            Strategies::Of(mind),
        )
    };
    let against = match &options.against[..] {
        [] => learning_of(&load(None)?)?.against.clone(),
        [only] => Name::new(only),
        _ => return Err(Failure::new("a battle is trained `--against` one mind")),
    };
    Ok((load(Some(&against))?, against))
}

fn score(
    options: &TrainOptions,
    repository: &Repository,
    main: &BattleScenario,
    against: &Name,
    output: &mut Output,
) -> Result<(), Failure> {
    let learned = Learned::bind(repository, learning_of(main)?).map_err(Failure::new)?;
    let (opponent, first) = (
        mind(&main.definition, against)?,
        stream(options.seed, "score").next_u64(),
    );
    let fight = |number: u32| {
        let sides = [&learned as &dyn Mind, opponent].map(|mind| Side {
            mind,
            imposed: None,
        });
        Results::of(
            &main.definition,
            sides,
            number,
            first.wrapping_add(number.into()),
        )
    };
    let results @ Results {
        won, drawn, lost, ..
    } = pool(options.threads)?.install(|| fought(BATTLES, fight));
    output.say(format_args!("With moods choosing among them, they won {won} of {BATTLES} new battles against {against}, drew {drawn} and lost {lost}."))?;
    output.emit(|| json!({ "kind": "score", "against": against, "won": won, "drawn": drawn, "lost": lost, "win_ratio": rounded(results.win_ratio()) }))
}

impl Training for Vec<GoalTraining> {
    fn episodes(&self) -> u64 {
        self.iter().map(GoalTraining::episodes).sum()
    }

    fn is_finished(&self) -> bool {
        self.iter().all(GoalTraining::is_finished)
    }

    fn news(&self) -> String {
        format!("{} goals", self.len())
    }
}

fn learning_of(scenario: &BattleScenario) -> Result<&Learning, Failure> {
    let lack =
        || {
            scenario.info.document.origin.fault(
                "there is no `learning` table to train by; `new DIR --from skirmish` shows one",
            )
        };
    Ok(scenario.definition.learning.as_ref().ok_or_else(lack)?)
}

/// The goal's own scenario, if it has one.
fn ground(
    training_goal: &TrainingGoal,
    main: &BattleScenario,
    against: &Name,
) -> Result<Option<BattleScenario>, Failure> {
    let Some(written) = &training_goal.scenario else {
        return Ok(None);
    };
    let keys = ["learning", "goals", training_goal.name.as_str(), "scenario"];
    let node = keys.into_iter().fold(&main.info.document, |node, key| {
        node.get(key).unwrap_or(node)
    });
    Ok(Some(BattleScenario::load(
        &scenario_named(node, written)?,
        built_in::changes(&[], None),
        Strategies::Of(Some(against)),
    )?))
}

fn mind<'a>(
    definition: &'a BattleDefinition,
    name: &Name,
) -> Result<&'a (dyn Mind + Sync), Failure> {
    let id = definition.mind_names.find(name).ok_or_else(|| {
        Failure::unknown("mind", name.as_str(), definition.mind_names.spellings())
    })?;
    Ok(&*definition.minds[id])
}

/// Where the scenario will look for them, unless that is inside the binary.
fn usual_out(scenario: &BattleScenario) -> PathBuf {
    scenario
        .strategies_path()
        .filter(|path| !path.starts_with(PREFIX))
        .unwrap_or_else(|| "strategies.json".into())
}

fn tell(
    training_goal: &TrainingGoal,
    training: &GoalTraining,
    learning: &Learning,
    output: &mut Output,
) -> Result<(), Failure> {
    let moods: Vec<String> = learning
        .moods
        .iter()
        .filter(|&(_, goal)| *goal == training_goal.name)
        .map(|(mood, _)| mood.to_string())
        .collect();
    let met = training.strategies.each_ref().map(|strategy| {
        (
            strategy.space().name(),
            strategy.known_states().count(),
            strategy.space().states().len(),
        )
    });
    let states = met.map(|(level, met, all)| format!("{met} of {all} in {level}"));
    output.say(format_args!(
        "{} ({}): {} battles; states met: {}.",
        training_goal.name,
        listed(&moods),
        training.episodes(),
        listed(&states)
    ))?;
    let states =
        serde_json::Map::from_iter(met.map(|(level, met, _)| (level.to_owned(), met.into())));
    output.emit(|| json!({ "kind": "goal", "goal": training_goal.name, "moods": moods, "episodes": training.episodes(), "states_met": states }))
}
