//! A file and those that it names, as one input.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// Stands before the path of each further file, which has the rest of that line.
const DIVIDER: &str = "\n\x0c\x0c";

/// `text`, which lies in `folder`, and every file under that folder that it quotes, however indirectly.
pub(crate) fn pack(text: &str, folder: &Path) -> String {
    let mut files = vec![(PathBuf::new(), text.to_owned())];
    let mut next = 0;
    while let Some((path, text)) = files.get(next).cloned() {
        for quoted in text
            .split(['"', '\''])
            .filter(|quoted| quoted.contains('.'))
        {
            let named = path.parent().unwrap_or(&path).join(quoted);
            if is_inside(&named)
                && files.iter().all(|(known, _)| *known != named)
                && let Ok(text) = fs::read_to_string(folder.join(&named))
            {
                files.push((named, text));
            }
        }
        next += 1;
    }
    let others = files[1..].iter();
    others.fold(text.to_owned(), |bundle, (path, text)| {
        format!("{bundle}{DIVIDER}{}\n{text}", path.display())
    })
}

/// Writes the first file as `name` and the others beside it, for as long as `work` takes.
pub(crate) fn unpacked<T>(bundle: &[u8], name: &str, work: impl FnOnce() -> T) -> T {
    let mut parts = split(bundle);
    let first = (Path::new(name), parts.remove(0));
    let others = parts.into_iter().filter_map(|part| {
        let (path, bytes) = part.split_at(part.iter().position(|&byte| byte == b'\n')?);
        Some((Path::new(str::from_utf8(path).ok()?), &bytes[1..]))
    });
    for (path, bytes) in others.chain([first]).filter(|(path, _)| is_inside(path)) {
        // A path that cannot be written is a file that is missing.
        let _ = path.parent().map(fs::create_dir_all);
        let _ = fs::write(path, bytes);
    }
    let result = work();
    clear();
    result
}

/// Empties the working folder, so that no input depends on an earlier one.
pub(crate) fn clear() {
    let here = std::env::current_dir().expect("a folder to work in");
    assert!(here.ends_with("fuzz-work"), "use `cargo xtask fuzz`");
    for entry in fs::read_dir(here).into_iter().flatten().flatten() {
        let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
    }
}

fn split(mut bundle: &[u8]) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    let divider = |bundle: &[u8]| {
        let mut breaks = bundle.split_inclusive(|&byte| byte == b'\n');
        let mut end = 0;
        breaks.find_map(|line| {
            end += line.len();
            bundle[end - 1..]
                .starts_with(DIVIDER.as_bytes())
                .then_some(end - 1)
        })
    };
    while let Some(at) = divider(bundle) {
        parts.push(&bundle[..at]);
        bundle = &bundle[at + DIVIDER.len()..];
    }
    parts.push(bundle);
    parts
}

fn is_inside(path: &Path) -> bool {
    path.components()
        .all(|part| matches!(part, Component::Normal(_)))
}
