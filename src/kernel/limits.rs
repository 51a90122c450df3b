//! The stated limits that every question shares. Input past one is refused before any work starts.

/// Cells of a board, holes included: 5000x5000.
pub const MAX_CELLS: u64 = 25_000_000;
/// Vertices of a graph that a user gives.
pub const MAX_VERTICES: u64 = 5_000_000;

/// Its edges, repeats included.
pub const MAX_EDGES: u64 = 20_000_000;

/// Bytes in the name of one of its vertices.
pub const MAX_NAME_BYTES: usize = 200;

/// Either coordinate of a leap or a ride.
pub const MAX_LEAP: u32 = 1_000_000;
/// Different leaps and rides in one piece.
pub const MAX_PIECE_PARTS: usize = 64;
/// Moves in a move graph, each counted once.
pub const MAX_MOVES: u64 = 200_000_000;
/// Literals in one formula, in a solver or in a file.
pub const MAX_LITERALS: u64 = 200_000_000;
/// Bytes in a file that we read.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
