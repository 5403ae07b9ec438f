//! Tracing a battle.

use affect_core::{ActorId, Name};
use appraisal::Observer;
use hashbrown::HashMap;
use pathfind::Ground;

use super::{Audience, MOST_THINGS, Stranger};
use crate::report::battle::{Story, intent_words, lines, order_words};
use crate::report::story::Length;
use crate::trace::line::{Entry, Line, Map, Zone};
use crate::trace::{Being, Notes, Trace};
use crate::worlds::battle::{Battle, FighterId, Intent, Level, Log, Record, Why};

#[derive(Debug)]
pub(crate) struct BattleTracer {
    trace: Trace,
    followed: Vec<FighterId>,
    notes: HashMap<FighterId, Notes>,
    /// Mobile objects and then flags, unless only some fighters are wanted.
    things: Vec<ActorId>,
    /// For its words.
    story: Story,
    has_map: bool,
}

/// In a battle an action fails only if it is not allowed.
const BARS: [(&str, &str); 15] = [
    ("advance", "has no enemy to go for"),
    ("retreat", "has no enemy to back from"),
    ("obey", "needs an order"),
    ("pursue", "needs a fleeing enemy in sight"),
    ("rally", "needs an ally in sight"),
    ("escape", "needs a way to an escape zone"),
    ("run", "needs more energy"),
    ("quick_attack", NO_ATTACK),
    ("soft_attack", NO_ATTACK),
    ("hard_attack", NO_ATTACK),
    ("dummy_attack", NO_ATTACK),
    ("soft_block", NO_BLOCK),
    ("block", NO_BLOCK),
    ("full_block", NO_BLOCK),
    ("dodge", "needs more energy"),
];
const NO_ATTACK: &str = "needs such an attack, and the energy for it";
const NO_BLOCK: &str = "needs a blow that it can block, and the energy for it";

impl BattleTracer {
    pub(crate) fn new(
        battle: &Battle<'_>,
        audience: Audience<'_>,
        log: &mut Log,
    ) -> Result<Self, Stranger> {
        let (mut trace, board, field) = (Trace::new(), &battle.state.board, &battle.plan.field);
        trace.learn_words(battle.plan.events.dictionaries());
        let name = |who| {
            let actor = battle.character(who).actor().id();
            trace.name(actor, &battle.name(who));
            (who, [trace.name_of(actor), battle.kind_name(who).into()])
        };
        let mut followed = audience.among(&board.fighters.ids().map(name).collect::<Vec<_>>())?;
        followed.retain(|&who| board.fighters[who].is_present());

        let objects = field
            .props
            .iter()
            .map(|(_, prop)| prop)
            .chain(field.flags.iter().map(|(_, flag)| flag));
        let most = if matches!(audience, Audience::Named(_)) {
            0
        } else {
            MOST_THINGS
        };
        let things = objects
            .take(most)
            .enumerate()
            .map(|(position, &(object, _))| {
                let actor = ActorId((board.fighters.len() + position) as u64);
                trace.name(
                    actor,
                    &format!("{} {}", field.objects[object].name, position + 1),
                );
                actor
            });
        let things = things.collect();

        let opening = |&who: &FighterId| {
            let (fighter, mut notes) = (&board.fighters[who], Notes::default());
            let pad =
                (!fighter.is_held).then(|| battle.character(who).felt(board.now.into()).pad());
            notes.shows_mood(fighter.mood, pad);
            notes.add(heading(fighter.intent));
            for (action, why) in BARS {
                notes.failed(action, why);
            }
            (who, notes)
        };
        *log = Log::tracing();
        Ok(Self {
            trace,
            notes: followed.iter().map(opening).collect(),
            followed,
            things,
            story: Story::new(Length::Live, battle),
            has_map: false,
        })
    }

    /// The lines for the tick that was just played. Call it before the log is drained.
    pub(crate) fn lines(&mut self, battle: &Battle<'_>, log: &Log) -> impl Iterator<Item = Line> {
        let (board, field) = (&battle.state.board, &battle.plan.field);
        let (tick, now, area) = (battle.state.ticks - 1, board.now.into(), field.grid.area());
        self.trace.begin(tick, battle.plan.tick.times(tick).into());
        if !std::mem::replace(&mut self.has_map, true) {
            let zones = field
                .places
                .iter()
                .map(|(_, place)| Zone::new(place.name.clone(), place.cells()));
            // Only routes take the ways out for solid.
            let ground = |cell| {
                if field.is_escape(cell) {
                    Ground::OPEN
                } else {
                    field.grid.ground(cell)
                }
            };
            self.trace.add(
                None,
                Entry::Map(Box::new(Map::drawn(&field.grid, ground, zones.collect()))),
            );
        }
        let mut last_words = HashMap::new();
        for (at, record) in log.records() {
            self.note(record);
            let Some(parties) = parties(record) else {
                continue;
            };
            let text = match *record {
                Record::Ordered {
                    who,
                    order,
                    roll,
                    strength,
                    is_taken,
                    ..
                } => Some(format!(
                    "{} {} \"{}!\" on a roll of {roll}, at strength {strength:.0}.",
                    battle.name(who),
                    if is_taken { "heeds" } else { "pays no heed to" },
                    order_words(order, battle)
                )),
                _ => self.story.line(record, *at, battle),
            };
            let who = parties
                .iter()
                .flatten()
                .find(|party| self.notes.contains_key(*party));
            if let Some(text) = text.filter(|_| who.is_some() || parties == [None; 2]) {
                let text = text.trim().to_owned();
                let leaver = match *record {
                    Record::Struck(ref blow) => Some(blow.defender),
                    Record::Fled { who } => Some(who),
                    _ => None,
                };
                let leaver = leaver.filter(|&who| !board.fighters[who].is_present());
                last_words.extend(leaver.map(|who| (who, text.clone())));
                match who.and_then(|who| self.notes.get_mut(who)) {
                    Some(notes) => notes.told(text),
                    None => self.trace.add(None, Entry::Told { text }),
                }
            }
        }
        for &who in &self.followed {
            let (fighter, character) = (&board.fighters[who], battle.character(who));
            let notes = self.notes.entry(who).or_default();
            notes.stands_at(fighter.cell.place(area));
            notes.stat("health", fighter.health.into());
            notes.stat("energy", fighter.energy.into());
            let being =
                Being::Feeling(character, Some(&battle.plan.factions[fighter.faction].name));
            self.trace.follow(character.actor().id(), being, now, notes);
        }
        for who in self
            .followed
            .extract_if(.., |who| !board.fighters[*who].is_present())
        {
            self.notes.remove(&who);
            self.trace
                .leave(battle.character(who).actor().id(), last_words.remove(&who));
        }
        let flags = board.flags.ids().map(|flag| board.flag_cell(flag));
        let cells = board.props.iter().map(|(_, &cell)| Some(cell)).chain(flags);
        for (&thing, cell) in self.things.iter().zip(cells) {
            let Some(cell) = cell else {
                self.trace.leave(thing, None);
                continue;
            };
            let mut notes = Notes::default();
            notes.stands_at(cell.place(area));
            self.trace.follow(thing, Being::Thing, now, &mut notes);
        }
        self.trace.drain()
    }

    /// The last line.
    pub(crate) fn end(&mut self, battle: &Battle<'_>) -> impl Iterator<Item = Line> {
        self.trace.add(
            None,
            Entry::End {
                ending: lines::ending(battle),
            },
        );
        self.trace.drain()
    }

    /// `None` if it is about nobody who is followed.
    fn note(&mut self, record: &Record) -> Option<()> {
        match record {
            Record::Noticed { who, event } => self.notes.get_mut(who)?.noticed(event),
            Record::Felt { who, emotion } => self.notes.get_mut(who)?.felt(emotion),
            Record::Turned { who, to, pad, .. } => self.notes.get_mut(who)?.shows_mood(*to, *pad),
            Record::Headed { who, intent } => self.notes.get_mut(who)?.add(heading(*intent)),
            Record::Decided {
                who,
                level,
                action,
                why,
            } => {
                let (notes, options) = (self.notes.get_mut(who)?, level.options());
                let (level, chosen) = (Some(Name::new(level.name())), options[action.index()]);
                match &**why {
                    Why::Chance => {
                        notes.ruled(level, chosen, "he draws among all that he may do alike")
                    }
                    Why::Tree { tree, records } => records
                        .iter()
                        .for_each(|record| notes.ticked_at(level.clone(), tree, record.clone())),
                    Why::Strategy {
                        goal, state, odds, ..
                    } => {
                        let odds = odds
                            .iter()
                            .map(|&(action, odds)| (options[action.index()], odds));
                        notes.drew_at(level, goal, state, odds, chosen);
                    }
                }
            }
            _ => {}
        }
        Some(())
    }
}

fn heading(intent: Intent) -> Entry {
    Entry::Began {
        action: Level::Movement.options()[intent as usize].into(),
        target: None,
        words: Some(intent_words(intent).to_owned()),
    }
}

/// Whom a part of the story is about. `None` for a record that is no such part, or that a trace holds in another form.
fn parties(record: &Record) -> Option<[Option<FighterId>; 2]> {
    match *record {
        Record::Struck(ref blow) => Some([Some(blow.attacker), Some(blow.defender)]),
        Record::Pushed { who, .. }
        | Record::Fled { who }
        | Record::Ordered { who, .. }
        | Record::Appointed { who }
        | Record::FlagTaken { who, .. }
        | Record::FlagDropped { who, .. }
        | Record::FlagSafe { who, .. } => Some([Some(who), None]),
        Record::Held { .. } | Record::Ended(_) => Some([None; 2]),
        _ => None,
    }
}
