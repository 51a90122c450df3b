//! Exports in each format and encoding, their decoding, and proofs for VeriPB.

mod formats;
mod programs;
mod questions;
#[path = "../support/mod.rs"]
mod support;
mod veripb;
