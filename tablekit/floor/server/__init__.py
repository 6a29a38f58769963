"""What `tablekit floor` knows and does, behind its pages."""
