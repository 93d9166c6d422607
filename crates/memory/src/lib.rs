//! `Memory`, one method a verb, and the file under it.
