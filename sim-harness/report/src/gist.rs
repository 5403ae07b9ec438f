//! A line of a trace in a few words, for lists of what happened.

use affect_trace::explain::{coping_words, response_words};
use affect_trace::line::{Entry, Line, MoodCause};
use affect_trace::prose::{hyphenated, quoted, spaced};

/// Words to follow the name of whom it is about, such as `turns afraid`. `None` if it is no news.
pub(crate) fn gist(line: &Line) -> Option<String> {
    let who = line.who.as_ref()?;
    Some(match &line.entry {
        Entry::Mood(turn) if turn.was.is_none() || turn.by == MoodCause::Unknown => return None,
        Entry::Mood(turn) if turn.by == MoodCause::Fading => {
            format!("drifts back to {}", turn.mood)
        }
        Entry::Mood(turn) => format!("turns {}", turn.mood),
        Entry::Felt(feeling) => format!("feels {}", feeling.words(who)),
        Entry::Stirred {
            emotion, amount, ..
        } => {
            format!("is stirred: {} {amount:+.2}", hyphenated(emotion))
        }
        Entry::Coping(coping) if coping.was.is_some() => {
            format!("is now {}", coping_words(coping.mode))
        }
        Entry::Response {
            response,
            stressor,
            source,
        } => response_words(*response, stressor.as_ref(), source.as_ref()),
        Entry::Began {
            words: Some(words), ..
        } => words.clone(),
        Entry::Began { action, .. } => format!("starts {}", quoted(action)),
        Entry::Route(route) => {
            let detour = route.detour.as_ref().filter(|detour| detour.is_notable())?;
            let target = route
                .target
                .as_ref()
                .map(|target| format!(" to {}", spaced(target)))
                .unwrap_or_default();
            format!(
                "takes the long way{target}: a detour of {:.0} cells instead of {:.0}",
                detour.cost.length, detour.shortest.length
            )
        }
        Entry::Said { text } => format!("says, \"{text}\""),
        Entry::Left { text: None } => "is gone".to_owned(),
        Entry::Left { text: Some(how) } => format!("is gone: {}", how.trim_end_matches('.')),
        _ => return None,
    })
}
