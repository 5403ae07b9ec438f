//! Actions, rolls, wounds and defences.

use std::collections::BTreeSet;

use affect_runtime::Id;
use affect_trace::Log;

use super::*;
use crate::battle::choice::Defence;
use crate::battle::event::BattleEvent;
use crate::battle::ids::AttackId;
use crate::battle::play::battle::Battle;
use crate::battle::state::{Fate, Task};
use crate::battle::tally::Measure;

/// The chance of each total of an open-ended d20, as far as it is above 10⁻¹⁰.
fn open_ended() -> Vec<(i32, f64)> {
    let chances = std::iter::successors(Some(0.05), |chance| Some(chance / 20.0));
    (0..8)
        .zip(chances)
        .flat_map(|(twenties, chance)| (1..20).map(move |last| (20 * twenties + last, chance)))
        .collect()
}

#[test]
fn hit_odds_and_damage_categories_match_the_exact_calculation() {
    const BLOWS: usize = 40_000;
    // The attack's bonus is 6 + 1; the defence's is block 5 or dodge 2, and its modifier.
    let definition = definition(
        "troops.a = { attack = 6, melee.fist.modifier = 1 }\ntroops.b = { block = 5, dodge = 2 }",
    );
    let (mut battle, mut log) = (Battle::new(&definition, 1), Log::default());
    let mut play = battle.play(&mut log);
    let defences = [
        (Defence::None, -8),
        (Defence::SoftBlock, 2),
        (Defence::Block, 5),
        (Defence::FullBlock, 10),
        (Defence::Dodge, 2),
    ];
    for (defence, bonus) in defences {
        let hits: Vec<_> = (0..BLOWS)
            .filter_map(|_| {
                play.roll(fighter(0), AttackId::at(0), fighter(1), defence)
                    .hit
            })
            .collect();
        for (category, least) in [(0, 1), (1, 10), (2, 20), (3, 30)] {
            let pairs = open_ended()
                .into_iter()
                .flat_map(|a| open_ended().into_iter().map(move |d| (a, d)));
            let exact: f64 = pairs
                .filter(|(a, d)| a.0 + 7 - d.0 - bonus >= least)
                .map(|(a, d)| a.1 * d.1)
                .sum();
            let found =
                hits.iter().filter(|hit| hit.category >= category).count() as f64 / BLOWS as f64;
            let error = (exact * (1.0 - exact) / BLOWS as f64).sqrt();
            assert!(
                (found - exact).abs() < 3.5 * error,
                "{defence:?}, category {category}: {found} against {exact}"
            );
        }
    }
}

#[test]
fn wounds_are_base_and_extra_damage_less_armour() {
    let blows = told(
        r#"west.combat = "soft_attack"
        ticks = 3000
        troops.a = { attack = 10, melee.fist = { damage = [3, 6], extra = 100 } }
        troops.b = { health = 1000000, armour = 4 }"#,
    )
    .blows(0);
    let (mut bases, mut health) = (BTreeSet::new(), 1_000_000_u32);
    for (_, blow) in blows {
        let result = blow.attack_roll + blow.attack_bonus - blow.defence_roll - blow.defence_bonus;
        assert_eq!(
            blow.hit.map(|hit| hit.category as i32),
            (result > 0).then_some(result / 10)
        );
        if let Some(hit) = blow.hit {
            bases.insert(hit.damage - 100 * hit.category);
            health = health.saturating_sub(hit.damage.saturating_sub(4));
            assert_eq!(hit.health, health);
        }
    }
    assert_eq!(Vec::from_iter(bases), [3, 4, 5, 6]);
}

#[test]
fn each_ten_wounds_over_ten_cost_a_point_of_attack_and_defence() {
    for (wounds, lost) in [(19, 0), (20, 1), (35, 2)] {
        let told = told(&format!(
            r#"west.combat = "soft_attack"
            east.combat = "soft_attack"
            ticks = 58
            troops.a.melee.fist = {{ time = 2, damage = {wounds} }}
            troops.b = {{ health = 1000, melee.fist = {{ time = 2.5, damage = 0 }} }}"#
        ));
        assert_eq!(told.blows(0)[1].1.defence_bonus, -10 - lost);
        assert_eq!(told.blows(1)[0].1.attack_bonus, -lost);
    }
}

#[test]
fn a_wound_stuns_for_one_to_ten_steps_and_a_glancing_hit_does_not() {
    let changes =
        "west.combat = 'soft_attack'\nticks = 3000\nrules.rest.time = 5\ntroops.b.health = 1000";
    let told_of_wounds = told(changes);
    let stuns = Vec::from_iter(
        told_of_wounds
            .blows(0)
            .iter()
            .map(|(at, blow)| (*at, blow.hit.unwrap().stun.0)),
    );
    assert_eq!(
        BTreeSet::from_iter(stuns.iter().map(|stun| stun.1)),
        BTreeSet::from_iter(1..=10)
    );
    let rested = told_of_wounds
        .times(|record| matches!(record, BattleEvent::Declared { who, .. } if *who == fighter(1)))
        [1];
    let suffered = |until| {
        50 + stuns
            .iter()
            .filter(|stun| stun.0 < until)
            .map(|stun| stun.1)
            .sum::<u64>()
    };
    assert_eq!(rested, suffered(rested));
    let glancing = told(&format!("{changes}\ntroops.b.armour = 1")).blows(0);
    assert!(
        glancing
            .iter()
            .all(|(_, blow)| blow.hit.unwrap().stun.0 == 0)
    );
}

#[test]
fn each_defence_has_its_bonus_delay_and_cost() {
    let defences = [
        ("no_defence", -8, 0, 0),
        ("soft_block", 2, 1, 0),
        ("block", 5, 3, 3),
        ("full_block", 10, 7, 6),
        ("dodge", 2, 3, 3),
    ];
    for (defence, bonus, delay, energy) in defences {
        // The thesis's example: his attack is due at 35, and one comes at 30.
        let definition = definition(&format!(
            r#"west.combat = "soft_attack"
            east.combat = "soft_attack"
            east.defence = "{defence}"
            ticks = 50
            troops.a.melee.fist = {{ time = 3, damage = 0 }}
            troops.b = {{ block = 5, dodge = 2, melee.fist = {{ time = 3.5, damage = 0 }} }}"#
        ));
        let (battle, told) = fought(&definition, 1);
        assert_eq!(
            (told.blows(0)[0].0, told.blows(0)[0].1.defence_bonus),
            (30, bonus)
        );
        assert_eq!(told.blows(1)[0].0, 35 + delay);
        assert_eq!(battle.state.board.fighters[fighter(1)].energy, 100 - energy);
    }
}

#[test]
fn nobody_blocks_a_shot_or_while_running_aiming_or_spent() {
    let bow = "projectiles.bow = { range = 5, time = 9, damage = 0 }";
    let cases = [
        (String::new(), Defence::Block),
        (
            "map.rows = 'A.B'\ntroops.a.projectiles.bow = { range = 5, damage = 0 }".to_owned(),
            Defence::Dodge,
        ),
        ("east.combat = 'run'".to_owned(), Defence::Dodge),
        (
            format!("east.combat = 'soft_attack'\ntroops.b.{bow}"),
            Defence::Dodge,
        ),
        ("troops.b.energy = 2".to_owned(), Defence::None),
    ];
    for (changes, defence) in cases {
        let tree = "minds.east.trees.any.defence.root.selector = [{ action = 'block' }, { action = 'dodge' }]";
        let blows = told(&format!("west.combat = 'soft_attack'\n{tree}\n{changes}")).blows(0);
        assert_eq!(blows[0].1.defence, defence, "{changes}");
    }
}

#[test]
fn attacks_cost_energy_and_a_spent_fighter_rests_until_he_can_pay() {
    let definition =
        definition("west.combat = 'soft_attack'\nticks = 95\ntroops.a.melee.fist.energy = 40");
    let (battle, told) = fought(&definition, 1);
    // 100, 60, 20, two rests, 0, four rests.
    assert_eq!(
        Vec::from_iter(told.blows(0).iter().map(|blow| blow.0)),
        [10, 20, 50]
    );
    assert_eq!(battle.state.board.fighters[fighter(0)].energy, 40);
    assert_eq!(
        battle.state.board.fighters[fighter(1)].energy,
        100,
        "rest stops at the full amount"
    );
}

#[test]
fn an_attack_with_nobody_in_reach_is_lost_but_unpaid() {
    let definition = definition(
        "west.combat = 'soft_attack'\nmap.rows = 'A.B'\nticks = 25\ntroops.a.melee.fist.energy = 40",
    );
    let (battle, told) = fought(&definition, 1);
    assert_eq!(
        told.times(|record| matches!(record, BattleEvent::Wasted { .. })),
        [10, 20]
    );
    assert_eq!(battle.state.board.fighters[fighter(0)].energy, 100);
}

#[test]
fn abstract_attacks_stand_for_the_fastest_the_hardest_the_first_and_the_rest() {
    let attacks = "troops.a.melee = { fist = { time = 2 }, maul = { time = 3, damage = 9 }, poke = { damage = 1 }, feint = { time = 2, damage = 0 } }";
    for (deed, name) in [
        ("quick", "poke"),
        ("hard", "maul"),
        ("soft", "fist"),
        ("dummy", "feint"),
    ] {
        let definition = definition(&format!(
            "west.combat = '{deed}_attack'\nticks = 1\n{attacks}"
        ));
        let (battle, _) = fought(&definition, 1);
        let Task::Attack(attack) = battle.state.board.fighters[fighter(0)].task else {
            panic!("no attack for {deed}");
        };
        assert_eq!(battle.troop(fighter(0)).attacks[attack].name.as_str(), name);
    }
}

#[test]
fn a_shot_needs_range_and_sight() {
    let shoots = |rows: &str| {
        let bow = "troops.a.projectiles.bow = { range = 3, damage = 0 }\nmap.legend.'~' = { solid = true, opaque = false }";
        !told(&format!(
            "west.combat = 'soft_attack'\nmap.rows = '{rows}'\n{bow}"
        ))
        .blows(0)
        .is_empty()
    };
    assert_eq!(
        ["A..B", "A...B", "A#.B", "A~.B"].map(shoots),
        [true, false, false, true]
    );
}

#[test]
fn cover_counts_in_his_cell_and_against_shots_from_behind_it() {
    let cover = |rows: &str, object: &str| {
        let bow = "troops.a.projectiles.bow = { range = 9, damage = 0 }";
        let changes = format!(
            "west.combat = 'soft_attack'\nmap.rows = '{rows}'\n{bow}\nobjects.hedge = {{ cover = 4, {object} }}"
        );
        let blow = told(&changes).blows(0)[0].1;
        assert_eq!(blow.defence_bonus, blow.cover - 10);
        blow.cover
    };
    assert_eq!(
        ["A.hB.", "Ah.B.", "A..Bh"].map(|rows| cover(rows, "at.mark = 'h'")),
        [4, 0, 0]
    );
    assert_eq!(cover("A.hB", "at.mark = 'h', kind = 'mobile'"), 4);
    assert_eq!(
        ["A..B", "AB"].map(|rows| cover(rows, "at.mark = 'B'")),
        [4, 4]
    );
}

#[test]
fn the_dead_leave_the_field_and_only_health_that_was_lost_is_counted() {
    let definition = definition("west.combat = 'soft_attack'\ntroops.a.melee.fist.damage = 60");
    let (battle, told) = fought(&definition, 1);
    let (board, fighters) = (&battle.state.board, &battle.state.board.fighters);
    assert_eq!(
        (told.blows(0).len(), fighters[fighter(1)].fate, board.now.0),
        (2, Fate::Dead, 20)
    );
    let [killer, killed] = [0, 1].map(|who| fighters[fighter(who)].tally(board.now));
    assert_eq!(
        [Measure::DamageDealt, Measure::Kills, Measure::Won].map(|measure| killer[measure]),
        [100.0, 1.0, 1.0]
    );
    assert_eq!(
        [Measure::DamageTaken, Measure::Died, Measure::Won].map(|measure| killed[measure]),
        [100.0, 1.0, 0.0]
    );
}
