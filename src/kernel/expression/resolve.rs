//! Gives each name its meaning.
//!
//! A name is sought among the loops' variables, the file's definitions, the armies, the
//! vocabulary's words, the built-in functions, the prelude, the pieces and the cells, in that
//! order. The prelude sees nothing of the file, so no file can change what its words mean.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::parse::{self, Defining};
use super::{
    Clause, Expr, Expressions, Fault, Function, MAX_DEPTH, Meaning, Node, Outcome, Pattern, Point,
    Site, Source, fault,
};
use crate::kernel::board::{Cell, Piece, nearest};
use crate::kernel::error::{Error, Result};

/// A line that is neither a definition nor a comment is a defect, which the tests would meet.
static PRELUDE: LazyLock<Vec<Defining>> = LazyLock::new(|| {
    let lines = include_str!("prelude.txt").lines();
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| parse::definition(line).expect("the prelude parses")).collect()
});

/// Other spellings of built-in names. Capitals and underscores never matter in these.
const SYNONYMS: [(&str, &str); 22] = [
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
];

/// The names by which expressions ask about one kind of solution.
#[derive(Default)]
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

/// Some text, and the expression in braces after it.
pub type Phrase = (String, Option<Expr>);

#[derive(Default)]
pub struct Program {
    /// Each comes after those that it uses.
    pub definitions: Vec<Definition>,
    pub require: Vec<Expr>,
    pub goal: Option<Expr>,
    pub choose: Option<Expr>,
    pub report: Vec<Phrase>,
    sources: Vec<Source>,
}

impl Program {
    pub fn new(expressions: &Expressions, vocabulary: &Vocabulary) -> Result<Self> {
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
        let program = Self { sources: expressions.define.clone(), ..Self::default() };
        let mut resolver = Resolver {
            program,
            vocabulary,
            own: &own,
            own_places,
            resolved: FxHashMap::default(),
            deepest: 0,
        };

        for place in 0..own.len() {
            resolver
                .definition((true, place), 0)
                .map_err(|fault| resolver.program.error(*fault))?;
        }
        let mut whole = |source: &Source| resolver.text(source, 0..source.text.len());
        let require = expressions.require.iter().map(&mut whole).collect::<Result<_>>()?;
        let goal = expressions.goal.as_ref().map(&mut whole).transpose()?;
        let choose = expressions.stages.as_ref().map(|stages| whole(&stages.choose)).transpose()?;
        let report = expressions.report.as_ref().map(|report| resolver.template(report));
        let report = report.transpose()?.unwrap_or_default();
        Ok(Self { require, goal, choose, report, ..resolver.program })
    }

    pub fn source(&self, site: Site) -> Option<&Source> {
        self.sources.get(site.source? as usize)
    }

    /// The fault, with its line and column.
    pub fn error(&self, Fault { message, site, stop }: Fault) -> Error {
        if let Some(stop) = stop {
            return Error::Stopped(stop);
        }
        match site.and_then(|site| Some((self.source(site)?, site.offset))) {
            Some((source, offset)) => source.error(offset as usize, &message),
            None => Error::input(message),
        }
    }
}

/// A definition: whether the file has it, and its place there or in the prelude.
type Origin = (bool, usize);

struct Resolver<'a> {
    program: Program,
    vocabulary: &'a Vocabulary,
    own: &'a [Defining],
    own_places: FxHashMap<(String, usize), usize>,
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
        let place = self.program.sources.len() as u32;
        self.program.sources.push(source.clone());
        let mut scope = Scope { source: Some(place), start: start as u32, locals: Vec::new() };
        self.expr(&parsed, &mut scope, 0).map_err(|fault| self.program.error(*fault))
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
            Node::Apply(function, arguments) => Node::Apply(*function, each(arguments)?),
            Node::Call(name, arguments) => {
                let arguments = each(arguments)?;
                self.call(name, arguments, scope, depth)?
            }
            Node::Arithmetic(first, rest) => Node::Arithmetic(
                one(first)?.into(),
                rest.iter().map(|(sign, next)| Ok((*sign, one(next)?))).collect::<Outcome<_>>()?,
            ),
            Node::Compare(first, rest) => Node::Compare(
                one(first)?.into(),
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
        if is_own {
            let own = |count| self.own_places.get(&(name.to_string(), count)).copied();
            let meaning = match (own(count).or(own(0)), own(1).filter(|_| count == 0)) {
                (Some(place), _) => Some(Meaning::Defined(self.definition((true, place), depth)?)),
                (_, Some(place)) => {
                    Some(Meaning::Reference(self.definition((true, place), depth)?))
                }
                _ => self.army(name).filter(|_| count <= 1).map(Meaning::Army),
            };
            if let Some(meaning) = meaning {
                return Ok(Node::Call(meaning, arguments));
            }
        }

        let word = canonical(name);
        let fits = |name: &str, arity: usize| arity == count && is_called(name, &word);
        let mut prelude = PRELUDE.iter();
        if let Some(found) = self.vocabulary.words.iter().find(|word| fits(word.0, word.1)) {
            Ok(Node::Call(Meaning::Word(found.0), arguments))
        } else if let Some(found) = Function::NAMED.iter().find(|named| fits(named.0, named.1)) {
            Ok(Node::Apply(found.2, arguments))
        } else if let Some(place) = prelude.position(|it| fits(&it.name, it.parameters.len())) {
            Ok(Node::Call(Meaning::Defined(self.definition((false, place), depth)?), arguments))
        } else if count > 1 && takes_a_list(&word) {
            let list = Expr { site: arguments[0].site, node: Node::List(arguments) };
            self.call(name, vec![list], scope, depth)
        } else if count == 0
            && word.len() > 1
            && !word.contains(char::is_numeric)
            && word.parse::<Piece>().is_ok()
        {
            Ok(Node::Text(word.into()))
        } else if let Some(cell) = name.parse::<Cell>().ok().filter(|_| count == 0) {
            Ok(Node::Cell(Point::from(cell)))
        } else {
            Err(self.unknown(name, count, scope))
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

fn canonical(name: &str) -> String {
    let word = plain(name);
    SYNONYMS.iter().find(|pair| pair.0 == word).map_or(word, |pair| pair.1.into())
}

/// Whether `f(a, b)` may stand for `f([a, b])`.
fn takes_a_list(word: &str) -> bool {
    ["min", "max", "sum", "product", "all", "any", "distinct", "alldifferent", "allequal"]
        .contains(&word)
}
