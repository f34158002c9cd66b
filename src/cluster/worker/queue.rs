//! A queue that this worker can serve, and what it does with each job from it.

use std::{collections::HashMap, rc::Rc, sync::Arc, time::Duration};

use async_nats::jetstream::{AckKind, Message, consumer::PullConsumer};
use futures_util::StreamExt;
use tokio::{
    sync::OwnedSemaphorePermit as Slot,
    task::spawn_blocking,
    time::{sleep, timeout},
};

use super::{Event, Worker, toolchains};
use crate::{
    cluster::{
        grading::{self, Grading},
        server::Step,
        wire::{self, Answer, Order, Paper, Terms},
    },
    error::{Error, Result, bail},
    grade::{self, Options, Reuse},
    model::{Problem, Report, Submission},
    program::Workshop,
};

/// How often a job is started before it is given up.
const MOST_TRIES: i64 = 3;
const HEARTBEAT: Duration = Duration::from_secs(1);
const PULL: Duration = Duration::from_secs(5);

pub(super) struct Queue {
    pub grading: Grading,
    consumer: PullConsumer,
    workshop: Arc<Workshop>,
    /// Each problem and the hashes of its files, by the hash of its paper.
    problems: HashMap<String, (Arc<Problem>, Vec<String>)>,
}

pub(super) fn deliveries(job: &Message) -> i64 {
    job.info().map_or(1, |info| info.delivered)
}

impl Queue {
    /// The inner error is this worker's refusal. The outer one may pass.
    pub async fn join(worker: &Worker, id: &str, terms: &str) -> Result<Result<Self>> {
        let grading = Grading::find(&worker.server, id).await?;
        let consumer = grading.join_queue(terms).await?;
        let terms: Terms = match wire::open(&grading.read(terms).await?) {
            Ok(terms) => terms,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let mut problems = HashMap::new();
        for hash in &terms.papers {
            let problem = wire::open(&grading.read(hash).await?).and_then(|mut paper: Paper| {
                paper.check_names()?;
                let files = worker.files.place(paper.paths_mut())?;
                Ok((Arc::new(paper.into_problem()), files))
            });
            match problem {
                Ok(problem) => problems.insert(hash.clone(), problem),
                Err(refusal) => return Ok(Err(refusal)),
            };
        }
        let judge = worker.judge.clone();
        let workshop = spawn_blocking(move || toolchains::workshop_for(&judge.workshop, &terms));
        let workshop = workshop.await.step("finding toolchains")?;
        Ok(workshop.map(|workshop| Self { grading, consumer, workshop: Arc::new(workshop), problems }))
    }

    /// A job, if one is ready now.
    pub async fn pull(&self) -> Option<Message> {
        let pull = async { self.consumer.fetch().max_messages(1).messages().await.ok()?.next().await?.ok() };
        timeout(PULL, pull).await.ok()?
    }

    /// Tells the server all the while that this worker is alive.
    pub async fn holding<T>(&self, worker: &Worker, job: &Message, work: impl Future<Output = T>) -> T {
        tokio::pin!(work);
        loop {
            tokio::select! {
                result = &mut work => return result,
                () = sleep(HEARTBEAT) => if worker.server.is_up() {
                    let _ = job.ack_with(AckKind::Progress).await;
                },
            }
        }
    }

    pub async fn serve(self: Rc<Self>, worker: Rc<Worker>, job: Message, slot: Slot) {
        *worker.running.borrow_mut().entry(self.grading.id.clone()).or_default() += 1;
        let settled = self.holding(&worker, &job, self.settle(&worker, &job, slot)).await;
        // If this is lost, the next worker finds the result and acknowledges the job.
        let _ = job.ack_with(if settled.is_ok() { AckKind::Ack } else { AckKind::Nak(Some(HEARTBEAT)) }).await;
        settled.unwrap_or_else(|error| worker.warn(error.about("a job was handed back")));
        worker.running.borrow_mut().retain(|id, running| {
            *running -= usize::from(*id == self.grading.id);
            *running > 0
        });
    }

    /// Sees to it that the job has a result. After an error, another worker may do better.
    async fn settle(&self, worker: &Worker, job: &Message, slot: Slot) -> Result<()> {
        let (subject, tries) = (self.grading.result_subject(grading::key_in(&job.subject)), deliveries(job));
        if tries > 1 && self.grading.results.get_last_raw_message_by_subject(&subject).await.is_ok() {
            return Ok(());
        }
        let judged = match tries {
            ..=MOST_TRIES => self.judge(worker, job).await,
            _ => Err(Error::new(format_args!(
                "the job was started {MOST_TRIES} times, and each time its worker died or fell silent"
            ))),
        };
        // The next job is fetched while this result travels.
        drop(slot);
        let report = match judged {
            Err(error) if tries < MOST_TRIES => return Err(error),
            judged => judged.flatten(),
        };
        let answer: Answer = match &report {
            Ok(report) => Ok(report.clone().into()),
            Err(error) => Err(format!("{error} (worker {})", worker.name)),
        };
        let bytes = wire::seal(&answer).or_else(|error| wire::seal(&Answer::Err(format!("the report: {error}"))))?;
        worker.server.persist(async || self.grading.send(subject.clone(), &bytes).await).await?;
        worker.finished.set(worker.finished.get() + 1);
        match &report {
            Ok(report) => (worker.on_event)(Event::Judged(report)),
            Err(error) => worker.warn(error),
        }
        Ok(())
    }

    /// The inner error is the job's own. The outer one is a failure to fetch it.
    async fn judge(&self, worker: &Worker, job: &Message) -> Result<Result<Report>> {
        let bytes = worker.server.persist(async || self.grading.contents(job).await).await?;
        let (order, mut own_files) = match self.read_order(worker, &bytes) {
            Ok(read) => read,
            Err(error) => return Ok(Err(error.about("the job was refused"))),
        };
        let enclosed = order.enclosed.iter().map(|text| worker.files.keep(text)).collect::<Result<Vec<_>>>()?;
        own_files.retain(|hash| !enclosed.contains(hash));
        let (problem, files) = &self.problems[&order.paper];
        worker.server.persist(async || worker.files.fetch(&self.grading, files.iter().chain(&own_files)).await).await?;

        let (judge, workshop, problem) = (worker.judge.clone(), self.workshop.clone(), problem.clone());
        let judged = spawn_blocking(move || {
            let options = Options { reuse: Reuse::unless(order.fresh), ..Options::default() };
            judge.pool.install(|| grade::grade(&workshop, &problem, &Submission::source(order.source), options))
        });
        Ok(judged.await.step("judging").flatten().map(|report| Report { worker: Some(worker.name.clone()), ..report }))
    }

    fn read_order(&self, worker: &Worker, bytes: &[u8]) -> Result<(Order, Vec<String>)> {
        let mut order: Order = wire::open(bytes)?;
        if !self.problems.contains_key(&order.paper) {
            bail!("its problem is not one of its queue's");
        }
        wire::check_names(&order.source)?;
        let files = worker.files.place(order.source.paths_mut())?;
        Ok((order, files))
    }
}
