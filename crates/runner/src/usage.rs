//! What the process uses. Its memory is known only on Linux, and elsewhere reads as zero.

use serde::{Deserialize, Serialize};
use sysinfo::{MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// The time and memory that some work took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// From start to end, including any time in which other stages had the threads.
    pub seconds: f64,
    pub cpu_seconds: f64,
    /// The part of `cpu_seconds` that more machines would not shorten: all but the rounds of several tasks.
    #[serde(default)]
    pub serial_seconds: f64,
    /// The most anonymous memory that the whole process held meanwhile, in bytes.
    pub peak_memory: u64,
}

impl Usage {
    /// Adds the work of another process.
    pub(super) fn with(self, other: Self) -> Self {
        Self {
            seconds: self.seconds,
            cpu_seconds: self.cpu_seconds + other.cpu_seconds,
            serial_seconds: self.serial_seconds + other.serial_seconds,
            peak_memory: self.peak_memory.max(other.peak_memory),
        }
    }
}

pub fn cpu_seconds() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes only to `time`, which stays zero if the call fails.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

/// Linux alone tells it from the mapped files that are in memory.
#[cfg(target_os = "linux")]
pub fn anonymous_bytes() -> u64 {
    let statm = std::fs::read_to_string("/proc/self/statm").unwrap_or_default();
    match statm.split_whitespace().flat_map(str::parse).collect::<Vec<u64>>()[..] {
        [_, resident, shared, ..] => resident.saturating_sub(shared) * rustix::param::page_size() as u64,
        _ => 0,
    }
}

#[cfg(not(target_os = "linux"))]
pub fn anonymous_bytes() -> u64 {
    0
}

/// The memory of the machine, or the limit of the process's container or batch job if that is less.
pub fn total_bytes() -> Option<u64> {
    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[own]),
        false,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    let limits = [system.cgroup_limits(), system.process(own).and_then(Process::cgroup_limits)];
    limits
        .into_iter()
        .flatten()
        .map(|limits| limits.total_memory)
        .chain([system.total_memory()])
        .filter(|&bytes| bytes > 0)
        .min()
}
