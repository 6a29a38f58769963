"""The pages of `tablekit floor`, which are made of the staff pages' parts."""
