"""Relatedness from the company that words keep: text corpora and word vectors."""
