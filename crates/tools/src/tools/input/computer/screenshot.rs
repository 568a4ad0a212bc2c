use tabwright_browser::{
    Result,
    input::{Input, scroll, target},
    outline::{self, OutlineOptions},
    screenshot::{self, Format, MissingContent, Screenshot, ScreenshotArea, ScreenshotOptions},
};
use tabwright_protocol::{agent::Image, page::Rect};

use super::Computer;
use crate::{
    arguments::{self, OutputName},
    dispatch::ToolContext,
    response::{Data, Reply},
};

const OUTLINE_CHARS: usize = 2_000;

impl Computer {
    pub(super) async fn screenshot(&self, context: &ToolContext, input: &Input<'_>) -> Result<Reply> {
        let page = context.page()?;
        let is_png = |name: &OutputName| name.format() == arguments::Format::Png;
        let for_file =
            context.shared.output_file.as_ref().map(|name| if is_png(name) { Format::Png } else { Format::Jpeg });
        let requested = match (self.target(), self.region) {
            (Some(target), _) => {
                let mut found = target::find(input, target).await?;
                context.observer.examine_targets(page).await;
                scroll::into_view(input, &mut found).await?;
                ScreenshotArea::Element(Box::new(found.element))
            }
            (None, Some(region)) => {
                let scale = screenshot::coordinate_scale(page).await?;
                let [x, y, right, bottom] = region.map(|pixels| pixels / scale);
                ScreenshotArea::Region(Rect { x, y, width: right - x, height: bottom - y })
            }
            (None, None) if self.full_page => ScreenshotArea::FullPage,
            (None, None) => ScreenshotArea::Viewport,
        };
        let options = ScreenshotOptions {
            cursor: self.cursor,
            marks: self.marks,
            device_pixels: self.device_pixels || self.action == super::Action::Zoom,
            for_file,
        };
        let shot = screenshot::capture(page, &requested, options).await?;

        let mut reply = Reply::saying(caption(context, &requested, &shot).await?);
        if shot.omitted_height >= 1.0 {
            let remedy = if for_file.is_some() { "" } else { "; output_file saves more, or scroll there" };
            reply = reply.note(format!("the last {:.0} px are left out{remedy}", shot.omitted_height));
        }
        if shot.masks > 0 {
            reply = reply.note(format!("painted grey: {} (secret fields, or frames of other sites)", shot.masks));
        }
        if self.marks {
            reply = reply.note(match shot.unmarked {
                0 => format!("controls marked: {}; label N is ref_N", shot.marked),
                more => format!("controls marked: {}; label N is ref_N; zoom in for the other {more}", shot.marked),
            });
        }
        if self.full_page {
            let missing = screenshot::find_missing_content(page).await?;
            reply = missing_content_notes(&missing, &shot).into_iter().fold(reply, Reply::note);
        }
        if let (Some(_), [image]) = (for_file, &shot.images[..]) {
            return Ok(reply.data(Data::Bytes(image.bytes()?)));
        }
        if let ScreenshotArea::Element(element) = requested {
            let url = element.document.url.clone();
            let outline =
                outline::read(page, OutlineOptions { scope: Some(*element), ..OutlineOptions::within(OUTLINE_CHARS) });
            reply = reply.page(&url, outline.await.unwrap_or_default());
        }
        let images = shot.images.into_iter().map(|it| Image { mime_type: "image/jpeg".into(), base64: it.base64 });
        Ok(images.fold(reply, Reply::image))
    }
}

fn missing_content_notes(missing: &MissingContent, Screenshot { view, .. }: &Screenshot) -> Vec<String> {
    let mut panes: Vec<_> = (missing.panes.iter())
        .map(|(element, pane)| {
            let side = if pane.vertical { "height" } else { "width" };
            format!("{element} ({:.0} of {:.0} px in {side})", pane.shown, pane.total)
        })
        .collect();
    panes.extend((missing.unlisted_panes > 0).then(|| format!("{} more panes", missing.unlisted_panes)));
    panes.extend(missing.has_pdf.then(|| "the PDF".to_owned()));

    let mut notes = Vec::new();
    if !panes.is_empty() {
        notes.push(format!("shown only in part: {}; scroll there and take another screenshot", panes.join(", ")));
    }
    if missing.unloaded > 0 {
        notes.push(format!("images or frames that are missing until you scroll to them: {}", missing.unloaded));
    } else if view.page_height > view.viewport.y + view.viewport.height + 1.0 {
        // Nothing shows from outside that a script would load more.
        notes.push("whatever the page loads or draws only on scrolling is missing until you scroll there".to_owned());
    }
    notes
}

/// Coordinates always refer to a screenshot of the viewport, so the caption of any other screenshot says which
/// coordinates it covers.
async fn caption(
    context: &ToolContext,
    requested: &ScreenshotArea,
    Screenshot { images, area, view, .. }: &Screenshot,
) -> Result<String> {
    let size = images.first().map(|first| format!("{}×{}", first.width, first.height)).unwrap_or_default();
    let size = if images.len() > 1 { format!("{} tiles of up to {size}", images.len()) } else { size };
    let what = match requested {
        ScreenshotArea::Viewport if view.page_height <= view.viewport.height => {
            return Ok(format!("screenshot {size}"));
        }
        ScreenshotArea::Viewport => {
            return Ok(format!("screenshot {size}, from {:.0} of {:.0} px down", view.viewport.y, view.page_height));
        }
        ScreenshotArea::FullPage => "the page".to_owned(),
        ScreenshotArea::Element(element) => element.to_string(),
        ScreenshotArea::Region(_) => "a region".to_owned(),
    };
    let scale = screenshot::coordinate_scale(context.page()?).await?;
    let corners = [area.x, area.y, area.x + area.width, area.y + area.height].map(|css| (css * scale).round() as i64);
    Ok(format!("screenshot of {what}, {size}; as coordinates it spans {corners:?}"))
}
