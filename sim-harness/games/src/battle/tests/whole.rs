//! Victory, morale, and what must hold of any whole battle.

use affect_runtime::Id;
use affect_trace::Log;

use super::*;
use crate::battle::event::BattleEvent;
use crate::battle::event_kind::EventKind;
use crate::battle::play::battle::Battle;
use crate::battle::state::{Flag, Reason};

const KILLER: &str = "west.movement = 'advance'\nwest.combat = 'soft_attack'\ntroops.a.melee.fist = { time = 1.1, damage = 100 }\n";

/// The winner's position, why, and when.
fn result(changes: &str) -> (Option<usize>, Reason, u64) {
    let result = fought(&definition(changes), 1)
        .0
        .state
        .board
        .result
        .unwrap();
    (result.winner.map(Id::position), result.reason, result.at.0)
}

#[test]
fn the_last_faction_on_the_field_wins_and_otherwise_time_draws() {
    let third =
        "map.rows = 'AB..C'\nfactions.third = { army.b = 1, deploy.mark = 'C', mind = 'east' }";
    assert_eq!(
        result(&format!("{KILLER}{third}")),
        (Some(0), Reason::Rout, 44)
    );
    assert_eq!(result(third), (None, Reason::Time, 200));
}

#[test]
fn the_best_killer_wins_at_the_set_time() {
    let contest = "map.rows = 'AB#C'\nfactions.third = { army.b = 1, deploy.mark = 'C', mind = 'east' }\nvictory = { by = 'kills', time = 7 }";
    assert_eq!(
        result(&format!("{KILLER}{contest}")),
        (Some(0), Reason::Kills, 70)
    );
    assert_eq!(result(contest), (None, Reason::Kills, 70));
}

const FLAGS: &str = r#"west.movement = "obey"
    victory.by = "flags"
    objects.flag = { kind = "flag", at.mark = "F" }
    places.camp.mark = "A"
    troops.a.discipline = 25
    factions.west.home = "camp"
    factions.west.orders = [{ take_position = "flag" }, { at = 0.5, every = 1, take_position = "camp", when.reading = "carrying" }]
    "#;

#[test]
fn a_flag_is_carried_home_or_lies_where_its_bearer_fell() {
    assert_eq!(
        result(&format!("{FLAGS}map.rows = 'A.F..B'")),
        (Some(0), Reason::Flags, 40)
    );
    let sniper = "east.combat = 'soft_attack'\ntroops.b = { attack = 100, projectiles.bow = { range = 9, time = 3.5, damage = 100 } }";
    let definition = definition(&format!("{FLAGS}map.rows = 'A.F..B'\n{sniper}"));
    let flags = fought(&definition, 1).0.state.board.flags;
    assert_eq!(
        flags.iter().next().unwrap().1,
        &Flag::Lying(Cell::new(1, 0))
    );
}

#[test]
fn holders_win_by_staying_long_enough_without_a_break() {
    let hold = |places: &str, more: &str| {
        let ground = "map.rows = 'AHH..B'\nplaces = { start.mark = 'A', hill.mark = 'H' }";
        result(&format!(
            "{ground}\nvictory = {{ by = 'holding', faction = 'west', places = {places}, time = 5 }}\n{more}"
        ))
    };
    assert_eq!(hold("'start'", ""), (Some(0), Reason::Holding, 50));
    assert_eq!(hold("['start', 'hill']", ""), (Some(1), Reason::Time, 200));
    let walking = |seconds| format!("west.movement = 'advance'\ntroops.a.step_time = {seconds}");
    assert_eq!(hold("'hill'", &walking(3)), (Some(0), Reason::Holding, 80));
    assert_eq!(hold("'hill'", &walking(2)), (Some(1), Reason::Time, 200));
}

fn perceived(told: &Told, wanted: EventKind) -> Vec<usize> {
    let all = told.picked(|record| match *record {
        BattleEvent::Perceived { who, kind, .. } if kind == wanted => Some(who.position()),
        _ => None,
    });
    Vec::from_iter(std::collections::BTreeSet::from_iter(
        all.into_iter().map(|(_, who)| who),
    ))
}

#[test]
fn a_blow_is_appraised_by_both_parties_and_all_who_see_it() {
    let seers = |rows: &str| {
        let third =
            "troops.b.sight = 3\nfactions.third = { army.b = 1, deploy.mark = 'C', mind = 'east' }";
        let changes = format!(
            "west.combat = 'soft_attack'\nevents.wound.consequences = ['hurt']\nmap.rows = '{rows}'\n{third}"
        );
        perceived(&told(&changes), EventKind::Wound)
    };
    assert_eq!(
        ["AB..C", "AB...C", "AB#.C"].map(seers),
        [vec![0, 1, 2], vec![0, 1], vec![0, 1]]
    );
}

#[test]
fn the_odds_nearby_are_felt_as_superiority_and_inferiority() {
    let odds = |rows: &str| {
        let count = rows.matches('A').count();
        let told = told(&format!(
            "ticks = 5\nevents = {{ superiority = {{}}, inferiority = {{}} }}\nmap.rows = '{rows}'\nfactions.west.army.a = {count}"
        ));
        [EventKind::Superiority, EventKind::Inferiority].map(|odds| perceived(&told, odds).len())
    };
    assert_eq!(
        ["AB", "AAB", "AA.....B"].map(odds),
        [[0, 0], [2, 1], [0, 0]]
    );
}

const TIMID: &str = r#"west.combat = "soft_attack"
    map.rows = "AB.E"
    places.edge.mark = "E"
    escape = "edge"
    events.wound.consequences = ["hurt"]
    troops.b.profile = { consequences.hurt = -0.5, moods = { normal = [[0, 0, 0]], broken = [[-0.8, -0.5, -0.8]] } }
    minds.east.trees.broken = { movement.root.action = "escape", combat.root.action = "run", defence.root.action = "dodge" }
    "#;

#[test]
fn the_mood_picks_the_strategy_unless_feelings_are_off_or_a_mood_is_imposed() {
    assert_eq!(result(TIMID).1, Reason::Rout);
    assert_eq!(result(&format!("{TIMID}appraisal = false")).1, Reason::Time);
    assert_eq!(
        result(&format!("{TIMID}factions.east.mood = 'normal'")).1,
        Reason::Time
    );
    let late = told(&format!(
        "{TIMID}appraisal = false\nfactions.east = {{ mood = 'broken', mood_from = 12.5 }}"
    ));
    assert_eq!(late.turns(), [125]);
}

/// A brawl of random minds that uses most rules.
fn brawl(more: &str) -> BattleDefinition {
    let troop = r#"{ health = 30, attack = 5, melee.fist = { energy = 9, damage = [4, 25] }, projectiles.bow = { range = 4, damage = 5 }, profile.consequences.hurt = -0.5 }"#;
    definition(&format!(
        r#"map.rows = ["AA.o..#..BB", "AA...#.o.BB", "AA.F.#....B", ".....E....."]
        objects = {{ cart = {{ kind = "mobile", at.mark = "o" }}, flag = {{ kind = "flag", at.mark = "F" }} }}
        places = {{ edge.mark = "E", camp.mark = "A" }}
        escape = "edge"
        events.wound.consequences = ["hurt"]
        troops = {{ a = {troop}, b = {troop} }}
        factions.west = {{ army.a = 4, mind = "random", home = "camp", commanders = 1, orders = [{{ every = 3, attack_to = "anyone" }}] }}
        factions.east.army.b = 4
        east.movement = "advance"
        minds.east.trees.any.combat.root.sequence = [{{ action = "run" }}, {{ random_selector = [{{ action = "quick_attack" }}, {{ action = "rest" }}] }}]
        {more}"#
    ))
}

fn bytes(battle: &Battle<'_>) -> Vec<u8> {
    postcard::to_stdvec(&battle.save()).unwrap()
}

#[test]
fn neither_a_listener_nor_a_save_at_every_tick_changes_anything() {
    let definition = brawl("tick = 0.5\nticks = 60");
    for seed in 1..=3 {
        let mut battle = Battle::new(&definition, seed);
        while battle.goes_on(None) {
            battle = Battle::new(&definition, seed)
                .restore(postcard::from_bytes(&bytes(&battle)).unwrap())
                .unwrap();
            battle.tick(&mut Log::default());
        }
        let (heard, told) = fought(&definition, seed);
        assert!(
            told.times(|record| matches!(record, BattleEvent::Struck(_)))
                .len()
                > 5
        );
        assert!(bytes(&battle) == bytes(&heard), "seed {seed}");
    }
}

#[test]
fn the_length_of_a_tick_changes_nothing_that_happens() {
    let story = |tick: &str| {
        let told = fought(&brawl(tick), 1).1;
        format!(
            "{:?}",
            told.picked(
                |record| (!matches!(record, BattleEvent::Decided { .. })).then(|| record.clone())
            )
        )
    };
    assert_eq!(
        story("tick = 0.1\nticks = 300"),
        story("tick = 3\nticks = 10")
    );
}
