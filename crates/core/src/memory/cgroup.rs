//! The memory limit of a Linux control group, as Slurm, systemd and containers set it.

use std::fs;
use std::path::{Path, PathBuf};

/// The least limit on this process's group and on those above it, in either version of the interface.
/// `system` is the root directory.
pub(super) fn memory_limit(system: &Path) -> Option<u64> {
    let groups = fs::read_to_string(system.join("proc/self/cgroup")).ok()?;
    let mounts = fs::read(system.join("proc/self/mountinfo")).ok()?;
    let mounts = String::from_utf8_lossy(&mounts);
    let files = mounts.lines().filter_map(|mount| limit_files(mount, &groups)).flatten();
    // Version 2 writes `max` for no limit.
    files.filter_map(|file| fs::read_to_string(system.join(file)).ok()?.trim().parse().ok()).min()
}

/// The files with the limits that bind this process, if `mount` is a hierarchy that controls memory.
/// Their paths are relative to the root directory.
fn limit_files(mount: &str, groups: &str) -> Option<Vec<PathBuf>> {
    // ID PARENT DEVICE ROOT MOUNT-POINT ... - TYPE SOURCE OPTIONS, as in proc_pid_mountinfo(5).
    let (place, kind) = mount.split_once(" - ")?;
    let mut place = place.split(' ').skip(3);
    let (root, mount_point) = (place.next()?, place.next()?);
    let has = |list: &str, item: &str| list.split(',').any(|one| one == item);
    let (controller, file) = match kind.split(' ').collect::<Vec<_>>()[..] {
        ["cgroup2", ..] => ("", "memory.max"),
        ["cgroup", _, options] if has(options, "memory") => ("memory", "memory.limit_in_bytes"),
        _ => return None,
    };
    // ID:CONTROLLERS:PATH, with no controllers in version 2.
    let mut groups = groups.lines().filter_map(|line| line.split_once(':')?.1.split_once(':'));
    let (_, group) = groups.find(|(controllers, _)| has(controllers, controller))?;
    // A container mounts only its own part of the hierarchy.
    let group = Path::new(group).strip_prefix(root).ok()?;
    let top = Path::new(mount_point.trim_start_matches('/'));
    Some(group.ancestors().map(|group| top.join(group).join(file)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit(groups: &str, mounts: &str, files: &[(&str, &str)]) -> Option<u64> {
        let system = tempfile::tempdir().unwrap();
        for (name, content) in
            [("proc/self/cgroup", groups), ("proc/self/mountinfo", mounts)].iter().chain(files)
        {
            let path = system.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        memory_limit(system.path())
    }

    #[test]
    fn version_2_is_bound_by_the_least_limit_above_the_group() {
        let mounts = "1 0 8:1 / / rw - ext4 /dev/sda1 rw\n2 1 0:9 / /cg rw shared:4 - cgroup2 cgroup2 rw\n";
        let files = [
            ("cg/slurm/memory.max", "9000\n"),
            ("cg/slurm/job_7/memory.max", "4000\n"),
            ("cg/slurm/job_7/step_0/memory.max", "max\n"),
            ("cg/slurm/job_8/memory.max", "1000\n"),
        ];
        assert_eq!(limit("0::/slurm/job_7/step_0\n", mounts, &files), Some(4000));
        assert_eq!(limit("0::/\n", mounts, &files), None);
    }

    #[test]
    fn version_1_is_found_among_other_controllers_and_inside_a_container() {
        let groups = "5:cpu,cpuacct:/other\n4:memory:/pod/job\n0::/\n";
        let mounts = |root| {
            format!(
                "2 1 0:8 / /cpu rw - cgroup cgroup rw,cpu\n3 1 0:9 {root} /m rw - cgroup cgroup rw,memory\n"
            )
        };
        let files = [
            ("m/memory.limit_in_bytes", "9223372036854771712\n"),
            ("m/other/memory.limit_in_bytes", "1000\n"),
            ("m/pod/job/memory.limit_in_bytes", "5000\n"),
            ("m/job/memory.limit_in_bytes", "3000\n"),
        ];
        assert_eq!(limit(groups, &mounts("/"), &files), Some(5000));
        assert_eq!(limit(groups, &mounts("/pod"), &files), Some(3000));
    }
}
