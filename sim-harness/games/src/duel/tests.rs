//! The duel's rules, one by one, on the thesis's combatant.

use learn_werewolf::{Action, Environment, Preset, Trainer};

use super::view::Ledger;
use super::*;
use crate::duel::Side::{Challenger, Opponent};

fn rng() -> rand::rngs::Xoshiro256PlusPlus {
    rand::SeedableRng::seed_from_u64(1)
}

/// The thesis's rules, after replacing some text in them and in the combatant.
fn rules(edits: &[(&str, &str)]) -> Rules {
    let [rules, combatant] = [
        include_str!("../../../duel/rules.toml"),
        include_str!("../../../duel/anacletus.toml"),
    ]
    .map(|text| {
        edits
            .iter()
            .fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
    });
    let mut rules: toml::Table = rules.parse().unwrap();
    for side in ["challenger", "opponent"] {
        rules[side] = combatant.parse::<toml::Table>().unwrap().into();
    }
    Rules::compile(&rules.try_into().unwrap()).unwrap()
}

/// Every attack hits and every defence blocks, until `limit`.
fn certain(limit: u32) -> Rules {
    let limit = format!("time_limit = {limit}");
    let mut edits = vec![("time_limit = 10000", limit.as_str())];
    edits.extend(
        [
            "chance = 0.55",
            "chance = 0.65",
            "chance = 0.5",
            "chance = 0.7",
            "chance = 0.9",
        ]
        .map(|old| (old, "chance = 1")),
    );
    rules(&edits)
}

/// Each side makes these moves, and then rests.
fn scripted<'a>(
    rules: &'a Rules,
    scripts: [&str; 2],
    mut look: impl FnMut(view::View<'_>),
) -> (Verdict, Duel<'a>) {
    let mut scripts = scripts.map(str::split_whitespace);
    let mut duel = Duel::new(rules);
    let choose = |own: view::View<'_>, _: &mut _| {
        look(own);
        rules
            .space(own.side)
            .action(scripts[own.side as usize].next().unwrap_or("rest"))
            .unwrap()
    };
    (duel.fight(&mut rng(), choose, |_, _, _| {}), duel)
}

/// The opponent's health and energy at `limit`.
fn opponent_after(limit: u32, scripts: [&str; 2]) -> (f64, f64) {
    let rules = certain(limit);
    let opponent = *scripted(&rules, scripts, |_| {}).1.fighter(Opponent);
    (opponent.health, opponent.energy)
}

#[test]
fn a_blow_lands_when_its_time_is_up_and_takes_health_and_energy() {
    assert_eq!(opponent_after(14, ["hard", ""]), (320.0, 150.0));
    assert_eq!(opponent_after(15, ["hard", ""]), (245.0, 105.0));
}

#[test]
fn energy_is_paid_at_the_end_and_returns_with_time_and_rest() {
    assert_eq!(opponent_after(15, ["", "hard"]).1, 100.0);
    assert_eq!(opponent_after(24, ["", "hard"]).1, 104.5);
    assert_eq!(opponent_after(25, ["", "hard"]).1, 145.0);
    assert_eq!(opponent_after(35, ["", "hard"]).1, 150.0);
}

#[test]
fn a_move_beyond_his_means_becomes_a_rest() {
    // 70 is left after the first, and the second costs 80.
    assert_eq!(opponent_after(30, ["", "dummy dummy"]).1, 115.0);
}

#[test]
fn a_guard_holds_from_its_first_instant_to_its_last() {
    assert_eq!(
        opponent_after(15, ["hard", "quick effective"]).0,
        320.0 - 22.5
    );
    assert_eq!(opponent_after(15, ["hard", "effective"]).0, 320.0 - 75.0);
    assert_eq!(
        opponent_after(15, ["hard", "long"]),
        (320.0 - 30.0, 150.0 - 18.0)
    );
}

#[test]
fn a_stun_breaks_off_a_move_unpaid_and_only_some_guards_stop_it() {
    let chosen_at = |scripts| {
        let mut times = Vec::new();
        scripted(&certain(45), scripts, |own| {
            times.extend((own.side == Opponent).then(|| own.now()))
        });
        times
    };
    assert_eq!(chosen_at(["stun", "hard"]), [0, 30, 40]);
    assert_eq!(opponent_after(29, ["stun", "hard"]), (310.0, 150.0));
    assert_eq!(chosen_at(["stun stun", "hard"]), [0, 40]);
    assert_eq!(chosen_at(["stun", "long"]), [0, 30, 40]);
    assert_eq!(chosen_at(["stun", "effective"]), [0, 10, 20, 30, 40]);
}

#[test]
fn blows_of_one_instant_land_together_and_a_double_kill_is_a_draw() {
    let rules = certain(10_000);
    let slog = "hard rest rest hard rest rest hard rest rest hard rest rest hard";
    assert_eq!(scripted(&rules, [slog, slog], |_| {}).0, Verdict::BothFell);
    assert_eq!(
        scripted(&rules, ["", slog], |_| {}).0,
        Verdict::Won(Opponent)
    );
    let (verdict, duel) = scripted(&rules, ["", ""], |_| {});
    assert_eq!((verdict, duel.now), (Verdict::OutOfTime, 10_000));
    assert_eq!(opponent_after(10, ["balanced", "stun"]).0, 300.0);
}

#[test]
fn hits_and_blocks_come_as_often_as_their_chances_say() {
    let rules = rules(&[
        ("health = 320", "health = 1e6"),
        ("energy = 150", "energy = 1e6"),
        ("= 10000", "= 300000"),
    ]);
    let [hard, effective] =
        ["hard", "effective"].map(|name| rules.space(Challenger).action(name).unwrap());
    let (mut misses, mut clean, mut blocked) = (0.0_f64, 0.0_f64, 0.0_f64);
    let choose = |own: view::View<'_>, _: &mut _| -> Action {
        if own.side == Challenger {
            hard
        } else {
            effective
        }
    };
    Duel::new(&rules).fight(&mut rng(), choose, |_, _, event| match event {
        Event::Misses { .. } => misses += 1.0,
        Event::Hits { blow, .. } if blow.blocked_by.is_some() => blocked += 1.0,
        Event::Hits { .. } => clean += 1.0,
        Event::Declares { .. } => {}
    });
    for (count, odds) in [
        (misses, 0.45_f64),
        (clean, 0.55 * 0.1),
        (blocked, 0.55 * 0.9),
    ] {
        let three_sigma = 3.0 * (20_000.0 * odds * (1.0 - odds)).sqrt();
        assert!((count - 20_000.0 * odds).abs() < three_sigma, "{count}");
    }
}

#[test]
fn a_learner_sees_the_thesis_s_508_states() {
    let rules = certain(76);
    let space = rules.space(Challenger);
    assert_eq!((space.states().len(), space.actions().len()), (508, 9));
    let mut seen = Vec::new();
    scripted(&rules, ["quick stun", "dummy"], |own| {
        seen.extend(
            space
                .state_name(own.state())
                .filter(|_| own.side == Challenger),
        );
    });
    assert_eq!(
        seen[..3],
        [
            "enemy_move = dummy, 17 <= enemy_time < 21, health >= 75, ahead = no",
            "enemy_move = dummy, 13 <= enemy_time < 16, health >= 75, ahead = yes",
            "enemy_move = rest, 17 <= enemy_time < 21, health >= 75, ahead = yes",
        ]
    );

    let mut spent = Vec::new();
    scripted(
        &rules,
        ["long effective quick", "hard dummy balanced"],
        |own| {
            spent.extend(space.state_name(own.state()).filter(|_| own.now() == 45));
        },
    );
    assert_eq!(spent, ["exhausted", "enemy_exhausted"]);
}

#[test]
fn the_reward_is_the_thesis_s() {
    let reward = |limit, scripts| {
        let rules = certain(limit);
        let (_, duel) = scripted(&rules, scripts, |_| {});
        { Ledger::OPENING }
            .settle(view::View::new(&duel, Challenger))
            .reward()
    };
    let one_blow = 0.95 * (100.0 * 75.0 / 320.0) + 0.05 * (100.0 * (45.0 - 50.0) / 150.0);
    assert!((reward(15, ["hard", ""]) - one_blow).abs() < 1e-9);

    // The fifth blow kills at 155 AP, and leaves the same energies as the first.
    let slog = "hard rest rest hard rest rest hard rest rest hard rest rest hard";
    let kill =
        0.95 * 100.0 + 0.05 * (100.0 * (45.0 - 50.0) / 150.0) + 200.0 * (1.0 - 155.0 / 10_000.0);
    assert!((reward(10_000, [slog, ""]) - kill).abs() < 1e-9);
    assert!((reward(10_000, ["", slog]) + kill).abs() < 1e-9);
}

#[test]
fn an_episode_allocates_nothing_against_any_opponent() {
    let rules = rules(&[]);
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../duel/opponents");
    let trees = std::fs::read_dir(folder).unwrap().map(|file| {
        let spec = toml::from_str(&std::fs::read_to_string(file.unwrap().path()).unwrap()).unwrap();
        Mind::Tree(
            FightingTree::compile(&spec, rules.combatant(Opponent))
                .unwrap()
                .into(),
        )
    });
    let minds: Vec<Mind> = trees.chain([Mind::Random, Mind::Smart]).collect();
    assert_eq!(minds.len(), 12);
    for partner in minds.iter().map(Some).chain([None]) {
        let mut sparring = Sparring::new(&rules, [partner]);
        let mut trainer = Trainer::new(
            &Preset::WerewolfDe.spec(),
            sparring.space(),
            600,
            &mut rng(),
        )
        .unwrap();
        // The first duel sizes the tree's state.
        trainer.train_until(&mut sparring, 200).unwrap();
        let counted = allocation_counter::measure(|| trainer.train(&mut sparring).unwrap());
        assert_eq!(counted.count_total, 0);
    }
}
