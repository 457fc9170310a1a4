"""Tables, as they are read and written."""
