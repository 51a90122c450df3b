//! The palette. Its hues are Okabe and Ito's, which colour-blind readers can tell apart.

use std::fmt;

/// Lines and text.
pub const INK: &str = "#1c1c1c";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Colour([u8; 3]);

impl Colour {
    pub const BLACK: Self = Self([0x2B, 0x2B, 0x2B]);
    pub const WHITE: Self = Self([0xFF, 0xFF, 0xFF]);
    pub const BLUE: Self = Self([0x00, 0x72, 0xB2]);
    pub const RED: Self = Self([0xD5, 0x5E, 0x00]);
    pub const GREEN: Self = Self([0x00, 0x9E, 0x73]);
    pub const ORANGE: Self = Self([0xE6, 0x9F, 0x00]);
    pub const PURPLE: Self = Self([0xCC, 0x79, 0xA7]);
    pub const SKY: Self = Self([0x56, 0xB4, 0xE9]);

    /// One of a series of hues, for classes of cells, components or armies. The series repeats.
    pub fn nth(index: usize) -> Self {
        let hues = [Self::BLUE, Self::RED, Self::GREEN, Self::ORANGE, Self::PURPLE, Self::SKY];
        hues[index % hues.len()]
    }

    /// The tint that a cell is shaded with, light enough to write on.
    pub fn pale(self) -> Self {
        Self(self.0.map(|channel| 255 - ((255 - u16::from(channel)) * 2 / 5) as u8))
    }

    /// Black or white, whichever shows on this colour.
    pub(super) fn contrast(self) -> Self {
        let [red, green, blue] = self.0.map(u32::from);
        if 3 * red + 6 * green + blue > 1400 { Self::BLACK } else { Self::WHITE }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}
