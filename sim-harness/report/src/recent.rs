//! What a story has told lately, so that it need not tell it again.

use std::hash::Hash;
use std::time::Duration;

use hashbrown::HashMap;

/// How long what was told stays old news.
const FRESH_AFTER: Duration = Duration::from_secs(30);

/// What has been told, and when.
#[derive(Debug)]
pub(crate) struct RecentlyTold<K, V>(HashMap<K, (Duration, V)>);

impl<K: Eq + Hash, V: Copy> RecentlyTold<K, V> {
    pub(crate) fn new() -> Self {
        Self(HashMap::new())
    }

    /// Whether this was not told lately, or `outdoes` what was. If so, it now counts as told.
    pub(crate) fn is_news(
        &mut self,
        key: K,
        value: V,
        now: Duration,
        outdoes: impl FnOnce(V) -> bool,
    ) -> bool {
        let is_news = self
            .0
            .get(&key)
            .is_none_or(|&(when, old)| now >= when + FRESH_AFTER || outdoes(old));
        if is_news {
            if self.0.len() == self.0.capacity() {
                self.0.retain(|_, (when, _)| now < *when + FRESH_AFTER);
                self.0.reserve(self.0.len());
            }
            self.0.insert(key, (now, value));
        }
        is_news
    }
}
