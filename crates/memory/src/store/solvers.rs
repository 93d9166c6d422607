//! The totals of each way of solving. An edit of the domain may change who can win, so each
//! version has its own.

use planning::{Effort, Portfolio, Solver};
use rusqlite::{Connection, OptionalExtension, Result};

pub fn load(connection: &Connection, domain: i64) -> Result<Portfolio> {
    let mut statement = connection
        .prepare_cached("SELECT tried, won, work FROM solvers WHERE domain = ? AND name = ?")?;
    let mut portfolio = Portfolio::default();
    for solver in Solver::ALL {
        let totals =
            statement.query_row((domain, solver.name()), |row| row.try_into()).optional()?;
        let (tried, won, work) = totals.unwrap_or_default();
        portfolio[solver] = Effort { tried, won, work };
    }
    Ok(portfolio)
}

/// Adds the difference between two portfolios to the totals.
pub fn add(
    connection: &Connection,
    domain: i64,
    before: &Portfolio,
    after: &Portfolio,
) -> Result<()> {
    let mut statement = connection.prepare_cached(
        "INSERT INTO solvers VALUES (?5, ?1, ?2, ?3, ?4)
         ON CONFLICT DO UPDATE SET tried = tried + ?2, won = won + ?3, work = work + ?4",
    )?;
    for solver in Solver::ALL.into_iter().filter(|&it| before[it] != after[it]) {
        let (old, new) = (before[solver], after[solver]);
        statement.execute((
            solver.name(),
            new.tried - old.tried,
            new.won - old.won,
            new.work - old.work,
            domain,
        ))?;
    }
    Ok(())
}
