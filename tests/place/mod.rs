//! Placements and puzzle files, against published values, brute force and the SAT loop.

mod brute;
mod checker;
mod counts;
mod encodings;
mod files;
mod known;
mod random;
mod reductions;
mod samples;
