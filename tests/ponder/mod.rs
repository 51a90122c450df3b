//! Queens and kings: published values, brute force, the two methods against each other, and proofs.

mod brute_force;
mod command_line;
mod known;
mod proofs;

/// IBM's 14x14 example, whose 14 kings have 41 ways.
const FOURTEEN: &str = "1,9,7,5,3,12,10,13,11,6,4,2,0,8";
const METHODS: [&str; 2] = ["auto", "sat"];
