//! The 2D or 3D node that shows a character.

use godot::prelude::*;

use crate::Fallible;
use crate::units::{Units, flat, raised};

#[derive(Clone)]
pub(crate) enum Body {
    Flat(Gd<Node2D>),
    Spatial(Gd<Node3D>),
}

impl Body {
    pub(crate) fn new(node: Option<Gd<Node>>, units: Units) -> Fallible<Self> {
        let body = node.and_then(|node| match units.is_3d {
            true => node.try_cast().map(Self::Spatial).ok(),
            false => node.try_cast().map(Self::Flat).ok(),
        });
        Ok(body.ok_or("its parent must be a Node2D, or a Node3D if the simulation `is_3d`")?)
    }

    pub(crate) fn position(&self) -> Vector3 {
        match self {
            Self::Flat(node) => raised(node.get_global_position()),
            Self::Spatial(node) => node.get_global_position(),
        }
    }

    pub(crate) fn set_position(&mut self, to: Vector3) {
        match self {
            Self::Flat(node) => node.set_global_position(flat(to)),
            Self::Spatial(node) => node.set_global_position(to),
        }
    }
}
