//! A run as a story: who felt what, why, and what they did about it.
//!
//! A fight is mostly repetition. The short story keeps every change of mood, and leaves out a
//! deed, feeling or intention that was told a moment ago.

use std::time::Duration;

use affect_core::{Emotion, Name, Pad};
use appraisal::{Appraised, Via};
use behavior_net::{Explanation, Weighing};
use hashbrown::HashMap;

use super::news::News;
use super::stress::{self, StressStory};
use super::{counted, listed};
use crate::worlds::grid::{ActionId, Aim, PieceId, Record, RouteChoice, Voice, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Length {
    Short,
    /// For a player, who must see every deed and what it stirs.
    Live,
    Whole,
}

const WORTH_TELLING: f32 = 0.3;
/// The same for a feeling with no deed to account for it, and for a player.
const NOTICEABLE: f32 = 0.1;
/// How much stronger a feeling must be to be told again while it is old news.
const STRONGER: f32 = 0.25;
/// How far from 0 a relation must be to count as liking or disliking.
const MINDED: f32 = 0.15;
const FEELINGS_A_DEED: usize = 2;
const LINES_A_TICK: usize = 24;

#[derive(Debug)]
pub(crate) struct Story {
    length: Length,
    /// Under a spotlight, a deed is the same news whoever else does it, and to whom.
    pub(crate) star: Option<PieceId>,
    deeds: News<String, ()>,
    feelings: News<(PieceId, Emotion), f32>,
    intentions: News<(PieceId, ActionId, Option<Aim>), ()>,
    choices: News<(PieceId, Name), ()>,
    routes: News<(PieceId, Aim), ()>,
    threads: HashMap<PieceId, Thread>,
    stress: StressStory,
}

/// What the story keeps in mind about one character.
#[derive(Debug, Default)]
struct Thread {
    /// Since its mood last changed: each emotion's total, and how often it was felt.
    felt: Vec<(Emotion, f32, usize)>,
    last_felt: Option<Duration>,
    intention: Option<(ActionId, Option<Aim>)>,
    /// Its mood has changed, and what it does about that is not yet told.
    has_turned: bool,
}

/// A deed and the feelings that it raised.
#[derive(Default)]
struct Passage {
    text: Option<String>,
    is_news: bool,
    felt: Vec<(PieceId, Appraised)>,
    turns: Vec<String>,
}

impl Story {
    pub(crate) fn new(length: Length) -> Self {
        Self {
            length,
            star: None,
            deeds: News::new(),
            feelings: News::new(),
            intentions: News::new(),
            choices: News::new(),
            routes: News::new(),
            threads: HashMap::new(),
            stress: StressStory::default(),
        }
    }

    /// The lines for the tick that was just played, and then its `postscript`.
    pub(crate) fn tell(
        &mut self,
        records: impl Iterator<Item = Record>,
        postscript: Option<String>,
        world: &World<'_>,
    ) -> Vec<String> {
        let now = world.stage.now;
        let mut lines = Vec::new();
        let (mut passage, mut has_event) = (Passage::default(), false);
        let mut is_instinct_next = false;
        for record in records {
            let starts_passage = match record {
                Record::Told { .. }
                | Record::Gossiped { .. }
                | Record::Chose { .. }
                | Record::Deliberated { .. }
                | Record::Began { .. }
                | Record::Ended { .. } => true,
                Record::Happened { .. } => has_event,
                _ => false,
            };
            if starts_passage {
                self.close(std::mem::take(&mut passage), world, &mut lines);
                has_event = false;
            }
            match record {
                Record::Told {
                    source,
                    target,
                    text,
                    voice,
                } => {
                    let gist = self
                        .star
                        .map(|star| format!("{} {text}", source == Some(star)));
                    let text = match (world.phrase(&text, source, target), source, voice) {
                        (words, Some(speaker), Voice::Speaker) => {
                            format!("{} says, \"{words}\"", world.name(speaker))
                        }
                        (text, ..) => text,
                    };
                    passage.is_news =
                        self.deeds
                            .is_news(gist.unwrap_or_else(|| text.clone()), (), now, |()| {
                                self.length == Length::Live
                            });
                    passage.is_news |= std::mem::take(&mut is_instinct_next);
                    passage.text = Some(text);
                }
                Record::Happened {
                    event,
                    source,
                    target,
                } => {
                    has_event = true;
                    passage.text.get_or_insert_with(|| {
                        let party = |word, piece: Option<PieceId>| {
                            piece
                                .map(|piece| format!(" {word} {}", world.name(piece)))
                                .unwrap_or_default()
                        };
                        format!(
                            "\"{}\"{}{}.",
                            world.stage.scene.scope.events[event],
                            party("by", source),
                            party("befalls", target)
                        )
                    });
                }
                Record::Felt { who, emotion } => {
                    self.note_feeling(who, emotion.emotion, emotion.intensity.get(), now);
                    passage.felt.push((who, emotion));
                }
                Record::Gossiped {
                    teller,
                    hearer,
                    event,
                    is_believed,
                } => {
                    passage.text = Some(world.gossip(teller, hearer, &event, is_believed));
                    passage.is_news = is_believed;
                }
                Record::Related {
                    who,
                    other,
                    from,
                    to,
                } => {
                    let [was, is] = [from, to].map(|relation| {
                        usize::from(relation.get() > -MINDED)
                            + usize::from(relation.get() >= MINDED)
                    });
                    if was != is || self.length == Length::Whole {
                        let standing = ["dislikes", "hardly minds", "likes"][is];
                        passage.turns.push(format!(
                            "{} now {standing} {} ({to:.2}).",
                            world.name(who),
                            world.actor_name(other)
                        ));
                    }
                }
                Record::Stirred {
                    who,
                    emotion,
                    amount,
                    ..
                } => self.note_feeling(who, emotion, amount.get().max(0.0), now),
                Record::Turned { who, to, .. } => passage.turns.push(self.turn(who, to, world)),
                Record::Began { who, action, aim } => {
                    lines.extend(self.intention(who, action, aim, world))
                }
                Record::Chose { who, why, rival } => {
                    lines.extend(self.choice(who, &why, rival.as_deref(), world))
                }
                Record::Deliberated { who, why } => {
                    lines.extend(self.stress.decision(who, &why, self.length, world))
                }
                Record::Coped { who, coping } => {
                    passage
                        .turns
                        .extend(self.stress.coping(who, &coping, self.length, world))
                }
                Record::Responded {
                    who,
                    response,
                    stimulus,
                    has_words,
                } => {
                    // What startles is news however often it happens, and so is the instinct.
                    (passage.is_news, is_instinct_next) = (true, has_words);
                    passage.turns.extend(
                        (!has_words).then(|| stress::response(who, response, stimulus, world)),
                    );
                }
                Record::Routed { who, choice } => lines.extend(self.route(who, &choice, world)),
                Record::Ended { .. }
                | Record::Planned { .. }
                | Record::Balked { .. }
                | Record::Moved { .. }
                | Record::Changed { .. }
                | Record::Left { .. } => {}
            }
        }
        self.close(passage, world, &mut lines);
        if self.length == Length::Short && lines.len() > LINES_A_TICK {
            let untold = lines.split_off(LINES_A_TICK).len();
            lines.push(format!("(and {})", counted(untold, "more line")));
        }
        lines.extend(postscript);
        let stamp = format!("{:.1}s", now.as_secs_f64());
        let stamps = std::iter::once(stamp.as_str()).chain(std::iter::repeat(""));
        stamps
            .zip(lines)
            .map(|(stamp, line)| format!("{stamp:>7}  {line}"))
            .collect()
    }

    fn close(&mut self, mut passage: Passage, world: &World<'_>, lines: &mut Vec<String>) {
        let is_whole = self.length == Length::Whole;
        passage
            .felt
            .sort_by(|a, b| b.1.intensity.get().total_cmp(&a.1.intensity.get()));
        let mut told: Vec<(PieceId, Appraised)> = Vec::new();
        for (who, felt) in passage.felt {
            let intensity = felt.intensity.get();
            let has_room = told.len() < FEELINGS_A_DEED
                && told.iter().all(|&(other, _)| other != who)
                && intensity
                    >= if felt.via == Via::Senses && self.length == Length::Short {
                        WORTH_TELLING
                    } else {
                        NOTICEABLE
                    };
            if is_whole
                || has_room
                    && self.feelings.is_news(
                        (who, felt.emotion),
                        intensity,
                        world.stage.now,
                        |old| self.length == Length::Live || intensity >= old + STRONGER,
                    )
            {
                told.push((who, felt));
            }
        }
        let indent = if passage.text.is_some() { "  " } else { "" };
        if is_whole || passage.is_news || !told.is_empty() || !passage.turns.is_empty() {
            lines.extend(passage.text);
        }
        let feelings = told.iter().filter_map(|(who, felt)| {
            world.describing(*who, |describer| {
                format!("{} feels {}.", world.name(*who), describer.words(felt))
            })
        });
        lines.extend(
            feelings
                .chain(passage.turns)
                .map(|line| format!("{indent}{line}")),
        );
    }

    fn note_feeling(&mut self, who: PieceId, emotion: Emotion, intensity: f32, now: Duration) {
        let thread = self.threads.entry(who).or_default();
        thread.last_felt = Some(now);
        match thread.felt.iter_mut().find(|(known, ..)| *known == emotion) {
            Some((_, total, count)) => (*total, *count) = (*total + intensity, *count + 1),
            None => thread.felt.push((emotion, intensity, 1)),
        }
    }

    fn turn(&mut self, who: PieceId, to: usize, world: &World<'_>) -> String {
        let (name, mood) = (
            world.name(who),
            world.mood_name(who, to).as_str().to_uppercase(),
        );
        let thread = self.threads.entry(who).or_default();
        thread.has_turned = true;
        let felt = std::mem::take(&mut thread.felt);
        let Some(character) = world
            .character(who)
            .filter(|_| thread.last_felt == Some(world.stage.now))
        else {
            return format!("{name} drifts back to {mood}.");
        };
        // An emotion counts by how far it pushed the way that the mood went.
        let temperament = character.archetype().profile().temperament();
        let [now, rest]: [[f32; 3]; 2] = [
            character.felt(world.stage.now).pad().into(),
            temperament.resting_mood().into(),
        ];
        let along = |push: Pad| {
            <[f32; 3]>::from(push)
                .iter()
                .enumerate()
                .map(|(axis, push)| push * (now[axis] - rest[axis]))
                .sum::<f32>()
        };
        let mut pushes: Vec<_> = felt
            .into_iter()
            .map(|(emotion, total, count)| {
                (total * along(temperament.push_of(emotion)), emotion, count)
            })
            .collect();
        pushes.sort_by(|a, b| b.0.total_cmp(&a.0));
        let strongest = pushes.first().map_or(0.0, |push| push.0);
        let main = pushes
            .iter()
            .take(3)
            .filter(|push| push.0 >= strongest / 3.0 || push.0 == strongest)
            .map(|&(_, emotion, count)| {
                let name = temperament
                    .vocabulary()
                    .name(emotion)
                    .unwrap_or("?")
                    .replace('_', "-");
                if count > 1 {
                    format!("{name} ×{count}")
                } else {
                    name
                }
            });
        format!(
            "{name} turns {mood}, from {}.",
            listed(&main.collect::<Vec<_>>())
        )
    }

    fn intention(
        &mut self,
        who: PieceId,
        id: ActionId,
        aim: Option<Aim>,
        world: &World<'_>,
    ) -> Option<String> {
        let scene = world.stage.scene;
        let intent = match (scene.actions[id].intent(), self.length) {
            (Some(intent), _) => world.phrase(intent, Some(who), aim),
            (None, Length::Whole) => format!("starts \"{}\"", scene.scope.actions[id]),
            (None, _) => return None,
        };
        let thread = self.threads.entry(who).or_default();
        let has_changed = thread.intention.replace((id, aim)) != Some((id, aim));
        let has_turned = std::mem::take(&mut thread.has_turned) && has_changed;
        let is_news = has_changed
            && self
                .intentions
                .is_news((who, id, aim), (), world.stage.now, |()| has_turned);
        let mood = world
            .stage
            .mood(who)
            .filter(|_| has_turned)
            .map(|mood| format!(", now {},", mood.name()))
            .unwrap_or_default();
        (is_news || self.length == Length::Whole)
            .then(|| format!("{}{mood} {intent}.", world.name(who)))
    }

    fn choice(
        &mut self,
        who: PieceId,
        why: &Explanation,
        rival: Option<&Weighing>,
        world: &World<'_>,
    ) -> Option<String> {
        let weighed = |option: &Weighing| {
            format!(
                "\"{}\" ({:.2})",
                option.name.as_str().replace('_', " "),
                option.execution_value
            )
        };
        let is_news = self.choices.is_news(
            (who, why.weighing.name.clone()),
            (),
            world.stage.now,
            |()| false,
        );
        (is_news || self.length == Length::Whole).then(|| {
            let goal = why.chains.iter().find(|chain| chain.activation > 0.0);
            let goal = goal
                .map(|chain| {
                    format!(
                        ", for the goal \"{}\"",
                        chain.goal_name.as_str().replace('_', " ")
                    )
                })
                .unwrap_or_default();
            let rival = rival
                .map(|rival| format!(" over {}", weighed(rival)))
                .unwrap_or_default();
            format!(
                "{} chooses {}{rival}{goal}.",
                world.name(who),
                weighed(&why.weighing)
            )
        })
    }

    fn route(&mut self, who: PieceId, choice: &RouteChoice, world: &World<'_>) -> Option<String> {
        let RouteChoice { aim, detour, .. } = choice;
        let (taken, shortest, is_detour) = (&detour.cost, &detour.shortest, detour.is_notable());
        let (reason, _) = detour.reason()?;
        (self.length == Length::Whole || is_detour && self.routes.is_news((who, *aim), (), world.stage.now, |()| false)).then(|| {
            format!(
                "  {} walks {:.0} cells instead of {:.0}: with \"{}\" counted, the short way costs {:.0} and this one {:.0}.",
                world.name(who), taken.length, shortest.length, reason.as_str().replace('_', " "), shortest.total, taken.total,
            )
        })
    }
}
