//! Training a strategy for every goal of a battle, at every level of decision.

use std::path::{Path, PathBuf};

use affect_core::Name;
use learn_werewolf::Repository;
use rand::Rng;
use rayon::prelude::*;
use serde_json::json;

use super::{Train, Training, play_round};
use crate::cli::battle::scenario::{BattleScenario, Strategies};
use crate::cli::battle::tournament::{fought, scenario_named};
use crate::cli::built_in::PREFIX;
use crate::cli::duel::shelf::{self, Mention};
use crate::cli::experiment;
use crate::cli::failure::{Ending, Failure};
use crate::cli::output::{self, Output};
use crate::cli::scenario::{self, Changes};
use crate::experiment::course::{Course, Syllabus};
use crate::experiment::stream;
use crate::experiment::tournament::Results;
use crate::report::{listed, rounded};
use crate::worlds::battle::{Learned, Learning, Level, Mind, Plan, Pursuit, Side};

/// How many battles the finished strategies are scored on.
const BATTLES: u32 = 200;

impl Train {
    pub(super) fn for_battle(
        &self,
        written: &Path,
        output: &mut Output,
    ) -> Result<Ending, Failure> {
        let (main, against) = self.battlefield(&scenario::locate(written)?)?;
        output::warn(&main.warnings);
        let learning = learning_of(&main)?;
        let learner = match &self.learner {
            Some(written) => {
                let episodes = self.episodes.unwrap_or(learning.episodes);
                shelf::learner(
                    Mention::argument(written),
                    [].into_iter(),
                    learning.space(Level::Combat),
                    episodes,
                )?
                .value
            }
            None => learning.learner.clone(),
        };
        let pursuits = || {
            (learning.pursuits.iter())
                .filter(|pursuit| learning.moods.iter().any(|(_, goal)| *goal == pursuit.name))
        };
        let grounds = pursuits()
            .map(|pursuit| ground(pursuit, &main, &against))
            .collect::<Result<Vec<_>, _>>()?;
        let mut syllabuses = Vec::new();
        for (pursuit, ground) in pursuits().zip(&grounds) {
            let plan = &ground.as_ref().unwrap_or(&main).plan;
            let (against, episodes) = (
                mind(plan, &against)?,
                self.episodes.unwrap_or(learning.episodes),
            );
            syllabuses.push(Syllabus {
                plan,
                against,
                learning,
                pursuit,
                learner: &learner,
                episodes,
                seed: self.seed,
            });
        }

        let out = self.out.clone().unwrap_or_else(|| usual_out(&main));
        let scenarios = [&main]
            .into_iter()
            .chain(grounds.iter().flatten())
            .map(BattleScenario::content);
        let contents: Vec<String> = scenarios
            .chain([format!(
                "{:?} {} {learner:?} {against}",
                self.episodes, self.seed
            )])
            .collect();
        let checkpoint =
            self.checkpoint::<Repository>(&out, "a repository of strategies", &contents)?;
        let begin = || {
            syllabuses
                .iter()
                .map(Syllabus::begin)
                .collect::<Result<Vec<_>, _>>()
                .map_err(Failure::from)
        };
        let length = syllabuses
            .iter()
            .map(Syllabus::length)
            .fold(0, u64::saturating_add);
        let courses = self.train(
            &checkpoint,
            length,
            begin,
            output,
            |courses: &mut Vec<Course>| {
                let all = syllabuses.par_iter().zip(courses).with_max_len(1);
                all.try_for_each(|(syllabus, course)| {
                    syllabus.advance(course, |trainer, drill| play_round(trainer, || drill))
                })
            },
        )?;

        let mut repository = Repository::new();
        learning
            .moods
            .iter()
            .for_each(|(mood, goal)| repository.assign(mood.as_str(), goal.as_str()));
        for (pursuit, course) in pursuits().zip(&courses) {
            course
                .strategies
                .iter()
                .for_each(|strategy| repository.insert(pursuit.name.as_str(), strategy.clone()));
        }
        checkpoint.conclude(&out, &repository)?;

        pursuits()
            .zip(&courses)
            .try_for_each(|(pursuit, course)| tell(pursuit, course, learning, output))?;
        self.score(&repository, &main, &against, output)?;
        output.say(format_args!(
            "Wrote {} strategies to `{}`.",
            repository.strategies().count(),
            out.display()
        ))?;
        output.emit(|| json!({ "kind": "end", "episodes": courses.episodes(), "file": out.to_string_lossy() }))?;
        Ok(Ending::Success)
    }

    /// The scenario, and the name of the mind to train against. Only that mind's strategies need exist.
    fn battlefield(&self, path: &Path) -> Result<(BattleScenario, Name), Failure> {
        let load = |mind| {
            BattleScenario::load(
                path,
                Changes {
                    settings: &self.settings,
                    map: None,
                    ..Changes::default()
                },
                Strategies::Of(mind),
            )
        };
        let against = match &self.against[..] {
            [] => learning_of(&load(None)?)?.against.clone(),
            [only] => Name::new(only),
            _ => return Err(Failure::new("a battle is trained `--against` one mind")),
        };
        Ok((load(Some(&against))?, against))
    }

    fn score(
        &self,
        repository: &Repository,
        main: &BattleScenario,
        against: &Name,
        output: &mut Output,
    ) -> Result<(), Failure> {
        let learned = Learned::bind(repository, learning_of(main)?).map_err(Failure::new)?;
        let (opponent, first) = (
            mind(&main.plan, against)?,
            stream(self.seed, "score").next_u64(),
        );
        let fight = |number: u32| {
            let sides = [&learned as &dyn Mind, opponent].map(|mind| Side {
                mind,
                imposed: None,
            });
            Results::of(&main.plan, sides, number, first.wrapping_add(number.into()))
        };
        let results @ Results {
            won, drawn, lost, ..
        } = experiment::pool(self.threads)?.install(|| fought(BATTLES, fight));
        output.say(format_args!("With moods choosing among them, they won {won} of {BATTLES} new battles against {against}, drew {drawn} and lost {lost}."))?;
        output.emit(|| json!({ "kind": "score", "against": against, "won": won, "drawn": drawn, "lost": lost, "win_ratio": rounded(results.win_ratio()) }))
    }
}

impl Training for Vec<Course> {
    fn episodes(&self) -> u64 {
        self.iter().map(Course::episodes).sum()
    }

    fn is_finished(&self) -> bool {
        self.iter().all(Course::is_finished)
    }

    fn news(&self) -> String {
        format!("{} goals", self.len())
    }
}

fn learning_of(scenario: &BattleScenario) -> Result<&Learning, Failure> {
    let lack = || {
        scenario
            .document
            .origin
            .fault("there is no `learning` table to train by; `new DIR --from skirmish` shows one")
    };
    Ok(scenario.plan.learning.as_ref().ok_or_else(lack)?)
}

/// The goal's own scenario, if it has one.
fn ground(
    pursuit: &Pursuit,
    main: &BattleScenario,
    against: &Name,
) -> Result<Option<BattleScenario>, Failure> {
    let Some(written) = &pursuit.scenario else {
        return Ok(None);
    };
    let keys = ["learning", "goals", pursuit.name.as_str(), "scenario"];
    let node = keys
        .into_iter()
        .fold(&main.document, |node, key| node.get(key).unwrap_or(node));
    Ok(Some(BattleScenario::load(
        &scenario_named(node, written)?,
        Changes::default(),
        Strategies::Of(Some(against)),
    )?))
}

fn mind<'a>(plan: &'a Plan, name: &Name) -> Result<&'a (dyn Mind + Sync), Failure> {
    let id = plan
        .mind_names
        .find(name)
        .ok_or_else(|| Failure::unknown("mind", name.as_str(), plan.mind_names.spellings()))?;
    Ok(&*plan.minds[id])
}

/// Where the scenario will look for them, unless that is inside the binary.
fn usual_out(scenario: &BattleScenario) -> PathBuf {
    scenario
        .strategies_path()
        .filter(|path| !path.starts_with(PREFIX))
        .unwrap_or_else(|| "strategies.json".into())
}

fn tell(
    pursuit: &Pursuit,
    course: &Course,
    learning: &Learning,
    output: &mut Output,
) -> Result<(), Failure> {
    let moods: Vec<String> = learning
        .moods
        .iter()
        .filter(|&(_, goal)| *goal == pursuit.name)
        .map(|(mood, _)| mood.to_string())
        .collect();
    let met = course.strategies.each_ref().map(|strategy| {
        (
            strategy.space().name(),
            strategy.known_states().count(),
            strategy.space().states().len(),
        )
    });
    let states = met.map(|(level, met, all)| format!("{met} of {all} in {level}"));
    output.say(format_args!(
        "{} ({}): {} battles; states met: {}.",
        pursuit.name,
        listed(&moods),
        course.episodes(),
        listed(&states)
    ))?;
    let states =
        serde_json::Map::from_iter(met.map(|(level, met, _)| (level.to_owned(), met.into())));
    output.emit(|| json!({ "kind": "goal", "goal": pursuit.name, "moods": moods, "episodes": course.episodes(), "states_met": states }))
}
