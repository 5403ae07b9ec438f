//! Responses, coping modes and payoff tables, in words.

use affect_core::{ActorId, Name};
use affect_trace::World;
use affect_trace::explain::coping_words;
use affect_trace::line::{Coping, Payoffs, Row};
use affect_trace::prose::{listed, spaced};
use appraisal::{CopingMode, Criterion, Dictionary, Response, Stimulus};
use hashbrown::HashMap;

use crate::length::Length;

/// What a story has last told of each character's stress, so that it tells only changes.
#[derive(Debug, Default)]
pub(crate) struct StressStory {
    tolls: HashMap<ActorId, [f64; 3]>,
    decisions: HashMap<ActorId, (Option<Name>, Name, CopingMode, Criterion)>,
}

impl StressStory {
    /// A mode is news if it changes how the character acts or chooses.
    pub(crate) fn coping(
        &mut self,
        who: ActorId,
        coping: &Coping,
        length: Length,
        world: &dyn World,
    ) -> Option<String> {
        let Coping {
            mode,
            stress,
            events,
            time,
            fatigue,
            ..
        } = *coping;
        let factors = coping.factors();
        let toll = factors.map(|(_, factor)| factor);
        let before = self.tolls.insert(who, toll).unwrap_or([1.0; 3]);
        let deliberates = world
            .being(who)
            .character()?
            .archetype()
            .dilemmas()
            .next()
            .is_some();
        if before == toll && !deliberates && length != Length::Whole {
            return None;
        }
        let causes = [
            ("events", events),
            ("time pressure", time),
            ("fatigue", fatigue),
        ]
        .into_iter();
        let causes: Vec<_> = causes
            .filter(|(_, level)| *level > stress / 2.0)
            .map(|(cause, _)| cause.to_owned())
            .collect();
        let causes = if causes.is_empty() {
            String::new()
        } else {
            format!(", from {}", listed(&causes))
        };
        let toll = match toll {
            [1.0, 1.0, 1.0] => String::new(),
            [a, b, c] if a == b && b == c => format!(": slowness and errors ×{a}"),
            _ => {
                let changed = factors.iter().filter(|(_, factor)| *factor != 1.0);
                format!(
                    ": {}",
                    listed(
                        &changed
                            .map(|(name, factor)| format!("{name} ×{factor}"))
                            .collect::<Vec<_>>()
                    )
                )
            }
        };
        let state = coping_words(mode).to_uppercase();
        Some(format!(
            "{} is {state} (stress {stress:.2}{causes}){toll}.",
            world.name(who)
        ))
    }

    /// The payoff table, unless it comes to the same as the last.
    pub(crate) fn decision(
        &mut self,
        who: ActorId,
        payoffs: &Payoffs,
        length: Length,
        world: &dyn World,
    ) -> Vec<String> {
        let Some(chosen) = &payoffs.chosen else {
            return Vec::new();
        };
        let gist = (
            payoffs.stage.clone(),
            chosen.clone(),
            payoffs.mode,
            payoffs.criterion,
        );
        let (name, rows) = (world.name(who), &payoffs.options);
        let is_repeat = self.decisions.insert(who, gist.clone()) == Some(gist);
        if length != Length::Whole && (is_repeat || rows.len() == 1) {
            return Vec::new();
        }
        if rows.iter().filter(|row| row.considered).count() == 1 && length != Length::Whole {
            let verb = if payoffs.mode == CopingMode::Adherence {
                "keeps to"
            } else {
                "can think only of"
            };
            return vec![format!("{name} {verb} \"{}\".", spaced(chosen))];
        }

        let aim = payoffs.aim();
        let denial = if payoffs.denial {
            ", disbelieving all bad outcomes"
        } else {
            ""
        };
        let heading = format!("{name} picks \"{}\" for {aim}{denial}:", spaced(chosen));
        let width = rows
            .iter()
            .map(|row| row.option.as_str().chars().count())
            .max()
            .unwrap_or(0)
            .min(40);
        let line = |row: &Row| {
            let verdict = match row.considered {
                true => format!("{:+.3}   {}", row.score, payoffs.prospects(row)),
                false => "not considered".to_owned(),
            };
            let pointer = if row.option == *chosen { '>' } else { ' ' };
            format!("  {pointer} {:width$}  {verdict}", spaced(&row.option))
        };
        std::iter::once(heading)
            .chain(payoffs.options.iter().map(line))
            .collect()
    }
}

pub(crate) fn response(
    who: ActorId,
    response: Response,
    stimulus: Option<Stimulus>,
    world: &dyn World,
) -> String {
    let stressor = stressor(who, stimulus, world)
        .map(spaced)
        .unwrap_or_default();
    let words = match response {
        Response::Instinct => format!("starts at \"{stressor}\""),
        Response::Annoyed => format!("finds \"{stressor}\" no threat, and is annoyed"),
        Response::Freeze => format!("finds \"{stressor}\" a threat, and FREEZES"),
        Response::Flight => "takes FLIGHT".to_owned(),
        Response::Fight => "is cornered, and turns to FIGHT".to_owned(),
        _ => "is calm again".to_owned(),
    };
    format!("{} {words}.", world.name(who))
}

pub(crate) fn stressor(
    who: ActorId,
    stimulus: Option<Stimulus>,
    world: &dyn World,
) -> Option<&Name> {
    world
        .being(who)
        .character()?
        .archetype()
        .profile()
        .dictionaries()
        .name(Dictionary::Actions, stimulus?.stressor)
}
