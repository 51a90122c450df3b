//! The breakdowns of counts, and the shape of a move graph.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::kernel::board::Cell;

/// The fields of a count of tours, and of `graph`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TourDetails {
    /// The tours of each symmetry class that has any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub symmetry_classes: Vec<ClassCount>,
    /// The open tours whose ends are a move apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reentrant: Option<TourCount>,
    /// The other open tours.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub not_reentrant: Option<TourCount>,
    /// The open tours of each pair of ends that has any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub by_ends: Vec<EndsCount>,
    /// For a `GraphQuestion`: the shape of its graph.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub graph: Option<Box<GraphShape>>,
}

/// The group under which solutions were compared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SymmetryGroup {
    /// What its members are, in words.
    pub name: String,
    /// How many there are.
    #[serde(with = "crate::kernel::decimal")]
    pub order: BigUint,
}

impl SymmetryGroup {
    /// The turns and reflections that keep a question, if there are so many.
    pub(crate) fn of_turns(order: u32) -> Self {
        let name = if order == 1 { "the identity alone" } else { "turns and reflections" };
        Self { name: name.into(), order: order.into() }
    }
}

/// A number of tours, and of their orbits if those were asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TourCount {
    /// The tours.
    #[serde(with = "crate::kernel::decimal")]
    pub count: BigUint,
    /// Their orbits.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        with = "crate::kernel::decimal::optional"
    )]
    pub distinct: Option<BigUint>,
}

/// All the symmetry that a tour has, up to turning the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SymmetryClass {
    /// No symmetry.
    Asymmetric,
    /// Of an open tour. A closed one is Eulerian or Bergholtian.
    HalfTurn,
    /// A half turn that keeps a closed tour's direction.
    Eulerian,
    /// A half turn that reverses it.
    Bergholtian,
    /// A reflection of the ranks or of the files.
    Mirror,
    /// A reflection in a diagonal.
    Diagonal,
    /// A quarter turn.
    QuarterTurn,
    /// Reflections of the ranks and of the files.
    BothMirrors,
    /// Reflections in both diagonals.
    BothDiagonals,
    /// All eight turns and reflections.
    Full,
}

impl SymmetryClass {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Asymmetric => "asymmetric",
            Self::HalfTurn => "half-turn",
            Self::Eulerian => "eulerian",
            Self::Bergholtian => "bergholtian",
            Self::Mirror => "mirror",
            Self::Diagonal => "diagonal",
            Self::QuarterTurn => "quarter-turn",
            Self::BothMirrors => "both-mirrors",
            Self::BothDiagonals => "both-diagonals",
            Self::Full => "full",
        }
    }
}

/// The tours of one symmetry class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClassCount {
    /// The class.
    pub symmetry: SymmetryClass,
    /// Its tours.
    #[serde(flatten)]
    pub all: TourCount,
    /// For open tours: those whose ends are a move apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reentrant: Option<TourCount>,
}

/// The tours between two cells. In a distinct count, also those between their images.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EndsCount {
    /// The two cells.
    pub ends: [Cell; 2],
    /// Its tours.
    #[serde(flatten)]
    pub all: TourCount,
}

/// The distinct solutions that have one kind of symmetry, and no more.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OrbitClass {
    /// `none`, or the name of a symmetry. Of two that a turn of the question exchanges, such as
    /// `diagonal` and `antidiagonal`, the first stands for both.
    pub symmetry: String,
    /// How many different images each solution has, itself included.
    pub size: u32,
    /// How many such orbits there are.
    #[serde(with = "crate::kernel::decimal")]
    pub count: BigUint,
}

/// The shape of a move graph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphShape {
    /// The number of cells.
    pub cells: u64,
    /// The number of moves.
    pub moves: u64,
    /// Whether the piece can go from any cell to any other.
    pub connected: bool,
    /// Whether the cells fall into two sets, such that every move changes the set.
    pub bipartite: bool,
    /// The cells that have no move, one move, and so on.
    pub degrees: Vec<u64>,
    /// The cells that have no move.
    pub isolated: Vec<Cell>,
    /// The cells that have one move. A tour must end at each.
    pub dead_ends: Vec<Cell>,
    /// The sets of two cells or more that the piece cannot leave, the largest first.
    pub components: Vec<Component>,
    /// The moves that a tour must use because some cell has, or is left with, no others.
    pub forced_moves: Vec<[Cell; 2]>,
    /// The circuits that forced moves form by themselves, each in order.
    pub forced_circuits: Vec<Vec<Cell>>,
    /// The cells at which three forced moves or more meet.
    pub snags: Vec<Snag>,
}

/// What a component looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ComponentKind {
    /// Two cells have one move, and the others two.
    Path,
    /// Every cell has two moves.
    Circuit,
    /// Some cell has three moves or more.
    Branched,
}

/// A set of cells within which the piece can go anywhere, and which it cannot leave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Component {
    /// Its shape.
    pub kind: ComponentKind,
    /// The number of cells.
    pub size: u64,
    /// The number of moves.
    pub moves: u64,
    /// In order along a path or a circuit; otherwise rank by rank.
    pub cells: Vec<Cell>,
}

/// A cell at which too many forced moves meet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Snag {
    /// Where they meet.
    pub cell: Cell,
    /// The far ends of those moves.
    pub forced_from: Vec<Cell>,
}
