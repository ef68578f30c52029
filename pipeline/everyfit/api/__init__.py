"""The functions behind the names in `everyfit.__all__`."""
