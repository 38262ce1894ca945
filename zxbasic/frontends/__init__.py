"""The ways to see, hear and type at a Spectrum. Only this package knows the wall clock."""
