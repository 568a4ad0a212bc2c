//! Renders a run as a single HTML file, with no scripts and no external resources.

use tabwright_policy::masking::escape_html;

use crate::workflow::{
    record::{StepTarget, screenshot::Screenshot},
    run::{ExecutedStep, Run},
};

const STYLE: &str = include_str!("report.css");
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/// Masks and escapes text. Any text from a page, an agent or a macro must pass through it.
type ToHtml<'a> = &'a dyn Fn(&str) -> String;

pub fn render(run: &Run, mask: &dyn Fn(&str) -> String) -> String {
    let to_html: ToHtml = &|text| escape_html(&mask(text));
    let title = to_html(run.workflow.name.as_deref().unwrap_or(&run.id));
    let seconds: f64 = run.trace.iter().map(|step| step.duration.as_secs_f64()).sum();
    let outcome = if run.failure.is_some() { "failed" } else { "finished" };
    let began = run.began.strftime("%Y-%m-%d %H:%M:%S UTC");
    let no_screenshots_hint = if run.takes_screenshots {
        ""
    } else {
        "<p>Pictures are taken only if the run itself is given an .html or .gif file.</p>"
    };
    let steps: String = run.trace.iter().map(|step| step_section(step, to_html)).collect();
    let image = figure(run.final_screenshot.as_deref(), None);
    let extension = match &run.failure {
        Some((at, cause)) => format!(
            "<section class=\"failed\">{image}<div><h2>{} failed: {}</h2><p>{}</p>{}</div></section>",
            at.number,
            cause.code(),
            to_html(&cause.to_string()),
            block("Page", &cause.page_text().unwrap_or_default(), to_html)
        ),
        None if image.is_empty() => String::new(),
        None => format!("<section>{image}<div><h2>At the end</h2></div></section>"),
    };
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{CONTENT_SECURITY_POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n<title>{title}</title>\n<style>\n{STYLE}</style>\n\
         <header><h1>{title}</h1><p><b class=\"{outcome}\">{outcome}</b> · {} steps · {seconds:.1} s · {began}</p>{no_screenshots_hint}</header>\n\
         {steps}{extension}\n</html>\n",
        run.trace.len()
    )
}

fn step_section(step: &ExecutedStep, to_html: ToHtml) -> String {
    let notes = step.reply_notes();
    let (headline, rest) = notes.split_first().unwrap_or((&"read the page", &[]));
    let image = figure(step.record.screenshot.as_deref(), step.record.target);
    // The requests are shown in a block of their own below.
    let remarks = rest.iter().filter(|note| !note.starts_with("requests: "));
    let remarks: String = remarks.map(|note| format!("<p>{}</p>", to_html(note))).collect();
    format!(
        "<section>{image}<div><h2>{}. {}</h2><small>{} ms</small>{remarks}{}{}</div></section>\n",
        step.at.number,
        to_html(headline),
        step.duration.as_millis(),
        block("Page", &step.page_text(), to_html),
        block("Requests", &step.record.requests.join("\n"), to_html),
    )
}

fn block(heading: &str, text: &str, to_html: ToHtml) -> String {
    if text.is_empty() { String::new() } else { format!("<h3>{heading}</h3><pre>{}</pre>", to_html(text)) }
}

fn figure(screenshot: Option<&Screenshot>, target: Option<StepTarget>) -> String {
    let Some(screenshot) = screenshot else { return String::new() };
    let percent_x = |css: f64| format!("{:.2}%", css * 100.0 / screenshot.width);
    let percent_y = |css: f64| format!("{:.2}%", css * 100.0 / screenshot.height);
    let marks = target.map(|StepTarget { point, bounds }| {
        let [left, width, x] = [bounds.x, bounds.width, point.x].map(percent_x);
        let [top, height, y] = [bounds.y, bounds.height, point.y].map(percent_y);
        format!(
            "<i class=\"bounds\" style=\"left:{left};top:{top};width:{width};height:{height}\"></i>\
             <i class=\"point\" style=\"left:{x};top:{y}\"></i>"
        )
    });
    let alt = if target.is_some() { "The page before the step, with its target marked" } else { "The page" };
    format!(
        "<figure><img alt=\"{alt}\" src=\"data:image/jpeg;base64,{}\">{}</figure>",
        screenshot.image.base64,
        marks.unwrap_or_default()
    )
}
