"""Running BASIC: variables, the compiler, the run loop and what each step costs."""
