//! Hope and fear, and how they end.

use appraisal::affect_core::{Emotion, Intensity, Tag, Valence};
use appraisal::{Actor, Event, Prospect, Settlement, Subject, Via};

use crate::{Someone, assert_felt, at, befalls, deed, event, foe, friend, me};

fn gambler() -> Someone {
    Someone::new(
        "consequences = { win = 1, lose = -1 }\nrelations = { friend = 0.5, foe = -0.5 }\nappraisal.patience = 100",
    )
}

fn odds(subject: &Actor, consequence: &str, likelihood: f32) -> Event {
    event().with_target(subject).with_prospect(Prospect::new(
        consequence,
        Subject::Target,
        Intensity::clamped(likelihood),
    ))
}

#[test]
fn a_likelihood_that_goes_to_nine_tenths_and_then_to_zero_ends_the_hope_or_fear() {
    for (consequence, during, after) in [
        ("win", Emotion::HOPE, Emotion::DISAPPOINTMENT),
        ("lose", Emotion::FEAR, Emotion::RELIEF),
    ] {
        let mut gambler = gambler();
        gambler.appraise(&odds(&me(), consequence, 0.5), 0.0);
        gambler.appraise(&odds(&me(), consequence, 0.9), 1.0);
        assert_eq!(
            gambler.level(during, 50.0),
            0.9,
            "a revision replaces, and it lasts"
        );
        assert_felt(
            &gambler.appraise(&odds(&me(), consequence, 0.0), 50.0),
            &[(after, 0.9)],
        );
        assert_eq!(
            (
                gambler.level(during, 50.0),
                gambler.mind.expectations().len()
            ),
            (0.0, 0)
        );
    }
}

#[test]
fn an_announced_blow_confirms_the_fear_and_still_angers() {
    let mut gambler = gambler();
    gambler.appraise(&odds(&me(), "lose", 0.1), 0.0);
    let felt = gambler.appraise(&befalls(deed(&foe(), "cheat"), &me(), "lose"), 1.0);
    assert_eq!(
        felt.iter().map(|each| each.emotion).collect::<Vec<_>>(),
        [Emotion::REPROACH, Emotion::ANGER, Emotion::FEARS_CONFIRMED]
    );
    assert_eq!(
        (felt[2].intensity.get(), gambler.level(Emotion::FEAR, 1.0)),
        (1.0, 0.0)
    );
}

#[test]
fn one_hopes_for_a_friends_luck_and_fears_a_foes() {
    assert_felt(
        &gambler().appraise(&odds(&friend(), "win", 0.5), 0.0),
        &[(Emotion::HOPE, 0.25)],
    );
    assert_felt(
        &gambler().appraise(&odds(&foe(), "win", 0.5), 0.0),
        &[(Emotion::FEAR, 0.25)],
    );
}

#[test]
fn a_timeout_fires_at_its_own_time_whatever_the_step() {
    let bet = odds(&me(), "win", 0.8);
    let after = |steps: u32| {
        let mut gambler = gambler();
        gambler.appraise(&bet, 0.3);
        let felt: Vec<_> = (1..=steps)
            .flat_map(|step| gambler.update(105.0 * f64::from(step) / f64::from(steps)))
            .collect();
        assert_felt(&felt, &[(Emotion::DISAPPOINTMENT, 0.8)]);
        assert_eq!(felt[0].via, Via::Timeout);
        gambler.mind
    };
    assert_eq!([after(6300), after(105)], [after(1), after(1)]);
}

#[test]
fn a_chosen_behavior_opens_an_expectation_that_the_game_settles() {
    let endings = [
        (Settlement::Confirmed, vec![(Emotion::SATISFACTION, 0.6)]),
        (Settlement::Refuted, vec![(Emotion::DISAPPOINTMENT, 0.3)]),
        (Settlement::Abandoned, vec![]),
    ];
    for (settlement, expected) in endings {
        let (Someone { profile, mut mind }, mut felt) = (gambler(), Vec::new());
        let arrival = Prospect::new("at_work", Subject::Source, Intensity::clamped(0.5))
            .with_desirability(Valence::clamped(0.6));
        profile.expect(&mut mind, &arrival, at(0.0), &mut ());
        assert_eq!(
            mind.expectations()[0].feeling(),
            (Emotion::HOPE, Intensity::clamped(0.3))
        );
        assert!(profile.settle(
            &mut mind,
            Tag::new("at_work"),
            me().id(),
            settlement,
            at(1.0),
            &mut felt
        ));
        assert_felt(&felt, &expected);
        assert!(mind.expectations().is_empty());
    }
}
