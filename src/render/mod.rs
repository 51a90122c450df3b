//! Answers as text and pictures.

pub mod survey;
pub mod dot;
pub mod svg;
pub mod text;
