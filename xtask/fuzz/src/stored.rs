//! Two of the serde formats in which a game may store our state.

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) fn forms(value: &impl Serialize) -> [Vec<u8>; 2] {
    [
        serde_json::to_vec_pretty(value).expect("JSON"),
        postcard::to_stdvec(value).expect("postcard"),
    ]
}

pub(crate) fn read<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    match bytes {
        [b'{', ..] => serde_json::from_slice(bytes).ok(),
        _ => postcard::from_bytes(bytes).ok(),
    }
}
