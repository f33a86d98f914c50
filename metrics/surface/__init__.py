"""All that the builder may use of the engine, besides errors, files and limits. The rest changes freely."""
