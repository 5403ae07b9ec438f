//! Responses, coping modes and payoff tables, in words and as data.

use affect_core::{Name, StressFactors};
use appraisal::{
    CopingMode, Criterion, Deliberation, Dictionary, Payoff, PayoffRow, Performance, Response,
    Stimulus,
};
use hashbrown::HashMap;
use serde_json::{Value, json};

use super::story::Length;
use super::{listed, rounded};
use crate::worlds::grid::{Coping, PieceId, World};

/// What a story has last told of each character's stress, so that it tells only changes.
#[derive(Debug, Default)]
pub(super) struct StressStory {
    performances: HashMap<PieceId, Performance>,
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
            reading,
            performance,
            ..
        } = *coping;
        let before = self
            .performances
            .insert(who, performance)
            .unwrap_or(Performance::IDEAL);
        let deliberates = world
            .character(who)?
            .archetype()
            .dilemmas()
            .next()
            .is_some();
        if before == performance && !deliberates && length != Length::Whole {
            return None;
        }
        let StressFactors {
            events,
            time,
            fatigue,
        } = reading.construed;
        let causes = [
            ("events", events),
            ("time pressure", time),
            ("fatigue", fatigue),
        ]
        .into_iter();
        let causes: Vec<_> = causes
            .filter(|(_, level)| level.get() > stress.get() / 2.0)
            .map(|(cause, _)| cause.to_owned())
            .collect();
        let causes = if causes.is_empty() {
            String::new()
        } else {
            format!(", from {}", listed(&causes))
        };
        let factors = [
            ("reaction time", performance.reaction_time),
            ("errors", performance.error_rate),
            ("duration", performance.duration),
        ];
        let toll = match factors.map(|(_, factor)| factor) {
            _ if performance == Performance::IDEAL => String::new(),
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
        let state = [
            "COMPLACENT",
            "RESTLESS",
            "VIGILANT",
            "NEAR PANIC",
            "IN A PANIC",
        ][mode as usize];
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
        let aim = match why.criterion() {
            Criterion::Greedy => "the best expected payoff",
            Criterion::Collaborative => "the best for self and friends",
            Criterion::Altruistic => "the best for all",
            Criterion::Vengeful => "the worst for opponents",
            Criterion::Optimistic => "the best best case",
            Criterion::Pessimistic => "the best worst case",
            Criterion::MinimumRegret => "the least regret",
            other => other.name(),
        };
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
        let is_social = matches!(
            why.criterion(),
            Criterion::Collaborative | Criterion::Altruistic | Criterion::Vengeful
        );
        let line = |row: &PayoffRow| {
            let outcomes = table.outcomes(row).iter().map(|cell| {
                let Payoff {
                    own,
                    friends,
                    opponents,
                } = cell.payoff;
                let others = if is_social {
                    format!(" (friends {friends:+.3}, opponents {opponents:+.3})")
                } else {
                    String::new()
                };
                format!(
                    "{:.0}% {} {own:+.3}{others}",
                    cell.probability * 100.0,
                    spaced(&cell.name)
                )
            });
            let verdict = match row.is_considered {
                true => format!(
                    "{:+.3}   {}",
                    row.score,
                    outcomes.collect::<Vec<_>>().join(", ")
                ),
                false => "not considered".to_owned(),
            };
            format!(
                "  {} {:width$}  {verdict}",
                if std::ptr::eq(row, chosen) { '>' } else { ' ' },
                spaced(&row.name)
            )
        };
        std::iter::once(heading)
            .chain(table.rows().iter().map(line))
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

pub(super) fn coping_data(who: PieceId, coping: &Coping, world: &World<'_>) -> Value {
    let (factors, performance) = (coping.reading.construed, coping.performance);
    json!({
        "kind": "coping", "who": world.name(who), "mode": coping.mode, "was": coping.was, "stress": rounded(coping.stress.get()),
        "events": rounded(factors.events.get()), "time": rounded(factors.time.get()), "fatigue": rounded(factors.fatigue.get()),
        "reaction_time": rounded(performance.reaction_time), "error_rate": rounded(performance.error_rate), "duration": rounded(performance.duration),
    })
}

pub(super) fn decision_data(who: PieceId, why: &Deliberation, world: &World<'_>) -> Value {
    let options = why.table().rows().iter().map(|row| {
        let outcomes = why.table().outcomes(row).iter().map(|cell| {
            json!({
                "outcome": cell.name, "probability": rounded(cell.probability), "own": rounded(cell.payoff.own),
                "friends": rounded(cell.payoff.friends), "opponents": rounded(cell.payoff.opponents),
            })
        });
        json!({ "option": row.name, "considered": row.is_considered, "score": rounded(row.score), "outcomes": outcomes.collect::<Value>() })
    });
    json!({
        "kind": "deliberated", "who": world.name(who), "stage": why.stage(), "mode": why.mode(), "criterion": why.criterion(),
        "denial": why.is_in_denial(), "chosen": why.chosen().map(|row| &row.name), "options": options.collect::<Value>(),
    })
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

fn spaced(name: &Name) -> String {
    name.as_str().replace('_', " ")
}
