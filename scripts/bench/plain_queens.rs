//! The benchmark's baseline: a plain bitboard backtracker with mirror symmetry, on one core.

fn count(all: u32, files: u32, left: u32, right: u32) -> u64 {
    if files == all {
        return 1;
    }
    let (mut free, mut total) = (all & !(files | left | right), 0);
    while free != 0 {
        let queen = free & free.wrapping_neg();
        free ^= queen;
        total += count(all, files | queen, (left | queen) << 1, (right | queen) >> 1);
    }
    total
}

fn main() {
    let side: u32 = std::env::args().nth(1).and_then(|side| side.parse().ok()).expect("a side");
    let from = |file: u32| count((1 << side) - 1, 1 << file, 2 << file, (1 << file) >> 1);
    let middle = if side % 2 == 1 { from(side / 2) } else { 0 };
    println!("{}", 2 * (0..side / 2).map(from).sum::<u64>() + middle);
}
