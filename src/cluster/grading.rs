//! What one grading keeps on the server, and the names that it goes by there.

use std::time::Duration;

use async_nats::{
    HeaderMap, Message,
    jetstream::{
        consumer::{PullConsumer, pull},
        object_store::{self, ObjectStore},
        stream::{self, RetentionPolicy, Stream},
    },
};
use futures_util::TryStreamExt;
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    time::timeout,
};

use super::{
    server::{Server, Step},
    wire,
};
use crate::error::{Result, bail};

/// A job goes to another worker when its own has been silent for this long.
const SILENCE: Duration = Duration::from_secs(10);
const STALLED_DOWNLOAD: Duration = Duration::from_secs(20);
const CONSUMER: &str = "workers";
/// Names the file that holds a message too large for the server.
const IN_FILE: &str = "Judge-File";
const ID_DIGITS: usize = 16;

/// A name that no other grading or worker has.
pub(super) fn new_id() -> String {
    use std::hash::{BuildHasher, RandomState};
    format!("{:016x}", RandomState::new().hash_one(std::time::SystemTime::now()))
}

pub(super) fn is_id(text: &str) -> bool {
    wire::is_hex(text, ID_DIGITS)
}

/// The grading that a stream belongs to, and the rest of its name.
pub(super) fn owner_of(stream: &str) -> Option<(&str, &str)> {
    stream.trim_start_matches("OBJ_").strip_prefix("judge-")?.split_once('-').filter(|(id, _)| is_id(id))
}

/// The grading and the terms of a stream that is a work queue.
pub(super) fn queue_of(stream: &str) -> Option<(&str, &str)> {
    let (id, rest) = owner_of(stream)?;
    Some((id, rest.strip_prefix("jobs-").filter(|terms| wire::is_hash(terms))?))
}

/// The key of the job that a job's or a result's subject is about.
pub(super) fn key_in(subject: &str) -> &str {
    subject.rsplit('.').next().unwrap_or_default()
}

/// Deletes all that a grading has on the server: the queues first, so that no job lacks its files.
pub(super) async fn clear(server: &Server, id: &str) -> Result<()> {
    let mut names: Vec<String> = server.jetstream.stream_names().try_collect().await.step("listing streams")?;
    names.retain(|name| owner_of(name).is_some_and(|(owner, _)| owner == id));
    names.sort_by_key(|name| queue_of(name).is_none());
    for name in names {
        server.jetstream.delete_stream(name).await.step("clearing the server")?;
    }
    Ok(())
}

pub(super) struct Grading {
    server: Server,
    pub id: String,
    files: ObjectStore,
    pub results: Stream,
}

impl Grading {
    /// Makes whatever isn't there yet.
    pub async fn create(server: &Server, id: &str) -> Result<Self> {
        let files = object_store::Config { bucket: format!("judge-{id}-files"), ..Default::default() };
        let files = server.jetstream.create_object_store(files).await.step("making the store of files")?;
        let (name, subjects) = (format!("judge-{id}-results"), vec![format!("judge.{id}.results.*")]);
        let results = server.jetstream.get_or_create_stream(stream::Config { name, subjects, ..Default::default() });
        let results = results.await.step("making the stream of results")?;
        Ok(Self { server: server.clone(), id: id.into(), files, results })
    }

    pub async fn find(server: &Server, id: &str) -> Result<Self> {
        let files = server.jetstream.get_object_store(format!("judge-{id}-files")).await.step("finding the files")?;
        let results = server.jetstream.get_stream(format!("judge-{id}-results")).await.step("finding the results")?;
        Ok(Self { server: server.clone(), id: id.into(), files, results })
    }

    pub fn new_inbox(&self) -> String {
        self.server.client.new_inbox()
    }

    fn queue_name(&self, terms: &str) -> String {
        format!("judge-{}-jobs-{terms}", self.id)
    }

    pub fn job_subject(&self, terms: &str, key: &str) -> String {
        format!("judge.{}.jobs.{terms}.{key}", self.id)
    }

    pub fn result_subject(&self, key: &str) -> String {
        format!("judge.{}.results.{key}", self.id)
    }

    pub async fn create_queue(&self, terms: &str) -> Result<Stream> {
        let (name, subjects) = (self.queue_name(terms), vec![self.job_subject(terms, "*")]);
        let queue = stream::Config { name, subjects, retention: RetentionPolicy::WorkQueue, ..Default::default() };
        let queue = self.server.jetstream.get_or_create_stream(queue).await.step("making a queue")?;
        // Workers bound the deliveries by the server's count. With `max_deliver` the server would
        // drop the job, and tell only a grader that is listening at that moment.
        let workers = pull::Config {
            durable_name: Some(CONSUMER.into()),
            ack_wait: SILENCE,
            max_ack_pending: -1,
            ..Default::default()
        };
        queue.get_or_create_consumer(CONSUMER, workers).await.step("making a queue")?;
        Ok(queue)
    }

    pub async fn join_queue(&self, terms: &str) -> Result<PullConsumer> {
        self.server.jetstream.get_consumer_from_stream(CONSUMER, self.queue_name(terms)).await.step("joining a queue")
    }

    pub async fn upload(&self, hash: &str, mut contents: impl AsyncRead + Unpin) -> Result<()> {
        if self.files.info(hash).await.is_err() {
            self.files.put(hash, &mut contents).await.step("sending a file")?;
        }
        Ok(())
    }

    /// It is an error if the contents don't have that hash.
    pub async fn download(&self, hash: &str, mut copy: impl AsyncWrite + Unpin) -> Result<()> {
        let step = format!("fetching the file {hash}");
        let mut object = self.files.get(hash).await.step(&step)?;
        let (mut hasher, mut buffer) = (blake3::Hasher::new(), vec![0; 128 << 10]);
        loop {
            let length = timeout(STALLED_DOWNLOAD, object.read(&mut buffer)).await.step(&step)?.step(&step)?;
            if length == 0 {
                break;
            }
            hasher.update(&buffer[..length]);
            copy.write_all(&buffer[..length]).await.step(&step)?;
        }
        if hasher.finalize().to_hex().as_str() != hash {
            bail!("the server's copy of the file {hash} doesn't match its hash; was it changed during the grading?");
        }
        copy.flush().await.step(&step)
    }

    pub async fn read(&self, hash: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.download(hash, &mut bytes).await?;
        Ok(bytes)
    }

    /// Returns once the server has stored the message, whatever its size.
    pub async fn send(&self, subject: String, bytes: &[u8]) -> Result<()> {
        let jetstream = &self.server.jetstream;
        let sent = if bytes.len() <= self.server.client.server_info().max_payload / 2 {
            jetstream.publish(subject, bytes.to_vec().into()).await
        } else {
            let (hash, mut headers) = (wire::hash(bytes), HeaderMap::new());
            self.upload(&hash, bytes).await?;
            headers.insert(IN_FILE, hash);
            jetstream.publish_with_headers(subject, headers, Vec::new().into()).await
        };
        sent.step("sending a message")?.await.map(drop).step("sending a message")
    }

    /// What [`Self::send`] was given.
    pub async fn contents(&self, message: &Message) -> Result<Vec<u8>> {
        match message.headers.as_ref().and_then(|headers| headers.get(IN_FILE)) {
            Some(hash) => self.read(hash.as_str()).await,
            None => Ok(message.payload.to_vec()),
        }
    }
}
