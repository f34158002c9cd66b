//! Makes the inputs and answers that a standard Polygon package leaves out.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use crate::{
    check::{Papers, Referee},
    error::{Context, Error, Result, bail},
    exec::{Input, no_input},
    grade::{Examiner, map_in_order},
    interact::converse,
    model::{Generation, Limits, MIB, Pending, Problem, Rules, Verdict},
    program::Workshop,
    store::{self, Shelf},
    text,
};

const GENERATOR_LIMITS: Limits = Limits::new(60, 1536, 512);
/// The jury's machine may have been much faster, and a slow answer is still right.
const TIME_FACTOR: u32 = 10;

pub(super) fn make(workshop: &Workshop, problem: &mut Problem, pending: &Pending) -> Result<()> {
    let id = problem.id.clone();
    let about = |test: usize| {
        let id = &id;
        move |error: Error| error.about(format_args!("{id}: making test {}", test + 1))
    };
    let inputs = map_in_order(&pending.inputs, |_, generation| input(workshop, &problem.rules, generation));
    for (generation, path) in pending.inputs.iter().zip(inputs) {
        problem.tests[generation.test].input = path.map_err(about(generation.test))?;
        problem.secrets.push(problem.tests[generation.test].input.clone());
    }
    if pending.answers.is_empty() {
        return Ok(());
    }
    for (&test, path) in pending.answers.iter().zip(answers(workshop, problem, &pending.answers)?) {
        problem.tests[test].answer = path.map_err(about(test))?;
        problem.secrets.push(problem.tests[test].answer.clone());
    }
    Ok(())
}

fn cached(workshop: &Workshop, key: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    workshop.store.find(Shelf::Files, key).map_or_else(|| workshop.store.insert(Shelf::Files, key, make), Ok)
}

fn save(mut data: impl io::Read, path: &Path) -> Result<()> {
    io::copy(&mut data, &mut File::create(path).at(path)?).map(drop).at(path)
}

fn input(workshop: &Workshop, rules: &Rules, generation: &Generation) -> Result<PathBuf> {
    let Generation { args, file, .. } = generation;
    let mut source = generation.generator.clone();
    let dialect = workshop.implied_language(&source).and_then(|language| rules.dialects.get(&language.id));
    source.language = source.language.or(dialect.cloned());
    let key = store::key_of(&("input", workshop.plan_source(&source, Vec::new())?.key(), args, file));
    cached(workshop, &key, |path| {
        let (generator, nothing) = (workshop.build_tool(&source)?, no_input()?);
        generator.runner.with_cell(&generator.view, 2048 * MIB, |cell| {
            let mut running = cell.start(generator.launch(args, GENERATOR_LIMITS), nothing.fd()?)?;
            save(&mut running, path)?;
            let outcome = running.finish()?;
            let command = format!("`{} {}`", generator.label, args.join(" "));
            if !outcome.succeeded() {
                bail!("{command} {}", generator.ending(&outcome, GENERATOR_LIMITS));
            }
            let Some(name) = file else { return Ok(()) };
            let written = Some(name).filter(|name| !name.contains('/')).and_then(|name| cell.take(name));
            save(written.ok_or_else(|| Error::new(format_args!("{command} wrote no file {name}")))?, path)
        })
    })
}

fn answers(workshop: &Workshop, problem: &Problem, tests: &[usize]) -> Result<Vec<Result<PathBuf>>> {
    let Some(reference) = &problem.authoring.reference else {
        bail!("{} lacks some answers, and has no main solution to make them", problem.id);
    };
    let plan = workshop.plan_under(&problem.reference()?, &problem.rules)?;
    let mut rules = Rules { checker: None, interactor: None, ..problem.rules.clone() };
    rules.limits.time *= TIME_FACTOR;
    let interactor = problem.rules.interactor.as_ref();
    let interactor_plan = interactor.map(|arbiter| workshop.plan_source(&arbiter.source, Vec::new())).transpose()?;
    let makers = (plan.key(), interactor_plan.as_ref().map(|plan| plan.key()), &rules.input_file, &rules.output_file);

    let built = OnceLock::new();
    let build = || -> Result<_> {
        let program = workshop.build(&plan)?.map_err(|error| error.into_error(&reference.label))?;
        let referee = interactor.map(|arbiter| Referee::build(workshop, arbiter, true)).transpose()?;
        Ok((Examiner::new(workshop, &rules, program)?, referee))
    };
    Ok(map_in_order(tests, |_, &index| {
        let test = &problem.tests[index];
        cached(workshop, &store::key_of(&("answer", makers, workshop.store.hash_file(&test.input)?)), |path| {
            let (examiner, referee) = built.get_or_init(build).as_ref().map_err(Clone::clone)?;
            let input = Input::copy_of(text::open_data(&test.input, rules.raw)?)?;
            let failure = match referee {
                // The answer is what the interactor writes for the checker.
                Some(referee) => {
                    let papers = Papers { input: &input, answer: &no_input()?, args: &test.arbiter_args };
                    let launch = examiner.program.launch(&[], examiner.limits);
                    let talk = converse(&examiner.program, &launch, referee, &papers)?;
                    save(talk.output.reader()?, path)?;
                    Some(talk.ruling)
                        .filter(|ruling| ruling.verdict != Verdict::Accepted)
                        .or(examiner.failure(&talk.program))
                }
                None => {
                    let (output, outcome) = examiner.output(&[], &input)?;
                    fs::write(path, output).at(path)?;
                    examiner.failure(&outcome)
                }
            };
            failure.map_or(Ok(()), |failure| bail!("{} gets {}: {}", reference.label, failure.verdict, failure.message))
        })
    }))
}
