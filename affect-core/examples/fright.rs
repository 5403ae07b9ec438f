//! One fright, two personalities: the fear is the same, but the mood that it leaves is not.

use std::error::Error;
use std::time::Duration;

use affect_core::{Emotion, EmotionView, Intensity, Temperament, TemperamentSpec, Vocabulary};

fn main() -> Result<(), Box<dyn Error>> {
    for (name, extraversion, neuroticism) in [("Ada", 0.6, -0.4), ("Ben", -0.2, 0.3)] {
        let mut spec = TemperamentSpec::default();
        spec.personality.extraversion = extraversion;
        spec.personality.neuroticism = neuroticism;
        spec.moods.insert("calm", vec![[0.0, 0.0, 0.0]]);
        spec.moods.insert("afraid", vec![[-0.6, 0.6, -0.4]]);
        let temperament = Temperament::compile(&spec, &Vocabulary::default())?;

        let mut feelings = temperament.new_state();
        let fright = [(Emotion::FEAR, Intensity::new(0.9)?)];
        temperament.feel(&mut feelings, fright, Duration::ZERO);

        // Nothing needs ticking: any later moment can be read at once.
        for second in [1, 8, 120, 600] {
            let felt = temperament.read(&feelings, Duration::from_secs(second));
            let (fear, mood) = (felt.level(Emotion::FEAR).get(), felt.mood().name());
            println!("{name} after {second:3} s: fear {fear:.2}, {mood}");
        }
    }
    Ok(())
}
