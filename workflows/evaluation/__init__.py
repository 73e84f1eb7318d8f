"""`evaluate`: the model and its peers, fitted on the same rows and measured on others."""
