//! Finds the rows of a sheet that are hidden or filtered out, which `calamine` does not report.

use std::{collections::HashSet, fs::File, io::BufReader, path::Path};

use anyhow::Context as _;
use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};
use zip::ZipArchive;

/// The rows' numbers, from 1.
pub fn in_sheet(path: &Path, sheet: &str) -> anyhow::Result<HashSet<u64>> {
    let mut archive = ZipArchive::new(File::open(path)?)?;
    let mut look_up = |part, tag, (key, value): (&str, &str), wanted| {
        let mut found = None;
        for_each_tag(&mut archive, part, tag, |tag| {
            if attribute(tag, key).as_deref() == Some(value) {
                found = attribute(tag, wanted);
            }
        })?;
        found.context("the workbook does not say where the sheet is")
    };
    let id = look_up("xl/workbook.xml", "sheet", ("name", sheet), "id")?;
    let target = look_up("xl/_rels/workbook.xml.rels", "Relationship", ("Id", &id), "Target")?;
    let part = target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), str::to_owned);
    let (mut hidden, mut number) = (HashSet::new(), 0_u64);
    for_each_tag(&mut archive, &part, "row", |row| {
        number = attribute(row, "r").and_then(|it| it.parse().ok()).unwrap_or(number.saturating_add(1));
        if matches!(attribute(row, "hidden").as_deref(), Some("1" | "true")) {
            hidden.insert(number);
        }
    })?;
    Ok(hidden)
}

fn for_each_tag(
    archive: &mut ZipArchive<File>,
    part: &str,
    name: &str,
    mut visit: impl FnMut(&BytesStart),
) -> anyhow::Result<()> {
    // Some programs write the parts' names in another case, or with backslashes.
    let is_part = |name: &str| name.replace('\\', "/").eq_ignore_ascii_case(part);
    let index =
        (0..archive.len()).find(|&index| matches!(archive.name_for_index(index), Some(Ok(name)) if is_part(&name)));
    let file = archive.by_index(index.with_context(|| format!("the workbook has no {part}"))?)?;
    let (mut reader, mut buffer) = (Reader::from_reader(BufReader::new(file)), Vec::new());
    loop {
        match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) | Event::Empty(tag) if tag.local_name().as_ref() == name => visit(&tag),
            Event::Eof => return Ok(()),
            _ => {}
        }
        buffer.clear();
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag.attributes().flatten().find(|it| it.key.local_name().as_ref() == name)?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}
