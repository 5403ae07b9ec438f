//! Why a character chose what it did, and why the runner-up lost.

use std::cmp::Reverse;

use affect_core::{Name, Table};
use appraisal::CopingMode;
use behavior_tree::Status;

use super::moment::Moment;
use super::sentence::Sentence;
use super::tree::LitTree;
use crate::line::{Brain, Case, Choice, Contender, Displaced, Entry, Line, Odds, Payoffs};
use crate::prose::{listed, quoted};

const MOST_GOALS: usize = 2;

/// For each level, the last choice that started something; or that its tree has since found nothing to do.
pub(crate) fn choices(moment: &Moment) -> Vec<Sentence> {
    latest(moment)
        .into_iter()
        .flat_map(|(line, choice)| explained(moment, line, choice))
        .collect()
}

/// What brought it to its newest choice.
pub(crate) enum Ground {
    /// Its mood put another brain in charge.
    Mood,
    /// Words to follow "because".
    Brain(String),
}

pub(crate) fn ground(moment: &Moment) -> Option<Ground> {
    let (_, choice) = *latest(moment).first()?;
    if choice.displaced.is_some() {
        return Some(Ground::Mood);
    }
    let chosen = choice.starts.first()?;
    Some(Ground::Brain(match &choice.brain {
        Brain::Tree {
            tree,
            nodes,
            leaves,
            failures,
        } => LitTree::new(moment.trees.get(tree)?, nodes, failures)?.ground(leaves)?,
        Brain::Network { cases, .. } => {
            let chains = cases
                .iter()
                .filter(|case| case.behavior == *chosen)
                .flat_map(|case| &case.goals);
            let strongest = chains
                .filter(|chain| chain.activation > 0.0)
                .max_by(|a, b| a.activation.total_cmp(&b.activation))?;
            format!(
                "{} serves its goal {}",
                quoted(chosen),
                quoted(&strongest.goal)
            )
        }
        Brain::Dilemma(payoffs) => format!("it looked for {}", payoffs.aim()),
        Brain::Strategy {
            strategy, options, ..
        } => {
            let odds = options.iter().find(|option| option.action == *chosen)?.odds;
            format!(
                "its learned strategy {} takes {} here {:.0}% of the time",
                quoted(strategy),
                quoted(chosen),
                odds * 100.0
            )
        }
        Brain::Rule { reason } => reason.clone(),
        Brain::Unknown => return None,
    }))
}

fn latest(moment: &Moment) -> Vec<(&Line, &Choice)> {
    let mut latest: Vec<(&Line, &Choice)> = Vec::new();
    for line in moment.latest.lines() {
        if let Entry::Choice(choice) = &line.entry
            && (!choice.starts.is_empty() || has_failed(choice))
        {
            latest.retain(|(_, other)| other.level != choice.level);
            latest.push((line, choice));
        }
    }
    // The newest is most likely what was asked about.
    latest.sort_by_key(|(line, choice)| {
        (Reverse(line.tick), choice.level.as_ref().map(Name::as_str))
    });
    latest
}

pub(crate) fn has_failed(choice: &Choice) -> bool {
    matches!(&choice.brain, Brain::Tree { nodes, .. }
        if nodes.first().is_some_and(|root| root.node == 0 && root.status == Some(Status::Failure)))
}

fn explained(moment: &Moment, line: &Line, choice: &Choice) -> Vec<Sentence> {
    let (brain, details) = match &choice.brain {
        Brain::Tree {
            tree,
            nodes,
            leaves,
            failures,
        } => {
            let tree = moment
                .trees
                .get(tree)
                .and_then(|outline| LitTree::new(outline, nodes, failures));
            (
                "tree".to_owned(),
                tree.map(|tree| tree.reasons(leaves)).unwrap_or_default(),
            )
        }
        Brain::Network {
            behaviors,
            cases,
            swayed,
        } => (
            "network".to_owned(),
            [
                network(&choice.starts, behaviors, cases),
                Vec::from_iter(sway(swayed)),
            ]
            .concat(),
        ),
        Brain::Dilemma(payoffs) => ("deliberation".to_owned(), dilemma(payoffs)),
        Brain::Strategy {
            strategy,
            state,
            options,
            refused,
            blend,
        } => (
            format!("learned strategy {}", quoted(strategy)),
            [
                before_the_draw(refused, blend),
                drawn(&choice.starts, state, options),
            ]
            .concat(),
        ),
        Brain::Rule { reason } => (
            "rules".to_owned(),
            vec![format!("That is because {reason}.")],
        ),
        Brain::Unknown => ("brain".to_owned(), Vec::new()),
    };
    let level = choice
        .level
        .as_ref()
        .map(|level| format!(" for {level}"))
        .unwrap_or_default();
    let mood = choice
        .mood
        .as_ref()
        .map(|mood| format!(", while {mood},"))
        .unwrap_or_default();
    let verdict = match &choice.starts[..] {
        [] => "found nothing to do".to_owned(),
        starts => format!(
            "chose {}",
            listed(&starts.iter().map(quoted).collect::<Vec<_>>())
        ),
    };
    let doubt = if moment.began_late() == Some(line.tick) {
        ", or had before the trace began"
    } else {
        ""
    };
    let opening = format!(
        "At {}{mood} its {brain}{level} {verdict}{doubt}.",
        moment.when(line)
    );
    let displaced = choice.displaced.as_ref().map(|Displaced { mood, action }| {
        format!("Its mood put this {} in charge. The one for {mood}, which had chosen {}, no longer has a say.",
            if matches!(choice.brain, Brain::Strategy { .. }) { "strategy" } else { &brain }, quoted(action))
    });
    let details = displaced.into_iter().chain(details).map(Sentence::detail);
    [Sentence::about(line, opening)]
        .into_iter()
        .chain(details)
        .collect()
}

fn network(starts: &[Name], behaviors: &[Contender], cases: &[Case]) -> Vec<String> {
    let mut sentences = Vec::new();
    for case in cases {
        let Some(behavior) = behaviors
            .iter()
            .find(|behavior| behavior.name == case.behavior)
        else {
            continue;
        };
        let name = quoted(&case.behavior);
        if starts.contains(&case.behavior) {
            sentences.push(format!(
                "{name} was worth {:.3}, over its threshold of {:.3}{}.",
                case.value,
                case.threshold,
                make_up(behavior)
            ));
        } else {
            let verdict = case
                .verdict
                .strip_prefix(&format!("{}: ", case.behavior))
                .unwrap_or(&case.verdict);
            sentences.push(format!(
                "The runner-up, {name}, was worth {:.3}{}. It lost: {verdict}.",
                case.value,
                make_up(behavior)
            ));
        }
        let chains = case
            .goals
            .iter()
            .filter(|chain| chain.activation.abs() >= 0.0005);
        let activations = chains.clone().map(|chain| chain.activation);
        let fresh: f64 = activations.clone().sum();
        let told: f64 = activations.take(MOST_GOALS).sum();
        for chain in chains.take(MOST_GOALS) {
            let steps = chain.links.iter().map(|link| {
                let wait = if link.discount < 1.0 {
                    format!(", × {:.2} for a wait of {:.1} s", link.discount, link.delay)
                } else {
                    String::new()
                };
                format!(
                    "{} (seems {:.0}% likely{wait})",
                    quoted(&link.effect),
                    link.probability * 100.0
                )
            });
            let steps = steps.collect::<Vec<_>>().join(" and then ");
            sentences.push(format!(
                "The goal {} gave it {:+.3}, through {steps}.",
                quoted(&chain.goal),
                chain.activation
            ));
        }
        let rest = [
            ("Other goals gave it", fresh - told),
            (
                "Inertia, from earlier cycles, adds",
                behavior.activation - fresh,
            ),
        ];
        let rest = rest.into_iter().filter(|(_, amount)| amount.abs() >= 0.002);
        sentences.extend(rest.map(|(what, amount)| format!("{what} {amount:+.3}.")));
    }
    sentences
}

/// What feelings did to a network's parameters.
fn sway(swayed: &Table<[f64; 2]>) -> Option<String> {
    let change = |(name, [calm, now]): (&Name, &[f64; 2])| {
        let meaning = match name.as_str() {
            "discount_rate" => "impatience",
            "gamma" => "weight on gains",
            "delta" => "weight on harm",
            "beta" => "inertia",
            "delta_theta" => "haste",
            other => other,
        };
        format!("its {meaning} from {calm} to {now}")
    };
    // A tool may have reordered the keys of the trace.
    let mut changes: Vec<_> = swayed.iter().map(change).collect();
    changes.sort();
    (!changes.is_empty()).then(|| format!("Its feelings moved {}.", listed(&changes)))
}

/// What besides activation went into a behavior's value.
fn make_up(behavior: &Contender) -> String {
    // The trace has no figure for this, and those that give it are rounded.
    let standing = behavior.standing.unwrap_or(1.0);
    let product = behavior.activation * behavior.executability * behavior.influence * standing;
    let is_deflated = (behavior.value - product).abs() >= 0.005 && product > 0.0;
    let factors = [
        ("its needs", behavior.executability),
        ("emotions", behavior.influence),
        ("having failed", standing),
        (
            "changed inertia",
            if is_deflated {
                behavior.value / product
            } else {
                1.0
            },
        ),
    ];
    let factors = factors.into_iter().filter(|&(_, factor)| factor != 1.0);
    let factors: String = factors
        .map(|(what, factor)| format!(" × {factor:.2} for {what}"))
        .collect();
    if factors.is_empty() {
        factors
    } else {
        format!(" (activation {:.3}{factors})", behavior.activation)
    }
}

fn dilemma(payoffs: &Payoffs) -> Vec<String> {
    let is_chosen = |option: &Name| Some(option) == payoffs.chosen.as_ref();
    let Some(chosen) = payoffs.options.iter().find(|row| is_chosen(&row.option)) else {
        return Vec::new();
    };
    let (mut weighed, unseen): (Vec<_>, Vec<_>) = payoffs
        .options
        .iter()
        .filter(|row| !is_chosen(&row.option))
        .partition(|row| row.considered);
    weighed.sort_by(|a, b| b.score.total_cmp(&a.score));
    let denial = if payoffs.denial {
        ", disbelieving all bad outcomes"
    } else {
        ""
    };
    let mut sentences = vec![format!(
        "It looked for {}{denial}. {} scored {:+.3}: {}.",
        payoffs.aim(),
        quoted(&chosen.option),
        chosen.score,
        payoffs.prospects(chosen)
    )];
    sentences.extend(weighed.first().map(|row| {
        let lead = match chosen.score - row.score {
            lead if lead.abs() < 0.0005 => "no better".to_owned(),
            lead => format!("{:.3} worse", lead.abs()),
        };
        format!(
            "The runner-up, {}, scored {:+.3}, which is {lead}: {}.",
            quoted(&row.option),
            row.score,
            payoffs.prospects(row)
        )
    }));
    if !unseen.is_empty() {
        let why = match payoffs.mode {
            CopingMode::Adherence => "Being complacent",
            CopingMode::Change => "Being restless",
            _ => "Under this stress",
        };
        let unseen: Vec<_> = unseen.iter().map(|row| quoted(&row.option)).collect();
        sentences.push(format!("{why}, it did not consider {}.", listed(&unseen)));
    } else if weighed.is_empty() {
        sentences.push("No other option was open.".to_owned());
    }
    sentences
}

fn before_the_draw(refused: &[Name], blend: &Table<f64>) -> Vec<String> {
    let mut shares: Vec<_> = blend.iter().collect();
    shares.sort_by(|a, b| b.1.total_cmp(a.1));
    let shares = shares
        .iter()
        .map(|(goal, share)| format!("{:.0}% {}", **share * 100.0, quoted(goal)));
    let (shares, refused) = (
        Vec::from_iter(shares),
        Vec::from_iter(refused.iter().map(quoted)),
    );
    let blended = (!shares.is_empty()).then(|| {
        format!(
            "Its mood lay near others, so it blended strategies: {}.",
            listed(&shares)
        )
    });
    let refused = (!refused.is_empty()).then(|| {
        format!(
            "It would rather have taken {}, which could not start.",
            listed(&refused)
        )
    });
    blended.into_iter().chain(refused).collect()
}

fn drawn(starts: &[Name], state: &str, options: &[Odds]) -> Vec<String> {
    let (chosen, others): (Vec<_>, Vec<_>) = options
        .iter()
        .partition(|option| starts.contains(&option.action));
    let odds = chosen.first().map_or(0.0, |option| option.odds);
    let runner_up = others
        .iter()
        .copied()
        .reduce(|best, other| if other.odds > best.odds { other } else { best });
    let verdict = match runner_up {
        None => "No other action was open.".to_owned(),
        Some(other) if other.odds <= 0.0 => {
            let others: Vec<_> = others.iter().map(|other| quoted(&other.action)).collect();
            format!("It has learned to pass over {} here.", listed(&others))
        }
        Some(other) => format!(
            "The runner-up, {}, had {:.0}%, and lost the draw.",
            quoted(&other.action),
            other.odds * 100.0
        ),
    };
    vec![
        match state {
            "" => format!("It takes that action {:.0}% of the time.", odds * 100.0),
            _ => format!(
                "It read the situation as {state}, where it takes that action {:.0}% of the time.",
                odds * 100.0
            ),
        },
        verdict,
    ]
}
