//! Takes jobs from a server until it is told to stop.

mod files;
mod queue;
mod toolchains;

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, HashMap},
    fmt::Display,
    rc::Rc,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use async_nats::jetstream::{Message, stream};
use files::Files;
use futures_util::{StreamExt, TryStreamExt};
use queue::Queue;
use tokio::{
    sync::{Notify, Semaphore},
    task::JoinSet,
    time::{sleep, timeout},
};

use super::{
    grading,
    server::{Server, Step},
    wire::{Presence, ROLL_CALL},
};
use crate::{
    Judge,
    error::{Result, bail},
    model::Report,
};

/// An idle worker looks for jobs after the first of these, and ever more seldom up to the second.
const PAUSES: (Duration, Duration) = (Duration::from_millis(5), Duration::from_secs(1));
const TRIM_EVERY: Duration = Duration::from_secs(900);
/// How long a stopping worker waits for an absent server to take its results.
const LAST_WAIT: Duration = Duration::from_secs(30);
const GLANCE: Duration = Duration::from_millis(100);

pub(crate) enum Event<'a> {
    /// At the start, and after each outage. It gives the server's address.
    Connected(&'a str),
    Judged(&'a Report),
    Stopping,
    Warning(String),
}

/// Once `stop` is set, it finishes the jobs that it has. It returns how many it did in all.
pub(crate) fn work(judge: Judge, url: &str, name: String, stop: &AtomicBool, on_event: fn(Event)) -> Result<usize> {
    super::block_on(async {
        let server = Server::connect(url).await?;
        let (files, judge) = (Files::new(judge.workshop.store.clone()), Arc::new(judge));
        let (queues, running, finished, called) = Default::default();
        let worker = Rc::new(Worker { judge, server, name, files, queues, running, finished, called, on_event });
        tokio::select! {
            () = worker.take_jobs(stop) => {}
            result = worker.answer_roll_calls() => result?,
            result = worker.watch(stop) => result?,
        }
        // The last acknowledgement is still in the client's buffer.
        let _ = timeout(PAUSES.1, worker.server.client.flush()).await;
        Ok(worker.finished.get())
    })
}

struct Worker {
    judge: Arc<Judge>,
    server: Server,
    name: String,
    files: Files,
    /// Each queue that has been looked at, by its stream's name.
    queues: RefCell<BTreeMap<String, Standing>>,
    /// How many jobs of each grading are under way.
    running: RefCell<HashMap<String, usize>>,
    finished: Cell<usize>,
    /// A grader has called, so there may be work.
    called: Notify,
    on_event: fn(Event),
}

enum Standing {
    Joined(Rc<Queue>),
    Refused(String),
    /// Joining failed, and will be tried again.
    Unreached(String),
}

impl Standing {
    fn obstacle(&self) -> Option<&str> {
        match self {
            Self::Joined(_) => None,
            Self::Refused(why) | Self::Unreached(why) => Some(why),
        }
    }
}

impl Worker {
    async fn take_jobs(self: &Rc<Self>, stop: &AtomicBool) {
        let slots = Arc::new(Semaphore::new(self.judge.pool.current_num_threads()));
        let (mut jobs, mut ready, mut pause) = (JoinSet::new(), Vec::new(), PAUSES.0);
        let (mut listed, mut trimmed, mut turn) = (Instant::now(), (Instant::now(), 0), 0);
        while let Ok(slot) = slots.clone().acquire_owned().await {
            while jobs.try_join_next().is_some() {}
            if stop.load(Relaxed) {
                return drain(&mut jobs).await;
            }
            let is_due = self.queues.borrow().is_empty() || trimmed.0.elapsed() > TRIM_EVERY;
            if is_due && self.finished.get() != trimmed.1 {
                drain(&mut jobs).await;
                self.files.trim().await;
                trimmed = (Instant::now(), self.finished.get());
            }
            if ready.is_empty() || listed.elapsed() > PAUSES.1 {
                (ready, listed) = (self.queues_with_jobs().await.unwrap_or_default(), Instant::now());
            }
            let Some((queue, job)) = self.next_job(&mut ready, &mut turn, stop).await else {
                let _ = timeout(pause, self.called.notified()).await;
                pause = (pause * 2).min(PAUSES.1);
                continue;
            };
            pause = PAUSES.0;
            if queue::deliveries(&job) == 1 {
                jobs.spawn_local(queue.serve(self.clone(), job, slot));
            } else {
                // It may be what killed its last worker. Alone, it takes no other job down with it.
                queue.holding(self, &job, drain(&mut jobs)).await;
                queue.serve(self.clone(), job, slot).await;
            }
        }
    }

    /// Queues take turns, so that gradings share the workers. Those found empty leave `ready`.
    async fn next_job(
        &self,
        ready: &mut Vec<Rc<Queue>>,
        turn: &mut usize,
        stop: &AtomicBool,
    ) -> Option<(Rc<Queue>, Message)> {
        while !ready.is_empty() && self.server.is_up() && !stop.load(Relaxed) {
            *turn = (*turn + 1) % ready.len();
            match ready[*turn].pull().await {
                Some(job) => return Some((ready[*turn].clone(), job)),
                None => _ = ready.remove(*turn),
            }
        }
        None
    }

    async fn queues_with_jobs(&self) -> Result<Vec<Rc<Queue>>> {
        if !self.server.is_up() {
            return Ok(Vec::new());
        }
        let streams: Vec<stream::Info> = self.server.jetstream.streams().try_collect().await.step("listing queues")?;
        self.queues.borrow_mut().retain(|name, _| streams.iter().any(|stream| stream.config.name == *name));
        let mut ready = Vec::new();
        for name in streams.iter().filter(|stream| stream.state.messages > 0).map(|stream| &stream.config.name) {
            let Some((id, terms)) = grading::queue_of(name) else { continue };
            if matches!(self.queues.borrow().get(name), None | Some(Standing::Unreached(_))) {
                let standing = match Queue::join(self, id, terms).await {
                    Ok(Ok(queue)) => Standing::Joined(Rc::new(queue)),
                    Ok(Err(refusal)) => Standing::Refused(refusal.to_string()),
                    Err(error) => Standing::Unreached(error.to_string()),
                };
                let mut queues = self.queues.borrow_mut();
                let told = queues.get(name).and_then(Standing::obstacle);
                if let Some(obstacle) = standing.obstacle().filter(|&obstacle| Some(obstacle) != told) {
                    self.warn(format_args!("leaving jobs to others: {obstacle}"));
                }
                queues.insert(name.clone(), standing);
            }
            if let Standing::Joined(queue) = &self.queues.borrow()[name] {
                ready.push(queue.clone());
            }
        }
        Ok(ready)
    }

    /// Returns only with an error.
    async fn answer_roll_calls(&self) -> Result<()> {
        let mut calls = self.server.client.subscribe(ROLL_CALL).await.step("listening for graders")?;
        let id = grading::new_id();
        while let Some(call) = calls.next().await {
            let (Some(reply), Ok(caller)) = (call.reply, str::from_utf8(&call.payload)) else { continue };
            let refusal = |(name, standing): (&String, &Standing)| {
                let (_, terms) = grading::queue_of(name).filter(|(id, _)| *id == caller)?;
                Some((terms.to_owned(), standing.obstacle()?.to_owned()))
            };
            let refusals = self.queues.borrow().iter().filter_map(refusal).collect();
            let running = self.running.borrow().get(caller).copied().unwrap_or(0);
            let presence = Presence { name: self.name.clone(), id: id.clone(), running, refusals };
            let _ = self.server.client.publish(reply, serde_json::to_vec(&presence).step("answering")?.into()).await;
            self.called.notify_one();
        }
        bail!("the connection to {} was closed", self.server.name)
    }

    /// Tells of outages and of the stop. Returns only to give up on the server.
    async fn watch(&self, stop: &AtomicBool) -> Result<()> {
        let (mut was_up, mut stopping, mut waiting_since) = (false, false, Instant::now());
        loop {
            let (is_up, server) = (self.server.is_up(), &self.server.name);
            match (std::mem::replace(&mut was_up, is_up), is_up) {
                (false, true) => (self.on_event)(Event::Connected(server)),
                (true, false) => self.warn(format_args!("the server at {server} doesn't answer; waiting for it")),
                _ => {}
            }
            if stop.load(Relaxed) && !std::mem::replace(&mut stopping, true) {
                (self.on_event)(Event::Stopping);
            }
            if is_up || !stopping {
                waiting_since = Instant::now();
            } else if waiting_since.elapsed() > LAST_WAIT {
                bail!("the server at {server} didn't come back; other workers will redo this one's jobs");
            }
            sleep(GLANCE).await;
        }
    }

    fn warn(&self, message: impl Display) {
        (self.on_event)(Event::Warning(message.to_string()));
    }
}

async fn drain(jobs: &mut JoinSet<()>) {
    while jobs.join_next().await.is_some() {}
}
