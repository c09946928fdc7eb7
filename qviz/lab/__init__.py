"""One visitor's Lab, without the screen: it hears the player's requests and answers with frames."""
