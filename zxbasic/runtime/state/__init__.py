"""What BASIC keeps while it runs: the program index, the variables, and the addresses that stand for them."""
