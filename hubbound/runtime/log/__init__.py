"""Write each answer to the log, and the important ones to the record."""
