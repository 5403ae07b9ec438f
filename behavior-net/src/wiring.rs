//! A network's links as flat lists, in the order that a cycle reads them.
//!
//! Activation is drawn from *rows*, which have a lane for each goal. There are three runs of them:
//!
//! 1. For each behavior, what it passes on: σ of its last activation.
//! 2. For each literal that goals want, their importances.
//! 3. For each literal that several behaviors need, the highest of their rows. Only the strongest
//!    link counts, so one wire to this row stands for the links to all of them.

use std::collections::BTreeMap;
use std::ops::Range;

use affect_core::{Emotion, KeyPath, Problems};

use crate::effect::Prospect;
use crate::layout::Layout;
use crate::model::{Behavior, BehaviorId, Literal, Model};

/// These bound the memory of a network, and the time of one cycle.
const MOST_LINKS: usize = 1 << 21;
const MOST_LINKS_BY_GOALS: usize = 1 << 26;

#[derive(Clone, Debug)]
pub(crate) struct Wiring {
    pub(crate) layout: Layout,
    pub(crate) rows: usize,
    /// For each goal, the rows of what it wants.
    pub(crate) wanted_rows: Lists<u32>,
    pub(crate) first_pool: usize,
    /// For each row of the third run, the behaviors that it stands for.
    pub(crate) pools: Lists<u32>,
    /// For each behavior, its helpful wires and then its harmful ones.
    pub(crate) wires: Lists<Wire>,
    pub(crate) prospects: Prospects,
    /// Every precondition, with its behavior.
    pub(crate) needs: Vec<(u32, Literal)>,
    /// For each emotion that has influence, the behaviors and strengths.
    pub(crate) influences: Vec<(Emotion, Vec<(u32, f32)>)>,
    /// Every claim, as a behavior and a resource.
    pub(crate) claims: Vec<(u32, u32)>,
    pub(crate) by_name: Vec<BehaviorId>,
    /// For each behavior, its position in `by_name`.
    pub(crate) name_ranks: Vec<u32>,
}

/// How one effect draws on one row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wire {
    pub(crate) row: u32,
    pub(crate) effect: u32,
    /// What the effect counts for.
    pub(crate) outcome: Literal,
    /// The literal whose truth scales the wire: the outcome's opposite, or for a goal's row the
    /// one past all others, which is always true. That makes 1 − τ if it helps and τ if it harms.
    pub(crate) gate: Literal,
}

impl Wiring {
    pub(crate) fn new(model: &Model) -> Result<Self, Problems> {
        let behaviors = &model.behaviors;
        let mut rows = Rows::new(model);
        let mut wanted_rows = Lists::default();
        for goal in &model.goals {
            wanted_rows.push(goal.wants.iter().map(|want| rows.want(want.literal)));
        }
        let first_pool = rows.count;
        let most = MOST_LINKS.min(MOST_LINKS_BY_GOALS / model.goals.len());
        let wires = rows.wire_all(model, most).ok_or_else(|| {
            let mut problems = Problems::new();
            problems.add(
                &KeyPath::root().key("behaviors"),
                format_args!("these make more than {most} links, the most for this number of goals; split the network"),
            );
            problems
        })?;

        let (mut needs, mut claims) = (Vec::new(), Vec::new());
        let mut influences = BTreeMap::<_, Vec<_>>::new();
        for behavior in behaviors {
            let id = behavior.id.0;
            needs.extend(behavior.needs.iter().map(|need| (id, need.literal)));
            claims.extend(behavior.claims.iter().map(|it| (id, it.resource as u32)));
            for &(emotion, strength) in &behavior.influences {
                influences.entry(emotion).or_default().push((id, strength));
            }
        }
        let mut by_name: Vec<_> = behaviors.iter().map(Behavior::id).collect();
        by_name.sort_by_cached_key(|id| behaviors[id.index()].name.as_str().to_lowercase());
        let mut name_ranks = vec![0; behaviors.len()];
        for (rank, id) in (0..).zip(&by_name) {
            name_ranks[id.index()] = rank;
        }
        Ok(Self {
            layout: Layout {
                goals: model.goals.len(),
                behaviors: behaviors.len(),
            },
            rows: rows.count,
            wanted_rows,
            first_pool,
            pools: rows.pools,
            wires,
            prospects: Prospects::new(model),
            needs,
            influences: influences.into_iter().collect(),
            claims,
            by_name,
            name_ranks,
        })
    }

    /// The behaviors that a row stands for; none if it is the goals'.
    pub(crate) fn behaviors_behind<'a>(&'a self, row: &'a u32) -> &'a [u32] {
        match *row as usize {
            own if own < self.layout.behaviors => std::slice::from_ref(row),
            wanted if wanted < self.first_pool => &[],
            pool => self.pools.get(pool - self.first_pool),
        }
    }
}

/// Hands out rows.
struct Rows {
    count: usize,
    /// By literal, like `needers`.
    wanted: Vec<Option<u32>>,
    needers: Vec<Vec<u32>>,
    /// By literal and the behavior left out.
    pooled: BTreeMap<(Literal, Option<u32>), u32>,
    pools: Lists<u32>,
}

impl Rows {
    fn new(model: &Model) -> Self {
        let mut needers = vec![Vec::new(); 2 * model.states.len()];
        for behavior in &model.behaviors {
            for need in &behavior.needs {
                needers[need.literal.index()].push(behavior.id.0);
            }
        }
        Self {
            count: model.behaviors.len(),
            wanted: vec![None; needers.len()],
            needers,
            pooled: BTreeMap::new(),
            pools: Lists::default(),
        }
    }

    /// `None` if that takes more than `most` links.
    fn wire_all(&mut self, model: &Model, most: usize) -> Option<Lists<Wire>> {
        let always = Literal::new(model.states.len(), false);
        let (mut wires, mut outcomes) = (Lists::default(), 0);
        for behavior in &model.behaviors {
            for is_harmful in [false, true] {
                for (effect, outcome) in model.outcomes(behavior) {
                    let aim = if is_harmful { !outcome } else { outcome };
                    let wire = |row, gate| Wire {
                        row,
                        effect: effect as u32,
                        outcome,
                        gate,
                    };
                    let to_goals = self.wanted[aim.index()].map(|row| wire(row, always));
                    let to_others = self.need(aim, behavior.id.0).map(|row| wire(row, !outcome));
                    wires.items.extend(to_goals.into_iter().chain(to_others));
                    outcomes += usize::from(!is_harmful);
                    if outcomes.max(wires.items.len() + self.pools.items.len()) > most {
                        return None;
                    }
                }
                wires.close();
            }
        }
        Some(wires)
    }

    fn want(&mut self, literal: Literal) -> u32 {
        *self.wanted[literal.index()].get_or_insert_with(|| {
            self.count += 1;
            self.count as u32 - 1
        })
    }

    /// The row of the behaviors that need `literal`, less `asker`, which passes nothing to itself.
    fn need(&mut self, literal: Literal, asker: u32) -> Option<u32> {
        let needers = &self.needers[literal.index()];
        let left_out = needers.binary_search(&asker).is_ok().then_some(asker);
        let mut others = needers.iter().copied().filter(|&other| other != asker);
        if needers.len() - usize::from(left_out.is_some()) < 2 {
            return others.next();
        }
        Some(*self.pooled.entry((literal, left_out)).or_insert_with(|| {
            self.pools.push(others);
            self.count += 1;
            self.count as u32 - 1
        }))
    }
}

/// The prospects of all effects, a column to a field, so that weighing them vectorises.
#[derive(Clone, Debug)]
pub(crate) struct Prospects([Vec<f32>; 4]);

impl Prospects {
    fn new(model: &Model) -> Self {
        let column = |field: fn(Prospect) -> f32| {
            let effects = model.effects.iter();
            effects
                .map(|it| field(Prospect::new(it, it.delay)))
                .collect()
        };
        Self([
            column(|it| it.probability),
            column(|it| it.sign),
            column(|it| it.middle),
            column(|it| it.reach),
        ])
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = Prospect> {
        let [probabilities, signs, middles, reaches] = &self.0;
        let columns = probabilities.iter().zip(signs).zip(middles).zip(reaches);
        columns.map(|(((&probability, &sign), &middle), &reach)| Prospect {
            probability,
            sign,
            middle,
            reach,
        })
    }
}

/// Many short lists in one allocation.
#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    items: Vec<T>,
    spans: Vec<Range<usize>>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            spans: Vec::new(),
        }
    }
}

impl<T> Lists<T> {
    #[inline]
    pub(crate) fn get(&self, list: usize) -> &[T] {
        &self.items[self.spans[list].clone()]
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = &[T]> {
        self.spans.iter().map(|span| &self.items[span.clone()])
    }

    /// The lists two at a time.
    #[inline]
    pub(crate) fn pairs(&self) -> impl Iterator<Item = [&[T]; 2]> {
        let (pairs, _) = self.spans.as_chunks();
        pairs
            .iter()
            .map(|[first, second]| [&self.items[first.clone()], &self.items[second.clone()]])
    }

    fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.close();
    }

    /// Makes a list of the items added since the last one.
    fn close(&mut self) {
        let start = self.spans.last().map_or(0, |span| span.end);
        self.spans.push(start..self.items.len());
    }
}
