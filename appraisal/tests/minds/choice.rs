//! Emotion as utility: criteria, look-ahead, perceived odds, and what coping does to a choice.

use appraisal::affect_core::{Emotion, Intensity};
use appraisal::{Criterion, Deliberation, Dilemma, Payoff, PayoffCell, PayoffTable, Situation};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{Someone, at, befalls, deed, foe, friend, me};

const THIEF: &str = "
    goals = { loot = 0.33, crumbs = 0.11, freedom = { weight = 0.55, fails = 'jail' } }
    relations = { friend = 0.01, foe = -0.01 }
    models.foe.goals.purse = { fails = 'be_robbed' }
";

const STREET: &str = "
    panic = { safe = 'hidden', cower = 'crouch', run = 'bolt' }
    [stages.street.options]
    loiter = {}
    beg.outcomes.pitied.to.self = 'crumbs'
    rob.outcomes = { unseen = { chance = 0.5, to = { self = 'loot', foe = 'be_robbed' } }, seen.to.self = 'jail' }
    pilfer.outcomes = { unseen = { chance = 0.9, to.self = 'loot' }, seen.to.self = 'jail' }
    pilfer.cost = 0.001
";

fn dilemma(toml: &str) -> Dilemma {
    Dilemma::compile(&toml::from_str(toml).unwrap()).unwrap()
}

impl Someone {
    fn deliberate(&self, toml: &str, situation: Situation<'_>) -> Deliberation {
        let mut deliberation = Deliberation::default();
        self.profile.deliberate(
            &self.mind,
            &dilemma(toml),
            &situation,
            at(0.0),
            &mut deliberation,
        );
        deliberation
    }

    fn picks(&self, situation: Situation<'_>) -> String {
        self.deliberate(STREET, situation)
            .chosen()
            .unwrap()
            .name
            .to_string()
    }

    /// The perceived odds that robbing succeeds.
    fn odds(&self) -> f32 {
        let why = self.deliberate(STREET, Situation::default());
        why.table().outcomes(&why.table().rows()[2])[0].probability
    }
}

fn stressed(experience: &str, level: f32) -> Someone {
    Someone::new(&format!(
        "{THIEF}\nstress = {{ experience = '{experience}', events.start = {level} }}"
    ))
}

#[track_caller]
fn assert_close(actual: f32, expected: f32) {
    assert!(
        (actual - expected).abs() < 1e-5,
        "{actual} is not {expected}"
    );
}

#[test]
fn each_criterion_alone_picks_its_option() {
    // Own payoffs in fair, foul and freak weather, and then those of friends and of opponents.
    let options = [
        (Criterion::Greedy, [8.0, 2.0, -9.0], 0.0, 0.0),
        (Criterion::Collaborative, [1.0, 1.0, -1.0], 6.0, 0.0),
        (Criterion::Altruistic, [0.0, 0.0, -1.0], 3.0, 8.0),
        (Criterion::Vengeful, [0.0, 0.0, -2.0], 0.0, -5.0),
        (Criterion::Optimistic, [-5.0, -5.0, 10.0], 0.0, 0.0),
        (Criterion::Pessimistic, [0.5, 0.5, 0.5], 0.0, 0.0),
        (Criterion::MinimumRegret, [4.0, -1.0, 6.0], 0.0, 0.0),
    ];
    let mut table = PayoffTable::default();
    for (criterion, own, friends, opponents) in options {
        let weathers = [("fair", 0.6), ("foul", 0.3), ("freak", 0.1)]
            .into_iter()
            .zip(own);
        table.add(
            criterion.name(),
            weathers.map(|((name, odds), own)| {
                PayoffCell::new(name, odds, Payoff::new(own, friends, opponents))
            }),
        );
    }
    for (position, (criterion, ..)) in options.into_iter().enumerate() {
        assert_eq!(table.choose(criterion), Some(position), "{criterion:?}");
    }
    // The best in each weather is 8, 2 and 10.
    assert_eq!(
        table
            .rows()
            .iter()
            .map(|row| -row.score)
            .collect::<Vec<_>>(),
        [19.0, 11.0, 11.0, 12.0, 13.0, 9.5, 4.0]
    );
}

#[test]
fn utility_is_the_signed_sum_of_emotions_over_eleven_and_fatigue_damps_gains() {
    let mut thief = Someone::new(&format!(
        "{THIEF}\nstandards.honesty = {{ weight = 0.22, fails = 'rob' }}"
    ));
    let utility = |thief: &Someone| {
        thief.profile.utility(
            &thief.mind,
            &befalls(deed(&me(), "rob"), &me(), "loot"),
            at(0.0),
        )
    };
    assert_close(utility(&thief), (0.33 - 0.22) / 11.0);
    thief
        .mind
        .feelings_mut()
        .hold(Emotion::FATIGUE, Intensity::clamped(0.5));
    assert_close(utility(&thief), (0.165 - 0.22) / 11.0);
}

#[test]
fn others_payoffs_come_from_the_models_of_their_concerns() {
    let options = "[stages.only.options.rob.outcomes.done]\nto = { self = 'loot', foe = 'be_robbed', friend = 'crumbs' }";
    let parties = [Some(foe()), Some(friend())];
    for situation in [
        Situation::default(),
        Situation::default().with_parties(&parties),
    ] {
        let payoff = Someone::new(THIEF)
            .deliberate(options, situation)
            .chosen()
            .unwrap()
            .expected;
        assert_close(payoff.friends, 0.01);
        assert_close(payoff.opponents, -1.0 / 11.0);
    }
}

#[test]
fn the_mode_narrows_the_options_and_picks_the_criterion() {
    let fresh = Situation::default();
    let picks = [0.1, 0.3, 0.5, 0.8, 0.9].map(|level| stressed("novice", level).picks(fresh));
    assert_eq!(picks, ["loiter", "beg", "pilfer", "rob", "bolt"]);
    assert_eq!(stressed("novice", 0.1).picks(fresh.after(Some(2))), "rob");
    assert_eq!(
        stressed("novice", 0.9).picks(Situation::new(&[Intensity::FULL])),
        "crouch"
    );
    assert_eq!(stressed("expert", 0.9).picks(fresh), "pilfer");
    let denial = stressed("novice", 0.8);
    assert_eq!(
        (denial.deliberate(STREET, fresh).criterion(), denial.odds()),
        (Criterion::MinimumRegret, 1.0)
    );
}

#[test]
fn mood_and_fatigue_pick_the_criterion_and_mood_narrows_the_options() {
    let mut thief = Someone::new(&format!("{THIEF}\ncoping.moods.hostile = 'vengeful'"));
    thief
        .mind
        .feelings_mut()
        .hold(Emotion::FATIGUE, Intensity::clamped(0.6));
    assert_eq!(thief.picks(Situation::default()), "beg");
    let proud = format!("{STREET}\nrob.moods = 'pleasant'");
    thief.profile.temperament().feel(
        thief.mind.feelings_mut(),
        [(Emotion::ANGER, Intensity::FULL)],
        at(0.0),
    );
    assert_eq!(thief.picks(Situation::default()), "rob");
    assert!(
        !thief
            .deliberate(&proud, Situation::default())
            .table()
            .rows()[2]
            .is_considered
    );
}

#[test]
fn remembered_outcomes_and_time_pressure_change_the_perceived_odds() {
    let mut thief = stressed("expert", 0.3);
    assert_close(thief.odds(), 0.5);
    for _ in 0..2 {
        let caught = befalls(deed(&friend(), "rob"), &friend(), "jail");
        thief
            .profile
            .implant(&mut thief.mind, &caught, Some(Intensity::FULL), at(0.0));
    }
    assert_close(thief.odds(), 0.25);
    thief
        .profile
        .strain(&mut thief.mind, at(0.0))
        .set_deadline(at(30.0), at(20.0));
    assert_close(thief.odds(), 0.25 * (1.0 - 0.5 * 0.6));
}

#[test]
fn a_character_dares_more_near_the_end_of_a_stage() {
    let options = "[stages.street]\nprogress = 'late'\noptions.loiter = {}\noptions.rob.outcomes = { unseen.to.self = 'loot', seen.to.self = 'jail' }";
    let picks = [Intensity::ZERO, Intensity::FULL].map(|late| {
        Someone::new(THIEF)
            .deliberate(options, Situation::new(&[late]))
            .action()
    });
    assert_eq!(picks, [Some(0), Some(1)]);
}

#[test]
fn a_sub_game_is_played_out_before_what_follows_it() {
    let options = "
        discount = 0.5
        stages.haggle = { when = 'haggling', options.bid.outcomes = { won = { to.self = 'crumbs' }, again.next = 'haggle' } }
        stages.gate.options.bribe.outcomes.heard = { plays = 'haggle', next = 'town' }
        stages.town.options.sell.outcomes.sold.to.self = 'loot'
    ";
    // By hand, with three, two and one choices to go in the sub-game.
    let won = 0.01 + 0.5 * 0.03;
    let haggle = 0.5 * won + 0.25 * (0.5 * won + 0.25 * (0.5 * 0.01));
    let thief = Someone::new(THIEF);
    assert_close(
        thief
            .deliberate(options, Situation::default())
            .chosen()
            .unwrap()
            .score,
        0.5 * haggle,
    );
    let within = thief.deliberate(
        &format!("horizon = 3\n{options}"),
        Situation::new(&[Intensity::FULL]),
    );
    assert_close(within.chosen().unwrap().score, haggle);
}

#[test]
fn deliberating_again_allocates_nothing() {
    let (thief, street, mut why) = (
        stressed("novice", 0.5),
        dilemma(STREET),
        Deliberation::default(),
    );
    let mut deliberate = || {
        thief.profile.deliberate(
            &thief.mind,
            &street,
            &Situation::default(),
            at(0.0),
            &mut why,
        )
    };
    deliberate();
    assert_eq!(allocation_counter::measure(deliberate).count_total, 0);
}

#[test]
fn faults_are_reported_with_their_paths() {
    let faults = |toml: &str| {
        Dilemma::compile(&toml::from_str(toml).unwrap())
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        faults("[stages.gate.options.run.outcomes]\naway = { chance = 0.5, next = 'gates' }"),
        "stages.gate.options.run.outcomes: these chances add up to 0.50; make it 1, or leave one out to take what is left\n\
         stages.gate.options.run.outcomes.away.next: unknown stage `gates`; did you mean `gate`?"
    );
    assert!(
        faults("stages.a.options.b.outcomes.c = { plays = 'a', next = 'a' }")
            .contains("plays itself")
    );
    assert!(faults("").contains("at least one stage"));
}

const STATES: usize = 4;

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Config::default() })]

    #[test]
    fn look_ahead_matches_value_iteration(
        // For each state, each action's cost, odds, and two outcomes of a reward and a next state.
        chain in prop::collection::vec(prop::collection::vec((0.0..0.02, 0.0..=1.0, [(0..3_usize, 0..=STATES), (0..3_usize, 0..=STATES)]), 1..4), STATES),
        horizon in 1..40,
        discount in 0.0..=1.0,
    ) {
        const REWARDS: [(&str, f64); 3] = [("loot", 0.03), ("crumbs", 0.01), ("jail", -0.05)];
        let mut toml = format!("horizon = {horizon}\ndiscount = {discount:?}\n");
        for (state, actions) in chain.iter().enumerate() {
            for (action, &(cost, odds, outcomes)) in actions.iter().enumerate() {
                let path = format!("stages.s{state}.options.a{action}");
                toml += &format!("{path}.cost = {cost:?}\n{path}.outcomes.o0.chance = {odds:?}\n");
                for (outcome, (reward, next)) in outcomes.into_iter().enumerate() {
                    toml += &format!("{path}.outcomes.o{outcome}.to.self = '{}'\n", REWARDS[reward].0);
                    if next < STATES {
                        toml += &format!("{path}.outcomes.o{outcome}.next = 's{next}'\n");
                    }
                }
            }
        }
        let quality = |&(cost, odds, outcomes): &(f64, f64, [(usize, usize); 2]), values: &[f64]| {
            let [first, second] = outcomes.map(|(reward, next)| REWARDS[reward].1 + discount * values.get(next).unwrap_or(&0.0));
            odds * first + (1.0 - odds) * second - cost
        };
        let mut values = vec![0.0; STATES];
        for _ in 1..horizon {
            values = chain.iter().map(|actions| actions.iter().map(|action| quality(action, &values)).fold(f64::MIN, f64::max)).collect();
        }
        let why = Someone::new(THIEF).deliberate(&toml, Situation::default());
        prop_assert_eq!(why.table().rows().len(), chain[0].len());
        for (row, action) in why.table().rows().iter().zip(&chain[0]) {
            prop_assert!((f64::from(row.score) - quality(action, &values)).abs() < 1e-5);
        }
    }
}
