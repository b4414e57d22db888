"""Line diagrams: what they say, where things stand, and each picture format."""
