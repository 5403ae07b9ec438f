//! Reads BehaviorTree.CPP XML, formats 3 and 4, such as Groot writes, and writes format 4.
//!
//! ```
//! use behavior_tree::affect_core::Vocabulary;
//! use behavior_tree::xml::{self, File};
//!
//! let text = r#"<root BTCPP_format="4">
//!   <BehaviorTree ID="Main">
//!     <Fallback> <IsDoorOpen/> <OpenDoor speed="0.5"/> </Fallback>
//!   </BehaviorTree>
//! </root>"#;
//! let document = xml::read(File::new("door.xml", text), |_from, _path| Err("no other files".into()))?;
//! let tree = document.compile(&Vocabulary::default())?;
//! assert_eq!(document.locate(&tree.leaves()[1].path()).to_string(), "door.xml:3");
//! # Ok::<(), xml::Errors>(())
//! ```

mod element;
mod files;
mod location;
mod nodes;
mod palette;
mod parents;
mod tag;
mod trees;
mod write;

use affect_core::{KeyPath, Vocabulary};

pub use self::files::File;
use self::location::Origin;
pub use self::location::{Error, Errors, Location};
pub use self::palette::Palette;
pub use self::write::write;
use crate::custom::CustomNodes;
use crate::spec::TreeSpec;
use crate::tree::Tree;

/// Reads `file` and all that it includes, or returns every error found.
///
/// For each `<include>`, `resolve` gets the including file's name and the `path` as written. It gives
/// that file, under the same name each time that it is the same file, or says why it cannot.
pub fn read(
    file: File,
    resolve: impl FnMut(&str, &str) -> Result<File, String>,
) -> Result<Document, Errors> {
    read_with(file, resolve, &CustomNodes::new())
}

/// Like [`read`], for files that use parent nodes of the game's own.
pub fn read_with(
    file: File,
    mut resolve: impl FnMut(&str, &str) -> Result<File, String>,
    custom: &CustomNodes,
) -> Result<Document, Errors> {
    let mut errors = Errors::default();
    let sources = files::gather(file, &mut resolve, &mut errors);
    match trees::translate(&sources, custom, &mut errors) {
        Some((spec, origin)) if errors.is_empty() => Ok(Document {
            spec,
            origin,
            custom: custom.clone(),
        }),
        _ => Err(errors),
    }
}

/// A tree read from XML, and where each part of it was written.
#[derive(Clone, Debug)]
pub struct Document {
    spec: TreeSpec,
    origin: Origin,
    custom: CustomNodes,
}

impl Document {
    /// The main tree, with the others as its subtrees.
    pub fn spec(&self) -> &TreeSpec {
        &self.spec
    }

    /// Where the value at `path` in the [spec](Self::spec) was written, or else the nearest thing around it.
    pub fn locate(&self, path: &KeyPath) -> &Location {
        self.origin.locate(path)
    }

    /// Compiles the spec, giving each problem its file and line.
    pub fn compile(&self, vocabulary: &Vocabulary) -> Result<Tree, Errors> {
        Tree::compile_with(&self.spec, vocabulary, &self.custom).map_err(|problems| {
            let mut errors = Errors::default();
            for problem in problems.iter() {
                errors.add::<()>(self.locate(problem.path()).clone(), problem.message());
            }
            errors
        })
    }
}
