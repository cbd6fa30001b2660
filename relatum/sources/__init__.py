"""What measures are computed from. Each folder reads and stores one kind."""
