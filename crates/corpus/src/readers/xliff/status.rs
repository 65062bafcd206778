//! Whether a target is a translation of its source, as the standard and each tool say it.

use crosslsa_core::Result;
use foldhash::HashMap;

use crate::xml::Xml;

/// From the best to the worst.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    #[default]
    Done,
    /// Not confirmed. It counts, unless it is still a copy of the source.
    Draft,
    /// A copy, the translation of a similar text, a machine's guess, or what a reviewer rejected.
    StandIn,
}

/// The attributes of a `trans-unit` or `segment`: those of 2.0, memoQ (`mq`), Phrase (`m`) and gettext.
pub(super) fn of_unit(xml: &Xml) -> Result<Status> {
    let mut status = Status::Done;
    xml.each_attribute(|name, value| {
        status = status.max(match (name, value) {
            ("state", "initial") | ("restype", "x-gettext-domain-header") => Status::StandIn,
            ("mq:status", "NotStarted" | "AssembledFromFragments" | "MachineTranslated" | "Rejected") => {
                Status::StandIn
            }
            ("mq:status", "PreTranslated" | "PartiallyEdited")
            | ("m:confirmed", "0")
            | ("approved", "no") => Status::Draft,
            _ => Status::Done,
        });
    })?;
    let is_fuzzy = status == Status::Draft
        && xml.attribute("mq:status")?.as_deref() == Some("PreTranslated")
        && is_partial(xml.attribute("mq:percent")?);
    Ok(if is_fuzzy { Status::StandIn } else { status })
}

/// The attributes of a 1.x `target`. A qualifier tells where it came from, which no longer matters once
/// it has been translated or signed off.
pub(super) fn of_target(xml: &Xml) -> Result<Status> {
    let (state, qualifier) = (xml.attribute("state")?, xml.attribute("state-qualifier")?);
    Ok(match (state.as_deref(), qualifier.as_deref()) {
        (Some("new" | "needs-translation"), _) => Status::StandIn,
        (Some("translated" | "final" | "signed-off"), _) | (None, None) => Status::Done,
        (_, Some("fuzzy-match" | "mt-suggestion" | "tm-suggestion" | "leveraged-mt")) => Status::StandIn,
        (_, Some(qualifier)) if qualifier.starts_with("rejected") => Status::StandIn,
        _ => Status::Draft,
    })
}

/// Leaves the `sdl:seg-defs` of Trados, and returns the status of each segment by its `mid`.
pub(super) fn of_segments(xml: &mut Xml) -> Result<HashMap<String, Status>> {
    let mut statuses = HashMap::default();
    while xml.next_child()? {
        let status = match (xml.attribute("conf")?.as_deref(), xml.attribute("origin")?.as_deref()) {
            (Some("Translated" | "ApprovedTranslation" | "ApprovedSignOff"), _) => Status::Done,
            (Some("RejectedTranslation" | "RejectedSignOff"), _) | (_, Some("mt" | "nmt")) => Status::StandIn,
            (_, Some("tm")) if is_partial(xml.attribute("percent")?) => Status::StandIn,
            _ => Status::Draft,
        };
        // A segment that was split is `7 a` here, and `7_x0020_a` as a `mid`.
        statuses.insert(xml.attribute("id")?.unwrap_or_default().replace(' ', "_x0020_"), status);
        xml.skip()?;
    }
    Ok(statuses)
}

fn is_partial(percent: Option<String>) -> bool {
    percent.and_then(|percent| percent.parse::<f32>().ok()).is_some_and(|percent| percent < 100.0)
}
