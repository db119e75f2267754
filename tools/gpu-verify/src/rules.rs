//! Proves what the optimizer takes for granted: its rules, its analysis and its formulas.

mod analysis;
mod declared;
mod formulas;
mod mutants;
mod reference;
mod subject;
mod unproved;

use crate::status::{Fallible, Status};
use gpu_opt_smt::Solver;
use reference::Statuses;
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use subject::Report;

pub use mutants::check_mutants;

#[derive(clap::Args)]
pub struct Selection {
    /// Only those whose name starts with one of these [default: all]
    names: Vec<String>,
}

impl Selection {
    fn has(&self, name: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|start| name.starts_with(start))
    }

    /// Fails if a name selects none of `known`.
    fn check(&self, known: &[&str]) -> Fallible<()> {
        match self.names.iter().find(|start| !known.iter().any(|name| name.starts_with(*start))) {
            Some(start) => Err(format!("no rule's name starts with '{start}'").into()),
            None => Ok(()),
        }
    }
}

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    selection: Selection,
    /// Also try the widths that are listed as out of the solver's reach
    #[arg(long)]
    all_widths: bool,
    /// Write the rule reference, with the status of each rule, to this file. Rules that are not
    /// selected keep the status that they have in it
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
}

/// `task` of each item, in order, computed on every core.
fn in_parallel<T: Sync, R: Send>(items: &[T], task: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let work = || {
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        taken.map_while(|index| Some((index, task(items.get(index)?)))).collect::<Vec<_>>()
    };
    let mut results: Vec<_> = std::thread::scope(|scope| {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("no task panics")).collect()
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

pub fn prove(options: &Options, solver: &Solver) -> Fallible<Status> {
    let mut sections = declared::sections();
    let rule_sections = sections.len();
    sections.extend([analysis::section(), formulas::section()]);
    let names: Vec<_> = sections.iter().flat_map(|s| &s.subjects).map(|s| &*s.name).collect();
    options.selection.check(&names)?;
    unproved::check_names(&names)?;
    let subjects = sections.iter().flat_map(|section| &section.subjects);
    let subjects: Vec<_> =
        subjects.filter(|subject| options.selection.has(&subject.name)).collect();
    let reports = in_parallel(&subjects, |subject| -> Fallible<Report> {
        let started = std::time::Instant::now();
        let report = subject.check(solver, options.all_widths)?;
        log::debug!("{} took {:.2?}", subject.name, started.elapsed());
        writeln!(std::io::stdout(), "{}: {report}", subject.name)?;
        Ok(report)
    });
    let reports: Vec<_> = reports.into_iter().collect::<Fallible<_>>()?;
    let mut statuses: Statuses =
        subjects.iter().zip(&reports).map(|(s, r)| (s.name.clone(), r.to_string())).collect();
    writeln!(std::io::stdout(), "{}", reference::summary(&sections[..rule_sections], &statuses))?;
    if let Some(path) = &options.reference {
        for (name, status) in
            reference::statuses(&std::fs::read_to_string(path).unwrap_or_default())
        {
            statuses.entry(name).or_insert(status);
        }
        let summary = reference::summary(&sections[..rule_sections], &statuses);
        std::fs::write(path, reference::markdown(&sections, &statuses, &summary))
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }
    Ok(reports.iter().map(Report::status).max().unwrap_or(Status::Holds))
}
