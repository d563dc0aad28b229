"""The front ends: the window and the command line."""

__version__ = "0.4.2"
