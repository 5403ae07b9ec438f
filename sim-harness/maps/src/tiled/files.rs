//! The tilesets and templates that a map names, each read once.

use std::path::PathBuf;
use std::rc::Rc;

use affect_load::{Diagnostic, Limit, Resolver, Source, fetch};
use hashbrown::HashMap;

use super::element::{Allowance, Element};
use super::shape::Object;
use super::tileset::{Flips, Tileset};
use super::{json, xml};
use crate::level::MapSettings;

pub(super) struct Files<'a> {
    resolver: &'a dyn Resolver,
    settings: &'a MapSettings,
    allowance: Allowance,
    bytes: usize,
    opened: usize,
    tilesets: HashMap<PathBuf, Rc<Tileset>>,
    templates: HashMap<PathBuf, Rc<Template>>,
    /// Those of all tilesets.
    pub(super) tile_names: Vec<String>,
}

/// Tilesets, in the order of their first global ids.
pub(super) struct Tilesets(Vec<(u32, Rc<Tileset>)>);

/// One tile of a tileset, as a cell or an object uses it.
#[derive(Clone)]
pub(super) struct TileUse {
    pub(super) set: Rc<Tileset>,
    pub(super) id: u32,
    pub(super) flips: Flips,
}

#[derive(Default)]
pub(super) struct Template {
    pub(super) object: Object,
    pub(super) tile: Option<TileUse>,
}

impl Tilesets {
    pub(super) fn find(&self, gid: u32) -> Option<TileUse> {
        let (gid, flips) = Flips::split(gid);
        let (first, set) = self.0[..self.0.partition_point(|(first, _)| *first <= gid)]
            .last()
            .filter(|_| gid > 0)?;
        Some(TileUse {
            set: set.clone(),
            id: gid - first,
            flips,
        })
    }
}

impl<'a> Files<'a> {
    pub(super) fn new(resolver: &'a dyn Resolver, settings: &'a MapSettings) -> Self {
        Self {
            resolver,
            settings,
            allowance: Allowance::default(),
            bytes: 0,
            opened: 0,
            tilesets: HashMap::new(),
            templates: HashMap::new(),
            tile_names: Vec::new(),
        }
    }

    /// The top element, which must be a `kind`.
    pub(super) fn parse<'s>(
        &mut self,
        source: &'s Source,
        kind: &'static str,
    ) -> Result<Element<'s>, Diagnostic> {
        self.bytes += source.text.len();
        if self.bytes > Limit::Map.bytes() {
            return Err(source.fault(
                None,
                "the limit is 80 MiB for a map with its tilesets and templates",
            ));
        }
        let top = match source.text.trim_start().starts_with('{') {
            true => json::parse(source, kind, &mut self.allowance)?,
            false => xml::parse(source, &mut self.allowance)?,
        };
        match top.name == kind {
            true => Ok(top),
            false => Err(top.fault(format_args!(
                "this is a `{:.40}`, where a Tiled {kind} is needed",
                top.name
            ))),
        }
    }

    pub(super) fn tilesets(&mut self, holder: &Element<'_>) -> Result<Tilesets, Diagnostic> {
        let each = holder
            .all("tileset")
            .map(|set| Ok((set.whole("firstgid")?.unwrap_or(1), self.tileset(set)?)));
        let mut sets: Vec<_> = each.collect::<Result<_, Diagnostic>>()?;
        sets.sort_by_key(|(first, _)| *first);
        Ok(Tilesets(sets))
    }

    fn tileset(&mut self, element: &Element<'_>) -> Result<Rc<Tileset>, Diagnostic> {
        // One that starts with `:/` is built into Tiled.
        let Some(written) = element
            .get("source")
            .filter(|written| !written.starts_with(":/"))
        else {
            return self.read_tileset(element);
        };
        let key = element.source.path.with_file_name(written);
        if let Some(known) = self.tilesets.get(&key) {
            return Ok(known.clone());
        }
        let source = self.open(element, written)?;
        let set = self
            .parse(&source, "tileset")
            .and_then(|set| self.read_tileset(&set))?;
        self.tilesets.insert(key, set.clone());
        Ok(set)
    }

    fn read_tileset(&mut self, element: &Element<'_>) -> Result<Rc<Tileset>, Diagnostic> {
        let mut set = Tileset::read(element, self.settings)?;
        self.tile_names.append(&mut set.names);
        Ok(Rc::new(set))
    }

    pub(super) fn template(&mut self, object: &Element<'_>) -> Result<Rc<Template>, Diagnostic> {
        let Some(written) = object.get("template") else {
            return Ok(Rc::default());
        };
        let key = object.source.path.with_file_name(written);
        if let Some(known) = self.templates.get(&key) {
            return Ok(known.clone());
        }
        let source = self.open(object, written)?;
        let top = self.parse(&source, "template")?;
        let object = top
            .all("object")
            .next()
            .ok_or_else(|| top.fault("the template has no object"))?;
        if object.get("template").is_some() {
            return Err(object.fault("a template cannot have a template"));
        }
        let tile = self.tilesets(&top)?.find(object.whole("gid")?.unwrap_or(0));
        let template = Rc::new(Template {
            object: Object::read(object, &Object::default())?,
            tile,
        });
        self.templates.insert(key, template.clone());
        Ok(template)
    }

    fn open(&mut self, user: &Element<'_>, written: &str) -> Result<Source, Diagnostic> {
        const MOST_FILES: usize = 1000;
        self.opened += 1;
        if self.opened > MOST_FILES {
            return Err(user.fault(format_args!(
                "the limit is {MOST_FILES} tilesets and templates"
            )));
        }
        let (path, bytes) = fetch(&user.source.path, written, self.resolver)
            .map_err(|message| user.fault(message))?;
        Source::decode(&path, &bytes, Limit::Map)
    }
}
