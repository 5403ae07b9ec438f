//! The world as one entity sees it: how true a condition is.

use affect_character::{Leaf, Outlook};
use affect_core::{EmotionView, Intensity};
use affect_runtime::{Aim, Contact, EntityId, NEXT_TO, Perception, is_same_spot};
use pathfind::Cell;

use super::view::View;
use crate::definition::action::Binding;
use crate::definition::condition::{Condition, Measure, Test};
use crate::definition::ids::ConditionId;
use crate::definition::spec::ClockUnit;
use crate::definition::target::{Quarry, Target};

#[derive(Clone, Copy)]
pub(crate) struct Viewpoint<'a> {
    pub(crate) view: &'a View<'a>,
    /// `None` for the scene as a whole.
    pub(crate) me: Option<EntityId>,
    /// Only a character's own viewpoint has these.
    pub(crate) outlook: Option<&'a Outlook<'a>>,
    pub(crate) perception: Option<&'a Perception>,
    /// What `target` means.
    pub(crate) aim: Option<Aim>,
    /// Only those of whom this holds are found or counted.
    pub(crate) filter: Option<&'a Condition>,
    /// Within a filter or a score, whom it is asked of. What is about `target` is still asked of `me`.
    pub(crate) candidate: Option<EntityId>,
}

impl<'a> Viewpoint<'a> {
    /// That of someone who is only looked at.
    pub(crate) fn of(view: &'a View<'a>, me: Option<EntityId>) -> Self {
        Self {
            view,
            me,
            outlook: None,
            perception: None,
            aim: None,
            filter: None,
            candidate: None,
        }
    }

    /// A character's own.
    pub(crate) fn own(
        view: &'a View<'a>,
        me: EntityId,
        outlook: &'a Outlook<'a>,
        perception: &'a Perception,
    ) -> Self {
        Self {
            outlook: Some(outlook),
            perception: Some(perception),
            ..Self::of(view, Some(me))
        }
    }

    pub(crate) fn holds(self, condition: &'a Condition) -> bool {
        self.truth(condition) >= 0.5
    }

    /// From 0 to 1. Conjunction is a product, as in behavior networks.
    pub(crate) fn truth(self, condition: &'a Condition) -> f32 {
        let unless_zero = |product: f32| (product > 0.0).then_some(product);
        match condition {
            Condition::Named(id) => {
                (self.answer(*id)).unwrap_or_else(|| self.truth(&self.view.scene.conditions[*id]))
            }
            Condition::Not(inner) => 1.0 - self.truth(inner),
            Condition::All(parts) => parts
                .iter()
                .try_fold(1.0, |all, part| unless_zero(all * self.truth(part)))
                .unwrap_or(0.0),
            Condition::Any(parts) => {
                1.0 - parts
                    .iter()
                    .try_fold(1.0, |none, part| {
                        unless_zero(none * (1.0 - self.truth(part)))
                    })
                    .unwrap_or(0.0)
            }
            Condition::Of(target, inner) => self
                .turned_to(*target)
                .map_or(0.0, |other| other.truth(inner)),
            Condition::Measured(_, test, _) => test.truth(self.reading(condition)),
            Condition::Compared(sides, ways) => {
                let [own, bound] = sides.each_ref().map(|side| self.number(side));
                own.partial_cmp(&bound)
                    .is_some_and(|way| ways.contains(&way))
                    .into()
            }
        }
    }

    /// What a measure with no bounds comes to, or else how true the condition is.
    pub(crate) fn number(self, condition: &'a Condition) -> f64 {
        match condition {
            Condition::Named(id) => (self.answer(*id))
                .map_or_else(|| self.number(&self.view.scene.conditions[*id]), f64::from),
            Condition::Of(target, inner) => self
                .turned_to(*target)
                .map_or(0.0, |other| other.number(inner)),
            Condition::Measured(_, Test::Positive | Test::OwnValue, _) => {
                self.read(condition, usize::MAX)
            }
            _ => self.truth(condition).into(),
        }
    }

    /// That of the condition which a leaf of its own brain is bound to.
    pub(crate) fn leaf_number(self, leaf: &Leaf) -> f64 {
        match self
            .me
            .and_then(|me| self.view.kind(me).bindings.get(leaf.index()))
        {
            Some(Binding::Condition(condition)) => self.number(condition),
            _ => 0.0,
        }
    }

    /// What the game says of a named condition.
    #[inline]
    fn answer(self, condition: ConditionId) -> Option<f32> {
        let (me, name) = (
            self.candidate.or(self.me)?,
            &self.view.scene.scope.conditions[condition],
        );
        self.view.roster.entities[me]
            .answer(name.tag())
            .map(Intensity::get)
    }

    /// The number that a measured condition tests. Counting stops where the test needs no more.
    #[inline]
    fn reading(self, condition: &'a Condition) -> f64 {
        match condition {
            Condition::Measured(_, test, _) => self.read(condition, test.enough()),
            _ => 0.0,
        }
    }

    /// The same for a measure to publish, which may be scored as well as tested.
    pub(crate) fn published_number(self, condition: &'a Condition) -> f64 {
        match condition {
            Condition::Measured(_, Test::Positive, _) => self.number(condition),
            _ => self.reading(condition),
        }
    }

    fn read(self, condition: &'a Condition, enough: usize) -> f64 {
        let (view, Condition::Measured(measure, _, filter)) = (self.view, condition) else {
            return 0.0;
        };
        if let Some(candidate) = self
            .candidate
            .filter(|_| measure.target() != Some(Target::Aimed))
        {
            return Self::of(view, Some(candidate)).read(condition, enough);
        }
        let own = Self {
            filter: filter.as_deref(),
            candidate: None,
            ..self
        };
        let position = |all: &[Condition]| all.iter().position(|known| known == condition);
        let published = || {
            view.attributes[self.me?]
                .published
                .get(position(&view.scene.published.personal)?)
                .copied()
        };
        let number = match *measure {
            Measure::Count(target) if filter.is_some() => {
                view.scene.scope.class(target).map(|class| {
                    view.counts
                        .get_or(position(&view.scene.published.counts), || {
                            view.roster
                                .members(class)
                                .filter(|&other| own.passes(other))
                                .count()
                        })
                })
            }
            Measure::Reputation(_) => published(),
            _ if self.outlook.is_none() && (measure.is_private() || filter.is_some()) => {
                published().or_else(|| own.measure(measure, enough))
            }
            _ => own.measure(measure, enough),
        };
        number.unwrap_or(0.0)
    }

    /// The viewpoint of the one whom `target` means.
    fn turned_to(self, target: Target) -> Option<Self> {
        let own = match self.candidate {
            Some(candidate) if !matches!(target, Target::Me | Target::Aimed) => {
                Self::of(self.view, Some(candidate))
            }
            _ => Self {
                candidate: None,
                ..self
            },
        };
        let itself = own
            .me
            .filter(|&me| target == Target::Kind(self.view.roster.entities[me].kind));
        let other = own.find(target).and_then(Aim::entity).or(itself)?;
        Some(if Some(other) == own.me {
            own
        } else {
            Self {
                aim: own.aim,
                ..Self::of(self.view, Some(other))
            }
        })
    }

    /// Those that it has seen or heard.
    pub(crate) fn contacts(self, quarry: Quarry) -> impl Iterator<Item = &'a Contact> {
        let (roster, target) = (self.view.roster, quarry.into());
        let known = self.perception.zip(self.view.scene.scope.class(target));
        let contacts = known
            .into_iter()
            .flat_map(move |(perception, class)| perception.of(class, roster));
        contacts.filter(move |contact| {
            !target.is_private()
                || roster
                    .find(contact.actor)
                    .is_some_and(|other| self.fits(other, target))
        })
    }

    /// `None` where there is nothing to measure.
    fn measure(self, measure: &Measure, enough: usize) -> Option<f64> {
        let (view, roster) = (self.view, self.view.roster);
        let date = || Some(roster.clock.calendar?.date(view.now()));
        let me = match *measure {
            Measure::Clock(ClockUnit::Seconds) => return Some(view.now().as_secs_f64()),
            Measure::Clock(ClockUnit::Hour) => return Some(date()?.hour()),
            Measure::Clock(ClockUnit::Day) => return Some(date()?.day() as f64),
            Measure::During(hours) => return Some(hours.hold(date()?).into()),
            Measure::Count(target) => {
                return Some(roster.count(view.scene.scope.class(target)?) as f64);
            }
            _ => self.me?,
        };
        let (eye, here) = (roster.marker(me), view.place(me));
        let limited =
            |range: f32, within: Option<f32>| within.map_or(range, |within| within.min(range));
        Some(match *measure {
            Measure::Sees(target, within) if target.is_place() => {
                let place = view.place_of(self.find(target)?, here);
                (roster.distance(here, place) <= limited(f32::INFINITY, within)
                    && roster.sees(&eye, place))
                .into()
            }
            Measure::Sees(target, within) => self.count(
                me,
                target,
                limited(view.kind(me).sight, within),
                enough,
                |other| roster.sees(&eye, other.place),
            ),
            Measure::SeenBy(target, within) => self.count(
                me,
                target,
                limited(view.scene.longest_sight, within),
                enough,
                |other| {
                    view.scene.kinds[other.kind].archetype.is_some() && roster.sees(other, here)
                },
            ),
            Measure::AwareOf(quarry) => {
                as_written(Perception::foremost(self.contacts(quarry))?.awareness.get())
            }
            Measure::Misses(quarry) => self
                .contacts(quarry)
                .filter(|contact| contact.is_missing)
                .count() as f64,
            Measure::Speed => (f64::from(self.perception?.speed) * 1e3).round() / 1e3,
            Measure::Distance(target) => self.find(target).map_or(f64::INFINITY, |aim| {
                roster.distance(here, view.place_of(aim, here)).into()
            }),
            Measure::At(Target::Zone(zone), None) => view.is_inside(here, zone).into(),
            Measure::At(target, within) => {
                let aim = self.find(target)?;
                let (place, range) = (
                    view.place_of(aim, here),
                    within.unwrap_or(aim.entity().map_or(0.0, |_| NEXT_TO)),
                );
                (roster.distance(here, place) <= range || is_same_spot(here, place)).into()
            }
            Measure::Stat(stat) => view.stats(me)[stat],
            Measure::Mood(mood) => roster.mood(me)?.is_a(mood).into(),
            Measure::Feels(emotion) => as_written(self.outlook?.felt().level(emotion).get()),
            Measure::Relation(target) => as_written(
                self.outlook?
                    .relation(&roster.entities[self.find(target)?.entity()?].actor)
                    .get(),
            ),
            Measure::Remembers(ref query) => {
                let outlook = self.outlook?;
                outlook
                    .profile()
                    .memories(outlook.mind(), view.now())
                    .filter(|memory| query.matches(memory))
                    .count() as f64
            }
            Measure::Goal(goal) => as_written(
                self.outlook?
                    .profile()
                    .goal_weight(self.outlook?.mind(), goal, view.now())?
                    .get(),
            ),
            Measure::Response(response) => (self.outlook?.response() == response).into(),
            Measure::Stimulus(stressor) => (self.outlook?.stimulus()?.stressor == stressor).into(),
            Measure::Coping(mode) => (self.outlook?.coping() == mode).into(),
            Measure::Reaches(target) => {
                let goal = view.entrance(self.find(target)?, here);
                (here.area() == goal.area() && view.grid.connected(Cell::at(here), Cell::at(goal)))
                    .into()
            }
            Measure::Doing(action) => view.attributes[me].doing.contains(&action).into(),
            Measure::Did(action) => view.attributes[me].did(action).into(),
            Measure::Clock(_) | Measure::During(_) | Measure::Count(_) | Measure::Reputation(_) => {
                return None;
            }
        })
    }
}

/// Widens a level so that 0.6 is not above the bound 0.6.
fn as_written(level: f32) -> f64 {
    (f64::from(level) * 1e6).round() / 1e6
}
