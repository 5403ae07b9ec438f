//! Learned brains: training them in a game, and how they choose, blend, go on learning and are saved.

use std::path::Path;

use sim_harness::Dropped;
use sim_harness::affect_core::{ActorId, Emotion, Valence};
use sim_harness::learn_werewolf::{Action, Learner, LearnerSpec, Repository, State};
use sim_harness::load;
use sim_harness::runtime::{Command, Error, Loss, Output, Scenario, Simulation, Training};
use sim_harness::trace::Trace;

use crate::{doing, scenario, try_scenario, until};

const MINER: ActorId = ActorId(0);

/// Blasting pays best, and is frightening. Nobody has found the vein for `quarry`.
const MINE: &str = "
    map.rows = '..'
    ticks = 40
    stats = { gold = {}, has_vein = {}, is_flooded = {} }
    [actions]
    pan = { duration = 1, effects = { stat = 'gold', add = 1 } }
    blast = { duration = 1, needs = '!is_flooded', effects = [{ stat = 'gold', add = 3 }, { feel = 'fear', add = 0.02 }] }
    quarry = { duration = 1, needs = 'has_vein', effects = { stat = 'gold', add = 9 } }
    nap.duration = 1
    [characters.miner]
    start = [0, 0]
    profile = { moods = ['calm', 'afraid'], mood.threshold = 0.8 }
    [characters.miner.brain]
    actions = ['nap', 'pan', 'blast', 'quarry']
    strategies = 'miner.json'
    episodes = 150
    features = {}
    goals.calm.reward.gold = 1
    goals.afraid = { reward.gold = 1, feelings.fear = -500 }
";

fn with_strategies(text: &str, strategies: &Repository) -> Scenario {
    let files = |_: &Path| Ok(serde_json::to_vec(strategies).unwrap());
    load::scenario(Path::new("s.toml"), text.as_bytes(), &files)
        .unwrap_or_else(|faults| panic!("{faults}"))
}

/// `play` is given each episode's fresh simulation.
fn trained_by(text: &str, mut play: impl FnMut(&mut Simulation)) -> Result<Repository, Error> {
    let no_files = |_: &Path| Err(std::io::ErrorKind::NotFound.into());
    let files = load::untrained(no_files, &[Path::new("miner.json")]);
    let scenario = load::scenario(Path::new("s.toml"), text.as_bytes(), &files).unwrap();
    let mut training = Training::new(&scenario, "miner", 1)?;
    while !training.is_finished() {
        training.advance(|episode| {
            let fresh = Simulation::new(&scenario, episode.seed());
            play(&mut episode.join(fresh));
        })?;
    }
    training.strategies()
}

fn to_the_end(game: &mut Simulation) {
    while !game.is_over() {
        game.step(game.next_tick(), &mut Output::default());
    }
}

fn trained(text: &str) -> Repository {
    trained_by(text, to_the_end).unwrap()
}

fn frighten(game: &mut Simulation, amount: f32) {
    game.member_mut(MINER)
        .unwrap()
        .feel(Emotion::FEAR, Valence::new(amount).unwrap())
        .unwrap();
}

#[test]
fn each_mood_acts_by_its_own_goal_and_a_feeling_can_be_the_reward() {
    let mut game = Simulation::new(&with_strategies(MINE, &trained(MINE)), 1);
    game.trace_all(Trace::new());
    until(&mut game, 0.0);
    assert_eq!(doing(&game, MINER), ["blast"]);
    frighten(&mut game, 1.0);
    until(&mut game, 0.5);
    assert_eq!(doing(&game, MINER), ["pan"]);
    let why = game.why(MINER).unwrap().to_string();
    assert!(
        why.contains("while afraid, its learned strategy \"afraid\" chose \"pan\""),
        "{why}"
    );
}

/// One who blasts for ever earns 3 after every 1.5 s, which is worth 3 / (1 − γ^1.5).
#[test]
fn values_are_discounted_by_the_second_and_an_action_that_cannot_start_gets_none() {
    let text = format!(
        "{}learner = {{ algorithm = 'q_learning', discount = 0.8, learning_rate = 0.3 }}",
        MINE.replace("duration = 1", "duration = 1.5")
    );
    let strategies = trained(&text);
    let (_, calm) = strategies
        .strategies()
        .find(|&(goal, _)| goal == "calm")
        .unwrap();
    let learner = Learner::from_strategy(&LearnerSpec::default(), calm, 0).unwrap();
    let value = |action| learner.value(State::new(0), Action::new(action)).unwrap();
    let step = 0.8 * 0.8_f64.sqrt();
    let best = 3.0 / (1.0 - step);
    for (action, expected) in [step * best, 1.0 + step * best, best, 0.0]
        .into_iter()
        .enumerate()
    {
        assert!(
            (value(action) - expected).abs() < 1e-4,
            "{action}: {}",
            value(action)
        );
    }
}

#[test]
fn when_its_favourite_cannot_start_it_takes_the_next_best_and_says_so() {
    let mut game = Simulation::new(&with_strategies(MINE, &trained(MINE)), 1);
    game.trace_all(Trace::new());
    game.set_stat(MINER, "is_flooded", 1.0).unwrap();
    until(&mut game, 0.0);
    assert_eq!(doing(&game, MINER), ["pan"]);
    let why = game.why(MINER).unwrap().to_string();
    assert!(
        why.contains("It would rather have taken \"blast\", which could not start."),
        "{why}"
    );
}

#[test]
fn what_comes_after_the_last_thought_is_rewarded_too() {
    let leave = MINE.replace(
        "nap.duration = 1",
        "nap = { duration = 1, effects = [{ stat = 'gold', add = 100 }, { remove = 'self' }] }",
    );
    let end = MINE.replace(
        "nap.duration = 1",
        "nap = { duration = 1, effects = { stat = 'gold', add = 500 } }",
    ) + "[[endings]]\nwho = 'miner'\nwhen = { stat = 'gold', at_least = 500 }";
    let dread = format!("{leave}goals.calm.removed = -99");
    for (text, best) in [(leave, "nap"), (end, "nap"), (dread, "blast")] {
        let mut game = Simulation::new(&with_strategies(&text, &trained(&text)), 1);
        until(&mut game, 0.0);
        assert_eq!(doing(&game, MINER), [best]);
    }
}

#[test]
fn a_game_trains_by_its_own_rules() {
    let strategies = trained_by(MINE, |game| {
        game.take_over_action("blast").unwrap();
        while !game.is_over() {
            for command in until(game, game.next_tick().as_secs_f64()).commands {
                if let Command::Start { id, .. } = command {
                    game.finish(id, false).unwrap();
                }
            }
        }
    });
    let mut game = Simulation::new(&with_strategies(MINE, &strategies.unwrap()), 1);
    until(&mut game, 0.0);
    assert_eq!(doing(&game, MINER), ["pan"]);

    let idle = trained_by(MINE, |_| {}).unwrap_err();
    assert!(
        idle.to_string().starts_with("nothing was learned"),
        "{idle}"
    );
    let plain = scenario("map.rows = '.'\ncharacters.miner.start = [0, 0]");
    assert_eq!(
        Training::new(&plain, "miner", 1).unwrap_err().to_string(),
        "`miner` has no learned brain"
    );
}

#[test]
fn in_play_it_unlearns_what_has_stopped_paying_and_a_save_keeps_that() {
    let strategies = trained(MINE);
    let barren = MINE.replace(
        "{ stat = 'gold', add = 3 }, { feel = 'fear', add = 0.02 }",
        "",
    );
    let learning = format!("{barren}in_play = {{ learning_rate = 0.5, epsilon = 0.1 }}");
    let gold_late = |game: &mut Simulation| {
        until(game, 600.0);
        let before = game.stat(MINER, "gold").unwrap();
        until(game, 700.0);
        game.stat(MINER, "gold").unwrap() - before
    };
    assert_eq!(
        gold_late(&mut Simulation::new(
            &with_strategies(&barren, &strategies),
            1
        )),
        0.0
    );

    let scene = with_strategies(&learning, &strategies);
    let (mut game, mut twins) = (
        Simulation::new(&scene, 1),
        [0, 1].map(|_| Simulation::empty(&scene, 0)),
    );
    until(&mut game, 0.0);
    assert_eq!(doing(&game, MINER), ["blast"]);
    until(&mut game, 100.5);
    let saved = game.save();
    twins[0]
        .restore(postcard::from_bytes(&postcard::to_stdvec(&saved).unwrap()).unwrap())
        .unwrap();
    twins[1]
        .restore(serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap())
        .unwrap();
    // A hundred pans fit in that time.
    assert!(gold_late(&mut game) > 70.0);
    for twin in &mut twins {
        gold_late(twin);
        assert_eq!(twin.digest(), game.digest());
    }

    let slower = with_strategies(
        &learning.replace("learning_rate = 0.5", "learning_rate = 0.1"),
        &strategies,
    );
    assert_eq!(game.reload(&slower), []);
    let fixed = with_strategies(&barren, &strategies);
    assert_eq!(
        game.reload(&fixed),
        [Loss::State(MINER, Dropped::Brain("any".into()))]
    );
}

/// Its mood stays at rest, 0.3 from the point of `wary`, which so weighs exp(−0.3² / (2 × 0.25²)) = 0.487 against 1.
#[test]
fn blended_strategies_share_the_choices_by_nearness_of_mood() {
    let text = MINE
        .replace(
            "moods = ['calm', 'afraid'], mood.threshold = 0.8",
            "moods = { calm = [[0, 0, 0]], wary = [[-0.3, 0, 0]] }",
        )
        .replace(", { feel = 'fear', add = 0.02 }", "")
        .replace(
            "goals.afraid = { reward.gold = 1, feelings.fear = -500 }",
            "goals.wary = { reward.gold = -1 }",
        );
    let scene = with_strategies(&format!("{text}blend = 0.25"), &trained(&text));
    let mut game = Simulation::new(&scene, 1);
    until(&mut game, 3_000.0);
    let blasts = game.stat(MINER, "gold").unwrap() / 3.0;
    assert!((blasts / 3_000.0 - 1.0 / 1.487).abs() < 0.03, "{blasts}");
    game.trace_all(Trace::new());
    until(&mut game, 3_003.0);
    let why = game.why(MINER).unwrap().to_string();
    assert!(
        why.contains("it blended strategies: 67% \"calm\" and 33% \"wary\"."),
        "{why}"
    );
}

#[test]
fn it_can_serve_some_moods_and_leave_others_to_a_tree() {
    let (scene, brain) = MINE.split_once("[characters.miner.brain]").unwrap();
    let brain = brain.replace("goals.afraid", "#");
    let text =
        format!("{scene}brain.afraid.root.action = 'nap'\n[characters.miner.brain.calm]{brain}");
    let mut game = Simulation::new(&with_strategies(&text, &trained(&text)), 1);
    until(&mut game, 0.0);
    assert_eq!(doing(&game, MINER), ["blast"]);
    frighten(&mut game, 1.0);
    until(&mut game, 0.5);
    assert_eq!(doing(&game, MINER), ["nap"]);
}

#[test]
fn mistakes_are_told_at_their_lines() {
    let sound = MINE.replace("strategies = 'miner.json'", "");
    assert!(
        scenario(&sound)
            .warnings()
            .to_string()
            .contains("acts at random")
    );
    for (old, new, message) in [
        (
            "'pan', 'blast'",
            "'pna', 'blast'",
            "unknown action `pna`; did you mean `pan`?",
        ),
        ("'nap', 'pan'", "'pan', 'pan'", "`pan`"),
        (
            "features = {}",
            "features.glod = [1]",
            "unknown condition `glod`; did you mean `gold`?",
        ),
        (
            "features = {}",
            "features.gold = [2, 1]",
            "each above the last",
        ),
        (
            "calm.reward.gold",
            "calm.reward.glod",
            "unknown condition `glod`",
        ),
        ("calm.reward.gold = 1", "calm.reward.gold = nan", "gold"),
        (
            "calm.reward.gold = 1",
            "calm = {}",
            "the goal `calm` rewards nothing",
        ),
        (
            "goals.afraid",
            "goals.afriad",
            "unknown mood `afriad`; did you mean `afraid`?",
        ),
        ("feelings.fear", "feelings.feer", "unknown emotion `feer`"),
        (
            "feelings.fear = -500",
            "forbids = ['blsat']",
            "unknown action `blsat`",
        ),
        (
            "feelings.fear = -500",
            "forbids = ['nap', 'pan', 'blast', 'quarry']",
            "leaves it no action",
        ),
        (
            "episodes = 150",
            "learner.discount = 2",
            "must be from 0 to 1",
        ),
        (
            "episodes = 150",
            "in_play.epsilon = 2",
            "must be from 0 to 1",
        ),
        (
            "episodes = 150",
            "blend = 0.3\nin_play = {}",
            "leave out `blend`",
        ),
        (
            "episodes = 150",
            "strategies = 'lost.json'",
            "`train` writes strategies",
        ),
    ] {
        let line = sound.split(old).next().unwrap().lines().count();
        let fault = try_scenario(&sound.replacen(old, new, 1)).unwrap_err();
        assert!(
            fault.starts_with(&format!("s.toml:{line}: ")) && fault.contains(message),
            "{new}: {fault}"
        );
    }
    let gap = try_scenario(&sound.replace("goals.afraid", "#")).unwrap_err();
    assert!(gap.contains("the mood `afraid` has no goal"), "{gap}");
    let bounded = sound.replace("features = {}", "features.rich = [5]")
        + "[conditions]\nrich = { stat = 'gold', above = 3 }";
    assert!(
        scenario(&bounded)
            .warnings()
            .to_string()
            .contains("the edge 5 tells nothing apart")
    );

    let strategies = serde_json::to_vec(&trained(MINE)).unwrap();
    let edited = MINE.replace("features = {}", "features.gold = [5]");
    let stale = load::scenario(Path::new("s.toml"), edited.as_bytes(), &|_: &Path| {
        Ok(strategies.clone())
    });
    let stale = stale.unwrap_err().to_string();
    assert!(
        stale.starts_with("s.toml:15: the strategies do not fit") && stale.contains("gold"),
        "{stale}"
    );
}
