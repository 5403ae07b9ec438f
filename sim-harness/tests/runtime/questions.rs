//! Filters, scores and comparisons, and whom an action takes as its target.

use sim_harness::affect_core::{ActorId, Emotion, Valence};
use sim_harness::runtime::Simulation;

use crate::{at, id, simulation, try_scenario, until};

const ME: ActorId = ActorId(0);

/// The medic treats whom `choice` picks. The privates stand at 2, 4, 6 and 8, and the last is out of sight.
fn squad(choice: &str, more: &str) -> Simulation {
    let private = |(number, x)| {
        format!(
            "characters.p{number} = {{ start = [{x}, 0], groups = ['squad'], stats.rank = {number}, profile.extends = 'stock:person' }}\n"
        )
    };
    let privates: String = (1..).zip([2, 4, 6, 8]).map(private).collect();
    let mut game = simulation(&format!(
        "map.rows = '..........'
        stats = {{ rank = {{}}, treated = {{}} }}
        actions.treat = {{ target = '@squad', duration = 2, effects = {{ stat = 'treated', add = 1, on = 'target' }}, {choice} }}
        characters.medic = {{ start = [0, 0], sight = 7, stats.rank = 2, profile.relations.p3 = 0.9, brain.root = {{ delay = 0.5, do.action = 'treat' }} }}
        {privates}{more}"
    ));
    for (who, fear) in [(2, 0.9), (3, 0.6), (4, 1.0)] {
        frighten(&mut game, who, fear);
    }
    game
}

fn frighten(game: &mut Simulation, who: u64, fear: f32) {
    game.member_mut(ActorId(who))
        .unwrap()
        .feel(Emotion::FEAR, Valence::clamped(fear))
        .unwrap();
}

fn treated(game: &Simulation) -> Vec<u64> {
    Vec::from_iter((1..5).filter(|&who| game.stat(ActorId(who), "treated").unwrap() > 0.0))
}

#[test]
fn a_target_is_filtered_and_scored_by_any_condition() {
    for (choice, expected) in [
        ("pace = 1", &[1][..]),
        ("where = { mood = 'afraid' }", &[2]),
        ("most = { feels = 'fear' }", &[2]),
        (
            "least = { feels = 'fear' }, where = { mood = 'afraid' }",
            &[3],
        ),
        ("most = 'rank'", &[3]),
        ("most = { relation = 'target' }", &[3]),
        (
            "most = { distance = 'target' }, where = { stat = 'rank', at_most = { stat = 'rank', of = 'self' } }",
            &[2],
        ),
        (
            "where = { sees = '@squad', within = 2, where = { feels = 'fear', above = 0.95 } }",
            &[3],
        ),
        ("where = { stat = 'rank', above = 3 }", &[]),
    ] {
        let mut game = squad(choice, "");
        // A filter within a filter knows of minds a tick later.
        until(&mut game, 3.0);
        assert_eq!(treated(&game), expected, "{choice}");
    }
}

#[test]
fn a_count_or_a_comparison_gives_the_number_that_one_would_count_by_hand() {
    for (condition, holds) in [
        (
            "count = '@squad', where = { mood = 'afraid' }, at_least = 3, at_most = 3",
            true,
        ),
        (
            "count = '@squad', where = { feels = 'fear', above = 0.7 }, above = 2",
            false,
        ),
        (
            "sees = '@squad', where = { mood = 'afraid' }, at_least = 2, at_most = 2",
            true,
        ),
        (
            "distance = '@squad', where = { mood = 'afraid' }, at_least = 4, at_most = 4",
            true,
        ),
        (
            "feels = 'fear', of = 'p2', above = { feels = 'fear', of = 'p3' }",
            true,
        ),
        ("stat = 'rank', of = 'p1', below = 'rank'", true),
        ("stat = 'rank', of = 'p2', below = 'rank'", false),
        (
            "sees = '@squad', above = { count = '@squad', where = { not = { mood = 'afraid' } } }, below = 4",
            true,
        ),
    ] {
        let mut game = squad(
            "pace = 1",
            &format!("endings = [{{ who = 'medic', when = {{ {condition} }} }}]"),
        );
        until(&mut game, 1.0);
        assert_eq!(game.ending().is_some(), holds, "{condition}");
    }
}

#[test]
fn it_switches_targets_only_for_one_that_is_better_by_the_margin() {
    for (margin, expected) in [("", 3), (", margin = 2", 3), (", margin = 1", 1)] {
        let mut game = squad(&format!("most = 'rank'{margin}"), "");
        until(&mut game, 1.0);
        game.set_stat(ActorId(1), "rank", 5.0).unwrap();
        until(&mut game, 3.0);
        assert_eq!(treated(&game), [expected], "{margin}");
    }
}

#[test]
fn flight_keeps_away_from_all_that_are_in_sight() {
    let row = format!("'{}',", ".".repeat(31)).repeat(31);
    let wolf =
        |name, place| format!("characters.{name} = {{ start = {place}, groups = ['wolves'] }}\n");
    let prey = "characters.prey = { start = [15, 15], brain.root = { action = 'flee', args.target = '@wolves' } }";
    let mut game = simulation(&format!(
        "map.rows = [{row}]\n{prey}\n{}{}",
        wolf("a", "[12, 15]"),
        wolf("b", "[19, 11]")
    ));
    let clearance = |game: &Simulation| {
        let here = game.member(ME).unwrap().place();
        game.named("@wolves")
            .map(|wolf| wolf.place().distance(here).unwrap())
            .fold(f32::INFINITY, f32::min)
    };
    for tick in 0..30 {
        until(&mut game, f64::from(tick) / 2.0);
        assert!(clearance(&game) >= 3.0);
    }
    assert!(clearance(&game) > 10.0);
}

#[test]
fn a_walker_takes_the_nearest_that_it_can_reach_and_an_archer_shoots_across_water() {
    for (range, bitten) in [(1.5, "stray"), (2.0, "penned")] {
        let mut game = simulation(&format!(
            "map = {{ rows = '.~.......', legend.'~' = {{ solid = true, opaque = false }} }}
            actions.bite = {{ verb = 'go_to', target = '@sheep', range = {range}, effects.remove = 'target' }}
            characters.wolf = {{ start = [2, 0], brain.root.sequence = [{{ action = 'bite' }}, {{ wait = 99 }}] }}
            characters.penned = {{ start = [0, 0], groups = ['sheep'] }}
            characters.stray = {{ start = [8, 0], groups = ['sheep'] }}"
        ));
        let sheep = id(&game, bitten);
        until(&mut game, 9.0);
        assert!(!game.member(sheep).unwrap().is_present() && game.named("@sheep").count() == 1);
        assert_eq!(
            game.member(ME).unwrap().place(),
            at(if range < 2.0 { 7.0 } else { 2.0 }, 0.0)
        );
    }
}

#[test]
fn questions_that_cannot_be_answered_are_refused() {
    for (line, cause) in [
        (
            "conditions.c = { stat = 'x', where = 'x' }",
            "`where` goes with a measure whose target",
        ),
        (
            "conditions.c = { count = 'ann', where = { relation = 'target' } }",
            "the same whoever asks",
        ),
        ("conditions.c = { all = ['x'], where = 'x' }", "no `where`"),
        (
            "conditions.c = { stat = 'x', above = 'y' }",
            "unknown condition `y`",
        ),
        ("conditions.c = { stat = 'x', above = '3' }", "a number"),
        (
            "conditions.c = { sees = 'ann', where = 'c' }",
            "depends on itself",
        ),
        (
            "conditions.c = { stat = 'x', about = 'ann' }",
            "`about` goes with `remembers`",
        ),
        (
            "actions.a = { target = 'ann', most = 'x', least = 'x' }",
            "not both",
        ),
        (
            "actions.a = { target = [0, 0], most = 'x' }",
            "this is a place",
        ),
        ("conditions.c = '18:00-20:00'", "add `calendar = {}`"),
        (
            "calendar = {}\nconditions.c = '18:00-25:00'",
            "two different times of day",
        ),
        (
            "calendar = {}\ntimeline = [{ at = 'Day 1, 05:00' }]",
            "from \"Day 1, 06:00\" on",
        ),
        ("calendar.days = 2\nticks = 5", "give one of them"),
        (
            "actions.a.effects = { reset = 'nap' }",
            "no tree has a cooldown called `nap`",
        ),
        (
            "actions.a = { evidence = 'target' }",
            "goes with an `event`",
        ),
        (
            "things.box = { start = [0, 0], ties.ann = 'ann' }",
            "also the name of",
        ),
        (
            "characters.bob = { start = [0, 0], names = ['Al', 'al'] }",
            "twice",
        ),
    ] {
        let faults = try_scenario(&format!(
            "map.rows = '..'\nstats.x = {{}}\ncharacters.ann.start = [0, 0]\n{line}"
        ))
        .err()
        .unwrap_or_default();
        assert!(
            faults.starts_with("s.toml:") && faults.contains(cause),
            "{line}: {faults}"
        );
    }
}
