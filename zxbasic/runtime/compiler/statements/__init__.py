"""The statements: a class for each family of related ones, whose fields are the parts that they use."""
