//! Individuals, days, goods, spawning, evidence and reputations.

use std::collections::BTreeSet;

use sim_harness::affect_core::{ActorId, Emotion, Name};
use sim_harness::appraisal::Query;
use sim_harness::behavior_tree::Value;
use sim_harness::runtime::{Cue, Occurrence, Simulation};
use sim_harness::trace::Trace;

use crate::{at, count, doing, id, scenario, simulation, until};

const TOWN: &str = "
    population = 24
    map.rows = ['HHHHHH..', '........']
    zones.houses.area.mark = 'H'
    stats.coins = {}
    things.chest = { start = [7, 1], count = 12, ties.owner = 'folk' }

    [characters.folk]
    names = ['Ann', 'Bob', 'Cy', 'Dee', 'Eve', 'Fay', 'Gus', 'Hal', 'Ida', 'Jo', 'Kit', 'Lou']
    start = 'home'
    stats.coins = [3, 9]
    profile = { extends = 'stock:person', personalities.neuroticism = [-0.5, 0.5] }
    ties.spouse = { among = 'folk', mutual = true, relation = 0.8 }
    ties.home = { among = 'houses', shared_with = 'spouse' }
    ties.pal = { among = 'folk', count = 3 }";

fn ties(game: &Simulation, who: ActorId, tie: &str) -> Vec<Value> {
    game.ties(who, tie).unwrap().cloned().collect()
}

#[test]
fn individuals_differ_by_seed_within_their_ranges_and_share_an_archetype() {
    let town = scenario(TOWN);
    let cast = |seed| {
        let game = Simulation::new(&town, seed);
        let each = game.named("folk").map(|member| {
            let outlook = member.outlook().unwrap();
            assert!(std::ptr::eq(
                outlook.profile(),
                game.member(ActorId(0))
                    .unwrap()
                    .outlook()
                    .unwrap()
                    .profile()
            ));
            (
                member.name(),
                game.stat(member.id(), "coins").unwrap(),
                outlook.profile().personality(outlook.mind()).neuroticism,
            )
        });
        Vec::from_iter(each)
    };
    let first = cast(1);
    assert!(first == cast(1) && first != cast(2));
    assert!(
        first
            .iter()
            .all(|(_, coins, nerves)| (3.0..=9.0).contains(coins) && nerves.abs() <= 0.5)
    );
    assert_eq!(
        BTreeSet::from_iter(first.iter().map(|(name, ..)| name)).len(),
        24
    );
    assert_eq!(
        BTreeSet::from_iter(first.iter().map(|(.., nerves)| nerves.to_bits())).len(),
        24
    );
    assert!(
        first.iter().any(|(name, ..)| name == "Ann 2")
            && first.iter().any(|(_, coins, _)| *coins != first[0].1)
    );
}

#[test]
fn couples_share_a_home_of_their_own_and_all_are_dealt_within_their_block() {
    for seed in 1..20 {
        let game = Simulation::new(&scenario(TOWN), seed);
        let mut homes = BTreeSet::new();
        for member in game.named("folk") {
            let (me, spouse) = (
                member.id(),
                ties(&game, member.id(), "spouse")[0].as_actor().unwrap(),
            );
            assert_eq!(
                (
                    ties(&game, spouse, "spouse"),
                    member.relation(spouse).unwrap().get()
                ),
                (vec![me.into()], 0.8)
            );
            assert!(
                [me, spouse]
                    .iter()
                    .all(|&who| ties(&game, who, "home") == [member.place().into()])
            );
            homes.insert(member.place().to_string());
            let pals =
                BTreeSet::from_iter(ties(&game, me, "pal").iter().filter_map(Value::as_actor));
            assert!(
                pals.len() == 3
                    && !pals.contains(&me)
                    && pals
                        .iter()
                        .chain([&spouse])
                        .all(|other| other.0 / 12 == me.0 / 12)
            );
        }
        let owners = BTreeSet::from_iter(
            game.named("chest")
                .map(|chest| ties(&game, chest.id(), "owner")[0].as_actor()),
        );
        assert_eq!((homes.len(), owners.len()), (12, 24));
    }
}

#[test]
fn a_routine_follows_the_hours_and_a_bare_time_comes_every_day() {
    let mut game = simulation(
        "tick = 1
        calendar = { day = 240, starts = '20:00', days = 3 }
        map.rows = '.'
        stats = { bells = {}, feasts = {} }
        actions = { sleep.duration = 999, work.duration = 999 }
        characters.monk = { start = [0, 0], brain.root.reactive_selector = [{ when = '22:00-05:30', do.action = 'sleep' }, { action = 'work' }] }
        timeline = [
            { at = '06:00', target = 'monk', effects = { stat = 'bells', add = 1, on = 'target' } },
            { at = 'Day 3, 12:00', target = 'monk', needs = { all = [{ clock = 'day', at_least = 3 }, { clock = 'hour', at_least = 12 }] }, effects = { stat = 'feasts', add = 1, on = 'target' } },
        ]",
    );
    // An hour is ten seconds.
    for (second, action) in [
        (19.0, "work"),
        (20.0, "sleep"),
        (94.0, "sleep"),
        (95.0, "work"),
        (260.0, "sleep"),
    ] {
        until(&mut game, second);
        assert_eq!(doing(&game, ActorId(0)), [action], "{second}");
    }
    for (second, bells, feasts) in [(399.0, 2.0, 0.0), (400.0, 2.0, 1.0), (718.0, 3.0, 1.0)] {
        until(&mut game, second);
        assert_eq!(
            ["bells", "feasts"].map(|stat| game.stat(ActorId(0), stat).unwrap()),
            [bells, feasts]
        );
    }
    assert!(
        !game.is_over() && {
            until(&mut game, 719.0);
            game.is_over()
        }
    );
}

#[test]
fn of_three_thieves_only_one_gets_the_last_coin() {
    for (action, finished) in [
        ("effects.take = 'coins'", 3),
        (
            "while = { stat = 'coins', of = 'target' }, effects = { take = 'coins', up_to = 1 }",
            1,
        ),
    ] {
        let mut game = simulation(&format!(
            "map.rows = '...'
            stats.coins = {{}}
            events.theft.action = 'steal'
            actions.rob = {{ verb = 'go_to', target = 'chest', duration = 1, event = 'theft', {action} }}
            characters.thief = {{ start = [0, 0], count = 3, brain.root.sequence = [{{ action = 'rob' }}, {{ wait = 99 }}] }}
            things.chest = {{ start = [2, 0], stats.coins = 1 }}"
        ));
        assert_eq!(
            count(&until(&mut game, 5.0), |cue| matches!(
                cue,
                Cue::Happened { .. }
            )),
            finished
        );
        assert_eq!(
            [0, 1, 2, 3].map(|who| game.stat(ActorId(who), "coins").unwrap()),
            [1.0, 0.0, 0.0, 0.0]
        );
    }
}

#[test]
fn an_action_ends_when_what_it_needs_throughout_fails_and_a_cooldown_can_be_reset() {
    let mut game = simulation(
        "map.rows = '..'
        stats = { light.start = 1, pages = {} }
        actions.read = { while = 'light', duration = 2, effects = { stat = 'pages', add = 1 } }
        characters.monk = { start = [0, 0], brain.root = { cooldown = 99, name = 'study', do.action = 'read' } }
        characters.abbot.start = [1, 0]
        timeline = [{ at = 10, source = 'abbot', target = 'monk', effects = [{ reset = 'study', on = 'target' }, { add_relation = -0.25 }, { add_relation = -0.25 }] }]",
    );
    let monk = ActorId(0);
    until(&mut game, 0.5);
    game.set_stat(monk, "light", 0.0).unwrap();
    until(&mut game, 1.5);
    game.set_stat(monk, "light", 1.0).unwrap();
    until(&mut game, 9.5);
    assert_eq!(game.stat(monk, "pages"), Ok(0.0));
    until(&mut game, 12.0);
    assert_eq!(game.stat(monk, "pages"), Ok(1.0));
    assert!(
        (game
            .member(ActorId(1))
            .unwrap()
            .relation(monk)
            .unwrap()
            .get()
            + 0.5)
            .abs()
            < 1e-3
    );
}

#[test]
fn what_a_scenario_spawns_and_removes_does_not_pile_up() {
    let mut game = simulation(
        "map.rows = '.N'
        zones.nest.area.mark = 'N'
        actions.catch = { target = 'rat', effects.remove = 'target' }
        characters.cat = { start = [0, 0], brain.root.action = 'catch' }
        characters.rat = { count = 0, profile.extends = 'stock:coward' }
        timeline = [{ every = 1, effects = { spawn = 'rat', at = 'nest' } }]",
    );
    let output = until(&mut game, 20.0);
    let first = Cue::Spawned {
        who: ActorId(1 << 51),
        kind: Name::new("rat"),
        place: at(1.0, 0.0),
    };
    assert_eq!(
        output.cues[..2],
        [
            first,
            Cue::Despawned {
                who: ActorId(1 << 51)
            }
        ]
    );
    let size = |game: &Simulation| postcard::to_stdvec(&game.save()).unwrap().len();
    let early = size(&game);
    until(&mut game, 500.0);
    assert!(size(&game) < early + 50 && game.members().count() <= 2);
}

const MANOR: &str = "
    map.rows = '..#..#..'
    events.murder = { action = 'attack', consequences = ['be_killed'] }
    events.theft = { action = 'steal', consequences = ['be_robbed'] }
    things = { safe = { start = [0, 0], ties.owner = 'lady' }, body.count = 0 }
    actions.rob = { target = 'safe', event = 'theft', concerns = 'owner', evidence = 'target' }
    actions.kill = { target = 'lord', event = 'murder', effects.remove = 'target', evidence = 'body' }
    [characters]
    villain = { start = [1, 0], profile.extends = 'stock:person' }
    lord.start = [0, 0]
    maid = { start = [3, 0], groups = ['house'], profile.extends = 'stock:person' }
    lady = { start = [7, 0], groups = ['house'], profile = { extends = 'stock:person', relations = { lord = 1, maid = 1 } } }";

#[test]
fn one_who_is_absent_feels_it_on_finding_the_evidence_or_on_being_told_and_only_once() {
    for (action, is_told) in [
        ("rob", false),
        ("rob", true),
        ("kill", false),
        ("kill", true),
    ] {
        let mut game = simulation(MANOR);
        let [villain, maid, lady] = ["villain", "maid", "lady"].map(|kind| id(&game, kind));
        let distress =
            |game: &Simulation| game.member(lady).unwrap().level(Emotion::DISTRESS).get();
        game.order(villain, action, None).unwrap();
        until(&mut game, 2.0);
        assert_eq!(
            (distress(&game), game.named("body").count()),
            (0.0, usize::from(action == "kill"))
        );

        game.restore(serde_json::from_str(&serde_json::to_string(&game.save()).unwrap()).unwrap())
            .unwrap();
        game.member_mut(if is_told { villain } else { lady })
            .unwrap()
            .set_place(at(1.0, 0.0));
        assert_eq!(game.tell(maid, lady, &Query::default()), Ok(false));
        assert_eq!(
            is_told && game.tell(villain, lady, &Query::default()).unwrap(),
            is_told
        );
        until(&mut game, 3.0);
        assert!(distress(&game) > 0.2, "{action}");
        assert_eq!(
            game.member(lady).unwrap().relation(villain).unwrap().get() < 0.0,
            is_told
        );
        game.member_mut(lady).unwrap().set_place(at(0.0, 0.0));
        until(&mut game, 60.0);
        // No more than being sad keeps up.
        assert!(distress(&game) <= 0.3);
    }
}

#[test]
fn a_slander_hurts_a_reputation_and_a_game_can_ask_why() {
    let mut game = simulation(&format!(
        "endings = [{{ who = 'lord', when = {{ reputation = '@house', below = -0.01 }} }}]{MANOR}"
    ));
    let [villain, lord, maid, lady] =
        ["villain", "lord", "maid", "lady"].map(|kind| id(&game, kind));
    game.trace_all(Trace::new());
    until(&mut game, 1.0);
    assert_eq!(
        (
            game.ending(),
            game.reputation(lord, "@house").unwrap().get()
        ),
        (None, 0.0)
    );
    assert_eq!(
        game.lie(villain, maid, Occurrence::new("theft").by(lord).to(lady)),
        Ok(true)
    );
    assert_eq!(game.tell(maid, lady, &Query::default()), Ok(true));
    let earned = [maid, lady].map(|who| game.member(who).unwrap().relation(lord).unwrap().get());
    assert!(
        (game.reputation(lord, "@house").unwrap().get() - (earned[0] + earned[1] - 1.0) / 2.0)
            .abs()
            < 1e-6
    );
    until(&mut game, 2.0);
    assert!(game.ending().is_some());
    let why = game
        .trace()
        .unwrap()
        .explain_relation(lady, lord)
        .unwrap()
        .to_string();
    let links = [
        "lady heard that from maid",
        "maid heard that from villain",
        "villain made it up.",
    ];
    assert!(links.map(|link| why.find(link).expect(&why)).is_sorted());
}
