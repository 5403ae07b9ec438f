//! The version number that heads every stored form.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The `format` key of a file or a save: written as `NEWEST`, and refused on reading when newer.
///
/// As a struct's first field it refuses a newer form before the rest can fail to make sense.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct Format<const NEWEST: u32>;

/// A training's checkpoint holds a hash of its settings as they print, so this must not change.
impl<const NEWEST: u32> std::fmt::Debug for Format<NEWEST> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Version")
    }
}

#[cfg(feature = "unstable-schemas")]
impl<const NEWEST: u32> schemars::JsonSchema for Format<NEWEST> {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        format!("Format {NEWEST}").into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "integer", "minimum": 1, "maximum": NEWEST })
    }
}

impl<const NEWEST: u32> Serialize for Format<NEWEST> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(NEWEST)
    }
}

impl<'de, const NEWEST: u32> Deserialize<'de> for Format<NEWEST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            0 => Err(D::Error::custom("there is no format 0; the first is 1")),
            found if found > NEWEST => Err(D::Error::custom(format_args!(
                "format {found} is newer than this release, which reads up to format {NEWEST}; update Affect"
            ))),
            _ => Ok(Self),
        }
    }
}
