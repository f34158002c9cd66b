//! Edits that take something out, and lower the counts that describe it.

use std::ops::Range;

use super::{
    Edit, Edits, chunks,
    sheet::{Sheet, Table, Token},
};

/// In a table up to this long, a number that matches its length may well do so by chance.
const SHORT: usize = 12;

/// Whole cases of an input that holds several.
pub(super) fn sections(sheet: &Sheet, parts: usize) -> Edits<'_> {
    Box::new(sheet.sections().into_iter().flat_map(move |cuts| {
        let cases = cuts.len() - 1;
        let counts = sheet.counts(cuts[0], cases);
        chunks(cases, parts).flat_map(move |chunk| {
            let cut = vec![(sheet.span_of(cuts[chunk.start]..cuts[chunk.end]), Vec::new())];
            recounted(cut, &counts, cases, chunk.len())
        })
    }))
}

pub(super) fn rows(sheet: &Sheet, parts: usize) -> Edits<'_> {
    Box::new(sheet.tables.iter().flat_map(move |table| table_rows(sheet, table, parts)))
}

/// Columns of tokens or of characters. A lone line is a table too, so this drops its tokens.
pub(super) fn columns(sheet: &Sheet, parts: usize) -> Edits<'_> {
    Box::new(sheet.tables.iter().chain(&sheet.grids).flat_map(move |table| table_columns(sheet, table, parts)))
}

/// Rows and the same columns at once, which keeps a square table square.
pub(super) fn squares(sheet: &Sheet, parts: usize) -> Edits<'_> {
    let squares = sheet.tables.iter().chain(&sheet.grids).filter(|table| table.width == table.lines.len());
    Box::new(squares.flat_map(move |table| {
        let counts = sheet.counts(table.lines.start, table.width);
        chunks(table.width, parts).filter(|chunk| chunk.len() < table.width).flat_map(move |chunk| {
            let mut cut = column_cut(sheet, table, &chunk);
            cut.splice(chunk.clone(), row_cut(sheet, table, &chunk));
            recounted(cut, &counts, table.width, chunk.len())
        })
    }))
}

/// Characters of a word that shares its line with others, or that has neighbours as long as it.
pub(super) fn characters(sheet: &Sheet, parts: usize) -> Edits<'_> {
    let in_a_map = |at: usize| {
        let grid = sheet.grids.get(sheet.grids.partition_point(|grid| grid.lines.end <= at));
        grid.is_some_and(|grid| grid.lines.contains(&at) && grid.lines.len() > 2)
    };
    let lines = sheet.lines.iter().enumerate().filter(move |&(at, _)| !in_a_map(at));
    Box::new(lines.flat_map(move |(at, line)| {
        line.tokens.iter().filter(|token| token.value.is_none()).flat_map(move |word| {
            let (start, length) = (word.span.start, word.span.len());
            let counts = sheet.counts(at + 1, length);
            chunks(length, parts).filter(move |chunk| chunk.len() < length).flat_map(move |chunk| {
                recounted(vec![(start + chunk.start..start + chunk.end, Vec::new())], &counts, length, chunk.len())
            })
        })
    }))
}

/// One row or column, while some other number above it falls by one: a budget, say, that must stay
/// just too small.
pub(super) fn with_a_number(sheet: &Sheet) -> Edits<'_> {
    Box::new(sheet.tables.iter().chain(&sheet.grids).flat_map(move |table| {
        let cuts = table_rows(sheet, table, table.lines.len()).chain(table_columns(sheet, table, table.width.max(1)));
        cuts.flat_map(move |cut| {
            let numbers = sheet.numbers_above(table.lines.start).filter(|number| number.value > Some(0));
            numbers.map(move |number| [cut.clone(), vec![number.less(1)]].concat())
        })
    }))
}

fn table_rows<'s>(sheet: &'s Sheet, table: &'s Table, parts: usize) -> impl Iterator<Item = Edit> + Send + 's {
    let height = table.lines.len();
    let counts = sheet.counts(table.lines.start, height);
    chunks(height, parts).flat_map(move |chunk| recounted(row_cut(sheet, table, &chunk), &counts, height, chunk.len()))
}

fn table_columns<'s>(sheet: &'s Sheet, table: &'s Table, parts: usize) -> impl Iterator<Item = Edit> + Send + 's {
    let counts = sheet.counts(table.lines.start, table.width);
    chunks(table.width, parts).filter(|chunk| chunk.len() < table.width).flat_map(move |chunk| {
        let cuts = [Some(column_cut(sheet, table, &chunk)), permutation_cut(sheet, table, &chunk)];
        cuts.into_iter().flatten().flat_map(|cut| recounted(cut, &counts, table.width, chunk.len())).collect::<Vec<_>>()
    })
}

fn row_cut(sheet: &Sheet, table: &Table, rows: &Range<usize>) -> Edit {
    vec![(sheet.span_of(table.lines.start + rows.start..table.lines.start + rows.end), Vec::new())]
}

/// One span for each row. At least one column must stay.
fn column_cut(sheet: &Sheet, table: &Table, columns: &Range<usize>) -> Edit {
    let span = |tokens: &[Token]| match columns.start {
        _ if table.is_grid => tokens[0].span.start + columns.start..tokens[0].span.start + columns.end,
        0 => tokens[0].span.start..tokens[columns.end].span.start,
        first => tokens[first - 1].span.end..tokens[columns.end - 1].span.end,
    };
    sheet.lines[table.lines.clone()].iter().map(|line| (span(&line.tokens), Vec::new())).collect()
}

/// If the table is one line that holds a permutation, a cut that leaves a permutation.
fn permutation_cut(sheet: &Sheet, table: &Table, columns: &Range<usize>) -> Option<Edit> {
    let [line] = &sheet.lines[table.lines.clone()] else { return None };
    let sorted = |tokens: &[Token]| {
        let values = tokens.iter().map(|token| token.value.filter(|value| (0..=table.width as i64).contains(value)));
        let mut values: Vec<i64> = values.collect::<Option<_>>()?;
        values.sort_unstable();
        Some(values)
    };
    if table.is_grid || !sorted(&line.tokens)?.is_sorted_by(|a, b| a + 1 == *b) {
        return None;
    }
    let gone = sorted(&line.tokens[columns.clone()])?;
    let kept = line.tokens[..columns.start].iter().chain(&line.tokens[columns.end..]);
    let lowered = kept.map(|token| token.less(gone.partition_point(|&value| Some(value) < token.value)));
    Some(column_cut(sheet, table, columns).into_iter().chain(lowered).collect())
}

/// The cut with each guess at which of `counts` describe the `length` things that it shortens.
fn recounted(cut: Edit, counts: &[&Token], length: usize, removed: usize) -> Vec<Edit> {
    let mut guesses: Vec<&[&Token]> = counts.chunks(1).collect();
    if counts.len() > 1 {
        guesses.push(counts);
    }
    if length <= SHORT || !counts.iter().any(|count| count.is(length)) {
        guesses.push(&[]);
    }
    let edit = |guess: &[&Token]| cut.iter().cloned().chain(guess.iter().map(|count| count.less(removed))).collect();
    guesses.into_iter().map(edit).collect()
}
