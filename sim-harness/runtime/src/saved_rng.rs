//! Saves a generator in its own layout, but with words that JavaScript cannot round.

use affect_core::wide::Wide;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde::ser::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Xoshiro256PlusPlus")]
struct Words {
    s: [Wide; 4],
}

pub(crate) fn serialize<S: Serializer>(
    rng: &Xoshiro256PlusPlus,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    // It shows its words only to serde.
    let mut bytes = [0; 40];
    let words =
        postcard::to_slice(rng, &mut bytes).and_then(|bytes| postcard::from_bytes::<Words>(bytes));
    words.map_err(S::Error::custom)?.serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Xoshiro256PlusPlus, D::Error> {
    let words = Words::deserialize(deserializer)?.s;
    Ok(Xoshiro256PlusPlus::from_seed(std::array::from_fn(|byte| {
        words[byte / 8].0.to_le_bytes()[byte % 8]
    })))
}
