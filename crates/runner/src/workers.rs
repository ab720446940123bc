//! The threads that do all of a run's work, within its memory.
//!
//! Each thread of one rayon pool runs `serve`, which takes work from the stages' lanes. Work is not handed to rayon
//! itself: a thread that waits inside one task's parallel loop would steal a second whole task, holding the memory of
//! both and delaying the first. Between pieces of work, a thread helps with such loops.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Barrier, Condvar, Mutex, MutexGuard, mpsc};
use std::time::Duration;

use sensemill_base::{BufferBudget, Error, Result};

use super::{Usage, usage};

/// rayon cannot wake a thread that waits for our work, so an idle one looks for parallel loops this often.
const POLL: Duration = Duration::from_micros(500);
/// What a task is taken to hold unless its kind says otherwise.
pub const TASK_MEMORY: u64 = 200 << 20;
const STACK_BYTES: usize = 16 << 20;

#[derive(Clone)]
pub struct Limits {
    pub threads: usize,
    /// Anonymous memory, in bytes.
    pub memory: u64,
    /// Where there is one, each thread but the first waits for one of make's job slots.
    pub jobserver: Option<jobserver::Client>,
}

impl Limits {
    pub fn default_memory() -> u64 {
        usage::total_bytes().map_or(4 << 30, Self::memory_within)
    }

    /// Leaves room for the page cache, which holds the spill files and tables that stages pass on.
    pub(super) fn memory_within(total: u64) -> u64 {
        total / 5 * 3
    }

    /// The share of `base::Buffer`s. Stages and tasks have the rest.
    fn buffer_memory(&self) -> u64 {
        self.memory / 8 * 3
    }
}

/// The memory that a piece of work must find free.
#[derive(Clone, Copy)]
pub enum Need {
    Nothing,
    /// Held until the lane is closed.
    Stage(u64),
    Task(u64),
    /// As for a task, but no other can share its work.
    Finish(u64),
}

struct Work {
    need: Need,
    run: Box<dyn FnOnce() + Send>,
}

/// One stage's work. An earlier lane goes first.
#[derive(Default)]
struct Lane {
    queue: VecDeque<Work>,
    running: usize,
    /// How many of those are tasks, and the processor time of the round's tasks so far.
    running_tasks: usize,
    task_seconds: f64,
    resident: Option<u64>,
    usage: Usage,
}

#[derive(Default)]
struct State {
    lanes: Vec<Lane>,
    tasks: usize,
    task_memory: u64,
    measured_memory: u64,
    cpu_seconds: f64,
    /// The part of it that went to rounds of several tasks.
    spread_seconds: f64,
    of_jobs: Usage,
    peak_memory: u64,
    threads_allowed: usize,
    job_slots: Vec<jobserver::Acquired>,
    closed: bool,
}

impl State {
    /// Without any, no parallel loop can start. A run that waits for a cluster has none for hours.
    fn has_work(&self) -> bool {
        self.lanes.iter().any(|lane| lane.running > 0 || !lane.queue.is_empty())
    }
}

pub struct Workers {
    limits: Limits,
    /// What the process had used before the run, which a program that embeds it may have much of.
    cpu_seconds_before: f64,
    memory_before: u64,
    buffers: Arc<BufferBudget>,
    state: Mutex<State>,
    changed: Condvar,
}

/// Stops the threads and returns make's job slots when it is dropped.
pub struct Running {
    pub workers: Arc<Workers>,
    _slot_taker: Option<jobserver::HelperThread>,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.workers.update(|state| (state.closed, state.job_slots) = (true, Vec::new()));
    }
}

impl Workers {
    /// Buffers beyond their share of the memory are mapped from files in `spill`.
    pub fn start(limits: &Limits, lanes: usize, spill: PathBuf) -> Result<Running> {
        let state = State {
            lanes: std::iter::repeat_with(Lane::default).take(lanes).collect(),
            threads_allowed: if limits.jobserver.is_some() { 1 } else { limits.threads },
            ..State::default()
        };
        let workers = Arc::new(Self {
            limits: limits.clone(),
            cpu_seconds_before: usage::cpu_seconds(),
            memory_before: usage::anonymous_bytes(),
            buffers: BufferBudget::new(limits.buffer_memory() as usize, spill),
            state: Mutex::new(state),
            changed: Condvar::new(),
        });
        let failed = |cause: &dyn std::error::Error| Error::Failed(format!("cannot start threads: {cause}"));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(limits.threads).stack_size(STACK_BYTES).build();
        let pool = pool.map_err(|cause| failed(&cause))?;
        let slot_taker = limits.jobserver.clone().map(|client| workers.take_slots(client)).transpose();
        let running = Running { workers: workers.clone(), _slot_taker: slot_taker.map_err(|cause| failed(&cause))? };
        let all_started = Barrier::new(limits.threads);
        pool.spawn_broadcast(move |thread| {
            workers.buffers.bind_thread();
            // Or a thread might steal half of a loop first, and start serving in the middle of it.
            all_started.wait();
            workers.serve(thread.index());
        });
        Ok(running)
    }

    fn take_slots(self: &Arc<Self>, client: jobserver::Client) -> std::io::Result<jobserver::HelperThread> {
        let workers = self.clone();
        let helper = client.into_helper_thread(move |slot| {
            workers.update(|state| {
                state.job_slots.extend(slot.ok().filter(|_| !state.closed));
                state.threads_allowed = 1 + state.job_slots.len();
            })
        })?;
        (1..self.limits.threads).for_each(|_| helper.request_token());
        Ok(helper)
    }

    pub fn submit(&self, lane: usize, need: Need, run: impl FnOnce() + Send + 'static) {
        self.state().lanes[lane].queue.push_back(Work { need, run: Box::new(run) });
        self.changed.notify_all();
    }

    /// Has a worker do `work`, and waits for it. Not for use by a worker.
    pub fn call<T: Send + 'static>(
        &self,
        lane: usize,
        need: Need,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.promise(lane, need, work).recv().unwrap_or(Err(Error::Interrupted))
    }

    pub fn promise<T: Send + 'static>(
        &self,
        lane: usize,
        need: Need,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> mpsc::Receiver<Result<T>> {
        let (reply, outcome) = mpsc::channel();
        self.submit(lane, need, move || drop(reply.send(guarded(work))));
        outcome
    }

    /// For a worker that plans: runs the lane's tasks itself while more wait than the other threads will soon take.
    pub fn keep_up(&self, lane: usize) {
        let mut state = self.state();
        state.lanes[lane].running -= 1;
        while !state.closed && state.lanes[lane].queue.len() > 2 * (state.threads_allowed - 1) {
            state = if self.can_start(&state, lane) {
                self.run_next(state, lane)
            } else {
                self.changed.wait(state).unwrap()
            };
        }
        state.lanes[lane].running += 1;
    }

    /// The time of a round's tasks is serial only if it had one.
    pub fn end_round(&self, lane: usize, tasks: usize) {
        let mut state = self.state();
        let seconds = std::mem::take(&mut state.lanes[lane].task_seconds);
        if tasks > 1 {
            state.lanes[lane].usage.serial_seconds -= seconds;
            state.spread_seconds += seconds;
        }
    }

    /// Adds to the run what a cluster's jobs used.
    pub fn count_jobs(&self, usage: Usage) {
        let mut state = self.state();
        state.of_jobs = state.of_jobs.with(usage);
    }

    /// Frees a stage's memory, and says what it used.
    pub fn close_lane(&self, lane: usize) -> Usage {
        self.sample();
        self.update(|state| {
            state.lanes[lane].resident = None;
            state.lanes[lane].usage
        })
    }

    /// Measures the process, and shares the processor time since the last sample among the lanes that are at work.
    pub fn sample(&self) -> Usage {
        let (cpu_seconds, memory) = (usage::cpu_seconds() - self.cpu_seconds_before, usage::anonymous_bytes());
        // The allocator holds on to what an earlier stage freed. Half of what is free is left for the tasks.
        let free = self.limits.memory.saturating_sub(memory.saturating_sub(self.memory_before));
        self.buffers.allow_at_once((free / 2) as usize);
        let mut state = self.state();
        let spent = (cpu_seconds - state.cpu_seconds).max(0.0);
        let running: usize = state.lanes.iter().map(|lane| lane.running).sum();
        for lane in state.lanes.iter_mut().filter(|lane| lane.resident.is_some()) {
            let each = spent / running.max(1) as f64;
            lane.usage.cpu_seconds += each * lane.running as f64;
            lane.usage.serial_seconds += each * lane.running as f64;
            lane.task_seconds += each * lane.running_tasks as f64;
            lane.usage.peak_memory = lane.usage.peak_memory.max(memory);
        }
        state.cpu_seconds += spent;
        (state.measured_memory, state.peak_memory) = (memory, state.peak_memory.max(memory));
        let serial_seconds = cpu_seconds - state.spread_seconds;
        Usage { seconds: 0.0, cpu_seconds, serial_seconds, peak_memory: state.peak_memory }.with(state.of_jobs)
    }

    /// The most that the process has held beyond what it held before the run, if that is over the budget.
    pub fn breach(&self) -> Option<u64> {
        Some(self.state().peak_memory.saturating_sub(self.memory_before)).filter(|&peak| peak > self.limits.memory)
    }

    fn serve(&self, thread: usize) {
        let mut state = self.state();
        while !state.closed {
            let is_allowed = thread < state.threads_allowed;
            if is_allowed {
                drop(state);
                while rayon::yield_now() == Some(rayon::Yield::Executed) {}
                state = self.state();
            }
            let next = (0..state.lanes.len()).find(|&lane| is_allowed && self.can_start(&state, lane));
            state = match next {
                Some(lane) => self.run_next(state, lane),
                None if state.closed => break,
                None if is_allowed && state.has_work() => self.changed.wait_timeout(state, POLL).unwrap().0,
                None => self.changed.wait(state).unwrap(),
            };
        }
    }

    /// One stage and one task may always run, whatever they need: waiting would free nothing.
    fn can_start(&self, state: &State, lane: usize) -> bool {
        let residents = || state.lanes.iter().filter_map(|lane| lane.resident);
        let fits = |bytes: u64, for_tasks: u64, lent: u64| {
            let reserved = self.limits.buffer_memory() - lent + residents().sum::<u64>() + for_tasks;
            reserved.max(state.measured_memory.saturating_sub(self.memory_before)).saturating_add(bytes)
                <= self.limits.memory
        };
        // Another open stage is not worth an idle thread.
        let for_all_threads = (state.threads_allowed as u64 * TASK_MEMORY).min(self.limits.memory / 2);
        state.lanes[lane].queue.front().is_some_and(|work| match work.need {
            Need::Nothing => true,
            Need::Stage(bytes) => {
                residents().next().is_none() || fits(bytes, for_all_threads.max(state.task_memory), 0)
            }
            // Tasks end soon, so they may borrow half of what buffers leave unused.
            Need::Task(bytes) | Need::Finish(bytes) => {
                state.tasks == 0 || fits(bytes, state.task_memory, self.buffers.left() as u64 / 2)
            }
        })
    }

    fn run_next<'a>(&'a self, mut state: MutexGuard<'a, State>, lane: usize) -> MutexGuard<'a, State> {
        let Work { need, run } = state.lanes[lane].queue.pop_front().expect("the lane can start");
        if let Need::Stage(bytes) = need {
            state.lanes[lane].resident = Some(bytes);
        }
        let (tasks, memory) = if let Need::Task(bytes) | Need::Finish(bytes) = need { (1, bytes) } else { (0, 0) };
        let is_task = usize::from(matches!(need, Need::Task(_)));
        (state.tasks, state.task_memory) = (state.tasks + tasks, state.task_memory + memory);
        state.lanes[lane].running += 1;
        state.lanes[lane].running_tasks += is_task;
        drop(state);
        run();
        let mut state = self.state();
        state.lanes[lane].running -= 1;
        state.lanes[lane].running_tasks -= is_task;
        (state.tasks, state.task_memory) = (state.tasks - tasks, state.task_memory - memory);
        self.changed.notify_all();
        state
    }

    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let outcome = change(&mut self.state());
        self.changed.notify_all();
        outcome
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

/// Turns a panic, which has printed its own message, into an error.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let fault = |_| Err(Error::Failed("a fault in sensemill stopped the run; please report the message above".into()));
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(fault)
}
