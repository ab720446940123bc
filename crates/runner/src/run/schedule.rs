//! The run's main thread: it starts stages, samples the process and passes on events.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use sensemill_base::Result;

use super::session::{Message, Session, TICK};
use crate::progress::Observer;
use crate::shelf::Entry;
use crate::workers::guarded;
use crate::{Event, StageReport, State};

const PROGRESS_EVERY: Duration = Duration::from_millis(200);
/// How long a run that is stopping waits for the tasks that have started.
const GRACE: Duration = Duration::from_secs(2);

impl Session {
    pub(super) fn schedule(
        self: &Arc<Self>,
        wanted: &BTreeSet<usize>,
        inbox: &mpsc::Receiver<Message>,
        observe: Observer,
    ) -> Result<(Vec<Option<Entry>>, Vec<StageReport>)> {
        let count = self.plan.nodes.len();
        let (mut entries, mut reports, mut open) = (vec![None; count], BTreeMap::new(), BTreeMap::new());
        let mut waiting: Vec<usize> = (0..count).collect();
        let (mut next_progress, mut deadline) = (Instant::now() + PROGRESS_EVERY, None);
        // Beside a cluster's jobs there is little to sample, and the wait may take hours.
        let tick = if self.cluster.is_some() { PROGRESS_EVERY } else { TICK };
        while reports.len() < count {
            if self.go_on().is_ok() {
                let is_ready = |node: &mut usize| self.plan.makers_for(*node).all(|maker| reports.contains_key(&maker));
                waiting
                    .extract_if(.., is_ready)
                    .for_each(|node| self.spawn(node, wanted.contains(&node), entries.clone()));
            } else if reports.len() + waiting.len() == count
                || Instant::now() > *deadline.get_or_insert(Instant::now() + GRACE)
            {
                break;
            }
            match inbox.recv_timeout(tick) {
                Ok(Message::Opened(stage)) => {
                    observe(Event::Started { stage: stage.node().name.clone(), reason: stage.reason.clone() });
                    open.insert(stage.index, stage);
                }
                Ok(Message::Note(message)) => observe(Event::Note { message }),
                Ok(Message::Ended(node, found)) => {
                    open.remove(&node);
                    let (entry, report) = found.map(|found| *found).unzip();
                    let report = report.unwrap_or_else(|| self.left_out(node, &entries));
                    if report.state == State::Built {
                        observe(Event::Finished { stage: report.name.clone(), report: report.clone() });
                    }
                    entries[node] = entry;
                    reports.insert(node, report);
                }
                Err(_) => _ = self.workers.sample(),
            }
            if Instant::now() > next_progress {
                next_progress = Instant::now() + PROGRESS_EVERY;
                open.values().for_each(|stage| observe(Event::Progress(stage.meter().read(&stage.node().name))));
            }
        }
        if let Some((stage, error)) = self.take_failure() {
            observe(Event::Failed { stage });
            return Err(error);
        }
        self.go_on().map(|()| (entries, reports.into_values().collect()))
    }

    fn spawn(self: &Arc<Self>, node: usize, is_wanted: bool, entries: Vec<Option<Entry>>) {
        let session = self.clone();
        std::thread::spawn(move || {
            let outcome = guarded(|| session.obtain(node, is_wanted, &entries));
            let found = outcome.map_err(|error| session.fail(&session.plan.nodes[node].name, error)).ok().flatten();
            session.messages.send(Message::Ended(node, found.map(Box::new))).ok();
        });
    }

    fn left_out(&self, node: usize, entries: &[Option<Entry>]) -> StageReport {
        let comparison = self.comparison();
        let state = if comparison.was_built(node) { State::Withdrawn } else { State::Unbuilt };
        let reason = comparison.reason(node, &comparison.recipe(node, entries));
        StageReport::new(&self.plan.nodes[node], state, reason, None)
    }
}
