"""Known faults: the demo's controls, and the probe that measures what each metric sees."""
