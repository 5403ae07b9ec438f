//! Steps, objects and zones.

use affect_trace::Log;
use rand::SeedableRng;

use super::*;
use crate::battle::dice::{self, Dice};
use crate::battle::event::BattleEvent;
use crate::battle::hex;
use crate::battle::play::armies::Armies;
use crate::battle::play::battle::Battle;
use crate::battle::state::Fate;

const ADVANCE: &str = "west.movement = 'advance'\n";

#[test]
fn a_step_takes_the_base_time_times_the_penalties_of_ground_and_object() {
    let ground = "map = { rows = 'A.~t..B', legend.'~'.cost = 3 }\nobjects.thicket = { at.mark = 't', cost = 1.5 }";
    let steps = told(&format!("{ADVANCE}{ground}\ntroops.a.step_time = 2")).steps(0);
    assert_eq!(
        steps,
        [
            (20, (1, 0)),
            (40, (2, 0)),
            (100, (3, 0)),
            (130, (4, 0)),
            (150, (5, 0))
        ]
    );
}

#[test]
fn running_halves_the_step_for_as_long_as_the_energy_lasts() {
    let changes = "west.combat = 'run'\nmap.rows = 'A.......B'\ntroops.a.energy = 8\nrules = { rest.time = 99, run.time = 1.1 }";
    let steps = told(&format!("{ADVANCE}{changes}")).steps(0);
    assert_eq!(
        Vec::from_iter(steps.iter().map(|step| step.0)),
        [10, 15, 20, 25, 35, 45, 55]
    );
}

#[test]
fn he_walks_while_his_attack_is_prepared() {
    let told = told(&format!(
        "{ADVANCE}west.combat = 'soft_attack'\nmap.rows = 'A..B'\ntroops.a.melee.fist.time = 2.5"
    ));
    assert_eq!(
        (told.steps(0), told.blows(0)[0].0),
        (vec![(10, (1, 0)), (20, (2, 0))], 25)
    );
}

#[test]
fn he_finds_the_way_out_of_a_dead_end_and_round_a_swamp() {
    for rows in [
        "['........', '.####...', '..A.#..B', '.####...', '########']",
        "['.....', 'A~~~B', '.~~~.']",
    ] {
        let definition = definition(&format!(
            "{ADVANCE}map = {{ rows = {rows}, legend.'~'.cost = 9 }}"
        ));
        for seed in 1..=5 {
            let (battle, told) = fought(&definition, seed);
            let [a, b] = [0, 1].map(|who| battle.state.board.fighters[fighter(who)].cell);
            assert_eq!(hex::distance(a, b), 1, "{rows}");
            assert!(
                told.steps(0).iter().all(|&(_, cell)| definition
                    .field
                    .grid
                    .ground(cell.into())
                    .multiplier()
                    == 1.0)
            );
        }
    }
}

#[test]
fn fixed_objects_block_and_mobile_ones_are_pushed_while_there_is_room() {
    let steps = |object: &str| {
        told(&format!(
            "{ADVANCE}map.rows = 'Ao..B'\nobjects.cart = {{ at.mark = 'o', {object} }}"
        ))
        .steps(0)
    };
    assert_eq!(steps("solid = true"), []);
    assert_eq!(steps("kind = 'mobile'"), [(10, (1, 0)), (30, (2, 0))]);
}

#[test]
fn fighters_never_share_a_cell_and_overflow_their_region_only_when_it_is_full() {
    let rows = "map.rows = ['AA...B', 'AA...B', '.....B']";
    let definition = definition(&format!(
        "{ADVANCE}east.movement = 'advance'\n{rows}\nfactions.west.army.a = 5\nfactions.east.army.b = 2\nticks = 60"
    ));
    let mut battle = Battle::new(&definition, 1);
    let cells = |battle: &Battle<'_>| {
        Vec::from_iter(
            battle
                .state
                .board
                .fighters
                .iter()
                .map(|(_, fighter)| fighter.cell),
        )
    };
    let start = cells(&battle);
    assert_eq!(
        start.iter().filter(|cell| cell.x < 2 && cell.y < 2).count(),
        4
    );
    assert!(start[5..].iter().all(|cell| cell.x == 5));
    while battle.goes_on(None) {
        battle.tick(&mut Log::default());
        assert_eq!(
            std::collections::BTreeSet::from_iter(cells(&battle)).len(),
            7
        );
    }
}

#[test]
fn only_one_who_means_to_escape_enters_the_zone_and_is_then_gone() {
    let zone = "map.rows = 'E.A.B'\nplaces.edge.mark = 'E'\nescape = 'edge'";
    let definition = definition(&format!("west.movement = 'escape'\n{zone}"));
    let (battle, _) = fought(&definition, 1);
    assert_eq!(
        (
            battle.state.board.fighters[fighter(0)].fate,
            battle.state.board.now.0
        ),
        (Fate::Fled, 20)
    );
    assert_eq!(
        told(&format!("west.movement = 'retreat'\n{zone}")).steps(0),
        [(10, (1, 0))]
    );
}

#[test]
fn a_pursuer_passes_the_nearer_enemy_by_for_one_who_flees() {
    let told = told(
        r#"west.movement = "pursue"
        map.rows = "B.A..C.....E"
        places.edge.mark = "E"
        escape = "edge"
        factions.third = { army.b = 1, deploy.mark = "C", mind = "coward" }
        minds.coward.trees.any = { movement.root.action = "escape", combat.root.action = "rest", defence.root.action = "dodge" }"#,
    );
    let (steps, fled) = (
        told.steps(0),
        told.times(|record| matches!(record, BattleEvent::Fled { .. }))[0],
    );
    assert_eq!(steps[0].1, (3, 0));
    assert!(
        steps.iter().all(|step| step.0 <= fled),
        "the chase ends with the escape"
    );
}

#[test]
fn a_rallying_fighter_joins_his_nearest_ally() {
    let definition =
        definition("west.movement = 'rally'\nmap.rows = 'A....AB'\nfactions.west.army.a = 2");
    let (battle, _) = fought(&definition, 1);
    let [a, b] = [0, 1].map(|who| battle.state.board.fighters[fighter(who)].cell);
    assert_eq!(hex::distance(a, b), 1);
}

#[test]
fn the_events_of_one_instant_come_in_either_order() {
    let definition = definition(
        "west.combat = 'soft_attack'\neast.combat = 'soft_attack'\ntroops.a.melee.fist.damage = 100\ntroops.b = { attack = 100, melee.fist.damage = 100 }",
    );
    let wins = (0..400)
        .filter(|&seed| fought(&definition, seed).0.state.board.fighters[fighter(0)].is_present())
        .count();
    assert!((170..=230).contains(&wins), "{wins}");
}

#[test]
fn neighbours_are_those_of_the_grid_and_a_push_goes_straight_on() {
    let definition = definition("map.rows = ['A...', '....', '....', '...B']");
    for cell in [Cell::new(1, 1), Cell::new(2, 2)] {
        let (mut ours, mut grids) = (
            hex::around(cell).to_vec(),
            Vec::from_iter(definition.field.grid.neighbours(cell)),
        );
        ours.sort_unstable();
        grids.sort_unstable();
        assert_eq!(ours, grids);
        assert!(
            ours.iter()
                .all(|&next| hex::beeline(cell, hex::beyond(cell, next)) == 16
                    && hex::distance(next, hex::beyond(cell, next)) == 1)
        );
    }
}

#[test]
fn the_index_finds_what_going_through_all_fighters_finds() {
    let everywhere = "deploy = { from = [0, 0], to = [59, 39] }";
    let base = BASE
        .replace("deploy.mark = \"A\"", everywhere)
        .replace("deploy.mark = \"B\"", everywhere);
    let definition = plan_over(
        &base,
        &format!(
            "map.rows = {:?}\nfactions.west.army.a = 30\nfactions.east.army.b = 6",
            vec![".".repeat(60); 40]
        ),
    );
    let (battle, mut dice) = (Battle::new(&definition, 1), Dice::seed_from_u64(1));
    let fighters = &battle.state.board.fighters;
    let characters = fighters.ids().map(|who| battle.character(who).clone());
    let index = Armies::new(&definition, &battle.state.board, characters.collect());
    for (_, me) in fighters.iter() {
        let all = || {
            fighters
                .iter()
                .map(|(who, other)| (hex::distance(me.cell, other.cell), who, other.faction))
        };
        let nearest = all()
            .filter(|other| other.2 != me.faction)
            .min()
            .map(|(distance, who, _)| (who, distance));
        assert_eq!(
            index.nearest_enemy(me.cell, me.faction, u32::MAX, Some),
            nearest
        );
        let (radius, mut count) = (dice::below(30, &mut dice) as u32, 0);
        index.each_within(me.cell, radius, None, |_, _, _| count += 1);
        assert_eq!(count, all().filter(|other| other.0 <= radius).count());
    }
}
