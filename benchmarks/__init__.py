"""Speed and memory, measured. Run each from the checkout, on a machine that is otherwise idle."""
