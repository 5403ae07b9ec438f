//! Who can answer a condition, and what each character must publish so that others can ask it of them.
//!
//! All characters decide at once, so none can look into another's mind. Each therefore measures itself beforehand.

use affect_core::{KeyPath, Problems};
use affect_runtime::ById;

use super::condition::{Condition, Measure};
use super::ids::ConditionId;
use super::target::Target;

const DEEPEST: usize = 64;
/// Conditions that each name the last one twice would otherwise take for ever.
const MOST_PARTS: usize = 4096;
const PRIVATE: &str =
    "this asks whom another has in mind, or how another stands to `target`, which only they know";

/// Whom a condition is asked of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Asker {
    /// A character itself.
    Own,
    /// Someone who is only looked at.
    Other,
    /// Someone who may become a character's target. What is about `target` is that character's own.
    Candidate,
    /// The same for a `count`, which is nobody's.
    Counted,
    /// The scene as a whole.
    Nobody,
}

/// The measures that are worked out ahead of the characters' turns, each once.
#[derive(Debug, Default)]
pub(crate) struct Published {
    /// By each character, of itself.
    pub(crate) personal: Vec<Condition>,
    /// The counts with a `where`, which are the same for all who ask.
    pub(crate) counts: Vec<Condition>,
}

struct Inspection<'a> {
    named: &'a ById<ConditionId, Condition>,
    budget: usize,
    published: &'a mut Published,
}

impl Condition {
    /// Whether it may take the mind of whom it is asked of.
    pub(crate) fn is_private(&self, named: &ById<ConditionId, Condition>) -> bool {
        match self {
            Self::Named(id) => named[*id].is_private(named),
            Self::Of(target, _) if target.is_private() => true,
            Self::Not(inner) | Self::Of(_, inner) => inner.is_private(named),
            Self::All(parts) | Self::Any(parts) => parts.iter().any(|part| part.is_private(named)),
            Self::Compared(parts, _) => parts.iter().any(|part| part.is_private(named)),
            Self::Measured(Measure::Count(_), ..) => false,
            Self::Measured(measure, _, filter) => {
                measure.is_private()
                    || filter
                        .as_ref()
                        .is_some_and(|filter| filter.is_private(named))
            }
        }
    }

    /// Notes what keeps this condition from being answered. `asker` says whom it is asked of.
    pub(crate) fn vet(
        &self,
        asker: Asker,
        named: &ById<ConditionId, Condition>,
        path: &KeyPath,
        problems: &mut Problems,
    ) {
        problems.check(path, Published::default().add(self, asker, named));
    }
}

impl Published {
    /// Adds what `condition` needs, or says why it cannot be answered.
    pub(crate) fn add(
        &mut self,
        condition: &Condition,
        asker: Asker,
        named: &ById<ConditionId, Condition>,
    ) -> Result<(), &'static str> {
        Inspection {
            named,
            budget: MOST_PARTS,
            published: self,
        }
        .inspect(condition, asker, 0)
    }
}

impl Inspection<'_> {
    fn inspect(
        &mut self,
        condition: &Condition,
        asker: Asker,
        depth: usize,
    ) -> Result<(), &'static str> {
        use Asker::*;
        self.budget = self
            .budget
            .checked_sub(1)
            .ok_or("this condition has more than 4096 parts, counting those that it names")?;
        if depth > DEEPEST {
            return Err("this condition depends on itself, or is nested more than 64 deep");
        }
        let (named, depth) = (self.named, depth + 1);
        match (condition, asker) {
            (Condition::Named(id), _) => self.inspect(&named[*id], asker, depth),
            (Condition::Not(inner), _) | (Condition::Of(Target::Me, inner), Own | Other) => {
                self.inspect(inner, asker, depth)
            }
            (Condition::All(parts) | Condition::Any(parts), _) => parts
                .iter()
                .try_for_each(|part| self.inspect(part, asker, depth)),
            (Condition::Compared(parts, _), _) => parts
                .iter()
                .try_for_each(|part| self.inspect(part, asker, depth)),
            (Condition::Of(Target::Me, inner), Candidate) => self.inspect(inner, Own, depth),
            (Condition::Of(target, _), Other | Candidate | Counted) if target.is_private() => {
                Err(PRIVATE)
            }
            (Condition::Of(Target::Me, _), Counted) => Err(NO_ASKER),
            (Condition::Of(Target::Kind(_), inner), _)
            | (Condition::Of(_, inner), Own | Other | Candidate | Counted) => {
                self.inspect(inner, Other, depth)
            }
            (
                Condition::Measured(Measure::Clock(_) | Measure::During(_), ..)
                | Condition::Measured(Measure::Count(_), _, None),
                _,
            ) => Ok(()),
            (Condition::Measured(Measure::Count(_), _, Some(filter)), _) => {
                note(&mut self.published.counts, condition);
                self.inspect(filter, Counted, depth)
            }
            (Condition::Of(..) | Condition::Measured(..), Nobody) => {
                Err("this condition is about someone, so say who")
            }
            (Condition::Measured(measure, _, filter), _) => {
                filter
                    .iter()
                    .try_for_each(|filter| self.inspect(filter, Candidate, depth))?;
                match (asker, measure.target()) {
                    (Counted, Some(Target::Me)) => return Err(NO_ASKER),
                    (Candidate, Some(Target::Me)) => return Err(OF_ITSELF),
                    _ => {}
                }
                let is_private = condition.is_private(named);
                match (asker, measure.target() == Some(Target::Aimed)) {
                    (Counted, true) => return Err(NO_ASKER),
                    (Other, true) if is_private => return Err(PRIVATE),
                    _ if matches!(measure, Measure::Reputation(_)) => {
                        note(&mut self.published.personal, condition)
                    }
                    (Other | Candidate | Counted, false) if is_private => {
                        note(&mut self.published.personal, condition)
                    }
                    _ => {}
                }
                Ok(())
            }
        }
    }
}

const OF_ITSELF: &str = "a filter or a score is asked of each candidate, who would measure itself here; name `target`, for the asker's measure of the candidate";
const NO_ASKER: &str =
    "a `count` is the same whoever asks, so its `where` cannot name `self` or `target`; use `sees`";

fn note(all: &mut Vec<Condition>, condition: &Condition) {
    if !all.contains(condition) {
        all.push(condition.clone());
    }
}
