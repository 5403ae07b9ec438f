//! What a character shows.

use std::time::Duration;

use sim_harness::affect_core::{Emotion, Expression, Face};

use crate::Person;

/// What it shows at 60 frames a second, through events that come three seconds apart, and for two minutes more.
fn film(mut person: Person, events: &[&str]) -> Vec<Expression> {
    let (mut shown, mut frames) = (Expression::default(), Vec::new());
    for event in events.iter().map(Some).chain([None; 40]) {
        for frame in 0..180 {
            let now = person.now + Duration::from_secs(frame) / 60;
            frames.push(
                shown
                    .update(&person.profile.read(&person.mind, now))
                    .clone(),
            );
        }
        match event {
            Some(event) => person.meets(event),
            None => person.waits(3),
        };
    }
    frames
}

#[test]
fn each_event_shows_on_the_right_face() {
    for (event, emotion, face, mood) in [
        ("- - me succeed", Emotion::JOY, Face::Happiness, "happy"),
        ("- - friend die", Emotion::DISTRESS, Face::Sadness, "sad"),
        (
            "stranger insult me be_insulted",
            Emotion::ANGER,
            Face::Anger,
            "angry",
        ),
        (
            "foe threaten me ?be_killed",
            Emotion::FEAR,
            Face::Fear,
            "afraid",
        ),
    ] {
        let frames = film(Person::stock("person"), &[event]);
        let [before, at_once, soon] = [179, 200, 360].map(|frame| &frames[frame]);
        assert_eq!(
            (before.emotion(), before.mood(), before.faces()),
            (None, "calm", Default::default())
        );
        assert_eq!(
            (soon.emotion(), soon.mood()),
            (Some(emotion), mood),
            "{event}"
        );
        assert!(
            Face::ALL
                .iter()
                .all(|&other| soon.face(other) <= soon.face(face)),
            "{event}"
        );
        assert!(at_once.face(Face::Surprise).get() > 0.1 && soon.face(Face::Surprise).get() < 0.02);
    }
}

#[test]
fn nothing_jumps_or_flickers_in_a_storm_of_opposite_events() {
    let events = [
        "- - me succeed",
        "foe insult me be_insulted",
        "foe threaten me ?be_killed",
        "friend give me get_gift",
    ]
    .repeat(8);
    let frames = film(Person::stock("person"), &events);
    for pair in frames.windows(2) {
        let [before, after] =
            [&pair[0], &pair[1]].map(|shown| shown.faces().into_iter().chain([shown.strength()]));
        assert!(
            before
                .zip(after)
                .all(|(a, b)| (a.get() - b.get()).abs() < 0.08)
        );
        assert!(
            pair[1]
                .faces()
                .iter()
                .map(|weight| weight.get())
                .sum::<f32>()
                <= 1.0001
        );
    }
    let spells = Vec::from_iter(
        frames
            .chunk_by(|a, b| a.emotion() == b.emotion())
            .map(<[_]>::len),
    );
    assert!(
        spells.len() > 2 && spells.iter().all(|&length| length >= 90),
        "{spells:?}"
    );
}
