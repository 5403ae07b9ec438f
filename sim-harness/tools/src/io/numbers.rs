//! Numbers in arguments.

/// clap's own ranges would name the type's greatest value.
pub(crate) fn at_least_one<N: std::str::FromStr + PartialOrd + From<u8>>(
    written: &str,
) -> Result<N, &'static str> {
    let number = written.parse().ok().filter(|number| *number >= N::from(1));
    number.ok_or("use a whole number of at least 1")
}

pub(crate) fn threads(written: &str) -> Result<std::num::NonZero<u8>, &'static str> {
    written
        .parse()
        .map_err(|_| "use from 1 to 255 threads, or leave it out for one on each core")
}
