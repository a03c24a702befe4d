"""What a network and its evidence imply, beyond the bars."""
