//! The everyday moods that need only a name.

use crate::{Emotion, Name};

#[derive(Debug)]
pub(crate) struct StockMood {
    pub(crate) name: &'static str,
    pub(crate) from: &'static [Emotion],
    pub(crate) depth: f32,
    pub(crate) parent: Option<&'static str>,
}

const fn mood(
    name: &'static str,
    from: &'static [Emotion],
    depth: f32,
    parent: Option<&'static str>,
) -> StockMood {
    StockMood {
        name,
        from,
        depth,
        parent,
    }
}

/// Without relief, or a threat that came to nothing would leave one happy.
const GLADNESS: &[Emotion] = &[
    Emotion::JOY,
    Emotion::HAPPY_FOR,
    Emotion::GLOATING,
    Emotion::HOPE,
    Emotion::SATISFACTION,
    Emotion::PRIDE,
    Emotion::ADMIRATION,
    Emotion::GRATIFICATION,
    Emotion::GRATITUDE,
    Emotion::LOVE,
    Emotion::LIKING,
];
const SADNESS: &[Emotion] = &[
    Emotion::DISTRESS,
    Emotion::PITY,
    Emotion::FEARS_CONFIRMED,
    Emotion::DISAPPOINTMENT,
    Emotion::SHAME,
    Emotion::REMORSE,
];
const ANGER: &[Emotion] = &[
    Emotion::ANGER,
    Emotion::REPROACH,
    Emotion::RESENTMENT,
    Emotion::HATE,
    Emotion::DISLIKING,
];
const FEAR: &[Emotion] = &[Emotion::FEAR];

#[rustfmt::skip]
pub(crate) const STOCK_MOODS: &[StockMood] = &[
    mood("calm", &[], 1.0, None),
    mood("happy", GLADNESS, 1.0, None),
    mood("sad", SADNESS, 1.0, None),
    mood("angry", ANGER, 1.0, None),
    mood("afraid", FEAR, 1.0, None),
    mood("relieved", &[Emotion::RELIEF], 1.0, None),
    mood("uneasy", FEAR, 0.4, None),
    mood("proud", &[Emotion::PRIDE, Emotion::GRATIFICATION], 1.0, Some("happy")),
    mood("grateful", &[Emotion::GRATITUDE, Emotion::ADMIRATION], 1.0, Some("happy")),
    mood("hopeful", &[Emotion::HOPE], 1.0, Some("happy")),
    mood("elated", GLADNESS, 4.0, Some("happy")),
    mood("ashamed", &[Emotion::SHAME, Emotion::REMORSE], 1.0, Some("sad")),
    mood("despairing", SADNESS, 4.0, Some("sad")),
    mood("jealous", &[Emotion::RESENTMENT], 1.0, Some("angry")),
    mood("disgusted", &[Emotion::HATE, Emotion::DISLIKING], 1.0, Some("angry")),
    mood("furious", ANGER, 4.0, Some("angry")),
    mood("panicked", FEAR, 4.0, Some("afraid")),
];

/// How many times longer each emotion moves the mood when its cause matters wholly.
pub(crate) const LASTING: [(Emotion, f32); 6] = [
    (Emotion::DISTRESS, 30.0),
    (Emotion::PITY, 30.0),
    (Emotion::FEARS_CONFIRMED, 30.0),
    (Emotion::SHAME, 10.0),
    (Emotion::ANGER, 10.0),
    (Emotion::JOY, 10.0),
];

impl StockMood {
    pub(crate) fn named(name: &Name) -> Option<&'static Self> {
        STOCK_MOODS.iter().find(|stock| name == stock.name)
    }

    /// The most general one that all of `emotions` lead to.
    pub(crate) fn covering(emotions: &[Emotion]) -> Option<&'static Self> {
        let covers = |stock: &&Self| emotions.iter().all(|emotion| stock.from.contains(emotion));
        STOCK_MOODS
            .iter()
            .find(covers)
            .filter(|stock| !stock.from.is_empty())
    }
}
