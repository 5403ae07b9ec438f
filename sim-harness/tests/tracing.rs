//! Tracing a character in someone else's game.

use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use sim_harness::affect_core::{ActorId, Table, Vocabulary};
use sim_harness::appraisal::{Actor, Event, EventId, Profile, Subject};
use sim_harness::behavior_tree::{NodeSpec, Status, Tree, TreeSpec};
use sim_harness::pathfind::{Cell, Grid, Ground, Topology};
use sim_harness::trace::{Notes, Topic, Trace};
use sim_harness::{Archetype, Body, Brain, Call, Character, Scratch};

const OTTO: ActorId = ActorId(1);
const BANDIT: ActorId = ActorId(2);

struct Busy;

impl Body for Busy {
    fn act(&mut self, _: Call<'_>) -> Status {
        Status::Running
    }

    fn check(&mut self, _: Call<'_>) -> bool {
        false
    }
}

/// A guard is shot at tick 10, and hides. `after_tick` sees the trace after each tenth of a second.
fn play(mut trace: Trace, ticks: u64, mut after_tick: impl FnMut(&mut Trace)) -> Trace {
    let words = Vocabulary::default();
    let values = "consequences.be_hit = -1\nmoods = { calm = [[0, 0, 0]], cowed = [[-0.4, -0.2, -0.5]] }\nmood.half_life = 600";
    let profile = Profile::compile(&toml::from_str(values).unwrap(), &words).unwrap();
    let only = |action| {
        Brain::from(Tree::compile(&TreeSpec::new(NodeSpec::action(action)), &words).unwrap())
    };
    let guard = Archetype::new(
        profile,
        Table::from([("calm", only("patrol")), ("cowed", only("hide"))]),
    )
    .unwrap();
    let mut otto = Character::new(&guard, Actor::new(OTTO));
    let (mut rng, mut scratch, mut notes) = (
        Xoshiro256PlusPlus::seed_from_u64(1),
        Scratch::default(),
        Notes::default(),
    );
    trace.name(OTTO, "Otto");
    trace.name(BANDIT, "the bandit");
    for tick in 0..ticks {
        let now = Duration::from_millis(100 * tick);
        if tick == 10 {
            let arrow = Event::new(EventId(1))
                .with_source(&Actor::new(BANDIT))
                .with_target(otto.actor());
            otto.perceive(
                &arrow.with_consequence("be_hit", Subject::Target),
                now,
                &mut notes,
            );
        }
        otto.think_observed(now, &mut Busy, &mut rng, &mut scratch, &mut notes);
        notes.stat("stamina", (tick % 100) as f64);
        trace.record(tick, now, &otto, &mut notes);
        after_tick(&mut trace);
    }
    trace
}

fn written(trace: &Trace) -> Vec<u8> {
    let mut bytes = Vec::new();
    trace.write_to(&mut bytes).unwrap();
    bytes
}

#[test]
fn streaming_writes_the_same_trace_as_keeping_it_all() {
    let mut streamed = Vec::new();
    play(Trace::new(), 50, |trace| {
        trace.flush_to(&mut streamed).unwrap()
    });
    assert_eq!(streamed, written(&play(Trace::new(), 50, |_| {})));
}

#[test]
fn a_ring_buffer_stays_small_and_still_knows_what_began_long_ago() {
    let ring = |ticks| play(Trace::of_last(Duration::from_secs(5)), ticks, |_| {});
    let (whole, last) = (play(Trace::new(), 1000, |_| {}), ring(1000));
    assert!(written(&last).len() * 10 < written(&whole).len());
    assert!(written(&ring(4000)).len() < written(&last).len() * 11 / 10);
    let why = last.explain(OTTO, 999).unwrap().to_string();
    assert_eq!(why, whole.explain(OTTO, 999).unwrap().to_string());
    assert!(why.contains("turned from calm to cowed"), "{why}");
    assert!(
        why.contains(r#"it perceived "be hit" by the bandit on Otto"#),
        "{why}"
    );
    assert!(
        why.contains(r#"The one for calm, which had chosen "patrol""#),
        "{why}"
    );
    assert_eq!(last.explain(BANDIT, 999), None);
}

#[test]
fn the_command_line_explains_a_games_own_trace_in_the_same_words() {
    let trace = play(Trace::of_last(Duration::from_secs(5)), 200, |_| {});
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("sim-harness");
    command
        .args(["explain", "-", "--who", "otto", "--tick", "180"])
        .write_stdin(written(&trace));
    command
        .assert()
        .success()
        .stdout(format!("{}\n", trace.explain(OTTO, 180).unwrap()));
}

#[test]
fn an_explanation_gives_its_parts_as_data() {
    let why = play(Trace::new(), 20, |_| {}).explain(OTTO, 15).unwrap();
    assert_eq!((why.who().as_str(), why.tick()), ("Otto", 15));
    assert_eq!(
        [why.mood(), why.action()].map(|name| name.unwrap().as_str()),
        ["cowed", "hide"]
    );
    assert_eq!(why.emotions()[0].0.as_str(), "distress");
    let (topics, sections): (Vec<_>, Vec<_>) = why.sections().unzip();
    assert_eq!(topics, [Topic::Feelings, Topic::Mood, Topic::Choice]);
    assert_eq!(sections[0][0].tick, Some(10));
    let printed = why.to_string();
    assert!(printed.starts_with(why.headline()));
    assert!(
        sections
            .concat()
            .iter()
            .all(|sentence| printed.contains(&sentence.text))
    );
}

#[test]
fn a_games_trace_holds_actions_speech_zones_and_the_player() {
    let (mut trace, mut notes, mut of_body) = (Trace::new(), Notes::default(), Notes::default());
    let grid = Grid::from_fn(4, 4, Topology::Eight, |_| Ground::OPEN).unwrap();
    trace.map_with_zones(&grid, &[("gate", &[Cell::new(1, 0), Cell::new(2, 0)])]);
    trace.name(BANDIT, "the player");
    of_body.began("knock", Some("gate"));
    of_body.said("Open up!");
    of_body.ended("knock", Status::Failure);
    of_body.stat("keys", 2.0);
    notes.append(&mut of_body);
    trace.record_actor(
        0,
        Duration::ZERO,
        BANDIT,
        Cell::new(1, 1).place(grid.area()),
        &mut notes,
    );
    let lines = String::from_utf8(written(&trace)).unwrap();
    for part in [
        r#""zones":[{"name":"gate","runs":[[1,0,2]]}]"#,
        r#""who":"the player","kind":"began","action":"knock","target":"gate""#,
        r#""kind":"said","text":"Open up!""#,
        r#""kind":"ended","action":"knock","result":"failure""#,
        r#""kind":"moved","to":[1.0,1.0]"#,
        r#""stats":{"keys":2.0}"#,
    ] {
        assert!(lines.contains(part), "{part} in {lines}");
    }
}
