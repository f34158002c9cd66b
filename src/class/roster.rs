//! The list of who is in the class, as a spreadsheet or an LMS exports it.

use std::{collections::HashMap, path::Path};

use unicode_normalization::UnicodeNormalization;

use super::{
    intake::Pile,
    names::{fold, words},
};
use crate::{
    error::{Context, Result, bail},
    text,
};

// Headings, folded. Of two columns of one kind, the one listed earlier wins.
const NAMES: [&str; 8] = ["student", "studentname", "fullname", "name", "이름", "성명", "학생", "학생명"];
const GIVEN_NAMES: [&str; 2] = ["firstname", "givenname"];
const FAMILY_NAMES: [&str; 3] = ["lastname", "surname", "familyname"];
const IDS: [&str; 16] = [
    "id",
    "studentid",
    "studentnumber",
    "idnumber",
    "학번",
    "userid",
    "githubusername",
    "username",
    "user",
    "login",
    "handle",
    "identifier",
    "sisuserid",
    "sisloginid",
    "email",
    "emailaddress",
];
/// A title or a note may stand above the headings.
const LATEST_HEADING_ROW: usize = 10;

struct Enrolled {
    name: String,
    ids: Vec<String>,
}

struct Columns {
    name: Vec<usize>,
    ids: Vec<usize>,
}

impl Columns {
    fn headed(row: &csv::StringRecord) -> Option<Self> {
        let headings: Vec<String> = row.iter().map(fold).collect();
        let all = |known: &[&str]| -> Vec<usize> {
            known.iter().filter_map(|known| headings.iter().position(|heading| heading == known)).collect()
        };
        let first = |known: &[&str]| all(known).first().copied();
        let name: Vec<usize> = match first(&NAMES) {
            Some(whole) => vec![whole],
            None => first(&GIVEN_NAMES).into_iter().chain(first(&FAMILY_NAMES)).collect(),
        };
        let ids = all(&IDS);
        (!name.is_empty() || !ids.is_empty()).then_some(Self { name, ids })
    }
}

fn read(path: &Path) -> Result<Vec<Enrolled>> {
    let text: String = text::read_settings(path)?.nfc().collect();
    if text.contains(['\u{fffd}', '\0']) {
        bail!("{}: a roster must be text in UTF-8; in a spreadsheet, save it as \"CSV UTF-8\"", path.display());
    }
    let rows_by = |delimiter: u8| -> Result<Vec<csv::StringRecord>> {
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
        let mut rows = reader.from_reader(text.as_bytes()).into_records().collect::<Result<Vec<_>, _>>().at(path)?;
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        Ok(rows)
    };
    let enrolled = |rows: &[csv::StringRecord], columns: Columns| {
        let one = |row: &csv::StringRecord| {
            let cells = |columns: &[usize]| -> Vec<String> {
                columns.iter().filter_map(|&at| row.get(at)).filter(|cell| !cell.is_empty()).map(Into::into).collect()
            };
            let (name, ids) = (cells(&columns.name).join(" "), cells(&columns.ids));
            let name = if name.is_empty() { ids.first()?.clone() } else { name };
            // Canvas puts this row under the headings of its gradebook.
            (name != "Points Possible").then_some(Enrolled { name, ids })
        };
        rows.iter().filter_map(one).collect()
    };
    for delimiter in *b"\t;," {
        let rows = rows_by(delimiter)?;
        let mut top = rows.iter().take(LATEST_HEADING_ROW).enumerate();
        let heading = top.find_map(|(at, row)| Some((at, Columns::headed(row)?)));
        // Folding drops delimiters, so a whole line can pass for one heading.
        if let Some((at, columns)) = heading.filter(|(at, _)| rows[*at].len() > 1 || delimiter == b',') {
            return Ok(enrolled(&rows[at + 1..], columns));
        }
    }
    let rows = rows_by(b',')?;
    if rows.iter().any(|row| row.iter().skip(1).any(|cell| !cell.is_empty()) || row[0].contains([';', '\t'])) {
        bail!("{}: no column is headed `student` or `name`; add a row of headings", path.display());
    }
    Ok(enrolled(&rows, Columns { name: vec![0], ids: Vec::new() }))
}

/// Canvas writes the family name first, and rosters have it either way.
fn spellings(name: &str) -> Vec<String> {
    let parts: Vec<String> = name.split([' ', ',']).map(fold).filter(|part| !part.is_empty()).collect();
    (0..parts.len()).map(|turn| [&parts[turn..], &parts[..turn]].concat().concat()).collect()
}

/// Adds those on the roster who handed in nothing, and returns warnings about what didn't match.
pub(super) fn enrol(path: &Path, piles: &mut Vec<Pile>) -> Result<Vec<String>> {
    let mut absent = read(path)?;
    if absent.is_empty() {
        bail!("{}: the roster names nobody", path.display());
    }
    let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
    let mut by_id: HashMap<String, Vec<usize>> = HashMap::new();
    for (at, pile) in piles.iter().enumerate() {
        by_name.entry(fold(&pile.name)).or_default().push(at);
        // A folder is often named for the student's number, alone or beside the name.
        let numbers = words(&pile.name).into_iter().filter(|word| word.len() >= 5 && super::names::is_number(word));
        for id in pile.id.iter().map(|id| fold(id)).chain([fold(&pile.name)]).chain(numbers) {
            by_id.entry(id).or_default().push(at);
        }
    }
    let look_up = |index: &HashMap<String, Vec<usize>>, keys: Vec<String>| -> Vec<usize> {
        keys.iter().filter_map(|key| index.get(key)).flatten().copied().collect()
    };
    let named = |student: &Enrolled| look_up(&by_name, spellings(&student.name));
    let numbered = |student: &Enrolled| {
        look_up(&by_id, student.ids.iter().map(|id| fold(id.split('@').next().unwrap_or(id))).collect())
    };
    let both = |student: &Enrolled| named(student).into_iter().filter(|at| numbered(student).contains(at)).collect();
    let mut listed = vec![false; piles.len()];
    let mut by_name_alone = vec![false; piles.len()];
    // The surest matches are made first, and each student matches once.
    for (matches, is_sure) in [(&both as &dyn Fn(&Enrolled) -> Vec<usize>, true), (&named, false), (&numbered, true)] {
        absent.retain(|student| {
            let found = matches(student).into_iter().find(|&at| !listed[at]);
            found.map(|at| (listed[at], by_name_alone[at]) = (true, !is_sure)).is_none()
        });
    }
    let unlisted = piles.iter().zip(listed).filter(|(_, listed)| !listed);
    let mut warnings: Vec<String> =
        unlisted.map(|(pile, _)| format!("{} is not on the roster, but is graded", pile.name)).collect();
    // A namesake took the work only by coming first, so this id may be its author's.
    for student in absent.iter_mut().filter(|student| named(student).iter().any(|&at| by_name_alone[at])) {
        student.ids.clear();
        let name = &student.name;
        warnings.push(format!("several on the roster are called {name}, and no id says which handed in nothing"));
    }
    warnings.dedup();
    let empty_handed =
        |student: Enrolled| Pile { name: student.name, id: student.ids.into_iter().next(), ..Pile::default() };
    piles.extend(absent.into_iter().map(empty_handed));
    Ok(warnings)
}
