"""Measurements. Every figure is a ratio within one run, so that it carries from one computer to another."""
