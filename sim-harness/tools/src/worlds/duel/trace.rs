//! A duel as a trace sees it. A tick is one action point.

use std::time::Duration;

use affect_core::{ActorId, AreaId, Name, Place};
use affect_games::duel::{Duel, Event, Side};
use affect_trace::{Being, Fact, Record, World};
use pathfind::Cell;

use super::commentary::{Commentator, role};

pub(crate) struct ObservedDuel<'a> {
    duel: &'a Duel<'a>,
    commentator: &'a Commentator<'a>,
    roles: [Name; 2],
}

impl<'a> ObservedDuel<'a> {
    pub(crate) fn new(duel: &'a Duel<'a>, commentator: &'a Commentator<'a>) -> Self {
        Self {
            duel,
            commentator,
            roles: Side::BOTH.map(|side| role(side).into()),
        }
    }

    /// `record`, in words if it is an event.
    pub(crate) fn for_trace(&self, record: Record) -> Record {
        let Some((side, event)) = event(&record) else {
            return record;
        };
        let deed = self.commentator.deed(side, event);
        let fact = match event {
            Event::Declares { action, .. } => Fact::Began {
                action: self.commentator.move_name(side, action).into(),
                target: None,
                words: Some(deed),
            },
            _ => Fact::told(format!("{} {deed}.", self.commentator.name(side)), None),
        };
        Record { fact, ..record }
    }
}

/// The event that `record` is, and whose.
pub(crate) fn event(record: &Record) -> Option<(Side, Event)> {
    Some((side(record.who?), *record.own()?))
}

fn side(who: ActorId) -> Side {
    Side::BOTH[usize::from(who.0 > 0)]
}

impl World for ObservedDuel<'_> {
    fn last_tick(&self) -> (u64, Duration) {
        (self.duel.now.into(), self.now())
    }

    fn now(&self) -> Duration {
        Duration::from_secs(self.duel.now.into())
    }

    fn actors(&self) -> Box<dyn Iterator<Item = ActorId> + '_> {
        Box::new((0..Side::BOTH.len() as u64).map(ActorId))
    }

    fn name(&self, who: ActorId) -> String {
        self.commentator.name(side(who)).to_owned()
    }

    fn kind(&self, who: ActorId) -> Name {
        self.roles[side(who) as usize].clone()
    }

    fn being(&self, who: ActorId) -> Being<'_> {
        Being::Unfeeling(Some(&self.roles[side(who) as usize]))
    }

    fn is_present(&self, _: ActorId) -> bool {
        true
    }

    fn place(&self, who: ActorId) -> Option<Place> {
        Some(Cell::new(2 * side(who) as i32, 0).place(AreaId(0)))
    }

    fn stats(&self, who: ActorId) -> Vec<(Name, f64)> {
        let fighter = self.duel.fighter(side(who));
        vec![
            ("health".into(), fighter.health),
            ("energy".into(), fighter.energy),
        ]
    }
}
