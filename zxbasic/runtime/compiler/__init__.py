"""From the syntax tree to closures, by way of terms for expressions and plans for statements."""
