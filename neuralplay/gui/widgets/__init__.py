"""Controls that several panels share. They know nothing of networks."""
