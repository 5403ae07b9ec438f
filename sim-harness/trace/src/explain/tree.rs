//! Why a tree came to an action: what it met on the way down from the root.

use std::sync::LazyLock;

use affect_core::Table;
use behavior_tree::NodeKind::{self, *};
use behavior_tree::Status;

use crate::line::{Mark, Outline, OutlineNode, Weight};
use crate::marks::{DEEDS, TESTS};
use crate::prose::{listed, quoted};

const IN_ORDER: [NodeKind; 4] = [Selector, ReactiveSelector, MemorySelector, AsyncSelector];
const BY_WEIGHT: [NodeKind; 4] = [
    RandomSelector,
    WeightedSelector,
    EmotionalSelector,
    UtilitySelector,
];

const BECAUSE: &str = " because ";

/// A tree with its marks.
pub(crate) struct LitTree<'a> {
    nodes: &'a [OutlineNode],
    marks: &'a [Mark],
    failures: &'a Table<String>,
}

impl<'a> LitTree<'a> {
    /// `None` for an outline that is no tree, as a damaged trace may hold.
    pub(crate) fn new(
        outline: &'a Outline,
        marks: &'a [Mark],
        failures: &'a Table<String>,
    ) -> Option<Self> {
        let nodes = &outline.nodes[..];
        let is_sound = (0..)
            .zip(nodes)
            .all(|(index, node)| node.parent.is_none_or(|parent| parent < index));
        (is_sound && !nodes.is_empty()).then_some(Self {
            nodes,
            marks,
            failures,
        })
    }

    /// With no `leaves`, why the whole tree failed.
    pub(crate) fn reasons(&self, leaves: &[usize]) -> Vec<String> {
        let Some(&leaf) = leaves.first().filter(|&&leaf| leaf < self.nodes.len()) else {
            return vec![format!("The last straw was that {}.", self.decider(0))];
        };
        let mut path: Vec<_> =
            std::iter::successors(Some(leaf), |&node| self.nodes[node].parent).collect();
        path.reverse();
        let mut sentences: Vec<_> = path
            .windows(2)
            .flat_map(|step| self.step(step[0], step[1]))
            .collect();
        // Nested sequences may both be named for the action that runs in them.
        sentences.dedup_by(|later, earlier| {
            let Some((opening, reasons)) = later.split_once(BECAUSE).filter(|(opening, _)| {
                earlier
                    .split_once(BECAUSE)
                    .is_some_and(|(same, _)| same == *opening)
            }) else {
                return false;
            };
            *earlier = format!(
                "{opening}{BECAUSE}{}, and then {reasons}",
                earlier[opening.len() + BECAUSE.len()..].trim_end_matches('.')
            );
            true
        });
        let halted = self.marks.iter().filter(|mark| mark.was_halted);
        let halted = halted
            .filter_map(|mark| self.nodes.get(mark.node))
            .filter(|node| node.is(&DEEDS));
        let halted: Vec<_> = halted.map(|node| quoted(node.label())).collect();
        if !halted.is_empty() {
            sentences.push(format!("It broke off {} for this.", listed(&halted)));
        }
        if sentences.is_empty() {
            sentences.push("The tree offers nothing else at this point.".to_owned());
        }
        sentences
    }

    /// Why `parent` went to `child`.
    fn step(&self, parent: usize, child: usize) -> Vec<String> {
        let (earlier, later): (Vec<_>, Vec<_>) = self
            .children(parent)
            .filter(|&other| other != child)
            .partition(|&other| other < child);
        let node = &self.nodes[parent];
        if node.is(&BY_WEIGHT) {
            return self.weighed(parent, child);
        } else if node.is(&IN_ORDER) {
            return self.in_order(child, &earlier, later.first().copied());
        } else if node.is(&[Parallel]) {
            return Vec::new();
        } else if let Some(values) = self
            .mark(parent)
            .values
            .as_ref()
            .filter(|_| node.is(&[Hooks]))
        {
            return vec![format!(
                "{} let it come to {} ({values}).",
                quoted(node.label()),
                self.title(child)
            )];
        }
        match &self.grounds(&earlier)[..] {
            [] => Vec::new(),
            grounds => {
                let verdicts = Vec::from_iter(grounds.iter().map(|&ground| self.verdict(ground)));
                vec![format!(
                    "It came to {}{BECAUSE}{}.",
                    self.title(child),
                    listed(&verdicts)
                )]
            }
        }
    }

    /// In a few words, what most directly brought it to the first of `leaves`.
    pub(crate) fn ground(&self, leaves: &[usize]) -> Option<String> {
        let leaf = *leaves.first().filter(|&&leaf| leaf < self.nodes.len())?;
        let steps = std::iter::successors(Some(leaf), |&node| self.nodes[node].parent);
        let each = steps.filter_map(|child| {
            let parent = self.nodes[child].parent.filter(|&parent| {
                !self.nodes[parent].is(&BY_WEIGHT) && !self.nodes[parent].is(&[Parallel])
            })?;
            let earlier: Vec<_> = self
                .children(parent)
                .take_while(|&other| other < child)
                .collect();
            // That an earlier step is done is no reason.
            let is_reason = |&ground: &usize| {
                self.nodes[ground].is(&TESTS) || self.mark(ground).status != Some(Status::Success)
            };
            let ground = self.grounds(&earlier).into_iter().find(is_reason)?;
            // What has changed says most, and then what holds.
            Some((
                !self.mark(ground).has_changed,
                self.nodes[parent].is(&IN_ORDER),
                ground,
            ))
        });
        each.min_by_key(|&(is_old, is_refusal, _)| (is_old, is_refusal))
            .map(|(.., ground)| self.verdict(ground))
    }

    /// The few nodes that settled these branches: those that have just changed, and then the last of the others.
    fn grounds(&self, branches: &[usize]) -> Vec<usize> {
        const MOST: usize = 3;
        let (mut left, mut grounds) = (
            Vec::from_iter(
                branches
                    .iter()
                    .copied()
                    .filter(|&branch| self.was_ticked(branch)),
            ),
            Vec::new(),
        );
        while let Some(branch) = left.pop() {
            let ticked = self
                .children(branch)
                .filter(|&child| self.was_ticked(child));
            let took_all = match self.mark(branch).status {
                Some(Status::Success) => self.nodes[branch].is(&[Sequence, ReactiveSequence]),
                _ => self.nodes[branch].is(&IN_ORDER),
            };
            let before = left.len();
            if took_all {
                left.extend(ticked)
            } else {
                left.extend(ticked.last())
            }
            grounds.extend((left.len() == before).then_some(branch));
        }
        grounds.sort_by_key(|&ground| !self.mark(ground).has_changed);
        grounds.truncate(MOST);
        grounds.sort_by_key(|&ground| (!self.mark(ground).has_changed, ground));
        grounds
    }

    fn in_order(&self, child: usize, earlier: &[usize], next: Option<usize>) -> Vec<String> {
        let failed = earlier.iter().filter(|&&option| {
            self.mark(option).status == Some(Status::Failure) || self.mark(option).was_skipped
        });
        let mut sentences: Vec<_> = (failed.take(4))
            .map(|&option| {
                let (title, decider) = (self.title(option), self.decider(option));
                let reason = decider
                    .strip_prefix(&format!("{title} "))
                    .unwrap_or(&decider);
                format!("{title} ranks higher, but {reason}.")
            })
            .collect();
        if let Some(next) = next.filter(|_| sentences.is_empty()) {
            sentences.push(format!(
                "The runner-up, {}, ranks below {} and was not tried.",
                self.title(next),
                self.title(child)
            ));
        }
        sentences
    }

    fn weighed(&self, parent: usize, child: usize) -> Vec<String> {
        let node = &self.nodes[parent];
        let (is_scored, is_emotional) =
            (node.is(&[UtilitySelector]), node.is(&[EmotionalSelector]));
        let standing = |Weight {
                            weight,
                            odds,
                            factors,
                        }: Weight| match factors {
            _ if is_scored => format!("scored {weight:.3}"),
            Some([risk, time, plan]) => format!(
                "had {weight:.3} against it (risk {risk:.3}, time {time:.3}, planning {plan:.3}), for a {:.0}% chance to be tried first",
                odds * 100.0
            ),
            None => format!("had a {:.0}% chance to be tried first", odds * 100.0),
        };
        let Some(own) = self.mark(child).weighed else {
            return Vec::new();
        };
        let mood = if is_emotional {
            "As it felt then, "
        } else {
            ""
        };
        let values = self.mark(child).values.as_ref().filter(|_| is_scored);
        let values = values
            .map(|values| format!(" ({values})"))
            .unwrap_or_default();
        let mut sentences = vec![format!(
            "{mood}{} {}{values}.",
            self.title(child),
            standing(own)
        )];
        let merit = |weight: Weight| {
            if is_scored {
                weight.weight
            } else {
                weight.odds
            }
        };
        let others = self.children(parent).filter(|&other| other != child);
        let others = others.filter_map(|other| Some((other, self.mark(other).weighed?)));
        if let Some((other, weight)) = others.reduce(|best, next| {
            if merit(next.1) > merit(best.1) {
                next
            } else {
                best
            }
        }) {
            let verdict = match self.mark(other).status {
                Some(Status::Failure) => format!("It was tried, but {}", self.decider(other)),
                _ if !is_scored => "It lost the draw".to_owned(),
                _ if weight.weight < own.weight => {
                    format!("It lost by {:.3}", own.weight - weight.weight)
                }
                _ => "That was not enough to displace the choice".to_owned(),
            };
            sentences.push(format!(
                "The runner-up, {}, {}. {verdict}.",
                self.title(other),
                standing(weight)
            ));
        }
        sentences
    }

    /// What settled a finished branch, such as `"foe close" did not hold`: the last thing that was heard in it.
    fn decider(&self, branch: usize) -> String {
        let mut index = branch;
        while let Some(last) = self
            .children(index)
            .filter(|&child| self.was_ticked(child))
            .last()
        {
            index = last;
        }
        self.verdict(index)
    }

    fn verdict(&self, index: usize) -> String {
        let (node, mark) = (&self.nodes[index], self.mark(index));
        let has_failed = mark.status == Some(Status::Failure);
        let verdict = match has_failed {
            _ if mark.was_skipped && node.is(&[Hooks]) => "had it skipped",
            _ if mark.was_skipped => "was skipped",
            true if node.is(&[Hooks]) => "made it fail",
            false if node.is(&[Hooks]) => "settled it",
            false if mark.has_changed => "now held",
            true if mark.has_changed => "no longer held",
            false if node.is(&TESTS) => "held",
            true if node.is(&TESTS) => "did not hold",
            true if node.is(&[Cooldown]) => "had not run out",
            true if node.is(&[Timeout]) => "ran out",
            false => "was done",
            true if node.is(&DEEDS) => {
                let action = node.summary.split('(').next().unwrap_or_default();
                self.failures.get(action).map_or("failed", String::as_str)
            }
            true => "failed",
        };
        let reading = mark
            .reading
            .map(|reading| format!("it was {reading:.2}"))
            .or(mark.values.clone());
        let reading = reading
            .map(|reading| format!(" ({reading})"))
            .unwrap_or_default();
        format!("{} {verdict}{reading}", quoted(node.label()))
    }

    fn was_ticked(&self, node: usize) -> bool {
        self.mark(node).status.is_some() || self.mark(node).was_skipped
    }

    /// A branch goes by its name, or else by the action that runs in it, or else by its first.
    fn title(&self, branch: usize) -> String {
        let within = || {
            (branch..self.nodes.len())
                .take_while(|&index| index == branch || self.nodes[index].parent >= Some(branch))
        };
        let deeds = || within().filter(|&index| self.nodes[index].is(&DEEDS));
        let running = deeds().find(|&index| self.mark(index).status == Some(Status::Running));
        let node = &self.nodes[branch];
        let telling = running
            .or_else(|| deeds().next())
            .filter(|_| node.name.is_none() && !node.is(&[Subtree]));
        quoted(self.nodes[telling.unwrap_or(branch)].label())
    }

    fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        let below = (parent + 1..self.nodes.len())
            .take_while(move |&index| self.nodes[index].parent >= Some(parent));
        below.filter(move |&index| self.nodes[index].parent == Some(parent))
    }

    fn mark(&self, node: usize) -> &Mark {
        static UNHEARD: LazyLock<Mark> = LazyLock::new(Mark::default);
        let found = self.marks.binary_search_by_key(&node, |mark| mark.node);
        found.map_or(&UNHEARD, |position| &self.marks[position])
    }
}
