//! The files that commands make and may make again. Each is told from a user's own by how it begins.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::failure::Failure;
use super::files;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Product {
    /// What messages call it.
    pub(crate) noun: &'static str,
    /// It begins with the first of these, and the others soon follow.
    pub(crate) opening: &'static [&'static str],
}

impl Product {
    /// Finds out now if it cannot be written.
    pub(crate) fn make_room(self, path: &Path) -> Result<(), Failure> {
        files::make_room(path, self.noun, |path| {
            let mut head = Vec::new();
            // One that cannot be read is not known to be ours.
            let _ = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut head));
            let head = String::from_utf8_lossy(&head).replace('\r', "");
            head.starts_with(self.opening[0]) && self.opening.iter().all(|part| head.contains(part))
        })
    }

    pub(crate) fn write(self, path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
        self.make_room(path)?;
        files::write(path, contents.as_ref())
    }
}

/// Makes `folder`, and finds out now if any of these cannot be written in it.
pub(crate) fn make_room_in(folder: &Path, products: &[(&str, Product)]) -> Result<(), Failure> {
    files::prepare_folder(folder)?;
    products
        .iter()
        .try_for_each(|(name, product)| product.make_room(&folder.join(name)))
}
