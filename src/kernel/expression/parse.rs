//! The grammar, which is that of Python's expressions with some other spellings beside it.

use std::collections::BTreeSet;

use super::MAX_NUMBER;
use super::syntax::{Clause, Function, Node, Number, Operator, Pattern, Relation, Site};
use crate::kernel::board::quoted;

pub type Expr = super::syntax::Expr<String>;

/// Brackets inside each other. The parser and the interpreters recurse on them.
const MAX_NESTING: isize = 24;

/// The byte at which a text goes wrong, and how.
pub type Mistake = (usize, String);

/// `name = body`, or `name(a, b) = body`.
#[derive(Clone, Debug)]
pub struct Defining {
    pub name: String,
    pub parameters: Vec<String>,
    pub body: Expr,
}

/// `name in domain`, `name[key] in domain for ...`, or the same with `subset of`.
pub struct Declaring {
    pub name: String,
    pub is_subset: bool,
    /// A list with an item for each unknown: its keys and its domain, or its keys and the two ends
    /// of its range, which may be too long for a list.
    pub entries: Expr,
}

fn declaring(
    (name, keys): (String, Vec<Expr>),
    (is_subset, domain): (bool, Expr),
    clauses: Vec<Clause<String>>,
) -> Declaring {
    let (site, mut parts) = (domain.site, vec![at(0, Node::List(keys))]);
    match domain.node {
        Node::Apply(Function::Range, ends) if !is_subset => parts.extend(ends),
        node => parts.push(Expr { site, node }),
    }
    let entry = Expr { site, node: Node::List(parts) };
    Declaring {
        name,
        is_subset,
        entries: Expr { site, node: Node::Comprehension(entry.into(), clauses) },
    }
}

fn at(offset: usize, node: Node<String>) -> Expr {
    Expr { site: Site { source: None, offset: offset as u32 }, node }
}

fn apply(offset: usize, function: Function, arguments: Vec<Expr>) -> Expr {
    at(offset, Node::Apply(function, arguments))
}

fn not(operand: Expr) -> Expr {
    apply(operand.site.offset as usize, Function::Not, vec![operand])
}

fn whole(offset: usize, number: i64) -> Expr {
    at(offset, Node::Number(number.into()))
}

/// The operands under one node, unless there is only one.
fn joined(first: Expr, mut rest: Vec<Expr>, node: fn(Vec<Expr>) -> Node<String>) -> Expr {
    if rest.is_empty() {
        return first;
    }
    rest.insert(0, first);
    Expr { site: rest[0].site, node: node(rest) }
}

fn arithmetic(first: Expr, rest: Vec<(Operator, Expr)>) -> Expr {
    match rest.is_empty() {
        true => first,
        false => Expr { site: first.site, node: Node::Arithmetic(first.into(), rest) },
    }
}

fn compare(first: Expr, rest: Vec<(Relation, Expr)>) -> Expr {
    match rest.is_empty() {
        true => first,
        false => Expr { site: first.site, node: Node::Compare(first.into(), rest) },
    }
}

/// Whether an odd number of the operands hold.
fn parity(operands: Vec<Expr>) -> Node<String> {
    let offset = operands[0].site.offset as usize;
    let truths = operands.into_iter().map(|operand| not(not(operand))).collect();
    let total = apply(offset, Function::Sum, vec![at(offset, Node::List(truths))]);
    let left = arithmetic(total, vec![(Operator::Remainder, whole(offset, 2))]);
    Node::Compare(left.into(), vec![(Relation::Equal, whole(offset, 1))])
}

/// Each operand but the last is a premise.
fn implication(mut operands: Vec<Expr>) -> Node<String> {
    let conclusion = operands.pop();
    Node::Or(operands.into_iter().map(not).chain(conclusion).collect())
}

fn decimal(before: &str, after: &str) -> Option<Number> {
    if let (Ok(small), "") = (before.parse::<u32>(), after) {
        return Some(i64::from(small).into());
    }
    let digits: i64 = format!("{before}{after}").replace('_', "").parse().ok()?;
    let scale = 10i64.checked_pow(after.len().try_into().ok()?)?;
    (digits.max(scale) as u64 <= MAX_NUMBER).then(|| Number::new(digits, scale))
}

/// The parts of a text between separators, or its letters if the separator is empty. A part is a
/// whole number if it reads as one, and a dot if it is blank.
pub fn split<'a>(text: &'a str, separator: &str) -> Vec<std::result::Result<i32, &'a str>> {
    let parts = text.split(separator).filter(|part| !(separator.is_empty() && part.is_empty()));
    let read = |part: &'a str| part.parse().map_err(|_| if part.is_empty() { "." } else { part });
    parts.map(str::trim).map(read).collect()
}

fn is_keyword(name: &str) -> bool {
    ["and", "or", "not", "if", "then", "else", "for", "in", "implies", "iff", "xor", "mod"]
        .iter()
        .any(|keyword| name.eq_ignore_ascii_case(keyword))
}

enum Subscript {
    Item(Expr),
    Slice(Option<Expr>, Option<Expr>),
}

fn subscripted(list: Expr, (offset, subscript): (usize, Subscript)) -> Expr {
    match subscript {
        Subscript::Item(place) => apply(offset, Function::Index, vec![list, place]),
        Subscript::Slice(start, end) => {
            let start = start.unwrap_or(whole(offset, 0));
            let end = end.unwrap_or(whole(offset, i32::MAX.into()));
            apply(offset, Function::Slice, vec![list, start, end])
        }
    }
}

peg::parser! {
    grammar language() for str {
        rule _ = quiet! { ([c if c.is_whitespace()] / "#" [^ '\n']*)* }
        rule letter() = [c if c.is_alphanumeric() || c == '_']
        rule bare() -> &'input str = $([c if c.is_alphabetic() || c == '_'] letter()*)
        rule word(wanted: &str)
            = quiet! { typed:bare() {? typed.eq_ignore_ascii_case(wanted).then_some(()).ok_or("") } } _
        rule name() -> String
            = quiet! { name:bare() _ {? (!is_keyword(name)).then(|| name.into()).ok_or("") } } / expected!("a name")
        rule comma() = "," _

        pub rule whole_text() -> Expr = _ value:generator() ![_] { value }

        pub rule definition() -> Defining
            = _ name:name() parameters:("(" _ names:(name() ** comma()) ")" _ { names })?
              (quiet! { ":=" } / "=") _ body:generator() ![_]
            { Defining { name, parameters: parameters.unwrap_or_default(), body } }

        pub rule declaration() -> Declaring
            = _ name:name() keys:("[" _ keys:(expression() ++ comma()) "]" _ { keys })*
              is_subset:(word("in") { false } / (word("subset") word("of")? / quiet! { "⊆" } _) { true }
                         / expected!("in or subset of"))
              domain:expression() clauses:clauses()? ![_]
            { declaring((name, keys.concat()), (is_subset, domain), clauses.unwrap_or_default()) }

        /// Long lists are mostly made of these, which need not go down through every operator.
        rule simple() -> Expr = offset:position!() node:(
            number:number() _ { Node::Number(number) }
            / "-" number:number() _ { Node::Number(-number) }
            / "'" text:$([^ '\'' | '\n']*) "'" _ { Node::Text(text.into()) }
            / !(word("true") / word("false")) name:name()
              arguments:("(" _ numbers:(simple_number() ++ comma()) ")" _ { numbers })?
              { Node::Call(name, arguments.unwrap_or_default()) }
        ) &[',' | ')' | ']'] { at(offset, node) }
        rule simple_number() -> Expr
            = offset:position!() number:number() _ { at(offset, Node::Number(number)) }

        rule generator() -> Expr = quiet! { simple() } / item:expression() clauses:clauses()? {
            match clauses {
                Some(clauses) => Expr { site: item.site, node: Node::Comprehension(item.into(), clauses) },
                None => item,
            }
        }
        rule clauses() -> Vec<Clause<String>>
            = first:for_clause() rest:(for_clause() / if_clause())*
            { std::iter::once(first).chain(rest).collect() }
        rule for_clause() -> Clause<String>
            = (word("for") / expected!("for")) pattern:patterns() (word("in") / expected!("in"))
              list:equivalence()
            { Clause::For(pattern, list) }
        rule if_clause() -> Clause<String>
            = (word("if") / word("where")) condition:equivalence() { Clause::If(condition) }
        rule patterns() -> Pattern = parts:(pattern() ++ comma()) {
            let mut parts = parts;
            if parts.len() == 1 { parts.remove(0) } else { Pattern::List(parts) }
        }
        rule pattern() -> Pattern
            = name:name() { Pattern::Name(name) }
            / quiet! { "(" } _ inner:patterns() ")" _ { inner }
            / quiet! { "[" } _ parts:(pattern() ++ comma()) "]" _ { Pattern::List(parts) }

        rule otherwise() = word("else") / expected!("else")
        rule expression() -> Expr
            = offset:position!()
              cases:(word("if") condition:equivalence() (word("then") / expected!("then"))
                     value:equivalence() { (condition, value) }) ++ otherwise()
              last:(otherwise() last:equivalence() { last })?
            { at(offset, Node::Cases(cases, last.unwrap_or(at(offset, Node::Truth(true))).into())) }
            / first:equivalence()
              rest:(word("if") condition:equivalence() otherwise() next:equivalence() { (condition, next) })*
            {
                let (site, mut value, mut cases) = (first.site, first, Vec::new());
                for (condition, next) in rest {
                    cases.push((condition, std::mem::replace(&mut value, next)));
                }
                if cases.is_empty() { value } else { Expr { site, node: Node::Cases(cases, value.into()) } }
            }

        rule equivalence() -> Expr
            = first:implication()
              rest:(quiet! { ("<->" / "<=>" / "↔" / "⇔") _ / word("iff") } next:implication()
                    { (Relation::Equal, not(next)) })*
            { if rest.is_empty() { first } else { compare(not(first), rest) } }
        rule implication() -> Expr
            = first:disjunction()
              rest:(quiet! { ("->" / "=>" / "→" / "⇒") _ / word("implies") } next:disjunction() { next })*
            { joined(first, rest, implication) }
        rule disjunction() -> Expr
            = first:exclusion() rest:(quiet! { ("||" / "∨") _ / word("or") } next:exclusion() { next })*
            { joined(first, rest, Node::Or) }
        rule exclusion() -> Expr
            = first:conjunction() rest:(word("xor") next:conjunction() { next })*
            { joined(first, rest, parity) }
        rule conjunction() -> Expr
            = first:negation() rest:(quiet! { ("&&" / "∧") _ / word("and") } next:negation() { next })*
            { joined(first, rest, Node::And) }
        rule negation() -> Expr = signs:quiet! { ("!" / "¬") _ {} / word("not") {} }* operand:comparison() {
            match signs.len() {
                0 => operand,
                odd if odd % 2 == 1 => not(operand),
                _ => not(not(operand)),
            }
        }

        rule comparison() -> Expr
            = first:range() rest:(relation:relation() _ next:range() { (relation, next) })*
            { compare(first, rest) }
        rule relation() -> Relation = quiet! {
            !("<->" / "<=>" / "=>") relation:(
                ("==" / "=") { Relation::Equal }
                / ("!=" / "<>" / "≠") { Relation::Unequal }
                / ("<=" / "≤") { Relation::AtMost }
                / (">=" / "≥") { Relation::AtLeast }
                / "<" { Relation::Less }
                / ">" { Relation::Greater }
                / word("in") { Relation::In }
                / word("not") word("in") { Relation::NotIn }
            ) { relation }
        } / expected!("an operator")

        rule range() -> Expr = first:sum() last:(quiet! { "..=" / ".." / "…" } _ last:sum() { last })? {
            match last {
                Some(last) => apply(first.site.offset as usize, Function::Range, vec![first, last]),
                None => first,
            }
        }
        rule minus() = "-" !">" / "−" / "–"
        rule sum() -> Expr
            = first:product()
              rest:(sign:quiet! { "+" { Operator::Add } / minus() { Operator::Subtract } } _
                    next:product() { (sign, next) })*
            { arithmetic(first, rest) }
        rule product() -> Expr
            = first:signed() rest:(operator:factor_sign() _ next:signed() { (operator, next) })*
            { arithmetic(first, rest) }
        rule factor_sign() -> Operator = quiet! {
            ("*" / "×" / "·") { Operator::Multiply }
            / ("//" / word("div")) { Operator::Quotient }
            / "/" { Operator::Divide }
            / ("%" / word("mod")) { Operator::Remainder }
        }
        rule signs() -> bool
            = signs:quiet! { minus() _ { true } / "+" _ { false } }*
            { signs.into_iter().fold(false, |is_odd, sign| is_odd != sign) }
        rule signed() -> Expr
            = offset:position!() is_negative:signs() base:postfix()
              exponent:(quiet! { "**" } _ exponent:postfix() { (Operator::Power, exponent) })?
        {
            let value = arithmetic(base, exponent.into_iter().collect());
            if is_negative { arithmetic(whole(offset, 0), vec![(Operator::Subtract, value)]) } else { value }
        }

        rule postfix() -> Expr
            = list:atom() subscripts:subscripts()*<,4>
            { subscripts.into_iter().flatten().fold(list, subscripted) }
        rule subscripts() -> Vec<(usize, Subscript)>
            = quiet! { "[" } _ each:(offset:position!() one:subscript() { (offset, one) }) **<1,3> comma() "]" _
            { each }
        rule subscript() -> Subscript
            = quiet! { ":" } _ end:expression()? { Subscript::Slice(None, end) }
            / start:expression() end:(quiet! { ":" } _ end:expression()? { end })? {
                match end {
                    Some(end) => Subscript::Slice(Some(start), end),
                    None => Subscript::Item(start),
                }
            }

        /// The values between brackets, and whether a comma was among them.
        rule items() -> (Vec<Expr>, bool)
            = first:generator() rest:(comma() next:generator() { next })* trailing:(comma() {})?
            {
                let has_comma = trailing.is_some() || !rest.is_empty();
                (std::iter::once(first).chain(rest).collect(), has_comma)
            }
            / { (Vec::new(), true) }
        rule list() -> Node<String> = items:items() {
            match items {
                (mut only, false) if matches!(only[0].node, Node::Comprehension(..)) => only.remove(0).node,
                (items, _) => Node::List(items),
            }
        }

        rule atom() -> Expr = offset:position!() node:(
            number:number() _ { Node::Number(number) }
            / quiet! { "\"" } text:$([^ '"' | '\n']*) "\"" _ { Node::Text(text.into()) }
            / quiet! { "'" } text:$([^ '\'' | '\n']*) "'" _ { Node::Text(text.into()) }
            / quiet! { "‘" } text:$([^ '’' | '\n']*) "’" _ { Node::Text(text.into()) }
            / quiet! { "“" } text:$([^ '”' | '\n']*) "”" _ { Node::Text(text.into()) }
            / quiet! { "(" } _ items:items() ")" _ {
                match items {
                    (mut only, false) => enclosed(only.remove(0)),
                    (items, true) => Node::List(items),
                }
            }
            / quiet! { "[" } _ list:list() "]" _ { enclosed(at(offset, list)) }
            / word("true") { Node::Truth(true) }
            / word("false") { Node::Truth(false) }
            / name:quiet! { name() } arguments:(quiet! { "(" } _ items:items() ")" _ { items.0 })?
              { Node::Call(name, arguments.unwrap_or_default()) }
            / expected!("a value")
        ) { at(offset, node) }
        rule number() -> Number
            = before:quiet! { $(['0'..='9'] ['0'..='9' | '_']*) }
              after:quiet! { "." after:$(['0'..='9']+) { after } }?
            {? decimal(before, after.unwrap_or("")).ok_or("a number of at most 2**62") }
    }
}

/// A comprehension in its own brackets is an item like any other, so `[[x for ...]]` has one item.
fn enclosed(inner: Expr) -> Node<String> {
    match inner.node {
        Node::Comprehension(..) => Node::Cases(Vec::new(), inner.into()),
        node => node,
    }
}

/// Each bracket outside strings and comments, with how many are open after it.
pub fn bracket_depths(text: &str) -> impl Iterator<Item = (usize, isize)> {
    let (mut depth, mut closer) = (0, None);
    text.char_indices().filter_map(move |(offset, c)| {
        let before = depth;
        match (closer, c) {
            (Some(end), _) => closer = Some(end).filter(|_| c != end && c != '\n'),
            (None, '"' | '\'') => closer = Some(c),
            (None, '‘' | '“') => closer = Some(if c == '‘' { '’' } else { '”' }),
            (None, '#') => closer = Some('\n'),
            (None, '(' | '[') => depth += 1,
            (None, ')' | ']') => depth -= 1,
            _ => {}
        }
        (depth != before).then_some((offset, depth))
    })
}

/// Refuses brackets that are too deep for the parser.
fn require_shallow(text: &str) -> Result<(), Mistake> {
    match bracket_depths(text).find(|bracket| bracket.1 > MAX_NESTING) {
        Some((offset, _)) => {
            Err((offset, format!("brackets may be {MAX_NESTING} deep: define a name for a part")))
        }
        None => Ok(()),
    }
}

fn mistake(text: &str, error: peg::error::ParseError<peg::str::LineCol>) -> Mistake {
    let is_telling = |token: &&str| !token.is_empty() && !token.starts_with('[');
    let spelled = |token: &'static str| match token {
        "EOF" => "the end",
        "\"\\\"\"" | "\"'\"" => "a closing quote",
        "\",\"" => "a comma",
        _ => token.trim_matches('"'),
    };
    let wanted: BTreeSet<_> = error.expected.tokens().filter(is_telling).map(spelled).collect();
    let mut wanted: Vec<_> = wanted.into_iter().collect();
    let last = wanted.pop().unwrap_or("a value");
    let wanted = match wanted.is_empty() {
        true => last.to_string(),
        false => format!("{} or {last}", wanted.join(", ")),
    };
    let offset = error.location.offset;
    if text[offset..].starts_with('^') {
        return (offset, "^ could mean two things: write ** for a power, or xor".into());
    }
    if text[offset..].starts_with(',') && wanted.contains("subset of") {
        return (offset, "declare one name on each line, or an array like d[i]".into());
    }
    let found = match text[offset..].lines().next() {
        Some(rest) if !rest.is_empty() => quoted(rest),
        _ => "the end".into(),
    };
    (offset, format!("expected {wanted}, but found {found}"))
}

pub fn expression(text: &str) -> Result<Expr, Mistake> {
    require_shallow(text)?;
    language::whole_text(text).map_err(|error| mistake(text, error))
}

pub fn definition(text: &str) -> Result<Defining, Mistake> {
    require_shallow(text)?;
    language::definition(text).map_err(|error| mistake(text, error))
}

pub fn declaration(text: &str) -> Result<Declaring, Mistake> {
    require_shallow(text)?;
    language::declaration(text).map_err(|error| mistake(text, error))
}
