//! What a picture is made of, whatever file it goes into. x runs right and y down.

use super::Colour;

pub type Point = (f64, f64);

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// An outline, in the notation of SVG's paths.
    Path(String, Paint),
    Circle(Point, f64, Paint),
    Text(Text),
    /// Shapes that are scaled and then moved, and cut off outside a width and a height from 0,0.
    Group {
        origin: Point,
        scale: f64,
        clip: Option<Point>,
        shapes: Vec<Shape>,
    },
    /// The same shapes, moved to each of many places.
    Copies(Vec<Shape>, Vec<(i64, i64)>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Paint {
    pub fill: Option<Colour>,
    /// A colour and a width. Ends and corners are round.
    pub stroke: Option<(Colour, f64)>,
    pub is_dashed: bool,
    /// Whether two parts of an outline cancel where they overlap.
    pub is_even_odd: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub words: String,
    /// The anchor's place on the baseline.
    pub at: Point,
    pub anchor: Anchor,
    pub size: f64,
    pub face: Face,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Face {
    Plain,
    Bold,
    /// Of fixed width, with every space kept, for tables.
    Fixed,
    /// Plain on white, to be read where a line passes.
    Backed,
}

impl Paint {
    pub fn fill(colour: Colour) -> Self {
        Self { fill: Some(colour), ..Self::default() }
    }

    pub fn stroke(colour: Colour, width: f64) -> Self {
        Self::default().outlined(colour, width)
    }

    pub fn outlined(self, colour: Colour, width: f64) -> Self {
        Self { stroke: Some((colour, width)), ..self }
    }
}

impl Shape {
    pub fn rectangle((x, y): Point, (width, height): Point, paint: Paint) -> Self {
        Self::Path(format!("M{x} {y}h{width:.1}v{height:.1}h-{width:.1}z"), paint)
    }

    pub fn text(words: impl ToString, at: Point, anchor: Anchor, size: f64) -> Self {
        Self::Text(Text { words: words.to_string(), at, anchor, size, face: Face::Plain })
    }

    pub fn group(origin: Point, scale: f64, shapes: Vec<Self>) -> Self {
        Self::Group { origin, scale, clip: None, shapes }
    }

    /// Turns every colour into a grey.
    pub(super) fn make_grey(&mut self) {
        match self {
            Self::Path(_, paint) | Self::Circle(_, _, paint) => {
                paint.fill = paint.fill.map(Colour::grey);
                paint.stroke = paint.stroke.map(|(colour, width)| (colour.grey(), width));
            }
            Self::Group { shapes, .. } | Self::Copies(shapes, _) => {
                shapes.iter_mut().for_each(Self::make_grey)
            }
            Self::Text(_) => {}
        }
    }
}

/// A finished picture, on white. Its unit is a pixel.
pub struct Drawing {
    pub title: Option<String>,
    pub size: Point,
    pub shapes: Vec<Shape>,
}
