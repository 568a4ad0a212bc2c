//! A run as one HTML file that loads nothing and runs nothing.

use crate::workflow::{
    Run,
    record::{StepTarget, screenshot::Still},
    run::{Executed, reply::Censor},
};

const STYLE: &str = include_str!("report.css");
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

impl Censor {
    /// The only way by which text enters a report.
    fn html(&self, text: &str) -> String {
        self.mask(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
    }
}

impl Run {
    pub fn report(&self, censor: &Censor) -> String {
        let title = censor.html(self.workflow.name.as_deref().unwrap_or(&self.id));
        let seconds: f64 = self.trace.iter().map(|step| step.took.as_secs_f64()).sum();
        let outcome = if self.failure.is_some() { "failed" } else { "finished" };
        let began = self.began.strftime("%Y-%m-%d %H:%M:%S UTC");
        let unfilmed = if self.is_filmed {
            ""
        } else {
            "<p>Pictures are taken only if the run itself is given an .html or .gif file.</p>"
        };
        let steps: String = self.trace.iter().map(|step| step_section(step, censor)).collect();
        let picture = self.last_still.as_ref().map(|still| figure(still, None)).unwrap_or_default();
        let ending = match &self.failure {
            Some((at, cause)) => format!(
                "<section class=\"failed\">{picture}<div><h2>{} failed: {}</h2><p>{}</p>{}</div></section>",
                at.number,
                cause.code(),
                censor.html(&cause.to_string()),
                block("Page", &cause.page_text().unwrap_or_default(), censor)
            ),
            None if picture.is_empty() => String::new(),
            None => format!("<section>{picture}<div><h2>At the end</h2></div></section>"),
        };
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <meta name=\"viewport\" content=\"width=device-width\">\n<title>{title}</title>\n<style>\n{STYLE}</style>\n\
             <header><h1>{title}</h1><p><b class=\"{outcome}\">{outcome}</b> · {} steps · {seconds:.1} s · {began}</p>{unfilmed}</header>\n\
             {steps}{ending}\n</html>\n",
            self.trace.len()
        )
    }
}

fn step_section(step: &Executed, censor: &Censor) -> String {
    let said = step.notes_said();
    let (headline, rest) = said.split_first().unwrap_or((&"read the page", &[]));
    let picture = step.notes.still.as_ref().map(|still| figure(still, step.notes.spot)).unwrap_or_default();
    // The requests have a block of their own.
    let remarks = rest.iter().filter(|note| !note.starts_with("requests: "));
    let remarks: String = remarks.map(|note| format!("<p>{}</p>", censor.html(note))).collect();
    format!(
        "<section>{picture}<div><h2>{}. {}</h2><small>{} ms</small>{remarks}{}{}</div></section>\n",
        step.at.number,
        censor.html(headline),
        step.took.as_millis(),
        block("Page", &step.page_text(), censor),
        block("Requests", &step.notes.requests.join("\n"), censor),
    )
}

fn block(heading: &str, text: &str, censor: &Censor) -> String {
    if text.is_empty() { String::new() } else { format!("<h3>{heading}</h3><pre>{}</pre>", censor.html(text)) }
}

fn figure(still: &Still, spot: Option<StepTarget>) -> String {
    let across = |css: f64| format!("{:.2}%", css * 100.0 / still.width);
    let down = |css: f64| format!("{:.2}%", css * 100.0 / still.height);
    let marks = spot.map(|StepTarget { point, bounds }| {
        let (left, top, width, height) = (across(bounds.x), down(bounds.y), across(bounds.width), down(bounds.height));
        format!(
            "<i class=\"bounds\" style=\"left:{left};top:{top};width:{width};height:{height}\"></i>\
             <i class=\"point\" style=\"left:{};top:{}\"></i>",
            across(point.x),
            down(point.y)
        )
    });
    let alt = if spot.is_some() { "The page before the step, with its target marked" } else { "The page" };
    format!(
        "<figure><img alt=\"{alt}\" src=\"data:image/jpeg;base64,{}\">{}</figure>",
        still.picture.base64,
        marks.unwrap_or_default()
    )
}
