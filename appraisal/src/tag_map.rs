//! A fixed map from tags, for the look-ups that every appraisal makes.
//!
//! A tag is a hash already, so a look-up is a shift and, nearly always, one comparison.

use affect_core::Tag;

#[derive(Clone, Debug)]
pub(crate) struct TagMap<T> {
    /// A power of two long, and at most a quarter full.
    slots: Box<[Option<(Tag, T)>]>,
}

impl<T> TagMap<T> {
    #[inline]
    pub(crate) fn get(&self, tag: Tag) -> Option<&T> {
        self.slots[self.slot(tag)].as_ref().map(|(_, value)| value)
    }

    /// Where `tag` is, or would go.
    #[inline]
    fn slot(&self, tag: Tag) -> usize {
        let mut slot = (tag.to_bits() ^ (tag.to_bits() >> 32)) as usize;
        loop {
            slot &= self.slots.len() - 1;
            match &self.slots[slot] {
                Some((known, _)) if *known != tag => slot += 1,
                _ => return slot,
            }
        }
    }
}

impl<T> From<Vec<(Tag, T)>> for TagMap<T> {
    fn from(entries: Vec<(Tag, T)>) -> Self {
        let mut map = Self {
            slots: (0..(entries.len() * 4).next_power_of_two())
                .map(|_| None)
                .collect(),
        };
        for (tag, value) in entries {
            map.slots[map.slot(tag)] = Some((tag, value));
        }
        map
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_it_holds_and_nothing_else_at_any_size() {
        let tag = |number: usize| Tag::new(&number.to_string());
        for size in [0, 1, 2, 1000] {
            let map = TagMap::from(
                (0..size)
                    .map(|number| (tag(number), number))
                    .collect::<Vec<_>>(),
            );
            assert!(
                (0..2000).all(|number| map.get(tag(number)) == (number < size).then_some(&number))
            );
        }
    }
}
