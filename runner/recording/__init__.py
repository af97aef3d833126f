"""Write the run folder as the run happens."""
