//! Puzzle files. `docs/puzzles.md` defines their keys.

pub mod archive;
mod armies;
pub mod data;
mod expressions;
mod parameters;
mod region;
mod rules;
mod shorthand;
mod sides;
mod symbols;
mod table;

use data::Data;
use parameters::Parameters;
use table::{Source, Table, Value};

use super::keywords::suggestion;
use super::region::Regions;
use super::{read_clues, read_drawing, read_moves, require_typed_size};
use crate::kernel::board::{Board, Squares, Symmetry, Wrap, quoted};
use crate::kernel::error::{Result, ensure};
use crate::kernel::expression::words;
use crate::kernel::question::place::{Army, Objective, Puzzle};
use crate::kernel::question::{Question, TourConditions, TourQuestion};

/// The version of the language. A file that names none is taken to have this one.
const PUZZLE_FORMAT: u64 = 1;

const KEYS: [&str; 26] = [
    "format",
    "title",
    "source",
    "board",
    "omit",
    "wrap",
    "symmetry",
    "blocking",
    "goal",
    "army",
    "rule",
    "tour",
    "numbers",
    "symbols",
    "placements",
    "unknowns",
    "require",
    "maximise",
    "minimise",
    "optimise",
    "define",
    "choose",
    "ways",
    "parameters",
    "data",
    "report",
];

/// The keys that a table of the user's own names must not swallow, as it does those typed below it.
const STATING_KEYS: [&str; 12] = [
    "unknowns",
    "require",
    "maximise",
    "minimise",
    "optimise",
    "choose",
    "define",
    "report",
    "goal",
    "symmetry",
    "blocking",
    "placements",
];

/// What the command line puts in place of a file's own board, symmetry, parameters and data.
#[derive(Default)]
pub struct Overrides<'a> {
    pub board: Option<Board>,
    /// Adds holes and joined edges.
    pub reshape: Option<&'a dyn Fn(Board) -> Result<Board>>,
    pub symmetry: Option<Symmetry>,
    /// Names of parameters, with their values.
    pub settings: &'a [(String, String)],
    /// Names of tables and lists, with their texts.
    pub data: &'a [(String, String)],
}

impl Question {
    /// Reads the text of a puzzle file. An error gives the line.
    ///
    /// ```
    /// use boardsat::{Options, Question};
    /// let question = Question::from_puzzle(r#"
    ///     board = "4x4"
    ///     goal = "most"
    ///     army = [{ piece = "rook", value = 3 }, { piece = "knight", value = "3/2" }]
    ///     rule = [{ each = "piece", attacks = "piece", exactly = 0 }]
    /// "#)?;
    /// let answer = boardsat::solve(&question, &Options::default())?;
    /// assert_eq!(answer.placement.value.as_deref(), Some("12"));
    /// # Ok::<(), boardsat::Error>(())
    /// ```
    pub fn from_puzzle(text: &str) -> Result<Self> {
        read(text, Overrides::default())
    }

    /// The same with other values for some of the file's `[parameters]`, each a name and a value.
    pub fn from_puzzle_with(text: &str, parameters: &[(&str, &str)]) -> Result<Self> {
        Self::from_puzzle_with_data(text, parameters, &[])
    }

    /// The same, with tables and lists that add to the file's `[data]` or replace those there. Each
    /// is a name and the text that a file of it would hold.
    ///
    /// ```
    /// use boardsat::{Options, Question};
    /// let rules = r#"
    ///     board = "weight"
    ///     army = [{ piece = "rook" }]
    ///     require = "not attacked(c) for c in rooks"
    ///     maximise = "sum(weight[c] for c in rooks)"
    /// "#;
    /// let question = Question::from_puzzle_with_data(rules, &[], &[("weight", "1 5 2\n4 9 3")])?;
    /// let answer = boardsat::solve(&question, &Options::default())?;
    /// assert_eq!(answer.placement.value.as_deref(), Some("11"));
    /// # Ok::<(), boardsat::Error>(())
    /// ```
    pub fn from_puzzle_with_data(
        text: &str,
        parameters: &[(&str, &str)],
        data: &[(&str, &str)],
    ) -> Result<Self> {
        let owned = |pairs: &[(&str, &str)]| {
            Vec::from_iter(pairs.iter().map(|&(name, text)| (name.into(), text.into())))
        };
        let (settings, data) = (&owned(parameters), &owned(data));
        read(text, Overrides { settings, data, ..Overrides::default() })
    }
}

pub fn read(text: &str, overrides: Overrides) -> Result<Question> {
    require_typed_size(text)?;
    let text = as_meant(text);
    // Curly quotes may be meant as they are, inside a title.
    let straightened = text.replace(['“', '”'], "\"").replace(['‘', '’'], "'");
    let source = Source::parse(&text).or_else(|_| Source::parse(&straightened))?;
    let none = Parameters::default();
    if let Some(format) = source.root(&none).find("format") {
        let version = format.number()?;
        format.require(version == PUZZLE_FORMAT, || {
            format!("this is puzzle format {version}, and this boardsat reads format {PUZZLE_FORMAT}: use a version that matches")
        })?;
    }
    let table = source.root(&none).find("parameters");
    let sides =
        sides_as_settings(source.root(&Parameters::read(table, overrides.settings)?), &overrides)?;
    let parameters = Parameters::read(table, &[&sides, overrides.settings].concat())?;
    let file = source.root(&parameters).table("the top of the file", &KEYS)?;
    require_read(&file, overrides.data)?;
    let tables = Data::all(&file, overrides.data)?;
    let board = board(&file, &tables, &overrides)?;
    let symmetries = Symmetry::ALL.map(|symmetry| (symmetry.name(), symmetry));
    let own_symmetry = file.read("symmetry", |value| value.word(&symmetries))?;
    let symmetry = overrides.symmetry.or(own_symmetry);
    let title = file.read("title", Value::filled)?.filter(|title| !title.trim().is_empty());
    file.read("source", Value::text)?;
    if let Some(tour) = file.get("tour") {
        file.refuse(
            &[
                "army",
                "rule",
                "goal",
                "blocking",
                "numbers",
                "symbols",
                "placements",
                "unknowns",
                "choose",
                "ways",
            ],
            "is for placements, and this file has a [tour]",
        )?;
        let mut question = TourQuestion { symmetry, ..read_tour(tour, board)? };
        tour.locate(question.validate())?;
        let (expressions, goal) = expressions::read(&file, &tables, &question.board)?;
        if expressions.state_anything() || expressions.report.is_some() {
            (question.conditions.expressions, question.conditions.goal) = (expressions, goal);
        }
        return question.validate().map(|()| question.into());
    }
    let puzzle = Puzzle { title, ..read_placement(&file, board, &tables)? };
    puzzle.validate()?;
    let puzzle = Puzzle { symmetry, ..puzzle };
    // Validating parses all the data, so it is done again only for a symmetry.
    match file.get("symmetry").filter(|_| overrides.symmetry.is_none()) {
        Some(value) => value.locate(puzzle.validate())?,
        None if symmetry.is_some() => puzzle.validate()?,
        None => {}
    }
    Ok(puzzle.into())
}

/// A file's title, with its own parameters filled in.
pub fn title(text: &str) -> Result<String> {
    let (source, none) = (Source::parse(text)?, Parameters::default());
    let parameters = Parameters::read(source.root(&none).find("parameters"), &[])?;
    source.root(&parameters).find("title").map_or(Ok(String::new()), Value::filled)
}

fn read_placement(file: &Table, board: Board, tables: &[Data]) -> Result<Puzzle> {
    let goals = [("most", Objective::Most), ("fewest", Objective::Fewest)];
    let (expressions, sense) = expressions::read(file, tables, &board)?;
    let goal = sense.or(file.read("goal", |value| value.word(&goals))?);
    let mut regions = Regions::new(&board);
    let uses_values = goal.is_some() || !expressions.is_empty();
    let symbols::Symbols { armies, filled, blank } =
        match symbols::read(file, &expressions.define, &board)? {
            Some(symbols) => symbols,
            None if file.get("army").is_none() && !expressions.unknowns.is_empty() => {
                Default::default()
            }
            None => symbols::Symbols {
                armies: armies::read(file, uses_values, &mut regions)?,
                ..Default::default()
            },
        };
    let rules = rules::read(file, &armies, &mut regions)?;
    let blocking = file.read("blocking", Value::flag)?.unwrap_or(true);
    let mut puzzle =
        Puzzle { blocking, rules, goal, filled, blank, expressions, ..Puzzle::new(board, armies) };

    puzzle.armies = armies::copied(file, puzzle.armies.clone(), puzzle.symbols())?;
    // A range that no ride could use up is no restriction.
    let longest_ride = match puzzle.board.wrap() {
        Some(_) => puzzle.board.area() as u32,
        None => puzzle.board.sides().into_iter().fold(1, u32::max) - 1,
    };
    puzzle
        .armies
        .iter_mut()
        .for_each(|army| army.range = army.range.filter(|&range| range < longest_ride));
    if puzzle.placement_count() > 1 || puzzle.armies.iter().any(Army::is_restricted) {
        puzzle.expressions.require.extend(shorthand::expressions(&puzzle));
        puzzle.rules.clear();
    }
    Ok(puzzle)
}

/// Undoes what copying from a web page does, and keeps each line at its number.
fn as_meant(text: &str) -> String {
    let lines = text.trim_start_matches('\u{FEFF}').lines();
    let unfenced = lines.map(|line| if line.trim_start().starts_with("```") { "" } else { line });
    unfenced.collect::<Vec<_>>().join("\n").replace('\u{A0}', " ")
}

/// The values that another board gives to the parameters that name its sides, as in `m x n`.
fn sides_as_settings(root: Value, overrides: &Overrides) -> Result<Vec<(String, String)>> {
    let board = overrides.board.as_ref().filter(|board| board.graph().is_none());
    let (Some(board), Some(own)) = (board, root.find("board")) else {
        return Ok(Vec::new());
    };
    let (text, [layers, rows, cols]) = (own.text()?.replace('×', "x"), board.sides());
    let names = text.split('x').map(|side| side.trim_matches([' ', '{', '}']));
    let sides = names.zip([rows, cols, layers]).filter(|side| root.parameters.has(side.0));
    Ok(sides.map(|(name, side)| (name.into(), side.to_string())).collect())
}

/// Refuses a table that the file would not look at.
fn require_read(file: &Table, given: &[(String, String)]) -> Result<()> {
    if given.is_empty() {
        return Ok(());
    }
    let own = file.read("data", Value::entries)?.unwrap_or_default();
    let own: Vec<_> = own.into_iter().map(|entry| entry.0).collect();
    let keys =
        ["board", "unknowns", "define", "require", "maximise", "minimise", "choose", "report"];
    let texts = || keys.iter().filter_map(|key| file.get(key)).flat_map(Value::strings);
    for (name, _) in given {
        let is_used = || texts().any(|text| words(text).any(|word| word == name));
        ensure!(
            own.contains(&name.as_str()) || (expressions::is_name(name) && is_used()),
            Input,
            Field("data"),
            "the puzzle reads no table called {}: {}",
            quoted(name),
            if own.is_empty() {
                "use a name that its rules do".into()
            } else {
                suggestion(name, &own)
            }
        );
    }
    Ok(())
}

fn board(file: &Table, tables: &[Data], overrides: &Overrides) -> Result<Board> {
    if let Some(graph) = overrides.board.clone().filter(|board| board.graph().is_some()) {
        file.refuse(&["omit", "wrap"], "needs a board, and this is a graph")?;
        return overrides.reshape.map_or(Ok(graph.clone()), |reshape| reshape(graph));
    }
    // Unknowns need no board, and then have one of a single cell that nothing asks about.
    let has_cells =
        ["board", "army", "numbers", "symbols", "tour"].iter().any(|key| file.get(key).is_some());
    if !has_cells && file.get("unknowns").is_some() {
        let board = overrides.board.clone().map_or_else(|| Board::new(1, 1), Ok)?;
        return overrides.reshape.map_or(Ok(board.clone()), |reshape| reshape(board));
    }
    let value = file.need("board", "board = \"8x8\"")?;
    let own = match sides::derived_board(file, value, tables)? {
        Some(own) => {
            value.require(overrides.board.as_ref().is_none_or(|x| x.sides() == own.sides()), || {
                format!("the file works out its board, as {own}: change what that is made from, with the setting `data` or the setting `set`, and give no other board")
            })?;
            own
        }
        None => {
            let text = value.numbers_in(&value.text()?.replace('×', "x"), "x")?;
            value.locate(if text.contains('#') { read_drawing(&text) } else { text.parse() })?
        }
    };
    if let Some(other) = &overrides.board
        && value.parameters.are_in(&value.text()?)
    {
        // The rules may use the parameters, and would then be those of another board.
        value.require(other.sides() == own.sides(), || {
            format!("the file's parameters give its board, and they cannot make it {other}: choose the size with the setting `set`, and drop the setting `board`")
        })?;
    }
    let mut board = overrides.board.clone().unwrap_or(own);
    if let Some(omit) = file.get("omit") {
        let holes = region::cells(omit, &mut Regions::new(&board))?;
        board = omit.locate(board.without(holes))?;
    }
    let wraps = [("files", Wrap::Files), ("ranks", Wrap::Ranks), ("both", Wrap::Both)];
    if let Some(wrap) = file.read("wrap", |value| value.word(&wraps))? {
        board = board.wrapped(wrap);
    }
    overrides.reshape.map_or(Ok(board.clone()), |reshape| reshape(board))
}

fn read_tour(value: Value, board: Board) -> Result<TourQuestion> {
    let keys = [
        "piece",
        "closed",
        "from",
        "to",
        "squares",
        "longest",
        "uncrossed",
        "use",
        "avoid",
        "clues",
        "length",
        "directed",
    ];
    let tour = value.table("[tour]", &keys)?;
    let flag = |key| Ok(tour.read(key, Value::flag)?.unwrap_or(false));
    let colours = [("dark", Squares::Dark), ("light", Squares::Light), ("all", Squares::All)];
    let moves = |value: Value| {
        let lists =
            value.items().into_iter().map(|list| list.locate(read_moves(&list.text()?, &board)));
        Ok(lists.collect::<Result<Vec<_>>>()?.concat())
    };
    let clues = |value: Value| value.locate(read_clues(&value.text()?, &board));
    Ok(TourQuestion {
        closed: flag("closed")?,
        from: tour.read("from", Value::cell)?,
        to: tour.read("to", Value::cell)?,
        squares: tour.read("squares", |value| value.word(&colours))?,
        longest: flag("longest")?,
        uncrossed: flag("uncrossed")?,
        conditions: TourConditions {
            used: tour.read("use", moves)?.unwrap_or_default(),
            avoided: tour.read("avoid", moves)?.unwrap_or_default(),
            clues: tour.read("clues", clues)?.unwrap_or_default(),
            length: tour.read("length", Value::parsed)?,
            directed: flag("directed")?,
            ..TourConditions::default()
        },
        ..TourQuestion::new(tour.need("piece", "piece = \"knight\"")?.parsed()?, board)
    })
}
