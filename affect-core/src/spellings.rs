//! The spellings that tags print as. No result depends on them.

use std::collections::BTreeMap;
use std::sync::RwLock;

use crate::Tag;

static SPELLINGS: RwLock<BTreeMap<Tag, Box<str>>> = RwLock::new(BTreeMap::new());

/// A game may make names without end, and use whole sentences as names.
const MOST: usize = 1 << 14;
const LONGEST: usize = 64;

pub(crate) fn note(tag: Tag, spelling: &str) {
    let is_wanted = |known: &BTreeMap<_, _>| known.len() < MOST && !known.contains_key(&tag);
    if spelling.len() <= LONGEST
        && SPELLINGS.read().is_ok_and(|known| is_wanted(&known))
        && let Ok(mut known) = SPELLINGS.write()
    {
        known.insert(tag, spelling.into());
    }
}

pub(crate) fn of(tag: Tag) -> Option<Box<str>> {
    SPELLINGS.read().ok()?.get(&tag).cloned()
}
