//! The sizes beyond which input is refused.

/// The largest file. Offsets into it fit in 32 bits.
pub const MAX_FILE_BYTES: usize = 512 << 20;

/// The deepest nesting of brackets, so that recursion over a formula fits on any thread's stack.
pub const MAX_NESTING: usize = 200;

/// The most variables in scope at once. Binding them recurses once for each.
pub const MAX_VARIABLES: usize = 200;

/// The most types above any one type. Each type lists them all.
pub const MAX_SUPERTYPES: usize = 200;

/// The most warnings about one file. The last one says how many more there were.
pub const MAX_WARNINGS: usize = 20;
