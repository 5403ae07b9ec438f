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
