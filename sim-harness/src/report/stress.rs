//! Responses, coping modes and payoff tables, in words and as data.

use affect_core::Name;
use appraisal::{CopingMode, Criterion, Deliberation, Dictionary, Response, Stimulus};
use hashbrown::HashMap;
use serde_json::{Value, json};

use super::story::Length;
use crate::prose::{listed, spaced};
use crate::trace::explain::coping_words;
use crate::trace::line::{Coping, Payoffs, Row};
use crate::worlds::grid::{PieceId, World};

/// What a story has last told of each character's stress, so that it tells only changes.
#[derive(Debug, Default)]
pub(super) struct StressStory {
    tolls: HashMap<PieceId, [f64; 3]>,
    decisions: HashMap<PieceId, (Option<Name>, Name, CopingMode, Criterion)>,
}

impl StressStory {
    /// A mode is news if it changes how the character acts or chooses.
    pub(super) fn coping(
        &mut self,
        who: PieceId,
        coping: &Coping,
        length: Length,
        world: &World<'_>,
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
            .character(who)?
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
    pub(super) fn decision(
        &mut self,
        who: PieceId,
        why: &Deliberation,
        length: Length,
        world: &World<'_>,
    ) -> Vec<String> {
        let Some(chosen) = why.chosen() else {
            return Vec::new();
        };
        let gist = (
            why.stage().cloned(),
            chosen.name.clone(),
            why.mode(),
            why.criterion(),
        );
        let (name, table) = (world.name(who), why.table());
        let is_repeat = self.decisions.insert(who, gist.clone()) == Some(gist);
        if length != Length::Whole && (is_repeat || table.rows().len() == 1) {
            return Vec::new();
        }
        if table.rows().iter().filter(|row| row.is_considered).count() == 1
            && length != Length::Whole
        {
            let verb = if why.mode() == CopingMode::Adherence {
                "keeps to"
            } else {
                "can think only of"
            };
            return vec![format!("{name} {verb} \"{}\".", spaced(&chosen.name))];
        }
        let payoffs = Payoffs::from(why);
        let aim = payoffs.aim();
        let denial = if why.is_in_denial() {
            ", disbelieving all bad outcomes"
        } else {
            ""
        };
        let heading = format!(
            "{name} picks \"{}\" for {aim}{denial}:",
            spaced(&chosen.name)
        );
        let width = table
            .rows()
            .iter()
            .map(|row| row.name.as_str().chars().count())
            .max()
            .unwrap_or(0)
            .min(40);
        let line = |row: &Row| {
            let verdict = match row.considered {
                true => format!("{:+.3}   {}", row.score, payoffs.prospects(row)),
                false => "not considered".to_owned(),
            };
            let pointer = if row.option == chosen.name { '>' } else { ' ' };
            format!("  {pointer} {:width$}  {verdict}", spaced(&row.option))
        };
        std::iter::once(heading)
            .chain(payoffs.options.iter().map(line))
            .collect()
    }
}

pub(super) fn response(
    who: PieceId,
    response: Response,
    stimulus: Option<Stimulus>,
    world: &World<'_>,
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

pub(super) fn response_data(
    who: PieceId,
    response: Response,
    stimulus: Option<Stimulus>,
    world: &World<'_>,
) -> Value {
    let source = stimulus
        .and_then(|stimulus| stimulus.source)
        .map(|source| world.actor_name(source));
    json!({ "kind": "response", "who": world.name(who), "response": response, "stressor": stressor(who, stimulus, world), "source": source })
}

fn stressor<'a>(
    who: PieceId,
    stimulus: Option<Stimulus>,
    world: &'a World<'_>,
) -> Option<&'a Name> {
    world
        .character(who)?
        .archetype()
        .profile()
        .dictionaries()
        .name(Dictionary::Actions, stimulus?.stressor)
}
