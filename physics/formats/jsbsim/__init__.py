"""JSBSim's aircraft, which FlightGear flies: their mass and contacts, read and written back."""
