//! Seasoned solves new problems from the ones it has solved.
