"""Running statements one after another: the run loop, the report that ends it, and the command line."""
