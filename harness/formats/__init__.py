"""Readers of PBN, LIN and other files of deals, and writers of PBN, LIN and CSV."""
