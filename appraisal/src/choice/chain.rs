//! Nested sub-games flattened into one Markov chain, whose states are a stage and what follows its game.

use hashbrown::HashMap;

use super::Dilemma;

const MOST_LINKS: usize = 65_536;

#[derive(Clone, Debug, Default)]
pub(crate) struct Chain {
    pub(super) states: Vec<State>,
    /// For each state's outcomes in order, the state that follows.
    pub(super) links: Vec<Option<usize>>,
    /// For each stage, the first state that has it.
    pub(super) entries: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct State {
    pub(super) stage: usize,
    pub(super) first_link: usize,
    /// Where play goes on once this sub-game is over.
    after: Option<usize>,
}

#[derive(Default)]
struct Builder {
    states: Vec<State>,
    known: HashMap<(usize, Option<usize>), usize>,
    entries: HashMap<usize, usize>,
}

impl Builder {
    fn state(&mut self, stage: usize, after: Option<usize>) -> usize {
        *self.known.entry((stage, after)).or_insert_with(|| {
            self.entries.entry(stage).or_insert(self.states.len());
            self.states.push(State {
                stage,
                first_link: 0,
                after,
            });
            self.states.len() - 1
        })
    }
}

impl Chain {
    pub(super) fn of(dilemma: &Dilemma) -> Result<Self, String> {
        let (mut builder, mut chain, mut linked) = (Builder::default(), Self::default(), 0);
        // A sub-game's stages come last, so that each is met from the game that plays it.
        let mut is_played = vec![false; dilemma.stages.len()];
        dilemma
            .outcomes
            .iter()
            .filter_map(|outcome| outcome.plays)
            .for_each(|stage| is_played[stage] = true);
        let mut follows = is_played.clone();
        dilemma
            .outcomes
            .iter()
            .filter_map(|outcome| outcome.next)
            .for_each(|stage| follows[stage] = true);
        let mut roots: Vec<usize> = (0..dilemma.stages.len()).collect();
        roots.sort_by_key(|&stage| (follows[stage], is_played[stage]));
        for root in roots {
            if !builder.entries.contains_key(&root) {
                builder.state(root, None);
            }
            while let Some(&State { stage, after, .. }) = builder.states.get(linked) {
                builder.states[linked].first_link = chain.links.len();
                let choices = &dilemma.choices[dilemma.stages[stage].choices.clone()];
                for outcome in choices
                    .iter()
                    .flat_map(|choice| &dilemma.outcomes[choice.outcomes.clone()])
                {
                    let next = outcome
                        .next
                        .map(|next| builder.state(next, after))
                        .or(after);
                    chain.links.push(
                        outcome
                            .plays
                            .map(|first| builder.state(first, next))
                            .or(next),
                    );
                }
                if chain.links.len() > MOST_LINKS {
                    return Err(format!(
                        "at the stage `{}`, a sub-game plays itself, or there are more than 65,536 outcomes once sub-games are written out",
                        dilemma.stages[stage].name
                    ));
                }
                linked += 1;
            }
        }
        chain.entries = (0..dilemma.stages.len())
            .map(|stage| builder.entries[&stage])
            .collect();
        chain.states = builder.states;
        Ok(chain)
    }
}
