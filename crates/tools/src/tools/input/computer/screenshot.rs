use tabwright_browser::{
    Result,
    input::{Input, scroll, target},
    outline::{self, OutlineOptions},
    screenshot::{self, Format, Screenshot, ScreenshotArea, ScreenshotOptions},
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
    pub(super) async fn picture(&self, context: &ToolContext, hands: &Input<'_>) -> Result<Reply> {
        let page = context.page()?;
        let is_png = |name: &OutputName| name.format() == arguments::Format::Png;
        let for_file =
            context.shared.output_file.as_ref().map(|name| if is_png(name) { Format::Png } else { Format::Jpeg });
        let framing = match (self.target(), self.region) {
            (Some(target), _) => {
                let mut subject = target::find(hands, target).await?;
                context.observer.examine_targets(page).await;
                scroll::into_view(hands, &mut subject).await?;
                ScreenshotArea::Element(subject.element)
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
            device_pixels: self.device_pixels || self.action == super::Action::Zoom,
            for_file,
        };
        let shot = screenshot::capture(page, &framing, options).await?;

        let mut reply = Reply::saying(caption(context, &framing, &shot).await?);
        if shot.omitted_height >= 1.0 {
            let remedy = if for_file.is_some() { "" } else { "; output_file saves more, or scroll there" };
            reply = reply.note(format!("the last {:.0} px are left out{remedy}", shot.omitted_height));
        }
        if shot.masks > 0 {
            reply = reply.note(format!("painted grey: {} (secret fields, or frames of other sites)", shot.masks));
        }
        if let (Some(_), [picture]) = (for_file, &shot.images[..]) {
            return Ok(reply.data(Data::Bytes(picture.bytes()?)));
        }
        if let ScreenshotArea::Element(element) = framing {
            let url = element.document.url.clone();
            let outline =
                outline::read(page, OutlineOptions { scope: Some(element), ..OutlineOptions::within(OUTLINE_CHARS) });
            reply = reply.page(&url, outline.await.unwrap_or_default());
        }
        let images = shot.images.into_iter().map(|it| Image { mime_type: "image/jpeg".into(), base64: it.base64 });
        Ok(images.fold(reply, Reply::image))
    }
}

/// Only a picture of the viewport gives coordinates, so the others say where they lie in one.
async fn caption(
    context: &ToolContext,
    framing: &ScreenshotArea,
    Screenshot { images: pictures, area, view, .. }: &Screenshot,
) -> Result<String> {
    let size = pictures.first().map(|first| format!("{}×{}", first.width, first.height)).unwrap_or_default();
    let size = if pictures.len() > 1 { format!("{} tiles of up to {size}", pictures.len()) } else { size };
    let what = match framing {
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
