//! What whoever reads a world's records can ask of that world.

use std::time::Duration;

use affect_character::Character;
use affect_core::{ActorId, Calendar, Mood, Name, Place};
use appraisal::{Actor, Dictionaries, EventBuilder};

use crate::fact::Fact;
use crate::line::{Heat, Map, Senses};

/// A world as it stands after a tick.
pub trait World {
    /// The tick that was just played, and when it began.
    fn last_tick(&self) -> (u64, Duration);

    /// The time at which its characters are to be read.
    fn now(&self) -> Duration;

    /// All of them, present or not.
    fn actors(&self) -> Box<dyn Iterator<Item = ActorId> + '_>;

    /// Any id will do, since a memory may name someone who was never there.
    fn name(&self, who: ActorId) -> String;

    /// What it is called together with its like.
    fn kind(&self, who: ActorId) -> Name;

    fn being(&self, who: ActorId) -> Being<'_>;

    fn is_present(&self, who: ActorId) -> bool;

    /// The mood that it shows and acts on.
    fn mood(&self, _who: ActorId) -> Option<&Mood> {
        None
    }

    /// Whether it is kept in that mood, whatever it feels.
    fn is_mood_imposed(&self, _who: ActorId) -> bool {
        false
    }

    /// Who it is to others.
    fn actor(&self, who: ActorId) -> Option<&Actor> {
        Some(self.being(who).character()?.actor())
    }

    fn senses(&self, _who: ActorId) -> Option<Senses> {
        None
    }

    fn place(&self, who: ActorId) -> Option<Place>;

    /// The world's own numbers for it, such as its health.
    fn stats(&self, who: ActorId) -> Vec<(Name, f64)>;

    /// How the tags of its events are spelt.
    fn words(&self) -> Option<&Dictionaries> {
        None
    }

    /// Its kinds of event, some of which may say how they are told of.
    fn events(&self) -> Option<&EventBuilder> {
        None
    }

    fn calendar(&self) -> Option<Calendar> {
        None
    }

    fn map(&self) -> Option<Map> {
        None
    }

    /// It differs whenever the map may have changed.
    fn map_version(&self) -> u64 {
        0
    }

    /// How many ticks make the whole run, over which [surveys](Self::survey) are spread.
    fn length(&self) -> u64 {
        0
    }

    /// What each layer adds to a character's cost of each cell. This is slow, and seldom asked.
    fn survey(&self, _who: ActorId) -> Vec<Heat> {
        Vec::new()
    }

    /// What a trace should know of `who` from the start, besides its mood.
    fn opening(&self, _who: ActorId) -> Vec<Fact> {
        Vec::new()
    }
}

/// What sort of actor someone is.
#[derive(Clone, Copy, Debug)]
pub enum Being<'a> {
    /// With its side.
    Feeling(&'a Character, Option<&'a Name>),
    /// A fighter with no feelings, with its side.
    Unfeeling(Option<&'a Name>),
    Thing,
}

impl<'a> Being<'a> {
    pub fn character(self) -> Option<&'a Character> {
        match self {
            Self::Feeling(character, _) => Some(character),
            Self::Unfeeling(_) | Self::Thing => None,
        }
    }
}

impl dyn World + '_ {
    /// The mood that a character is in, for a reader who starts to follow it now. A resumed run's are not at rest.
    pub fn first_mood(&self, who: ActorId) -> Option<Fact> {
        let felt = self.being(who).character()?.felt(self.now());
        Some(Fact::InMood {
            mood: self.mood(who)?.index(),
            pad: (!self.is_mood_imposed(who)).then(|| felt.pad()),
        })
    }

    /// What a character's mood at this position is called.
    pub fn mood_name(&self, who: ActorId, mood: usize) -> Option<&Name> {
        let profile = self.being(who).character()?.archetype().profile();
        Some(profile.temperament().moods().get(mood)?.name())
    }
}
