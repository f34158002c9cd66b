//! Hands a batch to the workers, and gathers their reports.

mod dispatch;
mod memory;
mod pack;
mod roll;

use std::{
    cell::{Cell, RefCell},
    time::{Duration, SystemTime},
};

use async_nats::jetstream::stream;
use futures_util::TryStreamExt;
use memory::Ticket;
use pack::Shipment;
use tokio::{sync::Notify, time::timeout};

use super::{
    grading::{self, Grading},
    server::{Server, Step},
    wire::{self, Answer},
};
use crate::{
    Judge,
    error::{Error, Result},
    grade::{Batch, Reuse},
    store::Store,
};

/// After this long without a new job or result, any grader clears a grading away.
const FORSAKEN: Duration = Duration::from_secs(7 * 24 * 3600);
const CLEARING: Duration = Duration::from_secs(30);

pub(crate) enum Progress {
    /// The live workers' names, and how many of this batch's jobs they are running.
    Workers { names: Vec<String>, running: usize },
    /// Why the grading stands still, or something else that the user should know.
    Warning(String),
}

/// Like [`Batch::grade_here`], on the workers of the server at `url`.
pub(crate) fn grade(judge: &Judge, url: &str, batch: &Batch, on_progress: &dyn Fn(Progress)) -> Result<()> {
    super::block_on(async {
        let server = Server::connect(url).await?;
        let shipment = Shipment::pack(judge, batch)?;
        let mut open = vec![0; shipment.queues.len()];
        shipment.parcels.iter().for_each(|parcel| open[parcel.queue] += 1);
        let done = shipment.parcels.iter().map(|_| Cell::new(false)).collect();
        let (store, open, news) = (&*judge.workshop.store, RefCell::new(open), Notify::new());
        Grader { server, store, batch, shipment, done, open, news, on_progress }.run().await
    })
}

struct Grader<'a> {
    server: Server,
    store: &'a Store,
    batch: &'a Batch<'a>,
    shipment: Shipment,
    /// Whether each parcel has been reported.
    done: Vec<Cell<bool>>,
    /// How many parcels of each queue haven't been.
    open: RefCell<Vec<usize>>,
    /// A queue has its first job, so idle workers are worth waking.
    news: Notify,
    on_progress: &'a dyn Fn(Progress),
}

impl Grader<'_> {
    async fn run(&self) -> Result<()> {
        let ticket = self.take_ticket().await?;
        for (place, parcel) in self.shipment.parcels.iter().enumerate() {
            match self.batch.reuse {
                Reuse::Stored => {
                    memory::recall(self.store, &parcel.key).inspect(|report| self.report(place, Ok(report), true));
                }
                Reuse::Fresh => memory::forget(self.store, &parcel.key),
                Reuse::Never => {}
            }
        }
        if !self.is_finished() {
            // After a failure the work stays on the server, and the next run takes it up.
            tokio::select! {
                result = self.server.persist(async || self.dispatch(&ticket.id).await) => result,
                result = self.call_the_roll(&ticket.id) => result,
            }
            .map_err(|error| error.about(format_args!("the server at {}", self.server.name)))?;
        }
        match timeout(CLEARING, self.server.persist(async || grading::clear(&self.server, &ticket.id).await)).await {
            Ok(Ok(())) => ticket.discard(),
            _ => self.warn("this grading's files are still on the server; the next run will clear them".into()),
        }
        Ok(())
    }

    /// Saves what workers finished for killed graders. The same batch's grading goes on; others end.
    async fn take_ticket(&self) -> Result<Ticket> {
        let (batch, mut resumed) = (self.shipment.hash(), None);
        for ticket in Ticket::abandoned(self.store, &self.server.name)? {
            self.server.persist(async || self.salvage(&ticket.id).await).await?;
            if resumed.is_none() && ticket.batch == batch && self.batch.reuse == Reuse::Stored {
                resumed = Some(ticket);
            } else {
                self.server.persist(async || grading::clear(&self.server, &ticket.id).await).await?;
                ticket.discard();
            }
        }
        // Another grader may be clearing the same ones.
        let _ = self.clear_forsaken().await;
        resumed.map_or_else(|| Ticket::new(self.store, &self.server.name, batch), Ok)
    }

    /// Moves a grading's reports to the cache. Its failures are dropped, and so tried again.
    async fn salvage(&self, id: &str) -> Result<()> {
        let grading = Grading::create(&self.server, id).await?;
        let (count, mut results) = (grading.results.cached_info().state.messages, dispatch::results(&grading).await?);
        for _ in 0..count {
            let next = timeout(CLEARING, results.try_next()).await.step("reading results")?.step("reading results")?;
            let Some(result) = next else { break };
            let bytes = grading.contents(&result).await?;
            if is_reusable(&wire::open(&bytes)) {
                memory::remember(self.store, grading::key_in(&result.subject), &bytes);
            } else {
                let sequence = result.info().step("reading results")?.stream_sequence;
                grading.results.delete_message(sequence).await.step("dropping a failed result")?;
            }
        }
        Ok(())
    }

    async fn clear_forsaken(&self) -> Result<()> {
        let streams: Vec<stream::Info> = self.server.jetstream.streams().try_collect().await.step("listing streams")?;
        let mut latest = std::collections::HashMap::new();
        for stream in &streams {
            let Some((id, _)) = grading::owner_of(&stream.config.name) else { continue };
            let used = SystemTime::from(stream.created.max(stream.state.last_timestamp));
            latest.entry(id).and_modify(|latest| *latest = used.max(*latest)).or_insert(used);
        }
        for (id, _) in latest.iter().filter(|(_, used)| used.elapsed().is_ok_and(|age| age > FORSAKEN)) {
            grading::clear(&self.server, id).await?;
        }
        Ok(())
    }

    /// Only a job's first result counts.
    fn receive(&self, key: &str, bytes: &[u8]) {
        let Some(&place) = self.shipment.places.get(key).filter(|&&place| !self.done[place].get()) else { return };
        let answer = wire::open::<Answer>(bytes);
        if self.batch.reuse != Reuse::Never && is_reusable(&answer) {
            memory::remember(self.store, key, bytes);
        }
        let answer = answer.and_then(|answer| answer.map_err(Error::new));
        self.report(place, answer.as_ref().map_err(Error::clone), false);
    }

    fn report(&self, place: usize, answer: Result<&wire::FullReport>, reused: bool) {
        let parcel = &self.shipment.parcels[place];
        self.done[place].set(true);
        self.open.borrow_mut()[parcel.queue] -= 1;
        for &job in &parcel.jobs {
            let mut report = answer.clone().and_then(|full| full.to_report(self.batch.jobs[job].problem));
            report.iter_mut().flat_map(|report| &mut report.tests).for_each(|test| test.reused = reused);
            (self.batch.on_done)(job, report);
        }
    }

    fn is_finished(&self) -> bool {
        self.open.borrow().iter().all(|&open| open == 0)
    }

    fn warn(&self, message: String) {
        (self.on_progress)(Progress::Warning(message));
    }
}

fn is_reusable(answer: &Result<Answer>) -> bool {
    matches!(answer, Ok(Ok(report)) if !report.has_judge_error())
}
