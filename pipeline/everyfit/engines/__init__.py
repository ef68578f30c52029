"""The methods of solving a problem. `choose.py` is the one place that picks among them."""
