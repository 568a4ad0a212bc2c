//! Draws a box around each control on a screenshot, with the number of its ref in the same colour.

use font8x8::legacy::BASIC_LEGACY;
use image::{Rgb, RgbImage};
use tabwright_protocol::page::Rect;

use crate::dom::{Ref, intersection};

/// Each is dark enough for white digits. Neighbours get different ones, which shows whose label is whose.
const COLORS: [[u8; 3]; 6] = [[200, 0, 0], [0, 70, 200], [0, 110, 40], [140, 0, 170], [160, 80, 0], [0, 100, 120]];
const DIGIT_COLOR: Rgb<u8> = Rgb([255, 255, 255]);
/// The font's cell, whose last row and column are blank.
const CELL: f64 = 8.0;
const PADDING: f64 = 2.0;
/// A label that hides another label is this many times worse than one that hides a control.
const LABEL_OVERLAP_COST: f64 = 20.0;

/// `controls` and `area`, which is what the canvas shows, are in CSS pixels.
pub(super) fn draw(canvas: &mut RgbImage, area: Rect, controls: &[(Ref, Rect)]) {
    let whole = Rect { x: 0.0, y: 0.0, width: canvas.width().into(), height: canvas.height().into() };
    let scale = whole.width / area.width;
    let dot = scale.round().clamp(1.0, 2.0);
    let in_pixels = |Rect { x, y, width, height }| Rect {
        x: ((x - area.x) * scale).round(),
        y: ((y - area.y) * scale).round(),
        width: (width * scale).round(),
        height: (height * scale).round(),
    };
    let boxes: Vec<_> = controls.iter().map(|(_, bounds)| in_pixels(*bounds)).collect();
    let colors = || COLORS.into_iter().map(Rgb).cycle();
    for (bounds, color) in boxes.iter().zip(colors()) {
        draw_border(canvas, *bounds, dot, color);
    }
    let mut labels = Vec::new();
    for (((Ref(number), _), bounds), color) in controls.iter().zip(&boxes).zip(colors()) {
        let digits = number.to_string();
        let size = [digits.len() as f64, 1.0].map(|cells| (cells * CELL - 1.0 + 2.0 * PADDING) * dot);
        let label = place_label(size, *bounds, whole, &boxes, &labels);
        draw_label(canvas, label, &digits, dot, color);
        labels.push(label);
    }
}

/// Of the places that touch the control, picks the first that hides least.
fn place_label([width, height]: [f64; 2], control: Rect, whole: Rect, boxes: &[Rect], labels: &[Rect]) -> Rect {
    let Rect { x: left, y: top, .. } = control;
    let (right, bottom) = (left + control.width, top + control.height);
    let corners = [
        (left - width, top),
        (left, top - height),
        (right, top),
        (left, bottom),
        (right - width, top - height),
        (right - width, bottom),
        (right - width, top),
        (left, top),
        (right - width, bottom - height),
    ];
    let places = corners.map(|(x, y)| Rect {
        x: x.min(whole.width - width).max(0.0),
        y: y.min(whole.height - height).max(0.0),
        width,
        height,
    });
    let cost = |place: &Rect| {
        let hidden = |other: &Rect| intersection(*place, *other).map_or(0.0, |it| it.width * it.height);
        // Hiding a corner of a large control matters less than hiding most of an icon.
        let of_controls: f64 = boxes.iter().map(|it| hidden(it) / (it.width * it.height).max(1.0)).sum();
        of_controls + labels.iter().map(hidden).sum::<f64>() / (width * height) * LABEL_OVERLAP_COST
    };
    places.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).expect("there are places")
}

fn draw_border(canvas: &mut RgbImage, bounds: Rect, thickness: f64, color: Rgb<u8>) {
    for y in [bounds.y, bounds.y + bounds.height - thickness] {
        fill(canvas, Rect { y, height: thickness, ..bounds }, color);
    }
    for x in [bounds.x, bounds.x + bounds.width - thickness] {
        fill(canvas, Rect { x, width: thickness, ..bounds }, color);
    }
}

fn draw_label(canvas: &mut RgbImage, label: Rect, digits: &str, dot: f64, color: Rgb<u8>) {
    fill(canvas, label, color);
    // The font's zero has a slash, with which it looks like an eight at this size.
    for (position, digit) in digits.replace('0', "O").bytes().enumerate() {
        for (row, bits) in BASIC_LEGACY[usize::from(digit)].into_iter().enumerate() {
            for column in (0..8).filter(|column| bits >> column & 1 == 1) {
                let x = label.x + (PADDING + position as f64 * CELL + f64::from(column)) * dot;
                let y = label.y + (PADDING + row as f64) * dot;
                fill(canvas, Rect { x, y, width: dot, height: dot }, DIGIT_COLOR);
            }
        }
    }
}

fn fill(canvas: &mut RgbImage, Rect { x, y, width, height }: Rect, color: Rgb<u8>) {
    for row in y as u32..((y + height) as u32).min(canvas.height()) {
        for column in x as u32..((x + width) as u32).min(canvas.width()) {
            canvas.put_pixel(column, row, color);
        }
    }
}
