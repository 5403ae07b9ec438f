//! An EEP appraisal with its mood update, against the plain transcription that the tests use.
//!
//! `appraisal/naive` uses the thesis preset, under which both give the same moods; ours also starts
//! each emotion's signal. `appraisal/naive-standard` sets the default preset, with habituation,
//! changing relations and memory, against the same transcription. In `appraisal/crowd`, `peer` is
//! ours among 100 characters and `ours` among 100,000, so 1 means that their number costs nothing.

#[path = "../../../appraisal/tests/minds/naive.rs"]
mod naive;

use std::hint::black_box;
use std::time::Duration;

use affect_core::{ActorId, Valence, Vocabulary};
use appraisal::{Actor, Event, EventId, Mind, Profile, ProfileSpec, Subject};
use criterion::{Bencher, Criterion, Throughput, criterion_group, criterion_main};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use naive::{Happening, Naive, PROFILE, actor, happening};

/// Between the events that one character perceives.
const GAP: Duration = Duration::from_secs(2);

fn spec(preset: &str) -> ProfileSpec {
    toml::from_str(&PROFILE.replace("thesis", preset)).unwrap()
}

fn profile(preset: &str) -> Profile {
    Profile::compile(&spec(preset), &Vocabulary::default()).unwrap()
}

/// Too many for the processor to learn their order, or for a character to take one for a repeat.
fn fight() -> (Vec<Happening>, Vec<Event>) {
    let (spec, mut rng) = (spec("thesis"), Xoshiro256PlusPlus::seed_from_u64(1));
    (0..1024)
        .map(|id| {
            happening(&spec, id, |count| {
                rng.random_range(0..count as u32) as usize
            })
        })
        .unzip()
}

fn against_naive(criterion: &mut Criterion) {
    let ((happenings, events), naive) = (fight(), Naive::new(&spec("thesis")));
    let (thesis, mut mood) = (profile("thesis"), naive.rest);
    let mut mind = thesis.new_state(actor(0));
    for (turn, (plain, event)) in (0..).zip(happenings.iter().zip(&events)) {
        thesis.appraise(&mut mind, event, GAP * turn, &mut ());
        let (tag, felt) = (
            naive.appraise(&mut mood, plain, GAP.as_secs_f32()),
            thesis.read(&mind, GAP * turn),
        );
        assert!(felt.mood().name() == tag && felt.pad().distance(mood.try_into().unwrap()) < 1e-3);
    }

    for (name, profile) in [
        ("appraisal/naive", thesis),
        ("appraisal/naive-standard", profile("standard")),
    ] {
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Elements(events.len() as u64));
        let (mut mind, mut now) = (profile.new_state(actor(0)), Duration::ZERO);
        group.bench_function("ours", |bencher| {
            bencher.iter(|| {
                for event in &events {
                    now += GAP;
                    profile.appraise(black_box(&mut mind), event, now, &mut ());
                    black_box(profile.read(&mind, now).mood());
                }
            });
        });
        group.bench_function("peer", |bencher| {
            bencher.iter(|| {
                happenings.iter().for_each(|plain| {
                    _ = black_box(naive.appraise(&mut mood, plain, GAP.as_secs_f32()))
                })
            });
        });
    }
}

/// Every character in turn sees one of its five acquaintances hit another, so none stays in the cache.
fn in_a_crowd(
    bencher: &mut Bencher<'_>,
    profile: &Profile,
    minds: &mut Vec<Mind>,
    count: u64,
    turn: &mut u64,
) {
    let acquaintance = |who: u64, nth: u64| ActorId((who + 1 + nth * 7) % count);
    let [attack, be_hit, hit_enemy] = ["attack", "be_hit", "hit_enemy"].map(affect_core::Tag::new);
    let mut appraise_next = |minds: &mut Vec<Mind>| {
        *turn += 1;
        let (who, round) = (*turn % count, *turn / count);
        let blow = Event::new(EventId(*turn))
            .with_action(attack)
            .with_source(&Actor::new(acquaintance(who, round % 5)))
            .with_target(&Actor::new(acquaintance(who, (round + 2) % 5)))
            .with_consequence(be_hit, Subject::Target)
            .with_consequence(hit_enemy, Subject::Source);
        profile.appraise(&mut minds[who as usize], &blow, GAP * round as u32, &mut ());
    };
    if minds.is_empty() {
        minds.extend((0..count).map(|who| {
            let mut mind = profile.new_state(Actor::new(ActorId(who)));
            (0..5).for_each(|nth| {
                mind.set_relation(
                    acquaintance(who, nth),
                    Valence::clamped(0.9 - 0.4 * nth as f32),
                )
            });
            mind
        }));
        // Until signals and memories are as many as they will get.
        (0..count * 70).for_each(|_| appraise_next(minds));
    }
    bencher.iter(|| appraise_next(minds));
}

fn crowds(criterion: &mut Criterion) {
    for (name, preset) in [
        ("appraisal/crowd", "thesis"),
        ("appraisal/crowd-standard", "standard"),
    ] {
        let (mut group, profile) = (criterion.benchmark_group(name), profile(preset));
        for (function, count) in [("ours", 100_000), ("peer", 100)] {
            let (mut minds, mut turn) = (Vec::new(), 0);
            group.bench_function(function, |bencher| {
                in_a_crowd(bencher, &profile, &mut minds, count, &mut turn)
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2)).sample_size(20);
    targets = against_naive, crowds
}
criterion_main!(benches);
