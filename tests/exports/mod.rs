//! Exports in each format and encoding, their decoding, and proofs for VeriPB.

mod formats;
mod programs;
mod questions;
mod veripb;
