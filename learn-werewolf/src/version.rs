//! The format number that heads every stored form.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const NEWEST: u32 = 1;

/// As a struct's first field, it refuses a newer form before the rest can fail to make sense.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "unstable-schemas",
    derive(schemars::JsonSchema),
    schemars(with = "u32", inline)
)]
pub(crate) struct Version;

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(NEWEST)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            NEWEST => Ok(Self),
            0 => Err(D::Error::custom("there is no format 0; the first is 1")),
            found => Err(D::Error::custom(format_args!(
                "format {found} is newer than this release, which reads up to format {NEWEST}; update Affect"
            ))),
        }
    }
}
