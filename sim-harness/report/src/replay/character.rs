//! All that the page shows of one character.

use affect_core::Name;
use affect_trace::explain::{Moment, Topic, coping_words};
use affect_trace::line::Brain;
use affect_trace::line::{Entry, Line, State};
use serde::Serialize;
use serde_json::json;

use super::track::{Stamp, Tracks};

#[derive(Debug)]
pub(crate) struct CharacterTracks {
    pub(crate) card: Card,
    /// What the map needs, which the page holds for everyone.
    pub(crate) overview: Tracks,
    /// What the page unpacks when this character is chosen.
    pub(crate) detail: Tracks,
    pub(crate) moment: Moment,
    emotions: Vec<Name>,
    /// What this tick has changed, to be put into words when it is over.
    stale: [bool; Topic::ALL.len()],
    is_doing_stale: bool,
    /// The tick at which it went.
    pub(crate) left: Option<u64>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Card {
    pub(crate) name: Name,
    pub(crate) side: Option<Name>,
    pub(crate) thing: bool,
    pub(crate) moods: Vec<Name>,
}

impl CharacterTracks {
    pub(crate) fn new(card: Card, moment: Moment) -> Self {
        Self {
            card,
            overview: Tracks::default(),
            detail: Tracks::default(),
            moment,
            emotions: Vec::new(),
            stale: Default::default(),
            is_doing_stale: false,
            left: None,
        }
    }

    pub(crate) fn add(&mut self, line: &Line, stamp: Stamp) {
        self.moment.add(line);
        for (is_stale, topic) in self.stale.iter_mut().zip(Topic::ALL) {
            *is_stale |= topic.hangs_on(&line.entry);
        }
        let (overview, detail) = (&mut self.overview, &mut self.detail);
        match &line.entry {
            Entry::Moved { to } => overview.set("single", "place", stamp, &to.map(number)),
            Entry::Left { .. } => {
                (self.left, self.is_doing_stale) = (Some(line.tick), true);
                overview.set("single", "place", stamp, &());
            }
            Entry::Senses(senses) => overview.set("single", "senses", stamp, senses),
            Entry::Shift(shift) => {
                let step = json!({
                    "from": hundredths(shift.from), "to": hundredths(shift.to), "text": shift.text,
                    "id": shift.event.as_ref().map(|event| event.id.to_string()), "what": shift.event.as_ref().map(ToString::to_string),
                });
                detail.add("step", shift.with.as_str(), stamp, &step);
            }
            Entry::Mood(turn) => {
                self.is_doing_stale = true;
                overview.set("single", "mood", stamp, &turn.mood);
            }
            Entry::Said { text } => overview.add("single", "words", stamp, text),
            Entry::State(state) => self.stand(state, stamp),
            Entry::Coping(coping) => {
                detail.set("coping", "mode", stamp, &coping_words(coping.mode))
            }
            Entry::Memory(memory) => {
                let card = json!({
                    "what": memory.event.to_string(), "from": memory.from, "place": memory.place,
                    "importance": memory.importance, "credence": memory.credence, "emotions": memory.emotions,
                });
                detail.set("memory", &memory.event.id.to_string(), stamp, &card);
            }
            Entry::Forgot { id } => detail.set("memory", &id.to_string(), stamp, &()),
            Entry::Relation { with, relation } => {
                overview.set("relation", with.as_str(), stamp, &hundredths(*relation))
            }
            Entry::Choice(choice) => {
                self.is_doing_stale |= !choice.starts.is_empty();
                let level = choice.level.as_ref().map_or("", Name::as_str);
                detail.set(
                    "brain",
                    level,
                    stamp,
                    &drawing(&choice.brain, &choice.starts),
                );
            }
            Entry::Began { .. } | Entry::Ended { .. } => {
                self.is_doing_stale = true;
                overview.set("single", "route", stamp, &());
            }
            Entry::Route(route) => {
                let detour = route.detour.as_ref().filter(|detour| detour.is_notable());
                let shortest = detour.map(|detour| &detour.shortest_cells);
                overview.set(
                    "single",
                    "route",
                    stamp,
                    &json!({ "cells": route.cells, "shortest": shortest }),
                );
            }
            Entry::Heat(heat) => detail.set("heat", heat.layer.as_str(), stamp, heat),
            _ => {}
        }
    }

    /// Call it when the tick's last line is in.
    pub(crate) fn close(&mut self, stamp: Stamp) {
        for (is_stale, topic) in std::mem::take(&mut self.stale).into_iter().zip(Topic::ALL) {
            if is_stale {
                self.detail
                    .set("why", topic.name(), stamp, &self.moment.section(topic));
            }
        }
        if std::mem::take(&mut self.is_doing_stale) {
            self.overview
                .set("single", "doing", stamp, &self.moment.doing());
            self.detail
                .set("single", "answer", stamp, &self.moment.answer());
        }
    }

    fn stand(&mut self, state: &State, stamp: Stamp) {
        for (axis, value) in ["pleasure", "arousal", "dominance"]
            .into_iter()
            .zip(state.pad.into_iter().flatten())
        {
            self.detail.set("pad", axis, stamp, &hundredths(value));
        }
        let before = std::mem::replace(
            &mut self.emotions,
            state.emotions.names().cloned().collect(),
        );
        let faded = before
            .iter()
            .filter(|&name| state.emotions.get(name).is_none());
        for (name, level) in state.emotions.iter().chain(faded.map(|name| (name, &0.0))) {
            self.detail
                .set("emotion", name.as_str(), stamp, &hundredths(*level));
        }
        for (name, value) in state.stats.iter() {
            self.detail.set(
                "stat",
                name.as_str(),
                stamp,
                &number((value * 100.0).round() / 100.0),
            );
        }
    }
}

/// What the page draws of a brain. A network's is written at every tick, so it is kept short.
fn drawing(brain: &Brain, starts: &[Name]) -> serde_json::Value {
    match brain {
        Brain::Network { behaviors, .. } => {
            let rows = behaviors.iter().map(|behavior| {
                let goals = behavior
                    .goals
                    .iter()
                    .map(|(goal, &given)| (goal, hundredths(given)));
                let numbers =
                    [behavior.value, behavior.threshold, behavior.executability].map(hundredths);
                json!([
                    behavior.name,
                    numbers,
                    u8::from(behavior.selected),
                    goals.collect::<Vec<_>>()
                ])
            });
            json!({ "brain": "network", "behaviors": rows.collect::<Vec<_>>() })
        }
        other => {
            let mut drawing = json!(other);
            drawing["starts"] = json!(starts);
            drawing
        }
    }
}

fn hundredths(value: f64) -> i32 {
    (value * 100.0).round() as i32
}

/// Without `.0` where it is whole.
fn number(value: f64) -> serde_json::Value {
    if value.fract() == 0.0 && value.abs() < 1e15 {
        json!(value as i64)
    } else {
        json!(value)
    }
}
