//! The first choices of a search, up to symmetry.
//!
//! Each solution has exactly one member of an exactly-one row. Take the symmetries that map the row
//! to itself: two members of one orbit lie in equally many solutions. So it is enough to search under
//! one member of each orbit, and to multiply by the orbit's size. The symmetries that fix that
//! member then do the same for another row.

use super::Row;

/// Few symmetries outlive more choices than this.
const MAX_DEPTH: usize = 2;
/// A row with this many times more orbits than the shortest row has members is a bad start.
const MAX_DETOUR: usize = 4;

/// The solutions that have the `chosen` options, each of which counts `weight` times.
pub struct Opening {
    pub chosen: Vec<u32>,
    pub weight: u64,
    /// A guess at its part of the whole search.
    pub part: f64,
}

/// Openings whose weighted counts add up to the whole count. The last is to be searched first.
pub fn openings(rows: &[Row], symmetries: &[Vec<u32>]) -> Vec<Opening> {
    let rows: Vec<_> = rows.iter().filter(|row| (row.lower, row.upper) == (1, 1)).collect();
    let mut found = Vec::new();
    let whole = Opening { chosen: Vec::new(), weight: 1, part: 1.0 };
    divide(whole, &rows, &Vec::from_iter(symmetries), &mut found);
    found.reverse();
    found
}

/// `group` fixes each option that the opening has chosen.
fn divide(opening: Opening, rows: &[&Row], group: &[&Vec<u32>], found: &mut Vec<Opening>) {
    let is_worthwhile = group.len() > 1 && opening.chosen.len() < MAX_DEPTH;
    let best = is_worthwhile.then(|| best_row(&opening.chosen, rows, group)).flatten();
    let Some(Orbits { group, leaders }) = best else { return found.push(opening) };

    for &leader in &leaders {
        let mut stabiliser = group.clone();
        stabiliser.retain(|images| images[leader as usize] == leader);
        let next = Opening {
            chosen: [&opening.chosen[..], &[leader]].concat(),
            weight: opening.weight * (group.len() / stabiliser.len()) as u64,
            part: opening.part / leaders.len() as f64,
        };
        divide(next, rows, &stabiliser, found);
    }
}

/// The symmetries that map a row to itself, and the least member of each of their orbits in it.
struct Orbits<'a> {
    group: Vec<&'a Vec<u32>>,
    leaders: Vec<u32>,
}

/// Of the open rows that the most symmetries keep, the one with the fewest orbits.
fn best_row<'a>(chosen: &[u32], rows: &[&Row], group: &[&'a Vec<u32>]) -> Option<Orbits<'a>> {
    let has = |row: &Row, option: u32| row.members.binary_search(&option).is_ok();
    let open = || rows.iter().filter(|row| !chosen.iter().any(|&option| has(row, option)));
    let shortest = open().map(|row| row.members.len()).min()?;
    let orbits = open().filter_map(|row| {
        let (mut group, mut leaders) = (group.to_vec(), row.members.clone());
        group.retain(|images| row.members.iter().all(|&at| has(row, images[at as usize])));
        leaders.retain(|&at| group.iter().all(|images| images[at as usize] >= at));
        let gains = leaders.len() < row.members.len() && leaders.len() <= MAX_DETOUR * shortest;
        gains.then_some(Orbits { group, leaders })
    });
    orbits.min_by_key(|orbits| (!orbits.group.len(), orbits.leaders.len()))
}
