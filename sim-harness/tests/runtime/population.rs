//! A population whose kinds the game defines.

use std::time::Duration;

use sim_harness::Archetype;
use sim_harness::affect_core::{ActorId, Emotion, Vocabulary};
use sim_harness::appraisal::{EventBuilder, Profile};
use sim_harness::behavior_tree::Tree;
use sim_harness::pathfind::{Cell, Grid, Ground, Routing, Topology};
use sim_harness::runtime::{
    Command, Error, Kind, Occurrence, OpenSpace, Output, Population, Senses, Space,
};
use sim_harness::trace::Trace;

use crate::{at, commands};

const GUARD: ActorId = ActorId(70);
const PLAYER: ActorId = ActorId(u64::MAX);

pub(crate) fn guard(tree: &str) -> Kind {
    let words = Vocabulary::default();
    let profile = toml::from_str("consequences.be_hit = -0.9\nactions.attack = -0.8").unwrap();
    let tree = Tree::compile(&toml::from_str(tree).unwrap(), &words).unwrap();
    let routing =
        Routing::compile(&toml::from_str("memories.weight = 20").unwrap(), &words).unwrap();
    Kind::character(
        &Archetype::new(Profile::compile(&profile, &words).unwrap(), tree)
            .unwrap()
            .with_routing(routing),
    )
}

pub(crate) fn events() -> EventBuilder {
    EventBuilder::compile(
        &toml::from_str("hit = { action = 'attack', consequences = ['be_hit'] }").unwrap(),
    )
    .unwrap()
}

fn town(space: impl Space, guard: Kind) -> Population {
    let mut town = Population::new(space, events(), 1);
    town.define("guard", guard);
    town.define("player", Kind::actor().in_group("strangers"));
    town.spawn(GUARD, "guard", at(0.0, 5.0)).unwrap();
    town.spawn(PLAYER, "player", at(3.5, 5.0))
        .unwrap()
        .set_name("Ada");
    town
}

fn until(town: &mut Population, second: u64) -> Output {
    let mut output = Output::default();
    town.step(Duration::from_secs(second), &mut output);
    output
}

#[test]
fn a_new_table_of_events_reaches_those_whose_sight_is_long_enough() {
    let distress = |sight| {
        let kind = guard("root.action = 'stand'").with_sight(sight).unwrap();
        let mut town = town(OpenSpace, kind);
        let stab = Occurrence::new("stab").by(PLAYER);
        assert!(town.emit(stab).is_err());
        let edited = "stab.consequences = [{ tag = 'be_hit', for = 'onlooker' }]";
        town.set_events(EventBuilder::compile(&toml::from_str(edited).unwrap()).unwrap());
        town.emit(stab).unwrap();
        until(&mut town, 1);
        town.member(GUARD).unwrap().level(Emotion::DISTRESS).get()
    };
    assert_eq!([3.0, 4.0].map(distress), [0.0, 0.9]);
}

#[test]
fn actions_become_commands_with_their_arguments_and_the_game_answers_conditions() {
    let tree = "blackboard.tune = 'reveille'
        root.reactive_selector = [
          { when = 'is_dark', do.action = 'sleep' },
          { sequence = [{ action = 'play', args = { tune = '{tune}', target = '@strangers' } }, { action = 'bow' }] },
        ]";
    let mut town = town(OpenSpace, guard(tree));
    let output = until(&mut town, 1);
    let [
        Command::Start {
            id,
            who: GUARD,
            target: Some(PLAYER),
            place,
            args,
            ..
        },
    ] = &output.commands[..]
    else {
        panic!("{output:?}");
    };
    assert_eq!(
        (*place, args.get("tune").unwrap().to_string()),
        (Some(at(3.5, 5.0)), "reveille".to_owned())
    );
    town.finish(*id, true).unwrap();
    assert_eq!(commands(&until(&mut town, 2)), ["start bow"]);
    town.set_condition(GUARD, "is_dark", true).unwrap();
    assert_eq!(commands(&until(&mut town, 3)), ["halt", "start sleep"]);
    assert_eq!(
        Vec::from_iter(
            town.member(GUARD)
                .unwrap()
                .doing()
                .map(|action| action.as_str())
        ),
        ["sleep"]
    );
    assert_eq!(
        town.set_condition(PLAYER, "is_dark", true),
        Err(Error::NoMind(PLAYER))
    );
    assert!(
        town.set_condition(GUARD, "is_drak", true)
            .unwrap_err()
            .to_string()
            .contains("did you mean `is_dark`?")
    );
}

#[test]
fn a_guard_walks_by_itself_to_where_it_saw_someone() {
    let tree = "root.sequence = [
        { condition = 'aware_of', args = { target = 'player', place = '{spot}' } },
        { wait = 2 }, { action = 'go_to', args.target = '{spot}' }, { action = 'look_round' },
    ]";
    let grid = Grid::from_fn(11, 11, Topology::Eight, |_| Ground::OPEN).unwrap();
    let mut town = town(
        grid,
        guard(tree)
            .with_senses(Senses::default())
            .with_speed(2.0)
            .unwrap(),
    );
    until(&mut town, 1);
    town.member_mut(PLAYER).unwrap().set_place(at(90.0, 0.0));
    town.space_mut::<Grid>()
        .unwrap()
        .set(Cell::new(2, 5), Ground::SOLID)
        .unwrap();
    assert_eq!(commands(&until(&mut town, 4)), [""; 0]);
    assert_eq!(commands(&until(&mut town, 7)), ["start look_round"]);
    assert_eq!(town.member(GUARD).unwrap().place(), at(4.0, 5.0));
}

#[test]
fn a_blow_is_resented_explained_and_walked_round_until_it_is_forgotten() {
    let grid = Grid::from_fn(11, 11, Topology::Eight, |_| Ground::OPEN).unwrap();
    let mut town = town(grid, guard("root.action = 'stand'"));
    town.trace_all(Trace::new());
    town.emit(Occurrence::new("hit").by(PLAYER).to(GUARD).at(at(5.0, 5.0)))
        .unwrap();
    assert!(town.member(GUARD).unwrap().relation(PLAYER).unwrap().get() < 0.0);
    assert!(town.cost(GUARD, at(5.0, 5.0)).unwrap() > 5.0);
    assert!(
        !town
            .route(GUARD, at(10.0, 5.0))
            .unwrap()
            .contains(&at(5.0, 5.0))
    );
    until(&mut town, 1);
    let why = town.why(GUARD).unwrap().to_string();
    assert!(
        why.contains(r#""attack" by Ada on guard"#) && why.contains(r#"busy with "stand""#),
        "{why}"
    );
    assert_eq!(town.why(PLAYER).unwrap().who(), "Ada");
    town.forget(PLAYER);
    assert_eq!(
        town.member(GUARD).unwrap().relation(PLAYER).unwrap().get(),
        0.0
    );
}

#[test]
fn defining_a_kind_again_halts_only_what_cannot_go_on() {
    let tree = |action: &str, pause: u32| {
        guard(&format!(
            "root.sequence = [{{ action = '{action}' }}, {{ wait = {pause} }}]"
        ))
    };
    let mut town = town(OpenSpace, tree("sweep", 1));
    until(&mut town, 1);
    assert_eq!(town.define("guard", tree("sweep", 2).in_group("watch")), []);
    assert_eq!(commands(&until(&mut town, 2)), [""; 0]);
    assert_eq!(town.named("@watch").next().unwrap().id(), GUARD);
    assert_eq!(town.define("guard", tree("mop", 2)).len(), 1);
    assert_eq!(commands(&until(&mut town, 3)), ["halt", "start mop"]);
    town.define("guard", Kind::thing());
    assert_eq!(commands(&until(&mut town, 4)), ["halt"]);
    assert_eq!(
        Vec::from_iter(
            town.near(at(3.0, 5.0), 3.0)
                .iter()
                .map(|member| member.id())
        ),
        [PLAYER, GUARD]
    );
}

#[test]
fn go_to_does_not_arrive_under_a_place_or_in_another_area() {
    for (target, arrives) in [
        ("[3, 5]", true),
        ("[3, 5, 2]", false),
        ("[3, 5, 0, 9]", false),
    ] {
        let tree = format!(
            "root.sequence = [{{ action = 'go_to', args.target = {target} }}, {{ action = 'cheer' }}]"
        );
        let mut town = town(
            Grid::from_fn(10, 10, Topology::Eight, |_| Ground::OPEN).unwrap(),
            guard(&tree).with_speed(2.0).unwrap(),
        );
        let mut output = Output::default();
        town.step(Duration::from_secs(9), &mut output);
        assert_eq!(commands(&output) == ["start cheer"], arrives, "{target}");
    }
}

#[test]
fn a_newcomer_of_another_kind_under_an_old_id_is_sensed_afresh() {
    let mut town = town(
        OpenSpace,
        guard("root.wait = 9").with_senses(Senses::default()),
    );
    town.step(Duration::from_secs(1), &mut Output::default());
    town.despawn(PLAYER).unwrap();
    town.define("dog", Kind::actor());
    town.spawn(PLAYER, "dog", at(1.0, 2.0)).unwrap();
    town.step(Duration::from_secs(20), &mut Output::default());
    let guard = town.member(GUARD).unwrap();
    assert_eq!(
        (guard.awareness(PLAYER).get(), guard.last_known(PLAYER)),
        (1.0, Some(at(1.0, 2.0)))
    );
}
