//! The kinds of file that the duel has.

use affect_core::{Vocabulary, nearest_spelling};
use affect_games::duel::{Combatant, CombatantSpec, FightingTree, Side};
use affect_load::{Content, Limit, Node};
use behavior_tree::{Tree, TreeSpec};
use learn_werewolf::Strategy;

use super::{experiment, fighters};

use crate::world::file_kind::{Candidate, FileKind, Findings, sound};
use crate::world::learners::{self, presets};

/// The first that has one of a file's keys is the file's.
pub(crate) const ALL: &[FileKind] = &[
    FileKind::new("a shard", |file| {
        sound(experiment::shard(file.path, &file.bytes()?))
    })
    .with_keys(&["shard"]),
    FileKind::new("a strategy", |file| {
        sound(file.source(Limit::HandWritten)?.json::<Strategy>())
    })
    .with_keys(&["space"]),
    FileKind::new("an experiment", |file| {
        sound(experiment::load(
            file.path,
            &file.bytes()?,
            &Default::default(),
        ))
    })
    .with_keys(&["learners", "opponents", "repeats", "episodes"])
    .with_schema("experiment", "ExperimentSpec"),
    FileKind::new("the rules of a duel", |file| {
        sound(fighters::rules_in(file.path, &file.bytes()?))
    })
    .with_keys(&[
        "challenger",
        "opponent",
        "time_limit",
        "time_bins",
        "recovery",
        "goal",
    ])
    .with_schema("duel-rules", "RulesSpec"),
    FileKind::new("a combatant", check_combatant)
        .with_keys(&["attacks", "defences"])
        .with_schema("combatant", "CombatantSpec"),
    LEARNER,
];

const LEARNER: FileKind = FileKind::new("a learner", check_learner)
    .with_keys(&[
        "algorithm",
        "learning_rate",
        "discount",
        "epsilon",
        "temperature",
        "initial_value",
        "policy_step",
        "losing_step",
        "evolution",
    ])
    .with_schema("learner", "LearnerSpec");

/// A tree for the duel. Only its leaves give it away.
pub(crate) const FIGHTER: FileKind = FileKind::new("a fighter in a duel", check_fighter);

pub(crate) fn recognise(document: &Node, guess: Option<FileKind>) -> Option<FileKind> {
    let has_a_key = |kind: &&FileKind| kind.keys.iter().any(|key| document.get(key).is_some());
    let is_preset = |base: &str| !base.contains('.') && nearest_spelling(base, presets()).is_some();
    let extends_preset = document
        .get("extends")
        .and_then(Node::as_text)
        .is_some_and(is_preset);
    ALL.iter()
        .find(has_a_key)
        .copied()
        .or((guess.is_none() && extends_preset).then_some(LEARNER))
}

fn check_combatant(file: Candidate<'_>) -> Findings {
    let compile = |spec: CombatantSpec| Combatant::compile(&spec);
    sound(file.spec(Content::Settings, compile))
}

fn check_learner(file: Candidate<'_>) -> Findings {
    let rules = fighters::rules(None)?.value;
    let (_, warnings) = learners::learner_in(
        file.path,
        &file.bytes()?,
        rules.space(Side::Challenger),
        u64::MAX,
    )?;
    Ok(warnings)
}

fn check_fighter(file: Candidate<'_>) -> Findings {
    let rules = fighters::rules(file.rules)?.value;
    // It may be meant for either corner.
    let compile = |spec: TreeSpec| {
        let bound = |side| FightingTree::compile(&spec, rules.combatant(side));
        bound(Side::Opponent).or_else(|_| bound(Side::Challenger))
    };
    sound(file.spec(Content::Tree, compile))
}

/// Whether most leaves of a tree are the moves and conditions of the built-in duel, and one is an attack or a defence.
pub(crate) fn is_fighter(file: Candidate<'_>) -> bool {
    let Ok(rules) = fighters::rules(None) else {
        return false;
    };
    let combatant = rules.value.combatant(Side::Opponent);
    let compile = |spec: TreeSpec| {
        let tree = Tree::compile(&spec, &Vocabulary::default())?;
        let misfits = FightingTree::compile(&spec, combatant)
            .map_or_else(|faults| faults.iter().len(), |_| 0);
        let mut blows = combatant.move_names().filter(|&name| name != "rest");
        let fights = blows.any(|name| tree.leaves().iter().any(|leaf| leaf.name() == name));
        Ok(fights && 2 * misfits <= tree.leaves().len())
    };
    file.spec(Content::Tree, compile)
        .is_ok_and(|(is_fighter, _)| is_fighter)
}
