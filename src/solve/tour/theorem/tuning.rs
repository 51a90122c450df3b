//! The constants that tune the search for a theorem. They can change what is left unknown, and
//! never an answer. `reach` is the piece's longest step.

/// The most that the steps of all families may have as their least common multiple.
pub const MAX_PERIOD: u32 = 2520;

/// The work for one board at first, in about nanoseconds for each strategy.
pub const FIRST_BUDGET: u64 = 100_000_000;
/// The same for the boards that this did not decide, once the families have been found.
pub const LATER_BUDGETS: [u64; 2] = [2_000_000_000, 20_000_000_000];

/// The covers that are drawn for one block, or for the first board of one join.
pub const COVERS: u64 = 48;
/// So many of those are drawn before any move is required.
pub const FREE_COVERS: u64 = 4;
/// A block with more circuits is not used.
pub const MOST_CIRCUITS: usize = 8;

/// The solutions that the search for one pump may look at, and the conflicts for each.
pub const PUMP_ROUNDS: u32 = 300;
pub const PUMP_CONFLICTS: u64 = 3000;
/// The copies of its middle in which that search forbids short circuits.
pub const PUMP_COPIES: u32 = 12;

/// The side of a board that is large enough to show the middle of a count. It is even.
pub fn sample_side(reach: u32) -> u32 {
    8 * reach + 4
}

/// The same for the length of a strip.
pub fn sample_length(reach: u32) -> u32 {
    16 * reach + 8
}

/// The longest step of a count or a pump.
pub fn most_step(reach: u32) -> u32 {
    8 * reach + 4
}

/// The widest block that is joined on along a strip. A narrow strip has circuits only when it is long.
pub fn most_width(reach: u32) -> u32 {
    2 * most_step(reach)
}

/// The strips that are tried before the remaining boards are left unknown.
pub fn most_ranks(reach: u32) -> u32 {
    16 * reach + 8
}

/// The same for the lengths of one strip.
pub fn most_lengths(reach: u32) -> u32 {
    32 * reach + 16
}
