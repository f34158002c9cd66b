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
    error::{Error, Result},
    text,
};

const EVERY: Duration = Duration::from_secs(1);
/// A worker that hasn't answered for this long is taken for gone.
const ABSENCE: Duration = Duration::from_secs(4);
/// How long a hold-up lasts before it is told, and before it is told again.
const FIRST_WARNING: Duration = Duration::from_secs(2);
const NEXT_WARNING: Duration = Duration::from_secs(60);
/// How long the reports wait for jobs that every live worker refuses, once no others are left.
const PATIENCE: Duration = Duration::from_secs(30);

impl Grader<'_> {
    /// Returns only with an error, or once it has given up all the jobs that are left.
    pub(super) async fn call_the_roll(&self, id: &str) -> Result<()> {
        let client = &self.server.client;
        let inbox = client.new_inbox();
        let mut replies = client.subscribe(inbox.clone()).await.step("listening for workers")?;
        let mut ticks = interval(EVERY);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let (mut workers, mut warnings) = (HashMap::new(), HashMap::new());
        let mut last_hope = Instant::now();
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

            let unserved = self.unserved(&live);
            if unserved.len() < self.open.borrow().iter().filter(|&&open| open > 0).count() {
                last_hope = Instant::now();
            } else if last_hope.elapsed() > PATIENCE {
                self.give_up(&unserved);
                return Ok(());
            }
            let hold_ups = self.hold_ups(&live, &unserved);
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

    fn hold_ups(&self, live: &[&Presence], unserved: &BTreeMap<usize, String>) -> BTreeSet<String> {
        let server = &self.server.name;
        if !self.server.is_up() {
            return [format!("the server at {server} doesn't answer; waiting for it to come back")].into();
        }
        if live.is_empty() {
            return [format!("no worker is connected to {server}; waiting for one (`judge worker --server URL`)")]
                .into();
        }
        let seconds = PATIENCE.as_secs();
        let hold_up = |(&place, reasons): (&usize, &String)| {
            let languages = &self.shipment.queues[place].languages;
            format!(
                "no worker can take the jobs in {languages}; \
                 waiting for one that can, until {seconds} s after the other jobs end{reasons}"
            )
        };
        unserved.iter().map(hold_up).collect()
    }

    /// The places of the queues with open jobs that every live worker refuses, and the reasons.
    fn unserved(&self, live: &[&Presence]) -> BTreeMap<usize, String> {
        if live.is_empty() || !self.server.is_up() {
            return BTreeMap::new();
        }
        let open = self.open.borrow();
        let waiting = self.shipment.queues.iter().enumerate().filter(|&(place, _)| open[place] > 0);
        let unserved = waiting.filter_map(|(place, queue)| {
            let mut reasons = BTreeMap::new();
            for worker in live {
                reasons.entry(worker.refusals.get(&queue.terms)?).or_insert(&worker.name);
            }
            let reasons: String = reasons.iter().map(|(reason, worker)| format!("\n  {worker}: {reason}")).collect();
            Some((place, reasons))
        });
        unserved.collect()
    }

    /// One missing toolchain must not keep the rest of the class from its reports.
    fn give_up(&self, unserved: &BTreeMap<usize, String>) {
        for (place, parcel) in self.shipment.parcels.iter().enumerate() {
            if let Some(reasons) = unserved.get(&parcel.queue).filter(|_| !self.done[place].get()) {
                let reasons = reasons.trim_start().replace("\n  ", "; ");
                self.report(place, Err(Error::new(format_args!("no worker could take it ({reasons})"))), false);
            }
        }
    }
}
