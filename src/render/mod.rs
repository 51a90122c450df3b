//! Answers as text and pictures.

pub mod survey;
pub mod svg;
pub mod text;
