//! What a trace can hold of the events of a battle.

use affect_core::Name;
use affect_games::battle::{Battle, BattleEvent, FighterId, Level, Steps, Why};
use affect_trace::Fact;

use super::story::{Story, order_words};

/// What `event` comes to, and for whom. `story` supplies the words.
pub(crate) fn facts(
    event: &BattleEvent,
    at: Steps,
    story: &mut Story,
    battle: &Battle<'_>,
) -> Vec<(Option<FighterId>, Fact)> {
    let (who, target, leaver) = match *event {
        BattleEvent::Headed { who, intent } => return vec![(Some(who), intent.began())],
        BattleEvent::Decided {
            who,
            level,
            action,
            ref why,
        } => {
            let choices = choices(level, level.options()[action.index()], why);
            return choices.into_iter().map(|fact| (Some(who), fact)).collect();
        }
        BattleEvent::Ordered {
            who,
            order,
            roll,
            strength,
            is_taken,
            ..
        } => {
            let verb = if is_taken { "heeds" } else { "pays no heed to" };
            let (name, order) = (battle.name(who), order_words(order, battle));
            let text = format!(
                "{name} {verb} \"{order}!\" on a roll of {roll}, at strength {strength:.0}."
            );
            return vec![(Some(who), Fact::told(text, None))];
        }
        BattleEvent::Struck(ref blow) => {
            let killed = blow
                .hit
                .filter(|hit| hit.health == 0)
                .map(|_| blow.defender);
            (Some(blow.attacker), Some(blow.defender), killed)
        }
        BattleEvent::Fled { who } => (Some(who), None, Some(who)),
        BattleEvent::Pushed { who, .. }
        | BattleEvent::Appointed { who }
        | BattleEvent::FlagTaken { who, .. }
        | BattleEvent::FlagDropped { who, .. }
        | BattleEvent::FlagSafe { who, .. } => (Some(who), None, None),
        BattleEvent::Held { .. } | BattleEvent::Ended(_) => (None, None, None),
        _ => return Vec::new(),
    };
    let Some(text) = story.line(event, at, battle) else {
        return Vec::new();
    };
    let told = (
        who,
        Fact::told(text.trim().to_owned(), target.map(Into::into)),
    );
    let left = leaver.map(|who| {
        (
            Some(who),
            Fact::Left {
                how: Some(text.trim().into()),
            },
        )
    });
    [told].into_iter().chain(left).collect()
}

fn choices(level: Level, chosen: &str, why: &Why) -> Vec<Fact> {
    let (options, level) = (level.options(), Some(Name::new(level.name())));
    match why {
        Why::Chance => vec![Fact::ruled(
            level,
            chosen,
            "he draws among all that he may do alike",
        )],
        Why::Tree { tree, records } => records
            .iter()
            .map(|record| Fact::Ticked {
                level: level.clone(),
                tree: tree.clone(),
                record: record.clone(),
            })
            .collect(),
        Why::Strategy {
            goal, state, odds, ..
        } => {
            let odds = odds
                .iter()
                .map(|&(action, odds)| (options[action.index()], odds));
            vec![Fact::drew(level, goal, state, odds, chosen)]
        }
    }
}
