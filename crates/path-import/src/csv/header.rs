//! Finds the x and y columns by their names.

/// Words that add nothing to `x` or `y`: they say "position", or give a unit.
const PLAIN_WORDS: &str = "pos position coord coords coordinate coordinates point loc location \
    world map ref center centre axis value in m meter meters metre metres mm cm km ft px pixels";

/// Words that make a column something other than a position.
const OTHER_WORDS: &str = "quat quaternion orientation rot rotation vel velocity speed mps acc \
    accel acceleration scale normal dir direction size v a q d";

/// The columns that a row names x and y.
pub(super) struct Header {
    /// Every column that fits x best, and likewise y. A clear header has one of each.
    pub(super) columns: [Vec<usize>; 2],
    /// Lower for plainer names.
    pub(super) doubt: u8,
}

impl Header {
    pub(super) fn of(cells: &[String]) -> Option<Self> {
        let (x, x_doubt) = best(cells, "x", "easting")?;
        let (y, y_doubt) = best(cells, "y", "northing")?;
        (x[0] != y[0]).then_some(Self {
            columns: [x, y],
            doubt: x_doubt + y_doubt,
        })
    }
}

pub(super) fn is_height(cell: &str) -> bool {
    doubt(cell, "z", "z").is_some_and(|doubt| doubt < 2)
}

fn best(cells: &[String], axis: &str, alias: &str) -> Option<(Vec<usize>, u8)> {
    let doubts: Vec<Option<u8>> = cells.iter().map(|cell| doubt(cell, axis, alias)).collect();
    let least = *doubts.iter().flatten().min()?;
    let columns = (0..cells.len()).filter(|column| doubts[*column] == Some(least));
    Some((columns.collect(), least))
}

/// 0 for `X (m)`, 1 for `pos_x` or `x_m`, 2 for `car_x`, and none for `x_quat` or `z`.
fn doubt(cell: &str, axis: &str, alias: &str) -> Option<u8> {
    let mut words = words(cell.split(['(', '[']).next()?);
    if let [word] = &words[..]
        && let Some(rest) = word.strip_prefix(axis).or(word.strip_suffix(axis))
        && (is_among(PLAIN_WORDS, rest) || rest == "p")
        && word != "my"
    {
        return Some(1);
    }
    let place = words
        .iter()
        .position(|word| word == axis || word == alias)?;
    words.remove(place);
    if words.is_empty() {
        Some(0)
    } else if words.iter().all(|w| is_among(PLAIN_WORDS, w)) {
        Some(1)
    } else if words.iter().any(|w| is_among(OTHER_WORDS, w)) {
        None
    } else {
        Some(2)
    }
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The lower-case words of `pose.PosX_m`: pose, pos, x, m.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in name.chars() {
        if letter.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
        previous = letter;
    }
    spaced
        .split(|letter: char| !letter.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}
