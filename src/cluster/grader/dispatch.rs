//! Brings the server in line with the batch, and reads the results. It can start over at any point.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use async_nats::jetstream::{
    consumer::push::{Ordered, OrderedConfig},
    stream::Stream,
};
use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::{
    sync::OnceCell,
    time::{sleep, timeout},
};

use super::{
    Grader,
    pack::{Contents, Parcel},
};
use crate::{
    cluster::{
        grading::{self, Grading},
        server::Step,
    },
    error::{Context, Result, bail},
};

/// How many uploads are under way at once, to hide the network's delay.
const AT_ONCE: usize = 16;
const CHECK_UP: Duration = Duration::from_secs(5);

/// Every result of a grading, from the first.
pub(super) async fn results(grading: &Grading) -> Result<Ordered> {
    let config = OrderedConfig { deliver_subject: grading.new_inbox(), ..Default::default() };
    let consumer = grading.results.create_consumer(config).await.step("reading results")?;
    consumer.messages().await.step("reading results")
}

impl Grader<'_> {
    /// Returns when every job has been reported.
    pub(super) async fn dispatch(&self, id: &str) -> Result<()> {
        let connection = self.server.connections();
        let reconnected = async {
            while self.server.connections() == connection {
                sleep(Duration::from_millis(100)).await;
            }
        };
        tokio::select! {
            result = self.dispatch_on_this_connection(id) => result,
            // The server may have come back without its data.
            () = reconnected => bail!("the connection broke"),
        }
    }

    async fn dispatch_on_this_connection(&self, id: &str) -> Result<()> {
        let grading = Grading::create(&self.server, id).await?;
        let sent = self.shipment.contents.keys().map(|hash| (hash.as_str(), OnceCell::new())).collect();
        let courier = Courier { grader: self, grading: &grading, sent };
        let supply = async {
            let queues = courier.open_queues().await?;
            loop {
                courier.send_missing(&queues).await?;
                // Jobs without a result, and none queued: something was lost, so look again.
                loop {
                    sleep(CHECK_UP).await;
                    if !courier.holds_jobs(&queues).await? {
                        break;
                    }
                }
            }
        };
        tokio::select! {
            result = self.collect(&grading) => result,
            result = supply => result,
        }
    }

    async fn collect(&self, grading: &Grading) -> Result<()> {
        let (mut results, mut last) = (results(grading).await?, 0);
        while !self.is_finished() {
            let Ok(next) = timeout(CHECK_UP, results.try_next()).await else {
                let stored = grading.results.get_info().await.step("reading results")?.state;
                if stored.messages > 0 && stored.last_sequence > last {
                    (results, last) = (self::results(grading).await?, stored.last_sequence);
                }
                continue;
            };
            let Some(result) = next.step("reading results")? else { bail!("the stream of results ended") };
            last = result.info().step("reading results")?.stream_sequence;
            self.receive(grading::key_in(&result.subject), &grading.contents(&result).await?);
        }
        Ok(())
    }
}

struct Courier<'a> {
    grader: &'a Grader<'a>,
    grading: &'a Grading,
    sent: HashMap<&'a str, OnceCell<()>>,
}

impl Courier<'_> {
    /// Those that still have jobs to do.
    async fn open_queues(&self) -> Result<Vec<Stream>> {
        let mut streams = Vec::new();
        for (place, queue) in self.grader.shipment.queues.iter().enumerate() {
            if self.grader.open.borrow()[place] > 0 {
                self.send_files(queue.papers.iter().chain([&queue.terms])).await?;
                streams.push(self.grading.create_queue(&queue.terms).await?);
            }
        }
        Ok(streams)
    }

    /// Whether each queue with unreported jobs holds any.
    async fn holds_jobs(&self, queues: &[Stream]) -> Result<bool> {
        for stream in queues {
            let info = stream.get_info().await.step("looking at a queue")?;
            let place = self.grader.shipment.queues.iter().position(|queue| info.config.name.ends_with(&queue.terms));
            if info.state.messages == 0 && place.is_some_and(|place| self.grader.open.borrow()[place] > 0) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    async fn send_missing(&self, queues: &[Stream]) -> Result<()> {
        // A job leaves its queue only after its result is stored, so in this order none is missed.
        let mut known = HashSet::new();
        for stream in queues.iter().chain([&self.grading.results]) {
            let mut subjects = stream.info_with_subjects(">").await.step("listing jobs")?;
            while let Some((subject, _)) = subjects.try_next().await.step("listing jobs")? {
                known.insert(grading::key_in(&subject).to_owned());
            }
        }
        let parcels = self.grader.shipment.parcels.iter().zip(&self.grader.done);
        let missing = parcels.filter(|(parcel, done)| !done.get() && !known.contains(&parcel.key));
        let mut sent = stream::iter(missing).map(|(parcel, _)| self.send(parcel)).buffer_unordered(AT_ONCE);
        let mut started = HashSet::new();
        while let Some(queue) = sent.try_next().await? {
            if started.insert(queue) {
                self.grader.news.notify_one();
            }
        }
        Ok(())
    }

    /// Returns the place of its queue.
    async fn send(&self, parcel: &Parcel) -> Result<usize> {
        let shipment = &self.grader.shipment;
        self.send_files(shipment.papers[&parcel.paper].iter().chain(&parcel.files)).await?;
        let subject = self.grading.job_subject(&shipment.queues[parcel.queue].terms, &parcel.key);
        self.grading.send(subject, &parcel.order).await?;
        Ok(parcel.queue)
    }

    async fn send_files(&self, hashes: impl Iterator<Item = &String>) -> Result<()> {
        let upload = async |hash: &String| match &self.grader.shipment.contents[hash] {
            Contents::File(path) => self.grading.upload(hash, tokio::fs::File::open(path).await.at(path)?).await,
            Contents::Bytes(bytes) => self.grading.upload(hash, &bytes[..]).await,
        };
        let once = async |hash: &String| self.sent[hash.as_str()].get_or_try_init(|| upload(hash)).await.map(drop);
        let unsent = hashes.filter(|hash| !self.sent[hash.as_str()].initialized());
        stream::iter(unsent).map(|hash| once(hash)).buffer_unordered(AT_ONCE).try_collect().await
    }
}
