//! Orders, commanders and succession.

use super::*;
use crate::battle::event::BattleEvent;
use crate::battle::play::battle::Battle;
use crate::battle::tally::Measure;

/// He obeys, attacks whenever he can, and takes every order.
const LOYAL: &str =
    "west.movement = 'obey'\nwest.combat = 'soft_attack'\ntroops.a.discipline = 25\n";
const BOW: &str = "troops.a.projectiles.bow = { range = 9, damage = 50 }\n";
/// A second enemy, at `C`.
const OTHER: &str = "troops.c = {}\nfactions.east.army.c = 1\nfactions.east.posts.c.mark = 'C'\n";

fn victims(told: &Told) -> Vec<usize> {
    told.blows(0)
        .iter()
        .map(|(_, blow)| blow.defender.position())
        .collect()
}

/// The position of the fighter whom the mark `C` holds.
fn at_c(definition: &BattleDefinition) -> usize {
    let battle = Battle::new(definition, 1);
    battle
        .state
        .board
        .fighters
        .ids()
        .position(|who| battle.troop(who).name == *"c")
        .unwrap()
}

#[test]
fn an_order_is_taken_when_roll_strength_and_discipline_pass_25() {
    // Leadership 8 × factor 3 / 4 cells is 6, and discipline is 5, so the roll must be above 14.
    let definition = definition(
        r#"map.rows = "A...CB"
        ticks = 1
        troops.a.discipline = 5
        troops.c.leadership = 8
        factions.west = { army.c = 1, posts.c.mark = "C", commanders = 1, orders = [{ to = "a", attack_to = "anyone" }] }"#,
    );
    let mut rolls = std::collections::BTreeSet::new();
    for seed in 0..200 {
        let orders = fought(&definition, seed).1.picked(|record| match *record {
            BattleEvent::Ordered {
                roll,
                strength,
                is_taken,
                ..
            } => Some((roll, strength, is_taken)),
            _ => None,
        });
        let [(0, (roll, strength, is_taken))] = orders[..] else {
            panic!("{orders:?}")
        };
        assert_eq!((strength, is_taken), (6.0, roll > 14));
        rolls.insert(roll);
    }
    assert_eq!(rolls, (1..=20).collect());
}

#[test]
fn a_lost_commander_is_succeeded_after_an_uncoordinated_time() {
    let changes = r#"west.combat = "soft_attack"
        map.rows = "AB...C"
        troops.a.melee.fist.damage = 100
        troops.b.leadership = 9
        troops.c = { leadership = 2, discipline = -99, melee.fist.damage = 1 }
        rules.succession = 3.2
        factions.east = { army.c = 1, posts.c.mark = "C", commanders = 1, orders = [{ at = 0.5, every = 2, until = 5, to = "c", attack_to = "anyone" }]"#;
    let appointments =
        |told: &Told| told.times(|record| matches!(record, BattleEvent::Appointed { .. }));
    let succeeded = told(&format!("{changes} }}"));
    assert_eq!(appointments(&succeeded), [0, 42]);
    let strengths = succeeded.picked(|record| match *record {
        BattleEvent::Ordered { strength, .. } => Some(strength),
        _ => None,
    });
    assert_eq!(
        strengths,
        [(5, 9.0 * 3.0 / 4.0), (25, 0.0), (45, 2.0 * 3.0)]
    );
    assert_eq!(
        appointments(&told(&format!("{changes}, successors = 0 }}"))),
        [0]
    );
}

#[test]
fn fire_at_keeps_to_its_target_until_he_is_dead() {
    let definition = definition(&format!(
        "{LOYAL}{BOW}{OTHER}map.rows = 'B.A....C'\ntroops.a.step_time = 0.5\nfactions.west.orders = [{{ fire_at = 'c' }}]"
    ));
    let (told, c) = (fought(&definition, 1).1, at_c(&definition));
    assert_eq!(victims(&told), [c, c, 3 - c, 3 - c]);
    assert_eq!(
        told.times(|record| matches!(record, BattleEvent::Discharged { .. }))
            .len(),
        1
    );
}

#[test]
fn area_fire_prefers_those_within_three_cells_of_the_place() {
    let first_is_c = |rows: &str| {
        let order = "troops.a.step_time = 0.5\nplaces.mill.mark = 'M'\nfactions.west.orders = [{ area_fire = 'mill' }]";
        let definition = definition(&format!("{LOYAL}{BOW}{OTHER}map.rows = '{rows}'\n{order}"));
        victims(&fought(&definition, 1).1)[0] == at_c(&definition)
    };
    assert_eq!(["B.A...C..M", "B.A...C...M"].map(first_is_c), [true, false]);
}

#[test]
fn attack_to_hunts_its_target_with_the_blade() {
    let definition = definition(&format!(
        "{LOYAL}{BOW}{OTHER}map.rows = 'B.A....C'\ntroops.a.step_time = 0.5\nticks = 60\nfactions.west.orders = [{{ attack_to = 'c' }}]"
    ));
    let (battle, told) = fought(&definition, 1);
    assert_eq!(told.steps(0).last().unwrap().1, (6, 0));
    let last = told.blows(0).last().unwrap().1;
    assert_eq!(
        (
            last.defender.position(),
            battle.troop(fighter(0)).attacks[last.attack].range
        ),
        (at_c(&definition), None)
    );
}

#[test]
fn take_position_fights_through_to_the_place_and_is_then_done() {
    let order = "troops.a.melee.fist.damage = 50\nplaces.mill.mark = 'M'\nfactions.west.orders = [{ take_position = 'mill' }]";
    let told = told(&format!("{LOYAL}{OTHER}map.rows = 'A.B.M...C'\n{order}"));
    assert_eq!(
        (told.blows(0).len(), told.steps(0).last().unwrap().1),
        (2, (4, 0))
    );
    assert_eq!(
        told.times(|record| matches!(record, BattleEvent::Discharged { .. }))
            .len(),
        1
    );
}

#[test]
fn defend_position_goes_for_those_within_three_cells_and_no_others() {
    let end = |rows: &str| {
        let order = "places.mill.mark = 'M'\nfactions.west.orders = [{ defend_position = 'mill' }]";
        told(&format!("{LOYAL}map.rows = '{rows}'\n{order}"))
            .steps(0)
            .last()
            .unwrap()
            .1
    };
    assert_eq!(["MA.B.", "MA..B"].map(end), [(2, 0), (0, 0)]);
}

#[test]
fn an_order_goes_only_to_those_whom_its_condition_fits_and_ignoring_it_is_counted() {
    let disobeyed = |when: &str| {
        let definition = definition(&format!(
            "ticks = 35\ntroops.a.discipline = 25\nfactions.west.orders = [{{ attack_to = 'anyone', when = {when} }}]"
        ));
        let (battle, _) = fought(&definition, 1);
        battle.state.board.fighters[fighter(0)].tally(battle.state.board.now)[Measure::Disobeyed]
    };
    assert_eq!(
        [
            "{ reading = 'health', above = 50 }",
            "{ reading = 'health', below = 50 }"
        ]
        .map(disobeyed),
        [3.0, 0.0]
    );
}
