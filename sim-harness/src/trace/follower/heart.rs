//! Following what a character feels, remembers and thinks of others.

use affect_core::{
    ActorId, Emotion, EmotionView, Intensity, Mood, Name, Pad, Table, Valence, Vocabulary,
};
use appraisal::{
    Actor, Appraised, CopingMode, Dictionary, Event, EventId, Memory, Response, Stimulus,
};

use super::Subject;
use crate::prose::{roughly, rounded};
use crate::trace::cast::Cast;
use crate::trace::describe::{self, Describer};
use crate::trace::line::{Coping, Entry, Mover, Recollection, State, Turn};
use crate::trace::notes::Note;
use crate::trace::pushes::Pushes;

#[derive(Debug, Default)]
pub(super) struct Heart {
    /// With the point at which it turned so.
    mood: Option<(Name, Pad)>,
    is_rest_assumed: bool,
    pushes: Pushes,
    coping: Option<CopingMode>,
    response: (Response, Option<Stimulus>),
    /// Each with whether its doer was known, since that may be learned later.
    memories: Vec<(EventId, bool)>,
    /// Those whom it has lately had feelings about, and may know only through its profile.
    parties: Vec<Actor>,
    relations: Vec<(ActorId, f64)>,
}

const MOST_PARTIES: usize = 32;

impl Heart {
    pub(super) fn mood(&self) -> Option<&Name> {
        self.mood.as_ref().map(|(name, _)| name)
    }

    /// One who feels something before its mood is first known is taken to have been at rest, so that this can account for the mood.
    pub(super) fn meet(
        &mut self,
        subject: Subject<'_>,
        heard: &[Note],
        cast: &mut Cast,
        entries: &mut Vec<Entry>,
    ) {
        if self.mood.is_some() {
            return;
        }
        let profile = subject.outlook.profile();
        cast.words.merge(profile.dictionaries());
        let mut before_found = heard
            .iter()
            .take_while(|note| !matches!(note, Note::Found(..)));
        if before_found.any(|note| matches!(note, Note::Felt(_) | Note::Stirred(..))) {
            let rest = profile.temperament().resting_mood();
            self.finds(
                profile.temperament().nearest_mood(rest).index(),
                Some(rest),
                subject,
                entries,
            );
            self.is_rest_assumed = true;
        }
    }

    pub(super) fn felt(
        &mut self,
        felt: &Appraised,
        noticed: Option<&Event>,
        Subject { outlook, leaves }: Subject<'_>,
        cast: &Cast,
        entries: &mut Vec<Entry>,
    ) {
        let (profile, now) = (outlook.profile(), outlook.now());
        let name_of = |actor| cast.name_of(actor).to_string();
        let describer = Describer {
            profile,
            leaves,
            me: outlook.actor().id(),
            name_of: &name_of,
        };
        let mut feeling = describer.feeling(felt);
        let remembered = profile.memories(outlook.mind(), now).map(Memory::event);
        let event = noticed
            .into_iter()
            .chain(remembered)
            .find(|event| Some(event.id()) == felt.event);
        if let Some(event) = event {
            let deed = describe::deed(event, &cast.words, |actor| cast.name_of(actor));
            for (party, name) in [
                (event.source(), &deed.source),
                (event.target(), &deed.target),
            ] {
                let Some(party) = party.filter(|party| Some(party.id()) == felt.about) else {
                    continue;
                };
                // Those known by name alone share one id.
                feeling.cause.about.clone_from(name);
                self.note_party(party, outlook.actor());
            }
            feeling.event = Some(deed);
        }
        let emotion = (felt.emotion, feeling.emotion.clone());
        self.pushes.add(
            emotion,
            felt.intensity.get(),
            Some(&feeling),
            profile.temperament(),
            now,
        );
        entries.push(Entry::Felt(Box::new(feeling)));
    }

    pub(super) fn stirred(
        &mut self,
        emotion: Emotion,
        amount: Valence,
        text: Option<String>,
        subject: Subject<'_>,
        entries: &mut Vec<Entry>,
    ) {
        let temperament = subject.outlook.profile().temperament();
        let name = Name::new(temperament.vocabulary().name(emotion).unwrap_or("?"));
        if amount.get() > 0.0 {
            self.pushes.add(
                (emotion, name.clone()),
                amount.get(),
                None,
                temperament,
                subject.outlook.now(),
            );
        }
        entries.push(Entry::Stirred {
            emotion: name,
            amount: rounded(amount.get()),
            text,
        });
    }

    /// It is found in the mood at this position, at the point `pad` unless that is imposed.
    pub(super) fn finds(
        &mut self,
        mood: usize,
        pad: Option<Pad>,
        subject: Subject<'_>,
        entries: &mut Vec<Entry>,
    ) {
        let temperament = subject.outlook.profile().temperament();
        let was_assumed = std::mem::take(&mut self.is_rest_assumed);
        let Some(mood) = temperament
            .moods()
            .get(mood)
            .filter(|mood| Some(mood.name()) != self.mood())
        else {
            return;
        };
        let (is_imposed, pad) = (pad.is_none(), pad.unwrap_or(subject.outlook.felt().pad()));
        let others = temperament
            .moods()
            .iter()
            .filter(|other| other.index() != mood.index());
        let runner_up = others.min_by(|a, b| a.distance(pad).total_cmp(&b.distance(pad)));
        let distance = |mood: &Mood| (mood.name().clone(), roughly(mood.distance(pad)));
        let before = self.mood.replace((mood.name().clone(), pad));
        let from = before.as_ref().map_or(pad, |&(_, from)| from);
        let pushes = self
            .pushes
            .take([from, pad], temperament, subject.outlook.now());
        let is_resting =
            temperament.nearest_mood(temperament.resting_mood()).index() == mood.index();
        let by = match before {
            _ if is_imposed => Mover::Decree,
            None if is_resting => Mover::Temperament,
            Some(_) if !pushes.is_empty() => Mover::Feelings,
            Some(_) if !was_assumed => Mover::Fading,
            _ => Mover::Unknown,
        };
        entries.push(Entry::Mood(Box::new(Turn {
            by,
            mood: mood.name().clone(),
            was: before.map(|(name, _)| name),
            pad: <[f32; 3]>::from(pad).map(roughly),
            distances: [mood].into_iter().chain(runner_up).map(distance).collect(),
            sustains: levels(temperament.vocabulary(), |emotion| mood.sustained(emotion)),
            pushes: if by == Mover::Feelings {
                pushes
            } else {
                Vec::new()
            },
        })));
    }

    /// Notes all that has changed unannounced, and puts its levels in `state`.
    pub(super) fn catch_up(
        &mut self,
        subject: Subject<'_>,
        cast: &Cast,
        state: &mut State,
        entries: &mut Vec<Entry>,
    ) {
        let (felt, profile) = (subject.outlook.felt(), subject.outlook.profile());
        self.follow_stress(subject, cast, entries);
        self.follow_memories(subject, cast, entries);
        self.follow_relations(subject, cast, entries);
        state.emotions = levels(profile.temperament().vocabulary(), |emotion| {
            felt.level(emotion)
        });
        state.pad = Some(<[f32; 3]>::from(felt.pad()).map(roughly));
    }

    fn follow_stress(
        &mut self,
        Subject { outlook, .. }: Subject<'_>,
        cast: &Cast,
        entries: &mut Vec<Entry>,
    ) {
        let Some(coping) = Coping::of(outlook, self.coping) else {
            return;
        };
        if self.coping.replace(coping.mode) != Some(coping.mode) {
            entries.push(Entry::Coping(coping));
        }
        let (response, stimulus) = (outlook.response(), outlook.stimulus());
        if std::mem::replace(&mut self.response, (response, stimulus)) != (response, stimulus) {
            let stressor = stimulus
                .and_then(|stimulus| cast.words.name(Dictionary::Actions, stimulus.stressor));
            entries.push(Entry::Response {
                response,
                stressor: stressor.cloned(),
                source: stimulus.and_then(|stimulus| Some(cast.name_of(stimulus.source?))),
            });
        }
    }

    fn follow_memories(
        &mut self,
        Subject { outlook, .. }: Subject<'_>,
        cast: &Cast,
        entries: &mut Vec<Entry>,
    ) {
        let memories = || outlook.profile().memories(outlook.mind(), outlook.now());
        let key = |memory: &Memory| (memory.event().id(), memory.event().source().is_some());
        if memories().map(key).eq(self.memories.iter().copied()) {
            return;
        }
        let before = std::mem::replace(&mut self.memories, memories().map(key).collect());
        let lost = before
            .iter()
            .filter(|(id, _)| self.memories.iter().all(|(kept, _)| kept != id));
        entries.extend(lost.map(|(id, _)| Entry::Forgot { id: id.0 }));
        let vocabulary = outlook.profile().temperament().vocabulary();
        for memory in memories().filter(|memory| !before.contains(&key(memory))) {
            let emotions = memory.emotions().iter();
            let emotions = emotions.filter_map(|&(emotion, level)| {
                Some((vocabulary.name(emotion)?, roughly(level.get())))
            });
            entries.push(Entry::Memory(Box::new(Recollection {
                event: describe::deed(memory.event(), &cast.words, |actor| cast.name_of(actor)),
                from: roughly(memory.at().as_secs_f64()),
                place: memory
                    .event()
                    .place()
                    .map(|place| [place.x(), place.y()].map(roughly)),
                importance: roughly(memory.importance().get()),
                credence: roughly(memory.credence().get()),
                emotions: emotions.collect(),
            })));
        }
    }

    fn follow_relations(
        &mut self,
        Subject { outlook, .. }: Subject<'_>,
        cast: &Cast,
        entries: &mut Vec<Entry>,
    ) {
        let known = outlook
            .profile()
            .acquaintances(outlook.mind(), outlook.now());
        let known = known.map(|(id, relationship)| (id, relationship.relation()));
        let parties = self
            .parties
            .iter()
            .map(|party| (party.id(), outlook.relation(party)));
        // To hundredths, or a relation that fades would be news at every tick.
        let mut relations: Vec<_> = (parties.chain(known))
            .map(|(id, relation)| {
                (
                    id,
                    (f64::from(relation.get()) * 100.0).round() / 100.0 + 0.0,
                )
            })
            .collect();
        relations.sort_by_key(|&(id, _)| id);
        relations.dedup_by_key(|&mut (id, _)| id);
        let news = relations
            .iter()
            .filter(|relation| !self.relations.contains(relation));
        entries.extend(news.map(|&(id, relation)| Entry::Relation {
            with: cast.name_of(id),
            relation,
        }));
        self.relations = relations;
    }

    fn note_party(&mut self, party: &Actor, me: &Actor) {
        if ![me.id(), Actor::NAME_ONLY].contains(&party.id()) {
            self.parties.retain(|known| known.id() != party.id());
            self.parties.insert(0, party.clone());
            self.parties.truncate(MOST_PARTIES);
        }
    }
}

/// The emotions that are above 0, by name.
fn levels(vocabulary: &Vocabulary, level: impl Fn(Emotion) -> Intensity) -> Table<f64> {
    let levels = vocabulary
        .iter()
        .map(|(name, emotion)| (name, emotion, roughly(level(emotion).get())));
    // Some emotions have two names.
    let levels = levels
        .filter(|&(name, emotion, level)| level > 0.0 && vocabulary.name(emotion) == Some(name));
    levels.map(|(name, _, level)| (name, level)).collect()
}
