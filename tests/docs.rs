//! Runs the commands of the manual and of each `--help`.
//!
//! In a `console` block, a line that starts with `$ ` is a command for `sh`. It must end with
//! status 0, or with N if it ends in `# exit N`. The lines under it must occur in its output, in
//! order, and `...` stands for anything. A block after `<!-- file: NAME -->` is written to that
//! file. Each page has one scratch folder.

#![cfg(unix)]

mod support;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use support::{Folder, finish, repository};

const OUTSIDE_PROGRAMS: [&str; 10] = [
    "cadical ",
    "clasp ",
    "veripb ",
    "minisat",
    "picosat",
    "cryptominisat5",
    "python3",
    "parallel",
    ".py",
    "external",
];

enum Step {
    Write { name: String, text: String },
    Run { command: String, expected: Vec<String> },
}

struct Page {
    name: String,
    steps: Vec<Step>,
}

fn steps(markdown: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut file = None;
    let mut lines = markdown.lines();
    while let Some(line) = lines.next() {
        let Some(language) = line.strip_prefix("```") else {
            let named = line.strip_prefix("<!-- file: ").and_then(|rest| rest.strip_suffix(" -->"));
            file = named.or(file.filter(|_| line.is_empty()));
            continue;
        };
        let block: Vec<&str> = lines.by_ref().take_while(|line| !line.starts_with("```")).collect();
        if let Some(name) = file.take() {
            steps.push(Step::Write { name: name.into(), text: block.join("\n") + "\n" });
        } else if language == "console" {
            for line in block {
                match (line.strip_prefix("$ "), steps.last_mut()) {
                    (Some(command), _) => steps.push(run_step(command)),
                    (None, Some(Step::Run { command, .. })) if command.ends_with('\\') => {
                        *command += &format!("\n{line}");
                    }
                    (None, Some(Step::Run { expected, .. })) => expected.push(line.into()),
                    (None, _) => panic!("output with no command: {line}"),
                }
            }
        }
    }
    steps
}

fn run_step(command: &str) -> Step {
    Step::Run { command: command.into(), expected: Vec::new() }
}

fn markdown_files() -> Vec<PathBuf> {
    let folders = ["", "docs", "docs/results", "encodings", "puzzles", "examples"].map(repository);
    let entries = folders.iter().flat_map(fs::read_dir).flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    files.sort();
    files
}

/// The examples of the program's `--help`, and of each command that it lists.
fn help_pages() -> Vec<Page> {
    let section = |help: &str, heading: &str| -> Vec<String> {
        let lines = help.lines().skip_while(|line| *line != heading).skip(1);
        lines.take_while(|line| !line.is_empty()).map(|line| line.trim().into()).collect()
    };
    let commands = section(&support::run("--help").stdout, "Commands:");
    let names = commands.iter().filter_map(|line| line.split(' ').next());
    let page = |name: &str| {
        let examples = section(&support::run(&format!("{name} --help")).stdout, "Examples:");
        assert!(!examples.is_empty(), "{name} --help has no examples");
        Page {
            name: format!("{name} --help"),
            steps: examples.iter().map(|line| run_step(line)).collect(),
        }
    };
    names.filter(|name| *name != "help").chain([""]).map(page).collect()
}

fn pages() -> Vec<Page> {
    let page = |path: PathBuf| Page {
        steps: steps(&fs::read_to_string(&path).unwrap()),
        name: path.display().to_string(),
    };
    markdown_files()
        .into_iter()
        .map(page)
        .chain(help_pages())
        .filter(|page| !page.steps.is_empty())
        .collect()
}

fn needs_outside_program(page: &Page) -> bool {
    page.steps.iter().any(|step| {
        matches!(step, Step::Run { command, .. } if OUTSIDE_PROGRAMS.iter().any(|name| command.contains(name)))
    })
}

/// Whether the line holds the pattern's parts in order.
fn matches(pattern: &str, line: &str) -> bool {
    let parts = &mut pattern.trim().split("...");
    parts.try_fold(line, |rest, part| rest.split_once(part).map(|(_, after)| after)).is_some()
}

fn run(folder: &Folder, command: &str, expected: &[String]) -> Result<(), String> {
    let programs = Path::new(env!("CARGO_BIN_EXE_boardsat")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1\n{command}")]).current_dir(folder.path(""));
    let output = finish(shell.env("PATH", path).env_remove("RUST_LOG"), &[]);
    let status =
        command.rsplit_once("# exit ").map_or(0, |(_, status)| status.trim().parse().unwrap());
    let shown: String = output.stdout.chars().take(3000).collect();
    if output.status != Some(status) {
        return Err(format!("$ {command}\nended with {:?}, after:\n{shown}", output.status));
    }
    let mut lines = output.stdout.lines();
    let mut wanted = expected.iter().filter(|line| !["", "..."].contains(&line.trim()));
    match wanted.find(|pattern| !lines.any(|line| matches(pattern, line))) {
        Some(missing) => Err(format!("$ {command}\ndid not print {missing:?}, but:\n{shown}")),
        None => Ok(()),
    }
}

fn run_pages(outside: bool) {
    let pages: Vec<_> =
        pages().into_iter().filter(|page| needs_outside_program(page) == outside).collect();
    assert!(!pages.is_empty());
    let mut faults = Vec::new();
    for page in pages {
        let folder = Folder::new();
        fs::create_dir(folder.path("tests")).unwrap();
        for name in ["puzzles", "scripts", "tests/data"] {
            let mut copy = Command::new("cp");
            finish(copy.arg("-R").arg(repository(name)).arg(folder.path(name)), &[])
                .expect_status(0);
        }
        for step in &page.steps {
            match step {
                Step::Write { name, text } => folder.write(name, text),
                Step::Run { command, expected } => {
                    faults.extend(
                        run(&folder, command, expected)
                            .err()
                            .map(|fault| format!("{}: {fault}", page.name)),
                    );
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_commands_of_the_manual_do_what_it_says() {
    run_pages(false);
}

#[test]
#[ignore = "needs cadical, cryptominisat5, minisat, picosat, parallel and python3"]
fn the_commands_with_outside_programs_do_what_it_says() {
    run_pages(true);
}

/// The lines of a page that are outside its code blocks.
fn prose(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    text.split("```").step_by(2).flat_map(str::lines).map(String::from).collect()
}

/// The targets of a page's links within the repository.
fn links(page: &Path) -> Vec<String> {
    let lines = prose(page);
    let starts = lines.iter().flat_map(|line| line.split("](").skip(1));
    let targets = starts.filter_map(|rest| rest.split(')').next());
    targets.filter(|target| !target.contains("://")).map(String::from).collect()
}

/// Whether a heading of the page has this anchor, as GitHub spells anchors.
fn has_anchor(page: &Path, anchor: &str) -> bool {
    prose(page).iter().filter(|line| line.starts_with('#')).any(|line| {
        let mut heading = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        heading.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
        heading == anchor
    })
}

#[test]
fn every_link_of_the_manual_leads_to_a_file_and_its_heading() {
    let mut broken = Vec::new();
    for page in markdown_files() {
        for link in links(&page) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists() || !(anchor.is_empty() || has_anchor(&target, anchor)) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_contents_list_every_page_of_the_manual() {
    let contents = repository("docs/README.md");
    let listed: Vec<_> =
        links(&contents).iter().map(|link| contents.with_file_name(link)).collect();
    let mut missing = markdown_files();
    missing.retain(|page| page.starts_with(repository("docs")));
    missing.retain(|page| *page != contents && !listed.contains(page));
    assert!(missing.is_empty(), "{missing:#?}");
}
