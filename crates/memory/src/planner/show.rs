//! The verb `show`.

use std::collections::hash_map::Entry::{Occupied, Vacant};

use planning::{Content, Solver, Standing, for_each_content};
use rusqlite::Connection;
use rustc_hash::FxHashMap;

use super::reading::parse_stored;
use super::stored::{Evidence, Storable};
use super::vocabulary::Vocabulary;
use crate::store::{Fault, Store, domains, items, problems, retirements, solvers};
use crate::{Census, Contents, Entry, Error, Refusal, Tally};

pub fn show(store: &mut Store, item: Option<&str>) -> Result<Contents, Error> {
    let contents = store.read(|connection| {
        let Some(version) = domains::current(connection)? else { return Ok(Contents::default()) };
        let domain = parse_stored(&version)?;
        let vocabulary = Vocabulary::new(&domain);
        let (problems_seen, problems_kept) = problems::count(connection)?;
        let portfolio = solvers::load(connection, version.structure)?;
        Ok(Contents {
            domain: Some(domain.name.clone()),
            problems_seen,
            problems_kept,
            holds: census(connection)?,
            solvers: Solver::ALL
                .into_iter()
                .map(|it| Tally::new(it, portfolio[it]))
                .filter(|it| it.tried > 0)
                .collect(),
            items: for_each_content!(T => entries::<T>(connection, &vocabulary, item)?)
                .into_iter()
                .flatten()
                .collect(),
        })
    })?;
    match item {
        Some(item) if contents.items.is_empty() => {
            Err(Error::UnknownItem { item: item.to_owned() })
        }
        _ => Ok(contents),
    }
}

/// How many items there are of each type that has any.
pub fn census(connection: &Connection) -> Result<Vec<Census>, Fault> {
    let mut all = Vec::new();
    for kind in for_each_content!(T => T::NOUN) {
        let [active, reserve, retired] = Standing::ALL.map(|it| items::count(connection, kind, it));
        all.push(Census { kind, active: active?, reserve: reserve?, retired: retired? });
    }
    all.retain(|census| census.active + census.reserve + census.retired > 0);
    Ok(all)
}

fn entries<T: Storable>(
    connection: &Connection,
    vocabulary: &Vocabulary,
    wanted: Option<&str>,
) -> Result<Vec<Entry>, Fault> {
    let mut older_domains = FxHashMap::default();
    let mut entries = Vec::new();
    for row in items::all(connection, T::NOUN)? {
        if wanted.is_some_and(|id| !id.eq_ignore_ascii_case(&row.id.to_string())) {
            continue;
        }
        let content = T::from_row(&row, vocabulary)?;
        let description = match &content {
            Some(content) => content.describe(vocabulary.domain),
            // It is told in the words of the last version of the domain that it held in.
            None => {
                let domain = match older_domains.entry(row.domain) {
                    Occupied(known) => known.into_mut(),
                    Vacant(new) => {
                        new.insert(parse_stored(&domains::get(connection, row.domain)?)?)
                    }
                };
                let damaged = || Refusal::Damaged(format!("{} does not fit its domain", row.id));
                T::from_row(&row, &Vocabulary::new(domain))?.ok_or_else(damaged)?.describe(domain)
            }
        };
        entries.push(Entry {
            id: row.id,
            description,
            origin: row.origin,
            examples: serde_json::from_str::<T::Evidence>(&row.evidence)?.examples(),
            standing: if content.is_some() { row.standing } else { Standing::Retired },
            outdated: content.is_none(),
            retired_because: retirements::reason(connection, row.id)?,
            record: row.record,
        });
    }
    entries.sort_by_key(|entry| (entry.standing, entry.record.used == 0));
    Ok(entries)
}
