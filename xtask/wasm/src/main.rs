//! Prints the digests natively, as `digests.mjs` does under Node.

fn main() {
    print!("{}", wasm_digests::digests());
}
