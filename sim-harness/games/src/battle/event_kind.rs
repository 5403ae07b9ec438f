//! The kinds of event that fighters appraise.

use affect_core::{KeyPath, Problems, Tag};

use super::spec::BattleSpec;

/// The kinds of event that a scenario's `events` can give a meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    Miss,
    Block,
    /// One that the armour takes.
    Hit,
    Wound,
    Kill,
    Flee,
    Superiority,
    Inferiority,
}

impl EventKind {
    pub(crate) const ALL: [&str; 8] = [
        "miss",
        "block",
        "hit",
        "wound",
        "kill",
        "flee",
        "superiority",
        "inferiority",
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize]
    }

    /// The tag of each that is to be appraised.
    pub(crate) fn kinds(
        spec: &BattleSpec,
        problems: &mut Problems,
    ) -> [Option<Tag>; Self::ALL.len()] {
        for name in spec
            .events
            .names()
            .filter(|&name| !Self::ALL.iter().any(|&known| *name == *known))
        {
            problems.unknown(
                &KeyPath::root().key("events").key(name),
                "event",
                name.as_str(),
                Self::ALL,
            );
        }
        Self::ALL.map(|name| {
            Some(Tag::new(name))
                .filter(|&tag| spec.appraisal != Some(false) && spec.events.get(tag).is_some())
        })
    }
}
