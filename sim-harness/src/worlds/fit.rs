//! Refusing saved state that its scenario could not have led to.

/// The part of a save that does not fit, such as `a fighter`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Misfit(pub(crate) &'static str);

pub(super) fn ensure(fits: bool, part: &'static str) -> Result<(), Misfit> {
    fits.then_some(()).ok_or(Misfit(part))
}
