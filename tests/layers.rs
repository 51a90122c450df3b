//! What each module may import, by list: whatever is not allowed here is a fault.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// The top-level modules. Each may import only itself and those before it.
const LAYERS: [&str; 9] =
    ["kernel", "run", "sat", "algo", "solve", "explain", "api", "format", "cli"];

/// The outside crates that a user of the checker must trust too.
const KERNEL_CRATES: [&str; 11] = [
    "fixedbitset",
    "num_bigint",
    "num_integer",
    "num_rational",
    "num_traits",
    "peg",
    "rustc_hash",
    "serde",
    "serde_json",
    "strsim",
    "thiserror",
];

/// All that the general engines may import. None of it knows a board or a question.
const ALGO_IMPORTS: [&str; 16] = [
    "algo",
    "run",
    "sat::solver",
    "sat::encode::tight",
    "kernel::budget",
    "kernel::check::tree",
    "kernel::error",
    "kernel::limits",
    "kernel::model",
    "kernel::encode",
    "kernel::constraint",
    "kernel::graph",
    "kernel::proof::Step",
    "kernel::proof::Tally",
    "kernel::proof::part",
    "kernel::proof::Weights",
];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A source file without its comments and its tests, which may hold any layer against any other.
struct Source {
    /// The module's path from the crate's root.
    module: Vec<String>,
    /// The code, with its strings taken out.
    code: String,
    strings: Vec<String>,
}

impl Source {
    fn new(module: &str, text: &str) -> Self {
        let mut rest = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let (mut code, mut strings) = (String::new(), Vec::new());
        while let Some(first) = rest.chars().next() {
            let length = if rest.starts_with("//") {
                rest.find('\n').unwrap_or(rest.len())
            } else if let Some(length) = string_length(rest, &code) {
                strings.push(rest[..length].to_string());
                length
            } else if let Some(quote) = ["'\"'", "'\\\"'"].iter().find(|&&q| rest.starts_with(q)) {
                quote.len()
            } else {
                code.push(first);
                first.len_utf8()
            };
            rest = &rest[length..];
        }
        Self { module: module.split("::").map(String::from).collect(), code, strings }
    }

    fn name(&self) -> String {
        self.module.join("::")
    }

    /// Every path that starts with the word, with any braces multiplied out.
    fn paths_from(&self, word: &str) -> Vec<Vec<String>> {
        let prefix = format!("{word}::");
        let starts = self.code.match_indices(&prefix).map(|(start, _)| start);
        let is_start = |&start: &usize| !self.code[..start].ends_with(|c| is_name(c) || c == ':');
        starts.filter(is_start).flat_map(|start| expand(&mut &self.code[start..])).collect()
    }

    /// What it takes from this crate, as paths from the root.
    fn imports(&self) -> BTreeSet<String> {
        let mut imports = BTreeSet::new();
        for path in self.paths_from("crate") {
            imports.insert(path[1..].join("::"));
        }
        for path in self.paths_from("super") {
            let climbs = path.iter().take_while(|name| *name == "super").count();
            let kept = &self.module[..self.module.len().saturating_sub(climbs)];
            imports.insert([kept, &path[climbs..]].concat().join("::"));
        }
        imports
    }

    fn imports_outside(&self, allowed: &[&str]) -> Vec<String> {
        let is_allowed = |path: &String| {
            allowed.iter().any(|prefix| format!("{path}::").starts_with(&format!("{prefix}::")))
        };
        let refused = self.imports().into_iter().filter(|path| !is_allowed(path));
        refused.map(|path| format!("{} imports {path}", self.name())).collect()
    }

    fn flags(&self) -> Vec<String> {
        let words = self.strings.iter().flat_map(|text| text.split(|c| !is_name(c) && c != '-'));
        let is_flag = |word: &&str| {
            word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic))
        };
        words.filter(is_flag).map(|flag| format!("{} names {flag}", self.name())).collect()
    }
}

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The length of the string literal that starts the text, if one does.
fn string_length(text: &str, code_before: &str) -> Option<usize> {
    let body = text.strip_prefix('"')?;
    let before_hashes = code_before.trim_end_matches('#');
    if before_hashes.ends_with('r') {
        let end = format!("\"{}", &code_before[before_hashes.len()..]);
        return Some(1 + body.find(&end)? + end.len());
    }
    let mut is_escaped = false;
    let end = body.find(|c| {
        let is_end = c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_end
    })?;
    Some(end + 2)
}

/// Reads `a::{b, c::d}` from the front of the text, as `[a, b]` and `[a, c, d]`.
fn expand(text: &mut &str) -> Vec<Vec<String>> {
    *text = text.trim_start();
    if text.starts_with('{') {
        let mut paths = Vec::new();
        while !text.starts_with('}') {
            *text = &text[1..];
            paths.extend(expand(text));
            *text = &text[text.find([',', '}']).unwrap()..];
        }
        *text = &text[1..];
        return paths;
    }
    let (name, rest) = text.split_at(text.find(|c| !is_name(c) && c != '*').unwrap_or(text.len()));
    *text = rest;
    if name.is_empty() {
        return Vec::new();
    }
    let Some(rest) = rest.strip_prefix("::").filter(|rest| !rest.starts_with('<')) else {
        return vec![vec![name.to_string()]];
    };
    *text = rest;
    expand(text).into_iter().map(|tail| [vec![name.to_string()], tail].concat()).collect()
}

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_path_buf()],
    }
}

fn sources(layer: &str) -> Vec<Source> {
    let source = root().join("src");
    let mut sources = Vec::new();
    for file in files(&source.join(layer)) {
        let inside = file.strip_prefix(&source).unwrap().with_extension("");
        let module: Vec<_> = inside
            .iter()
            .map(|name| name.to_str().unwrap())
            .filter(|&name| name != "mod")
            .collect();
        if file.extension().is_some_and(|kind| kind == "rs") && !module.contains(&"tests") {
            sources.push(Source::new(&module.join("::"), &fs::read_to_string(&file).unwrap()));
        }
    }
    sources
}

fn below_the_command_line() -> impl Iterator<Item = Source> {
    LAYERS.into_iter().filter(|&layer| layer != "cli").flat_map(sources)
}

#[track_caller]
fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults: Vec<_> = faults.into_iter().collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn the_reader_sees_every_import_and_flag() {
    let source = Source::new(
        "a::b",
        r##"use crate::{c::{x, y as z}, d,
            }; // crate::comment "--quiet"
            let e = super::super::f::g::<u8>('"', "crate::text \" --seed", r#"" --all"#);
            use super::h;"##,
    );
    assert_eq!(source.imports(), ["a::h", "c::x", "c::y", "d", "f::g"].map(String::from).into());
    assert_eq!(source.imports_outside(&["a", "c::x", "d", "f"]), ["a::b imports c::y"]);
    assert_eq!(source.flags(), ["a::b names --seed", "a::b names --all"]);
}

#[test]
fn the_crate_is_these_layers_in_this_order() {
    let library = fs::read_to_string(root().join("src/lib.rs")).unwrap();
    let lines = library.lines().map(|line| line.trim_start_matches("pub "));
    let declared: Vec<_> =
        lines.filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    assert_eq!(declared, LAYERS);
    assert!(LAYERS.iter().all(|layer| !sources(layer).is_empty()));
}

#[test]
fn each_layer_imports_only_those_before_it() {
    assert_none(LAYERS.iter().enumerate().flat_map(|(place, layer)| {
        sources(layer).into_iter().flat_map(move |file| file.imports_outside(&LAYERS[..=place]))
    }));
}

#[test]
fn the_kernel_uses_only_the_listed_crates() {
    let manifest = fs::read_to_string(root().join("Cargo.toml")).unwrap();
    let section = manifest.split("\n[dependencies]\n").nth(1).unwrap().split("\n[").next().unwrap();
    let crates: Vec<_> = section
        .lines()
        .filter_map(|line| Some(line.split_once(" = ")?.0.replace('-', "_")))
        .collect();
    let kernel = sources("kernel");
    let is_used = |name: &&str| kernel.iter().any(|file| !file.paths_from(name).is_empty());
    let used: BTreeSet<_> = crates.iter().map(String::as_str).filter(is_used).collect();
    assert_eq!(used, KERNEL_CRATES.into());
}

#[test]
fn the_general_engines_know_no_boards() {
    assert_none(sources("algo").iter().flat_map(|file| file.imports_outside(&ALGO_IMPORTS)));
}

#[test]
fn only_the_command_line_speaks_of_flags() {
    assert_none(below_the_command_line().flat_map(|file| file.flags()));
}

#[test]
fn only_the_command_line_prints_or_exits() {
    let calls = ["print!(", "println!(", "dbg!(", "io::stdout", "io::stderr", "process::exit"];
    assert_none(below_the_command_line().flat_map(|file| {
        let made = calls.into_iter().filter(|call| file.code.contains(call));
        made.map(|call| format!("{} has {call}", file.name())).collect::<Vec<_>>()
    }));
}

/// A module of the kernel, or of its `check` and `lower`.
fn unit(path: &str) -> String {
    let names = Vec::from_iter(path.split("::").skip(1));
    let depth = if matches!(names.first(), Some(&("check" | "lower"))) { 2 } else { 1 };
    names[..depth.min(names.len())].join("/")
}

#[test]
fn the_manual_lists_what_each_claim_trusts() {
    let (kernel, page) = (sources("kernel"), root().join("docs/checking.md"));
    let is_unit = |name: &String| kernel.iter().any(|file| unit(&file.name()) == *name);
    let page = fs::read_to_string(page).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| Claim about")).skip(2);
    let rows = Vec::from_iter(rows.take_while(|line| line.starts_with('|')));
    let named = |row: &str| Vec::from_iter(row.split('`').skip(1).step_by(2).map(String::from));
    assert_eq!(rows.len(), 5);
    for row in &rows[1..] {
        let (mut pending, mut trusted) = (named(row)[..1].to_vec(), BTreeSet::new());
        while let Some(next) = pending.pop() {
            if !["check", "lower"].contains(&&*next) && trusted.insert(next.clone()) {
                let files = kernel.iter().filter(|file| unit(&file.name()) == next);
                pending.extend(files.flat_map(Source::imports).map(|x| unit(&x)).filter(is_unit));
            }
        }
        assert_eq!(trusted, BTreeSet::from_iter([named(rows[0]), named(row)].concat()), "{row}");
    }
}
