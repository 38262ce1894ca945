"""The statements: a class for each family, which is given the parts that its statements work on."""
