//! A duel, blow by blow.

use affect_games::duel::{Duel, Event, Rules, Score, Side, Verdict};
use affect_trace::prose::{counted, listed, rounded};
use learn_werewolf::Action;
use serde_json::{Value, json};

#[derive(Debug)]
pub(crate) struct Commentator<'a> {
    rules: &'a Rules,
    names: [String; 2],
}

impl<'a> Commentator<'a> {
    /// Calls the sides by their `minds`, and by their combatants too where those differ.
    pub(crate) fn new(rules: &'a Rules, minds: [&str; 2]) -> Self {
        let combatants = Side::BOTH.map(|side| rules.combatant(side).name.as_ref());
        let name = |side: Side| match (minds[side as usize], combatants[side as usize]) {
            (mind, Some(combatant)) if combatants[0] != combatants[1] => {
                format!("{combatant} ({mind})")
            }
            (_, _) if minds[0] == minds[1] => role(side).to_owned(),
            (mind, _) => mind.to_owned(),
        };
        Self {
            rules,
            names: Side::BOTH.map(name),
        }
    }

    pub(crate) fn heading(&self) -> [String; 3] {
        let [first, second] = &self.names;
        [
            format!("{first} against {second}"),
            String::new(),
            "   AP  health/energy".to_owned(),
        ]
    }

    pub(crate) fn name(&self, side: Side) -> &str {
        &self.names[side as usize]
    }

    pub(crate) fn move_name(&self, side: Side, action: Action) -> &str {
        self.rules.combatant(side).move_name(action).as_str()
    }

    /// Such as `winds up a kick`.
    pub(crate) fn deed(&self, side: Side, event: Event) -> String {
        let (own, enemy) = (
            self.rules.combatant(side),
            self.rules.combatant(side.other()),
        );
        match event {
            Event::Declares { action, wanted } if action != wanted => {
                format!("is too tired for {}, and rests", own.move_name(wanted))
            }
            Event::Declares { action, .. } if action == own.rest() => "rests".to_owned(),
            Event::Declares { action, .. } if own.is_defence(action) => {
                format!("guards with {}", own.move_name(action))
            }
            Event::Declares { action, .. } => format!("winds up {}", own.move_name(action)),
            Event::Misses { attack } => format!("misses with {}", own.move_name(attack)),
            Event::Hits {
                attack,
                blow,
                broken,
            } => {
                let amounts = [
                    (blow.damage, "damage"),
                    (blow.drain, "energy drained"),
                    (blow.stun.into(), "AP of stun"),
                ];
                let harms = amounts.into_iter().filter(|&(amount, _)| amount > 0.0);
                let harms: Vec<_> = harms
                    .map(|(amount, what)| format!("{} {what}", rounded(amount)))
                    .collect();
                format!(
                    "lands {}{}: {}{}",
                    own.move_name(attack),
                    if blow.blocked_by.is_some() {
                        ", blocked"
                    } else {
                        ""
                    },
                    if harms.is_empty() {
                        "no harm".to_owned()
                    } else {
                        listed(&harms)
                    },
                    broken
                        .map(|lost| format!(", breaking off {}", enemy.move_name(lost)))
                        .unwrap_or_default(),
                )
            }
        }
    }

    pub(crate) fn sentence(&self, duel: &Duel<'_>, side: Side, event: Event) -> String {
        let deed = self.deed(side, event);
        let [first, second] = Side::BOTH.map(|side| {
            let fighter = duel.fighter(side);
            // A fighter who shows no health has fallen.
            format!("{:>3}/{:<3}", fighter.health.ceil(), fighter.energy.floor())
        });
        format!(
            "{:>5}  {first} {second}  {} {deed}.",
            duel.now, self.names[side as usize]
        )
    }

    pub(crate) fn line(&self, duel: &Duel<'_>, side: Side, event: Event) -> Value {
        let (own, enemy) = (
            self.rules.combatant(side),
            self.rules.combatant(side.other()),
        );
        let mut line = match event {
            Event::Declares { action, wanted } => {
                json!({ "kind": "declare", "move": own.move_name(action), "wanted": own.move_name(wanted) })
            }
            Event::Misses { attack } => json!({ "kind": "miss", "move": own.move_name(attack) }),
            Event::Hits {
                attack,
                blow,
                broken,
            } => json!({
                "kind": "hit",
                "move": own.move_name(attack),
                "damage": rounded(blow.damage),
                "drain": rounded(blow.drain),
                "stun": blow.stun,
                "blocked_by": blow.blocked_by.map(|guard| enemy.move_name(guard)),
                "broke": broken.map(|lost| enemy.move_name(lost)),
            }),
        };
        line["who"] = role(side).into();
        with_standing(line, duel)
    }

    pub(crate) fn verdict(&self, duel: &Duel<'_>, verdict: Verdict) -> String {
        match verdict {
            Verdict::Won(side) => {
                format!("{} wins after {} AP.", self.names[side as usize], duel.now)
            }
            Verdict::BothFell => format!("Both fall at once after {} AP: a draw.", duel.now),
            Verdict::OutOfTime => format!("Time is up after {} AP: a draw.", duel.now),
        }
    }
}

pub(crate) fn end_line(duel: &Duel<'_>, verdict: Verdict) -> Value {
    let winner = if let Verdict::Won(side) = verdict {
        Some(role(side))
    } else {
        None
    };
    with_standing(json!({ "kind": "end", "winner": winner }), duel)
}

pub(crate) fn score_sentence([challenger, opponent]: [&str; 2], score: Score) -> String {
    let Score {
        won,
        drawn,
        lost,
        reward,
    } = score;
    let duels = won + drawn + lost;
    format!(
        "{challenger} against {opponent}, {}: won {won} ({:.1}%), drew {drawn}, lost {lost}; mean reward {reward:.1}",
        counted(duels as usize, "duel"),
        100.0 * f64::from(won) / f64::from(duels),
    )
}

pub(crate) fn score_line([challenger, opponent]: [&str; 2], score: Score) -> Value {
    let Score {
        won,
        drawn,
        lost,
        reward,
    } = score;
    json!({ "kind": "score", "challenger": challenger, "opponent": opponent, "won": won, "drawn": drawn, "lost": lost, "reward": rounded(reward) })
}

fn with_standing(mut line: Value, duel: &Duel<'_>) -> Value {
    line["time"] = duel.now.into();
    line["health"] = json!(Side::BOTH.map(|side| rounded(duel.fighter(side).health)));
    line["energy"] = json!(Side::BOTH.map(|side| rounded(duel.fighter(side).energy)));
    line
}

pub(crate) fn role(side: Side) -> &'static str {
    match side {
        Side::Challenger => "challenger",
        Side::Opponent => "opponent",
    }
}
