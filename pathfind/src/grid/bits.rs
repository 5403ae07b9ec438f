//! A bit per cell, laid out so that a row or a column can be scanned a word at a time.

use crate::Cell;

/// Which cells block something. Everything just outside the grid does.
#[derive(Clone)]
pub(crate) struct Obstacles {
    pub(crate) rows: Lines,
    pub(crate) columns: Lines,
}

impl Obstacles {
    /// Every cell blocked.
    pub(super) fn new(width: u32, height: u32) -> Self {
        Self {
            rows: Lines::new(height, width),
            columns: Lines::new(width, height),
        }
    }

    /// For a cell on the grid or next to it.
    #[inline]
    pub(crate) fn blocks(&self, cell: Cell) -> bool {
        let bit = self.rows.bit(cell.y, cell.x);
        self.rows.bytes[bit / 8] >> (bit % 8) & 1 != 0
    }

    #[inline]
    pub(super) fn set(&mut self, cell: Cell, blocks: bool) {
        self.rows.set(cell.y, cell.x, blocks);
        self.columns.set(cell.x, cell.y, blocks);
    }
}

/// Rows or columns of bits, with a blocked line on either side and a blocked word at either end.
#[derive(Clone)]
pub(crate) struct Lines {
    bytes: Vec<u8>,
    bytes_per_line: usize,
}

impl Lines {
    /// How many bits of a word read from a line are always real.
    pub(crate) const WINDOW: i32 = 56;
    const MARGIN: i32 = 64;

    fn new(lines: u32, length: u32) -> Self {
        let bytes_per_line = (length + Self::MARGIN as u32).div_ceil(8) as usize;
        Self {
            bytes: vec![u8::MAX; bytes_per_line * (lines as usize + 2) + 16],
            bytes_per_line,
        }
    }

    /// The bits from position `at` upwards, with `at` lowest and zeros shifted in.
    #[inline]
    pub(crate) fn ahead(&self, line: i32, at: i32) -> u64 {
        let bit = self.bit(line, at);
        self.word(bit / 8) >> (bit % 8)
    }

    /// As [`ahead`](Self::ahead), for a line and those on either side.
    #[inline(always)]
    pub(crate) fn three_ahead(&self, line: i32, at: i32) -> [u64; 3] {
        let (bit, apart) = (self.bit(line - 1, at), self.bytes_per_line);
        let word = |line: usize| self.word(bit / 8 + line * apart) >> (bit % 8);
        [word(0), word(1), word(2)]
    }

    /// The bits of three lines from position `at` downwards, with `at` highest and zeros shifted in.
    #[inline(always)]
    pub(crate) fn three_behind(&self, line: i32, at: i32) -> [u64; 3] {
        let (bit, apart) = (self.bit(line - 1, at), self.bytes_per_line);
        let word = |line: usize| self.word(bit / 8 - 7 + line * apart) << (7 - bit % 8);
        [word(0), word(1), word(2)]
    }

    /// The first position from `from` to `last` whose bit is `blocked`, or else `last + 1`.
    #[inline]
    pub(crate) fn find(&self, line: i32, mut from: i32, last: i32, blocked: bool) -> i32 {
        while from <= last {
            let bits = self.ahead(line, from);
            let skipped = if blocked { bits } else { !bits }.trailing_zeros() as i32;
            if skipped < Self::WINDOW {
                return (from + skipped).min(last + 1);
            }
            from += Self::WINDOW;
        }
        last + 1
    }

    #[inline]
    fn word(&self, byte: usize) -> u64 {
        let mut word = [0; 8];
        word.copy_from_slice(&self.bytes[byte..byte + 8]);
        u64::from_le_bytes(word)
    }

    #[inline]
    fn bit(&self, line: i32, at: i32) -> usize {
        (line + 1) as u32 as usize * self.bytes_per_line * 8 + (at + Self::MARGIN) as u32 as usize
    }

    #[inline]
    fn set(&mut self, line: i32, at: i32, blocks: bool) {
        let bit = self.bit(line, at);
        let byte = &mut self.bytes[bit / 8];
        *byte = *byte & !(1 << (bit % 8)) | u8::from(blocks) << (bit % 8);
    }
}
