//! Refusing a job that cannot fit, before it allocates.

mod cgroup;

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Error, Result};

/// Any machine that runs crosslsa has this much, so smaller jobs skip the question.
const ALWAYS_FITS: f64 = (64 << 20) as f64;

/// Fails unless `bytes` fit in this machine's memory and under this process's limits. `job` names what
/// needs them, and `remedy` says how to need less.
pub fn ensure_fits(bytes: f64, job: &str, remedy: &str) -> Result<()> {
    if bytes <= ALWAYS_FITS {
        return Ok(());
    }
    let gib = |bytes: f64| bytes / f64::from(1 << 30);
    let limits = [
        (physical_memory(), "this machine has"),
        (cgroup::memory_limit(Path::new("/")), "this process's control group allows"),
        (left_under("Max address space", "VmSize:"), "the limit on this process's address space leaves"),
        (left_under("Max data size", "VmData:"), "the limit on this process's data leaves"),
    ];
    let room = match limits.into_iter().filter_map(|(limit, name)| Some((limit?, name))).min() {
        Some((limit, name)) if bytes > limit as f64 => format!("{name} {:.2} GiB", gib(limit as f64)),
        _ if !can_reserve(bytes as usize) => "this process may not have that much".to_owned(),
        _ => return Ok(()),
    };
    Err(Error::Limit(format!("{job} needs about {:.2} GiB of memory, and {room}; {remedy}", gib(bytes))))
}

/// Windows is not asked: it refuses to reserve what it could not provide.
fn physical_memory() -> Option<u64> {
    if cfg!(target_os = "macos") {
        let answer = Command::new("/usr/sbin/sysctl").args(["-n", "hw.memsize"]).output().ok()?;
        return str::from_utf8(&answer.stdout).ok()?.trim().parse().ok();
    }
    Some(1024 * number_after("MemTotal:", "/proc/meminfo")?)
}

/// The bytes that are left under one of the limits that `ulimit` sets on Linux.
fn left_under(limit: &str, usage: &str) -> Option<u64> {
    let limit = number_after(limit, "/proc/self/limits")?;
    Some(limit.saturating_sub(1024 * number_after(usage, "/proc/self/status")?))
}

fn number_after(label: &str, file: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// Reserving touches no page, but does meet what else the system would refuse.
fn can_reserve(bytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let reserved = probe.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(&mut probe);
    reserved
}
