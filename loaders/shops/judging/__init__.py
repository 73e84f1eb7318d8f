"""Finds the columns that have no usual name, and overrules a usual name that the values belie."""
