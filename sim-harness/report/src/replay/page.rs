//! Joining the viewer's files and a replay's data into one page that needs nothing else.

use std::io::{self, BufWriter};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use include_dir::{Dir, include_dir};

use crate::picture::escaped;

static VIEWER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/viewer");

/// What every page starts with.
pub const OPENING: &str = "<!doctype html>\n<html lang=\"en\" class=\"affect-replay\">";

type Packer = BufWriter<GzEncoder<Vec<u8>>>;

/// What `write` writes, in gzip and then base64, so that no name in it can be taken for markup.
pub(crate) fn pack(write: impl FnOnce(&mut Packer) -> io::Result<()>) -> io::Result<String> {
    let mut packer = BufWriter::new(GzEncoder::new(Vec::new(), Compression::default()));
    write(&mut packer)?;
    Ok(BASE64_STANDARD.encode(packer.into_inner()?.finish()?))
}

/// There is one of the `details` for each of the cast.
pub(crate) fn assemble(title: &str, overview: &str, details: &[String]) -> String {
    let block =
        |id: &str, data: &str| format!("<script type=\"text/plain\" id=\"{id}\">{data}</script>\n");
    let details = details
        .iter()
        .enumerate()
        .map(|(position, data)| block(&format!("detail-{position}"), data));
    let data: String = [block("overview", overview)]
        .into_iter()
        .chain(details)
        .collect();
    let mut script = String::new();
    gather("main.js", &mut Vec::new(), &mut script);
    let style = format!("<style>\n{}</style>", source("style.css"));
    // The title goes in last, so that nothing in it is taken for a place to fill.
    source("index.html")
        .replace("\r\n", "\n")
        .replacen(r#"<link rel="stylesheet" href="style.css">"#, &style, 1)
        .replacen(
            r#"<script type="module" src="main.js"></script>"#,
            // The script comes first, so that it can say if the rest was cut off.
            &format!("<script type=\"module\">\n{script}</script>\n{data}<template id=\"whole\"></template>"),
            1,
        )
        .replacen(
            "<title>Replay</title>",
            &format!("<title>{}</title>", escaped(title)),
            1,
        )
}

/// The same page, allowed to ask its server for news.
pub(crate) fn made_live(page: &str) -> String {
    page.replacen(
        "default-src 'none';",
        "default-src 'none'; connect-src 'self';",
        1,
    )
    .replacen("<body>", "<body data-live>", 1)
}

/// Adds a module after those that it imports. They then share one scope, so no two may declare one name.
fn gather<'a>(module: &'a str, gathered: &mut Vec<&'a str>, script: &mut String) {
    if gathered.contains(&module) {
        return;
    }
    gathered.push(module);
    let (imports, code): (Vec<_>, Vec<_>) = source(module)
        .lines()
        .partition(|line| line.starts_with("import "));
    for import in imports {
        let imported = import
            .rsplit_once("\"./")
            .map_or("", |(_, file)| file.trim_end_matches(['"', ';']));
        gather(imported, gathered, script);
    }
    script.extend(code.into_iter().flat_map(|line| [line, "\n"]));
}

fn source(name: &str) -> &'static str {
    VIEWER
        .get_file(name)
        .and_then(|file| file.contents_utf8())
        .unwrap_or_default()
}
