//! Saved state, and state that meets the wrong tree.

use behavior_tree::affect_core::{ActorId, AreaId, Name, Place};
use behavior_tree::{Blackboard, Tree, TreeState, Value};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::stage::{Stage, tree};

/// `value` after a trip through JSON and then a binary format.
pub(crate) fn restored<T: Serialize + DeserializeOwned>(value: &T) -> T {
    let from_json: T = serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap();
    postcard::from_bytes(&postcard::to_stdvec(&from_json).unwrap()).unwrap()
}

const TWO_STEPS: &str = "{ sequence = [{ action = 'a' }, { action = 'b' }] }";

#[test]
fn a_save_made_in_the_second_step_resumes_there() {
    let mut before = Stage::new(TWO_STEPS, "b=R");
    before.plays(&["a:S b:R running"]);
    let mut after = Stage::new(TWO_STEPS, "");
    after.state = restored(&before.state);
    assert!(after.tree.fits(&after.state) && after.state == before.state);
    after.plays(&["+b:S success"]);
}

#[test]
fn every_edit_that_matters_makes_old_state_unfit() {
    let text = "{ emotional = { risk_sway = 0.5, time = { up = ['joy'] } }, emotional_selector = [
        { cooldown = 5, do = { action = 'a', args = { x = 1 }, risk = 0.1 } },
        { when = '!q', do = { weighted_selector = [{ wait = 1, weight = 2 }] } },
        { margin = 0.3, utility_selector = [{ wait = 1, commit = true, score = [{ feel = 'fear', curve = { gamma = 2 } }] }] },
    ] }";
    let state = tree(text).new_state();
    for (old, new) in [
        ("sway = 0.5", "sway = 0.6"),
        ("up =", "down ="),
        ("= 5", "= 6"),
        ("cooldown", "timeout"),
        ("'a'", "'b'"),
        ("x = 1", "x = 2"),
        ("0.1", "0.2"),
        ("!q", "q"),
        ("weight = 2", "weight = 3"),
        ("0.3", "0.4"),
        ("true", "false"),
        ("fear", "hope"),
        ("gamma = 2", "gamma = 3"),
    ] {
        assert!(
            !tree(&text.replace(old, new)).fits(&state),
            "{old} to {new}"
        );
    }
    assert!(tree(&text.replace("cooldown", "name = 'rest', cooldown")).fits(&state));
}

#[test]
fn another_spelling_is_the_same_tree_but_another_sign_is_not() {
    let with =
        |action: &str, x: i32| tree(&format!("{{ action = '{action}', args = {{ x = {x} }} }}"));
    let state = with("draw_water", -1).new_state();
    for spelling in ["DrawWater", "DRAW-WATER", "draw water"] {
        assert!(with(spelling, -1).fits(&state), "{spelling}");
    }
    assert!(!with("draw_water", 1).fits(&state));
}

#[test]
fn foreign_damaged_and_default_states_start_afresh() {
    let mut stage = Stage::new(TWO_STEPS, "b=R");
    let damaged = |cells: &[u16]| {
        let mut json = serde_json::to_value(&stage.state).unwrap();
        json["cells"] = cells.into();
        serde_json::from_value(json).unwrap()
    };
    for state in [
        tree("{ wait = 1 }").new_state(),
        damaged(&[]),
        damaged(&[1, 999]),
        TreeState::default(),
    ] {
        assert!(!stage.tree.fits(&state));
        stage.state = state.clone();
        assert_eq!(stage.halt(), "");
        stage.state = state;
        stage.plays(&["a:S b:R running"]);
    }
}

#[test]
fn a_blackboard_is_restored_exactly_and_by_name() {
    let mut blackboard = Blackboard::new();
    let place = Place::new(AreaId(2), 0.1, -3.0).unwrap();
    let values = [
        Value::number(0.1 + 0.2).unwrap(),
        true.into(),
        Name::new("North Gate").into(),
        ActorId(u64::MAX).into(),
        place.into(),
    ];
    for (key, value) in ["n", "f", "Home Town", "a", "p"].into_iter().zip(values) {
        blackboard.set(&key.into(), value);
    }
    let restored = restored(&blackboard);
    assert_eq!(restored, blackboard);
    assert_eq!(restored.get("home_town").unwrap().to_string(), "North Gate");
}

#[test]
fn bad_saves_are_refused() {
    let refusal = |text| {
        toml::from_str::<Blackboard>(text)
            .unwrap_err()
            .message()
            .to_owned()
    };
    assert!(refusal("format = 3\nvalues = {}").starts_with("format 3 is newer"));
    assert_eq!(
        refusal("format = 1\nvalues.a.number = nan"),
        "NaN is not a finite number"
    );
    assert_eq!(
        refusal("format = 1\nvalues = { a.flag = true, A.flag = true }"),
        "the blackboard holds `A` twice"
    );
    assert_eq!(Value::number(f64::INFINITY), None);
}

#[test]
fn state_is_small_and_everything_can_cross_threads() {
    fn size_of_shareable<T: Clone + Send + Sync + 'static>() -> usize {
        size_of::<T>()
    }
    assert!(size_of_shareable::<TreeState>() <= 64);
    let _ = (
        size_of_shareable::<Tree>(),
        size_of_shareable::<Blackboard>(),
    );

    let branch = "{ sequence = [{ condition = 'q' }, { cooldown = 5, do = { action = 'a' } }, { action = 'b' }] }";
    let tree = tree(&format!(
        "{{ reactive_selector = [{}, {{ action = 'idle' }}] }}",
        [branch; 4].join(", ")
    ));
    assert_eq!(
        allocation_counter::measure(|| drop(tree.new_state())).count_total,
        0
    );
}

#[test]
fn a_save_from_the_first_release_still_resumes() {
    // Rewording a node's summary, or moving its cells, would restart every saved character.
    let mut stage = Stage::new(
        "{ sequence = [{ action = 'a', args = { x = 1 } }, { when = { feel = 'fear', below = 0.5 }, do = { timeout = 9, do = { parallel = [{ action = 'b' }] } } }] }",
        "b=R",
    );
    stage.state = serde_json::from_str(
        r#"{"format":1,"tree":3834034890480249584,"cells":[1,2,6656,6257,2,0,1]}"#,
    )
    .unwrap();
    stage.plays(&["+b:R running"]);
}
