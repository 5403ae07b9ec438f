//! The `appraise` command.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use std::time::Duration;

use affect_core::{
    ActorId, Emotion, EmotionView, Expression, Face, Intensity, Name, NameOr, StressReading, Tag,
    Vocabulary,
};
use affect_load::{Content, Diagnostic, Diagnostics};
use affect_scenario::unrated;
use affect_trace::Describer;
use affect_trace::prose::rounded;
use appraisal::{Actor, Appraised, Dictionary, Event, EventId, Profile, ProfileSpec, Subject};
use clap::Args;
use hashbrown::HashSet;
use serde_json::{Value, json};

use crate::io::events::{Consequence, Events, Someone, Timed};
use crate::io::failure::{Exit, Failure};
use crate::io::files::{self, Disk};
use crate::io::output::{self, Output};
use crate::recognise::common::PROFILE;
use crate::recognise::unless_mistaken;

#[derive(Debug, Args)]
pub(crate) struct Appraise {
    /// A profile: TOML, JSON, EEP XML, or a stock one such as `stock:person`
    profile: PathBuf,
    /// Events, one JSON object to a line; `-` is standard input
    events: PathBuf,
    /// The name by which the events call this character
    #[arg(long = "as", value_name = "NAME")]
    name: String,
    /// Seconds in which the mood comes halfway back to rest [default: the profile's]
    #[arg(long, value_name = "SECONDS", value_parser = half_life, allow_negative_numbers = true)]
    half_life: Option<f64>,
}

fn half_life(written: &str) -> Result<f64, &'static str> {
    written
        .parse()
        .ok()
        .filter(|seconds| (0.001..=1e9).contains(seconds))
        .ok_or("use seconds from 0.001 to 1000000000")
}

impl Appraise {
    pub(crate) fn run(self, output: &mut Output) -> Result<Exit, Failure> {
        let profile = self.load()?;
        let me = named(&Name::new(&self.name));
        let mut mind = profile.new_state(me.clone());
        let (mut faults, mut warned) = (Diagnostics::default(), HashSet::new());
        let (mut is_mentioned, mut lookalike) = (false, None);
        for timed in Events::open(&self.events)? {
            if output.is_closed() {
                break;
            }
            // Past a faulty line the moods would be wrong, so the rest is only checked.
            match faults.check(timed) {
                _ if faults.are_enough() => break,
                Some(timed) if faults.is_empty() => {
                    self.warn_of_unrated_tags(&timed, &profile, &mut warned);
                    let (event, names) = event(&timed);
                    is_mentioned |= names.iter().any(|name| name == self.name.as_str());
                    lookalike = lookalike.or_else(|| {
                        affect_core::nearest_spelling(&self.name, names.iter().map(Name::as_str))
                            .map(str::to_owned)
                    });
                    let mut emotions: Vec<Appraised> = Vec::new();
                    let mut meanwhile = Vec::new();
                    profile.update(&mut mind, timed.at, &mut meanwhile);
                    profile.appraise(&mut mind, &event, timed.at, &mut emotions);
                    emotions.sort_by(|a, b| b.intensity.get().total_cmp(&a.intensity.get()));
                    let name_of = |id| {
                        names
                            .iter()
                            .find(|name| named(name).id() == id)
                            .map_or_else(|| self.name.clone(), Name::to_string)
                    };
                    let describer = Describer {
                        profile: &profile,
                        leaves: &[],
                        me: me.id(),
                        name_of: Box::new(name_of),
                    };
                    let felt = profile.read(&mind, timed.at);
                    let (at, mood, [p, a, d]) = (
                        timed.at.as_secs_f64(),
                        felt.mood().name(),
                        felt.pad().into(),
                    );
                    output.say(format_args!(
                        "{:>7}  {mood} (pleasure {p:.3}, arousal {a:.3}, dominance {d:.3})",
                        format!("{at}s")
                    ))?;
                    meanwhile.iter().chain(&emotions).try_for_each(|emotion| {
                        output.say(format_args!("{:11}{}", "", describer.words(emotion)))
                    })?;
                    let stress = felt.stress().map(|reading| Stressed {
                        level: felt.level(Emotion::STRESS),
                        reading,
                    });
                    stress
                        .iter()
                        .try_for_each(|stress| output.say(format_args!("{:11}{stress}", "")))?;
                    let data = |felt: &Appraised| json!({ "name": describer.emotion(felt.emotion), "intensity": rounded(felt.intensity.get()), "cause": describer.cause_as_data(felt) });
                    let pad = [p, a, d].map(rounded);
                    output.emit(|| {
                        let mut line = json!({ "at": at, "emotions": emotions.iter().map(data).collect::<Vec<_>>(), "pad": pad, "mood": mood });
                        // Emotions take a moment to rise.
let mut shown = Expression::default();
shown.update(&profile.read(&mind, timed.at + Duration::from_secs(1)));
let faces = Face::ALL.map(|face| (format!("{face:?}").to_lowercase(), json!(rounded(shown.face(face).get()))));
line["expression"] = json!({ "emotion": shown.emotion().map(|emotion| describer.emotion(emotion)), "strength": rounded(shown.strength().get()), "faces": Value::from_iter(faces) });
if !meanwhile.is_empty() {
                            line["meanwhile"] = meanwhile.iter().map(data).collect();
                        }
                        if let Some(stress) = &stress {
                            line["stress"] = stress.data();
                        }
                        line
                    })?;
                }
                _ => {}
            }
        }
        if let Some(meant) = lookalike.filter(|_| !is_mentioned) {
            output::complain(
                "warning",
                format_args!(
                    "no event names `{}`; did you mean `--as {meant}`?",
                    self.name
                ),
            );
        }
        Ok(faults.finish(Some(Exit::Success))?)
    }

    /// The profile. Its warnings are printed.
    fn load(&self) -> Result<Profile, Diagnostics> {
        let compile = |mut spec: ProfileSpec| {
            if self.half_life.is_some() {
                (spec.mood.half_life, spec.mood.decays) = (self.half_life, Some(true));
            }
            Ok((
                Profile::compile(&spec, &Vocabulary::default())?,
                spec.warnings(),
            ))
        };
        let path = &self.profile;
        let ((profile, warnings), document) =
            affect_load::spec(path, &files::read(path)?, &Disk, Content::Profile, compile)
                .map_err(|faults| unless_mistaken(PROFILE, path, faults))?;
        output::warn(&document.located(&warnings));
        Ok(profile)
    }

    fn warn_of_unrated_tags(
        &self,
        timed: &Timed,
        profile: &Profile,
        warned: &mut HashSet<(Dictionary, Tag)>,
    ) {
        let event = &timed.event;
        let consequences = event.consequences.as_slice().iter().map(|consequence| {
            (
                Dictionary::Consequences,
                "consequence",
                consequence_parts(consequence).0,
            )
        });
        let actions = event
            .action
            .iter()
            .map(|action| (Dictionary::Actions, "action", action));
        let objects = event
            .objects
            .as_slice()
            .iter()
            .map(|object| (Dictionary::Objects, "object", object));
        for (dictionary, noun, tag) in actions.chain(consequences).chain(objects) {
            if warned.len() < Diagnostics::ENOUGH
                && !warned.contains(&(dictionary, tag.tag()))
                && let Some(message) = unrated(profile.dictionaries(), dictionary, noun, tag)
            {
                warned.insert((dictionary, tag.tag()));
                output::complain(
                    "warning",
                    Diagnostic::new(&self.events, timed.line, message),
                );
            }
        }
    }
}

/// How stressed a character is just after an event.
struct Stressed {
    level: Intensity,
    reading: StressReading,
}

impl Stressed {
    fn data(&self) -> Value {
        let StressReading {
            pool,
            pool_target,
            factors,
            ..
        } = self.reading;
        let [level, events, time, fatigue, pool, pool_target] = [
            self.level,
            factors.events,
            factors.time,
            factors.fatigue,
            pool,
            pool_target,
        ]
        .map(|each| rounded(each.get()));
        json!({ "level": level, "events": events, "time": time, "fatigue": fatigue, "pool": pool, "pool_target": pool_target })
    }
}

impl fmt::Display for Stressed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let StressReading {
            pool,
            pool_target,
            factors,
            ..
        } = self.reading;
        write!(
            f,
            "stress {:.2}: events {:.2}, fatigue {:.2}; stressors {pool:.2}, heading for {pool_target:.2}",
            self.level, factors.events, factors.fatigue
        )
    }
}

/// The event, and the names of those in it.
fn event(timed: &Timed) -> (Event, Vec<Name>) {
    let written = &timed.event;
    let consequences = || {
        written
            .consequences
            .as_slice()
            .iter()
            .map(consequence_parts)
    };
    let mentions = written
        .source
        .iter()
        .chain(&written.target)
        .chain(consequences().filter_map(|(_, subject)| subject));
    let mentions: Vec<(&Name, &[Name])> = mentions.map(someone_parts).collect();
    // Groups that are given anywhere in a line hold for all of it.
    let actor = |someone: &NameOr<Someone>| {
        let (name, _) = someone_parts(someone);
        let groups = mentions
            .iter()
            .filter(|(mentioned, _)| *mentioned == name)
            .flat_map(|(_, groups)| *groups);
        groups
            .map(|group| Tag::new(group.as_str().trim_start_matches('@')))
            .fold(named(name), Actor::in_group)
    };
    let subject = |someone: Option<&NameOr<Someone>>| match someone {
        None => Subject::Target,
        Some(NameOr::Name(role)) if role == "target" => Subject::Target,
        Some(NameOr::Name(role)) if role == "source" => Subject::Source,
        Some(NameOr::Name(role)) if role == "onlooker" => Subject::Onlooker,
        Some(someone) => Subject::Other(Box::new(actor(someone))),
    };
    let names = mentions.iter().map(|&(name, _)| name.clone()).collect();
    let mut event = Event::new(EventId(timed.line as u64)).with_strength(timed.strength);
    event = written.action.iter().fold(event, Event::with_action);
    event = written
        .source
        .iter()
        .fold(event, |event, source| event.with_source(&actor(source)));
    event = written
        .target
        .iter()
        .fold(event, |event, target| event.with_target(&actor(target)));
    event = written
        .objects
        .as_slice()
        .iter()
        .fold(event, Event::with_object);
    event = consequences().fold(event, |event, (tag, someone)| {
        event.with_consequence(tag, subject(someone))
    });
    (
        timed
            .prospects
            .iter()
            .cloned()
            .fold(event, Event::with_prospect),
        names,
    )
}

fn someone_parts(someone: &NameOr<Someone>) -> (&Name, &[Name]) {
    match someone {
        NameOr::Name(name) => (name, &[]),
        NameOr::Table(full) => (&full.name, &full.groups),
    }
}

fn consequence_parts(consequence: &NameOr<Consequence>) -> (&Name, Option<&NameOr<Someone>>) {
    match consequence {
        NameOr::Name(tag) => (tag, None),
        NameOr::Table(full) => (&full.tag, full.subject.as_ref()),
    }
}

/// The id comes from the name, so that an endless stream needs no list of everyone in it.
fn named(name: &Name) -> Actor {
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    name.hash(&mut hasher);
    Actor::new(ActorId(hasher.finish())).named(name)
}
