//! Asks which workers are alive, and says why a grading stands still.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    time::{Duration, Instant},
};

use futures_util::StreamExt;
use tokio::time::{MissedTickBehavior, interval};

use super::{Grader, Progress};
use crate::{
    cluster::{
        server::Step,
        wire::{Presence, ROLL_CALL},
    },
    error::Result,
    text,
};

const EVERY: Duration = Duration::from_secs(1);
/// A worker that hasn't answered for this long is taken for gone.
const ABSENCE: Duration = Duration::from_secs(4);
/// How long a hold-up lasts before it is told, and before it is told again.
const FIRST_WARNING: Duration = Duration::from_secs(2);
const NEXT_WARNING: Duration = Duration::from_secs(60);

impl Grader<'_> {
    /// Returns only with an error.
    pub(super) async fn call_the_roll(&self, id: &str) -> Result<()> {
        let client = &self.server.client;
        let inbox = client.new_inbox();
        let mut replies = client.subscribe(inbox.clone()).await.step("listening for workers")?;
        let mut ticks = interval(EVERY);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let (mut workers, mut warnings) = (HashMap::new(), HashMap::new());
        loop {
            tokio::select! {
                Some(reply) = replies.next() => {
                    let Ok(worker) = serde_json::from_slice::<Presence>(&reply.payload) else { continue };
                    workers.insert(worker.id.clone(), (Instant::now(), worker));
                    continue;
                }
                _ = ticks.tick() => {}
                () = self.news.notified() => {}
            }
            if self.server.is_up() {
                client
                    .publish_with_reply(ROLL_CALL, inbox.clone(), id.to_owned().into())
                    .await
                    .step("calling workers")?;
            }
            workers.retain(|_, (heard, _)| heard.elapsed() < ABSENCE);
            let mut live: Vec<&Presence> = workers.values().map(|(_, worker)| worker).collect();
            live.sort_by(|left, right| text::natural_order(&left.name, &right.name));
            let names = live.iter().map(|worker| worker.name.clone()).collect();
            (self.on_progress)(Progress::Workers { names, running: live.iter().map(|worker| worker.running).sum() });

            let hold_ups = self.hold_ups(&live);
            warnings.retain(|told, _| hold_ups.contains(told));
            for hold_up in hold_ups {
                let due = warnings.entry(hold_up.clone()).or_insert_with(|| Instant::now() + FIRST_WARNING);
                if *due <= Instant::now() {
                    *due += NEXT_WARNING;
                    self.warn(hold_up);
                }
            }
        }
    }

    fn hold_ups(&self, live: &[&Presence]) -> BTreeSet<String> {
        let server = &self.server.name;
        if !self.server.is_up() {
            return [format!("the server at {server} doesn't answer; waiting for it to come back")].into();
        }
        if live.is_empty() {
            return [format!("no worker is connected to {server}; waiting for one (`judge worker --server URL`)")]
                .into();
        }
        let open = self.open.borrow();
        let waiting = self.shipment.queues.iter().zip(open.iter()).filter(|(_, open)| **open > 0);
        let unserved = waiting.filter_map(|(queue, _)| {
            let mut reasons = BTreeMap::new();
            for worker in live {
                reasons.entry(worker.refusals.get(&queue.terms)?).or_insert(&worker.name);
            }
            let reasons: String = reasons.iter().map(|(reason, worker)| format!("\n  {worker}: {reason}")).collect();
            Some(format!("no worker can take the jobs in {}; waiting for one that can{reasons}", queue.languages))
        });
        unserved.collect()
    }
}
