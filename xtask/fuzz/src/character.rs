//! A `SavedCharacter`, restored against each sort of brain and played on.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use sim_harness::affect_core::{ActorId, Intensity, Vocabulary};
use sim_harness::appraisal::{Actor, Event, EventId, Prospect, Subject};
use sim_harness::behavior_tree::Status;
use sim_harness::load::{self, Diagnostics, MapSettings, Resolver};
use sim_harness::pathfind::{Cell, Grid, Query, Search};
use sim_harness::{Archetype, Body, Call, Character, SavedCharacter, Scratch};

use crate::{seeds, stored};

static ARCHETYPES: LazyLock<[Archetype; 4]> = LazyLock::new(|| {
    [
        ("tests/samples/profile.toml", "tests/samples/tree.xml"),
        (
            "tests/samples/profile.toml",
            "scenarios/commute/commute.toml",
        ),
        (
            "scenarios/startle/worker.toml",
            "scenarios/fighter/attack.toml",
        ),
        (
            "scenarios/checkpoint/smuggler.toml",
            "scenarios/checkpoint/smuggler-options.toml",
        ),
    ]
    .map(|(profile, brain)| {
        Archetype::new(loaded(profile, load::profile), loaded(brain, load::brain))
            .expect("an archetype")
            .with_routing(loaded("tests/samples/routing.toml", load::routing))
    })
});

static GRID: LazyLock<Grid> = LazyLock::new(|| {
    let map = |path: &Path, bytes: &[u8], files: &dyn Resolver, _: &Vocabulary| {
        load::map(path, bytes, files, &MapSettings::default())
    };
    loaded("tests/samples/rows.txt", map).grid
});

pub(crate) fn restore(bytes: &[u8]) -> bool {
    let Some(saved) = stored::read::<SavedCharacter>(bytes) else {
        return false;
    };
    for archetype in &*ARCHETYPES {
        let (mut character, _) = Character::restore(archetype, saved.clone());
        play(&mut character, &[4, 5, 6, 900]);
        character.forget_actor(ActorId(2));
        character.halt(Duration::from_secs(900), &mut Puppet(0), &mut rng());
        character.save();
    }
    true
}

pub(crate) fn saves() -> Vec<Vec<u8>> {
    let lives = ARCHETYPES.iter().flat_map(|archetype| {
        [&[0][..], &[0, 1], &[0, 1, 2, 3]].map(|seconds| {
            let mut character = Character::new(archetype, Actor::new(ActorId(1)));
            play(&mut character, seconds);
            stored::forms(&character.save())
        })
    });
    lives.flatten().collect()
}

fn play(character: &mut Character, seconds: &[u64]) {
    let (orc, mut scratch) = (Actor::new(ActorId(2)).named("Orc"), Scratch::default());
    for &second in seconds {
        let (now, cell) = (Duration::from_secs(second), Cell::new(0, second as i32 % 4));
        character.move_on(&GRID, cell, now, &mut ());
        character.think(now, &mut Puppet(second), &mut rng(), &mut scratch);
        let blow = Event::new(EventId(second))
            .with_action("attack")
            .with_source(&orc)
            .with_target(character.actor())
            .with_place(cell.place(GRID.area()))
            .with_consequence("be_hit", Subject::Target)
            .with_prospect(Prospect::new("be_paid", Subject::Target, Intensity::FULL).within(now));
        character.perceive(&blow, now, &mut Vec::new());
        let outlook = character.outlook(now);
        let _ = Search::new().find(
            &GRID,
            &outlook.costs(&GRID),
            Query::new(cell, Cell::new(2, 0)),
        );
    }
}

/// Answers in turn with each status.
struct Puppet(u64);

impl Body for Puppet {
    fn act(&mut self, _: Call<'_>) -> Status {
        self.0 += 1;
        [
            Status::Success,
            Status::Running,
            Status::Running,
            Status::Failure,
        ][self.0 as usize % 4]
    }

    fn check(&mut self, _: Call<'_>) -> bool {
        self.0 += 1;
        !self.0.is_multiple_of(3)
    }
}

fn loaded<T>(
    path: &str,
    load: impl Fn(&Path, &[u8], &dyn Resolver, &Vocabulary) -> Result<T, Diagnostics>,
) -> T {
    let (path, files) = (seeds::project("sim-harness").join(path), |path: &Path| {
        fs::read(path)
    });
    load(
        &path,
        &files(&path).expect("a file of ours"),
        &files,
        &Vocabulary::default(),
    )
    .expect("a sound file")
}

fn rng() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(1)
}
