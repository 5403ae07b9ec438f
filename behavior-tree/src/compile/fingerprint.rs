//! The hash by which saved state knows its tree.

use crate::state::UNCHECKED;

/// FNV-1a, which is the same on every platform.
pub(super) struct Fingerprint(u64);

impl Default for Fingerprint {
    fn default() -> Self {
        let mut fingerprint = Self(0xcbf2_9ce4_8422_2325);
        // Change this whenever the meaning of a state cell changes, so that old saves restart.
        fingerprint.text("cells 1");
        fingerprint
    }
}

impl Fingerprint {
    /// Another spelling of the same names makes no other tree. A `-` before a number is kept.
    pub(super) fn text(&mut self, text: &str) {
        let next = text.bytes().skip(1).map(Some).chain([None]);
        let kept = text.bytes().zip(next).filter(|&(byte, next)| match byte {
            b'-' => next.is_some_and(|next| next.is_ascii_digit()),
            _ => byte != b'_' && byte != b' ',
        });
        // No UTF-8 holds 0xff, so it keeps texts apart.
        self.bytes(
            kept.map(|(byte, _)| byte.to_ascii_lowercase())
                .chain([0xff]),
        );
    }

    pub(super) fn numbers(&mut self, numbers: impl IntoIterator<Item = impl Into<f64>>) {
        self.bytes(
            numbers
                .into_iter()
                .flat_map(|number| number.into().to_le_bytes()),
        );
    }

    /// The same without its numbers. Digits that are part of a word are kept.
    pub(super) fn words(&mut self, text: &str) {
        let tokens = text.split([' ', '(', ')', '[', ']', ',', '=']);
        let is_word = |token: &&str| !token.is_empty() && token.parse::<f64>().is_err();
        self.text(&tokens.filter(is_word).collect::<String>());
    }

    /// Never 0, which is the default state's.
    pub(super) fn finish(&self) -> u64 {
        (self.0 & !UNCHECKED).max(1)
    }

    fn bytes(&mut self, bytes: impl Iterator<Item = u8>) {
        self.0 = bytes.fold(self.0, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0000_0100_0000_01b3)
        });
    }
}

/// How a state knows its tree: the upper half of the hash of the tree's shape, and the lower of the hash of all of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Identity {
    pub(crate) seal: u64,
    /// The hash of all of it, which is what states of release 1 hold.
    whole: u64,
}

const SHAPE: u64 = u64::MAX << 32;

impl Identity {
    pub(super) fn new(shape: &Fingerprint, whole: &Fingerprint) -> Self {
        let whole = whole.finish();
        Self {
            seal: (shape.finish() & SHAPE | whole & !SHAPE).max(1),
            whole,
        }
    }

    pub(crate) fn is(self, fingerprint: u64) -> bool {
        fingerprint == self.seal || fingerprint == self.whole
    }

    pub(crate) fn has_shape_of(self, fingerprint: u64) -> bool {
        (fingerprint ^ self.seal) & SHAPE == 0
    }
}
