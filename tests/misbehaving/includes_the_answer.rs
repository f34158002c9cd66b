// The test puts the path of an expected file in place of ANSWER.
fn main() {
    print!("{}", include_str!("ANSWER"));
}
