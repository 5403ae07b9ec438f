//! Terminated copies of texts, to lend to C.

use std::ffi::c_char;

/// Each copy has a buffer of its own, so adding one moves no other. The buffers are reused after a `clear`.
#[derive(Debug, Default)]
pub(crate) struct Texts {
    buffers: Vec<Vec<u8>>,
    used: usize,
}

/// For a field that does not apply, so that no text is ever null.
pub(crate) const EMPTY: *const c_char = c"".as_ptr();

impl Texts {
    pub(crate) fn clear(&mut self) {
        self.used = 0;
    }

    pub(crate) fn lend(&mut self, text: &str) -> *const c_char {
        if self.used == self.buffers.len() {
            self.buffers.push(Vec::new());
        }
        let buffer = &mut self.buffers[self.used];
        self.used += 1;
        buffer.clear();
        buffer.extend_from_slice(text.as_bytes());
        buffer.push(0);
        buffer.as_ptr().cast()
    }
}
