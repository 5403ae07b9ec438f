//! Stress in a grid world: what strains each kind of character, and how that shows.

use std::time::Duration;

use affect_core::{KeyPath, Name, Problems, Stress, Tag, seconds};
use appraisal::{CopingMode, Response, Stimulus};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::condition::{Asker, Condition};
use super::ids::{ById, ConditionId, PieceId};
use super::outcome::Outcome;
use super::record::{Aim, Record, Voice};
use super::resolve::{Agent, Cast, Resolver};
use super::scope::Scope;
use super::spec::{CharacterSpec, ConditionRef};
use super::stage::Stage;
use super::viewpoint::Viewpoint;
use crate::trace::line::Coping;
use crate::{Archetype, Outlook};

/// How the world bears on one kind of character's stress.
#[derive(Clone, Debug, Default)]
pub(super) struct Nerves {
    /// The time before an action starts, at best.
    pub(super) reaction: Duration,
    cornered: Option<Condition>,
    rests: Option<Condition>,
    pub(super) loads: Vec<(Tag, f32, Condition)>,
    /// How long the task takes, and when it is due.
    deadlines: Vec<([Duration; 2], Condition)>,
    pub(super) instincts: Vec<(Tag, Outcome)>,
}

/// What was last seen of one character's stress.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Bearing {
    mode: Option<CopingMode>,
    response: Response,
    stimulus: Option<Stimulus>,
}

impl Bearing {
    fn of(outlook: &Outlook<'_>) -> Self {
        Self {
            mode: Some(outlook.coping()),
            response: outlook.response(),
            stimulus: outlook.stimulus(),
        }
    }
}

impl Nerves {
    pub(super) fn has_instincts(&self) -> bool {
        !self.instincts.is_empty()
    }

    /// Also checks the parties that the `archetype`'s dilemmas name.
    pub(super) fn compile(
        spec: &CharacterSpec,
        archetype: Option<&Archetype>,
        scope: &Scope,
        named: &ById<ConditionId, Condition>,
        path: &KeyPath,
        problems: &mut Problems,
    ) -> Self {
        let condition = |spec: Option<&ConditionRef>, path: KeyPath, problems: &mut Problems| {
            let condition = Condition::optional(spec, scope, &path, problems);
            condition.vet(Asker::Own, named, &path, problems);
            condition
        };
        let stress = spec.profile.stress.as_ref();
        let used = [
            ("cornered", spec.cornered.is_some()),
            ("rests", spec.rests.is_some()),
            ("loads", !spec.loads.as_slice().is_empty()),
            ("deadline", !spec.deadline.as_slice().is_empty()),
            ("instincts", !spec.instincts.is_empty()),
        ];
        for (key, _) in used
            .into_iter()
            .filter(|&(_, is_used)| is_used && stress.is_none())
        {
            problems.add(
                &path.key(key),
                format_args!("`{key}` needs a `stress` table in the profile"),
            );
        }
        let mut nerves = Self {
            reaction: problems
                .check(&path.key("reaction"), seconds(spec.reaction))
                .unwrap_or_default(),
            cornered: spec
                .cornered
                .as_ref()
                .map(|spec| condition(Some(spec), path.key("cornered"), problems)),
            rests: spec
                .rests
                .as_ref()
                .map(|spec| condition(Some(spec), path.key("rests"), problems)),
            ..Self::default()
        };
        for (load, path) in spec.loads.located(&path.key("loads")) {
            let known = stress.map(|stress| stress.reservoirs.names());
            nerves.loads.push((
                declared(
                    &load.reservoir,
                    "reservoir",
                    known,
                    &path.key("reservoir"),
                    problems,
                ),
                problems.within(&path.key("load"), load.load.unwrap_or(1.0), 0.0..=1e9),
                condition(load.during.as_ref(), path.key("while"), problems),
            ));
        }
        for (deadline, path) in spec.deadline.located(&path.key("deadline")) {
            let times = [("takes", deadline.takes), ("at", deadline.at)].map(|(key, time)| {
                problems
                    .check(&path.key(key), seconds(time))
                    .unwrap_or_default()
            });
            nerves.deadlines.push((
                times,
                condition(deadline.during.as_ref(), path.key("while"), problems),
            ));
        }
        for (stressor, instinct, path) in spec.instincts.checked(&path.key("instincts"), problems) {
            if instinct.outcome().event.is_some() {
                problems.add(&path.key("event"), "an instinct is too quick for an `event`; let the brain follow it with an action");
            }
            let stressor = declared(
                stressor,
                "stressor",
                stress.map(|stress| stress.stressors.names()),
                &path,
                problems,
            );
            nerves.instincts.push((
                stressor,
                Outcome::compile(instinct.outcome(), scope, &path, problems),
            ));
        }
        for (dilemma, within) in archetype.into_iter().flat_map(Archetype::dilemmas) {
            for party in dilemma.parties() {
                scope.someone(
                    &party.name,
                    &path.key("brain").join(within).join(&party.path),
                    problems,
                );
            }
        }
        nerves
    }
}

/// The stressors and the reservoirs of all profiles, unless one of those is faulty.
#[derive(Debug, Default)]
pub(super) struct StressNames(Option<[Vec<Name>; 2]>);

impl StressNames {
    pub(super) fn of<'a>(archetypes: impl Iterator<Item = Option<&'a Archetype>>) -> Self {
        Self(archetypes.collect::<Option<Vec<_>>>().map(|all| {
            let stresses = || {
                all.iter()
                    .filter_map(|archetype| archetype.profile().temperament().stress())
            };
            [
                stresses().flat_map(Stress::stressors).cloned().collect(),
                stresses().flat_map(Stress::reservoirs).cloned().collect(),
            ]
        }))
    }

    pub(super) fn stressor(&self, name: &Name, path: &KeyPath, problems: &mut Problems) -> Tag {
        declared(
            name,
            "stressor",
            self.0.as_ref().map(|[known, _]| known.iter()),
            path,
            problems,
        )
    }

    pub(super) fn reservoir(&self, name: &Name, path: &KeyPath, problems: &mut Problems) -> Tag {
        declared(
            name,
            "reservoir",
            self.0.as_ref().map(|[_, known]| known.iter()),
            path,
            problems,
        )
    }
}

fn declared<'a>(
    name: &Name,
    noun: &str,
    known: Option<impl Iterator<Item = &'a Name> + Clone>,
    path: &KeyPath,
    problems: &mut Problems,
) -> Tag {
    if let Some(known) = known.filter(|known| !known.clone().any(|known| known == name)) {
        problems.unknown(path, noun, name.as_str(), known.map(Name::as_str));
    }
    name.tag()
}

/// The one of `all` that is spelt `name`.
pub(super) fn one_of<T: Copy>(
    all: &[T],
    spelling: fn(T) -> &'static str,
    noun: &str,
    name: &Name,
    path: &KeyPath,
    problems: &mut Problems,
) -> Option<T> {
    let found = all.iter().copied().find(|&each| name == spelling(each));
    if found.is_none() {
        problems.unknown(
            path,
            noun,
            name.as_str(),
            all.iter().map(|&each| spelling(each)),
        );
    }
    found
}

impl Agent {
    pub(super) fn has_stress(&self) -> bool {
        self.character
            .archetype()
            .profile()
            .temperament()
            .stress()
            .is_some()
    }

    /// [`Resolver::show_mood`] for one who has no instincts and whom no log hears. Returns its mood.
    pub(super) fn show_unheard(&mut self, now: Duration) -> usize {
        let outlook = self.character.outlook(now);
        if self.has_stress() {
            self.work.bearing = Bearing::of(&outlook);
        }
        outlook.felt().mood().index()
    }

    /// Tells a character how things stand with its loads, rest, deadline and way out.
    /// Says whether it now has a mood or bearing that does not show yet.
    pub(super) fn strain(&mut self, who: PieceId, stage: &Stage<'_>) -> Option<bool> {
        let character = &mut self.character;
        let stress = character.archetype().profile().temperament().stress()?;
        let (nerves, outlook) = (&stage.kind(who).nerves, character.outlook(stage.now));
        let holds = |condition: &Condition| {
            Viewpoint {
                stage,
                me: Some(who),
                outlook: Some(&outlook),
                aim: None,
            }
            .holds(condition)
        };
        let [is_cornered, is_resting] = [&nerves.cornered, &nerves.rests]
            .map(|condition| condition.as_ref().is_some_and(holds));
        let deadline = nerves.deadlines.iter().find(|(_, during)| holds(during));
        let load_on = |reservoir: Tag| {
            let present = nerves
                .loads
                .iter()
                .filter(|(on, _, during)| *on == reservoir && holds(during));
            (reservoir, present.map(|(_, load, _)| load).sum())
        };
        let loads: SmallVec<[(Tag, f32); 8]> =
            stress.reservoirs().map(Name::tag).map(load_on).collect();

        character.set_cornered(is_cornered);
        let mut strain = character.strain(stage.now);
        strain.set_resting(is_resting);
        loads
            .into_iter()
            .for_each(|(reservoir, load)| strain.set_load(reservoir, load));
        match deadline {
            Some(&([takes, due], _)) => strain.set_deadline(takes, due),
            None => strain.clear_deadline(),
        }
        let outlook = character.outlook(stage.now);
        Some(
            outlook.felt().mood().index() != stage.pieces[who].mood
                || Bearing::of(&outlook) != self.work.bearing,
        )
    }
}

impl Resolver<'_, '_> {
    /// Lets a character's response and coping show, and its instinct act at once on a new stimulus.
    pub(super) fn show_stress(&mut self, who: PieceId) -> Option<()> {
        let (scene, now, agent) = (self.stage.scene, self.stage.now, self.agents[who].as_mut()?);
        let outlook = agent.has_stress().then(|| agent.character.outlook(now))?;
        let bearing = Bearing::of(&outlook);
        let Bearing {
            response, stimulus, ..
        } = bearing;
        let before = std::mem::replace(&mut agent.work.bearing, bearing);
        let startle =
            stimulus.filter(|stimulus| stimulus.at() == now && before.stimulus != Some(*stimulus));
        let instincts = &scene.kinds[self.stage.pieces[who].kind].nerves.instincts;
        let instinct = instincts
            .iter()
            .find(|(stressor, _)| startle.is_some_and(|startle| startle.stressor == *stressor));
        if before.mode != bearing.mode && self.log.is_listening() {
            let coping = Box::new(Coping::of(&outlook, before.mode)?);
            self.log.note(|| Record::Coped { who, coping });
        }
        if before.response != response || startle.is_some() {
            let has_words = instinct.is_some_and(|(_, outcome)| outcome.text.is_some());
            self.log.note(|| Record::Responded {
                who,
                response,
                stimulus,
                has_words,
            });
        }
        let cause = startle?
            .source
            .and_then(|source| self.stage.piece_of(source));
        self.apply(
            &instinct?.1,
            Cast {
                source: Some(who),
                target: cause.map(Aim::Piece),
            },
            None,
            Voice::Narrator,
        );
        Some(())
    }
}
