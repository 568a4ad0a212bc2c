//! Runs a page's drawing instructions, and records which glyphs they put where.

use std::collections::HashSet;

use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, SoftMask, TransformExt,
    font::{self, GlyphRun},
    hayro_cmap::{BfString, WritingMode},
    hayro_syntax::{
        object::{self, Dict},
        page::Page,
    },
    interpret_page,
    kurbo::{BezPath, Point, Rect, Vec2},
};

/// Fonts measure glyphs in thousandths of the font size.
const EM: f64 = 1000.0;

/// Lengths are in points, and y grows downwards.
pub(crate) struct Glyph {
    pub text: String,
    pub start: Point,
    pub end: Point,
    /// The direction of writing, as a unit vector.
    pub direction: Vec2,
    pub size: f64,
    pub is_invisible: bool,
}

/// The page's glyphs in the order in which they are drawn, and whether it has an image.
pub(crate) fn collect<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> (Vec<Glyph>, bool) {
    let (width, height) = page.render_dimensions();
    let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
    let transform = page.initial_transform(true).to_kurbo();
    let mut context = Context::new(transform, bounds, cache, page.xref(), InterpreterSettings::default());
    let mut recorder = Recorder::default();
    interpret_page(page, &mut context, &mut recorder);

    let Recorder { mut glyphs, has_image, .. } = recorder;
    // Text that nobody can see is left out, except for the invisible text that OCR lays over a scan.
    glyphs.retain(|glyph| {
        bounds.inflate(glyph.size, glyph.size).contains(glyph.start) && (has_image || !glyph.is_invisible)
    });
    (glyphs, has_image)
}

#[derive(Default)]
struct Recorder {
    glyphs: Vec<Glyph>,
    has_image: bool,
    /// Outlined and imitation bold text is drawn twice in the same place.
    drawn: HashSet<(String, [i64; 2])>,
    /// For each open section of marked content, its first glyph and the text that the PDF says it stands for.
    sections: Vec<(usize, Option<String>)>,
}

impl Device<'_> for Recorder {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, '_>, props: DrawProps<'_>, mode: &DrawMode) {
        for glyph in run.glyphs() {
            let text = match glyph.as_unicode() {
                Some(BfString::Char(character)) => character.to_string(),
                Some(BfString::String(text)) => text,
                None => char::REPLACEMENT_CHARACTER.to_string(),
            };
            let width = match &**glyph {
                font::Glyph::Outline(glyph) => glyph.advance_width(),
                font::Glyph::Type3(glyph) => glyph.advance_width(),
            };
            let (forward, advance) = match run.writing_mode() {
                WritingMode::Horizontal => (Vec2::new(1.0, 0.0), width.map_or(EM / 2.0, f64::from)),
                WritingMode::Vertical => (Vec2::new(0.0, -1.0), EM),
            };
            let transform = props.transform * glyph.transform();
            let start = transform * Point::ZERO;
            let offset = |by: Vec2| transform * by.to_point() - start;
            let end = start + offset(forward * advance);
            // A Type 3 font can use any unit, so its nominal size may be far too small.
            let size = offset(Vec2::new(0.0, EM)).length().max(start.distance(end));
            let place = [start.x, start.y].map(|at| (at / size * 10.0).round() as i64);
            if size.is_normal() && self.drawn.insert((text.clone(), place)) {
                let (direction, is_invisible) = (offset(forward).normalize(), matches!(mode, DrawMode::Invisible));
                self.glyphs.push(Glyph { text, start, end, direction, size, is_invisible });
            }
        }
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let actual_text = properties.and_then(|properties| properties.get::<object::String<'_>>(b"ActualText"));
        self.sections.push((self.glyphs.len(), actual_text.and_then(|text| decode(text.as_bytes()))));
    }

    fn end_marked_content(&mut self) {
        if let Some((first, Some(text))) = self.sections.pop()
            && let Some(last) = self.glyphs.get(first..).and_then(<[_]>::last)
        {
            (self.glyphs[first].end, self.glyphs[first].text) = (last.end, text);
            self.glyphs.truncate(first + 1);
        }
    }

    fn draw_image(&mut self, _: Image<'_, '_>, _: ImageDrawProps<'_>) {
        self.has_image = true;
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'_>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'_>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_transparency_group(&mut self) {}
}

/// Decodes UTF-16 and UTF-8, which includes ASCII. For any other encoding the glyphs' own text is used.
fn decode(text: &[u8]) -> Option<String> {
    match text.strip_prefix(b"\xfe\xff") {
        Some(units) => {
            char::decode_utf16(units.as_chunks().0.iter().copied().map(u16::from_be_bytes)).map(Result::ok).collect()
        }
        None => Some(str::from_utf8(text).ok()?.trim_start_matches('\u{feff}').to_owned()),
    }
}
