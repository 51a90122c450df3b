//! At most one of many literals, laid out in a square.
//!
//! Two true literals differ in their row or in their column, so it is enough that at most one row
//! and at most one column holds any. Reference: Chen, "A new SAT encoding of the at-most-one
//! constraint", ModRef 2010.

use super::Term;
use crate::kernel::constraint::{ClauseSink, Lit};

pub fn at_most_one(sink: &mut (impl ClauseSink + ?Sized), terms: &[Term]) {
    let width = (terms.len() - 1).isqrt() + 1;
    let column = |first| terms.iter().skip(first).step_by(width).copied().collect::<Vec<_>>();
    at_most_one_line(sink, terms.chunks(width).map(<[Term]>::to_vec));
    at_most_one_line(sink, (0..width).map(column));
}

fn at_most_one_line(sink: &mut (impl ClauseSink + ?Sized), lines: impl Iterator<Item = Vec<Term>>) {
    let mut earlier: Vec<Lit> = Vec::new();
    for line in lines {
        let is_used = any(sink, &line);
        earlier.iter().for_each(|&other| sink.add_clause(&[!other, !is_used]));
        earlier.push(is_used);
    }
}

/// A literal that is true exactly when one of the line's is.
fn any(sink: &mut (impl ClauseSink + ?Sized), line: &[Term]) -> Lit {
    if let [only] = line {
        return only.0;
    }
    let lightest = line.iter().map(|term| term.1).fold(i64::MAX, i64::min);
    let any = sink.add_threshold(line, lightest);
    line.iter().for_each(|term| sink.add_clause(&[!term.0, any]));
    sink.add_clause(&line.iter().map(|term| term.0).chain([!any]).collect::<Vec<_>>());
    any
}
