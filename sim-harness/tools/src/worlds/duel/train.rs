//! Training a strategy for the duel.

use affect_core::Name;
use affect_games::duel::{Match, Mind, Rules, Side, Sparring};
use affect_games::stream;
use affect_trace::prose::{listed, rounded};
use learn_werewolf::{Strategy, Trainer};
use serde_json::json;

use super::{commentary, fighters};
use crate::io::failure::{Exit, Failure};
use crate::io::output::Output;
use crate::world::learners;
use crate::world::mention::{Loaded, Mention};
use crate::world::training::{TrainOptions, Training, play_round};

/// How many duels the finished strategy is scored on, against each partner.
const DUELS: u32 = 1_000;
const SELF: &str = "self";

pub(crate) fn train(options: &TrainOptions, output: &mut Output) -> Result<Exit, Failure> {
    let (rules, episodes) = (
        fighters::rules(options.rules.as_deref())?,
        options.episodes.unwrap_or(50_000),
    );
    let space = rules.value.space(Side::Challenger);
    let learner = Mention::argument(options.learner.as_deref().unwrap_or("annealed-sarsa"));
    let learner = learners::learner(learner, [].into_iter(), space, episodes)?;
    let partners = (options.against.iter().map(String::as_str))
        .chain(options.against.is_empty().then_some("smart"))
        .map(|written| partner(written, &rules.value))
        .collect::<Result<Vec<_>, _>>()?;
    let (out, numbers) = (
        options.out.clone().unwrap_or("strategy.json".into()),
        format!("{episodes} {}", options.seed),
    );
    let contents = [&numbers, &rules.content, &learner.content]
        .into_iter()
        .chain(partners.iter().map(|partner| &partner.content));
    let checkpoint = options.checkpoint::<Strategy>(&out, "a strategy", contents)?;
    let rules = &rules.value;

    let begin = || {
        Ok(Trainer::new(
            &learner.value,
            space,
            episodes,
            &mut stream(options.seed, "training"),
        )?)
    };
    let sparring = || Sparring::new(rules, partners.iter().map(|partner| partner.value.as_ref()));
    let trainer = options.train(&checkpoint, episodes, begin, output, |trainer| {
        play_round(trainer, |trial| sparring().run(trial))
    })?;
    let strategy = trainer.strategy();
    checkpoint.conclude(&out, &strategy)?;

    let (met, states) = (
        strategy.known_states().count(),
        strategy.space().states().len(),
    );
    let names: Vec<String> = partners
        .iter()
        .map(|partner| partner.name.to_string())
        .collect();
    let (name, episodes) = (&learner.name, trainer.episodes());
    output.say(format_args!(
        "{name} learned from {episodes} duels against {}, and met {met} of {states} states.",
        listed(&names)
    ))?;
    let learned = Mind::Learned(strategy);
    for partner in &partners {
        let mut meeting = Match::new(rules, &learned, partner.value.as_ref().unwrap_or(&learned));
        let (names, score) = (
            [name.as_str(), partner.name.as_str()],
            meeting.score(DUELS, &mut stream(options.seed, "score")),
        );
        output.say(commentary::score_sentence(names, score))?;
        output.emit(|| commentary::score_line(names, score))?;
    }
    output.say(format_args!("Wrote the strategy to `{}`.", out.display()))?;
    let fitness = trainer.fitness().map(rounded);
    output.emit(|| json!({ "kind": "end", "episodes": episodes, "fitness": fitness, "states_met": met, "file": out.to_string_lossy() }))?;
    Ok(Exit::Success)
}

impl Training for Trainer {
    fn episodes(&self) -> u64 {
        self.episodes()
    }

    fn is_finished(&self) -> bool {
        self.is_finished()
    }

    fn news(&self) -> String {
        format!("fitness {:.0}", self.fitness().unwrap_or(0.0))
    }
}

/// `None` is the learner himself.
fn partner(written: &str, rules: &Rules) -> Result<Loaded<Option<Mind>>, Failure> {
    if Name::new(SELF) != *written {
        let Loaded {
            name,
            value,
            content,
        } = fighters::mind(Mention::argument(written), rules, Side::Opponent)?;
        Ok(Loaded {
            name,
            value: Some(value),
            content,
        })
    } else if rules.space(Side::Challenger) == rules.space(Side::Opponent) {
        Ok(Loaded {
            name: SELF.into(),
            value: None,
            content: SELF.to_owned(),
        })
    } else {
        Err(Failure::new(
            "for self-play, both combatants need moves of the same names",
        ))
    }
}
