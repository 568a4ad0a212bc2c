use tabwright_browser::{OutlineOptions, Result, input::Hands, screenshot::{Format, Framing, Shot, ShotOptions}};
use tabwright_protocol::{agent::Image, page::Rect};

use super::Computer;
use crate::{dispatch::ToolContext, arguments::{self, OutputName}, response::{Data, Reply}};

const OUTLINE_CHARS: usize = 2_000;

impl Computer {
    pub(super) async fn picture(&self, context: &ToolContext, hands: &Hands<'_>) -> Result<Reply> {
        let page = context.page()?;
        let is_png = |name: &OutputName| name.format() == arguments::Format::Png;
        let for_file =
            context.shared.output_file.as_ref().map(|name| if is_png(name) { Format::Png } else { Format::Jpeg });
        let framing = match (self.target(), self.region) {
            (Some(target), _) => {
                let mut subject = hands.find(target).await?;
                context.observer.examine_targets(page).await;
                hands.scroll_to(&mut subject).await?;
                Framing::Element(subject.element)
            }
            (None, Some(region)) => {
                let scale = page.coordinate_scale().await?;
                let [x, y, right, bottom] = region.map(|pixels| pixels / scale);
                Framing::Region(Rect { x, y, width: right - x, height: bottom - y })
            }
            (None, None) if self.full_page => Framing::FullPage,
            (None, None) => Framing::Viewport,
        };
        let options = ShotOptions {
            cursor: self.cursor,
            device_pixels: self.device_pixels || self.action == super::Action::Zoom,
            for_file,
        };
        let shot = page.screenshot(&framing, options).await?;

        let mut reply = Reply::saying(caption(context, &framing, &shot).await?);
        if shot.left_out >= 1.0 {
            let remedy = if for_file.is_some() { "" } else { "; output_file saves more, or scroll there" };
            reply = reply.note(format!("the last {:.0} px are left out{remedy}", shot.left_out));
        }
        if shot.masks > 0 {
            reply = reply.note(format!("painted grey: {} (secret fields, or frames of other sites)", shot.masks));
        }
        if let (Some(_), [picture]) = (for_file, &shot.pictures[..]) {
            return Ok(reply.data(Data::Bytes(picture.bytes()?)));
        }
        if let Framing::Element(element) = framing {
            let url = element.document.url.clone();
            let outline =
                page.outline(OutlineOptions { scope: Some(element), ..OutlineOptions::within(OUTLINE_CHARS) });
            reply = reply.page(&url, outline.await.unwrap_or_default());
        }
        let images = shot.pictures.into_iter().map(|it| Image { mime_type: "image/jpeg".into(), base64: it.base64 });
        Ok(images.fold(reply, Reply::image))
    }
}

/// Only a picture of the viewport gives coordinates, so the others say where they lie in one.
async fn caption(context: &ToolContext, framing: &Framing, Shot { pictures, area, view, .. }: &Shot) -> Result<String> {
    let size = pictures.first().map(|first| format!("{}×{}", first.width, first.height)).unwrap_or_default();
    let size = if pictures.len() > 1 { format!("{} tiles of up to {size}", pictures.len()) } else { size };
    let what = match framing {
        Framing::Viewport if view.page_height <= view.viewport.height => return Ok(format!("screenshot {size}")),
        Framing::Viewport => {
            return Ok(format!("screenshot {size}, from {:.0} of {:.0} px down", view.viewport.y, view.page_height));
        }
        Framing::FullPage => "the page".to_owned(),
        Framing::Element(element) => element.to_string(),
        Framing::Region(_) => "a region".to_owned(),
    };
    let scale = context.page()?.coordinate_scale().await?;
    let corners = [area.x, area.y, area.x + area.width, area.y + area.height].map(|css| (css * scale).round() as i64);
    Ok(format!("screenshot of {what}, {size}; as coordinates it spans {corners:?}"))
}
