//! A scenario and the files that it names, as one asset.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetPath, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use sim_harness::load::{self, Diagnostics};
use sim_harness::runtime::Scenario;

/// A scenario that has been loaded and checked. Bevy loads it again when any of its files changes.
///
/// A fault fails the load, with `file:line: what` as the error.
#[derive(Asset, Clone, Debug, TypePath)]
pub struct ScenarioAsset(pub Arc<Scenario>);

/// It claims no extension, since other assets are TOML too. Bevy finds it by the handle's type.
#[derive(TypePath)]
pub(crate) struct ScenarioLoader;

type Files = BTreeMap<PathBuf, Result<Vec<u8>, String>>;

impl AssetLoader for ScenarioLoader {
    type Asset = ScenarioAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<ScenarioAsset, BevyError> {
        let (root, mut bytes) = (context.path().clone_owned(), Vec::new());
        reader.read_to_end(&mut bytes).await?;
        // Affect's loader cannot wait for a file, so it is run again until it asks for none that is not at hand.
        let mut files = Files::new();
        loop {
            let (result, wanted) = attempt(root.path(), &bytes, &files);
            if wanted.is_empty() {
                let scenario = result?;
                scenario
                    .warnings()
                    .iter()
                    .for_each(|warning| log::warn!("{warning}"));
                return Ok(ScenarioAsset(Arc::new(scenario)));
            }
            for path in wanted {
                let asset = AssetPath::from_path(&path).with_source(root.source().clone_owned());
                let read = match asset.is_unapproved() {
                    true => Err("it is outside the folder of assets".to_owned()),
                    false => context
                        .read_asset_bytes(asset)
                        .await
                        .map_err(|error| error.to_string()),
                };
                files.insert(path, read);
            }
        }
    }
}

/// Also returns the files that were asked for in vain.
fn attempt(
    path: &Path,
    bytes: &[u8],
    files: &Files,
) -> (Result<Scenario, Diagnostics>, BTreeSet<PathBuf>) {
    let wanted = RefCell::new(BTreeSet::new());
    let result = load::scenario(path, bytes, &|path: &Path| match files.get(path) {
        Some(read) => read.clone().map_err(io::Error::other),
        None => {
            wanted.borrow_mut().insert(path.to_owned());
            Err(io::ErrorKind::WouldBlock.into())
        }
    });
    (result, wanted.into_inner())
}
