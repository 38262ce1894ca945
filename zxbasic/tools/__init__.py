"""Tools for writing BASIC: checker, renumberer, profiler and debugger."""
