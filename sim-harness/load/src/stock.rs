//! The stock profiles, which any file can name as `stock:person`.

use std::path::Path;

use affect_core::Problems;

const PREFIX: &str = "stock:";

macro_rules! stock {
    ($($name:literal),*) => {
        /// The stock profiles: how a file names each, and its text.
        #[doc(hidden)]
        pub const STOCK: &[(&str, &str)] = &[$((concat!("stock:", $name), include_str!(concat!("../stock/", $name, ".toml")))),*];
    };
}

stock!(
    "person",
    "coward",
    "hothead",
    "stoic",
    "worrier",
    "saint",
    "bully",
    "reservoirs"
);

/// Whether `path` names a stock profile, rightly or not. A file on disk has an extension or a folder.
pub fn is_stock(path: &Path) -> bool {
    let name = path
        .to_str()
        .and_then(|path| path.split_at_checked(PREFIX.len()));
    name.is_some_and(|(prefix, name)| {
        prefix.eq_ignore_ascii_case(PREFIX) && !name.contains(['.', '/', '\\'])
    })
}

/// The name and text of the stock profile that is `written`, in any spelling.
pub fn stock(written: &str) -> Result<(&'static str, &'static str), Problems> {
    let found = STOCK
        .iter()
        .find(|(name, _)| affect_core::Name::new(written) == **name);
    found.copied().ok_or_else(|| {
        Problems::of_unknown(
            "stock profile",
            written,
            STOCK.iter().map(|&(name, _)| name),
        )
    })
}
