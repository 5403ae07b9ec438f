//! What passes between a population and the game: commands and cues out, and in, its conditions and how actions ended.

use affect_core::{ActorId, Emotion, EmotionView, Felt, Intensity, Name, OutOfRange, Tag};
use behavior_tree::{LeafKind, Status};

use super::Population;
use crate::agent::Cued;
use crate::command::{Command, CommandId, Issued};
use crate::error::Error;
use crate::ids::{EntityId, Id};
use crate::output::{Cue, Output};
use crate::truth::Truth;

/// What the game knows once it has been told all.
pub(super) fn cued(mood: usize, felt: &Felt<'_>, watches: &[(Emotion, Intensity)]) -> Cued {
    let reached = watches
        .iter()
        .enumerate()
        .map(|(bit, &(emotion, level))| u64::from(felt.level(emotion) >= level) << bit);
    Cued {
        mood,
        levels: reached.sum(),
    }
}

impl Population {
    /// Says how far one of the conditions of `who` holds, from now on. Until then it does not hold.
    pub fn set_condition(
        &mut self,
        who: ActorId,
        condition: &str,
        truth: impl Into<Truth>,
    ) -> Result<(), Error> {
        let slot = self.roster.require(who)?;
        let archetype = self
            .roster
            .kind(slot)
            .archetype
            .as_ref()
            .ok_or(Error::NoMind(who))?;
        let asked = archetype
            .leaves()
            .iter()
            .filter(|leaf| leaf.kind() != LeafKind::Action && !leaf.is_built_in());
        let (names, tag) = (asked.map(|leaf| leaf.name()), Tag::new(condition));
        if names.clone().all(|name| name.tag() != tag) {
            return Err(Error::unknown(
                "condition",
                condition,
                names.map(Name::as_str),
            ));
        }
        self.answer(slot, tag, truth.into());
        Ok(())
    }

    #[doc(hidden)]
    pub fn answer(&mut self, who: EntityId, condition: Tag, Truth(truth): Truth) {
        let conditions = &mut self.roster.entities[who].conditions;
        let old = conditions
            .extract_if(.., |(known, _)| *known == condition)
            .last();
        let position = conditions.partition_point(|&(known, _)| known < condition);
        if let Some(truth) = truth {
            conditions.insert(position, (condition, truth));
        }
        if old.map(|(_, old)| old) != truth {
            self.wake(who);
        }
    }

    /// Says how a start or a walk has ended. The brain hears of it in its next turn.
    pub fn finish(&mut self, id: CommandId, has_succeeded: bool) -> Result<(), Error> {
        self.settle(id, has_succeeded).map(drop)
    }

    /// The same, and gives whose command it was.
    #[doc(hidden)]
    pub fn settle(
        &mut self,
        id: CommandId,
        has_succeeded: bool,
    ) -> Result<(EntityId, &Issued), Error> {
        let (who, is_it) = (id.slot(), |issued: &Issued| {
            issued.is_under_way() && issued.command.id() == id
        });
        let agent = self
            .agents
            .as_slice()
            .get(who.position())
            .and_then(Option::as_ref);
        let position = agent.and_then(|agent| agent.state.commands.iter().position(is_it));
        let position = position.ok_or(Error::StaleCommand(id))?;
        self.wake(who);
        let agent = self.agents[who].as_mut().ok_or(Error::StaleCommand(id))?;
        let issued = &mut agent.state.commands[position];
        issued.result = Some(Status::from(has_succeeded));
        Ok((who, issued))
    }

    /// The starts and walks that are under way, as a game needs them after a restore. It goes through the whole population.
    pub fn running(&self) -> impl Iterator<Item = &Command> {
        let commands = self
            .agents
            .as_slice()
            .iter()
            .flatten()
            .flat_map(|agent| &agent.state.commands);
        commands
            .filter(|issued| issued.is_under_way())
            .map(|issued| &issued.command)
    }

    /// Gives a [`Cue::Crossed`] whenever anyone's `emotion` reaches `level` or falls below it. Up to 64 can be watched.
    pub fn watch(&mut self, emotion: Emotion, level: Intensity) -> Result<(), Error> {
        if !self.watches.contains(&(emotion, level)) {
            OutOfRange::check(self.watches.len() + 1, 1..=64)
                .map_err(Error::of("the watched levels"))?;
            self.watches.push((emotion, level));
        }
        Ok(())
    }

    #[doc(hidden)]
    pub fn hand_over(&mut self, Output { commands, cues }: &mut Output) {
        self.cue_feelings();
        commands.clear();
        commands.append(&mut self.halts);
        cues.clear();
        cues.append(&mut self.cues);
        // Only now, so that the game never hears of what was halted within one step.
        for position in self.with_news.drain(..) {
            let chunk = &mut self.chunks[position];
            chunk.has_news = false;
            for who in chunk.starters.drain(position) {
                let issued = self.agents[who]
                    .iter_mut()
                    .flat_map(|agent| &mut agent.state.commands);
                for issued in issued.filter(|issued| issued.command.id() == CommandId::UNSENT) {
                    self.command_count += 1;
                    issued
                        .command
                        .set_id(CommandId::new(self.command_count, who));
                    commands.push(issued.command.clone());
                }
            }
        }
    }

    /// Compares with what the game was last told, so that no cue depends on when an appraisal was made.
    pub(super) fn cue_feelings(&mut self) {
        self.with_news.sort_unstable();
        for &position in &self.with_news {
            for slot in self.chunks[position].stirred.drain(position) {
                let Some(agent) = &mut self.agents[slot] else {
                    continue;
                };
                let (who, moods, mood) = (
                    self.roster.id(slot),
                    self.roster.kind(slot).moods(),
                    self.roster.entities[slot].mood,
                );
                let new = match self.watches.is_empty() {
                    true => Cued { mood, levels: 0 },
                    false => cued(
                        mood,
                        &agent.character.felt(self.roster.clock.now),
                        &self.watches,
                    ),
                };
                let old = std::mem::replace(&mut agent.state.cued, new);
                if let Some((from, to)) = moods
                    .get(old.mood)
                    .zip(moods.get(mood))
                    .filter(|_| old.mood != mood)
                {
                    self.cues.push(Cue::Turned {
                        who,
                        from: from.name().clone(),
                        to: to.name().clone(),
                    });
                }
                for (bit, &(emotion, level)) in self.watches.iter().enumerate() {
                    if (old.levels ^ new.levels) >> bit & 1 == 1 {
                        self.cues.push(Cue::Crossed {
                            who,
                            emotion,
                            level,
                            is_rising: new.levels >> bit & 1 == 1,
                        });
                    }
                }
            }
        }
    }
}
