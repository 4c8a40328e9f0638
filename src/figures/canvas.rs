//! A plotters drawing area with the few strokes that the figures need.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

pub type Point = (i32, i32);

/// Stands for the page's own text colour, whichever the theme.
pub const INK: RGBColor = RGBColor(1, 2, 3);
pub const DARK: RGBColor = RGBColor(24, 28, 36);

pub struct Canvas<'a>(pub DrawingArea<SVGBackend<'a>, Shift>);

/// Draws on a clear background, and returns the SVG elements.
pub fn paint((width, height): Point, draw: impl FnOnce(&Canvas)) -> String {
    let mut svg = String::new();
    let size = (width as u32, height as u32);
    draw(&Canvas(SVGBackend::with_string(&mut svg, size).into_drawing_area()));
    let elements = svg.split_once('>').map_or("", |(_, rest)| rest);
    elements
        .replace('\n', "")
        .replace("</svg>", "")
        .replace("#010203", "currentColor")
        .replace(" opacity=\"1\"", "")
        .replace(" stroke=\"none\"", "")
        .replace(" font-family=\"sans-serif\"", "")
}

/// Drawing into a string has no way to fail.
pub fn drawn<T, E: std::fmt::Debug>(result: Result<T, E>) -> T {
    result.expect("drawing into a string cannot fail")
}

/// Centred text of a size in pixels.
pub fn font(pixels: i32, colour: RGBColor) -> TextStyle<'static> {
    // plotters divides every size by 1.24.
    let font = ("sans-serif", f64::from(pixels) * 1.24).into_font();
    font.color(&colour).pos(Pos::new(HPos::Center, VPos::Center))
}

pub fn bold(style: TextStyle) -> TextStyle {
    TextStyle { font: style.font.style(FontStyle::Bold), ..style }
}

pub fn left(style: TextStyle) -> TextStyle {
    style.pos(Pos::new(HPos::Left, VPos::Center))
}

pub fn right(style: TextStyle) -> TextStyle {
    style.pos(Pos::new(HPos::Right, VPos::Center))
}

/// A generous guess at the width of some text.
pub fn text_width(text: &str, pixels: i32) -> i32 {
    text.chars().count() as i32 * pixels * 58 / 100
}

impl Canvas<'_> {
    pub fn text(&self, text: &str, at: Point, style: TextStyle) {
        drawn(self.0.draw_text(text, &style, at));
    }

    pub fn rect(&self, (x, y): Point, (w, h): Point, style: ShapeStyle) {
        drawn(self.0.draw(&Rectangle::new([(x, y), (x + w, y + h)], style)));
    }

    /// A thick outline. plotters draws a rectangle's only one pixel wide.
    pub fn ring(&self, (x, y): Point, (w, h): Point, colour: RGBColor) {
        let corners = [(x, y), (x + w, y), (x + w, y + h), (x, y + h)];
        self.line(
            &[&corners[..], &corners[..2]].concat(),
            colour.stroke_width(3),
        );
    }

    pub fn circle(&self, centre: Point, radius: i32, style: ShapeStyle) {
        drawn(self.0.draw(&Circle::new(centre, radius, style)));
    }

    pub fn polygon(&self, corners: &[Point], colour: RGBColor) {
        drawn(self.0.draw(&Polygon::new(corners, colour)));
    }

    pub fn line(&self, points: &[Point], style: ShapeStyle) {
        drawn(self.0.draw(&PathElement::new(points, style)));
    }

    /// An arrow whose head is `head` pixels long.
    pub fn arrow(&self, from: Point, to: Point, head: i32, colour: RGBColor) {
        let (dx, dy) = (f64::from(to.0 - from.0), f64::from(to.1 - from.1));
        let scale = f64::from(head) / (dx * dx + dy * dy).sqrt().max(1.0);
        let (dx, dy) = (dx * scale, dy * scale);
        let back = |side: f64| {
            let (x, y) = (dx + side * dy, dy - side * dx);
            (to.0 - x.round() as i32, to.1 - y.round() as i32)
        };
        let width = if head > 4 { 2 } else { 1 };
        self.line(&[from, back(0.0)], colour.stroke_width(width));
        self.polygon(&[to, back(0.6), back(-0.6)], colour);
    }
}
