//! What a trace has last written of one character, so that it writes only what changes.

mod brains;
mod heart;

use affect_core::{Name, Table};
use pathfind::Cell;

use super::cast::Cast;
use super::line::{Entry, Heat, State};
use super::notes::{Note, Notes};
use crate::Outlook;
use crate::prose::roughly;
use brains::Brains;
use heart::Heart;

#[derive(Debug, Default)]
pub(super) struct Follower {
    heart: Heart,
    brains: Brains,
    place: Option<[f64; 2]>,
    state: State,
    route: Vec<Cell>,
    heat: Table<Heat>,
}

/// A character as it stands when it is recorded.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub(super) outlook: &'a Outlook<'a>,
    pub(super) leaves: &'a [crate::Leaf],
}

impl Follower {
    /// Empties `notes` into `entries`. Things, and fighters with no feelings, are no `subject`.
    pub(super) fn catch_up(
        &mut self,
        subject: Option<Subject<'_>>,
        notes: &mut Notes,
        cast: &mut Cast,
        entries: &mut Vec<Entry>,
    ) {
        if let Some(subject) = subject {
            if !notes.is_mood_shown {
                let felt = subject.outlook.felt();
                notes
                    .heard
                    .push(Note::Found(felt.mood().index(), Some(felt.pad())));
            }
            self.heart.meet(subject, &notes.heard, cast, entries);
        }
        let mut event = None;
        for note in notes.heard.drain(..) {
            match (note, subject) {
                (Note::Noticed(noticed), _) => event = Some(noticed),
                (Note::Felt(felt), Some(subject)) => {
                    self.heart
                        .felt(&felt, event.as_deref(), subject, cast, entries)
                }
                (Note::Stirred(emotion, amount, text), Some(subject)) => {
                    self.heart.stirred(emotion, amount, text, subject, entries)
                }
                (Note::Found(mood, pad), Some(subject)) => {
                    self.heart.finds(mood, pad, subject, entries)
                }
                (Note::Ticked(level, tree, record), _) => {
                    let decision =
                        self.brains
                            .ticked(level, &tree, &record, &notes.failures, cast, entries);
                    self.brains.chose(decision, self.heart.mood(), entries)
                }
                (Note::Chose(decision), _) => {
                    self.brains.chose(*decision, self.heart.mood(), entries)
                }
                (Note::Plain(entry), _) => entries.extend(self.is_news(&entry).then_some(entry)),
                (_, None) => {}
            }
        }
        let mut state = State {
            stats: notes
                .stats
                .iter()
                .map(|(name, &value)| (name.clone(), roughly(value)))
                .collect(),
            ..State::default()
        };
        if let Some(subject) = subject {
            self.heart.catch_up(subject, cast, &mut state, entries);
        }
        let place = notes
            .place
            .take()
            .or_else(|| subject?.outlook.mind().place());
        let place = place.map(|place| [place.x(), place.y()].map(roughly));
        if let Some(to) = place.filter(|_| place != self.place) {
            self.place = place;
            entries.push(Entry::Moved { to });
        }
        if state != self.state {
            self.state = state.clone();
            entries.push(Entry::State(Box::new(state)));
        }
    }

    fn is_news(&mut self, entry: &Entry) -> bool {
        match entry {
            // One who flees plans again at every tick, mostly to go on as before.
            Entry::Route(route) if route.detour.is_none() && self.route.ends_with(&route.cells) => {
                false
            }
            Entry::Route(route) => {
                self.route.clone_from(&route.cells);
                true
            }
            Entry::Began { .. } => {
                self.route.clear();
                true
            }
            Entry::Heat(heat) => {
                let is_news = self
                    .heat
                    .get(&heat.layer)
                    .map_or(heat.most > 0.0, |old| old != heat);
                if is_news {
                    self.heat.insert(heat.layer.clone(), heat.clone());
                }
                is_news
            }
            _ => true,
        }
    }
}

pub(super) fn introduction(
    subject: Option<Subject<'_>>,
    side: Option<Name>,
    is_thing: bool,
) -> Entry {
    let profile = subject.map(|subject| subject.outlook.profile());
    let moods = profile
        .iter()
        .flat_map(|profile| profile.temperament().moods());
    Entry::Cast {
        side: side.or_else(|| profile?.groups().first().cloned()),
        is_thing,
        moods: moods.map(|mood| mood.name().clone()).collect(),
    }
}
