//! A list that grows a page at a time.

use std::ops::{Index, IndexMut};

/// It never moves its items. Thousands of plain vectors growing side by side would leave a
/// third of the heap as holes.
#[derive(Clone, Debug, Default)]
pub(super) struct Pages<T>(Vec<Vec<T>>);

pub(super) const PAGE: usize = 4;

impl<T> Pages<T> {
    pub(super) fn len(&self) -> usize {
        self.0
            .last()
            .map_or(0, |last| (self.0.len() - 1) * PAGE + last.len())
    }

    /// Adds an item, reserving room for no more than `most` in all.
    pub(super) fn push(&mut self, item: T, most: usize) {
        let count = self.len();
        if count.is_multiple_of(PAGE) {
            self.0.push(Vec::new());
        }
        let page = &mut self.0[count / PAGE];
        page.reserve_exact((PAGE - page.len()).min(most.saturating_sub(count)));
        page.push(item);
    }

    pub(super) fn truncate(&mut self, count: usize) {
        self.0.truncate(count.div_ceil(PAGE));
        if let Some(page) = self.0.get_mut(count / PAGE) {
            page.truncate(count % PAGE);
        }
    }
}

impl<T> Index<u32> for Pages<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: u32) -> &T {
        &self.0[slot as usize / PAGE][slot as usize % PAGE]
    }
}

impl<T> IndexMut<u32> for Pages<T> {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut T {
        &mut self.0[slot as usize / PAGE][slot as usize % PAGE]
    }
}
