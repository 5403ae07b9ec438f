//! Why a character feels as it does: its emotions, its mood and its stress.

use affect_core::Name;
use appraisal::{CopingMode, Response};

use super::moment::Moment;
use super::sentence::Sentence;
use crate::line::{Channel, Coping, Entry, Feeling, Ground, Line, MoodCause, MoodChange, Push};
use crate::prose::{hyphenated, listed, quoted};

const NOTICEABLE: f64 = 0.05;
const MOST_EMOTIONS: usize = 3;

/// Such as `pity 0.95 and fear 0.40`.
pub(crate) fn levels(moment: &Moment) -> Option<String> {
    let levels = strongest(moment).into_iter();
    let levels: Vec<_> = levels
        .map(|(name, level)| format!("{} {level:.2}", hyphenated(name)))
        .collect();
    (!levels.is_empty()).then(|| listed(&levels))
}

pub(crate) fn strongest(moment: &Moment) -> Vec<(&Name, f64)> {
    let state = moment.latest.find(|entry| match entry {
        Entry::State(state) => Some(state),
        _ => None,
    });
    let levels = state
        .into_iter()
        .flat_map(|(_, state)| state.emotions.iter());
    let mut levels: Vec<_> = levels.map(|(name, &level)| (name, level)).collect();
    levels.retain(|&(_, level)| level >= NOTICEABLE);
    levels.sort_by(|a, b| b.1.total_cmp(&a.1));
    levels.truncate(MOST_EMOTIONS);
    levels
}

/// What last raised each of its strongest emotions, and any that has only now begun to rise.
pub(crate) fn emotions(moment: &Moment) -> Vec<Sentence> {
    let strongest = strongest(moment);
    let mut raised = Vec::from_iter(moment.latest.lines().filter_map(|line| {
        line.entry
            .raising()
            .map(|(emotion, amount)| (line, emotion, amount))
    }));
    let noticeable = raised
        .iter()
        .copied()
        .filter(|&(.., amount)| amount >= NOTICEABLE);
    let newest = noticeable.max_by(|a, b| (a.0.tick.cmp(&b.0.tick)).then(a.2.total_cmp(&b.2)));
    let is_behind = |emotion: &Name| {
        strongest.iter().any(|&(name, _)| {
            name == emotion || triggers(moment, name).any(|(trigger, _)| trigger == emotion)
        })
    };
    raised.retain(|&(_, emotion, _)| {
        is_behind(emotion) || newest.is_some_and(|(_, name, _)| name == emotion)
    });
    raised.sort_by(|a, b| b.2.total_cmp(&a.2));
    let mut sentences = Vec::new();
    for &(line, emotion, amount) in &raised {
        let (when, emotion) = (moment.when(line), hyphenated(emotion));
        let (text, detail) = match &line.entry {
            Entry::Felt(feeling) => {
                let occasion = occasion(feeling);
                let it = if occasion.starts_with("it ") {
                    ""
                } else {
                    "it "
                };
                (
                    format!("At {when} {occasion}, and {it}felt {emotion} {amount:.2}."),
                    Some(appraisal(feeling, &moment.who)),
                )
            }
            Entry::Stirred { text, .. } => (
                format!("At {when} the game stirred {emotion} by {amount:.2}."),
                text.clone(),
            ),
            _ => continue,
        };
        sentences.push(Sentence::about(line, text));
        sentences.extend(detail.map(Sentence::detail));
    }
    let mut levels = strongest;
    levels.retain(|&(name, _)| *name != *"stress" && *name != *"fatigue");
    levels.sort_by_key(|(name, _)| name.as_str());
    let (mut built_up, mut others) = (Vec::new(), Vec::new());
    for (name, level) in levels {
        let told = raised
            .iter()
            .find(|&&(_, emotion, _)| emotion == name)
            .map_or(0.0, |&(.., amount)| amount);
        let count = moment.raised.get(name).map_or(0, |&(count, _)| count);
        built_up.extend(
            (count > 1 && level > told + NOTICEABLE)
                .then(|| format!("{} {count} times", hyphenated(name))),
        );
        others.extend(other_sources(moment, name, level, told));
    }
    let built_up = (!built_up.is_empty()).then(|| {
        format!(
            "That builds on earlier feelings: it has felt {}.",
            listed(&built_up)
        )
    });
    sentences.extend(built_up.into_iter().chain(others).map(Sentence::plain));
    sentences
}

/// The emotions that bring `follower` with them, and their shares.
fn triggers<'a>(moment: &'a Moment, follower: &'a Name) -> impl Iterator<Item = (&'a Name, f64)> {
    let table = moment.latest.find(|entry| match entry {
        Entry::Cast { correlations, .. } => correlations.get(follower),
        _ => None,
    });
    table
        .into_iter()
        .flat_map(|(_, table)| table.iter())
        .map(|(trigger, &share)| (trigger, share))
}

/// What else holds `emotion` at its `level`, of which the one feeling that is `told` gave so much.
fn other_sources(moment: &Moment, emotion: &Name, level: f64, told: f64) -> Vec<String> {
    let (name, mut sentences) = (hyphenated(emotion), Vec::new());
    let (_, mut known) = moment.raised.get(emotion).copied().unwrap_or_default();
    for (trigger, share) in triggers(moment, emotion) {
        let Some((_, total)) = moment.raised.get(trigger) else {
            continue;
        };
        known += share * total;
        sentences.push(format!(
            "Whenever it feels {}, {:.0}% as much {name} comes with it.",
            hyphenated(trigger),
            share * 100.0
        ));
    }
    if let Some((turn, floor)) = moment
        .turn()
        .and_then(|(_, turn)| Some((turn, turn.sustains.get(emotion)?)))
    {
        known += floor;
        sentences.push(format!(
            "Being {} keeps its {name} at {floor:.2} or more.",
            turn.mood
        ));
    }
    let is_unexplained = if known > 0.0 {
        level > known + NOTICEABLE
    } else {
        told == 0.0
    };
    sentences.extend(is_unexplained.then(|| match (moment.began_late(), known > 0.0) {
        (Some(_), true) => format!("The rest of its {name} came before the trace began, unless a stat or the game holds it there."),
        (Some(_), false) => format!("What raised its {name} came before the trace began, unless a stat or the game holds it there."),
        (None, true) => format!("The trace does not say what raised the rest of its {name}."),
        (None, false) => format!("The trace has no event behind its {name}; a stat or the game may hold it there."),
    }));
    sentences
}

/// Words to follow a mood, such as `, from fear over "a threat"`.
pub(crate) fn mood_source(turn: &MoodChange, me: &Name) -> String {
    match (turn.by, turn.causes().next()) {
        (MoodCause::Feelings, Some(push)) => {
            let occasion = push
                .strongest
                .as_ref()
                .map(|feeling| format!(" {}", feeling.occasion(me)));
            format!(
                ", {}from {}{}",
                if turn.causes().count() > 1 {
                    "most of all "
                } else {
                    ""
                },
                hyphenated(&push.emotion),
                occasion.unwrap_or_default()
            )
        }
        (MoodCause::Decree, _) => ", as the game has it".to_owned(),
        (MoodCause::Unknown, _) => ", from before the trace began".to_owned(),
        _ => String::new(),
    }
}

/// Such as `it perceived "attack" by Orc on Knight`.
fn occasion(feeling: &Feeling) -> String {
    let tag = quoted(&feeling.cause.tag);
    let event = feeling
        .event
        .as_ref()
        .map_or_else(|| tag.clone(), ToString::to_string);
    match (feeling.cause.via, &feeling.teller) {
        (_, Some(teller)) => format!("it heard from {teller} of {event}"),
        (Channel::Recall, _) => format!("the place brought back {event}"),
        (Channel::Blame, _) => format!("it learned of {event}"),
        (Channel::Contagion, _) => format!(
            "it saw how {} felt",
            feeling.cause.about.as_ref().map_or("another", Name::as_str)
        ),
        (Channel::Timeout, _) => format!("the time for {tag} ran out"),
        _ if feeling.event.is_none() && feeling.cause.kind == Ground::Prospect => {
            format!("it thought of what becomes of {tag}")
        }
        _ => format!("it perceived {event}"),
    }
}

/// The value that was touched, and the sum that gives the intensity.
fn appraisal(feeling: &Feeling, me: &Name) -> String {
    let cause = &feeling.cause;
    let (tag, value, size) = (quoted(&cause.tag), cause.value, cause.value.abs());
    let by_sign = |good, bad| if value > 0.0 { good } else { bad };
    let rating = match cause.kind {
        Ground::Action => format!("It rates the deed {tag} {value:+.2}"),
        Ground::Harm => {
            format!("It blames the doer for the outcome {tag}, which it rates {value:+.2}")
        }
        Ground::Agency => format!(
            "It holds the doer to account for the outcome {tag}, which it rates {value:+.2}"
        ),
        Ground::Consequence => format!("It rates the outcome {tag} {value:+.2}"),
        Ground::Object => format!("It rates the appeal of {tag} {value:+.2}"),
        Ground::Prospect => format!("It rates the prospect {tag} {value:+.2}"),
        Ground::Goal => format!(
            "Its goal {tag}, of weight {size:.2}, was {}",
            by_sign("met", "thwarted")
        ),
        Ground::Standard => format!(
            "Its standard {tag}, of weight {size:.2}, was {}",
            by_sign("kept", "broken")
        ),
        Ground::Preference => format!(
            "Its preference {tag}, of weight {size:.2}, was {}",
            by_sign("pleased", "offended")
        ),
        Ground::Compound => {
            format!("Its verdict on the deed ({size:.2}) joins its feeling over {tag}")
        }
        Ground::Rule => format!("Its rule {tag} gives {size:.2}"),
        Ground::Soothing => format!("Its rule {tag} soothes it by {size:.2}"),
        Ground::Contagion => {
            format!("Its mood comes to hold {size:.2} as much of that as the other's")
        }
        Ground::Other => format!("It rates {tag} {value:+.2}"),
    };
    let weight = match (cause.kind, feeling.other(me)) {
        (Ground::Compound, _) => format!(" ({:.2})", cause.weight),
        (Ground::Agency, _) if value > 0.0 => String::new(),
        (Ground::Agency, _) => format!(
            ", and whom that befell and how well it can cope make {:.2} of it {}",
            cause.weight, feeling.emotion
        ),
        (Ground::Soothing, _) => format!(
            ", and its mood held {:.2} of what that soothes",
            cause.weight
        ),
        (Ground::Contagion, _) => format!(", and this step towards it counts {:.2}", cause.weight),
        (Ground::Rule, _) if cause.weight < 1.0 => {
            format!(", and the one whom it befell counts {:.2}", cause.weight)
        }
        (Ground::Prospect, _) => format!(
            ", and its likelihood and whom it concerns count {:.2}",
            cause.weight
        ),
        (Ground::Consequence | Ground::Goal, Some(other)) => {
            format!(
                ", and {other}, a {}, counts {:.2}",
                feeling.side(),
                cause.weight
            )
        }
        (_, Some(other)) => format!(", and {other} counts {:.2}", cause.weight),
        (_, None) => String::new(),
    };
    let factors = [
        ("", cause.weight),
        (" for strength, distance and belief", cause.scale),
        (" for habit", cause.habituation),
        (" for mood and temper", cause.bias),
    ];
    let factors = factors
        .into_iter()
        .filter(|(_, factor)| (factor - 1.0).abs() >= 0.005);
    let factors: String = factors
        .map(|(what, factor)| format!(" × {factor:.2}{what}"))
        .collect();
    if factors.is_empty() {
        format!("{rating}{weight}.")
    } else {
        format!(
            "{rating}{weight}: {size:.2}{factors} gives {:.2}.",
            feeling.intensity
        )
    }
}

pub(crate) fn mood(moment: &Moment) -> Option<Vec<Sentence>> {
    let (line, turn) = moment.turn()?;
    let MoodChange {
        mood,
        was,
        pad: [pleasure, arousal, dominance],
        distances,
        ..
    } = turn;
    let when = moment.when(line);
    let was = was
        .as_ref()
        .map(|was| format!(" from {was}"))
        .unwrap_or_default();
    let opening = match turn.by {
        MoodCause::Temperament => {
            format!("It is {mood} by temperament, and nothing has turned it.")
        }
        MoodCause::Feelings => format!("At {when} it turned{was} to {mood}, pushed by:"),
        MoodCause::Fading => {
            format!("At {when} it went{was} to {mood}, as its mood faded towards rest.")
        }
        MoodCause::Decree => {
            return Some(vec![Sentence::about(
                line,
                format!("At {when} the game made it {mood}, whatever it feels."),
            )]);
        }
        MoodCause::Unknown => {
            format!("At {when} it was already {mood}, from before the trace began.")
        }
    };
    let mut sentences = vec![Sentence::about(line, opening)];
    for (rank, push) in turn.causes().enumerate() {
        sentences.push(Sentence::plain(pushed(push, &moment.who)));
        if let Some(feeling) = push.strongest.as_ref().filter(|_| rank == 0) {
            let most = match push.at.filter(|_| push.count > 1) {
                Some(at) => format!("Most of all at {},", moment.time(at)),
                None if push.count > 1 => "Most of all".to_owned(),
                None => "That was".to_owned(),
            };
            let text = format!(
                "{most} when {}. {}",
                occasion(feeling),
                appraisal(feeling, &moment.who)
            );
            sentences.push(Sentence::detail(text));
        }
    }
    let then = if turn.by == MoodCause::Temperament {
        "To begin with"
    } else {
        "Then"
    };
    // By name, since tools may reorder the keys of a trace.
    let [own, other] =
        [true, false].map(|is_own| distances.iter().find(|(name, _)| (*name == mood) == is_own));
    if let (Some((_, near)), Some((runner_up, far))) = (own, other) {
        sentences.push(Sentence::detail(format!(
            "{then}, at pleasure {pleasure:+.2}, arousal {arousal:+.2} and dominance {dominance:+.2}, it was {near:.2} from {mood}. \
             The runner-up, {runner_up}, was {far:.2} away."
        )));
    }
    if let Some([p, a, d]) = turn.rest.filter(|_| turn.by != MoodCause::Temperament) {
        let verdict = match turn.by {
            _ if !turn.is_led => "No feeling carried it far enough for another mood".to_owned(),
            MoodCause::Fading => format!("What was left of its feelings still made it {mood}"),
            _ => format!("That is far enough from rest to be {mood}"),
        };
        sentences.push(Sentence::detail(format!("It rests at pleasure {p:+.2}, arousal {a:+.2} and dominance {d:+.2}, and was then at {pleasure:+.2}, {arousal:+.2} and {dominance:+.2}. {verdict}.")));
    }
    Some(sentences)
}

fn pushed(push: &Push, me: &Name) -> String {
    let Push {
        emotion,
        count,
        total,
        share,
        has_others,
        strongest,
        ..
    } = push;
    let occasion = strongest.as_ref().map_or_else(
        || "that the game stirred".to_owned(),
        |feeling| feeling.occasion(me),
    );
    let others = if *has_others { ", and others" } else { "" };
    let amount = match count {
        1 => format!("{total:.2}"),
        _ => format!("{count} times, {total:.2} in all"),
    };
    format!(
        "{:.0}%: {} {occasion}{others} ({amount}).",
        share * 100.0,
        hyphenated(emotion)
    )
}

pub(crate) fn stress(moment: &Moment) -> Vec<Sentence> {
    let sentence = |line: &Line| {
        let text = match &line.entry {
            Entry::Coping(coping) => coped(coping),
            Entry::Response {
                response,
                stressor,
                source,
            } => format!(
                "it {}",
                response_words(*response, stressor.as_ref(), source.as_ref())
            ),
            _ => return None,
        };
        Some(Sentence::about(
            line,
            format!("From {} {text}.", moment.when(line)),
        ))
    };
    moment.latest.lines().filter_map(sentence).collect()
}

fn coped(coping: &Coping) -> String {
    let Coping {
        stress,
        events,
        time,
        fatigue,
        ..
    } = coping;
    let mode = coping_words(coping.mode);
    let factors = coping.factors();
    let toll = factors.into_iter().filter(|&(_, factor)| factor != 1.0);
    let toll: Vec<_> = toll
        .map(|(what, factor)| format!("{what} × {factor}"))
        .collect();
    let toll = if toll.is_empty() {
        String::new()
    } else {
        format!(". That makes its {}", listed(&toll))
    };
    format!(
        "it is {mode}, for its stress came to {stress:.2} (events {events:.2}, time pressure {time:.2}, fatigue {fatigue:.2}){toll}"
    )
}

pub fn coping_words(mode: CopingMode) -> &'static str {
    [
        "complacent",
        "restless",
        "vigilant",
        "near panic",
        "in a panic",
    ][mode as usize]
}

/// Such as `takes flight from "roar"`.
pub fn response_words(
    response: Response,
    stressor: Option<&Name>,
    source: Option<&Name>,
) -> String {
    let source = source
        .map(|source| format!(" ({source})"))
        .unwrap_or_default();
    let stressor = stressor.map_or_else(|| "a stressor".to_owned(), quoted) + &source;
    match response {
        Response::Instinct => format!("starts at {stressor}"),
        Response::Annoyed => format!("finds {stressor} no threat, and is annoyed"),
        Response::Freeze => format!("finds {stressor} a threat, and freezes"),
        Response::Flight => format!("takes flight from {stressor}"),
        Response::Fight => format!("is cornered, and turns to fight {stressor}"),
        _ => "is calm again".to_owned(),
    }
}
