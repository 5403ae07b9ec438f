//! Cutting an experiment into shards, and joining them again.

use std::fmt;
use std::str::FromStr;

use affect_core::Format;
use serde::{Deserialize, Serialize};

use super::plan::Design;
use super::run::Run;

/// The K-th of N parts, counting from 1. Runs are dealt out in turn, so the parts cost alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Part {
    pub number: usize,
    pub count: usize,
}

/// The runs of one part, as its file holds them.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shard {
    pub format: Format<1>,
    pub shard: Part,
    pub design: Design,
    pub runs: Vec<Run>,
}

/// Every run of a design, in order.
#[derive(Debug)]
pub struct Results {
    pub design: Design,
    pub runs: Vec<Run>,
}

impl Part {
    pub const WHOLE: Self = Self {
        number: 1,
        count: 1,
    };
    const MOST: usize = 100_000;

    /// The numbers of its runs.
    pub fn runs(self, design: &Design) -> impl ExactSizeIterator<Item = usize> + use<> {
        (self.number - 1..design.runs()).step_by(self.count)
    }
}

impl FromStr for Part {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let numbers = written
            .split_once('/')
            .and_then(|(k, n)| Some((k.trim().parse().ok()?, n.trim().parse().ok()?)));
        match numbers {
            Some((number, count)) if (1..=count).contains(&number) && count <= Self::MOST => {
                Ok(Self { number, count })
            }
            _ => Err(format!(
                "a shard is K/N, such as 1/4, with K from 1 to N and N at most {}",
                Self::MOST
            )),
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl TryFrom<String> for Part {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        written.parse()
    }
}

impl From<Part> for String {
    fn from(part: Part) -> Self {
        part.to_string()
    }
}

impl Shard {
    /// Whether its runs are those that its design and part call for.
    pub fn is_sound(&self) -> bool {
        self.design.check().is_ok()
            && self.runs.len() == self.shard.runs(&self.design).len()
            && self.runs.iter().all(|run| run.fits(&self.design))
    }

    /// Joins sound shards, each with a name for its file, or names every one that is missing, doubled or foreign.
    pub fn merge(shards: Vec<(String, Self)>) -> Result<Results, Vec<String>> {
        let Some((model_file, model)) = commonest(&shards) else {
            return Err(vec!["there is no shard to merge".to_owned()]);
        };
        let (design, count) = (&model.design, model.shard.count);
        let mut faults = Vec::new();
        let mut parts: Vec<Option<&(String, Self)>> = vec![None; count];
        for entry @ (file, shard) in &shards {
            if let Some(difference) = shard.difference(model) {
                faults.push(format!(
                    "`{file}` is foreign: it differs from `{model_file}` in {difference}"
                ));
            } else if let Some((first, _)) = parts[shard.shard.number - 1].replace(entry) {
                faults.push(format!(
                    "shard {} is doubled: `{first}` and `{file}`",
                    shard.shard
                ));
            }
        }
        let missing = (1..=count).filter(|number| parts[number - 1].is_none());
        faults.extend(missing.map(|number| format!("shard {} is missing", Part { number, count })));
        if !faults.is_empty() {
            return Err(faults);
        }
        let parts: Vec<&Self> = parts
            .into_iter()
            .flatten()
            .map(|(_, shard)| shard)
            .collect();
        let runs = (0..design.runs()).map(|run| parts[run % count].runs[run / count].clone());
        Ok(Results {
            design: design.clone(),
            runs: runs.collect(),
        })
    }

    fn difference(&self, other: &Self) -> Option<&'static str> {
        let (ours, theirs) = (&self.design, &other.design);
        let differences = [
            (ours.learners != theirs.learners, "its learners"),
            (ours.opponents != theirs.opponents, "its opponents"),
            (ours.episodes != theirs.episodes, "its episodes"),
            (ours.repeats != theirs.repeats, "its repeats"),
            (ours.seed != theirs.seed, "its seed"),
            (
                ours.fingerprint != theirs.fingerprint,
                "its rules, a learner's settings, an opponent's file or the release",
            ),
            (ours != theirs, "its title, duels or curve"),
            (
                self.shard.count != other.shard.count,
                "the number of shards",
            ),
        ];
        differences
            .into_iter()
            .find_map(|(differs, what)| differs.then_some(what))
    }
}

/// The first shard of the experiment that most of them belong to.
fn commonest(shards: &[(String, Shard)]) -> Option<&(String, Shard)> {
    let mut kinds: Vec<(&(String, Shard), usize)> = Vec::new();
    for entry in shards {
        match kinds
            .iter_mut()
            .find(|(first, _)| entry.1.difference(&first.1).is_none())
        {
            Some((_, votes)) => *votes += 1,
            None => kinds.push((entry, 1)),
        }
    }
    kinds
        .into_iter()
        .rev()
        .max_by_key(|&(_, votes)| votes)
        .map(|(first, _)| first)
}
