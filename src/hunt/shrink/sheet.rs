//! Guesses at an input's structure: its tables, its repeated sections and the counts of each.

use std::ops::Range;

use bstr::ByteSlice;

/// A table's counts are looked for in the first line, and in this many lines above it.
const COUNT_REACH: usize = 3;
const MOST_COUNTS: usize = 4;
/// A line with more tokens than this is data, not a heading.
const LONGEST_HEADING: usize = 8;

pub(super) struct Sheet {
    pub text: Vec<u8>,
    pub lines: Vec<Line>,
    /// Runs of lines with equally many tokens.
    pub tables: Vec<Table>,
    /// Runs of lines that are one word each, all of a length. Their cells are characters.
    pub grids: Vec<Table>,
}

pub(super) struct Line {
    /// With its line feed.
    pub span: Range<usize>,
    pub tokens: Vec<Token>,
}

#[derive(Clone)]
pub(super) struct Token {
    pub span: Range<usize>,
    /// If it is an integer, written the usual way.
    pub value: Option<i64>,
}

pub(super) struct Table {
    pub lines: Range<usize>,
    pub width: usize,
    pub is_grid: bool,
}

impl Token {
    /// The part of an edit that gives it a new value.
    pub fn set(&self, value: i64) -> (Range<usize>, Vec<u8>) {
        (self.span.clone(), value.to_string().into())
    }

    pub fn less(&self, amount: usize) -> (Range<usize>, Vec<u8>) {
        self.set(self.value.unwrap_or(0).saturating_sub(amount as i64))
    }

    pub fn is(&self, value: usize) -> bool {
        self.value == Some(value as i64)
    }
}

impl Line {
    fn new(text: &[u8], start: usize) -> Self {
        let (mut tokens, mut at) = (Vec::new(), start);
        for word in text.split(u8::is_ascii_whitespace) {
            if !word.is_empty() {
                let is_usual = !matches!(word, [b'0', _, ..] | [b'+', ..] | [b'-', b'0', ..]);
                let value = word.to_str().ok().filter(|_| is_usual).and_then(|word| word.parse().ok());
                tokens.push(Token { span: at..at + word.len(), value });
            }
            at += word.len() + 1;
        }
        Self { span: start..start + text.len(), tokens }
    }

    fn word_length(&self) -> Option<usize> {
        match &self.tokens[..] {
            [word] => Some(word.span.len()),
            _ => None,
        }
    }

    /// The numbers in it that may be counts.
    pub fn heading(&self) -> impl Iterator<Item = &Token> + Send {
        self.tokens.iter().take_while(|_| self.tokens.len() <= LONGEST_HEADING).filter(|token| token.value.is_some())
    }
}

impl Sheet {
    pub fn new(text: Vec<u8>) -> Self {
        let mut lines: Vec<Line> = Vec::new();
        for line in text.lines_with_terminator() {
            lines.push(Line::new(line, lines.last().map_or(0, |last| last.span.end)));
        }
        let tables = runs(&lines, false, |line| Some(line.tokens.len()));
        let grids = runs(&lines, true, Line::word_length);
        Self { text, lines, tables, grids }
    }

    pub fn tokens(&self) -> impl Iterator<Item = &Token> + Send {
        self.lines.iter().flat_map(|line| &line.tokens)
    }

    pub fn span_of(&self, lines: Range<usize>) -> Range<usize> {
        self.lines[lines.start].span.start..self.lines[lines.end - 1].span.end
    }

    /// The numbers that may describe what starts at a line, nearest first.
    pub fn numbers_above(&self, line: usize) -> impl Iterator<Item = &Token> + Send {
        let nearest = line.saturating_sub(COUNT_REACH);
        (nearest..line).rev().chain((nearest > 0).then_some(0)).flat_map(|above| self.lines[above].heading())
    }

    /// Those of them that may count `length` things. A tree of `n` nodes has `n - 1` edges.
    pub fn counts(&self, line: usize, length: usize) -> Vec<&Token> {
        let equal_to = |value| self.numbers_above(line).filter(move |token| token.is(value));
        equal_to(length).chain(equal_to(length + 1)).take(MOST_COUNTS).collect()
    }

    /// Each way to read the input as several cases, given as the lines where they start and the
    /// line where the last ends. A count may come before them, and a closing line after.
    pub fn sections(&self) -> Vec<Vec<usize>> {
        let mut ways = Vec::new();
        for (start, first) in self.lines.iter().enumerate().take(2) {
            let fields = (0..first.tokens.len().min(LONGEST_HEADING)).map(Some).chain([None]);
            for (field, more_lines) in fields.flat_map(|field| (0..=4).map(move |more| (field, more))) {
                // A case is as long as a number in its first line says, and a few lines more.
                let end_of = |at: usize| {
                    let heading = self.lines.get(at).filter(|line| line.tokens.len() == first.tokens.len())?;
                    let counted = field.map_or(Some(0), |field| usize::try_from(heading.tokens[field].value?).ok())?;
                    Some(at + counted + more_lines).filter(|&end| end > at && end <= self.lines.len())
                };
                let cuts: Vec<usize> = std::iter::successors(Some(start), |&at| end_of(at)).collect();
                let is_whole = cuts.len() > 2 && cuts[cuts.len() - 1] + 1 >= self.lines.len();
                if is_whole && (field.is_some() || more_lines > 1) && !ways.contains(&cuts) {
                    ways.push(cuts);
                }
            }
        }
        ways
    }
}

/// Runs of lines of one width. A run's first line may be its heading, which gives a second table.
fn runs(lines: &[Line], is_grid: bool, width_of: impl Fn(&Line) -> Option<usize>) -> Vec<Table> {
    let (mut tables, mut start) = (Vec::new(), 0);
    for run in lines.chunk_by(|a, b| width_of(a) == width_of(b)) {
        let end = start + run.len();
        if let Some(width) = width_of(&run[0]) {
            let counts_the_rest = |token: &Token| start == 0 || token.is(run.len() - 1) || token.is(run.len());
            if run.len() > 1 && run[0].heading().any(counts_the_rest) {
                tables.push(Table { lines: start + 1..end, width, is_grid });
            }
            tables.push(Table { lines: start..end, width, is_grid });
        }
        start = end;
    }
    tables
}
