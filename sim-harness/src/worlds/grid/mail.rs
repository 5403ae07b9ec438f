//! Events reaching their onlookers, who appraise them on all threads at once.
//!
//! An appraisal changes only its own character. So it can be put off until something next touches
//! or asks about that character, and all comes out as if it had been made at once.

use std::ops::Range;

use appraisal::{Event, EventId};
use pathfind::Cell;

use super::ids::{EventKindId, Id, PieceId};
use super::lanes::WIDTH;
use super::log::Witness;
use super::outcome::Outcome;
use super::record::Record;
use super::resolve::{Agent, Cast, Resolver};
use super::spec::Role;
use super::stage::Stage;

/// The events that someone has yet to appraise.
#[derive(Debug, Default)]
pub(super) struct Mail {
    notices: Vec<Notice>,
    events: Vec<Event>,
    /// How many are in all inboxes.
    letters: usize,
    /// Of the event that is being announced, those who cannot put it off.
    onlookers: Vec<PieceId>,
}

/// One event of the world.
#[derive(Clone, Debug)]
struct Notice {
    /// The source and the target, and where they stood.
    parties: [Option<(PieceId, Cell)>; 2],
    /// What it stands for in [`Mail::events`], to those who learn who did it.
    signed: Range<usize>,
    /// The same to all others, if it is covert.
    unsigned: Option<Range<usize>>,
}

/// The notices that may reach the characters of one lane.
#[derive(Debug, Default)]
pub(super) struct Inbox {
    letters: Vec<(PieceId, u32)>,
    /// A bit for each character who has any.
    addressees: u128,
}

fn bit(who: PieceId) -> u128 {
    1 << (who.position() % WIDTH)
}

impl Notice {
    /// Whether `who` learns who did it; `None` if it perceives nothing.
    fn shows_doer(&self, who: PieceId, stage: &Stage<'_>) -> Option<bool> {
        let (here, sight) = (stage.pieces[who].cell, stage.kind(who).sight);
        let sees = |party: Option<(_, Cell)>| {
            party.is_some_and(|(_, cell)| stage.in_view(here, cell, sight))
        };
        let is = |party: Option<(PieceId, _)>| party.is_some_and(|(piece, _)| piece == who);
        let [source, target] = self.parties;
        let sees_source = sees(source);
        (sees_source || sees(target) || self.parties == [None; 2])
            .then(|| self.unsigned.is_none() || is(source) || !is(target) && sees_source)
    }

    fn events(&self, shows_doer: bool) -> Range<usize> {
        match &self.unsigned {
            Some(unsigned) if !shows_doer => unsigned.clone(),
            _ => self.signed.clone(),
        }
    }
}

impl Mail {
    /// Has `agent` appraise what it perceives of its `letters`, and says how many events that was.
    fn read(
        &self,
        letters: impl Iterator<Item = (PieceId, u32)>,
        agent: &mut Agent,
        stage: &Stage<'_>,
    ) -> u64 {
        let mut count = 0;
        for (who, notice) in letters {
            let notice = &self.notices[notice as usize];
            let events = notice
                .shows_doer(who, stage)
                .map(|shows| notice.events(shows));
            for event in &self.events[events.unwrap_or_default()] {
                agent.character.perceive(event, stage.now, &mut ());
                count += 1;
            }
        }
        count
    }

    fn clear(&mut self) {
        self.notices.clear();
        self.events.clear();
        self.letters = 0;
    }
}

impl Resolver<'_, '_> {
    /// Lets the parties, and all who see either, perceive an event.
    pub(super) fn announce(&mut self, kind: EventKindId, outcome: &Outcome, cast: Cast) {
        let (source, target) = (cast.playing(Role::Source), cast.playing(Role::Target));
        self.log.note(|| Record::Happened {
            event: kind,
            source,
            target,
        });
        if let Some(target) = target
            .filter(|&target| source.is_some_and(|source| source != target) && !outcome.is_covert)
        {
            self.stage.pieces[target].attacker = source;
        }
        let notice = self.compose(kind, outcome, [source, target]);
        self.address(&notice);
        self.mail.notices.push(notice.clone());
        self.show_at_once(&notice);
        // Where all see all, mail would grow with the square of the population.
        if self.mail.letters + self.mail.events.len() > 4 * self.stage.pieces.len() {
            self.deliver_all();
        }
    }

    fn compose(
        &mut self,
        kind: EventKindId,
        outcome: &Outcome,
        parties: [Option<PieceId>; 2],
    ) -> Notice {
        let (stage, scene, [source, target]) = (&*self.stage, self.stage.scene, parties);
        self.fate.events += 1;
        let mut base = Event::new(EventId(self.fate.events)).with_strength(outcome.strength);
        if let Some(target) = target {
            base = base.with_target(&stage.pieces[target].actor);
        }
        if let Some(centre) = target.or(source) {
            base = base.with_place(stage.pieces[centre].cell.place(stage.grid.area()));
        }
        let mut build = |base: &Event| {
            let (events, tag) = (&mut self.mail.events, scene.scope.events[kind].tag());
            let first = events.len();
            events.extend(scene.events.build(tag, base));
            first..events.len()
        };
        let unsigned = outcome.is_covert.then(|| build(&base));
        if let Some(source) = source {
            base = base.with_source(&stage.pieces[source].actor);
        }
        Notice {
            parties: parties.map(|party| party.map(|piece| (piece, stage.pieces[piece].cell))),
            signed: build(&base),
            unsigned,
        }
    }

    /// Writes to each character who is near enough. Walls are left for it to think of.
    fn address(&mut self, notice: &Notice) {
        let (stage, mail) = (&*self.stage, &mut *self.mail);
        let number = mail.notices.len() as u32;
        mail.onlookers.clear();
        let mut write = |who: PieceId, kind| {
            let kind = &stage.scene.kinds[kind];
            if kind.archetype.is_none() {
                return;
            }
            // An instinct acts on the world, and a log wants feelings next to their cause.
            if kind.nerves.has_instincts() || self.log.hears(who) {
                return mail.onlookers.push(who);
            }
            let inbox = &mut self.lanes.of(who).inbox;
            inbox.letters.push((who, number));
            inbox.addressees |= bit(who);
            mail.letters += 1;
        };
        if notice.parties == [None; 2] {
            let present = stage.pieces.iter().filter(|(_, piece)| piece.is_present);
            present.for_each(|(who, piece)| write(who, piece.kind));
        }
        let (range, mut done) = (stage.scene.longest_sight, None);
        for &(_, cell) in notice.parties.iter().flatten() {
            let is_done = |other| done.is_some_and(|done| stage.range(done, other) <= range);
            let near = stage.near(cell, range).filter(|near| !is_done(near.cell));
            near.for_each(|near| write(near.piece, near.kind));
            done = Some(cell);
        }
    }

    fn show_at_once(&mut self, notice: &Notice) {
        let mut onlookers = std::mem::take(&mut self.mail.onlookers);
        let stage = &*self.stage;
        onlookers.retain(|&who| notice.shows_doer(who, stage).is_some());
        onlookers.sort_unstable();
        for shows_doer in [true, false]
            .into_iter()
            .take(1 + usize::from(notice.unsigned.is_some()))
        {
            let is_meant = |&&who: &&PieceId| {
                notice.unsigned.is_none() || notice.shows_doer(who, stage) == Some(shows_doer)
            };
            for event in &self.mail.events[notice.events(shows_doer)] {
                for &who in onlookers.iter().filter(is_meant) {
                    if let Some(agent) = &mut self.agents[who] {
                        let mut witness = Witness { who, log: self.log };
                        agent.character.perceive(event, stage.now, &mut witness);
                        self.lanes.of(who).workload.appraisals += 1;
                    }
                }
            }
        }
        onlookers.iter().for_each(|&who| self.show_mood(who));
        self.mail.onlookers = onlookers;
    }

    /// Call before reading or changing the mind of `who`, or moving it.
    pub(super) fn deliver(&mut self, who: PieceId) {
        let lane = self.lanes.of(who);
        let has_mail = lane.inbox.addressees & bit(who) != 0;
        if let Some(agent) = self.agents[who].as_mut().filter(|_| has_mail) {
            lane.inbox.addressees &= !bit(who);
            let letters = lane.inbox.letters.extract_if(.., |letter| letter.0 == who);
            let count = self.mail.read(letters, agent, self.stage);
            lane.workload.appraisals += count;
            if count > 0 {
                self.stage.pieces[who].mood = agent.show_unheard(self.stage.now);
            }
        }
    }

    /// Call before asking a condition, or changing the map.
    pub(super) fn deliver_all(&mut self) {
        if self.mail.letters > 0 {
            let (stage, mail) = (&*self.stage, &*self.mail);
            self.lanes.work(self.agents.as_mut_slice(), |lane, agents| {
                let inbox = &mut lane.inbox;
                inbox.letters.sort_unstable();
                for letters in inbox.letters.chunk_by(|a, b| a.0 == b.0) {
                    let who = letters[0].0;
                    let Some(agent) = &mut agents[who.position() % WIDTH] else {
                        continue;
                    };
                    let count = mail.read(letters.iter().copied(), agent, stage);
                    lane.workload.appraisals += count;
                    let mood = (count > 0).then(|| agent.show_unheard(stage.now));
                    let turned = mood.filter(|&mood| mood != stage.pieces[who].mood);
                    lane.turned.extend(turned.map(|mood| (who, mood)));
                }
                inbox.letters.clear();
                inbox.addressees = 0;
            });
            for (who, mood) in self
                .lanes
                .0
                .iter_mut()
                .flat_map(|lane| lane.turned.drain(..))
            {
                self.stage.pieces[who].mood = mood;
            }
        }
        self.mail.clear();
    }
}
