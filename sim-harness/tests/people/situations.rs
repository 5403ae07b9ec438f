//! The table in `samples/situations.toml`.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::{Person, personality};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Situation {
    events: Vec<String>,
    times: Option<usize>,
    after: Option<u64>,
    mood: Option<String>,
    not_mood: Option<String>,
    feels: Option<String>,
    spared: Option<String>,
    depends: bool,
}

fn situations() -> BTreeMap<String, Situation> {
    toml::from_str(include_str!("../samples/situations.toml")).unwrap()
}

/// What happened instead, if it was not as expected.
fn surprise(name: &str, situation: &Situation, mut person: Person) -> Option<String> {
    for _ in 0..situation.times.unwrap_or(1) {
        situation
            .events
            .iter()
            .fold(&mut person, |person, event| person.meets(event));
    }
    person.waits(situation.after.unwrap_or(1));
    let holds = situation
        .mood
        .as_ref()
        .is_none_or(|mood| person.mood() == mood)
        && situation
            .not_mood
            .as_ref()
            .is_none_or(|mood| person.mood() != mood)
        && situation
            .feels
            .as_ref()
            .is_none_or(|emotion| person.has_felt(emotion))
        && situation
            .spared
            .as_ref()
            .is_none_or(|emotion| !person.has_felt(emotion));
    let felt = Vec::from_iter(
        person
            .felt
            .iter()
            .take(8)
            .map(|felt| format!("{:?} {:.2}", felt.emotion, felt.intensity)),
    );
    (!holds).then(|| format!("{name}: {}, after {}", person.mood(), felt.join(", ")))
}

#[test]
fn every_situation_holds_for_the_stock_person() {
    let (all, person) = (situations(), Person::stock("person"));
    let surprises = Vec::from_iter(
        all.iter()
            .filter_map(|(name, situation)| surprise(name, situation, person.clone())),
    );
    assert!(all.len() >= 40 && surprises.is_empty(), "{surprises:#?}");
}

#[test]
fn those_that_do_not_depend_on_temperament_hold_for_every_mix_of_extreme_and_middling_traits() {
    let (all, mut surprises) = (situations(), BTreeMap::new());
    for number in 0..3_usize.pow(5) {
        let traits =
            std::array::from_fn(|digit| [-0.7, 0.0, 0.7][number / 3_usize.pow(digit as u32) % 3]);
        let person = Person::with(personality(traits));
        for (name, situation) in all.iter().filter(|(_, situation)| !situation.depends) {
            surprises.extend(
                surprise(name, situation, person.clone())
                    .map(|surprise| (name, format!("{traits:?} {surprise}"))),
            );
        }
    }
    assert!(surprises.is_empty(), "{surprises:#?}");
}
