//! A planner that learns.
