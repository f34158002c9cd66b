//! Compares names as people mean them, and finds the problem that a file is named for.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

/// The runs of letters and the runs of digits, in lower case. macOS stores Hangul decomposed.
pub(super) fn words(name: &str) -> Vec<String> {
    let characters: Vec<char> = name.nfkc().flat_map(char::to_lowercase).collect();
    let kind = |character: &char| (character.is_alphanumeric(), character.is_numeric());
    characters
        .chunk_by(|a, b| kind(a) == kind(b))
        .filter(|run| run[0].is_alphanumeric())
        .map(String::from_iter)
        .collect()
}

/// What is left of a name when case, spacing and punctuation don't matter.
pub(super) fn fold(name: &str) -> String {
    words(name).concat()
}

pub(super) fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// `name`, or else the first of `name (2)`, `name (3)`… that isn't taken in any letter case.
pub(super) fn unique(name: &str, taken: &mut HashSet<String>) -> String {
    let mut candidate = name.to_owned();
    for number in 2.. {
        if taken.insert(candidate.to_lowercase()) {
            break;
        }
        candidate = format!("{name} ({number})");
    }
    candidate
}

/// The problems that a file may be named for.
pub(super) struct Catalogue {
    ids: Vec<(String, Vec<String>)>,
}

impl Catalogue {
    pub fn new(ids: impl IntoIterator<Item = String>) -> Self {
        Self { ids: ids.into_iter().map(|id| (id.to_lowercase(), words(&id))).collect() }
    }

    /// `BOJ_17244` is `boj17244`.
    pub fn exactly(&self, name: &str) -> Option<usize> {
        let (lower, folded) = (name.to_lowercase(), fold(name));
        self.only(|id, _| id == lower).or_else(|| self.only(|_, id| !folded.is_empty() && id.concat() == folded))
    }

    /// `boj17244 (1)`, `hw2_boj17244` and `17244` are, too, unless they fit another problem as well.
    pub fn loosely(&self, name: &str) -> Option<usize> {
        let name = words(name);
        let holds = |outer: &[String], id: &[String]| !id.is_empty() && outer.windows(id.len()).any(|run| run == id);
        let held: Vec<&[String]> = self.ids.iter().map(|(_, id)| &id[..]).filter(|id| holds(&name, id)).collect();
        if held.is_empty() {
            let is_its_number = |word: &String| word.len() >= 3 && is_number(word) && name.contains(word);
            return self.only(|_, id| id.last().is_some_and(is_its_number));
        }
        // `two-sum-final` holds `sum` only because it holds `two-sum`.
        self.only(|_, id| held.contains(&id) && held.iter().all(|other| holds(id, other)))
    }

    fn only(&self, fits: impl Fn(&str, &[String]) -> bool) -> Option<usize> {
        let mut fitting = self.ids.iter().enumerate().filter(|(_, (id, words))| fits(id, words));
        fitting.next().filter(|_| fitting.next().is_none()).map(|(index, _)| index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_means_one_problem_or_none() {
        let catalogue = Catalogue::new(["boj17244", "sum", "two-sum", "p1", "p10", "우산"].map(String::from));
        let find = |name: &str| catalogue.exactly(name).or_else(|| catalogue.loosely(name));
        for name in ["BOJ_17244", "boj 17244 (1)", "17244", "2024001_Boj17244_final"] {
            assert_eq!(find(name), Some(0), "{name}");
        }
        assert_eq!([find("TwoSum"), find("two_sum-final"), find("P10 copy")], [Some(2), Some(2), Some(4)]);
        assert_eq!(find(&"우산".nfd().collect::<String>()), Some(5));
        for name in ["boj172440", "summary", "p100", "p1_p10", "1", "--"] {
            assert_eq!(find(name), None, "{name}");
        }
    }
}
