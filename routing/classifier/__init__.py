"""A picture becomes scores. Also the training and calibration of the head."""
