"""Round trips: what a reader does not take into the model is carried, and its writer gets it back."""
