//! How much memory this process holds, and can still get.

use std::path::Path;
use std::sync::LazyLock;

/// The part of what is available that a run plans to use, in tenths. The rest is for the allocator
/// and for what the searches do not count.
const SHARE: u64 = 8;

/// The limit of a run, given the one that its options name.
pub fn limit(asked: Option<u64>) -> u64 {
    static ENFORCED: LazyLock<u64> = LazyLock::new(|| {
        let rooms = cgroup_room(&read).into_iter().chain(address_room()).chain(page_room());
        rooms.min().map_or(u64::MAX, |room| room / 10 * SHARE)
    });
    static FREE: LazyLock<u64> = LazyLock::new(|| {
        if cfg!(target_os = "wasi") {
            return u64::MAX;
        }
        let Ok(mut system) = sysinfo::System::new() else { return u64::MAX };
        system.refresh_memory();
        system.available_memory() / 10 * SHARE
    });
    asked.unwrap_or_else(|| *FREE).min(*ENFORCED)
}

/// What the web page lets its WebAssembly memory grow to. WASI has no call that tells.
fn page_room() -> Option<u64> {
    std::env::var("BOARDSAT_ROOM").ok().filter(|_| cfg!(target_os = "wasi"))?.parse().ok()
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap_or_default()
}

/// What `ulimit -v` and `ulimit -d` left when the process first asked, if they are set.
pub fn address_room() -> Option<u64> {
    static ROOM: LazyLock<Option<u64>> = LazyLock::new(|| ulimit_room(&read));
    *ROOM
}

/// The bytes that the process holds by each measure that has a limit, with that limit.
pub fn held(asked: Option<u64>) -> Vec<(u64, u64)> {
    let status = read(Path::new("/proc/self/status"));
    let addresses = address_room().map(|room| ("VmData:", room / 10 * SHARE));
    let measures = [("RssAnon:", limit(asked))].into_iter().chain(addresses);
    measures.filter_map(|(name, limit)| Some((field(&status, name)? * 1024, limit))).collect()
}

/// The number after the name, on the line that starts with it.
fn field(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

/// What `ulimit -v` and `ulimit -d` leave.
fn ulimit_room(read: &impl Fn(&Path) -> String) -> Option<u64> {
    let [limits, status] =
        ["limits", "status"].map(|name| read(&Path::new("/proc/self").join(name)));
    let room = |(limit, used)| {
        Some(field(&limits, limit)?.saturating_sub(field(&status, used).unwrap_or(0) * 1024))
    };
    [("Max address space", "VmSize:"), ("Max data size", "VmData:")]
        .into_iter()
        .filter_map(room)
        .min()
}

/// What the tightest control group around this process leaves. Cached files do not count as used.
fn cgroup_room(read: &impl Fn(&Path) -> String) -> Option<u64> {
    let room_in = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, limit, used) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max", "anon "),
            "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "),
            _ => return None,
        };
        let room = |group: &Path| {
            let folder = Path::new(root).join(group);
            let limit: u64 = read(&folder.join(limit)).trim().parse().ok()?;
            Some(limit.saturating_sub(field(&read(&folder.join("memory.stat")), used).unwrap_or(0)))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(room).min()
    };
    read(Path::new("/proc/self/cgroup")).lines().filter_map(room_in).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files(files: &[(&str, &str)]) -> impl Fn(&Path) -> String {
        |path| files.iter().find(|file| Path::new(file.0) == path).map_or("", |file| file.1).into()
    }

    #[test]
    fn the_tightest_enclosing_group_counts() {
        let nested = [
            ("/proc/self/cgroup", "0::/job/step\n"),
            ("/sys/fs/cgroup/job/step/memory.max", "max\n"),
            ("/sys/fs/cgroup/job/memory.max", "1000\n"),
            ("/sys/fs/cgroup/job/memory.stat", "anon 100\nfile 800\n"),
            ("/sys/fs/cgroup/memory.max", "5000\n"),
        ];
        assert_eq!(cgroup_room(&files(&nested)), Some(900));
        let older = [
            ("/proc/self/cgroup", "5:cpu:/\n4:memory:/\n"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "700\n"),
        ];
        assert_eq!(cgroup_room(&files(&older)), Some(700));
        assert_eq!(cgroup_room(&files(&[])), None);
    }

    #[test]
    fn the_address_space_in_use_is_taken_off() {
        let limited = [
            (
                "/proc/self/limits",
                "Max data size  unlimited unlimited\nMax address space  4096 4096",
            ),
            ("/proc/self/status", "VmSize:\t 1 kB\n"),
        ];
        assert_eq!(ulimit_room(&files(&limited)), Some(3072));
    }
}
