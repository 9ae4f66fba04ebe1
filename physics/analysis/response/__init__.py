"""How far a vehicle on a sine road, or a hull in regular waves, moves at each frequency.

road.py and waves.py each linearise their scene about its rest; steady.py checks them by real runs.
"""
