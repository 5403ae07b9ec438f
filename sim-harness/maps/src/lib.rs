//! Maps, in whichever format they come.

#![allow(missing_docs)]

#[cfg(feature = "editors")]
mod costs;
#[cfg(feature = "editors")]
mod editor;
#[cfg(feature = "editors")]
mod ldtk;
mod level;
pub mod moving_ai;
pub mod rows;
#[cfg(feature = "editors")]
mod tiled;

use std::path::Path;

use affect_load::{Diagnostics, Limit, Resolver, Source};

#[cfg(feature = "editors")]
pub use costs::costs;
pub use level::{GroundSpec, Level, MapSettings, TileSpec};

/// Loads a map from the `bytes` of the file at `path`: rows of text, or a Moving AI, Tiled or LDtk file.
#[cfg_attr(not(feature = "editors"), expect(unused_variables))]
pub fn map(
    path: &Path,
    bytes: &[u8],
    resolver: &dyn Resolver,
    settings: &MapSettings,
) -> Result<Level, Diagnostics> {
    let source = Source::decode(path, bytes, Limit::Map)?;
    let is_named = |extension| {
        path.extension()
            .is_some_and(|found| found.eq_ignore_ascii_case(extension))
    };
    let is_json = source.text.trim_start().starts_with('{') && source.text.contains('"');
    let is_tiled = is_named("tmx")
        || is_named("tmj")
        || is_named("tsx")
        || source.is_xml() && source.text.contains("<map")
        || is_json && !is_named("ldtk") && source.text.contains("\"tilewidth\"");
    if is_tiled || is_named("ldtk") || is_json {
        #[cfg(feature = "editors")]
        return Ok(if is_tiled { tiled::level } else { ldtk::level }(
            &source, resolver, settings,
        )?);
        #[cfg(not(feature = "editors"))]
        return Err(source.needs_feature("a level from Tiled or LDtk").into());
    }
    if moving_ai::recognises(&source) {
        let grid = moving_ai::grid(&source, settings)?;
        return Ok(Level {
            grid,
            marks: Vec::new(),
            warnings: Diagnostics::default(),
        });
    }
    let legend = rows::legend(settings).map_err(|problems| source.fault(None, problems))?;
    rows::level(&source.text, &legend, settings)
        .map_err(|(line, message)| source.fault(line.map(|line| line + 1), message).into())
}
