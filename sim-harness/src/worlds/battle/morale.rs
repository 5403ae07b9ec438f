//! From what happens in a battle, through the event builder, to each fighter's mood.

use affect_core::{KeyPath, Pad, Problems, Tag};
use appraisal::EventId;

use super::hex;
use super::ids::FighterId;
use super::record::{Record, Witness};
use super::spec::BattleSpec;
use super::state::{Event, Surroundings};
use super::time::Steps;
use super::world::Play;

/// The kinds of event that a scenario's `events` can give a meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Happening {
    Miss,
    Block,
    /// One that the armour takes.
    Hit,
    Wound,
    Kill,
    Flee,
    Superiority,
    Inferiority,
}

impl Happening {
    pub(super) const ALL: [&str; 8] = [
        "miss",
        "block",
        "hit",
        "wound",
        "kill",
        "flee",
        "superiority",
        "inferiority",
    ];

    pub(crate) fn name(self) -> &'static str {
        Self::ALL[self as usize]
    }

    /// The tag of each that is to be appraised.
    pub(super) fn kinds(
        spec: &BattleSpec,
        problems: &mut Problems,
    ) -> [Option<Tag>; Self::ALL.len()] {
        for name in spec
            .events
            .names()
            .filter(|&name| !Self::ALL.iter().any(|&known| *name == *known))
        {
            problems.unknown(
                &KeyPath::root().key("events").key(name),
                "event",
                name.as_str(),
                Self::ALL,
            );
        }
        Self::ALL.map(|name| {
            Some(Tag::new(name))
                .filter(|&tag| spec.appraisal != Some(false) && spec.events.get(tag).is_some())
        })
    }
}

impl Play<'_, '_> {
    /// His `Look` event, once a second: he counts who is near, feels the odds, and his mood may have faded into another.
    pub(super) fn look_about(&mut self, who: FighterId) {
        let seen = self.survey(who);
        self.board.fighters[who].surroundings = seen;
        self.schedule(self.board.now + Steps::SECOND, Event::Look(who));
        if self.board.fighters[who].is_held {
            return;
        }
        let (ours, theirs) = (f64::from(seen.allies + 1), f64::from(seen.enemies));
        let odds = match self.plan.rules.outnumbered {
            ratio if theirs >= ours * ratio => Some(Happening::Inferiority),
            ratio if theirs > 0.0 && ours >= theirs * ratio => Some(Happening::Superiority),
            _ => None,
        };
        let (cell, now) = (self.board.fighters[who].cell, self.board.now);
        self.characters[who].move_to(
            cell.place(self.plan.field.grid.area()),
            now.into(),
            &mut Witness {
                who,
                now,
                log: self.log,
            },
        );
        if let Some(odds) = odds {
            self.onlookers.push(who);
            self.appraise(odds, None, Some(who));
        }
        self.show_mood(who);
    }

    fn survey(&self, who: FighterId) -> Surroundings {
        let (fighters, near, sight) = (
            &self.board.fighters,
            self.plan.rules.near,
            self.troop(who).sight,
        );
        let me = &fighters[who];
        let (mut seen, mut friend, mut quarry) = (Surroundings::default(), None, None);
        self.crowd
            .each_within(me.cell, near.max(sight), |other, faction, distance| {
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
            });
        [seen.friend, seen.quarry] =
            [friend, quarry].map(|nearest| nearest.map(|(.., other)| other));
        seen
    }

    /// Lets its source, its target, and all who see where it happened appraise something.
    pub(super) fn publish(
        &mut self,
        happening: Happening,
        source: FighterId,
        target: Option<FighterId>,
    ) {
        if self.plan.kinds[happening as usize].is_none() {
            return;
        }
        let (plan, fighters) = (self.plan, &self.board.fighters);
        let scene = fighters[target.unwrap_or(source)].cell;
        self.crowd.each_within(scene, plan.sight, |who, _, _| {
            let fighter = &fighters[who];
            let sees = || {
                hex::distance(fighter.cell, scene) <= plan.troops[fighter.troop].sight
                    && plan.field.grid.sees(fighter.cell, scene)
            };
            if !fighter.is_held && who != source && sees() {
                self.onlookers.push(who);
            }
        });
        self.onlookers.extend(
            Some(source).filter(|&who| fighters[who].is_present() && !fighters[who].is_held),
        );
        self.onlookers.sort_unstable();
        self.appraise(happening, Some(source), target);
    }

    /// Leaves `onlookers` empty.
    fn appraise(
        &mut self,
        happening: Happening,
        source: Option<FighterId>,
        target: Option<FighterId>,
    ) {
        let mut onlookers = std::mem::take(self.onlookers);
        if let Some(kind) = self.plan.kinds[happening as usize] {
            let (plan, now, base) = (self.plan, self.board.now, self.event(source, target));
            let parts: smallvec::SmallVec<[_; 2]> = plan.events.build(kind, &base).collect();
            for &who in &onlookers {
                self.note(|| Record::Perceived {
                    who,
                    happening,
                    source,
                    target,
                });
                for part in &parts {
                    self.characters[who].perceive(
                        part,
                        now.into(),
                        &mut Witness {
                            who,
                            now,
                            log: self.log,
                        },
                    );
                }
                self.show_mood(who);
            }
        }
        onlookers.clear();
        *self.onlookers = onlookers;
    }

    fn event(&mut self, source: Option<FighterId>, target: Option<FighterId>) -> appraisal::Event {
        self.agenda.happenings += 1;
        let mut event = appraisal::Event::new(EventId(self.agenda.happenings));
        if let Some(source) = source {
            event = event.with_source(self.characters[source].actor());
        }
        if let Some(target) = target {
            event = event.with_target(self.characters[target].actor());
        }
        match target.or(source) {
            Some(who) => event.with_place(
                self.board.fighters[who]
                    .cell
                    .place(self.plan.field.grid.area()),
            ),
            None => event,
        }
    }

    fn show_mood(&mut self, who: FighterId) {
        let felt = self.characters[who].felt(self.board.now.into());
        let (mood, pad) = (felt.mood().index(), felt.pad());
        self.turn(who, mood, Some(pad));
    }

    /// From now on he is in his side's imposed mood, and his tally starts afresh.
    pub(super) fn impose_mood(&mut self, who: FighterId) {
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
            self.note(|| Record::Turned { who, from, to, pad });
        }
    }
}
