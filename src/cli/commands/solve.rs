//! `boardsat solve`.

use std::path::{Path, PathBuf};

use crate::cli::ask::ask;
use crate::cli::flags::{self, BoardFlags, GraphFlags, QuestionFlags, SplitFlags};
use crate::cli::{Status, folder, output};
use crate::format::input::puzzle::archive;
use crate::format::input::{self, ReadAs, puzzle};
use crate::kernel::board::{Board, Symmetry};
use crate::kernel::error::{Result, bail, ensure};
use crate::kernel::question::Question;

/// Answer the question in a puzzle file
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  boardsat solve --list
  boardsat solve queens --show
  boardsat solve sudoku --data clue=puzzles/grids/sudokus/sound.txt
  boardsat solve sudoku --data clue=puzzles/grids/sudokus --count --json
  boardsat solve puzzles/ponder-2023-02-kings.toml --count
  boardsat solve puzzles/peaceable-queens.toml --board 6 --svg armies.svg")]
#[command(mut_args = refuse_beside_listing)]
pub struct Args {
    /// A puzzle file in TOML, the name of one that is built in, or - for standard input
    #[arg(required_unless_present = "list")]
    puzzle: Option<PathBuf>,
    /// List the puzzles that are built in
    #[arg(long)]
    list: bool,
    /// Print the puzzle's file, and do not solve it
    #[arg(long)]
    show: bool,
    /// Use this board in place of the file's: ROWSxCOLS, N for a square, or a drawing's file. It
    /// sets the parameters that name the sides
    #[arg(long, conflicts_with = "graph")]
    board: Option<String>,
    #[command(flatten)]
    graph: GraphFlags,
    #[command(flatten)]
    shape: BoardFlags,
    /// Only solutions that this turn or reflection maps to themselves, in place of the file's
    #[arg(long, value_name = "S", value_parser = flags::symmetry(true), ignore_case = true)]
    symmetry: Option<Symmetry>,
    /// Give one of the file's parameters another value; may be repeated
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    settings: Vec<(String, String)>,
    /// Give or replace a table or a list; may be repeated. A folder gives one answer for each of
    /// its files
    #[arg(long, value_name = "NAME=FILE", value_parser = data_file)]
    data: Vec<(String, PathBuf)>,
    #[command(flatten)]
    flags: QuestionFlags,
    #[command(flatten)]
    split: SplitFlags,
}

pub fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write a name and a value, like n=8")?;
    Ok((name.trim().into(), value.into()))
}

pub fn data_file(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, path) = setting(text).map_err(|_| "write a name and a file, like clue=grid.txt")?;
    Ok((name, path.into()))
}

/// Each name, with the text of its file.
pub fn read_data<'a>(
    files: impl IntoIterator<Item = &'a (String, PathBuf)>,
) -> Result<Vec<(String, String)>> {
    files.into_iter().map(|(name, path)| Ok((name.clone(), input::read_file(path)?))).collect()
}

/// `--list` and `--show` solve nothing, so the flags of a search make no sense beside them.
pub fn refuse_beside_listing(argument: clap::Arg) -> clap::Arg {
    match argument.get_id().as_str() {
        "list" => argument,
        "month" | "puzzle" | "show" => argument.conflicts_with("list"),
        "json" => argument.conflicts_with("show"),
        _ => argument.conflicts_with_all(["list", "show"]),
    }
}

/// Prints the name and the title of each file. `key` is what the JSON calls a name.
pub fn list(files: &[(&str, &str)], key: &str, json: bool) -> Result<Status> {
    let titled = files.iter().map(|&(name, text)| Ok((name, puzzle::title(text)?)));
    let titled = titled.collect::<Result<Vec<_>>>()?.into_iter();
    let text = if json {
        let entries = titled.map(|(name, title)| serde_json::json!({key: name, "title": title}));
        output::json_line(&entries.collect::<Vec<_>>())?
    } else {
        let width = files.iter().map(|file| file.0.len()).max().unwrap_or(0);
        titled.map(|(name, title)| format!("{name:width$}  {title}\n")).collect()
    };
    output::print(&text).map(|()| Status::Answered)
}

/// What is read once, however many questions are made of it.
struct Statement {
    text: String,
    board: Option<Board>,
    read_as: ReadAs,
}

impl Args {
    fn path(&self) -> &Path {
        self.puzzle.as_deref().unwrap_or(Path::new(""))
    }

    /// A file comes before a built-in puzzle of its name, and a folder after it.
    fn text(&self) -> Result<String> {
        let (path, name) = (self.path(), self.path().to_string_lossy());
        let is_file = name == "-" || (path.exists() && !path.is_dir());
        match archive::built_in_puzzle(&name) {
            Ok(text) if !is_file => Ok(text.into()),
            Err(error) if !is_file && !path.is_dir() && !name.contains(['.', '/', '\\']) => {
                Err(error.within(format_args!("there is no file {path:?}")))
            }
            _ => input::read_file(path),
        }
    }

    fn statement(&self) -> Result<Statement> {
        let (text, read_as) = (self.text()?, self.shape.read_as());
        let board = self.board.as_deref().map(|board| flags::read_board(board, &read_as));
        Ok(Statement { text, board: board.transpose()?.or(self.graph.read()?), read_as })
    }

    fn question_with(&self, statement: &Statement, data: &[(String, String)]) -> Result<Question> {
        let overrides = puzzle::Overrides {
            board: statement.board.clone(),
            reshape: Some(&|board| self.shape.apply(board, &statement.read_as)),
            symmetry: self.symmetry,
            settings: &self.settings,
            data,
        };
        let question = puzzle::read(&statement.text, overrides)
            .map_err(|error| error.within(format_args!("{:?}", self.path())))?;
        statement.read_as.require_heeded().map(|()| question)
    }

    pub fn question(&self) -> Result<Question> {
        self.question_with(&self.statement()?, &read_data(&self.data)?)
    }

    pub fn run(self) -> Result<Status> {
        if self.list {
            return list(archive::PUZZLES, "name", self.flags.print.json);
        }
        if self.show {
            return output::print(&self.text()?).map(|()| Status::Answered);
        }
        let options = self.split.apply(self.flags.start()?);
        let (folders, files): (Vec<_>, Vec<_>) = self.data.iter().partition(|data| data.1.is_dir());
        let (name, path) = match folders[..] {
            [] => return ask(&self.question()?, &self.flags, options),
            [folder] => folder,
            _ => bail!(Input, "only one --data may be a folder: give the others as files"),
        };
        ensure!(
            files.iter().all(|file| file.0 != *name),
            Input,
            "--data gives {name} twice: keep one"
        );
        let (statement, mut data) = (self.statement()?, read_data(files)?);
        data.insert(0, (name.clone(), String::new()));
        folder::ask_each(path, &self.flags, &options, |text| {
            data[0].1 = text;
            self.question_with(&statement, &data)
        })
    }
}
