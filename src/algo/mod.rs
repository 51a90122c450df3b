//! General engines. They know graphs, permutations and constraints, and nothing of boards.

pub mod bits;
pub mod exact_cover;
pub mod graph;
pub mod forms;
pub mod frontier;
pub mod portfolio;
pub mod pseudo_boolean;
pub mod recurrence;
pub mod replay;
pub mod rivals;
pub mod slices;
pub mod symmetry;
pub mod transfer;
pub mod uniform;
pub mod lagrangian;
pub mod learning;
pub mod domains;
pub mod model_count;
pub mod program;
