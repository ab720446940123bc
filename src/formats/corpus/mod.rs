//! Corpora, streamed into shards.
