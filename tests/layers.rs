//! The modules import one way, and the checker stands apart from the search.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const SOLVER_CRATES: [&str; 3] = ["cadical_sys", "varisat", "splr"];

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The top-level modules, in the order that `lib.rs` declares them.
fn layers() -> Vec<String> {
    let root = fs::read_to_string(source().join("lib.rs")).unwrap();
    let name = |line: &str| Some(line.strip_prefix("mod ")?.strip_suffix(';')?.to_string());
    root.lines().filter_map(name).collect()
}

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

/// A file without its comments and its tests, which may hold any layer against any other.
fn code(file: &Path) -> String {
    let inside = file.strip_prefix(source()).unwrap().with_extension("");
    if inside.iter().any(|part| part == "tests") {
        return String::new();
    }
    let text = fs::read_to_string(file).unwrap();
    let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    product
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect::<Vec<_>>()
        .join("\n")
}

/// The first name of each path that follows the prefix: `a` and `c` for `crate::{a::b, c}`.
fn names_after(code: &str, prefix: &str) -> BTreeSet<String> {
    let name = |path: &str| -> String {
        path.trim_start().chars().take_while(|&c| c.is_alphanumeric() || "_*".contains(c)).collect()
    };
    let mut names = BTreeSet::new();
    for rest in code.split(prefix).skip(1) {
        names.insert(name(rest));
        let mut depth = 0;
        for (place, c) in rest.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (..=0, _) => break,
                (1, '{' | ',') => drop(names.insert(name(&rest[place + 1..]))),
                _ => {}
            }
        }
    }
    names.remove("");
    names
}

/// What a file takes from the crate's root, by `crate::` or by climbing there.
fn imports(file: &Path) -> BTreeSet<String> {
    let depth =
        file.strip_prefix(source()).unwrap().iter().count() - usize::from(file.ends_with("mod.rs"));
    let code = code(file);
    let mut climbed = names_after(&code, &"super::".repeat(depth));
    // An inline module starts one level lower, and so reaches only its own file's names.
    climbed.retain(|name| layers().contains(name));
    &names_after(&code, "crate::") | &climbed
}

#[test]
fn nested_imports_are_all_seen() {
    let found =
        names_after("use crate::{a::{x, y}, b,\n c::z};\nlet e = crate::d::f(g, h);", "crate::");
    assert_eq!(found, ["a", "b", "c", "d"].map(String::from).into());
}

#[test]
fn each_module_imports_only_those_above_it() {
    let layers = layers();
    let mut faults = Vec::new();
    for (place, layer) in layers.iter().enumerate() {
        for file in files(&source().join(layer)) {
            let below = imports(&file).into_iter().filter(|name| !layers[..=place].contains(name));
            faults.extend(below.map(|name| format!("{} imports crate::{name}", file.display())));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_checker_reaches_no_search_or_solver_code() {
    let mut reached = vec!["verify".to_string()];
    let mut next = 0;
    while let Some(layer) = reached.get(next).cloned() {
        assert!(!["sat", "search", "engine", "batch"].contains(&layer.as_str()), "{reached:?}");
        for file in files(&source().join(layer)) {
            let code = code(&file);
            assert!(
                SOLVER_CRATES.iter().all(|name| !code.contains(&format!("{name}::"))),
                "{file:?}"
            );
            let new: Vec<_> =
                imports(&file).into_iter().filter(|name| !reached.contains(name)).collect();
            reached.extend(new);
        }
        next += 1;
    }
    assert!(reached.contains(&"board".to_string()), "the walk saw no imports: {reached:?}");
}

#[test]
fn only_the_command_line_prints_or_exits() {
    for layer in layers().iter().filter(|layer| *layer != "cli") {
        for file in files(&source().join(layer)) {
            let code = code(&file);
            for call in
                ["print!(", "println!(", "dbg!(", "io::stdout", "io::stderr", "process::exit"]
            {
                assert!(!code.contains(call), "{file:?} has {call}");
            }
        }
    }
}
