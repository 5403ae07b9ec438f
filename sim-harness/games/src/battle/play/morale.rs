//! From what happens in a battle, through the event builder, to each fighter's mood.

use affect_core::Pad;
use affect_runtime::{Announcement, EntityId};
use affect_trace::Fact;
use appraisal::EventId;

use super::context::Play;
use crate::battle::event::BattleEvent;
use crate::battle::event_kind::EventKind;
use crate::battle::ids::FighterId;
use crate::battle::state::{Scheduled, Surroundings};
use crate::battle::time::Steps;

impl Play<'_, '_> {
    /// His `Look` event, once a second: he counts who is near, feels the odds, and his mood may have faded into another.
    pub(crate) fn look_about(&mut self, who: FighterId) {
        let seen = self.survey(who);
        self.board.fighters[who].surroundings = seen;
        self.schedule(self.board.now + Steps::SECOND, Scheduled::Look(who));
        if self.board.fighters[who].is_held {
            return;
        }
        let (ours, theirs) = (f64::from(seen.allies + 1), f64::from(seen.enemies));
        let odds = match self.definition.rules.outnumbered {
            ratio if theirs >= ours * ratio => Some(EventKind::Inferiority),
            ratio if theirs > 0.0 && ours >= theirs * ratio => Some(EventKind::Superiority),
            _ => None,
        };
        let (cell, now) = (self.board.fighters[who].cell, self.board.now);
        let place = self.armies.place(cell);
        self.log.observe(who, |notes| {
            self.armies
                .character_mut(who)
                .move_to(place, now.into(), notes)
        });
        if let Some(odds) = odds {
            self.onlookers.push(who.into());
            self.appraise(odds, None, Some(who));
        }
        self.show_mood(who);
    }

    fn survey(&self, who: FighterId) -> Surroundings {
        let (fighters, near, sight) = (
            &self.board.fighters,
            self.definition.rules.near,
            self.troop(who).sight,
        );
        let me = &fighters[who];
        let (mut seen, mut friend, mut quarry) = (Surroundings::default(), None, None);
        self.armies.each_within(
            me.cell,
            near.max(sight),
            None,
            |other, faction, distance| {
                let keep = |nearest: &mut Option<(u32, u32, FighterId)>| {
                    if distance <= sight && nearest.is_none_or(|(least, ..)| distance <= least) {
                        let found = (distance, fighters[other].lot ^ me.lot, other);
                        *nearest = Some(nearest.map_or(found, |nearest| nearest.min(found)));
                    }
                };
                if faction != me.faction {
                    seen.enemies += u32::from(distance <= near);
                    if fighters[other].is_fleeing() {
                        keep(&mut quarry);
                    }
                } else if other != who {
                    seen.allies += u32::from(distance <= near);
                    keep(&mut friend);
                }
            },
        );
        [seen.friend, seen.quarry] =
            [friend, quarry].map(|nearest| nearest.map(|(.., other)| other));
        seen
    }

    /// Lets its source, its target, and all who see where it happened appraise something.
    pub(crate) fn publish(
        &mut self,
        kind: EventKind,
        source: FighterId,
        target: Option<FighterId>,
    ) {
        if self.definition.kinds[kind as usize].is_none() {
            return;
        }
        let fighters = &self.board.fighters;
        let scene = self.armies.place(fighters[target.unwrap_or(source)].cell);
        self.armies.population.find_onlookers(scene, self.onlookers);
        self.onlookers.extend(
            fighters[source]
                .is_present()
                .then_some(EntityId::from(source)),
        );
        self.onlookers.retain(|&who| !fighters[who.into()].is_held);
        self.onlookers.sort_unstable();
        self.onlookers.dedup();
        self.appraise(kind, Some(source), target);
    }

    /// Leaves `onlookers` empty.
    fn appraise(&mut self, kind: EventKind, source: Option<FighterId>, target: Option<FighterId>) {
        let mut onlookers = std::mem::take(self.onlookers);
        if let Some(position) = self.definition.kinds[kind as usize] {
            self.queue.appraised += 1;
            let announcement =
                Announcement::between(position, source.map(Into::into), target.map(Into::into));
            let event = self
                .armies
                .population
                .compose(&announcement, EventId(self.queue.appraised));
            for who in onlookers.iter().map(|&who| FighterId::from(who)) {
                self.note(|| BattleEvent::Perceived {
                    who,
                    kind,
                    source,
                    target,
                });
                self.armies
                    .population
                    .appraise(&event, who.into(), self.log);
                self.show_mood(who);
            }
        }
        onlookers.clear();
        *self.onlookers = onlookers;
    }

    fn show_mood(&mut self, who: FighterId) {
        let felt = self.armies.character(who).felt(self.board.now.into());
        let (mood, pad) = (felt.mood().index(), felt.pad());
        self.turn(who, mood, Some(pad));
    }

    /// From now on he is in his side's imposed mood, and his tally starts afresh.
    pub(crate) fn impose_mood(&mut self, who: FighterId) {
        let imposed = self.sides[self.board.fighters[who].faction].imposed;
        if let Some(mood) = imposed.and_then(|imposed| self.troop(who).mood(&imposed.mood)) {
            self.turn(who, mood.index(), None);
        }
        let me = &mut self.board.fighters[who];
        (me.is_held, me.tally) = (true, Default::default());
        (me.counted_from, me.last_blow) = (self.board.now, self.board.now);
    }

    fn turn(&mut self, who: FighterId, to: usize, pad: Option<Pad>) {
        let me = &mut self.board.fighters[who];
        let from = std::mem::replace(&mut me.mood, to);
        if from != to {
            if !me.past_moods.contains(&to) {
                me.past_moods.push(to);
            }
            self.log.note(who, || Fact::Turned { from, to, pad });
        }
    }
}
