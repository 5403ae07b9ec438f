//! Drawings of a network, as text and for Graphviz.

use std::fmt::Display;

use crate::model::{Behavior, Effect, Literal, Mention, Model, Origin};
use crate::observer::Verdict;
use crate::plain::Plain;
use crate::record::Record;

pub(crate) fn text(model: &Model, record: &Record) -> String {
    let named = |literal| model.condition(literal).to_string();
    let clause = |word: &str, items: Vec<String>| match items.join(", ") {
        list if list.is_empty() => list,
        list => format!(" {word} {list}"),
    };
    let all = |list: &[Mention]| list.iter().map(|it| named(it.literal)).collect();
    let mut lines = Vec::new();
    for goal in &model.goals {
        let wants = clause("wants", all(&goal.wants));
        let relevance = clause("while", all(&goal.relevance));
        let (name, importance) = (&goal.name, goal.importance);
        lines.push(format!("goal {name} ({importance}){wants}{relevance}"));
    }
    for behavior in &model.behaviors {
        let effects = model.effects[behavior.effects.clone()].iter();
        let effects = effects.map(|effect| match terms(effect) {
            terms if terms.is_empty() => named(effect.literal),
            terms => format!("{} ({terms})", named(effect.literal)),
        });
        let needs = clause("needs", all(&behavior.needs));
        let gives = clause("gives", effects.collect());
        let heard = remarks(behavior, record).map(|remarks| format!("  [{remarks}]"));
        let (name, heard) = (&behavior.name, heard.unwrap_or_default());
        lines.push(format!("behavior {name}{needs}{gives}{heard}"));
    }
    for implication in &model.implications {
        let conclusion = named(implication.conclusion.literal);
        lines.push(format!(
            "{} implies {conclusion}",
            named(implication.premise)
        ));
    }
    let safe = lines.iter().map(|line| format!("{}\n", Plain(line)));
    safe.collect()
}

/// The shapes are the paper's. Arrows run from what is needed up to what is wanted.
pub(crate) fn dot(model: &Model, record: &Record) -> String {
    let mut dot = String::from(concat!(
        "digraph network {\n  rankdir=BT;\n",
        "  node [fontname=\"Helvetica\", style=filled, fillcolor=\"#ffffff\"];\n",
        "  edge [fontname=\"Helvetica\", fontsize=10];\n",
    ));
    let state = |literal: Literal| format!("s{}", literal.state());
    for (number, state) in model.states.iter().enumerate() {
        let style = match state.origin {
            Origin::Input(_) => "",
            Origin::Emotion(_) => ", style=\"filled,rounded\"",
        };
        let label = quoted(&state.name);
        dot += &format!("  s{number} [label=\"{label}\", shape=box{style}];\n");
    }
    for goal in &model.goals {
        let node = format!("g{}", goal.id.index());
        let (name, importance) = (quoted(&goal.name), goal.importance);
        dot += &format!("  {node} [label=\"{name}\\n{importance}\", shape=octagon];\n");
        for (list, label) in [(&goal.wants, ""), (&goal.relevance, "relevance")] {
            for &Mention { literal, .. } in list {
                dot += &edge(&state(literal), &node, literal, label);
            }
        }
    }
    for behavior in &model.behaviors {
        let node = format!("b{}", behavior.id.index());
        let mut label = quoted(&behavior.name);
        label.extend(remarks(behavior, record).map(|it| format!("\\n{}", quoted(it))));
        let fill = match record.weighing(behavior.id).map(|it| &it.verdict) {
            Some(Verdict::Selected) => "#f7ef8f",
            Some(Verdict::Inexecutable) => "#cccccc",
            _ => "#ffffff",
        };
        dot += &format!("  {node} [label=\"{label}\", shape=ellipse, fillcolor=\"{fill}\"];\n");
        for need in &behavior.needs {
            dot += &edge(&state(need.literal), &node, need.literal, "");
        }
        for effect in &model.effects[behavior.effects.clone()] {
            let literal = effect.literal;
            dot += &edge(&node, &state(literal), literal, &terms(effect));
        }
    }
    for implication in &model.implications {
        let (premise, conclusion) = (implication.premise, implication.conclusion.literal);
        let label = if premise.is_negated() {
            "if false, implies"
        } else {
            "implies"
        };
        dot += &edge(&state(premise), &state(conclusion), conclusion, label);
    }
    dot + "}\n"
}

fn edge(from: &str, to: &str, literal: Literal, label: &str) -> String {
    // Blue and orange stay apart for the colour-blind.
    let style = if literal.is_negated() {
        "color=\"#c8601a\", style=dashed"
    } else {
        "color=\"#1f6fb2\""
    };
    format!("  {from} -> {to} [label=\"{label}\", {style}];\n")
}

fn quoted(text: impl Display) -> String {
    let plain = Plain(text).to_string();
    plain
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
}

/// An effect's probability and delay, where they are not the defaults.
fn terms(effect: &Effect) -> String {
    let [earliest, latest] = [effect.delay.earliest(), effect.delay.latest()];
    let [earliest, latest] = [earliest.as_secs_f32(), latest.as_secs_f32()];
    let terms = [
        (effect.probability < 1.0).then(|| format!("p {}", effect.probability)),
        (earliest < latest).then(|| format!("{earliest}–{latest} s")),
        (earliest == latest && latest > 0.0).then(|| format!("{latest} s")),
    ];
    terms.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn remarks(behavior: &Behavior, record: &Record) -> Option<String> {
    let weighing = record.weighing(behavior.id)?;
    let verdict = match &weighing.verdict {
        Verdict::Selected => "selected".into(),
        Verdict::Inexecutable => "cannot run".into(),
        Verdict::Inhibited => "inhibited".into(),
        Verdict::Unwanted => "unwanted".into(),
        Verdict::Averse => "averse".into(),
        Verdict::BelowThreshold { .. } => "below threshold".into(),
        Verdict::Outbid { rival, .. } => format!("outbid by {rival}"),
    };
    Some(format!("{:.3}, {verdict}", weighing.activation))
}
