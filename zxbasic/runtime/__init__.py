"""Running BASIC: variables, the translator, the run loop and what each step costs.

docs/architecture.md has a glossary of the words used here, such as term, plan, alarm and journal.
"""
