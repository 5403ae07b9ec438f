//! A run as a story: who felt what, why, and what they did about it.
//!
//! A fight is mostly repetition. The short story keeps every change of mood, and leaves out a
//! deed, feeling or intention that was told a moment ago.

use affect_core::{ActorId, Emotion, Name};
use affect_trace::line::{Brain, MoodCause, MoodChange, Route};
use affect_trace::prose::counted;
use affect_trace::{Fact, Record, World};
use appraisal::{Appraised, Via};
use behavior_net::{Explanation, Weighing};
use hashbrown::HashMap;

use crate::impasses::Impasses;
use crate::length::Length;
use crate::moods::{Moods, causes};
use crate::recent::RecentlyTold;
use crate::stress::{self, StressStory};

const WORTH_TELLING: f32 = 0.3;
/// The same for a feeling with no deed to account for it, and for a player.
const NOTICEABLE: f32 = 0.1;
/// How much stronger a feeling must be to be told again while it is old news.
const STRONGER: f32 = 0.25;
/// How far from 0 a relation must be to count as liking or disliking.
const MINDED: f32 = 0.15;
const FEELINGS_A_DEED: usize = 2;
const LINES_A_TICK: usize = 24;

#[derive(Debug)]
pub struct Story {
    length: Length,
    /// Under a spotlight, a deed is the same news whoever else does it, and to whom.
    star: Option<ActorId>,
    moods: Moods,
    deeds: RecentlyTold<String, ()>,
    feelings: RecentlyTold<(ActorId, Emotion), f32>,
    intentions: RecentlyTold<(ActorId, Intention), ()>,
    choices: RecentlyTold<(ActorId, Name), ()>,
    routes: RecentlyTold<(ActorId, Option<Name>), ()>,
    threads: HashMap<ActorId, Thread>,
    stress: StressStory,
    impasses: Impasses,
}

/// An action and its target.
type Intention = (Name, Option<Name>);

/// What the story keeps in mind about one character.
#[derive(Debug, Default)]
struct Thread {
    intention: Option<Intention>,
    /// Its mood has changed, and what it does about that is not yet told.
    has_turned: bool,
}

/// A deed and the feelings that it raised.
#[derive(Default)]
struct Passage {
    text: Option<String>,
    is_news: bool,
    has_event: bool,
    felt: Vec<(ActorId, Appraised)>,
    turns: Vec<String>,
}

impl Story {
    pub fn new(length: Length, star: Option<ActorId>, world: &dyn World) -> Self {
        Self {
            length,
            star,
            moods: Moods::new(world, star),
            deeds: RecentlyTold::new(),
            feelings: RecentlyTold::new(),
            intentions: RecentlyTold::new(),
            choices: RecentlyTold::new(),
            routes: RecentlyTold::new(),
            threads: HashMap::new(),
            stress: StressStory::default(),
            impasses: Impasses::default(),
        }
    }

    /// The lines for the tick that was just played, and then its `postscript`.
    pub fn tell(
        &mut self,
        records: &[&Record],
        postscript: Option<String>,
        world: &dyn World,
    ) -> Vec<String> {
        let (mut lines, mut passage, mut is_instinct_next) =
            (Vec::new(), Passage::default(), false);
        for record in records {
            let starts_passage = match record.fact {
                Fact::Told(_)
                | Fact::Discovered { .. }
                | Fact::FoundOut { .. }
                | Fact::Gossiped { .. }
                | Fact::Cycled(_)
                | Fact::Chose(_)
                | Fact::Began { .. }
                | Fact::Ended { .. } => true,
                Fact::Happened { .. } => passage.has_event,
                _ => false,
            };
            if starts_passage {
                self.close(std::mem::take(&mut passage), world, &mut lines);
            }
            match (&record.fact, record.who) {
                (Fact::Told(told), source) => {
                    let text = told.sentence(|| Some(world.name(source?)));
                    let gist = self
                        .star
                        .zip(told.template.as_ref())
                        .map(|(star, template)| format!("{} {template}", source == Some(star)));
                    passage.is_news = self.deeds.is_news(
                        gist.unwrap_or_else(|| text.clone()),
                        (),
                        world.now(),
                        |()| self.length == Length::Live,
                    );
                    passage.is_news |= std::mem::take(&mut is_instinct_next);
                    passage.text = Some(text);
                }
                (Fact::Happened { event, target, .. }, source) => {
                    let party = |word, who: Option<ActorId>| {
                        who.map(|who| format!(" {word} {}", world.name(who)))
                            .unwrap_or_default()
                    };
                    passage.has_event = true;
                    passage.text.get_or_insert_with(|| {
                        format!(
                            "\"{event}\"{}{}.",
                            party("by", source),
                            party("befalls", *target)
                        )
                    });
                }
                (
                    &Fact::Responded {
                        response,
                        stimulus,
                        has_words,
                    },
                    Some(who),
                ) => {
                    // What startles is news however often it happens, and so is the instinct.
                    (passage.is_news, is_instinct_next) = (true, has_words);
                    passage.turns.extend(
                        (!has_words).then(|| stress::response(who, response, stimulus, world)),
                    );
                }
                (fact, Some(who)) => {
                    passage.turns.extend(
                        self.moods
                            .read(record, world)
                            .map(|change| self.turn(who, &change, world)),
                    );
                    self.add(who, fact, &mut passage, world);
                    lines.extend(self.decision(who, fact, world));
                }
                (_, None) => {}
            }
        }
        self.close(passage, world, &mut lines);
        if self.length == Length::Short && lines.len() > LINES_A_TICK {
            let untold = lines.split_off(LINES_A_TICK).len();
            lines.push(format!("(and {})", counted(untold, "more line")));
        }
        lines.extend(postscript);
        let stamp = match world.calendar() {
            Some(calendar) => calendar.date(world.now()).to_string(),
            None => format!("{:6.1}s", world.now().as_secs_f64()),
        };
        let width = if world.calendar().is_some() {
            stamp.len()
        } else {
            7
        };
        let stamps = std::iter::once(stamp.as_str()).chain(std::iter::repeat(""));
        stamps
            .zip(lines)
            .map(|(stamp, line)| format!("{stamp:>width$}  {line}"))
            .collect()
    }

    /// What comes of a deed belongs to its passage.
    fn add(&mut self, who: ActorId, fact: &Fact, passage: &mut Passage, world: &dyn World) {
        match *fact {
            Fact::Felt(felt) => passage.felt.push((who, felt)),
            Fact::Gossiped {
                hearer,
                ref story,
                is_believed,
            } => {
                passage.text = Some(world.gossip(who, &[hearer], story, is_believed));
                passage.is_news = is_believed || story.is_lie();
            }
            Fact::Discovered {
                evidence,
                ref event,
            } => {
                (passage.text, passage.is_news) =
                    (Some(world.discovery(who, evidence, event)), true)
            }
            Fact::FoundOut { liar } => {
                (passage.text, passage.is_news) = (Some(world.exposure(&[who], liar)), true)
            }
            Fact::Related {
                other, from, to, ..
            } => {
                let [was, is] = [from, to].map(|relation| {
                    usize::from(relation.get() > -MINDED) + usize::from(relation.get() >= MINDED)
                });
                if was != is || self.length == Length::Whole {
                    let (name, other) = (world.name(who), world.name(other));
                    let verb = |band| if band == 0 { "dislikes" } else { "likes" };
                    let change = match is {
                        _ if is == was => format!(
                            "thinks {} of",
                            if to.get() < from.get() {
                                "less"
                            } else {
                                "better"
                            }
                        ),
                        1 => format!("no longer {}", verb(was)),
                        _ => format!("now {}", verb(is)),
                    };
                    passage
                        .turns
                        .push(format!("{name} {change} {other} ({to:.2})."));
                }
            }
            Fact::Coped(ref coping) => {
                passage
                    .turns
                    .extend(self.stress.coping(who, coping, self.length, world))
            }
            _ => {}
        }
    }

    /// What a character decides is told at once.
    fn decision(&mut self, who: ActorId, fact: &Fact, world: &dyn World) -> Vec<String> {
        match fact {
            Fact::Began {
                action,
                target,
                words,
            } => Vec::from_iter(self.intention(
                who,
                (action.clone(), target.clone()),
                words.as_deref(),
                world,
            )),
            Fact::Cycled(cycle) => cycle
                .choices()
                .filter_map(|(why, rival)| self.choice(who, &why, rival, world))
                .collect(),
            Fact::Chose(decision) => match &decision.brain {
                Brain::Dilemma(payoffs) => self.stress.decision(who, payoffs, self.length, world),
                _ => Vec::new(),
            },
            Fact::Thwarted { .. } => Vec::from_iter(self.impasses.read(who, fact, world)),
            Fact::Routed(route) => Vec::from_iter(self.route(who, route, world)),
            _ => Vec::new(),
        }
    }

    fn turn(&mut self, who: ActorId, change: &MoodChange, world: &dyn World) -> String {
        let (name, mood) = (world.name(who), change.mood.as_str().to_uppercase());
        self.threads.entry(who).or_default().has_turned = true;
        match change.by {
            MoodCause::Feelings => format!("{name} turns {mood}, from {}.", causes(change)),
            _ => format!("{name} drifts back to {mood}."),
        }
    }

    fn intention(
        &mut self,
        who: ActorId,
        intention: Intention,
        words: Option<&str>,
        world: &dyn World,
    ) -> Option<String> {
        let is_whole = self.length == Length::Whole;
        let words = words
            .map(str::to_owned)
            .or_else(|| is_whole.then(|| format!("starts \"{}\"", intention.0)))?;
        let thread = self.threads.entry(who).or_default();
        let has_changed = thread.intention.replace(intention.clone()).as_ref() != Some(&intention);
        let has_turned = std::mem::take(&mut thread.has_turned) && has_changed;
        let is_news = has_changed
            && self
                .intentions
                .is_news((who, intention), (), world.now(), |()| has_turned);
        let mood = world
            .mood(who)
            .filter(|_| has_turned)
            .map(|mood| format!(", now {},", mood.name()));
        (is_news || is_whole)
            .then(|| format!("{}{} {words}.", world.name(who), mood.unwrap_or_default()))
    }

    fn close(&mut self, mut passage: Passage, world: &dyn World, lines: &mut Vec<String>) {
        let is_whole = self.length == Length::Whole;
        passage
            .felt
            .sort_by(|a, b| b.1.intensity.get().total_cmp(&a.1.intensity.get()));
        // Each with those who feel the same. What finds no room is still old news afterwards, or it would seem to come of a later deed.
        let mut told: Vec<(ActorId, Appraised, Vec<ActorId>)> = Vec::new();
        for (who, felt) in passage.felt {
            let intensity = felt.intensity.get();
            let is_common =
                matches!(felt.via, Via::Senses | Via::Contagion(_)) && self.length == Length::Short;
            let is_news = intensity >= if is_common { WORTH_TELLING } else { NOTICEABLE }
                && self
                    .feelings
                    .is_news((who, felt.emotion), intensity, world.now(), |old| {
                        self.length == Length::Live || intensity >= old + STRONGER
                    });
            let has_room =
                told.len() < FEELINGS_A_DEED && told.iter().all(|(other, ..)| *other != who);
            let is_like = |(first, theirs, _): &&mut (ActorId, Appraised, _)| {
                *first != who
                    && (theirs.emotion, theirs.about, theirs.cause)
                        == (felt.emotion, felt.about, felt.cause)
            };
            match told
                .iter_mut()
                .take(if is_whole { 0 } else { FEELINGS_A_DEED })
                .find(is_like)
            {
                Some((.., others)) if is_news => others.push(who),
                _ if is_whole || is_news && has_room => told.push((who, felt, Vec::new())),
                _ => {}
            }
        }
        let indent = if passage.text.is_some() { "  " } else { "" };
        if is_whole || passage.is_news || !told.is_empty() || !passage.turns.is_empty() {
            lines.extend(passage.text);
        }
        let feelings = told.iter().filter_map(|(who, felt, others)| {
            let words = world.describer(*who)?.words(felt);
            let others = match others.len() {
                0 => String::new(),
                count => format!(
                    ", as {} {}",
                    if count == 1 { "does" } else { "do" },
                    world.names(others)
                ),
            };
            Some(format!("{} feels {words}{others}.", world.name(*who)))
        });
        lines.extend(
            feelings
                .chain(passage.turns)
                .map(|line| format!("{indent}{line}")),
        );
    }

    fn choice(
        &mut self,
        who: ActorId,
        why: &Explanation,
        rival: Option<&Weighing>,
        world: &dyn World,
    ) -> Option<String> {
        let weighed = |option: &Weighing| {
            format!(
                "\"{}\" ({:.2})",
                option.name.as_str().replace('_', " "),
                option.execution_value
            )
        };
        let is_news =
            self.choices
                .is_news((who, why.weighing.name.clone()), (), world.now(), |()| {
                    false
                });
        (is_news || self.length == Length::Whole).then(|| {
            let goal = why.chains.iter().find(|chain| chain.activation > 0.0);
            let goal = goal
                .map(|chain| {
                    format!(
                        ", for the goal \"{}\"",
                        chain.goal_name.as_str().replace('_', " ")
                    )
                })
                .unwrap_or_default();
            let rival = rival
                .map(|rival| format!(" over {}", weighed(rival)))
                .unwrap_or_default();
            format!(
                "{} chooses {}{rival}{goal}.",
                world.name(who),
                weighed(&why.weighing)
            )
        })
    }

    fn route(&mut self, who: ActorId, route: &Route, world: &dyn World) -> Option<String> {
        if let Some(waits) = &route.waits {
            let is_news =
                self.routes
                    .is_news((who, Some(waits.watcher.clone())), (), world.now(), |()| {
                        false
                    });
            return is_news
                .then(|| format!("  {} waits for {} to pass.", world.name(who), waits.watcher));
        }
        let detour = route.detour.as_ref()?;
        let (taken, shortest, is_detour) = (&detour.cost, &detour.shortest, detour.is_notable());
        let (reason, _) = detour.reason()?;
        (self.length == Length::Whole || is_detour && self.routes.is_news((who, route.target.clone()), (), world.now(), |()| false)).then(|| {
            format!(
                "  {} walks {:.0} cells instead of {:.0}: with \"{}\" counted, the short way costs {:.0} and this one {:.0}.",
                world.name(who), taken.length, shortest.length, reason.as_str().replace('_', " "), shortest.total, taken.total,
            )
        })
    }
}
