//! Following what a character feels, remembers and thinks of others.

use affect_character::Outlook;
use affect_core::{ActorId, EmotionView};
use appraisal::{
    Actor, Appraised, CopingMode, Dictionary, Event, EventId, Memory, Response, Stimulus,
};

use crate::describe::{Describer, summary};
use crate::line::{Coping, Entry, Feeling, Recollection, State};
use crate::moods::levels;
use crate::names::Names;
use crate::prose::roughly;

#[derive(Debug, Default)]
pub(crate) struct FeelingsFollower {
    coping: Option<CopingMode>,
    response: (Response, Option<Stimulus>),
    /// Each with whether its doer was known, since that may be learned later.
    memories: Vec<(EventId, bool)>,
    /// Those whom it has lately had feelings about, and may know only through its profile.
    parties: Vec<Actor>,
    /// Those whom it liked or disliked most when it was first recorded.
    known: Vec<Actor>,
    relations: Vec<(ActorId, f64)>,
}

/// A character as it stands when it is recorded.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub(crate) outlook: &'a Outlook<'a>,
    pub(crate) leaves: &'a [affect_character::Leaf],
}

const MOST_PARTIES: usize = 32;

impl FeelingsFollower {
    /// `noticed` is the last event that it perceived.
    pub(crate) fn describe(
        &mut self,
        felt: &Appraised,
        noticed: Option<&Event>,
        Subject { outlook, leaves }: Subject<'_>,
        names: &Names,
    ) -> Feeling {
        let (profile, now) = (outlook.profile(), outlook.now());

        let describer = Describer {
            profile,
            leaves,
            me: outlook.actor().id(),
            name_of: Box::new(|actor| names.name_of(actor).to_string()),
        };
        let mut feeling = describer.feeling(felt);
        let remembered = profile.memories(outlook.mind(), now).map(Memory::event);
        let event = noticed
            .into_iter()
            .chain(remembered)
            .find(|event| Some(event.id()) == felt.event);
        if let Some(event) = event {
            let deed = summary(event, &names.words, |actor| names.name_of(actor));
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
        feeling
    }

    /// Notes all that has changed unannounced, and puts its levels in `state`.
    pub(crate) fn catch_up(
        &mut self,
        subject: Subject<'_>,
        names: &Names,
        state: &mut State,
        entries: &mut Vec<Entry>,
    ) {
        let (felt, profile) = (subject.outlook.felt(), subject.outlook.profile());
        self.follow_stress(subject, names, entries);
        self.follow_memories(subject, names, entries);
        self.follow_relations(subject, names, entries);
        state.emotions = levels(profile.temperament().vocabulary(), |emotion| {
            felt.level(emotion)
        });
        state.pad = Some(<[f32; 3]>::from(felt.pad()).map(roughly));
    }

    fn follow_stress(
        &mut self,
        Subject { outlook, .. }: Subject<'_>,
        names: &Names,
        entries: &mut Vec<Entry>,
    ) {
        let Some(coping) = Coping::of(outlook, self.coping) else {
            return;
        };
        self.coped(coping, entries);
        self.responded(outlook.response(), outlook.stimulus(), names, entries);
    }

    pub(crate) fn coped(&mut self, coping: Coping, entries: &mut Vec<Entry>) {
        if self.coping.replace(coping.mode) != Some(coping.mode) {
            entries.push(Entry::Coping(coping));
        }
    }

    pub(crate) fn responded(
        &mut self,
        response: Response,
        stimulus: Option<Stimulus>,
        names: &Names,
        entries: &mut Vec<Entry>,
    ) {
        if std::mem::replace(&mut self.response, (response, stimulus)) != (response, stimulus) {
            let stressor = stimulus
                .and_then(|stimulus| names.words.name(Dictionary::Actions, stimulus.stressor));
            entries.push(Entry::Response {
                response,
                stressor: stressor.cloned(),
                source: stimulus.and_then(|stimulus| Some(names.name_of(stimulus.source?))),
            });
        }
    }

    fn follow_memories(
        &mut self,
        Subject { outlook, .. }: Subject<'_>,
        names: &Names,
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
                event: summary(memory.event(), &names.words, |actor| names.name_of(actor)),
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
        names: &Names,
        entries: &mut Vec<Entry>,
    ) {
        let known = outlook
            .profile()
            .acquaintances(outlook.mind(), outlook.now());
        let known = known.map(|(id, relationship)| (id, relationship.relation()));
        let parties = self
            .parties
            .iter()
            .chain(&self.known)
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
            with: names.name_of(id),
            relation,
        }));
        self.relations = relations;
    }

    /// Follows its relations to these from now on, and notes how they stand.
    pub(crate) fn know(
        &mut self,
        others: &[Actor],
        subject: Subject<'_>,
        names: &Names,
        entries: &mut Vec<Entry>,
    ) {
        const MOST_KNOWN: usize = 16;
        let (outlook, me) = (subject.outlook, subject.outlook.actor().id());
        let strength = |other: &Actor| outlook.relation(other).get().abs();
        self.known = others
            .iter()
            .filter(|other| other.id() != me && strength(other) > 0.0)
            .cloned()
            .collect();
        self.known
            .sort_by(|a, b| strength(b).total_cmp(&strength(a)));
        self.known.truncate(MOST_KNOWN);
        self.follow_relations(subject, names, entries);
    }

    fn note_party(&mut self, party: &Actor, me: &Actor) {
        if ![me.id(), Actor::NAME_ONLY].contains(&party.id()) {
            self.parties.retain(|known| known.id() != party.id());
            self.parties.insert(0, party.clone());
            self.parties.truncate(MOST_PARTIES);
        }
    }
}
