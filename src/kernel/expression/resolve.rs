//! Gives each name its meaning.
//!
//! A name is sought among the loops' variables, the file's definitions and unknowns, the armies, the
//! vocabulary's words, the built-in functions, the prelude, the pieces and the cells, in that
//! order. The prelude sees nothing of the file, so no file can change what its words mean.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::parse::{self, Defining};
use super::{
    Clause, Expr, Expressions, Fault, Function, Language, MAX_DEPTH, Meaning, Node, Outcome,
    Pattern, Point, Relation, Site, Source, fault,
};
use crate::kernel::board::{Cell, Piece, nearest};
use crate::kernel::error::{Error, Result, ensure};

/// A line that is neither a definition nor a comment is a defect, which the tests would meet.
static PRELUDE: LazyLock<Vec<Defining>> = LazyLock::new(|| {
    let lines = include_str!("prelude.txt").lines();
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| parse::definition(line).expect("the prelude parses")).collect()
});

/// Other spellings of built-in names. Capitals and underscores never matter in these.
const SYNONYMS: [(&str, &str); 25] = [
    ("forall", "all"),
    ("every", "all"),
    ("exists", "any"),
    ("some", "any"),
    ("alldiff", "alldifferent"),
    ("alldistinct", "alldifferent"),
    ("nvalues", "distinct"),
    ("prod", "product"),
    ("length", "len"),
    ("size", "len"),
    ("neighbors", "neighbours"),
    ("rows", "ranks"),
    ("columns", "files"),
    ("cols", "files"),
    ("column", "col"),
    ("squares", "cells"),
    ("numbers", "number"),
    ("value", "number"),
    ("symbols", "symbol"),
    ("piece", "occupied"),
    ("boxes", "blocks"),
    ("set", "unique"),
    ("bool", "truths"),
    ("boolean", "truths"),
    ("circuit", "loop"),
];

/// The names by which expressions ask about one kind of solution.
#[derive(Clone, Default, PartialEq)]
pub struct Vocabulary {
    /// Each word, with its number of arguments. Both interpreters hand these to their subject.
    pub words: Vec<(&'static str, usize)>,
    /// The names of the armies, by their places. An empty one cannot be used.
    pub armies: Vec<String>,
}

pub struct Definition {
    pub parameters: usize,
    pub body: Expr,
    /// Whether the file has it, and not the prelude.
    pub is_own: bool,
}

pub struct Declaration {
    pub name: String,
    pub is_subset: bool,
    /// As [`parse::Declaring`] has them.
    pub entries: Expr,
}

/// Some text, and the expression in braces after it.
pub type Phrase = (String, Option<Expr>);

#[derive(Default)]
pub struct Program {
    /// Each comes after those that it uses.
    pub definitions: Vec<Definition>,
    pub language: Language,
    pub unknowns: Vec<Declaration>,
    pub require: Vec<Expr>,
    pub goal: Option<Expr>,
    pub choose: Option<Expr>,
    pub report: Vec<Phrase>,
    sources: Vec<Source>,
}

thread_local! {
    /// A run asks for its program several times, and a long one is slow to read.
    static LATEST: RefCell<Option<(Vocabulary, Expressions, Rc<Program>)>> = const { RefCell::new(None) };
}

/// Whether they are copies of one reading, so that their errors have the same places.
fn are_copies(ours: &Expressions, theirs: &Expressions) -> bool {
    ours.texts().map(str::as_ptr).eq(theirs.texts().map(str::as_ptr)) && ours == theirs
}

/// An error in a question that an earlier version stored can only come of a change in the language.
fn dated(error: Error, language: Language) -> Error {
    match language {
        Language::LATEST => error,
        _ => error.within(
            "this question was stored by an earlier version of boardsat, and would mean something else now, so nothing about it is confirmed (ask it again from its puzzle file)",
        ),
    }
}

impl Program {
    pub fn new(expressions: &Expressions, vocabulary: &Vocabulary) -> Result<Rc<Self>> {
        let kept = LATEST.with_borrow(|latest| {
            let (words, texts, program) = latest.as_ref()?;
            (words == vocabulary && are_copies(texts, expressions)).then(|| program.clone())
        });
        if let Some(program) = kept {
            return Ok(program);
        }
        let Language(version) = expressions.language;
        ensure!(
            (1..=Language::LATEST.0).contains(&version),
            Input,
            "the question is in version {version} of the language: use a later boardsat"
        );
        let program = Self::resolve(expressions, vocabulary);
        let program = Rc::new(program.map_err(|error| dated(error, expressions.language))?);
        LATEST.set(Some((vocabulary.clone(), expressions.clone(), program.clone())));
        Ok(program)
    }

    fn resolve(expressions: &Expressions, vocabulary: &Vocabulary) -> Result<Self> {
        let mut own: Vec<Defining> = Vec::new();
        let mut own_places = FxHashMap::default();
        for source in &expressions.define {
            let defining = parse::definition(&source.text)
                .map_err(|(offset, message)| source.error(offset, &message))?;
            let key = (defining.name.clone(), defining.parameters.len());
            if own_places.insert(key, own.len()).is_some() {
                return Err(source.error(0, &format!("{} is defined twice", defining.name)));
            }
            own.push(defining);
        }
        let mut declared: Vec<parse::Declaring> = Vec::new();
        for source in &expressions.unknowns {
            let declaring = parse::declaration(&source.text)
                .map_err(|(offset, message)| source.error(offset, &message))?;
            let names = own.iter().map(|it| &it.name).chain(declared.iter().map(|it| &it.name));
            if names.chain(&vocabulary.armies).any(|name| *name == declaring.name) {
                let message = format!("something else is called {}: rename one", declaring.name);
                return Err(source.error(0, &message));
            }
            declared.push(declaring);
        }
        let program = Self { sources: expressions.define.clone(), ..Self::default() };
        let mut resolver = Resolver {
            program,
            vocabulary,
            own: &own,
            own_places,
            declared: &declared,
            callees: FxHashMap::default(),
            resolved: FxHashMap::default(),
            deepest: 0,
        };

        for place in 0..own.len() {
            resolver
                .definition((true, place), 0)
                .map_err(|fault| resolver.program.error(*fault))?;
        }
        let mut unknowns = Vec::new();
        for (source, declaring) in expressions.unknowns.iter().zip(&declared) {
            let (name, entries) =
                (declaring.name.clone(), resolver.parsed(source, 0, &declaring.entries)?);
            unknowns.push(Declaration { name, is_subset: declaring.is_subset, entries });
        }
        let mut whole = |source: &Source| resolver.text(source, 0..source.text.len());
        let require = expressions.require.iter().map(&mut whole).collect::<Result<_>>()?;
        let goal = expressions.goal.as_ref().map(&mut whole).transpose()?;
        let choose = expressions.stages.as_ref().map(|stages| whole(&stages.choose)).transpose()?;
        let report = expressions.report.as_ref().map(|report| resolver.template(report));
        let report = report.transpose()?.unwrap_or_default();
        let language = expressions.language;
        Ok(Self { language, unknowns, require, goal, choose, report, ..resolver.program })
    }

    /// Whether a node is a truth by its form. Where a value inside it is undefined, it is false.
    pub fn is_truth(&self, node: &Node) -> bool {
        match node {
            Node::Truth(_) | Node::Compare(..) | Node::And(_) | Node::Or(_) => true,
            Node::Apply(function, _) => function.gives_a_truth(),
            Node::Call(Meaning::Defined(place), arguments) => {
                let Definition { parameters, body, .. } = &self.definitions[*place];
                *parameters == arguments.len() && self.is_truth(&body.node)
            }
            Node::Cases(cases, last) => {
                cases.iter().map(|case| &case.1).chain([&**last]).all(|x| self.is_truth(&x.node))
            }
            _ => false,
        }
    }

    pub fn source(&self, site: Site) -> Option<&Source> {
        self.sources.get(site.source? as usize)
    }

    /// The fault, with its line and column.
    pub fn error(&self, Fault { message, site, stop, .. }: Fault) -> Error {
        if let Some(stop) = stop {
            return Error::Stopped(stop);
        }
        let error = match site.and_then(|site| Some((self.source(site)?, site.offset))) {
            Some((source, offset)) => source.error(offset as usize, &message),
            None => Error::input(message),
        };
        dated(error, self.language)
    }
}

/// A definition: whether the file has it, and its place there or in the prelude.
type Origin = (bool, usize);

/// What a name that is no loop's variable stands for, given its number of arguments.
#[derive(Clone)]
enum Callee {
    Definition(Origin),
    Reference(Origin),
    Other(Meaning),
    Function(Function),
    /// The same name, with the arguments in one list.
    Listed,
    Piece(Arc<str>),
    Cell(Point),
}

struct Resolver<'a> {
    program: Program,
    vocabulary: &'a Vocabulary,
    own: &'a [Defining],
    own_places: FxHashMap<(String, usize), usize>,
    declared: &'a [parse::Declaring],
    /// For each name so far: its number of arguments, whether the file used it, and its callee.
    callees: FxHashMap<String, Vec<(usize, bool, Callee)>>,
    /// The place in the program and the height of each definition, or `None` while it is under way.
    resolved: FxHashMap<Origin, Option<(usize, usize)>>,
    /// The greatest depth reached in the current definition.
    deepest: usize,
}

/// The text that is being resolved, and the names that are bound there.
struct Scope<'a> {
    source: Option<u32>,
    start: u32,
    locals: Vec<&'a str>,
}

fn bind<'a>(pattern: &'a Pattern, locals: &mut Vec<&'a str>) {
    match pattern {
        Pattern::Name(name) => locals.push(name),
        Pattern::List(parts) => parts.iter().for_each(|part| bind(part, locals)),
    }
}

/// A name as it is compared, where spelling is forgiven.
fn plain(name: &str) -> String {
    name.chars().filter(|c| !"_- ".contains(*c)).flat_map(char::to_lowercase).collect()
}

fn is_called(name: &str, plainly: &str) -> bool {
    name.bytes().filter(|&byte| byte != b'_').eq(plainly.bytes())
}

impl<'a> Resolver<'a> {
    fn text(&mut self, source: &Source, part: std::ops::Range<usize>) -> Result<Expr> {
        let start = part.start;
        let parsed = parse::expression(&source.text[part])
            .map_err(|(offset, message)| source.error(start + offset, &message))?;
        self.parsed(source, start, &parsed)
    }

    fn parsed(&mut self, source: &Source, start: usize, parsed: &parse::Expr) -> Result<Expr> {
        let place = self.program.sources.len() as u32;
        self.program.sources.push(source.clone());
        let mut scope = Scope { source: Some(place), start: start as u32, locals: Vec::new() };
        self.expr(parsed, &mut scope, 0).map_err(|fault| self.program.error(*fault))
    }

    fn template(&mut self, source: &Source) -> Result<Vec<Phrase>> {
        let (mut phrases, mut start) = (Vec::new(), 0);
        while let Some(open) = source.text[start..].find('{').map(|open| start + open) {
            let Some(close) = source.text[open..].find('}').map(|close| open + close) else {
                return Err(source.error(open, "expected } after this {"));
            };
            let value = self.text(source, open + 1..close)?;
            phrases.push((source.text[start..open].to_string(), Some(value)));
            start = close + 1;
        }
        phrases.push((source.text[start..].to_string(), None));
        Ok(phrases)
    }

    fn reach(&mut self, depth: usize) -> Outcome<()> {
        self.deepest = self.deepest.max(depth);
        if depth > MAX_DEPTH {
            fault!("with its definitions, this is more than {MAX_DEPTH} levels deep: simplify it");
        }
        Ok(())
    }

    /// Its place in the program.
    fn definition(&mut self, origin: Origin, depth: usize) -> Outcome<usize> {
        let (is_own, index) = origin;
        let defining = if is_own { &self.own[index] } else { &PRELUDE[index] };
        match self.resolved.get(&origin) {
            Some(&Some((place, height))) => return self.reach(depth + height).map(|()| place),
            Some(None) => fault!("{} is defined by itself, which it may not be", defining.name),
            None => self.resolved.insert(origin, None),
        };
        let locals = defining.parameters.iter().map(String::as_str).collect();
        let mut scope = Scope { source: is_own.then_some(index as u32), start: 0, locals };
        let outer = std::mem::replace(&mut self.deepest, depth);
        let body = self.expr(&defining.body, &mut scope, depth + 1)?;

        let place = self.program.definitions.len();
        self.resolved.insert(origin, Some((place, self.deepest - depth)));
        self.deepest = self.deepest.max(outer);
        let parameters = defining.parameters.len();
        self.program.definitions.push(Definition { parameters, body, is_own });
        Ok(place)
    }

    fn expr<'e>(
        &mut self,
        expr: &'e parse::Expr,
        scope: &mut Scope<'e>,
        depth: usize,
    ) -> Outcome<Expr> {
        let site = Site { source: scope.source, offset: scope.start + expr.site.offset };
        let node = self.reach(depth).and_then(|()| self.node(&expr.node, scope, depth + 1));
        Ok(Expr { site, node: node.map_err(|fault| fault.at(site))? })
    }

    fn node<'e>(
        &mut self,
        node: &'e Node<String>,
        scope: &mut Scope<'e>,
        depth: usize,
    ) -> Outcome<Node> {
        if let Node::Comprehension(item, clauses) = node {
            return self.comprehension(item, clauses, scope, depth);
        }
        let is_own = scope.source.is_some();
        let mut one = |expr: &'e parse::Expr| self.expr(expr, scope, depth);
        let mut each = |list: &'e [parse::Expr]| list.iter().map(&mut one).collect::<Outcome<_>>();
        Ok(match node {
            Node::Truth(truth) => Node::Truth(*truth),
            Node::Number(number) => Node::Number(*number),
            Node::Text(text) => Node::Text(text.clone()),
            Node::Cell(point) => Node::Cell(*point),
            Node::List(items) => Node::List(each(items)?),
            Node::And(operands) => Node::And(each(operands)?),
            Node::Or(operands) => Node::Or(each(operands)?),
            // The prelude's words for lists go by places, even in an array of unknowns.
            Node::Apply(Function::Index, arguments) if !is_own => {
                Node::Apply(Function::Item, each(arguments)?)
            }
            Node::Apply(function, arguments) => Node::Apply(*function, each(arguments)?),
            Node::Call(name, arguments) => {
                let arguments = each(arguments)?;
                self.call(name, arguments, scope, depth)?
            }
            Node::Arithmetic(first, rest) => Node::Arithmetic(
                one(first)?.into(),
                rest.iter().map(|(sign, next)| Ok((*sign, one(next)?))).collect::<Outcome<_>>()?,
            ),
            Node::Compare(first, rest) => comparison(
                one(first)?,
                rest.iter().map(|(sign, next)| Ok((*sign, one(next)?))).collect::<Outcome<_>>()?,
            ),
            Node::Cases(cases, last) => Node::Cases(
                cases
                    .iter()
                    .map(|case| Ok((one(&case.0)?, one(&case.1)?)))
                    .collect::<Outcome<_>>()?,
                one(last)?.into(),
            ),
            Node::Comprehension(..) => unreachable!("it has its own scope, above"),
        })
    }

    fn comprehension<'e>(
        &mut self,
        item: &'e parse::Expr,
        clauses: &'e [Clause<String>],
        scope: &mut Scope<'e>,
        depth: usize,
    ) -> Outcome<Node> {
        let (outer, mut resolved) = (scope.locals.len(), Vec::new());
        for (clause, depth) in clauses.iter().zip(depth..) {
            resolved.push(match clause {
                Clause::If(condition) => Clause::If(self.expr(condition, scope, depth)?),
                Clause::For(pattern, list) => {
                    let list = self.expr(list, scope, depth)?;
                    bind(pattern, &mut scope.locals);
                    Clause::For(pattern.clone(), list)
                }
            });
        }
        let item = self.expr(item, scope, depth + clauses.len())?;
        scope.locals.truncate(outer);
        Ok(Node::Comprehension(item.into(), resolved))
    }

    fn call(
        &mut self,
        name: &str,
        arguments: Vec<Expr>,
        scope: &Scope,
        depth: usize,
    ) -> Outcome<Node> {
        if let Some(place) = scope.locals.iter().rposition(|local| *local == name) {
            return Ok(Node::Call(Meaning::Local(place), arguments));
        }
        let (count, is_own) = (arguments.len(), scope.source.is_some());
        let mut known = self.callees.get(name).into_iter().flatten();
        let callee = match known.find(|known| (known.0, known.1) == (count, is_own)) {
            Some(known) => known.2.clone(),
            None => {
                let own = is_own.then(|| self.own_callee(name, count)).flatten();
                let callee = own.or_else(|| self.built_in_callee(name, count));
                let callee = callee.ok_or_else(|| self.unknown(name, count, scope))?;
                self.callees.entry(name.into()).or_default().push((count, is_own, callee.clone()));
                callee
            }
        };
        let meaning = match callee {
            Callee::Definition(origin) => Meaning::Defined(self.definition(origin, depth)?),
            Callee::Reference(origin) => Meaning::Reference(self.definition(origin, depth)?),
            Callee::Other(meaning) => meaning,
            Callee::Function(function) => return Ok(Node::Apply(function, arguments)),
            Callee::Listed => {
                let list = Expr { site: arguments[0].site, node: Node::List(arguments) };
                return self.call(name, vec![list], scope, depth);
            }
            Callee::Piece(name) => return Ok(Node::Text(name)),
            Callee::Cell(point) => return Ok(Node::Cell(point)),
        };
        Ok(Node::Call(meaning, arguments))
    }

    fn own_callee(&self, name: &str, count: usize) -> Option<Callee> {
        let own = |count| self.own_places.get(&(name.to_string(), count)).map(|&at| (true, at));
        let unknown = || self.declared.iter().position(|it| it.name == name).map(Meaning::Unknown);
        let army = || self.army(name).filter(|_| count <= 1).map(Meaning::Army);
        let definition = own(count).or(own(0)).map(Callee::Definition);
        let reference = own(1).filter(|_| count == 0).map(Callee::Reference);
        definition.or(reference).or_else(|| unknown().or_else(army).map(Callee::Other))
    }

    fn built_in_callee(&self, name: &str, count: usize) -> Option<Callee> {
        let word = canonical(name);
        let fits = |name: &str, arity: usize| arity == count && is_called(name, &word);
        let is_name = count == 0 && word.len() > 1 && !word.contains(char::is_numeric);
        let mut prelude = PRELUDE.iter();
        if let Some(found) = self.vocabulary.words.iter().find(|word| fits(word.0, word.1)) {
            Some(Callee::Other(Meaning::Word(found.0)))
        } else if let Some(found) = Function::NAMED.iter().find(|named| fits(named.0, named.1)) {
            Some(Callee::Function(found.2))
        } else if let Some(place) = prelude.position(|it| fits(&it.name, it.parameters.len())) {
            Some(Callee::Definition((false, place)))
        } else if count > 1 && takes_a_list(&word) {
            Some(Callee::Listed)
        } else if is_name && word.parse::<Piece>().is_ok() {
            Some(Callee::Piece(word.into()))
        } else {
            name.parse::<Cell>().ok().filter(|_| count == 0).map(|cell| Callee::Cell(cell.into()))
        }
    }

    /// The army of that very name; or else of that name in any case, singular or plural.
    fn army(&self, name: &str) -> Option<usize> {
        let (armies, word) = (&self.vocabulary.armies, plain(name));
        let is_alike = |army: &String| {
            let army = plain(army);
            let is_plural =
                |long: &str, short| matches!(long.strip_prefix(short), Some("s" | "es"));
            // A single letter is more likely a loop's variable that is out of its scope.
            army.len() > 1 && (army == word || is_plural(&word, &army) || is_plural(&army, &word))
        };
        armies.iter().position(|army| army == name).or_else(|| armies.iter().position(is_alike))
    }

    fn built_in(&self) -> impl Iterator<Item = (&'a str, usize)> {
        let functions = Function::NAMED.iter().map(|named| (named.0, named.1));
        let prelude = PRELUDE.iter().map(|it| (it.name.as_str(), it.parameters.len()));
        self.vocabulary.words.iter().copied().chain(functions).chain(prelude)
    }

    fn arities(&self, word: &str) -> Vec<usize> {
        self.built_in().filter(|known| is_called(known.0, word)).map(|known| known.1).collect()
    }

    fn unknown(&self, name: &str, count: usize, scope: &Scope) -> Box<Fault> {
        let own = self.own.iter().filter(|it| it.name == name).map(|it| it.parameters.len());
        let mut arities: Vec<_> = own.chain(self.arities(&canonical(name))).collect();
        arities.extend(self.army(name).map(|_| 1));
        arities.sort_unstable();
        arities.dedup();
        if !arities.is_empty() {
            let numbers: Vec<_> = arities.iter().map(usize::to_string).collect();
            let plural = if arities == [1] { "" } else { "s" };
            let numbers = numbers.join(" or ");
            return Fault::new(format!("{name} takes {numbers} argument{plural}, not {count}"));
        }
        if scope.source.is_none() {
            return Fault::new(format!(
                "this needs {name}, which this kind of puzzle does not have"
            ));
        }
        let own = self.own.iter().map(|it| it.name.as_str());
        let own = own.chain(self.declared.iter().map(|it| it.name.as_str()));
        let armies = self.vocabulary.armies.iter().map(String::as_str);
        let names = own.chain(armies).chain(self.built_in().map(|known| known.0));
        let names = names.chain(scope.locals.iter().copied()).filter(|_| name.len() > 2);
        let fix = match nearest(name, names) {
            Some(meant) => format!("did you mean {meant}?"),
            None => "define it, or bind it with for; put a symbol in quotes".into(),
        };
        Fault::new(format!("nothing is called {name}: {fix}"))
    }
}

/// A clue of 0 is how a line with no run is written, so `runs(line) == [0]` says that it has none.
fn comparison(mut first: Expr, mut rest: Vec<(Relation, Expr)>) -> Node {
    let is_runs = |expr: &Expr| matches!(expr.node, Node::Apply(Function::Runs, _));
    if let [(Relation::Equal | Relation::Unequal, second)] = &mut rest[..]
        && is_runs(&first) != is_runs(second)
    {
        let clue = if is_runs(&first) { second } else { &mut first };
        let node = std::mem::replace(&mut clue.node, Node::Truth(true));
        clue.node = Node::Apply(Function::Lengths, vec![Expr { site: clue.site, node }]);
    }
    Node::Compare(first.into(), rest)
}

fn canonical(name: &str) -> String {
    let word = plain(name);
    SYNONYMS.iter().find(|pair| pair.0 == word).map_or(word, |pair| pair.1.into())
}

/// Whether `f(a, b)` may stand for `f([a, b])`.
fn takes_a_list(word: &str) -> bool {
    ["min", "max", "sum", "product", "all", "any", "distinct", "alldifferent", "allequal"]
        .contains(&word)
}
