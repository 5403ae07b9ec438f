//! From game events to appraised ones.

use appraisal::affect_core::{Intensity, Tag};
use appraisal::{Dictionary, Event, EventBuilder, Subject};

use crate::{event, foe, friend};

const KINDS: &str = r#"
footstep = []
parry = [
  { action = "attack", consequences = ["be_attacked", { tag = "miss", for = "source" }], objects = ["source", "axe"] },
  { action = "Defend", swap = true, strength = 0.5 },
]
"#;

#[test]
fn one_game_event_becomes_none_or_several() {
    let builder = EventBuilder::compile(&toml::from_str(KINDS).unwrap()).unwrap();
    let bare = event();
    let base = bare
        .clone()
        .with_source(&foe())
        .with_target(&friend())
        .with_strength(Intensity::clamped(0.8));
    let attack = base
        .clone()
        .with_action("attack")
        .with_consequence("be_attacked", Subject::Target)
        .with_consequence("miss", Subject::Source)
        .with_object("foe")
        .with_object("axe");
    let defence = bare
        .with_action("defend")
        .with_source(&friend())
        .with_target(&foe())
        .with_strength(Intensity::clamped(0.4));
    let built: Vec<_> = builder.build(Tag::new("Parry"), &base).collect();
    // The second differs from one built by hand only in counting as another part.
    assert_eq!(built.len(), 2);
    assert_eq!(built[0], attack);
    let parts = |event: &Event| {
        (
            event.id(),
            event.action(),
            event.source().cloned(),
            event.target().cloned(),
            event.strength(),
        )
    };
    assert_eq!(parts(&built[1]), parts(&defence));
    assert_eq!(builder.build(Tag::new("footstep"), &base).count(), 0);
    assert_eq!(
        builder
            .dictionaries()
            .name(Dictionary::Actions, Tag::new("defend"))
            .unwrap()
            .as_str(),
        "Defend"
    );
}

#[test]
fn a_bad_strength_is_reported_where_it_stands() {
    let problems = EventBuilder::compile(
        &toml::from_str("a.strength = 2\nb = [{}, { strength = -1 }]").unwrap(),
    )
    .unwrap_err();
    let paths: Vec<_> = problems
        .iter()
        .map(|problem| problem.path().to_string())
        .collect();
    assert_eq!(paths, ["a.strength", "b[1].strength"]);
}
