"""What a user does, joined from the packages that do it."""
