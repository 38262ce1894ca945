"""The language as text and as bytes: characters, keywords, grammar and syntax tree."""
