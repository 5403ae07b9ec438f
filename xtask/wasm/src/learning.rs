//! Every preset learner, and one that explores by temperature, trained on a slippery corridor.

use learn_werewolf::rand::{Rng, RngExt};
use learn_werewolf::{
    Actions, Agent, Environment, Feature, LearnerSpec, Preset, Rate, Seat, Shape, Space, Trainer,
};

use crate::{Dice, Digest, Outcome};

const LENGTH: u32 = 6;

struct Corridor(Space);

impl Environment for Corridor {
    fn space(&self) -> &Space {
        &self.0
    }

    fn play(&mut self, agent: &mut impl Agent, rng: &mut impl Rng) {
        let (mut walker, mut at) = (Seat::new(), 0_u32);
        for _ in 0..12 {
            let action = agent.choose(&mut walker, self.0.state([at.into()]), Actions::ALL, rng);
            let goes_on = (action.index() == 0) != rng.random_bool(0.1);
            at = if goes_on {
                (at + 1).min(LENGTH - 1)
            } else {
                at.saturating_sub(1)
            };
            agent.reward(&mut walker, f64::from(at) * rng.random::<f64>());
        }
        agent.finish(&mut walker);
    }
}

pub fn run(digest: &mut Digest, dice: &mut Dice) -> Outcome {
    let mut corridor = Corridor(Space::new(
        "corridor",
        [Feature::count("at", LENGTH)],
        ["on", "back"],
    )?);
    let mut softmax = LearnerSpec::default();
    softmax.temperature = Some(Rate::annealed(2.0, 0.1, Shape::Geometric));
    for spec in Preset::ALL
        .iter()
        .map(|preset| preset.spec())
        .chain([softmax])
    {
        let mut trainer = Trainer::new(&spec, corridor.space(), 20_000, dice)?;
        trainer.train(&mut corridor)?;
        let strategy = trainer.strategy();
        digest.add((
            &trainer,
            &strategy,
            strategy.score(&mut corridor, 50, dice)?,
        ))?;
    }
    Ok(())
}
