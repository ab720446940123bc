/// What each job asks Slurm for. What is unset is the cluster's default.
#[derive(Clone)]
pub struct Slurm {
    pub partition: Option<String>,
    pub account: Option<String>,
    /// In Slurm's own notation.
    pub time: Option<String>,
    pub memory: Option<u64>,
    pub cpus: usize,
    /// The most jobs that wait or run at once, over all stages.
    pub jobs: usize,
    /// How often in a row a job may end with no task done.
    pub retries: usize,
    /// What each job starts, as `PROGRAM slurm-job ORDER SHARE`; by default the running binary.
    pub program: Option<std::path::PathBuf>,
}
