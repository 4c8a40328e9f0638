//! Typesets TeX as self-contained SVG.

use crate::error::{Error, Result};
use html_escape::encode_double_quoted_attribute as attribute;
use ratex_layout::{LayoutOptions, layout, to_display_list};
use ratex_svg::{SvgOptions, render_to_svg};

/// SVG units to the em. They are fine enough to be rounded to whole numbers.
const UNITS: f64 = 1000.0;
const PADDING: f64 = 0.05;

/// The maths font looks small beside the book's text at the same size.
const ENLARGE: f64 = 1.15;

pub fn display(tex: &str) -> Result<String> {
    Ok(format!("<span class=\"formula\">{}</span>", inline(tex)?))
}

pub fn inline(tex: &str) -> Result<String> {
    let nodes = ratex_parser::parse(tex)
        .map_err(|error| Error::new(error).at(format!("bad TeX in {tex:?}")))?;
    let shapes = to_display_list(&layout(&nodes, &LayoutOptions::default()));
    let options = SvgOptions {
        font_size: UNITS,
        padding: PADDING * UNITS,
        embed_glyphs: true,
        ..SvgOptions::default()
    };
    let svg = render_to_svg(&shapes, &options)
        .replace("rgba(0,0,0,1)", "currentColor");
    let elements = svg.split_once('>').map_or("", |(_, rest)| rest);
    let width = shapes.width + 2.0 * PADDING;
    let height = shapes.height + shapes.depth + 2.0 * PADDING;
    Ok(format!(
        "<svg class=\"maths\" role=\"img\" aria-label=\"{}\" \
         viewBox=\"0 0 {:.0} {:.0}\" \
         style=\"width:{:.2}em;vertical-align:{:.2}em\">{}",
        attribute(&spoken(tex)),
        width * UNITS,
        height * UNITS,
        width * ENLARGE,
        -(shapes.depth + PADDING) * ENLARGE,
        without_decimals(elements.trim_end())
    ))
}

/// Dropping the fractions of coordinates halves the size of a formula.
fn without_decimals(svg: &str) -> String {
    let mut parts = svg.split('.');
    let first = parts.next().unwrap_or_default();
    let rest =
        parts.map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit()));
    [first].into_iter().chain(rest).collect::<String>().replace('\n', "")
}

/// The formula without its layout commands, for screen readers.
fn spoken(tex: &str) -> String {
    const LAYOUT: [&str; 12] = [
        r"\begin{aligned}",
        r"\end{aligned}",
        r"\underbrace",
        r"\text",
        r"\bigl",
        r"\bigr",
        r"\quad",
        r"\,",
        r"\;",
        r"\\",
        "&",
        "\\",
    ];
    let tex =
        tex.replace(r"\leftarrow", " becomes ").replace(r"\frac", " fraction ");
    let plain =
        LAYOUT.iter().fold(tex, |text, command| text.replace(command, " "));
    plain
        .replace(['{', '}'], " ")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}
