//! Answers as text and pictures.

mod ponder;
mod place;
pub mod survey;
pub mod dot;
pub mod svg;
pub mod text;
