//! The C library, from programs in C and in C#.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::layering::files_in;

pub(super) const FOLDER: &str = "sim-harness/engines/c";

pub(super) fn run(shell: &Shell) -> Result<()> {
    check_tools(shell)?;
    let digest = super::digest_of_heist(shell)?;
    let _inside = shell.push_dir(FOLDER);
    // CMake looks for the libraries here, whatever the environment says.
    let _target = shell.push_env("CARGO_TARGET_DIR", shell.current_dir().join("target"));
    super::lint(shell)?;
    cmd!(shell, "cargo test --locked").run()?;
    check_generated(shell)?;
    from_c(shell, &digest)?;
    from_csharp(shell, &digest)?;
    println!("In C and in C#, `heist` reaches the digest {digest}.");
    Ok(())
}

/// Names all that is missing at once.
fn check_tools(shell: &Shell) -> Result<()> {
    let mut missing = vec!["cmake", "c++", "mcs", "mono"];
    missing.retain(|tool| cmd!(shell, "{tool} --version").read().is_err());
    ensure!(
        missing.is_empty(),
        "not on PATH: {}. On Debian, run `apt-get install cmake make g++ mono-mcs mono-runtime`",
        missing.join(", ")
    );
    Ok(())
}

fn check_generated(shell: &Shell) -> Result<()> {
    let _inside = shell.push_dir("generate");
    super::lint(shell)?;
    Ok(cmd!(shell, "cargo run --locked -- --check").run()?)
}

fn from_c(shell: &Shell, digest: &str) -> Result<()> {
    cmd!(
        shell,
        "cmake -S tests -B target/tests -DAFFECT_PROFILE=dev -DHEIST_DIGEST={digest}"
    )
    .run()?;
    cmd!(shell, "cmake --build target/tests").run()?;
    cmd!(
        shell,
        "ctest --test-dir target/tests --output-on-failure --no-tests=error"
    )
    .run()?;

    cmd!(shell, "cmake -B target/example -DAFFECT_PROFILE=dev").run()?;
    cmd!(shell, "cmake --build target/example").run()?;
    for example in ["target/example/smallest", "target/tests/smallest_cpp"] {
        let example = shell.current_dir().join(example);
        super::check_example(
            shell,
            "examples/smallest.c",
            "c",
            &cmd!(shell, "{example}").read()?,
        )?;
    }
    Ok(())
}

/// Only the wrapper may have unsafe code. Mono finds the library beside it.
fn from_csharp(shell: &Shell, digest: &str) -> Result<()> {
    let (built, library) = (
        shell.create_dir("target/csharp")?,
        format!("target/debug/{DLL_PREFIX}affect{DLL_SUFFIX}"),
    );
    shell.copy_file(library, &built)?;
    let sources = files_in(&shell.current_dir().join("csharp"), "cs")?;
    let (strict, wrapper) = (
        ["-langversion:7", "-warnaserror"],
        built.join("Affect.Bindings.dll"),
    );
    cmd!(
        shell,
        "mcs {strict...} -unsafe -target:library -out:{wrapper} {sources...}"
    )
    .run()?;
    cmd!(
        shell,
        "mcs {strict...} -r:{wrapper} -out:{built}/Smallest.exe examples/Smallest.cs"
    )
    .run()?;
    cmd!(
        shell,
        "mcs {strict...} -r:{wrapper} -out:{built}/Calls.exe tests/Calls.cs"
    )
    .run()?;

    let printed = cmd!(shell, "mono {built}/Smallest.exe").read()?;
    super::check_example(shell, "examples/Smallest.cs", "csharp", &printed)?;
    let _inside = shell.push_dir("tests");
    Ok(cmd!(shell, "mono {built}/Calls.exe {digest}").run()?)
}
