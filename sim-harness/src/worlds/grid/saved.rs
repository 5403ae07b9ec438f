//! A world's state as it is saved, and the checks that let one be believed.

use std::borrow::Cow;

use pathfind::{Cell, Sightings};
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::{Deserialize, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_128;

use super::ids::{ById, PieceId, TeamId};
use super::lanes;
use super::log::Log;
use super::record::Aim;
use super::resolve::{Agent, Fate};
use super::stage::{Piece, Stage};
use super::work::Work;
use super::world::World;
use crate::worlds::expectation::Verdict;
use crate::worlds::fit::{Misfit, ensure};
use crate::{Character, SavedCharacter};

/// All that can change in a run. Two worlds of one scene with equal states go on alike.
///
/// Saves hold it under the names of its fields, and later releases must read them.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedWorld<'a, Agents = Vec<Option<SavedAgent<'a>>>> {
    ticks: u64,
    pieces: Cow<'a, ById<PieceId, Piece>>,
    sightings: Cow<'a, ById<TeamId, Sightings>>,
    agents: Agents,
    fate: Cow<'a, Fate>,
    verdicts: Cow<'a, [Verdict]>,
    ending: Option<usize>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedAgent<'a> {
    character: SavedCharacter,
    work: Cow<'a, Work>,
    rng: Xoshiro256PlusPlus,
}

/// Saves them one at a time, so that a crowd is never held twice.
struct Saving<'a>(&'a [Option<Agent>]);

impl Serialize for Saving<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|agent| {
            agent.as_ref().map(
                |Agent {
                     character,
                     work,
                     rng,
                 }| SavedAgent {
                    character: character.save(),
                    work: Cow::Borrowed(work),
                    rng: rng.clone(),
                },
            )
        }))
    }
}

/// Far from overflowing, and from what any run reaches.
const LARGEST_COUNT: u64 = 1 << 60;

impl World<'_> {
    pub(crate) fn state(&self) -> impl Serialize {
        self.state_with(Saving(self.agents.as_slice()))
    }

    /// The state with a hash in place of each lane's characters. Threads can share the making of its digest.
    pub(crate) fn state_in_short(&self) -> postcard::Result<impl Serialize> {
        let hash = |lane| postcard::to_stdvec(&Saving(lane)).map(|bytes| xxh3_128(&bytes));
        let agents = self.agents.as_slice();
        let hashes: postcard::Result<Vec<u128>> = if lanes::threads() > 1 {
            agents.par_chunks(lanes::WIDTH).map(hash).collect()
        } else {
            agents.chunks(lanes::WIDTH).map(hash).collect()
        };
        Ok(self.state_with(hashes?))
    }

    fn state_with<Agents>(&self, agents: Agents) -> SavedWorld<'_, Agents> {
        SavedWorld {
            ticks: self.ticks,
            pieces: Cow::Borrowed(&self.stage.pieces),
            sightings: Cow::Borrowed(&self.stage.sightings),
            agents,
            fate: Cow::Borrowed(&self.fate),
            verdicts: Cow::Borrowed(&self.verdicts),
            ending: self.ending,
        }
    }

    /// This world, which has not begun, as it was `saved`.
    pub(crate) fn restore(mut self, saved: SavedWorld<'_>) -> Result<Self, Misfit> {
        let (fresh, scene) = (&self.stage, self.stage.scene);
        let sizes = [
            saved.pieces.len(),
            saved.agents.len(),
            saved.sightings.len(),
            saved.verdicts.len(),
        ];
        ensure(
            sizes
                == [
                    fresh.pieces.len(),
                    fresh.pieces.len(),
                    fresh.sightings.len(),
                    self.verdicts.len(),
                ],
            "a list",
        )?;
        ensure(
            saved.ticks.max(saved.fate.events) < LARGEST_COUNT,
            "the clock",
        )?;
        ensure(
            saved
                .ending
                .is_none_or(|ending| ending < scene.endings.len()),
            "the ending",
        )?;
        ensure(saved.fate.fits(fresh), "the world")?;
        ensure(
            saved.pieces.iter().all(|(id, piece)| piece.fits(id, fresh)),
            "a character",
        )?;

        for ((who, agent), kept) in self.agents.iter_mut().zip(saved.agents) {
            ensure(agent.is_some() == kept.is_some(), "a character")?;
            if let Some((
                agent,
                SavedAgent {
                    character,
                    work,
                    rng,
                },
            )) = agent.as_mut().zip(kept)
            {
                let (character, _) = Character::restore(agent.character.archetype(), character);
                ensure(
                    character.actor().id() == who.into() && work.fits(fresh),
                    "a character",
                )?;
                *agent = Agent {
                    character,
                    work: work.into_owned(),
                    rng,
                };
            }
        }
        self.stage = Stage::new(
            scene,
            saved.pieces.into_owned(),
            saved.sightings.into_owned(),
        );
        saved
            .fate
            .gates
            .iter()
            .for_each(|&(zone, is_solid)| self.stage.set_gate(zone, is_solid));
        self.stage.now = self.time_of(saved.ticks.saturating_sub(1));
        (self.ticks, self.length, self.ending) =
            (saved.ticks, self.length.max(saved.ticks), saved.ending);
        (self.fate, self.verdicts) = (saved.fate.into_owned(), saved.verdicts.into_owned());
        Ok(self)
    }

    /// Makes the whole run this long, if that is longer than the scenario. A shorter one is only cut short.
    pub(crate) fn extend_to(&mut self, ticks: u64) {
        let was_over = self.ticks > 0 && self.ticks == self.length && self.ending.is_none();
        self.length = self.length.max(ticks);
        if was_over && self.ticks < self.length {
            // What was settled only because the run was over is open again.
            let now = self.stage.now;
            let last = self
                .verdicts
                .iter_mut()
                .filter(|verdict| [Verdict::Met(now), Verdict::Unmet(now)].contains(verdict));
            last.for_each(|verdict| *verdict = Verdict::Open);
            self.judge(&mut Log::default());
        }
    }
}

impl Stage<'_> {
    pub(super) fn has_cell(&self, cell: Cell) -> bool {
        self.grid.contains(cell)
    }

    pub(super) fn has_aim(&self, aim: Aim) -> bool {
        match aim {
            Aim::Piece(piece) => self.pieces.has(piece),
            Aim::Zone(zone) => self.scene.zones.has(zone),
            // A remembered place may lie off the map, but no further than a place can.
            Aim::Cell(cell) => cell.x.unsigned_abs().max(cell.y.unsigned_abs()) <= 1_000_000_000,
        }
    }
}

impl Piece {
    /// `fresh` is the stage as it was at the start.
    fn fits(&self, id: PieceId, fresh: &Stage<'_>) -> bool {
        let (first, scene) = (&fresh.pieces[id], fresh.scene);
        (self.kind, &self.actor, self.team) == (first.kind, &first.actor, first.team)
            && (self.stats.len(), self.did.len()) == (first.stats.len(), first.did.len())
            && self.stats.iter().all(|(_, value)| value.is_finite())
            && fresh.has_cell(self.cell)
            && self.mood < fresh.kind(id).moods().len().max(1)
            && self.doing.iter().all(|&action| scene.actions.has(action))
            && self
                .attacker
                .is_none_or(|attacker| fresh.pieces.has(attacker))
    }
}

impl Fate {
    fn fits(&self, stage: &Stage<'_>) -> bool {
        let is_known = |&(stat, owner, cause): &(_, _, Option<_>)| {
            stage.scene.stats.has(stat)
                && cause
                    .into_iter()
                    .chain([owner])
                    .all(|piece| stage.pieces.has(piece))
        };
        self.emptied.iter().all(is_known)
            && self
                .gates
                .iter()
                .all(|&(zone, _)| stage.scene.zones.has(zone))
    }
}
