//! Something that happened, in the terms that characters judge it by.

use std::thread::LocalKey;
use std::time::Duration;

use affect_core::{Intensity, Place, Tag, Valence};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::Actor;
use crate::shared::{Recycled, Shared, Spares};

/// Tells one happening from another. The host chooses the number, and must not repeat it:
/// a character who remembers counts each event once, however often it arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct EventId(pub u64);

/// Who did what to whom, with what consequences, among which objects. Any part may be absent.
///
/// A clone is cheap, and all who remember one event share a single copy.
///
/// ```
/// # use appraisal::{Actor, Event, EventId, Subject, affect_core::ActorId};
/// # let (orc, knight) = (Actor::new(ActorId(1)), Actor::new(ActorId(2)));
/// let blow = Event::new(EventId(7))
///     .with_action("attack")
///     .with_source(&orc)
///     .with_target(&knight)
///     .with_consequence("be_hit", Subject::Target)
///     .with_consequence("hit_enemy", Subject::Source);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Event {
    pub(crate) details: Shared<Details>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Event")]
pub(crate) struct Details {
    id: EventId,
    /// Which of the events that one game event stands for. Its top bits are [`FLAGS`], so that saved memories keep their form.
    part: u16,
    pub(crate) action: Option<Tag>,
    pub(crate) source: Option<Actor>,
    pub(crate) target: Option<Actor>,
    pub(crate) consequences: SmallVec<[(Tag, Subject); 4]>,
    pub(crate) prospects: SmallVec<[Prospect; 1]>,
    pub(crate) objects: SmallVec<[Tag; 2]>,
    pub(crate) strength: Intensity,
    pub(crate) place: Option<Place>,
}

impl Default for Details {
    fn default() -> Self {
        Self {
            id: EventId(0),
            part: 0,
            action: None,
            source: None,
            target: None,
            consequences: SmallVec::new(),
            prospects: SmallVec::new(),
            objects: SmallVec::new(),
            strength: Intensity::FULL,
            place: None,
        }
    }
}

thread_local!(static SPARES: Spares<Details> = Spares::default());

impl Recycled for Details {
    const SPARES: &'static LocalKey<Spares<Self>> = &SPARES;
}

const COVERT: u16 = 1 << 15;
const SECRET: u16 = 1 << 14;
/// Its source did not do it.
const FALSE: u16 = 1 << 13;
const FLAGS: u16 = COVERT | SECRET | FALSE;

/// Whom a consequence befalls.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Subject {
    /// The one who acted.
    Source,
    /// The one who was acted on.
    Target,
    /// Whoever perceives the event, as with a stench or a song.
    Onlooker,
    /// A third party.
    Other(Box<Actor>),
}

/// An outcome that may come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prospect {
    pub(crate) consequence: Tag,
    pub(crate) subject: Subject,
    pub(crate) likelihood: Intensity,
    pub(crate) within: Option<Duration>,
    pub(crate) desirability: Option<Valence>,
}

impl Prospect {
    /// That `consequence` will befall `subject`. If that is already expected this revises it, and a likelihood of 0 refutes it.
    pub fn new(consequence: impl Into<Tag>, subject: Subject, likelihood: Intensity) -> Self {
        Self {
            consequence: consequence.into(),
            subject,
            likelihood,
            within: None,
            desirability: None,
        }
    }

    /// Sets how long it may take before it counts as refuted, in place of the profile's patience.
    #[must_use]
    pub fn within(mut self, time: Duration) -> Self {
        self.within = Some(time);
        self
    }

    /// Sets how good it would be, in place of what the profile says.
    #[must_use]
    pub fn with_desirability(mut self, desirability: Valence) -> Self {
        self.desirability = Some(desirability);
        self
    }
}

impl Event {
    /// An event of full strength in which nothing has happened yet.
    pub fn new(id: EventId) -> Self {
        let mut details = Shared::<Details>::default();
        details.id = id;
        Self { details }
    }

    /// Sets the deed, which onlookers praise or blame.
    #[must_use]
    pub fn with_action(mut self, action: impl Into<Tag>) -> Self {
        self.details.action = Some(action.into());
        self
    }

    /// Sets who did it.
    #[must_use]
    pub fn with_source(mut self, source: &Actor) -> Self {
        self.details.source = Some(source.clone());
        self
    }

    /// Sets whom it was done to.
    #[must_use]
    pub fn with_target(mut self, target: &Actor) -> Self {
        self.details.target = Some(target.clone());
        self
    }

    /// Adds an outcome, which onlookers find desirable or not.
    #[must_use]
    pub fn with_consequence(mut self, consequence: impl Into<Tag>, subject: Subject) -> Self {
        self.details
            .consequences
            .push((consequence.into(), subject));
        self
    }

    /// Adds an outcome that is still open, which onlookers hope for or fear.
    #[must_use]
    pub fn with_prospect(mut self, prospect: Prospect) -> Self {
        self.details.prospects.push(prospect);
        self
    }

    /// Adds something present, which onlookers find appealing or not.
    #[must_use]
    pub fn with_object(mut self, object: impl Into<Tag>) -> Self {
        self.details.objects.push(object.into());
        self
    }

    /// Sets the factor on every emotion that the event raises.
    #[must_use]
    pub fn with_strength(mut self, strength: Intensity) -> Self {
        self.details.strength = strength;
        self
    }

    /// Sets where it happened.
    #[must_use]
    pub fn with_place(mut self, place: Place) -> Self {
        self.details.place = Some(place);
        self
    }

    /// Marks it as done in secret. Those who did not see the doer should get it without a source.
    #[must_use]
    pub fn covert(mut self) -> Self {
        self.details.part |= COVERT;
        self
    }

    /// Whether it was done in secret, so that its doer would not mention it.
    pub fn is_covert(&self) -> bool {
        self.details.part & COVERT != 0
    }

    /// Marks it as a secret, which whoever knows of it tells only to those whom they trust.
    #[must_use]
    pub fn secret(mut self) -> Self {
        self.details.part |= SECRET;
        self
    }

    /// Whether it is told only to the trusted.
    pub fn is_secret(&self) -> bool {
        self.details.part & SECRET != 0
    }

    /// Whether it comes of a [lie](crate::Story::lie), so that its source did not do it. The one who remembers it does not know that.
    #[doc(hidden)]
    pub fn is_false(&self) -> bool {
        self.details.part & FALSE != 0
    }

    pub(crate) fn set_false(&mut self, is_false: bool) {
        if is_false != self.is_false() {
            self.details.part ^= FALSE;
        }
    }

    #[inline]
    pub(crate) fn part(&self) -> u16 {
        self.details.part & !FLAGS
    }

    pub(crate) fn set_part(&mut self, part: usize) {
        self.details.part = self.details.part & FLAGS | part as u16 & !FLAGS;
    }

    /// The id that the host chose.
    #[inline]
    pub fn id(&self) -> EventId {
        self.details.id
    }

    /// The deed.
    pub fn action(&self) -> Option<Tag> {
        self.details.action
    }

    /// Who did it, if that is known.
    pub fn source(&self) -> Option<&Actor> {
        self.details.source.as_ref()
    }

    /// Whom it was done to.
    pub fn target(&self) -> Option<&Actor> {
        self.details.target.as_ref()
    }

    /// The outcomes, and whom each befalls.
    pub fn consequences(&self) -> impl Iterator<Item = (Tag, &Subject)> {
        self.details
            .consequences
            .iter()
            .map(|(tag, subject)| (*tag, subject))
    }

    /// What was present.
    pub fn objects(&self) -> &[Tag] {
        &self.details.objects
    }

    /// The factor on every emotion that the event raises.
    #[inline]
    pub fn strength(&self) -> Intensity {
        self.details.strength
    }

    /// Where it happened.
    pub fn place(&self) -> Option<Place> {
        self.details.place
    }

    /// Whether `tag` is its action, or one of its consequences or objects.
    pub fn is_of_kind(&self, tag: Tag) -> bool {
        self.details.action == Some(tag)
            || self
                .details
                .consequences
                .iter()
                .any(|(known, _)| *known == tag)
            || self.details.objects.contains(&tag)
    }

    /// Everyone that it names.
    pub(crate) fn actors(&self) -> impl Iterator<Item = &Actor> {
        let others = self.details.consequences.iter().filter_map(|(_, subject)| {
            if let Subject::Other(actor) = subject {
                Some(&**actor)
            } else {
                None
            }
        });
        self.details
            .source
            .iter()
            .chain(&self.details.target)
            .chain(others)
    }

    pub(crate) fn actors_mut(&mut self) -> impl Iterator<Item = &mut Actor> {
        let Details {
            source,
            target,
            consequences,
            ..
        } = &mut *self.details;
        let others = consequences.iter_mut().filter_map(|(_, subject)| {
            if let Subject::Other(actor) = subject {
                Some(&mut **actor)
            } else {
                None
            }
        });
        source.iter_mut().chain(target).chain(others)
    }

    /// Who `subject` is when `onlooker` perceives this event.
    #[inline]
    pub(crate) fn actor<'a>(
        &'a self,
        subject: &'a Subject,
        onlooker: &'a Actor,
    ) -> Option<&'a Actor> {
        match subject {
            Subject::Source => self.details.source.as_ref(),
            Subject::Target => self.details.target.as_ref(),
            Subject::Onlooker => Some(onlooker),
            Subject::Other(actor) => Some(actor),
        }
    }
}
