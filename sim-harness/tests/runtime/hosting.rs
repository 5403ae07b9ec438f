//! A game taking over parts of a scenario.

use std::time::Duration;

use sim_harness::affect_core::{ActorId, Emotion, Intensity, Place};
use sim_harness::runtime::{Command, Cue, Error, Occurrence, Output, Simulation, Space};
use sim_harness::trace::Trace;

use crate::{at, commands, count, simulation, until};

const SHOP: &str = "
    map.rows = ['....D....T', '##########']
    zones = { door.area.mark = 'D', till.area.mark = 'T' }
    stats = { coins = {}, health = { start = 3, min = 0, when_empty.effects.remove = 'target' } }
    conditions.is_open = { clock = 'seconds', at_least = 0 }
    events.insult = { action = 'insult', consequences = ['be_insulted'] }
    events.clang.objects = ['danger']

    [actions]
    rob = { verb = 'go_to', target = 'till', duration = 2, effects = { stat = 'coins', add = 5 }, miss.effects = { stat = 'health', add = -1 } }
    boast = { verb = 'say', needs = 'coins', refusal = '{self} has nothing to boast of.', text = '{self} is rich!' }
    pester = { verb = 'go_to', target = 'clerk', event = 'insult' }

    [characters.thief]
    start = [0, 0]
    brain.root = { when = 'is_open', do.sequence = [{ action = 'rob' }, { action = 'boast' }, { wait = 99 }] }

    [characters.clerk]
    start = [8, 0]
    profile.extends = 'stock:coward'";

const THIEF: ActorId = ActorId(0);
const CLERK: ActorId = ActorId(1);

fn put(game: &mut Simulation, who: ActorId, place: Place) {
    game.member_mut(who).unwrap().set_place(place);
}

#[test]
fn a_walk_is_the_games_until_it_has_brought_the_character_there() {
    let mut game = simulation(SHOP);
    game.take_over_walking();
    let output = until(&mut game, 5.0);
    assert_eq!(commands(&output), ["walk rob [9, 0]"]);
    assert!(matches!(
        output.commands[0],
        Command::Walk {
            who: THIEF,
            speed: 2.0,
            ..
        }
    ));
    assert_eq!(game.member(THIEF).unwrap().place(), at(0.0, 0.0));
    put(&mut game, THIEF, at(8.7, 0.2));
    assert_eq!(commands(&until(&mut game, 5.5)), ["halt"]);
    let said = Cue::Said {
        who: THIEF,
        text: "thief is rich!".into(),
    };
    assert_eq!(until(&mut game, 9.0).cues, [said]);
    assert_eq!(
        (
            game.stat(THIEF, "coins"),
            game.member(THIEF).unwrap().place()
        ),
        (Ok(5.0), at(8.7, 0.2))
    );
}

#[test]
fn the_game_has_the_last_word_on_how_a_walk_ends() {
    for (has_arrived, coins, then) in [(true, 5.0, &[][..]), (false, 0.0, &["walk rob [9, 0]"])] {
        let mut game = simulation(SHOP);
        game.take_over_verb("go_to").unwrap();
        let walk = until(&mut game, 0.0).commands[0].id();
        game.finish(walk, has_arrived).unwrap();
        assert_eq!(game.finish(walk, true), Err(Error::StaleCommand(walk)));
        assert_eq!(commands(&until(&mut game, 5.0)), then);
        assert_eq!(game.stat(THIEF, "coins"), Ok(coins));
    }
}

#[test]
fn a_walk_after_someone_follows_them_without_a_command_at_every_step() {
    let mut game = simulation(SHOP);
    game.take_over_walking();
    game.order(THIEF, "pester", None).unwrap();
    assert_eq!(commands(&until(&mut game, 0.0)), ["walk pester [8, 0]"]);
    put(&mut game, CLERK, at(9.0, 0.0));
    assert_eq!(commands(&until(&mut game, 1.0)), [""; 0]);
    put(&mut game, CLERK, at(4.0, 0.0));
    assert_eq!(
        commands(&until(&mut game, 2.0)),
        ["halt", "walk pester [4, 0]"]
    );
    game.despawn(CLERK).unwrap();
    assert_eq!(commands(&until(&mut game, 3.0)), ["halt"]);
    assert_eq!(game.doing(THIEF).unwrap().count(), 0);
}

#[test]
fn one_who_flees_is_sent_out_of_range() {
    let mut game = simulation(SHOP);
    game.take_over_walking();
    put(&mut game, THIEF, at(6.0, 0.0));
    game.order(THIEF, "flee", Some(CLERK)).unwrap();
    assert_eq!(commands(&until(&mut game, 2.0)), ["walk flee [0, 0]"]);
}

#[test]
fn an_action_that_is_taken_over_has_its_outcome_when_the_game_says() {
    for (has_succeeded, stats) in [(true, [5.0, 3.0]), (false, [0.0, 2.0])] {
        let mut game = simulation(SHOP);
        game.take_over_action("rob").unwrap();
        assert_eq!(commands(&until(&mut game, 3.0)), [""; 0]);
        let output = until(&mut game, 60.0);
        let [
            Command::Start {
                id, place, args, ..
            },
        ] = &output.commands[..]
        else {
            panic!("{output:?}");
        };
        assert_eq!(
            (*place, args.get("duration").unwrap().as_number()),
            (Some(at(9.0, 0.0)), Some(2.0))
        );
        assert_eq!(game.stat(THIEF, "coins"), Ok(0.0));
        game.finish(*id, has_succeeded).unwrap();
        until(&mut game, 60.5);
        assert_eq!(
            ["coins", "health"].map(|stat| game.stat(THIEF, stat).unwrap()),
            stats
        );
    }
}

#[test]
fn the_games_answer_to_a_condition_holds_until_it_is_taken_back() {
    let mut game = simulation(SHOP);
    game.take_over_walking();
    until(&mut game, 0.0);
    game.set_condition(THIEF, "is_open", false).unwrap();
    assert_eq!(commands(&until(&mut game, 5.0)), ["halt"]);
    game.set_condition(THIEF, "is_open", None).unwrap();
    assert_eq!(commands(&until(&mut game, 6.0)), ["walk rob [9, 0]"]);
}

#[test]
fn a_player_does_only_what_is_ordered_and_possible() {
    let mut game = simulation(SHOP);
    until(&mut game, 0.0);
    game.take_control(THIEF).unwrap();
    until(&mut game, 9.0);
    assert_eq!(game.member(THIEF).unwrap().place(), at(1.0, 0.0));
    assert_eq!(
        game.order(THIEF, "boast", None),
        Err(Error::Refused("thief has nothing to boast of.".to_owned()))
    );
    game.order(THIEF, "rob", None).unwrap();
    until(&mut game, 30.0);
    assert_eq!(game.stat(THIEF, "coins"), Ok(5.0));
    game.release(THIEF).unwrap();
    until(&mut game, 40.0);
    assert_eq!(game.stat(THIEF, "coins"), Ok(10.0));
}

#[test]
fn an_event_is_felt_at_once_and_cued_by_the_next_step() {
    let mut game = simulation(SHOP);
    let half = Intensity::new(0.5).unwrap();
    game.watch(Emotion::FEAR, half).unwrap();
    game.emit(
        Occurrence::new("clang")
            .at(at(9.0, 0.0))
            .witnessed_by(&[THIEF]),
    )
    .unwrap();
    assert_eq!(game.member(CLERK).unwrap().mood().unwrap(), "calm");
    game.emit(Occurrence::new("clang").at(at(9.0, 0.0)))
        .unwrap();
    assert_eq!(game.member(CLERK).unwrap().mood().unwrap(), "afraid");
    let output = until(&mut game, 1.0);
    assert!(
        matches!(&output.cues[2..], [Cue::Turned { who: CLERK, to, .. }, Cue::Crossed { is_rising: true, .. }] if to == "afraid")
    );
    assert_eq!(
        count(&until(&mut game, 30.0), |cue| matches!(
            cue,
            Cue::Crossed {
                is_rising: false,
                ..
            }
        )),
        1
    );
}

#[test]
fn the_game_can_set_stats_shut_doors_and_say_what_blocks_sight() {
    struct Fog;

    impl Space for Fog {
        fn sees(&self, _: Place, _: Place) -> bool {
            false
        }
    }

    let mut game = simulation(SHOP);
    let sees_far = |game: &Simulation| game.member(THIEF).unwrap().sees(at(8.0, 0.0));
    assert_eq!(
        game.route(THIEF, at(2.2, 0.0)).unwrap(),
        [at(1.0, 0.0), at(2.2, 0.0)]
    );
    game.set_gate("door", true).unwrap();
    assert_eq!(
        (
            sees_far(&game),
            game.route(THIEF, at(9.0, 0.0)).unwrap().pop()
        ),
        (false, Some(at(3.0, 0.0)))
    );
    game.set_gate("door", false).unwrap();
    assert!(sees_far(&game));
    game.set_space(Fog);
    assert!(!sees_far(&game));
    game.set_stat(CLERK, "health", -7.0).unwrap();
    assert_eq!(
        (
            game.stat(CLERK, "health"),
            game.member(CLERK).unwrap().is_present()
        ),
        (Ok(0.0), false)
    );
    assert!(
        until(&mut game, 0.0)
            .cues
            .contains(&Cue::Left { who: CLERK })
    );
}

#[test]
fn what_is_unknown_is_an_error_that_names_the_nearest() {
    let (mut game, nobody) = (simulation(SHOP), ActorId(7));
    let before = game.digest();
    for (result, message) in [
        (
            game.emit(Occurrence::new("insalt")),
            "unknown event `insalt`; did you mean `insult`?",
        ),
        (
            game.emit(Occurrence::new("insult").to(nobody)),
            "there is no actor 7",
        ),
        (
            game.spawn(nobody, "theif", at(0.0, 0.0)).map(drop),
            "unknown character or thing `theif`; did you mean `thief`?",
        ),
        (
            game.spawn(CLERK, "thief", at(0.0, 0.0)).map(drop),
            "the id 1 is taken",
        ),
        (
            game.take_over_action("robb"),
            "unknown action `robb`; did you mean `rob`?",
        ),
        (
            game.take_over_verb("folow"),
            "unknown verb `folow`; did you mean `follow`?",
        ),
        (
            game.set_condition(THIEF, "is_opn", true),
            "unknown condition `is_opn`; did you mean `is_open`?",
        ),
        (game.set_stat(THIEF, "coins", f64::NAN), "coins: "),
        (game.order(THIEF, "follow", None), "`follow` needs a target"),
    ] {
        let said = result.unwrap_err().to_string();
        assert!(said.starts_with(message), "{said}");
    }
    assert_eq!(game.digest(), before);
}

#[test]
fn neither_the_frame_rate_nor_a_trace_changes_anything() {
    let play = |frames: u32, is_traced: bool| {
        let (mut game, mut output, mut cues) = (
            simulation(&format!("stagger = 3\ntick = 0.1\n{SHOP}")),
            Output::default(),
            Vec::new(),
        );
        if is_traced {
            game.trace_all(Trace::new());
        }
        game.order(THIEF, "pester", None).unwrap();
        for frame in 1..=frames {
            game.step(Duration::from_secs(12) * frame / frames, &mut output);
            cues.append(&mut output.cues);
        }
        assert_eq!(
            game.why(CLERK)
                .is_some_and(|why| why.to_string().contains("by thief")),
            is_traced
        );
        (game.digest(), cues)
    };
    assert_eq!(play(720, true), play(720, false));
    assert_eq!(play(720, false), play(7, false));
}

#[test]
fn staggered_characters_take_turns_and_lose_no_time() {
    let mut game = simulation(
        "tick = 0.125
        stagger = 4
        map.rows = '............'
        stats.age.per_second = 1
        characters.walker = { count = 8, start = [0, 0], brain.root = { action = 'go_to', args.target = [11, 0] } }",
    );
    let columns =
        |game: &Simulation| Vec::from_iter(game.members().map(|member| member.place().x()));
    until(&mut game, 0.125);
    assert_eq!(columns(&game), [1.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0]);
    until(&mut game, 3.875);
    assert_eq!(columns(&game), [8.0; 8]);
    assert_eq!(
        [0, 3].map(|who| game.stat(ActorId(who), "age").unwrap()),
        [3.5, 3.875]
    );
}

#[test]
fn a_finished_action_has_its_outcome_whatever_comes_before_the_next_turn() {
    let mut game = simulation(SHOP);
    game.take_over_action("rob").unwrap();
    put(&mut game, THIEF, at(9.0, 0.0));
    let rob = until(&mut game, 0.0).commands[0].id();
    game.finish(rob, true).unwrap();
    assert_eq!(game.stat(THIEF, "coins"), Ok(5.0));
    game.order(THIEF, "boast", None).unwrap();
    let output = until(&mut game, 3.0);
    assert_eq!(
        (game.stat(THIEF, "coins"), commands(&output).len()),
        (Ok(5.0), 0)
    );
}

#[test]
fn one_who_is_moved_from_its_work_or_whose_zone_moves_walks_again() {
    let mut game = simulation(SHOP);
    game.take_over_walking();
    let walk = until(&mut game, 0.0).commands[0].id();
    put(&mut game, THIEF, at(8.4, 0.0));
    game.finish(walk, true).unwrap();
    assert!(until(&mut game, 1.0).commands.is_empty());
    put(&mut game, THIEF, at(0.0, 0.0));
    assert_eq!(commands(&until(&mut game, 9.0)), ["walk rob [9, 0]"]);
    assert_eq!(game.stat(THIEF, "coins"), Ok(0.0));

    game.reload(&crate::scenario(&SHOP.replace("D....T", "D.T...")));
    assert_eq!(
        commands(&until(&mut game, 9.5)),
        ["halt", "walk rob [6, 0]"]
    );
}

#[test]
fn an_order_may_name_a_place_and_is_answered_by_a_cue() {
    let mut game = simulation(SHOP);
    game.trace_all(Trace::new());
    for (second, place, has_succeeded) in [(5.0, at(3.0, 0.0), true), (15.0, at(3.0, 1.0), false)] {
        game.order_at(THIEF, "go_to", place).unwrap();
        assert_eq!(
            until(&mut game, second).cues,
            [Cue::Obeyed {
                who: THIEF,
                has_succeeded
            }]
        );
    }
    assert_eq!(game.member(THIEF).unwrap().place(), at(3.0, 0.0));
    assert!(
        game.why(THIEF)
            .unwrap()
            .to_string()
            .contains("it was ordered to")
    );
    game.set_stat(THIEF, "health", 0.0).unwrap();
    assert_eq!(
        game.order(THIEF, "rob", None),
        Err(Error::Refused("thief has left.".into()))
    );
}

#[test]
fn a_place_however_far_off_is_no_panic_and_another_area_is_not_walked_to() {
    let mut game = simulation(SHOP);
    for (second, [x, y]) in [(1.0, [1e9, -1e9]), (2.0, [-1e9, 1e9])] {
        put(&mut game, THIEF, at(x, y));
        until(&mut game, second);
    }
    put(&mut game, THIEF, at(0.0, 0.0));
    game.order(THIEF, "pester", Some(CLERK)).unwrap();
    put(
        &mut game,
        CLERK,
        Place::new(sim_harness::affect_core::AreaId(3), 8.0, 0.0).unwrap(),
    );
    until(&mut game, 9.0);
    assert_eq!(game.member(THIEF).unwrap().place(), at(0.0, 0.0));
}

#[test]
fn a_save_in_json_holds_no_number_that_javascript_would_round() {
    fn inexact(value: &serde_json::Value, path: String, found: &mut Vec<String>) {
        found.extend(
            value
                .as_u64()
                .filter(|&number| number > 1 << 53)
                .map(|_| path.clone()),
        );
        value
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(key, part)| inexact(part, format!("{path}.{key}"), found));
        value
            .as_array()
            .into_iter()
            .flatten()
            .for_each(|part| inexact(part, path.clone(), found));
    }
    for name in [
        "ambush", "forager", "heist", "hunt", "rout", "tavern", "village",
    ] {
        let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(format!("scenarios/{name}/scenario.toml"));
        let scenario = sim_harness::load::scenario(
            &path,
            &std::fs::read(&path).unwrap(),
            &|path: &std::path::Path| std::fs::read(path),
        )
        .unwrap();
        let mut game = sim_harness::runtime::Simulation::new(&scenario, 1);
        until(&mut game, 30.0);
        let (digest, json, mut found) = (
            game.digest(),
            serde_json::to_value(game.save()).unwrap(),
            Vec::new(),
        );
        inexact(&json, String::new(), &mut found);
        found.dedup();
        assert_eq!(found, [""; 0], "{name}");
        game.restore(serde_json::from_value(json).unwrap()).unwrap();
        assert_eq!(game.digest(), digest, "{name}");
    }
}

#[test]
fn a_newer_save_can_be_told_from_a_damaged_one_in_postcard() {
    use sim_harness::SavedCharacter;
    use sim_harness::affect_core::NewerFormat;
    let read = |bytes: &[u8]| NewerFormat::check(|| postcard::from_bytes::<SavedCharacter>(bytes));
    assert!(
        read(&[99, 0])
            .unwrap_err()
            .to_string()
            .starts_with("format 99 is newer")
    );
    assert!(read(&[1, 99]).is_err());
    assert!(read(&[1]).unwrap().is_err());
}

#[test]
fn an_expression_reads_the_scenarios_measures_and_lets_an_action_end_its_own_guard() {
    let mut game = simulation(
        r#"map.rows = "......"
        stats = { ammo = { start = 2 }, shots = { start = 0 } }
        conditions = { gap.distance = "wolf", near = { distance = "wolf", below = 2 } }
        actions.shoot = { duration = 1, effects = [{ stat = "ammo", add = -1 }] }
        actions.tally = { effects = [{ stat = "shots", add = 1 }] }
        characters.wolf.start = [4, 0]
        characters.hunter = { start = [0, 0], brain.root.sequence = [{ when = "ammo > 0 && gap == 4 && near == 0", do.action = "shoot" }, { action = "tally" }] }"#,
    );
    until(&mut game, 10.0);
    assert_eq!(game.stat(crate::id(&game, "hunter"), "shots").unwrap(), 2.0);
}
