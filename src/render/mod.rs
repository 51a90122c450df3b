//! Answers as text and pictures.

mod ponder;
pub mod survey;
pub mod dot;
pub mod svg;
pub mod text;
