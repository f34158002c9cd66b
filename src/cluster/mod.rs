//! Spreads grading over many machines, on NATS JetStream.
