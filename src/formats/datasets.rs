//! The manifests of `datasets/`, and their download.
