//! Tracing the grid world.

use affect_core::Name;
use hashbrown::HashMap;

use super::{Audience, MOST_THINGS, Stranger};
use crate::Observer;
use crate::trace::line::{Entry, Line, Map, Zone};
use crate::trace::{Being, Trace};
use crate::worlds::grid::{Aim, Balk, Log, Origin, PieceId, Record, Voice, World, ZoneId};

#[derive(Debug)]
pub(crate) struct GridTracer {
    trace: Trace,
    /// Each with the tick from which its costs are next due to be surveyed.
    followed: Vec<(PieceId, u64)>,
    /// As they stood when the map was last written.
    gates: Option<Vec<(ZoneId, bool)>>,
}

/// How often in a run each character's costs are surveyed, if its routes give no other cause.
const SURVEYS: u64 = 40;

impl GridTracer {
    pub(crate) fn new(
        world: &World<'_>,
        audience: Audience<'_>,
        log: &mut Log,
    ) -> Result<Self, Stranger> {
        let mut trace = Trace::new();
        trace.learn_words(&world.stage.scene.scope.tags);
        let (mut characters, mut things) = (Vec::new(), Vec::new());
        for piece in world.stage.pieces.ids() {
            trace.name(piece.into(), &world.name(piece));
            let names = [
                trace.name_of(piece.into()),
                world.stage.kind(piece).name.clone(),
            ];
            match world.character(piece) {
                Some(_) => characters.push((piece, names)),
                None => things.push(piece),
            }
        }
        let mut followed = audience.among(&characters)?;
        if !matches!(audience, Audience::Named(_)) {
            followed.extend(things.into_iter().take(MOST_THINGS));
        }
        followed.retain(|&piece| world.stage.pieces[piece].is_present);
        for &piece in &followed {
            log.follow(piece);
            // A resumed run's characters are not at rest.
            if let Some((character, notes)) = world.character(piece).zip(log.notes(piece)) {
                notes.thinking(&character.outlook(world.stage.now));
            }
        }
        Ok(Self {
            trace,
            followed: followed.into_iter().map(|piece| (piece, 0)).collect(),
            gates: None,
        })
    }

    /// The lines for the tick that was just played. Call it before the log is drained.
    pub(crate) fn lines(&mut self, world: &World<'_>, log: &mut Log) -> impl Iterator<Item = Line> {
        let (stage, tick) = (&world.stage, world.ticks - 1);
        self.trace.begin(tick, stage.now);
        if self.gates.as_deref() != Some(world.gates()) {
            self.gates = Some(world.gates().to_vec());
            let zones = stage.scene.zones.iter();
            let zones = zones.map(|(id, zone)| {
                Zone::new(stage.scene.scope.zones[id].clone(), zone.area.cells())
            });
            self.trace.add(
                None,
                Entry::Map(Box::new(Map::of(&stage.grid, zones.collect()))),
            );
        }
        let every = (world.length / SURVEYS).max(4);
        let (mut told, records) = (Vec::new(), log.take_records());
        let mut last_words = HashMap::new();
        for (position, record) in records.iter().enumerate() {
            self.note(record, world, log, &mut told);
            let earlier = &records[..position];
            match *record {
                Record::Routed { who, ref choice } if choice.detour.is_notable() => {
                    if let Some((_, due)) =
                        self.followed.iter_mut().find(|(piece, _)| *piece == who)
                    {
                        *due = due.saturating_sub(every * 3 / 4);
                    }
                }
                Record::Stirred {
                    who, ref origin, ..
                } => {
                    if let Some(notes) = log.notes(who) {
                        notes.account_for_stirring(match origin {
                            Origin::Told => last_told(earlier, None, world).unwrap_or_default(),
                            Origin::Silent(key) => {
                                format!("That is an effect of `{key}` in the scenario.")
                            }
                        });
                    }
                }
                Record::Left { who } if log.is_following(who) => {
                    last_words.extend(last_told(earlier, Some(who), world).map(|text| (who, text)));
                }
                _ => {}
            }
        }
        records.into_iter().for_each(|record| log.note(|| record));
        for (who, due) in &mut self.followed {
            let (piece, kind) = (&stage.pieces[*who], stage.kind(*who));
            let Some(notes) = log.notes(*who) else {
                continue;
            };
            notes.stands_at(piece.cell.place(stage.grid.area()));
            let being = world.character(*who).map_or(Being::Thing, |character| {
                Being::Feeling(character, kind.groups.first())
            });
            if let Being::Feeling(character, _) = being {
                piece.stats.iter().for_each(|(stat, &value)| {
                    notes.stat(stage.scene.scope.stats[stat].clone(), value)
                });
                if kind.has_routes && tick >= *due {
                    *due = tick + every;
                    notes.surveyed(
                        &stage.grid,
                        &stage.costs(*who, &character.outlook(stage.now)),
                    );
                }
            }
            self.trace.follow((*who).into(), being, stage.now, notes);
        }
        told.into_iter()
            .for_each(|(who, entry)| self.trace.add(who, entry));
        for (who, _) in self
            .followed
            .extract_if(.., |(who, _)| !stage.pieces[*who].is_present)
        {
            self.trace.leave(who.into(), last_words.remove(&who));
        }
        self.trace.drain()
    }

    /// The last line.
    pub(crate) fn end(&mut self, world: &World<'_>) -> impl Iterator<Item = Line> {
        self.trace.add(
            None,
            Entry::End {
                ending: world.ending_name(),
            },
        );
        self.trace.drain()
    }

    /// What a character's own observer does not hear. The story goes in `told`, since it may be about anyone.
    fn note(
        &self,
        record: &Record,
        world: &World<'_>,
        log: &mut Log,
        told: &mut Vec<(Option<Name>, Entry)>,
    ) {
        let scene = world.stage.scene;
        let named = |aim: Option<Aim>| aim.map(|aim| Name::from(world.aim_name(aim)));
        let mut tell =
            |source: Option<PieceId>, target: Option<PieceId>, entry: &dyn Fn() -> Entry| {
                let parties = || source.into_iter().chain(target);
                let followed = parties().find(|&party| log.is_following(party));
                if followed.is_some() || parties().next().is_none() {
                    told.push((followed.map(|who| self.trace.name_of(who.into())), entry()));
                }
            };
        match record {
            Record::Told {
                source,
                target,
                text,
                voice,
            } => {
                let text = || world.phrase(text, *source, *target);
                match voice {
                    Voice::Speaker => tell(*source, None, &|| Entry::Said { text: text() }),
                    Voice::Narrator => tell(*source, target.and_then(Aim::piece), &|| {
                        Entry::Told { text: text() }
                    }),
                }
            }
            Record::Gossiped {
                teller,
                hearer,
                event,
                is_believed,
            } => tell(Some(*teller), Some(*hearer), &|| Entry::Told {
                text: world.gossip(*teller, *hearer, event, *is_believed),
            }),
            Record::Began { who, action, aim } => {
                if let Some(notes) = log.notes(*who) {
                    notes.add(Entry::Began {
                        action: scene.scope.actions[*action].clone(),
                        target: named(*aim),
                        words: scene.actions[*action]
                            .intent()
                            .map(|intent| world.phrase(intent, Some(*who), *aim)),
                    });
                }
            }
            Record::Ended {
                who,
                action,
                status,
            } => {
                if let Some(notes) = log.notes(*who) {
                    notes.add(Entry::Ended {
                        action: scene.scope.actions[*action].clone(),
                        result: (*status).into(),
                    });
                }
            }
            Record::Routed { who, choice } => {
                if let Some(notes) = log.notes(*who) {
                    notes.add_route(
                        named(Some(choice.aim)),
                        choice.cells.clone(),
                        Some(choice.detour.clone()),
                        choice.reach,
                    );
                }
            }
            Record::Balked { who, action, why } => {
                if let Some(notes) = log.notes(*who) {
                    let why = match why {
                        Balk::NoTarget => "had no target",
                        Balk::Needs => "lacked what it needs",
                        Balk::NoWay => "found no way to get in place",
                        Balk::Chance => "failed by chance",
                    };
                    notes.failed(scene.scope.actions[*action].clone(), why);
                }
            }
            Record::Planned {
                who,
                aim,
                cells,
                reach,
            } => {
                if let Some(notes) = log.notes(*who) {
                    notes.add_route(named(*aim), cells.clone(), None, *reach);
                }
            }
            _ => {}
        }
    }
}

/// The last sentence of the story among `records`; with a `party`, the last that it has a part in.
fn last_told(records: &[Record], party: Option<PieceId>, world: &World<'_>) -> Option<String> {
    records.iter().rev().find_map(|record| {
        let Record::Told {
            source,
            target,
            text,
            voice,
        } = record
        else {
            return None;
        };
        let has_part = party.is_none() || [*source, target.and_then(Aim::piece)].contains(&party);
        let text = has_part.then(|| world.phrase(text, *source, *target))?;
        Some(match (voice, source) {
            (Voice::Speaker, Some(speaker)) => format!("{} says, \"{text}\"", world.name(*speaker)),
            _ => text,
        })
    })
}
