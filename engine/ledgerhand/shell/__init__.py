"""Other programs: started without secrets, confined where the system can do that, and ended with all their children."""
