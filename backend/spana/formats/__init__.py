"""Readers and writers of the files that teams bring and take."""
