//! Answers as text and pictures.

pub mod svg;
pub mod text;
