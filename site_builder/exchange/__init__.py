"""Results from other people: bundles that authors submit, and other benchmarks' files."""
