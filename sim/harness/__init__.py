"""What all machines share: a running model, with its inputs, its history and its frames."""
