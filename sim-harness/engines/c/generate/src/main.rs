//! Rewrites the header and the C# declarations, or with `--check` fails if they are stale.
//!
//! Both are committed, and this is a package of its own, so that users build no generator.

use std::path::Path;
use std::{env, fs};

use anyhow::{Result, anyhow, ensure};

fn main() -> Result<()> {
    env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))?;
    let only_checks = env::args().any(|argument| argument == "--check");
    for (path, made) in [
        ("include/affect.h", header()?),
        ("csharp/Native.g.cs", declarations()?),
    ] {
        if !only_checks {
            fs::write(path, &made)?;
        }
        ensure!(
            fs::read_to_string(path)?.lines().eq(made.lines()),
            "{path} is stale: run `cargo run -p generate`, and raise AFFECT_VERSION if more than comments changed"
        );
    }
    Ok(())
}

fn header() -> Result<String> {
    let config =
        cbindgen::Config::from_file("generate/cbindgen.toml").map_err(anyhow::Error::msg)?;
    let mut made = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("src/lib.rs")
        .generate()?
        .write(&mut made);
    Ok(String::from_utf8(made)?)
}

fn declarations() -> Result<String> {
    let mut sources = fs::read_dir("src")?
        .map(|file| Ok(file?.path()))
        .collect::<Result<Vec<_>>>()?;
    sources.sort();
    // csbindgen writes only to a file.
    let made = env::current_exe()?.with_file_name("Native.g.cs");
    (sources.iter())
        .fold(
            csbindgen::Builder::new(),
            csbindgen::Builder::input_extern_file,
        )
        .csharp_namespace("Affect")
        .csharp_class_name("Native")
        .csharp_class_accessibility("public")
        .csharp_dll_name("affect")
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        // For the C# of older releases of Unity.
        .csharp_use_function_pointer(false)
        .csharp_use_nint_types(false)
        .csharp_generate_const_filter(|name| name == "AFFECT_VERSION")
        .csharp_type_rename(csharp_name)
        .generate_csharp_file(&made)
        .map_err(|error| anyhow!("{error}"))?;
    Ok(fs::read_to_string(made)?)
}

/// Types without pointers serve the safe wrapper as they are, and so get the plain names.
fn csharp_name(name: String) -> String {
    match name.strip_prefix("Affect") {
        // Unity has a `Pose` of its own.
        Some("Pose") => "Placement".to_owned(),
        Some(plain @ ("Place" | "Clock" | "Status")) => plain.to_owned(),
        Some(plain) if plain.ends_with("Kind") => plain.to_owned(),
        _ => name,
    }
}
