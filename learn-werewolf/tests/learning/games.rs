//! Small games whose right answers are known.

use learn_werewolf::{Action, Actions, Agent, Environment, Feature, Payoff, Seat, Space, State};
use rand::{Rng, RngExt};

/// The gridworlds of Sutton and Barto's examples 6.5 and 6.6. Every step costs 1.
#[derive(Clone)]
pub(crate) struct Gridworld {
    space: Space,
    size: (i32, i32),
    start: (i32, i32),
    goal: (i32, i32),
    wind: &'static [i32],
    has_cliff: bool,
    /// The cells of the last episode.
    pub(crate) trail: Vec<(i32, i32)>,
}

impl Gridworld {
    const PATIENCE: usize = 1_000;

    pub(crate) fn cliff() -> Self {
        Self::new((12, 4), (0, 0), (11, 0), &[0; 12], true)
    }

    pub(crate) fn windy() -> Self {
        Self::new(
            (10, 7),
            (0, 3),
            (7, 3),
            &[0, 0, 0, 1, 1, 1, 2, 2, 1, 0],
            false,
        )
    }

    fn new(
        size: (i32, i32),
        start: (i32, i32),
        goal: (i32, i32),
        wind: &'static [i32],
        has_cliff: bool,
    ) -> Self {
        let features = [
            Feature::count("x", size.0 as u32),
            Feature::count("y", size.1 as u32),
        ];
        let space = Space::new("walk", features, ["north", "south", "east", "west"]).unwrap();
        Self {
            space,
            size,
            start,
            goal,
            wind,
            has_cliff,
            trail: Vec::new(),
        }
    }
}

impl Environment for Gridworld {
    fn space(&self) -> &Space {
        &self.space
    }

    fn play(&mut self, agent: &mut impl Agent, rng: &mut impl Rng) {
        let (mut seat, (mut x, mut y)) = (Seat::new(), self.start);
        self.trail.clear();
        while self.trail.len() < Self::PATIENCE {
            let action = agent.choose(
                &mut seat,
                self.space.state([x, y].map(f64::from)),
                Actions::ALL,
                rng,
            );
            let (east, north) = [(0, 1), (0, -1), (1, 0), (-1, 0)][action.index()];
            y = (y + north + self.wind[x as usize]).clamp(0, self.size.1 - 1);
            x = (x + east).clamp(0, self.size.0 - 1);
            let falls = self.has_cliff && y == 0 && (1..11).contains(&x);
            agent.reward(&mut seat, if falls { -100.0 } else { -1.0 });
            if falls {
                (x, y) = self.start;
            }
            self.trail.push((x, y));
            if (x, y) == self.goal {
                return agent.finish(&mut seat);
            }
        }
    }
}

/// One simultaneous move of a zero-sum game. The side is the state, so the two share nothing.
pub(crate) struct Showdown {
    space: Space,
    /// What the first side wins.
    stakes: fn(usize, usize) -> f64,
}

impl Showdown {
    pub(crate) fn pennies() -> Self {
        Self::new(&["heads", "tails"], |a, b| if a == b { 1.0 } else { -1.0 })
    }

    pub(crate) fn rock_paper_scissors() -> Self {
        Self::new(&["rock", "paper", "scissors"], |a, b| {
            [0.0, 1.0, -1.0][(3 + a - b) % 3]
        })
    }

    fn new(actions: &[&str], stakes: fn(usize, usize) -> f64) -> Self {
        let space = Space::new(
            "showdown",
            [Feature::count("side", 2)],
            actions.iter().copied(),
        );
        Self {
            space: space.unwrap(),
            stakes,
        }
    }
}

impl Environment for Showdown {
    fn space(&self) -> &Space {
        &self.space
    }

    fn play(&mut self, agent: &mut impl Agent, rng: &mut impl Rng) {
        let mut seats = [Seat::new(), Seat::new()];
        let [a, b] =
            [0, 1].map(|side| agent.choose(&mut seats[side], State::new(side), Actions::ALL, rng));
        let won = (self.stakes)(a.index(), b.index());
        for (seat, reward) in seats.iter_mut().zip([won, -won]) {
            agent.reward(seat, reward);
            agent.finish(seat);
        }
    }
}

/// Five rooms of five doors. Every door has a noisy toll, and some are locked: the last always, and
/// each room's cheapest half of the time. The best play pays 1.5 a room.
#[derive(Clone)]
pub(crate) struct Tolls(Space);

impl Tolls {
    pub(crate) const BEST: f64 = -7.5;

    pub(crate) fn new() -> Self {
        Self(
            Space::new(
                "tolls",
                [Feature::count("room", 6)],
                ["a", "b", "c", "d", "walled"],
            )
            .unwrap(),
        )
    }

    /// From the cheapest, 0, to the dearest, 3.
    pub(crate) fn door(room: usize, price: usize) -> Action {
        Action::new((room + price) % 4)
    }
}

impl Environment for Tolls {
    fn space(&self) -> &Space {
        &self.0
    }

    fn play(&mut self, agent: &mut impl Agent, rng: &mut impl Rng) {
        let mut seat = Seat::new();
        for room in 0..5 {
            let open = usize::from(rng.random_bool(0.5))..4;
            let allowed: Actions = open.clone().map(|price| Self::door(room, price)).collect();
            let door = agent.choose(&mut seat, State::new(room), allowed, rng);
            let price = open
                .into_iter()
                .find(|&price| Self::door(room, price) == door);
            let toll = 1.0 + price.expect("the door is open") as f64;
            agent.reward(&mut seat, -toll + rng.random_range(-0.5..0.5));
        }
        agent.finish(&mut seat);
    }
}

/// One choice, in whatever situation and for whatever payoffs a test wants.
#[derive(Clone)]
pub(crate) struct Bandit {
    space: Space,
    pub(crate) state: State,
    pub(crate) allowed: Actions,
    pub(crate) payoffs: [Payoff; 3],
    pub(crate) pulls: [u32; 3],
}

impl Bandit {
    pub(crate) fn new(payoffs: [impl Into<Payoff>; 3]) -> Self {
        Self {
            space: Space::new("bandit", [], ["a", "b", "c"]).unwrap(),
            state: State::new(0),
            allowed: Actions::ALL,
            payoffs: payoffs.map(Into::into),
            pulls: [0; 3],
        }
    }
}

impl Environment for Bandit {
    fn space(&self) -> &Space {
        &self.space
    }

    fn play(&mut self, agent: &mut impl Agent, rng: &mut impl Rng) {
        let mut seat = Seat::new();
        let arm = agent
            .choose(&mut seat, self.state, self.allowed, rng)
            .index();
        self.pulls[arm] += 1;
        agent.reward(&mut seat, self.payoffs[arm]);
        agent.finish(&mut seat);
    }
}
