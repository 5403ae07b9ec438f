//! Training a strategy for every goal of a battle, at every level of decision.

use std::path::{Path, PathBuf};

use affect_core::Name;
use affect_games::battle::load::{BattleScenario, Strategies};
use affect_games::battle::{
    BattleDefinition, BattleTraining, GoalTraining, Learned, Learning, Level, Mind, Results, SELF,
    Side, TrainingGoal, TrainingPlan,
};
use affect_games::stream;
use affect_trace::prose::{listed, rounded};
use learn_werewolf::Repository;
use rand::Rng;
use rayon::prelude::*;
use serde_json::json;

use super::tournament::fought;
use crate::io::built_in::{self, PREFIX, scenario_named};
use crate::io::failure::{Exit, Failure};
use crate::io::output::{self, Output};
use crate::io::threads::pool;
use crate::world::learners;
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
    let episodes = options.episodes.unwrap_or(learning.episodes);
    let space = learning.space(Level::Combat);
    let learner = learners::for_scenario(options, &learning.learner, space, episodes, output)?;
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
    let definitions = grounds
        .iter()
        .map(|ground| &ground.as_ref().unwrap_or(&main).definition);
    let is_self = |name: &&Name| *name == SELF && main.definition.mind_names.find(name).is_none();
    let rivals = against.iter().filter(|name| !is_self(name));
    let pools = (definitions.clone())
        .map(|definition| rivals.clone().map(|name| mind(definition, name)).collect())
        .collect::<Result<Vec<Vec<_>>, _>>()?;
    let plans: Vec<_> = (goals().zip(definitions).zip(&pools))
        .map(|((training_goal, definition), against)| TrainingPlan {
            definition,
            against,
            learning,
            training_goal,
            learner: &learner.value,
            episodes,
            seed: options.seed,
        })
        .collect();

    let out = options.out.clone().unwrap_or_else(|| usual_out(&main));
    let scenarios = [&main]
        .into_iter()
        .chain(grounds.iter().flatten())
        .map(BattleScenario::content);
    let contents: Vec<String> = scenarios
        .chain([format!(
            "{:?} {} {} {}",
            options.episodes,
            options.seed,
            learner.content,
            Vec::from_iter(against.iter().map(Name::as_str)).join(" ")
        )])
        .collect();
    let checkpoint =
        options.checkpoint::<Repository>(&out, "a repository of strategies", &contents)?;
    let begin = || {
        let each = plans.iter().map(TrainingPlan::begin);
        Ok(BattleTraining(each.collect::<Result<_, _>>()?))
    };
    let length = plans
        .iter()
        .map(TrainingPlan::length)
        .fold(0, u64::saturating_add);
    let meets_itself = against.iter().any(|name| is_self(&name));
    let training = options.train(&checkpoint, length, begin, output, |training| {
        let selves = meets_itself.then(|| training.earlier_selves(&plans));
        let selves = selves
            .transpose()
            .map_err(Failure::new)?
            .unwrap_or_default();
        let all = plans.par_iter().zip(&mut training.0).with_max_len(1);
        all.try_for_each(|(plan, training)| {
            plan.advance(training, &selves, |trainer, environment| {
                play_round(trainer, |trial| environment.run(trial))
            })
        })
    })?;

    let repository = training.repository(&plans);
    checkpoint.conclude(&out, &repository)?;

    goals()
        .zip(&training.0)
        .try_for_each(|(training_goal, training)| {
            tell(training_goal, training, learning, output)
        })?;
    let learned = Learned::bind(&repository, learning).map_err(Failure::new)?;
    let unmet = hand_made(&main).filter(|name| !against.contains(name));
    for rival in rivals.cloned().chain(unmet) {
        score(
            options,
            &learned,
            &main,
            &rival,
            against.contains(&rival),
            output,
        )?;
    }
    output.say(format_args!(
        "Wrote {} strategies to `{}`.",
        repository.strategies().count(),
        out.display()
    ))?;
    output.emit(
        || json!({ "kind": "end", "episodes": training.episodes(), "file": out.to_string_lossy() }),
    )?;
    Ok(Exit::Success)
}

/// The scenario, and the names of the minds to train against. Only their strategies need exist.
fn battlefield(
    path: &Path,
    options: &TrainOptions,
) -> Result<(BattleScenario, Vec<Name>), Failure> {
    if options.who.is_some() {
        return Err(Failure::new(
            "in a battle a whole faction learns; leave `--who` out",
        ));
    }
    let load = |minds| {
        BattleScenario::load(
            path,
            built_in::changes(&options.settings, None),
            Strategies::Of(minds),
        )
    };
    let against = match &options.against[..] {
        [] => learning_of(&load(&[])?)?.against.clone(),
        written => written.iter().map(|name| Name::new(name)).collect(),
    };
    Ok((load(&against)?, against))
}

/// The minds that are made of trees.
fn hand_made(scenario: &BattleScenario) -> impl Iterator<Item = Name> {
    let minds = scenario.info.document.get("minds");
    let minds = minds.into_iter().flat_map(|minds| minds.entries());
    minds.filter_map(|(name, mind)| mind.get("trees").map(|_| Name::new(name)))
}

fn score(
    options: &TrainOptions,
    learned: &Learned,
    main: &BattleScenario,
    against: &Name,
    was_met: bool,
    output: &mut Output,
) -> Result<(), Failure> {
    let (opponent, first) = (
        mind(&main.definition, against)?,
        stream(options.seed, "score").next_u64(),
    );
    let fight = |number: u32| {
        let sides = [learned as &dyn Mind, opponent].map(|mind| Side {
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
    let novelty = if was_met {
        ""
    } else {
        " (not met in training)"
    };
    output.say(format_args!("They won {won} of {BATTLES} new battles against {against}{novelty}, drew {drawn} and lost {lost}."))?;
    output.emit(|| json!({ "kind": "score", "against": against, "met": was_met, "won": won, "drawn": drawn, "lost": lost, "win_ratio": rounded(results.win_ratio()) }))
}

impl Training for BattleTraining {
    fn episodes(&self) -> u64 {
        self.0.iter().map(GoalTraining::episodes).sum()
    }

    fn is_finished(&self) -> bool {
        self.0.iter().all(GoalTraining::is_finished)
    }

    fn news(&self) -> String {
        let unfinished = self.0.iter().filter(|goal| !goal.is_finished());
        format!("{} goals", unfinished.count())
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
    against: &[Name],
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
        Strategies::Of(against),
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
