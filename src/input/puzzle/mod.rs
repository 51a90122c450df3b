//! Puzzle files.
