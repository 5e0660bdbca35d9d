"""A source becomes items: folders, sheets, METS, IIIF, and the grouping of files into works."""
