"""The scenario file format: its declarations, schema, validation and loading."""
