//! Searches the text of a Vue or Svelte file for what no source map points at. A doubtful match gives no line.

use std::collections::HashMap;

/// What is compared with the tags of a template.
#[derive(Debug, Default, serde::Deserialize)]
pub(super) struct Markup {
    tag: String,
    attributes: HashMap<String, String>,
    /// The text before its first child element.
    text: String,
}

/// The line, from 1, of the declarations that are on `line` of the compiled `css`, which counts from 0.
pub(super) fn line_of_style(source: &str, css: &str, line: usize) -> Option<u32> {
    // Scoping changes selectors, but not what follows them.
    let body = |line: &str| line.rsplit('{').next().unwrap_or_default().replace([' ', '\t', '}'], "");
    let wanted = Some(body(css.lines().nth(line)?)).filter(|body| !body.is_empty())?;
    let lines_with = |text: &str, from: usize| -> Vec<_> {
        text.lines().enumerate().skip(from).filter(|(_, it)| body(it) == wanted).map(|(number, _)| number).collect()
    };
    let in_css = lines_with(css, 0);
    let in_source = lines_with(source, source.lines().position(|it| it.contains("<style"))?);
    let nth = in_css.iter().position(|number| *number == line).filter(|_| in_css.len() == in_source.len())?;
    Some(in_source[nth] as u32 + 1)
}

/// The line, from 1, of the one tag in the template that fits the element best.
pub(super) fn line_of_element(source: &str, element: &Markup) -> Option<u32> {
    let (start, end) = (source.find("<template")?, source.rfind("</template>")?);
    let opening = format!("<{}", element.tag);
    let mut fits: Vec<_> = (source.get(start..end)?.match_indices(&opening))
        .filter_map(|(at, _)| Some((fit(&source[start + at + opening.len()..], element)?, start + at)))
        .collect();
    fits.sort_unstable();
    let (best, at) = fits.pop()?;
    fits.last().is_none_or(|(next, _)| *next < best).then(|| source[..at].matches('\n').count() as u32 + 1)
}

/// How many of a tag's fixed attributes and words the element shares. `None` if one differs. `rest` follows the tag's name.
fn fit(mut rest: &str, element: &Markup) -> Option<usize> {
    if !rest.starts_with([' ', '\t', '\r', '\n', '>', '/']) {
        return None;
    }
    let mut shared = 0;
    loop {
        let (before, after) = rest.split_at(rest.find(['>', '"'])?);
        rest = &after[1..];
        if after.starts_with('>') {
            if before.ends_with('/') || matches!(element.tag.as_str(), "input" | "img" | "br" | "hr") {
                return Some(shared);
            }
            break;
        }
        let (value, after) = rest.split_once('"')?;
        rest = after;
        let name = before.trim_end_matches('=').rsplit(char::is_whitespace).next()?;
        if name.starts_with([':', '@', '#'])
            || name.starts_with("v-")
            || matches!(name, "style" | "ref" | "key" | "src" | "data-v-inspector")
        {
            continue;
        }
        let actual = element.attributes.get(name).or_else(|| element.attributes.get(&name.to_lowercase()))?;
        let has_classes = || value.split_whitespace().all(|class| actual.split_whitespace().any(|it| it == class));
        if !(actual == value || (name == "class" && has_classes())) {
            return None;
        }
        shared += if name == "class" { value.split_whitespace().count() } else { 1 };
    }
    let words = rest.split(['<', '{', '&']).next()?.split_whitespace().collect::<Vec<_>>().join(" ");
    let words: String = words.chars().take(40).collect();
    element.text.starts_with(words.trim_end()).then_some(shared + usize::from(!words.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_is_found_only_if_no_other_fits_as_well() {
        let source = "<template>\n<b :x=\"a > 1\">Add</b>\n<b class=\"far\">{{ x }}</b>\n<i/>\n<i/>\n</template>";
        let element = |tag: &str, class: &str, text: &str| Markup {
            tag: tag.into(),
            attributes: [("class".into(), class.into())].into(),
            text: text.into(),
        };
        assert_eq!(line_of_element(source, &element("b", "", "Add")), Some(2));
        assert_eq!(line_of_element(source, &element("b", "far on", "7")), Some(3));
        assert_eq!(line_of_element(source, &element("i", "", "")), None);
    }
}
