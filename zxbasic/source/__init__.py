"""Listings: from text to program bytes and back, in every dialect."""
