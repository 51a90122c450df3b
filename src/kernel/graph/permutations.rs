//! A group of at most 64 elements, and its action on vertices. A cube has 48 symmetries.

use std::ops::{BitAnd, BitOr};
use std::sync::OnceLock;

/// A member of a [`Group`], by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Element(pub u8);

impl Element {
    pub const IDENTITY: Self = Self(0);
}

/// Some elements: mostly a subgroup, but also a conjugacy class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Subset(u64);

impl Subset {
    pub const TRIVIAL: Self = Self(1);

    /// The elements in order, so that a subgroup's identity is first.
    pub fn iter(self) -> impl Iterator<Item = Element> + Clone {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let lowest = rest.trailing_zeros();
            rest &= rest.checked_sub(1)?;
            Some(Element(lowest as u8))
        })
    }

    pub fn has(self, element: Element) -> bool {
        self.0 >> element.0 & 1 == 1
    }

    pub fn order(self) -> u32 {
        self.0.count_ones()
    }

    pub fn includes(self, other: Self) -> bool {
        self & other == other
    }

    pub fn filter(self, keep: impl Fn(Element) -> bool) -> Self {
        self.iter().filter(|&element| keep(element)).collect()
    }
}

impl BitAnd for Subset {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Subset {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl<E: Into<Element>> FromIterator<E> for Subset {
    fn from_iter<I: IntoIterator<Item = E>>(elements: I) -> Self {
        Self(elements.into_iter().fold(0, |bits, element| bits | 1 << element.into().0))
    }
}

/// A finite group, as its multiplication table.
pub struct Group {
    products: Vec<Vec<Element>>,
}

impl Group {
    /// The group whose elements act as `apply` says. Only the identity may fix `probe`, so that its
    /// image tells the elements apart.
    pub fn of_action<P: PartialEq>(order: u8, probe: P, apply: impl Fn(Element, &P) -> P) -> Self {
        assert!(u32::from(order) <= u64::BITS, "a subset has one bit for each element");
        let images: Vec<P> = (0..order).map(|element| apply(Element(element), &probe)).collect();
        let element_of = |image: P| {
            let found = images.iter().position(|known| *known == image);
            Element(found.expect("a group is closed under composition") as u8)
        };
        let row = |second| images.iter().map(|at| element_of(apply(Element(second), at))).collect();
        Self { products: (0..order).map(row).collect() }
    }

    /// The element that does `second` after `first`.
    pub fn compose(&self, second: Element, first: Element) -> Element {
        self.products[usize::from(second.0)][usize::from(first.0)]
    }

    pub fn inverse(&self, element: Element) -> Element {
        let row = &self.products[usize::from(element.0)];
        Element(row.iter().take_while(|&&product| product != Element::IDENTITY).count() as u8)
    }

    /// The least power of the element that is the identity.
    pub fn period(&self, element: Element) -> u32 {
        let powers = std::iter::successors(Some(element), |&at| Some(self.compose(element, at)));
        1 + powers.take_while(|&power| power != Element::IDENTITY).count() as u32
    }
}

/// A subgroup that permutes the vertices. An element's images are tabulated at its first use, so a
/// large graph pays only for the symmetries that a question needs.
pub struct Permutations<'a> {
    pub group: &'a Group,
    /// The elements that act.
    pub members: Subset,
    vertices: u32,
    apply: Box<dyn Fn(Element, u32) -> u32 + Send + Sync + 'a>,
    images: Vec<OnceLock<Vec<u32>>>,
}

impl<'a> Permutations<'a> {
    pub fn new(
        group: &'a Group,
        members: Subset,
        vertices: u32,
        apply: impl Fn(Element, u32) -> u32 + Send + Sync + 'a,
    ) -> Self {
        let images = vec![OnceLock::new(); group.products.len()];
        Self { group, members, vertices, apply: Box::new(apply), images }
    }

    /// Where a member takes a vertex.
    pub fn image(&self, member: Element, vertex: u32) -> u32 {
        if member == Element::IDENTITY {
            return vertex;
        }
        let tabulate = || (0..self.vertices).map(|vertex| (self.apply)(member, vertex)).collect();
        self.images[usize::from(member.0)].get_or_init(tabulate)[vertex as usize]
    }

    /// The images of a vertex under a subgroup, with repeats, itself first.
    pub fn orbit(&self, subgroup: Subset, vertex: u32) -> impl Iterator<Item = u32> + Clone {
        subgroup.iter().map(move |member| self.image(member, vertex))
    }
}
