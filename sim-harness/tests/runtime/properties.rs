//! Whatever a game does, in any order: commands end exactly once, mistakes are errors, and saves change nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use sim_harness::affect_core::{ActorId, Name, Place};
use sim_harness::runtime::{
    Command, CommandId, Error, Occurrence, OpenSpace, Output, Population, Scenario, Senses,
    Simulation,
};
use sim_harness::trace::Trace;

use crate::population::{events, guard};
use crate::{at, scenario};

const BRAWL: &str = "
    tick = 0.25
    stagger = 2
    map.rows = ['..........', '....#.....', '....D.....', '....#.....']
    zones.door.area.mark = 'D'
    stats.health = { start = 3, min = 0, when_empty.effects.remove = 'target' }
    events.hit = { action = 'attack', consequences = ['be_hurt'], heard_within = 6 }
    conditions = { is_wary = { aware_of = 'anyone', above = 0.5 }, is_late = { clock = 'seconds', above = 1e6 } }
    timeline = [{ at = 3, every = 7, effects.block = 'door' }, { at = 5, every = 7, effects.open = 'door' }]
    things.stool = { start = [9, 0] }

    [actions]
    strike = { verb = 'go_to', target = 'anyone', duration = 1, event = 'hit', effects = { stat = 'health', add = -1, on = 'target' } }
    sit = { verb = 'follow', target = 'stool', duration = 2 }

    [characters.guard]
    start = [0, 0]
    senses.field_of_view = 200
    profile.extends = 'stock:person'
    brain.afraid.root = { action = 'flee', args.target = 'attacker' }
    brain.any.root.reactive_selector = [
      { when = 'is_late', do.action = 'sit' },
      { when = 'is_wary', do.parallel = [{ action = 'strike' }, { action = 'say', args = { text = 'Ha!', duration = 3 } }] },
      { timeout = 4, do.action = 'wander' },
    ]";

const TREES: [&str; 3] = [
    "root.reactive_selector = [{ when = 'is_late', do.action = 'sit' }, { timeout = 2, do.parallel = [{ action = 'a' }, { action = 'b' }] }]",
    "root.reactive_selector = [{ when = 'is_late', do.action = 'sit' }, { timeout = 1, do.parallel = [{ action = 'a' }, { action = 'b' }] }]",
    "root.reactive_selector = [{ when = { feel = 'distress', above = 0.3 }, do.action = 'moan' }, { condition = 'is_late' }, { action = 'a' }]",
];

/// Either can be played by the same calls.
#[allow(clippy::large_enum_variant)]
enum Game {
    Own(Population),
    Scripted(Simulation, Vec<Scenario>),
}

macro_rules! either {
    ($game:expr, $inner:ident => $call:expr) => {
        match $game {
            Game::Own($inner) => $call,
            Game::Scripted($inner, _) => $call,
        }
    };
}

impl Game {
    fn own() -> Self {
        let mut game = Self::Own(Population::new(OpenSpace, events(), 1));
        game.reload(0);
        game
    }

    fn scripted() -> Self {
        let edits = [
            ("", ""),
            ("timeout = 4", "timeout = 2"),
            ("do.action = 'wander'", "do.action = 'sit'"),
            ("stool", "bench"),
        ];
        let versions = Vec::from(edits.map(|(old, new)| scenario(&BRAWL.replace(old, new))));
        let mut game = Simulation::new(&versions[0], 1);
        game.take_over_walking();
        game.take_over_verb("say").unwrap();
        game.take_over_action("strike").unwrap();
        Self::Scripted(game, versions)
    }

    fn reload(&mut self, version: usize) {
        match self {
            Self::Own(game) => game.define(
                "guard",
                guard(TREES[version % 3]).with_senses(Senses::default()),
            ),
            Self::Scripted(game, versions) => game.reload(&versions[version % 4]),
        };
    }

    fn save(&self) -> Vec<u8> {
        either!(self, game => postcard::to_stdvec(&game.save()).unwrap())
    }
}

/// What the game knows of the commands that it has been given.
#[derive(Default)]
struct Ledger {
    open: BTreeMap<CommandId, ActorId>,
    closed: BTreeSet<CommandId>,
}

impl Ledger {
    fn step(&mut self, game: &mut Game, now: Duration) {
        let mut output = Output::default();
        either!(game, game => game.step(now, &mut output));
        for command in &output.commands {
            match command {
                Command::Halt { id, who, .. } => {
                    assert!(self.open.remove(id) == Some(*who) && self.closed.insert(*id))
                }
                _ => assert!(
                    !self.closed.contains(&command.id())
                        && self.open.insert(command.id(), command.who()).is_none()
                ),
            }
        }
        let running: BTreeMap<_, _> = either!(game, game => game.running().map(|command| (command.id(), command.who())).collect());
        assert_eq!(running, self.open);
        assert!(self.open.values().all(
            |&who| either!(&*game, game => game.member(who).is_ok_and(|member| member.is_present()))
        ));
    }
}

/// Makes 400 random calls. Gives the last save, and how many commands there were.
fn play(mut game: Game, seed: u64, is_saved_and_traced: bool) -> (Vec<u8>, usize) {
    let (mut rng, mut ledger, mut now) = (
        Xoshiro256PlusPlus::seed_from_u64(seed),
        Ledger::default(),
        Duration::ZERO,
    );
    for _ in 0..400 {
        let [who, other] = [(); 2].map(|()| ActorId(rng.random_range(0..8) * 3));
        let place: Place = at(rng.random_range(-1.0..10.0), rng.random_range(-1.0..4.0));
        let [is_there, is_other_there] =
            [who, other].map(|id| either!(&game, game => game.member(id).is_ok()));
        let if_there = if is_there {
            Ok(())
        } else {
            Err(Error::UnknownActor(who))
        };
        match rng.random_range(0..20) {
            0..3 => assert_eq!(
                either!(&mut game, game => game.spawn(who, "guard", place).err()),
                is_there.then_some(Error::IdTaken(who))
            ),
            3 => assert_eq!(either!(&mut game, game => game.despawn(who)), if_there),
            4 => assert_eq!(
                either!(&mut game, game => game.emit(Occurrence::new("hit").by(who).to(other)).is_ok()),
                is_there && is_other_there
            ),
            5..8 => assert_eq!(
                either!(&mut game, game => game.member_mut(who).map(|mut member| _ = member.set_place(place))),
                if_there
            ),
            8 => game.reload(rng.random_range(0..12)),
            9 => {
                let answer = either!(&mut game, game => game.set_condition(who, "is_late", rng.random::<bool>()));
                assert_eq!(answer, if_there);
            }
            10..13 => {
                let ids = Vec::from_iter(
                    ledger
                        .open
                        .keys()
                        .chain(ledger.closed.iter().rev().take(2))
                        .copied()
                        .chain([CommandId(0), CommandId(rng.random())]),
                );
                let id = ids[rng.random_range(0..ids.len())];
                // One whose halt is on its way is stale already.
                let is_running =
                    either!(&game, game => game.running().any(|command| command.id() == id));
                assert_eq!(
                    either!(&mut game, game => game.finish(id, rng.random())).err(),
                    (!is_running).then_some(Error::StaleCommand(id))
                );
                assert!(
                    !is_running || ledger.open.remove(&id).is_some() && ledger.closed.insert(id)
                );
            }
            13 if is_saved_and_traced => {
                let bytes = game.save();
                assert_eq!(
                    either!(&mut game, game => game.restore(postcard::from_bytes(&bytes).unwrap())),
                    Ok(Vec::new())
                );
                either!(&mut game, game => game.trace_all(Trace::new()));
            }
            13 => {}
            14 => either!(&mut game, game => game.forget(who)),
            _ => {
                now += Duration::from_millis(rng.random_range(0..900));
                ledger.step(&mut game, now);
            }
        }
    }
    let saved = game.save();
    let everyone = either!(&game, game => Vec::from_iter(game.members().map(|member| member.id())));
    everyone
        .into_iter()
        .for_each(|who| either!(&mut game, game => game.despawn(who).unwrap()));
    ledger.step(&mut game, now);
    assert!(ledger.open.is_empty());
    (saved, ledger.closed.len())
}

#[test]
fn every_command_ends_exactly_once_and_saving_or_tracing_changes_nothing() {
    for new in [Game::own, Game::scripted] {
        let mut commands = 0;
        for seed in 0..40 {
            let (plain, broken) = (play(new(), seed, false), play(new(), seed, true));
            assert!(plain == broken, "seed {seed}");
            commands += plain.1;
        }
        assert!(commands > 2000, "{commands}");
    }
}

#[test]
fn those_who_come_and_go_leave_nothing_behind() {
    // The table by which tags print grows up to a limit, so it is filled first.
    (0..1 << 14).for_each(|number| drop(Name::new(&format!("name {number}"))));
    for mut game in [Game::own(), Game::scripted()] {
        either!(&mut game, game => game.trace_all(Trace::of_last(Duration::from_secs(2))));
        let mut output = Output::default();
        let mut churn = |ids: std::ops::Range<u64>| {
            for id in ids {
                either!(&mut game, game => {
                    game.spawn(ActorId(id + 5), "guard", at(1.0, 1.0)).unwrap().set_name(&format!("{}", id % 9));
                    game.emit(Occurrence::new("hit").by(ActorId(id + 5))).unwrap();
                    if game.despawn(ActorId(id)).is_ok() {
                        game.forget(ActorId(id));
                    }
                    game.step(Duration::from_millis(500 * id), &mut output);
                });
            }
        };
        churn(10..300);
        let kept = allocation_counter::measure(|| churn(300..1300)).bytes_current;
        assert!(kept < 10_000, "{kept}");
    }
}
