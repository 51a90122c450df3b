//! Lists the files of `puzzles/`, so that each is built into the program.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The puzzle files under `folder`, each by its path from `puzzles/` without the ending.
fn names(folder: &Path, prefix: &str) -> io::Result<Vec<String>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        match name.strip_suffix(".toml") {
            _ if name.starts_with('.') => {}
            Some(stem) => found.push(format!("{prefix}{stem}")),
            None if path.is_dir() => found.extend(names(&path, &format!("{prefix}{name}/"))?),
            None => {}
        }
    }
    Ok(found)
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=puzzles");
    let mut names = names(Path::new("puzzles"), "")?;
    names.sort();
    let entry = |name: &String| {
        let path = format!("/puzzles/{name}.toml");
        format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),\n")
    };
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    fs::write(
        folder.join("puzzles.rs"),
        format!("&[{}]", String::from_iter(names.iter().map(entry))),
    )
}
