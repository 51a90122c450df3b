//! Work made of many questions or many runs: surveys, shards joined, and cubes.

pub mod cubes;
pub mod merge;
mod packed;
pub mod survey;
