//! Finding the moment that a question is about, in one pass over a trace.

use std::collections::{BTreeSet, VecDeque};
use std::ops::ControlFlow;

use affect_core::Name;
use affect_trace::UnknownCharacter;
use affect_trace::explain::{Moment, Reasons, RelationInquiry};
use affect_trace::line::{Entry, Header, Line, MoodCause};
use affect_trace::prose::spaced;
use appraisal::Response;

use crate::gist::gist;

#[derive(Clone, Debug)]
pub enum Question {
    At(u64),
    /// The last tick that began no later than this time.
    When(f64),
    /// The same for a date. It stays so only if the trace has no such date.
    On(String),
    /// The first time that it did or felt something that this word is part of.
    About(String),
    /// Its last turning point.
    Lately,
}

#[derive(Debug)]
pub struct Inquiry {
    who: Name,
    question: Question,
    moment: Moment,
    /// If the question is how it stands to this one.
    relation: Option<(Name, RelationInquiry)>,
    cast: Vec<Name>,
    /// The tick of the last line, and whether that ended the run.
    reached: (u64, bool),
    /// The tick to explain, once all its lines are in.
    due: Option<u64>,
    answer: Option<Reasons>,
    /// The tick of a change of mood that no choice has yet followed.
    turned: Option<u64>,
    leads: VecDeque<Lead>,
    /// How well the best line so far fits the word that was asked about.
    fit: Option<Fit>,
    /// What could have been asked about.
    words: BTreeSet<String>,
}

/// Where a word was found, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// In the story, or in how the character stands.
    Aside,
    /// In what a brain chose, which the world may call something else.
    Choice,
    Outright,
}

/// Another moment that is worth asking about.
#[derive(Clone, Debug)]
pub struct Lead {
    pub tick: u64,
    pub time: String,
    pub gist: String,
}

#[derive(Debug)]
pub enum NoAnswer {
    UnknownCharacter(UnknownCharacter),
    /// The run ended at this tick.
    Over(u64),
    /// It never did such a thing, but it did or felt these.
    Never(BTreeSet<String>),
    /// It appears only later.
    NotYet,
    NoSuchDate,
}

#[derive(Debug)]
pub struct Answer {
    pub explanation: Reasons,
    pub leads: Vec<Lead>,
}

const MOST_LEADS: usize = 12;
const MOST_WORDS: usize = 40;

impl Inquiry {
    pub fn new(who: Name, question: Question, header: &Header) -> Self {
        // A story gives the minute that a tick falls in.
        let end_of = |date| {
            header.calendar.and_then(|calendar| {
                Some((calendar.time(date)? + calendar.day() / (24 * 60)).as_secs_f64() - 1e-5)
            })
        };
        let question = match &question {
            Question::On(date) => end_of(date).map_or(question.clone(), Question::When),
            _ => question,
        };
        Self {
            moment: Moment::new(who.clone(), header),
            who,
            question,
            relation: None,
            cast: Vec::new(),
            reached: (0, false),
            due: None,
            answer: None,
            turned: None,
            leads: VecDeque::new(),
            fit: None,
            words: BTreeSet::new(),
        }
    }

    /// With an `other`, it is about the relation with them: at the moment asked for, or else at the end.
    pub fn about(self, other: Option<Name>, header: &Header) -> Self {
        let relation = other.map(|other| {
            (
                other.clone(),
                RelationInquiry::new(self.who.clone(), other, header),
            )
        });
        Self { relation, ..self }
    }

    /// Breaks when no later line can matter.
    pub fn add(&mut self, line: &Line) -> ControlFlow<()> {
        let is_own = line.who.as_ref() == Some(&self.who);
        if let (
            Entry::Cast {
                is_thing: false, ..
            },
            Some(who),
        ) = (&line.entry, &line.who)
            && (is_own
                || self
                    .relation
                    .as_ref()
                    .is_some_and(|(other, _)| other == who)
                || self.cast.len() < UnknownCharacter::ENOUGH)
        {
            self.cast.push(who.clone());
        }
        if let Question::When(time) = self.question
            && line.at > time
        {
            self.question = Question::At(self.reached.0);
        }
        self.reached = (line.tick, matches!(line.entry, Entry::End { .. }));
        match self.question {
            Question::At(tick) if line.tick > tick && self.cast.contains(&self.who) => {
                return ControlFlow::Break(());
            }
            Question::At(tick) if line.tick > tick => return ControlFlow::Continue(()),
            _ if self.due.is_some_and(|due| due < line.tick) => self.settle(),
            _ => {}
        }
        self.moment.add(line);
        self.relation
            .iter_mut()
            .for_each(|(_, relation)| relation.add(line));
        if is_own {
            self.consider(line);
        }
        ControlFlow::Continue(())
    }

    pub fn answer(mut self) -> Result<Answer, NoAnswer> {
        self.settle();
        if matches!(self.question, Question::On(_)) {
            return Err(NoAnswer::NoSuchDate);
        }
        if !self.cast.contains(&self.who) {
            return Err(NoAnswer::UnknownCharacter(UnknownCharacter {
                written: self.who,
                known: self.cast,
            }));
        }
        if let Some((other, relation)) = self.relation {
            // A trace of one character names those whom it has met, but has no cast line for them.
            if !self.cast.contains(&other) && !relation.is_known() {
                return Err(NoAnswer::UnknownCharacter(UnknownCharacter {
                    written: other,
                    known: self.cast,
                }));
            }
            return Ok(Answer {
                explanation: relation.reasons().ok_or(NoAnswer::NotYet)?,
                leads: Vec::new(),
            });
        }
        let (last, is_over) = self.reached;
        let explanation = match self.question {
            Question::At(tick) if tick > last && is_over => return Err(NoAnswer::Over(last)),
            Question::At(tick) => self.moment.reasons(tick.min(last)),
            Question::When(_) | Question::On(_) => self.moment.reasons(last),
            Question::About(_) => Some(self.answer.ok_or(NoAnswer::Never(self.words))?),
            Question::Lately => self.answer.or_else(|| self.moment.reasons(last)),
        };
        Ok(Answer {
            explanation: explanation.ok_or(NoAnswer::NotYet)?,
            leads: self.leads.into(),
        })
    }

    fn settle(&mut self) {
        if let Some(tick) = self.due.take() {
            self.answer = self.moment.reasons(tick);
        }
    }

    fn consider(&mut self, line: &Line) {
        let gist = gist(line);
        let (is_lead, is_due) = match &self.question {
            Question::At(_) | Question::When(_) | Question::On(_) => return,
            Question::About(word) => {
                let fit = fit(line, gist.as_deref(), word);
                if fit > self.fit {
                    (self.fit, self.answer) = (fit, None);
                    self.leads.clear();
                }
                let room = MOST_WORDS.saturating_sub(self.words.len());
                self.words.extend(
                    names(line)
                        .into_iter()
                        .take(room)
                        .map(|name| name.to_string()),
                );
                let is_about = fit.is_some() && fit == self.fit;
                (
                    is_about && self.leads.len() < MOST_LEADS,
                    is_about && self.answer.is_none(),
                )
            }
            Question::Lately => self.turning_point(line, gist.is_some()),
        };
        if is_due {
            self.due = Some(line.tick);
        }
        if let Some(gist) = gist.filter(|_| is_lead) {
            if self.leads.len() == MOST_LEADS {
                self.leads.pop_front();
            }
            self.leads.push_back(Lead {
                tick: line.tick,
                time: self.moment.time(line.at),
                gist,
            });
        }
    }

    /// Whether `line` is a turning point, and whether it is one that calls for an explanation.
    fn turning_point(&mut self, line: &Line, is_news: bool) -> (bool, bool) {
        match &line.entry {
            Entry::Mood(turn) if is_news => {
                self.turned = Some(line.tick).filter(|_| turn.by != MoodCause::Fading);
                (true, self.turned.is_some())
            }
            // What it does about a new mood says more than the mood.
            Entry::Choice(choice) if !choice.starts.is_empty() => {
                let is_answer = self.turned.take().is_some_and(|turned| {
                    choice.displaced.is_some() || line.tick <= turned.saturating_add(1)
                });
                (false, is_answer)
            }
            Entry::Began { .. } => (self.due == Some(line.tick), false),
            Entry::Response { response, .. } => (true, *response != Response::Calm),
            Entry::Left { .. } => (true, self.answer.is_none()),
            Entry::Route(_) | Entry::Coping(_) => (is_news, is_news),
            _ => (false, false),
        }
    }
}

/// The names of what the line says that the character did or felt.
fn names(line: &Line) -> Vec<&Name> {
    match &line.entry {
        Entry::Began { action, .. } => vec![action],
        Entry::Choice(choice) => choice.starts.iter().collect(),
        Entry::Felt(feeling) => vec![&feeling.emotion],
        Entry::Stirred { emotion, .. } => vec![emotion],
        Entry::Mood(turn) => vec![&turn.mood],
        Entry::State(state) => state.emotions.names().collect(),
        _ => Vec::new(),
    }
}

/// `None` unless `word` starts a word of the line's names or sentences.
fn fit(line: &Line, gist: Option<&str>, word: &str) -> Option<Fit> {
    let (fit, sentence) = match &line.entry {
        Entry::Told { text, .. } | Entry::Left { text: Some(text) } => {
            (Fit::Aside, Some(text.as_str()))
        }
        Entry::Choice(_) => (Fit::Choice, None),
        Entry::Felt(_) => (Fit::Outright, None),
        _ if gist.is_none() => (Fit::Aside, None),
        _ => (Fit::Outright, gist),
    };
    let plain = |text: &str| format!(" {}", spaced(text).replace(['-', '"'], " ").to_lowercase());
    let word = plain(word.trim());
    let gone = gist.filter(|_| matches!(line.entry, Entry::Left { .. }));
    let mut texts = names(line)
        .into_iter()
        .map(Name::as_str)
        .chain(sentence)
        .chain(gone);
    texts.any(|text| plain(text).contains(&word)).then_some(fit)
}
