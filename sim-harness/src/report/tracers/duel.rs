//! Tracing a duel. A tick is one action point.

use std::time::Duration;

use affect_core::{ActorId, AreaId};
use pathfind::Cell;

use super::{Audience, Stranger};
use crate::report::duel::{Commentator, role};
use crate::trace::line::{Entry, Line};
use crate::trace::{Being, Notes, Trace};
use crate::worlds::duel::{Duel, Event, Match, Side};

/// Fights one duel, and returns its lines.
pub(crate) fn trace_duel(
    meeting: &mut Match<'_>,
    commentator: &Commentator<'_>,
    audience: Audience<'_>,
    rng: &mut impl rand::Rng,
) -> Result<Vec<Line>, Stranger> {
    let mut trace = Trace::new();
    let actor = |side: Side| ActorId(side as u64);
    let sides = Side::BOTH.map(|side| {
        trace.name(actor(side), commentator.name(side));
        (side, [trace.name_of(actor(side)), role(side).into()])
    });
    let followed = audience.among(&sides)?;
    let watch = |duel: &Duel<'_>, doer: Side, event: Event, notes: &mut [Notes; 2]| {
        let (now, deed) = (
            Duration::from_secs(duel.now.into()),
            commentator.deed(doer, event),
        );
        trace.begin(duel.now.into(), now);
        match event {
            Event::Declares { action, .. } => notes[doer as usize].add(Entry::Began {
                action: commentator.move_name(doer, action).into(),
                target: None,
                words: Some(deed),
            }),
            _ => notes[doer as usize].told(format!("{} {deed}.", commentator.name(doer))),
        }
        for &side in &followed {
            let (notes, fighter) = (&mut notes[side as usize], duel.fighter(side));
            notes.stands_at(Cell::new(2 * side as i32, 0).place(AreaId(0)));
            notes.stat("health", fighter.health);
            notes.stat("energy", fighter.energy);
            trace.follow(
                actor(side),
                Being::Unfeeling(Some(&sides[side as usize].1[1])),
                now,
                notes,
            );
        }
    };
    let (verdict, duel) = meeting.fight_noted(rng, watch);
    trace.begin(duel.now.into(), Duration::from_secs(duel.now.into()));
    trace.add(
        None,
        Entry::End {
            ending: Some(commentator.verdict(&duel, verdict)),
        },
    );
    Ok(trace.drain().collect())
}
