//! Why one character likes or dislikes another: each deed, back through those who told of it.

use affect_core::Name;
use hashbrown::HashMap;

use super::{Explanation, Moment, Reasons, Sentence, Topic};
use crate::line::{Entry, EventSummary, Gossip, Header, Line, Shift};
use crate::prose::{counted, regard};

const MOST_DEEDS: usize = 6;

/// Gathers that from the lines of a trace.
#[derive(Debug)]
pub struct RelationInquiry {
    moment: Moment,
    other: Name,
    relation: Option<f64>,
    /// Before the first step that the trace holds.
    start: Option<f64>,
    deeds: Vec<Deed>,
    /// The tellings that each hearer believed, of each event that names the other as its doer.
    heard: HashMap<(Name, u64), Vec<Line>>,
}

/// Like steps of the relation.
#[derive(Debug)]
struct Deed {
    /// The largest.
    line: Line,
    step: Shift,
    count: usize,
    total: f64,
}

impl RelationInquiry {
    pub fn new(who: Name, other: Name, header: &Header) -> Self {
        Self {
            moment: Moment::new(who, header),
            other,
            relation: None,
            start: None,
            deeds: Vec::new(),
            heard: HashMap::new(),
        }
    }

    pub fn add(&mut self, line: &Line) {
        self.moment.add(line);
        if let (Entry::Cast { .. }, Some(name)) = (&line.entry, &line.who) {
            // A name may have been asked for in another spelling.
            [&mut self.moment.who, &mut self.other]
                .into_iter()
                .filter(|known| *known == name)
                .for_each(|known| known.clone_from(name));
        }
        let is_own = line.who.as_ref() == Some(&self.moment.who);
        match &line.entry {
            Entry::Relation { with, relation } if is_own && *with == self.other => {
                self.relation = Some(*relation)
            }
            Entry::Shift(shift) if is_own && shift.with == self.other => self.add_step(line, shift),
            Entry::Gossip(gossip)
                if gossip.is_believed && gossip.event.source.as_ref() == Some(&self.other) =>
            {
                self.heard
                    .entry((gossip.hearer.clone(), gossip.event.id))
                    .or_default()
                    .push(line.clone());
            }
            _ => {}
        }
    }

    fn add_step(&mut self, line: &Line, step: &Shift) {
        self.start.get_or_insert(step.from);
        let gist = |step: &Shift| {
            (
                step.event
                    .clone()
                    .map(|event| EventSummary { id: 0, ..event }),
                step.text.clone(),
            )
        };
        let (change, own) = (step.to - step.from, gist(step));
        match self.deeds.iter_mut().find(|deed| gist(&deed.step) == own) {
            None => self.deeds.push(Deed {
                line: line.clone(),
                step: step.clone(),
                count: 1,
                total: change,
            }),
            Some(deed) => {
                if change.abs() > (deed.step.to - deed.step.from).abs() {
                    (deed.line, deed.step) = (line.clone(), step.clone());
                }
                (deed.count, deed.total) = (deed.count + 1, deed.total + change);
            }
        }
    }

    /// Whether the trace has anything of that relation.
    pub fn is_known(&self) -> bool {
        self.relation.is_some()
    }

    pub(crate) fn explanation(self) -> Option<Explanation> {
        let mut explanation = self.moment.explanation(self.moment.clock.0)?;
        explanation.reasons = self.reasons()?;
        Some(explanation)
    }

    /// `None` if the character has not appeared.
    pub fn reasons(mut self) -> Option<Reasons> {
        self.moment.latest.find(Some)?;
        self.deeds
            .sort_by(|a, b| b.total.abs().total_cmp(&a.total.abs()));
        let slight = self.deeds.split_off(self.deeds.len().min(MOST_DEEDS));
        self.deeds.sort_by_key(|deed| deed.line.tick);
        let (who, other, (tick, at)) = (&self.moment.who, &self.other, self.moment.clock);
        let (mut sentences, mut sources) = (Vec::new(), Vec::new());
        let start = self.start.or(self.relation).unwrap_or(0.0);
        if start != 0.0 {
            sentences.push(Sentence::plain(format!(
                "It stood at {start:+.2} before any deed of {other}'s that the trace holds."
            )));
        }
        for deed in &self.deeds {
            let tellings = self.tellings(deed);
            sentences.push(Sentence::about(&deed.line, self.account(deed)));
            sentences.extend(self.path(deed, &tellings).into_iter().map(Sentence::detail));
            sources.extend(
                tellings
                    .into_iter()
                    .map(|(line, _)| line)
                    .chain([&deed.line])
                    .cloned(),
            );
        }
        if !slight.is_empty() {
            let (count, total) = slight.iter().fold((0, 0.0), |(count, total), deed| {
                (count + deed.count, total + deed.total)
            });
            sentences.push(Sentence::plain(format!(
                "{} came to {total:+.2}.",
                counted(count, "slighter deed")
            )));
        }
        let rest = self.relation.map_or(0.0, |now| {
            now - start
                - self
                    .deeds
                    .iter()
                    .chain(&slight)
                    .map(|deed| deed.total)
                    .sum::<f64>()
        });
        if rest.abs() >= 0.02 {
            sentences.push(Sentence::plain(format!("The other {rest:+.2} is what has faded with time, or was earned by others of {other}'s groups.")));
        }
        let when = format!("At tick {tick} ({})", self.moment.time(at));
        Some(Reasons {
            headline: match self.relation {
                Some(relation) => format!(
                    "{when}, {who} {} {other} ({relation:+.2}).",
                    regard(relation)[0]
                ),
                None => format!("{when}, {who} has felt nothing over any deed of {other}'s."),
            },
            who: who.clone(),
            tick,
            sections: Vec::from_iter(
                (!sentences.is_empty()).then_some((Topic::Relation, sentences)),
            ),
            sources,
        })
    }

    fn account(&self, deed: &Deed) -> String {
        let (step, way) = (&deed.step, if deed.total < 0.0 { "fell" } else { "rose" });
        let opening = match deed.count {
            1 => format!(
                "At {} it {way} by {:.2}",
                self.moment.when(&deed.line),
                deed.total.abs()
            ),
            count => format!(
                "In {count} steps, most of all at {}, it {way} by {:.2}",
                self.moment.when(&deed.line),
                deed.total.abs()
            ),
        };
        match (&step.event, &step.text) {
            (Some(event), _) if event.source.is_none() => format!(
                "{opening}, as it no longer held {} to account for {event}.",
                self.other
            ),
            (Some(event), _) => format!("{opening}, over {event}."),
            (None, Some(text)) => format!("{opening}. {text}"),
            (None, None) => format!("{opening}. The trace does not say why."),
        }
    }

    /// From the one that the character heard, back to the first.
    fn tellings(&self, deed: &Deed) -> Vec<(&Line, &Gossip)> {
        let (mut all, mut hearer, mut tick) = (
            Vec::<(&Line, &Gossip)>::new(),
            &self.moment.who,
            deed.line.tick,
        );
        let Some(event) = deed
            .step
            .event
            .as_ref()
            .filter(|event| event.source.is_some())
        else {
            return all;
        };
        while let Some(lines) = self.heard.get(&(hearer.clone(), event.id)) {
            // The step was made on hearing it, and a teller knew it from the last time before.
            let fits = |line: &&Line| {
                (line.tick == tick || line.tick < tick && !all.is_empty())
                    && all.iter().all(|(known, _)| !std::ptr::eq(*known, *line))
            };
            let Some(
                line @ Line {
                    entry: Entry::Gossip(gossip),
                    ..
                },
            ) = lines.iter().rfind(fits)
            else {
                break;
            };
            all.push((line, gossip));
            if gossip.is_first_hand {
                break;
            }
            (hearer, tick) = (&gossip.teller, line.tick);
        }
        all
    }

    fn path(&self, deed: &Deed, tellings: &[(&Line, &Gossip)]) -> Vec<String> {
        let link = |(line, gossip): &(&Line, &Gossip)| {
            format!(
                "{} heard that from {} at {}.",
                gossip.hearer,
                gossip.teller,
                self.moment.when(line)
            )
        };
        let origin = match tellings.last() {
            None => deed
                .step
                .event
                .as_ref()
                .filter(|event| event.source.is_some())
                .map(|_| "It knew that at first hand.".to_owned()),
            Some((
                _,
                Gossip {
                    teller,
                    is_lie: true,
                    ..
                },
            )) => Some(format!("{teller} made it up.")),
            Some((
                _,
                Gossip {
                    teller,
                    is_first_hand: true,
                    ..
                },
            )) => Some(format!("{teller} knew it at first hand.")),
            Some((_, Gossip { teller, .. })) => {
                Some(format!("The trace does not say who told {teller}."))
            }
        };
        tellings.iter().map(link).chain(origin).collect()
    }
}
