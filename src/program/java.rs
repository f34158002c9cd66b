//! Reads just enough Java to name its file and to find where it starts.

#[derive(Debug, Default, PartialEq)]
pub(super) struct Outline {
    pub public_class: Option<String>,
    /// Binary names, such as `pkg.Outer$Inner`.
    pub main_classes: Vec<String>,
}

pub(super) fn outline(source: &str) -> Outline {
    let tokens = tokens(source);
    let mut outline = Outline::default();
    let mut package = String::new();
    // One entry for each open brace: the class that it opens, if it does.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut public, mut parentheses) = (None, false, 0);
    for at in 0..tokens.len() {
        match tokens[at..] {
            ["(", ..] => parentheses += 1,
            [")", ..] => parentheses -= 1,
            // Braces and class literals in an annotation's or a call's arguments declare nothing here.
            _ if parentheses > 0 => {}
            ["package", ..] if scopes.is_empty() => {
                package = tokens[at + 1..].iter().take_while(|&&token| token != ";").copied().chain(["."]).collect();
            }
            ["public", ..] if scopes.is_empty() => public = true,
            ["class" | "interface" | "enum", name, ..] | ["record", name, "(" | "<", ..]
                if is_word(name) && (at == 0 || tokens[at - 1] != ".") =>
            {
                declared = Some(name);
                if std::mem::take(&mut public) {
                    outline.public_class.get_or_insert_with(|| name.to_owned());
                }
            }
            ["{", ..] => scopes.push(declared.take()),
            ["}", ..] => _ = scopes.pop(),
            ["void", "main", "(", ..] => {
                let parameters = tokens[at + 3..].iter().take_while(|&&token| token != ")");
                let takes_arguments = parameters.take(64).any(|&token| token == "String");
                if let Some(classes) =
                    scopes.iter().copied().collect::<Option<Vec<_>>>().filter(|classes| !classes.is_empty())
                {
                    // Newer Java also starts from a `main` with no parameters, as a second choice.
                    let place = if takes_arguments { 0 } else { outline.main_classes.len() };
                    outline.main_classes.insert(place, format!("{package}{}", classes.join("$")));
                }
            }
            _ => {}
        }
    }
    outline
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

fn is_word(token: &str) -> bool {
    token.starts_with(is_word_character)
}

/// Words and single marks, without comments and literals.
fn tokens(mut rest: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let quote = ["\"\"\"", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote));
        rest = if let Some(comment) = rest.strip_prefix("//") {
            comment.split_once(['\n', '\r']).map_or("", |(_, after)| after)
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.split_once("*/").map_or("", |(_, after)| after)
        } else if let Some(quote) = quote {
            after_literal(&rest[quote.len()..], quote)
        } else {
            let word = rest.find(|character| !is_word_character(character)).unwrap_or(rest.len());
            let (token, after) = rest.split_at(word.max(first.len_utf8()));
            tokens.extend((!first.is_whitespace()).then_some(token));
            after
        };
    }
    tokens
}

fn after_literal<'a>(body: &'a str, quote: &str) -> &'a str {
    let mut characters = body.chars();
    loop {
        if let Some(after) = characters.as_str().strip_prefix(quote) {
            return after;
        }
        match characters.next() {
            None => return "",
            Some('\\') => _ = characters.next(),
            Some(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn comments_and_literals_declare_nothing(noise in "(public class X|void main\\(|[{}()' 가]){0,8}") {
            let source = format!(
                "package a.b; // {noise}\n@A({{B.class}}) public /* {noise} */ final class Outer {{ char c = '\\''; \
                 String s = \"{noise}\\\"\"; static class Inner {{ public static void main(String... a) {{}} }} }}"
            );
            let wanted = Outline { public_class: Some("Outer".into()), main_classes: vec!["a.b.Outer$Inner".into()] };
            prop_assert_eq!(outline(&source), wanted);
        }
    }
}
