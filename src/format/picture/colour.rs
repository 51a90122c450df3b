//! The palette. Its hues are Okabe and Ito's, which colour-blind readers can tell apart.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Colour(pub(super) [u8; 3]);

impl Colour {
    /// Borders and text.
    pub const INK: Self = Self([0x1C; 3]);
    pub const BLACK: Self = Self([0x2B, 0x2B, 0x2B]);
    pub const WHITE: Self = Self([0xFF, 0xFF, 0xFF]);
    pub const BLUE: Self = Self([0x00, 0x72, 0xB2]);
    pub const RED: Self = Self([0xD5, 0x5E, 0x00]);
    pub const GREEN: Self = Self([0x00, 0x9E, 0x73]);
    pub const ORANGE: Self = Self([0xE6, 0x9F, 0x00]);
    pub const PURPLE: Self = Self([0xCC, 0x79, 0xA7]);
    pub const SKY: Self = Self([0x56, 0xB4, 0xE9]);

    /// Each hue with a grey of its own, since several are about equally light.
    const HUES: [(Self, u8); 6] = [
        (Self::BLUE, 0),
        (Self::RED, 100),
        (Self::GREEN, 50),
        (Self::ORANGE, 200),
        (Self::PURPLE, 135),
        (Self::SKY, 170),
    ];

    pub const HUE_COUNT: usize = Self::HUES.len();

    /// One of a series of hues, for classes of cells, components or armies. The series repeats.
    pub fn nth(index: usize) -> Self {
        Self::HUES[index % Self::HUES.len()].0
    }

    /// The grey that stands for it in print.
    pub(super) fn grey(self) -> Self {
        let hues = Self::HUES.map(|(hue, grey)| (hue, Self([grey; 3])));
        let tints = hues.map(|(hue, grey)| (hue.pale(), grey.pale()));
        let chosen = hues.into_iter().chain(tints).find(|pair| pair.0 == self);
        chosen.map_or(Self([self.lightness(); 3]), |pair| pair.1)
    }

    fn lightness(self) -> u8 {
        let [red, green, blue] = self.0.map(u32::from);
        ((3 * red + 6 * green + blue) / 10) as u8
    }

    /// The tint that a cell is shaded with, light enough to write on.
    pub fn pale(self) -> Self {
        Self(self.0.map(|channel| 255 - ((255 - u16::from(channel)) * 2 / 5) as u8))
    }

    /// Black or white, whichever shows on this colour.
    pub(super) fn contrast(self) -> Self {
        if self.lightness() > 140 { Self::BLACK } else { Self::WHITE }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}
