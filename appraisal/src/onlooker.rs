//! One character looking at one event: all that judging it may read.

use affect_core::{GameTime, Temperament};

use crate::concerns::{Cares, Fulfilments};
use crate::relations::Regard;
use crate::values::Values;
use crate::{Actor, Event};

#[derive(Clone, Copy)]
pub(crate) struct Onlooker<'a> {
    pub(crate) me: &'a Actor,
    pub(crate) event: &'a Event,
    pub(crate) values: &'a Values,
    pub(crate) cares: &'a Cares,
    pub(crate) fulfilments: &'a Fulfilments,
    pub(crate) temperament: &'a Temperament,
    pub(crate) regard: Regard<'a>,
    pub(crate) now: GameTime,
}

impl Onlooker<'_> {
    #[inline]
    pub(crate) fn is_me(&self, actor: &Actor) -> bool {
        actor.id() == self.me.id()
    }
}
