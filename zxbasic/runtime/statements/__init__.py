"""Statements: a class for each family of related ones, whose fields are the parts that they use.

`planner.py` asks the right family for a plan, and the plan makes the closure that runs the statement.
"""
