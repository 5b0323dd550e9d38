"""The models: arrays in, predictions out."""
