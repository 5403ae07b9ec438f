//! Whether stock characters feel what anyone would expect.

mod expression;
mod individuals;
mod loaders;
mod manual;
mod properties;
mod situations;
mod social;
mod stock;

use std::path::Path;
use std::time::Duration;

use sim_harness::affect_core::{ActorId, BigFive, Emotion, Intensity, Valence, Vocabulary};
use sim_harness::appraisal::{Actor, Appraised, Event, EventId, Mind, Profile, Prospect, Subject};

fn load(text: &str) -> Result<Profile, String> {
    let no_files = |_: &Path| Err(std::io::ErrorKind::NotFound.into());
    sim_harness::load::profile(
        Path::new("me.toml"),
        text.as_bytes(),
        &no_files,
        &Vocabulary::default(),
    )
    .map_err(|faults| faults.to_string())
}

fn actor(name: &str) -> Actor {
    let id = ["me", "friend", "foe", "stranger", "other"]
        .iter()
        .position(|known| *known == name);
    Actor::new(ActorId(id.unwrap() as u64))
}

/// Someone with a friend and a foe.
#[derive(Clone)]
struct Person {
    profile: Profile,
    mind: Mind,
    now: Duration,
    felt: Vec<Appraised>,
    events: u64,
}

impl Person {
    fn new(profile: &str) -> Self {
        let profile = load(profile).unwrap();
        let mut mind = profile.new_state(actor("me"));
        for (name, relation) in [("friend", 0.7), ("foe", -0.7)] {
            mind.set_relation(actor(name).id(), Valence::clamped(relation));
        }
        Self {
            profile,
            mind,
            now: Duration::ZERO,
            felt: Vec::new(),
            events: 0,
        }
    }

    fn stock(name: &str) -> Self {
        Self::new(&format!("extends = 'stock:{name}'"))
    }

    fn with(personality: BigFive) -> Self {
        Self::new(&format!(
            "extends = 'stock:person'\n[personality]\n{}",
            toml::to_string(&personality).unwrap()
        ))
    }

    /// Three seconds after the last, an event as `situations.toml` writes them.
    fn meets(&mut self, written: &str) -> &mut Self {
        self.waits(3);
        self.events += 1;
        let mut words = written
            .split(' ')
            .map(|word| Some(word).filter(|&word| word != "-"));
        let [source, action, target] = [(); 3].map(|()| words.next().unwrap());
        let mut event = Event::new(EventId(self.events));
        event = source
            .into_iter()
            .fold(event, |event, name| event.with_source(&actor(name)));
        event = action.into_iter().fold(event, Event::with_action);
        event = target
            .into_iter()
            .fold(event, |event, name| event.with_target(&actor(name)));
        event = words
            .flatten()
            .fold(event, |event, tag| match tag.strip_prefix('?') {
                Some(tag) => event.with_prospect(Prospect::new(
                    tag,
                    Subject::Target,
                    Intensity::clamped(0.8),
                )),
                None => event.with_consequence(tag, Subject::Target),
            });
        self.profile
            .appraise(&mut self.mind, &event, self.now, &mut self.felt);
        self
    }

    fn meets_often(&mut self, written: &str, times: usize) -> &mut Self {
        (0..times).fold(self, |person, _| person.meets(written))
    }

    fn waits(&mut self, seconds: u64) -> &mut Self {
        self.now += Duration::from_secs(seconds);
        self.profile
            .update(&mut self.mind, self.now, &mut self.felt);
        self
    }

    fn mood(&self) -> &str {
        self.profile
            .read(&self.mind, self.now)
            .mood()
            .name()
            .as_str()
    }

    fn has_felt(&self, emotion: &str) -> bool {
        self.felt
            .iter()
            .any(|felt| felt.emotion == Emotion::named(emotion))
    }

    fn seconds_to_calm(&mut self) -> usize {
        (1..).find(|_| self.waits(1).mood() == "calm").unwrap()
    }
}

fn personality(
    [
        openness,
        conscientiousness,
        extraversion,
        agreeableness,
        neuroticism,
    ]: [f32; 5],
) -> BigFive {
    BigFive {
        openness,
        conscientiousness,
        extraversion,
        agreeableness,
        neuroticism,
    }
}
