//! How the parts of a DOCX or XLSX file name each other: the Open Packaging Conventions of ECMA-376.

use crosslsa_core::{Error, Monitor, Result};

use crate::archive::{Archive, resolve};
use crate::xml::Xml;

/// A link from one part to another.
pub(crate) struct Relationship {
    pub id: String,
    /// The last word of its type, such as `footnotes`. Strict and transitional files differ in the rest.
    pub kind: String,
    /// The name of the other part.
    pub target: String,
}

/// The links from `part`, or from the package itself if that is empty.
pub(crate) fn relationships(archive: &mut Archive, part: &str) -> Result<Vec<Relationship>> {
    let (folder, file) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
    let name = format!("{folder}_rels/{file}.rels");
    let mut all = Vec::new();
    if archive.has(&name) {
        let mut xml = Xml::open(archive.member(&name)?, "Relationships", &Monitor::default())?;
        while xml.next_child()? {
            let value = |name| xml.attribute(name).map(Option::unwrap_or_default);
            let kind = value("Type")?.rsplit('/').next().unwrap_or_default().to_owned();
            all.push(Relationship { id: value("Id")?, kind, target: resolve(part, &value("Target")?) });
            xml.skip()?;
        }
    }
    Ok(all)
}

/// Opens the first of `links` that is of `kind` and leads to a part, whose element must be `root`.
pub(crate) fn open_part(
    archive: &mut Archive,
    links: &[Relationship],
    kind: &str,
    root: &str,
    monitor: &Monitor,
) -> Result<Option<Xml>> {
    match links.iter().find(|link| link.kind == kind && archive.has(&link.target)) {
        Some(link) => Xml::open(archive.member(&link.target)?, root, monitor).map(Some),
        None => Ok(None),
    }
}

/// The name of the document or workbook. `format` is what the archive is taken for.
pub(crate) fn main_part(archive: &mut Archive, format: &str) -> Result<String> {
    let main = relationships(archive, "")?.into_iter().find(|link| link.kind == "officeDocument");
    let cause = format!("this zip archive is no {format} file; save it as one");
    main.map(|link| link.target).ok_or_else(|| Error::in_file(archive.path(), cause))
}
