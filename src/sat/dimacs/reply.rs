//! Reading what a SAT, MaxSAT or pseudo-Boolean solver, or a model counter, printed.
//!
//! Most print an `s` line and `v` lines among comments. MiniSat writes `SAT` and bare literals to
//! a file, and prints only statistics and its verdict. A bare list of literals is a model too.

use num_bigint::BigUint;

use super::read::{Weighted, read_literal};
use crate::kernel::constraint::{Assignment, Lit, Var};
use crate::kernel::error::{Result, bail, ensure};
use crate::kernel::limits::MAX_LITERALS;

/// A solver's verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Satisfiable,
    /// Its last model is the best.
    Optimal,
    Unsatisfiable,
    /// It says that it gave up.
    Unknown,
}

/// A program's claims. Nothing in them has been checked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reply {
    pub status: Option<Status>,
    /// The literals of each model.
    pub models: Vec<Vec<Lit>>,
    /// A counter's exact number of models.
    pub count: Option<BigUint>,
    /// The last value that it gives for the file's objective.
    pub cost: Option<i64>,
}

/// The values that a model's literals give. A variable that it leaves out is false.
pub fn assignment(model: &[Lit]) -> Result<Assignment> {
    let mut values = vec![None; model.iter().map(|x| x.var().index()).max().unwrap_or(0)];
    for literal in model {
        let value = literal.is_positive();
        ensure!(
            values[literal.var().index() - 1].replace(value) != Some(!value),
            Rejected,
            "the model makes variable {} both true and false",
            literal.var()
        );
    }
    Ok(values.into_iter().map(|value| value == Some(true)).collect())
}

fn verdict(line: &str) -> Option<Status> {
    let words: Vec<_> = line.split_ascii_whitespace().take(4).map(str::to_uppercase).collect();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let word = match words.strip_prefix(&["S"]).unwrap_or(&words) {
        // CaDiCaL gives up in a comment.
        [word] | ["C", word @ "UNKNOWN"] | [word @ "OPTIMUM", "FOUND"] => word,
        // splr follows its verdict with a colon and the file's name.
        [word, ..] if word.ends_with(':') => word,
        _ => return None,
    };
    match word.trim_end_matches(':') {
        "SAT" | "SATISFIABLE" => Some(Status::Satisfiable),
        "OPTIMUM" => Some(Status::Optimal),
        "UNSAT" | "UNSATISFIABLE" => Some(Status::Unsatisfiable),
        "UNKNOWN" | "INDET" | "INDETERMINATE" => Some(Status::Unknown),
        _ => None,
    }
}

/// The count on a line of the model counting competitions, old or new, or of PicoSAT or clasp.
fn count(line: &str) -> Option<BigUint> {
    match line.split_ascii_whitespace().take(7).collect::<Vec<_>>()[..] {
        ["c", "s", "exact", "arb", "int", number]
        | ["s", "mc" | "pmc" | "SOLUTIONS", number]
        | ["c", "Models", ":", number] => number.parse().ok(),
        _ => None,
    }
}

/// The value on an `o` line. Sat4j may follow it with a remark.
fn cost(line: &str) -> Option<i64> {
    line.strip_prefix("o ")?.split_ascii_whitespace().next()?.parse().ok()
}

/// The words of a line that lists literals.
fn literal_words(line: &str) -> Option<Vec<&str>> {
    let is_bare = |c: char| c.is_ascii_digit() || " \t-,[]".contains(c);
    let list = match line.strip_prefix(['v', 'V']) {
        Some(rest) if rest.is_empty() || rest.starts_with([' ', '\t']) => rest,
        _ if line.contains(|c: char| c.is_ascii_digit()) && line.chars().all(is_bare) => line,
        _ => return None,
    };
    Some(list.split([' ', '\t', ',', '[', ']']).filter(|word| !word.is_empty()).collect())
}

/// The digits of a `v` line that gives each variable's value as a bit.
fn bit_string(line: &str) -> Option<&str> {
    let bits = line.strip_prefix(['v', 'V'])?.trim();
    (!bits.is_empty() && bits.bytes().all(|bit| b"01".contains(&bit))).then_some(bits)
}

impl Reply {
    /// An enumeration or an optimisation ends with another verdict than it began with.
    fn hear(&mut self, said: Status, line: u64) -> Result<()> {
        self.status = match (self.status, said) {
            (None, _) | (Some(Status::Satisfiable), Status::Optimal) => Some(said),
            (Some(Status::Satisfiable), _) if !self.models.is_empty() => self.status,
            (Some(earlier), _) if earlier == said => self.status,
            _ => bail!(
                Input,
                Line(line),
                "line {line} gives a second, different verdict: keep the output of one run"
            ),
        };
        Ok(())
    }

    fn consistent(self) -> Result<Self> {
        ensure!(
            self.models.is_empty() || self.status != Some(Status::Unsatisfiable),
            Input,
            "the solver lists a model but does not say satisfiable"
        );
        Ok(self)
    }
}

/// Reads the reply to a WCNF file, whose models are strings of bits or else lists of literals. A
/// string may run over several lines.
pub fn read_maxsat_reply(text: &str, file: &Weighted) -> Result<Reply> {
    let variables = file.declared.unwrap_or(file.highest).min(MAX_LITERALS as u32);
    let (listing, others): (Vec<_>, Vec<_>) =
        text.lines().map(str::trim).partition(|line| literal_words(line).is_some());
    let Some(strings) = listing.into_iter().map(bit_string).collect::<Option<Vec<_>>>() else {
        return read_reply(text, variables);
    };
    let (mut reply, mut bits) = (read_reply(&others.join("\n"), variables)?, String::new());
    for string in strings {
        bits += string;
        if bits.len() >= file.highest as usize {
            let values = Var::all(variables).zip(bits.drain(..));
            reply.models.push(values.map(|(variable, bit)| variable.lit(bit == '1')).collect());
        }
    }
    ensure!(
        bits.is_empty(),
        Rejected,
        "the model has {} bits, and the formula {} variables: it is cut off, or for another file",
        bits.len(),
        file.highest
    );
    reply.consistent()
}

/// Reads the reply to a formula whose last variable is `variables`.
pub fn read_reply(text: &str, variables: u32) -> Result<Reply> {
    let mut reply = Reply::default();
    let mut has_ended = true;
    for (line, number) in text.lines().map(str::trim).zip(1u64..) {
        verdict(line).map_or(Ok(()), |said| reply.hear(said, number))?;
        reply.count = count(line).or(reply.count);
        reply.cost = cost(line).or(reply.cost);
        let Some(words) = literal_words(line) else { continue };
        for (place, word) in words.into_iter().enumerate() {
            let literal = read_literal(&word.replacen('x', "", 1), variables, number)?;
            // A pseudo-Boolean model has no closing 0, so the next one shows by starting alike.
            let first = reply.models.last().and_then(|model| model.first());
            if has_ended || (place == 0 && literal.map(Lit::var) == first.map(|x| x.var())) {
                reply.models.push(Vec::new());
            }
            has_ended = literal.is_none();
            reply.models.last_mut().into_iter().for_each(|model| model.extend(literal));
        }
    }
    ensure!(
        !text.contains("c s approx") && !text.contains("[appmc]"),
        Input,
        "the count is approximate: use an exact counter, such as Ganak"
    );
    reply.consistent()
}
