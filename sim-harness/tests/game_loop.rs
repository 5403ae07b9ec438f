//! `Character` in someone else's game: a plain loop with its own world, and none of ours.

use std::collections::BTreeMap;
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use sim_harness::affect_core::{ActorId, Emotion, EmotionView, Name, Table, Valence, Vocabulary};
use sim_harness::appraisal::{Actor, Dilemma, Event, EventId, Profile, Subject};
use sim_harness::behavior_tree::{Status, Tree};
use sim_harness::pathfind::{Cell, Costs, Grid, Ground, Routing, Topology};
use sim_harness::{Archetype, Body, Brain, Call, Character, Dropped, SavedCharacter, Scratch};

const PROFILE: &str = r#"
emotions = ["hunger"]
groups = ["guards"]
consequences = { be_bitten = -0.8 }
relations = { "@guards" = 0.9 }
moods = { calm = [[0, 0, 0]], shaken = [[-0.5, -0.3, -0.6]] }
mood.half_life = 20
"#;
const ROUNDS: &str =
    "root.sequence = [{ action = 'walk' }, { condition = 'is_clear' }, { action = 'look' }]";
const HIDE: &str = "root.action = 'hide'";

fn archetype(profile: &str, calm: &str, shaken: &str) -> Archetype {
    let words = Vocabulary::default();
    let brain = |tree| Brain::from(Tree::compile(&toml::from_str(tree).unwrap(), &words).unwrap());
    let profile = Profile::compile(&toml::from_str(profile).unwrap(), &words).unwrap();
    Archetype::new(
        profile,
        Table::from([("calm", brain(calm)), ("shaken", brain(shaken))]),
    )
    .unwrap()
}

fn guard() -> Archetype {
    archetype(PROFILE, ROUNDS, HIDE)
}

/// Every action takes three ticks, but hiding goes on.
#[derive(Clone, Debug, Default, PartialEq)]
struct Puppet {
    ticks: u32,
    deeds: Vec<String>,
}

impl Body for Puppet {
    fn act(&mut self, call: Call<'_>) -> Status {
        if call.is_starting() {
            self.ticks = 0;
            self.deeds.push(call.leaf().name().to_string());
        }
        self.ticks += 1;
        if self.ticks < 3 || call.leaf().name() == "hide" {
            Status::Running
        } else {
            Status::Success
        }
    }

    fn check(&mut self, _: Call<'_>) -> bool {
        true
    }

    fn halt(&mut self, call: Call<'_>) {
        self.deeds.push(format!("halt {}", call.leaf().name()));
    }
}

fn rng() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(1)
}

fn bite(second: u64, victim: &Actor) -> Event {
    Event::new(EventId(second))
        .with_target(victim)
        .with_consequence("be_bitten", Subject::Target)
}

fn through_bytes(character: &Character) -> SavedCharacter {
    postcard::from_bytes(&postcard::to_stdvec(&character.save()).unwrap()).unwrap()
}

/// Guard 1 is there from the start. Guard 2 comes at 5 s, is bitten at 7 s and 8 s, and leaves at 9 s.
fn play(saves_at: Option<u64>) -> (SavedCharacter, Puppet) {
    let (guard, mut rng) = (guard(), rng());
    let mut world: BTreeMap<u64, (Character, Puppet)> = BTreeMap::new();
    for second in 0..70 {
        let now = Duration::from_secs(second);
        match second {
            0 | 5 => {
                let id = world.len() as u64 + 1;
                world.insert(
                    id,
                    (
                        Character::new(&guard, Actor::new(ActorId(id))),
                        Puppet::default(),
                    ),
                );
            }
            7 | 8 => {
                let event = bite(second, world[&2].0.actor());
                world
                    .values_mut()
                    .for_each(|(character, _)| character.perceive(&event, now, &mut ()));
            }
            9 => {
                world.remove(&2);
                world
                    .values_mut()
                    .for_each(|(character, _)| character.forget_actor(ActorId(2)));
            }
            _ => {}
        }
        if saves_at == Some(second) {
            let first = &mut world.get_mut(&1).unwrap().0;
            // The definition is loaded anew, as it would be.
            let (restored, dropped) = Character::restore(&self::guard(), through_bytes(first));
            assert_eq!(dropped, []);
            *first = restored;
        }
        for (character, puppet) in world.values_mut() {
            character.think(now, puppet, &mut rng, &mut Scratch::default());
        }
    }
    let (first, puppet) = world.remove(&1).unwrap();
    (first.save(), puppet)
}

#[test]
fn a_guard_hides_when_a_newly_spawned_comrade_is_bitten_and_later_recovers() {
    let (_, puppet) = play(None);
    assert_eq!(
        puppet.deeds[..8],
        [
            "walk",
            "look",
            "walk",
            "halt walk",
            "hide",
            "halt hide",
            "walk",
            "look"
        ]
    );
}

#[test]
fn saving_through_a_binary_format_at_any_tick_changes_nothing() {
    let unbroken = play(None);
    for second in 0..70 {
        assert_eq!(play(Some(second)), unbroken, "saved at {second} s");
    }
}

#[test]
fn a_closure_is_a_body_whose_conditions_hold_when_it_succeeds() {
    for (answer, last) in [(Status::Success, "look"), (Status::Failure, "is_clear")] {
        let mut asked = Name::default();
        let mut body = |call: Call<'_>| {
            asked = call.leaf().name().clone();
            if asked == *"is_clear" {
                answer
            } else {
                Status::Success
            }
        };
        let mut otto = Character::new(&guard(), Actor::new(ActorId(1)));
        otto.think(
            Duration::ZERO,
            &mut body,
            &mut rng(),
            &mut Scratch::default(),
        );
        assert_eq!(asked.as_str(), last);
    }
}

#[test]
fn a_character_fits_in_a_component() {
    fn component<T: Clone + Send + Sync + 'static>() -> usize {
        size_of::<T>()
    }
    assert!(component::<Character>() <= 1024);
}

#[test]
fn feelings_are_the_same_at_60_hz_at_1_hz_and_in_one_jump() {
    let after_eight_seconds = |steps: u32| {
        let mut otto = Character::new(&guard(), Actor::new(ActorId(1)));
        otto.perceive(&bite(0, &otto.actor().clone()), Duration::ZERO, &mut ());
        for step in 1..=steps {
            otto.think(
                Duration::from_secs(8) * step / steps,
                &mut Puppet::default(),
                &mut rng(),
                &mut Scratch::default(),
            );
        }
        let felt = otto.felt(Duration::from_secs(8));
        (
            felt.pad(),
            felt.mood().name().clone(),
            felt.level(Emotion::DISTRESS),
        )
    };
    assert!(after_eight_seconds(1).2.get() > 0.0);
    assert_eq!(
        [after_eight_seconds(480), after_eight_seconds(8)],
        [after_eight_seconds(1), after_eight_seconds(1)]
    );
}

/// A guard who is hungry, bitten, holds a grudge, and has begun to hide.
fn veteran(puppet: &mut Puppet) -> Character {
    let mut otto = Character::new(&guard(), Actor::new(ActorId(1)));
    otto.feel(Emotion::named("hunger"), Valence::FULL, Duration::ZERO);
    otto.perceive(&bite(0, &otto.actor().clone()), Duration::ZERO, &mut ());
    otto.mind_mut()
        .set_relation(ActorId(7), Valence::clamped(-0.5));
    otto.blackboard_mut().set(&Name::new("post"), 3);
    otto.think(Duration::ZERO, puppet, &mut rng(), &mut Scratch::default());
    otto
}

#[test]
fn a_patch_keeps_all_that_still_fits_and_names_the_rest() {
    let (mut puppet, now) = (Puppet::default(), Duration::from_secs(1));
    let before = veteran(&mut puppet);
    let patched = PROFILE
        .replace("[\"hunger\"]", "[\"thirst\"]")
        .replace("[\"guards\"]", "[\"watch\"]")
        .replace("{ calm", "{ CALM");
    let (mut after, dropped) = Character::restore(
        &archetype(&patched, "root.action = 'stroll'", HIDE),
        through_bytes(&before),
    );
    assert_eq!(
        dropped,
        [
            Dropped::Emotion("hunger".into()),
            Dropped::Brain("calm".into())
        ]
    );
    assert_eq!(after.felt(now).pad(), before.felt(now).pad());
    assert_eq!(after.felt(now).level(Emotion::DISTRESS).get(), 0.8);
    assert_eq!(
        after.outlook(now).relation(&Actor::new(ActorId(7))).get(),
        -0.5
    );
    assert_eq!(after.blackboard(), before.blackboard());
    assert_eq!(*after.actor(), Actor::new(ActorId(1)).in_group("watch"));
    after.think(now, &mut puppet, &mut rng(), &mut Scratch::default());
    assert_eq!(puppet.deeds, ["hide"], "the unchanged brain goes on");
}

#[test]
fn swapping_a_running_brain_or_halting_it_stops_its_action_once() {
    let (mut puppet, now) = (Puppet::default(), Duration::from_secs(1));
    let mut otto = veteran(&mut puppet);
    let dropped = otto.adapt(
        &archetype(PROFILE, ROUNDS, "root.action = 'pray'"),
        now,
        &mut puppet,
        &mut rng(),
    );
    otto.think(now, &mut puppet, &mut rng(), &mut Scratch::default());
    otto.halt(now, &mut puppet, &mut rng());
    otto.halt(now, &mut puppet, &mut rng());
    assert_eq!(
        (dropped, puppet.deeds),
        (
            vec![Dropped::Brain("shaken".into())],
            ["hide", "halt hide", "pray", "halt pray"]
                .map(String::from)
                .to_vec()
        )
    );
}

#[test]
fn a_steady_tick_allocates_nothing() {
    struct Idle;
    impl Body for Idle {
        fn act(&mut self, call: Call<'_>) -> Status {
            if call.is_starting() {
                Status::Running
            } else {
                Status::Success
            }
        }

        fn check(&mut self, _: Call<'_>) -> bool {
            true
        }
    }
    let (mut otto, mut rng) = (Character::new(&guard(), Actor::new(ActorId(1))), rng());
    let me = otto.actor().clone();
    let mut live = |seconds: std::ops::Range<u64>| {
        for second in seconds {
            if second % 60 == 0 {
                otto.perceive(&bite(second, &me), Duration::from_secs(second), &mut ());
            }
            otto.think(
                Duration::from_secs(second),
                &mut Idle,
                &mut rng,
                &mut Scratch::default(),
            );
        }
    };
    live(0..6000);
    assert_eq!(
        allocation_counter::measure(|| live(6000..9000)).count_total,
        0
    );
}

#[test]
fn a_character_says_what_it_is_doing_also_after_a_save() {
    let (mut otto, mut puppet) = (
        Character::new(&guard(), Actor::new(ActorId(1))),
        Puppet::default(),
    );
    let mut seen = vec![doing(&otto)];
    for second in 0..5 {
        otto.think(
            Duration::from_secs(second),
            &mut puppet,
            &mut rng(),
            &mut Scratch::default(),
        );
        otto = Character::restore(&guard(), through_bytes(&otto)).0;
        seen.push(doing(&otto));
    }
    assert_eq!(
        seen,
        [&[][..], &["walk"], &["walk"], &["look"], &["look"], &[]]
    );
}

fn doing(character: &Character) -> Vec<String> {
    Vec::from_iter(character.doing().map(|leaf| leaf.name().to_string()))
}

#[test]
fn it_is_still_doing_the_same_after_an_edit_has_moved_the_action() {
    let with = |other: &str| {
        let options = format!("[stages.inn.options]\n{other}\nhide.outcomes.safe = {{}}");
        let dilemma = Dilemma::compile(&toml::from_str(&options).unwrap()).unwrap();
        Archetype::new(guard().profile().clone(), dilemma).unwrap()
    };
    let (mut puppet, now) = (Puppet::default(), Duration::ZERO);
    let mut otto = Character::new(&with(""), Actor::new(ActorId(1)));
    otto.think(now, &mut puppet, &mut rng(), &mut Scratch::default());

    let edited = with("bait.outcomes.caught.to.self = 'be_bitten'");
    assert_eq!(edited.leaves()[0].name(), "bait");
    assert_eq!(otto.adapt(&edited, now, &mut puppet, &mut rng()), []);
    assert_eq!(doing(&otto), ["hide"]);
    otto.think(now, &mut puppet, &mut rng(), &mut Scratch::default());
    assert_eq!(doing(&otto), ["hide"]);
    assert_eq!(puppet.deeds, ["hide"]);
}

#[test]
fn an_action_that_only_a_damaged_save_has_running_ends_with_its_brain() {
    let (mut puppet, now) = (Puppet::default(), Duration::ZERO);
    let mut otto = Character::new(&guard(), Actor::new(ActorId(1)));
    let mut saves = Vec::new();
    for _ in 0..3 {
        otto.think(now, &mut puppet, &mut rng(), &mut Scratch::default());
        saves.push(serde_json::to_value(otto.save()).unwrap());
    }
    saves[0]["added"] = saves[2]["added"].take();
    let damaged =
        || Character::restore(&guard(), serde_json::from_value(saves[0].clone()).unwrap()).0;
    assert_eq!(doing(&damaged()), ["look"]);

    let mut halted = damaged();
    halted.halt(now, &mut puppet, &mut rng());
    assert!(doing(&halted).is_empty());

    let mut shaken = damaged();
    let bite = Event::new(EventId(1)).with_target(shaken.actor());
    shaken.perceive(
        &bite.with_consequence("be_bitten", Subject::Target),
        now,
        &mut (),
    );
    shaken.think(now, &mut puppet, &mut rng(), &mut Scratch::default());
    assert_eq!(doing(&shaken), ["hide"]);
}

#[test]
fn retuning_a_number_leaves_actions_and_cooldowns_running() {
    let tuned = |seconds| {
        let calm = format!(
            "root.selector = [{{ cooldown = {seconds}, do.action = 'shout' }}, {{ action = 'walk' }}]"
        );
        archetype(PROFILE, &calm, HIDE)
    };
    let (mut otto, mut puppet) = (
        Character::new(&tuned(60), Actor::new(ActorId(1))),
        Puppet::default(),
    );
    for second in 0..9 {
        let now = Duration::from_secs(second);
        if second == 4 {
            assert_eq!(otto.adapt(&tuned(50), now, &mut puppet, &mut rng()), []);
        }
        otto.think(now, &mut puppet, &mut rng(), &mut Scratch::default());
    }
    assert_eq!(puppet.deeds, ["shout", "walk", "walk"]);
}

#[test]
fn a_memory_is_in_the_costs_for_as_long_as_it_is_remembered() {
    let routing = toml::from_str("memories.weight = 10").unwrap();
    let guard = guard().with_routing(Routing::compile(&routing, &Vocabulary::default()).unwrap());
    let grid = Grid::from_fn(9, 9, Topology::Eight, |_| Ground::OPEN).unwrap();
    let (mut otto, spot) = (
        Character::new(&guard, Actor::new(ActorId(1))),
        Cell::new(4, 4),
    );
    let cost = |otto: &Character| otto.outlook(Duration::ZERO).costs(&grid).multiplier(spot);
    otto.perceive(
        &bite(1, otto.actor()).with_place(spot.place(grid.area())),
        Duration::ZERO,
        &mut (),
    );
    assert!(cost(&otto) > 2.0);
    otto.move_on(&grid, spot, Duration::ZERO, &mut ());
    otto.mind_mut().forget(|_| true);
    assert_eq!(cost(&otto), 1.0);
}

#[test]
fn a_misspelt_tag_in_code_can_be_found() {
    let (guard, victim) = (guard(), Actor::new(ActorId(1)));
    let known = guard.profile().dictionaries();
    assert!(known.check(&bite(1, &victim)).is_ok());
    let typo = Event::new(EventId(1)).with_consequence(&Name::new("be_biten"), Subject::Target);
    assert_eq!(
        known.check(&typo).unwrap_err().to_string(),
        "unknown consequence `be_biten`; did you mean `be_bitten`?"
    );
}

#[test]
fn the_generator_that_is_re_exported_can_be_saved() {
    let dice = sim_harness::rand::rngs::Xoshiro256PlusPlus::seed_from_u64(7);
    assert_eq!(
        postcard::from_bytes(&postcard::to_stdvec(&dice).unwrap()),
        Ok(dice)
    );
}
