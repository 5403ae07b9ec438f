//! What a trace has last written of one character, so that it writes only what changes.

mod brains;
mod feelings;
mod route;

use affect_character::{Observer, Outlook};
use affect_core::{Name, Place, Table};
use appraisal::Event;
use brains::Brains;
use feelings::FeelingsFollower;
use pathfind::Cell;

use crate::describe::summary;
use crate::fact::Fact;
use crate::line::{Entry, Heat, Senses, Shift, State};
use crate::moods::MoodFollower;
use crate::names::Names;
use crate::notes::Notes;
use crate::prose::{roughly, rounded};

pub(crate) use feelings::Subject;

#[derive(Debug, Default)]
pub(crate) struct Follower {
    moods: MoodFollower,
    feelings: FeelingsFollower,
    brains: Brains,
    /// Why each action last failed.
    failures: Table<&'static str>,
    place: Option<[f64; 2]>,
    state: State,
    route: Vec<Cell>,
    heat: Table<Heat>,
    senses: Option<Box<Senses>>,
}

impl Follower {
    /// Empties `notes` into `entries`. Things, and fighters with no feelings, are no `subject`.
    ///
    /// It returns, for each fact, how many entries there were before it, and then how many after the last.
    pub(crate) fn catch_up(
        &mut self,
        subject: Option<Subject<'_>>,
        place: Option<Place>,
        notes: &mut Notes,
        names: &mut Names,
        entries: &mut Vec<Entry>,
    ) -> Vec<usize> {
        if let Some(Subject { outlook, .. }) = subject {
            notes.thinking(outlook);
            if self.moods.mood().is_none() {
                self.meet(outlook, &notes.facts, names, entries);
            }
        }
        // A tree's tick is noted before the failures that it met.
        for fact in &notes.facts {
            if let Fact::Failed { action, why } = fact {
                self.failures.insert(action.clone(), why);
            }
        }
        let (mut noticed, mut starts) = (None, Vec::new());
        for mut fact in notes.facts.drain(..) {
            starts.push(entries.len());
            if let (Fact::Routed(route), Some(subject)) = (&mut fact, subject) {
                let memory = route::decisive_memory(route, subject.outlook, names);
                route
                    .detour
                    .iter_mut()
                    .for_each(|detour| detour.memory.clone_from(&memory));
            }
            if let Fact::Noticed(event) = fact {
                noticed = Some(event);
                continue;
            }
            if let Some(subject) = subject {
                self.read_feelings(&fact, noticed.as_deref(), subject, names, entries);
            }
            self.read_deeds(fact, names, entries);
        }
        starts.push(entries.len());
        let mut state = State {
            stats: notes
                .stats
                .iter()
                .map(|(name, &value)| (name.clone(), roughly(value)))
                .collect(),
            ..State::default()
        };
        if let Some(subject) = subject {
            self.feelings.catch_up(subject, names, &mut state, entries);
        }
        let place = place.or_else(|| subject?.outlook.mind().place());
        let place = place.map(|place| [place.x(), place.y()].map(roughly));
        if let Some(to) = place.filter(|_| place != self.place) {
            self.place = place;
            entries.push(Entry::Moved { to });
        }
        if state != self.state {
            self.state = state.clone();
            entries.push(Entry::State(Box::new(state)));
        }
        starts
    }

    fn meet(
        &mut self,
        outlook: &Outlook<'_>,
        facts: &[Fact],
        names: &mut Names,
        entries: &mut Vec<Entry>,
    ) {
        names.words.merge(outlook.profile().dictionaries());
        let mut before_found = facts
            .iter()
            .take_while(|fact| !matches!(fact, Fact::InMood { .. }));
        if before_found.any(|fact| matches!(fact, Fact::Felt(_) | Fact::Stirred { .. })) {
            entries.extend(
                self.moods
                    .assume_rest(outlook)
                    .map(Box::new)
                    .map(Entry::Mood),
            );
        }
    }

    fn read_feelings(
        &mut self,
        fact: &Fact,
        noticed: Option<&Event>,
        subject: Subject<'_>,
        names: &Names,
        entries: &mut Vec<Entry>,
    ) {
        let mut feeling = None;
        match *fact {
            Fact::Felt(felt) => {
                feeling = Some(self.feelings.describe(&felt, noticed, subject, names))
            }
            Fact::Stirred {
                emotion,
                amount,
                ref cause,
            } => {
                let vocabulary = subject.outlook.profile().temperament().vocabulary();
                entries.push(Entry::Stirred {
                    emotion: vocabulary.name(emotion).unwrap_or("?").into(),
                    amount: rounded(amount.get()),
                    text: cause.clone(),
                });
            }
            Fact::Related {
                other,
                from,
                to,
                ref cause,
            } => {
                let deed = noticed.filter(|_| cause.is_none());
                entries.push(Entry::Shift(Box::new(Shift {
                    with: names.name_of(other),
                    from: roughly(from.get()),
                    to: roughly(to.get()),
                    event: deed
                        .map(|deed| summary(deed, &names.words, |actor| names.name_of(actor))),
                    text: cause.clone(),
                })));
            }
            Fact::Knows(ref others) => self.feelings.know(others, subject, names, entries),
            Fact::Coped(ref coping) => self.feelings.coped(**coping, entries),
            Fact::Responded {
                response, stimulus, ..
            } => self.feelings.responded(response, stimulus, names, entries),
            _ => {}
        }
        let change = self.moods.read(fact, feeling.as_ref(), subject.outlook);
        entries.extend(feeling.map(Box::new).map(Entry::Felt));
        entries.extend(change.map(Box::new).map(Entry::Mood));
    }

    fn read_deeds(&mut self, fact: Fact, names: &mut Names, entries: &mut Vec<Entry>) {
        let mood = self.moods.mood();
        let entry = match fact {
            Fact::Ticked {
                level,
                tree,
                record,
            } => {
                let decision =
                    self.brains
                        .ticked(level, &tree, &record, &self.failures, names, entries);
                return self.brains.chose(decision, mood, entries);
            }
            Fact::Cycled(cycle) => return self.brains.chose(cycle.decision(), mood, entries),
            Fact::Chose(decision) => return self.brains.chose(*decision, mood, entries),
            Fact::Began {
                action,
                target,
                words,
            } => Entry::Began {
                action,
                target,
                words,
            },
            Fact::Ended { action, result } => Entry::Ended { action, result },
            Fact::Routed(route) => Entry::Route(route),
            Fact::Surveyed(heat) => Entry::Heat(heat),
            Fact::Sensed(senses) => Entry::Senses(senses),
            Fact::Told(told) if told.is_spoken => Entry::Said { text: told.text },
            Fact::Told(told) => Entry::Told {
                text: told.text,
                target: told.target.map(|target| names.name_of(target)),
            },
            _ => return,
        };
        entries.extend(self.is_news(&entry).then_some(entry));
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
            Entry::Senses(senses) => self.senses.replace(senses.clone()).as_ref() != Some(senses),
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

pub(crate) fn introduction(
    subject: Option<Subject<'_>>,
    side: Option<Name>,
    is_thing: bool,
) -> Entry {
    let profile = subject.map(|subject| subject.outlook.profile());
    let moods = profile
        .iter()
        .flat_map(|profile| profile.temperament().moods());
    let mut correlations = Table::<Table<f64>>::new();
    for temperament in profile.iter().map(|profile| profile.temperament()) {
        for (trigger, follower, share) in temperament.correlations() {
            let [trigger, follower] = [trigger, follower]
                .map(|emotion| temperament.vocabulary().name(emotion).unwrap_or("?"));
            let mut triggers = correlations.get(follower).cloned().unwrap_or_default();
            triggers.insert(trigger, rounded(share));
            correlations.insert(follower, triggers);
        }
    }
    Entry::Cast {
        correlations,
        side: side.or_else(|| profile?.groups().first().cloned()),
        is_thing,
        moods: moods.map(|mood| mood.name().clone()).collect(),
    }
}
