"""Drawings onto paper: PDFs, and pictures made from the same PDFs."""
