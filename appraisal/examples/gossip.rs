//! A baker is robbed and tells a friend, who turns against a thief she has never met.

use std::error::Error;
use std::time::Duration;

use appraisal::affect_core::{ActorId, Vocabulary};
use appraisal::{Actor, Appraised, Event, EventId, Profile, ProfileSpec, Query, Subject};

fn main() -> Result<(), Box<dyn Error>> {
    let words = Vocabulary::default();
    let mut spec = ProfileSpec::default();
    spec.groups.push("villagers".into());
    spec.relations.insert("@villagers", 0.8.into());
    spec.actions.insert("steal", -0.7);
    spec.consequences.insert("be_robbed", -0.8);
    let villager = Profile::compile(&spec, &words)?;

    let mut baker = villager.new_state(Actor::new(ActorId(1)));
    let mut smith = villager.new_state(Actor::new(ActorId(2)));
    let thief = Actor::new(ActorId(3));
    let show = |who: &str, felt: &[Appraised]| {
        for raised in felt {
            let emotion = words.name(raised.emotion).unwrap_or_default();
            println!("The {who} feels {emotion} ({:.2}).", raised.intensity.get());
        }
    };

    let theft = Event::new(EventId(1))
        .with_source(&thief)
        .with_action("steal")
        .with_target(baker.actor())
        .with_consequence("be_robbed", Subject::Target);
    let mut felt = Vec::new();
    villager.appraise(&mut baker, &theft, Duration::ZERO, &mut felt);
    show("baker", &felt);

    let later = Duration::from_secs(600);
    let story = villager.recall(&baker, &Query::default().about(thief.id()), later);
    let story = story.ok_or("the baker has forgotten")?;
    felt.clear();
    villager.hear(&mut smith, baker.actor(), story, later, &mut felt);
    show("smith", &felt);

    let relation = villager.relation(&smith, &thief, later).get();
    println!("The smith's relation with the thief is now {relation:.2}.");
    Ok(())
}
