//! The hash by which saved state knows its network.

use std::fmt::Display;

use crate::model::Model;

/// Covers what gives a state's numbers and a host's ids their meaning, and nothing that is only tuning.
/// Never 0, which is the default state's.
pub(crate) fn fingerprint(model: &Model) -> u64 {
    let mut hash = Fnv(0xcbf2_9ce4_8422_2325);
    for goal in &model.goals {
        hash.add("goal", &goal.name);
    }
    for behavior in &model.behaviors {
        hash.add("behavior", &behavior.name);
        hash.add("action", &behavior.action);
        for (name, argument) in behavior.args.iter() {
            hash.add(name.as_str(), argument);
        }
        for effect in &model.effects[behavior.effects.clone()] {
            hash.add("effect", model.condition(effect.literal));
        }
        for claim in &behavior.claims {
            hash.add("claim", claim.resource);
        }
    }
    for resource in &model.resources {
        hash.add("resource", resource.name.clone().unwrap_or_default());
    }
    // Some formats, TOML among them, have only signed integers.
    (hash.0 >> 1).max(1)
}

/// FNV-1a, which is the same on every platform.
struct Fnv(u64);

impl Fnv {
    fn add(&mut self, kind: &str, value: impl Display) {
        for text in [kind, &value.to_string()] {
            // No UTF-8 holds 0xff, so it keeps texts apart.
            for byte in text.bytes().chain([0xff]) {
                self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0000_0100_0000_01b3);
            }
        }
    }
}
