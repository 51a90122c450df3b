//! Work made of many questions or many runs: surveys, shards joined, and cubes.

pub mod cubes;
pub mod merge;
pub mod survey;
