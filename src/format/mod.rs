//! What people type, read; and answers as sentences, tables and pictures.

pub mod table;
pub mod input;
pub mod evidence;
pub mod ponder;
pub mod place;
mod scene;
pub mod fen;
pub mod survey;
pub mod dot;
pub mod graph;
pub mod picture;
pub mod text;
pub mod check;
pub mod builder;
