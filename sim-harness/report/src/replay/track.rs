//! Values over time, kept as the JSON that the page reads.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

/// Tracks by group and name, such as `emotion` and `fear`.
#[derive(Debug, Default)]
pub(crate) struct Tracks(BTreeMap<&'static str, BTreeMap<String, Track>>);

/// The ticks at which a value changed, and what it changed to.
#[derive(Debug, Default)]
struct Track {
    /// Each with where its value starts in `values`.
    changes: Vec<(u64, usize)>,
    /// Each is followed by a comma.
    values: String,
    /// Its values are what happened at their ticks, and do not hold after them.
    is_momentary: bool,
}

/// A tick of a run that keeps one change in every `stride` ticks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stamp {
    pub(crate) tick: u64,
    pub(crate) stride: u64,
}

impl Tracks {
    /// A value that holds until the next.
    pub(crate) fn set(
        &mut self,
        group: &'static str,
        name: &str,
        stamp: Stamp,
        value: &impl Serialize,
    ) {
        let (track, value) = (self.track(group, name), json(value));
        if track.last() != Some(&*value) {
            track.push(stamp, &value);
        }
    }

    /// Adds to the list of what happened at one tick.
    pub(crate) fn add(
        &mut self,
        group: &'static str,
        name: &str,
        stamp: Stamp,
        item: &impl Serialize,
    ) {
        let (track, item) = (self.track(group, name), json(item));
        track.is_momentary = true;
        if track
            .changes
            .last()
            .is_some_and(|&(tick, _)| tick == stamp.tick)
        {
            track.values.truncate(track.values.len() - "],".len());
            track.values.extend([",", &item, "],"]);
        } else {
            track.push(stamp, &format!("[{item}]"));
        }
    }

    /// Keeps only what still holds at `tick`, and all that came later.
    pub(crate) fn forget_before(&mut self, tick: u64) {
        let forget = |track: &mut Track| {
            let whole = std::mem::take(track);
            let earlier = whole.changes.partition_point(|&(then, _)| then < tick);
            let holds = earlier
                .checked_sub(1)
                .filter(|&last| !whole.is_momentary && whole.value(last) != "null");
            for position in holds.unwrap_or(earlier)..whole.changes.len() {
                track.push(
                    Stamp {
                        tick: whole.changes[position].0.max(tick),
                        stride: 1,
                    },
                    whole.value(position),
                );
            }
            track.is_momentary = whole.is_momentary;
            !track.changes.is_empty()
        };
        self.0
            .values_mut()
            .for_each(|tracks| tracks.retain(|_, track| forget(track)));
    }

    pub(crate) fn thin(&mut self, stride: u64) {
        for track in self.0.values_mut().flat_map(BTreeMap::values_mut) {
            let whole = std::mem::take(track);
            for (position, &(tick, _)) in whole.changes.iter().enumerate() {
                track.push(Stamp { tick, stride }, whole.value(position));
            }
            track.is_momentary = whole.is_momentary;
        }
        // What came and went between two ticks that are kept is not worth a track.
        let is_fleeting = |track: &Track| {
            matches!(track.changes[..], [(came, _), (went, _)] if came / stride == went / stride)
                && track.last() == Some("null")
        };
        self.0
            .values_mut()
            .for_each(|tracks| tracks.retain(|_, track| !is_fleeting(track)));
    }

    pub(crate) fn bytes(&self) -> usize {
        let tracks = self.0.values().flat_map(BTreeMap::values);
        tracks
            .map(|track| track.values.len() + size_of_val(&track.changes[..]) + 100)
            .sum()
    }

    /// `{group: {name: {steps, values}}}`, where each step is the ticks since the last change.
    pub(crate) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let comma = |position| if position == 0 { "" } else { "," };
        out.write_all(b"{")?;
        for (position, (group, tracks)) in self.0.iter().enumerate() {
            write!(out, "{}{}:{{", comma(position), json(group))?;
            for (position, (name, track)) in tracks.iter().enumerate() {
                let ticks = track.changes.iter().map(|&(tick, _)| tick);
                let steps: Vec<_> = ticks
                    .scan(0, |last, tick| Some(tick - std::mem::replace(last, tick)))
                    .collect();
                let values = track.values.trim_end_matches(',');
                write!(
                    out,
                    r#"{}{}:{{"steps":{},"values":[{values}]}}"#,
                    comma(position),
                    json(&name),
                    json(&steps)
                )?;
            }
            out.write_all(b"}")?;
        }
        out.write_all(b"}")
    }

    fn track(&mut self, group: &'static str, name: &str) -> &mut Track {
        let tracks = self.0.entry(group).or_default();
        tracks.entry(name.to_owned()).or_default()
    }
}

impl Track {
    fn push(&mut self, Stamp { tick, stride }: Stamp, value: &str) {
        // The first stays, so that nobody is missing at the start.
        let is_outdone = |&mut (last, start): &mut (u64, usize)| {
            last == tick || start > 0 && last / stride == tick / stride
        };
        if let Some((_, start)) = self.changes.pop_if(is_outdone) {
            self.values.truncate(start);
        }
        self.changes.push((tick, self.values.len()));
        self.values.extend([value, ","]);
    }

    fn value(&self, position: usize) -> &str {
        let end = self
            .changes
            .get(position + 1)
            .map_or(self.values.len(), |&(_, start)| start);
        &self.values[self.changes[position].1..end - 1]
    }

    fn last(&self) -> Option<&str> {
        Some(self.value(self.changes.len().checked_sub(1)?))
    }
}

/// Our own types hold nothing that JSON cannot.
pub(crate) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_else(|_| "null".to_owned())
}
