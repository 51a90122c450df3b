//! Questions as clauses, the files that other programs read, and the solver back ends.

pub mod dimacs;
pub mod encode;
pub mod linear;
pub mod outside_lrat;
pub mod solver;
pub mod veripb;
