//! What people type, read; and answers as text and pictures.

pub mod input;
mod ponder;
mod place;
pub mod survey;
pub mod dot;
pub mod svg;
pub mod text;
